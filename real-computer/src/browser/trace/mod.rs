//! Records a case for its trace.
//!
//! A *moment* is a point at which each frame of the page takes a snapshot: as a step begins, and before each action.
//! It costs no call of its own, but goes along with the next one that the frame's agent gets. `page/agent/trace/` keeps
//! the snapshots.

mod assets;
mod log;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Handle;
use teachreplay_engine::computer::trace::{DocumentHistory, PageMoment, PageTrace, TracedStep};

use self::log::Log;
use super::agent::calls;
use super::agent::types::Moment;
use super::driver::{Event, FrameId};
use super::running::Browser;
use super::session::is_blank_page;
use super::state::{Document, State};

/// How long a page gets to give its snapshots.
const TIMEOUT: Duration = Duration::from_secs(5);
/// The most HTML that is kept of a case, in bytes.
const MAX_HTML: usize = 64 << 20;
/// A step may try a covered element again and again.
const MAX_ACTIONS_OF_A_STEP: usize = 4;

/// The trace of the case that is running.
pub(super) struct Trace {
    log: Log,
    /// The documents up to this one are those of earlier cases, or of the login.
    last_foreign_document: u64,
    steps: Vec<Step>,
    /// A moment's number is its place here. It has the tab that was current, unless that had no page yet.
    moments: Vec<Option<FrameId>>,
    /// The latest moment, for each document that has yet to be told of it.
    due: HashMap<Document, Moment>,
    /// The documents that have snapshots which they have not sent.
    holders: HashSet<Document>,
    documents: Vec<DocumentHistory>,
    html_bytes: usize,
}

struct Step {
    started_ms: u64,
    /// The moment at which it began, and the step before it had ended.
    start: usize,
    actions: Vec<Action>,
    /// What it has worked on, once it has ended.
    element: Option<Handle>,
}

struct Action {
    moment: usize,
    element: Handle,
}

impl Trace {
    /// For a case that begins once the browser has had this many documents, and the wire this many requests.
    pub fn beginning_after(documents: u64, requests: usize) -> Self {
        Self {
            log: Log::beginning_after(requests),
            last_foreign_document: documents,
            steps: Vec::new(),
            moments: Vec::new(),
            due: HashMap::new(),
            holders: HashSet::new(),
            documents: Vec::new(),
            html_bytes: 0,
        }
    }

    /// `previous` is the element of the step that has just ended.
    pub fn step_begins(&mut self, previous: Option<Handle>, state: &State) {
        let start = self.begin_moment(previous, &[], state);
        self.end_step(previous);
        self.steps.push(Step { started_ms: self.log.now_ms(), start, actions: Vec::new(), element: None });
    }

    pub fn action_begins(&mut self, element: Handle, state: &State) {
        if self.steps.last().is_none_or(|step| step.actions.len() >= MAX_ACTIONS_OF_A_STEP) {
            return;
        }
        let moment = self.begin_moment(Some(element), &[], state);
        if let Some(step) = self.steps.last_mut() {
            step.actions.push(Action { moment, element });
        }
    }

    /// Makes a snapshot due in each frame of the current page, and gives its number.
    fn begin_moment(&mut self, target: Option<Handle>, near_misses: &[Handle], state: &State) -> usize {
        let number = self.moments.len();
        let has_page = |tab: &&FrameId| state.frames.get(tab).is_some_and(|main| !is_blank_page(&main.url));
        // A popup that its opener writes into has no address.
        let tab = state.tabs.last().filter(|tab| has_page(tab) || state.tabs.len() > 1);
        self.moments.push(tab.cloned());
        self.due.clear();
        for frame in tab.map(|tab| state.subtree(tab)).unwrap_or_default() {
            if let Some(document) = state.document_of(&frame) {
                let near_misses = near_misses.into();
                let moment = Moment { number: number as u64, frame, document: document.0, target, near_misses };
                self.due.insert(document, moment);
            }
        }
        number
    }

    pub fn on_event(&mut self, event: &Event) {
        self.log.on_event(event);
    }

