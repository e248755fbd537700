//! Taking secret values out of text, in the encodings that apps commonly apply to them.

mod commands;
pub(crate) mod credentials;
mod literals;
mod names;

pub(crate) use commands::in_command;
pub use names::{looks_random, names_a_secret};

use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use regex::{Regex, RegexBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use literals::Literals;

/// What stands where a secret was.
pub const MASK: &str = "[secret]";

/// A secret of more bytes than this is also masked in pieces, because messages cut long text short.
const LONG: usize = 64;
/// The shortest line or word of it that is such a piece, and the length of a piece of its base64.
const SHORTEST_PIECE: usize = 8;
const BASE64_PIECE: usize = 24;
/// Beyond this many bytes of secrets, as in a key file or a large table, only their usual spellings are looked for.
const THOROUGH: usize = 2 << 10;

/// Values that must reach no file, report or log.
#[derive(Clone, Default)]
pub struct Secrets {
    values: Vec<String>,
    patterns: Vec<Pattern>,
    /// Looked for with the line breaks taken out.
    base64: Vec<Pattern>,
}

#[derive(Clone)]
enum Pattern {
    /// For a few secrets: each character, however it is escaped.
    AnySpelling(Regex),
    /// For many: texts as they stand.
    Literals(Arc<Literals>),
}

impl Pattern {
    /// One that finds `forms`, and also `pieces` as they stand. `None` if there is nothing to find.
    fn of<'a>(thorough: bool, forms: Vec<String>, pieces: impl Iterator<Item = &'a str>) -> Option<Self> {
        if !thorough {
            return Some(Self::Literals(Arc::new(forms.into_iter().chain(pieces.map(Into::into)).collect())));
        }
        let spelled = forms.iter().map(|form| form.chars().map(spellings).collect::<String>());
        let all: Vec<String> = spelled.chain(pieces.map(regex::escape)).collect();
        if all.is_empty() {
            return None;
        }
        let regex = RegexBuilder::new(&all.join("|")).size_limit(usize::MAX).build();
        Some(Self::AnySpelling(regex.expect("escaped text with no size limit always compiles")))
    }

    fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::AnySpelling(regex) => regex.find_iter(text).map(|found| found.range()).collect(),
            Self::Literals(literals) => literals.find_in(text),
        }
    }
}

/// `text` without the passwords and tokens that its form gives away, such as the one in `https://ann:X@host`.
pub fn mask_credentials(text: &str) -> String {
    credentials::replace(text, &credentials::in_text(text), |_| MASK.into())
}

fn ranges(patterns: &[Pattern], text: &str) -> Vec<Range<usize>> {
    patterns.iter().flat_map(|pattern| pattern.find_in(text)).collect()
}

/// `text` without its line breaks, written or escaped, and where each of the bytes that are left stood.
fn unbroken(text: &str) -> (String, Vec<usize>) {
    let (mut joined, mut places) = (String::new(), Vec::new());
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let escaped = c == '\\' && chars.next_if(|(_, next)| matches!(next, 'r' | 'n')).is_some();
        if !escaped && !matches!(c, '\r' | '\n') {
            joined.push(c);
            places.extend(at..at + c.len_utf8());
        }
    }
    (joined, places)
}

