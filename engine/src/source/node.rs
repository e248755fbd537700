//! A TOML file as a tree whose values know their places, with a reader for each type.

use std::path::{Component, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Diagnostic, FORMAT_VERSION, Source, Span};
use crate::Template;

const MAX_DURATION: Duration = Duration::from_secs(24 * 3600);

/// A TOML value that knows where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    key: Arc<str>,
    key_span: Span,
    span: Span,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Text(String),
    Integer(Option<i64>),
    Boolean(bool),
    /// A fraction and a date are only ever used as written.
    Fraction,
    Date,
    /// The items are shared, as are the entries of a table, so that a node is cheap to clone.
    List(Arc<[Node]>),
    Table(Arc<[Node]>),
}

impl Node {
    /// Parses a whole file, and refuses a format version that this release does not know.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let table = DeTable::parse(source.text()).map_err(|error| {
            let span = Span::new(source.clone(), error.span().unwrap_or(0..0));
            span.error(format!("this is not valid TOML: {}", error.message().trim()))
        })?;
        let start = Span::new(source.clone(), 0..0);
        let root = Self::convert("".into(), start, Spanned::new(0..0, DeValue::Table(table.into_inner())));
        if let Some(version) = root.entries()?.iter().find(|entry| entry.key() == "version") {
            let found: u64 = version.number(1)?;
            if found > FORMAT_VERSION {
                let message = format!("this file has version {found}, but this release reads version {FORMAT_VERSION}");
                return Err(version.error(message).help("upgrade teachreplay"));
            }
        }
        Ok(root)
    }

    fn convert(key: Arc<str>, key_span: Span, value: Spanned<DeValue<'_>>) -> Self {
        let source = key_span.source();
        let span = Span::new(source.clone(), value.span());
        let value = match value.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(number) => Value::Integer(i64::from_str_radix(number.as_str(), number.radix()).ok()),
            DeValue::Boolean(flag) => Value::Boolean(flag),
            DeValue::Float(_) => Value::Fraction,
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| Self::convert(key.clone(), key_span.clone(), item)).collect())
            }
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    Self::convert(key.get_ref().as_ref().into(), Span::new(source.clone(), key.span()), value)
                });
                Value::Table(entries.collect())
            }
        };
        Self { key, key_span, span, value }
    }

    /// The key that this value stands under.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Where the key is.
    pub fn key_span(&self) -> &Span {
        &self.key_span
    }

    /// Where the value is.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// An error at this value.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.span.error(message)
    }

    fn wrong_type(&self, expected: &str, example: &str) -> Diagnostic {
        let found = match self.value {
            Value::Text(_) => "a string",
            Value::Integer(_) => "a number",
            Value::Boolean(_) => "a boolean",
            Value::Fraction | Value::Date => "a fraction or a date",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.error(format!("`{}` must be {expected}, not {found}", self.key))
            .help(format!("write it like {} = {example}", self.key))
    }

    /// Whether this is a table.
    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// Whether this is a string.
    pub fn is_string(&self) -> bool {
        matches!(self.value, Value::Text(_))
    }

    /// Whether this is a number, whole or not.
    pub fn is_number(&self) -> bool {
        matches!(self.value, Value::Integer(_) | Value::Fraction)
    }

    /// The value, at any depth, whose key is written at `key`, which points into the same [`Source`].
    pub fn find(&self, key: &Span) -> Option<&Self> {
        if std::ptr::eq(self.key_span.text(), key.text()) {
            return Some(self);
        }
        match &self.value {
            Value::List(inner) | Value::Table(inner) => inner.iter().find_map(|node| node.find(key)),
            _ => None,
        }
    }

    /// A string.
    pub fn string(&self) -> Result<&str, Diagnostic> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.wrong_type("a string", "\"…\"")),
        }
    }

    /// A string, or a number, boolean or date exactly as it was written.
    pub fn scalar(&self) -> Result<&str, Diagnostic> {
        match self.value {
            Value::Integer(_) | Value::Boolean(_) | Value::Fraction | Value::Date => Ok(self.span.text()),
            _ => self.string(),
        }
    }

    /// A scalar that may hold `{{references}}`.
    pub fn template(&self) -> Result<Template, Diagnostic> {
        Ok(Template::parse(self.scalar()?).at(self.span.clone()))
    }

    /// One template, or a list of them.
    pub fn templates(&self) -> Result<Vec<Template>, Diagnostic> {
        self.one_or_many().iter().map(Self::template).collect()
    }

    /// `true` or `false`.
    pub fn boolean(&self) -> Result<bool, Diagnostic> {
        match self.value {
            Value::Boolean(flag) => Ok(flag),
            _ => Err(self.wrong_type("true or false", "true")),
        }
    }

    /// A whole number of at least `least` that fits `T`.
    pub fn number<T: TryFrom<i64>>(&self, least: i64) -> Result<T, Diagnostic> {
        match self.value {
            Value::Integer(Some(number)) if number < least => {
                Err(self.error(format!("`{}` must be at least {least}", self.key)))
            }
            Value::Integer(number) => number
                .and_then(|number| T::try_from(number).ok())
                .ok_or_else(|| self.error(format!("`{}` is too large", self.key))),
            _ => Err(self.wrong_type("a whole number", &least.to_string())),
        }
    }

    /// A time such as `"5s"` or `"300ms"`, above zero and at most a day.
    pub fn duration(&self) -> Result<Duration, Diagnostic> {
        let Value::Text(text) = &self.value else { return Err(self.wrong_type("a time with its unit", "\"5s\"")) };
        let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero() && *time <= MAX_DURATION);
        time.ok_or_else(|| {
            self.error(format!("`{text}` is not a time above 0 and up to 24h"))
                .help("write it like \"5s\" or \"300ms\"")
        })
    }

    /// A path, relative to the file that names it.
    pub fn path(&self) -> Result<PathBuf, Diagnostic> {
        let folder = self.span.source().path().parent().map(PathBuf::from).unwrap_or_default();
        Ok(folder.join(self.string()?).components().filter(|part| *part != Component::CurDir).collect())
    }

    /// A path to something that exists.
    pub fn existing_path(&self) -> Result<PathBuf, Diagnostic> {
        let path = self.path()?;
        if path.exists() {
            return Ok(path);
        }
        let beside = path.parent().and_then(|folder| std::fs::read_dir(folder.join(".")).ok());
        let names: Vec<String> =
            beside.into_iter().flatten().flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let help = match super::nearest(&name, names.iter().map(String::as_str)) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "paths are relative to the file that names them".into(),
        };
        Err(self.error(format!("{} does not exist", path.display())).help(help))
    }

    /// The one of `choices` that this string names.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let word = self.string()?;
        match choices.iter().find(|(name, _)| *name == word) {
            Some((_, value)) => Ok(*value),
            None => {
                let error = self.error(format!("`{}` cannot be `{word}`", self.key));
                Err(error.suggest(word, choices.iter().map(|(name, _)| *name)))
            }
        }
    }

    /// The items of a list.
    pub fn list(&self) -> Result<&[Self], Diagnostic> {
        match &self.value {
            Value::List(items) => Ok(items),
            Value::Table(_) => Err(self.wrong_type("a list", &format!("[{{ … }}], or as [[{}]]", self.key))),
            _ => Err(self.wrong_type("a list", "[…]")),
        }
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entries of a table whose keys are the user's own.
    pub fn entries(&self) -> Result<&[Self], Diagnostic> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.wrong_type("a table", "{ … }")),
        }
    }

    /// The value of `key`, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| entry.key() == key)
    }

    /// A table in the place of this value. Its entries may come from other files.
    #[must_use]
    pub fn with_entries(&self, entries: Vec<Self>) -> Self {
        Self { value: Value::Table(entries.into()), ..self.clone() }
    }

    /// Likewise, a list.
    #[must_use]
    pub fn with_items(&self, items: Vec<Self>) -> Self {
        Self { value: Value::List(items.into()), ..self.clone() }
    }

    /// This value, less these keys if it is a table.
    #[must_use]
    pub fn without(&self, keys: &[&str]) -> Self {
        let Ok(entries) = self.entries() else { return self.clone() };
        self.with_entries(entries.iter().filter(|entry| !keys.contains(&entry.key())).cloned().collect())
    }

    /// A table with no keys but `known`; `what` names it in errors.
    pub fn table(&self, what: &'static str, known: &[&str]) -> Result<Table<'_>, Diagnostic> {
        let entries = self.entries()?;
        if let Some(entry) = entries.iter().find(|entry| !known.contains(&entry.key())) {
            let error = entry.key_span.error(format!("unknown key `{}` in {what}", entry.key));
            return Err(error.suggest(entry.key(), known.iter().copied()));
        }
        Ok(Table { node: self, what, entries })
    }
}

