//! Commands and their replies. Events are handled whenever a reply is waited for.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::BrowserSettings;

use super::state::State;
use super::wire::{Medium, Wire};
use crate::Options;
use crate::host::{Host, TICK};
use crate::shell::Home;

/// How long the browser itself may take over a command that no page is involved in.
pub(super) const BROWSER_TIMEOUT: Duration = Duration::from_secs(30);

/// A command's result, or the browser's reason for refusing it.
pub(super) type Reply = Result<Value, String>;

pub(super) struct Connection {
    pub wire: Wire,
    pub host: Arc<dyn Host>,
    pub home: Home,
    pub options: Options,
    /// Whether the browser is somebody else's.
    pub attached: bool,
    pub state: State,
    pub settings: BrowserSettings,
    /// The private context of the cases; none while teaching in the default one.
    pub context: Option<String>,
    pub product: Option<String>,
    /// Whether an attached browser sees this machine's files, once that is known.
    pub shares_files: Option<bool>,
    /// Whether the last look found nothing under way.
    pub at_rest: bool,
    /// The requests, without their queries, that stay open for so long that their end is not waited for.
    pub long_polls: std::collections::HashSet<String>,
    /// The addresses, without their queries, that pages write to as they are left.
    pub parting_addresses: std::collections::BTreeSet<String>,
    pub recorder: super::recorder::Recorder,
    /// The commands that are waited for, with their replies once they have come.
    awaited: HashMap<u64, Option<Reply>>,
}

/// A command that was sent.
pub(super) struct Ticket {
    id: u64,
    session: String,
    /// The frame whose leaving makes the reply pointless: the browser holds commands back during a navigation.
    frame: Option<String>,
}

impl Connection {
    pub fn open(medium: Medium, host: Arc<dyn Host>, home: Home, options: Options) -> Result<Self, Trouble> {
        let attached = matches!(medium, Medium::WebSocket(_));
        let wire = Wire::open(medium).map_err(|error| Trouble::Lost(format!("cannot talk to the browser: {error}")))?;
        let (state, settings, recorder, awaited) = Default::default();
        Ok(Self {
            wire,
            host,
            home,
            options,
            attached,
            state,
            settings,
            context: None,
            product: None,
            shares_files: None,
            at_rest: false,
            long_polls: Default::default(),
            parting_addresses: Default::default(),
            recorder,
            awaited,
        })
    }

    /// Sends a command whose reply does not matter.
    pub fn post(&mut self, session: &str, method: &str, params: Value) {
        self.wire.send(session, method, params);
    }

    pub fn send(&mut self, session: &str, method: &str, params: Value) -> Ticket {
        let id = self.wire.send(session, method, params);
        self.awaited.insert(id, None);
        Ticket { id, session: session.into(), frame: None }
    }

    /// Waits for a reply. A tab that closes, or a frame that is left, refuses what it was asked.
    pub fn finish(&mut self, ticket: Ticket, timeout: Duration) -> Result<Reply, Trouble> {
        let reply = self.finish_in_time(ticket, timeout)?;
        reply.ok_or_else(|| {
            Trouble::Lost(format!("the page did not answer for {timeout:?}; its script may be in an endless loop"))
        })
    }

    /// Like [`Self::finish`], where running out of time is no trouble.
    pub fn finish_in_time(&mut self, ticket: Ticket, timeout: Duration) -> Result<Option<Reply>, Trouble> {
        let Ticket { id, session, frame } = ticket;
        let gone = |state: &State| {
            let left =
                frame.as_ref().is_some_and(|id| state.frames.get(id).is_none_or(|frame| frame.fetching.is_some()));
            left || !(session.is_empty() || state.sessions.contains_key(&session))
        };
        let ended = self.until(timeout, |this| this.awaited.get(&id).is_some_and(Option::is_some) || gone(&this.state));
        let reply = self.awaited.remove(&id).flatten();
        Ok(ended?.then(|| reply.unwrap_or_else(|| Err("its page is gone".into()))))
    }

    pub fn call(&mut self, session: &str, method: &str, params: Value, timeout: Duration) -> Result<Reply, Trouble> {
        let ticket = self.send(session, method, params);
        self.finish(ticket, timeout)
    }

    /// A command about a frame's document. Gives null if that is gone.
    pub fn call_in(&mut self, frame: &str, method: &str, params: Value, timeout: Duration) -> Result<Value, Trouble> {
        let Some(session) = self.state.frames.get(frame).map(|frame| frame.session.clone()) else {
            return Ok(Value::Null);
        };
        let ticket = Ticket { frame: Some(frame.into()), ..self.send(&session, method, params) };
        Ok(self.finish(ticket, timeout)?.unwrap_or_default())
    }

    /// A command that has to succeed.
    pub fn must(&mut self, session: &str, method: &str, params: Value) -> Result<Value, Trouble> {
        let ticket = self.send(session, method, params);
        match self.finish_in_time(ticket, BROWSER_TIMEOUT)? {
            Some(reply) => reply.map_err(|why| Trouble::Failed(format!("the browser refused {method}: {why}"))),
            None => Err(Trouble::Lost(format!("the browser did not answer {method} for {BROWSER_TIMEOUT:?}"))),
        }
    }

