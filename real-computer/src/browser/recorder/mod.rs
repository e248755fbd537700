//! Records a demonstration.
//!
//! What the teacher does in a page is seen by that page's agent: a click in `page/agent/record/pointer.js`, for one.
//! It arrives at [`Browser::on_recorded`]. What the teacher does in the browser itself, such as going back, is told
//! from the browser's events in `browsing.rs`. [`Recording::events`] hands both to the `teach` crate, which makes steps
//! of them.

mod browsing;
mod elements;

use std::collections::HashMap;
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::recording::{
    DialogAnswer, GestureKind, PanelRequest, Recording, SeenElement, SeenPage, TeachEvent, Traffic,
};
use teachreplay_engine::computer::{Handle, Session};

use super::BrowserPage;
use super::agent::calls;
use super::agent::types::Recorded;
use super::driver::{DialogKind, Event, FrameId};
use super::running::{BROWSER_TIMEOUT, Browser};
use super::state::State;
use super::wire::{Entry, Tape};
use browsing::Tabs;
pub(super) use elements::put_in_document;

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Recorder {
    on: bool,
    /// What the engine has yet to be given, oldest first.
    queue: Vec<Queued>,
    /// What each frame last showed.
    pages: HashMap<FrameId, SeenPage>,
    /// Whether that has changed since the engine was given it.
    page_is_new: bool,
    tabs: Tabs,
    /// Whether the latest dialog takes a text.
    dialog_is_prompt: bool,
    /// Whether it is still open, so that its page answers no question.
    dialog_is_open: bool,
    panel: Panel,
    /// When the latest navigation of a tab began. That it was the teacher's is known only once it has arrived.
    navigation_began: Duration,
}

struct Queued {
    event: TeachEvent,
    /// The frame that told of it, if one did.
    frame: Option<FrameId>,
}

/// The panel that the teacher sees.
#[derive(Default)]
struct Panel {
    /// What it lists. There is no panel until the first steps are given.
    steps: Option<Vec<String>>,
    /// Whether a document has yet to be told.
    is_stale: bool,
}

impl Recorder {
    pub fn is_on(&self) -> bool {
        self.on
    }

    /// Takes in an event of the browser's, with the state as it was before that event.
    pub fn on_event(&mut self, event: &Event, state: &State, now: Duration) {
        if !self.on {
            return;
        }
        for browsed in self.tabs.on_event(event, state, &self.pages) {
            self.push_page(state);
            if !matches!(browsed, TeachEvent::LedAway) {
                self.push(TeachEvent::Time(self.navigation_began));
            }
            self.push(browsed);
        }
        match event {
            Event::NavigationStarted { frame, .. } if state.parent_of(frame).is_none() => self.navigation_began = now,
            Event::Committed(commit) => {
                self.push_page(state);
                self.pages.remove(&commit.frame);
                self.page_is_new = true;
                self.panel.is_stale = true;
            }
            Event::NavigatedWithinDocument { .. } | Event::TabClosed { .. } => self.page_is_new = true,
            Event::Parsed { .. } | Event::AgentStarted { .. } => self.panel.is_stale = true,
            Event::DialogOpened { dialog, .. } => {
                self.dialog_is_prompt = dialog.kind == DialogKind::Prompt;
                self.dialog_is_open = true;
            }
            Event::DialogClosed { accepted, text } => {
                self.dialog_is_open = false;
                let text = self.dialog_is_prompt.then(|| text.clone());
                self.push(TeachEvent::Answered(DialogAnswer { accepted: *accepted, text }));
            }
            Event::DownloadOffered { name, .. } => {
                self.push(TeachEvent::Downloaded(name.clone()));
            }
            _ => {}
        }
    }

    /// Takes in a request that is new on the wire, or of which more is known.
    pub fn on_request(&mut self, entry: Option<&Entry>) {
        if let Some(entry) = entry.filter(|entry| self.on && entry.request.may_write()) {
            self.push(TeachEvent::Sent(entry.request.clone()));
        }
    }

    pub fn on_copied(&mut self) {
        if self.on {
            self.push(TeachEvent::Copied);
        }
    }

    fn push(&mut self, event: TeachEvent) {
        self.queue.push(Queued { event, frame: None });
    }

    /// Records what the page shows, from which the engine learns what the step before brought about.
    fn push_page(&mut self, state: &State) {
        if std::mem::take(&mut self.page_is_new) {
            self.push(TeachEvent::Page(self.page(state)));
        }
    }

