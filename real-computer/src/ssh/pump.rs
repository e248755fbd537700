//! The thread that owns an SSH session, and moves bytes between its channels and their sockets without blocking.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use ssh2::{BlockDirections, Channel, ErrorCode, ExtendedData, Session};

/// A machine that is asked every second and says nothing for this long is gone.
const MAX_SILENCE: Duration = Duration::from_secs(6);
const CHUNK: usize = 32 << 10;
const WOULD_BLOCK: ErrorCode = ErrorCode::Session(-37);

#[derive(Clone)]
pub(super) enum Purpose {
    Shell,
    Connect(String, u16),
}

pub(super) struct Request {
    pub purpose: Purpose,
    pub socket: UnixStream,
    pub reply: mpsc::Sender<io::Result<()>>,
}

struct Pipe {
    channel: Channel,
    socket: UnixStream,
    /// Read from the socket, and not yet taken by the channel.
    up: Vec<u8>,
    /// Read from the channel, and not yet taken by the socket.
    down: Vec<u8>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Open,
    /// Our side has no more to say, and the machine has to be told.
    Ending,
    /// It was told, and may still answer.
    Draining,
    Closing,
    Closed,
}

pub(super) struct Pump {
    session: Session,
    tcp: TcpStream,
    ear: UnixStream,
    inbox: mpsc::Receiver<Request>,
    /// libssh2 opens one channel at a time.
    waiting: VecDeque<Request>,
    /// The channel of the first request, once it is open and until its shell is started.
    opening: Option<Channel>,
    pipes: Vec<Pipe>,
    heard: Instant,
    chunk: Vec<u8>,
}

impl Pump {
    pub fn new(session: Session, tcp: TcpStream, ear: UnixStream, inbox: mpsc::Receiver<Request>) -> Self {
        session.set_keepalive(true, 2);
        session.set_blocking(false);
        let (waiting, chunk) = (VecDeque::new(), vec![0; CHUNK]);
        Self { session, tcp, ear, inbox, waiting, opening: None, pipes: Vec::new(), heard: Instant::now(), chunk }
    }

    /// Runs until the link is dropped or lost. `lost` is told why before any socket is closed.
    pub fn run(mut self, lost: impl FnOnce(String)) {
        if let Err(error) = self.serve() {
            lost(teachreplay_engine::source::io_reason(&error));
        } else {
            self.session.disconnect(None, "done", None).ok();
        }
        // Freeing a channel would otherwise wait for the machine.
        self.tcp.shutdown(Shutdown::Both).ok();
    }

    fn serve(&mut self) -> io::Result<()> {
        self.ear.set_nonblocking(true)?;
        self.tcp.set_nonblocking(true)?;
        loop {
            if matches!(self.ear.read(&mut self.chunk), Ok(0)) {
                return Ok(());
            }
            self.waiting.extend(self.inbox.try_iter());
            let mut moved = self.open_next()?;
            for at in 0..self.pipes.len() {
                moved |= self.pipes[at].shift(&self.session, &self.tcp, &mut self.chunk, &mut self.heard)?;
            }
            self.pipes.retain(|pipe| pipe.stage != Stage::Closed);
            // A call on one channel may have taken in what belongs to another.
            let unread = |pipe: &Pipe| {
                pipe.down.is_empty()
                    && pipe.stage != Stage::Closing
                    && (pipe.channel.read_window().available > 0 || pipe.channel.eof())
            };
            if !moved && !self.pipes.iter().any(unread) {
                self.sleep()?;
            }
        }
    }

    /// Goes on with the first request. Says whether it is done with it.
    fn open_next(&mut self) -> io::Result<bool> {
        let Some(request) = self.waiting.front() else { return Ok(false) };
        let (session, opening) = (&self.session, &mut self.opening);
        let opened = whole_packet(session, &self.tcp, || match &request.purpose {
            Purpose::Connect(host, port) => session.channel_direct_tcpip(host, *port, None),
            Purpose::Shell => {
                let mut channel = opening.take().map_or_else(|| session.channel_session(), Ok)?;
                // Every login shell understands this much. What it prints on standard error is of no use here.
                match channel.handle_extended_data(ExtendedData::Ignore).and_then(|()| channel.exec("exec sh")) {
                    Err(error) => {
                        if error.code() == WOULD_BLOCK {
                            *opening = Some(channel);
                        }
                        Err(error)
                    }
                    Ok(()) => Ok(channel),
                }
            }
        })?;
        if opened.as_ref().is_err_and(|error| error.code() == WOULD_BLOCK) {
            return Ok(false);
        }
        let Some(Request { socket, reply, .. }) = self.waiting.pop_front() else { return Ok(false) };
        socket.set_nonblocking(true)?;
        let pipe = opened.map(|channel| Pipe { channel, socket, up: Vec::new(), down: Vec::new(), stage: Stage::Open });
        reply.send(pipe.map(|pipe| self.pipes.push(pipe)).map_err(refusal)).ok();
        self.heard = Instant::now();
        Ok(true)
    }

