//! Records a demonstration.
//!
//! What the teacher does in a page is seen by that page's agent: a click in `page/agent/record/pointer.js`, for one.
//! The agent sends the gesture with a description of its element, and it arrives at [`Recorder::on_gesture`]. What the
//! teacher does in the browser itself, such as typing an address, arrives at [`Recorder::on_event`].
//! [`Teachable::observe`] hands both to the `teach` crate, which makes steps of them.

use std::collections::HashMap;
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Element, Session};
use teachreplay_engine::teach::{DialogAnswer, Gesture, Observation, Screen, Teachable};

use super::BrowserPage;
use super::agent::calls;
use super::agent::types::RecordedTarget;
use super::driver::{DialogKind, Event, FrameId};
use super::running::{BROWSER_TIMEOUT, Browser};
use super::state::{Document, State};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Recorder {
    on: bool,
    /// What the engine has yet to be given, oldest first.
    queue: Vec<Queued>,
    /// The text that each frame last showed.
    screens: HashMap<FrameId, Screen>,
    navigations: HashMap<FrameId, OpenNavigation>,
    /// Whether the latest dialog takes a text.
    dialog_is_prompt: bool,
}

struct Queued {
    observation: Observation,
    /// For a gesture, the frame in which it was made.
    frame: Option<FrameId>,
}

/// A navigation that has no document yet.
#[derive(Default)]
struct OpenNavigation {
    /// The address that it began with, before any redirect.
    url: Option<String>,
    /// Whether the page asked for it. If not, the teacher did.
    by_page: bool,
}

impl Recorder {
    pub fn is_on(&self) -> bool {
        self.on
    }

    /// Takes in what the teacher did in a frame.
    pub fn on_gesture(
        &mut self,
        frame: FrameId,
        gesture: Gesture,
        mut target: Option<Box<RecordedTarget>>,
        state: &State,
    ) {
        if let (Some(target), Some(document)) = (&mut target, state.document_of(&frame)) {
            for element in elements_of(target) {
                put_in_document(element, document);
            }
        }
        self.push_screen(state);
        self.queue.push(Queued { observation: Observation::Did(gesture, target), frame: Some(frame) });
    }

    pub fn on_screen(&mut self, frame: FrameId, screen: Screen) {
        self.screens.insert(frame, screen);
    }

    /// Takes in an event of the browser's, with the state as it was before that event.
    pub fn on_event(&mut self, event: &Event, state: &State) {
        if !self.on {
            return;
        }
        match event {
            Event::NavigationRequested { frame, .. } => {
                self.navigations.entry(frame.clone()).or_default().by_page = true;
            }
            Event::NavigationStarted { frame, url } => {
                self.navigations.entry(frame.clone()).or_default().url = Some(url.clone());
            }
            Event::NavigatedWithinDocument { frame, .. } => {
                self.navigations.remove(frame);
            }
            Event::Committed(commit) => self.on_committed(&commit.frame, state),
            Event::DialogOpened { dialog, .. } => self.dialog_is_prompt = dialog.kind == DialogKind::Prompt,
            Event::DialogClosed { accepted, text } => {
                let text = self.dialog_is_prompt.then(|| text.clone());
                self.push(Observation::Answered(DialogAnswer { accepted: *accepted, text }));
            }
            Event::DownloadOffered { frame, name } => {
                self.navigations.remove(frame);
                self.push(Observation::Downloaded(name.clone()));
            }
            _ => {}
        }
    }

    /// Records the address of a new document, if it was the teacher who went there.
    fn on_committed(&mut self, id: &FrameId, state: &State) {
        let navigation = self.navigations.remove(id).unwrap_or_default();
        // A frame's address, and a popup's first, are always the page's choice.
        let has_address_bar = state.frames.get(id).is_some_and(|frame| frame.parent.is_none() && !frame.blank);
        if has_address_bar
            && !navigation.by_page
            && let Some(url) = navigation.url
            && (url.starts_with("http") || url.starts_with("file"))
        {
            self.push_screen(state);
            self.push(Observation::Went(url));
        }
        self.screens.remove(id);
    }

    fn push(&mut self, observation: Observation) {
        self.queue.push(Queued { observation, frame: None });
    }

    /// Records what the page shows, from which the engine learns what the step before brought about.
    fn push_screen(&mut self, state: &State) {
        self.push(Observation::Shown(self.screen(state)));
    }

    /// The text of all frames of the current page.
    fn screen(&self, state: &State) -> Screen {
        let mut screen = Screen::default();
        if let Some(main) = state.tabs.last().and_then(|tab| state.frames.get(tab)) {
            screen.url = main.url.clone();
        }
        for frame in state.page_frames() {
            if let Some(own) = self.screens.get(&frame) {
                screen.lines.extend(own.lines.iter().cloned());
            }
        }
        screen
    }
}

