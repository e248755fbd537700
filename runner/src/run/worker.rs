//! A worker: one computer, with the app of one suite at a time.

mod login;
mod logins;
mod setup;

pub(super) use logins::{Ended, Logins};
pub(crate) use setup::{ReadyApp, run_hook, set_up};

use std::sync::Arc;

use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Computer, Trouble, Values};
use teachreplay_real_computer::Address;
use teachreplay_real_computer::Options;

use super::{Context, Fleet};
use crate::Case;
use crate::computers::Member;
use crate::suite::Shared;

/// After this many failures in a row, a Grid is down.
const MAX_FAILED_OPENS: usize = 5;

pub(super) struct Worker {
    pub(super) fleet: Arc<Fleet>,
    pub(super) context: Arc<Context>,
    pub(super) member: usize,
    pub(super) computer: Option<Computer>,
    current: Option<CurrentSuite>,
    /// How often in a row a Grid that has worked has given it no browser.
    failed_opens: usize,
    /// The last case's secrets. They are slow to compile, and the next case often has the same.
    secret_values: Vec<String>,
    secrets: Secrets,
    pub(super) warnings: Vec<String>,
}

/// The suite that a worker's computer is set up for. What failed once is not tried again for each case.
struct CurrentSuite {
    suite: Arc<Shared>,
    app: Result<ReadyApp, Trouble>,
    logins: Logins,
}

/// A short word that differs for every case and run.
pub(super) fn unique() -> String {
    std::iter::once(fastrand::lowercase()).chain((0..9).map(|_| fastrand::digit(36))).collect()
}

impl Worker {
    pub fn new(fleet: Arc<Fleet>, context: Arc<Context>, number: usize) -> Self {
        Self {
            member: number % fleet.computers.members.len(),
            fleet,
            context,
            computer: None,
            current: None,
            failed_opens: 0,
            secret_values: Vec::new(),
            secrets: Secrets::default(),
            warnings: Vec::new(),
        }
    }

    /// Whether it is set up for the suite of this case.
    fn is_ready_for(&self, case: &Case) -> bool {
        self.current.as_ref().is_some_and(|current| Arc::ptr_eq(&current.suite, &case.suite))
    }

    /// Ends the computer and all that runs on it. The next case gets a new one.
    pub(super) fn discard(&mut self) {
        self.computer = None;
        self.current = None;
    }

    /// Has the app started anew for the next case.
    pub(super) fn forget_app(&mut self) {
        self.current = None;
    }

    pub(super) fn forget_logins(&mut self) {
        if let Some(current) = &mut self.current {
            current.logins = Default::default();
        }
    }

    /// Goes on with the app that it has, if `suite` is the same file loaded once more. A login that differs is made anew.
    pub(super) fn keep_app_for(&mut self, suite: &Arc<Shared>) {
        let Some(current) = self.current.as_mut().filter(|it| it.suite.path == suite.path && it.app.is_ok()) else {
            return;
        };
        let texts = |suite: &Shared| -> Vec<String> {
            let steps = suite.logins().flat_map(|login| &login.skill.steps);
            steps.map(|step| step.span.source().text().to_owned()).collect()
        };
        let has_same_logins = texts(&current.suite) == texts(suite);
        current.suite = suite.clone();
        if !has_same_logins {
            self.forget_logins();
        }
    }

    /// All that must be kept out of what is told of a case that runs with `values`.
    pub(super) fn secrets(&mut self, case: &Case, values: &Values) -> Secrets {
        let secret_values = [case.suite.secrets.clone(), case.secrets(values)].concat();
        if self.secret_values != secret_values {
            self.secrets = Secrets::new(secret_values.clone());
            self.secret_values = secret_values;
        }
        match case.suite.case_secrets.get() {
            Some(of_other_cases) => self.secrets.clone().and(of_other_cases),
            None => self.secrets.clone(),
        }
    }

