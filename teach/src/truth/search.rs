//! Finds where the values of a task are stored, and in which form.
//!
//! An app stores a value once as it is, and often again cut short, in lower case or in a log. Those copies may come out
//! otherwise for another value, so only the places that hold it best are taken to follow the input.

use teachreplay_engine::names::has_words;
use teachreplay_ground_truth::{Form, Readings};

use super::Task;
use crate::changes::names::{are_related, housekeeping_part, tells_a_state, tells_an_id};
use crate::changes::passing::{Passing, has_odd_seconds, is_by_chance, may_have_form, passing, with_stars};
use crate::changes::{Changes, Gain, Row, Store, Table};
use crate::compile::{Given, Origin};

/// What a table or a file is to the task. The best place for a value comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Data,
    /// It is named like a log or a cache.
    Housekeeping,
    /// It has been seen to change without the task.
    Noise,
}

/// How a text holds a value. The best way comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Whole,
    /// It has the same words, as a slug does.
    Words,
    Inside,
    InsideInForm,
}

/// A column that holds an input.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub column: &'a str,
    pub given: &'a Given,
    pub likeness: Likeness,
    pub form: Option<Form>,
}

/// One value of the task, and how well it is stored.
struct Sought<'a> {
    given: &'a Given,
    /// Whether only a column that is named like it can be taken to hold it.
    needs_its_name: bool,
    best: Option<(Standing, Likeness)>,
}

pub(super) struct Search<'a> {
    pub task: &'a Task<'a>,
    pub changes: &'a Changes,
    sought: Vec<Sought<'a>>,
    /// The keys and the running numbers of the new rows.
    fresh: Vec<&'a str>,
}

/// Whether a new row has in this column what the next one cannot have too.
fn is_fresh_column(table: &Table, column: &str, text: &str) -> bool {
    let is_key = table.key == [column] || (table.key.is_empty() && column.eq_ignore_ascii_case("id"));
    (is_key && text.parse::<u64>().is_ok()) || table.counters.iter().any(|counter| counter == column)
}

fn new_cells(table: &Table) -> impl Iterator<Item = &(String, String)> {
    table.rows.iter().filter(|row| row.before.is_none()).flat_map(|row| row.after.iter().flatten())
}

impl<'a> Search<'a> {
    pub fn new(changes: &'a Changes, task: &'a Task<'a>) -> Self {
        let mut search = Self { task, changes, sought: Vec::new(), fresh: Vec::new() };
        for (_, table) in search.tables() {
            let fresh = new_cells(table).filter(|(column, text)| is_fresh_column(table, column, text));
            search.fresh.extend(fresh.map(|(_, text)| text.as_str()));
        }
        for given in task.flow.given.iter().filter(|given| !given.value.trim().is_empty()) {
            let mut sought = Sought { given, needs_its_name: search.needs_its_name(given), best: None };
            sought.best = search.best_place(&sought);
            search.sought.push(sought);
        }
        search
    }

