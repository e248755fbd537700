//! What a trajectory keeps of a table that has changed.

use teachreplay_ground_truth::difference::{RowDifference, TableDifference};
use teachreplay_ground_truth::{Cell, Readings};

use super::{Cells, OtherColumn, Reader, Row, Table};
use crate::redaction::STORED;

/// The most rows that are kept of one table. Those that hold a value of the task come first.
const MAX_ROWS: usize = 30;
/// Of a longer cell, only the values of the task that it holds are kept.
const MAX_CELL: usize = 2000;
/// In a table with no more columns, a check also says which of a new row are empty.
const NARROW: usize = 12;
/// A longer number is no new key by chance.
const KEY_DIGITS: usize = 4;

impl Reader<'_> {
    pub(super) fn table(&mut self, table: &TableDifference) -> Table {
        let mut rows: Vec<&RowDifference> = table.rows.iter().collect();
        if rows.len() > MAX_ROWS {
            rows.sort_by_cached_key(|row| !self.has_a_value(row));
        }
        let other_column = |(name, presence): &(String, _)| OtherColumn { name: name.clone(), presence: *presence };
        self.remover.enter(&table.name);
        Table {
            name: table.name.clone(),
            presence: table.presence,
            key: table.key.clone(),
            other_columns: table.other_columns.iter().map(other_column).collect(),
            counters: table.counters.clone(),
            familiar: table
                .familiar
                .iter()
                .filter(|(_, text)| text.len() < KEY_DIGITS)
                .take(MAX_ROWS)
                .cloned()
                .collect(),
            has_more: table.has_too_many || rows.len() > MAX_ROWS,
            rows: rows.into_iter().take(MAX_ROWS).map(|row| self.row(&table.columns, row)).collect(),
        }
    }

    fn has_a_value(&self, row: &RowDifference) -> bool {
        let mut cells = row.before.iter().chain(&row.after).flatten();
        cells.any(|cell| self.values.iter().any(|value| cell.text() == value))
    }

    fn row(&mut self, columns: &[String], RowDifference { before, after }: &RowDifference) -> Row {
        let keeps_empty_cells = before.is_none() && columns.len() <= NARROW;
        let mut cells = |row: &[Cell], others: Option<&Vec<Cell>>| -> Cells {
            let differs = |at: &usize| match others {
                Some(others) => row[*at] != others[*at],
                None => keeps_empty_cells || !(row[*at] == Cell::Null || row[*at].text().is_empty()),
            };
            let places = (0..columns.len()).filter(differs);
            places.map(|at| (columns[at].clone(), self.cell(&columns[at], row[at].text()))).collect()
        };
        Row {
            before: before.as_ref().map(|row| cells(row, None)),
            after: after.as_ref().map(|row| cells(row, before.as_ref())),
        }
    }

    pub(super) fn cell(&mut self, column: &str, text: &str) -> String {
        if text == Cell::Null.text() {
            return text.into();
        }
        if text.len() <= MAX_CELL || self.values.iter().any(|value| value == text) {
            return self.remover.value(column, text);
        }
        let readings = Readings::of(text);
        let held = self.values.iter().map(String::as_str).filter(|value| readings.count(value, None) > 0);
        std::iter::once(STORED).chain(held).collect::<Vec<_>>().join(" ")
    }
}
