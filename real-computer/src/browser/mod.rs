//! The page: a browser behind a [`driver::Driver`]. `docs/browser-driver.md` says how the parts fit.

mod act;
mod agent;
mod bidi;
mod cdp;
mod clipboard;
mod closed_roots;
mod dialogs;
mod driver;
mod events;
mod fence;
mod files;
mod isolation;
mod launch;
mod look;
mod navigate;
mod network;
mod recorder;
mod running;
mod screenshot;
mod session;
mod state;
mod survey;
mod tabs;
mod trace;
mod transport;
mod users;

use std::time::Duration;

use teachreplay_engine::computer::trace::PageTrace;
use teachreplay_engine::computer::{
    Act, Acted, Answer, BrowserSettings, Busy, DialogAnswers, Evidence, Handle, Hidden, Hints, Input, LoadFailure,
    Look, OpenTab, PageRequest, PageState, Performed, Question, RequestFilter, Scroll, Search, Session, Survey,
    TabChange, Traits, View,
};
use teachreplay_engine::drift::Change;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Cancel, Page, Trouble};

use crate::BrowserName;
use agent::calls;
use driver::{Destination, Driver};
pub(crate) use launch::{Launcher, search_script};
use running::{BROWSER_TIMEOUT, Browser};

/// The longest wait for an event. What a style does over time sends none.
const RECHECK: Duration = Duration::from_millis(100);

/// Whether a browser is started, or one that runs is used.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Launch,
    Attach(String),
}

impl Start {
    fn is_attach(&self) -> bool {
        matches!(self, Self::Attach(_))
    }
}

/// A [`Page`] whose browser starts when it is first needed.
pub(crate) struct BrowserPage {
    launcher: Launcher,
    start: Start,
    browser: Option<Browser>,
}

impl BrowserPage {
    pub fn new(launcher: Launcher, start: Start) -> Result<Self, Trouble> {
        let mut page = Self { launcher, start, browser: None };
        if page.launcher.options.eager {
            page.launch()?;
        }
        Ok(page)
    }

    /// Starts a browser, and does not wait for it.
    fn launch(&mut self) -> Result<(), Trouble> {
        let driver: Box<dyn Driver> = match self.launcher.browser {
            BrowserName::Chromium => Box::new(cdp::Cdp::start(&self.start, &mut self.launcher)?),
            BrowserName::Firefox => Box::new(bidi::Bidi::start(&mut self.launcher)?),
        };
        let Launcher { host, home, options, .. } = &self.launcher;
        let attached = self.start.is_attach();
        let mut browser = Browser::new(driver, attached, host.clone(), home.clone(), options.cancel.clone());
        browser.shares_clipboard = attached || options.headed;
        self.browser = Some(browser);
        Ok(())
    }

    /// The browser, once it answers. One that ends as it starts, or is too old, gives way to the next.
    fn start_browser(&mut self) -> Result<&mut Browser, Trouble> {
        while self.browser.as_ref().is_none_or(|browser| browser.version.is_none()) {
            if self.browser.is_none() {
                self.launch()?;
            }
            let answer = self.running()?.require("give its version", |driver| driver.version());
            let why = match answer {
                Ok(version) => match self.launcher.objection_to(&version) {
                    Some(objection) => objection,
                    None => {
                        self.running()?.version = Some(version);
                        break;
                    }
                },
                Err(Trouble::Interrupted) => return Err(Trouble::Interrupted),
                Err(trouble) => trouble.to_string(),
            };
            self.browser = None;
            if self.start.is_attach() || self.launcher.host.lost().is_some() {
                return Err(Trouble::Lost(why));
            }
            self.launcher.note_failure(&why);
        }
        self.running()
    }

    fn running(&mut self) -> Result<&mut Browser, Trouble> {
        self.browser.as_mut().ok_or_else(|| Trouble::Failed("the page was used before it was reset".into()))
    }
}

