//! The way to a machine's sshd, and taking turns on it.

use std::io::{self, Read};
use std::net::TcpStream;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::Destination;
use super::config::ssh_command;

/// By default, sshd begins to drop connections when ten have not logged in. A jump host may be that same sshd.
const MAX_LOGINS_AT_ONCE: usize = 4;
/// How long a proxy that has broken off is given to say why.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Route {
    Direct,
    /// Through these hosts, with commas between.
    Jump(String),
    /// Over the standard input and output of this shell command.
    Command(String),
}

/// A connection to an sshd.
pub(super) struct Connection {
    /// Over a proxy it is a Unix socket, which takes all the calls that are made of it.
    pub socket: TcpStream,
    /// What the proxy printed, once it has ended.
    complaint: Option<mpsc::Receiver<String>>,
}

impl Connection {
    pub fn open(destination: &Destination) -> io::Result<Self> {
        let Destination { host, port, options, .. } = destination;
        match &options.route {
            Route::Direct => {
                Ok(Self { socket: crate::host::dial(host, *port, options.connect_timeout)?, complaint: None })
            }
            Route::Command(text) => Self::through(Command::new("sh").args(["-c", &format!("exec {text}")])),
            Route::Jump(hops) => {
                let mut command = ssh_command();
                let last = match hops.rsplit_once(',') {
                    Some((earlier, last)) => {
                        command.args(["-J", earlier]);
                        last
                    }
                    None => hops,
                };
                let last = format!("ssh://{}", last.trim_start_matches("ssh://"));
                Self::through(command.args(["-o", "BatchMode=yes", "-W", &format!("[{host}]:{port}"), "--", &last]))
            }
        }
    }

    /// The proxy ends with its input. It has a process group of its own, so that `teardown` still has it after Ctrl-C.
    fn through(command: &mut Command) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs));
        let mut proxy = command.stderr(Stdio::piped()).process_group(0).spawn()?;
        let (sender, complaint) = mpsc::channel();
        std::thread::Builder::new().name("proxy".into()).spawn(move || {
            let mut printed = String::new();
            if let Some(stderr) = &mut proxy.stderr {
                stderr.read_to_string(&mut printed).ok();
            }
            sender.send(printed).ok();
            proxy.wait()
        })?;
        Ok(Self { socket: OwnedFd::from(ours).into(), complaint: Some(complaint) })
    }

    /// Why its proxy broke off, if it has one that says.
    pub fn complaint(&self) -> Option<String> {
        let printed = self.complaint.as_ref()?.recv_timeout(LAST_WORDS).ok()?;
        Some(printed.trim().to_owned()).filter(|printed| !printed.is_empty())
    }
}

/// For each connection that has not logged in yet, its host or jump hosts.
static LOGGING_IN: Mutex<Vec<String>> = Mutex::new(Vec::new());
static TURN_ENDED: Condvar = Condvar::new();

/// Runs `log_in` once few enough others are logging in by the same way.
pub(super) fn in_turn<T>(destination: &Destination, log_in: impl FnOnce() -> T) -> T {
    let way = match &destination.options.route {
        Route::Jump(hops) => hops,
        Route::Direct | Route::Command(_) => &destination.host,
    };
    let is_crowded = |all: &mut Vec<String>| all.iter().filter(|other| *other == way).count() >= MAX_LOGINS_AT_ONCE;
    let mut all = LOGGING_IN.lock();
    TURN_ENDED.wait_while(&mut all, is_crowded);
    all.push(way.clone());
    drop(all);
    let result = log_in();
    let mut all = LOGGING_IN.lock();
    if let Some(at) = all.iter().position(|other| other == way) {
        all.swap_remove(at);
    }
    TURN_ENDED.notify_all();
    result
}
