//! `fill`: replaces what a field holds. It has worked if the field still holds the value once the page has reacted.

use super::Behaviour;
use crate::actions::Action;
use crate::computer::{Act, Effects, Element, Kind};
use crate::model::Target;
use crate::names::{holds_value, tidy};
use crate::replay::conditions::holds_instead;
use crate::replay::find::{Found, Intent};
use crate::replay::{Cause, Proof, Replay, Stop};
use crate::{Template, declare};

declare! {
    /// Fills a field.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Fill {
        /// Replaces what this field holds.
        pub target as "fill": Target,
        /// The text to type. "" clears the field.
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
        let secrets = replay.plan.skill.secrets(&replay.values);
        let secret = secrets.iter().any(|secret| !secret.is_empty() && value.contains(secret));
        let text = Text { value, secret };
        loop {
            let found = replay.act_on(&self.target, replay.then_look(), |element, _| text.intent(element))?;
            let after = replay.confirm(&found, |element| text.complaint(element))?;
            let effects = &after.view.effects;
            let holds = after.element().map(|field| field.value.as_deref().unwrap_or_default());

            // A field may take its value and clear itself, as one for a scanner does. Only a `then` can prove that.
            if holds == Some("") && !text.value.is_empty() && (effects.changed || effects.requested) {
                if replay.then_proves(&found.before) {
                    return Ok(Proof::Checked);
                }
                let fix = "if it takes its value, give the step a `then` that shows it";
                return Err(Cause::NoEffect.because(format!("{} cleared itself; {fix}", found.wanted)));
            }
            // Typing again is safe only where the page dropped the value without sending anything.
            let undone = holds.is_none_or(|now| now.is_empty() || Some(now) == found.element.value.as_deref());
            if after.complaint.is_some() && undone && !effects.requested && !replay.record().retried {
                replay.record().retried = true;
                continue;
            }
            after.require()?;

            replay.form.focused = after.element().filter(|field| field.hears_blur).map(|field| field.handle);
            if !keeps_focus(replay, effects) && replay.leave_field()? {
                text.confirm_after_leaving(replay, &found)?;
            }
            replay.note_filled();
            return Ok(Proof::Checked);
        }
    }
}

/// Whether the next step needs the focus in the field: keys go to it, and leaving it would close the suggestions that
/// a click is about to use.
fn keeps_focus(replay: &Replay<'_, '_>, effects: &Effects) -> bool {
    let next = replay.plan.skill.steps.get(replay.current.at + 1);
    match next.map(|step| &step.action) {
        Some(Action::Press(_)) => true,
        Some(Action::Fill(_) | Action::Run(_)) | None => replay.step().then.is_some() && effects.changed,
        Some(_) => effects.changed,
    }
}

/// What a field is to hold.
struct Text {
    value: String,
    secret: bool,
}

impl Text {
    fn intent(&self, element: &Element) -> Intent {
        match element.kind {
            Kind::Field | Kind::Editor if element.read_only => Intent::blocked("is read-only"),
            Kind::Field | Kind::Editor => {
                Intent::unless_disabled(element, Act::Fill(element.handle, self.value.clone()))
            }
            Kind::Select => Intent::blocked("takes no text; use `select`"),
            Kind::File => Intent::blocked("takes no text; use `upload`"),
            Kind::Other => Intent::blocked("takes no text"),
        }
    }

    fn complaint(&self, field: &Element) -> Option<String> {
        let shown = field.value.as_deref().unwrap_or_default();
        let holds = match field.kind {
            Kind::Editor => holds_value(&tidy(&self.value), &tidy(shown)),
            _ => holds_value(&self.value, shown),
        };
        if holds {
            return None;
        }
        Some(if self.secret { "holds another value".into() } else { holds_instead(field, &self.value) })
    }

    /// A field may take its value elsewhere as it is left, as a list of tags does; it may not alter or lose it.
    fn confirm_after_leaving(&self, replay: &mut Replay<'_, '_>, found: &Found) -> Result<(), Stop> {
        let is_emptied = |field: &Element| field.gone || field.value.as_deref() == Some("");
        let after = replay.confirm(found, |field| self.complaint(field).filter(|_| !is_emptied(field)))?;
        after.require()?;
        let went_elsewhere = after.view.effects.changed || after.view.effects.requested;
        match after.view.elements[0].as_ref().and_then(|field| self.complaint(field)) {
            Some(why) if !went_elsewhere => Err(Cause::NoEffect.because(format!("{} {why}", found.wanted))),
            _ => Ok(()),
        }
    }
}
