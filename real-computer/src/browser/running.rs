//! A browser that runs, and the ways to wait for it. Its events are handled during every wait, and only then.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::shell::quote;
use teachreplay_engine::{Cancel, Trouble};

use super::driver::{Disconnected, Driver, FrameId, Pending, Refusal};
use super::recorder::Recorder;
use super::state::State;
use super::users::Users;
use crate::host::{Host, Shell, TICK};
use crate::shell::Home;

/// How long the browser itself may take over a call that no page is involved in.
pub(super) const BROWSER_TIMEOUT: Duration = Duration::from_secs(30);
const LOG_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Browser {
    pub driver: Box<dyn Driver>,
    pub host: Arc<dyn Host>,
    home: Home,
    pub cancel: Cancel,
    /// Whether the browser is somebody else's.
    pub attached: bool,
    pub state: State,
    pub users: Users,
    pub settings: BrowserSettings,
    /// Whether its tabs are in a private context, as those of cases are and a teacher's are not.
    pub in_private_context: bool,
    /// Its name and version, once it has answered.
    pub version: Option<String>,
    /// Whether an attached browser sees this machine's files, once that is known.
    pub shares_files: Option<bool>,
    /// Whether a person or another worker may have the same clipboard: that of one browser, or of one screen.
    pub shares_clipboard: bool,
    /// Whether a page may have been told to hold the messages of its sockets back.
    pub has_held_sockets: bool,
    /// The parts of a wipe that are still on their way.
    pub clearing: Vec<Pending<()>>,
    /// Whether the last look found nothing under way.
    pub at_rest: bool,
    /// The requests, without their queries, that stay open for so long that their end is not waited for.
    pub long_polls: HashSet<String>,
    /// The addresses, without their queries, that pages write to as they are left.
    pub written_on_leaving: BTreeSet<String>,
    pub recorder: Recorder,
}

impl Browser {
    pub fn new(driver: Box<dyn Driver>, attached: bool, host: Arc<dyn Host>, home: Home, cancel: Cancel) -> Self {
        Self {
            driver,
            host,
            home,
            cancel,
            attached,
            state: State::default(),
            users: Users::default(),
            settings: BrowserSettings::default(),
            in_private_context: false,
            version: None,
            shares_files: None,
            shares_clipboard: false,
            has_held_sockets: false,
            clearing: Vec::new(),
            at_rest: false,
            long_polls: HashSet::new(),
            written_on_leaving: BTreeSet::new(),
            recorder: Recorder::default(),
        }
    }

    /// The current tab.
    pub fn tab(&self) -> Result<FrameId, Trouble> {
        self.state.tabs.last().cloned().ok_or_else(|| Trouble::Failed("the page closed its last tab".into()))
    }

    pub fn downloads_folder(&self) -> String {
        format!("{}/downloads", self.home.root)
    }

    /// Handles events until `done`, and says whether that came before the timeout.
    pub fn wait_until(&mut self, timeout: Duration, done: impl Fn(&Self) -> bool) -> Result<bool, Trouble> {
        let deadline = Instant::now() + timeout;
        while !done(self) {
            let left = deadline.saturating_duration_since(Instant::now());
            let received = self.receive(left.min(TICK))?;
            if !received && left.is_zero() {
                return Ok(false);
            }
            // A page may send events without end.
            if Instant::now() > deadline + TICK {
                return Ok(done(self));
            }
        }
        Ok(true)
    }

    /// Handles the events that have come already.
    pub fn catch_up(&mut self) -> Result<(), Trouble> {
        self.wait_until(Duration::ZERO, |_| false)?;
        Ok(())
    }

    /// Waits for a reply. `None` if the time runs out.
    pub fn reply_in_time<T>(
        &mut self,
        pending: Pending<T>,
        timeout: Duration,
    ) -> Result<Option<Result<T, Refusal>>, Trouble> {
        let is_settled = self.wait_until(timeout, |_| pending.is_settled())?;
        Ok(is_settled.then(|| pending.into_result()))
    }

    /// Waits for a reply. A page that gives none in time is lost.
    pub fn reply<T>(&mut self, pending: Pending<T>, timeout: Duration) -> Result<Result<T, Refusal>, Trouble> {
        self.reply_in_time(pending, timeout)?.ok_or_else(|| page_is_stuck(timeout))
    }

    /// Like [`Self::reply`], but it ends when the frame is left: a browser holds calls back during a navigation.
    pub fn reply_from_frame<T>(
        &mut self,
        frame: &FrameId,
        pending: Pending<T>,
        timeout: Duration,
    ) -> Result<Result<T, Refusal>, Trouble> {
        let is_left = |browser: &Self| browser.state.frames.get(frame).is_none_or(|frame| frame.fetching.is_some());
        if !self.wait_until(timeout, |browser| pending.is_settled() || is_left(browser))? {
            return Err(page_is_stuck(timeout));
        }
        Ok(pending.into_result())
    }

    /// Makes a call that has to succeed. `purpose` ends the sentence "the browser refused to …".
    pub fn require<T>(
        &mut self,
        purpose: &str,
        call: impl FnOnce(&mut dyn Driver) -> Pending<T>,
    ) -> Result<T, Trouble> {
        let pending = call(self.driver.as_mut());
        match self.reply_in_time(pending, BROWSER_TIMEOUT)? {
            Some(Ok(result)) => Ok(result),
            Some(Err(refusal)) => Err(Trouble::Failed(format!("the browser refused to {purpose}: {refusal}"))),
            None => Err(Trouble::Lost(format!("the browser did not {purpose} within {BROWSER_TIMEOUT:?}"))),
        }
    }

    /// Handles the browser's next message, and says whether one came.
    fn receive(&mut self, timeout: Duration) -> Result<bool, Trouble> {
        self.cancel.check()?;
        if self.state.case.crashed {
            return Err(Trouble::Lost("the browser's tab crashed".into()));
        }
        let received = self.driver.receive(timeout).map_err(|ended| Trouble::Lost(self.explain(ended)))?;
        let Some(events) = received else { return Ok(false) };
        for event in events {
            self.on_event(event);
        }
        Ok(true)
    }

    fn explain(&self, Disconnected(why): Disconnected) -> String {
        if let Some(host_is_lost) = self.host.lost() {
            return host_is_lost;
        }
        if self.attached {
            return format!("the connection to the browser ended {why}").trim().into();
        }
        if self.version.is_some() {
            return "the browser ended unexpectedly".into();
        }
        match self.end_of_log() {
            Some(log) if !log.is_empty() => format!("the browser ended as it started\n{log}"),
            _ => "the browser ended as it started".into(),
        }
    }

    /// The last lines that the browser printed.
    fn end_of_log(&self) -> Option<String> {
        let host = self.host.as_ref();
        let mut shell = Shell::start(host).ok()?;
        let end_reply = format!("printf '\\n{} \\n'", shell.token);
        let script = format!("{end_reply}; tail -n 8 {}/browser.log; {end_reply}; exit\n", quote(&self.home.root));
        shell.send(host, script).ok()?;
        // The first reply is whatever the shell prints as it starts.
        shell.reply(host, &self.cancel, LOG_TIMEOUT, &mut io::sink()).ok()?;
        let mut log = Vec::new();
        shell.reply(host, &self.cancel, LOG_TIMEOUT, &mut log).ok()?;
        Some(String::from_utf8_lossy(&log).trim().into())
    }
}

fn page_is_stuck(timeout: Duration) -> Trouble {
    Trouble::Lost(format!("the page did not answer for {timeout:?}; its script may be in an endless loop"))
}
