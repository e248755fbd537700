//! The browser as a program on its host: whose it is, which files it sees, and why it has ended.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::shell::quote;
use teachreplay_engine::{Cancel, Trouble};

use super::driver::Disconnected;
use super::launch::LENT;
use super::webdriver::Session;
use crate::host::{Host, Shell};
use crate::shell::Home;

const SCRIPT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Process {
    pub host: Arc<dyn Host>,
    home: Home,
    profile: String,
    /// Whether the browser is somebody else's.
    pub attached: bool,
    /// Its name and version, once it has answered.
    pub version: Option<String>,
    /// Whether an attached browser sees this machine's files, once that is known.
    pub shares_files: Option<bool>,
    /// That of a WebDriver server, which ends with this.
    _session: Option<Session>,
}

impl Process {
    pub fn new(host: Arc<dyn Host>, home: Home, profile: String, attached: bool, session: Option<Session>) -> Self {
        Self { host, home, profile, attached, version: None, shares_files: None, _session: session }
    }

    pub fn downloads_folder(&self) -> String {
        format!("{}/downloads", self.home.root)
    }

    /// Why the connection has ended.
    pub fn explain(&self, Disconnected(why): Disconnected, cancel: &Cancel) -> String {
        if let Some(host_is_lost) = self.host.lost() {
            return host_is_lost;
        }
        if self.attached {
            return format!("the connection to the browser ended {why}").trim().into();
        }
        if self.version.is_some() {
            return "the browser ended unexpectedly".into();
        }
        match self.end_of_log(cancel) {
            Some(log) if !log.is_empty() => format!("the browser ended as it started\n{log}"),
            _ => "the browser ended as it started".into(),
        }
    }

    /// The last lines that the browser printed.
    fn end_of_log(&self, cancel: &Cancel) -> Option<String> {
        self.run(&format!("tail -n 8 {}/browser.log", quote(&self.home.root)), cancel)
    }

    /// The port on its host of a browser that was started with one. It names that in a file, soon after its start.
    pub fn devtools_port(&self, cancel: &Cancel) -> Result<u16, Trouble> {
        let read = format!("read -r port <{}/DevToolsActivePort", quote(&self.profile));
        let script = format!("n=0; until {read} || [ $((n += 1)) = 500 ]; do sleep 0.01; done; echo $port");
        let port = self.run(&script, cancel).and_then(|printed| printed.parse().ok());
        cancel.check()?;
        port.ok_or_else(|| Trouble::Failed("the browser opened no DevTools port".into()))
    }

    /// Ends a browser that was lent, at once, and removes its profile.
    pub fn end(&self) {
        let (id, profile) = (format!("{}/{LENT}", quote(&self.home.root)), quote(&self.profile));
        self.run(&format!("read -r id <{id} && kill -KILL -$id; rm -rf {id} {profile}"), &Cancel::default());
    }

    /// What a short script prints on the host.
    fn run(&self, script: &str, cancel: &Cancel) -> Option<String> {
        let host = self.host.as_ref();
        let mut shell = Shell::start(host).ok()?;
        let end_reply = format!("printf '\\n{} \\n'", shell.token);
        shell.send(host, format!("exec 2>/dev/null; {end_reply}; {script}; {end_reply}; exit\n")).ok()?;
        // The first reply is whatever the shell prints as it starts.
        shell.reply(host, cancel, SCRIPT_TIMEOUT, &mut io::sink()).ok()?;
        let mut printed = Vec::new();
        shell.reply(host, cancel, SCRIPT_TIMEOUT, &mut printed).ok()?;
        Some(String::from_utf8_lossy(&printed).trim().into())
    }
}
