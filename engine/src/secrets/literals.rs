//! Finds any of very many texts. An automaton for 100,000 secrets takes most of a gigabyte; a sorted list takes little
//! more than the texts themselves.

use std::ops::Range;

pub(super) struct Literals {
    /// In ascending order, and none empty.
    sorted: Vec<Box<str>>,
}

impl FromIterator<String> for Literals {
    fn from_iter<T: IntoIterator<Item = String>>(texts: T) -> Self {
        let mut sorted: Vec<Box<str>> = texts.into_iter().filter(|text| !text.is_empty()).map(Into::into).collect();
        sorted.sort_unstable();
        sorted.dedup();
        Self { sorted }
    }
}

impl Literals {
    /// For each place where one of the texts begins, the longest. They may overlap.
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        let at = |(start, _)| Some(start..start + self.longest_prefix(&text.as_bytes()[start..])?);
        text.char_indices().filter_map(at).collect()
    }

    /// The length of the longest of the texts with which `rest` begins.
    fn longest_prefix(&self, mut rest: &[u8]) -> Option<usize> {
        loop {
            let count_before = self.sorted.partition_point(|text| text.as_bytes() <= rest);
            let nearest = self.sorted[..count_before].last()?.as_bytes();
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
        let literals: Literals = ["ab", "abc", "abdx", "bcé", ""].map(String::from).into_iter().collect();
        assert_eq!(literals.find_in("abcé abdy b"), [0..3, 1..5, 6..8]);
    }
}
