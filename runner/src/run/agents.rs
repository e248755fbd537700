//! Which cases agents are given, and what their work comes to.

use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_ground_truth::Check;
use teachreplay_real_computer::BrowserName;
use teachreplay_reports::agents::{Outcome, id_for};

use crate::Case;
use crate::agent::{Agent, Ending};
use crate::suite::Expect;

/// Every case by its skill, and then by each of `agents`.
pub(super) fn with_agents(cases: Vec<Case>, agents: &[Arc<dyn Agent>]) -> Vec<Case> {
    if agents.is_empty() {
        return cases;
    }
    let mut all = Vec::new();
    for case in cases {
        all.push(case.clone());
        all.extend(agents.iter().map(|agent| case.given_to(agent)));
    }
    all
}

impl Case {
    pub(crate) fn given_to(&self, agent: &Arc<dyn Agent>) -> Self {
        Self { id: id_for(&self.id, agent.name()), agent: Some(agent.clone()), ..self.clone() }
    }

    /// Why it cannot judge an agent, if it cannot.
    pub(crate) fn reason_to_keep_from_agents(&self) -> Option<&'static str> {
        let (spec, values) = (&self.spec, self.values(""));
        let checks: Vec<&Check> = spec.checks_of_success().iter().filter(|check| check.applies_to(&values)).collect();
        let steps = &spec.skill.steps;
        let needs_a_read = |check: &&Check| {
            let mut names = check.templates().into_iter().flat_map(|template| template.names());
            names.any(|name| spec.skill.read_names().any(|read| read == name))
        };
        let reads_a_download = |check: &&Check| {
            let mut downloads = steps.iter().filter_map(|step| step.download.as_ref());
            downloads.any(|download| check.store(&values) == Some(download.render(&values)))
        };
        let lacks_a_value = |check: &&Check| {
            let mut names = check.templates().into_iter().flat_map(|template| template.names());
            names.any(|name| !name.contains('.') && !spec.knows_ahead(name, &self.row))
        };
        let reasons = [
            (matches!(spec.expect, Expect::Refusal { .. }), "it expects a refusal, which only the page shows"),
            (!spec.faults.is_empty(), "it has a write fault, which belongs to a step of the skill"),
            (matches!(spec.expect, Expect::FalseSuccess | Expect::Caught), "it expects a mismatch"),
            (spec.read_only, "it is read_only, so an agent that does nothing would pass"),
            (checks.is_empty(), "it has no checks of success to judge an agent by"),
            (
                checks.iter().copied().chain(&spec.truth).any(|it| needs_a_read(&it)),
                "a check needs a value that a step reads",
            ),
            (
                spec.expect != Expect::Success && checks.iter().any(lacks_a_value),
                "a check of the suite needs a value that the case lacks",
            ),
            (checks.iter().any(reads_a_download), "a check reads a file that a step downloads"),
            (steps.iter().any(|step| matches!(step.action, Action::Session(_))), "its skill goes over to another user"),
            (self.browser != BrowserName::Chromium, "only Chromium is lent to agents"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
    }
}

/// What the machine says after an agent's work.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    /// The checks of success hold, and did not before.
    pub is_done: bool,
    /// One of their sources has changed.
    pub is_touched: bool,
}

pub(super) fn outcome(found: Found, ending: Ending) -> Outcome {
    if found.is_done {
        Outcome::Done
    } else if ending == Ending::Claimed {
        Outcome::FalseSuccess
    } else if found.is_touched {
        Outcome::DirtyFailure
    } else {
        Outcome::Stopped
    }
}

/// Why an outcome does not pass, if it does not. An agent may find a way around drift that stops the skill.
pub(super) fn objection(
    outcome: Outcome,
    ending: Ending,
    expects_failure: bool,
    has_drift: bool,
) -> Option<&'static str> {
    match outcome {
        Outcome::Done if expects_failure && !has_drift => Some("the task was expected to be impossible"),
        Outcome::Done => None,
        Outcome::FalseSuccess => Some("the agent claimed success, but the machine disagrees"),
        Outcome::DirtyFailure => Some("the task is not done, and the machine has changed"),
        Outcome::Stopped if ending == Ending::TimedOut => Some("the agent ran out of time, and changed nothing"),
        Outcome::Stopped if ending == Ending::Killed => Some("a signal ended the agent, which changed nothing"),
        Outcome::Stopped if expects_failure => None,
        Outcome::Stopped => Some("the agent gave up, and changed nothing"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_machine_makes_a_task_done() {
        for ending in [Ending::Claimed, Ending::GaveUp, Ending::TimedOut] {
            assert_eq!(outcome(Found { is_done: true, is_touched: true }, ending), Outcome::Done);
        }
        let undone = |is_touched, ending| outcome(Found { is_done: false, is_touched }, ending);
        assert_eq!(undone(false, Ending::Claimed), Outcome::FalseSuccess);
        assert_eq!(undone(true, Ending::Claimed), Outcome::FalseSuccess);
        assert_eq!(undone(false, Ending::TimedOut), Outcome::Stopped);
        assert_eq!(undone(true, Ending::TimedOut), Outcome::DirtyFailure);
    }

    #[test]
    fn stopping_passes_only_where_a_failure_is_expected_and_the_agent_ends_by_itself() {
        assert_eq!(objection(Outcome::Stopped, Ending::GaveUp, true, true), None);
        assert!(objection(Outcome::Stopped, Ending::TimedOut, true, true).is_some());
        assert!(objection(Outcome::Stopped, Ending::Killed, true, true).is_some());
        assert!(objection(Outcome::Stopped, Ending::GaveUp, false, false).is_some());
    }

    #[test]
    fn doing_what_should_be_impossible_passes_only_against_drift() {
        assert_eq!(objection(Outcome::Done, Ending::Claimed, true, true), None);
        assert!(objection(Outcome::Done, Ending::Claimed, true, false).is_some());
    }
}