    pub fn on_snapshots(&mut self, history: DocumentHistory) {
        self.holders.remove(&Document(history.document));
        for snapshot in &history.snapshots {
            let parts = snapshot.changes.iter().flat_map(|change| [&change.html, &change.shadow_html]);
            self.html_bytes += parts.chain([&snapshot.html]).flatten().map(String::len).sum::<usize>();
        }
        if history.document > self.last_foreign_document && self.html_bytes <= MAX_HTML {
            self.documents.push(history);
        }
    }

    /// The moment that is to go along with a call to this document.
    pub fn take_due(&mut self, document: Document) -> Option<Moment> {
        let moment = self.due.remove(&document)?;
        self.holders.insert(document);
        Some(moment)
    }

    fn end_step(&mut self, element: Option<Handle>) {
        if let Some(step) = self.steps.last_mut() {
            step.element = element;
        }
    }

    /// The page at this moment, if it has a snapshot.
    fn page_at(&self, number: usize) -> Option<PageMoment> {
        let FrameId(tab) = self.moments[number].as_ref()?;
        let mut snapshots = self.documents.iter().filter(|it| it.frame == *tab).flat_map(|it| &it.snapshots);
        let mut page = PageMoment::default();
        page.frame.clone_from(tab);
        page.has_target = true;
        page.moment = snapshots.find(|snapshot| snapshot.moment == number as u64)?.moment;
        Some(page)
    }

    /// The page as the next step that looked at it found it. A `run` step, for one, does not look.
    fn page_from(&self, number: usize) -> Option<PageMoment> {
        let with_a_page = (number..self.moments.len()).take_while(|later| self.moments[*later].is_some());
        let mut page = with_a_page.filter_map(|later| self.page_at(later)).next()?;
        page.has_target = false;
        Some(page)
    }

    /// The last moment is the end of the case.
    fn traced_steps(&self) -> Vec<TracedStep> {
        let mut traced = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            let on_its_element = step.actions.iter().find(|action| Some(action.element) == step.element);
            let acting = on_its_element.or(step.actions.first()).and_then(|action| self.page_at(action.moment));
            let end = self.steps.get(at + 1).map_or(self.moments.len() - 1, |next| next.start);
            let entry = TracedStep {
                started_ms: step.started_ms,
                before: acting.or_else(|| self.page_from(step.start)),
                after: self.page_at(end).or_else(|| self.page_from(end)),
            };
            traced.push(entry);
        }
        traced
    }
}

impl Browser {
    /// The frames, of any tab, that have snapshots to give.
    fn frames_with_snapshots(&self) -> Vec<FrameId> {
        let Some(tracing) = &self.trace else { return Vec::new() };
        let has_some = |document: Document| tracing.holders.contains(&document) || tracing.due.contains_key(&document);
        let frames = self.state.frames.iter().filter(|(_, frame)| frame.document.is_some_and(has_some));
        frames.map(|(id, _)| id.clone()).collect()
    }

    /// Asks for the snapshots so far. They come before anything that is asked of the page later.
    pub(super) fn ask_for_snapshots(&mut self) {
        for frame in self.frames_with_snapshots() {
            self.send_to_agent(&frame, calls::SendSnapshots {});
        }
    }

    /// The same, for pages that are about to be closed or set aside. One that does not answer changes no verdict.
    pub(super) fn collect_snapshots(&mut self) {
        for frame in self.frames_with_snapshots() {
            if self.call_agent(&frame, calls::SendSnapshots {}, TIMEOUT).is_err() {
                break;
            }
        }
    }

    pub(super) fn end_trace(&mut self, last: Option<Handle>, near_misses: &[Handle]) -> Result<PageTrace, Trouble> {
        self.catch_up()?;
        if let Some(trace) = &mut self.trace {
            trace.begin_moment(last, near_misses, &self.state);
        }
        self.collect_snapshots();
        let mut trace = PageTrace::default();
        let Some(mut tracing) = self.trace.take() else { return Ok(trace) };
        tracing.end_step(last);
        trace.viewport = self.viewport();
        trace.steps = tracing.traced_steps();
        trace.documents = tracing.documents;
        trace.requests = tracing.log.requests(&self.wire.log);
        trace.assets = self.read_assets(&tracing.log.assets(&self.wire.log))?;
        trace.messages = tracing.log.messages;
        Ok(trace)
    }
}