    /// The text of all frames of the current page.
    fn page(&self, state: &State) -> SeenPage {
        let mut page = SeenPage::default();
        if let Some(main) = state.tabs.last().and_then(|tab| state.frames.get(tab)) {
            page.url.clone_from(&main.url);
        }
        page.viewport = state.tabs.last().and_then(|tab| self.pages.get(tab)?.viewport);
        for frame in state.page_frames() {
            if let Some(own) = self.pages.get(&frame) {
                page.lines.extend(own.lines.iter().cloned());
            }
        }
        page
    }
}

impl Browser {
    /// How long the demonstration has been recorded.
    pub(super) fn recording_time(&self) -> Duration {
        self.wire.tape.as_ref().map(Tape::now).unwrap_or_default()
    }

    /// Takes in what the agent of a frame tells of the demonstration.
    pub(super) fn on_recorded(&mut self, frame: &FrameId, recorded: Recorded) {
        // An agent learns the number of its document only with its first look, so its handles may lack that.
        let base = self.state.document_of(frame).map_or(0, |document| document.handle_base());
        let whole = |handle: &mut Handle| handle.0 |= base;
        let event = match recorded {
            Recorded::Page(page) => {
                self.recorder.pages.insert(frame.clone(), page);
                self.recorder.page_is_new = true;
                return self.recorder.push_page(&self.state);
            }
            Recorded::LeavesByScript => return self.recorder.tabs.on_leaving_by_script(frame, &self.state),
            Recorded::Tool(tool) => {
                let others: Vec<FrameId> = self.state.frames.keys().filter(|other| *other != frame).cloned().collect();
                for other in others {
                    self.send_to_agent(&other, calls::HoldTool { tool });
                }
                return;
            }
            Recorded::Described(mut seen) => {
                self.recorder.push(TeachEvent::Time(self.recording_time()));
                self.enter_tab_of(frame);
                put_in_document(&mut seen, base);
                TeachEvent::Element(Box::new(seen))
            }
            Recorded::Did(mut gesture) => {
                self.state.case.has_acted = true;
                whole(&mut gesture.element);
                gesture.control.iter_mut().chain(&mut gesture.hovers).chain(&mut gesture.scrolled_past).for_each(whole);
                if let GestureKind::Drag { to, .. } = &mut gesture.kind {
                    whole(to);
                }
                TeachEvent::Gesture(Box::new(gesture))
            }
            Recorded::Result(mut result) => {
                whole(&mut result.element);
                TeachEvent::Result(Box::new(result))
            }
            Recorded::Left(mut field) => {
                whole(&mut field.handle);
                TeachEvent::Left(Box::new(field))
            }
            Recorded::PointedAt(mut element) => {
                whole(&mut element);
                TeachEvent::PointedAt(element)
            }
            Recorded::Asked(mut request) => {
                if let PanelRequest::Point { element, .. } = &mut request {
                    whole(element);
                }
                TeachEvent::Asked(request)
            }
        };
        self.recorder.queue.push(Queued { event, frame: Some(frame.clone()) });
    }

    /// Makes the tab in which the teacher works the current one.
    fn enter_tab_of(&mut self, frame: &FrameId) {
        let tab = browsing::tab_of(frame, &self.state);
        self.recorder.push_page(&self.state);
        for browsed in self.recorder.tabs.enter(&tab, &self.state, &self.recorder.pages) {
            self.recorder.push(browsed);
        }
        if !self.state.is_current_tab(&tab) && self.state.tabs.contains(&tab) {
            self.state.tabs.retain(|open| *open != tab);
            self.state.tabs.push(tab);
            self.recorder.page_is_new = true;
            self.recorder.push_page(&self.state);
        }
    }

