//! The page on which a case failed, and what the skill's steps mean on it.
//!
//! An element's *place* is its position in the page's list of elements, which is in reading order.

use teachreplay_engine::Template;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::model::{Skill, Step, Target};
use teachreplay_engine::targets::locate;
use teachreplay_engine::teach::References;

use crate::gates::{dialogs_around, elements_meant};
use crate::red_lines::has_words;
use crate::trial::CaseRun;

/// Words of a control that leads away from the task.
pub(super) const RETREATS: [&str; 9] =
    ["cancel", "back", "log out", "logout", "sign out", "no", "help", "home", "previous"];

pub(super) struct Scene<'a> {
    pub steps: &'a [Step],
    pub case: &'a CaseRun,
    pub page: &'a [Element],
    /// The position of the step that failed; one past the last for `[success]`.
    pub failed: usize,
    /// For each step, the places of the elements that its target means.
    pub meant: Vec<Vec<usize>>,
    /// The values of the case's inputs, save the secret ones.
    references: References,
}

impl<'a> Scene<'a> {
    pub fn new(skill: &'a Skill, case: &'a CaseRun) -> Self {
        let mut references = References::default();
        for (name, value) in &case.values {
            if skill.input(name).is_some_and(|input| !input.secret) {
                references.add(name, value);
            }
        }
        let failed = case.failed_step().unwrap_or(skill.steps.len());
        let page = case.last_page();
        let mut scene = Self { steps: &skill.steps, case, page, failed, meant: Vec::new(), references };
        scene.meant = skill.steps.iter().map(|step| scene.places_of_step(step, page)).collect();
        scene
    }

    /// The places of the elements that `target` means on `page`.
    pub fn places(&self, target: &Target, page: &[Element]) -> Vec<usize> {
        let elements = elements_meant(target, &self.case.values, page);
        elements.iter().filter_map(|element| page.iter().position(|other| other.handle == element.handle)).collect()
    }

    pub fn places_of_step(&self, step: &Step, page: &[Element]) -> Vec<usize> {
        step.action.target().map(|target| self.places(target, page)).unwrap_or_default()
    }

    /// The place of the element that the step at `at` means, if it means just one.
    pub fn only_place(&self, at: usize) -> Option<usize> {
        match self.meant[at][..] {
            [place] => Some(place),
            _ => None,
        }
    }

    /// The places of the elements that are enabled, and that no other step than the failed one means.
    pub fn free_places(&self) -> Vec<usize> {
        let other_steps = (0..self.steps.len()).filter(|&at| at != self.failed);
        let taken: Vec<usize> = other_steps.filter_map(|at| self.only_place(at)).collect();
        (0..self.page.len()).filter(|place| !self.page[*place].disabled && !taken.contains(place)).collect()
    }

    /// The target for an element, with references where it holds the value of an input.
    pub fn target_for(&self, element: &Element) -> Option<Target> {
        let literal = locate(element, self.page)?;
        let mut target = self.with_references(&literal);
        // The name of a field is its label, and never one of the values.
        if element.kind != Kind::Other {
            target.name = literal.name;
        }
        Some(target)
    }

    fn with_references(&self, literal: &Target) -> Target {
        let refer = |words: &Template| self.references.template(&words.render(&self.case.values));
        let mut target = literal.clone();
        target.name = literal.name.as_ref().map(refer);
        target.text = literal.text.as_ref().map(refer);
        target.near = literal.near.as_ref().map(refer);
        target.within = literal.within.as_ref().map(|outer| Box::new(self.with_references(outer)));
        target
    }

    /// Whether an element has come during the last `steps` steps that ran, the one that failed among them.
    pub fn is_new(&self, element: &Element, steps: usize) -> bool {
        match self.case.pages.iter().rev().nth(steps) {
            Some(earlier_page) => !earlier_page.iter().any(|earlier| earlier.handle == element.handle),
            None => false,
        }
    }

    pub fn is_in_dialog(&self, element: &Element) -> bool {
        !dialogs_around(element, self.page).is_empty()
    }
}

/// Whether an element's name has any of these words.
pub(super) fn says_any(element: &Element, words: &[&str]) -> bool {
    let name = element.label().to_lowercase();
    words.iter().any(|word| has_words(&name, word))
}

/// `points` if `earned`, and otherwise none.
pub(super) fn points_if(earned: bool, points: f64) -> f64 {
    if earned { points } else { 0.0 }
}
