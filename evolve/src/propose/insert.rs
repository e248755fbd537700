//! Guesses that add a step: to dismiss a banner, open a menu, tick a box or confirm a question.

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind};

use super::scene::{RETREATS, Scene, points_if, says_any};
use crate::patch::{Patch, Proposal, Which, patch_target};

/// Words of a control that makes a banner go away.
const DISMISSERS: [&str; 17] = [
    "accept",
    "agree",
    "allow",
    "got it",
    "ok",
    "okay",
    "close",
    "dismiss",
    "understood",
    "no thanks",
    "not now",
    "later",
    "skip",
    "reject",
    "decline",
    "continue",
    "×",
];
/// Words of one that shows more.
const OPENERS: [&str; 17] = [
    "more", "menu", "actions", "options", "advanced", "show", "open", "expand", "details", "edit", "add", "new",
    "next", "continue", "start", "tools", "settings",
];
/// Words of one that says yes to a question.
const CONFIRMERS: [&str; 10] =
    ["confirm", "yes", "ok", "continue", "proceed", "submit", "send", "save", "finish", "done"];

/// A step that is to be inserted.
struct NewStep<'a> {
    element: &'a Element,
    /// The position of the step that it goes before.
    before: usize,
    optional: bool,
    takes_then: bool,
}

/// For a target that is missing or blocked: steps that might clear the way to it.
pub(super) fn ways_to_the_target(scene: &Scene<'_>) -> Vec<Proposal> {
    let own_places = &scene.meant[scene.failed];
    let target_is_there = !own_places.is_empty();
    let mut proposals = Vec::new();
    for place in scene.free_places() {
        let element = &scene.page[place];
        let score = way_score(scene, element, target_is_there);
        if score <= 0.0 || own_places.contains(&place) {
            continue;
        }
        // A banner, which no step has brought up, may not come every time.
        let is_in_the_way = target_is_there || scene.is_in_dialog(element);
        let optional = says_any(element, &DISMISSERS) && is_in_the_way && !came_with_the_step_before(scene, element);
        let step = NewStep { element, before: scene.failed, optional, takes_then: false };
        proposals.extend(step.proposal(scene, score));
    }
    proposals
}

/// How likely it is that working this element clears the way.
fn way_score(scene: &Scene<'_>, element: &Element, target_is_there: bool) -> f64 {
    match element.role.as_str() {
        "checkbox" | "switch" if element.checked == Some(false) => points_if(target_is_there, 0.45) + 0.1,
        "button" | "tab" | "link" | "menuitem" => control_score(scene, element, target_is_there),
        _ => 0.0,
    }
}

fn control_score(scene: &Scene<'_>, control: &Element, target_is_there: bool) -> f64 {
    let dismisses = says_any(control, &DISMISSERS);
    if says_any(control, &RETREATS) && !dismisses {
        return 0.0;
    }
    let is_in_dialog = scene.is_in_dialog(control);
    // On a page with fields, a button that says Save confirms nothing.
    let is_asked = is_in_dialog || scene.page.iter().all(|element| element.kind == Kind::Other);
    let confirms = says_any(control, &CONFIRMERS) && is_asked && came_with_the_step_before(scene, control);
    let opens = says_any(control, &OPENERS) && !target_is_there;
    let for_its_words = if dismisses && target_is_there {
        0.6
    } else if opens || confirms {
        0.5
    } else {
        points_if(dismisses, 0.3)
    };
    for_its_words + points_if(is_in_dialog, 0.25) + points_if(control.role != "link", 0.15)
}

fn came_with_the_step_before(scene: &Scene<'_>, element: &Element) -> bool {
    scene.is_new(element, 2)
}

/// For a click or a key that did not have its effect: steps that might answer a question which it has led to.
pub(super) fn confirmations(scene: &Scene<'_>) -> Vec<Proposal> {
    let asking = scene.failed.min(scene.steps.len() - 1);
    let step = &scene.steps[asking];
    if !matches!(step.action, Action::Click(_) | Action::Press(_)) {
        return Vec::new();
    }
    let mut proposals = Vec::new();
    for element in scene.page {
        let is_new_button = element.role == "button" && !element.disabled && scene.is_new(element, 1);
        if !is_new_button || says_any(element, &RETREATS) {
            continue;
        }
        let score = 0.3 + points_if(says_any(element, &CONFIRMERS), 0.4) + points_if(scene.is_in_dialog(element), 0.2);
        let answer = NewStep { element, before: asking + 1, optional: false, takes_then: step.then.is_some() };
        proposals.extend(answer.proposal(scene, score));
    }
    proposals
}

impl NewStep<'_> {
    /// `None` if no target singles its element out.
    fn proposal(&self, scene: &Scene<'_>, score: f64) -> Option<Proposal> {
        let is_box = self.element.checked == Some(false) && !matches!(self.element.role.as_str(), "tab" | "button");
        let action = if is_box { "check" } else { "click" };
        let patch = Patch::InsertStep {
            before: Which::at(self.before),
            action: action.into(),
            target: patch_target(&scene.target_for(self.element)?),
            optional: self.optional,
            takes_then: self.takes_then,
        };
        Some(Proposal::of(score, patch))
    }
}
