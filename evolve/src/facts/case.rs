//! A case that has run.

use std::sync::Arc;

use teachreplay_engine::Values;
use teachreplay_engine::computer::{PageRequest, Unfinished};
use teachreplay_engine::finding::Finding;
use teachreplay_engine::model::{Skill, Step, Target};
use teachreplay_engine::replay::{Cause, Failure, Lacking, Reason};
use teachreplay_engine::secrets::Secrets;
use teachreplay_reports::{CaseResult, Replay, Truth, Verdict};

use crate::facts::sent::{Doubt, Hold, Write};
use crate::facts::watched::Watched;

/// A case that has run, and what it saw. Begin with [`CaseRun::new`], and set what is known.
#[derive(Clone, Debug)]
pub struct CaseRun {
    /// The skill that it replayed last: its own, or a login that failed.
    pub skill: Arc<Skill>,
    /// If that is a login, its position among those of its suite.
    pub login: Option<usize>,
    /// What it came to.
    pub result: CaseResult,
    /// What lies behind its failure.
    pub reason: Option<Reason>,
    /// What the step that failed was waiting for, if it had acted.
    pub lacking: Option<Lacking>,
    /// Whether a patch has changed a file of its skill.
    pub(crate) is_patched: bool,
    /// Whether the step that failed took all the time that it had.
    pub used_up_timeout: bool,
    /// Whether it should succeed.
    pub should_succeed: bool,
    /// Whether it has ground truth.
    pub has_truth: bool,
    /// Whether that truth holds only once the skill has done its task. That of a read-only case may hold anyway.
    pub truth_proves: bool,
    /// The targets that its drift spells out, as a file writes them.
    pub drift_targets: Vec<String>,
    /// Whether it names steps by their numbers.
    pub counts_steps: bool,
    /// Its inputs and vars.
    pub values: Values,
    /// The names of those for which another case of the skill has another value.
    pub varied: Vec<String>,
    /// What must reach no file and no model.
    pub secrets: Secrets,
    /// Its pages.
    pub seen: Watched,
}

/// The position, from 0, of the step that failed; one past the last for `[success]`. The `[success]` of a used skill
/// belongs to its last step.
pub(crate) fn failed_at(skill: &Skill, failure: &Failure) -> usize {
    let is_its = |step: &Step| step.used_success_spans().any(|span| Some(span.place()) == failure.place);
    skill.position_of_failure(failure).or_else(|| skill.steps.iter().position(is_its)).unwrap_or(skill.steps.len())
}

impl CaseRun {
    /// A case that should succeed, and has ground truth that proves it.
    pub fn new(skill: Arc<Skill>, result: CaseResult) -> Self {
        Self {
            skill,
            login: None,
            result,
            reason: None,
            lacking: None,
            is_patched: false,
            used_up_timeout: false,
            should_succeed: true,
            has_truth: true,
            truth_proves: true,
            drift_targets: Vec::new(),
            counts_steps: false,
            values: Values::new(),
            varied: Vec::new(),
            secrets: Secrets::default(),
            seen: Watched::default(),
        }
    }

    /// See [`failed_at`]. It is one past the last step if nothing failed.
    pub(crate) fn failed_at(&self) -> usize {
        self.result.failure.as_ref().map_or(self.skill.steps.len(), |failure| failed_at(&self.skill, failure))
    }

    /// Its first write that no reset takes back. Logging in is none: that is a login's write, or one with a secret
    /// ahead of every guess.
    pub(crate) fn wrote_for_good(&self) -> Option<&PageRequest> {
        let logs_in = |at: usize, request: &PageRequest| {
            let is_as_taught = self.seen.first_change.is_none_or(|first| at < first);
            (self.login.is_some() || is_as_taught) && !self.secrets.find_in(&request.body).is_empty()
        };
        let mut sent = self.seen.lasting_writes().filter(|(_, request)| !request.held_back);
        sent.find(|(at, request)| !logs_in(*at, request)).map(|(_, request)| request)
    }

    /// The lasting write that was held back where the case has stopped. One that it got past, such as a counter's, is none.
    pub(crate) fn missed_write(&self) -> Option<&PageRequest> {
        let mut held = self.seen.lasting_writes().filter(|(_, request)| request.held_back);
        held.find(|(at, _)| self.has_stopped_at(*at)).map(|(_, request)| request)
    }

    /// The write that was held back there because nothing shows that it is the task's own.
    pub(crate) fn unproven_write(&self) -> Option<(&Write, Doubt)> {
        let has_sent_another = |at: usize| self.seen.sent_writes().any(|write| write.at == at && !write.is_repeated);
        let is_in_the_way = |write: &&Write| self.has_stopped_at(write.at) && !has_sent_another(write.at);
        self.seen.writes.iter().rev().filter(is_in_the_way).find_map(|write| match write.hold {
            Some(Hold::Unproven(doubt)) => Some((write, doubt)),
            _ => None,
        })
    }

    /// Whether it is red, and no step that acts has worked since the one at `at`.
    fn has_stopped_at(&self, at: usize) -> bool {
        let has_gone_on = self.seen.before.range(at + 1..self.failed_at().max(at + 1)).next().is_some();
        self.result.is_red() && (self.result.failure.is_none() || !has_gone_on)
    }

    /// The position of its last step with a `sends`, if those are judged and it has no truth.
    pub(crate) fn last_sender(&self) -> Option<usize> {
        let last = self.skill.steps.iter().rposition(|step| step.sends.is_some());
        last.filter(|_| !self.has_truth && self.seen.knows_requests)
    }

    /// Whether its task is done: by its truth, or where it has none, by its `sends`.
    pub(crate) fn is_done(&self) -> bool {
        let Some(last) = self.last_sender() else {
            return self.truth_proves && (self.result.truth == Truth::Held || !self.outgrown_checks().is_empty());
        };
        self.failed_at() > last || (self.failed_at() == last && self.lacking == Some(Lacking::Then))
    }

    /// Whether it has passed with the machine's word for it, or else with that of its `sends`.
    pub(crate) fn is_proved(&self) -> bool {
        let result = &self.result;
        let has_evidence = result.truth == Truth::Held || self.last_sender().is_some();
        result.verdict == Verdict::Passed && result.replay == Replay::Succeeded && !result.recovered() && has_evidence
    }

    /// The `changes` checks that alone keep it red, if they only have to ignore more tables or columns.
    pub(crate) fn outgrown_checks(&self) -> Vec<&Finding> {
        let broken: Vec<&Finding> = self.result.checks.iter().filter(|check| !check.held).collect();
        let are_all_outgrown = broken.iter().all(|check| !check.ignore_to_hold.is_empty());
        if are_all_outgrown && self.should_succeed { broken } else { Vec::new() }
    }

    /// A request's method and address, fit to be shown.
    pub(crate) fn shown(&self, request: &PageRequest) -> String {
        self.secrets.redact(&format!("{} {}", request.method, request.address()))
    }

    pub(crate) fn cause(&self) -> Option<Cause> {
        self.result.failure.as_ref().map(|failure| failure.cause)
    }

    /// Whether a page was still loading, or a command still running, when the time was up.
    pub(crate) fn was_cut_short(&self) -> bool {
        matches!(self.reason, Some(Reason::StillLoading | Reason::Command(Unfinished::TimedOut)))
    }

    /// Whether its drift spells out this very target.
    pub(crate) fn drifts(&self, target: &Target) -> bool {
        self.drift_targets.contains(&target.to_string())
    }
}
