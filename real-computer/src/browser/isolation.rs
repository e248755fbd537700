//! Begins each case clean: in the last case's tab after a wipe where that is sure to do, or else in a new context.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{BrowserSettings, DEFAULT_VIEWPORT, Session};

use super::agent::{calls, clock_script, page_scripts};
use super::driver::{BrowsingData, FrameId, Input, Pending, Point, Setup, User};
use super::running::{BROWSER_TIMEOUT, Browser};
use super::session::BLANK_PATH;
use super::state::{Action, Case, Request, State, Step};

/// How long a page may take to let itself be left before its whole context is thrown away.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);

/// How long a worker may outlive its page before their context is thrown away.
const WORKER_TIMEOUT: Duration = Duration::from_millis(300);

/// How long the end of a case waits for a request that may write. One that takes longer is taken for a long poll.
const WRITE_TIMEOUT: Duration = Duration::from_secs(5);

/// After this many documents, a reused tab is made to free them. Left to itself it keeps hundreds of megabytes of them.
const MAX_KEPT_DOCUMENTS: u64 = 15;

/// The browser context that is in use.
#[derive(Default)]
pub(super) struct Context {
    /// Whether it is a private one, as those of cases are and a teacher's is not.
    pub is_private: bool,
    /// The parts of a wipe that are still on their way.
    clearing: Vec<Pending<()>>,
}

impl Browser {
    pub(super) fn begin_case(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        if settings.device.is_some() && !self.driver.abilities().emulates_devices {
            return Err(self.limit("pass for a phone or a tablet, as `device` asks"));
        }
        self.give_stubbed_answers(true);
        self.catch_up()?;
        self.finish_wipe()?;
        self.close_other_sessions()?;
        self.let_writes_end()?;
        // The clock of a tab runs on.
        let is_as_new = settings.clock.is_none() && !self.wire.has_stubs();
        let may_wipe =
            self.driver.abilities().wipes && is_as_new && self.has_settings(settings) && self.is_wipe_enough();
        let copied = self.clipboard.was_written();
        if self.wire.has_stubs() {
            // They answer until the pages that might ask are gone.
            self.discard_context()?;
            self.wire.set_stubs(None);
        }
        self.settings = settings.clone();
        self.set_up_driver();
        let is_wiped = may_wipe && self.wipe()?;
        if !is_wiped {
            self.open_new_context()?;
        }
        if copied {
            self.clear_clipboard()?;
        }
        self.state.case = Case::default();
        self.wire.begin_case();
        self.trace = None;
        self.clipboard.begin_case();
        if let Some(session) = session {
            self.restore_session(session)?;
        }
        self.state.step = Step::default();
        self.state.action = Action::default();
        Ok(())
    }

    /// Tells the driver what each new tab and frame gets.
    pub(super) fn set_up_driver(&mut self) {
        let (width, height) = self.viewport();
        let user = if self.recorder.is_on() {
            User::Teacher
        } else if self.guest.is_expected {
            User::Guest { width, height }
        } else {
            User::Runner { width, height }
        };
        self.driver.set_up(Setup {
            settings: self.settings.clone(),
            clock: self.settings.clock.map(|local| clock_script(&local.to_string())),
            user,
            scripts: page_scripts(user, self.settings.is_cut_off),
            keeps_traffic: self.wire.tape.is_some(),
            interception: self.wire.interception(&self.settings),
        });
    }

    /// The size of the runner's tabs.
    pub(super) fn viewport(&self) -> (u32, u32) {
        self.settings.viewport.or(self.settings.device.map(super::device::viewport)).unwrap_or(DEFAULT_VIEWPORT)
    }

    /// Whether the open tab was set up as these settings ask.
    fn has_settings(&self, wanted: &BrowserSettings) -> bool {
        let mut present = self.settings.clone();
        // The app's address matters to a tab only where requests are changed on their way.
        if !super::wire::changes_requests(&self.settings) && !self.settings.is_fenced {
            present.app_url = wanted.app_url.clone();
        }
        present == *wanted
    }

