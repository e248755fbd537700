//! [`Page`] and its capabilities, each handed to the part of the browser that has it.

use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::recording::Recording;
use teachreplay_engine::computer::trace::PageTrace;
use teachreplay_engine::computer::{
    Act, Acted, Answer, BrowserSettings, Busy, DialogAnswers, Dialogs, Direction, Drifting, Evidence, Filter, Handle,
    Hidden, Hints, Inspecting, Lending, Look, OpenTab, PageRequest, Picking, RequestHandler, Said, Scroll, Session,
    Sessions, Stubs, Survey, TabChange, Tabs, Tracing, Traits, View, Wire,
};
use teachreplay_engine::drift::Change;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Cancel, Page, Trouble};

use super::BrowserPage;
use super::agent::calls;
use super::driver::Destination;
use super::running::{BROWSER_TIMEOUT, Browser};
use super::state::Step;

/// The longest wait for an event. What a style does over time sends none.
const RECHECK: Duration = Duration::from_millis(100);

impl Page for BrowserPage {
    fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        self.start_browser()?.begin_case(settings, session)
    }

    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
        load(self.running()?, Destination::Address(url), timeout)
    }

    fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble> {
        self.running()?.look(look, timeout)
    }

    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.running()?.act(act, timeout)
    }

    fn wait(&mut self, longest: Duration) -> Result<(), Trouble> {
        self.running()?.wait_until(longest.min(RECHECK), |browser| browser.state.is_worth_a_look())?;
        Ok(())
    }

    fn begin_step(&mut self, answer: Option<Answer>, download: bool) -> Result<(), Trouble> {
        let browser = self.running()?;
        browser.state.step = Step { running: true, answers: answer.into_iter().collect(), ..Step::default() };
        if download {
            browser.require_shared_files("save a download")?;
        }
        Ok(())
    }

    fn tabs(&mut self) -> Result<&mut dyn Tabs, Trouble> {
        Ok(self.running()?)
    }

    fn sessions(&mut self) -> Result<&mut dyn Sessions, Trouble> {
        Ok(self)
    }

    fn drifting(&mut self) -> Result<&mut dyn Drifting, Trouble> {
        Ok(self.running()?)
    }

    fn recording(&mut self) -> Result<&mut dyn Recording, Trouble> {
        Ok(self)
    }

    fn lending(&mut self) -> Result<&mut dyn Lending, Trouble> {
        Ok(self)
    }

    fn dialogs(&mut self) -> Option<&mut dyn Dialogs> {
        Some(self.browser.as_mut()?)
    }

    fn inspecting(&mut self) -> &mut dyn Inspecting {
        self
    }

    fn wire(&mut self) -> Option<&mut dyn Wire> {
        Some(self.browser.as_mut()?)
    }

    fn picking(&mut self) -> Option<&mut dyn Picking> {
        Some(self.browser.as_mut()?)
    }

    fn tracing(&mut self) -> Option<&mut dyn Tracing> {
        Some(self.browser.as_mut()?)
    }

    fn browser(&self) -> Option<String> {
        self.browser.as_ref()?.process.version.clone()
    }
}

fn load(browser: &mut Browser, destination: Destination, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
    let loaded = browser.navigate(destination, timeout)?;
    browser.state.step.load_failure = loaded.clone().err();
    Ok(loaded.map_err(|failure| failure.to_string()))
}

impl Tabs for Browser {
    fn list(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        self.open_tabs()
    }

    fn change(&mut self, change: TabChange) -> Result<(), Trouble> {
        self.change_tab(change)
    }

    fn go(&mut self, direction: Direction, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
        let destination = match direction {
            Direction::Back => Destination::Back,
            Direction::Forward => Destination::Forward,
            Direction::Reload => Destination::Reload,
        };
        load(self, destination, timeout)
    }

    fn clipboard(&mut self) -> Result<String, Trouble> {
        self.read_clipboard()
    }
}

impl Sessions for BrowserPage {
    fn save(&mut self) -> Result<Session, Trouble> {
        self.running()?.save_session()
    }

    fn change(&mut self, name: Option<&str>, login: Option<&Session>) -> Result<(), Trouble> {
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
}

impl Drifting for Browser {
    fn inject(&mut self, drift: usize, handle: Handle, change: &Change) -> Result<(), Trouble> {
        if let Some(frame) = self.state.frame_of(handle) {
            self.call_agent(&frame, calls::InjectDrift { drift, handle, change: change.clone() }, BROWSER_TIMEOUT)?;
        }
        Ok(())
    }
}

impl Dialogs for Browser {
    fn answer(&mut self, answers: DialogAnswers) -> Result<(), Trouble> {
        self.catch_up()?;
        self.state.step.answers = answers;
        Ok(())
    }
}

impl Inspecting for BrowserPage {
    fn survey(&mut self) -> Result<Option<Survey>, Trouble> {
        self.running()?.survey().map(Some)
    }

