//! What a check has of one table.

use teachreplay_engine::Template;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_ground_truth::difference::Presence;

use super::FEW;
use super::check::{Draft, Kind, Reason, Scope};
use super::search::{Held, Likeness, Search, Standing};
use crate::changes::names::{tells_a_count, tells_a_measure, tells_a_state};
use crate::changes::passing::Passing;
use crate::changes::{Cells, Row, Store, Table};
use crate::compile::{Origin, reference_to};

/// A longer text is no value to review.
const MAX_TEXT: usize = 200;
/// What a column holds that was never set.
const UNSET: [&str; 3] = ["NULL", "", "0"];

/// A row, with the inputs that it held before and holds after.
struct Found<'a> {
    row: &'a Row,
    before: Vec<Held<'a>>,
    after: Vec<Held<'a>>,
}

impl Found<'_> {
    fn has_input(&self) -> bool {
        self.before.iter().chain(&self.after).any(|held| held.given.origin != Origin::UserName)
    }
}

struct Writer<'a> {
    draft: &'a mut Draft,
    store: &'a Store,
    table: &'a Table,
    search: &'a Search<'a>,
    /// The table's, as a check writes it.
    name: String,
}

pub(super) fn add<'a>(draft: &'a mut Draft, store: &'a Store, table: &'a Table, search: &'a Search<'a>) {
    // Only a table that comes or goes is named after an input, unless that has picked it.
    let name = search.name_with_references(&table.name);
    let is_named_so = table.presence != Presence::Stays || name.sole_name().is_some();
    let name = if is_named_so { name } else { Template::literal(&table.name) }.to_string();
    Writer { draft, store, table, search, name }.write();
}

