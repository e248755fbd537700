//! The parameter sets of a `table` or a `matrix`.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::names::tidy;
use teachreplay_engine::source::{Node, Place, read_limited};
use teachreplay_ground_truth::table::{Fault, Rows, column_key};

/// The most cases of a suite.
pub(crate) const MAX_CASES: usize = 1_000_000;
const MAX_TABLE: u64 = 256 << 20;
/// The column that names a row.
const CASE: &str = "case";

#[derive(Clone, Default)]
pub(super) struct Row {
    /// What it adds to the case's id.
    pub label: Option<String>,
    pub values: Vec<(String, String)>,
    /// The names of the values that are written as numbers. The cells of a table are all text.
    pub numbers: Vec<String>,
}

/// The parameter sets of one `[[case]]`.
pub(super) struct RowSet {
    /// The names that each row gives a value.
    pub names: Vec<String>,
    pub rows: Vec<Row>,
}

/// Reads a case's `table` or `matrix`, whose names must be `known`. A case with neither has one row, which is empty.
pub(super) fn load(file: Option<&Node>, axes: Option<&Node>, known: &[String]) -> Result<RowSet, Diagnostic> {
    let mut known: Vec<&str> = known.iter().map(String::as_str).collect();
    known.sort_unstable();
    known.dedup();
    match (file, axes) {
        (Some(file), _) => table(file, &known),
        (None, Some(axes)) => matrix(axes, &known),
        (None, None) => Ok(RowSet { names: Vec::new(), rows: vec![Row::default()] }),
    }
}

/// Refuses a suite with more cases, or more bytes of values in its rows, than a run holds.
pub(super) fn require_room(node: &Node, cases: usize, bytes: usize) -> Result<(), Diagnostic> {
    if cases > MAX_CASES {
        return Err(node.error(format!("a suite has at most {MAX_CASES} cases")));
    }
    if bytes as u64 > MAX_TABLE {
        return Err(node.error(format!("the rows of a suite hold at most {} MiB of values", MAX_TABLE >> 20)));
    }
    Ok(())
}

fn unknown(name: &str, known: &[&str]) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is neither an input of the skill nor a var")).suggest(name, known.iter().copied())
}

fn matrix(node: &Node, known: &[&str]) -> Result<RowSet, Diagnostic> {
    let axes = node.entries()?;
    let mut size = usize::from(!axes.is_empty());
    for axis in axes {
        if !known.contains(&axis.key()) {
            return Err(unknown(axis.key(), known).at(axis.key_span()));
        }
        size = size.saturating_mul(axis.list()?.len());
    }
    if !(1..=MAX_CASES).contains(&size) {
        let error = node.error(format!("this matrix gives {} cases", if size == 0 { "no" } else { "too many" }));
        return Err(error.help(format!("a matrix gives from 1 to {MAX_CASES} cases")));
    }
    let mut bytes = 0_usize;
    for choices in axes.iter().flat_map(Node::list) {
        let written: usize = choices.iter().flat_map(Node::scalar).map(str::len).sum();
        bytes = bytes.saturating_add(written.saturating_mul(size / choices.len()));
    }
    require_room(node, size, bytes)?;
    let row = |number: usize| {
        let mut row = Row { label: Some((number + 1).to_string()), ..Row::default() };
        let mut rest = number;
        // The last axis changes fastest.
        for axis in axes.iter().rev() {
            let choices = axis.list()?;
            let choice = &choices[rest % choices.len()];
            row.values.push((axis.key().into(), choice.scalar()?.into()));
            if choice.is_number() {
                row.numbers.push(axis.key().into());
            }
            rest /= choices.len();
        }
        Ok(row)
    };
    let names = axes.iter().map(|axis| axis.key().into()).collect();
    Ok(RowSet { names, rows: (0..size).map(row).collect::<Result<_, Diagnostic>>()? })
}

/// Puts `error` on a line of the table at `path`. The cells of a row may be secrets, so only `shown` is quoted of it.
fn on_line(error: Diagnostic, path: &Path, line: u64, shown: &str) -> Diagnostic {
    let place = Place {
        file: path.display().to_string(),
        line: line.try_into().unwrap_or(usize::MAX),
        column: 1,
        length: shown.chars().count(),
        text: shown.into(),
    };
    Diagnostic { place: Some(Box::new(place)), ..error }
}

struct Column<'a> {
    /// Which cell of a row it is.
    index: usize,
    name: &'a str,
}

/// The one of `names` that a cell of the header stands for. Case, spaces, `_` and `-` may differ.
fn name_for<'a>(cell: &str, names: &[&'a str]) -> Option<&'a str> {
    let exact = names.iter().find(|name| **name == cell);
    exact.or_else(|| names.iter().find(|name| column_key(name) == column_key(cell))).copied()
}

fn columns<'a>(header: &[String], names: &[&'a str]) -> Result<Vec<Column<'a>>, Diagnostic> {
    let mut columns: Vec<Column<'a>> = Vec::new();
    for (index, cell) in header.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let name = name_for(cell, names).ok_or_else(|| unknown(cell, names))?;
        if columns.iter().any(|column| column.name == name) {
            return Err(Diagnostic::new(format!("two columns give `{name}`")).help("remove one of them"));
        }
        columns.push(Column { index, name });
    }
    Ok(columns)
}

fn table(node: &Node, known: &[&str]) -> Result<RowSet, Diagnostic> {
    let path = node.existing_path()?;
    let bytes = read_limited(&path, MAX_TABLE).map_err(|error| error.at(node.span()))?;
    let unreadable = |Fault { line, message }| {
        on_line(Diagnostic::new(format!("cannot read the table: {message}")), &path, line, "")
    };
    let names = [known, &[CASE]].concat();
    let reader = Rows::open(Cursor::new(bytes), &names).map_err(unreadable)?;

    let header = &reader.header;
    if header.cells.iter().all(|cell| name_for(cell, &names).is_none()) {
        let error = Diagnostic::new("the table has no header: no cell of this row names an input or a var");
        return Err(on_line(error.suggest(&header.cells[0], names), &path, header.line, ""));
    }
    let mut columns =
        columns(&header.cells, &names).map_err(|error| on_line(error, &path, header.line, &header.cells.join(", ")))?;
    let label_index = columns.iter().find(|column| column.name == CASE).map(|column| column.index);
    columns.retain(|column| known.contains(&column.name));

    let mut rows = Vec::new();
    let mut lines_by_label = HashMap::new();
    for row in reader {
        let mut row = row.map_err(unreadable)?;
        let mut label = label_index.map(|index| tidy(&row.cells[index])).unwrap_or_default();
        if label.is_empty() {
            label = (rows.len() + 1).to_string();
        }
        if let Some(first) = lines_by_label.insert(label.clone(), row.line) {
            let error = Diagnostic::new(format!("two rows are named `{label}`"))
                .help(format!("rename this one, or the one on line {first}"));
            return Err(on_line(error, &path, row.line, &label));
        }
        if rows.len() == MAX_CASES {
            return Err(node.error(format!("a table has at most {MAX_CASES} rows")));
        }
        let values = columns.iter().map(|column| (column.name.into(), std::mem::take(&mut row.cells[column.index])));
        rows.push(Row { label: Some(label), values: values.collect(), numbers: Vec::new() });
    }
    if rows.is_empty() {
        return Err(node.error(format!("{} has a header and no rows", path.display())).help("add a row for each case"));
    }
    Ok(RowSet { names: columns.iter().map(|column| column.name.into()).collect(), rows })
}