/// A table whose keys are all known.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    node: &'a Node,
    what: &'static str,
    entries: &'a [Node],
}

impl<'a> Table<'a> {
    /// The value of `key`, if it is given.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|entry| entry.key() == key)
    }

    /// The value of `key`, which must be given.
    pub fn need(&self, key: &str) -> Result<&'a Node, Diagnostic> {
        self.get(key).ok_or_else(|| self.missing(key))
    }

    /// The error for a `key` that must be given, and is not.
    pub fn missing(&self, key: &str) -> Diagnostic {
        self.node.error(format!("{} needs `{key}`", self.what)).help(format!("add {key} = …"))
    }

    /// Reads `key` if it is given.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key).map(read).transpose()
    }

    /// Reads each item of the list at `key`; none if it is not given.
    pub fn each<T>(
        &self,
        key: &str,
        read: impl FnMut(&'a Node) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        self.read(key, Node::list)?.unwrap_or_default().iter().map(read).collect()
    }

    /// Reads each entry of the table at `key`, with its name; none if it is not given.
    pub fn pairs<T>(
        &self,
        key: &str,
        mut read: impl FnMut(&'a Node) -> Result<T, Diagnostic>,
    ) -> Result<Vec<(String, T)>, Diagnostic> {
        let entries = self.read(key, Node::entries)?.unwrap_or_default();
        entries.iter().map(|entry| Ok((entry.key().to_owned(), read(entry)?))).collect()
    }

    /// The string at `key`, if it is given.
    pub fn text(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        self.read(key, |node| node.string().map(str::to_owned))
    }

    /// The boolean at `key`; false if it is not given.
    pub fn flag(&self, key: &str) -> Result<bool, Diagnostic> {
        Ok(self.read(key, Node::boolean)?.unwrap_or(false))
    }

    /// The one entry whose key is among `keys`; `kind` says what those are.
    pub fn one_of(&self, kind: &str, keys: &[&str]) -> Result<&'a Node, Diagnostic> {
        let mut given = self.entries.iter().filter(|entry| keys.contains(&entry.key()));
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(second
                .key_span
                .error(format!("{} has one {kind}, but here are `{}` and `{}`", self.what, first.key, second.key))
                .help("split it in two")),
            (None, _) => Err(self
                .node
                .error(format!("{} needs one {kind}", self.what))
                .help(format!("add one of: {}", keys.join(", ")))),
        }
    }

    /// Refuses every key of `keys`, save those `allowed`, as not going with `owner`.
    pub fn only(&self, keys: &[&str], allowed: &[&str], owner: &str) -> Result<(), Diagnostic> {
        match self.entries.iter().find(|entry| keys.contains(&entry.key()) && !allowed.contains(&entry.key())) {
            Some(stray) => {
                Err(stray.key_span.error(format!("`{}` does not go with `{owner}`", stray.key)).help("remove it"))
            }
            None => Ok(()),
        }
    }
}
