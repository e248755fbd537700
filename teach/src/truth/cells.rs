//! What a check says of each column of a row.

use teachreplay_engine::Template;
use teachreplay_engine::document::{Entries, Value};

use super::check::{Kind, Scope};
use super::search::{Held, Likeness, Search};
use crate::changes::names::{tells_a_count, tells_a_measure, tells_a_state};
use crate::changes::passing::Passing;
use crate::changes::{Row, Store, Table};
use crate::compile::{Origin, reference_to};

/// A longer text is no value to review.
const MAX_TEXT: usize = 200;
/// What a column holds that was never set.
const UNSET: [&str; 3] = ["NULL", "", "0"];
const FLAGS: [&str; 4] = ["0", "1", "true", "false"];

/// A row, with the inputs that it held before and holds after.
#[derive(Clone)]
pub(super) struct Found<'a> {
    pub row: &'a Row,
    pub before: Vec<Held<'a>>,
    pub after: Vec<Held<'a>>,
}

impl<'a> Found<'a> {
    pub fn has_input(&self) -> bool {
        self.before.iter().chain(&self.after).any(|held| held.given.origin != Origin::UserName)
    }

    pub fn kind(&self) -> Kind {
        match (&self.row.before, &self.row.after) {
            (None, _) => Kind::Added,
            (Some(_), None) => Kind::Removed,
            (Some(_), Some(_)) => Kind::Changed,
        }
    }

    /// The cells that the task wrote, and that hold no input.
    fn written(&self) -> impl Iterator<Item = &'a (String, String)> {
        self.row.after.iter().flatten().filter(|(column, _)| self.after.iter().all(|held| held.column != column))
    }

    fn old_text(&self, column: &str) -> &'a str {
        self.row.before.iter().flatten().find(|cell| cell.0 == column).map_or(UNSET[0], |cell| &cell.1)
    }
}

/// What has become of a column of a changed row that holds no input.
enum Development {
    /// It has grown or shrunk by an input: `{{quantity}}` or `-{{quantity}}`.
    ByInput(String),
    /// A yes has become a no, or the other way round.
    Switched,
    /// It is a count or a sum, and has grown by this much.
    Grown(Value),
    /// It has a value that it will get again.
    Set,
    Unknown,
}

pub(super) struct CellWriter<'a> {
    pub store: &'a Store,
    pub table: &'a Table,
    pub search: &'a Search<'a>,
    pub scope: Scope,
}

