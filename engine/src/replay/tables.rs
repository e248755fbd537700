//! Judges `rows`: what a table or a grid has in its rows, by the headers of its columns.

use crate::computer::{Element, Filter, Handle, Query};
use crate::matching::{TYPED, Wanted};
use crate::names::{Meaning, quoted, tidy};

const CELL_ROLES: [&str; 4] = ["cell", "gridcell", "rowheader", "columnheader"];

/// Headers, each with the text that a row is to have under it.
pub(super) type WantedRow = Vec<(String, String)>;

/// What to ask the page for: the table, then its rows, then their cells and the fields in those.
pub(super) fn query(table: &Wanted) -> Query {
    let rows = Filter { roles: vec!["row".into()], ..Filter::default() };
    let roles = CELL_ROLES.iter().chain(TYPED).map(ToString::to_string).collect();
    let cells = Filter { roles, text: Some(String::new()), ..Filter::default() };
    [table.query(), vec![rows, cells]].concat()
}

/// The cells of each row of `table`, without those of the tables inside it.
fn rows_of<'a>(table: &Element, rows: &[Element], cells: &'a [Element]) -> Vec<Vec<&'a Element>> {
    let is_row = |handle: &&Handle| rows.iter().any(|row| row.handle == **handle);
    let is_own = |row: &&Element| {
        let mut inside = row.ancestors.iter().take_while(|around| **around != table.handle);
        row.ancestors.contains(&table.handle) && !inside.any(|around| is_row(&around))
    };
    let mut own: Vec<(Handle, Vec<&Element>)> =
        rows.iter().filter(is_own).map(|row| (row.handle, Vec::new())).collect();
    for cell in cells.iter().filter(|it| CELL_ROLES.contains(&it.role.as_str())) {
        let around = cell.ancestors.iter().find(is_row);
        if let Some((_, cells)) = own.iter_mut().find(|(row, _)| Some(row) == around) {
            cells.push(cell);
        }
    }
    own.into_iter().map(|(_, cells)| cells).collect()
}

/// Whether `table` has these rows, and no others. `found` answers [`query`]. The error continues a sentence about it.
pub(super) fn judge(table: &Element, found: &[Vec<Element>], wanted: &[WantedRow]) -> Result<(), String> {
    let [.., rows, cells] = found else { return Err("has no rows".into()) };
    let is_header = |row: &Vec<&Element>| row.iter().any(|cell| cell.role == "columnheader");
    let (header_rows, mut rows): (Vec<_>, Vec<_>) = rows_of(table, rows, cells).into_iter().partition(is_header);
    // Of several, the narrower ones span the columns of the widest.
    let Some(headers) = header_rows.iter().rev().max_by_key(|row| row.len()) else {
        return Err("has no column headers".into());
    };
    // One cell across all columns is a heading, or says that there is nothing.
    rows.retain(|row| row.len() > 1 || row.len() == headers.len());
    if rows.len() != wanted.len() {
        return Err(format!(
            "has {}, not {}",
            if rows.len() == 1 { "1 row".into() } else { format!("{} rows", rows.len()) },
            wanted.len()
        ));
    }
    for (number, (row, wanted)) in (1..).zip(rows.iter().zip(wanted)) {
        for (header, text) in wanted {
            let column = column_named(header, headers)?;
            if row.len() != headers.len() {
                return Err(format!("has {} cells in row {number}, under {} headers", row.len(), headers.len()));
            }
            let shown = shown_in(row[column], cells);
            if shown != *text {
                return Err(format!(
                    "has {} under {} in row {number}, not {}",
                    quoted(&shown),
                    quoted(header),
                    quoted(text)
                ));
            }
        }
    }
    Ok(())
}

/// The text of a cell, or the values of the fields in it. `all` has those among others.
fn shown_in(cell: &Element, all: &[Element]) -> String {
    let fields = all.iter().filter(|it| !it.password && it.value.is_some() && it.ancestors.contains(&cell.handle));
    let values: Vec<&str> = fields.filter_map(|field| field.value.as_deref()).collect();
    if values.is_empty() { tidy(&cell.text) } else { tidy(&values.join(" ")) }
}

/// A header may have decoration, such as the arrow of the column that is sorted by.
fn column_named(name: &str, headers: &[&Element]) -> Result<usize, String> {
    let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headers.len()).filter(|&at| fits(&headers[at].text) || fits(&headers[at].name)).collect()
    };
    let mut columns = fitting(&|header| tidy(header) == name);
    if columns.is_empty() {
        columns = fitting(&|header| Meaning::of(name).is_met_by(&Meaning::of(header)));
    }
    match columns[..] {
        [only] => Ok(only),
        [] => {
            let all: Vec<String> = headers.iter().map(|header| quoted(&tidy(&header.text))).collect();
            Err(format!("has no column {}; it has {}", quoted(name), all.join(", ")))
        }
        _ => Err(format!("has {} columns {}", columns.len(), quoted(name))),
    }
}
