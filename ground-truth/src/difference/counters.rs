//! Finds the columns in which a new row has the next of a run of numbers, as `INV-0043` is after `INV-0041` and
//! `INV-0042`. The next run will have another there.

use std::collections::{HashMap, HashSet};
use std::io;

use super::TableDifference;
use super::tables::Reading;

/// By how much a run may go on. A tree that numbers both ends of each node takes two at a time.
const STRIDES: [u64; 2] = [1, 2];
/// How many of a table's new rows are looked at.
const MAX_ROWS: usize = 100;

/// `text` with its last number less by `amount`, and as wide as it was.
pub fn counted_back(text: &str, amount: u64) -> Option<String> {
    let up_to_number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let start = up_to_number.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &up_to_number[start.len()..];
    let number = digits.parse::<u64>().ok()?.checked_sub(amount)?;
    let width = if digits.starts_with('0') { digits.len() } else { 0 };
    Some(format!("{start}{number:0width$}{}", &text[up_to_number.len()..]))
}

/// The two values that would come before `text`, for each stride.
fn forerunners(text: &str) -> Vec<[String; 2]> {
    STRIDES.iter().filter_map(|stride| Some([counted_back(text, *stride)?, counted_back(text, 2 * stride)?])).collect()
}

/// Notes in `table` which of its new values count on from the rows that it had `before`, and which those had too.
pub(super) fn note_in(table: &mut TableDifference, mut before: Reading<'_>) -> io::Result<()> {
    let added = table.rows.iter().filter(|row| row.before.is_none()).flat_map(|row| &row.after);
    let new_cells: Vec<(usize, &str)> =
        added.take(MAX_ROWS).flat_map(|row| row.iter().map(|cell| cell.text()).enumerate()).collect();
    let mut wanted: HashMap<usize, HashSet<String>> = HashMap::new();
    for (column, text) in &new_cells {
        for forerunners in forerunners(text) {
            wanted.entry(*column).or_default().extend(forerunners);
        }
        if text.contains(|c: char| c.is_ascii_digit()) {
            wanted.entry(*column).or_default().insert(text.to_string());
        }
    }
    if wanted.is_empty() {
        return Ok(());
    }

    let mut found = HashSet::new();
    before.each_row(&table.columns, |row| {
        for (column, texts) in &wanted {
            found.extend(texts.get(row[*column].text()).map(|text| (*column, text.as_str())));
        }
    })?;
    let counts_on = |(column, text): &&(usize, &str)| {
        let was_there = |text: &str| found.contains(&(*column, text));
        !was_there(text) && forerunners(text).iter().any(|both| both.iter().all(|text| was_there(text)))
    };
    let mut columns: Vec<String> =
        new_cells.iter().filter(counts_on).map(|(at, _)| table.columns[*at].clone()).collect();
    columns.sort();
    columns.dedup();
    let familiar = new_cells.iter().filter(|(column, text)| found.contains(&(*column, *text)));
    table.familiar = familiar.map(|(at, text)| (table.columns[*at].clone(), text.to_string())).collect();
    table.counters = columns;
    Ok(())
}
