//! `{{name}}` references, and the ways in which a value stays data wherever it lands.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::days::{self, is_day};
use super::lists::Item;
use crate::source::{Diagnostic, Span};

/// The built-in name whose value no earlier case or run has had.
pub const UNIQUE: &str = "unique";

/// What references stand for: inputs, vars and values that steps have read.
pub type Values = BTreeMap<String, String>;

/// How much one `use` may add to a template, in bytes. Skills that use each other could multiply it without end.
const MAX_GROWTH: usize = 64 << 10;
const NAME: &str = r"[\p{L}\p{M}\p{N}_-]+";
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r#"\{{\{{ *(?:(today\+[0-9]{{1,4}}|{NAME}(?:\.{NAME})?)|"\{{\{{") *\}}\}}"#);
    Regex::new(&pattern).expect("a fixed pattern")
});

/// Text with references in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String", into = "String")]
#[schemars(inline)]
pub struct Template {
    parts: Vec<Part>,
    span: Option<Span>,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Reference(String),
    /// What `use … with` put in place of a reference. It is one value, like the reference was.
    Bound(Template),
    /// As in `{{line.title}}`. It is the text that is `written`, unless `line` turns out to be an item or a list.
    Dotted {
        written: String,
        name: String,
    },
    /// One item in place of a reference to its list.
    Item {
        list: String,
        text: String,
    },
}

/// A stretch of a rendered template.
pub enum Piece<'a> {
    /// Written by the template's author.
    Text(&'a str),
    /// Stands for a reference.
    Value(Cow<'a, str>),
}

/// Whether `{{name}}` would be a reference.
pub fn is_name(name: &str) -> bool {
    let written = format!("{{{{{name}}}}}");
    let is_whole = REFERENCE.captures(&written).and_then(|found| found.get(1)).is_some_and(|it| it.as_str() == name);
    is_whole && !name.contains(['.', '+'])
}

/// Whether a name is one of those that values have for the program's own use, and that no file can spell.
pub fn is_internal(name: &str) -> bool {
    name.starts_with('@')
}

/// Whether a reference to `name` has something to stand for.
pub fn has_value(values: &Values, name: &str) -> bool {
    values.contains_key(name) || is_day(name)
}

/// The key, if `name` is that of a key of `owner`.
fn key_in<'a>(name: &'a str, owner: &str) -> Option<&'a str> {
    name.strip_prefix(owner)?.strip_prefix('.')
}

/// What `{ env = "NAME" }` says. The name of its reference holds all of that, as in `$NAME=default`.
#[derive(Clone, Copy, Debug)]
pub struct EnvValue<'a> {
    /// The variable.
    pub variable: &'a str,
    /// The value where that is not set, or is empty.
    pub default: Option<&'a str>,
    /// Whether the value is kept out of all output.
    pub is_secret: bool,
}

impl<'a> EnvValue<'a> {
    /// Marks one that is no secret. No variable has it in its name.
    const PUBLIC: &'static str = "=";

    /// What the name of a value stands for, if it comes from `{ env = "NAME" }`.
    pub fn named(name: &'a str) -> Option<Self> {
        let marked = name.strip_prefix('$')?;
        let rest = marked.trim_start_matches(Self::PUBLIC);
        let (variable, default) = rest.split_once('=').map_or((rest, None), |(name, text)| (name, Some(text)));
        Some(Self { variable, default, is_secret: rest == marked })
    }

    pub(super) fn name(&self) -> String {
        let mark = if self.is_secret { "" } else { Self::PUBLIC };
        let default = self.default.map(|text| format!("={text}")).unwrap_or_default();
        format!("${mark}{}{default}", self.variable)
    }
}

/// The environment variable that a value's name stands for, if that name comes from `{ env = "NAME" }`.
pub fn env_variable(name: &str) -> Option<&str> {
    Some(EnvValue::named(name)?.variable)
}

/// Whether `word` is `name` with a slip of the hand: one in a short name, and up to two in a longer one.
fn is_near_miss(word: &str, name: &str) -> bool {
    let slips = match name.chars().count() {
        0..=2 => 0,
        3..=5 => 1,
        _ => 2,
    };
    word.chars().count().abs_diff(name.chars().count()) <= slips
        && strsim::osa_distance(&word.to_lowercase(), &name.to_lowercase()) <= slips
}

