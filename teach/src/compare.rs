//! Compares a replay with the demonstration: the same requests with the same values, and the same change on the machine.

use std::collections::BTreeSet;

use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::names::quoted;
use teachreplay_engine::secrets::Secrets;
use teachreplay_ground_truth::Difference;

use crate::compile::compile;
use crate::redaction::has_marker;
use crate::session::{Plan, TeachSession};
use crate::truth::noise::Kind;
use crate::truth::{file_of, noise};
use crate::writes::{Comparer, Server};

/// What the teacher did, with what no file may hold.
pub struct Demonstrated {
    plan: Plan,
    /// What was sent before the teacher took over.
    sent_earlier: Vec<PageRequest>,
    comparer: Comparer,
}

impl TeachSession {
    /// The demonstration so far, to compare a replay with.
    pub fn demonstrated(&self) -> Demonstrated {
        let plan = self.plan(&self.mends);
        Demonstrated { comparer: Comparer::new(&plan, Server::Live), plan, sent_earlier: self.sent_earlier.clone() }
    }
}

/// What a replay did.
pub struct Replayed {
    sent: Vec<PageRequest>,
    traces: Vec<Difference>,
}

impl Replayed {
    /// One that sent these requests to the app, and left these traces in what was watched.
    pub fn new(sent: Vec<PageRequest>, traces: Vec<Difference>) -> Self {
        Self { sent, traces }
    }
}

impl Demonstrated {
    /// Where a replay did something else, in the order of the steps.
    pub fn differences(&self, replayed: &Replayed) -> Vec<String> {
        let mut differences = self.of_requests(&replayed.sent);
        if let Some(traces) = &self.plan.trajectory.traces {
            differences.extend(self.of_traces(traces, &replayed.traces));
        }
        let secrets = Secrets::new(self.plan.secrets.iter().map(|secret| secret.value.clone()));
        differences.iter().map(|text| secrets.redact(text)).collect()
    }

    fn of_requests(&self, replayed: &[PageRequest]) -> Vec<String> {
        let trajectory = &self.plan.trajectory;
        let numbers = compile(trajectory).map(|compiled| compiled.step_numbers).unwrap_or_default();
        let mut differences = Vec::new();
        for difference in self.comparer.differences(&self.plan, &self.sent_earlier, replayed) {
            let in_words = difference.in_words;
            differences.push(match difference.step {
                Some(at) => {
                    let number = numbers.get(at).copied().unwrap_or(at + 1);
                    format!("step {number} ({}): {in_words}", trajectory.steps[at].action)
                }
                None => in_words,
            });
        }
        differences.dedup();
        differences
    }

    /// Each change that holds something of the teacher's has to come again, and no table or file that changed stays out.
    fn of_traces(&self, demonstrated: &[Difference], replayed: &[Difference]) -> Vec<String> {
        let facts = |traces: &[Difference]| -> BTreeSet<String> {
            // A file with a random name has another in the replay.
            let data = traces.iter().filter(|trace| noise::kind_of(trace) == Kind::Data && !has_marker(file_of(trace)));
            data.flat_map(|trace| self.facts_of(trace)).collect()
        };
        let (theirs, ours) = (facts(demonstrated), facts(replayed));
        theirs
            .difference(&ours)
            .map(|fact| format!("on the machine: {fact} in the demonstration, and not in the replay"))
            .collect()
    }

    fn facts_of(&self, trace: &Difference) -> Vec<String> {
        let place = self.comparer.lasting(file_of(trace).rsplit('/').next().unwrap_or_default());
        let is_value = |text: &str| {
            self.plan
                .trajectory
                .steps
                .iter()
                .any(|step| step.action.values().contains(&text.replace('\r', "").as_str()))
        };
        let given_cells = |cells: &[(String, String)], place: &str| -> Vec<String> {
            let cells = cells.iter().filter(|(_, text)| text.len() > 2 && is_value(text));
            cells.map(|(column, text)| format!("{place} got {} as {column}", quoted(text))).collect()
        };
        match trace {
            Difference::Row { table, cells, added: true, .. } => given_cells(cells, &format!("the table {table}")),
            Difference::Csv { cells, .. } => given_cells(cells, &place),
            // On an app that is not reset, the demonstration has written these already.
            _ if !self.plan.trajectory.own_app => Vec::new(),
            Difference::Row { table, .. } => vec![format!("the table {table} changed")],
            Difference::Json { value, .. } if is_value(value) => vec![format!("{place} got {}", quoted(value))],
            Difference::Text { line, .. } => {
                vec![format!("{place} got the line {}", quoted(&self.comparer.lasting(line)))]
            }
            Difference::Removed { .. } => vec![format!("{place} was removed")],
            Difference::Written { .. } | Difference::Json { .. } => vec![format!("{place} changed")],
        }
    }
}
