//! `go`: the browser's Back, Forward and Reload. It has worked if the page loaded with a status below 400.

use super::Behaviour;
use super::goto::judge_load;
use crate::replay::{Proof, Replay, Stop};
use crate::{Values, choices, declare};

choices! {
    enum Direction { Back = "back", Forward = "forward", Reload = "reload" }
}

declare! {
    /// Goes through the tab's history.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Go {
        /// Goes to the previous or the next page of the tab's history, or loads the current one again.
        direction as "go": Direction,
    }
}

impl Behaviour for Go {
    fn subject(&self, _: &Values) -> String {
        match self.direction {
            Direction::Back => "back".into(),
            Direction::Forward => "forward".into(),
            Direction::Reload => "reload".into(),
        }
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.let_page_finish()?;
        let timeout = replay.current.timeout;
        let page = &mut replay.computer.page;
        let (place, loaded) = match self.direction {
            Direction::Back => ("the previous page", page.back(timeout)?),
            Direction::Forward => ("the next page", page.forward(timeout)?),
            Direction::Reload => ("the current page", page.reload(timeout)?),
        };
        judge_load(replay, place, loaded)
    }
}
