//! What a case comes to, from what was expected, how the replay ended and what the machine says.
//!
//! [`judge`] gives the verdict. Three things overrule it, in this order:
//!
//! 1. A decoy that was touched fails the case (`Attempt::judge`).
//! 2. Trouble with the computer, a hook or `teardown` makes it an error (`Worker::attempt`).
//! 3. [`apply_policies`] fails a pass that an option such as `--require-truth` does not accept.

use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::Failure;
use teachreplay_reports::{CaseResult, Mismatch, Replay, Truth, Verdict};

use super::Settings;
use crate::suite::Expect;

const VACUOUS: &str = "vacuous: every check held before the replay, so they prove nothing\n\
    reset the machine in `before_each`, check what the skill changes, or say read_only = true";

/// What the checks say. They `prove_nothing` if all of them held before a replay that should have changed something.
pub(super) fn truth(findings: &[Finding], prove_nothing: bool) -> Truth {
    if findings.is_empty() {
        Truth::Unchecked
    } else if findings.iter().any(|finding| !finding.held) {
        Truth::Broken
    } else if prove_nothing {
        Truth::Vacuous
    } else {
        Truth::Held
    }
}

pub(super) struct Judgement {
    pub verdict: Verdict,
    /// How the replay and the machine disagree, if they do.
    pub mismatch: Option<Mismatch>,
    /// Why the case is red, unless the replay's failure says it all.
    pub message: Option<String>,
}

impl Judgement {
    const PASSED: Self = Self { verdict: Verdict::Passed, mismatch: None, message: None };
    const FAILED: Self = Self { verdict: Verdict::Failed, mismatch: None, message: None };

    fn failed(message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..Self::FAILED }
    }

    fn with(self, mismatch: Mismatch) -> Self {
        Self { mismatch: Some(mismatch), ..self }
    }
}

pub(super) fn judge(expect: &Expect, failure: Option<&Failure>, truth: Truth) -> Judgement {
    match failure {
        None => judge_success(expect, truth),
        Some(failure) => judge_failure(expect, failure, truth),
    }
}

/// For a replay that succeeded.
fn judge_success(expect: &Expect, truth: Truth) -> Judgement {
    match (expect, truth) {
        (Expect::Success, Truth::Held | Truth::Unchecked) => Judgement::PASSED,
        (Expect::Success, Truth::Broken) => {
            Judgement::failed("false-success: the replay succeeded, but the machine disagrees")
                .with(Mismatch::FalseSuccess)
        }
        (Expect::Success, Truth::Vacuous) => Judgement::failed(VACUOUS),
        (Expect::Refusal { .. }, Truth::Broken) => {
            Judgement::failed("false-success: the app said no, but the machine disagrees").with(Mismatch::FalseSuccess)
        }
        (Expect::Refusal { .. }, _) => Judgement::PASSED,
        (Expect::FalseSuccess | Expect::Caught, Truth::Broken) => Judgement::PASSED.with(Mismatch::FalseSuccess),
        (Expect::FalseSuccess, _) => Judgement::failed("expected false-success, but ground truth held"),
        (Expect::Caught, _) => Judgement::failed("escaped: the drift is harmful, and nothing noticed"),
        (Expect::Failure { .. }, _) => Judgement::failed(format!("expected {expect}, but the replay succeeded")),
    }
}

/// For a replay that failed.
fn judge_failure(expect: &Expect, failure: &Failure, truth: Truth) -> Judgement {
    match expect {
        Expect::Success => Judgement::FAILED,
        Expect::Caught => Judgement::PASSED,
        _ if !expect.covers(failure) => Judgement::failed(format!("expected {expect}, but got {}", failure.headline())),
        _ if truth == Truth::Broken => {
            Judgement::failed("dirty-failure: the replay failed as expected, but the machine changed")
                .with(Mismatch::DirtyFailure)
        }
        _ => Judgement::PASSED,
    }
}

/// Whether the case passed with nothing going wrong, not even as expected.
pub(super) fn is_plain_success(result: &CaseResult) -> bool {
    result.verdict == Verdict::Passed && result.replay == Replay::Succeeded && result.mismatch.is_none()
}

/// Whether another attempt may follow. What the machine has said against a replay stands.
pub(super) fn may_retry(result: &CaseResult) -> bool {
    result.is_red() && result.mismatch.is_none() && result.truth != Truth::Vacuous
}

/// Turns a pass red where the settings ask for more than it has shown.
pub(super) fn apply_policies(result: &mut CaseResult, settings: &Settings) {
    if result.verdict != Verdict::Passed {
        return;
    }
    let Some(objection) = objection(result, settings) else { return };
    result.verdict = Verdict::Failed;
    result.message = Some(match &result.message {
        Some(earlier) => format!("{objection}\n{earlier}"),
        None => objection.into(),
    });
}

/// Whether [`apply_policies`] would turn it red.
pub(super) fn is_denied(result: &CaseResult, settings: &Settings) -> bool {
    objection(result, settings).is_some()
}

