//! The values and the small tables that a file is made of.

use std::fmt;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Key, Table};

use crate::lists;
use crate::model::{Condition, Number, StepRef, Target};
use crate::names::quoted_whole;
use crate::source::{Node, Source};
use crate::{Diagnostic, Template};

/// What a key is set to.
///
/// Make one from a [`Template`] where the file reads references, so that braces in plain text are escaped.
#[derive(Clone, Debug)]
pub struct Value(pub(super) toml_edit::Value);

/// Keys with their values, in order: a step, a condition, a truth check, a drift or a case.
///
/// It is displayed as an inline table, as in `{ text = "Saved" }`.
#[derive(Clone, Debug, Default)]
pub struct Entries(pub(super) InlineTable);

impl Value {
    /// A string that the file takes as it stands, such as an id or a path.
    pub fn text(text: &str) -> Self {
        // Left to itself, toml_edit picks one of four kinds of quotes by the content. Our files use one.
        Self(quoted_whole(text).parse().unwrap_or_else(|_| text.into()))
    }

    /// A string in a place where the file reads references, of which it has none.
    pub fn literal(text: &str) -> Self {
        Self::from(&Template::literal(text))
    }

    /// A number that keeps its spelling, such as `1.50`. `None` if TOML has no such number.
    pub fn number(spelled: &str) -> Option<Self> {
        let value: toml_edit::Value = spelled.parse().ok()?;
        let is_number = value.is_integer() || value.is_float();
        is_number.then_some(Self(value))
    }

    /// A list on one line.
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        let list: Array = items.into_iter().map(|item| item.into().0).collect();
        Self(list.into())
    }

    /// A list with each item on a line of its own, and behind that its comment, if it has one.
    pub fn lines<'a>(items: impl IntoIterator<Item = (Self, Option<&'a str>)>) -> Self {
        let mut list = Array::new();
        let mut end_of_line = "\n".to_owned();
        for (item, remark) in items {
            list.push_formatted(item.0.decorated(format!("{end_of_line}  "), ""));
            end_of_line = remark.map_or("\n".into(), |remark| format!(" {}", super::comment(remark)));
        }
        list.set_trailing_comma(true);
        list.set_trailing(end_of_line);
        Self(list.into())
    }

    /// A table whose entries are each written with its key in front, as in `added.orders = []`.
    pub fn dotted(Entries(mut table): Entries) -> Self {
        table.set_dotted(true);
        Self(table.into())
    }

    /// Its entries, if it is a table.
    pub fn into_entries(self) -> Option<Entries> {
        match self.0 {
            toml_edit::Value::InlineTable(table) => Some(Entries::tidied(table)),
            _ => None,
        }
    }

    /// A value of a file, without the spaces and the comment around it.
    pub(super) fn copied(value: &toml_edit::Value) -> Self {
        let mut value = value.clone();
        value.decor_mut().clear();
        match value {
            toml_edit::Value::InlineTable(table) => Entries::tidied(table).into(),
            other => Self(other),
        }
    }
}

impl From<&Template> for Value {
    fn from(template: &Template) -> Self {
        let Some(from_env) = template.env_value() else { return Self::text(&template.to_string()) };
        let mut entries = Entries::of("env", Self::text(from_env.variable));
        if let Some(default) = from_env.default {
            entries.set("default", Self::text(default));
        }
        if !from_env.is_secret {
            entries.set("secret", false);
        }
        entries.into()
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self(number.into())
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::from(i64::try_from(number).unwrap_or(i64::MAX))
    }
}

impl From<Entries> for Value {
    fn from(entries: Entries) -> Self {
        Self(entries.0.into())
    }
}

impl From<&StepRef> for Value {
    fn from(step: &StepRef) -> Self {
        match step {
            StepRef::Id(id) => Self::text(id),
            StepRef::Number(number) => Self::from(*number),
        }
    }
}

impl From<&lists::Item> for Value {
    fn from(item: &lists::Item) -> Self {
        match item {
            lists::Item::Text(text) => Self::text(text),
            lists::Item::Table(table) => {
                table.iter().fold(Entries::new(), |all, (key, text)| all.with(key, Self::text(text))).into()
            }
        }
    }
}

impl From<&Number> for Value {
    fn from(number: &Number) -> Self {
        match number {
            Number::Fixed(number) => Self::from(*number),
            Number::Given(template) => Self::from(&**template),
        }
    }
}

impl From<&Target> for Value {
    fn from(target: &Target) -> Self {
        let mut entries = Entries::new();
        entries.set_if_given("role", target.role.as_ref());
        entries.set_if_given("name", target.name.as_ref());
        entries.set_if_given("text", target.text.as_ref());
        entries.set_if_given("near", target.near.as_ref());
        entries.set_if_given("test_id", target.test_id.as_ref());
        entries.set_if_given("css", target.css.as_ref());
        entries.set_if_given(
            "within",
            target.within.as_deref().map(|outer| match &outer.record {
                Some(name) => Self::text(name),
                None => outer.into(),
            }),
        );
        entries.set_if_given("nth", target.nth.as_ref());
        entries.set_if_given("record", target.record.as_deref().map(Self::text));
        entries.into()
    }
}

