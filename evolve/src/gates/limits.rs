//! Red lines at the moment of acting. The gates read a patch's words; these read the page as the step finds it, and
//! the requests that it then makes.

use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Hints, PageRequest, RequestFilter};
use teachreplay_engine::model::{Step, Target};
use teachreplay_engine::risk::declines;
use teachreplay_engine::risk::{GuessLimits, RedLine};
use teachreplay_engine::{Values, risk};

use crate::facts::fingerprint::Fingerprints;
use crate::facts::steps::{anchors_of, label};
use crate::facts::words::{CONFIRMERS, Words, says_any};
use crate::facts::writes::WriteShape;
use crate::gates::red_lines::{RedLines, Taught, is_list};
use crate::patches::candidate::{Version, presses, sets_a_field};

/// How many steps may lie between a control and the answer to its question.
const MAX_STEPS_TO_ANSWER: usize = 4;

/// The limits of one step.
pub(crate) struct StepLimits {
    pub red_lines: RedLines,
    pub taught: Taught,
    /// False for a step that is as it was taught, and merely answers what a guess has opened.
    pub guessed: bool,
}

impl RedLines {
    /// The limits of a step that is tried on another target than its own.
    pub fn of_recovered(&self, step: &Step, values: &Values) -> Arc<dyn GuessLimits> {
        Arc::new(StepLimits { red_lines: self.clone(), taught: Taught::by(step, values), guessed: true })
    }
}

impl Version {
    /// What the skill was taught to do at the step at `at`: what that step did, and what it may be confirming.
    pub fn taught_at(&self, at: usize, values: &Values, fingerprints: &Fingerprints) -> Taught {
        let mut taught = Taught { vocabulary: self.vocabulary(), ..Taught::default() };
        self.add_taught(at, values, fingerprints, &mut taught);
        let own_values = self.values_at(at, values);
        taught.keeps_record = self.action(at).target().is_some_and(|target| {
            target.within.as_deref().is_some_and(|scope| !anchors_of(scope, &own_values).is_empty())
        });

        let is_answer = |at: usize| match &self.steps[at].origin.taught {
            None => true,
            Some(step) => match step.action.target().map(|target| label(target, values)) {
                Some(name) => says_any(&name, &CONFIRMERS[..6]) || risk::red_line(&name).is_some(),
                None => matches!(step.action, Action::Press(_)),
            },
        };
        let answers = is_answer(at) || !self.is_guessed(at);
        for earlier in (0..at).rev().take(MAX_STEPS_TO_ANSWER) {
            let action = self.action(earlier);
            if !presses(action) && !sets_a_field(action) && !matches!(action.name(), "hover" | "wait") {
                break;
            }
            let own_values = self.values_at(earlier, values);
            let anchors = action.target().map(|target| anchors_of(target, &own_values)).unwrap_or_default();
            taught.records.extend(anchors.into_iter().map(|anchor| anchor.text));
            let is_question = !self.is_inserted(earlier) && (presses(action) || matches!(action, Action::Select(_)));
            if answers && is_question && !taught.confirms {
                let count = taught.names.len();
                self.add_taught(earlier, values, fingerprints, &mut taught);
                taught.confirms = taught.names[count..].iter().any(|name| risk::red_line(name).is_some());
            }
        }
        taught
    }

    fn add_taught(&self, at: usize, values: &Values, fingerprints: &Fingerprints, taught: &mut Taught) {
        let Some(step) = &self.steps[at].origin.taught else { return };
        let values = self.values_at(at, values);
        let mut names = Taught::by(step, &values).names;
        // An icon says nothing, so what it did is known from the page that it was on, or else from the skill's name.
        if let Some(fingerprint) = fingerprints.of(step) {
            names.extend(fingerprint.spoken_words());
        }
        if presses(&step.action) && !names.iter().any(|name| name.chars().any(char::is_alphabetic)) {
            names.push(self.skill.id.clone());
        }
        taught.names.extend(names);
        let anchors = step.action.target().map(|target| anchors_of(target, &values)).unwrap_or_default();
        taught.records.extend(anchors.into_iter().map(|anchor| anchor.text));
    }

