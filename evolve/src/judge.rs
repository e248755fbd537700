//! Whether a candidate is better than the skill as it was.

use teachreplay_reports::{CaseResult, Replay, Truth, Verdict, explain};

use crate::candidate::Candidate;
use crate::trial::CaseRun;

/// A candidate may take this many times as long on the cases that passed before, beyond the noise of a short run.
const MAX_SLOWDOWN: f64 = 1.5;
const NOISE_MS: f64 = 250.0;

/// Whether a case passed with the machine's word for it.
pub(crate) fn is_proved(result: &CaseResult) -> bool {
    result.verdict == Verdict::Passed
        && result.replay == Replay::Succeeded
        && result.truth == Truth::Held
        && !result.recovered()
}

/// Why a person has to update this case for the candidate, if so. Such a case is not counted.
pub(crate) fn why_outdated(case: &CaseRun, original: &Candidate, candidate: &Candidate) -> Option<String> {
    let id = &case.result.id;
    let mut is_renumbered = false;
    for (at, origin) in candidate.origins.iter().enumerate() {
        let Some(position) = origin.position else { continue };
        is_renumbered |= position != at;
        if origin.is_guessed
            && let Some(old) = original.skill.steps[position].action.target()
            && case.drifts(old)
        {
            return Some(format!("{id}: its drift names the old target {old}"));
        }
    }
    if is_renumbered && case.counts_steps && case.result.is_red() && !succeeds_unexpectedly(case) {
        return Some(format!("{id}: it names a step by a number that has changed"));
    }
    None
}

fn succeeds_unexpectedly(case: &CaseRun) -> bool {
    !case.should_succeed && case.result.replay == Replay::Succeeded
}

/// How many cases are proved `after` a change, or why that is no better than `before`. Only those that `count` do.
pub(crate) fn compare(
    before: &[CaseRun],
    after: &[CaseRun],
    counts: impl Fn(&CaseRun) -> bool,
) -> Result<usize, String> {
    let mut proved_before = 0;
    let mut proved_after = 0;
    let mut ms_before = 0;
    let mut ms_after = 0;
    for (old, new) in before.iter().zip(after) {
        if !counts(new) {
            continue;
        }
        if is_newly_wrong(old, new) {
            return Err(format!("{} is newly wrong: {}", new.result.id, explain::headline(&new.result)));
        }
        proved_before += usize::from(is_proved(&old.result));
        proved_after += usize::from(is_proved(&new.result));
        if old.result.verdict == Verdict::Passed && old.result.replay == Replay::Succeeded {
            ms_before += old.result.duration_ms;
            ms_after += new.result.duration_ms;
        }
    }
    if proved_after <= proved_before {
        return Err("no more cases pass with their ground truth".into());
    }
    if ms_after as f64 > ms_before as f64 * MAX_SLOWDOWN + NOISE_MS {
        return Err(format!("the cases that passed before take {ms_after} ms, against {ms_before} ms"));
    }
    Ok(proved_after)
}

/// Whether a case has turned red, or is red in a worse way than it was.
fn is_newly_wrong(old: &CaseRun, new: &CaseRun) -> bool {
    let has_new_mismatch = new.result.mismatch.is_some() && old.result.mismatch.is_none();
    new.result.is_red() && (!old.result.is_red() || has_new_mismatch || succeeds_unexpectedly(new))
}
