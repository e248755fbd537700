//! A trajectory is a file that people share. This takes out of it what no check has a use for, and all secrets.

use teachreplay_engine::names::has_words;
use teachreplay_ground_truth::Form;

use super::passing::{may_have_form, with_stars};
use super::{Cells, Changes, Row, Store, Table};
use crate::redaction::{NamedSecret, masker};

/// Whether a cell holds one of the task's `values`, in any form.
fn has_a_value(text: &str, values: &[String]) -> bool {
    let is_in_a_form = |value: &str| Form::ALL.iter().any(|form| may_have_form(value, *form) && form.is(text, value));
    values.iter().any(|value| has_words(&text.to_lowercase(), &value.to_lowercase()) || is_in_a_form(value))
}

impl Changes {
    /// Keeps of noise only what holds one of the task's `values`, and of a row that was there only what it is known by.
    /// The rest may be anybody's.
    pub(crate) fn keep_only_needed(&mut self, values: &[String]) {
        for store in &mut self.stores {
            let known = Store { noise: store.noise.clone(), ..Store::default() };
            for table in &mut store.tables {
                keep_only_needed(table, &known, values);
            }
            let is_noise =
                |path: &str| known.noise_for(path, None).or(known.noise_for(&with_stars(path), None)).is_some();
            for file in store.files.iter_mut().filter(|file| is_noise(&file.path)) {
                file.gains.retain(|gain| gain.given.is_some());
                file.records.clear();
            }
        }
    }

    /// Puts a marker in the place of each of these `secrets`. The names of tables and columns are the app's, and stay.
    pub(crate) fn mask(&mut self, secrets: &[NamedSecret]) {
        let mask = masker(secrets);
        for store in &mut self.stores {
            for table in &mut store.tables {
                let rows = table.rows.iter_mut().flat_map(|row| [&mut row.before, &mut row.after]).flatten();
                rows.flatten().for_each(|(_, text)| mask(text));
            }
            for file in &mut store.files {
                mask(&mut file.path);
                file.records.iter_mut().flatten().for_each(&mask);
                file.gains.iter_mut().flat_map(|gain| gain.given.iter_mut().chain([&mut gain.words])).for_each(&mask);
            }
            if store.tables.is_empty() {
                store.noise.iter_mut().flat_map(|noise| &mut noise.part).for_each(&mask);
            }
        }
    }
}

fn keep_only_needed(table: &mut Table, known: &Store, values: &[String]) {
    let Table { name, key, rows, .. } = table;
    let has_value = |cells: &Cells| cells.iter().any(|(_, text)| has_a_value(text, values));
    let is_of_task = rows.iter().flat_map(|row| row.before.iter().chain(&row.after)).any(has_value);
    let is_noise = known.noise_for(name, None).is_some() && !is_of_task;
    let changes_only_noise = |row: &Row| match (&row.before, &row.after) {
        (Some(_), Some(after)) => {
            !has_value(after) && after.iter().all(|cell| known.noise_for(name, Some(&cell.0)).is_some())
        }
        _ => false,
    };
    rows.retain(|row| !changes_only_noise(row));
    for Row { before, after } in rows {
        if is_noise {
            // Other rows may refer to its key.
            before.iter_mut().chain(after).for_each(|cells| cells.retain(|(column, _)| key.contains(column)));
        } else if let Some(before) = before.as_mut().filter(|_| !key.is_empty()) {
            let first_text =
                before.iter().find(|(_, text)| text.contains(char::is_alphabetic)).map(|cell| cell.0.clone());
            let has_changed = |column: &String| after.iter().flatten().any(|cell| cell.0 == *column);
            before.retain(|(column, text)| {
                key.contains(column)
                    || Some(column) == first_text.as_ref()
                    || has_changed(column)
                    || has_a_value(text, values)
            });
        }
    }
}
