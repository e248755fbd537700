//! A `*.skill.toml` file.

use std::fmt;
use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::{Entries, Value, comment, parse};
use crate::Diagnostic;
use crate::model::Skill;
use crate::source::{FORMAT_VERSION, Source};

/// The text of a skill, to be written or changed. Its `Display` is the file.
///
/// A step is named by its position in the file, from 0. A `use` counts as one, however many steps it stands for.
#[derive(Clone, Debug)]
pub struct SkillDocument {
    toml: DocumentMut,
}

/// The two ways to write steps.
enum Steps<'a> {
    /// A `[[step]]` table for each.
    Tables(&'a mut ArrayOfTables),
    /// `step = [{ … }, { … }]`.
    Inline(&'a mut Array),
}

impl SkillDocument {
    /// A new file. Its tables will stand in the order in which they are first added.
    pub fn new(id: &str) -> Self {
        let mut toml = DocumentMut::new();
        toml.insert("version", toml_edit::value(FORMAT_VERSION as i64));
        toml.insert("id", Value::text(id).0.into());
        Self { toml }
    }

    /// A file that exists.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Self { toml: parse(source)? })
    }

    /// The skill that it would be if it stood at `path`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Skill, Diagnostic> {
        Skill::parse(&Source::new(path.as_ref(), &self.to_string()))
    }

    /// Sets the comments at its top, a line for each note.
    pub fn set_notes(&mut self, notes: &[String]) {
        let lines: String = notes.iter().map(|note| comment(note)).collect();
        self.toml.decor_mut().set_prefix(lines);
    }

    /// Sets `description`.
    pub fn set_description(&mut self, description: &str) {
        set_keeping_comment(self.toml.as_table_mut(), "description", Value::text(description));
    }

    /// Sets `risks`, a line for each.
    pub fn set_risks(&mut self, risks: &[String]) {
        let mut list = Array::new();
        for risk in risks {
            list.push_formatted(Value::text(risk).0.decorated("\n  ", ""));
        }
        list.set_trailing_comma(true);
        list.set_trailing("\n");
        self.toml.insert("risks", toml_edit::value(list));
    }

    /// Adds a note to `known_issues`.
    pub fn add_known_issue(&mut self, note: &str) {
        let notes = self.toml.entry("known_issues").or_insert(toml_edit::value(Array::new()));
        if let Some(notes) = notes.as_array_mut() {
            notes.push(note);
        }
    }

    /// Sets `[inputs]`.
    pub fn set_inputs(&mut self, inputs: Entries) {
        self.toml.insert("inputs", inputs.into_table().into());
    }

    /// Sets `[success]`.
    pub fn set_success(&mut self, condition: Entries) {
        self.toml.insert("success", condition.into_table().into());
    }

    /// Adds a step behind the last one.
    pub fn add_step(&mut self, step: Entries) {
        match self.steps() {
            Steps::Tables(tables) => tables.push(step.into_table()),
            Steps::Inline(list) => list.push(step.0),
        }
    }

    /// Adds a step ahead of the one at `before`, which may be one past the last.
    pub fn insert_step(&mut self, before: usize, step: Entries) -> Result<(), Diagnostic> {
        self.require_gap(before)?;
        match self.steps() {
            Steps::Tables(tables) => rearrange(tables, |all| all.insert(before, step.into_table())),
            Steps::Inline(list) => {
                let mut step = Value::from(step).0;
                step.decor_mut().set_prefix(space_between(list));
                list.insert_formatted(before, step);
            }
        }
        Ok(())
    }

    /// Moves the step at `from`, with its comments, ahead of the one that is at `before` until then.
    pub fn move_step(&mut self, from: usize, before: usize) -> Result<(), Diagnostic> {
        self.step(from)?;
        self.require_gap(before)?;
        let to = if from < before { before - 1 } else { before };
        match self.steps() {
            Steps::Tables(tables) => rearrange(tables, |all| {
                let step = all.remove(from);
                all.insert(to, step);
            }),
            Steps::Inline(list) => {
                let step = list.remove(from);
                list.insert_formatted(to, step);
            }
        }
        Ok(())
    }

    /// Sets a key of a step.
    pub fn set_in_step(&mut self, at: usize, key: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        set_keeping_comment(self.step(at)?, key, value.into());
        Ok(())
    }

    /// Removes a key of a step, and gives its value.
    pub fn take_from_step(&mut self, at: usize, key: &str) -> Result<Option<Value>, Diagnostic> {
        let step = self.step(at)?;
        let ended_with_space = last_value(step).is_some_and(|last| has_space_behind(last));
        let removed = step.remove(key);
        if ended_with_space && let Some(last) = last_value(step) {
            last.decor_mut().set_suffix(" ");
        }
        let Some(Ok(mut value)) = removed.map(Item::into_value) else { return Ok(None) };
        value.decor_mut().clear();
        Ok(Some(Value(value)))
    }

    /// Gives a key of a step another name. It keeps its place, its value and its comments.
    pub fn rename_in_step(&mut self, at: usize, old: &str, new: &str) -> Result<(), Diagnostic> {
        let step = self.step(at)?;
        let names: Vec<String> = step.iter().map(|(name, _)| name.to_owned()).collect();
        // A table has no way to rename a key, so each is taken out and put back in turn.
        for name in &names {
            let Some(mut key) = step.key(name).cloned() else { continue };
            let Some(item) = step.remove(name) else { continue };
            if name == old {
                key = toml_edit::Key::new(new).with_leaf_decor(key.leaf_decor().clone());
            }
            step.entry_format(&key).or_insert(item);
        }
        Ok(())
    }

    fn steps(&mut self) -> Steps<'_> {
        let steps = &mut self.toml["step"];
        if !steps.is_array() && !steps.is_array_of_tables() {
            *steps = ArrayOfTables::new().into();
        }
        match steps {
            Item::ArrayOfTables(tables) => Steps::Tables(tables),
            Item::Value(toml_edit::Value::Array(list)) => Steps::Inline(list),
            _ => unreachable!("it has just been made a list"),
        }
    }

    fn step(&mut self, at: usize) -> Result<&mut dyn TableLike, Diagnostic> {
        let step = self.toml.get_mut("step").and_then(|steps| steps.get_mut(at));
        step.and_then(Item::as_table_like_mut).ok_or_else(no_such_step)
    }

    /// Refuses a position that is neither that of a step nor one past the last.
    fn require_gap(&mut self, before: usize) -> Result<(), Diagnostic> {
        let count = match self.steps() {
            Steps::Tables(tables) => tables.len(),
            Steps::Inline(list) => list.len(),
        };
        if before <= count { Ok(()) } else { Err(no_such_step()) }
    }
}

