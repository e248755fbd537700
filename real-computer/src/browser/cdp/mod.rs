//! The driver for Chromium, over the DevTools protocol. Nothing outside this folder knows that protocol.
//!
//! This file pairs commands with their replies. `commands.rs` has the calls of [`Driver`], and `events.rs` its events.
//!
//! [`Driver`]: super::driver::Driver

mod aside;
mod commands;
mod cookies;
mod events;
mod input;
mod launch;
mod network;
mod targets;
mod traffic;
mod wire;
mod workers;

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;
use teachreplay_engine::Trouble;

use super::driver::json::{frame_id, no_result, text};
use super::driver::{Event, FrameId, PauseId, Pending, Promise, Refusal, Setup};
use super::launch::Launcher;
use wire::{Message, Wire};

pub(super) use launch::capabilities;

/// The session of commands that go to the browser itself.
const BROWSER: &str = "";
/// The name of the isolated world in which the agent runs.
const AGENT_WORLD: &str = "teachreplay";

pub(super) struct Cdp {
    wire: Wire,
    /// Whether the browser is somebody else's.
    attached: bool,
    is_on_mac: bool,
    /// Whether it was started with windows.
    has_windows: bool,
    /// As in `156`.
    major_version: String,
    setup: Setup,
    /// The id of the private context; none while the default one is in use.
    context: Option<String>,
    /// The other private contexts, by their ids.
    aside: HashMap<String, aside::Aside>,
    /// What came for the context in use while it was set aside. It is read ahead of all else.
    held_back: VecDeque<Message>,
    /// The folder of their downloads.
    downloads: String,
    /// The tab that was last opened by a command.
    own_tab: Option<FrameId>,
    /// By the id of its session, each tab, and each frame that has a process of its own.
    targets: HashMap<String, Target>,
    frames: HashMap<FrameId, Route>,
    /// The sessions of the workers that are followed, in any context.
    workers: HashSet<String>,
    /// The target id of each shared one, by its session.
    shared_workers: HashMap<String, String>,
    /// The session of each request that is paused.
    paused: HashMap<PauseId, String>,
    traffic: traffic::Listener,
    /// Whether the browser keeps the bodies of requests until it is asked for them.
    keeps_bodies: bool,
    /// What the page gave to its latest native drag.
    drag_data: Value,
    /// The commands whose reply matters, by their ids.
    awaited: HashMap<u64, Awaited>,
    /// The events of the message that is being read.
    events: Vec<Event>,
}

struct Target {
    frame: FrameId,
    is_tab: bool,
}

/// The way to a frame.
#[derive(Default)]
struct Route {
    session: String,
    /// The execution context of its agent.
    agent: Option<u64>,
}

type Reply = Result<Value, Refusal>;
type OnReply = Box<dyn FnOnce(&mut Cdp, Reply) + Send>;

struct Awaited {
    session: String,
    on_reply: OnReply,
}

impl Cdp {
    /// Attaches to the browser at `address`, or with none starts one.
    pub fn start(address: Option<&str>, launcher: &mut Launcher) -> Result<Self, Trouble> {
        let medium = match address {
            None => launch::launch(launcher)?,
            Some(address) => launch::find_socket(launcher.host.clone(), address)?,
        };
        let wire = Wire::open(medium).map_err(|error| Trouble::Lost(format!("cannot talk to the browser: {error}")))?;
        Ok(Self {
            wire,
            attached: address.is_some(),
            is_on_mac: false,
            has_windows: launcher.options.headed && address.is_none(),
            major_version: String::new(),
            setup: Setup::default(),
            context: None,
            aside: HashMap::new(),
            held_back: VecDeque::new(),
            downloads: String::new(),
            own_tab: None,
            targets: HashMap::new(),
            frames: HashMap::new(),
            workers: HashSet::new(),
            shared_workers: HashMap::new(),
            paused: HashMap::new(),
            traffic: traffic::Listener::default(),
            keeps_bodies: false,
            drag_data: Value::Null,
            awaited: HashMap::new(),
            events: Vec::new(),
        })
    }

    /// Sends a command whose reply does not matter.
    fn post(&mut self, session: &str, method: &str, params: Value) {
        self.wire.send(session, method, params);
    }

    /// Sends a command, and has `on_reply` run with its reply. If the session ends first, it is dropped instead.
    fn send_then(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
        on_reply: impl FnOnce(&mut Self, Reply) + Send + 'static,
    ) {
        if session == BROWSER || self.targets.contains_key(session) || self.workers.contains(session) {
            let id = self.wire.send(session, method, params);
            self.awaited.insert(id, Awaited { session: session.into(), on_reply: Box::new(on_reply) });
        }
    }

    /// Sends one command of several. `next` goes on with its result, and a refusal settles the promise.
    fn send_step<T: Send + Sync + 'static>(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
        promise: Promise<T>,
        next: impl FnOnce(&mut Self, Value, Promise<T>) + Send + 'static,
    ) {
        self.send_then(session, method, params, |cdp, reply| match reply {
            Ok(result) => next(cdp, result, promise),
            Err(refusal) => promise.settle(Err(refusal)),
        });
    }

    /// Sends a command whose result is what `read` makes of the reply.
    fn send<T: Send + Sync + 'static>(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
        read: fn(Value) -> Result<T, Refusal>,
    ) -> Pending<T> {
        let (pending, promise) = Pending::new();
        self.send_then(session, method, params, move |_, reply| promise.settle(reply.and_then(read)));
        pending
    }

    /// Like [`Self::send`], to the session of a frame.
    fn send_to<T: Send + Sync + 'static>(
        &mut self,
        frame: &FrameId,
        method: &str,
        params: Value,
        read: fn(Value) -> Result<T, Refusal>,
    ) -> Pending<T> {
        match self.session_of(frame) {
            Some(session) => self.send(&session, method, params, read),
            None => Pending::gone(),
        }
    }

    /// Like [`Self::post`], to the session of a frame.
    fn post_to(&mut self, frame: &FrameId, method: &str, params: Value) {
        if let Some(session) = self.session_of(frame) {
            self.post(&session, method, params);
        }
    }

    fn session_of(&self, frame: &FrameId) -> Option<String> {
        self.frames.get(frame).map(|route| route.session.clone())
    }

    fn sessions(&self) -> Vec<String> {
        self.targets.keys().cloned().collect()
    }

    fn read(&mut self, message: Message) -> Vec<Event> {
        match message.id {
            Some(id) => self.on_reply(id, message),
            None => self.on_event(&message.session_id, &message.method, &message.params),
        }
        std::mem::take(&mut self.events)
    }

    fn on_reply(&mut self, id: u64, message: Message) {
        let Some(awaited) = self.awaited.remove(&id) else { return };
        let reply = match message.error {
            Some(error) => Err(Refusal::Refused(text(&error["message"]).into())),
            None => Ok(message.result),
        };
        (awaited.on_reply)(self, reply);
    }
}
