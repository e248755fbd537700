//! `click` and `double_click`. They are sent once, and have worked if the page makes something of them.

use super::Behaviour;
use crate::computer::{Act, Handle};
use crate::declare;
use crate::model::Target;
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};

declare! {
    /// Clicks.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Click {
        /// Clicks this element.
        pub target as "click": Target,
    }
}

declare! {
    /// Clicks twice.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct DoubleClick {
        /// Clicks this element twice.
        pub target as "double_click": Target,
    }
}

impl Behaviour for Click {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        click(replay, &self.target, Act::Click)
    }
}

impl Behaviour for DoubleClick {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        click(replay, &self.target, Act::DoubleClick)
    }
}

fn click(replay: &mut Replay<'_, '_>, target: &Target, act: fn(Handle) -> Act) -> Result<Proof, Stop> {
    let last_clicked = replay.last_clicked.take();
    let found = replay.act_on(target, replay.then_look(), |element, moment| {
        // A click that nothing hears is lost, and one more on the same element may be meant for the next page.
        let is_doubtful = element.unwired || last_clicked == Some(element.handle);
        if is_doubtful && !moment.settled {
            return Intent::blocked("is not ready");
        }
        Intent::unless_disabled(element, act(element.handle))
    })?;
    replay.last_clicked = Some(found.element.handle);
    Ok(Proof::Reaction(Box::new(found.before)))
}
