//! The proposer that needs no model: for each way in which a step can fail, what an upgrade may have done to it.
//!
//! A score, from 0 to 1, only orders the guesses. Whether one is right is for the suite to prove.

mod address;
mod fields;
mod fingerprint;
mod insert;
mod openers;
mod options;
pub(crate) mod polish;
mod rank;
mod remove;
mod reorder;
mod retarget;
mod reword;
mod scene;
mod sending;
mod targets;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

pub(crate) use openers::{Ranked, openers};
pub(crate) use scene::{Scene, Sought};
pub(crate) use sending::senders;

use teachreplay_engine::replay::Cause;

use crate::facts::case::CaseRun;
use crate::patches::apply::MAX_TIMEOUT;
use crate::patches::{Patch, Patches, Which};
use weights::timeout as weight;

/// How many guesses of one kind are worth a run.
const PER_KIND: usize = 5;
/// A step that ran out of time is given this many times what it took.
const TIMEOUT_FACTOR: u64 = 4;

#[derive(Clone)]
pub(crate) struct Proposal {
    pub score: f64,
    pub patches: Patches,
}

impl Proposal {
    pub fn of(score: f64, edit: Patch, reason: impl Into<String>) -> Self {
        Self { score, patches: vec![(edit, reason.into())] }
    }
}

/// The guesses for a case that is red, best first.
pub(crate) fn propose(scene: &Scene<'_>, case: &CaseRun) -> Vec<Proposal> {
    let is_done = case.is_done();
    let mut kinds: Vec<Vec<Proposal>> = Vec::new();
    let is_guess = scene.version.is_guessed(scene.failed);
    if !is_done {
        kinds.push(sending::ways_to_the_write(scene, case.cause()));
        kinds.push(sending::ways_to_commit(scene));
    }
    match case.cause() {
        // The page has had no answer, so what it shows says nothing.
        _ if case.unproven_write().is_some() => {}
        // The page says that all is well. No other control may be sought for a task that the app has taken and lost.
        None if !case.is_patched => kinds.push(retarget::other_numbers(scene)),
        // The element was seen, so the fault is in how its target is written.
        Some(Cause::TargetMissing | Cause::TargetAmbiguous) if is_guess => kinds.push(retarget::other_targets(scene)),
        Some(Cause::TargetMissing) => {
            kinds.push(retarget::other_elements(scene));
            kinds.push(retarget::as_in_earlier_step(scene));
            kinds.push(retarget::click_for_hover(scene));
            kinds.push(retarget::revealed_elements(scene));
            kinds.push(retarget::enter_key(scene));
            kinds.push(options::options_as_controls(scene));
            kinds.push(remove::needless_steps(scene, is_done));
            kinds.push(reorder::other_orders(scene));
            kinds.push(unless_an_heir_is_likely(scene, insert::ways_to_the_target(scene)));
            kinds.push(address::other_addresses(scene));
            kinds.push(unless_an_heir_is_likely(scene, fields::new_fields(scene)));
            kinds.push(retarget::previous_click(scene));
        }
        Some(Cause::TargetBlocked) => {
            kinds.push(insert::ways_to_the_target(scene));
            kinds.push(fields::new_fields(scene));
            if !is_guess {
                kinds.push(retarget::enter_key(scene));
                kinds.push(retarget::revealed_elements(scene));
                kinds.push(reorder::other_orders(scene));
                kinds.push(retarget::other_elements(scene));
                kinds.push(remove::needless_steps(scene, is_done));
            }
        }
        Some(Cause::TargetAmbiguous) => kinds.push(retarget::each_match(scene)),
        Some(Cause::OptionMissing) => {
            kinds.push(options::other_options(scene));
            kinds.push(options::options_as_controls(scene));
            if !is_guess {
                kinds.push(retarget::other_elements(scene));
            }
        }
        Some(Cause::NoEffect | Cause::SuccessUnmet) | None => {
            if case.cause().is_some() && case.truth_proves {
                kinds.push(reword::other_conditions(scene, case));
            }
            kinds.push(sending::moved_request(scene, case));
            kinds.push(insert::closing_key(scene));
            kinds.push(retarget::enter_for_second_click(scene));
            if !is_done {
                let factor = factor_if(scene.has_sent_and_gone_on(), weights::answer::AFTER_THE_WRITE);
                kinds.push(scaled(insert::confirmations(scene), factor));
                kinds.push(scaled(fields::new_fields(scene), factor));
                kinds.push(scaled(retarget::other_gestures(scene), factor));
                kinds.push(retarget::other_numbers(scene));
                kinds.push(scaled(retarget::previous_click(scene), factor));
            }
            kinds.push(insert::dialog_in_the_page(scene, is_done));
            kinds.push(remove::needless_steps(scene, is_done));
        }
        Some(Cause::UnexpectedDialog) => {
            kinds.push(insert::answers_to_dialog(scene));
            kinds.push(fields::new_fields(scene));
        }
        Some(Cause::NavigationFailed) if !is_guess && !case.was_cut_short() => {
            kinds.push(address::other_addresses(scene))
        }
        Some(Cause::NavigationFailed | Cause::CommandFailed) => {}
    }
    kinds.push(more_time(scene, case).into_iter().collect());

    let mut proposals = Vec::new();
    for mut kind in kinds {
        sort_best_first(&mut kind);
        proposals.extend(kind.into_iter().take(PER_KIND));
    }
    sort_best_first(&mut proposals);
    proposals
}

