//! Agents beside the replay: what each case came to, and the figures of each agent.

mod comparison;
mod statistics;

pub(crate) use comparison::compare;

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::benchmark::{Rate, Timing};
use crate::model::words;
use crate::repeats::unrepeated;
use crate::text::one_line;
use crate::{CaseResult, Mismatch, Replay, Verdict};
use statistics::Tally;

/// The action of the step that stands for an agent's work.
pub const AGENT_STEP: &str = "agent";
/// What the figures of the skill's own replay are called. No agent may have this name.
pub const REPLAY: &str = "replay";

words! {
    /// What the work of an agent comes to.
    Outcome {
        /// The checks of success hold, and did not before.
        Done = "done",
        /// They do not, and it claimed so.
        FalseSuccess = "false-success",
        /// It did not claim so, and their sources are as before.
        #[default]
        Stopped = "stopped",
        /// It did not claim so, and a source has changed.
        DirtyFailure = "dirty-failure",
    }
}

/// The id that a case has where an agent does it.
pub fn id_for(case_id: &str, agent: &str) -> String {
    format!("{case_id} [{agent}]")
}

/// The id of the case that a result is of, without its agent and its repeat.
fn case_of(result: &CaseResult) -> &str {
    let id = unrepeated(&result.id);
    result.agent.as_ref().and_then(|agent| id.strip_suffix(&id_for("", agent))).unwrap_or(id)
}

/// A share of passes, with the range in which the share on other such cases is likely to lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Estimate {
    /// As measured.
    #[serde(flatten)]
    pub measured: Rate,
    /// The lower and the upper end of its 95% interval. The repeats of a case count as far as they differ.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    fn of(results: &[&CaseResult]) -> Self {
        let tallies = Vec::from_iter(tallies(results).into_values());
        Self {
            measured: Rate::of(results.iter().map(|result| passed(result))),
            interval: statistics::interval(&tallies),
        }
    }

    fn interval_in_words(&self) -> String {
        let percent = |share: f64| share * 100.0;
        self.interval.map_or_else(|| "none".into(), |[low, high]| format!("{:.0}–{:.0}%", percent(low), percent(high)))
    }
}

/// The figures of one agent, or of the replay on the same cases. Skipped cases and errors are not in its rates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Figures {
    /// As `--agent` gave it.
    pub name: String,
    /// How many runs had that outcome.
    pub done: usize,
    /// How many runs had that outcome.
    #[serde(rename = "false-success")]
    pub false_success: usize,
    /// How many runs had that outcome.
    pub stopped: usize,
    /// How many runs had that outcome.
    #[serde(rename = "dirty-failure")]
    pub dirty_failure: usize,
    /// How many runs got no outcome, because of the computer or of a command that could not start.
    pub errors: usize,
    /// How many of the runs that it stopped in were right to.
    pub stopped_rightly: usize,
    /// How many runs did not pass, and left the machine changed.
    pub damage: usize,
    /// Of its runs, those that passed.
    pub success_rate: Estimate,
    /// The same, of the cases with no drift.
    pub without_drift: Estimate,
    /// The same, of the cases with drift.
    pub with_drift: Estimate,
    /// Of its cases, those that passed in all repeats.
    pub every_repeat: Rate,
    /// The median time of a run, from the first page on.
    pub duration_ms: u64,
    /// The same, of the cases with no drift.
    pub duration_without_drift_ms: u64,
    /// The same, of the cases with drift.
    pub duration_with_drift_ms: u64,
}

fn passed(result: &CaseResult) -> bool {
    result.verdict == Verdict::Passed
}

fn has_verdict(result: &CaseResult) -> bool {
    matches!(result.verdict, Verdict::Passed | Verdict::Failed)
}

/// By the id of the case.
fn tallies<'a>(results: &[&'a CaseResult]) -> BTreeMap<&'a str, Tally> {
    let mut by_case: BTreeMap<&str, Tally> = BTreeMap::new();
    for result in results {
        by_case.entry(case_of(result)).or_default().add(passed(result));
    }
    by_case
}

/// A replay is told in the same words as an agent.
fn outcome_of(result: &CaseResult) -> Outcome {
    match (result.outcome, result.mismatch, result.replay) {
        (Some(outcome), ..) => outcome,
        (None, Some(Mismatch::DirtyFailure), _) => Outcome::DirtyFailure,
        (None, _, Replay::Succeeded) if result.truth == crate::Truth::Held => Outcome::Done,
        (None, _, Replay::Succeeded) => Outcome::FalseSuccess,
        (None, ..) => Outcome::Stopped,
    }
}

