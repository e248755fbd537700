//! The figures of the verdict report, computed from a run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::shell::Command;
use teachreplay_engine::{Diagnostic, Template};
use teachreplay_reports::benchmark::{Benchmark, Rate};
use teachreplay_reports::drift::Counts;
use teachreplay_reports::{CaseResult, Replay, Report, Truth, Verdict};

use crate::suite::Expect;
use crate::{Case, Computers, Exit, Run, Settings, Suite, drift};

/// Whether a check refers to an input that the case gives another value than its default.
fn substitutes(case: &Case) -> bool {
    let values = case.values("");
    let checked: BTreeSet<&str> =
        case.spec.truth.iter().flat_map(|check| check.templates()).flat_map(Template::names).collect();
    case.spec
        .skill
        .inputs
        .iter()
        .any(|input| checked.contains(input.name.as_str()) && input.default.as_ref() != values.get(&input.name))
}

fn should_succeed(case: &Case) -> bool {
    case.spec.expect == Expect::Success
}

/// The figures of a run that has given `report`. Skipped cases are not counted.
pub(crate) fn figures(run: &Run, report: &Report, repeat: usize) -> Benchmark {
    let is_counted = |(case, result): &(&Case, &CaseResult)| case.agent.is_none() && result.verdict != Verdict::Skipped;
    let ran = || run.cases().iter().zip(&report.cases).filter(is_counted);
    let rate = |among: fn(&Case, &CaseResult) -> bool, holds: fn(&CaseResult) -> bool| {
        Rate::of(ran().filter(|(case, result)| among(case, result)).map(|(_, result)| holds(result)))
    };
    let passed = |result: &CaseResult| result.verdict == Verdict::Passed;
    let succeeded = |result: &CaseResult| result.replay == Replay::Succeeded && result.verdict == Verdict::Passed;
    let proved = |result: &CaseResult| result.replay == Replay::Succeeded && result.truth == Truth::Held;

    let was_reached = report.summary.errors < report.summary.cases && !report.interrupted;
    let machine = if was_reached { run.computers().next().and_then(machine) } else { None };
    Benchmark {
        repeat,
        correct_verdicts: rate(|_, _| true, passed),
        success_rate: rate(|case, _| should_succeed(case), succeeded),
        parameter_substitution_rate: rate(|case, _| should_succeed(case) && substitutes(case), proved),
        drift_detected: rate(|case, result| result.has_drift && !should_succeed(case), passed),
        drift_tolerated: rate(|case, result| result.has_drift && should_succeed(case), passed),
        machine: machine.unwrap_or_else(|| "unknown".into()),
        browser: report.browser.clone(),
        ..Benchmark::of_results(&report.cases)
    }
}

/// What came of generating drift for a benchmark.
#[derive(Default)]
pub(crate) struct DriftFigures {
    pub counts: Option<Counts>,
    /// Of the write faults that left other data than a plain run does, those that truth caught.
    pub faults_caught: Option<Rate>,
    /// The suites that were left out, because their app is live.
    pub live_suites: Vec<PathBuf>,
    /// A case of which "0 escaped" says nothing: its drift errored, or it was red and so got none.
    pub unmeasured: Option<CaseResult>,
}

/// Generates drift for `suites`, if their own `report` is green. An interruption is noted in that report.
pub(crate) fn generate_drift(
    suites: Vec<Suite>,
    settings: &Settings,
    report: &mut Report,
) -> Result<DriftFigures, Diagnostic> {
    let mut figures = DriftFigures::default();
    if Exit::of(report) != Exit::Success {
        return Ok(figures);
    }
    let (live, own): (Vec<Suite>, Vec<Suite>) =
        suites.into_iter().partition(|suite| settings.live_app(suite).is_some());
    figures.live_suites = live.iter().map(|suite| suite.path().to_owned()).collect();
    if own.is_empty() {
        return Ok(figures);
    }
    let settings = Settings { out: None, is_fenced: true, ..settings.clone() };
    let drifted = drift::study(&own, &drift::Wanted::default(), &settings, |_| {})?.report;
    if drifted.interrupted {
        report.interrupted = true;
        return Ok(figures);
    }
    figures.counts = Some(Counts::of(&drifted.cases));
    figures.faults_caught = Some(teachreplay_reports::drift::faults_caught(&drifted.cases));
    figures.unmeasured = drifted.cases.into_iter().find(|case| case.verdict == Verdict::Error || case.drift.is_none());
    Ok(figures)
}

/// The system and processor of the first of `computers`; for the mock, those of this machine.
fn machine(computers: &Computers) -> Option<String> {
    let local = Computers::named("local", Path::new(".")).ok()?;
    let is_remote = computers.members.first()?.destination().is_some();
    let script = "echo \"$(uname -srm), $(getconf _NPROCESSORS_ONLN) cores$(sed -n 's/^model name[^:]*:/,/p' /proc/cpuinfo | head -n 1)\"";
    let mut computer = if is_remote { computers } else { &local }.open(0, None, Default::default()).ok()?;
    let output = computer.machine.run(&Command::plain(script), Duration::from_secs(10)).ok()?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The commit of the repository that `path` is in.
pub(crate) fn commit(path: &Path) -> Option<String> {
    let folder = if path.is_dir() { path.into() } else { path.parent()?.join(".") };
    let git = std::process::Command::new("git")
        .current_dir(folder)
        .args(["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
        .output();
    git.ok().filter(|git| git.status.success()).map(|git| String::from_utf8_lossy(&git.stdout).trim().into())
}
