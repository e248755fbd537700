//! `hover`. What it reveals is often a matter of style alone, which the next step's target then proves.

use super::Behaviour;
use crate::computer::{Act, Look};
use crate::declare;
use crate::model::Target;
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};

declare! {
    /// Points at an element.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Hover {
        /// Moves the pointer onto this element.
        pub target as "hover": Target,
    }
}

impl Behaviour for Hover {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.last_clicked = None;
        replay.act_on(&self.target, Look::default(), |element, _| Intent::Act(Act::Hover(element.handle)))?;
        Ok(Proof::NotNeeded)
    }
}
