//! The driver for Firefox, over WebDriver BiDi. Nothing outside this folder knows that protocol.
//!
//! This file sends commands in order, and pairs them with their replies. `commands.rs` has the calls of [`Driver`],
//! and `pages.rs` and `network.rs` its events.
//!
//! [`Driver`]: super::driver::Driver

mod commands;
mod cookies;
mod input;
mod launch;
mod network;
mod pages;

use std::collections::{HashMap, VecDeque};

use serde::Deserialize;
use serde_json::{Value, json};
use teachreplay_engine::Trouble;

use super::driver::json::{frame_id, no_result, text};
use super::driver::{Event, FrameId, Pending, Refusal, Setup};
use super::launch::Launcher;
use super::transport::{Medium, Screened, Transport};
use super::webdriver::Session;

pub(super) use launch::capabilities;

/// The name of the sandbox in which the agent runs.
const AGENT_WORLD: &str = "teachreplay";

pub(super) struct Bidi {
    transport: Transport<Message>,
    /// The browser, unless a WebDriver server has started it.
    _process: Option<launch::Process>,
    /// Its name and version, where that server has begun the session too.
    joined_version: Option<String>,
    is_on_mac: bool,
    setup: Setup,
    has_scripts: bool,
    /// The id of the user context that is in use.
    context: Option<String>,
    /// For each user context that is set aside, its events since then.
    aside: HashMap<String, Vec<Event>>,
    frames: HashMap<FrameId, pages::Frame>,
    /// How many tabs have been asked for and have not come yet.
    tabs_ordered: usize,
    interception: network::Interceptor,
    input: input::Devices,
    /// The commands that have not been sent, because `awaited_first` has no reply yet.
    queue: VecDeque<Command>,
    awaited_first: Option<u64>,
    /// The commands whose reply matters, by their ids.
    awaited: HashMap<u64, OnReply>,
    sent: u64,
    /// The events that have not been given out.
    events: Vec<Event>,
}

/// A reply or an event.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    id: Option<u64>,
    method: String,
    params: Value,
    result: Value,
    /// The kind of error, and its words.
    error: Option<String>,
    message: String,
}

/// A command that was refused.
struct Failure {
    /// One of the protocol's codes, such as `no such frame`.
    code: String,
    message: String,
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        if failure.code == "no such frame" { Self::Gone } else { Self::Refused(failure.message) }
    }
}

type OnReply = Box<dyn FnOnce(&mut Bidi, Result<Value, Failure>) + Send>;

/// Firefox works on several commands at once, so one that others depend on has to hold them back.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// Later commands wait for its reply.
    First,
    InTurn,
    /// It passes those that wait, which may be waiting for it.
    AtOnce,
}

struct Command {
    method: &'static str,
    params: Value,
    order: Order,
    on_reply: OnReply,
}

impl Bidi {
    pub fn start(launcher: &mut Launcher) -> Result<Self, Trouble> {
        let (process, medium) = launch::launch(launcher)?;
        Ok(Self { _process: Some(process), ..Self::over(medium)? })
    }

    /// Takes part in a session that a WebDriver server has begun.
    pub fn join(session: &Session) -> Result<Self, Trouble> {
        let granted = &session.capabilities;
        let (joined_version, is_on_mac) =
            (Some(format!("Firefox/{}", granted.browser_version)), granted.platform_name == "mac");
        Ok(Self { joined_version, is_on_mac, ..Self::over(Medium::WebSocket(session.bidi_address()?))? })
    }

    fn over(medium: Medium) -> Result<Self, Trouble> {
        let transport = Transport::open(medium, |_| Screened::PassOn);
        Ok(Self {
            transport: transport.map_err(|error| Trouble::Lost(format!("cannot talk to the browser: {error}")))?,
            _process: None,
            joined_version: None,
            is_on_mac: false,
            setup: Setup::default(),
            has_scripts: false,
            context: None,
            aside: HashMap::new(),
            frames: HashMap::new(),
            tabs_ordered: 0,
            interception: network::Interceptor::default(),
            input: input::Devices::default(),
            queue: VecDeque::new(),
            awaited_first: None,
            awaited: HashMap::new(),
            sent: 0,
            events: Vec::new(),
        })
    }

    /// Sends a command whose reply does not matter.
    fn post(&mut self, order: Order, method: &'static str, params: Value) {
        self.send_then(order, method, params, |_, _| {});
    }

    /// Sends a command, and has `on_reply` run with its reply.
    fn send_then(
        &mut self,
        order: Order,
        method: &'static str,
        params: Value,
        on_reply: impl FnOnce(&mut Self, Result<Value, Failure>) + Send + 'static,
    ) {
        let command = Command { method, params, order, on_reply: Box::new(on_reply) };
        if order == Order::AtOnce {
            return self.write(command);
        }
        self.send_gathered_input();
        self.queue.push_back(command);
        self.write_queued();
    }

    /// Sends a command whose result is what `read` makes of the reply.
    fn send<T: Send + Sync + 'static>(
        &mut self,
        order: Order,
        method: &'static str,
        params: Value,
        read: impl FnOnce(Value) -> Result<T, Refusal> + Send + 'static,
    ) -> Pending<T> {
        let (pending, promise) = Pending::new();
        self.send_then(order, method, params, move |_, reply| promise.settle(reply.map_err(Into::into).and_then(read)));
        pending
    }

    fn write_queued(&mut self) {
        while self.awaited_first.is_none()
            && let Some(command) = self.queue.pop_front()
        {
            self.write(command);
        }
    }

    fn write(&mut self, Command { method, params, order, on_reply }: Command) {
        self.sent += 1;
        self.transport.send(json!({ "id": self.sent, "method": method, "params": params }).to_string());
        self.awaited.insert(self.sent, on_reply);
        if order == Order::First {
            self.awaited_first = Some(self.sent);
        }
    }

    fn read(&mut self, message: Message) {
        let Some(id) = message.id else {
            return match message.method.strip_prefix("network.") {
                Some(name) => self.on_network_event(name, &message.params),
                None => self.on_page_event(&message.method, &message.params),
            };
        };
        let reply = match message.error {
            Some(code) => Err(Failure { code, message: message.message }),
            None => Ok(message.result),
        };
        if let Some(on_reply) = self.awaited.remove(&id) {
            on_reply(self, reply);
        }
        if self.awaited_first == Some(id) {
            self.awaited_first = None;
            self.write_queued();
        }
    }

    /// Reports an event of a frame: now, when its context is taken up again, or never if that is none of ours.
    fn report(&mut self, frame: &FrameId, event: Event) {
        let Some(frame) = self.frames.get(frame) else { return };
        if self.context.as_ref() == Some(&frame.context) {
            self.events.push(event);
        } else if let Some(held_back) = self.aside.get_mut(&frame.context) {
            held_back.push(event);
        }
    }
}
