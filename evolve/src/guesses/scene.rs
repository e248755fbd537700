//! The pages of a case that failed, and what its steps were looking for.

use teachreplay_engine::Values;
use teachreplay_engine::actions::Action;
use teachreplay_engine::model::{Condition, Step, Target};
use teachreplay_engine::references::References;

use crate::facts::fingerprint::{Fingerprint, Fingerprints};
use crate::facts::page::TrialPage;
use crate::facts::steps::{Anchor, anchors_of, label, references_in, references_of};
use crate::facts::watched::Watched;
use crate::facts::words::Words;
use crate::patches::candidate::{Version, presses, sets_a_field};

pub(crate) struct Scene<'a> {
    pub version: &'a Version,
    pub seen: &'a Watched,
    /// The page on which it ended.
    pub page: &'a TrialPage,
    /// The position of the step that failed; one past the last for `[success]`.
    pub failed: usize,
    /// By the names that they have where that step is written.
    pub values: Values,
    case_values: &'a Values,
    fingerprints: &'a Fingerprints,
}

/// What is known of the element that a target used to mean.
#[derive(Clone)]
pub(crate) struct Sought {
    /// The position of its step.
    pub at: usize,
    /// What is done to it. The element of a condition has none.
    pub action: Option<Action>,
    pub target: Target,
    pub role: String,
    /// What it was called, without the values in that.
    pub words: Words,
    /// What else may have to do with it: the names of the inputs that go into it, or of the skill that it ends.
    pub hints: Words,
    pub anchors: Vec<Anchor>,
    pub fingerprint: Option<Fingerprint>,
    pub values: Values,
    /// The values that its file may refer to.
    pub references: References,
}

impl<'a> Scene<'a> {
    pub fn new(
        version: &'a Version,
        seen: &'a Watched,
        failed: usize,
        values: &'a Values,
        fingerprints: &'a Fingerprints,
    ) -> Self {
        let own_values = version.values_at(failed, values);
        Self { version, seen, page: &seen.end, failed, values: own_values, case_values: values, fingerprints }
    }

