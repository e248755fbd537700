//! Keeps a case's stubs and drift in force while a guest works the page in the place of the skill.

use std::time::Duration;

use super::injector::Progress;
use super::{Replay, StepRecord, Stop, StubUse};
use crate::computer::Look;
use crate::terms::Drift;
use crate::{Computer, Trouble, Values};

/// How soon the end of a guest's work is noticed.
const ATTENTION: Duration = Duration::from_millis(10);

/// Somebody else who works the page.
pub trait Guest {
    /// The first page has settled, and the browser is open to it at this DevTools address.
    fn begin(&mut self, address: &str, computer: &mut Computer) -> Result<(), Trouble>;

    /// Asked again and again, each time with the drift in force. Says whether it is still at work.
    fn is_at_work(&mut self, host: &mut Host<'_>) -> Result<bool, Trouble>;
}

/// The case, for a guest that has steps done for it. See [`super::Replayer::replay_for_guest`].
pub struct Host<'a> {
    /// Where it runs.
    pub computer: &'a mut Computer,
    pub(crate) drift: &'a [Drift],
    pub(crate) values: &'a Values,
    pub(crate) progress: &'a mut Progress,
}

/// What has gone on around a guest's work.
pub struct Visit {
    /// Those that opened the page for it.
    pub steps: Vec<StepRecord>,
    /// What each stub has answered.
    pub stubs: Vec<StubUse>,
    /// Whether each drift took place. A guest need not come to the page that has one.
    pub has_met_drift: bool,
}

/// A guest may close its tabs, or the whole browser. That is no fault of the computer's, and gives `None`.
pub fn unless_page_is_gone<T>(result: Result<T, Trouble>) -> Result<Option<T>, Trouble> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Trouble::Interrupted) => Err(Trouble::Interrupted),
        Err(Trouble::Failed(_) | Trouble::Lost(_)) => Ok(None),
    }
}

impl Replay<'_, '_> {
    /// Runs the steps, which only open the page, and leaves the rest to `guest`.
    pub fn hand_over(mut self, guest: &mut dyn Guest) -> Result<Visit, Stop> {
        self.computer.page.inspecting().use_test_id(self.plan.test_id);
        self.begin_stubs()?;
        self.run_steps(0, None)?;
        self.current.timeout = self.plan.timeout;
        self.let_writes_end()?;
        if let Some(tracing) = self.computer.page.tracing() {
            tracing.step_begins(None);
        }
        self.keep_drift_in_force()?;

        let address = self.computer.page.lending()?.let_in(!self.plan.drift.is_empty())?;
        guest.begin(&address, self.computer)?;
        while guest.is_at_work(&mut self.host())? {
            if unless_page_is_gone(self.stand_by())?.is_none() {
                self.computer.page.lending()?.let_through();
                self.computer.machine.pause(ATTENTION)?;
            }
        }
        self.computer.page.lending()?.shut_out();

        unless_page_is_gone(self.let_writes_end())?;
        let has_met_drift = self.injector.unapplied(&self.values).is_none();
        Ok(Visit { stubs: self.stub_uses(), steps: self.records, has_met_drift })
    }

    fn host(&mut self) -> Host<'_> {
        Host {
            computer: self.computer,
            drift: self.plan.drift,
            values: &self.values,
            progress: &mut self.injector.progress,
        }
    }

    /// Runs steps that a guest has asked for. The drift goes on from where it is, and they need not meet it.
    pub fn run_for_guest(mut self, progress: &mut Progress) -> Result<(), Stop> {
        self.injector.progress.clone_from(progress);
        let ending = self.run_steps(0, None);
        *progress = self.injector.progress;
        ending
    }

    /// A guest is quicker than a look. So each of its commands waits for one, and meets no element that is yet to drift.
    fn stand_by(&mut self) -> Result<(), Trouble> {
        self.computer.page.lending()?.wait(ATTENTION)?;
        if !self.plan.drift.is_empty() && self.keep_drift_in_force()? {
            self.computer.page.lending()?.let_through();
        }
        Ok(())
    }

    /// Looks at each tab. Says whether all of them were there to be seen.
    fn keep_drift_in_force(&mut self) -> Result<bool, Trouble> {
        let time = self.answer_time();
        let mut has_seen_all = true;
        for _ in 0..self.computer.page.lending()?.tab_count() {
            self.computer.page.lending()?.turn_to_next_tab();
            let view = self.injector.look(self.computer.page.as_mut(), &Look::default(), &self.values, time)?;
            has_seen_all &= !view.activity.loading;
        }
        Ok(has_seen_all)
    }
}
