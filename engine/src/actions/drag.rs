//! `drag`: drags one element onto another. It has worked if the page is not as it was once the drag is over.

use std::time::Duration;

use super::Behaviour;
use super::mouse::{Modifier, grip};
use crate::computer::{Act, Place, Position};
use crate::declare;
use crate::replay::find::{Intent, only_match};
use crate::replay::{Proof, Replay, Stop, Unmet};
use crate::source::OneOrMany;
use crate::terms::Target;

declare! {
    /// Drags and drops.
    #[derive(Clone, Debug)]
    pub struct Drag {
        /// Drags this element.
        pub target as "drag": Target,
        /// Where it is dropped.
        pub to: Target,
        /// A place in the target's box, as in ["25%", "50%"].
        pub at: Option<Position>,
        /// A place in the box of `to`.
        pub to_at: Option<Position>,
        /// How long the button is down before the pointer moves.
        pub hold: Option<Duration>,
        /// The keys that are held meanwhile, as in ["Shift"].
        pub(crate) modifiers: Option<OneOrMany<Modifier>>,
    }
}

impl Behaviour for Drag {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let place = replay.wanted(&self.to);
        let mut question = replay.then_question();
        question.queries.insert(0, place.query());
        replay.last_clicked = None;
        if replay.is_guess() {
            let page = replay.when_calm(question.clone())?;
            for element in place.matches(&page.found[0]).elements {
                replay.keep_to_limits(element, false)?;
            }
        }
        let mut drift = None;
        let found = replay.act_on(&self.target, question, |element, moment| {
            let places = place.matches(&moment.view.found[1]);
            drift.clone_from(&places.drift);
            match only_match(&place, &places, moment) {
                Ok(to) => {
                    let from = Place { element: element.handle, at: self.at };
                    let to = Place { element: to.handle, at: self.to_at };
                    Intent::unless_disabled(
                        element,
                        Act::Drag { from, to, grip: grip(None, self.modifiers.as_ref(), self.hold) },
                    )
                }
                Err(unmet) => Intent::NotYet(Unmet::new(unmet.cause, format!("has nowhere to go: {}", unmet.why))),
            }
        })?;
        replay.note_drift(drift);
        Ok(Proof::Reaction(Box::new(found.before)))
    }
}
