//! Red lines at the moment of acting. The gates read a patch's words; these read the page as the step finds it.

use std::sync::Arc;

use teachreplay_engine::Values;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Hints};
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::risk::{self, GuessLimits, RedLine};

use crate::red_lines::{RedLines, declines, is_list, label};

/// The limits of one step.
struct StepLimits {
    red_lines: RedLines,
    /// The names of what the skill worked at this point before it was changed. A guess may do as much, and no more.
    taught: Vec<String>,
    /// False for a step that is as it was taught, and merely answers what a guess has opened.
    guessed: bool,
}

impl RedLines {
    /// The limits of the step at `at` (from 0) of a `candidate` that was made from `original`, if it has any.
    pub fn of_candidate(
        &self,
        original: &Skill,
        candidate: &Skill,
        at: usize,
        values: &Values,
    ) -> Option<Arc<dyn GuessLimits>> {
        let is_guess = |step: &Step| !original.steps.iter().any(|taught| same_step(taught, step));
        let step = &candidate.steps[at];
        let previous = at.checked_sub(1).map(|previous| &candidate.steps[previous]);
        let guessed = is_guess(step);
        if !guessed && !previous.is_some_and(is_guess) {
            return None;
        }
        // What it was taught to do here: the step that it replaces, the click that it confirms, or itself.
        let is_replaced = |taught: &&Step| !candidate.steps.iter().any(|step| same_step(taught, step));
        let replaced = original.steps.iter().filter(is_replaced).filter(|it| it.action.name() == step.action.name());
        let confirmed = previous.filter(|step| matches!(step.action, Action::Click(_)));
        let own = original.steps.iter().filter(|taught| same_action(taught, step));
        let taught = replaced.chain(confirmed).chain(own).flat_map(|step| names_in(step, values));
        Some(Arc::new(StepLimits { red_lines: self.clone(), taught: taught.collect(), guessed }))
    }

    /// The limits of a step that is tried on another target than its own.
    pub fn of_recovered(&self, step: &Step, values: &Values) -> Arc<dyn GuessLimits> {
        Arc::new(StepLimits { red_lines: self.clone(), taught: names_in(step, values), guessed: true })
    }
}

fn same_action(a: &Step, b: &Step) -> bool {
    let target = |step: &Step| step.action.target().map(ToString::to_string);
    a.action.name() == b.action.name() && target(a) == target(b)
}

fn same_step(a: &Step, b: &Step) -> bool {
    same_action(a, b) && a.dialogs.len() == b.dialogs.len()
}

/// The names of the controls that a step works: its target, the options that it picks, the place that it drops on.
fn names_in(step: &Step, values: &Values) -> Vec<String> {
    let mut names: Vec<String> = step.action.target().map(|target| label(target, values)).into_iter().collect();
    match &step.action {
        Action::Select(select) => names.extend(select.labels.iter().map(|option| option.render(values))),
        Action::Drag(drag) => names.push(label(&drag.to, values)),
        _ => {}
    }
    names
}

impl StepLimits {
    /// Passes if `allow` does, given any one of the things that the skill was taught to do here.
    fn within_taught(&self, allow: impl Fn(&str) -> Result<(), RedLine>) -> Result<(), RedLine> {
        if self.taught.iter().any(|taught| allow(taught).is_ok()) { Ok(()) } else { allow("") }
    }

    fn allow_markup(&self, markup: &str) -> Result<(), RedLine> {
        let Some(risk) = risk::red_line_in_markup(markup) else { return Ok(()) };
        let was_taught = self.taught.iter().any(|taught| self.red_lines.risk_of(taught).as_deref() == Some(risk));
        if was_taught { Ok(()) } else { Err(RedLine::Control { words: markup.into(), risk: risk.into() }) }
    }

    fn allow_description(&self, description: &str) -> Result<(), RedLine> {
        self.allow_dialog(description).map_err(|line| match line {
            RedLine::Question { question, risk } => RedLine::Control { words: question, risk },
            other => other,
        })
    }
}

impl GuessLimits for StepLimits {
    fn allow_control(&self, element: &Element, hints: &Hints, by_key: bool) -> Result<(), RedLine> {
        if let Some(question) = hints.dialog.as_deref().filter(|_| !declines(element)) {
            self.allow_dialog(question)?;
        }
        if !self.guessed || is_list(&element.role) {
            return Ok(());
        }
        if let Some(button) = hints.submits.as_deref().filter(|_| by_key) {
            self.within_taught(|taught| self.red_lines.allow_control(button, taught))?;
        }
        self.within_taught(|taught| self.red_lines.allow_control(element.label(), taught))?;
        for description in &hints.descriptions {
            self.allow_description(description)?;
        }
        for markup in &hints.markup {
            self.allow_markup(markup)?;
        }
        Ok(())
    }

    fn allow_dialog(&self, dialog: &str) -> Result<(), RedLine> {
        self.within_taught(|taught| self.red_lines.allow_question(dialog, taught))
    }
}