impl Template {
    /// Finds the references in `text`. Whatever is not one is plain text.
    pub fn parse(text: &str) -> Self {
        Self::parse_where(text, |_| true)
    }

    /// Finds the references to `known` names in a value, where other braces are text: `Dear {{customer}}` may well be
    /// meant for the app. A near miss of a known name, such as `{{uniqe}}`, is refused.
    pub fn parse_value(text: &str, known: &[&str]) -> Result<Self, Diagnostic> {
        for word in Self::parse(text).names() {
            if known.contains(&word) || is_day(word) {
                continue;
            }
            if let Some(name) = known.iter().find(|name| is_near_miss(word, name)) {
                let help = format!(r#"did you mean `{name}`? To keep the braces as text, begin with {{{{"{{{{"}}}}"#);
                return Err(Diagnostic::new(format!("`{{{{{word}}}}}` is not an input or a var")).help(help));
            }
        }
        Ok(Self::parse_where(text, |name| known.contains(&name) || is_day(name)))
    }

    /// `text` with `values` and days in place of the references to them. All else stays as it is written.
    pub fn fill_in(text: &str, values: &Values) -> String {
        let value = |found: &regex::Captures<'_>| match found.get(1) {
            Some(name) if has_value(values, name.as_str()) => Self::parse(&found[0]).render(values),
            _ => found[0].to_owned(),
        };
        REFERENCE.replace_all(text, value).into()
    }

    fn parse_where(text: &str, is_reference: impl Fn(&str) -> bool) -> Self {
        if !text.contains("{{") {
            return Self::literal(text);
        }
        let mut template = Self::default();
        let mut rest = 0;
        for found in REFERENCE.captures_iter(text) {
            let whole = found.get_match();
            template.push_text(&text[rest..whole.start()]);
            match found.get(1) {
                Some(name) if name.as_str().contains('.') => {
                    template.parts.push(Part::Dotted { written: whole.as_str().into(), name: name.as_str().into() });
                }
                Some(name) if is_reference(name.as_str()) => template.push_reference(name.as_str()),
                Some(_) => template.push_text(whole.as_str()),
                None => template.push_text("{{"),
            }
            rest = whole.end();
        }
        template.push_text(&text[rest..]);
        template
    }

    /// Text in which nothing is a reference.
    pub fn literal(text: &str) -> Self {
        let mut template = Self::default();
        template.push_text(text);
        template
    }

