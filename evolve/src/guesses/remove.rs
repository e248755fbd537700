//! Guesses that remove a step: a menu that was flattened, a page of a form that was merged, a question no longer asked.

use teachreplay_engine::actions::Action;

use super::Proposal;
use super::scene::Scene;
use super::weights::remove as weight;
use crate::facts::words::{CONFIRMERS, DISMISSERS, OPENERS, says_any};
use crate::patches::candidate::{presses, sets_a_field};
use crate::patches::{Patch, Which};

/// How many steps in a row may have become needless.
const MAX_REMOVED: usize = 3;

/// `is_done` says that truth holds already.
pub(super) fn needless_steps(scene: &Scene<'_>, is_done: bool) -> Vec<Proposal> {
    let version = scene.version;
    let mut patches = Vec::new();
    for at in (scene.failed..version.steps.len()).take(MAX_REMOVED) {
        let action = &scene.step(at).action;
        let has_acted = scene.seen.before(at).is_some() && scene.step(at).checks_its_effect();
        if version.is_guessed(at)
            || has_acted
            || !(presses(action) || sets_a_field(action) || matches!(action, Action::Hover(_)))
        {
            break;
        }
        let is_last = version.last_action_before(version.steps.len()) == Some(at);
        let next = version.next_with_target(at);
        let next_is_there = next.is_some_and(|next| scene.only_place(next, scene.page).is_some());
        let is_needless = (is_last && is_done) || only_leads_on(scene, at, next);
        if !is_needless {
            break;
        }
        let why = if is_done { "the task is done without it" } else { "what it led to is there without it" };
        let subject = action.subject(&scene.values_at(at));
        patches.push((Patch::RemoveStep { step: Which::at(scene.failed) }, format!("{subject} is gone, and {why}")));
        let next_score =
            next.and_then(|next| scene.sought(next)).map_or(0.0, |it| scene.best_score(&it, scene.page, None));
        let score = match () {
            _ if is_done && is_last => weight::TASK_IS_DONE,
            _ if next_is_there => weight::NEXT_TARGET_IS_THERE,
            _ if next_score > weight::LEAST_OF_NEXT_TARGET => weight::NEXT_TARGET_MAY_BE_THERE * next_score,
            // What follows may be behind another menu, or be a command.
            _ if next.is_none() && !is_last => weight::NO_NEXT_TARGET,
            _ => continue,
        };
        return vec![Proposal { score, patches }];
    }
    Vec::new()
}

/// Whether the step at `at` was there for the sake of the `next`. A click that set something, such as "Notify me" ahead
/// of "Save", is a part of the task: truth that does not check it could not show that it was lost.
fn only_leads_on(scene: &Scene<'_>, at: usize, next: Option<usize>) -> bool {
    let action = &scene.step(at).action;
    let Some(sought) = scene.sought(at).filter(|_| presses(action)) else { return true };
    if matches!(sought.role.as_str(), "checkbox" | "switch" | "radio" | "option" | "menuitemcheckbox" | "menuitemradio")
    {
        return false;
    }
    let name = crate::facts::steps::label(&sought.target, &sought.values);
    let says_so = sought.words.has_any(&OPENERS) || sought.words.has_any(&CONFIRMERS) || says_any(&name, &DISMISSERS);
    let next_sends = next.and_then(|next| scene.sought(next)).is_some_and(|next| {
        let submits = scene.only_place(next.at, scene.page).is_some_and(|place| scene.page.traits(place).submits);
        submits || (next.words.has_any(&CONFIRMERS) && next.action.as_ref().is_some_and(presses))
    });
    says_so || matches!(sought.role.as_str(), "tab" | "link") || !next_sends
}
