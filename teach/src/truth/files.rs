//! Checks on files.

use teachreplay_engine::{Template, Values};
use teachreplay_ground_truth::Difference;

use super::check::{Cell, CellTest, Claim, ProposedCheck};
use super::noise::Kind;
use super::rows::cells_of_inputs;
use super::{Task, file_of, noise};
use crate::compile::Origin;
use crate::redaction;
use crate::stable_text::stable_text;

/// The longest content of a file, in bytes, that is taken for a fixed message.
const MAX_MESSAGE: usize = 80;

/// The checks on what the files hold.
pub(super) fn checks(traces: &[Difference], task: &Task<'_>) -> Vec<ProposedCheck> {
    let mut checks = Vec::new();
    for trace in traces {
        let file = task.flow.references.template(file_of(trace));
        if let Some(claim) = claim_of(trace, task).filter(|_| !has_numbered_name(&file)) {
            checks.push(ProposedCheck { file, claim });
        }
    }
    checks
}

/// That a new file is there, where none of `others` reads it; and that an old one has changed, where one does or where
/// there is no other check.
pub(super) fn whole_file_checks(
    traces: &[Difference],
    others: &[ProposedCheck],
    task: &Task<'_>,
) -> Vec<ProposedCheck> {
    let mut checks = Vec::new();
    for trace in traces {
        let Difference::Written { file, new } = trace else { continue };
        let file = task.flow.references.template(file);
        let is_read = others.iter().any(|check| check.file.to_string() == file.to_string());
        let is_telling =
            noise::kind_of(trace) == Kind::Data || (noise::kind_of(trace) == Kind::Log && others.is_empty());
        let is_in_work_folder = !file_of(trace).starts_with('/');
        let mut claims = Vec::new();
        if *new && !is_read && is_telling && (is_in_work_folder || file.is_templated() || others.is_empty()) {
            claims.push(Claim::Exists(true));
        }
        // What no case removes is there from the second run on.
        let stays = !*new || !is_in_work_folder;
        if stays && (is_read || (!*new && is_telling && others.is_empty())) {
            claims.push(Claim::Changed);
        }
        if !has_numbered_name(&file) {
            checks.extend(claims.into_iter().map(|claim| ProposedCheck { file: file.clone(), claim }));
        }
    }
    checks
}

fn claim_of(trace: &Difference, task: &Task<'_>) -> Option<Claim> {
    match trace {
        Difference::Written { .. } | Difference::Row { .. } => None,
        Difference::Removed { .. } => Some(Claim::Exists(false)),
        Difference::Text { line, whole, .. } => claim_of_line(line, *whole, task),
        Difference::Json { pointer, value, .. } => claim_of_json(pointer, value, task),
        Difference::Csv { cells, .. } => {
            let mut cells = cells_of_inputs(cells, task.flow);
            cells.retain(|cell| cell.test == CellTest::Equals);
            (!cells.is_empty()).then_some(Claim::CsvRow(cells))
        }
    }
}

fn claim_of_json(pointer: &str, value: &str, task: &Task<'_>) -> Option<Claim> {
    let key = pointer.rsplit('/').next().unwrap_or_default();
    let own = cells_of_inputs(&[(key.into(), value.into())], task.flow).pop();
    let is_whole = |cell: &Cell| cell.test == CellTest::Equals;
    let equals = own.filter(is_whole).map(|cell| cell.value).or_else(|| made_of_inputs(value, task))?;
    let is_record = |name: &str| task.flow.given.iter().any(|it| it.name == name && it.origin == Origin::Record);
    // In a list that grows with each run, the place of a value is another each time.
    let is_in_a_list = pointer.split('/').any(|key| key.parse::<usize>().is_ok());
    let is_escaped = value.contains(['"', '\\', '\n']) || !value.is_ascii();
    if equals.names().into_iter().all(is_record) && is_in_a_list {
        None
    } else if is_in_a_list && !task.is_reset && !is_escaped && value.len() > 2 {
        Some(Claim::Contains(equals))
    } else {
        Some(Claim::JsonValue { pointer: pointer.into(), equals })
    }
}

fn claim_of_line(line: &str, is_whole_file: bool, task: &Task<'_>) -> Option<Claim> {
    // A file that no case removes gains lines.
    let stays_whole = is_whole_file && task.is_reset;
    if let Some(text) = made_of_inputs(line, task) {
        return Some(if stays_whole { Claim::Equals(text) } else { Claim::Contains(text) });
    }
    if stays_whole && is_fixed_message(line) && !task.flow.echoes(line) {
        return Some(Claim::Equals(Template::literal(line)));
    }
    stable_text(line, task.flow).filter(Template::is_templated).map(Claim::Contains)
}

/// Whether a line reads like `done`, and not like an id, a code in capitals or a list.
fn is_fixed_message(line: &str) -> bool {
    let has_lower_case = line.to_uppercase() != line;
    line.len() <= MAX_MESSAGE && has_lower_case && !line.contains(|c: char| c.is_numeric() || c == '[')
}

/// `text` as a template, if it holds the value of an input and nothing that would differ on another run.
fn made_of_inputs(text: &str, task: &Task<'_>) -> Option<Template> {
    let template = task.flow.references.template(text);
    let own = template.render(&Values::new());
    let is_stable =
        !own.contains(|c: char| c.is_ascii_digit()) && !redaction::has_marker(text) && !task.flow.echoes(&own);
    (template.is_templated() && is_stable).then_some(template)
}

/// Whether a file is named like `report-17.pdf`, and so will have another name next time.
fn has_numbered_name(file: &Template) -> bool {
    let path = file.render(&Values::new());
    let name = path.rsplit('/').next().unwrap_or_default();
    let stem = name.split('.').next().unwrap_or_default();
    stem.matches(char::is_numeric).count() > 1
}