fn median_time(results: &[&CaseResult]) -> u64 {
    Timing::of(results.iter().map(|result| result.time_of_steps())).median_ms
}

impl Figures {
    fn of(name: &str, all: &[&CaseResult]) -> Self {
        let runs: Vec<&CaseResult> = all.iter().copied().filter(|result| has_verdict(result)).collect();
        let count = |test: &dyn Fn(&CaseResult) -> bool| runs.iter().filter(|result| test(result)).count();
        let with_outcome = |outcome| count(&|result| outcome_of(result) == outcome);
        let (drifted, plain): (Vec<&CaseResult>, Vec<&CaseResult>) = runs.iter().partition(|result| result.has_drift);
        Self {
            name: name.into(),
            done: with_outcome(Outcome::Done),
            false_success: with_outcome(Outcome::FalseSuccess),
            stopped: with_outcome(Outcome::Stopped),
            dirty_failure: with_outcome(Outcome::DirtyFailure),
            errors: all.iter().filter(|result| result.verdict == Verdict::Error).count(),
            stopped_rightly: count(&|result| outcome_of(result) == Outcome::Stopped && passed(result)),
            damage: count(&|result| {
                !passed(result) && (!result.difference.is_empty() || outcome_of(result) == Outcome::DirtyFailure)
            }),
            success_rate: Estimate::of(&runs),
            without_drift: Estimate::of(&plain),
            with_drift: Estimate::of(&drifted),
            every_repeat: Rate::of(tallies(&runs).values().map(Tally::has_always_passed)),
            duration_ms: median_time(&runs),
            duration_without_drift_ms: median_time(&plain),
            duration_with_drift_ms: median_time(&drifted),
        }
    }

    /// Those of each agent among `cases`, in the order in which they first come.
    pub fn of_agents(cases: &[CaseResult]) -> Vec<Self> {
        by_agent(cases).into_iter().map(|(name, results)| Self::of(name, &results)).collect()
    }

    /// Those of the replay, on the cases that an agent was given. `None` if there are no agents.
    pub fn of_replay(cases: &[CaseResult]) -> Option<Self> {
        let of_agents = cases.iter().filter(|result| result.agent.is_some());
        of_agents.clone().next()?;
        let given: HashSet<&str> = of_agents.filter(|result| result.verdict != Verdict::Skipped).map(case_of).collect();
        let own = cases.iter().filter(|result| result.agent.is_none() && given.contains(case_of(result)));
        Some(Self::of(REPLAY, &Vec::from_iter(own)))
    }
}

fn by_agent(cases: &[CaseResult]) -> Vec<(&str, Vec<&CaseResult>)> {
    let mut all: Vec<(&str, Vec<&CaseResult>)> = Vec::new();
    for result in cases {
        let Some(agent) = result.agent.as_deref() else { continue };
        match all.iter_mut().find(|(name, _)| *name == agent) {
            Some((_, results)) => results.push(result),
            None => all.push((agent, vec![result])),
        }
    }
    all
}

/// A column for each, and a header. It is empty where there are none.
pub(crate) fn rows(all: &[&Figures]) -> Vec<Vec<String>> {
    fn time(ms: u64, of: &Estimate) -> String {
        if of.measured.total == 0 { "none".into() } else { format!("{:.2} s", ms as f64 / 1000.0) }
    }
    type Cell = fn(&Figures) -> String;
    let lines: [(&str, Cell); 15] = [
        ("", |it| one_line(&it.name)),
        ("success", |it| it.success_rate.measured.to_string()),
        ("95% interval", |it| it.success_rate.interval_in_words()),
        ("without drift", |it| it.without_drift.measured.to_string()),
        ("with drift", |it| it.with_drift.measured.to_string()),
        ("passed every repeat", |it| it.every_repeat.to_string()),
        ("done", |it| it.done.to_string()),
        ("stopped, of which rightly", |it| format!("{}, {}", it.stopped, it.stopped_rightly)),
        ("false successes", |it| it.false_success.to_string()),
        ("dirty failures", |it| it.dirty_failure.to_string()),
        ("damage", |it| it.damage.to_string()),
        ("errors", |it| it.errors.to_string()),
        ("median time", |it| time(it.duration_ms, &it.success_rate)),
        ("time without drift", |it| time(it.duration_without_drift_ms, &it.without_drift)),
        ("time with drift", |it| time(it.duration_with_drift_ms, &it.with_drift)),
    ];
    let row =
        |(label, cell): (&str, Cell)| std::iter::once(label.into()).chain(all.iter().map(|it| cell(it))).collect();
    if all.is_empty() { Vec::new() } else { lines.into_iter().map(row).collect() }
}