    /// Whether the last case has left nothing that a wipe might miss.
    fn is_wipe_enough(&self) -> bool {
        let State { case, tabs, requests, .. } = &self.state;
        // Such a request could bring a cookie after the wipe.
        let has_lasting_request = requests.values().any(Request::may_outlive_page);
        let has_left_more = case.needs_new_context || self.clipboard.was_written() || has_lasting_request;
        !has_left_more && case.origins.len() < 2 && tabs.len() == 1
    }

    /// Waits for the last case's requests that may write, so that none lands after the next case's hooks.
    pub(super) fn let_writes_end(&mut self) -> Result<(), Trouble> {
        let have_ended = |browser: &Self| {
            let is_writing = browser.state.requests.values().any(|request| browser.wire.is_awaited_write(request));
            !is_writing && !browser.state.has_abandoned_write()
        };
        self.wait_until(WRITE_TIMEOUT, have_ended)?;
        for request in self.state.requests.values().filter(|request| request.may_write) {
            self.wire.note_long_poll(request);
        }
        Ok(())
    }

    /// Stops the scripts of the last case's pages, which would send a beacon or save a draft as they are left.
    fn set_scripts_stopped(&mut self, stopped: bool) -> Result<(), Trouble> {
        for pending in self.driver.set_scripts_stopped(stopped) {
            self.reply_in_time(pending, LEAVE_TIMEOUT)?;
        }
        Ok(())
    }

    fn clear_clipboard(&mut self) -> Result<(), Trouble> {
        let tab = self.tab()?;
        self.require("open its clipboard", |driver| driver.grant_user_gesture(&tab))?;
        match self.call_agent(&tab, calls::ClearClipboard {}, BROWSER_TIMEOUT)? {
            Some(true) => Ok(()),
            _ => Err(Trouble::Lost("the browser's clipboard could not be emptied".into())),
        }
    }

    /// Opens a tab, and waits until it is ready.
    pub(super) fn open_tab(&mut self) -> Result<(), Trouble> {
        let before = self.state.tabs.clone();
        self.require("open a tab", |driver| driver.open_tab())?;
        let is_ready = |browser: &Self| browser.state.tabs != before && !browser.state.is_loading();
        if !self.wait_until(BROWSER_TIMEOUT, is_ready)? {
            return Err(Trouble::Lost("the browser opened no tab".into()));
        }
        Ok(())
    }

    /// Throws the private context away, with all that is known of its tabs.
    pub(super) fn discard_context(&mut self) -> Result<(), Trouble> {
        if self.context.is_private {
            self.context.is_private = false;
            self.set_scripts_stopped(true)?;
        }
        self.context.clearing.clear();
        self.driver.discard_context();
        self.wire.set_handler(None);
        let documents = self.state.documents;
        self.state = State { documents, documents_freed: documents, ..State::default() };
        Ok(())
    }

    fn open_new_context(&mut self) -> Result<(), Trouble> {
        self.discard_context()?;
        self.open_context()
    }

    /// Makes a private context with one tab, when none is in use.
    pub(super) fn open_context(&mut self) -> Result<(), Trouble> {
        let downloads = self.process.downloads_folder();
        self.require("make a private context", |driver| driver.create_context(&downloads))?;
        self.context.is_private = true;
        self.open_tab()?;
        // The tab has the timezone already, if there is such a one. Setting it again is how to find out.
        if let Some(zone) = self.settings.timezone.clone() {
            let tab = self.tab()?;
            let pending = self.driver.set_timezone(&tab, &zone);
            if self.reply(pending, BROWSER_TIMEOUT)?.is_err() {
                let problem = format!("the browser knows no timezone `{zone}`; write it like Europe/Berlin");
                return Err(Trouble::Failed(problem));
            }
        }
        Ok(())
    }