impl Secrets {
    /// Guards `values`. Blank ones are left out: they hide nothing.
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        Self::with_pieces_beyond(LONG, values)
    }

    /// Guards a value only where all of it stands, for text in which the mask is to stand for that very value.
    pub(crate) fn whole(value: &str) -> Self {
        Self::with_pieces_beyond(usize::MAX, [value.into()])
    }

    fn with_pieces_beyond(long: usize, values: impl IntoIterator<Item = String>) -> Self {
        let mut values: Vec<String> = values.into_iter().filter(|value| !value.trim().is_empty()).collect();
        values.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        values.dedup();
        let thorough = values.iter().map(String::len).sum::<usize>() <= THOROUGH;
        let forms = |value: &String| if thorough { vec![value.trim().into()] } else { usual_forms(value.trim()) };
        let wholes = values.iter().flat_map(forms).collect();
        let pieces = values.iter().filter(|value| value.len() > long).flat_map(|value| pieces(value));
        let encoded = values.iter().flat_map(|value| in_base64(value, value.len() > long)).collect();
        Self {
            patterns: Vec::from_iter(Pattern::of(thorough, wholes, pieces)),
            base64: Vec::from_iter(Pattern::of(thorough, encoded, std::iter::empty())),
            values,
        }
    }

    /// Guards what `other` does as well.
    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        // The values are sent to a page for each screenshot, which a whole table of them would be too much for.
        self.values.extend(other.values.iter().take(1000).cloned());
        self.patterns.extend_from_slice(&other.patterns);
        self.base64.extend_from_slice(&other.base64);
        self
    }

    /// The values as they were given.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// `text` with every secret masked.
    pub fn redact(&self, text: &str) -> String {
        let mut found = ranges(&self.patterns, text);
        if !self.base64.is_empty() {
            let (joined, places) = unbroken(text);
            // What is joined to a match may be the rest of a piece that was cut.
            let digit = |c: char| c.is_ascii_alphanumeric() || c == '+';
            found.extend(ranges(&self.base64, &joined).into_iter().map(|within| {
                let (before, after) = (&text[..places[within.start]], &text[places[within.end - 1] + 1..]);
                before.trim_end_matches(digit).len()..text.len() - after.trim_start_matches(digit).len()
            }));
        }
        found.sort_by_key(|range| range.start);
        let (mut clean, mut done) = (String::new(), 0);
        for range in found {
            if range.start > done || done == 0 {
                clean.extend([&text[done..range.start], MASK]);
            }
            done = done.max(range.end);
        }
        clean + &text[done..]
    }

    /// Masks the secrets in every string of `data`, save under the keys in `fixed`, which hold names of ours.
    pub fn redact_all<T: Serialize + DeserializeOwned>(&self, data: &mut T, fixed: &[&str]) -> serde_json::Result<()> {
        if !self.patterns.is_empty() {
            let mut tree = serde_json::to_value(&*data)?;
            self.walk(&mut tree, fixed);
            *data = serde_json::from_value(tree)?;
        }
        Ok(())
    }

    fn walk(&self, tree: &mut Value, fixed: &[&str]) {
        match tree {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, fixed)),
            Value::Object(entries) => entries
                .iter_mut()
                .filter(|(key, value)| !(fixed.contains(&key.as_str()) && value.is_string()))
                .for_each(|(_, value)| self.walk(value, fixed)),
            _ => {}
        }
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Secrets({})", self.values.len())
    }
}

/// A value in base64, at each of the three alignments and in both alphabets.
fn in_base64(value: &str, in_pieces: bool) -> Vec<String> {
    let mut all = Vec::new();
    for shift in 0..3usize {
        let bytes = [&[0; 2][..shift], value.as_bytes()].concat();
        for encoded in [STANDARD_NO_PAD.encode(&bytes), URL_SAFE_NO_PAD.encode(&bytes)] {
            // The characters at both ends also depend on the neighbours.
            let own = &encoded[(shift * 4).div_ceil(3).min(bytes.len() * 4 / 3)..bytes.len() * 4 / 3];
            let count = if in_pieces { own.len() / BASE64_PIECE } else { usize::from(own.len() >= 6) };
            all.extend((0..count).map(|at| own[own.len() * at / count..own.len() * (at + 1) / count].to_owned()));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// The lines of a long value, and its runs of letters and digits, which no encoding but base64 changes.
fn pieces(value: &str) -> impl Iterator<Item = &str> {
    let all = value.lines().map(str::trim).chain(value.split(|c: char| !c.is_ascii_alphanumeric()));
    // The plain words of an address, such as `postgres` and `localhost`, stand elsewhere in a report too.
    let address = url::Url::parse(value).ok().filter(url::Url::has_host);
    let is_plain_word = move |piece: &str| {
        let is_secret_part =
            |url: &url::Url| [url.password(), url.query()].iter().flatten().any(|it| it.contains(piece));
        address.as_ref().is_some_and(|url| piece.chars().all(|c| c.is_ascii_lowercase()) && !is_secret_part(url))
    };
    all.filter(move |piece| piece.len() >= SHORTEST_PIECE && !is_plain_word(piece))
}

/// A value as it is, in a JSON string, in an address and in a form.
fn usual_forms(value: &str) -> Vec<String> {
    let (json, url) = (Value::from(value).to_string(), crate::url_data::encode(value));
    let mut forms = vec![json[1..json.len() - 1].into(), value.into(), url.replace("%20", "+"), url];
    forms.dedup();
    forms
}

/// A pattern for a character, escaped or not.
fn spellings(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.into();
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let json: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let code = u32::from(c);
    let named = match c {
        '&' => "&amp;|",
        '<' => "&lt;|",
        '>' => "&gt;|",
        '"' => "&quot;|",
        '\'' => r"&apos;|'\\''|",
        _ if c.is_whitespace() => r"\s+|\+|\\+[nrt]|",
        _ => "",
    };
    let plain = regex::escape(&c.to_string());
    format!(r"(?:{named}(?i:{percent}|{json}|&#0*{code};|&#x0*{code:x};|\\u\{{{code:x}\}})|\\*{plain})")
}
