//! What the engine asks of a page, and what the page answers.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Element;
use super::{Glimpse, Handle, Texts, Widget, WidgetQuestion};

/// What the engine wants to know of a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Look {
    /// Searches for elements.
    pub queries: Vec<Query>,
    /// Elements that were reported before.
    pub handles: Vec<Handle>,
    /// Strings to look for in the visible text, with white space folded.
    pub texts: Vec<String>,
    /// Texts to watch for from the next action on, so that even a brief showing is in [`View::glimpses`].
    pub watched: Vec<String>,
    /// A control to describe with its surroundings.
    pub widget: Option<WidgetQuestion>,
    /// Asks the page to let queued work run first. Only then must [`Activity::quiet_for`] be certain.
    pub thorough: bool,
    /// The answer is of no use while the page has a short timer, or a request younger than this many milliseconds.
    /// It may then save itself the search, and say that it is loading.
    pub moot_while_busy: Option<u64>,
}

/// One filter for each level of a target, outermost first.
pub type Query = Vec<Filter>;

/// Narrows a search so that big pages stay quick. A page may always report more than a filter asks for, but only
/// elements that a person can perceive: none that is hidden or inert.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Filter {
    /// Any of these; if there are none, every element with a role, or with the `text`.
    pub roles: Vec<String>,
    /// The name holds the letters and digits of this, in any case; but for a number at the end, if it has a badge.
    pub name: Option<String>,
    /// The text holds the letters and digits of this, in any case. Asks for [`Element::text`].
    pub text: Option<String>,
    /// Asks for [`Element::near`].
    pub near: bool,
    /// A CSS selector that it fits. See [`View::applies_selectors`].
    pub css: Option<String>,
    /// The value of its test id. See [`View::applies_selectors`].
    pub test_id: Option<String>,
    /// The most elements to report, where a sample will do.
    pub limit: Option<usize>,
}

impl Filter {
    /// Whether it has a `css` or a `test_id`.
    pub fn has_selector(&self) -> bool {
        self.css.is_some() || self.test_id.is_some()
    }
}

/// The answer to a [`Look`].
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The address of the current tab.
    pub url: String,
    /// For each query and each of its levels, the elements in page order.
    pub found: Vec<Vec<Vec<Element>>>,
    /// For each handle its element with its text, unless its document is gone.
    pub elements: Vec<Option<Element>>,
    /// Whether `found` has nothing that fails a filter's `css` or `test_id`. The engine cannot check those itself, so
    /// it refuses a target with one on a page that does not say so.
    pub applies_selectors: bool,
    /// For each text, where it is shown.
    pub texts: Texts,
    /// The watched texts that have appeared since the latest action, whether they are still there or not.
    pub glimpses: Vec<Glimpse>,
    /// The control that was asked about, unless its document is gone.
    pub widget: Option<Widget>,
    /// The HTTP status of the page, or of the frame that was last acted in if that is higher.
    pub status: Option<u16>,
    /// Whether the app has answered this page's request for data or a frame with 500 or above, and no better since.
    pub met_server_error: bool,
    /// What the page is still doing.
    pub activity: Activity,
    /// What came of the latest action.
    pub effects: Effects,
}

/// What a page is still doing. Work that repeats by itself, such as a clock or polling, counts only in `quiet_for`.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// The page is being left, or its document is not read yet. Nothing else in the view can be relied on.
    pub loading: bool,
    /// The age of the youngest open request.
    pub request: Option<Duration>,
    /// The age of the youngest open request that an action caused, or that loads a frame.
    pub own_request: Option<Duration>,
    /// Whether a request that may change the machine is open, and began after the first action.
    pub writing: bool,
    /// Whether a timer that typing has set is pending, or the answer to a message that an action has sent. The page
    /// itself gives either up after five seconds.
    pub owes_reaction: bool,
    /// When the next work is due that may yet write: an action's timer, or after typing, one of the page's own.
    pub own_timer: Option<Duration>,
    /// Whether a timer of under a second is pending.
    pub short_timer: bool,
    /// When the next timer or animation is due.
    pub next_timer: Option<Duration>,
    /// The same without the long timers of actions before the latest, such as that of an old toast.
    pub next_fresh_timer: Option<Duration>,
    /// For how long it is certain that nothing at all can change the page.
    pub quiet_for: Duration,
    /// How long ago the page last changed or got an answer, if that is known.
    pub still_for: Option<Duration>,
}

/// What the latest action caused, as opposed to what the page does anyway.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The page changed or went elsewhere, or the focus entered a field.
    pub changed: bool,
    /// A request began.
    pub requested: bool,
    /// The dialogs of this step, as in `confirm "Delete it?"`.
    pub dialogs: Vec<String>,
    /// The download of this step.
    pub download: Option<Download>,
    /// Why the page that it led to did not load.
    pub load_error: Option<String>,
    /// Whether it was a fill that gave the page no key events, and all its text at once.
    pub filled_at_once: bool,
    /// Whether the browser has called off the latest navigation and stayed where it was, as it does for a download.
    pub navigation_called_off: bool,
    /// Whether the page of the latest navigation was still loading when its time was up.
    pub navigation_timed_out: bool,
    /// Whether a decoy of this case was touched.
    pub decoy_touched: bool,
}

/// How far a download is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Download {
    /// Under way.
    Started,
    /// Whole, at this path on the machine.
    Finished(String),
    /// Broken off.
    Failed,
}
