//! What a case comes to, from what was expected, how the replay ended and what the machine says.
//!
//! [`judge`] gives the verdict. These overrule it, in this order:
//!
//! 1. An expected failure that an error page explains, and a decoy that was touched, fail the case. See `Attempt::judge`
//!    in `attempt/judging.rs`.
//! 2. Trouble makes it an error: with the computer, a hook or `teardown`, or an expected failure that has tested nothing,
//!    as where the app is down or the login has ended (the `require_` functions). See `Worker::attempt` in `attempt.rs`.
//! 3. [`apply_policies`] fails a pass that an option such as `--require-truth` does not accept.

use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::{Cause, Failure, LastAnswer};
use teachreplay_ground_truth::Novelty;
use teachreplay_reports::{CaseResult, Mismatch, Replay, Truth, Verdict};

use super::Settings;
use crate::suite::Expect;

const ALL_HELD: &str = "vacuous: every check held before the replay, so they prove nothing\n\
    reset the machine in `before_each`, check what the skill changes, or say read_only = true";
const VALUES_HELD: &str = "vacuous: every check that looks for one of the case's values held before the replay\n\
    reset the machine in `before_each`, or put {{unique}} into an input";
const UNKNOWN_PAST: &str = "unchecked: its checks need a value that a step reads, and may have found an old record\n\
    put {{unique}} into an input and look for that too";

/// The statuses with which an app sends its own form back.
const FORM_SENT_BACK: [u16; 3] = [400, 409, 422];

/// What the checks say. Their `novelty` is given where the replay should have changed something.
pub(super) fn truth(findings: &[Finding], novelty: Option<Novelty>) -> Truth {
    match novelty {
        _ if findings.is_empty() => Truth::Unchecked,
        _ if findings.iter().any(|finding| !finding.held) => Truth::Broken,
        Some(Novelty::AllHeld | Novelty::ValuesHeld) => Truth::Vacuous,
        Some(Novelty::Unknown) => Truth::Unchecked,
        Some(Novelty::New) | None => Truth::Held,
    }
}

/// Why checks that hold prove nothing, if they do not.
pub(super) fn doubt(findings: &[Finding], novelty: Option<Novelty>) -> Option<&'static str> {
    match novelty.filter(|_| !findings.is_empty() && findings.iter().all(|finding| finding.held))? {
        Novelty::AllHeld => Some(ALL_HELD),
        Novelty::ValuesHeld => Some(VALUES_HELD),
        Novelty::Unknown => Some(UNKNOWN_PAST),
        Novelty::New => None,
    }
}

/// What else than the app's behaviour explains a failure, if something does. Anything is missing from an error page.
pub(super) fn other_explanation(cause: Cause, answer: LastAnswer) -> Option<String> {
    let is_about_target = matches!(cause, Cause::TargetMissing | Cause::TargetBlocked | Cause::TargetAmbiguous);
    let is_about_page =
        is_about_target || matches!(cause, Cause::OptionMissing | Cause::NoEffect | Cause::SuccessUnmet);
    match answer.status {
        Some(status @ 500..) if is_about_page => Some(format!("on an error page (status {status})")),
        Some(status @ 400..) if is_about_target && !FORM_SENT_BACK.contains(&status) => {
            Some(format!("on an error page (status {status})"))
        }
        _ if is_about_target && answer.met_server_error => {
            Some("after the app had answered with a server error".into())
        }
        _ => None,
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

/// For a replay that has failed after a write fault. That fault tests the checks, and so they alone judge it.
pub(super) fn judge_fault_that_showed(failure: &Failure, truth: Truth) -> Judgement {
    match truth {
        Truth::Broken => Judgement::PASSED.with(Mismatch::FalseSuccess),
        _ => Judgement::failed(format!("escaped: only the page noticed the write fault, at {}", failure.headline())),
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
        (Expect::Success, Truth::Vacuous) => Judgement::FAILED,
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
    } else if settings.require_truth && result.truth == Truth::Unchecked && result.unchecked.is_none() {
        Some("it has no ground truth (--require-truth)\nadd a check, or say why there is none: unchecked = \"…\"")
    } else if settings.deny_drift && result.drifted() {
        Some("it passed by tolerating drift (--deny-drift)")
    } else if settings.deny_page_errors && !result.page_errors.is_empty() {
        Some("a page threw an exception (--deny-page-errors)")
    } else if settings.deny_flaky && result.flaky {
        Some("it passed only on a retry (--deny-flaky)")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use teachreplay_engine::replay::StepRecord;

    use super::*;

    const TRUTHS: [Truth; 4] = [Truth::Held, Truth::Broken, Truth::Vacuous, Truth::Unchecked];

    fn failure(cause: Cause, step: usize) -> Failure {
        Failure {
            cause,
            step: Some(step),
            inner_step: None,
            round: None,
            step_id: None,
            message: String::new(),
            candidates: Vec::new(),
            place: None,
        }
    }

    #[test]
    fn every_expectation_against_every_ending_and_truth() {
        let expected = Expect::Failure { causes: vec![Cause::TargetMissing], steps: vec!["2".into()] };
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
            (&Expect::Refusal { step: "2".into() }, None, "+ -f + +"),
            (&Expect::Refusal { step: "2".into() }, Some(&other), "- - - -"),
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
            lists_differences: false,
            ignore_to_hold: Vec::new(),
            remark: None,
            place: None,
        };
        for (held, novelty, expected) in [
            (&[][..], Some(Novelty::AllHeld), Truth::Unchecked),
            (&[true, true], Some(Novelty::AllHeld), Truth::Vacuous),
            (&[true, true], Some(Novelty::ValuesHeld), Truth::Vacuous),
            (&[true, true], Some(Novelty::Unknown), Truth::Unchecked),
            (&[true, true], None, Truth::Held),
            (&[true, false], Some(Novelty::AllHeld), Truth::Broken),
        ] {
            assert_eq!(truth(&held.iter().map(finding).collect::<Vec<_>>(), novelty), expected, "{held:?}");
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
