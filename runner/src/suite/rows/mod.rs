//! The parameter sets of a `table` or a `matrix`.

mod summary;
mod table;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::lists::TextOrList;
use teachreplay_engine::source::{Node, Value};

pub(super) use self::table::TableKeys;

/// The most cases of a suite.
pub(crate) const MAX_CASES: usize = 1_000_000;
const MAX_TABLE: u64 = 256 << 20;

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
pub(super) fn load(table: &TableKeys, axes: Option<&Node>, known: &[String]) -> Result<RowSet, Diagnostic> {
    let mut known: Vec<&str> = known.iter().map(String::as_str).collect();
    known.sort_unstable();
    known.dedup();
    if table.table.is_none() {
        table.require_none()?;
    }
    match (&table.table, axes) {
        (Some(file), _) => table.load(file, &known),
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
        let written: usize = choices.iter().flat_map(TextOrList::read).map(|choice| choice.text.len()).sum();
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
            row.values.push((axis.key().into(), TextOrList::read(choice)?.text));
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
