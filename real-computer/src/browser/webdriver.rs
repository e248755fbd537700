//! Takes a browser from a WebDriver server, such as Selenium Grid, and gives it back. The server places and queues it.
//! Our own drivers then work it, over the CDP or BiDi address of its session.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use teachreplay_engine::computer::{Request, is_loopback};
use teachreplay_engine::secrets::mask_credentials;
use teachreplay_engine::{Cancel, Trouble};
use url::Url;

use crate::BrowserName;
use crate::host::{LocalHost, TICK, dial};

/// How long a server may keep a request in its queue. Selenium Grid gives up after five minutes.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const CALL_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an interrupted run waits for a browser that it has asked for, so as to give it back.
const GIVE_BACK_TIMEOUT: Duration = Duration::from_secs(20);
/// A server ends a session that gets no WebDriver command for a while, whatever goes over its socket.
const KEEP_ALIVE: Duration = Duration::from_secs(25);
/// A Grid goes on offering a node for a while after that has died.
const MAX_REFUSALS: usize = 3;
/// A request that was refused after this long has waited in the queue.
const QUEUED: Duration = Duration::from_secs(20);

/// A WebDriver server, and what its browsers are to be like.
#[derive(Clone, Debug)]
pub struct WebDriver {
    url: Url,
    capabilities: Map<String, Value>,
    /// How many of its browsers this run has.
    sessions: Arc<AtomicUsize>,
    /// Whether it has given this run one.
    has_granted: Arc<AtomicBool>,
}

/// A browser of the server. It is given back when this is dropped.
pub(super) struct Session {
    server: WebDriver,
    id: String,
    pub capabilities: Granted,
    /// Dropping it ends the thread that keeps the session alive.
    _alive_tx: mpsc::Sender<()>,
}

/// What the server says of a new session.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Granted {
    pub browser_version: String,
    pub platform_name: String,
    /// The BiDi address. A server that has none may hand back the `true` that it was asked with.
    web_socket_url: Value,
    #[serde(rename = "se:cdp")]
    cdp: Option<String>,
    #[serde(rename = "goog:chromeOptions", alias = "ms:edgeOptions")]
    chromium: ChromiumOptions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ChromiumOptions {
    debugger_address: Option<String>,
}

#[derive(Deserialize)]
struct Answer<T> {
    value: T,
}

#[derive(Deserialize)]
struct Created {
    #[serde(rename = "sessionId")]
    id: String,
    /// They are read afterwards, so that a session is given back even if they make no sense.
    #[serde(default)]
    capabilities: Map<String, Value>,
}

#[derive(Deserialize)]
struct Refused {
    message: String,
}

/// That of a Selenium Grid. Other servers list no nodes.
#[derive(Deserialize)]
struct Status {
    #[serde(default)]
    nodes: Vec<GridNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GridNode {
    max_sessions: usize,
    slots: Vec<Slot>,
}

#[derive(Deserialize)]
struct Slot {
    stereotype: Map<String, Value>,
}

/// Why a call has not given what it asked for.
enum Failure {
    NoAnswer(String),
    Refused(String),
}

impl PartialEq for WebDriver {
    fn eq(&self, other: &Self) -> bool {
        self.url == other.url && self.capabilities == other.capabilities
    }
}

impl Eq for WebDriver {}

/// A server's message may repeat the capabilities, which may hold a key.
fn without_secrets(line: &str) -> String {
    let before_capabilities = line.split("Capabilities {").next().unwrap_or_default();
    mask_credentials(before_capabilities.trim())
}

impl WebDriver {
    /// `capabilities` go on top of those that the drivers need.
    pub fn new(url: Url, capabilities: Map<String, Value>) -> Self {
        Self { url, capabilities, sessions: Arc::default(), has_granted: Arc::default() }
    }

    /// Whether it has given this run a browser. A later failure may then be that of one node.
    pub fn has_granted(&self) -> bool {
        self.has_granted.load(Ordering::Relaxed)
    }

    /// Its address, without a login or a query.
    pub fn name(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path().trim_end_matches('/'))
    }

    /// How many browsers of this kind it can run at once, if it is a Grid that lists its nodes.
    pub fn capacity(&self, browser: BrowserName) -> Option<usize> {
        let status: Status = self.call("GET", "status", None, CALL_TIMEOUT).ok()?;
        let name = self.browser_name(browser);
        let fits = |slot: &&Slot| slot.stereotype.get("browserName").is_none_or(|own| *own == name);
        let each = status.nodes.iter().map(|node| node.slots.iter().filter(fits).count().min(node.max_sessions));
        (!status.nodes.is_empty()).then(|| each.sum())
    }