/// A target's own element, and those that were described with it.
fn elements_of(target: &mut RecordedTarget) -> impl Iterator<Item = &mut Element> {
    target.page.iter_mut().chain([&mut target.element])
}

/// Adds the number of its document to an element's handles. An agent learns that number only with its first look.
fn put_in_document(element: &mut Element, document: Document) {
    element.handle.0 |= document.handle_base();
    for ancestor in &mut element.ancestors {
        ancestor.0 |= document.handle_base();
    }
}

impl Browser {
    /// Waits until there is something to give to the engine. Says whether the teacher still has a tab.
    fn wait_for_teacher(&mut self, longest: Duration) -> Result<bool, Trouble> {
        let waited = self.wait_until(longest, |browser| !browser.recorder.queue.is_empty());
        match waited.and_then(|_| self.catch_up()) {
            Ok(()) => Ok(!self.state.tabs.is_empty()),
            // The teacher has closed the browser.
            Err(Trouble::Lost(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }
}

impl Drop for Browser {
    /// A private context goes with the connection, but the teacher's tabs in another's browser have to be closed.
    fn drop(&mut self) {
        if self.attached && self.recorder.on {
            for tab in self.state.tabs.clone() {
                let closing = self.driver.close_tab(&tab);
                self.reply(closing, CLOSE_TIMEOUT).ok();
            }
        }
    }
}

impl BrowserPage {
    /// Adds the elements of the page's other frames to a target: the agent that described it sees its own frame alone.
    fn add_other_frames(&mut self, target: &mut RecordedTarget, frame: &FrameId) -> Result<(), Trouble> {
        let frames = self.running()?.state.page_frames();
        if frames.len() < 2 || !frames.contains(frame) {
            return Ok(());
        }
        let mut page = teachreplay_engine::replay::outline(self, BROWSER_TIMEOUT)?;
        let state = &self.running()?.state;
        let is_in_frame = |handle| state.frame_of(handle).as_ref() == Some(frame);
        let first_in_frame = page.iter().position(|element| is_in_frame(element.handle));
        if let Some(first) = first_in_frame {
            let mut around_frame = page[first].ancestors.clone();
            around_frame.retain(|ancestor| !is_in_frame(*ancestor));
            for element in elements_of(target) {
                element.ancestors.extend(&around_frame);
            }
        }
        // For that frame, the agent's own description takes the place of the outline's.
        page.retain(|element| !is_in_frame(element.handle));
        let at = first_in_frame.unwrap_or_default();
        page.splice(at..at, target.page.drain(..));
        target.page = page;
        Ok(())
    }
}

impl Teachable for BrowserPage {
    fn record(&mut self, session: Option<&Session>) -> Result<(), Trouble> {
        let browser = self.start_browser()?;
        browser.discard_context()?;
        browser.recorder.on = true;
        browser.set_up_driver();
        // Another's browser keeps its own downloads folder and its own cookies.
        if !browser.attached {
            let folder = browser.downloads_folder();
            browser.driver.save_default_downloads(&folder);
        }
        browser.open_tab()?;
        if !browser.attached
            && let Some(session) = session
        {
            browser.restore_session(session)?;
        }
        browser.recorder.queue.clear();
        Ok(())
    }

    fn observe(&mut self, longest: Duration) -> Result<Option<Vec<Observation>>, Trouble> {
        let browser = self.running()?;
        browser.state.step.running = false;
        let is_open = browser.wait_for_teacher(longest)?;
        if is_open {
            browser.recorder.push_screen(&browser.state);
        } else if browser.recorder.queue.is_empty() {
            return Ok(None);
        }
        let mut observations = Vec::new();
        for Queued { mut observation, frame } in std::mem::take(&mut browser.recorder.queue) {
            if is_open && let (Observation::Did(_, Some(target)), Some(frame)) = (&mut observation, frame) {
                self.add_other_frames(target, &frame)?;
            }
            observations.push(observation);
        }
        Ok(Some(observations))
    }

    fn screen(&mut self) -> Result<Screen, Trouble> {
        let browser = self.running()?;
        for frame in browser.state.page_frames() {
            browser.send_to_agent(&frame, calls::FlushRecording {});
            if let Some(screen) = browser.call_agent(&frame, calls::ReadScreen {}, BROWSER_TIMEOUT)? {
                browser.recorder.on_screen(frame, screen);
            }
        }
        Ok(browser.recorder.screen(&browser.state))
    }

    fn sight(&mut self, selector: &[String]) -> Result<Option<RecordedTarget>, Trouble> {
        for frame in self.running()?.state.page_frames() {
            let call = calls::FindBySelector { parts: selector.into() };
            if let Some(mut target) = self.running()?.call_agent(&frame, call, BROWSER_TIMEOUT)?.flatten() {
                self.add_other_frames(&mut target, &frame)?;
                return Ok(Some(target));
            }
        }
        Ok(None)
    }
}
