//! Getting a computer ready for a suite: its work folder, its app and its login.

use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::{App, BrowserSettings, Session};
use teachreplay_engine::model::{Skill, Stub, Whenever};
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, Replayer, Sessions};
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Computer, Machine, Trouble, Values};

use super::login::User;
use crate::Computers;
use crate::run::witness::LoginWitness;
use crate::suite::Shared;

/// A suite's app, ready for a case.
#[derive(Clone)]
pub(crate) struct ReadyApp {
    /// As the machine reaches it.
    pub app_url: Option<String>,
    /// With the app's address as the browser reaches it.
    pub browser: BrowserSettings,
    /// The attribute that holds its test ids, where the suite names one.
    pub test_id: Option<String>,
    /// Those of the suite, which serve its logins too.
    pub stubs: Arc<[Stub]>,
    pub whenever: Arc<[Whenever]>,
    /// The login that the case starts from.
    pub session: Option<Session>,
    /// The named sessions that the case uses.
    pub sessions: Sessions,
    /// Whether the machine could reach the app at first. One behind a proxy may be open only to the browser.
    pub was_reachable: bool,
    /// Set in a trial of `evolve`.
    pub login_witness: Option<Arc<dyn LoginWitness>>,
}

impl ReadyApp {
    /// What replays `skill` on this app.
    pub fn replayer<'a>(&'a self, skill: &'a Skill, values: &'a Values, timeout: Duration) -> Replayer<'a> {
        let mut replayer = Replayer::new(skill, values, self.browser.app_url.as_deref());
        replayer.app_url_on_machine = self.app_url.as_deref();
        replayer.browser = Some(&self.browser);
        replayer.sessions = &self.sessions;
        replayer.test_id = self.test_id.as_deref();
        replayer.stubs = &self.stubs;
        replayer.whenever = &self.whenever;
        replayer.timeout = timeout;
        replayer
    }
}

/// Runs a hook, which has to exit with 0.
pub(crate) fn run_hook(
    machine: &mut dyn Machine,
    name: &str,
    command: &Command,
    timeout: Duration,
) -> Result<(), Trouble> {
    let output = machine.run(command, timeout)?;
    if output.exit == Some(0) {
        return Ok(());
    }
    let message = format!("`{name}` {}\n$ {}\n{}", output.ending(), command.shown.trim(), output.tail());
    Err(Trouble::Failed(message.trim_end().into()))
}

/// Opens the app for work outside any case, logged in as `session`, or else as `[app]` says.
pub(crate) fn set_up(
    computer: &mut Computer,
    suite: &Shared,
    computers: &Computers,
    session: Option<&str>,
) -> Result<ReadyApp, Trouble> {
    let mut app = open_app(computer, suite, computers, true)?;
    let login = match session {
        Some(name) => suite.sessions.get(name).and_then(Option::as_ref),
        None => suite.app.login.as_ref(),
    };
    if let Some(login) = login {
        let user =
            User { session: session.map(Into::into), login, values: login.values.clone(), timeout: DEFAULT_TIMEOUT };
        user.log_in(computer, &app)?;
        app.session = Some(super::login::save_session(computer)?);
    }
    Ok(app)
}

/// Begins a work folder and starts the app in it. Nobody is logged in yet.
pub(super) fn open_app(
    computer: &mut Computer,
    suite: &Shared,
    computers: &Computers,
    uses_page: bool,
) -> Result<ReadyApp, Trouble> {
    let Computer { page, machine } = computer;
    machine.enter(&suite.app.copy, &suite.app.env)?;
    if uses_page && !computers.is_mock() {
        // The browser opens its first tab while the app starts.
        let browser = addresses(machine.as_ref(), suite, computers).browser;
        std::thread::scope(|scope| {
            let opening = scope.spawn(|| page.reset(&browser, None));
            let started = start_app(machine.as_mut(), suite);
            let opened = opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            opened.and(started)
        })?;
    } else {
        start_app(machine.as_mut(), suite)?;
    }
    let mut app = addresses(machine.as_ref(), suite, computers);
    if let Some(url) = &app.browser.app_url {
        app.browser.app_url = Some(machine.expose(url)?);
    }
    if let Some(url) = &suite.app.url {
        app.was_reachable = machine.listens(url)?;
    }
    Ok(app)
}

fn start_app(machine: &mut dyn Machine, suite: &Shared) -> Result<(), Trouble> {
    let app = &suite.app;
    if let Some(command) = &app.before_all {
        run_hook(machine, "before_all", command, app.hook_timeout)?;
    }
    if let Some(start) = &app.start {
        machine.start_app(&App { start, ready: app.ready.as_deref(), timeout: app.start_timeout })?;
    }
    Ok(())
}

/// Where the machine and the browser find the app.
fn addresses(machine: &dyn Machine, suite: &Shared, computers: &Computers) -> ReadyApp {
    let is_own_app = computers.is_mock() || suite.app.start.is_some();
    let app_url = if is_own_app { machine.app_url() } else { suite.app.url.clone() };
    let for_browser = match (&computers.app_host, &app_url) {
        (Some(host), Some(url)) if is_own_app => url.rsplit_once(':').map(|(_, port)| format!("http://{host}:{port}")),
        _ => app_url.clone(),
    };
    let browser = BrowserSettings { app_url: for_browser, ..suite.browser.clone() };
    ReadyApp {
        app_url,
        browser,
        test_id: suite.test_id.clone(),
        stubs: suite.stubs.clone().into(),
        whenever: suite.whenever.clone().into(),
        session: None,
        sessions: Sessions::default(),
        was_reachable: true,
        login_witness: None,
    }
}
