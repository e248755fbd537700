//! Applies patches to the text of a skill, keeping its comments and layout.

use std::sync::Arc;

use teachreplay_engine::Template;
use teachreplay_engine::actions::Action;
use teachreplay_engine::model::{Skill, StepRef};
use teachreplay_engine::source::Source;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::patch::{Patch, Which};

const MAX_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(300);

/// A skill with patches applied.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub skill: Arc<Skill>,
    pub patches: Vec<Patch>,
    /// For each step, its position in the original skill; none for one that was inserted.
    pub origins: Vec<Option<usize>>,
    /// For each step, whether a patch gave it its target.
    pub guessed: Vec<bool>,
}

/// The `[[step]]` tables of a document, or its list of inline ones.
enum Steps<'a> {
    Tables(&'a mut toml_edit::ArrayOfTables),
    Inline(&'a mut toml_edit::Array),
}

impl Steps<'_> {
    fn get(&mut self, at: usize) -> Result<&mut dyn TableLike, String> {
        let step: Option<&mut dyn TableLike> = match self {
            Self::Tables(tables) => tables.get_mut(at).map(|table| table as _),
            Self::Inline(list) => list.get_mut(at).and_then(Value::as_inline_table_mut).map(|table| table as _),
        };
        step.ok_or_else(|| "there is no such step".into())
    }

    /// Puts `new`, or else the step at `from`, before the step at `to`.
    fn place(&mut self, from: Option<usize>, to: usize, new: InlineTable) {
        let to = to - usize::from(from.is_some_and(|from| from < to));
        match self {
            Self::Inline(list) => {
                let decor = list.get(list.len().min(2) - 1).map(|step| step.decor().clone()).unwrap_or_default();
                let mut step = from.map_or_else(|| new.into(), |from| list.remove(from));
                if from.is_none() {
                    let indent = decor
                        .prefix()
                        .and_then(|prefix| prefix.as_str())
                        .and_then(|prefix| prefix.rfind('\n').map(|at| prefix[at..].to_owned()));
                    step.decor_mut().set_prefix(indent.unwrap_or_else(|| " ".into()));
                }
                list.insert_formatted(to, step);
            }
            Self::Tables(tables) => {
                let mut all: Vec<Table> = tables.iter().cloned().collect();
                let first = all.iter().filter_map(Table::position).min();
                let step = from.map_or_else(|| new.into_table(), |from| all.remove(from));
                all.insert(to, step);
                // Tables with one position keep the order in which they stand.
                all.iter_mut().for_each(|table| set_positions(table, first));
                **tables = all.into_iter().collect();
            }
        }
    }
}

fn set_positions(table: &mut Table, position: Option<isize>) {
    position.into_iter().for_each(|position| table.set_position(position));
    table.iter_mut().filter_map(|(_, item)| item.as_table_mut()).for_each(|inner| set_positions(inner, position));
}

fn value_of(text: &str) -> Result<Value, String> {
    text.parse().map_err(|error: toml_edit::TomlError| error.message().into())
}

/// Sets a key, keeping the comment behind its old value.
fn set(step: &mut dyn TableLike, key: &str, mut value: Value) {
    match step.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            step.insert(key, value.into());
            tidy_ending(step);
        }
    }
}

/// An inline table keeps the space before its closing brace with what used to be its last value.
fn tidy_ending(step: &mut dyn TableLike) {
    let values = step.iter_mut().filter_map(|(_, item)| item.as_value_mut());
    values
        .filter(|value| value.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" "))
        .for_each(|value| value.decor_mut().clear());
}

impl Candidate {
    pub fn unchanged(skill: Arc<Skill>) -> Self {
        let count = skill.steps.len();
        Self { skill, patches: Vec::new(), origins: (0..count).map(Some).collect(), guessed: vec![false; count] }
    }

    pub fn text(&self) -> &str {
        self.skill.span.source().text()
    }

    /// The position of a step; with `or_end`, it may be one past the last.
    pub fn position(&self, which: &Which, or_end: bool) -> Result<usize, String> {
        let reference = match which {
            Which::Number(number) if or_end && *number == self.skill.steps.len() + 1 => return Ok(number - 1),
            Which::Number(number) => StepRef::Number(*number),
            Which::Id(id) => StepRef::Id(id.clone()),
        };
        Ok(self.skill.steps_named(&reference).map_err(|error| error.message)?[0])
    }

    /// Which entry of the file's `step` the step at `at` is, or, with `between`, begins.
    fn entry(&self, at: usize, between: bool) -> Result<usize, String> {
        let steps = &self.skill.steps;
        let Some(step) = steps.get(at) else { return Ok(steps[at - 1].entry + 1) };
        let own = Arc::ptr_eq(step.span.source(), self.skill.span.source());
        match own || (between && (at == 0 || steps[at - 1].entry != step.entry)) {
            true => Ok(step.entry),
            false => Err(format!(
                "step {} belongs to {}; evolve a suite of that skill",
                at + 1,
                step.span.source().path().display()
            )),
        }
    }