    /// Empties the one tab and the one origin that the last case used, which is several times quicker than a new
    /// context. Says whether all of it worked.
    fn wipe(&mut self) -> Result<bool, Trouble> {
        let tab = self.tab()?;
        let Some(origin) = self.state.case.origins.first().cloned() else {
            let is_unused = self.state.frames.get(&tab).is_some_and(|it| it.url.is_empty() && it.loaded.is_none());
            return Ok(is_unused && !self.state.is_loading());
        };
        self.state.shows_last_case = self.empty_in_place(&tab, &origin)?;
        let mut emptying = None;
        if !self.state.shows_last_case {
            if !self.leave_page()? || !self.have_workers_left_nothing(&tab)? {
                return Ok(false);
            }
            emptying = Some(self.send_to_agent(&tab, calls::EmptyStorage { origin: origin.clone() }));
        }
        let local_storage = BrowsingData::LocalStorage { origin: &origin };
        let all_data = [local_storage, BrowsingData::Cookies, BrowsingData::History, BrowsingData::Cache];
        self.context.clearing = all_data.map(|data| self.driver.clear(&tab, data)).into();
        // The pointer would hover over whatever comes to lie under it.
        self.driver.send_input(&tab, &Input::move_to(Point::OUTSIDE));
        if self.state.documents >= self.state.documents_freed + MAX_KEPT_DOCUMENTS {
            self.state.documents_freed = self.state.documents;
            self.driver.collect_garbage(&tab);
        }

        let mut all_worked = true;
        if let Some(sent) = emptying {
            all_worked = self.agent_reply(sent, BROWSER_TIMEOUT)? == Some(true);
        }
        if let Some(main) = self.state.frames.get_mut(&tab) {
            main.url.clear();
            main.loaded = None;
        }
        self.state.wiped_origin = Some(origin);
        Ok(all_worked && !self.state.case.needs_new_context && self.state.case.origins.len() == 1)
    }

    /// Waits for the workers of a page that was left to end. They have stores of their own to write to, unseen.
    fn have_workers_left_nothing(&mut self, tab: &FrameId) -> Result<bool, Trouble> {
        if !self.state.case.has_used_workers {
            return Ok(true);
        }
        let have_ended = self.wait_until(WORKER_TIMEOUT, |browser| browser.state.workers.is_empty())?;
        Ok(have_ended && self.call_agent(tab, calls::HasStores {}, BROWSER_TIMEOUT)? == Some(false))
    }

    /// Waits for the end of a wipe, which goes on while the case's hooks run. Whatever loads a page or touches cookies
    /// calls this first.
    pub(super) fn finish_wipe(&mut self) -> Result<(), Trouble> {
        for pending in std::mem::take(&mut self.context.clearing) {
            if let Err(refusal) = self.reply(pending, BROWSER_TIMEOUT)? {
                return Err(Trouble::Lost(format!("the browser did not wipe the last case's tab: {refusal}")));
            }
        }
        Ok(())
    }

    /// Empties a page where it is, if it can provably do nothing more. The next case's first `goto` replaces it.
    fn empty_in_place(&mut self, tab: &FrameId, origin: &str) -> Result<bool, Trouble> {
        let state = &self.state;
        if state.script_may_run()
            || state.case.has_used_workers
            || !state.requests.is_empty()
            || state.frames.len() != 1
        {
            return Ok(false);
        }
        let call = calls::EmptyIfIdle { origin: origin.into(), blank_path: BLANK_PATH.into() };
        Ok(self.call_agent(tab, call, LEAVE_TIMEOUT)? == Some(true))
    }

    /// Replaces the page with a blank one, which keeps its origin because the page opens it itself. Says whether that
    /// worked in time.
    fn leave_page(&mut self) -> Result<bool, Trouble> {
        let tab = self.tab()?;
        let step = std::mem::replace(&mut self.state.step, Step::leaving());
        let old_document = self.state.document_of(&tab);
        self.set_scripts_stopped(true)?;
        let can_leave = self.state.frames.get(&tab).is_some_and(|main| main.fetching.is_none());
        self.send_to_agent(&tab, calls::LeavePage {});
        let is_blank = |browser: &Self| {
            let main = browser.state.frames.get(&tab);
            main.is_some_and(|main| main.url == "about:blank" && main.has_document_other_than(old_document))
        };
        let has_left = can_leave && self.wait_until(LEAVE_TIMEOUT, is_blank)?;
        self.set_scripts_stopped(false)?;
        self.state.step = step;
        self.state.shows_last_case = false;
        Ok(has_left)
    }

    /// Makes sure that nothing of the last case's page is there to be seen.
    pub(super) fn close_last_case(&mut self) -> Result<(), Trouble> {
        if self.state.shows_last_case && !self.leave_page()? {
            return Err(Trouble::Lost("the page of the last case could not be closed".into()));
        }
        Ok(())
    }
}