    /// Waits until there is something to give to the engine. Says whether the teacher still has a tab.
    fn wait_for_teacher(&mut self, longest: Duration) -> Result<bool, Trouble> {
        let has_news = |browser: &Self| !browser.recorder.queue.is_empty() || browser.recorder.panel.is_stale;
        match self.wait_until(longest, has_news).and_then(|_| self.catch_up()) {
            Ok(()) => Ok(!self.state.tabs.is_empty()),
            // The teacher has closed the browser.
            Err(Trouble::Lost(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn update_panel(&mut self) {
        let panel = &mut self.recorder.panel;
        let is_stale = std::mem::take(&mut panel.is_stale);
        let Some(steps) = panel.steps.clone().filter(|_| is_stale) else { return };
        let frames: Vec<FrameId> = self.state.frames.keys().cloned().collect();
        for frame in frames {
            self.send_to_agent(&frame, calls::UpdatePanel { steps: steps.clone() });
        }
    }

    /// The path of a file that the teacher has just uploaded in a frame, unless the page has gone since.
    fn path_of_upload(&mut self, frame: &FrameId, name: &str) -> Result<Option<String>, Trouble> {
        let call = calls::GetUploadedFile { name: name.into() };
        let Some(file) = self.get_element(frame, call, BROWSER_TIMEOUT)? else { return Ok(None) };
        let asked = self.driver.path_of_file(frame, &file);
        Ok(self.reply(asked, BROWSER_TIMEOUT)?.ok().flatten())
    }
}

impl Drop for Browser {
    /// A private context goes with the connection, but the teacher's tabs in another's browser have to be closed.
    fn drop(&mut self) {
        if self.process.attached && self.recorder.on {
            for tab in self.state.tabs.clone() {
                let closing = self.driver.close_tab(&tab);
                self.reply(closing, CLOSE_TIMEOUT).ok();
            }
        }
    }
}

impl BrowserPage {
    /// Adds to an event what the agent of its frame cannot know.
    fn complete(&mut self, event: &mut TeachEvent, frame: &FrameId) -> Result<(), Trouble> {
        match event {
            TeachEvent::Element(seen) => self.running()?.add_other_frames(seen, frame)?,
            TeachEvent::Gesture(gesture) => {
                if let GestureKind::Upload(files) = &mut gesture.kind {
                    for file in files {
                        if let Some(path) = self.running()?.path_of_upload(frame, file)? {
                            *file = path;
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Recording for BrowserPage {
    fn record(&mut self, session: Option<&Session>) -> Result<(), Trouble> {
        let browser = self.start_browser()?;
        browser.discard_context()?;
        browser.recorder.on = true;
        browser.wire.tape = Some(Tape::new());
        browser.set_up_driver();
        // Another's browser keeps its own downloads folder and its own cookies.
        if !browser.process.attached {
            let folder = browser.process.downloads_folder();
            browser.driver.use_default_context(&folder);
        }
        browser.open_tab()?;
        if !browser.process.attached
            && let Some(session) = session
        {
            browser.restore_session(session)?;
        }
        browser.recorder.queue.clear();
        browser.recorder.tabs = Tabs::beginning_in(browser.tab()?);
        Ok(())
    }

    fn events(&mut self, longest: Duration) -> Result<Option<Vec<TeachEvent>>, Trouble> {
        let browser = self.running()?;
        browser.state.step.running = false;
        let is_open = browser.wait_for_teacher(longest)?;
        if is_open {
            browser.recorder.push_page(&browser.state);
            browser.update_panel();
        } else if browser.recorder.queue.is_empty() {
            return Ok(None);
        }
        let can_answer = is_open && !browser.recorder.dialog_is_open;
        let mut events = Vec::new();
        for Queued { mut event, frame } in std::mem::take(&mut browser.recorder.queue) {
            if can_answer && let Some(frame) = frame {
                // A page that has gone meanwhile leaves the event as its agent told it.
                self.complete(&mut event, &frame).ok();
            }
            events.push(event);
        }
        Ok(Some(events))
    }

    fn end(&mut self) -> Option<Traffic> {
        let traffic = self.browser.as_mut()?.end_tape()?;
        self.leave_teacher();
        Some(traffic)
    }

    fn show_steps(&mut self, steps: &[String]) -> Result<(), Trouble> {
        let browser = self.running()?;
        if browser.recorder.panel.steps.as_deref() != Some(steps) {
            browser.recorder.panel.steps = Some(steps.into());
            browser.recorder.panel.is_stale = true;
            browser.update_panel();
        }
        Ok(())
    }

    fn read_page(&mut self) -> Result<SeenPage, Trouble> {
        let browser = self.running()?;
        for frame in browser.state.page_frames() {
            browser.send_to_agent(&frame, calls::FlushRecording {});
            if let Some(page) = browser.call_agent(&frame, calls::ReadPage {}, BROWSER_TIMEOUT)? {
                browser.recorder.pages.insert(frame, page);
            }
        }
        browser.recorder.page_is_new = true;
        Ok(browser.recorder.page(&browser.state))
    }

    fn find(&mut self, selector: &[String]) -> Result<Option<SeenElement>, Trouble> {
        for frame in self.running()?.state.page_frames() {
            let browser = self.running()?;
            let call = calls::FindBySelector { parts: selector.into() };
            if let Some(mut seen) = browser.call_agent(&frame, call, BROWSER_TIMEOUT)?.flatten() {
                let base = browser.state.document_of(&frame).map_or(0, |document| document.handle_base());
                put_in_document(&mut seen, base);
                browser.add_other_frames(&mut seen, &frame)?;
                return Ok(Some(seen));
            }
        }
        Ok(None)
    }
}