impl CellWriter<'_> {
    fn is_noise(&self, column: &str) -> bool {
        self.store.noise_for(&self.table.name, Some(column)).is_some()
    }

    /// Whether the next run is going to write the same into this column.
    pub fn lasts(&self, column: &str, text: &str) -> bool {
        let task = self.search.task;
        let has_upload = task.flow.given.iter().any(|given| given.origin == Origin::File);
        let is_place_or_measure = task.has_drag || (tells_a_measure(column) && !has_upload);
        let will_differ = [
            text.len() > MAX_TEXT,
            self.search.passing(text).is_some(),
            text.parse::<f64>().is_ok() && is_place_or_measure,
            task.flow.given.iter().any(|given| given.origin == Origin::Read && text.contains(&given.value)),
            self.is_noise(column),
            self.search.is_fresh(self.table, column, text),
        ];
        !will_differ.contains(&true)
    }

    /// Version 1 has too little to tell what lasts in a new row.
    fn has_lasting_values(&self) -> bool {
        self.scope == Scope::Demonstrated && !self.search.changes.is_partial
    }

    pub fn new_row(&self, found: &Found<'_>) -> Entries {
        let mut row = Entries::new();
        for (column, text) in found.row.after.iter().flatten() {
            let own = (self.has_lasting_values() && self.lasts(column, text)).then(|| literal(text));
            row.set_if_given(column, test_for(column, &found.after, own));
        }
        row
    }

    /// The columns of a new row that not even the demonstrated values give a test.
    pub fn left_out<'r>(&self, found: &Found<'r>) -> Vec<&'r str> {
        let cells = found.written().filter(|_| self.has_lasting_values() && found.kind() == Kind::Added);
        cells.filter(|(column, text)| !self.lasts(column, text)).map(|(column, _)| column.as_str()).collect()
    }

    /// A row that was there is known by the inputs that it holds. With none, it is by its key and its first text, but for
    /// what has changed in it.
    pub fn old_row(&self, found: &Found<'_>) -> Entries {
        let cells = || found.row.before.iter().flatten();
        let is_usable = |(column, text): &&(String, String)| {
            let stays = !self.is_noise(column) && found.row.after.iter().flatten().all(|(other, _)| other != column);
            stays && !text.is_empty() && text.len() <= MAX_TEXT && self.search.passing(text).is_none()
        };
        let mut telling: Vec<&(String, String)> = cells().filter(is_usable).collect();
        let first_text = telling.iter().copied().find(|(_, text)| text.contains(char::is_alphabetic));
        let is_key = |cell: &(String, String)| self.table.key.contains(&cell.0);
        if self.scope == Scope::AnyValues || found.before.iter().any(|held| held.given.origin != Origin::UserName) {
            telling.clear();
        } else if telling.iter().any(|cell| is_key(cell)) {
            telling.retain(|cell| is_key(cell) || Some(*cell) == first_text);
        }
        let mut row = Entries::new();
        for cell @ (column, text) in cells() {
            row.set_if_given(
                column,
                test_for(column, &found.before, telling.contains(&cell).then(|| self.old_value(column, text))),
            );
        }
        row
    }

    /// A key that was read, as the id of what a `setup` has made, is another in the next run.
    fn old_value(&self, column: &String, text: &str) -> Value {
        let mut read = self.search.task.flow.given.iter().filter(|given| given.origin == Origin::Read);
        match read.find(|given| given.value == text && self.table.key.contains(column)) {
            Some(given) => (&reference_to(&given.name)).into(),
            None => literal(text),
        }
    }

    /// The columns of a changed row that have merely got the time. One that gets a time for the first time may be all that
    /// the task does, as where a record is marked as deleted.
    pub fn times_of_task<'r>(&self, found: &Found<'r>) -> Vec<&'r str> {
        let has_first_times = found.has_input() || self.search.needs_all_changes();
        let is_mere_time = |(column, text): &&(String, String)| {
            let is_first = has_first_times && UNSET.contains(&found.old_text(column));
            self.search.passing(text) == Some(Passing::Time) && !is_first && !self.is_noise(column)
        };
        found.written().filter(is_mere_time).map(|(column, _)| column.as_str()).collect()
    }

    /// The `to` of a changed row. `None` if only times and noise have changed in it.
    pub fn new_values(&self, found: &Found<'_>) -> Option<Entries> {
        let times = self.times_of_task(found);
        let mut to = None;
        for (column, text) in found.row.after.iter().flatten() {
            let is_input = found.after.iter().any(|held| held.column == column);
            if is_input || !(self.is_noise(column) || times.contains(&column.as_str())) {
                let own = self.new_value(column, found.old_text(column), text);
                let test = test_for(column, &found.after, own).unwrap_or_else(|| Entries::of("any", true).into());
                to.get_or_insert_with(Entries::new).set(column, test);
            }
        }
        to
    }

    /// What can be said of a column that holds no input.
    fn new_value(&self, column: &str, old: &str, new: &str) -> Option<Value> {
        let is_demonstrated = self.scope == Scope::Demonstrated;
        // An input that is nowhere to be seen may be what has thrown a switch.
        let has_all_inputs = self.search.inputs_not_found().is_empty() && !self.search.has_unseen_switch();
        match self.development(column, old, new) {
            Development::ByInput(amount) => Some(Entries::of("by", Value::text(&amount)).into()),
            Development::Switched if is_demonstrated || has_all_inputs => Some(literal(new)),
            Development::Set if is_demonstrated => Some(literal(new)),
            Development::Grown(_) if is_demonstrated && self.search.task.is_reset => Some(literal(new)),
            // Where runs pile up, a count goes on from the last one's.
            Development::Grown(growth) if is_demonstrated => Some(Entries::of("by", growth).into()),
            _ => None,
        }
    }

    fn development(&self, column: &str, old: &str, new: &str) -> Development {
        if FLAGS.contains(&old) && FLAGS.contains(&new) && !tells_a_count(column) {
            return if self.lasts(column, new) { Development::Switched } else { Development::Unknown };
        }
        let may_grow = !tells_a_state(column) && self.search.passing(new).is_none() && !self.search.task.has_drag;
        let growth = growth_between(old, new).filter(|_| may_grow);
        let amount = growth.as_deref().map(|growth| growth.trim_start_matches('-'));
        if let Some(given) = amount.and_then(|amount| self.search.input_with_value(amount)) {
            let sign = if growth.as_deref() == amount { "" } else { "-" };
            return Development::ByInput(format!("{sign}{}", reference_to(&given.name)));
        }
        let is_counted = amount == Some("1");
        let is_first_value = old == "0" && !is_counted && !tells_a_count(column);
        match growth {
            Some(growth) if !is_first_value && (is_counted || self.lasts(column, new)) => {
                Development::Grown(literal(&growth))
            }
            _ if self.lasts(column, new) => Development::Set,
            _ => Development::Unknown,
        }
    }
}

/// With no more decimals than the two have.
fn growth_between(old: &str, new: &str) -> Option<String> {
    let decimals = [old, new].map(|number| number.split_once('.').map_or(0, |(_, fraction)| fraction.len()));
    let growth = new.parse::<f64>().ok()? - old.parse::<f64>().ok()?;
    let rounded: f64 = format!("{growth:.*}", decimals[0].max(decimals[1])).parse().ok()?;
    rounded.is_finite().then(|| rounded.to_string())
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
