//! The `traces` of a trajectory of version 1. They have some of the new rows and lines, and nothing of what is noise.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_ground_truth::difference::{Content, FileDifference, Format, Presence, TextDifference};

use super::{Cells, Changes, Reader, Row, Store, StoreKind, Table};

/// Something that a task left on the machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", tag = "kind")]
#[allow(missing_docs)]
pub enum Trace {
    /// A file is new, or else has changed.
    Written { file: String, new: bool },
    /// A file is gone.
    Removed { file: String },
    /// A file has this new line, which may be all of it.
    Text { file: String, line: String, whole: bool },
    /// A JSON file has this new value.
    Json { file: String, pointer: String, value: String },
    /// A CSV file has this new row.
    Csv { file: String, cells: Vec<(String, String)> },
    /// A table has gained this row, or lost it. One with no cells stands for too many.
    Row { file: String, table: String, cells: Vec<(String, String)>, added: bool },
}

impl Reader<'_> {
    pub fn changes_in_traces(&mut self, traces: &[Trace]) -> Changes {
        let mut stores: Vec<Store> = Vec::new();
        let mut files: Vec<(&str, Presence, String)> = Vec::new();
        for trace in traces {
            let (file, presence, text) = match trace {
                Trace::Written { file, new: true } => (file, Presence::Added, String::new()),
                Trace::Written { file, new: false } => (file, Presence::Stays, String::new()),
                Trace::Removed { file } => (file, Presence::Removed, String::new()),
                Trace::Text { file, line: text, .. } | Trace::Json { file, value: text, .. } => {
                    (file, Presence::Stays, text.clone())
                }
                Trace::Csv { file, cells } => {
                    (file, Presence::Stays, cells.iter().map(|(_, text)| format!("{text}\n")).collect())
                }
                Trace::Row { file, table, cells, added } => {
                    self.remover.enter(table);
                    let cells = cells.iter().map(|(column, text)| (column.clone(), self.cell(column, text))).collect();
                    add_row(table_in(&mut stores, file, table), cells, *added);
                    continue;
                }
            };
            match files.iter_mut().find(|(path, ..)| path == file) {
                Some((_, _, gained)) => gained.push_str(&format!("\n{text}")),
                None => files.push((file, presence, text)),
            }
        }
        for (path, presence, after) in files {
            self.add_file(&mut stores, path, presence, after);
        }
        Changes { began: 0, stores, is_partial: true }
    }

    /// It goes to the store of its folder, since its name may be another next time.
    fn add_file(&mut self, stores: &mut Vec<Store>, path: &str, presence: Presence, after: String) {
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let text = TextDifference { before: String::new(), after, format: Format::Lines, records: Vec::new() };
        let name = teachreplay_engine::references::MARKER.replace_all(name, "*").into();
        let file = self.file(&FileDifference { path: name, presence, content: Content::Text(text) });
        store_in(stores, folder, StoreKind::Folder).files.push(file);
    }
}

fn store_in<'a>(stores: &'a mut Vec<Store>, source: &str, kind: StoreKind) -> &'a mut Store {
    let at = stores.iter().position(|store| store.source == source).unwrap_or_else(|| {
        stores.push(Store::new(source, kind));
        stores.len() - 1
    });
    &mut stores[at]
}

fn table_in<'a>(stores: &'a mut Vec<Store>, source: &str, name: &str) -> &'a mut Table {
    let tables = &mut store_in(stores, source, StoreKind::Database).tables;
    let at = tables.iter().position(|table| table.name == name).unwrap_or_else(|| {
        tables.push(Table { name: name.into(), ..Table::default() });
        tables.len() - 1
    });
    &mut tables[at]
}

/// A row that was changed is told as one gained and then one lost. Its first column, as a rule its key, pairs them.
fn add_row(table: &mut Table, mut cells: Cells, is_added: bool) {
    let Some(first) = cells.first().cloned() else { return table.has_more = true };
    table.key = vec![first.0.clone()];
    let is_other_half = |row: &&mut Row| row.before.is_none() && row.after.iter().flatten().next() == Some(&first);
    if let Some(row) = table.rows.iter_mut().find(is_other_half).filter(|_| !is_added) {
        row.after = row.after.take().map(|after| after.into_iter().filter(|cell| !cells.contains(cell)).collect());
        row.before = Some(cells);
        return;
    }
    cells.retain(|(_, text)| text != "NULL");
    table.rows.push(if is_added {
        Row { before: None, after: Some(cells) }
    } else {
        Row { before: Some(cells), after: None }
    });
}