    /// Gives `app` the logins that a case starts from.
    pub(super) fn log_in(&mut self, case: &Case, values: &Values, app: &mut ReadyApp) -> Result<(), Trouble> {
        let (Some(computer), Some(current)) = (&mut self.computer, &mut self.current) else { return Ok(()) };
        current.logins.prepare(computer, case, values, app)
    }

    /// Its computer and the logins that it keeps, once it is set up for a suite.
    pub(super) fn computer_and_logins(&mut self) -> Option<(&mut Computer, &mut Logins)> {
        Some((self.computer.as_mut()?, &mut self.current.as_mut()?.logins))
    }

    /// Takes in what a case that logged in with `values` may have done to the logins.
    pub(super) fn note_case(&mut self, case: &Case, values: &Values, app: &ReadyApp, ended: &Ended<'_>) {
        if let (Some(computer), Some(current)) = (&mut self.computer, &mut self.current) {
            current.logins.note(computer.page.as_mut(), case, values, app, ended);
        }
    }

    /// The app for a case: on this worker's member of the fleet, or else on the next that is up.
    pub(super) fn app_for(&mut self, case: &Case) -> Result<ReadyApp, Trouble> {
        if let Some(current) = self.current.as_ref().filter(|_| self.is_ready_for(case)) {
            return current.app.clone();
        }
        let uses_page = case.spec.uses_page();
        let members = self.fleet.computers.members.len();
        let mut last_reason = String::new();
        for _ in 0..members {
            let was_open = self.computer.is_some();
            let app = match self.fleet.why_down(self.member, uses_page) {
                Some(why) => Err(Trouble::Lost(why)),
                None => self.enter(case, uses_page),
            };
            match app {
                Err(Trouble::Lost(_)) if was_open => {
                    self.discard();
                    return self.app_for(case);
                }
                Err(Trouble::Lost(_)) if self.may_get_another_node() => {
                    self.failed_opens += 1;
                    self.discard();
                    return self.app_for(case);
                }
                Err(Trouble::Lost(why)) => last_reason = why,
                Err(Trouble::Interrupted) => return Err(Trouble::Interrupted),
                Ok(_) | Err(Trouble::Failed(_)) => {
                    self.failed_opens = 0;
                    let suite = case.suite.clone();
                    self.current = Some(CurrentSuite { suite, app: app.clone(), logins: Logins::default() });
                    return app;
                }
            }
            self.leave_member(uses_page, &last_reason);
        }
        Err(Trouble::Failed(last_reason))
    }

    /// A Grid goes on offering a node for a while after that has died, which says nothing of its other nodes.
    fn may_get_another_node(&self) -> bool {
        let member = &self.fleet.computers.members[self.member];
        let has_worked =
            matches!(member, Member::Real { address: Address::WebDriver(server), .. } if server.has_granted());
        has_worked && self.failed_opens < MAX_FAILED_OPENS
    }

    /// Notes that this worker's member is down, and moves on to the next.
    fn leave_member(&mut self, with_page: bool, why: &str) {
        self.discard();
        let computers = &self.fleet.computers;
        if self.fleet.why_down(self.member, with_page).is_none() {
            self.fleet.mark_down(self.member, with_page, why);
            if computers.members.len() > 1 {
                self.warnings.push(format!("{} has left the pool: {why}", computers.member_name(self.member)));
            }
        }
        self.member = (self.member + 1) % computers.members.len();
    }

    fn enter(&mut self, case: &Case, uses_page: bool) -> Result<ReadyApp, Trouble> {
        let computers = &self.fleet.computers;
        let settings = &self.context.settings;
        let options = Options {
            headed: settings.headed,
            eager: uses_page,
            cancel: settings.cancel.clone(),
            ..Options::default()
        };
        let computer = match self.computer.take() {
            // Each suite has a mock of its own.
            Some(computer) if !computers.is_mock() => computer,
            _ => computers.open(self.member, case.suite.mock.as_ref(), options)?,
        };
        setup::open_app(self.computer.insert(computer), &case.suite, computers, uses_page)
    }
}
