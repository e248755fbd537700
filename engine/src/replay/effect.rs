//! Waiting for what must follow an action.

use super::conditions::Probe;
use super::find::Found;
use super::{Cause, Lacking, Replay, Stop};
use crate::computer::{Download, Effects, Element, Look, View};

/// How it is known that an action has worked. A step's `then`, `sends`, dialog and download are waited for in every case.
pub(crate) enum Proof {
    /// The action has checked its own effect, as `fill` does by reading the field.
    Checked,
    /// The page has to make something of it, as of a click. This is the page as it was just before.
    Reaction(Box<View>),
    /// The same, after an upload, which sends no form.
    ReactionToFiles(Box<View>),
    /// Nothing need show. The page is only given time to react.
    NotNeeded,
}

/// An element after the action that was to set it.
pub(crate) struct Confirmed {
    /// The page at the end of the wait. Its first element is the one that was acted on.
    pub view: View,
    /// What was still wrong then.
    pub complaint: Option<String>,
}

impl Confirmed {
    /// The element that was acted on, unless it has left the page.
    pub fn element(&self) -> Option<&Element> {
        self.view.elements[0].as_ref().filter(|element| !element.gone)
    }

    /// Fails with `no-effect` if there is a complaint.
    pub fn require(&self) -> Result<(), Stop> {
        match &self.complaint {
            Some(why) => Err(Cause::NoEffect.because(why)),
            None => Ok(()),
        }
    }
}

impl Replay<'_, '_> {
    /// What the step's `then` asks of the page.
    pub fn then_question(&self) -> Look {
        self.then_probe().map(|probe| probe.question()).unwrap_or_default()
    }

    fn then_probe(&self) -> Option<Probe> {
        self.step().then.as_ref().map(|then| Probe::new(then, &self.values))
    }

    /// Whether the step has a `then` that did not hold `before` its action.
    pub fn then_proves(&self, before: &View) -> bool {
        self.then_probe().is_some_and(|probe| probe.judge(before, true).is_err())
    }

    pub(super) fn verify(&mut self, proof: Proof) -> Result<(), Stop> {
        let needs_reaction = match proof {
            Proof::Checked => {
                self.last_clicked = None;
                if !self.step().has_expectations() {
                    return Ok(());
                }
                false
            }
            Proof::Reaction(before) => {
                self.form.sent();
                !self.then_proves(&before) && !self.step().no_effect
            }
            Proof::ReactionToFiles(before) => !self.then_proves(&before) && !self.step().no_effect,
            Proof::NotNeeded => false,
        };
        let needs_reaction = needs_reaction && !self.awaits_request();
        let then = self.then_probe().map(Probe::counting_glimpses);
        let mut wait = self.begin_wait(self.then_question());
        wait.foreseen = self.foresee_question(false);
        let acted_on = self.elements[self.current.at].as_ref();
        wait.is_stopped_by_drift = acted_on.is_some_and(|element| self.injector.has_harmed(element));
        loop {
            let moment = self.next_to_judge(&mut wait, then.as_ref())?;
            if self.step().is_refused
                && let Some(status @ 500..) = moment.view.status
            {
                return Err(Cause::NavigationFailed.because(format!("status {status} is a fault, and no refusal")));
            }
            let effects = &moment.view.effects;
            let then_unmet = then.as_ref().and_then(|then| self.holds(then, &moment).err());
            // A message that came and went has left the page as it was, and is a reaction all the same.
            let unmet = self.missing_effect(effects, needs_reaction && moment.view.glimpses.is_empty())?;
            let (unsent, sent) = self.unsent()?.unzip();
            let then_unmet = then_unmet.map(|why| format!("after the {}, {why}", self.step().action.name()));
            let (lacking, why) = match (unmet, unsent, then_unmet) {
                (Some(why), ..) => (Lacking::Reaction, why),
                (_, Some(why), _) => (Lacking::Request, why),
                (.., Some(why)) => (Lacking::Then, why),
                (None, None, None) => return self.save_download(effects),
            };
            if moment.settled && self.leave_field()? {
                wait = self.begin_wait(wait.question);
            } else if let Some(end) = moment.end {
                self.lacking = Some(lacking);
                return Err(Cause::NoEffect.because(format!("{why} {end}{}", sent.unwrap_or_default())));
            } else {
                self.tell_of_waiting(&mut wait, &moment, format_args!("its effect ({why})"));
            }
        }
    }

    /// Which of the reaction, the dialogs and the download that the step needs has not come yet.
    fn missing_effect(&self, effects: &Effects, needs_reaction: bool) -> Result<Option<String>, Stop> {
        let step = self.step();
        let action = step.action.name();
        let reacted = effects.changed || effects.requested || effects.download.is_some() || !effects.dialogs.is_empty();
        if needs_reaction && !reacted {
            return Ok(Some(match step.then {
                Some(_) => format!("the {action} changed nothing, and its `then` held before it"),
                None => format!("the {action} caused nothing: no change to the page, request or dialog"),
            }));
        }
        if effects.dialogs.len() < step.dialogs.len() {
            return Ok(Some(match effects.dialogs.len() {
                0 => "no dialog opened".into(),
                opened => format!("only {opened} of {} dialogs opened", step.dialogs.len()),
            }));
        }
        if step.download.is_none() {
            return Ok(None);
        }
        match effects.download {
            None => Ok(Some("no download began".into())),
            Some(Download::Started) => Ok(Some("the download did not finish".into())),
            Some(Download::Failed) => Err(Cause::NoEffect.because("the download broke off")),
            Some(Download::Finished(_)) => Ok(None),
        }
    }

    fn save_download(&mut self, effects: &Effects) -> Result<(), Stop> {
        if let (Some(Download::Finished(path)), Some(name)) = (&effects.download, &self.step().download) {
            self.computer.machine.rename(path, &name.render(&self.values))?;
        }
        Ok(())
    }

    /// Waits until `complain` has nothing to say about the element that was acted on, or about the one that a re-render
    /// has put in its place. A list that sorts itself may have given the element to another record.
    pub fn confirm(&mut self, found: &Found, complain: impl Fn(&Element) -> Option<String>) -> Result<Confirmed, Stop> {
        let wanted = &found.wanted;
        let mut wait = self.begin_wait(Look { handles: vec![found.element.handle], ..Look::default() });
        wait.foreseen = self.foresee_question(true);
        wait.is_stopped_by_drift = self.injector.has_harmed(&found.element);
        loop {
            let moment = self.next(&mut wait)?;
            let acted_on = moment.view.elements[0].as_ref();
            let still_there = acted_on.filter(|element| !element.gone);
            let is_in_doubt = still_there.is_none_or(|element| moment.calm && complain(element).is_some());
            if is_in_doubt && wait.question.queries.is_empty() {
                wait.question.queries.push(wanted.query());
                wait.hurry();
                continue;
            }
            let successor = moment.view.found.first().and_then(|found| wanted.matches(found).only());
            let complaint = match successor.or(acted_on) {
                Some(element) => complain(element),
                // The action led to another page. Only the step's `then` can say whether it should have.
                None if self.step().then.is_some() => None,
                None => Some("left with its page, so its state cannot be read; give the step a `then`".into()),
            };
            // A page that has not settled may still set it right.
            if moment.calm && (complaint.is_none() || moment.settled) {
                let complaint = complaint.map(|why| format!("{wanted} {why}"));
                let heir = successor.filter(|_| still_there.is_some()).cloned();
                let mut view = moment.view;
                if heir.is_some() {
                    view.elements[0] = heir;
                }
                return Ok(Confirmed { view, complaint });
            }
        }
    }
}
