//! Proposes ground truth from what a task left on the machine: checks on the rows and files that hold the inputs.
//!
//! `rows` and `files` say what can be checked of each change. Sessions, logs and the like, which `noise` knows, are
//! checked only for an input that reached nothing else.

mod check;
mod files;
pub(crate) mod noise;
mod rows;

pub use check::ProposedCheck;

use teachreplay_ground_truth::{Difference, ServerAddress, WatchedServer};

use crate::compile::{Flow, Origin};
use crate::redaction;
use noise::Kind;

/// The most checks that are proposed.
const MAX_CHECKS: usize = 20;

/// The truth that is proposed for a suite.
#[derive(Clone, Debug, Default)]
pub struct ProposedTruth {
    /// They hold for any values of the inputs.
    pub checks: Vec<ProposedCheck>,
    /// The files that the task made.
    pub created: Vec<String>,
    /// The files that it changed or removed, and that a check reads.
    pub changed: Vec<String>,
    /// Likewise the SQLite databases.
    pub databases: Vec<String>,
    /// The inputs that no check looks for.
    pub unchecked: Vec<String>,
    /// The tables that have changed, and are too large to tell how.
    pub unread_tables: Vec<String>,
}

/// What is known of the task beside its traces.
pub(crate) struct Task<'a> {
    pub flow: &'a Flow,
    /// The labels of the boxes that it checked or unchecked.
    pub boxes: Vec<&'a str>,
    /// Whether each case will begin with the data that the task began with.
    pub is_reset: bool,
}

/// The checks for `traces` that look for one of these inputs, each given with its name and its value.
pub fn checks_of_inputs<'a>(
    traces: &[Difference],
    inputs: impl Iterator<Item = (&'a str, &'a str)>,
) -> Vec<ProposedCheck> {
    let mut flow = Flow::default();
    for (name, value) in inputs {
        flow.add(name, value, Origin::Typed);
    }
    let mut checks = propose_truth(traces, &Task { flow: &flow, boxes: Vec::new(), is_reset: true }).checks;
    checks.retain(|check| !check.inputs().is_empty());
    checks
}

/// The checks for `traces`, with references in place of the inputs' values.
pub(crate) fn propose_truth(traces: &[Difference], task: &Task<'_>) -> ProposedTruth {
    let mut traces = traces.to_vec();
    redaction::remove_tokens(&mut traces, &|text| task.flow.references.holds(text));
    let unread_tables = traces.iter().filter_map(unread_table).map(Into::into).collect();
    traces.retain(|trace| !is_behind_a_token(trace) && unread_table(trace).is_none());
    let of_kind =
        |kind: Kind| -> Vec<Difference> { traces.iter().filter(|it| noise::kind_of(it) == kind).cloned().collect() };
    let (data, logs) = (of_kind(Kind::Data), of_kind(Kind::Log));

    let mut truth = ProposedTruth { unread_tables, ..ProposedTruth::default() };
    truth.add(files::checks(&data, task));
    truth.add(rows::checks(&data, task));
    truth.add_for_other_inputs(rows::weaker_checks(&data, task), task.flow);
    truth.add_for_other_inputs([files::checks(&logs, task), rows::checks(&logs, task)].concat(), task.flow);
    truth.add(files::whole_file_checks(&traces, &truth.checks, task));
    if truth.checks.is_empty() {
        truth.add(rows::any_change(&data));
    }
    truth.checks.truncate(MAX_CHECKS);
    truth.note_files(&traces, task.flow);
    let inputs =
        task.flow.given.iter().filter(|given| matches!(given.origin, Origin::Typed | Origin::Option | Origin::File));
    truth.unchecked = inputs.map(|given| given.name.clone()).filter(|name| !truth.looks_for(name)).collect();
    truth
}

impl ProposedTruth {
    /// The environment variables that its checks take the URLs of databases from.
    pub fn variables(&self) -> Vec<String> {
        let mut variables = Vec::new();
        for server in self.checks.iter().filter_map(ProposedCheck::server) {
            if let ServerAddress::Variable(name) = server.address
                && !variables.contains(&name)
            {
                variables.push(name);
            }
        }
        variables
    }

    fn looks_for(&self, input: &str) -> bool {
        self.checks.iter().any(|check| check.inputs().contains(&input) || check.follows(input))
    }

    fn add(&mut self, checks: Vec<ProposedCheck>) {
        for check in checks {
            if !self.checks.contains(&check) {
                self.checks.push(check);
            }
        }
    }

    /// Adds those of `checks` that look for an input which no check does yet. A user's name is in every log.
    fn add_for_other_inputs(&mut self, checks: Vec<ProposedCheck>, flow: &Flow) {
        let is_user_name = |name: &str| flow.given.iter().any(|it| it.name == name && it.origin == Origin::UserName);
        let is_news =
            |check: &ProposedCheck| check.inputs().iter().any(|name| !self.looks_for(name) && !is_user_name(name));
        let Some(first) = checks.iter().find(|check| is_news(check)) else { return };
        let (same_place, others) = checks.iter().cloned().partition(|check| check.reads_what(first));
        self.add(same_place);
        self.add_for_other_inputs(others, flow);
    }

    /// Notes what a reset has to undo.
    fn note_files(&mut self, traces: &[Difference], flow: &Flow) {
        for trace in traces.iter().filter(|trace| WatchedServer::parse(file_of(trace)).is_none()) {
            let file = flow.references.template(file_of(trace));
            let is_checked = self.checks.iter().any(|check| check.file.to_string() == file.to_string());
            let list = match trace {
                Difference::Written { new: true, .. } if is_checked => &mut self.created,
                Difference::Written { .. } | Difference::Removed { .. } if is_checked && !file.is_templated() => {
                    &mut self.changed
                }
                Difference::Row { .. } if is_checked => &mut self.databases,
                _ => continue,
            };
            if !list.contains(&file.to_string()) {
                list.push(file.to_string());
            }
        }
    }
}

pub(crate) fn file_of(trace: &Difference) -> &str {
    match trace {
        Difference::Written { file, .. }
        | Difference::Removed { file }
        | Difference::Text { file, .. }
        | Difference::Json { file, .. }
        | Difference::Csv { file, .. }
        | Difference::Row { file, .. } => file,
    }
}

/// The table of a trace that says no more than that it has changed.
fn unread_table(trace: &Difference) -> Option<&str> {
    match trace {
        Difference::Row { table, cells, .. } if cells.is_empty() && noise::kind_of(trace) == Kind::Data => Some(table),
        _ => None,
    }
}

/// Whether the way to a trace leads through a token, which will be another next time.
fn is_behind_a_token(trace: &Difference) -> bool {
    let inside_the_file = match trace {
        Difference::Json { pointer, .. } => redaction::has_marker(pointer),
        Difference::Csv { cells, .. } => cells.iter().any(|(column, _)| redaction::has_marker(column)),
        Difference::Written { .. } | Difference::Removed { .. } | Difference::Text { .. } | Difference::Row { .. } => {
            false
        }
    };
    inside_the_file || redaction::has_marker(file_of(trace))
}
