//! `click` and `double_click`. They are sent once, and have worked if the page makes something of them.

use std::time::Duration;

use super::Behaviour;
use super::mouse::{Modifier, grip};
use crate::computer::{Act, Button, Grip, Place, Position};
use crate::declare;
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};
use crate::source::OneOrMany;
use crate::terms::Target;

declare! {
    /// Clicks.
    #[derive(Clone, Debug)]
    pub struct Click {
        /// Clicks this element.
        pub target as "click": Target,
        /// "right" or "middle" in place of the left button.
        pub button: Option<Button>,
        /// The keys that are held meanwhile, as in ["Shift"].
        pub(crate) modifiers: Option<OneOrMany<Modifier>>,
        /// How long the button stays down, as in "600ms".
        pub hold: Option<Duration>,
        /// A place in the target's box, as in ["25%", "50%"].
        pub at: Option<Position>,
    }
}

declare! {
    /// Clicks twice.
    #[derive(Clone, Debug)]
    pub struct DoubleClick {
        /// Clicks this element twice.
        pub target as "double_click": Target,
        /// "right" or "middle" in place of the left button.
        pub button: Option<Button>,
        /// The keys that are held meanwhile, as in ["Shift"].
        pub(crate) modifiers: Option<OneOrMany<Modifier>>,
        /// How long the button stays down, as in "600ms".
        pub hold: Option<Duration>,
        /// A place in the target's box, as in ["25%", "50%"].
        pub at: Option<Position>,
    }
}

impl Behaviour for Click {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let grip = grip(self.button, self.modifiers.as_ref(), self.hold);
        click(replay, &self.target, self.at, 1, &grip)
    }
}

impl Behaviour for DoubleClick {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let grip = grip(self.button, self.modifiers.as_ref(), self.hold);
        click(replay, &self.target, self.at, 2, &grip)
    }
}

fn click(
    replay: &mut Replay<'_, '_>,
    target: &Target,
    at: Option<Position>,
    clicks: u8,
    grip: &Grip,
) -> Result<Proof, Stop> {
    let last_clicked = replay.last_clicked.take();
    let found = replay.act_on(target, replay.then_question(), |element, moment| {
        // A click that nothing hears is lost, and one more on the same element may be meant for the next page.
        let may_be_lost = element.unwired && !moment.settled;
        let may_be_early = last_clicked == Some(element.handle) && !moment.is_past_last_action;
        if may_be_lost || may_be_early {
            return Intent::blocked("is not ready");
        }
        let place = Place { element: element.handle, at };
        Intent::unless_disabled(element, Act::point(place, clicks, grip.clone()))
    })?;
    replay.last_clicked = Some(found.element.handle);
    Ok(Proof::Reaction(Box::new(found.before)))
}
