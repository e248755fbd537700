use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::Source;
use super::conceal::{SecretValues, conceal, is_like};
use crate::secrets::{MASK, credentials};

/// A stretch of a source file.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    /// The bytes `range` of `source`.
    pub fn new(source: Arc<Source>, range: Range<usize>) -> Self {
        Self { source, range }
    }

    /// The file that this points into.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The offset of its first byte.
    pub(crate) fn start(&self) -> usize {
        self.range.start
    }

    /// The text as it was written.
    pub fn text(&self) -> &str {
        self.source.text.get(self.range.clone()).unwrap_or_default()
    }

    /// Line and column, with a copy of the line.
    pub fn place(&self) -> Place {
        let text = &self.source.text;
        let start = (0..=self.range.start.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let line = self.source.line_starts.partition_point(|&at| at <= start);
        let line_start = self.source.line_starts[line - 1];
        let column = text[line_start..start].chars().count() + 1;
        let whole = text[line_start..].lines().next().unwrap_or_default();
        Place {
            file: self.source.path.display().to_string(),
            line,
            column,
            length: self.text().lines().next().unwrap_or_default().chars().count().clamp(1, 200),
            text: whole.chars().take(column + 200).collect(),
        }
    }

    /// Whether it is a value that its key, or one above it, gives away as a secret.
    pub fn looks_secret(&self) -> bool {
        matches!(self.source.secret_values(), SecretValues::At(ranges) if ranges.contains(&self.range))
    }

    /// An error at this place.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place().fmt(f)
    }
}

/// A place in a file, in a form that outlives the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Place {
    /// The path as it was given.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// How many characters are meant.
    pub length: usize,
    /// The line itself.
    pub text: String,
}

impl Place {
    /// Where much of its line is ahead of it, as in a skill that is written on one, the text begins at the place.
    #[must_use]
    pub fn without_long_lead(mut self) -> Self {
        const MAX_LEAD: usize = 200;
        if self.column > MAX_LEAD {
            self.text = std::iter::once('…').chain(self.text.chars().skip(self.column - 1)).collect();
        }
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Something wrong with a file or an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where, if it is in a file.
    pub place: Option<Box<Place>>,
    /// How to fix it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None }
    }

    /// Adds the fix.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds, as the fix, the one of `known` that `word` is a typo of, or else lists them.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        match nearest(word, known.iter().copied()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if known.is_empty() => self,
            None => self.help(format!("expected one of: {}", known.join(", "))),
        }
    }

    /// Points at `span`, unless the error has a place already.
    #[must_use]
    pub fn at(self, span: &Span) -> Self {
        if self.place.is_some() {
            return self;
        }
        let mut place = span.place();
        place.text = conceal(&span.source, span.source.line_starts[place.line - 1], &place.text);
        // The message may quote an address that it finds fault with.
        let message = credentials::replace(&self.message, &credentials::in_addresses(&self.message), |_| MASK.into());
        Self { message, place: Some(Box::new(place)), ..self }
    }

    /// Stars out, in the line that it quotes, the values that are given to `keys`, or to a misspelling of one.
    /// Columns stay as they are.
    #[must_use]
    pub fn concealing(mut self, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let string = r#""(?:\\.|[^"\\])*"?|'[^']*'?"#;
        let value = format!(r"(?:{string})+|\[(?:{string}|[^\]])*\]?|[\w.+-]+");
        let Some(place) = &mut self.place else { return self };
        let line = place.text.to_lowercase();
        let words: Vec<&str> = line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).collect();
        let starred = |found: &Captures<'_>| format!("{}{}", &found[1], "*".repeat(found[2].chars().count()));
        for key in keys {
            let key = key.as_ref().to_lowercase();
            for word in words.iter().filter(|word| !word.is_empty() && is_like(word, &key)) {
                if let Ok(entry) = Regex::new(&format!(r#"(?i)(\b{}["']?\s*=\s*)({value})"#, regex::escape(word))) {
                    place.text = entry.replace_all(&place.text, starred).into_owned();
                }
            }
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(f, " ({help})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// Likeness goes from 0, for nothing in common, to 1, for the same word.
const LEAST_LIKENESS: f64 = 0.5;
const LIKENESS_OF_A_PREFIX: f64 = 0.55;

/// The one of `known` that `word` is most likely a typo of.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        // As `desc` is to `description`, which has too many letters more to be like it otherwise.
        let one_begins_the_other =
            word.len().min(name.len()) > 2 && (name.starts_with(&word) || word.starts_with(&name));
        let by_edits = strsim::normalized_damerau_levenshtein(&word, &name);
        if one_begins_the_other { by_edits.max(LIKENESS_OF_A_PREFIX) } else { by_edits }
    };
    let mut best = None;
    for name in known {
        let score = likeness(name);
        if score >= LEAST_LIKENESS && best.is_none_or(|(best_score, _)| score > best_score) {
            best = Some((score, name));
        }
    }
    best.map(|(_, name)| name)
}
