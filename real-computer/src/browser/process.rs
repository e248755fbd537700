//! The browser as a program on its host: whose it is, which files it sees, and why it has ended.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Cancel;
use teachreplay_engine::shell::quote;

use super::driver::Disconnected;
use crate::host::{Host, Shell};
use crate::shell::Home;

const LOG_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Process {
    pub host: Arc<dyn Host>,
    home: Home,
    /// Whether the browser is somebody else's.
    pub attached: bool,
    /// Its name and version, once it has answered.
    pub version: Option<String>,
    /// Whether an attached browser sees this machine's files, once that is known.
    pub shares_files: Option<bool>,
}

impl Process {
    pub fn new(host: Arc<dyn Host>, home: Home, attached: bool) -> Self {
        Self { host, home, attached, version: None, shares_files: None }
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
        let host = self.host.as_ref();
        let mut shell = Shell::start(host).ok()?;
        let end_reply = format!("printf '\\n{} \\n'", shell.token);
        let script = format!("{end_reply}; tail -n 8 {}/browser.log; {end_reply}; exit\n", quote(&self.home.root));
        shell.send(host, script).ok()?;
        // The first reply is whatever the shell prints as it starts.
        shell.reply(host, cancel, LOG_TIMEOUT, &mut io::sink()).ok()?;
        let mut log = Vec::new();
        shell.reply(host, cancel, LOG_TIMEOUT, &mut log).ok()?;
        Some(String::from_utf8_lossy(&log).trim().into())
    }
}
