//! Taking secret values out of text, in the encodings that apps commonly apply to them.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use regex::{Regex, RegexBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// What stands where a secret was.
pub const MASK: &str = "[secret]";

/// Values that must reach no file, report or log.
#[derive(Clone, Default)]
pub struct Secrets {
    values: Vec<String>,
    pattern: Option<Regex>,
}

impl Secrets {
    /// Guards `values`. Blank ones are left out: they hide nothing.
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let mut values: Vec<String> = values.into_iter().filter(|value| !value.trim().is_empty()).collect();
        values.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        values.dedup();
        let forms: Vec<String> = values.iter().flat_map(|value| forms(value)).collect();
        let pattern = (!forms.is_empty()).then(|| {
            RegexBuilder::new(&forms.join("|"))
                .size_limit(usize::MAX)
                .build()
                .expect("escaped text with no size limit always compiles")
        });
        Self { values, pattern }
    }

    /// The values as they were given.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// `text` with every secret masked.
    pub fn redact(&self, text: &str) -> String {
        self.pattern.as_ref().map_or_else(|| text.into(), |pattern| pattern.replace_all(text, MASK).into_owned())
    }

    /// Masks the secrets in every string of `data`, save under the keys in `fixed`, which hold names of ours.
    pub fn redact_all<T: Serialize + DeserializeOwned>(&self, data: &mut T, fixed: &[&str]) -> serde_json::Result<()> {
        if self.pattern.is_some() {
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

/// Patterns for a value: with any of its characters escaped, and in base64 at each of the three alignments.
fn forms(value: &str) -> Vec<String> {
    let mut forms = vec![value.trim().chars().map(spellings).collect()];
    for shift in 0..3usize {
        let bytes = [&[0; 2][..shift], value.as_bytes()].concat();
        for encoded in [STANDARD_NO_PAD.encode(&bytes), URL_SAFE_NO_PAD.encode(&bytes)] {
            // The characters at both ends also depend on the neighbours.
            let own = &encoded[(shift * 4).div_ceil(3).min(bytes.len() * 4 / 3)..bytes.len() * 4 / 3];
            if own.len() >= 6 {
                forms.push(own.chars().map(spellings).collect());
            }
        }
    }
    forms
}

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
