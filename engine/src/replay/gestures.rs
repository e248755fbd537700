//! Clicks, keys and drags: actions that are sent once, and whose effect is whatever the page makes of them.

use super::conditions::Probe;
use super::find::{Intent, blocked, single, unless_disabled};
use super::watch::Moment;
use super::{Cause, Replay, Stop};
use crate::computer::{Act, Acted, Download, Element, Handle, Look, PageState};
use crate::keys::Keys;
use crate::skill::{Step, Target};
use crate::{Template, Trouble};

impl Replay<'_, '_> {
    pub(super) fn gesture(&mut self, step: &Step, target: &Target, act: fn(Handle) -> Act) -> Result<(), Stop> {
        let hovers = matches!(act(Handle::default()), Act::Hover(_));
        let clicked = self.clicked.take();
        let intend = |element: &Element, moment: &Moment| match act(element.handle) {
            act if hovers => Intent::Act(act),
            // A click that nothing hears is lost, and one more on the same element may be meant for the next page.
            _ if (element.unwired || clicked == Some(element.handle)) && !moment.settled => blocked("is not ready"),
            act => unless_disabled(element, act),
        };
        let found = self.act_on(&self.wanted(target), self.then_look(step), intend)?;
        if hovers {
            // What a hover reveals is often a matter of style alone, which the next step's target then proves.
            return self.verify(step, false);
        }
        self.clicked = Some(found.element.handle);
        self.conclude(step, &found.before)
    }

    pub(super) fn press(&mut self, step: &Step, keys: &Template, on: Option<&Target>) -> Result<(), Stop> {
        let keys = Keys::parse(&keys.render(&self.values)).map_err(|error| Trouble::Failed(error.message))?;
        let look = self.then_look(step);
        self.clicked = None;
        let before = match on {
            Some(target) => {
                let press = |element: &Element| Act::Press(Some(element.handle), keys.clone());
                self.act_on(&self.wanted(target), look, |element, _| unless_disabled(element, press(element)))?.before
            }
            None => {
                let before = self.calm_state(look)?;
                let acted = self.computer.page.act(&Act::Press(None, keys), self.answer_time())?;
                if acted != Acted::Done {
                    return Err(Cause::TargetBlocked.because("the page left before the key could be pressed"));
                }
                before
            }
        };
        self.conclude(step, &before)
    }

    pub(super) fn drag(&mut self, step: &Step, target: &Target, to: &Target) -> Result<(), Stop> {
        let goal = self.wanted(to);
        let mut look = self.then_look(step);
        look.queries.insert(0, goal.query());
        self.clicked = None;
        if self.limits.is_some() {
            let view = self.calm(look.clone())?;
            for place in goal.matches(&view.found[0]).elements {
                self.keep_to_limits(place, false)?;
            }
        }
        let mut drift = None;
        let found = self.act_on(&self.wanted(target), look, |element, moment| {
            let matches = goal.matches(&moment.state.view.found[1]);
            drift.clone_from(&matches.drift);
            match single(&goal, &matches, moment) {
                Ok(to) => unless_disabled(element, Act::Drag(element.handle, to.handle)),
                Err((cause, why)) => Intent::NotYet(cause, format!("has nowhere to go: {why}")),
            }
        })?;
        self.note_drift(drift);
        self.conclude(step, &found.before)
    }

    /// Whether the step has a `then` that did not hold `before` its action.
    pub(super) fn then_proves(&self, step: &Step, before: &PageState) -> bool {
        step.then.as_ref().is_some_and(|then| Probe::new(then, &self.values).judge(before, true).is_err())
    }

    pub(super) fn then_look(&self, step: &Step) -> Look {
        step.then.as_ref().map(|then| Probe::new(then, &self.values).look()).unwrap_or_default()
    }

    fn conclude(&mut self, step: &Step, before: &PageState) -> Result<(), Stop> {
        self.unsent.clear();
        self.focused = None;
        let proves = self.then_proves(step, before);
        self.verify(step, !proves)
    }

    /// Waits for the step's dialog, download and `then`, and, if `needs_effect`, for any effect of its action.
    pub(super) fn verify(&mut self, step: &Step, needs_effect: bool) -> Result<(), Stop> {
        let then = step.then.as_ref().map(|then| Probe::new(then, &self.values));
        let mut watch = self.watch(self.then_look(step));
        loop {
            let moment = self.next(&mut watch)?;
            if !moment.calm {
                continue;
            }
            let effects = &moment.state.view.effects;
            let caused =
                effects.changed || effects.requested || effects.download.is_some() || !effects.dialogs.is_empty();
            let unmet = then.as_ref().and_then(|then| self.holds(then, &moment).err());
            let why = match (&effects.download, &step.download, unmet) {
                (.., None) if needs_effect && !caused && then.is_some() => {
                    format!("the {} changed nothing, and its `then` held before it", step.action.name())
                }
                _ if needs_effect && !caused => {
                    format!("the {} caused nothing: no change to the page, request or dialog", step.action.name())
                }
                _ if step.dialog.is_some() && effects.dialogs.is_empty() => "no dialog opened".into(),
                (None, Some(_), _) => "no download began".into(),
                (Some(Download::Started), Some(_), _) => "the download did not finish".into(),
                (Some(Download::Failed), Some(_), _) => return Err(Cause::NoEffect.because("the download broke off")),
                (.., Some(why)) => format!("after the {}, {why}", step.action.name()),
                (Some(Download::Finished(path)), Some(name), None) => {
                    return Ok(self.computer.machine.rename(path, &name.render(&self.values))?);
                }
                (.., None) => return Ok(()),
            };
            if moment.settled && self.leave_field()? {
                watch = self.watch(watch.look);
            } else if let Some(end) = moment.end {
                return Err(Cause::NoEffect.because(format!("{why} {end}")));
            }
        }
    }
}
