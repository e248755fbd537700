//! Guesses that move steps, for a form whose fields are on other pages than they were.

use super::Proposal;
use super::scene::Scene;
use super::weights::reorder as weight;
use crate::patches::candidate::sets_a_field;
use crate::patches::{Patch, Which};

pub(super) fn other_orders(scene: &Scene<'_>) -> Vec<Proposal> {
    [later_page(scene), earlier_page(scene), later_field(scene)].into_iter().flatten().collect()
}

/// The field may be on the next page, and that page's fields may be here.
///
/// With the steps `a b NEXT c d`, where this page has `c` and `d` and lacks `a` and `b`, it gives `c d NEXT a b`.
fn later_page(scene: &Scene<'_>) -> Option<Proposal> {
    let (failed, count) = (scene.failed, scene.version.steps.len());
    let is_field = |at: usize| sets_a_field(&scene.step(at).action);
    let page_turn = (failed..count).find(|&at| !is_field(at))?;
    if page_turn == failed || scene.version.last_action_before(count) <= Some(page_turn) {
        return None;
    }
    let is_here = |at: usize| is_field(at) && scene.only_place(at, scene.page).is_some();
    let arrived = (page_turn + 1..count).take_while(|&at| is_here(at)).count();
    let gone = (failed..page_turn).take_while(|&at| !is_here(at)).count();

    // Each patch counts the steps as the patches before it have left them.
    let mut patches = Vec::new();
    for done in 0..arrived {
        patches.push((move_step(page_turn + 1 + done, failed + done), "its field is on an earlier page now".into()));
    }
    for _ in 0..gone {
        patches.push((move_step(failed + arrived, page_turn + arrived + 1), "its field is on a later page now".into()));
    }
    let score = if arrived > 0 { weight::PAGES_TRADED_FIELDS } else { weight::LATER_PAGE };
    Some(Proposal { score, patches })
}

/// The target was on a page that the case has left: its step goes ahead of the last one that acted there.
fn earlier_page(scene: &Scene<'_>) -> Option<Proposal> {
    let was_there =
        |at: &usize| scene.seen.before(*at).is_some_and(|page| scene.only_place(scene.failed, page).is_some());
    let new_position = (0..scene.failed).rev().find(was_there)?;
    let score = if sets_a_field(scene.failed_action()?) {
        weight::FIELD_ON_EARLIER_PAGE
    } else {
        weight::OTHER_ON_EARLIER_PAGE
    };
    Some(Proposal::of(score, move_step(scene.failed, new_position), "its target is on an earlier page now"))
}

/// The field may show, or be enabled, only once a later one is set.
fn later_field(scene: &Scene<'_>) -> Option<Proposal> {
    let fields = (scene.failed..scene.version.steps.len()).take_while(|&at| sets_a_field(&scene.step(at).action));
    let last = fields.last().filter(|&last| last > scene.failed)?;
    Some(Proposal::of(
        weight::AFTER_THE_OTHER_FIELDS,
        move_step(scene.failed, last + 1),
        "its field waits for the others now",
    ))
}

fn move_step(from: usize, before: usize) -> Patch {
    Patch::ReorderStep { step: Which::at(from), before: Which::at(before) }
}
