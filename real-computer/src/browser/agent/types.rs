//! What goes to and comes from the agent, beside the engine's own types.

use serde::{Deserialize, Serialize};
use teachreplay_engine::computer;
use teachreplay_engine::computer::recording::{
    GestureResult, PanelRequest, PanelTool, SeenElement, SeenGesture, SeenPage,
};
use teachreplay_engine::computer::trace::DocumentHistory;
use teachreplay_engine::computer::{Element, Glimpse, Handle, Layout, Occurrence, Widget};

use crate::browser::driver::FrameId;

/// What the agent sends without being asked.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Message {
    /// The first event of an action reached its element.
    Landed,
    /// A field has been given its text with no key events.
    FilledAtOnce,
    /// A whole click reached its element.
    Clicked,
    /// The page has changed since the last look.
    Changed,
    /// The page may have written to the clipboard.
    Copied,
    /// The page has put this text on the clipboard.
    CopiedText(String),
    /// The page has a message for the socket at `url`. The fields are as in [`computer::PageRequest`].
    OnSocket {
        url: String,
        text: String,
        held_back: bool,
        is_routine: bool,
    },
    /// In a demonstration: the page is about to make a request to this address by itself.
    Routine(String),
    /// The page is about to begin the next round of a long poll, at this address.
    LongPoll(String),
    /// In a browser that is cut off: the page has used the socket with this number.
    StandIn {
        socket: u32,
        event: StandInEvent,
    },
    DecoyTouched,
    /// A guest has used the mouse or the keyboard.
    GuestActed,
    /// The page is being left, and this was its text ahead of the last click or key.
    LeftText(String),
    /// A person has clicked this element with the picker.
    Picked(Box<SeenElement>),
    /// The page has begun something that may outlive it, such as a service worker or a database.
    OutlivesPage,
    /// The page has started a dedicated or a shared worker.
    StartedWorker,
    /// For a trace: what the document has looked like since it last said.
    Snapshots(DocumentHistory),
    /// It comes only while a demonstration is recorded.
    Recorded(Box<Recorded>),
}

/// As [`computer::SocketEvent`].
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum StandInEvent {
    Opened(String),
    Sent(String),
}

/// What the recorder of a document tells. Most are as in [`teachreplay_engine::computer::recording::TeachEvent`].
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Recorded {
    Page(SeenPage),
    Described(SeenElement),
    Did(SeenGesture),
    Result(GestureResult),
    Left(Element),
    PointedAt(Handle),
    Asked(PanelRequest),
    /// The teacher has taken up a tool of the panel, or put it down.
    Tool(Option<PanelTool>),
    /// The page's script goes through the history, or closes its tab.
    LeavesByScript,
}

/// An origin's storage, in a form that only the agent reads.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "any"))]
pub struct Stored(serde_json::Value);

/// Has the agent take a snapshot for the trace, ahead of the call that this comes with.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Moment {
    pub number: u64,
    /// The agent's own frame and document, which it does not know otherwise.
    pub frame: FrameId,
    pub document: u64,
    /// The elements to mark.
    pub target: Option<Handle>,
    pub near_misses: Vec<Handle>,
}

/// How an action works. It decides which of the page's reactions count as the action's effect.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ActionKind {
    Click,
    Drag,
    Hover,
    Keys,
    /// It changes the value of a field.
    Text,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum PointerUse {
    Click,
    DoubleClick,
    /// The press that begins a drag.
    Grab,
    Hover,
}

/// What came of getting an element ready for input.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Prepared<T> {
    Ready(T),
    /// No input is needed: the agent did it itself, or there was nothing to do.
    Done,
    /// The element is gone or no longer the same.
    Stale,
    Blocked(Obstacle),
}

/// What keeps an element out of reach.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Obstacle {
    OutOfView,
    Moving,
    Covered(Cover),
    IgnoresPointer,
    IgnoresFocus,
    IgnoresFiles,
}

/// An element that lies over another.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cover {
    role: String,
    tag: String,
    /// Its name, or else the start of its text.
    label: String,
}

impl From<Obstacle> for computer::Obstacle {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::OutOfView => Self::OutOfView,
            Obstacle::Moving => Self::Moving,
            Obstacle::Covered(cover) => Self::Covered { by: cover.in_words() },
            Obstacle::IgnoresPointer => Self::IgnoresPointer,
            Obstacle::IgnoresFocus => Self::IgnoresFocus,
            Obstacle::IgnoresFiles => Self::IgnoresFiles,
        }
    }
}

impl Cover {
    /// As in `dialog "Cookies"`, or `a div`.
    fn in_words(self) -> String {
        let kind = if self.role == "generic" { format!("a {}", self.tag) } else { self.role };
        if self.label.is_empty() { kind } else { format!("{kind} \"{}\"", self.label) }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct FieldState {
    /// Whether it holds text that has to go.
    pub filled: bool,
    /// Whether the page listens to its keys, so that the text has to come key by key.
    pub by_keys: bool,
    /// Whether it is an editor with a script for what is pasted.
    pub hears_paste: bool,
    /// For a slider that stands one step beside its value, the key that takes that step.
    pub last_key: Option<String>,
    /// How many lines at the start of a long text it has been given already.
    pub lines_set: usize,
}

/// How far guarded input got.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    /// Its first event reached the element.
    pub landed: bool,
    /// An event was stopped, and with it all that followed.
    pub stopped: bool,
    /// How often the button went down on the element.
    pub presses: u8,
    /// The page has seen the button come up.
    pub released: bool,
    /// What the page got before the stop had an effect beyond the element.
    pub reacted: bool,
}

/// What a document answers to a look.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum LookReply {
    Seen(Box<FrameLook>),
    /// It was not searched, since nothing would be made of that.
    Busy(Status),
    /// It is still being read.
    Unread,
}

/// One look at one document.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct FrameLook {
    pub url: String,
    /// For each query, its levels.
    pub found: Vec<Vec<Level>>,
    pub elements: Vec<Option<Element>>,
    pub occurrences: Vec<Vec<Occurrence>>,
    pub glimpses: Vec<Glimpse>,
    pub widget: Option<Widget>,
    pub frames: Vec<InnerFrame>,
    pub status: Status,
}

/// What one level of a query found.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Level {
    pub elements: Vec<Element>,
    pub layouts: Vec<Layout>,
}

/// A frame, as the document around it sees it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InnerFrame {
    pub id: FrameId,
    pub shown: bool,
    /// For each query and level, the elements around it.
    pub outer: Vec<Vec<Vec<Handle>>>,
    /// For each query and level, how many of the outer document's elements stand before it.
    pub after: Vec<Vec<usize>>,
}

/// What a document is still doing, and what came of the latest action in it. The fields mean what they do in
/// [`computer::Activity`] and [`computer::Effects`], with times in milliseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Status {
    pub request: Option<f64>,
    pub own_request: Option<f64>,
    pub owes_reaction: bool,
    pub own_timer: Option<f64>,
    pub short_timer: bool,
    pub next_timer: Option<f64>,
    pub next_fresh_timer: Option<f64>,
    pub quiet_for: Option<f64>,
    pub still_for: Option<f64>,
    pub changed: bool,
    pub requested: bool,
}
