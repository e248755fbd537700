//! Undoing the escapes with which programs store and send text, so that a search finds it however it is spelled.

use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::bytes::Regex;

/// A way to write characters as others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// `\u00eb`, `\n` and `\'`, as in JSON, scripts and shells.
    Backslash,
    /// `&amp;` and `&#x27;`, as in HTML and XML.
    Entity,
    /// `%C3%AB`, and `+` for a space, as in addresses and forms.
    Percent,
    /// `""` and `''`, as in CSV and SQL.
    DoubledQuote,
    /// `=C3=AB`, and `=` before a line break, as in mail.
    QuotedPrintable,
    /// Words and lines of base64, as in mail.
    Base64,
}

/// The escapes that any text may have. The others are those of mail.
pub const COMMON_ESCAPES: [Escape; 4] = [Escape::Backslash, Escape::Entity, Escape::Percent, Escape::DoubledQuote];

/// In the order of [`Escape`]'s variants.
static PATTERNS: [LazyLock<Regex>; 6] = [
    // Two `\u` escapes may be the halves of one character, so a run of them is read as a whole.
    LazyLock::new(|| pattern(r"(?:\\u[[:xdigit:]]{4})+|\\u\{[[:xdigit:]]+\}|\\x[[:xdigit:]]{2}|\\[bfnrt [:punct:]]")),
    LazyLock::new(|| pattern("&#?[[:alnum:]]+;")),
    LazyLock::new(|| pattern(r"%[[:xdigit:]]{2}|\+")),
    LazyLock::new(|| pattern(r#"""|''"#)),
    LazyLock::new(|| pattern(r"=[0-9A-F]{2}|=\r?\n")),
    LazyLock::new(|| pattern(r"[[:alnum:]+/]{2,}={0,2}(?:\r?\n)?")),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// A text with escapes undone, which knows where each of its parts was written.
pub struct Unescaped {
    /// The text.
    pub bytes: Vec<u8>,
    /// In order.
    replacements: Vec<Replacement>,
}

struct Replacement {
    written: Range<usize>,
    meant: Range<usize>,
}

impl Escape {
    /// `text` with each escape of this kind replaced by what it means. `None` if it has none.
    pub fn undo(self, text: &[u8]) -> Option<Unescaped> {
        let mut bytes = Vec::new();
        let mut replacements = Vec::new();
        let mut done = 0;
        for found in PATTERNS[self as usize].find_iter(text) {
            let Some(meaning) = str::from_utf8(found.as_bytes()).ok().and_then(|it| self.meaning(it)) else { continue };
            bytes.extend(&text[done..found.start()]);
            replacements.push(Replacement { written: found.range(), meant: bytes.len()..bytes.len() + meaning.len() });
            bytes.extend(meaning);
            done = found.end();
        }
        if replacements.is_empty() {
            return None;
        }
        bytes.extend(&text[done..]);
        Some(Unescaped { bytes, replacements })
    }

    fn meaning(self, written: &str) -> Option<Vec<u8>> {
        match self {
            Self::Backslash => after_backslash(written),
            Self::Entity => {
                let decoded = html_escape::decode_html_entities(written);
                (decoded != written).then(|| decoded.as_bytes().into())
            }
            Self::Percent if written == "+" => Some(b" ".into()),
            Self::QuotedPrintable if written.ends_with('\n') => Some(Vec::new()),
            Self::Percent | Self::QuotedPrintable => byte_of(&written[1..]),
            Self::DoubledQuote => Some(written[1..].into()),
            Self::Base64 => {
                // An ordinary word is base64 too, but seldom that of a text.
                let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
                BASE64_STANDARD.decode(written.trim_end()).ok().filter(|bytes| bytes.iter().all(is_text))
            }
        }
    }
}

fn byte_of(hex: &str) -> Option<Vec<u8>> {
    Some(vec![u8::from_str_radix(hex, 16).ok()?])
}

fn after_backslash(written: &str) -> Option<Vec<u8>> {
    if let Some(hex) = written.strip_prefix(r"\x") {
        return byte_of(hex);
    }
    if let Some(hex) = written.strip_prefix(r"\u{") {
        let code = u32::from_str_radix(hex.trim_end_matches('}'), 16).ok()?;
        return Some(char::from_u32(code)?.to_string().into());
    }
    if written[1..].starts_with(char::is_alphabetic) {
        return serde_json::from_str::<String>(&format!("\"{written}\"")).ok().map(Into::into);
    }
    Some(written[1..].into())
}

impl Unescaped {
    /// Where a stretch of [`Self::bytes`], which is not empty, stands in the text as it was written.
    pub fn as_written(&self, stretch: Range<usize>) -> Range<usize> {
        self.origin_of(stretch.start).start..self.origin_of(stretch.end - 1).end
    }

    fn origin_of(&self, byte: usize) -> Range<usize> {
        let begun = self.replacements.partition_point(|replacement| replacement.meant.start <= byte);
        let place = match self.replacements[..begun].last() {
            Some(last) if last.meant.contains(&byte) => return last.written.clone(),
            Some(last) => last.written.end + byte - last.meant.end,
            None => byte,
        };
        place..place + 1
    }
}

/// `text` as it stands between the quotes of a JSON string.
pub(crate) fn within_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

#[cfg(test)]
mod tests {
    use super::Escape::*;

    #[test]
    fn each_kind_is_undone_and_its_place_is_kept() {
        for (escape, written) in [
            (Backslash, r"Zo\u00eb\'s"),
            (Backslash, r"Zo\xc3\xab's"),
            (Entity, "Zo&euml;&#x27;s"),
            (Percent, "Zo%C3%ab%27s"),
            (DoubledQuote, "Zoë''s"),
            (QuotedPrintable, "Z=\r\no=C3=AB's"),
            (Base64, "Wm/D\nqydz"),
        ] {
            let unescaped = escape.undo(format!("<{written}>").as_bytes()).unwrap();
            assert_eq!(unescaped.bytes, "<Zoë's>".as_bytes(), "{written}");
            assert_eq!(unescaped.as_written(1..unescaped.bytes.len() - 1), 1..1 + written.len(), "{written}");
        }
        assert!(Entity.undo(b"fish &chips; 5%").is_none());
    }
}
