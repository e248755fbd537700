//! Filling, uploading and reading, and keeping what was filled until it is sent.

use super::find::{Intent, blocked, no_effect, unless_disabled};
use super::watch::Moment;
use super::{Cause, Replay, Stop};
use crate::computer::{Act, Element, Kind, Look};
use crate::matching::Wanted;
use crate::names::{holds_value, quoted, tidy};
use crate::skill::{Action, Step, Target};
use crate::{Template, Trouble};

/// The fields that were set for the step that is about to send them.
pub(super) struct Guard {
    fields: Vec<(usize, Wanted)>,
    /// How each was when the wait began.
    first: Option<Vec<Option<State>>>,
}

type State = (Option<String>, Option<bool>, Vec<String>);

fn state(element: &Element) -> State {
    (element.value.clone(), element.checked, element.files.clone())
}

fn holds(element: &Element, value: &str) -> bool {
    let shown = element.value.as_deref().unwrap_or_default();
    if element.kind == Kind::Editor { holds_value(&tidy(value), &tidy(shown)) } else { holds_value(value, shown) }
}

pub(super) fn holds_instead(element: &Element, value: &str) -> String {
    let shown = element.value.as_deref().unwrap_or(&element.text);
    match element.password {
        true => "holds another value".into(),
        false => format!("holds {}, not {}", quoted(shown), quoted(value)),
    }
}

fn fill_intent(element: &Element, value: &str) -> Intent {
    match element.kind {
        Kind::Field | Kind::Editor if element.read_only => blocked("is read-only"),
        Kind::Field | Kind::Editor => unless_disabled(element, Act::Fill(element.handle, value.into())),
        Kind::Select => blocked("takes no text; use `select`"),
        Kind::File => blocked("takes no text; use `upload`"),
        Kind::Other => blocked("takes no text"),
    }
}

impl Replay<'_, '_> {
    pub(super) fn fill(&mut self, step: &Step, target: &Target, value: &str) -> Result<(), Stop> {
        let wanted = self.wanted(target);
        // What a mask made of a secret is still most of the secret, and redaction would not know it.
        let secret = self.plan.skill.secrets(&self.values).iter().any(|it| !it.is_empty() && value.contains(it));
        let judge = |element: &Element| match holds(element, value) {
            true => None,
            false if secret => Some("holds another value".into()),
            false => Some(holds_instead(element, value)),
        };
        loop {
            let found = self.act_on(&wanted, self.then_look(step), |element, _| fill_intent(element, value))?;
            let field = found.element;
            // A field may take its value and clear itself, as one for a scanner does. Only a `then` can prove that.
            let proves = self.then_proves(step, &found.before);
            let is_cleared = |element: &Element| element.value.as_deref() == Some("") && !value.is_empty();
            let (view, complaint) = self.confirm(&wanted, &field, judge)?;
            let now = view.elements[0].as_ref().filter(|element| !element.gone);
            let reacted = view.effects.changed || view.effects.requested;
            if reacted && now.is_some_and(is_cleared) {
                let fix = "if it takes its value, give the step a `then` that shows it";
                return no_effect((!proves).then(|| format!("{wanted} cleared itself; {fix}")));
            }
            // Typing again is safe only where the page dropped the value without sending anything.
            let undone = now.is_none_or(|now| now.value == field.value || now.value.as_deref() == Some(""));
            if complaint.is_some() && undone && !view.effects.requested && !self.steps[self.at].retried {
                self.steps[self.at].retried = true;
                continue;
            }
            no_effect(complaint)?;
            self.focused = now.filter(|now| now.hears_blur).map(|now| now.handle);
            // Keys go to the field, and leaving it would close the suggestions that a click is about to use.
            let stays = match self.plan.skill.steps.get(self.at + 1).map(|next| &next.action) {
                Some(Action::Press { .. }) => true,
                Some(Action::Fill { .. } | Action::Run { .. }) | None => step.then.is_some() && view.effects.changed,
                Some(_) => view.effects.changed,
            };
            if !stays && self.leave_field()? {
                // A field may take its value elsewhere as it is left, as a list of tags does; it may not alter it.
                let moved = |element: &Element| element.gone || element.value.as_deref() == Some("");
                let (view, altered) = self.confirm(&wanted, &field, |it| judge(it).filter(|_| !moved(it)))?;
                let lost = view.elements[0].as_ref().filter(|_| !view.effects.changed && !view.effects.requested);
                no_effect(altered.or_else(|| lost.and_then(judge).map(|why| format!("{wanted} {why}"))))?;
            }
            return Ok(());
        }
    }

    /// Takes the focus from the last filled field, if a script waits for that. Says whether it did.
    pub(super) fn leave_field(&mut self) -> Result<bool, Trouble> {
        let Some(field) = self.focused.take() else { return Ok(false) };
        self.computer.page.act(&Act::Blur(field), self.answer_time())?;
        Ok(true)
    }

