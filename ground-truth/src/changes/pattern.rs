//! Names in which `*` stands for any text. One that a value brings in is a plain star.

use teachreplay_engine::template::Piece;
use teachreplay_engine::{Template, Values};

/// The name of a table, a column or a file, or a part of a record.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// The texts between its stars.
    parts: Vec<String>,
}

impl Pattern {
    /// A value that is not known yet stands for any text too.
    pub fn of(template: &Template, values: &Values) -> Self {
        let mut parts = vec![String::new()];
        let mut names = template.names().into_iter();
        for piece in template.pieces(values) {
            let stretches: Vec<&str> = match &piece {
                Piece::Text(text) => text.split('*').collect(),
                Piece::Value(_) if names.next().is_some_and(|name| !values.contains_key(name)) => vec!["", ""],
                Piece::Value(value) => vec![value],
            };
            let last = parts.len() - 1;
            parts[last].push_str(stretches[0]);
            parts.extend(stretches[1..].iter().map(|text| text.to_string()));
        }
        parts[0] = parts[0].trim_start_matches("./").into();
        Self { parts }
    }

    /// One with no references.
    pub fn new(text: &str) -> Self {
        Self::of(&Template::literal(text), &Values::new())
    }

    /// Whether it is all of `name`.
    pub fn fits(&self, name: &str) -> bool {
        let [first, middle @ .., last] = &self.parts[..] else { return self.parts[0] == name };
        let inside = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        inside.is_some_and(|inside| after_all(middle, inside).is_some())
    }

    /// The same in any letter case, as SQL takes a name.
    pub(super) fn fits_loosely(&self, name: &str) -> bool {
        Self { parts: self.parts.iter().map(|part| part.to_lowercase()).collect() }.fits(&name.to_lowercase())
    }

    /// Whether it is `path`, or a folder that `path` is in.
    pub fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').flat_map(|(at, _)| [&path[..at], &path[..=at]]);
        self.fits(path) || folders.into_iter().any(|folder| self.fits(folder))
    }

    /// Whether it may be a column of that table.
    pub(super) fn is_of_table(&self, table: &str) -> bool {
        self.split_at('.').any(|(own, _)| own.fits_loosely(table))
    }

    /// Each way to read it as two patterns with `mark` between them.
    pub(super) fn split_at(&self, mark: char) -> impl Iterator<Item = (Self, Self)> {
        self.parts.iter().enumerate().flat_map(move |(at, part)| {
            part.match_indices(mark).map(move |(place, _)| {
                let (mut start, mut end) = (self.parts[..=at].to_vec(), self.parts[at..].to_vec());
                start[at].truncate(place);
                end[0].drain(..=place);
                (Self { parts: start }, Self { parts: end })
            })
        })
    }

    /// Whether it is found in `text`, and not from inside a word.
    pub fn is_in(&self, text: &str) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_border = |at: usize| !(text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word));
        let (first, others) = (&self.parts[0], &self.parts[1..]);
        let mut starts = text.match_indices(first.as_str()).map(|(at, _)| at).filter(|at| is_border(*at));
        let Some((last, middle)) = others.split_last() else { return starts.any(|at| is_border(at + first.len())) };
        let Some(rest) = starts.next().and_then(|at| after_all(middle, &text[at + first.len()..])) else {
            return false;
        };
        rest.match_indices(last.as_str()).any(|(at, _)| is_border(text.len() - rest.len() + at + last.len()))
    }
}

/// What is left of `text` behind all of `parts`, one after the other.
fn after_all<'a>(parts: &[String], text: &'a str) -> Option<&'a str> {
    parts.iter().try_fold(text, |rest, part| Some(rest.split_once(part.as_str())?.1))
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.parts.join("*"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_text_unless_a_value_has_brought_it() {
        let values = Values::from([("page".into(), "a*".into())]);
        let pattern = Pattern::of(&Template::parse("*/{{page}}.txt"), &values);
        assert!(pattern.fits("x/y/a*.txt") && !pattern.fits("x/ab.txt"));
        assert!(!Pattern::new("a*a").fits("a"));
        assert!(Pattern::new("cache").covers("cache/a") && !Pattern::new("cache").covers("caches/a"));
    }

    #[test]
    fn a_record_is_named_by_whole_words() {
        for (pattern, is_in) in [("/seen", true), ("/see", false), ("ann*12", true), ("ann*1", false), ("*", true)] {
            assert_eq!(Pattern::new(pattern).is_in("/ann/seen 12"), is_in, "{pattern}");
        }
    }
}
