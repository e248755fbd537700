//! The verdict report of `teachreplay bench`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::drift::Counts;
use crate::text::{aligned, one_line};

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
        let count = answers.iter().filter(|holds| **holds).count();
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
}

impl Benchmark {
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
        format!("\n{}", aligned(&self.rows(computer), |_| anstyle::Style::new()))
    }
}
