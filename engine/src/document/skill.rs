//! A `*.skill.toml` file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, Item, Table, TableLike};

use super::{Entries, Value, comment, parse};
use crate::Diagnostic;
use crate::model::Skill;
use crate::source::{FORMAT_VERSION, Node, Source, Span};

/// The text of a skill, to be written or changed. Its `Display` is the file.
///
/// A step is named by its position in the file, from 0. A `use` counts as one, however many steps it stands for. A
/// group counts as one, and so does each step in it.
#[derive(Clone, Debug)]
pub struct SkillDocument {
    toml: DocumentMut,
    /// The way from the top of the file to the skill. It is empty, unless the skill stands in a suite.
    way: Vec<Turn>,
}

/// A key of a table, or a position in a list.
#[derive(Clone, Debug)]
enum Turn {
    Key(String),
    Position(usize),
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
        Self { toml, way: Vec::new() }
    }

    /// A file that exists.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Self { toml: parse(source)?, way: Vec::new() })
    }

    /// The skill that `span` is a part of. If that stands in a suite, the `Display` is the whole suite, and only the
    /// methods for steps, known issues and conditions apply.
    pub fn around(span: &Span) -> Result<Self, Diagnostic> {
        let file = Document::parse(span.source().text()).map_err(|error| span.error(error.message()))?;
        let way = way_to_skill(file.as_item(), span.start()).ok_or_else(|| span.error("this is no part of a skill"))?;
        Ok(Self { toml: file.into_mut(), way })
    }

    /// Where in its file it stands, as in `case.2.skill`. It is empty for a file that is one skill.
    pub fn location(&self) -> String {
        let turns = self.way.iter().map(|turn| match turn {
            Turn::Key(key) => key.clone(),
            Turn::Position(at) => (at + 1).to_string(),
        });
        turns.collect::<Vec<_>>().join(".")
    }

    /// The skill that it would be if it stood at `path`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Skill, Diagnostic> {
        Skill::parse(&Source::new(path.as_ref(), &self.to_string()))
    }

    /// The skill that stands at its location in `source`, which is another text of its file.
    pub fn read_from(&self, source: &Arc<Source>) -> Result<Skill, Diagnostic> {
        if self.way.is_empty() {
            return Skill::parse(source);
        }
        let file = Node::parse(source)?;
        let mut node = &file;
        for turn in &self.way {
            let next = match turn {
                Turn::Key(key) => node.entries()?.iter().find(|entry| entry.key() == key),
                Turn::Position(at) => node.list()?.get(*at),
            };
            node = next.ok_or_else(|| node.error("the skill is no longer here"))?;
        }
        Skill::inline(node)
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

    /// Adds to `risks`, a line for each.
    pub fn add_risks(&mut self, risks: &[String]) {
        let mut list = self.toml.get("risks").and_then(Item::as_array).cloned().unwrap_or_default();
        for risk in risks {
            list.push_formatted(Value::text(risk).0.decorated("\n  ", ""));
        }
        list.set_trailing_comma(true);
        list.set_trailing("\n");
        self.toml.insert("risks", toml_edit::value(list));
    }

    /// Sets `viewport`.
    pub fn set_viewport(&mut self, (width, height): (u32, u32)) {
        set_keeping_comment(self.toml.as_table_mut(), "viewport", Value::list([width, height].map(i64::from)));
    }

    /// Adds an entry to `whenever`.
    pub fn add_whenever(&mut self, entry: Entries) {
        match self.toml.entry("whenever").or_insert(toml_edit::value(Array::new())) {
            Item::ArrayOfTables(tables) => tables.push(entry.into_table()),
            list => list.as_array_mut().into_iter().for_each(|list| list.push(entry.0.clone())),
        }
    }

    /// Adds a note to `known_issues`.
    pub fn add_known_issue(&mut self, note: &str) {
        let notes = self.skill()["known_issues"].or_insert(toml_edit::value(Array::new()));
        if let Some(notes) = notes.as_array_mut() {
            notes.push(note);
        }
    }

    /// Adds an entry to `[inputs]`.
    pub fn add_input(&mut self, name: &str, keys: Entries) {
        let inputs = self.toml.entry("inputs").or_insert_with(|| Table::new().into());
        if let Some(inputs) = inputs.as_table_like_mut() {
            inputs.insert(name, Value::from(keys).0.into());
        }
    }

    /// The name of each input, with its default if that is a text.
    pub fn input_defaults(&self) -> Vec<(String, Option<String>)> {
        let inputs = self.toml.get("inputs").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        let default_of = |keys: &Item| keys.get("default")?.as_str().map(String::from);
        inputs.map(|(name, keys)| (name.into(), default_of(keys))).collect()
    }

    /// For each step, its id if it has one.
    pub fn step_ids(&self) -> Vec<Option<String>> {
        let steps = (0..).map_while(|at: usize| self.toml.get("step")?.get(at));
        steps.map(|step| step.get("id")?.as_str().map(String::from)).collect()
    }

    /// Removes the steps from the one at `first` on, with `[success]`, their `risks`, and the inputs that `is_needed`
    /// does not ask for.
    pub fn cut_from(&mut self, first: usize, is_needed: &dyn Fn(&str) -> bool) {
        for at in (first..self.step_ids().len()).rev() {
            match self.steps(&[]) {
                Steps::Tables(tables) => drop(tables.remove(at)),
                Steps::Inline(list) => drop(list.remove(at)),
            }
        }
        self.toml.remove("success");
        let names: Vec<String> = self.input_defaults().into_iter().map(|(name, _)| name).collect();
        if let Some(inputs) = self.toml.get_mut("inputs").and_then(Item::as_table_like_mut) {
            for name in names.iter().filter(|name| !is_needed(name)) {
                inputs.remove(name);
            }
        }
        let step_of = |risk: &toml_edit::Value| step_of_risk(risk.as_str()?);
        if let Some(risks) = self.toml.get_mut("risks").and_then(Item::as_array_mut) {
            risks.retain(|risk| step_of(risk).is_none_or(|number: usize| number <= first));
        }
    }

    /// Sets `[success]`.
    pub fn set_success(&mut self, condition: Entries) {
        self.toml.insert("success", condition.into_table().into());
    }

    /// Puts another condition in place of `[success]`, in the way in which that is written.
    pub fn replace_success(&mut self, condition: Entries) {
        let success = &mut self.skill()["success"];
        let Some(table) = success.as_table_mut() else {
            let decor = success.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            let mut value = Value::from(condition).0;
            *value.decor_mut() = decor;
            *success = value.into();
            return;
        };
        table.retain(|key, _| condition.has(key));
        for (key, value) in &condition.0 {
            set_keeping_comment(table, key, Value::copied(value));
        }
    }

    /// Adds a step behind the last one.
    pub fn add_step(&mut self, step: Entries) {
        match self.steps(&[]) {
            Steps::Tables(tables) => tables.push(step.into_table()),
            Steps::Inline(list) => list.push(step.0),
        }
    }

    /// Adds a step ahead of the one at `before`, and in the same group. That may be one past the last.
    pub fn insert_step(&mut self, before: usize, step: Entries) -> Result<(), Diagnostic> {
        let paths = self.paths();
        let end = vec![paths.iter().filter(|path| path.len() == 1).count()];
        self.insert_at(paths.get(before).or((before == paths.len()).then_some(&end)).ok_or_else(no_such_step)?, step);
        Ok(())
    }

    /// Adds a step behind the one at `at`, and in the same group.
    pub fn insert_step_behind(&mut self, at: usize, step: Entries) -> Result<(), Diagnostic> {
        let (group, own) = self.place_of_plain_step(at)?;
        self.insert_at(&[group, vec![own + 1]].concat(), step);
        Ok(())
    }

    fn insert_at(&mut self, path: &[usize], step: Entries) {
        let Some((&before, group)) = path.split_last() else { return };
        match self.steps(group) {
            Steps::Tables(tables) => rearrange(tables, |all| all.insert(before, step.into_table())),
            Steps::Inline(list) => {
                let mut step = Value::from(step).0;
                step.decor_mut().set_prefix(space_between(list));
                list.insert_formatted(before, step);
            }
        }
    }

    /// Removes the step at `at`, with its comments.
    pub fn remove_step(&mut self, at: usize) -> Result<(), Diagnostic> {
        let (group, own) = self.place_of_plain_step(at)?;
        match self.steps(&group) {
            Steps::Tables(tables) => drop(tables.remove(own)),
            Steps::Inline(list) => drop(list.remove(own)),
        }
        Ok(())
    }

    /// Moves the step at `from`, with its comments, ahead of the one that is at `before` until then. It stays in its group.
    pub fn move_step(&mut self, from: usize, before: usize) -> Result<(), Diagnostic> {
        let (group, from) = self.place_of_plain_step(from)?;
        let paths = self.paths();
        let is_inside = |path: &Vec<usize>| path.len() > group.len() && path.starts_with(&group);
        let is_beside = |path: &Vec<usize>| is_inside(path) && path.len() == group.len() + 1;
        let is_at_the_end = paths.iter().rposition(is_inside).map(|last| last + 1) == Some(before);
        if !is_at_the_end && !paths.get(before).is_some_and(is_beside) {
            return Err(if before > paths.len() {
                no_such_step()
            } else {
                Diagnostic::new("a step stays in its group")
            });
        }
        let before = paths[..before].iter().filter(|path| is_beside(path)).count();
        let to = if from < before { before - 1 } else { before };
        match self.steps(&group) {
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

    /// The value of a key of a step.
    pub fn get_from_step(&mut self, at: usize, key: &str) -> Result<Option<Value>, Diagnostic> {
        let item = self.step(at)?.get(key).cloned();
        Ok(item.and_then(|item| item.into_value().ok()).map(|value| Value::copied(&value)))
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

    /// The table of the skill.
    fn skill(&mut self) -> &mut Item {
        let mut item = self.toml.as_item_mut();
        for turn in &self.way {
            item = match turn {
                Turn::Key(key) => &mut item[key],
                Turn::Position(at) => &mut item[at],
            };
        }
        item
    }

    /// The table of the step at the end of `path`, or with an empty one that of the skill.
    fn item(&mut self, path: &[usize]) -> &mut Item {
        path.iter().fold(self.skill(), |item, at| &mut item["step"][at])
    }

    /// For each step, the positions of the groups around it and its own, each in its list.
    fn paths(&mut self) -> Vec<Vec<usize>> {
        let mut all = Vec::new();
        add_paths(self.skill(), &[], &mut all);
        all
    }

    /// The path of the group that the step at `at` is in, and its position there. It may be no group itself.
    fn place_of_plain_step(&mut self, at: usize) -> Result<(Vec<usize>, usize), Diagnostic> {
        if self.step(at)?.contains_key("step") {
            return Err(Diagnostic::new("this step is a group"));
        }
        let mut path = self.paths().swap_remove(at);
        path.pop().map(|own| (path, own)).ok_or_else(no_such_step)
    }

    /// The steps of the `group` with this path.
    fn steps(&mut self, group: &[usize]) -> Steps<'_> {
        let steps = &mut self.item(group)["step"];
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
        let path = self.paths().into_iter().nth(at).ok_or_else(no_such_step)?;
        self.item(&path).as_table_like_mut().ok_or_else(no_such_step)
    }
}

/// Adds the path of each step in `owner`, whose own is `path`.
fn add_paths(owner: &Item, path: &[usize], all: &mut Vec<Vec<usize>>) {
    for (at, step) in (0..).map_while(|at: usize| Some((at, owner.get("step")?.get(at)?))) {
        let own = [path, &[at]].concat();
        all.push(own.clone());
        add_paths(step, &own, all);
    }
}

impl fmt::Display for SkillDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.toml, f)
    }
}