    /// Adds the filled fields to the look of a step that may send them, right after its own target.
    pub(super) fn guard_fields(&self, look: &mut Look) -> Guard {
        let steps = &self.plan.skill.steps;
        let sends = matches!(steps[self.at].action, Action::Click(_) | Action::Press { .. });
        let fields =
            self.unsent.iter().filter(|_| sends).filter_map(|&at| Some((at, self.wanted(steps[at].action.target()?))));
        let guard = Guard { fields: fields.collect(), first: None };
        look.queries.splice(1..1, guard.fields.iter().map(|(_, wanted)| wanted.query()));
        guard
    }

    /// Sets again, once, a field that the page put back while the step waited, as late hydration does.
    /// Says whether it did.
    pub(super) fn restore_fields(&mut self, guard: &mut Guard, moment: &Moment) -> Result<bool, Stop> {
        let found = guard.fields.iter().zip(&moment.state.view.found[1..]);
        let now: Vec<_> = found.map(|((_, wanted), found)| wanted.matches(found).only().map(state)).collect();
        let first = guard.first.get_or_insert_with(|| now.clone());
        let wiped = guard.fields.iter().zip(first.iter().zip(&now)).find(|((at, _), (first, now))| {
            let untouched = self.elements[*at].as_ref().map(state);
            let emptied = |now: &State| now.0.as_deref() == Some("") || Some(now) == untouched.as_ref();
            first.is_some() && first != now && now.as_ref().is_some_and(emptied)
        });
        let Some(((at, wanted), _)) = wiped.filter(|_| moment.calm) else { return Ok(false) };
        let current = std::mem::replace(&mut self.at, *at);
        let done = match std::mem::replace(&mut self.steps[*at].retried, true) {
            false => self.set(&self.plan.skill.steps[*at]),
            true => Err(Cause::NoEffect.because(format!("the page keeps undoing {wanted}"))),
        };
        self.at = current;
        done.map(|()| true).map_err(|stop| self.blame(*at, stop))
    }

    /// Does a step that gives a control its value.
    pub(super) fn set(&mut self, step: &Step) -> Result<(), Stop> {
        match &step.action {
            Action::Fill { target, value } => self.fill(step, target, &value.render(&self.values))?,
            Action::Select { target, values } => self.select(target, values)?,
            Action::Check { target, checked } => self.check(target, *checked)?,
            Action::Upload { target, files } => self.upload(target, files)?,
            _ => return Ok(()),
        }
        self.unsent.push(self.at);
        Ok(())
    }

    pub(super) fn upload(&mut self, target: &Target, files: &[Template]) -> Result<(), Stop> {
        let mut paths = Vec::new();
        for file in files.iter().map(|file| file.render(&self.values)) {
            let missing = || Trouble::Failed(format!("there is no {file} on the computer to upload; add it to `copy`"));
            paths.push(self.computer.machine.locate(&file)?.ok_or_else(missing)?);
        }
        let wanted = self.wanted(target);
        let input = self.act_on(&wanted, Look::default(), |element, _| match element.kind {
            Kind::File if paths.len() > 1 && !element.multiple => blocked("takes one file only"),
            Kind::File => unless_disabled(element, Act::Upload(element.handle, paths.clone())),
            _ => blocked("takes no files"),
        })?;
        let names: Vec<&str> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
        let judge = |input: &Element| (input.files != names).then(|| format!("holds {:?}, not {names:?}", input.files));
        no_effect(self.confirm(&wanted, &input.element, judge)?.1)
    }

    pub(super) fn read(&mut self, target: &Target, into: &str, matches: Option<&Template>) -> Result<(), Stop> {
        let pattern = matches.map(|pattern| pattern.render_regex(&self.values)).transpose();
        let pattern = pattern.map_err(|error| Trouble::Failed(error.to_string()))?;
        let mut value = String::new();
        self.act_on(&self.wanted(target).with_text(), Look::default(), |element, _| {
            let shown = element.value.clone().unwrap_or_else(|| tidy(&element.text));
            let part = match &pattern {
                Some(pattern) => pattern.captures(&shown).and_then(|found| found.get(usize::from(found.len() > 1))),
                None => None,
            };
            match (&pattern, part) {
                (Some(pattern), None) => {
                    Intent::NotYet(Cause::NoEffect, format!("shows {}, which does not match {pattern}", quoted(&shown)))
                }
                (None, _) if shown.is_empty() => Intent::NotYet(Cause::NoEffect, "is empty".into()),
                _ => {
                    value = part.map_or(shown.as_str(), |part| part.as_str()).into();
                    Intent::Leave
                }
            }
        })?;
        self.values.insert(into.into(), value);
        Ok(())
    }
}
