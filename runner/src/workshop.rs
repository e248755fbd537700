//! A computer for a person or an agent to work on, outside any case: with a suite's app, if one is borrowed.

use std::path::Path;
use std::sync::Arc;

use teachreplay_engine::{Computer, Diagnostic, Trouble};
use teachreplay_real_computer::Options;

use crate::run::{Fleet, Stage, set_up};
use crate::suite::Shared;
use crate::{Computers, Overrides, Settings, Suite};

pub(crate) struct Workshop {
    pub suite: Arc<Shared>,
    pub computers: Computers,
    pub settings: Settings,
}

impl Workshop {
    pub fn new(suite: Option<&Path>, settings: &Settings) -> Result<Self, Diagnostic> {
        let suite = Suite::app_of(suite, &Overrides::default())?;
        let computers = settings.computers_for(&suite)?;
        Ok(Self { suite, computers, settings: settings.clone() })
    }

    pub fn options(&self) -> Options {
        Fleet::new(self.computers.clone()).accept_keys(&self.settings.accept_host_keys);
        Options { headed: self.settings.headed, eager: true, cancel: self.settings.cancel.clone(), browser: None }
    }

    /// The computer, with the app started and the page as a case would find it.
    pub fn open(&self) -> Result<(Computer, Stage), Trouble> {
        let mut computer = self.computers.members[0].open(self.suite.mock.as_ref(), self.options())?;
        let stage = set_up(&mut computer, &self.suite, &self.computers, true)?;
        computer.page.reset(&stage.browser, stage.session.as_ref())?;
        Ok((computer, stage))
    }
}
