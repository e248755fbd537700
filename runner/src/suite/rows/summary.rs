//! The rows of a table that a person would not take for cases: totals, units, notes and a header that comes again.

use teachreplay_ground_truth::table::{Row, column_key};

/// In lower case. One of them begins or ends the label of a total, as in `Grand total` or `Total (EUR)`.
const TOTAL_WORDS: [&str; 20] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "average",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "totaal",
    "totale",
    "suma",
    "summa",
    "razem",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
    "합계",
];
/// In lower case.
const UNITS: [&str; 26] = [
    "unit", "units", "%", "$", "€", "£", "¥", "usd", "eur", "gbp", "chf", "kg", "g", "lb", "km", "m", "cm", "mm", "l",
    "ml", "h", "min", "s", "ms", "pcs", "°c",
];

/// How many rows above a subtotal are added up.
const MAX_GROUP: usize = 1000;

pub(super) struct SummaryRow {
    /// Its place among the rows.
    pub index: usize,
    /// As in "a total".
    pub kind: &'static str,
    /// The word that gives it away. No other part of a row is quoted, since it may be a secret.
    pub word: String,
}

/// In the order of `rows`. `merged_lines`, which are in order, have a cell that is merged over several columns.
pub(super) fn find(header: &Row, rows: &[Row], merged_lines: &[u64]) -> Vec<SummaryRow> {
    let notes_from = start_of_notes(header, rows);
    let last_case = rows[..notes_from].iter().rposition(|row| total_label(row).is_none()).unwrap_or(0);
    let mut found = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut word = String::new();
        let kind = if let Some(label) = total_label(row)
            && sums_up(&rows[..index], row, index > last_case)
        {
            word = label.into();
            "a total"
        } else if index >= notes_from {
            "a note"
        } else if index + 1 == notes_from && is_unlabelled_total(&rows[..index], row) {
            "a total"
        } else if index == 0 && gives_units(row, &rows[1..notes_from]) {
            "the units of the columns"
        } else if merged_lines.binary_search(&row.line).is_ok() {
            "a heading (its cells are merged)"
        } else if repeats(header, row) {
            "the header again"
        } else {
            continue;
        };
        found.push(SummaryRow { index, kind, word });
    }
    found
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

fn filled(row: &Row) -> impl Iterator<Item = &str> {
    row.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
}

/// Such as `1.234,50 €` or `12 kg`.
fn is_amount(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && cell.chars().filter(|c| c.is_alphabetic()).count() <= 3
}

fn number(amount: &str) -> Option<f64> {
    amount.replace(|c: char| !c.is_ascii_digit() && !".-".contains(c), "").parse().ok()
}

fn is_sum(total: f64, sum: f64) -> bool {
    total != 0.0 && (total - sum).abs() < 0.005
}

fn has_gap_between(above: &Row, row: &Row) -> bool {
    let line_breaks: usize = above.cells.iter().map(|cell| cell.matches('\n').count()).sum();
    above.line + line_breaks as u64 + 1 < row.line
}

/// The word `Total` of a row that has only amounts after its label.
fn total_label(row: &Row) -> Option<&str> {
    let mut cells = filled(row);
    let mut words = cells.next()?.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let ends = [words.next(), words.next_back()];
    let word = ends.into_iter().flatten().find(|word| TOTAL_WORDS.contains(&word.to_lowercase().as_str()))?;
    cells.all(|cell| is_amount(cell) || matches!(cell, "-" | "–" | "—")).then_some(word)
}

/// Whether a row with such a label is a total. Among the other rows, `order total, 12` may well be a case.
fn sums_up(above: &[Row], row: &Row, is_at_the_end: bool) -> bool {
    let Some(previous) = above.last() else { return false };
    if is_at_the_end && (filled(row).count() > 1 || has_gap_between(previous, row)) {
        return true;
    }
    for (at, cell) in row.cells.iter().enumerate() {
        let Some(total) = number(cell) else { continue };
        let mut sum = 0.0;
        for other in above.iter().rev().take(MAX_GROUP) {
            sum += number(&other.cells[at]).unwrap_or(0.0);
            if is_sum(total, sum) {
                return true;
            }
        }
    }
    false
}

/// Whether `row` leaves a column blank that all above it fill, and has only their sums in the others.
fn is_unlabelled_total(above: &[Row], row: &Row) -> bool {
    let mut leaves_a_gap = false;
    for (at, cell) in row.cells.iter().enumerate() {
        if is_blank(cell) {
            leaves_a_gap |= above.iter().all(|other| !is_blank(&other.cells[at]));
            continue;
        }
        let sum: f64 = above.iter().filter_map(|other| number(&other.cells[at])).sum();
        if !is_amount(cell) || number(cell).is_none_or(|total| !is_sum(total, sum)) {
            return false;
        }
    }
    above.len() >= 2 && leaves_a_gap
}

/// Whether the first row has only units, such as `kg` or `(net)`, and some of them stand over amounts.
fn gives_units(row: &Row, below: &[Row]) -> bool {
    let is_unit = |cell: &str| {
        let is_bracketed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
        is_bracketed || UNITS.contains(&cell.to_lowercase().trim_start_matches("in "))
    };
    let is_over_amounts = |at: usize| {
        let mut cells = below.iter().map(|other| &other.cells[at]).filter(|cell| !is_blank(cell)).peekable();
        cells.peek().is_some() && cells.all(|cell| is_amount(cell))
    };
    let mut has_one_over_amounts = false;
    let mut are_all_known = true;
    let mut are_all_over_amounts = true;
    for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !is_blank(cell)) {
        let is_word_over_amounts = !is_amount(cell) && is_over_amounts(at);
        has_one_over_amounts |= is_word_over_amounts;
        are_all_over_amounts &= is_word_over_amounts;
        are_all_known &= is_unit(cell.trim());
    }
    // Other words, such as `hours`, count only in a row that has no name. `Ann, abc` is a case with a wrong amount.
    let has_no_name = is_blank(&row.cells[0]) && below.iter().any(|other| !is_blank(&other.cells[0]));
    has_one_over_amounts && (are_all_known || (are_all_over_amounts && has_no_name))
}

/// Where the rows begin that end the table, after an empty line, with one cell each: `Source: sales ledger`.
fn start_of_notes(header: &Row, rows: &[Row]) -> usize {
    let is_prose = |row: &Row| filled(row).count() == 1 && filled(row).all(|cell| cell.contains(' '));
    let Some(last_full) = rows.iter().rposition(|row| !is_prose(row)).filter(|_| filled(header).count() > 1) else {
        return rows.len();
    };
    (last_full + 1..rows.len()).find(|&at| has_gap_between(&rows[at - 1], &rows[at])).unwrap_or(rows.len())
}

fn repeats(header: &Row, row: &Row) -> bool {
    let is_same = |(name, cell): (&String, &String)| column_key(name) == column_key(cell);
    filled(header).count() > 1 && header.cells.iter().zip(&row.cells).all(is_same)
}
