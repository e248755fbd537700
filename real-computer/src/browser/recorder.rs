//! Recording a demonstration: the agents tell what the teacher does, and the browser where the teacher goes.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Session;
use teachreplay_engine::teach::{DialogAnswer, Gesture, Observation, Screen, Sighting, Teachable};

use super::Chromium;
use super::connection::{BROWSER_TIMEOUT, Connection, text};
use super::state::State;

#[derive(Default)]
pub(super) struct Recorder {
    on: bool,
    /// The tab that was opened for the teacher.
    tab: Option<String>,
    /// Each with the frame that told it, if one did.
    observed: Vec<(Observation, Option<String>)>,
    screens: HashMap<String, Screen>,
    /// For each tab, the address that its navigation began with, and whether the page asked for it.
    leaving: HashMap<String, (Option<String>, bool)>,
    prompting: bool,
}

#[derive(Deserialize)]
struct Did {
    gesture: Gesture,
    sighting: Option<Box<Sighting>>,
}

impl Recorder {
    pub fn is_on(&self) -> bool {
        self.on
    }

    /// Whether a tab that none of ours opened is recorded: any in our own browser, only ours in another's.
    pub fn claims(&self, tab: &str, attached: bool) -> bool {
        self.on && (!attached || self.tab.as_deref() == Some(tab))
    }

    pub fn own(&mut self, tab: &str) {
        self.tab = Some(tab.into());
    }

    /// The text of all frames of the current page.
    fn screen(&self, state: &State) -> Screen {
        let frames = state.page_frames();
        let lines =
            frames.iter().filter_map(|id| self.screens.get(id)).flat_map(|screen| screen.lines.clone()).collect();
        Screen { url: frames.first().map(|id| state.frames[id].url.clone()).unwrap_or_default(), lines }
    }
}

impl Connection {
    fn note(&mut self, observation: Observation, frame: Option<String>) {
        let shown = Observation::Shown(self.recorder.screen(&self.state));
        self.recorder.observed.extend([(shown, None), (observation, frame)]);
    }

    /// Takes in what an agent tells of the teacher.
    pub(super) fn on_told(&mut self, session: &str, context: Option<u64>, mut told: Value) {
        let mut frames = self.state.frames.iter();
        let frame =
            frames.find(|(_, frame)| frame.session == session && frame.world.map(|world| world.context) == context);
        let Some(frame) = frame.map(|(id, _)| id.clone()).filter(|_| self.recorder.on) else { return };
        if told["kind"] == "shown" {
            self.recorder.screens.extend(serde_json::from_value(told["detail"].take()).map(|screen| (frame, screen)));
        } else if let Ok(Did { gesture, mut sighting }) = serde_json::from_value(told["detail"].take()) {
            // An agent learns the number of its document only when it is first asked for a look.
            let base = self.state.frames[&frame].world.map_or(0, super::state::World::handle_base);
            for element in sighting.iter_mut().flat_map(|it| it.page.iter_mut().chain([&mut it.element])) {
                element.ancestors.iter_mut().chain([&mut element.handle]).for_each(|handle| handle.0 |= base);
            }
            self.state.case.first_action.get_or_insert_with(std::time::Instant::now);
            self.note(Observation::Did(gesture, sighting), Some(frame));
        }
    }

    /// Takes in an event of the `Page` domain, before the state does.
    pub(super) fn record_page(&mut self, event: &str, params: &Value) {
        let id = params["frameId"].as_str().unwrap_or(text(&params["frame"]["id"]));
        let recorder = &mut self.recorder;
        match event {
            "frameRequestedNavigation" if params["disposition"] == "currentTab" => {
                recorder.leaving.entry(id.into()).or_default().1 = true
            }
            "frameStartedNavigating" => {
                recorder.leaving.entry(id.into()).or_default().0 = Some(text(&params["url"]).into())
            }
            "navigatedWithinDocument" => drop(recorder.leaving.remove(id)),
            "frameNavigated" => {
                let (url, by_page) = recorder.leaving.remove(id).unwrap_or_default();
                let typed =
                    self.state.frames.get(id).is_some_and(|frame| frame.parent.is_none() && !frame.blank) && !by_page;
                if let Some(url) = url.filter(|url| typed && (url.starts_with("http") || url.starts_with("file"))) {
                    self.note(Observation::Went(url), None);
                }
                self.recorder.screens.remove(id);
            }
            "javascriptDialogOpening" => recorder.prompting = params["type"] == "prompt",
            "javascriptDialogClosed" => {
                let text = recorder.prompting.then(|| text(&params["userInput"]).into());
                recorder
                    .observed
                    .push((Observation::Answered(DialogAnswer { accepted: params["result"] == true, text }), None));
            }
            "downloadWillBegin" => {
                recorder.leaving.remove(id);
                recorder.observed.push((Observation::Downloaded(text(&params["suggestedFilename"]).into()), None));
            }
            _ => {}
        }
    }
}