    /// Whether `name` has every word of the target that the step at `at` was taught.
    pub fn has_old_words(&self, at: usize, name: &str, values: &Values) -> bool {
        let old = self.steps[at].origin.taught.as_ref().and_then(|step| step.action.target());
        let (old, new) = (old.map(|old| Words::of(&label(old, values))).unwrap_or_default(), Words::of(name));
        !old.is_empty() && old.iter().all(|word| new.has(word))
    }

    /// The words in which the skill speaks of its task.
    pub fn vocabulary(&self) -> Words {
        let skill = &self.skill;
        let mut texts = vec![skill.id.clone(), skill.description.clone().unwrap_or_default()];
        texts.extend(skill.inputs.iter().map(|input| input.name.clone()));
        for step in self.steps.iter().filter_map(|step| step.origin.taught.as_ref()) {
            match &step.action {
                Action::Goto(goto) => texts.push(goto.url.to_string()),
                action => texts.extend(action.target().map(|target: &Target| label(target, &Values::new()))),
            }
        }
        Words::of_all(&texts)
    }
}

impl StepLimits {
    /// Picks the requests that delete, unless the skill was taught to delete here, or to take something back.
    /// Those on the routes of `side_deletes` are let through.
    pub fn forbidden_requests(&self, side_deletes: &[String], values: &Values) -> Option<RequestFilter> {
        const UNDOING: [&str; 7] = ["logout", "signout", "clear", "leave", "cancel", "stop", "close"];
        let words = Words::of_all(&self.taught.names);
        let undoes = words.has_any(&UNDOING) || words.iter().any(|word| word.starts_with("un"));
        if !self.guessed || undoes || self.red_lines.was_taught("deletes", &self.taught) {
            return None;
        }
        let (records, side_deletes, values) = (self.taught.records.clone(), side_deletes.to_vec(), values.clone());
        Some(Arc::new(move |request: &PageRequest| {
            let path = url::Url::parse(&request.url).map(|url| url.path().to_owned()).unwrap_or_default();
            let path = records.iter().fold(path, |path, record| path.replace(record, ""));
            let is_a_delete = request.method == "DELETE" || (request.may_write() && deletes(&path));
            is_a_delete && !side_deletes.iter().any(|route| route == WriteShape::of(request, &values).route())
        }))
    }

    fn allow_markup(&self, markup: &str) -> Result<(), RedLine> {
        match risk::red_line_in_markup(markup) {
            Some(risk) if !self.red_lines.was_taught(risk, &self.taught) => {
                Err(RedLine::Control { words: markup.into(), risk: risk.into() })
            }
            _ => Ok(()),
        }
    }

    fn allow_description(&self, description: &str) -> Result<(), RedLine> {
        self.allow_dialog(description).map_err(|line| match line {
            RedLine::Question { question, risk } => RedLine::Control { words: question, risk },
            other => other,
        })
    }
}

/// Whether the path of a request speaks of deleting. `/cgi-bin/` does not.
fn deletes(path: &str) -> bool {
    risk::red_line_in_markup(&path.replace("bin", "")).is_some()
}

impl GuessLimits for StepLimits {
    fn allow_control(&self, element: &Element, hints: &Hints, by_key: bool) -> Result<(), RedLine> {
        if let Some(question) = hints.dialog.as_deref().filter(|_| !declines(element.label())) {
            self.allow_dialog(question)?;
        }
        if !self.guessed || is_list(&element.role) {
            return Ok(());
        }
        if let Some(button) = hints.submits.as_deref().filter(|_| by_key) {
            self.red_lines.allow_control(button, &self.taught)?;
        }
        self.red_lines.allow_control(element.label(), &self.taught)?;
        for description in &hints.descriptions {
            self.allow_description(description)?;
        }
        for markup in &hints.markup {
            self.allow_markup(markup)?;
        }
        Ok(())
    }

    fn allow_dialog(&self, dialog: &str) -> Result<(), RedLine> {
        self.red_lines.allow_question(dialog, &self.taught)
    }
}
