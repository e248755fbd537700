//! One SSH connection, whose channels are handed out as sockets.

use std::io::{self, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use teachreplay_engine::{Cancel, Trouble};

use super::Destination;
use super::destination::CONNECT_TIMEOUT;
use super::pump::{Pump, Purpose, Request};
use crate::host::{Host, TICK};

pub(crate) struct Link {
    requests: mpsc::Sender<Request>,
    /// A byte on it wakes the pump; closing it ends the pump.
    bell: UnixStream,
    lost: Arc<OnceLock<String>>,
    forwards: AtomicBool,
    pump: Option<JoinHandle<()>>,
}

impl Link {
    pub fn open(destination: &Destination, cancel: &Cancel) -> Result<Self, Trouble> {
        let failed = |error: io::Error| Trouble::Lost(error.to_string());
        let (bell, ear) = UnixStream::pair().map_err(failed)?;
        let (requests, inbox) = mpsc::channel();
        let (report, outcome) = mpsc::channel();
        let lost = Arc::new(OnceLock::new());
        let (destination, fate) = (destination.clone(), lost.clone());
        // libssh2 breaks if two threads use a session, so this one owns it from first to last.
        let pump = std::thread::Builder::new().name("ssh".into()).spawn(move || {
            let opened = super::route::in_turn(&destination, || {
                let (session, socket) = super::host_key::verified(&destination)?;
                super::auth::log_in(&session, &destination).map(|()| (session, socket))
            });
            report.send(opened.as_ref().map(drop).map_err(String::clone)).ok();
            if let Ok((session, socket)) = opened {
                Pump::new(session, socket, ear, inbox).run(|why| {
                    fate.set(format!("the connection to {destination} was lost: {why}")).ok();
                });
            }
        });
        let pump = pump.map_err(failed)?;
        loop {
            match outcome.recv_timeout(TICK) {
                Ok(opened) => break opened.map_err(Trouble::Lost)?,
                Err(mpsc::RecvTimeoutError::Timeout) => cancel.check()?,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Trouble::Lost("connecting broke off".into())),
            }
        }
        Ok(Self { requests, bell, lost, forwards: AtomicBool::new(true), pump: Some(pump) })
    }

    fn channel(&self, purpose: Purpose, timeout: Duration) -> io::Result<UnixStream> {
        let (ours, socket) = UnixStream::pair()?;
        let (reply, answer) = mpsc::channel();
        self.requests.send(Request { purpose, socket, reply }).map_err(|_| ErrorKind::BrokenPipe)?;
        (&self.bell).write_all(&[0])?;
        answer.recv_timeout(timeout).map_err(|_| ErrorKind::TimedOut)?.map(|()| ours)
    }
}

impl Host for Link {
    fn shell(&self) -> Result<UnixStream, Trouble> {
        let refused =
            |error| self.lost().unwrap_or_else(|| format!("the machine opens no further SSH session: {error}"));
        self.channel(Purpose::Shell, CONNECT_TIMEOUT).map_err(|error| Trouble::Lost(refused(error)))
    }

    fn connect(&self, host: &str, port: u16, timeout: Duration) -> io::Result<UnixStream> {
        let connected = self.channel(Purpose::Connect(host.trim_matches(['[', ']']).into(), port), timeout);
        if connected.as_ref().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
            self.forwards.store(false, Ordering::Relaxed);
        }
        connected
    }

    fn is_local(&self) -> bool {
        false
    }

    fn forwards(&self) -> bool {
        self.forwards.load(Ordering::Relaxed)
    }

    fn lost(&self) -> Option<String> {
        self.lost.get().cloned()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.bell.shutdown(std::net::Shutdown::Both).ok();
        self.pump.take().map(JoinHandle::join);
    }
}
