//! How often a text holds a value, as it is written or as the text's format escapes it.

use teachreplay_engine::escapes::{COMMON_ESCAPES, Escape};

use super::Form;

/// A text as it stands, and with each kind of escape undone.
pub struct Readings(Vec<String>);

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}

impl Readings {
    /// JSON is also read with no spaces between its parts.
    pub fn of(text: &str) -> Self {
        let mut written = vec![with_plain_line_ends(text)];
        if text.trim_start().starts_with(['{', '[']) {
            written.extend(serde_json::from_str::<serde_json::Value>(text).map(|json| json.to_string()));
            written.dedup();
        }
        let escapes = COMMON_ESCAPES.into_iter().chain([Escape::QuotedPrintable]);
        let undone = escapes.flat_map(|escape| written.iter().filter_map(move |text| escape.undo(text.as_bytes())));
        let undone: Vec<String> = undone.map(|it| with_plain_line_ends(&String::from_utf8_lossy(&it.bytes))).collect();
        written.extend(undone);
        Self(written)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether it holds `value`, or one line of that.
    pub fn has_line_of(&self, value: &str, form: Option<Form>) -> bool {
        value.lines().map(str::trim).chain([value]).any(|line| self.count(line, form) > 0)
    }

    /// How often it holds `value` in that form, and not from inside a word or a number.
    pub fn count(&self, value: &str, form: Option<Form>) -> usize {
        let value = with_plain_line_ends(value);
        let count_in = |text: &str| form.map_or_else(|| count_whole(text, &value), |form| form.count(text, &value));
        self.texts().map(count_in).max().unwrap_or(0)
    }
}

/// Whether words of its script are set apart by spaces, as those of Chinese and Thai are not.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{e00}'
}

/// Whether a word or a number that ends in `edge` goes on in `beyond`, as `12` does in `12.5` and in `12:30`.
fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
    match beyond.next() {
        Some('.' | ':' | '-') => is_digit(edge) && is_digit(beyond.next()),
        next => edge.is_some_and(is_in_word) && next.is_some_and(is_in_word),
    }
}

/// `Ann` is not in `Anna`, nor `12` in `12.5` or `-12`.
pub(super) fn count_whole(text: &str, value: &str) -> usize {
    let is_whole = |(at, _): &(usize, &str)| {
        let has_minus = text[..*at].strip_suffix('-').is_some_and(|start| !start.ends_with(is_in_word));
        let is_negated = has_minus && value.starts_with(|c: char| c.is_ascii_digit());
        let begins_inside = runs_on(value.chars().next(), text[..*at].chars().rev());
        let ends_inside = runs_on(value.chars().next_back(), text[at + value.len()..].chars());
        !(is_negated || begins_inside || ends_inside)
    };
    if value.is_empty() { 0 } else { text.match_indices(value).filter(is_whole).count() }
}