/// A missing target that seems to be there under another name needs no new step.
fn unless_an_heir_is_likely(scene: &Scene<'_>, proposals: Vec<Proposal>) -> Vec<Proposal> {
    let best = scene.sought(scene.failed).map_or(0.0, |sought| scene.best_score(&sought, scene.page, None));
    scaled(proposals, factor_if(best >= weights::search::LIKELY, weights::retarget::BESIDE_A_LIKELY_HEIR))
}

fn scaled(mut proposals: Vec<Proposal>, factor: f64) -> Vec<Proposal> {
    for proposal in &mut proposals {
        proposal.score *= factor;
    }
    proposals
}

fn more_time(scene: &Scene<'_>, case: &CaseRun) -> Option<Proposal> {
    if !case.used_up_timeout && !case.was_cut_short() {
        return None;
    }
    let took_ms = case.skill.last_record_of(scene.failed, &case.result.steps)?.duration_ms;
    let step = &scene.version.steps.get(scene.failed)?.written;
    let has_come = match (case.cause()?, step.action.target(), scene.condition_of(scene.failed)) {
        (Cause::TargetMissing, Some(target), _) => scene.page.meant(target, &scene.values).len() == 1,
        (Cause::NoEffect, _, Some(condition)) => scene.page.meets(condition, &scene.values),
        _ => false,
    };
    // On a page that never comes to rest, every failure takes the whole timeout.
    let score = if case.was_cut_short() || has_come { weight::CAME_LATE } else { weight::NEVER_CAME };
    let seconds = took_ms.saturating_mul(TIMEOUT_FACTOR).div_ceil(1000).clamp(2, MAX_TIMEOUT.as_secs());
    let edit = Patch::AdjustTimeout { step: Which::at(scene.failed), timeout: format!("{seconds}s") };
    Some(Proposal::of(score, edit, "the app takes longer here than the step may wait"))
}

/// Those with the same score stay in their order.
fn sort_best_first(proposals: &mut [Proposal]) {
    proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// `points` if `earned`, and otherwise none.
fn points_if(earned: bool, points: f64) -> f64 {
    if earned { points } else { 0.0 }
}

/// `factor` if it `applies`, and otherwise 1.
fn factor_if(applies: bool, factor: f64) -> f64 {
    if applies { factor } else { 1.0 }
}
