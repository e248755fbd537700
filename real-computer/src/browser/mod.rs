//! The page: Chromium, driven over the DevTools protocol.

mod act;
mod connection;
mod events;
mod keyboard;
mod launch;
mod look;
mod network;
mod recorder;
mod scripts;
mod session;
mod state;
mod wire;

pub(crate) use launch::Start;

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::json;
use teachreplay_engine::computer::{
    Act, Acted, Answer, BrowserSettings, DialogAnswers, Evidence, Handle, Hints, Look, PageState, Session, View,
};
use teachreplay_engine::drift::Change;
use teachreplay_engine::{Page, Trouble};

use crate::Options;
use crate::host::Host;
use crate::shell::Home;
use connection::{BROWSER_TIMEOUT, Connection, text};

/// The longest wait for an event. What a style does over time sends none.
const RECHECK: Duration = Duration::from_millis(100);
const SCREENSHOT_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Chromium {
    host: Arc<dyn Host>,
    start: Start,
    home: Home,
    options: Options,
    connection: Option<Connection>,
}

impl Chromium {
    pub fn new(host: Arc<dyn Host>, start: Start, home: Home, options: Options) -> Result<Self, Trouble> {
        let mut chromium = Self { host, start, home, options, connection: None };
        if chromium.options.eager {
            chromium.connect()?;
        }
        Ok(chromium)
    }

    fn connect(&mut self) -> Result<&mut Connection, Trouble> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                let medium = match &self.start {
                    Start::Launch => launch::launch(self.host.as_ref(), &self.home, &self.options)?,
                    Start::Attach(address) => launch::find_socket(self.host.clone(), address)?,
                };
                Connection::open(medium, self.host.clone(), self.home.clone(), self.options.clone())?
            }
        };
        Ok(self.connection.insert(connection))
    }

    fn open(&mut self) -> Result<&mut Connection, Trouble> {
        self.connection.as_mut().ok_or_else(|| Trouble::Failed("the page was used before it was reset".into()))
    }
}

impl Connection {
    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
        self.catch_up()?;
        let (tab, session) = self.tab()?;
        // An address that differs only in its fragment would not replace a page.
        if url.contains('#') {
            self.clear_leftover()?;
        }
        let started = Instant::now();
        let before = self.state.frames[&tab].world.map(|world| world.document);
        let ticket = self.send(&session, "Page.navigate", json!({ "url": url }));
        let begun = match self.finish_in_time(ticket, timeout)? {
            Some(Err(why)) => return Ok(Err(why)),
            Some(Ok(begun))
                if begun["errorText"].is_string()
                    && self.state.frames.get(&tab).is_none_or(|it| !matches!(it.loaded, Some(Ok(400..)))) =>
            {
                return Ok(Err(text(&begun["errorText"]).into()));
            }
            // Only the fragment changed.
            Some(Ok(begun)) if begun["loaderId"].is_null() => return Ok(Ok(200)),
            reply => reply.is_some(),
        };
        let ready = |this: &Self| {
            let main = this.state.frames.get(&tab);
            main.is_none_or(|main| {
                main.parsed && main.fetching.is_none() && main.world.is_some_and(|new| Some(new.document) != before)
            })
        };
        if !(begun && self.until(timeout.saturating_sub(started.elapsed()), ready)?) {
            self.post(&session, "Page.stopLoading", json!({}));
            return Ok(Err(format!("it was still loading after {timeout:?}")));
        }
        Ok(self.state.frames.get(&tab).and_then(|main| main.loaded.clone()).unwrap_or(Ok(200)))
    }

    fn screenshot(&mut self, outline: &[Handle], hide: &[String]) -> Result<Option<Vec<u8>>, Trouble> {
        let (frames, (_, session)) = (self.state.page_frames(), self.tab()?);
        let mut posed = !self.state.is_loading();
        for frame in &frames {
            // A frame that could not hide its secrets must not be in a picture.
            posed &=
                self.agent(frame, "pose", json!([outline, hide]), SCREENSHOT_TIMEOUT)?.is_some() || hide.is_empty();
        }
        let ticket = posed.then(|| self.send(&session, "Page.captureScreenshot", json!({ "optimizeForSpeed": true })));
        let picture = ticket.map(|ticket| self.finish_in_time(ticket, SCREENSHOT_TIMEOUT)).transpose()?.flatten();
        frames.iter().for_each(|frame| self.post_agent(frame, "unpose", json!([])));
        Ok(picture
            .and_then(Result::ok)
            .and_then(|it| base64::engine::general_purpose::STANDARD.decode(text(&it["data"])).ok()))
    }
}

impl Page for Chromium {
    fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        self.connect()?.reset(settings, session)
    }

    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
        self.open()?.goto(url, timeout)
    }

    fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble> {
        Ok(self.state(look, timeout)?.view)
    }

    fn state(&mut self, look: &Look, timeout: Duration) -> Result<PageState, Trouble> {
        self.open()?.look(look, timeout)
    }

    fn hints(&mut self, element: Handle) -> Result<Hints, Trouble> {
        let connection = self.open()?;
        let frame = connection.state.frame_of(element).unwrap_or_default();
        let hints = connection.agent(&frame, "hints", json!([element]), BROWSER_TIMEOUT)?;
        Ok(hints.and_then(|hints| serde_json::from_value(hints).ok()).unwrap_or_default())
    }

    fn answer_dialogs(&mut self, answers: DialogAnswers, _: bool) -> Result<(), Trouble> {
        let connection = self.open()?;
        connection.catch_up()?;
        connection.state.step.answers = answers;
        Ok(())
    }

    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.open()?.act(act, timeout)
    }

    fn wait(&mut self, longest: Duration) -> Result<(), Trouble> {
        self.open()?.until(longest.min(RECHECK), |connection| connection.state.stirred).map(drop)
    }

    fn begin_step(&mut self, answer: Option<Answer>, download: bool) -> Result<(), Trouble> {
        let connection = self.open()?;
        connection.state.step =
            state::Step { running: true, answers: answer.into_iter().collect(), ..Default::default() };
        if download { connection.require_shared_files("save a download") } else { Ok(()) }
    }

    fn inject(&mut self, drift: usize, element: Handle, change: &Change) -> Result<(), Trouble> {
        let connection = self.open()?;
        let frame = connection.state.frame_of(element).unwrap_or_default();
        connection.agent(&frame, "inject", json!([drift, element, change]), BROWSER_TIMEOUT).map(drop)
    }

    fn session(&mut self) -> Result<Session, Trouble> {
        self.open()?.session()
    }

    fn evidence(&mut self, outline: &[Handle], hide: &[String]) -> Result<Evidence, Trouble> {
        let connection = self.open()?;
        let screenshot = connection.screenshot(outline, hide)?;
        let case = &connection.state.case;
        Ok(Evidence { screenshot, console: case.console.clone(), failed_requests: case.failed_requests.clone() })
    }

    fn teachable(&mut self) -> Option<&mut dyn teachreplay_engine::teach::Teachable> {
        Some(self)
    }

    fn browser(&self) -> Option<String> {
        self.connection.as_ref()?.product.clone()
    }
}
