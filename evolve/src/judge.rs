//! Whether a candidate is better than the skill as it was.

use teachreplay_reports::{CaseResult, Replay, Truth, Verdict, explain};

use crate::Observed;
use crate::edit::Candidate;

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
pub(crate) fn outdated(case: &Observed, original: &Candidate, candidate: &Candidate) -> Option<String> {
    let retargeted =
        candidate.origins.iter().zip(&candidate.guessed).filter_map(|(origin, guessed)| origin.filter(|_| *guessed));
    let mut old_targets = retargeted.filter_map(|at| original.skill.steps[at].action.target());
    if let Some(old) = old_targets.find(|old| case.drift_targets.contains(&old.to_string())) {
        return Some(format!("{}: its drift names the old target {old}", case.result.id));
    }
    let renumbered = candidate.origins.iter().enumerate().any(|(at, origin)| origin.is_some_and(|origin| origin != at));
    let still_fails = case.should_succeed || case.result.replay != Replay::Succeeded;
    (renumbered && case.counts_steps && still_fails && case.result.is_red())
        .then(|| format!("{}: it names a step by a number that has changed", case.result.id))
}

/// How many cases are proved now, or why the candidate is no better. `counted` says which cases count.
pub(crate) fn compare(
    before: &[Observed],
    after: &[Observed],
    counted: impl Fn(&Observed) -> bool,
) -> Result<usize, String> {
    let pairs =
        || before.iter().zip(after).filter(|(_, new)| counted(new)).map(|(old, new)| (old, &old.result, &new.result));
    for (case, old, new) in pairs() {
        let lies = new.mismatch.is_some() && new.is_red() && old.mismatch.is_none();
        if new.is_red() && (!old.is_red() || lies || (!case.should_succeed && new.replay == Replay::Succeeded)) {
            return Err(format!("{} is newly wrong: {}", new.id, explain::headline(new)));
        }
    }
    let (was, is) =
        (pairs().filter(|(_, old, _)| is_proved(old)).count(), pairs().filter(|(.., new)| is_proved(new)).count());
    if is <= was {
        return Err("no more cases pass with their ground truth".into());
    }
    let passed = || pairs().filter(|(_, old, _)| old.verdict == Verdict::Passed && old.replay == Replay::Succeeded);
    let (took, takes): (u64, u64) =
        (passed().map(|(_, old, _)| old.duration_ms).sum(), passed().map(|(.., new)| new.duration_ms).sum());
    if takes as f64 > took as f64 * MAX_SLOWDOWN + NOISE_MS {
        return Err(format!("the cases that passed before take {takes} ms, against {took} ms"));
    }
    Ok(is)
}