    /// Appends plain text.
    pub fn push_text(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    /// Appends a reference.
    pub fn push_reference(&mut self, name: &str) {
        self.parts.push(Part::Reference(name.to_owned()));
    }

    /// Appends another template, with its plain text as `escape` makes it.
    pub(crate) fn append(&mut self, other: Self, escape: impl Fn(&str) -> String) {
        for part in other.parts {
            match part {
                Part::Text(text) => self.push_text(&escape(&text)),
                value => self.parts.push(value),
            }
        }
    }

    /// It, as written at that place.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    /// An error at the place where this was written.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        match &self.span {
            Some(span) => span.error(message),
            None => Diagnostic::new(message),
        }
    }

    /// Whether any part of it is a value.
    pub fn is_templated(&self) -> bool {
        self.parts.iter().any(|part| !matches!(part, Part::Text(_) | Part::Dotted { .. }))
    }

    /// Whether it has something like `{{line.title}}`.
    pub(crate) fn may_refer_to_a_key(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Dotted { .. }))
    }

    /// Takes each `{{item.key}}` for a reference, where `item` is this name.
    pub(crate) fn refer_to_keys_of(&mut self, item: &str) {
        for part in &mut self.parts {
            match part {
                Part::Dotted { name, .. } if key_in(name, item).is_some() => *part = Part::Reference(name.clone()),
                Part::Bound(inner) => inner.refer_to_keys_of(item),
                _ => {}
            }
        }
    }

    /// Whether it has `{{list}}` or `{{list.key}}`.
    pub(super) fn refers_to_list(&self, list: &str) -> bool {
        self.parts.iter().any(|part| match part {
            Part::Reference(name) => name == list,
            Part::Dotted { name, .. } => key_in(name, list).is_some(),
            Part::Bound(inner) => inner.refers_to_list(list),
            Part::Text(_) | Part::Item { .. } => false,
        })
    }

    /// Puts one item of the list in place of those. The error continues a sentence about the item.
    pub(super) fn put_item(&mut self, list: &str, item: &Item) -> Result<(), String> {
        for part in &mut self.parts {
            let key = match part {
                Part::Reference(name) if name == list => None,
                Part::Dotted { name, .. } if key_in(name, list).is_some() => key_in(name, list),
                Part::Bound(inner) => {
                    inner.put_item(list, item)?;
                    continue;
                }
                _ => continue,
            };
            *part = Part::Item { list: list.into(), text: item.get(key)?.into() };
        }
        Ok(())
    }

    /// Whether its values leave nothing of it but white space, so that looking for it would prove nothing.
    pub fn is_blank(&self, values: &Values) -> bool {
        self.is_templated() && crate::names::tidy(&self.render(values)).is_empty()
    }

    /// Whether `values` has all that it refers to.
    pub fn is_ready(&self, values: &Values) -> bool {
        self.names().iter().all(|name| has_value(values, name))
    }

    /// The name, if one reference is the whole of it.
    pub fn sole_name(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Reference(name)] => Some(name),
            _ => None,
        }
    }

    /// Likewise, also where `with` has put that reference in place of another.
    pub(crate) fn whole_name(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Bound(inner)] => inner.whole_name(),
            _ => self.sole_name(),
        }
    }

    /// The variable, if it was written as `{ env = "NAME" }`.
    pub fn env_variable(&self) -> Option<&str> {
        env_variable(self.sole_name()?)
    }

    /// The same, with what else is said there.
    pub fn env_value(&self) -> Option<EnvValue<'_>> {
        EnvValue::named(self.sole_name()?)
    }

    /// The names that it refers to.
    pub fn names(&self) -> Vec<&str> {
        let names = self.parts.iter().map(|part| match part {
            Part::Text(_) | Part::Dotted { .. } => Vec::new(),
            Part::Reference(name) | Part::Item { list: name, .. } => vec![name.as_str()],
            Part::Bound(inner) => inner.names(),
        });
        names.flatten().collect()
    }

    /// Refuses a reference to anything but `known`, their keys, a day and the environment.
    pub fn check(&self, known: &[&str]) -> Result<(), Diagnostic> {
        let is_known = |name: &str| {
            let is_given = known.iter().any(|known| *known == name || key_in(name, known).is_some());
            is_given || is_day(name) || env_variable(name).is_some()
        };
        for part in &self.parts {
            match part {
                Part::Reference(name) if !is_known(name) => {
                    let why = format!("`{{{{{name}}}}}` is not an input, a var or a value read by an earlier step");
                    return Err(self.error(why).suggest(name, known.iter().copied().filter(|name| is_name(name))));
                }
                Part::Bound(inner) => inner.check(known)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Puts templates in place of the references that `bindings` names.
    pub(crate) fn bind(&mut self, bindings: &BTreeMap<String, Self>) -> Result<(), Diagnostic> {
        let weights: BTreeMap<&str, usize> = bindings.iter().map(|(name, it)| (name.as_str(), it.weight())).collect();
        let growth: usize = self.names().iter().filter_map(|name| weights.get(name)).sum();
        if growth > MAX_GROWTH {
            return Err(self.error(format!("`with` makes this grow by more than {} KiB", MAX_GROWTH >> 10)));
        }
        self.substitute(bindings);
        Ok(())
    }

    fn substitute(&mut self, bindings: &BTreeMap<String, Self>) {
        for part in &mut self.parts {
            match part {
                Part::Reference(name) if bindings.contains_key(name) => *part = Part::Bound(bindings[name].clone()),
                Part::Bound(inner) => inner.substitute(bindings),
                _ => {}
            }
        }
    }

    /// About how many bytes it takes.
    fn weight(&self) -> usize {
        let own = |part: &Part| match part {
            Part::Text(text) | Part::Reference(text) | Part::Dotted { written: text, .. } | Part::Item { text, .. } => {
                text.len()
            }
            Part::Bound(inner) => inner.weight(),
        };
        self.parts.iter().map(|part| size_of::<Part>() + own(part)).sum()
    }

    /// Its text and values in order. Names are checked at load, so a missing one is only ever a skipped `read`.
    pub fn pieces<'a>(&'a self, values: &'a Values) -> impl Iterator<Item = Piece<'a>> {
        self.parts.iter().map(|part| match part {
            Part::Text(text) | Part::Dotted { written: text, .. } => Piece::Text(text),
            Part::Reference(name) => Piece::Value(match values.get(name) {
                Some(value) => value.into(),
                None => days::date_named(name, values).unwrap_or_default().into(),
            }),
            Part::Item { text, .. } => Piece::Value(text.into()),
            Part::Bound(inner) => Piece::Value(inner.render(values).into()),
        })
    }

    pub(super) fn render_with(&self, values: &Values, escape: impl Fn(&str) -> String) -> String {
        let pieces = self.pieces(values).map(|piece| match piece {
            Piece::Text(text) => Cow::Borrowed(text),
            Piece::Value(value) => escape(&value).into(),
        });
        pieces.collect()
    }

    /// As plain text.
    pub fn render(&self, values: &Values) -> String {
        self.render_with(values, str::to_owned)
    }

    /// As a URL: values are percent-encoded, unless one is the whole of it.
    pub fn render_url(&self, values: &Values) -> String {
        match self.parts.as_slice() {
            [Part::Bound(whole)] => whole.render_url(values),
            [_] => self.render(values),
            _ => self.render_with(values, crate::url_data::encode),
        }
    }

    /// As a CSS selector in which values are only ever part of a name or a string, or a place.
    pub(crate) fn render_css(&self, values: &Values) -> String {
        // The space ends the escape, and is no part of the selector.
        let escape =
            |c: char| -> String { if c.is_ascii_alphabetic() { c.into() } else { format!("\\{:06x} ", u32::from(c)) } };
        let mut selector = String::new();
        for piece in self.pieces(values) {
            match piece {
                Piece::Text(text) => selector.push_str(text),
                // As in `:nth-child(2)`.
                Piece::Value(number) if selector.ends_with('(') && number.parse::<u32>().is_ok() => selector += &number,
                Piece::Value(value) => selector.extend(value.chars().map(escape)),
            }
        }
        selector
    }

    /// As a regular expression in which values match only themselves.
    pub fn render_regex(&self, values: &Values) -> Result<Regex, Diagnostic> {
        Regex::new(&self.render_with(values, regex::escape)).map_err(|error| {
            let why = error.to_string();
            let why = why.lines().last().unwrap_or_default().trim_start_matches("error: ");
            self.error(format!("this is not a regular expression: {why}"))
        })
    }

    /// This template, if it is a regular expression whatever its values are.
    pub fn into_pattern(self) -> Result<Self, Diagnostic> {
        self.render_regex(&self.names().into_iter().map(|name| (name.into(), "x".into())).collect())?;
        Ok(self)
    }
}

/// As it would be written in a file.
impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.parts {
            match part {
                Part::Text(text) | Part::Item { text, .. } if REFERENCE.is_match(text) => {
                    f.write_str(&text.replace("{{", "{{\"{{\"}}"))?;
                }
                Part::Text(text) | Part::Item { text, .. } | Part::Dotted { written: text, .. } => f.write_str(text)?,
                Part::Reference(name) => write!(f, "{{{{{name}}}}}")?,
                Part::Bound(inner) => inner.fmt(f)?,
            }
        }
        Ok(())
    }
}

/// Two templates are the same if they are written the same.
impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Template {}

impl From<String> for Template {
    fn from(written: String) -> Self {
        Self::parse(&written)
    }
}

impl From<Template> for String {
    fn from(template: Template) -> Self {
        template.to_string()
    }
}
