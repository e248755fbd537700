//! What is known of the browser's tabs, frames and requests. `events.rs` keeps it true.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use teachreplay_engine::computer::{DialogAnswers, Download, Handle};

/// A navigation or a popup that is announced and has not begun by then never will, as with a `mailto:` link.
const ANNOUNCEMENT: Duration = Duration::from_millis(1000);

/// How long a request is given whose end the browser does not report.
const ABANDONED: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct State {
    /// Oldest first. The last is the current page.
    pub tabs: Vec<Tab>,
    pub frames: HashMap<String, Frame>,
    /// The sessions that are attached, each with the id of its tab.
    pub sessions: HashMap<String, String>,
    pub requests: HashMap<String, Request>,
    /// When each request began that may write, has outlived its page and is not known to have ended.
    pub abandoned: HashMap<String, Instant>,
    /// Counts documents over the browser's life.
    pub documents: u64,
    /// That count when the tab last freed the documents that it had left.
    pub swept: u64,
    /// Set by every event after which a look may see something new.
    pub stirred: bool,
    /// Whether the tab still shows the last case's page, emptied and unable to do anything.
    pub leftover: bool,
    pub case: Case,
    pub step: Step,
    pub action: Action,
}

/// What is forgotten when a case begins.
#[derive(Default)]
pub(super) struct Case {
    pub origins: BTreeSet<String>,
    /// Whether it has used anything that only a new browser context is sure to be rid of.
    pub tainted: bool,
    pub crashed: bool,
    /// Whether it may have written to the clipboard, which all contexts of a browser share.
    pub copied: bool,
    pub first_action: Option<Instant>,
    pub decoy_touched: bool,
    pub console: Vec<String>,
    pub failed_requests: Vec<String>,
    /// When a script last arrived. It may run a little later.
    pub script_arrived: Option<Instant>,
    /// The login challenges that were answered, each once.
    pub challenged: BTreeSet<String>,
}

/// What is forgotten when a step begins.
#[derive(Default)]
pub(super) struct Step {
    pub running: bool,
    pub answers: DialogAnswers,
    pub dialogs: Vec<String>,
    pub download: Option<(String, Download)>,
    pub load_error: Option<String>,
}

/// What is forgotten when an action begins.
#[derive(Default)]
pub(super) struct Action {
    pub at: Option<Instant>,
    /// The frame of its element.
    pub frame: String,
    /// Whether its input reached its element.
    pub landed: bool,
    /// How many of its clicks reached its element whole.
    pub clicks: u8,
    /// Whether a page was left, opened or closed since.
    pub navigated: bool,
    pub requested: bool,
    /// Whether the page had nothing under way before it, so that any request is its doing.
    pub from_rest: bool,
    /// Whether no request was open before it.
    pub none_open: bool,
    pub popup_announced: Option<Instant>,
    /// Whether the popup that was announced goes to an address.
    pub popup_loads: bool,
    /// What the browser handed over in place of starting a native drag.
    pub dragged: Option<serde_json::Value>,
}

pub(super) struct Tab {
    /// The id of its target, and of its main frame.
    pub id: String,
    pub session: String,
}

#[derive(Default)]
pub(super) struct Frame {
    pub parent: Option<String>,
    pub session: String,
    pub url: String,
    pub world: Option<World>,
    /// The document in whose agent this frame's element has been named.
    pub named_in: u64,
    /// When it said that it would navigate.
    pub announced: Option<Instant>,
    /// The request for its next document.
    pub fetching: Option<String>,
    /// Whether it is a popup that has yet to load its address.
    pub blank: bool,
    /// The status of its document, or why there is none.
    pub loaded: Option<Result<u16, String>>,
    pub parsed: bool,
}

/// The agent of one document.
#[derive(Clone, Copy)]
pub(super) struct World {
    pub context: u64,
    pub document: u64,
}

pub(super) struct Request {
    pub frame: String,
    pub loader: String,
    /// The protocol's resource type.
    pub kind: String,
    /// As in `POST http://…`.
    pub line: String,
    pub began: Instant,
    /// Whether its method is one that may change the machine.
    pub may_write: bool,
    /// Whether it may write, and an action is likely to have caused it.
    pub writes: bool,
}

impl Request {
    /// Its method and address, without the query.
    pub fn route(&self) -> &str {
        self.line.split('?').next().unwrap_or_default()
    }
}

pub(super) fn is_fresh(announced: Option<Instant>) -> bool {
    announced.is_some_and(|at| at.elapsed() < ANNOUNCEMENT)
}

impl World {
    pub fn handle_base(self) -> u64 {
        self.document << Handle::ELEMENT_BITS
    }
}

impl Frame {
    /// Whether its document is about to be replaced.
    pub fn is_leaving(&self) -> bool {
        self.fetching.is_some() || self.blank || is_fresh(self.announced)
    }
}

impl State {
    /// Whether a request of a page that was left may still write.
    pub fn has_abandoned_write(&self) -> bool {
        self.abandoned.values().any(|began| began.elapsed() < ABANDONED)
    }

    /// The frame whose document has that element.
    pub fn frame_of(&self, handle: Handle) -> Option<String> {
        let owns = |frame: &Frame| frame.world.is_some_and(|world| world.document == handle.document());
        self.frames.iter().find(|(_, frame)| owns(frame)).map(|(id, _)| id.clone())
    }

    pub fn children(&self, id: &str) -> Vec<String> {
        self.frames.iter().filter(|(_, frame)| frame.parent.as_deref() == Some(id)).map(|(id, _)| id.clone()).collect()
    }

    /// A frame and all inside it.
    pub fn subtree(&self, id: &str) -> Vec<String> {
        std::iter::once(id.to_owned()).chain(self.children(id).iter().flat_map(|child| self.subtree(child))).collect()
    }

    /// The frames of the current page, main frame first.
    pub fn page_frames(&self) -> Vec<String> {
        self.tabs.last().map(|tab| self.subtree(&tab.id)).unwrap_or_default()
    }

    pub fn remove_frame(&mut self, id: &str) {
        for id in self.subtree(id) {
            self.frames.remove(&id);
            self.requests.retain(|_, request| request.frame != id);
        }
    }

    /// Whether the current page is being left, or is not there yet.
    pub fn is_loading(&self) -> bool {
        let main = self.tabs.last().and_then(|tab| self.frames.get(&tab.id));
        is_fresh(self.action.popup_announced) || main.is_none_or(|frame| frame.is_leaving() || frame.world.is_none())
    }
}
