//! What a case comes to, from what was expected, how the replay ended and what the machine says.

use teachreplay_engine::replay::Failure;
use teachreplay_reports::{CaseResult, Mismatch, Truth, Verdict};

use super::Settings;
use crate::suite::Expect;

/// What the checks say, from whether each held before the replay, if it could be read then, and after it.
/// `must_change` is set for a replay that succeeded and should have left a trace.
pub(super) fn truth(before: &[Option<bool>], after: &[bool], must_change: bool) -> Truth {
    if after.is_empty() {
        Truth::Unchecked
    } else if after.contains(&false) {
        Truth::Broken
    } else if must_change && before.iter().all(|held| *held == Some(true)) {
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
            (&Expect::FalseSuccess, None, "- +f - -"),
            (&Expect::FalseSuccess, Some(&same), "- - - -"),
            (&Expect::Caught, None, "- +f - -"),
            (&Expect::Caught, Some(&other), "+ + + +"),
        ] {
            let found = TRUTHS.map(|truth| {
                let (mismatch, judged) = judge(expect, failure, truth);
                let mismatch = mismatch.map_or("", |it| if it == Mismatch::FalseSuccess { "f" } else { "d" });
                format!("{}{mismatch}", if judged.is_ok() { "+" } else { "-" })
            });
            assert_eq!(found.join(" "), verdicts, "{expect} against {failure:?}");
        }
    }

    #[test]
    fn truth_is_vacuous_only_if_all_of_it_held_before_a_replay_that_should_change_it() {
        for (before, after, must_change, expected) in [
            (&[][..], &[][..], true, Truth::Unchecked),
            (&[Some(true), Some(true)], &[true, true], true, Truth::Vacuous),
            (&[Some(true), Some(true)], &[true, true], false, Truth::Held),
            (&[Some(true), Some(false)], &[true, true], true, Truth::Held),
            (&[Some(true), None], &[true, true], true, Truth::Held),
            (&[Some(true), Some(true)], &[true, false], true, Truth::Broken),
        ] {
            assert_eq!(truth(before, after, must_change), expected, "{before:?} to {after:?}");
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
