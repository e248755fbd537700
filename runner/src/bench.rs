//! The figures of the verdict report, computed from a run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use teachreplay_engine::Template;
use teachreplay_engine::shell::Command;
use teachreplay_reports::benchmark::{Benchmark, Rate, Timing};
use teachreplay_reports::{CaseResult, Mismatch, Replay, Report, Truth, Verdict};

use crate::computers::Member;
use crate::run::repeat::unrepeated;
use crate::suite::Expect;
use crate::{Case, Computers};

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

/// The figures of `report`, whose results are those of `cases`.
pub(crate) fn figures(cases: &[Case], report: &Report, repeat: usize) -> Benchmark {
    let ran = || cases.iter().zip(&report.cases).filter(|(_, result)| result.verdict != Verdict::Skipped);
    let rate = |among: &dyn Fn(&Case) -> bool, test: fn(&CaseResult) -> bool| {
        Rate::of(ran().filter(|(case, _)| among(case)).map(|(_, result)| test(result)))
    };
    let passed = |result: &CaseResult| result.verdict == Verdict::Passed;
    let proved = |result: &CaseResult| result.replay == Replay::Succeeded && result.truth == Truth::Held;
    let should_succeed = |case: &Case| case.spec.expect == Expect::Success;
    let drifted = |case: &Case| !case.spec.drift.is_empty() || case.spec.tags.iter().any(|tag| tag == "drift");
    let steps = || ran().flat_map(|(_, result)| &result.steps);
    let mut verdicts: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
    ran().for_each(|(_, result)| verdicts.entry(unrepeated(&result.id)).or_default().push(result));
    let by_action = |action: &String| {
        (action.clone(), Timing::of(steps().filter(|step| step.action == *action).map(|step| step.duration_ms)))
    };
    Benchmark {
        repeat,
        correct_verdicts: rate(&|_| true, passed),
        success_rate: rate(&should_succeed, |result| {
            result.replay == Replay::Succeeded && result.verdict == Verdict::Passed
        }),
        parameter_substitution_rate: rate(&|case| should_succeed(case) && substitutes(case), proved),
        drift_detected: rate(&|case| drifted(case) && !should_succeed(case), passed),
        drift_tolerated: rate(&|case| drifted(case) && should_succeed(case), passed),
        false_successes: ran().filter(|(_, result)| result.mismatch == Some(Mismatch::FalseSuccess)).count(),
        truth_mismatches: report.summary.truth_mismatches,
        flaky_cases: verdicts
            .values()
            .filter(|all| all.iter().any(|result| result.flaky || result.verdict != all[0].verdict))
            .count(),
        step: Timing::of(steps().map(|step| step.duration_ms)),
        replay: Timing::of(
            ran()
                .filter(|(_, it)| !it.steps.is_empty())
                .map(|(_, it)| it.steps.iter().map(|step| step.duration_ms).sum()),
        ),
        actions: steps().map(|step| &step.action).collect::<BTreeSet<_>>().into_iter().map(by_action).collect(),
        browser: report.browser.clone(),
        ..Benchmark::default()
    }
}

/// The system and processor of the first of `computers`; for the mock, those of this machine.
pub(crate) fn machine(computers: &Computers) -> Option<String> {
    let local = Member::Real { address: teachreplay_real_computer::Address::Local, browser: None };
    let member = computers.members.first().filter(|member| member.destination().is_some()).unwrap_or(&local);
    let script = "echo \"$(uname -srm), $(getconf _NPROCESSORS_ONLN) cores$(sed -n 's/^model name[^:]*:/,/p' /proc/cpuinfo | head -n 1)\"";
    let output = member
        .open(None, Default::default())
        .ok()?
        .machine
        .run(&Command::plain(script), Duration::from_secs(10))
        .ok()?;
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
