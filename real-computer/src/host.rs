//! The two things that a machine has to offer: a shell, and a connection. All else is built on them, so that it
//! behaves the same here and over SSH.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use teachreplay_engine::source::io_reason;
use teachreplay_engine::{Cancel, Trouble};

/// How often a wait looks whether the run was cancelled.
pub(crate) const TICK: Duration = Duration::from_millis(50);

pub(crate) trait Host: Send + Sync {
    /// Starts `sh` in a process group of its own, with the stream as its standard input and output.
    fn shell(&self) -> Result<UnixStream, Trouble>;

    /// Connects to an address as the machine sees it.
    fn connect(&self, host: &str, port: u16, timeout: Duration) -> io::Result<UnixStream>;

    /// Whether its files are this process's files.
    fn is_local(&self) -> bool;

    /// False once the machine has said that it makes no connections for us.
    fn forwards(&self) -> bool {
        true
    }

    /// Why the machine can no longer be reached, if it cannot.
    fn lost(&self) -> Option<String>;
}

pub(crate) struct LocalHost;

impl Host for LocalHost {
    fn shell(&self) -> Result<UnixStream, Trouble> {
        let start = || {
            let (ours, theirs) = UnixStream::pair()?;
            let mut child = Command::new("/bin/sh")
                .stdin(OwnedFd::from(theirs.try_clone()?))
                .stdout(OwnedFd::from(theirs))
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()?;
            std::thread::Builder::new().stack_size(64 << 10).spawn(move || child.wait())?;
            Ok(ours)
        };
        start().map_err(|error: io::Error| Trouble::Lost(format!("cannot start a shell: {}", io_reason(&error))))
    }

    fn connect(&self, host: &str, port: u16, timeout: Duration) -> io::Result<UnixStream> {
        // Only reading, writing and timeouts are used of the stream, and those are the same for any socket.
        dial(host, port, timeout).map(|stream| OwnedFd::from(stream).into())
    }

    fn is_local(&self) -> bool {
        true
    }

    fn lost(&self) -> Option<String> {
        None
    }
}

/// To a browser, every name under `localhost` is this machine. Not every resolver knows that.
pub(crate) fn name_to_dial(host: &str) -> &str {
    if host.to_ascii_lowercase().ends_with(".localhost") { "localhost" } else { host }
}

/// macOS refuses to set a timeout on a socket that the other side has shut down. Such a socket never blocks.
pub(crate) fn unless_shut_down(timeout_set: io::Result<()>) -> io::Result<()> {
    match timeout_set {
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(()),
        other => other,
    }
}

/// Connects to the first of a host's addresses that answers.
pub(crate) fn dial(host: &str, port: u16, timeout: Duration) -> io::Result<TcpStream> {
    let mut last = ErrorKind::NotFound.into();
    for address in (host.trim_matches(['[', ']']), port).to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, timeout) {
            Ok(stream) => return stream.set_nodelay(true).map(|()| stream),
            Err(error) => last = error,
        }
    }
    Err(last)
}

/// A word that no other run, and no output of a command, has.
pub(crate) fn token() -> String {
    format!("{:016x}", fastrand::u64(..))
}

/// A conversation with a shell, whose replies each end in a line with a token.
pub(crate) struct Shell {
    pub stream: UnixStream,
    pub token: String,
    unread: Vec<u8>,
}

/// Why a reply did not come.
pub(crate) enum NoReply {
    Timeout,
    Ended(Trouble),
}

impl Shell {
    pub fn start(host: &dyn Host) -> Result<Self, Trouble> {
        let stream = host.shell()?;
        let timed = unless_shut_down(stream.set_read_timeout(Some(TICK)));
        timed.map_err(|error| Trouble::Lost(error.to_string()))?;
        Ok(Self { stream, token: token(), unread: Vec::new() })
    }

    pub fn send(&mut self, host: &dyn Host, script: impl AsRef<[u8]>) -> Result<(), Trouble> {
        self.stream.write_all(script.as_ref()).map_err(|_| ended(host))
    }

    /// Copies a reply to `body`, and gives what its last line says after the token. `timeout` is for silence.
    pub fn reply(
        &mut self,
        host: &dyn Host,
        cancel: &Cancel,
        timeout: Duration,
        body: &mut dyn Write,
    ) -> Result<String, NoReply> {
        let marker = format!("\n{} ", self.token);
        let mut heard = Instant::now();
        let mut chunk = vec![0; 64 << 10];
        loop {
            let found = memchr::memmem::find(&self.unread, marker.as_bytes());
            let sure = found.unwrap_or(self.unread.len().saturating_sub(marker.len()));
            let kept = body.write_all(&self.unread[..sure]);
            kept.map_err(|error| NoReply::Ended(Trouble::Lost(format!("cannot keep a file: {}", io_reason(&error)))))?;
            self.unread.drain(..sure);
            if let Some(length) = found.and_then(|_| memchr::memchr(b'\n', &self.unread[marker.len()..])) {
                let line: Vec<u8> = self.unread.drain(..=marker.len() + length).collect();
                return Ok(String::from_utf8_lossy(&line[marker.len()..][..length]).into());
            }
            cancel.check().map_err(NoReply::Ended)?;
            match self.stream.read(&mut chunk) {
                Ok(count @ 1..) => {
                    self.unread.extend(&chunk[..count]);
                    heard = Instant::now();
                }
                Err(error) if is_pause(&error) && heard.elapsed() < timeout => {}
                Err(error) if is_pause(&error) => return Err(NoReply::Timeout),
                _ => return Err(NoReply::Ended(ended(host))),
            }
        }
    }
}

pub(crate) fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

fn ended(host: &dyn Host) -> Trouble {
    Trouble::Lost(host.lost().unwrap_or_else(|| "the shell on the computer ended".into()))
}

impl From<NoReply> for Trouble {
    fn from(no_reply: NoReply) -> Self {
        match no_reply {
            NoReply::Timeout => Self::Lost("the shell on the computer does not answer".into()),
            NoReply::Ended(trouble) => trouble,
        }
    }
}
