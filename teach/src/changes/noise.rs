//! Finds out what is noise: it changes before the task has written anything, or two replays leave it otherwise.

use teachreplay_ground_truth::Pattern;
use teachreplay_ground_truth::difference::Presence;

use super::passing::{Passing, passing, with_stars};
use super::{Changes, Evidence, File, Gain, Noise, Row, Store, Table};

impl Changes {
    /// Takes all for noise that `quiet` has, which are the changes of a run up to its first write.
    pub fn note_page_loads(&mut self, quiet: &Self) {
        for seen in &quiet.stores {
            let store = self.store_like(seen);
            for table in &seen.tables {
                store.note_table(table, Evidence::PageLoads);
            }
            for file in &seen.files {
                store.note_file(file, Evidence::PageLoads);
            }
        }
    }

    /// Takes all for noise in which two replays of the task differ. Each has begun with the same data.
    pub fn note_two_runs(&mut self, one: &Self, other: &Self) {
        for (one, other) in [(one, other), (other, one)] {
            for seen in &one.stores {
                let twin = other.stores.iter().find(|it| it.source == seen.source).cloned().unwrap_or_default();
                let store = self.store_like(seen);
                for table in &seen.tables {
                    store.compare_tables(table, twin.tables.iter().find(|it| it.name == table.name), one.began);
                }
                for file in &seen.files {
                    store.compare_files(file, twin.files.iter().find(|twin| is_same_file(file, twin)));
                }
            }
        }
    }

    /// As [`Self::note_two_runs`], for two replays with other values. These may be in the names of files, so only tables
    /// are compared.
    pub fn note_two_runs_with_other_values(&mut self, mut one: Self, mut other: Self) {
        for store in one.stores.iter_mut().chain(&mut other.stores) {
            store.files.clear();
        }
        self.note_two_runs(&one, &other);
    }

    /// Its own store of the same source, which is added if it has none.
    fn store_like(&mut self, seen: &Store) -> &mut Store {
        let known = self.stores.iter().position(|store| store.source == seen.source);
        if known.is_none() {
            self.stores.push(Store::new(&seen.source, seen.kind));
        }
        let at = known.unwrap_or(self.stores.len() - 1);
        let store = &mut self.stores[at];
        for noise in seen.noise.iter().filter(|noise| noise.evidence == Evidence::OwnStore) {
            store.note(&noise.name, None, noise.evidence);
        }
        store
    }
}

fn is_same_file(one: &File, other: &File) -> bool {
    with_stars(&one.path) == with_stars(&other.path) && one.presence == other.presence
}

/// Whether it was there before, and whether it is there after.
fn kind_of(row: &Row) -> (bool, bool) {
    (row.before.is_some(), row.after.is_some())
}

impl Store {
    fn note(&mut self, name: &str, part: Option<&str>, evidence: Evidence) {
        if self.noise_for(name, None).or(self.noise_for(name, part)).is_none() {
            self.noise.push(Noise { name: name.into(), part: part.map(Into::into), evidence });
        }
    }

    /// What shows that this table or file is noise, or that part of it.
    pub fn noise_for(&self, name: &str, part: Option<&str>) -> Option<&Noise> {
        self.noise.iter().find(|noise| noise.part.as_deref() == part && Pattern::new(&noise.name).fits(name))
    }

    /// Of a table whose rows all stay, only the columns that have changed are noise.
    fn note_table(&mut self, table: &Table, evidence: Evidence) {
        let keeps_its_rows = table.rows.iter().all(|row| kind_of(row) == (true, true));
        if !keeps_its_rows || table.has_more || table.presence != Presence::Stays {
            return self.note(&table.name, None, evidence);
        }
        for (column, _) in table.rows.iter().flat_map(|row| row.after.iter().flatten()) {
            self.note(&table.name, Some(column), evidence);
        }
    }

    fn note_file(&mut self, file: &File, evidence: Evidence) {
        let path = if file.presence == Presence::Stays { file.path.clone() } else { with_stars(&file.path) };
        let patterns: Vec<&String> = file.records.iter().flatten().collect();
        // The next line of a log is like none before it, where a value in JSON keeps its place.
        if patterns.is_empty() || !patterns.iter().all(|pattern| pattern.starts_with('/')) {
            return self.note(&path, None, evidence);
        }
        for pattern in patterns {
            self.note(&path, Some(pattern), evidence);
        }
    }

    /// Of a file that both runs have changed, only the texts that one of them lacks are noise.
    fn compare_files(&mut self, file: &File, twin: Option<&File>) {
        let Some(twin) = twin else { return self.note(&with_stars(&file.path), None, Evidence::TwoRuns) };
        let has =
            |file: &File, gain: &Gain| file.gains.iter().any(|it| it.words == gain.words && it.times == gain.times);
        for own in self.files.iter_mut().filter(|own| is_same_file(own, file) && file.gains != twin.gains) {
            own.gains.retain(|gain| gain.given.is_some() || (has(file, gain) && has(twin, gain)));
        }
    }

    fn compare_tables(&mut self, table: &Table, twin: Option<&Table>, began: i64) {
        let has_same_rows = |twin: &&Table| table.rows.iter().map(kind_of).eq(twin.rows.iter().map(kind_of));
        let Some(twin) = twin.filter(has_same_rows) else { return self.note_table(table, Evidence::TwoRuns) };
        // Rows with random keys come in any order, so a value may be in another row.
        let theirs: Vec<_> = twin.rows.iter().flat_map(|row| row.after.iter().flatten()).collect();
        for cell in table.rows.iter().flat_map(|row| row.after.iter().flatten()) {
            if !theirs.contains(&cell) && passing(&cell.1, began).is_none() && !table.key.contains(&cell.0) {
                self.note(&table.name, Some(&cell.0), Evidence::TwoRuns);
            }
        }
        // A time that the setup has only just stored changes with the task or not, as the seconds happen to fall.
        let changed_before = |table: &Table| -> Vec<(String, String)> {
            let changed = table.rows.iter().filter(|row| kind_of(row) == (true, true));
            changed.flat_map(|row| row.before.iter().flatten()).cloned().collect()
        };
        let theirs = changed_before(twin);
        for cell in changed_before(table) {
            if !theirs.contains(&cell) && passing(&cell.1, began) == Some(Passing::Time) {
                self.note(&table.name, Some(&cell.0), Evidence::TwoRuns);
            }
        }
    }
}
