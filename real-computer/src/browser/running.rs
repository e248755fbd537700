//! A browser that runs, and the ways to wait for it. Its events are handled during every wait, and only then.

use std::time::{Duration, Instant};

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::{Cancel, Trouble};

use super::clipboard::Clipboard;
use super::driver::{Driver, FrameId, Pending, Refusal};
use super::guest::Guest;
use super::isolation::Context;
use super::process::Process;
use super::recorder::Recorder;
use super::state::State;
use super::trace::Trace;
use super::users::Users;
use super::wire::Wire;
use crate::host::TICK;

/// How long the browser itself may take over a call that no page is involved in.
pub(super) const BROWSER_TIMEOUT: Duration = Duration::from_secs(30);

/// The driver, and the parts that its events keep up to date. Each part owns its state; what has to wait for the
/// browser is a method here, since events are handled meanwhile.
pub(super) struct Browser {
    pub driver: Box<dyn Driver>,
    pub process: Process,
    pub cancel: Cancel,
    pub settings: BrowserSettings,
    /// Its tabs and frames, and what the case, the step and the action have done to them.
    pub state: State,
    pub wire: Wire,
    pub clipboard: Clipboard,
    pub users: Users,
    pub context: Context,
    pub recorder: Recorder,
    pub guest: Guest,
    /// That of the running case, if it is traced.
    pub trace: Option<Box<Trace>>,
}

impl Browser {
    /// The error for what this browser cannot be made to do.
    pub(super) fn limit(&self, what: &str) -> Trouble {
        let browser = self.driver.abilities().browser;
        Trouble::Failed(format!(
            "a limit of {browser}: it cannot be made to {what}\nrun this case with --browser chromium"
        ))
    }

    pub fn new(driver: Box<dyn Driver>, process: Process, clipboard: Clipboard, cancel: Cancel) -> Self {
        Self {
            driver,
            process,
            cancel,
            settings: BrowserSettings::default(),
            state: State::default(),
            wire: Wire::default(),
            clipboard,
            users: Users::default(),
            context: Context::default(),
            recorder: Recorder::default(),
            guest: Guest::default(),
            trace: None,
        }
    }

    /// The current tab.
    pub fn tab(&self) -> Result<FrameId, Trouble> {
        self.state.tabs.last().cloned().ok_or_else(|| Trouble::Failed("the page closed its last tab".into()))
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
        let will_not_answer = |browser: &Self| is_left(browser) || browser.guest.dialog.is_some();
        if !self.wait_until(timeout, |browser| pending.is_settled() || will_not_answer(browser))? {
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
        self.give_stubbed_answers(false);
        let timeout = self.wire.time_to_next_answer().map_or(timeout, |due| due.min(timeout));
        let received =
            self.driver.receive(timeout).map_err(|ended| Trouble::Lost(self.process.explain(ended, &self.cancel)))?;
        let Some(events) = received else { return Ok(false) };
        for event in events {
            self.on_event(event);
        }
        Ok(true)
    }
}

fn page_is_stuck(timeout: Duration) -> Trouble {
    Trouble::Lost(format!("the page did not answer for {timeout:?}; its script may be in an endless loop"))
}
