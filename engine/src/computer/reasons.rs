//! Why a page could not do what it was asked. A page gives the reason, and the words for it stand here alone.

/// What came of an action. Unless it is `Done`, the app has not acted on it, and it may be tried again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Acted {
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

/// What keeps a page from being idle. Its words follow "the page".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