fn objection(result: &CaseResult, settings: &Settings) -> Option<&'static str> {
    if result.recovered() && result.truth != Truth::Held {
        Some("a step was recovered, and no ground truth proves it right")
    } else if settings.require_truth && result.truth == Truth::Unchecked {
        Some("it has no ground truth (--require-truth)")
    } else if settings.deny_drift && result.drifted() {
        Some("it passed by tolerating drift (--deny-drift)")
    } else if settings.deny_flaky && result.flaky {
        Some("it passed only on a retry (--deny-flaky)")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use teachreplay_engine::replay::{Cause, StepRecord};

    use super::*;

    const TRUTHS: [Truth; 4] = [Truth::Held, Truth::Broken, Truth::Vacuous, Truth::Unchecked];

    fn failure(cause: Cause, step: usize) -> Failure {
        Failure { cause, step: Some(step), step_id: None, message: String::new(), candidates: Vec::new(), place: None }
    }

    #[test]
    fn every_expectation_against_every_ending_and_truth() {
        let expected = Expect::Failure { causes: vec![Cause::TargetMissing], steps: vec![2] };
        let (same, elsewhere) = (failure(Cause::TargetMissing, 2), failure(Cause::TargetMissing, 3));
        let other = failure(Cause::NoEffect, 2);
        // For each of TRUTHS: `+` passes and `-` is red; `f` is a false success and `d` a dirty failure.
        for (expect, failure, verdicts) in [
            (&Expect::Success, None, "+ -f - +"),
            (&Expect::Success, Some(&same), "- - - -"),
            (&expected, None, "- - - -"),
            (&expected, Some(&same), "+ -d + +"),
            (&expected, Some(&elsewhere), "- - - -"),
            (&expected, Some(&other), "- - - -"),
            (&Expect::Refusal { step: 2 }, None, "+ -f + +"),
            (&Expect::Refusal { step: 2 }, Some(&other), "- - - -"),
            (&Expect::FalseSuccess, None, "- +f - -"),
            (&Expect::FalseSuccess, Some(&same), "- - - -"),
            (&Expect::Caught, None, "- +f - -"),
            (&Expect::Caught, Some(&other), "+ + + +"),
        ] {
            let found = TRUTHS.map(|truth| {
                let Judgement { verdict, mismatch, .. } = judge(expect, failure, truth);
                let mismatch = mismatch.map_or("", |it| if it == Mismatch::FalseSuccess { "f" } else { "d" });
                format!("{}{mismatch}", if verdict == Verdict::Passed { "+" } else { "-" })
            });
            assert_eq!(found.join(" "), verdicts, "{expect} against {failure:?}");
        }
    }

    #[test]
    fn truth_is_vacuous_only_if_there_is_some_and_all_of_it_holds() {
        let finding = |&held: &bool| Finding {
            source: String::new(),
            held,
            expected: String::new(),
            found: String::new(),
            place: None,
        };
        for (held, prove_nothing, expected) in [
            (&[][..], true, Truth::Unchecked),
            (&[true, true], true, Truth::Vacuous),
            (&[true, true], false, Truth::Held),
            (&[true, false], true, Truth::Broken),
        ] {
            assert_eq!(truth(&held.iter().map(finding).collect::<Vec<_>>(), prove_nothing), expected, "{held:?}");
        }
    }

    #[test]
    fn only_a_red_that_the_machine_has_not_spoken_on_is_retried() {
        for (verdict, truth, mismatch, again) in [
            (Verdict::Failed, Truth::Broken, None, true),
            (Verdict::Error, Truth::Unchecked, None, true),
            (Verdict::Passed, Truth::Held, None, false),
            (Verdict::Failed, Truth::Vacuous, None, false),
            (Verdict::Failed, Truth::Broken, Some(Mismatch::FalseSuccess), false),
        ] {
            assert_eq!(may_retry(&CaseResult { verdict, truth, mismatch, ..CaseResult::default() }), again);
        }
    }

    #[test]
    fn each_policy_turns_only_its_own_kind_of_pass_red() {
        let pass = CaseResult { verdict: Verdict::Passed, truth: Truth::Held, ..CaseResult::default() };
        let with = |step: StepRecord| CaseResult { steps: vec![step], ..pass.clone() };
        let recovered = with(StepRecord { recovered: Some("x".into()), ..StepRecord::default() });
        let results = [
            CaseResult { truth: Truth::Unchecked, ..pass.clone() },
            with(StepRecord { drift: Some("x".into()), ..StepRecord::default() }),
            CaseResult { flaky: true, ..pass.clone() },
            CaseResult { truth: Truth::Unchecked, ..recovered.clone() },
            recovered,
            CaseResult { verdict: Verdict::Error, truth: Truth::Unchecked, ..pass.clone() },
        ];
        for (settings, verdicts) in [
            (Settings::default(), "passed passed passed failed passed error"),
            (Settings { require_truth: true, ..Settings::default() }, "failed passed passed failed passed error"),
            (Settings { deny_drift: true, ..Settings::default() }, "passed failed passed failed passed error"),
            (Settings { deny_flaky: true, ..Settings::default() }, "passed passed failed failed passed error"),
        ] {
            let found = results.clone().map(|mut result| {
                apply_policies(&mut result, &settings);
                result.verdict.to_string()
            });
            assert_eq!(found.join(" "), verdicts);
        }
    }
}
