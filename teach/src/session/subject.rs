//! Chooses the target for an element that the teacher worked, among those that the page offered.

use std::collections::HashMap;

use teachreplay_engine::Values;
use teachreplay_engine::computer::Element;
use teachreplay_engine::matching::Wanted;
use teachreplay_engine::secrets::looks_random;
use teachreplay_engine::targets::locate;
use teachreplay_engine::teach::{Description, Offer, SeenElement, Sighting};

use crate::compile::ids_in;
use crate::trajectory::{Choice, RecordedTarget};

/// An element that the teacher worked.
#[derive(Clone, Default)]
pub(super) struct Subject {
    /// As it was before.
    pub element: Element,
    /// What meant it and no other at that moment, if anything did.
    pub target: Option<RecordedTarget>,
    /// The words of that target which pick a record or an option.
    pub choices: Vec<Choice>,
}

/// What the demonstration so far tells of the words on a page.
#[derive(Default)]
pub(super) struct Known {
    /// What the teacher has typed.
    pub values: Vec<String>,
    /// For each word with a digit, whether it first showed after the app was written to.
    pub is_new_id: HashMap<String, bool>,
}

impl Known {
    fn is_given(&self, words: &str) -> bool {
        self.values.iter().any(|value| value == words)
    }

    /// Whether a target rests on a word that will be another next time.
    fn will_change(&self, target: &RecordedTarget) -> bool {
        let is_typed = |id: &str| self.values.iter().any(|value| value.contains(id));
        let is_made = |id: &str| !is_typed(id) && (self.is_new_id.get(id) == Some(&true) || looks_random(id));
        target.words().into_iter().flat_map(ids_in).any(is_made)
    }
}

impl Subject {
    /// Takes the first offer that the engine's matcher finds this element by, and no other. A record is best known by
    /// a value that was given to it, and worst by an id that the app has just made.
    pub fn of(seen: &SeenElement, known: &Known) -> Self {
        let offered = seen.offers.iter().filter_map(|offer| Some((target_of(&offer.levels)?, offer)));
        let offered: Vec<(RecordedTarget, &Offer)> = offered.collect();
        let unique = offered.iter().filter(|(target, offer)| means(target, offer, &seen.element));
        let best = unique.map(|(target, _)| target).min_by_key(|target| {
            let is_by_value =
                target.within.as_ref().and_then(|it| it.text.as_deref()).is_some_and(|it| known.is_given(it));
            (known.will_change(target), !is_by_value)
        });
        let counted = || offered.iter().find_map(|(target, offer)| counted(target, offer, &seen.element));
        let target = best.cloned().or_else(counted);
        let choices = target.as_ref().map(|target| choices_in(target, seen)).unwrap_or_default();
        Self { element: seen.element.clone(), target, choices }
    }

    /// For a page that tells an element among its look-alikes, and offers no targets.
    pub fn among(Sighting { element, page }: &Sighting) -> Self {
        let target = locate(element, page).as_ref().map(RecordedTarget::from);
        Self { element: element.clone(), target, choices: Vec::new() }
    }

    /// What a message calls it.
    pub fn in_words(&self) -> String {
        match (&self.target, self.element.role.as_str()) {
            (Some(target), _) => target.to_string(),
            (None, "" | "generic" | "none") => "an element".into(),
            (None, role) => format!("a {role}"),
        }
    }
}

/// The target for an element that is met outside a demonstration.
pub(crate) fn best_target(seen: &SeenElement) -> Option<RecordedTarget> {
    Subject::of(seen, &Known::default()).target
}

fn target_of(levels: &[Description]) -> Option<RecordedTarget> {
    let (own, outer) = levels.split_last()?;
    Some(RecordedTarget {
        role: own.role.clone(),
        name: own.name.clone(),
        text: own.text.clone(),
        near: own.near.clone(),
        test_id: own.test_id.clone(),
        css: own.css.clone(),
        within: target_of(outer).map(Box::new),
        nth: None,
    })
}

fn means(target: &RecordedTarget, offer: &Offer, element: &Element) -> bool {
    let matches = Wanted::of(&target.literal(), &Values::new()).matches(&offer.found);
    let is_exact = matches.drift.is_none() || element.unbadged_name.is_some();
    is_exact && matches.only().is_some_and(|only| only.handle == element.handle)
}

/// The target with the element's place among all that it finds.
fn counted(target: &RecordedTarget, offer: &Offer, element: &Element) -> Option<RecordedTarget> {
    let all = Wanted::of(&target.literal(), &Values::new()).matches(&offer.found).elements;
    let place = all.iter().position(|other| other.handle == element.handle)?;
    Some(RecordedTarget { nth: Some(place + 1), ..target.clone() }).filter(|target| means(target, offer, element))
}

/// The record that it is within comes first, since the element's own name may repeat that record's words.
fn choices_in(target: &RecordedTarget, seen: &SeenElement) -> Vec<Choice> {
    let mut choices = Vec::new();
    if let (Some(label), Some(value)) = (&seen.record, target.within.as_ref().and_then(|around| around.text.as_ref())) {
        choices.push(Choice { label: label.clone(), value: value.clone() });
    }
    if let (Some(label), Some(value)) = (&seen.choice, target.name.as_ref().or(target.text.as_ref())) {
        choices.push(Choice { label: label.clone(), value: value.clone() });
    }
    choices
}
