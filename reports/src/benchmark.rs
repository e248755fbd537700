//! The verdict report of `teachreplay bench`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::agents::{self, Figures};
use crate::drift::Counts;
use crate::repeats::{self, unrepeated};
use crate::text::{aligned, one_line};
use crate::{CaseResult, Mismatch};

/// How many of how many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Rate {
    /// Those for which it holds.
    pub count: usize,
    /// Those that it was asked of.
    pub total: usize,
    /// The first over the second; none where there were none.
    pub rate: Option<f64>,
}

impl Rate {
    /// The share of `true` among `answers`.
    pub fn of(answers: impl Iterator<Item = bool>) -> Self {
        let answers: Vec<bool> = answers.collect();
        let total = answers.len();
        Self::new(answers.iter().filter(|holds| **holds).count(), total)
    }

    fn sum(rates: impl Iterator<Item = Self>) -> Self {
        let add = |sum: Self, rate: Self| {
            Self::new(sum.count.saturating_add(rate.count), sum.total.saturating_add(rate.total))
        };
        rates.fold(Self::default(), add)
    }

    fn new(count: usize, total: usize) -> Self {
        Self { count, total, rate: (total > 0).then(|| count as f64 / total as f64) }
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Rounded down, so that only all of them make 100%.
        match (self.count * 1000).checked_div(self.total) {
            Some(permille) => write!(f, "{}/{} ({}%)", self.count, self.total, permille as f64 / 10.0),
            None => f.write_str("no such case"),
        }
    }
}

/// The spread of some times, by nearest rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[allow(missing_docs)]
pub struct Timing {
    pub samples: usize,
    pub median_ms: u64,
    pub p95_ms: u64,
}

impl Timing {
    /// Of these times in milliseconds.
    pub fn of(times: impl Iterator<Item = u64>) -> Self {
        let mut times: Vec<u64> = times.collect();
        times.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100);
            if rank == 0 { 0 } else { times[rank - 1] }
        };
        Self { samples: times.len(), median_ms: percentile(50), p95_ms: percentile(95) }
    }
}

/// Figures that are computed from a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Benchmark {
    /// How often each case ran.
    pub repeat: usize,
    /// Of the cases that ran, those that passed.
    pub correct_verdicts: Rate,
    /// Of those that should succeed, those that did, with their truth held.
    pub success_rate: Rate,
    /// Of those that should succeed with values other than the defaults, those whose truth shows such a value.
    pub parameter_substitution_rate: Rate,
    /// Of those with drift that should not succeed, those that failed as they should.
    pub drift_detected: Rate,
    /// Of those with drift that should succeed, those that did.
    pub drift_tolerated: Rate,
    /// Replays that succeeded against the machine's word.
    pub false_successes: usize,
    /// Those, and the failures that left the machine changed.
    pub truth_mismatches: usize,
    /// Cases that needed a retry, or whose verdict differs between repeats.
    pub flaky_cases: usize,
    /// Per step.
    pub step: Timing,
    /// Per replay: the sum of its steps.
    pub replay: Timing,
    /// Per step, for each action.
    pub actions: BTreeMap<String, Timing>,
    /// What came of generated drift, unless that was left out.
    pub generated_drift: Option<Counts>,
    /// Of the generated write faults that left other data than a plain run does, those that ground truth caught.
    pub write_faults_caught: Option<Rate>,
    /// The system and processor that the cases ran on.
    pub machine: String,
    /// The browser's name and version.
    pub browser: Option<String>,
    /// The commit that the suites are at, with `-dirty` if they have changes.
    pub commit: Option<String>,
    /// One for each agent.
    pub agents: Vec<Figures>,
    /// The same figures for the replay, on the cases that agents were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<Figures>,
}

/// How many cases passed only on a retry, or have different verdicts in their repeats.
fn count_flaky(results: &[&CaseResult]) -> usize {
    let mut flaky: BTreeSet<&str> = results.iter().filter(|it| it.flaky).map(|it| unrepeated(&it.id)).collect();
    flaky.extend(repeats::differing(results.iter().copied()).iter().map(|case| case.id));
    flaky.len()
}

