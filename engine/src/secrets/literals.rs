//! Finds any of very many texts. An automaton for 100,000 secrets takes most of a gigabyte; a sorted list takes little
//! more than the texts themselves.

use std::ops::Range;

pub(super) struct Literals {
    /// In ascending order, and none empty.
    sorted: Vec<Box<[u8]>>,
    /// For each byte, whether a text begins with it.
    is_first: [bool; 256],
}

impl Literals {
    pub fn new(texts: Vec<Vec<u8>>) -> Self {
        let mut sorted: Vec<Box<[u8]>> = texts.into_iter().filter(|text| !text.is_empty()).map(Into::into).collect();
        sorted.sort_unstable();
        sorted.dedup();
        sorted.shrink_to_fit();
        let mut is_first = [false; 256];
        for text in &sorted {
            is_first[usize::from(text[0])] = true;
        }
        Self { sorted, is_first }
    }

    /// For each place where one of the texts begins, the longest. They may overlap.
    pub fn find_in(&self, text: &[u8]) -> Vec<Range<usize>> {
        let starts = (0..text.len()).filter(|&start| self.is_first[usize::from(text[start])]);
        starts.filter_map(|start| Some(start..start + self.longest_prefix(&text[start..])?)).collect()
    }

    /// The length of the longest of the texts with which `rest` begins.
    fn longest_prefix(&self, mut rest: &[u8]) -> Option<usize> {
        loop {
            let count_before = self.sorted.partition_point(|text| **text <= *rest);
            let nearest = self.sorted[..count_before].last()?;
            if rest.starts_with(nearest) {
                return Some(nearest.len());
            }
            // A text that fits sorts before the nearest one, and so ends within what that has in common with `rest`.
            let in_common = nearest.iter().zip(rest).take_while(|(a, b)| a == b).count();
            rest = &rest[..in_common];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Literals;

    #[test]
    fn the_longest_text_is_found_at_each_place() {
        let literals = Literals::new(["ab", "abc", "abdx", "bcé", ""].map(Vec::from).into());
        assert_eq!(literals.find_in("abcé abdy b".as_bytes()), [0..3, 1..5, 6..8]);
    }
}