impl Page for BrowserPage {
    fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        self.start_browser()?.begin_case(settings, session)
    }

    fn load(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        self.running()?.navigate(Destination::Address(url), timeout)
    }

    fn back(&mut self, timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        self.running()?.navigate(Destination::Back, timeout)
    }

    fn forward(&mut self, timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        self.running()?.navigate(Destination::Forward, timeout)
    }

    fn reload(&mut self, timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        self.running()?.navigate(Destination::Reload, timeout)
    }

    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
        Ok(self.load(url, timeout)?.map_err(|failure| failure.to_string()))
    }

    fn state(&mut self, question: &Question, timeout: Duration) -> Result<PageState, Trouble> {
        self.running()?.look(question, timeout)
    }

    fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble> {
        Ok(self.state(&look.into(), timeout)?.view)
    }

    fn perform(&mut self, input: &Input, timeout: Duration) -> Result<Performed, Trouble> {
        self.running()?.perform(input, timeout)
    }

    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.perform(&act.clone().into(), timeout).map(Acted::from)
    }

    fn filled_at_once(&self) -> bool {
        self.browser.as_ref().is_some_and(|browser| browser.state.action.filled_at_once)
    }

    fn busy_with(&self) -> Busy {
        self.browser.as_ref().map_or(Busy::Other, |browser| browser.state.busy_with())
    }

    fn use_test_id(&mut self, attribute: Option<&str>) {
        if let Some(browser) = &mut self.browser {
            browser.state.case.test_id_attribute = attribute.map(Into::into);
        }
    }

    fn hidden(&mut self, search: &Search) -> Result<Vec<Hidden>, Trouble> {
        let browser = self.running()?;
        let mut hidden = Vec::new();
        for frame in browser.state.page_frames() {
            let call = calls::FindHidden { search: search.clone() };
            hidden.extend(browser.call_agent(&frame, call, BROWSER_TIMEOUT)?.unwrap_or_default());
        }
        Ok(hidden)
    }

    fn scroll(&mut self, within: Option<Handle>, scroll: Scroll) -> Result<bool, Trouble> {
        let browser = self.running()?;
        let frames = match within {
            Some(scope) => browser.state.frame_of(scope).into_iter().collect(),
            None => browser.state.page_frames(),
        };
        let mut moved = false;
        for frame in frames {
            moved |= browser.call_agent(&frame, calls::ScrollLists { within, scroll }, BROWSER_TIMEOUT)? == Some(true);
        }
        Ok(moved)
    }

    fn hints(&mut self, handle: Handle) -> Result<Hints, Trouble> {
        let browser = self.running()?;
        let Some(frame) = browser.state.frame_of(handle) else { return Ok(Hints::default()) };
        Ok(browser.call_agent(&frame, calls::GetHints { handle }, BROWSER_TIMEOUT)?.unwrap_or_default())
    }

    fn survey(&mut self) -> Result<Option<Survey>, Trouble> {
        self.running()?.survey().map(Some)
    }

    fn traits(&mut self, element: Handle) -> Result<Traits, Trouble> {
        self.running()?.traits(element)
    }

    fn take_requests(&mut self) -> Option<Vec<PageRequest>> {
        let browser = self.browser.as_mut()?;
        browser.catch_up().ok()?;
        Some(std::mem::take(&mut browser.state.case.requests))
    }

    fn hold_back(&mut self, filter: Option<RequestFilter>) -> bool {
        let Some(browser) = &mut self.browser else { return false };
        browser.hold_back(filter);
        true
    }

    fn held_outside(&mut self) -> Vec<PageRequest> {
        self.browser.as_ref().map(|browser| browser.state.case.held_outside.clone()).unwrap_or_default()
    }

    fn open_closed_roots(&mut self) -> Result<bool, Trouble> {
        self.running()?.open_closed_roots()
    }

    fn tabs(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        self.running()?.open_tabs()
    }

    fn change_tab(&mut self, change: TabChange) -> Result<(), Trouble> {
        self.running()?.change_tab(change)
    }

    fn clipboard(&mut self) -> Result<String, Trouble> {
        self.running()?.read_clipboard()
    }

    fn answer_dialogs(&mut self, answers: DialogAnswers, _: bool) -> Result<(), Trouble> {
        let browser = self.running()?;
        browser.catch_up()?;
        browser.state.step.answers = answers;
        Ok(())
    }

    fn wait(&mut self, longest: Duration) -> Result<(), Trouble> {
        self.running()?.wait_until(longest.min(RECHECK), |browser| browser.state.is_worth_a_look())?;
        Ok(())
    }

    fn begin_step(&mut self, answer: Option<Answer>, download: bool) -> Result<(), Trouble> {
        let browser = self.running()?;
        browser.state.step = state::Step { running: true, answers: answer.into_iter().collect(), ..Default::default() };
        if download {
            browser.require_shared_files("save a download")?;
        }
        Ok(())
    }

    fn inject(&mut self, drift: usize, handle: Handle, change: &Change) -> Result<(), Trouble> {
        let browser = self.running()?;
        if let Some(frame) = browser.state.frame_of(handle) {
            browser.call_agent(
                &frame,
                calls::InjectDrift { drift, handle, change: change.clone() },
                BROWSER_TIMEOUT,
            )?;
        }
        Ok(())
    }

    fn session(&mut self) -> Result<Session, Trouble> {
        self.running()?.save_session()
    }

    fn change_session(&mut self, name: Option<&str>, login: Option<&Session>) -> Result<(), Trouble> {
        self.running()?.change_session(name, login)
    }

    fn cookies(&mut self, url: &str) -> Result<Vec<String>, Trouble> {
        self.running()?.cookies_for(url)
    }

    fn set_cookies(&mut self, url: &str, headers: &[String]) -> Result<(), Trouble> {
        self.running()?.take_cookies(url, headers)
    }

    fn ignore_interrupt(&mut self, ignore: bool) {
        if let Some(browser) = &mut self.browser {
            browser.cancel = if ignore { Cancel::default() } else { self.launcher.options.cancel.clone() };
        }
    }

    fn evidence(&mut self, outline: &[Handle], hide: &Secrets) -> Result<Evidence, Trouble> {
        let browser = self.running()?;
        let screenshot = browser.screenshot(outline, hide)?;
        let case = &browser.state.case;
        Ok(Evidence { screenshot, console: case.console.clone(), failed_requests: case.failed_requests.clone() })
    }

    fn begin_trace(&mut self) {
        if let Some(browser) = &mut self.browser {
            browser.begin_trace();
        }
    }

    fn trace_step(&mut self, previous: Option<Handle>) {
        if let Some(browser) = &mut self.browser {
            browser.trace_step(previous);
        }
    }

    fn end_trace(&mut self, last: Option<Handle>, near_misses: &[Handle]) -> Result<PageTrace, Trouble> {
        self.running()?.end_trace(last, near_misses)
    }

    fn teachable(&mut self) -> Option<&mut dyn teachreplay_engine::teach::Teachable> {
        Some(self)
    }

    fn browser(&self) -> Option<String> {
        self.browser.as_ref()?.version.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_devtools_protocol_stands_in_its_driver_alone() {
        let method = r#""[A-Z][A-Za-z]+\.[a-z][A-Za-z]+""#;
        let id = r"\b(session|target|object|loader|backendNode|executionContext|browserContext)Id\b";
        let indexed_json = r#"\w\["\w+"\]"#;
        let protocol = regex::Regex::new(&[method, id, indexed_json].join("|")).unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/browser");
        let mut found_in_driver = 0;
        for entry in walkdir::WalkDir::new(&source) {
            let path = entry.unwrap().into_path();
            // That file is a test, which reads the engine's JSON.
            if path.is_dir() || path.ends_with("agent/declarations.rs") {
                continue;
            }
            // That is another protocol.
            if path.starts_with(source.join("bidi")) {
                continue;
            }
            let text = std::fs::read_to_string(&path).unwrap();
            let Some(found) = protocol.find(&text) else { continue };
            assert!(path.starts_with(source.join("cdp")), "{} has {}", path.display(), found.as_str());
            found_in_driver += 1;
        }
        assert!(found_in_driver > 0, "the pattern no longer finds the protocol");
    }
}
