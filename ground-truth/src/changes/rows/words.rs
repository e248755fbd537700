//! How a failure shows the entries that are missing and the rows that are extra.

use teachreplay_engine::names::quoted;

use super::{Row, TableJudge};
use crate::answer::Cell;
use crate::changes::verdict::in_braces;
use crate::changes::{Cells, Entry, Kind, Wanted};

/// Of an entry or a row with more columns, only those are shown that tell something.
const FEW_COLUMNS: usize = 6;
/// Among how many extra rows the nearest to an entry is looked for.
const MAX_COMPARED: usize = 200;

/// A long entry and an extra row that is nearly it, with little else than the columns in which they differ.
pub(super) struct NearMiss {
    /// Its place among the extra rows.
    pub row: usize,
    pub expected: String,
    pub found: String,
}

impl TableJudge<'_> {
    pub(super) fn near_miss(&self, kind: Kind, entry: &Entry, extra: &[Row<'_>]) -> Option<NearMiss> {
        let Entry::Row(cells) = entry else { return None };
        let rows = extra.iter().enumerate().filter_map(|(at, row)| match (kind, row.before, row.after) {
            (Kind::Added, None, Some(only)) | (Kind::Removed, Some(only), None) => Some((at, only)),
            _ => None,
        });
        let differs = |row: &[Cell], (column, wanted): &(String, Wanted)| {
            !self.is_wanted(wanted, &row[self.place_of(column)], None)
        };
        let distance = |row: &[Cell]| cells.iter().filter(|cell| differs(row, cell)).count();
        let (at, row) = rows.take(MAX_COMPARED).min_by_key(|(_, row)| distance(row))?;
        if cells.len() <= FEW_COLUMNS || distance(row) * 2 > cells.len() {
            return None;
        }
        let first_text = cells.iter().position(|(column, _)| matches!(row[self.place_of(column)], Cell::Text(_)));
        let shown = || {
            cells.iter().enumerate().filter(|(at, cell)| Some(*at) == first_text || differs(row, cell)).map(|it| it.1)
        };
        let expected = in_braces(shown().map(|(column, wanted)| (column, self.wanted_in_words(wanted))));
        let found = in_braces(shown().map(|(column, _)| (column, self.mask.cell(column, &row[self.place_of(column)]))));
        let [expected, found] = [expected, found].map(|cells| format!("{}, … }}", cells.trim_end_matches(" }")));
        Some(NearMiss { row: at, expected, found })
    }

    pub(super) fn entry_in_words(&self, entry: &Entry) -> String {
        let in_words = |cells: &Cells| in_braces(cells.iter().map(|(column, it)| (column, self.wanted_in_words(it))));
        match entry {
            Entry::Text(text) => quoted(&text.render(self.values)),
            Entry::Row(cells) => in_words(cells),
            Entry::Change { found_by, to } => format!("{} to {}", in_words(found_by), in_words(to)),
        }
    }

    fn wanted_in_words(&self, wanted: &Wanted) -> String {
        let texts = wanted.templates().iter().map(|it| it.render(self.values));
        let texts: Vec<String> =
            texts.map(|text| if text.parse::<f64>().is_ok() { text } else { quoted(&text) }).collect();
        let texts = texts.join(" and ");
        match wanted {
            Wanted::Is(_, None) => texts,
            Wanted::Is(_, Some(form)) => format!("{texts} as {}", form.word()),
            Wanted::Contains(..) => format!("a text with {texts}"),
            Wanted::Any => "anything".into(),
            Wanted::By(_) => format!("{texts} more"),
        }
    }

    pub(super) fn row_in_words(&self, row: Row<'_>) -> (Kind, String) {
        let in_words = |row: &[Cell], is_shown: &dyn Fn(usize) -> bool| {
            let cells = self.table.columns.iter().zip(row).enumerate().filter(|(at, _)| is_shown(*at));
            in_braces(cells.map(|(_, (column, cell))| (column, self.mask.cell(column, cell))))
        };
        let is_wide = self.table.columns.len() > FEW_COLUMNS;
        let says_little = |cell: &Cell| *cell == Cell::Null || (is_wide && ["", "0"].contains(&cell.text()));
        let filled = |row: &[Cell]| in_words(row, &|at| !says_little(&row[at]));
        match (row.before, row.after) {
            (Some(before), Some(after)) => {
                let differs = |at: usize| before[at] != after[at] && !self.ignored_columns[at];
                // Its first text tells a reader more than its key does.
                let first_text = before.iter().position(|cell| matches!(cell, Cell::Text(text) if !text.is_empty()));
                let tells = |at: usize| self.table.key.contains(&self.table.columns[at]) || Some(at) == first_text;
                let old = in_words(before, &|at| differs(at) || tells(at));
                (Kind::Changed, format!("{old} to {}", in_words(after, &differs)))
            }
            (Some(before), None) => (Kind::Removed, filled(before)),
            (None, after) => (Kind::Added, filled(after.unwrap_or_default())),
        }
    }
}
