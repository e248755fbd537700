//! Which rows of a table a check lists, and which it ignores.

use teachreplay_engine::Template;
use teachreplay_engine::document::Entries;
use teachreplay_ground_truth::difference::Presence;

use super::FEW;
use super::cells::{CellWriter, Found};
use super::check::{Draft, Kind, Reason, Scope};
use super::search::{Search, Standing};
use crate::changes::{Row, Store, Table};
use crate::compile::Origin;

/// A longer text is no mark to know a row by.
const MAX_MARK: usize = 40;

struct Writer<'a> {
    draft: &'a mut Draft,
    cells: CellWriter<'a>,
    table: &'a Table,
    search: &'a Search<'a>,
    /// The table's, as a check writes it.
    name: String,
    with_inputs: Vec<Found<'a>>,
    /// The rows that hold no input.
    others: Vec<Found<'a>>,
}

pub(super) fn add<'a>(draft: &'a mut Draft, store: &'a Store, table: &'a Table, search: &'a Search<'a>) {
    // Only a table that comes or goes is named after an input, unless that has picked it.
    let name = search.name_with_references(&table.name);
    let is_named_so = table.presence != Presence::Stays || name.sole_name().is_some();
    let name = if is_named_so { name } else { Template::literal(&table.name) }.to_string();
    let found = |row: &'a Row| Found {
        row,
        before: search.inputs_in(store, table, row.before.as_ref()),
        after: search.inputs_in(store, table, row.after.as_ref()),
    };
    let (with_inputs, others) = table.rows.iter().map(found).partition(Found::has_input);
    let cells = CellWriter { store, table, search, scope: draft.scope };
    Writer { draft, cells, table, search, name, with_inputs, others }.write(store);
}

impl<'a> Writer<'a> {
    fn write(mut self, store: &Store) {
        for row in self.with_inputs.clone() {
            self.add_row(&row);
        }
        if let Some(noise) = store.noise_for(&self.table.name, None) {
            return self.ignore_rows_that_are_noise(Reason::Seen(noise.evidence));
        }
        if self.search.standing_of(store, &self.table.name) == Standing::Housekeeping && self.is_mere_housekeeping() {
            return self.draft.ignore(&self.name, Reason::NamedSo);
        }
        self.add_structure();
        if self.table.has_more {
            return self.add_many();
        }
        for row in self.others.clone() {
            if self.is_expected(&row) { self.add_row(&row) } else { self.ignore_row(&row) }
        }
    }

    fn has_input(&self) -> bool {
        !self.with_inputs.is_empty() || self.name.contains("{{")
    }

    /// Whether nothing but its name tells of it: it holds no input, none of its rows gets a new state, and the task has
    /// changed something else.
    fn is_mere_housekeeping(&self) -> bool {
        let is_state =
            |(column, text): &(String, String)| text.chars().all(char::is_alphabetic) && self.cells.lasts(column, text);
        let changed =
            self.table.rows.iter().filter(|row| row.before.is_some()).flat_map(|row| row.after.iter().flatten());
        !self.has_input() && !changed.into_iter().any(is_state) && self.search.has_data()
    }

    /// A table that holds an input is ignored no further than its other rows need.
    fn ignore_rows_that_are_noise(&mut self, reason: Reason) {
        if self.with_inputs.is_empty() || self.table.has_more {
            return self.draft.ignore(&self.name, reason);
        }
        let Some((first, rest)) = self.others.split_first() else { return };
        let is_shared = |mark: &String| rest.iter().all(|other| self.marks_of(other).contains(mark));
        match self.marks_of(first).into_iter().find(is_shared) {
            Some(mark) => self.draft.ignore(&mark, reason),
            None => {
                self.draft.ignore(&self.name, reason);
                self.draft.loose.push(self.table.name.clone());
            }
        }
    }

