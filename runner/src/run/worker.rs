//! A worker: one computer, with the app of one suite at a time.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use teachreplay_engine::computer::{App, BrowserSettings, Session};
use teachreplay_engine::replay::{Plan, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Computer, Machine, Trouble};
use teachreplay_real_computer::Options;

use super::Context;
use crate::computers::Member;
use crate::suite::{Shared, UNIQUE};
use crate::{Case, Computers};

/// The most cases that one computer runs at once by default. A browser takes about a core to itself.
const MAX_DEFAULT_JOBS: usize = 8;
/// How many cases a machine of unknown size runs at once.
const REMOTE_JOBS: usize = 2;

/// A set of computers during a run.
pub(crate) struct Fleet {
    pub computers: Computers,
    pub browser: OnceLock<String>,
    /// The members that could not be opened: which, whether a browser was wanted of it, and why.
    down: Mutex<Vec<(usize, bool, String)>>,
}

impl Fleet {
    pub fn new(computers: Computers) -> Self {
        Self { computers, browser: OnceLock::new(), down: Mutex::default() }
    }

    /// Whether it is made of these very computers. One name may stand for others in another `computers.toml`.
    pub fn is(&self, other: &Computers) -> bool {
        let (own, others) = (self.computers.members.iter(), other.members.iter());
        self.computers.name == other.name && own.map(Member::destination).eq(others.map(Member::destination))
    }

    pub fn reason_to_skip<'a>(&self, case: &'a Case, run_ignored: bool) -> Option<&'a str> {
        let no_mock = (self.computers.is_mock() && case.suite.mock.is_none()).then_some("the suite has no mock");
        no_mock.or(case.spec.ignore.as_deref().filter(|_| !run_ignored))
    }

    pub fn default_jobs(&self, headed: bool) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_DEFAULT_JOBS);
        let each = |member: &Member| {
            self.computers.jobs.unwrap_or(if member.destination().is_some() { REMOTE_JOBS } else { cores })
        };
        if headed { 1 } else { self.computers.members.iter().map(each).sum() }
    }

    /// Remembers the unknown host keys that have one of these fingerprints, and says so.
    pub fn accept_keys(&self, fingerprints: &[String]) -> Vec<String> {
        let machines =
            self.computers.members.iter().filter_map(Member::destination).filter(|_| !fingerprints.is_empty());
        let notes = machines.filter_map(|machine| match teachreplay_real_computer::ssh::trust(machine, fingerprints) {
            Ok(key) => key.map(|key| format!("added the host key {} of {machine} to known_hosts", key.fingerprint)),
            Err(why) => Some(why),
        });
        notes.collect()
    }

    fn why_down(&self, member: usize, page: bool) -> Option<String> {
        let down = self.down.lock().unwrap_or_else(PoisonError::into_inner);
        down.iter().find(|(at, with_page, _)| *at == member && (page || !with_page)).map(|(.., why)| why.clone())
    }
}

pub(crate) struct Worker {
    pub(super) fleet: Arc<Fleet>,
    pub(super) context: Arc<Context>,
    pub(super) member: usize,
    pub(super) computer: Option<Computer>,
    /// The suite that the computer is set up for, or why that failed.
    stage: Option<(Arc<Shared>, Staged)>,
    /// The last case's, with the values that they were made from.
    pub(super) secrets: (Vec<String>, Secrets),
    pub(super) warnings: Vec<String>,
}

type Staged = Result<Arc<Stage>, String>;

/// A suite that is ready for its cases.
pub(crate) struct Stage {
    /// As the machine reaches it.
    pub app_url: Option<String>,
    /// With the app's address as the browser reaches it.
    pub browser: BrowserSettings,
    pub session: Option<Session>,
}

/// A short word that differs for every case and run.
pub(super) fn unique() -> String {
    std::iter::once(fastrand::lowercase()).chain((0..9).map(|_| fastrand::digit(36))).collect()
}

/// Runs a hook, which has to exit with 0.
pub(crate) fn run_hook(
    machine: &mut dyn Machine,
    name: &str,
    command: &Command,
    timeout: Duration,
) -> Result<(), Trouble> {
    let output = machine.run(command, timeout)?;
    match output.exit {
        Some(0) => Ok(()),
        _ => Err(Trouble::Failed(
            format!("`{name}` {}\n$ {}\n{}", output.ending(), command.shown.trim(), output.tail()).trim_end().into(),
        )),
    }
}