    fn tables(&self) -> impl Iterator<Item = (&'a Store, &'a Table)> + use<'a> {
        self.changes.stores.iter().flat_map(|store| store.tables.iter().map(move |table| (store, table)))
    }

    pub fn standing_of(&self, store: &Store, name: &str) -> Standing {
        if store.noise_for(name, None).is_some() || store.noise_for(&with_stars(name), None).is_some() {
            Standing::Noise
        } else if housekeeping_part(name).is_some() {
            Standing::Housekeeping
        } else {
            Standing::Data
        }
    }

    /// A short value needs no name only if just one column was given it, and that is no key and no flag.
    fn needs_its_name(&self, given: &Given) -> bool {
        if given.origin == Origin::Switch {
            return true;
        }
        let has_twin = self.task.flow.given.iter().any(|other| other.name != given.name && other.value == given.value);
        let mut holders = Vec::new();
        for (_, table) in self.tables() {
            let written = table.rows.iter().flat_map(|row| row.after.iter().flatten());
            let own = written.filter(|(_, text)| self.likeness(given, text).is_some());
            holders.extend(own.map(|(column, _)| (&table.name, column)));
        }
        holders.dedup();
        let is_common = ["0", "1"].contains(&given.value.as_str()) || self.fresh.contains(&given.value.as_str());
        (has_twin && !holders.is_empty()) || (is_by_chance(&given.value) && (is_common || holders.len() != 1))
    }

    fn best_place(&self, sought: &Sought<'a>) -> Option<(Standing, Likeness)> {
        let mut places = Vec::new();
        for (store, table) in self.tables() {
            for cells in table.rows.iter().flat_map(|row| [&row.before, &row.after]).flatten() {
                let held = self.best_cell(sought, cells.iter());
                places.extend(held.map(|held| (self.standing_of(store, &table.name), held.likeness)));
            }
            let mut names = table.other_columns.iter().map(|column| &column.name).chain([&table.name]);
            if names.any(|name| self.is_in_name(sought.given, name)) {
                places.push((Standing::Data, Likeness::Inside));
            }
        }
        for store in &self.changes.stores {
            for file in &store.files {
                let standing = self.standing_of(store, &file.path);
                let gains = file.gains.iter().filter(|gain| gain.given.as_ref() == Some(&sought.given.value));
                places.extend(gains.map(|gain| (standing, likeness_of_gain(gain).max(Likeness::Inside))));
                if self.is_in_name(sought.given, &file.path) {
                    places.push((standing, Likeness::Inside));
                }
            }
        }
        let best = places.into_iter().min();
        // A user's name is in every log.
        best.filter(|best| sought.given.origin != Origin::UserName || *best == (Standing::Data, Likeness::Whole))
    }

    fn is_in_name(&self, given: &Given, name: &str) -> bool {
        self.name_with_references(name).names().contains(&given.name.as_str())
    }

    /// The name of a table or the path of a file, with a reference for each input in it.
    pub fn name_with_references(&self, name: &str) -> teachreplay_engine::Template {
        let mut references = teachreplay_engine::references::References::default();
        let may_name =
            |it: &&Given| !matches!(it.origin, Origin::UserName | Origin::Switch) && !is_by_chance(&it.value);
        for given in self.task.flow.given.iter().filter(may_name) {
            references.add(&given.name, &given.value);
        }
        // A value is known ahead of a file's ending only behind a slash.
        let written = references.template(&format!("/{name}")).to_string();
        teachreplay_engine::Template::parse(&written[1..])
    }

    fn likeness(&self, given: &Given, text: &str) -> Option<(Likeness, Option<Form>)> {
        let value = given.value.as_str();
        if given.origin == Origin::Switch {
            let is_its_state = value.parse::<bool>().is_ok() && Form::YesOrNo.is(text, value);
            return is_its_state.then_some((Likeness::Whole, Some(Form::YesOrNo)));
        }
        if text == value {
            return Some((Likeness::Whole, None));
        }
        let is_date = |form: &Form| matches!(form, Form::Date | Form::DayFirstDate);
        let is_clock = self.passing(text) == Some(Passing::Time) && has_odd_seconds(text);
        let mut forms =
            Form::ALL.into_iter().filter(|form| may_have_form(value, *form) && !(is_clock && is_date(form)));
        if is_clock && text.starts_with(value) {
            return None;
        }
        match forms.clone().find(|form| form.is(text, value) && (*form != Form::Cents || !is_by_chance(value))) {
            Some(Form::Words) => return Some((Likeness::Words, Some(Form::Words))),
            Some(form) => return Some((Likeness::Whole, Some(form))),
            None if is_by_chance(value) => return None,
            None => {}
        }
        // A word that was searched for is in the text that is saved, and need not be in the next.
        let is_part_of =
            |other: &Given| other.value != value && has_words(&other.value, value) && text.contains(&other.value);
        if self.task.flow.given.iter().any(is_part_of) {
            return None;
        }
        let readings = Readings::of(text);
        if readings.count(value, None) > 0 {
            return Some((Likeness::Inside, None));
        }
        forms.find(|form| readings.count(value, Some(*form)) > 0).map(|form| (Likeness::InsideInForm, Some(form)))
    }

    /// An app may keep a second copy, as in `lower_name`, that equals the value only as long as that has no capitals.
    fn best_cell(&self, sought: &Sought<'a>, cells: impl Iterator<Item = &'a (String, String)>) -> Option<Held<'a>> {
        let given = sought.given;
        let named = cells.filter(|(column, _)| !sought.needs_its_name || are_related(&given.name, column));
        let holders = named.filter_map(|(column, text)| {
            let (likeness, form) = self.likeness(given, text)?;
            Some(Held { column, given, likeness, form })
        });
        holders.min_by_key(|it| (it.likeness, !are_related(&given.name, it.column), it.form.is_some(), it.column.len()))
    }

    /// For each input that these cells of a table are to be checked for, the one that holds it best.
    pub fn inputs_in(&self, store: &Store, table: &Table, cells: Option<&'a Vec<(String, String)>>) -> Vec<Held<'a>> {
        let standing = self.standing_of(store, &table.name);
        let mut found: Vec<Held<'a>> = Vec::new();
        for sought in &self.sought {
            let is_taken = |column: &str| found.iter().any(|it| it.column == column && it.likeness < Likeness::Inside);
            let free = cells.into_iter().flatten().filter(|(column, _)| !is_taken(column));
            let held = self.best_cell(sought, free);
            found.extend(held.filter(|held| sought.counts_in(standing, held.likeness)));
        }
        found
    }

    /// The input that a file is to be checked for by this gain.
    pub fn input_of(&self, standing: Standing, gain: &Gain) -> Option<&'a Given> {
        let sought = self.sought.iter().find(|sought| gain.given.as_ref() == Some(&sought.given.value))?;
        sought.counts_in(standing, likeness_of_gain(gain)).then_some(sought.given)
    }

    /// The input by which a number has grown, if it is a sum of that.
    pub fn input_with_value(&self, amount: &str) -> Option<&'a Given> {
        let mut sought = self
            .sought
            .iter()
            .filter(|sought| sought.given.value == amount && amount != "1" && sought.given.origin != Origin::Switch);
        sought.next().map(|sought| sought.given)
    }

    /// The inputs that the task was to store, and that are nowhere.
    pub fn inputs_not_found(&self) -> Vec<String> {
        let is_to_be_stored = |origin| matches!(origin, Origin::Typed | Origin::Option | Origin::File);
        let lacking = self.sought.iter().filter(|sought| sought.best.is_none() && is_to_be_stored(sought.given.origin));
        lacking.map(|sought| sought.given.name.clone()).collect()
    }

    /// The lists that have an item which is nowhere. A check cannot ask for each item of those.
    pub fn lists_not_found(&self) -> Vec<&'a str> {
        let lacking = self.sought.iter().filter(|sought| sought.best.is_none() && sought.given.origin == Origin::Item);
        lacking.map(|sought| sought.given.name.as_str()).collect()
    }

    /// Whether a box or a position is an input that no column is known to follow.
    pub fn has_unseen_switch(&self) -> bool {
        self.sought.iter().any(|sought| sought.given.origin == Origin::Switch && sought.best.is_none())
    }

    /// Whether values were typed, and none of them is anywhere but in a log.
    pub fn lacks_all_typed(&self) -> bool {
        let mut typed = self.sought.iter().filter(|sought| sought.given.origin == Origin::Typed).peekable();
        typed.peek().is_some() && typed.all(|sought| !matches!(sought.best, Some((Standing::Data, _))))
    }

    /// Whether a check for any values has to say which other rows and files change, as they may be all there is to see of
    /// an input.
    pub fn needs_all_changes(&self) -> bool {
        let is_found = |sought: &Sought<'_>| sought.best.is_some() && sought.given.origin != Origin::UserName;
        let is_written = |sought: &Sought<'_>| is_found(sought) && self.is_written(sought);
        !self.inputs_not_found().is_empty() || !self.sought.iter().any(is_written)
    }

    /// Whether a value was written or removed, and has not merely picked a row that changed.
    fn is_written(&self, sought: &Sought<'a>) -> bool {
        let written =
            |row: &'a Row| row.after.iter().chain(row.before.iter().filter(|_| row.after.is_none())).flatten();
        let mut rows = self.tables().flat_map(|(_, table)| &table.rows).peekable();
        rows.peek().is_none() || rows.any(|row| self.best_cell(sought, written(row)).is_some())
    }

    /// Whether the task has changed anything that is not named like a log.
    pub fn has_data(&self) -> bool {
        self.changes.stores.iter().any(|store| {
            let mut names =
                store.tables.iter().map(|table| &table.name).chain(store.files.iter().map(|file| &file.path));
            names.any(|name| self.standing_of(store, name) == Standing::Data)
        })
    }

    pub fn passing(&self, text: &str) -> Option<Passing> {
        passing(text, self.changes.began)
    }

    /// Whether a cell that was written is a fresh key, or refers to one. A lone 1 is more often a yes than a key.
    pub fn is_fresh(&self, table: &Table, column: &str, text: &str) -> bool {
        // A column that may refer to any table has the keys of all.
        let stem = column.trim_end_matches("id").trim_end_matches('_');
        let is_of_any_table = stem == "object" || new_cells(table).any(|(other, _)| *other == format!("{stem}_type"));
        let is_familiar = table.familiar.iter().any(|cell| cell.0 == column && cell.1 == text) && !is_of_any_table;
        if is_familiar
            || (tells_a_state(column) && !tells_an_id(column) && !table.counters.iter().any(|it| it == column))
        {
            return false;
        }
        let keys_of_own_table = new_cells(table).filter(|(column, text)| is_fresh_column(table, column, text));
        let is_key_beside_it = keys_of_own_table.into_iter().any(|(own, key)| key == text && own != column);
        if is_key_beside_it && !tells_an_id(column) && !is_fresh_column(table, column, text) {
            return false;
        }
        if text == "0" || text == "1" {
            let is_own_key = new_cells(table).any(|cell| cell.0 == column) && is_fresh_column(table, column, text);
            return is_own_key || (self.fresh.contains(&text) && tells_an_id(column));
        }
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '.');
        self.fresh.contains(&text) || words.any(|word| word != "0" && self.fresh.contains(&word))
    }
}

fn likeness_of_gain(gain: &Gain) -> Likeness {
    if gain.form.as_deref() == Some(Form::Words.word()) { Likeness::InsideInForm } else { Likeness::Whole }
}

impl Sought<'_> {
    /// Noise counts only for a value that is nowhere else.
    fn counts_in(&self, standing: Standing, likeness: Likeness) -> bool {
        let is_user_name = self.given.origin == Origin::UserName;
        self.best.is_some_and(|(best_standing, best_likeness)| {
            (standing == best_standing || (standing != Standing::Noise && !is_user_name)) && likeness <= best_likeness
        })
    }
}
