//! Why a page could not do what it was asked. A page gives the reason, and the words for it stand here alone.

use std::time::Duration;

use super::Acted;

/// What came of an action. Unless it is `Done`, the app has not acted on it, and it may be tried again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Performed {
    /// It was sent.
    Done,
    /// The element is gone, moved or no longer the same: look it up again.
    Stale,
    /// The element cannot be reached now.
    Blocked(Obstacle),
    /// Some of the keys reached the element, and then the page moved the focus. The rest were stopped.
    Interrupted,
    /// The first of two clicks reached the element, and changed or moved it. The second was stopped.
    ClickedOnce,
}

/// Why an element cannot be reached. It reads as the end of a sentence about that element.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// No scrolling brings it into view.
    #[error("is out of view")]
    OutOfView,
    /// An animation is moving it.
    #[error("is still moving")]
    Moving,
    /// Another element lies over it.
    #[error("is covered by {by}")]
    Covered {
        /// That element, as in `dialog "Cookies"`.
        by: String,
    },
    /// The pointer passes through it.
    #[error("does not take the pointer")]
    IgnoresPointer,
    /// It cannot be given the focus.
    #[error("does not take the focus")]
    IgnoresFocus,
    /// Files that are dropped on it are not taken.
    #[error("takes no files")]
    IgnoresFiles,
    /// It was given several files.
    #[error("takes one file only")]
    OneFileOnly,
    /// It is being dragged, and the place to drop it cannot be reached.
    #[error("has nowhere to go: the place {0}")]
    PlaceBlocked(Box<Obstacle>),
    /// Any other, in the page's own words.
    #[error("{0}")]
    Other(String),
}

/// Why no page was loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadFailure {
    /// The time ran out.
    #[error("it was still loading after {0:?}")]
    StillLoading(Duration),
    /// The browser stayed where it was: the answer was a download, or the page asked not to be left.
    #[error("net::ERR_ABORTED")]
    Aborted,
    /// The tab's history has no such page. It begins with the case's first page.
    #[error("this case has opened no such page in this tab")]
    EndOfHistory,
    /// The browser gave this reason.
    #[error("{0}")]
    Failed(String),
}

/// What keeps a page from being idle. Its words follow "the page".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Busy {
    /// It has asked for this path again and again.
    #[error("keeps polling {0}")]
    Polling(String),
    /// A request for this path has not ended.
    #[error("holds a request to {0} open")]
    OpenRequest(String),
    /// Its requests do not explain it.
    #[error("keeps a timer, a socket or a worker running")]
    Other,
}

impl From<Acted> for Performed {
    fn from(acted: Acted) -> Self {
        match acted {
            Acted::Done => Self::Done,
            Acted::Stale => Self::Stale,
            Acted::Blocked(why) => Self::Blocked(Obstacle::Other(why)),
        }
    }
}

impl From<Performed> for Acted {
    fn from(performed: Performed) -> Self {
        match performed {
            Performed::Done => Self::Done,
            Performed::Interrupted | Performed::ClickedOnce => Self::Done,
            Performed::Stale => Self::Stale,
            Performed::Blocked(obstacle) => Self::Blocked(obstacle.to_string()),
        }
    }
}