impl From<&Condition> for Entries {
    fn from(condition: &Condition) -> Self {
        let mut entries = Self::new();
        entries.set_if_given("text", condition.text.as_ref());
        entries.set_if_given("url", condition.url.as_ref());
        entries.set_if_given("visible", condition.visible.as_ref());
        entries.set_if_given("value", condition.value.as_ref());
        entries.set_if_given("checked", condition.checked);
        entries.set_if_given("enabled", condition.enabled);
        entries.set_if_given("count", condition.count.as_ref());
        entries.set_if_given("matches", condition.matches.as_ref());
        entries.set_if_given("texts", condition.texts.as_ref().map(Value::list));
        let table =
            |cells: &[(String, Template)]| cells.iter().fold(Self::new(), |all, (key, text)| all.with(key, text));
        entries.set_if_given(
            "rows",
            condition.rows.as_ref().map(|rows| Value::list(rows.iter().map(|row| table(&row.0)))),
        );
        if let Some(input) = &condition.input {
            let by_name = input.0.iter().map(|(reference, wanted)| (reference.names().concat(), wanted.clone()));
            entries.set("input", table(&Vec::from_iter(by_name)));
        }
        entries.set_if_given("no_text", condition.no_text.as_ref());
        entries.set_if_given("gone", condition.gone.as_ref());
        entries
    }
}

impl Entries {
    /// No entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// One entry.
    pub fn of(key: &str, value: impl Into<Value>) -> Self {
        Self::new().with(key, value)
    }

    /// Reads entries that were stored as [`Self::to_line`] gives them.
    pub fn from_line(line: &str) -> Result<Self, Diagnostic> {
        match format!("{{ {line} }}").parse() {
            Ok(toml_edit::Value::InlineTable(table)) => Ok(Self::tidied(table)),
            Ok(_) => Err(Diagnostic::new("these are not the entries of a table")),
            Err(error) => Err(Diagnostic::new(error.message())),
        }
    }

    /// A table of a file, with the usual spaces in place of its own.
    pub(super) fn tidied(mut table: InlineTable) -> Self {
        table.fmt();
        table.decor_mut().clear();
        table.set_dotted(false);
        Self(table)
    }

    /// These entries, and one more.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.set(key, value);
        self
    }

    /// Sets a key. A new one goes to the end.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key, value.into().0);
    }

    /// Sets a key if there is a value for it.
    pub fn set_if_given(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.set(key, value);
        }
    }

    /// Sets a key that is the user's own word, such as the name of a column. It is written in quotes.
    pub fn set_quoted(&mut self, key: &str, value: impl Into<Value>) {
        let quoted = quoted_whole(key).parse().unwrap_or_else(|_| Key::new(key));
        self.0.insert_formatted(&quoted, value.into().0);
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.0.get(key).map(Value::copied)
    }

    /// Whether it has this key.
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Its strings as they are written, with those of the tables in it.
    pub fn strings(&self) -> Vec<&str> {
        strings_in(&self.0)
    }

    /// On one line with no braces, as in `visible = { role = "alert" }, count = 1`.
    pub fn to_line(&self) -> String {
        let braced = self.to_string();
        braced[1..braced.len() - 1].trim().into()
    }

    /// As one of a file's tables named `key`: the line `[[key]]`, and a line for each entry.
    pub fn to_section(&self, key: &str) -> String {
        let mut document = DocumentMut::new();
        document.insert(key, Item::ArrayOfTables(ArrayOfTables::from_iter([self.clone().into_table()])));
        document.to_string()
    }

    /// Gives them to a reader, as the value of `key` in a file named `file`.
    pub fn to_node(&self, file: &str, key: &str) -> Result<Node, Diagnostic> {
        let mut document = DocumentMut::new();
        document.insert(key, toml_edit::value(self.0.clone()));
        let root = Node::parse(&Source::new(file, &document.to_string()))?;
        Ok(root.entries()?[0].clone())
    }

    pub(super) fn into_table(self) -> Table {
        self.0.into_table()
    }
}

fn strings_in(table: &InlineTable) -> Vec<&str> {
    let mut strings = Vec::new();
    for (_, value) in table {
        match value {
            toml_edit::Value::String(string) => strings.push(string.value().as_str()),
            toml_edit::Value::InlineTable(inner) => strings.extend(strings_in(inner)),
            _ => {}
        }
    }
    strings
}

impl fmt::Display for Entries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}
