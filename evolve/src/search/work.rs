//! What can be done next with a lead.

use teachreplay_engine::replay::{Cause, Reason};

use crate::facts::watched::Exploring;
use crate::guesses::Proposal;
use crate::guesses::weights::search as weight;
use crate::judge::Attempt;
use crate::patches::candidate::Version;

pub(super) enum Work {
    Try(Proposal),
    /// Try one again, as this version, which sends a write that was held back.
    Send(Proposal, Box<Version>),
    /// Run the lead again as it is, and explore the page where it fails.
    Explore(Exploring),
    /// Run it again with its whole timeouts.
    Wait,
}

/// What can be learnt by running a lead again as it is, each with a score.
pub(super) fn second_looks(Attempt { version, case }: &Attempt) -> Vec<(f64, Work)> {
    let mut looks = Vec::new();
    if case.unproven_write().is_some() {
        return looks;
    }
    let (explored, has_more) = (case.seen.explored.how, case.seen.explored.has_more);
    let is_taught = !version.is_guessed(case.failed_at());
    let has_unsaved_values = !case.seen.unsaved(&case.seen.end.url).is_empty();
    match case.cause() {
        _ if case.seen.explored.has_lost_the_form && has_more => {
            looks.push((weight::LIKELY, Work::Explore(Exploring::UntilLikely)));
        }
        Some(Cause::TargetMissing | Cause::TargetBlocked) if is_taught && explored == Exploring::UntilLikely => {
            looks.push((weight::EXPLORE_EVERYTHING, Work::Explore(Exploring::Everything)));
        }
        Some(Cause::TargetMissing | Cause::TargetBlocked) if explored == Exploring::Everything && has_more => {
            looks.push((weight::EXPLORE_THE_REST, Work::Explore(Exploring::Everything)));
        }
        Some(Cause::NoEffect | Cause::SuccessUnmet) | None if has_unsaved_values && !case.seen.explored.has_begun => {
            looks.push((weight::LIKELY, Work::Explore(Exploring::UntilLikely)));
        }
        Some(Cause::TargetMissing | Cause::NavigationFailed | Cause::OptionMissing)
            if is_taught && explored == Exploring::No =>
        {
            looks.push((weight::LIKELY, Work::Explore(Exploring::UntilLikely)));
        }
        Some(Cause::TargetBlocked) if is_taught && explored == Exploring::No => {
            looks.push((weight::EXPLORE_FOR_BLOCKED_TARGET, Work::Explore(Exploring::UntilLikely)))
        }
        // A message may have come and gone while the step waited out its timeout.
        Some(Cause::NoEffect | Cause::SuccessUnmet)
            if case.reason != Some(Reason::OutOfPatience) && case.seen.knows_requests && case.used_up_timeout =>
        {
            looks.push((weight::LOOK_FOR_PASSING_MESSAGE, Work::Explore(Exploring::UntilLikely)));
        }
        _ => {}
    }
    if case.reason == Some(Reason::OutOfPatience) && !version.candidate.changes.is_empty() {
        looks.push((weight::WAIT_OUT_TIMEOUTS, Work::Wait));
    }
    looks
}