    fn browser_name(&self, browser: BrowserName) -> Value {
        let by_default = match browser {
            BrowserName::Chromium => "chrome",
            BrowserName::Firefox => "firefox",
        };
        self.capabilities.get("browserName").cloned().unwrap_or(by_default.into())
    }

    /// Asks for a browser with the capabilities that its driver `needs`, and waits in the queue for it.
    pub(super) fn open(&self, browser: BrowserName, mut needs: Value, cancel: &Cancel) -> Result<Session, Trouble> {
        let name = self.browser_name(browser);
        if self.capacity(browser) == Some(0) {
            return Err(Trouble::Lost(format!("no node of the Grid at {} has the browser {name}", self.name())));
        }
        merge(&mut needs, &json!({ "browserName": name }));
        merge(&mut needs, &self.capabilities.clone().into());
        let body = json!({ "capabilities": { "alwaysMatch": needs } });
        let mut refusals = 0;
        loop {
            let asked = Instant::now();
            let why = match self.ask_for_session(&body, cancel)? {
                Ok(session) => return Ok(session),
                Err(Failure::NoAnswer(why)) => {
                    return Err(Trouble::Lost(format!("no WebDriver server answers at {}: {why}", self.name())));
                }
                Err(Failure::Refused(why)) => why,
            };
            // The run's other workers have all the browsers that there are, and will give them back.
            let waits_its_turn = asked.elapsed() > QUEUED && self.sessions.load(Ordering::Relaxed) > 0;
            refusals += usize::from(!waits_its_turn);
            if refusals == MAX_REFUSALS || (asked.elapsed() > QUEUED && !waits_its_turn) {
                return Err(Trouble::Lost(format!("the WebDriver server at {} gave no browser: {why}", self.name())));
            }
        }
    }

    /// A request cannot be taken out of the queue. So after an interrupt, the browser that it brings is given back.
    fn ask_for_session(&self, body: &Value, cancel: &Cancel) -> Result<Result<Session, Failure>, Trouble> {
        let (answer_tx, answer_rx) = mpsc::channel();
        let (server, body) = (self.clone(), body.clone());
        std::thread::spawn(move || {
            let created = server.call("POST", "session", Some(&body), QUEUE_TIMEOUT);
            answer_tx.send(created.map(|created| Session::new(server, created))).ok();
        });
        while !cancel.is_cancelled() {
            match answer_rx.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                answer => return answer.map_err(|error| Trouble::Lost(error.to_string())),
            }
        }
        answer_rx.recv_timeout(GIVE_BACK_TIMEOUT).ok();
        Err(Trouble::Interrupted)
    }

    fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        body: Option<&Value>,
        timeout: Duration,
    ) -> Result<T, Failure> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().trim_end_matches('/')));
        let mut request = Request::new(url, timeout);
        request.method = method.into();
        if let Some(body) = body {
            request.headers.push(("Content-Type".into(), "application/json; charset=utf-8".into()));
            request.body = Some(body.to_string().into());
        }
        let reply = crate::shell::request(Arc::new(LocalHost), &request)
            .map_err(|trouble| Failure::NoAnswer(without_secrets(&trouble.to_string())))?;
        let reply = reply.map_err(|why| Failure::NoAnswer(without_secrets(&why)))?;
        if let Ok(Answer { value }) = serde_json::from_slice(&reply.body)
            && reply.status == 200
        {
            return Ok(value);
        }
        match serde_json::from_slice::<Answer<Refused>>(&reply.body) {
            // The further lines tell of the server's machine, and repeat the capabilities with any key in them.
            Ok(Answer { value }) => {
                Err(Failure::Refused(without_secrets(value.message.lines().next().unwrap_or_default())))
            }
            Err(_) => {
                Err(Failure::NoAnswer(format!("/{path} gave status {}, and no answer of WebDriver", reply.status)))
            }
        }
    }

    /// A server names a socket as it knows itself. Behind a mapped port or a proxy, that is not how we reach it.
    fn reachable(&self, socket: &str) -> Result<String, Trouble> {
        let mut socket =
            Url::parse(socket).map_err(|error| Trouble::Lost(format!("the session's address is no URL: {error}")))?;
        let address = |url: &Url| Some((url.host_str()?.to_owned(), url.port_or_known_default()?));
        let is_own_address = address(&socket) == address(&self.url);
        let is_remote_loopback = is_loopback(&socket) && !is_loopback(&self.url);
        let answers = || address(&socket).is_some_and(|(host, port)| dial(&host, port, Duration::from_secs(2)).is_ok());
        if !is_own_address && !is_remote_loopback && answers() {
            return Ok(socket.into());
        }
        // The login goes only to the address that it was given for.
        let mut own = self.url.clone();
        let prefix = self.url.path().trim_end_matches('/').trim_end_matches("/wd/hub");
        own.set_path(&format!("{prefix}{}", socket.path().trim_start_matches(prefix)));
        own.set_query(socket.query().or(self.url.query()));
        socket = own;
        Ok(socket.as_str().replacen("http", "ws", 1))
    }
}

