//! `hover`. What it reveals is often a matter of style alone, which the next step's target then proves.

use std::time::Duration;

use super::Behaviour;
use super::mouse::{Modifier, grip};
use crate::computer::{Act, Look, Place, Position};
use crate::declare;
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};
use crate::source::OneOrMany;
use crate::terms::Target;

declare! {
    /// Points at an element.
    #[derive(Clone, Debug)]
    pub struct Hover {
        /// Moves the pointer onto this element.
        pub target as "hover": Target,
        /// The keys that are held meanwhile, as in ["Shift"].
        pub(crate) modifiers: Option<OneOrMany<Modifier>>,
        /// How long the pointer rests there, as in "600ms".
        pub hold: Option<Duration>,
        /// A place in the target's box, as in ["25%", "50%"].
        pub at: Option<Position>,
    }
}

impl Behaviour for Hover {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.last_clicked = None;
        // Pointing takes the focus from nothing.
        let focused = replay.form.focused.take();
        let grip = grip(None, self.modifiers.as_ref(), self.hold);
        replay.act_on(&self.target, Look::default(), |element, _| {
            Intent::Act(Act::Point {
                place: Place { element: element.handle, at: self.at },
                clicks: 0,
                grip: grip.clone(),
            })
        })?;
        replay.form.focused = focused;
        Ok(Proof::NotNeeded)
    }
}