    fn traits(&mut self, element: Handle) -> Result<Traits, Trouble> {
        self.running()?.traits(element)
    }

    fn hints(&mut self, handle: Handle) -> Result<Hints, Trouble> {
        let browser = self.running()?;
        let Some(frame) = browser.state.frame_of(handle) else { return Ok(Hints::default()) };
        Ok(browser.call_agent(&frame, calls::GetHints { handle }, BROWSER_TIMEOUT)?.unwrap_or_default())
    }

    fn hidden(&mut self, filter: &Filter) -> Result<Vec<Hidden>, Trouble> {
        let browser = self.running()?;
        let mut hidden = Vec::new();
        for frame in browser.state.page_frames() {
            let call = calls::FindHidden { filter: filter.clone() };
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

    fn open_closed_roots(&mut self) -> Result<bool, Trouble> {
        self.running()?.open_closed_roots()
    }

    fn page_errors(&mut self) -> Result<Vec<String>, Trouble> {
        let browser = self.running()?;
        browser.catch_up()?;
        Ok(browser.state.case.page_errors.clone())
    }

    fn said(&mut self) -> Result<Vec<(Said, Option<Handle>)>, Trouble> {
        self.running()?.said()
    }

    fn use_test_id(&mut self, attribute: Option<&str>) {
        if let Some(browser) = &mut self.browser {
            browser.state.case.test_id_attribute = attribute.map(Into::into);
        }
    }
}

impl Wire for Browser {
    fn watch_bodies(&mut self) {
        self.driver.keep_request_bodies();
    }

    fn keep_traffic(&mut self) {
        self.wire.tape = Some(super::wire::Tape::new());
        self.set_up_driver();
    }

    fn take_traffic(&mut self) -> Option<teachreplay_engine::computer::recording::Traffic> {
        let traffic = self.end_tape();
        self.set_up_driver();
        traffic
    }

    fn request_count(&mut self) -> Result<usize, Trouble> {
        self.catch_up()?;
        Ok(self.wire.log.count())
    }

    fn requests_from(&mut self, first: usize) -> Result<Vec<PageRequest>, Trouble> {
        self.catch_up()?;
        self.wire.log.requests_from(first)
    }

    fn take_requests(&mut self) -> Result<Vec<PageRequest>, Trouble> {
        self.catch_up()?;
        Ok(self.wire.take_requests(&self.settings))
    }

    fn ask_again(&mut self) {
        self.ask_handler_again();
    }

    fn handle_with(&mut self, handler: Option<Arc<dyn RequestHandler>>) {
        let was_judging = self.wire.judges_requests(&self.settings);
        if handler.is_some() {
            self.driver.keep_request_bodies();
        }
        self.wire.set_handler(handler);
        if was_judging != self.wire.judges_requests(&self.settings) {
            self.driver.intercept(self.wire.interception(&self.settings));
        }
    }

    fn stub_with(&mut self, stubs: Arc<dyn Stubs>) {
        self.wire.set_stubs(Some(stubs));
        self.driver.intercept(self.wire.interception(&self.settings));
    }

    fn held_outside(&self) -> Vec<PageRequest> {
        self.wire.held_outside(&self.settings)
    }

    fn busy_with(&self) -> Busy {
        self.wire.busy_with(self.state.requests.values())
    }
}

impl Tracing for Browser {
    fn evidence(&mut self, outline: &[Handle], hide: &Secrets) -> Result<Evidence, Trouble> {
        let screenshot = self.screenshot(outline, hide)?;
        Ok(Evidence {
            screenshot,
            console: self.state.case.console.clone(),
            failed_requests: self.wire.failures().into(),
        })
    }

    fn begin(&mut self) {
        self.trace = Some(Box::new(super::trace::Trace::beginning_after(self.state.documents, self.wire.log.count())));
    }

    fn step_begins(&mut self, previous: Option<Handle>) {
        if let Some(trace) = &mut self.trace {
            trace.step_begins(previous, &self.state);
        }
    }

    fn end(&mut self, last: Option<Handle>, near_misses: &[Handle]) -> Result<PageTrace, Trouble> {
        self.end_trace(last, near_misses)
    }
}
