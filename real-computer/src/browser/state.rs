//! What is known of the browser's tabs, frames and requests. `events.rs` and `network.rs` keep it true.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::computer::{Answer, DialogAnswers, Download, Handle, without_query};

use super::driver::{DownloadId, FileChooser, FrameId, NavigationId, RequestId, Resource, WorkerId};
use crate::browser::driver::LoadFailure;

/// A navigation or a popup that is announced and has not begun by then never will, as with a `mailto:` link.
const ANNOUNCEMENT: Duration = Duration::from_millis(1000);

/// How long a request is given whose end the browser does not report.
const ABANDONED: Duration = Duration::from_secs(2);

/// How long after a script has arrived it may still be waiting to run.
const SCRIPT_GRACE: Duration = Duration::from_millis(100);

/// The most console messages and failed requests that are kept of a case.
pub(super) const MAX_NOTES: usize = 200;

#[derive(Default)]
pub(super) struct State {
    /// In the order in which they were last current. The last is the current page.
    pub tabs: Vec<FrameId>,
    pub frames: HashMap<FrameId, Frame>,
    pub requests: HashMap<RequestId, Request>,
    /// When each request began that may write, has outlived its page and is not known to have ended.
    pub abandoned: HashMap<RequestId, Instant>,
    /// Those that are running.
    pub workers: HashSet<WorkerId>,
    /// Counts documents over the browser's life.
    pub documents: u64,
    /// That count when the tab last freed the documents that it had left.
    pub documents_freed: u64,
    /// Set by every event after which a look may see something new.
    pub may_have_changed: bool,
    /// Whether the last look found nothing under way.
    pub at_rest: bool,
    /// Whether the tab still shows the last case's page, emptied and unable to do anything.
    pub shows_last_case: bool,
    /// The origin of the page that a wipe has left in the tab, until another is loaded.
    pub wiped_origin: Option<String>,
    pub case: Case,
    pub step: Step,
    pub action: Action,
}

/// The part of the [`State`] that each session has for itself.
#[derive(Default)]
pub(super) struct Pages {
    tabs: Vec<FrameId>,
    frames: HashMap<FrameId, Frame>,
    requests: HashMap<RequestId, Request>,
    abandoned: HashMap<RequestId, Instant>,
}

/// What is forgotten when a case begins.
#[derive(Default)]
pub(super) struct Case {
    pub origins: BTreeSet<String>,
    /// Whether it has used anything that only a new browser context is sure to be rid of.
    pub needs_new_context: bool,
    pub has_used_workers: bool,
    pub crashed: bool,
    pub has_acted: bool,
    /// The attribute that holds test ids, if the suite names one.
    pub test_id_attribute: Option<String>,
    pub decoy_touched: bool,
    pub console: Vec<String>,
    /// The uncaught exceptions of the app's pages, each once.
    pub page_errors: Vec<String>,
    /// The text of the last page that was acted on and then left.
    pub left_text: Option<String>,
    /// What a person has clicked with the picker, each with its frame.
    pub picked: Vec<(FrameId, SeenElement)>,
    /// The documents that were searched for closed shadow roots.
    pub searched_for_roots: HashSet<Document>,
    /// The address of a request that is about to begin, and is a long poll, and when the page said so.
    pub next_long_poll: Option<(String, Instant)>,
    /// When a script last arrived. It may run a little later.
    pub script_arrived: Option<Instant>,
}

/// What is forgotten when a step begins.
#[derive(Default)]
pub(super) struct Step {
    pub running: bool,
    pub answers: DialogAnswers,
    pub dialogs: Vec<String>,
    pub download: Option<StepDownload>,
    /// The tabs that pages have opened.
    pub popups: Vec<FrameId>,
    pub load_error: Option<String>,
    /// Why the latest `goto` or `go` did not load, if it did not.
    pub load_failure: Option<LoadFailure>,
}

pub(super) struct StepDownload {
    pub id: DownloadId,
    pub progress: Download,
}

/// What is forgotten when an action begins.
#[derive(Default)]
pub(super) struct Action {
    pub began: Option<Instant>,
    /// The frame of its element.
    pub frame: Option<FrameId>,
    /// Whether its input reached its element.
    pub landed: bool,
    /// Whether it is a fill whose text the agent has put in by itself.
    pub filled_at_once: bool,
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
    /// The file chooser that it has opened.
    pub chooser: Option<FileChooser>,
    /// Whether the page has started a native drag.
    pub native_drag: bool,
}

#[derive(Default)]
pub(super) struct Frame {
    pub parent: Option<FrameId>,
    pub url: String,
    /// Its document, once that has an agent.
    pub document: Option<Document>,
    /// The document of its parent whose agent knows which element holds this frame.
    pub named_in: Option<Document>,
    /// When it said that it would navigate.
    pub announced: Option<Instant>,
    /// The request for its next document.
    pub fetching: Option<RequestId>,
    /// Whether it is a popup that has yet to load its address.
    pub blank: bool,
    /// The status of its document, or why there is none.
    pub loaded: Option<Result<u16, LoadFailure>>,
    pub parsed: bool,
    /// Whether it has gone to another address within its document, since it was last sent anywhere.
    pub moved_in_document: bool,
}

/// The number of a document.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Document(pub u64);