    pub fn step(&self, at: usize) -> &'a Step {
        &self.version.steps[at].written
    }

    pub fn failed_action(&self) -> Option<&'a Action> {
        self.version.steps.get(self.failed).map(|step| &step.written.action)
    }

    pub fn values_at(&self, at: usize) -> Values {
        self.version.values_at(at, self.case_values)
    }

    /// What the step at `at` waits for; past the last step, `[success]`.
    pub fn condition_of(&self, at: usize) -> Option<&'a Condition> {
        let Some(step) = self.version.steps.get(at) else { return self.version.skill.success.as_deref() };
        match &step.written.action {
            Action::Wait(wait) => Some(&wait.condition),
            _ => step.written.then.as_deref().or(self.version.skill.steps[at].then.as_deref()),
        }
    }

    /// What the step at `at` is looking for, if it has a target.
    pub fn sought(&self, at: usize) -> Option<Sought> {
        let info = self.version.steps.get(at)?;
        let taught = info.origin.taught.as_ref().filter(|taught| taught.action.target().is_some());
        let step = taught.unwrap_or(&info.written);
        let mut sought = self.sought_as(at, step.action.target()?);
        // A step that scrolls to an element is after whatever the next step can work.
        let next = self.version.steps.get(at + 1).map(|next| &next.written.action);
        let is_for_next = |next: &&Action| step.action.name() == "scroll_to" && next.target() == step.action.target();
        sought.action = Some(next.filter(is_for_next).unwrap_or(&info.written.action).clone());
        sought.fingerprint = self.fingerprints.of(step);
        sought.hints = match sets_a_field(&step.action) {
            true => Words::of_all(references_in(step).iter().chain(&step.id)),
            false => Words::of(step.id.as_ref().unwrap_or(&self.version.skill.id)),
        };
        Some(sought)
    }

    /// What `target` is looking for, as a part of the step at `at`.
    pub fn sought_as(&self, at: usize, target: &Target) -> Sought {
        let values = self.values_at(at);
        let mut anchors = Vec::new();
        for anchor in anchors_of(target, &values) {
            // The words around a value may have changed, as from "Order 7" to "#7".
            let is_reworded = anchor.template.is_templated() && !self.page.shows(&anchor.text);
            anchors.extend(if is_reworded { references_of(&anchor.template, &values) } else { vec![anchor] });
        }
        Sought {
            at,
            action: None,
            target: target.clone(),
            role: target.role.as_ref().map(|role| role.render(&values)).unwrap_or_default(),
            words: Words::of(&label(target, &Values::new())),
            hints: Words::default(),
            anchors,
            fingerprint: None,
            references: self.references_at(at),
            values,
        }
    }

    /// What names the record that a step works on. One that follows the choice of a record, as a button of a toolbar does,
    /// may have moved into that record.
    pub fn record_of(&self, sought: &Sought) -> Sought {
        let home = |at: usize| self.version.steps.get(at).map(|step| &step.home);
        let previous = self.version.last_action_before(sought.at).filter(|&at| home(at) == home(sought.at));
        previous.filter(|_| sought.anchors.is_empty()).and_then(|at| self.sought(at)).unwrap_or_else(|| sought.clone())
    }

    /// The values that the file of the step at `at` refers to, or has read by then.
    pub fn references_at(&self, at: usize) -> References {
        let values = self.values_at(at);
        let steps = &self.version.steps;
        let is_own = |other: usize| match steps.get(at) {
            Some(step) => steps[other].home == step.home,
            None => self.version.is_in_own_file(other),
        };
        let mut names = Vec::new();
        for other in (0..steps.len()).filter(|&other| is_own(other)) {
            names.extend(references_in(self.step(other)));
            names.extend(self.step(other).action.stores().map(str::to_owned));
        }
        if let Some(mut condition) = self.condition_of(at).cloned() {
            names.extend(condition.templates().iter().flat_map(|template| template.names()).map(str::to_owned));
        }
        if at >= steps.len() || self.version.is_in_own_file(at) {
            names.extend(
                self.version.skill.inputs.iter().map(|input| input.name.clone()).filter(|it| !it.contains('.')),
            );
        }
        let mut references = References::default();
        for name in names {
            references.add(&name, values.get(&name).map_or("", String::as_str));
        }
        references
    }

    /// The places of the elements that the step at `at` means on `page`.
    pub fn meant_by(&self, at: usize, page: &TrialPage) -> Vec<usize> {
        self.step(at).action.target().map(|target| page.meant(target, &self.values_at(at))).unwrap_or_default()
    }

    /// The place of the element that the step at `at` means on `page`, if it means just one.
    pub fn only_place(&self, at: usize, page: &TrialPage) -> Option<usize> {
        match self.meant_by(at, page)[..] {
            [place] => Some(place),
            _ => None,
        }
    }

    /// The places of the elements that the steps other than the one at `own` mean on `page`.
    pub fn taken_places(&self, own: usize, page: &TrialPage) -> Vec<usize> {
        let has_words =
            |at: &usize| self.step(*at).action.target().is_some_and(|it| !label(it, &self.values).is_empty());
        let others = (0..self.version.steps.len()).filter(|&at| at != own).filter(has_words);
        others.filter_map(|at| self.only_place(at, page)).collect()
    }

    /// The last click or key ahead of `end`, unless a page was loaded since.
    pub fn last_press_before(&self, end: usize) -> Option<usize> {
        let on_this_page = (0..end.min(self.version.steps.len())).rev();
        on_this_page
            .take_while(|&at| !matches!(self.step(at).action.name(), "goto" | "go" | "session"))
            .find(|&at| presses(&self.step(at).action))
    }

    /// Whether the task goes on above the page at the step at `at`: in what a click has opened, or in the dialog that the
    /// step before it has worked in. A message has hardly any controls.
    pub fn goes_on_in_a_layer(&self, at: usize, page: &TrialPage) -> bool {
        let is_in_new_layer = |place: &usize| page.floats(*place) && self.came_with_last_press(at, page, *place);
        let earlier = self.last_press_before(at).and_then(|press| self.seen.before(press));
        let has_stayed = earlier.is_some_and(|earlier| earlier.url == page.url);
        let last_worked = (0..at).rev().find(|earlier| self.seen.acted_on.contains_key(earlier));
        let last_worked = last_worked.and_then(|earlier| self.seen.place_acted_on(earlier, page));
        let is_in_a_dialog = last_worked.is_some_and(|place| page.dialogs_around(place).next().is_some());
        is_in_a_dialog || (has_stayed && page.controls().filter(is_in_new_layer).count() > 1)
    }

    /// Whether the last action has sent its own write, and the page has gone on from that. Then no further step is lacking.
    pub fn has_sent_and_gone_on(&self) -> bool {
        let Some(last) = self.version.last_action_before(self.failed + 1) else { return false };
        let has_left = self.seen.before(last).is_some_and(|earlier| earlier.url != self.page.url);
        has_left && self.seen.has_own_write(last, &self.version.skill.steps[last], self.case_values)
    }

    /// Whether an element has come with the last click or key ahead of the step at `end`.
    pub fn came_with_last_press(&self, end: usize, page: &TrialPage, place: usize) -> bool {
        let earlier = self.last_press_before(end).and_then(|press| self.seen.before(press));
        earlier.is_some_and(|earlier| page.is_new(place, earlier))
    }
}

impl Sought {
    /// Whether an element shows one of the anchors, or is in a record that does.
    pub fn is_in_record(&self, page: &TrialPage, place: usize) -> bool {
        let is_in = |anchor: &Anchor| {
            teachreplay_engine::names::has_words(page.label(place), &anchor.text)
                || teachreplay_engine::records::showing(page, place, &anchor.text).is_some()
        };
        let is_in_scope = |scope: &Target| {
            !anchors_of(scope, &self.values).is_empty()
                && page.meant(scope, &self.values).iter().any(|&up| page.holds(up, place))
        };
        self.anchors.iter().any(is_in)
            || self.target.within.as_deref().filter(|scope| scope.role.is_some()).is_some_and(is_in_scope)
    }

    /// Whether nothing is known by which to tell it from any other control.
    pub fn is_faceless(&self) -> bool {
        self.words.is_empty() && self.anchors.is_empty() && self.fingerprint.is_none()
    }

    /// Whether it has to be in its record, because that differs from case to case.
    pub fn needs_record(&self) -> bool {
        self.anchors.iter().any(|anchor| anchor.template.is_templated())
    }
}
