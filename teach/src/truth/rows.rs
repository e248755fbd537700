//! Checks on the rows of a database.

use teachreplay_engine::Template;
use teachreplay_engine::names::whole_words;
use teachreplay_ground_truth::{Difference, WatchedServer};

use super::Task;
use super::check::{Cell, CellTest, Claim, ProposedCheck, RowsClaim};
use super::noise::{are_related, numbers_or_counts, tells_a_time};
use crate::compile::{Flow, Given, Origin};
use crate::redaction;
use crate::stable_text::is_volatile;

/// A shorter value is in many cells by chance.
const SHORTEST_DISTINCT: usize = 3;
/// How a database may say yes and no.
const FLAGS: [&str; 6] = ["0", "1", "true", "false", "t", "f"];

/// The columns of a row with what they hold.
type Row = [(String, String)];

/// A row that was added, removed or changed.
struct Change<'a> {
    file: &'a str,
    table: &'a str,
    before: Option<&'a Row>,
    after: Option<&'a Row>,
}

/// A row that was changed is told as one lost and one gained. Its first column, which as a rule is its key, pairs them.
fn changes_in(traces: &[Difference]) -> Vec<Change<'_>> {
    let mut changes: Vec<Change<'_>> = Vec::new();
    for trace in traces {
        let Difference::Row { file, table, cells, added } = trace else { continue };
        let is_other_half = |change: &&mut Change<'_>| {
            let (own, other) = if *added { (change.after, change.before) } else { (change.before, change.after) };
            change.file == file
                && change.table == table
                && own.is_none()
                && other.is_some_and(|it| it.first() == cells.first())
        };
        match changes.iter_mut().find(is_other_half) {
            Some(change) if *added => change.after = Some(cells),
            Some(change) => change.before = Some(cells),
            None if *added => changes.push(Change { file, table, before: None, after: Some(cells) }),
            None => changes.push(Change { file, table, before: Some(cells), after: None }),
        }
    }
    changes
}

impl Change<'_> {
    fn check(&self, cells: Vec<Cell>, claim: RowsClaim, flow: &Flow) -> ProposedCheck {
        let is_server = WatchedServer::parse(self.file).is_some();
        let file = if is_server { Template::literal(self.file) } else { flow.references.template(self.file) };
        ProposedCheck { file, claim: Claim::Rows { table: self.table.into(), cells, claim } }
    }

    /// The cells that are other than before, but for times.
    fn changed_cells(&self) -> Vec<&(String, String)> {
        let (Some(before), Some(after)) = (self.before, self.after) else { return Vec::new() };
        after.iter().filter(|cell| !before.contains(cell) && !tells_a_time(&cell.0)).collect()
    }
}

/// The checks on rows that have an input as a whole cell.
pub(super) fn checks(traces: &[Difference], task: &Task<'_>) -> Vec<ProposedCheck> {
    let flow = task.flow;
    let mut checks = Vec::new();
    for change in changes_in(traces) {
        let mut cells = cells_of_inputs(change.after.or(change.before).unwrap_or_default(), flow);
        let is_telling =
            |cell: &Cell| cell.test != CellTest::Contains && origin_of(cell, flow) != Some(Origin::UserName);
        let has_telling_cell = cells.iter().any(is_telling);
        match (change.before, change.after) {
            (None, Some(row)) if has_telling_cell || cells.iter().any(|cell| cell.test == CellTest::Equals) => {
                checks.extend(of_new_row(&change, [cells, flags_of_boxes(row, change.table, task)].concat(), task));
            }
            (Some(_), None) if has_telling_cell => checks.push(change.check(cells, RowsClaim::Exist(false), flow)),
            (Some(before), Some(after)) => {
                let is_new = |cell: &Cell| after.iter().any(|it| it.0 == cell.column && !before.contains(it));
                let states = if has_telling_cell { new_states(&change, &cells, flow) } else { Vec::new() };
                for column in columns_of_options(&change, &cells, flow).into_iter().filter(|_| has_telling_cell) {
                    checks.push(change.check(cells.clone(), RowsClaim::Changed(vec![column]), flow));
                }
                if cells.iter().any(is_new) || !states.is_empty() {
                    cells.extend(states);
                    checks.push(change.check(cells, RowsClaim::Exist(true), flow));
                }
            }
            _ => {}
        }
    }
    checks
}

/// Where no case begins afresh, an earlier run has left such a row too. Only their number shows that this one added one.
fn of_new_row(change: &Change<'_>, cells: Vec<Cell>, task: &Task<'_>) -> Vec<ProposedCheck> {
    let mut checks = vec![change.check(cells.clone(), RowsClaim::Exist(true), task.flow)];
    if !task.is_reset {
        checks.push(change.check(cells, RowsClaim::CountChanged, task.flow));
    }
    checks
}

/// The checks on new rows that have an input inside a cell, and on changed rows that an input only names.
pub(super) fn weaker_checks(traces: &[Difference], task: &Task<'_>) -> Vec<ProposedCheck> {
    let mut checks = Vec::new();
    for change in changes_in(traces) {
        let cells = cells_of_inputs(change.after.unwrap_or_default(), task.flow);
        let columns: Vec<String> = change.changed_cells().iter().map(|(column, _)| column.clone()).collect();
        if change.before.is_none() {
            checks.extend(of_new_row(&change, cells, task));
        } else if !columns.is_empty() {
            checks.push(change.check(cells, RowsClaim::Changed(columns), task.flow));
        }
    }
    checks
}

