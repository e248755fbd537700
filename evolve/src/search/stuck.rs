//! Says why the search has come no further. Each sentence rests on what a run has shown.

use teachreplay_engine::replay::Cause;
use teachreplay_reports::Truth;

use super::skill::WhyNot;
use crate::diagnose::{Unfixable, broken_check, why_unfixable};
use crate::facts::case::CaseRun;
use crate::facts::watched::Exploring;
use crate::judge::Attempt;

/// How a search has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// It has tried every guess that was worth a run.
    Exhausted,
    /// Its budget has run out first.
    CutShort,
}

/// `first_own` is the place of the first of this search's patches among those of `furthest`.
pub(super) fn why_stuck(furthest: &Attempt, first_own: usize, effort: Effort) -> WhyNot {
    let own_changes = &furthest.version.candidate.changes[first_own..];
    let patches: Vec<String> = own_changes.iter().map(|change| change.patch.to_string()).collect();
    let way = if patches.is_empty() { String::new() } else { format!(" (it got there with: {})", patches.join("; ")) };
    if let Some(Unfixable::OutgrownTruth(advice)) = why_unfixable(&furthest.case) {
        let reason = format!("{advice}\n  then run evolve again, to prove: {}", patches.join("; "));
        return WhyNot { reason, is_app_broken: false };
    }
    if let Some(Unfixable::RivalWrites(reason)) = why_unfixable(&furthest.case) {
        return WhyNot { reason, is_app_broken: false };
    }
    let case = &furthest.case;
    let is_app_broken = case.result.mismatch.is_some() && !case.is_patched && effort == Effort::Exhausted;
    WhyNot { reason: where_it_stands(furthest, effort) + &way, is_app_broken }
}

fn where_it_stands(Attempt { version, case }: &Attempt, effort: Effort) -> String {
    let at = case.failed_at();
    let values = version.values_at(at, &case.values);
    let subject = version.steps.get(at).map(|step| step.written.action.subject(&values)).unwrap_or_default();
    let step = format!("step {}{}", at + 1, if case.login.is_some() { " of the login" } else { "" });
    let message = case.result.failure.as_ref().map_or("", |failure| &failure.message);
    let explored = &case.seen.explored;
    let has_seen_all = explored.how == Exploring::Everything && explored.is_complete;
    match (case.cause(), effort) {
        (None, _) => why_the_machine_disagrees(case),
        (Some(Cause::SuccessUnmet), _) if case.result.truth == Truth::Broken => {
            format!("every step worked, but neither [success] nor ground truth holds{}", broken_check(case))
        }
        (Some(Cause::SuccessUnmet), Effort::CutShort) => message.into(),
        (Some(Cause::SuccessUnmet), Effort::Exhausted) => format!("{message}, and no other condition was proved"),
        (Some(Cause::TargetMissing), Effort::CutShort) => format!("{step}: nothing has been found for {subject}"),
        (Some(_), Effort::CutShort) => format!("{step}: {message}"),
        (Some(Cause::TargetMissing), _) if has_seen_all => format!(
            "{step}: nothing on the page, or behind what could be opened, takes the place of {subject}; \
             the feature may have been removed"
        ),
        (Some(Cause::TargetMissing), _) => {
            format!("{step}: nothing that was tried takes the place of {subject}; not all of the page was explored")
        }
        (Some(Cause::NavigationFailed), _) => {
            format!("{step}: {message}, and no link leads to a page that takes its place")
        }
        (Some(_), _) => format!("{step}: {message}, and no guess got past that"),
    }
}

fn why_the_machine_disagrees(case: &CaseRun) -> String {
    let unsent = case.seen.typed.iter().find(|typed| case.seen.knows_requests && !case.seen.is_carried(typed));
    let cause = match unsent {
        Some(typed) => format!(": no write has carried what step {} typed", typed.at + 1),
        None if case.is_patched => ": the app loses the write, or a guess is wrong".into(),
        None => ", and no other element does better for a step that counts".into(),
    };
    format!("every step works and the machine disagrees{}{cause}", broken_check(case))
}
