//! The proposer that needs no model. It ranks the failing page's elements by role, name, neighbours and order, and
//! leaves out those that other steps mean.
//!
//! A score only orders the guesses. Whether one is right is for the suite to prove.

mod insert;
mod reorder;
mod retarget;
mod scene;

use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Cause, Failure};

use crate::candidate::MAX_TIMEOUT;
use crate::patch::{Patch, Proposal, Which};
use crate::trial::CaseRun;
use scene::Scene;

/// How many guesses of one kind are worth a run.
const PER_KIND: usize = 4;
/// A step that ran out of time is given this many times what it took.
const TIMEOUT_FACTOR: u64 = 4;

/// The guesses for a case that failed, best first.
pub(crate) fn propose(skill: &Skill, case: &CaseRun, failure: &Failure) -> Vec<Proposal> {
    let scene = Scene::new(skill, case);
    let mut proposals = Vec::new();
    match failure.cause {
        Cause::TargetMissing => {
            proposals.extend(best_few(retarget::other_elements(&scene)));
            proposals.extend(reorder::other_orders(&scene));
            proposals.extend(best_few(insert::ways_to_the_target(&scene)));
        }
        Cause::TargetBlocked => {
            proposals.extend(best_few(insert::ways_to_the_target(&scene)));
            proposals.extend(reorder::other_orders(&scene));
            proposals.extend(best_few(retarget::other_elements(&scene)));
        }
        Cause::TargetAmbiguous => proposals.extend(best_few(retarget::each_match(&scene))),
        Cause::NoEffect | Cause::SuccessUnmet => proposals.extend(best_few(insert::confirmations(&scene))),
        Cause::UnexpectedDialog => proposals.push(accept_dialog(scene.failed)),
        Cause::OptionMissing | Cause::NavigationFailed | Cause::CommandFailed => {}
    }
    if case.ran_out_of_time()
        && let Some(record) = case.result.steps.get(scene.failed)
    {
        proposals.push(more_time(scene.failed, record.duration_ms));
    }
    sort_best_first(&mut proposals);
    proposals
}

fn accept_dialog(at: usize) -> Proposal {
    let patch = Patch::EditStep { step: Which::at(at), target: None, action: None, dialog: Some("accept".into()) };
    Proposal::of(0.8, patch)
}

fn more_time(at: usize, took_ms: u64) -> Proposal {
    let seconds = took_ms.saturating_mul(TIMEOUT_FACTOR).div_ceil(1000).clamp(2, MAX_TIMEOUT.as_secs());
    Proposal::of(0.6, Patch::AdjustTimeout { step: Which::at(at), timeout: format!("{seconds}s") })
}

fn best_few(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    sort_best_first(&mut proposals);
    proposals.truncate(PER_KIND);
    proposals
}

/// Those with the same score stay in their order.
fn sort_best_first(proposals: &mut [Proposal]) {
    proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
}
