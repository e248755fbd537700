//! `scroll_to`: scrolls until an element is shown, through lists that draw or load their items as they scroll.

use super::Behaviour;
use crate::computer::{Act, Handle, Look, Scroll};
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};
use crate::terms::Target;
use crate::{Trouble, declare};

declare! {
    /// Scrolls.
    #[derive(Clone, Debug)]
    pub struct ScrollTo {
        /// Scrolls until this element is shown.
        pub target as "scroll_to": Target,
    }
}

impl Behaviour for ScrollTo {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let wanted = replay.own_target(&self.target);
        let question = Look { queries: vec![wanted.query()], ..Look::default() };
        let deadline = replay.now() + replay.current.timeout;
        let mut scrolling = Scrolling::default();
        let mut wait = replay.begin_wait(question);
        while replay.now() < deadline {
            let moment = replay.next_calm(&mut wait)?;
            let found = &moment.view.found[0];
            if !wanted.matches(found).elements.is_empty() {
                break;
            }
            let scope = wanted.scopes(found).first().map(|scope| scope.handle);
            if scrolling.advance(replay, scope, moment.settled)? {
                wait = replay.begin_wait(wait.question);
            } else if moment.settled {
                break;
            }
        }
        // If scrolling did not bring it, this says so.
        replay.act_on(&self.target, Look::default(), |element, _| Intent::Act(Act::Reveal(element.handle)))?;
        Ok(Proof::NotNeeded)
    }
}

/// A search through a list: on to its end, and then once more from its start.
#[derive(Default)]
pub(super) struct Scrolling {
    rewound: bool,
}

impl Scrolling {
    /// Scrolls to what has not been seen yet, and says whether there was any. The end of a list is believed only on a
    /// `settled` page, since more may be loading.
    pub fn advance(
        &mut self,
        replay: &mut Replay<'_, '_>,
        list: Option<Handle>,
        settled: bool,
    ) -> Result<bool, Trouble> {
        if replay.computer.page.inspecting().scroll(list, Scroll::Onward)? {
            return Ok(true);
        }
        if !settled || self.rewound {
            return Ok(false);
        }
        self.rewound = true;
        replay.computer.page.inspecting().scroll(list, Scroll::Rewind)
    }
}
