//! `go`: the browser's Back, Forward and Reload. It has worked if the page loaded with a status below 400.

use super::Behaviour;
use super::goto::load;
use crate::computer::Direction;
use crate::replay::{Proof, Replay, Stop};
use crate::{Values, declare};

declare! {
    /// Goes through the tab's history.
    #[derive(Clone, Debug)]
    pub struct Go {
        /// Goes to the previous or the next page of the tab's history, or loads the current one again.
        direction as "go": Direction,
    }
}

impl Behaviour for Go {
    fn subject(&self, _: &Values) -> String {
        self.direction.word().into()
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let place = match self.direction {
            Direction::Back => "the previous page",
            Direction::Forward => "the next page",
            Direction::Reload => "the current page",
        };
        load(replay, place, |page, timeout| page.tabs()?.go(self.direction, timeout))
    }
}