/// Gets a computer ready for a suite: its work folder, its app and its login.
pub(crate) fn set_up(
    computer: &mut Computer,
    suite: &Shared,
    computers: &Computers,
    page: bool,
) -> Result<Stage, Trouble> {
    let (app, Computer { page: browser_page, machine }) = (&suite.app, &mut *computer);
    machine.enter(&app.copy, &app.env)?;
    let own_app = computers.is_mock() || app.start.is_some();
    let addresses = |machine: &dyn Machine| {
        let app_url = if own_app { machine.app_url() } else { app.url.clone() };
        let seen = match &computers.app_host {
            Some(host) if own_app => {
                app_url.as_deref().and_then(|url| url.rsplit_once(':')).map(|(_, port)| format!("http://{host}:{port}"))
            }
            _ => app_url.clone(),
        };
        (app_url, BrowserSettings { app_url: seen, ..suite.browser.clone() })
    };
    let early = addresses(machine.as_ref()).1;
    let mut start = || {
        app.before_all
            .iter()
            .try_for_each(|command| run_hook(machine.as_mut(), "before_all", command, app.hook_timeout))?;
        app.start.iter().try_for_each(|start| {
            machine.start_app(&App { start, ready: app.ready.as_deref(), timeout: app.start_timeout })
        })
    };
    if page && !computers.is_mock() {
        // The browser opens its first tab while the app starts.
        std::thread::scope(|scope| {
            let opening = scope.spawn(|| browser_page.reset(&early, None));
            let started = start();
            opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(started)
        })?;
    } else {
        start()?;
    }
    let (app_url, mut browser) = addresses(machine.as_ref());
    browser.app_url = browser.app_url.map(|url| machine.expose(&url)).transpose()?;
    let Some((login, values)) = &app.login else { return Ok(Stage { app_url, browser, session: None }) };
    let mut values = values.clone();
    values.insert(UNIQUE.into(), unique());
    computer.page.reset(&browser, None)?;
    match Plan::new(login, &values, browser.app_url.as_deref()).replay(computer).ending {
        Ok(()) => Ok(Stage { app_url, browser, session: Some(computer.page.session()?) }),
        Err(Stop::Trouble(trouble)) => Err(trouble),
        Err(Stop::Failed(failure)) => {
            let place = failure.place.as_ref().map(|place| format!("\nat {place}")).unwrap_or_default();
            Err(Trouble::Failed(format!("the login failed: {}\n{}{place}", failure.headline(), failure.message)))
        }
    }
}

impl Worker {
    pub fn new(fleet: Arc<Fleet>, context: Arc<Context>, number: usize) -> Self {
        let member = number % fleet.computers.members.len();
        Self { fleet, context, member, computer: None, stage: None, secrets: Default::default(), warnings: Vec::new() }
    }

    /// Whether it is set up for the suite of this case.
    pub fn is_ready_for(&self, case: &Case) -> bool {
        self.stage.as_ref().is_some_and(|(suite, _)| Arc::ptr_eq(suite, &case.suite))
    }

    pub fn serves(&self, fleet: &Arc<Fleet>) -> bool {
        Arc::ptr_eq(&self.fleet, fleet)
    }

    /// Ends the computer and all that runs on it. The next case gets a new one.
    pub(super) fn discard(&mut self) {
        (self.computer, self.stage) = (None, None);
    }

    /// Has the app started anew for the next case.
    pub(super) fn restage(&mut self) {
        self.stage = None;
    }

    /// The stage for a case: on this worker's member of the fleet, or else on the next that is up.
    pub(super) fn stage(&mut self, case: &Case) -> Result<Arc<Stage>, Trouble> {
        if let Some((_, stage)) = self.stage.as_ref().filter(|_| self.is_ready_for(case)) {
            return stage.clone().map_err(Trouble::Failed);
        }
        let fleet = self.fleet.clone();
        let (page, members) = (case.spec.skill.uses_page(), fleet.computers.members.len());
        let mut last = String::new();
        for _ in 0..members {
            let fresh = self.computer.is_none();
            match fleet
                .why_down(self.member, page)
                .map_or_else(|| self.enter(case, page), |why| Err(Trouble::Lost(why)))
            {
                Err(Trouble::Lost(_)) if !fresh => {
                    self.discard();
                    return self.stage(case);
                }
                Err(Trouble::Lost(why)) => last = why,
                Err(Trouble::Interrupted) => return Err(Trouble::Interrupted),
                staged => {
                    self.stage = Some((case.suite.clone(), staged.clone().map_err(|trouble| trouble.to_string())));
                    return staged;
                }
            }
            self.discard();
            if fleet.why_down(self.member, page).is_none() {
                fleet.down.lock().unwrap_or_else(PoisonError::into_inner).push((self.member, page, last.clone()));
                self.warnings.extend(
                    (members > 1)
                        .then(|| format!("{} has left the pool: {last}", fleet.computers.member_name(self.member))),
                );
            }
            self.member = (self.member + 1) % members;
        }
        Err(Trouble::Failed(last))
    }

    fn enter(&mut self, case: &Case, page: bool) -> Result<Arc<Stage>, Trouble> {
        let (computers, settings) = (&self.fleet.computers, &self.context.settings);
        let options =
            Options { headed: settings.headed, eager: page, cancel: settings.cancel.clone(), ..Options::default() };
        let computer = match self.computer.take().filter(|_| !computers.is_mock()) {
            Some(computer) => computer,
            None => computers.members[self.member].open(case.suite.mock.as_ref(), options)?,
        };
        set_up(self.computer.insert(computer), &case.suite, computers, page).map(Arc::new)
    }
}