/// What is directly in a table or a list.
fn children(item: &Item) -> Vec<(Turn, &Item)> {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, child)| (Turn::Key(key.into()), child)).collect();
    }
    (0..).map_while(|at| Some((Turn::Position(at), item.get(at)?))).collect()
}

/// Whether the byte at `offset` of the file belongs to `item`. The span of a table with a header is that header alone.
fn covers(item: &Item, offset: usize) -> bool {
    let is_own = !item.is_array_of_tables() && item.span().is_some_and(|span| span.contains(&offset));
    is_own || children(item).iter().any(|(_, child)| covers(child, offset))
}

/// The way from `item` to the table with steps that the byte at `offset` belongs to.
fn way_to_skill(item: &Item, offset: usize) -> Option<Vec<Turn>> {
    if item.get("step").is_some_and(|steps| steps.is_array() || steps.is_array_of_tables()) {
        return Some(Vec::new());
    }
    let (turn, child) = children(item).into_iter().find(|(_, child)| covers(child, offset))?;
    Some([vec![turn], way_to_skill(child, offset)?].concat())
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
        match item {
            Item::Table(inner) => set_position(inner, position),
            Item::ArrayOfTables(steps) => steps.iter_mut().for_each(|step| set_position(step, position)),
            _ => {}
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

/// An entry of a skill's `risks` that is about one step, as in `step 3 deletes`.
pub fn risk_of_step(number: usize, risk: &str) -> String {
    format!("step {number} {risk}")
}

/// The reverse of [`risk_of_step`].
fn step_of_risk(entry: &str) -> Option<usize> {
    entry.strip_prefix("step ")?.split(' ').next()?.parse().ok()
}
