//! What `select` and `fill` share when they work a control that is made of several elements.

use crate::computer::{Act, Element, Handle, Look, Popup, Widget, WidgetQuestion};
use crate::keys::Keys;
use crate::matching::{Candidate, Wanted};
use crate::replay::find::{Found, Tried};
use crate::replay::wait::{Moment, Wait};
use crate::replay::{Cause, Replay, Stop};

/// A control that a step is working, over several actions.
pub(super) struct Control<'f> {
    pub wanted: &'f Wanted,
    /// As it was at the latest look.
    pub widget: Widget,
    /// As it was before the step did anything.
    pub at_first: Widget,
    wait: Wait,
}

impl<'f> Control<'f> {
    pub fn new(replay: &mut Replay<'_, '_>, found: &'f Found) -> Result<Self, Stop> {
        replay.leave_field_for(&found.element)?;
        let widget = Some(WidgetQuestion { control: found.element.handle, other: None });
        let wait = replay.begin_wait(Look { widget, handles: vec![found.element.handle], ..Look::default() });
        let mut control = Self { wanted: &found.wanted, widget: Widget::default(), at_first: Widget::default(), wait };
        control.look(replay)?;
        control.at_first = control.widget.clone();
        control.wait.hurry();
        Ok(control)
    }

    pub fn element(&self) -> &Element {
        &self.widget.control.element
    }

    /// Looks again, once the page is calm. If a re-render has replaced the control, it goes on with the new one.
    pub fn look(&mut self, replay: &mut Replay<'_, '_>) -> Result<Moment, Stop> {
        loop {
            let mut moment = replay.next_calm(&mut self.wait)?;
            // A page that knows nothing of widgets still tells of the control itself.
            let alone = |control: Element| Widget { control: control.into(), ..Widget::default() };
            let widget = moment.view.widget.take().or_else(|| moment.view.elements.pop().flatten().map(alone));
            let is_gone = widget.as_ref().is_none_or(|widget| widget.control.element.gone);
            let question = &mut self.wait.question;
            if is_gone && moment.end.is_none() {
                let successor = moment.view.found.first().and_then(|found| self.wanted.matches(found).only());
                let has_searched = !question.queries.is_empty();
                if successor.is_some() || !has_searched {
                    question.queries = vec![self.wanted.query()];
                    if let Some(successor) = successor {
                        question.widget = Some(WidgetQuestion { control: successor.handle, other: None });
                        question.handles = vec![successor.handle];
                    }
                    self.wait.hurry();
                    continue;
                }
            }
            self.widget = widget.unwrap_or_default();
            self.widget.control.element.gone = is_gone;
            return Ok(moment);
        }
    }

    /// Gives what follows a whole timeout of its own.
    pub fn restart_wait(&mut self, replay: &Replay<'_, '_>) {
        self.wait = replay.begin_wait(Look { thorough: false, ..self.wait.question.clone() });
    }

    /// Does `input` to the control or to one of its parts, waiting while that is blocked.
    pub fn act(&mut self, replay: &mut Replay<'_, '_>, input: impl Into<Act>, part: &Element) -> Result<(), Stop> {
        act_until_done(replay, &input.into(), part)?;
        self.restart_wait(replay);
        Ok(())
    }

    pub fn click(&mut self, replay: &mut Replay<'_, '_>) -> Result<(), Stop> {
        let element = self.element().clone();
        self.act(replay, Act::Click(element.handle), &element)
    }

    /// What is the control's own among all that is open: what it names, or else what has opened since the step began.
    pub fn popups(&self) -> Vec<&Popup> {
        let open = || self.widget.popups.iter().filter(|popup| !popup.parts.is_empty());
        let named: Vec<&Popup> = open().filter(|popup| popup.named).collect();
        if !named.is_empty() {
            return named;
        }
        let was_open =
            |popup: &Popup| self.at_first.popups.iter().any(|old| old.handle == popup.handle && !old.parts.is_empty());
        // An earlier step may have opened it.
        let may_be_own = |popup: &Popup| popup.floats && self.at_first.control.expanded;
        open().filter(|popup| !was_open(popup) || may_be_own(popup)).collect()
    }

    /// Whether something of its own lies over the page.
    pub fn is_open(&self) -> bool {
        self.popups().iter().any(|popup| popup.floats)
    }

    pub fn is_moving(&self) -> bool {
        self.popups().iter().any(|popup| popup.moving)
    }

    /// Closes what it has opened, which would cover the next step's target. Escape is not tried first, since a dialog
    /// around the control may hear it too. Some lists close, and only then save, by another click on their control.
    pub fn close(&mut self, replay: &mut Replay<'_, '_>) -> Result<(), Stop> {
        let control = self.element().handle;
        let leave = Act::Leave { field: control, towards: None };
        let mut ways = [leave, press(None, "Escape"), Act::Click(control)].into_iter();
        while self.is_open() {
            let moment = self.look(replay)?;
            let has_reacted = moment.settled || (moment.was_thorough && !self.is_moving());
            if has_reacted && self.is_open() {
                let Some(way) = ways.next() else { break };
                replay.computer.page.act(&way, replay.answer_time())?;
                self.restart_wait(replay);
            }
        }
        Ok(())
    }
}

pub(super) fn press(on: Option<Handle>, key: &str) -> Act {
    Act::Press(on, Keys { modifiers: Vec::new(), key: key.into() })
}

/// Does `input` to `element`, and tries again while that is blocked or moving.
pub(super) fn act_until_done(replay: &mut Replay<'_, '_>, input: &Act, element: &Element) -> Result<(), Stop> {
    let mut wait = replay.begin_wait(Look::default());
    loop {
        let why = match replay.act(input, element)? {
            Tried::Done => return Ok(()),
            Tried::Stale => "keeps changing or moving".into(),
            Tried::NotYet(unmet) => unmet.why,
        };
        if let Some(end) = replay.next_calm(&mut wait)?.end {
            return Err(Cause::TargetBlocked.because(format!("{} {why} {end}", Candidate::from(element))));
        }
    }
}
