//! A `*.suite.toml` file.

use std::collections::HashMap;
use std::fmt;

use toml_edit::{DocumentMut, Item, Table};

use super::{Entries, Value, comment, parse};
use crate::Diagnostic;
use crate::source::{FORMAT_VERSION, Source};

/// The keys of a suite that say which app it works on, and how.
const APP_KEYS: [&str; 4] = ["mock", "vars", "app", "browser"];
/// The keys of `[app]` that hold a path, or a list of them.
const PATHS_OF_APP: [&str; 2] = ["copy", "login"];

/// The text of a suite, to be written or added to. Its `Display` is the file.
#[derive(Clone, Debug)]
pub struct SuiteDocument {
    toml: DocumentMut,
    /// The text that `toml` was read from, until that is changed. Writing it anew would regroup its dotted keys.
    as_read: Option<String>,
    /// What follows `toml`.
    appended: Vec<Appended>,
}

#[derive(Clone, Debug)]
enum Appended {
    EmptyLine,
    Comment(String),
    Table { key: &'static str, entries: Entries },
}

impl SuiteDocument {
    /// A new file, for the skill at that path.
    pub fn new(skill: &str) -> Self {
        let mut toml = DocumentMut::new();
        toml.insert("version", toml_edit::value(FORMAT_VERSION as i64));
        toml.insert("skill", Value::text(skill).0.into());
        Self { toml, as_read: None, appended: Vec::new() }
    }

    /// A file that exists.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Self { toml: parse(source)?, as_read: Some(source.text().into()), appended: Vec::new() })
    }

    /// Sets one of the keys at its top, such as `mock`.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.edit().insert(key, value.into().0.into());
    }

    /// Sets a key of `[app]`, unless it is set already.
    pub fn set_app_default(&mut self, key: &str, text: &str) {
        let app = self.edit().entry("app").or_insert_with(|| Table::new().into());
        if let Some(app) = app.as_table_like_mut() {
            app.entry(key).or_insert(toml_edit::value(text));
        }
    }

    /// The text of a key of `[app]`.
    pub fn app_text(&self, key: &str) -> Option<String> {
        self.toml.get("app")?.get(key)?.as_str().map(String::from)
    }

    /// Adds lines to a command of `[app]`.
    pub fn add_app_lines(&mut self, key: &str, lines: &[String]) {
        let all: Vec<String> = self.app_text(key).into_iter().chain(lines.iter().cloned()).collect();
        let app = self.edit().entry("app").or_insert_with(|| Table::new().into());
        if let Some(app) = app.as_table_like_mut() {
            app.insert(key, toml_edit::value(all.join("\n")));
        }
    }

    /// Copies what `other` says of its app, with the comments. `rebase` gives each of its paths as seen from here.
    pub fn borrow_app(&mut self, other: &Self, rebase: &dyn Fn(&str) -> String) {
        let toml = self.edit();
        for key in APP_KEYS {
            if let Some(item) = other.toml.get(key) {
                toml.insert(key, item.clone());
            }
        }
        if let Some(mock) = toml.get_mut("mock") {
            rebase_paths(mock, rebase);
        }
        if let Some(app) = toml.get_mut("app").and_then(Item::as_table_like_mut) {
            for key in PATHS_OF_APP {
                if let Some(paths) = app.get_mut(key) {
                    rebase_paths(paths, rebase);
                }
            }
        }
        for (_, item) in toml.iter_mut() {
            if let Some(table) = item.as_table_mut() {
                set_apart(table);
            }
        }
    }

    /// Adds a comment of one line at its end.
    pub fn add_comment(&mut self, text: &str) {
        self.appended.push(Appended::Comment(text.into()));
    }

    /// Adds an empty line at its end.
    pub fn add_empty_line(&mut self) {
        self.appended.push(Appended::EmptyLine);
    }

    /// Adds a `[[truth]]` table at its end.
    pub fn add_truth(&mut self, check: Entries) {
        self.appended.push(Appended::Table { key: "truth", entries: check });
    }

    /// Adds a case behind the others, in the way that those are written.
    pub fn add_case(&mut self, case: Entries) {
        match self.toml.get_mut("case").and_then(Item::as_array_mut) {
            Some(list) => {
                list.push_formatted(Value::from(case).0.decorated("\n  ", ""));
                self.as_read = None;
            }
            None => self.appended.push(Appended::Table { key: "case", entries: case }),
        }
    }

    /// The cases that it had when it was read, each with its name.
    pub fn cases(&self) -> HashMap<String, Entries> {
        let tables = self.toml.get("case").and_then(|cases| cases.clone().into_array_of_tables().ok());
        let mut cases = HashMap::new();
        for case in tables.unwrap_or_default() {
            if let Some(name) = case.get("name").and_then(Item::as_str).map(str::to_owned) {
                cases.insert(name, Entries::tidied(case.into_inline_table()));
            }
        }
        cases
    }

    fn edit(&mut self) -> &mut DocumentMut {
        self.as_read = None;
        &mut self.toml
    }
}

impl fmt::Display for SuiteDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = self.as_read.clone().unwrap_or_else(|| self.toml.to_string());
        writeln!(f, "{}", head.trim_end_matches('\n'))?;
        for part in &self.appended {
            match part {
                Appended::EmptyLine => writeln!(f)?,
                Appended::Comment(text) => f.write_str(&comment(text))?,
                Appended::Table { key, entries } => write!(f, "\n{}", entries.to_section(key))?,
            }
        }
        Ok(())
    }
}

/// Changes a path, or each of a list of them.
fn rebase_paths(paths: &mut Item, rebase: &dyn Fn(&str) -> String) {
    let change = |value: &mut toml_edit::Value| {
        if let Some(path) = value.as_str() {
            *value = rebase(path).into();
        }
    };
    match paths.as_value_mut() {
        Some(toml_edit::Value::Array(list)) => {
            list.iter_mut().for_each(change);
            list.fmt();
        }
        Some(path) => change(path),
        None => {}
    }
}

/// Puts an empty line ahead of a table that has nothing ahead of it, as the first of its own file may have had.
fn set_apart(table: &mut Table) {
    if table.decor().prefix().and_then(|prefix| prefix.as_str()) == Some("") {
        table.decor_mut().set_prefix("\n");
    }
}
