use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A page's name for one element. It is never given to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handle(pub u64);

impl Handle {
    /// A page numbers the elements of one document in this many of the lowest bits, and its documents in the rest.
    pub const ELEMENT_BITS: u32 = 24;

    /// The number of the element's document.
    pub fn document(self) -> u64 {
        self.0 >> Self::ELEMENT_BITS
    }
}

/// What the engine wants to know of a page.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Look {
    /// Searches for elements.
    pub queries: Vec<Query>,
    /// Elements that were reported before.
    pub handles: Vec<Handle>,
    /// Strings to look for in the visible text, with white space folded.
    pub texts: Vec<String>,
    /// Asks the page to let queued work run first. Only then must [`Activity::quiet_for`] be certain.
    pub thorough: bool,
}

/// One filter for each level of a target, outermost first.
pub type Query = Vec<Filter>;

/// Narrows a search so that big pages stay quick. A page may always report more than a filter asks for, but only
/// elements that a person can perceive: none that is hidden or inert.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// Any of these; if there are none, every element with a role, or with the `text`.
    pub roles: Vec<String>,
    /// The name holds the letters and digits of this, in any case; but for a number at the end, if it has a badge.
    pub name: Option<String>,
    /// The text holds the letters and digits of this, in any case. Asks for [`Element::text`].
    pub text: Option<String>,
    /// Asks for [`Element::near`].
    pub near: bool,
    /// Only what is in the list that this element controls or holds.
    pub options_of: Option<Handle>,
    /// The most elements to report, where a sample will do.
    pub limit: Option<usize>,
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
    /// For each text, whether it is shown.
    pub texts: Vec<bool>,
    /// What the page is still doing.
    pub activity: Activity,
    /// What came of the latest action.
    pub effects: Effects,
}

/// How an element is worked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// It takes text.
    Field,
    /// It takes rich text, whose white space is the editor's business.
    Editor,
    /// It lists its own `options`.
    Select,
    /// It takes files.
    File,
    /// By the pointer, if at all.
    #[default]
    Other,
}

/// An element, as a page reports it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Element {
    /// What to act on.
    pub handle: Handle,
    /// Its ARIA role.
    pub role: String,
    /// Its accessible name.
    pub name: String,
    /// Its name before a style changed the letter case, if one did.
    pub unstyled_name: Option<String>,
    /// Its name without the count that a badge element adds, if it has one.
    pub unbadged_name: Option<String>,
    /// Its visible text, where it was asked for.
    pub text: String,
    /// The text that looks like its label, where it was asked for.
    pub near: Option<String>,
    /// Those of the elements around it that the same query found, innermost first.
    pub ancestors: Vec<Handle>,
    /// How it is worked.
    pub kind: Kind,
    /// What a field holds, or what a drop-down shows.
    pub value: Option<String>,
    /// Whether its value is a password.
    pub password: bool,
    /// Whether it is checked, or as an option selected, if it can be.
    pub checked: Option<bool>,
    /// The choices of a [`Kind::Select`].
    pub options: Vec<Choice>,
    /// Whether it takes several options or files.
    pub multiple: bool,
    /// The names of the files that it holds.
    pub files: Vec<String>,
    /// Whether it is disabled.
    pub disabled: bool,
    /// Whether it is read-only.
    pub read_only: bool,
    /// Whether it has left the page. Only an element asked for by handle can have.
    pub gone: bool,
    /// Whether a script would hear that it lost the focus.
    pub hears_blur: bool,
    /// Whether a click on it would do nothing at all, as before its script has loaded.
    pub unwired: bool,
    /// The numbers of the drifts that are in force on it.
    pub drifts: Vec<usize>,
}

/// An option of a [`Kind::Select`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// What a person reads.
    pub label: String,
    /// What a form sends for it.
    pub value: String,
    /// Whether it is chosen.
    pub selected: bool,
    /// Whether it cannot be chosen.
    pub disabled: bool,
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
    /// For how long it is certain that nothing at all can change the page.
    pub quiet_for: Duration,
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