    /// This candidate with one more patch, if the result loads.
    pub fn with(&self, patch: &Patch) -> Result<Self, String> {
        let mut document: DocumentMut =
            self.text().parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
        let mut next = self.clone();
        if let Patch::AddKnownIssue { note } = patch {
            let notes = document.entry("known_issues").or_insert(toml_edit::value(toml_edit::Array::new()));
            notes.as_array_mut().into_iter().for_each(|notes| notes.push(note));
        }
        let mut steps = match &mut document["step"] {
            Item::ArrayOfTables(tables) => Steps::Tables(tables),
            item => Steps::Inline(item.as_array_mut().ok_or("the skill has no steps")?),
        };
        next.change(&mut steps, patch)?;
        let source = Source::new(self.skill.span.source().path(), &document.to_string());
        next.skill = Arc::new(Skill::parse(&source).map_err(|error| format!("it does not load: {}", error.message))?);
        next.patches.push(patch.clone());
        Ok(next)
    }

    fn change(&mut self, steps: &mut Steps<'_>, patch: &Patch) -> Result<(), String> {
        let written = |spot: &teachreplay_engine::teach::Spot| value_of(&spot.target(&Template::parse).to_string());
        match patch {
            Patch::EditStep { step, target, action, dialog } => {
                let at = self.position(step, false)?;
                let (old, step) = (&self.skill.steps[at].action, steps.get(self.entry(at, false)?)?);
                let mut key = if matches!(old, Action::Press(_)) { "on" } else { old.name() };
                if let Some(action) = action.as_deref().filter(|action| *action != key) {
                    if !matches!((key, action), ("fill", "select") | ("select", "fill")) {
                        return Err("only `fill` and `select` can take each other's place".into());
                    }
                    let entries: Vec<(String, Item)> = step
                        .iter()
                        .map(|(own, item)| (if own == key { action } else { own }.into(), item.clone()))
                        .collect();
                    step.clear();
                    entries.into_iter().for_each(|(key, item)| _ = step.insert(&key, item));
                    key = action;
                }
                if let Some(target) = target {
                    old.target()
                        .ok_or("that step has no target; its address, command or condition is never changed")?;
                    set(step, key, written(target)?);
                    self.guessed[at] = true;
                }
                dialog.iter().for_each(|dialog| set(step, "dialog", dialog.into()));
            }
            Patch::InsertStep { before, action, target, optional, takes_then } => {
                if !["click", "hover", "check"].contains(&action.as_str()) {
                    return Err("only `click`, `hover` and `check` steps can be inserted".into());
                }
                let at = self.position(before, true)?;
                let mut new = InlineTable::from_iter([(action.as_str(), written(target)?)]);
                new.extend(optional.then_some(("optional", true)));
                if *takes_then {
                    // On a step that may be skipped, the check would be skipped too.
                    let previous = steps.get(self.entry(
                        at.checked_sub(1).filter(|_| !optional).ok_or("this step cannot take a `then`")?,
                        false,
                    )?)?;
                    new.extend(
                        previous.remove("then").and_then(|then| then.into_value().ok()).map(|then| ("then", then)),
                    );
                    tidy_ending(previous);
                }
                new.fmt();
                steps.place(None, self.entry(at, true)?, new);
                self.origins.insert(at, None);
                self.guessed.insert(at, true);
            }
            Patch::ReorderStep { step, before } => {
                let (from, to) = (self.position(step, false)?, self.position(before, true)?);
                self.skill.steps[from].action.target().ok_or("only a step with a target can be moved")?;
                steps.place(Some(self.entry(from, false)?), self.entry(to, true)?, InlineTable::new());
                let (origin, guessed, to) =
                    (self.origins.remove(from), self.guessed.remove(from), to - usize::from(from < to));
                self.origins.insert(to, origin);
                self.guessed.insert(to, guessed);
            }
            Patch::AdjustTimeout { step, timeout } => {
                humantime::parse_duration(timeout)
                    .ok()
                    .filter(|time| *time <= MAX_TIMEOUT)
                    .ok_or("a timeout is a time of at most 5m")?;
                set(steps.get(self.entry(self.position(step, false)?, false)?)?, "timeout", timeout.into());
            }
            Patch::AddKnownIssue { .. } => {}
        }
        Ok(())
    }

    /// The skill without the step at `at`.
    pub fn without(&self, at: usize) -> Arc<Skill> {
        let mut skill = Skill::clone(&self.skill);
        skill.steps.remove(at);
        Arc::new(skill)
    }
}

/// The change from `old` to `new` as a unified diff, and how many lines it adds and removes.
pub(crate) fn diff(old: &str, new: &str) -> (String, usize) {
    let diff = similar::TextDiff::from_lines(old, new);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal).count();
    (diff.unified_diff().context_radius(2).to_string(), changed)
}
