//! `fill`: replaces what a field holds. It has worked if the field still holds the value once the page has reacted,
//! and again when it is left.

use super::Behaviour;
use crate::computer::{Effects, Element, Kind};
use crate::replay::find::{Found, Intent};
use crate::replay::form::FocusedField;
use crate::replay::{ActionKind, Cause, Confirmed, Proof, Replay, Stop};
use crate::terms::Target;
use crate::{Template, declare};

mod boxes;
mod calendar;
mod date;
mod slider;
mod text;

pub(super) use boxes::value_of;
pub(super) use calendar::day_at;
pub(super) use date::Date;
use text::Text;

declare! {
    /// Fills a field.
    #[derive(Clone, Debug)]
    pub struct Fill {
        /// Replaces what this field, editor, slider or group of boxes holds.
        pub target as "fill": Target,
        /// The text, number or ISO date. "" clears the field.
        pub value: Template,
    }
}

impl Behaviour for Fill {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let value = self.value.render(&replay.values);
        // What a mask made of a secret is still most of the secret, and redaction would not know it.
        let secrets = (replay.plan.secrets)(&replay.values);
        let secret = secrets.iter().any(|secret| !secret.is_empty() && value.contains(secret));
        let mut text = Text { date: Date::from_iso(&value), value, secret, by_keys: false };
        let mut found =
            replay.act_on(&self.target, replay.then_question(), |element, _| match Way::of(element, &text) {
                Way::Typing => text.intent(element),
                _ if element.disabled => Intent::blocked("is disabled"),
                _ => Intent::NoAction,
            })?;
        match Way::of(&found.element, &text) {
            Way::Typing => {}
            Way::Date(date) => calendar::fill(replay, &found, &mut text, date)?,
            Way::Slider => return slider::set(replay, &found, &text.value).map(|()| Proof::Checked),
            Way::Boxes => return boxes::fill(replay, &found, &text).map(|()| Proof::Checked),
        }

        let mut after = replay.confirm(&found, |element| text.complaint(element))?;
        if has_cleared_itself(&after, &text) {
            if replay.then_proves(&found.before) {
                return Ok(Proof::Checked);
            }
            let fix = "if it takes its value, give the step a `then` that shows it";
            return Err(Cause::NoEffect.because(format!("{} cleared itself; {fix}", found.wanted)));
        }
        let at_once = after.view.effects.filled_at_once;
        if may_type_again(&after, &found, at_once) && !found.element.read_only && !replay.record().retried {
            replay.record().retried = true;
            text.by_keys = true;
            found = replay.act_on(&self.target, replay.then_question(), |element, _| text.intent(element))?;
            after = replay.confirm(&found, |element| text.complaint(element))?;
        }
        if takes_only_steps(&after, &found) && slider::tells_its_number(replay, &found)? {
            return slider::set(replay, &found, &text.value).map(|()| Proof::Checked);
        }
        after.require()?;

        replay.note_filled();
        if let Some(field) = after.element().filter(|field| field.hears_blur) {
            found.element.handle = field.handle;
            replay.form.focused = Some(FocusedField { step: replay.current.at, found, filled: Box::new(text) });
            if !keeps_focus(replay, &after.view.effects) {
                replay.leave_field()?;
            }
        }
        Ok(Proof::Checked)
    }
}

/// How an element is given its value.
enum Way {
    Typing,
    /// By typing, and by the calendar that the field may open.
    Date(Date),
    /// By its arrow keys.
    Slider,
    /// Spread over the fields inside it.
    Boxes,
}

impl Way {
    fn of(element: &Element, text: &Text) -> Self {
        match (element.kind, element.role.as_str(), text.date) {
            (Kind::Field, _, Some(date)) => Self::Date(date),
            (Kind::Other, "slider", _) => Self::Slider,
            (Kind::Other, "group" | "generic" | "region", _) => Self::Boxes,
            _ => Self::Typing,
        }
    }
}

/// Whether the field took its value and cleared itself, as one for a scanner does. Only a `then` can prove that.
fn has_cleared_itself(after: &Confirmed, text: &Text) -> bool {
    let effects = &after.view.effects;
    let is_empty = after.element().is_some_and(|field| field.value.as_deref() == Some(""));
    is_empty && !text.value.is_empty() && (effects.changed || effects.requested)
}

/// Whether the page dropped the value, or garbled one that came all at once, without sending anything. Only then is it
/// safe to type again.
fn may_type_again(after: &Confirmed, found: &Found, at_once: bool) -> bool {
    let is_back = |field: &Element| field.value == found.element.value || field.value.as_deref() == Some("");
    after.complaint.is_some() && (at_once || after.element().is_none_or(is_back)) && !after.view.effects.requested
}

/// Whether a spin button has taken none of the typing. Its arrow keys may still work.
fn takes_only_steps(after: &Confirmed, found: &Found) -> bool {
    let is_as_before = after.element().is_some_and(|field| field.value == found.element.value);
    found.element.role == "spinbutton" && after.complaint.is_some() && is_as_before && !after.view.effects.requested
}

/// Whether the next step needs the focus in the field: keys go to it, and leaving it would close the suggestions that
/// a click is about to use.
fn keeps_focus(replay: &Replay<'_, '_>, effects: &Effects) -> bool {
    match replay.next_action() {
        Some(ActionKind::Press | ActionKind::Type) => true,
        Some(ActionKind::Fill | ActionKind::Run) | None => replay.step().then.is_some() && effects.changed,
        Some(_) => effects.changed,
    }
}
