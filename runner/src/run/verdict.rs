//! What a case comes to, from what was expected, how the replay ended and what the machine says.

use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::Failure;
use teachreplay_ground_truth::Baseline;
use teachreplay_reports::{CaseResult, Mismatch, Truth, Verdict};

use super::Settings;
use crate::suite::Expect;

/// What the checks say. `must_change` is set for a replay that succeeded and should have left a trace.
pub(super) fn truth(before: &[Option<Baseline>], after: &[Finding], must_change: bool) -> Truth {
    if after.is_empty() {
        Truth::Unchecked
    } else if after.iter().any(|finding| !finding.held) {
        Truth::Broken
    } else if must_change && before.iter().all(|baseline| baseline.as_ref().is_some_and(|baseline| baseline.held)) {
        Truth::Vacuous
    } else {
        Truth::Held
    }
}

/// The mismatch between replay and machine, and, if the case is not as expected, why not.
pub(super) fn judge(
    expect: &Expect,
    failure: Option<&Failure>,
    truth: Truth,
) -> (Option<Mismatch>, Result<(), Option<String>>) {
    let wrong = |why: String| Err(Some(why));
    match (expect, failure, truth) {
        (Expect::Success, None, Truth::Held | Truth::Unchecked) => (None, Ok(())),
        (Expect::Success, None, Truth::Broken) => (
            Some(Mismatch::FalseSuccess),
            wrong("false-success: the replay succeeded, but the machine disagrees".into()),
        ),
        (Expect::Success, None, Truth::Vacuous) => {
            let fix = "reset the machine in `before_each`, check what the skill changes, or say read_only = true";
            (None, wrong(format!("vacuous: every check held before the replay, so they prove nothing\n{fix}")))
        }
        (Expect::Success, Some(_), _) => (None, Err(None)),
        (Expect::Caught, Some(_), _) => (None, Ok(())),
        (Expect::FalseSuccess | Expect::Caught, None, Truth::Broken) => (Some(Mismatch::FalseSuccess), Ok(())),
        (Expect::Caught, None, _) => (None, wrong("escaped: the drift is harmful, and nothing noticed".into())),
        (Expect::FalseSuccess, None, _) => (None, wrong("expected false-success, but ground truth held".into())),
        (Expect::Failure { .. }, None, _) => (None, wrong(format!("expected {expect}, but the replay succeeded"))),
        (_, Some(failure), _) if !expect.covers(failure) => {
            (None, wrong(format!("expected {expect}, but got {}", failure.headline())))
        }
        (_, Some(_), Truth::Broken) => (
            Some(Mismatch::DirtyFailure),
            wrong("dirty-failure: the replay failed as expected, but the machine changed".into()),
        ),
        (_, Some(_), _) => (None, Ok(())),
    }
}

/// Whether another attempt may follow. What the machine has said against a replay stands.
pub(super) fn may_retry(result: &CaseResult) -> bool {
    result.is_red() && result.mismatch.is_none() && result.truth != Truth::Vacuous
}

/// Turns a pass red where the settings ask for more than it has shown.
pub(super) fn apply_policies(result: &mut CaseResult, settings: &Settings) {
    let objections = [
        (
            result.recovered() && result.truth != Truth::Held,
            "a step was recovered, and no ground truth proves it right",
        ),
        (settings.require_truth && result.truth == Truth::Unchecked, "it has no ground truth (--require-truth)"),
        (settings.deny_drift && result.drifted(), "it passed by tolerating drift (--deny-drift)"),
        (settings.deny_flaky && result.flaky, "it passed only on a retry (--deny-flaky)"),
    ];
    if let Some((_, why)) = objections.iter().find(|(objects, _)| *objects && result.verdict == Verdict::Passed) {
        result.verdict = Verdict::Failed;
        result.message = Some(result.message.iter().fold(why.to_string(), |why, earlier| format!("{why}\n{earlier}")));
    }
}
