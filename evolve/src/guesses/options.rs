//! Guesses for a `select` whose option has another label, or has become a control of its own.

use teachreplay_engine::Template;
use teachreplay_engine::actions::Action;
use teachreplay_engine::names::tidy;

use super::Proposal;
use super::scene::Scene;
use super::targets::targets_for;
use super::weights::options as weight;
use crate::facts::words::Words;
use crate::patches::{EditStep, Patch};

const OPTION_ROLES: [&str; 5] = ["option", "radio", "menuitemradio", "menuitem", "treeitem"];

/// An option's label, and what a form sends for it.
struct Offered {
    label: String,
    value: String,
}

pub(super) fn other_options(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(Action::Select(select)) = scene.failed_action() else { return Vec::new() };
    let offered = offered(scene);
    let is_offered = |label: &Template| offered.iter().any(|option| option.label == tidy(&label.render(&scene.values)));
    let Some(missing) = select.labels.iter().position(|label| !is_offered(label)) else { return Vec::new() };
    let old = &select.labels[missing];
    let old_text = old.render(&scene.values);
    let old_words = Words::of(&old_text);
    let references = scene.references_at(scene.failed);
    let mut proposals = Vec::new();
    for option in &offered {
        let new =
            if old.is_templated() { references.template(&option.label) } else { Template::literal(&option.label) };
        if old.names() != new.names() || (old.is_templated() && !is_pattern_of(&new, &offered)) {
            continue;
        }
        let likeness = old_words
            .likeness(&Words::of(&option.label))
            .max(weight::VALUE * old_words.likeness(&Words::of(&option.value)));
        let mut options: Vec<String> = select.labels.iter().map(Template::to_string).collect();
        options[missing] = new.to_string();
        let edit = Patch::EditStep(EditStep { options, ..EditStep::at(scene.failed) });
        proposals.push(Proposal::of(
            weight::ANY_OPTION + weight::LIKENESS * likeness,
            edit,
            format!("the option {old_text:?} is now {:?}", option.label),
        ));
    }
    proposals
}

/// Whether most options have the words that `label` has around its value, so that it holds for other values too.
fn is_pattern_of(label: &Template, offered: &[Offered]) -> bool {
    let own_words = label.render(&Default::default());
    let fitting = offered.iter().filter(|option| own_words.split_whitespace().all(|word| option.label.contains(word)));
    2 * fitting.count() > offered.len()
}

fn offered(scene: &Scene<'_>) -> Vec<Offered> {
    let page = scene.page;
    let list = scene.only_place(scene.failed, page);
    let mut offered = Vec::new();
    for option in list.iter().flat_map(|&list| &page.element(list).options) {
        if !option.disabled && !option.value.is_empty() {
            offered.push(Offered { label: tidy(&option.label), value: option.value.clone() });
        }
    }
    if offered.is_empty() {
        let in_view =
            page.shown().filter(|&place| OPTION_ROLES[..3].contains(&page.role(place))).map(|it| page.label(it));
        let opened = scene
            .seen
            .explored
            .findings
            .iter()
            .flat_map(|finding| finding.revealed.iter().map(|&it| finding.page.label(it)));
        offered.extend(in_view.chain(opened).map(|label| Offered { label: tidy(label), value: String::new() }));
    }
    offered.retain(|option| !option.label.is_empty());
    offered
}

/// A list may have become radio buttons, tabs or plain buttons, one for each option.
pub(super) fn options_as_controls(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(Action::Select(select)) = scene.failed_action() else { return Vec::new() };
    let [label] = &select.labels[..] else { return Vec::new() };
    let mut option = teachreplay_engine::model::Target::named("radio", "");
    option.name = Some(label.clone());
    let sought = scene.sought_as(scene.failed, &option);
    let page = scene.page;
    let wanted = Words::of(&label.render(&scene.values));
    let mut proposals = Vec::new();
    for place in page.controls().filter(|&place| page.element(place).kind == Default::default()) {
        let likeness = wanted.likeness(&Words::of(page.label(place)));
        if likeness < weight::LEAST_LIKENESS_OF_A_CONTROL {
            continue;
        }
        let Some(target) = targets_for(&sought, page, place, sought.needs_record()).into_iter().next() else {
            continue;
        };
        let is_box = matches!(page.role(place), "radio" | "checkbox");
        let action = Some(if is_box { "check" } else { "click" }.into());
        let edit = Patch::EditStep(EditStep { target: Some(target.clone()), action, ..EditStep::at(scene.failed) });
        let reason = format!("the option has become {}", page.describe(place));
        proposals.push(Proposal::of(
            likeness * if is_box { weight::AS_A_BOX } else { weight::AS_A_BUTTON },
            edit,
            reason,
        ));
    }
    proposals
}