    /// Handles messages until `done`, and says whether that came before the timeout.
    pub fn until(&mut self, timeout: Duration, done: impl Fn(&Self) -> bool) -> Result<bool, Trouble> {
        let deadline = Instant::now() + timeout;
        while !done(self) {
            let left = deadline.saturating_duration_since(Instant::now());
            if !self.handle_next(left.min(TICK))? && left.is_zero() {
                return Ok(false);
            }
            if Instant::now() > deadline + TICK {
                return Ok(done(self));
            }
        }
        Ok(true)
    }

    /// Handles the messages that have come already.
    pub fn catch_up(&mut self) -> Result<(), Trouble> {
        self.until(Duration::ZERO, |_| false).map(drop)
    }

    fn handle_next(&mut self, timeout: Duration) -> Result<bool, Trouble> {
        self.options.cancel.check()?;
        if self.state.case.crashed {
            return Err(Trouble::Lost("the browser's tab crashed".into()));
        }
        let Some(message) = self.wire.receive(timeout).map_err(|why| self.lost(&why))? else { return Ok(false) };
        match message.id.map(|id| self.awaited.get_mut(&id)) {
            Some(Some(slot)) => {
                *slot = Some(message.error.map_or(Ok(message.result), |error| Err(text(&error["message"]).into())))
            }
            Some(None) if message.result.get("frameTree").is_some() => {
                self.on_frame_tree(&message.session_id, &message.result["frameTree"])
            }
            Some(None) => {}
            None => self.on_event(&message.session_id, &message.method, &message.params),
        }
        Ok(true)
    }

    fn lost(&self, why: &str) -> Trouble {
        Trouble::Lost(self.host.lost().unwrap_or_else(|| match (self.attached, &self.product) {
            (true, _) => format!("the connection to the browser ended {why}").trim().into(),
            (false, Some(_)) => "the browser ended unexpectedly".into(),
            (false, None) => {
                let log = super::launch::last_words(self.host.as_ref(), &self.home, &self.options).unwrap_or_default();
                let hint = if log.contains("sandbox") {
                    "\nwhere no sandbox can work, set TEACHREPLAY_BROWSER_ARGS=--no-sandbox"
                } else {
                    ""
                };
                format!("the browser ended as it started\n{log}{hint}").trim().into()
            }
        }))
    }

    /// Calls a function of the agent in a frame; `None` if the frame has no document to call it in.
    pub fn send_agent(&mut self, frame: &str, function: &str, arguments: Value) -> Option<Ticket> {
        let (session, params) = self.agent_call(frame, function, arguments)?;
        Some(Ticket { frame: Some(frame.into()), ..self.send(&session, "Runtime.evaluate", params) })
    }

    pub fn post_agent(&mut self, frame: &str, function: &str, arguments: Value) {
        if let Some((session, params)) = self.agent_call(frame, function, arguments) {
            self.post(&session, "Runtime.evaluate", params);
        }
    }

    fn agent_call(&self, frame: &str, function: &str, arguments: Value) -> Option<(String, Value)> {
        let frame = self.state.frames.get(frame).filter(|frame| frame.fetching.is_none())?;
        let expression = format!("teachreplay(\"{function}\", ...{arguments})");
        let by_value = function != "fileInput";
        let params = json!({ "expression": expression, "contextId": frame.world?.context, "returnByValue": by_value, "awaitPromise": true });
        Some((frame.session.clone(), params))
    }

    /// What the agent answered; `None` if its document went away first.
    pub fn finish_agent(&mut self, ticket: Option<Ticket>, timeout: Duration) -> Result<Option<Value>, Trouble> {
        let Some(Ok(mut reply)) = ticket.map(|ticket| self.finish(ticket, timeout)).transpose()? else {
            return Ok(None);
        };
        if let Some(thrown) = reply.get("exceptionDetails") {
            return Err(Trouble::Failed(format!(
                "a page script failed: {}",
                text(&thrown["exception"]["description"])
            )));
        }
        let result = &mut reply["result"];
        Ok(Some(if result.get("objectId").is_some() { result["objectId"].take() } else { result["value"].take() }))
    }

    pub fn agent(
        &mut self,
        frame: &str,
        function: &str,
        arguments: Value,
        timeout: Duration,
    ) -> Result<Option<Value>, Trouble> {
        let ticket = self.send_agent(frame, function, arguments);
        self.finish_agent(ticket, timeout)
    }

    /// The ids of the current tab and of its session.
    pub fn tab(&self) -> Result<(String, String), Trouble> {
        let tab = self.state.tabs.last().ok_or_else(|| Trouble::Failed("the page closed its last tab".into()))?;
        Ok((tab.id.clone(), tab.session.clone()))
    }
}

/// A string of a message; empty where there is none.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