/// That each table has changed, for a task that left no input in any.
pub(super) fn any_change(traces: &[Difference]) -> Vec<ProposedCheck> {
    let mut checks = Vec::new();
    for change in changes_in(traces) {
        let mut columns: Vec<String> = change.changed_cells().iter().map(|(column, _)| column.clone()).collect();
        columns.retain(|column| !numbers_or_counts(column));
        // Each column by itself, since the app may lose one of them.
        let claims = match change.before.and(change.after) {
            None => vec![RowsClaim::CountChanged],
            Some(_) => columns.into_iter().map(|column| RowsClaim::Changed(vec![column])).collect(),
        };
        checks.extend(claims.into_iter().map(|claim| change.check(Vec::new(), claim, &Flow::default())));
    }
    checks
}

fn origin_of(cell: &Cell, flow: &Flow) -> Option<Origin> {
    flow.given.iter().find(|given| Some(given.name.as_str()) == cell.value.sole_name()).map(|given| given.origin)
}

fn literal_cell((column, value): &(String, String)) -> Cell {
    Cell { column: column.clone(), value: Template::literal(value), test: CellTest::Equals }
}

/// The changed cells that the task always sets the same, such as `is_closed`. Where an option was chosen, a cell may be
/// the code of that, and only a yes or a no is sure not to be.
fn new_states(change: &Change<'_>, known: &[Cell], flow: &Flow) -> Vec<Cell> {
    let has_option = flow.given.iter().any(|given| given.origin == Origin::Option);
    let is_state = |(column, value): &&(String, String)| {
        let is_flag = FLAGS.contains(&value.as_str());
        let is_word = !value.is_empty() && !is_volatile(value) && !flow.echoes(value) && !redaction::has_marker(value);
        let is_of_input = flow.given.iter().any(|given| are_related(&given.name, column));
        let is_known = known.iter().any(|cell| cell.column == *column);
        (is_flag || (is_word && !has_option)) && !numbers_or_counts(column) && !is_known && !is_of_input
    };
    change.changed_cells().into_iter().filter(is_state).map(literal_cell).collect()
}

/// The changed columns that hold the code of an input, as `folder_id` does for a folder that was chosen by its name.
fn columns_of_options(change: &Change<'_>, known: &[Cell], flow: &Flow) -> Vec<String> {
    let is_of_input = |column: &String| {
        let is_known = known.iter().any(|cell| cell.column == *column);
        !is_known && flow.given.iter().any(|given| are_related(&given.name, column))
    };
    change.changed_cells().into_iter().map(|(column, _)| column.clone()).filter(is_of_input).collect()
}

/// The cells of a new row that say yes or no to a box that was checked.
fn flags_of_boxes(row: &Row, table: &str, task: &Task<'_>) -> Vec<Cell> {
    let is_of_box = |(column, value): &&(String, String)| {
        let is_related = task.boxes.iter().any(|label| are_related(label, column)) && !are_related(table, column);
        is_related && FLAGS.contains(&value.as_str()) && !numbers_or_counts(column)
    };
    row.iter().filter(is_of_box).map(literal_cell).collect()
}

/// For each input that a row holds, the one cell that holds it best.
pub(super) fn cells_of_inputs(row: &Row, flow: &Flow) -> Vec<Cell> {
    let mut cells: Vec<(usize, Cell)> = Vec::new();
    for given in &flow.given {
        let free = row
            .iter()
            .enumerate()
            .filter(|(at, _)| !cells.iter().any(|(taken, cell)| taken == at && cell.test != CellTest::Contains));
        let holders = free.filter_map(|(at, (column, text))| Some((at, column, test_for(given, column, text)?)));
        // An app may keep a second copy, as in `lower_name`, that equals the value only as long as that has no capitals.
        let best = holders.min_by_key(|(_, column, test)| {
            (
                *test == CellTest::Contains,
                *test == CellTest::EqualsInAnyCase,
                !are_related(&given.name, column),
                column.len(),
            )
        });
        if let Some((at, column, test)) = best {
            let mut value = Template::default();
            value.push_reference(&given.name);
            cells.push((at, Cell { column: column.clone(), value, test }));
        }
    }
    cells.sort_by_key(|(at, _)| *at);
    cells.into_iter().map(|(_, cell)| cell).collect()
}

/// How a cell with this text holds an input, if it does.
fn test_for(given: &Given, column: &str, text: &str) -> Option<CellTest> {
    let value = given.value.as_str();
    let number = value.parse::<f64>().ok();
    let is_by_chance = value.len() < SHORTEST_DISTINCT || (number.is_some() && numbers_or_counts(column));
    if is_by_chance && !are_related(&given.name, column) {
        return None;
    }
    let is_among_words =
        number.is_none() && value.len() > SHORTEST_DISTINCT && whole_words(text, value).next().is_some();
    if value.contains('\n') && text.replace('\r', "") == value {
        Some(CellTest::HasLines)
    } else if text == value || (number.is_some() && text.parse().ok() == number) {
        Some(CellTest::Equals)
    } else if given.origin == Origin::Option && text.eq_ignore_ascii_case(value) {
        Some(CellTest::EqualsInAnyCase)
    } else if is_among_words || is_time_with_seconds(text, value) {
        Some(CellTest::Contains)
    } else {
        None
    }
}

/// Whether `text` is the time `value` as a database keeps it: `09:30:00` for `09:30`.
fn is_time_with_seconds(text: &str, value: &str) -> bool {
    value.contains(':') && text.strip_prefix(value).is_some_and(|rest| rest.starts_with(":00"))
}