/// Puts `more` on top of `base`. Tables merge and lists join, so that a user's `args` come after ours.
fn merge(base: &mut Value, more: &Value) {
    match (base, more) {
        (Value::Object(base), Value::Object(more)) => {
            for (key, value) in more {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(more)) => base.extend(more.iter().cloned()),
        (base, more) => *base = more.clone(),
    }
}

impl Session {
    fn new(server: WebDriver, Created { id, mut capabilities }: Created) -> Self {
        capabilities.retain(|_, value| !value.is_null());
        let capabilities = serde_json::from_value(capabilities.into()).unwrap_or_default();
        server.has_granted.store(true, Ordering::Relaxed);
        server.sessions.fetch_add(1, Ordering::Relaxed);
        let (alive_tx, alive_rx) = mpsc::channel();
        let (keeper, path) = (server.clone(), format!("session/{id}/timeouts"));
        std::thread::spawn(move || {
            while alive_rx.recv_timeout(KEEP_ALIVE) == Err(RecvTimeoutError::Timeout) {
                keeper.call::<Value>("GET", &path, None, CALL_TIMEOUT).ok();
            }
        });
        Self { server, id, capabilities, _alive_tx: alive_tx }
    }

    /// Where the DevTools protocol is spoken: a Grid's socket, or the `http` address of a bare driver's browser.
    pub fn cdp_address(&self) -> Result<String, Trouble> {
        match (&self.capabilities.cdp, &self.capabilities.chromium.debugger_address) {
            (Some(socket), _) => self.server.reachable(socket),
            (None, Some(address)) if is_loopback(&self.server.url) => Ok(address.clone()),
            (None, _) => Err(self.lacks("CDP")),
        }
    }

    pub fn bidi_address(&self) -> Result<String, Trouble> {
        self.server.reachable(self.capabilities.web_socket_url.as_str().ok_or_else(|| self.lacks("BiDi"))?)
    }

    fn lacks(&self, protocol: &str) -> Trouble {
        Trouble::Lost(format!(
            "the WebDriver server at {} gives its sessions no {protocol} address",
            self.server.name()
        ))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // The session of a node that has died is the Grid's to clear away.
        self.server.call::<Value>("DELETE", &format!("session/{}", self.id), None, CALL_TIMEOUT).ok();
        self.server.sessions.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_capabilities_go_on_top_of_the_drivers() {
        let mut needs = json!({ "goog:chromeOptions": { "args": ["--headless"] }, "platformName": "any" });
        merge(
            &mut needs,
            &json!({ "goog:chromeOptions": { "args": ["--lang=de"], "binary": "b" }, "platformName": "linux" }),
        );
        let merged = json!({ "goog:chromeOptions": { "args": ["--headless", "--lang=de"], "binary": "b" }, "platformName": "linux" });
        assert_eq!(needs, merged);
    }

    #[test]
    fn a_socket_on_the_servers_own_loopback_is_reached_as_the_server_is() {
        let server = WebDriver::new("https://ann:pw@grid.invalid/wd/hub".parse().unwrap(), Map::new());
        let socket = server.reachable("ws://localhost:4444/session/7/se/cdp").unwrap();
        assert_eq!(socket, "wss://ann:pw@grid.invalid/session/7/se/cdp");
        assert_eq!(server.name(), "https://grid.invalid/wd/hub");

        let server = WebDriver::new("http://grid.invalid/qa/wd/hub".parse().unwrap(), Map::new());
        for path in ["/session/7", "/qa/session/7"] {
            assert_eq!(server.reachable(&format!("ws://localhost{path}")).unwrap(), "ws://grid.invalid/qa/session/7");
        }
    }
}