impl fmt::Display for SkillDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.toml, f)
    }
}

fn no_such_step() -> Diagnostic {
    Diagnostic::new("there is no such step")
}

/// Changes the list of `[[step]]` tables, and has them written in their new order.
fn rearrange(tables: &mut ArrayOfTables, change: impl FnOnce(&mut Vec<Table>)) {
    let mut all: Vec<Table> = tables.iter().cloned().collect();
    let first = all.iter().filter_map(Table::position).min();
    change(&mut all);
    // Each table remembers where in the file it stood. Those with the same position are written in the list's order.
    if let Some(first) = first {
        for table in &mut all {
            set_position(table, first);
        }
    }
    *tables = all.into_iter().collect();
}

fn set_position(table: &mut Table, position: isize) {
    table.set_position(position);
    for (_, item) in table.iter_mut() {
        if let Some(inner) = item.as_table_mut() {
            set_position(inner, position);
        }
    }
}

/// What stands ahead of an item of this list: a line end with its indentation, or else a space.
fn space_between(list: &Array) -> String {
    let sample = list.get(1).or(list.get(0));
    let prefix = sample.and_then(|item| item.decor().prefix()?.as_str()).unwrap_or_default();
    match prefix.rfind('\n') {
        Some(line_end) => prefix[line_end..].into(),
        None => " ".into(),
    }
}

/// Sets a key. The comment behind its old value stays.
fn set_keeping_comment(table: &mut dyn TableLike, key: &str, Value(mut value): Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            table.insert(key, value.into());
            tidy_ending(table);
        }
    }
}

/// The space ahead of an inline table's `}` belongs to its last value. Drops it, since another may be the last by now.
fn tidy_ending(table: &mut dyn TableLike) {
    for (_, item) in table.iter_mut() {
        let Some(value) = item.as_value_mut() else { continue };
        if has_space_behind(value) {
            value.decor_mut().clear();
        }
    }
}

fn has_space_behind(value: &toml_edit::Value) -> bool {
    value.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
}

fn last_value(table: &mut dyn TableLike) -> Option<&mut toml_edit::Value> {
    let (_, item) = table.iter_mut().last()?;
    item.as_value_mut()
}