impl Benchmark {
    /// With the figures that follow from results alone.
    pub fn of_results(cases: &[CaseResult]) -> Self {
        let replays: Vec<&CaseResult> = cases.iter().filter(|result| result.agent.is_none()).collect();
        let mut step_times: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for step in replays.iter().flat_map(|result| &result.steps).filter(|step| !step.is_group()) {
            step_times.entry(&step.action).or_default().push(step.duration_ms);
        }
        let with_steps = replays.iter().filter(|result| !result.steps.is_empty());
        Self {
            false_successes: replays.iter().filter(|result| result.mismatch == Some(Mismatch::FalseSuccess)).count(),
            truth_mismatches: replays.iter().filter(|result| result.mismatch.is_some()).count(),
            flaky_cases: count_flaky(&replays),
            step: Timing::of(step_times.values().flatten().copied()),
            replay: Timing::of(with_steps.map(|result| result.time_of_steps())),
            actions: step_times
                .into_iter()
                .map(|(action, times)| (action.into(), Timing::of(times.into_iter())))
                .collect(),
            agents: Figures::of_agents(cases),
            skill: Figures::of_replay(cases),
            ..Self::default()
        }
    }

    /// The figures of a run whose `parts` have these `cases` together.
    pub(crate) fn of_parts(parts: &[&Self], cases: &[CaseResult]) -> Self {
        let sum = |rate: fn(&Self) -> Rate| Rate::sum(parts.iter().map(|part| rate(part)));
        let machines: BTreeSet<&str> = parts.iter().map(|part| part.machine.as_str()).collect();
        let faults: Vec<Rate> = parts.iter().filter_map(|part| part.write_faults_caught).collect();
        Self {
            repeat: parts.iter().map(|part| part.repeat).max().unwrap_or(1),
            correct_verdicts: sum(|it| it.correct_verdicts),
            success_rate: sum(|it| it.success_rate),
            parameter_substitution_rate: sum(|it| it.parameter_substitution_rate),
            drift_detected: sum(|it| it.drift_detected),
            drift_tolerated: sum(|it| it.drift_tolerated),
            generated_drift: parts.iter().filter_map(|part| part.generated_drift).reduce(Counts::plus),
            write_faults_caught: (!faults.is_empty()).then(|| Rate::sum(faults.into_iter())),
            machine: Vec::from_iter(machines).join("; "),
            browser: parts.iter().find_map(|part| part.browser.clone()),
            commit: parts.iter().find_map(|part| part.commit.clone()),
            ..Self::of_results(cases)
        }
    }

    /// The replay and then each agent, or nothing where there are no agents.
    pub(crate) fn side_by_side(&self) -> Vec<&Figures> {
        self.skill.iter().chain(&self.agents).collect()
    }

    /// The figures as a table, with its header.
    pub fn rows(&self, computer: &str) -> Vec<Vec<String>> {
        let timing =
            |time: &Timing| format!("median {} ms, p95 {} ms ({} samples)", time.median_ms, time.p95_ms, time.samples);
        let or_none = |text: &Option<String>| text.clone().unwrap_or_else(|| "none".into());
        let figures = [
            ("figure", "value".into()),
            ("correct verdicts", self.correct_verdicts.to_string()),
            ("success rate", self.success_rate.to_string()),
            ("parameter substitution", self.parameter_substitution_rate.to_string()),
            ("drift detected", self.drift_detected.to_string()),
            ("drift tolerated", self.drift_tolerated.to_string()),
            ("false successes", self.false_successes.to_string()),
            ("truth mismatches", self.truth_mismatches.to_string()),
            ("flaky cases", self.flaky_cases.to_string()),
            ("generated drift", self.generated_drift.map_or_else(|| "not run".into(), |counts| counts.to_string())),
            ("write faults caught", self.write_faults_caught.map_or_else(|| "not run".into(), |rate| rate.to_string())),
            ("time per replay", timing(&self.replay)),
            ("time per step", timing(&self.step)),
            ("repeats", self.repeat.to_string()),
            ("computer", computer.into()),
            ("machine", self.machine.clone()),
            ("browser", or_none(&self.browser)),
            ("commit", or_none(&self.commit)),
        ];
        figures.into_iter().map(|(name, value)| vec![name.into(), one_line(&value)]).collect()
    }

    /// The table for a terminal.
    pub fn terminal(&self, computer: &str) -> String {
        let tables = [self.rows(computer), agents::rows(&self.side_by_side())];
        let shown = tables.iter().filter(|rows| !rows.is_empty());
        shown.map(|rows| format!("\n{}", aligned(rows, |_| anstyle::Style::new()))).collect()
    }
}
