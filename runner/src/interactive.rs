//! A computer for a person or an agent to work on, outside any case: with a suite's app, if one is borrowed.

use std::sync::Arc;

use teachreplay_engine::shell::Command;
use teachreplay_engine::{Computer, Diagnostic, Trouble};
use teachreplay_real_computer::Options;

use crate::output::Inputs;
use crate::run::{Fleet, ReadyApp, run_hook, set_up};
use crate::suite::Shared;
use crate::{Computers, Settings};

pub(crate) struct InteractiveSetup {
    pub suite: Arc<Shared>,
    pub computers: Computers,
    pub options: Options,
    accept_host_keys: Vec<String>,
    session: Option<String>,
}

impl InteractiveSetup {
    pub fn new(suite: Arc<Shared>, settings: &Settings) -> Result<Self, Diagnostic> {
        let computers = settings.computers_for(&suite)?;
        if computers.is_mock() && suite.mock.is_none() {
            return Err(Diagnostic::new("there is no mock to work on").help("name a suite that has one with --suite"));
        }
        let options =
            Options { headed: settings.headed, eager: true, cancel: settings.cancel.clone(), ..Options::default() };
        Ok(Self { suite, computers, options, accept_host_keys: settings.accept_host_keys.clone(), session: None })
    }

    /// Has it log in as a `[session.NAME]` of the suite.
    pub fn use_session(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.suite.require_session(name)?;
        self.session = Some(name.into());
        Ok(())
    }

    /// Whether the suite that is borrowed starts an app of its own.
    pub fn starts_app(&self) -> bool {
        self.suite.app.start.is_some()
    }

    /// The files of the suite that is borrowed.
    pub fn inputs(&self) -> Inputs {
        Inputs::of_app(&self.suite)
    }

    /// The computer, with the app started and the page as a case would find it.
    pub fn open(&self) -> Result<(Computer, ReadyApp), Trouble> {
        Fleet::new(self.computers.clone()).accept_keys(&self.accept_host_keys);
        let mut computer = self.computers.open(0, self.suite.mock.as_ref(), self.options.clone())?;
        let stage = set_up(&mut computer, &self.suite, &self.computers, self.session.as_deref())?;
        computer.page.reset(&stage.browser, stage.session.as_ref())?;
        // What a hook refers to is a case's, and there is none.
        let is_known = |name: &&str| self.suite.vars.contains_key(*name);
        if let Some(hook) = &self.suite.app.before_each
            && hook.names().iter().all(is_known)
        {
            let command =
                Command::render(hook, &self.suite.vars).map_err(|error| Trouble::Failed(error.to_string()))?;
            run_hook(computer.machine.as_mut(), "before_each", &command, self.suite.app.hook_timeout)?;
        }
        Ok((computer, stage))
    }
}