impl<'a> Writer<'a> {
    fn write(mut self) {
        let (store, table, search) = (self.store, self.table, self.search);
        let found = |row: &'a Row| Found {
            row,
            before: search.inputs_in(store, table, row.before.as_ref()),
            after: search.inputs_in(store, table, row.after.as_ref()),
        };
        let (with_inputs, others): (Vec<Found<'_>>, Vec<Found<'_>>) =
            table.rows.iter().map(found).partition(Found::has_input);
        let standing = search.standing_of(store, &table.name);
        let has_input = !with_inputs.is_empty() || self.name.contains("{{");
        if standing == Standing::Housekeeping && !has_input && search.has_data() {
            return self.draft.ignore(&self.name, Reason::NamedSo);
        }
        for row in &with_inputs {
            self.add_row(row);
        }
        if standing == Standing::Noise {
            return;
        }
        self.add_structure();
        if table.has_more {
            return self.add_many(has_input);
        }
        for row in &others {
            self.add_other_row(row, others.len(), has_input);
        }
    }

    fn is_exact(&self) -> bool {
        self.draft.scope == Scope::Demonstrated
    }

    fn needs_all_changes(&self) -> bool {
        self.is_exact() || self.search.needs_all_changes()
    }

    /// Says that the table or its columns have come or gone.
    fn add_structure(&mut self) {
        let mut things = vec![(self.name.clone(), self.table.presence)];
        for column in &self.table.other_columns {
            things.push((format!("{}.{}", self.name, self.search.name_with_references(&column.name)), column.presence));
        }
        for (name, presence) in things {
            match presence {
                Presence::Added if self.table.rows.is_empty() || name != self.name => {
                    self.draft.add(Kind::Added, &name, None)
                }
                Presence::Removed => self.draft.add(Kind::Removed, &name, None),
                Presence::Added | Presence::Stays => continue,
            }
            self.draft.is_telling = true;
        }
    }

    fn add_many(&mut self, has_input: bool) {
        if has_input || !self.needs_all_changes() {
            return self.draft.ignore(&self.name, Reason::TooMany);
        }
        let kind = if self.table.presence == Presence::Added { Kind::Added } else { Kind::Changed };
        self.draft.add(kind, &self.name, None);
    }

    /// One of so many rows that hold no input. A task adds or changes a few such rows whatever its values are. How many go
    /// with a record, or with each word of a text, is another matter.
    fn add_other_row(&mut self, found: &Found<'a>, count: usize, table_has_input: bool) {
        let is_removed = found.row.after.is_none();
        let is_sure = if is_removed {
            self.needs_all_changes() && !table_has_input
        } else {
            count <= FEW || self.needs_all_changes()
        };
        match (&found.row.before, &found.row.after) {
            _ if self.is_exact() || is_sure => self.add_row(found),
            (None, _) if table_has_input => self.add_row(found),
            (Some(_), Some(after)) if table_has_input => {
                for (column, _) in after {
                    self.ignore_column(column, Reason::DependsOnValues);
                }
            }
            _ => self.draft.ignore(&self.name, Reason::DependsOnValues),
        }
    }

    fn ignore_column(&mut self, column: &str, reason: Reason) {
        self.draft.ignore(&format!("{}.{}", self.name, Template::literal(column)), reason);
    }

    fn add_row(&mut self, found: &Found<'a>) {
        let (kind, entry) = match (&found.row.before, &found.row.after) {
            (None, Some(after)) => (Kind::Added, self.new_row(after, &found.after)),
            (Some(before), None) => (Kind::Removed, self.old_row(before, &[], &found.before)),
            (Some(before), Some(after)) => {
                let Some(to) = self.new_values(found, before, after) else { return };
                (Kind::Changed, Entries::of("where", self.old_row(before, after, &found.before)).with("to", to))
            }
            (None, None) => return,
        };
        self.draft.add(kind, &self.name, Some(entry.into()));
        self.draft.is_telling = true;
    }

    fn is_noise(&self, column: &str) -> bool {
        self.store.noise_for(&self.table.name, Some(column)).is_some()
    }

    /// Whether the next run is going to write the same into this column.
    fn lasts(&self, column: &str, text: &str) -> bool {
        let is_place = self.search.task.has_drag && text.parse::<f64>().is_ok();
        let has_upload = self.search.task.flow.given.iter().any(|given| given.origin == Origin::File);
        let is_measure = tells_a_measure(column) && !has_upload && text.parse::<f64>().is_ok();
        let is_plain = text.len() <= MAX_TEXT && self.search.passing(text).is_none() && !is_place && !is_measure;
        let has_read_value =
            self.search.task.flow.given.iter().any(|it| it.origin == Origin::Read && text.contains(&it.value));
        is_plain && !has_read_value && !self.is_noise(column) && !self.search.is_fresh(self.table, column, text)
    }

    fn new_row(&self, cells: &Cells, inputs: &[Held<'_>]) -> Entries {
        let has_all = self.is_exact() && !self.search.changes.is_partial;
        let mut row = Entries::new();
        for (column, text) in cells {
            let own = (has_all && !text.is_empty() && self.lasts(column, text)).then(|| literal(text));
            row.set_if_given(column, test_for(column, inputs, own));
        }
        row
    }

    /// A row that was there is known by the inputs that it holds. With none, it is by its key and its first text, but for
    /// what has `changed` in it.
    fn old_row(&self, cells: &Cells, changed: &[(String, String)], inputs: &[Held<'_>]) -> Entries {
        let is_usable = |text: &str| !text.is_empty() && text.len() <= MAX_TEXT && self.search.passing(text).is_none();
        let stays = |column: &String| !self.is_noise(column) && changed.iter().all(|(other, _)| other != column);
        let usable = || cells.iter().filter(|(column, text)| is_usable(text) && stays(column));
        let first_text = usable().find(|(_, text)| text.contains(char::is_alphabetic));
        let has_input = inputs.iter().any(|held| held.given.origin != Origin::UserName);
        let has_key = usable().any(|(column, _)| self.table.key.contains(column));
        let mut row = Entries::new();
        for cell @ (column, text) in cells {
            let tells = self.table.key.contains(column) || Some(cell) == first_text || !has_key;
            let is_needed = self.is_exact() && !has_input && tells && usable().any(|it| it == cell);
            row.set_if_given(column, test_for(column, inputs, is_needed.then(|| literal(text))));
        }
        row
    }

    /// The `to` of a changed row. `None` if only times and noise have changed in it.
    fn new_values(&mut self, found: &Found<'a>, before: &Cells, after: &Cells) -> Option<Entries> {
        let old_text = |column: &str| before.iter().find(|cell| cell.0 == column).map_or(UNSET[0], |cell| &cell.1);
        // A time that is set for the first time may be all that the task does, as where a record is marked as deleted.
        let has_first_times = found.has_input() || self.search.needs_all_changes();
        let mut to = Entries::new();
        let mut is_changed = false;
        for (column, text) in after {
            let is_input = found.after.iter().any(|held| held.column == column);
            let is_first_time = has_first_times && UNSET.contains(&old_text(column));
            if !is_input && self.is_noise(column) {
                continue;
            }
            if !is_input && self.search.passing(text) == Some(Passing::Time) && !is_first_time {
                self.ignore_column(column, Reason::TimeOfTask);
                continue;
            }
            let own = self.new_value(column, old_text(column), text);
            to.set(column, test_for(column, &found.after, own).unwrap_or_else(|| Entries::of("any", true).into()));
            is_changed = true;
        }
        is_changed.then_some(to)
    }

    /// What a column that holds no input has become, if that can be said.
    fn new_value(&self, column: &str, old: &str, new: &str) -> Option<Value> {
        let growth = old.parse::<i64>().ok().zip(new.parse::<i64>().ok()).and_then(|(old, new)| new.checked_sub(old));
        let growth = growth.filter(|_| !tells_a_state(column) && self.search.passing(new).is_none());
        if let Some(growth) = growth
            && let Some(given) = self.search.input_with_value(&growth.unsigned_abs().to_string())
        {
            let sign = if growth < 0 { "-" } else { "" };
            return Some(Entries::of("by", Value::text(&format!("{sign}{}", reference_to(&given.name)))).into());
        }
        let is_flag = |text: &str| ["0", "1", "true", "false"].contains(&text);
        let is_switched = is_flag(old) && is_flag(new) && !tells_a_count(column);
        let is_counted = growth.is_some_and(|growth| growth.abs() == 1) && !self.search.task.has_drag && !is_switched;
        // With other values, a switch is thrown all the same, unless one of them may be what has thrown it.
        let follows_no_input =
            self.search.inputs_not_found().is_empty() && (is_switched || (is_counted && tells_a_count(column)));
        let is_known = is_counted || self.lasts(column, new);
        if !is_known || !(self.is_exact() || follows_no_input) {
            return None;
        }
        // Where runs pile up, a count goes on from the last one's.
        let goes_on = !is_switched && (!self.search.task.is_reset || !self.is_exact());
        Some(growth.filter(|_| goes_on).map_or_else(|| literal(new), |growth| Entries::of("by", growth).into()))
    }
}

fn literal(text: &str) -> Value {
    let is_plain_number = text.parse::<f64>().is_ok_and(|number| number.to_string() == text && number.is_finite());
    Value::number(text).filter(|_| is_plain_number).unwrap_or_else(|| Value::literal(text))
}

/// What a check says of a column: the input that it is, else its `own` value, else the inputs that are in it.
fn test_for(column: &str, inputs: &[Held<'_>], own: Option<Value>) -> Option<Value> {
    let mut held: Vec<&Held<'_>> = inputs.iter().filter(|held| held.column == column).collect();
    held.sort_by_key(|held| held.likeness);
    let Some(best) = held.first().filter(|best| best.likeness == Likeness::Whole || own.is_none()) else { return own };
    let alike = held.iter().filter(|other| other.form == best.form).map(|held| reference_to(&held.given.name));
    let references: Vec<Template> = alike.collect();
    let mut test = match (&references[..], best.likeness) {
        ([only, ..], Likeness::Whole) if best.form.is_none() => return Some(only.into()),
        ([only, ..], Likeness::Whole | Likeness::Words) => Entries::of("is", only),
        ([only], _) => Entries::of("contains", only),
        (several, _) => Entries::of("contains", Value::list(several)),
    };
    test.set_if_given("as", best.form.map(|form| Value::text(form.word())));
    Some(test.into())
}
