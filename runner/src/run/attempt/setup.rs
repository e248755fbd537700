//! The `setup` and the `teardown` of an attempt.

use teachreplay_engine::replay::{NoHooks, Stop};
use teachreplay_engine::{Computer, Trouble};

use super::Attempt;
use crate::run::worker::ReadyApp;
use crate::suite::SetupStep;

impl Attempt<'_> {
    pub(super) fn set_up(&mut self, computer: &mut Computer, app: &ReadyApp) -> Result<(), Trouble> {
        let case = self.case;
        for (number, step) in (1..).zip(&case.spec.setup) {
            self.run_step(computer, app, step, &format!("step {number} of `setup`"))?;
            self.require_what_it_stores(step, number)?;
            let mut values = self.known.clone();
            case.derive(&mut values);
            self.learn(&values);
        }
        if !case.spec.setup.is_empty() {
            self.values = self.known.clone();
            self.note_inputs();
        }
        Ok(())
    }

    /// A blank in the place of an id would make `/users/{{id}}` mean every user.
    fn require_what_it_stores(&self, step: &SetupStep, number: usize) -> Result<(), Trouble> {
        let Some(name) = step.stores().filter(|name| !self.has_value(name)) else { return Ok(()) };
        let place = step.step().span.place();
        Err(Trouble::Failed(format!("step {number} of `setup` gave nothing to store as `{name}`\nat {place}")))
    }

    /// A value that a step stores counts only if it is not blank.
    fn has_value(&self, name: &str) -> bool {
        let is_stored = self.case.spec.skills().any(|skill| skill.read_names().any(|stored| stored == name));
        self.known.get(name).is_some_and(|value| !is_stored || !value.trim().is_empty())
    }

    /// Runs every step, whatever has come of the case, of the run and of the steps before it. Gives the trouble of each
    /// that failed.
    pub(super) fn tear_down(&mut self, computer: &mut Computer, app: &ReadyApp) -> Vec<Trouble> {
        let case = self.case;
        let mut troubles = Vec::new();
        if case.spec.teardown.is_empty() {
            return troubles;
        }
        troubles.extend(ignore_interrupt(computer, true).err());
        let in_doubt: Vec<String> = self.witnesses.iter().flat_map(|witness| witness.values_in_doubt()).collect();
        for (number, step) in (1..).zip(&case.spec.teardown) {
            // Without such a value, the step that would have stored it has not run, and has made nothing to remove.
            let is_sure = |name: &String| self.has_value(name) && !in_doubt.contains(name);
            if step.skill.references().iter().all(is_sure) {
                troubles.extend(self.run_teardown_step(computer, app, step, number).err());
            }
        }
        troubles.extend(ignore_interrupt(computer, false).err());
        troubles
    }

    fn run_teardown_step(
        &mut self,
        computer: &mut Computer,
        app: &ReadyApp,
        step: &SetupStep,
        number: usize,
    ) -> Result<(), Trouble> {
        // Its cookies are those of the session in which the case began, wherever the replay has stopped.
        if step.skill.uses_page() && !app.sessions.logins.is_empty() {
            computer.page.sessions()?.change(None, None)?;
        }
        self.run_step(computer, app, step, &format!("step {number} of `teardown`"))
    }

    /// Runs a step, which an error calls `name`, and keeps the value that it stores.
    fn run_step(
        &mut self,
        computer: &mut Computer,
        app: &ReadyApp,
        step: &SetupStep,
        name: &str,
    ) -> Result<(), Trouble> {
        let outcome = app
            .replayer(&step.skill, &self.known, self.case.suite.app.hook_timeout)
            .replay(computer, &mut NoHooks)
            .outcome;
        self.learn(&outcome.values);
        let place = || step.step().span.place();
        match outcome.ending {
            Ok(()) => Ok(()),
            Err(Stop::Failed(failure)) => {
                let output = outcome.steps.last().and_then(|record| record.output.as_deref()).unwrap_or_default();
                let message = format!("{name} failed: {}\nat {}\n{output}", failure.message, place());
                Err(Trouble::Failed(message.trim_end().into()))
            }
            Err(Stop::Trouble(Trouble::Failed(why))) => {
                Err(Trouble::Failed(format!("{name} failed: {why}\nat {}", place())))
            }
            Err(Stop::Trouble(Trouble::Lost(why))) => Err(Trouble::Lost(format!("{name} failed: {why}"))),
            Err(Stop::Trouble(Trouble::Interrupted)) => Err(Trouble::Interrupted),
        }
    }
}

/// A `teardown` needs no more of the page than its cookies.
fn ignore_interrupt(computer: &mut Computer, ignore: bool) -> Result<(), Trouble> {
    if let Ok(sessions) = computer.page.sessions() {
        sessions.ignore_interrupt(ignore);
    }
    computer.machine.ignore_interrupt(ignore)
}
