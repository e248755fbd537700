//! Guesses that move steps, for a form whose fields are on other pages than they were.

use teachreplay_engine::actions::Action;
use teachreplay_engine::model::Step;

use super::scene::Scene;
use crate::patch::{Patch, Proposal, Which};

pub(super) fn other_orders(scene: &Scene<'_>) -> Vec<Proposal> {
    [later_page(scene), earlier_page(scene)].into_iter().flatten().collect()
}

/// The field may be on the next page, and that page's fields may be here.
///
/// With the steps `a b NEXT c d`, where this page has `c` and `d` and lacks `a` and `b`, it gives `c d NEXT a b`.
fn later_page(scene: &Scene<'_>) -> Option<Proposal> {
    let Scene { steps, failed, .. } = *scene;
    let page_turn = (failed..steps.len()).find(|&at| !sets_a_field(&steps[at]))?;
    if page_turn == failed || page_turn + 1 == steps.len() {
        return None;
    }
    let is_here = |at: usize| sets_a_field(&steps[at]) && scene.only_place(at).is_some();
    let arrived = (page_turn + 1..steps.len()).take_while(|&at| is_here(at)).count();
    let gone = (failed..page_turn).take_while(|&at| !is_here(at)).count();

    // Each patch counts the steps as the patches before it have left them.
    let mut patches = Vec::new();
    for done in 0..arrived {
        patches.push(move_step(page_turn + 1 + done, failed + done));
    }
    for _ in 0..gone {
        patches.push(move_step(failed + arrived, page_turn + arrived + 1));
    }
    let score = if arrived > 0 { 0.9 } else { 0.15 };
    Some(Proposal { score, patches })
}

/// The target was on a page that the case has left: its step goes behind the last one that ended there.
fn earlier_page(scene: &Scene<'_>) -> Option<Proposal> {
    let step = &scene.steps[scene.failed];
    let pages = &scene.case.pages;
    let earlier_pages = &pages[..scene.failed.min(pages.len())];
    let last_seen = earlier_pages.iter().rposition(|page| scene.places_of_step(step, page).len() == 1)?;
    let new_position = last_seen + 1;
    (new_position < scene.failed).then(|| Proposal::of(0.85, move_step(scene.failed, new_position)))
}

fn sets_a_field(step: &Step) -> bool {
    matches!(
        step.action,
        Action::Fill(_) | Action::Select(_) | Action::Check(_) | Action::Uncheck(_) | Action::Upload(_)
    )
}

fn move_step(from: usize, before: usize) -> Patch {
    Patch::ReorderStep { step: Which::at(from), before: Which::at(before) }
}