    fn sleep(&mut self) -> io::Result<()> {
        whole_packet(&self.session, &self.tcp, || self.session.keepalive_send())?.ok();
        // While every socket is full, nothing is read from the machine, and its silence means nothing.
        let listening = !self.waiting.is_empty() || self.pipes.iter().any(|pipe| pipe.down.is_empty());
        let mut watched = vec![PollFd::new(&self.tcp, if listening { PollFlags::IN } else { PollFlags::empty() })];
        watched.push(PollFd::new(&self.ear, PollFlags::IN));
        for pipe in &self.pipes {
            let mut flags = PollFlags::empty();
            flags.set(PollFlags::IN, pipe.stage == Stage::Open && pipe.up.is_empty());
            flags.set(PollFlags::OUT, !pipe.down.is_empty());
            watched.extend((!flags.is_empty()).then(|| PollFd::new(&pipe.socket, flags)));
        }
        // The answer to a request can be taken in by a call on a channel, after which no event would tell of it.
        let awaited = !self.waiting.is_empty()
            || self.pipes.iter().any(|pipe| !pipe.up.is_empty() || pipe.stage == Stage::Closing);
        poll(&mut watched, Some(&Timespec { tv_sec: 0, tv_nsec: if awaited { 2_000_000 } else { 500_000_000 } })).ok();
        if !watched[0].revents().is_empty() && self.tcp.peek(&mut [0])? == 0 {
            return Err(io::Error::other("the machine closed it"));
        }
        if !watched[0].revents().is_empty() || !listening || self.pipes.is_empty() {
            self.heard = Instant::now();
        }
        match self.heard.elapsed() < MAX_SILENCE {
            true => Ok(()),
            false => Err(io::Error::other(format!("the machine said nothing for {MAX_SILENCE:?}"))),
        }
    }
}

/// Makes a call again until it has no half-sent packet left, because libssh2 takes no other call before that.
fn whole_packet<T>(session: &Session, tcp: &TcpStream, mut call: impl FnMut() -> T) -> io::Result<T> {
    loop {
        let result = call();
        if !matches!(session.block_directions(), BlockDirections::Outbound | BlockDirections::Both) {
            return Ok(result);
        }
        let patience = Timespec { tv_sec: MAX_SILENCE.as_secs().cast_signed(), tv_nsec: 0 };
        if poll(&mut [PollFd::new(tcp, PollFlags::OUT)], Some(&patience)) == Ok(0) {
            return Err(io::Error::other("the machine takes no more data"));
        }
    }
}

/// The count of a read or write, or `None` if it would have blocked.
fn unless_blocked(result: io::Result<usize>) -> io::Result<Option<usize>> {
    result.map(Some).or_else(|error| if crate::host::is_pause(&error) { Ok(None) } else { Err(error) })
}

impl Pipe {
    /// Moves what can be moved, and says whether anything did. An error is the whole connection's.
    fn shift(&mut self, session: &Session, tcp: &TcpStream, chunk: &mut [u8], heard: &mut Instant) -> io::Result<bool> {
        let before = self.stage;
        let mut moved = false;
        if self.stage == Stage::Open && self.up.is_empty() {
            match unless_blocked(self.socket.read(chunk)) {
                Ok(Some(count @ 1..)) => self.up.extend(&chunk[..count]),
                Ok(None) => {}
                _ => self.stage = Stage::Ending,
            }
        }
        if !self.up.is_empty() {
            // A channel that the machine has closed takes nothing more, but may have output left.
            let count = unless_blocked(whole_packet(session, tcp, || self.channel.write(&self.up))?)
                .unwrap_or(Some(self.up.len()));
            moved |= count.is_some_and(|count| self.up.drain(..count).count() > 0);
        }
        if self.stage == Stage::Ending
            && whole_packet(session, tcp, || self.channel.send_eof())?
                .err()
                .is_none_or(|error| error.code() != WOULD_BLOCK)
        {
            self.stage = Stage::Draining;
        }
        if self.stage != Stage::Closing && self.down.is_empty() {
            match unless_blocked(whole_packet(session, tcp, || self.channel.read(chunk))?)? {
                Some(count @ 1..) => {
                    self.down.extend(&chunk[..count]);
                    *heard = Instant::now();
                }
                _ if self.channel.eof() => self.stage = Stage::Closing,
                _ => {}
            }
        }
        if !self.down.is_empty() {
            match unless_blocked(self.socket.write(&self.down)) {
                Ok(count) => moved |= count.is_some_and(|count| self.down.drain(..count).count() > 0),
                Err(_) => (self.stage, self.down, self.up) = (Stage::Closing, Vec::new(), Vec::new()),
            }
        }
        if self.stage == Stage::Closing {
            self.socket.shutdown(Shutdown::Both).ok();
            self.up.clear();
            let closed = whole_packet(session, tcp, || self.channel.close())?;
            if closed.err().is_none_or(|error| error.code() != WOULD_BLOCK) {
                self.stage = Stage::Closed;
            }
        }
        Ok(moved || self.stage != before)
    }
}

/// Why the server would not open a channel.
///
/// The protocol has a number for that, but libssh2 gives one code for all of them, and passes the number on only as
/// a fixed text. This is where that text becomes a type again.
fn refusal(error: ssh2::Error) -> io::Error {
    const ADMINISTRATIVELY_PROHIBITED: &str = "Channel open failure (administratively prohibited)";
    if error.message() == ADMINISTRATIVELY_PROHIBITED {
        ErrorKind::PermissionDenied.into()
    } else {
        ErrorKind::ConnectionRefused.into()
    }
}