    /// The ways in which `ignore` can name a row, and none of those that hold an input: `posts:state=draft`. Words first.
    fn marks_of(&self, found: &Found<'_>) -> Vec<String> {
        let ((Some(cells), None) | (None, Some(cells))) = (&found.row.before, &found.row.after) else {
            return Vec::new();
        };
        let theirs: Vec<_> =
            self.with_inputs.iter().flat_map(|it| it.row.before.iter().chain(&it.row.after)).flatten().collect();
        let is_mark = |cell: &&(String, String)| {
            let (column, text) = cell;
            let is_plain =
                !text.is_empty() && text.len() <= MAX_MARK && !text.contains(char::is_control) && text != "NULL";
            is_plain && !theirs.contains(cell) && self.cells.lasts(column, text) && !self.search.task.flow.echoes(text)
        };
        let mut marks: Vec<_> = cells.iter().filter(is_mark).collect();
        marks.sort_by_key(|(_, text)| !text.contains(char::is_alphabetic));
        marks
            .iter()
            .map(|(column, text)| format!("{}:{}", self.name, Template::literal(&format!("{column}={text}"))))
            .collect()
    }

    /// Says that the table or its columns have come or gone.
    fn add_structure(&mut self) {
        let mut things = vec![(self.name.clone(), self.table.presence)];
        for column in &self.table.other_columns {
            things.push((format!("{}.{}", self.name, self.search.name_with_references(&column.name)), column.presence));
        }
        for (name, presence) in things {
            let comes_with_its_rows = name == self.name && !self.table.rows.is_empty();
            match presence {
                Presence::Added if !comes_with_its_rows => self.draft.add(Kind::Added, &name, None),
                Presence::Removed => self.draft.add(Kind::Removed, &name, None),
                Presence::Added | Presence::Stays => continue,
            }
            self.draft.is_telling = true;
        }
    }

    fn add_many(&mut self) {
        let must_change = self.draft.scope == Scope::Demonstrated || self.search.needs_all_changes();
        if self.has_input() || !must_change {
            return self.draft.ignore(&self.name, Reason::TooMany);
        }
        let kind = if self.table.presence == Presence::Added { Kind::Added } else { Kind::Changed };
        self.draft.add(kind, &self.name, None);
    }

    /// Whether a row that holds no input is expected for the values of this check.
    fn is_expected(&self, found: &Found<'_>) -> bool {
        if self.draft.scope == Scope::Demonstrated {
            return true;
        }
        let given = &self.search.task.flow.given;
        let alike = self.others.iter().filter(|other| other.kind() == found.kind()).count();
        let flow = self.search.task.flow;
        let is_counted_by_a_list = flow.lists().values().any(|items| alike % items.len() == 0);
        let is_counted_by_an_input = flow.single_values().any(|given| given.value == alike.to_string());
        let has_option =
            given.iter().any(|given| matches!(given.origin, Origin::Option | Origin::Item | Origin::Switch));
        match found.kind() {
            _ if is_counted_by_a_list => false,
            Kind::Added if is_counted_by_an_input => false,
            // Another record has another number of parts.
            Kind::Removed => self.search.needs_all_changes() && !self.has_input(),
            _ if self.search.needs_all_changes() => true,
            // Another option may set off other work, such as a mail.
            Kind::Added if has_option => false,
            Kind::Added | Kind::Changed => self.others.len() <= FEW,
        }
    }

    /// Ignores as little with it as can be.
    fn ignore_row(&mut self, found: &Found<'a>) {
        let reason = Reason::DependsOnValues;
        if !self.has_input() {
            return self.draft.ignore(&self.name, reason);
        }
        if found.kind() == Kind::Changed {
            for (column, _) in found.row.after.iter().flatten() {
                self.ignore_column(column, reason);
            }
            return;
        }
        match (self.marks_of(found).first(), found.kind()) {
            (Some(mark), Kind::Added) => self.draft.ignore(mark, reason),
            (None, Kind::Added) => self.add_row(found),
            _ => self.draft.ignore(&self.name, reason),
        }
    }

    fn ignore_column(&mut self, column: &str, reason: Reason) {
        self.draft.ignore(&format!("{}.{}", self.name, Template::literal(column)), reason);
    }

    fn add_row(&mut self, found: &Found<'a>) {
        let entry = match found.kind() {
            Kind::Added => self.cells.new_row(found),
            Kind::Removed => self.cells.old_row(found),
            Kind::Changed => {
                for column in self.cells.times_of_task(found) {
                    self.ignore_column(column, Reason::TimeOfTask);
                }
                let Some(to) = self.cells.new_values(found) else { return };
                Entries::of("where", self.cells.old_row(found)).with("to", to)
            }
        };
        for column in self.cells.left_out(found) {
            self.draft.note_left_out(&self.table.name, column);
        }
        self.draft.add(found.kind(), &self.name, Some(entry.into()));
        self.draft.is_telling = true;
    }
}