impl Drop for Connection {
    /// A private context goes with the connection, but the teacher's tabs in another's browser have to be closed.
    fn drop(&mut self) {
        let taught = self.state.tabs.iter().filter(|_| self.attached && self.recorder.on);
        for tab in taught.map(|tab| tab.id.clone()).collect::<Vec<_>>() {
            self.call("", "Target.closeTarget", json!({ "targetId": tab }), Duration::from_secs(2)).ok();
        }
    }
}

impl Chromium {
    /// Adds the elements of the page's other frames, which the agent that saw the element knows nothing of.
    fn widen(&mut self, sighting: &mut Sighting, frame: &str) -> Result<(), Trouble> {
        let state = &self.open()?.state;
        if state.page_frames().len() < 2 || !state.page_frames().iter().any(|id| id == frame) {
            return Ok(());
        }
        let mut others = teachreplay_engine::replay::outline(self, BROWSER_TIMEOUT)?;
        let state = &self.open()?.state;
        let in_frame = |handle| state.frame_of(handle).as_deref() == Some(frame);
        let inside = others.iter().position(|element| in_frame(element.handle));
        let around: Vec<_> =
            inside.iter().flat_map(|&at| others[at].ancestors.clone()).filter(|up| !in_frame(*up)).collect();
        sighting.page.iter_mut().chain([&mut sighting.element]).for_each(|element| element.ancestors.extend(&around));
        others.retain(|element| !in_frame(element.handle));
        let at = inside.unwrap_or_default();
        others.splice(at..at, sighting.page.drain(..));
        sighting.page = others;
        Ok(())
    }
}

impl Teachable for Chromium {
    fn record(&mut self, session: Option<&Session>) -> Result<(), Trouble> {
        let connection = self.connect()?;
        connection.leave_context()?;
        connection.recorder.on = true;
        if !connection.attached {
            let path = format!("{}/downloads", connection.home.root);
            connection.post(
                "",
                "Browser.setDownloadBehavior",
                json!({ "behavior": "allow", "downloadPath": path, "eventsEnabled": true }),
            );
        }
        connection.open_tab(json!({ "url": "about:blank" }))?;
        // Another's browser keeps its own cookies.
        session.filter(|_| !connection.attached).map(|session| connection.restore(&session.0)).transpose()?;
        connection.recorder.observed.clear();
        Ok(())
    }

    fn observe(&mut self, longest: Duration) -> Result<Option<Vec<Observation>>, Trouble> {
        let connection = self.open()?;
        connection.state.step.running = false;
        let ended = match connection
            .until(longest, |it| !it.recorder.observed.is_empty())
            .and_then(|_| connection.catch_up())
        {
            Ok(()) => connection.state.tabs.is_empty(),
            Err(Trouble::Lost(_)) => true,
            Err(other) => return Err(other),
        };
        let mut observed = std::mem::take(&mut connection.recorder.observed);
        if !ended {
            observed.push((Observation::Shown(connection.recorder.screen(&connection.state)), None));
            for (observation, frame) in &mut observed {
                if let (Observation::Did(_, Some(sighting)), Some(frame)) = (observation, frame) {
                    self.widen(sighting, frame)?;
                }
            }
        }
        Ok((!ended || !observed.is_empty()).then(|| observed.into_iter().map(|(observation, _)| observation).collect()))
    }

    fn screen(&mut self) -> Result<Screen, Trouble> {
        let connection = self.open()?;
        for frame in connection.state.page_frames() {
            connection.post_agent(&frame, "flushRecording", json!([]));
            let screen = connection
                .agent(&frame, "screen", json!([]), BROWSER_TIMEOUT)?
                .and_then(|it| serde_json::from_value(it).ok());
            connection.recorder.screens.extend(screen.map(|screen| (frame, screen)));
        }
        Ok(connection.recorder.screen(&connection.state))
    }

    fn sight(&mut self, selector: &[String]) -> Result<Option<Sighting>, Trouble> {
        for frame in self.open()?.state.page_frames() {
            let found = self.open()?.agent(&frame, "bySelector", json!([selector]), BROWSER_TIMEOUT)?;
            if let Some(mut sighting) = found.and_then(|found| serde_json::from_value::<Sighting>(found).ok()) {
                self.widen(&mut sighting, &frame)?;
                return Ok(Some(sighting));
            }
        }
        Ok(None)
    }
}