pub(super) struct Request {
    pub frame: FrameId,
    pub navigation: NavigationId,
    pub resource: Resource,
    pub method: String,
    pub url: String,
    pub began: Instant,
    /// Whether its method is one that may change the machine.
    pub may_write: bool,
    /// Whether it may write, and an action is likely to have caused it.
    pub writes: bool,
}

impl Request {
    /// Its address, without the query.
    pub fn address(&self) -> &str {
        without_query(&self.url)
    }

    /// Its method and address, without the query.
    pub fn route(&self) -> String {
        format!("{} {}", self.method, self.address())
    }

    /// Whether it is of a kind that can go on after its page is gone.
    pub fn may_outlive_page(&self) -> bool {
        matches!(self.resource, Resource::Fetch | Resource::Beacon)
    }
}

impl Step {
    /// The step of the runner's own leaving of a page, which may ask first.
    pub fn leaving() -> Self {
        Self { answers: [Answer::Accept(None)].into_iter().collect(), ..Self::default() }
    }
}

impl Action {
    pub fn is_in(&self, frame: &FrameId) -> bool {
        self.frame.as_ref() == Some(frame)
    }
}

fn is_fresh(announced: Option<Instant>) -> bool {
    announced.is_some_and(|at| at.elapsed() < ANNOUNCEMENT)
}

impl Document {
    /// What the handles of all its elements have in their upper bits.
    pub fn handle_base(self) -> u64 {
        self.0 << Handle::ELEMENT_BITS
    }
}

impl Frame {
    /// Whether its document is about to be replaced.
    pub fn is_leaving(&self) -> bool {
        self.fetching.is_some() || self.blank || is_fresh(self.announced)
    }

    pub fn has_document_other_than(&self, old: Option<Document>) -> bool {
        self.document.is_some() && self.document != old
    }
}

impl State {
    /// Puts the pages of another session in place, and gives those that were there.
    pub fn swap_pages(&mut self, other: Pages) -> Pages {
        Pages {
            tabs: std::mem::replace(&mut self.tabs, other.tabs),
            frames: std::mem::replace(&mut self.frames, other.frames),
            requests: std::mem::replace(&mut self.requests, other.requests),
            abandoned: std::mem::replace(&mut self.abandoned, other.abandoned),
        }
    }

    /// Whether a request of a page that was left may still write.
    pub fn has_abandoned_write(&self) -> bool {
        self.abandoned.values().any(|began| began.elapsed() < ABANDONED)
    }

    /// Whether a script has only just arrived, and may not have run yet.
    pub fn script_may_run(&self) -> bool {
        self.case.script_arrived.is_some_and(|at| at.elapsed() < SCRIPT_GRACE)
    }

    /// The frame whose document has that element.
    pub fn frame_of(&self, handle: Handle) -> Option<FrameId> {
        let document = Some(Document(handle.document()));
        self.frames.iter().find(|(_, frame)| frame.document == document).map(|(id, _)| id.clone())
    }

    pub fn document_of(&self, frame: &FrameId) -> Option<Document> {
        self.frames.get(frame)?.document
    }

    pub fn parent_of(&self, frame: &FrameId) -> Option<FrameId> {
        self.frames.get(frame)?.parent.clone()
    }

    /// The HTTP status of a frame's document.
    pub fn status_of(&self, frame: &FrameId) -> Option<u16> {
        self.frames.get(frame)?.loaded.clone()?.ok()
    }

    /// Whether a frame has an agent that can answer.
    pub fn has_agent(&self, frame: &FrameId) -> bool {
        self.frames.get(frame).is_some_and(|frame| frame.document.is_some() && frame.fetching.is_none())
    }

    pub fn is_current_tab(&self, frame: &FrameId) -> bool {
        self.tabs.last() == Some(frame)
    }

    pub fn children(&self, parent: &FrameId) -> Vec<FrameId> {
        let children = self.frames.iter().filter(|(_, frame)| frame.parent.as_ref() == Some(parent));
        children.map(|(id, _)| id.clone()).collect()
    }

    /// A frame and all inside it.
    pub fn subtree(&self, frame: &FrameId) -> Vec<FrameId> {
        let mut frames = vec![frame.clone()];
        for child in self.children(frame) {
            frames.extend(self.subtree(&child));
        }
        frames
    }

    /// The frames of the current page, main frame first.
    pub fn page_frames(&self) -> Vec<FrameId> {
        self.tabs.last().map(|tab| self.subtree(tab)).unwrap_or_default()
    }

    pub fn remove_frame(&mut self, frame: &FrameId) {
        for removed in self.subtree(frame) {
            self.frames.remove(&removed);
            self.requests.retain(|_, request| request.frame != removed);
        }
    }

    /// Whether a look may see something new. It sees nothing of a document that is still being read.
    pub fn is_worth_a_look(&self) -> bool {
        let main = self.tabs.last().and_then(|tab| self.frames.get(tab));
        let is_being_read = main.is_some_and(|main| !main.parsed && matches!(main.loaded, Some(Ok(200..))));
        self.may_have_changed && !is_being_read
    }

    /// Whether the current page is being left, or is not there yet.
    pub fn is_loading(&self) -> bool {
        let Some(main) = self.tabs.last().and_then(|tab| self.frames.get(tab)) else { return true };
        is_fresh(self.action.popup_announced) || main.is_leaving() || main.document.is_none()
    }
}
