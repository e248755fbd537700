//! Guesses that give the failed step another target.

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::matching::{family, likeness};
use teachreplay_engine::model::Target;
use teachreplay_engine::names::Meaning;

use super::scene::{RETREATS, Scene, points_if, says_any};
use crate::gates::lost_reference;
use crate::patch::{Patch, Proposal, Which, patch_target};
use crate::red_lines::label;

/// The roles that any click may have moved to.
const CLICKABLE: [&str; 3] = ["button", "tab", "menuitem"];
/// From this likeness on, a name is taken for the old one, even if it has a word such as "back".
const NEARLY_THE_SAME: f64 = 0.8;

/// How a step can work on an element.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// With the action that it has.
    AsItIs,
    /// With this action in place of its own.
    As(&'static str),
}

/// For a target that is missing or blocked: each element that could have taken its place.
pub(super) fn other_elements(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(old) = scene.steps[scene.failed].action.target() else { return Vec::new() };
    // A patch would lose its `test_id` or `css`.
    if old.is_last_resort() {
        return Vec::new();
    }
    scene.free_places().into_iter().filter_map(|place| replacement(scene, old, place)).collect()
}

/// For a target that is ambiguous: each of the elements that it means.
pub(super) fn each_match(scene: &Scene<'_>) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for &place in &scene.meant[scene.failed] {
        if let Some(target) = scene.target_for(&scene.page[place]) {
            let score = 0.4 + 0.5 * order_score(scene, place);
            proposals.push(Proposal::of(score, edit(scene, &target, Fit::AsItIs)));
        }
    }
    proposals
}

/// The guess that the element at `place` is what `old` used to mean.
fn replacement(scene: &Scene<'_>, old: &Target, place: usize) -> Option<Proposal> {
    let element = &scene.page[place];
    let old_role = old.role.as_ref().map(ToString::to_string).unwrap_or_default();
    let fit = fit(&scene.steps[scene.failed].action, &old_role, element)?;
    let changes_nothing = fit == Fit::AsItIs && scene.only_place(scene.failed) == Some(place);
    if changes_nothing {
        return None;
    }

    let old_name = Meaning::of(&label(old, &scene.case.values)).words;
    let likeness = likeness(&old_name, &Meaning::of(element.label()).words);
    let leads_away = says_any(element, &RETREATS) && likeness < NEARLY_THE_SAME;
    let score = 0.45 * likeness + points_if(element.role == old_role, 0.2) + 0.35 * order_score(scene, place);
    if leads_away || score <= 0.0 {
        return None;
    }

    // The scope stays as it is, if that is enough to single the element out.
    let mut renamed = Target::named(&element.role, &element.name);
    renamed.within = old.within.clone();
    let keeps_scope = !element.name.is_empty() && scene.places(&renamed, scene.page) == [place];
    let target = if keeps_scope { renamed } else { scene.target_for(element)? };
    if lost_reference(old, &target).is_some() {
        return None;
    }
    let leaves_scope = old.within.is_some() && !keeps_scope;
    Some(Proposal::of(score - points_if(leaves_scope, 0.1), edit(scene, &target, fit)))
}

/// How `action`, whose target had `old_role`, can work on `element`, if it can.
fn fit(action: &Action, old_role: &str, element: &Element) -> Option<Fit> {
    let role = element.role.as_str();
    let takes_text = matches!(element.kind, Kind::Field | Kind::Editor);
    let is_list = element.kind == Kind::Select || role == "listbox";
    let fits_as_it_is = match action {
        Action::Fill(_) if is_list => return Some(Fit::As("select")),
        Action::Fill(_) => takes_text,
        Action::Select(_) if is_list || role == "combobox" => true,
        Action::Select(select) if takes_text && select.labels.len() == 1 => return Some(Fit::As("fill")),
        Action::Select(_) => false,
        Action::Check(_) | Action::Uncheck(_) => element.checked.is_some(),
        Action::Upload(_) => element.kind == Kind::File,
        Action::Type(_) => takes_text || role == old_role,
        _ => role == old_role || family(old_role).contains(&role) || CLICKABLE.contains(&role),
    };
    fits_as_it_is.then_some(Fit::AsItIs)
}

/// How well a place fits the order of the steps, and how near it is to the step before, from 0 to 1.
fn order_score(scene: &Scene<'_>, place: usize) -> f64 {
    let previous = (0..scene.failed).rev().find_map(|at| scene.only_place(at));
    let next = (scene.failed + 1..scene.steps.len()).find_map(|at| scene.only_place(at));
    let is_between = previous.is_none_or(|previous| previous < place) && next.is_none_or(|next| place < next);
    let containers = &scene.page[place].ancestors;
    let shares_a_container = previous
        .is_some_and(|previous| scene.page[previous].ancestors.iter().any(|around| containers.contains(around)));
    let distance = previous.unwrap_or(0).abs_diff(place) as f64;
    points_if(is_between, 0.6) + points_if(shares_a_container, 0.2) + 0.2 / (1.0 + distance / 4.0)
}

fn edit(scene: &Scene<'_>, target: &Target, fit: Fit) -> Patch {
    let action = match fit {
        Fit::AsItIs => None,
        Fit::As(action) => Some(action.into()),
    };
    Patch::EditStep { step: Which::at(scene.failed), target: Some(patch_target(target)), action, dialog: None }
}
