//! `drag`: drags one element onto another. It has worked if the page makes something of it.

use super::Behaviour;
use crate::computer::Act;
use crate::declare;
use crate::model::Target;
use crate::replay::find::{Intent, only_match};
use crate::replay::{Proof, Replay, Stop, Unmet};

declare! {
    /// Drags and drops.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Drag {
        /// Drags this element.
        pub target as "drag": Target,
        /// Where it is dropped.
        pub to: Target,
    }
}

impl Behaviour for Drag {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let place = replay.wanted(&self.to);
        let mut look = replay.then_look();
        look.queries.insert(0, place.query());
        replay.last_clicked = None;
        if replay.is_guess() {
            let page = replay.when_calm(look.clone())?;
            for element in place.matches(&page.view.found[0]).elements {
                replay.keep_to_limits(element, false)?;
            }
        }
        let mut drift = None;
        let found = replay.act_on(&self.target, look, |element, moment| {
            let places = place.matches(&moment.view().found[1]);
            drift.clone_from(&places.drift);
            match only_match(&place, &places, moment) {
                Ok(to) => Intent::unless_disabled(element, Act::Drag(element.handle, to.handle)),
                Err(unmet) => Intent::NotYet(Unmet::new(unmet.cause, format!("has nowhere to go: {}", unmet.why))),
            }
        })?;
        replay.note_drift(drift);
        Ok(Proof::Reaction(Box::new(found.before)))
    }
}
