//! How a caller has a page's requests held, answered or altered.

use std::sync::Arc;
use std::time::Duration;

use super::PageRequest;

/// Decides what becomes of each request of a page.
pub trait RequestHandler: Send + Sync {
    /// Asked before a request is sent.
    fn handle(&self, request: &PageRequest) -> Handling;

    /// Told what a page that [is cut off](super::BrowserSettings::is_cut_off) does with a socket.
    fn on_socket(&self, _socket: SocketId, _event: SocketEvent) {}

    /// The messages that such a page is to get now. It is asked after each request and each message.
    fn due_messages(&self) -> Vec<(SocketId, SocketMessage)> {
        Vec::new()
    }
}

/// What becomes of a request.
#[derive(Clone, Debug)]
pub enum Handling {
    /// It goes to its server.
    Send,
    /// It goes there, with what is given here in place of its own. The page knows nothing of that.
    #[allow(missing_docs)]
    Alter { url: Option<String>, body: Option<Vec<u8>> },
    /// It is not sent, and the page is told that it was cancelled.
    Hold,
    /// It is not sent, and the page gets this answer.
    Answer(Response),
    /// It waits until the handler is [asked again](super::Wire::ask_again).
    Wait,
}

/// A server's answer.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// As in 200.
    pub status: u16,
    /// In order. A name may come more than once.
    pub headers: Vec<(String, String)>,
    /// Not compressed.
    pub body: Arc<[u8]>,
}

impl Response {
    /// The answer to a CORS `preflight` that allows all that it asks for, with this `method`.
    pub fn allowing(method: &str, preflight: &PageRequest) -> Self {
        let mut response = Self { status: 204, ..Self::default() };
        response.add_missing_header("Access-Control-Allow-Methods", method);
        let headers = preflight.header("access-control-request-headers").unwrap_or_default();
        response.add_missing_header("Access-Control-Allow-Headers", headers);
        response.readable_by(preflight)
    }

    /// It, with the headers that let the page which has sent `request` read it, whatever its origin.
    #[must_use]
    pub fn readable_by(mut self, request: &PageRequest) -> Self {
        if let Some(origin) = request.header("origin") {
            let own: Vec<&str> = self.headers.iter().map(|(name, _)| name.as_str()).collect();
            self.add_missing_header("Access-Control-Expose-Headers", &own.join(", "));
            self.add_missing_header("Access-Control-Allow-Origin", origin);
            self.add_missing_header("Access-Control-Allow-Credentials", "true");
        }
        self
    }

    /// Adds a header with a value, unless it has one of that name.
    pub(crate) fn add_missing_header(&mut self, name: &str, value: &str) {
        if !value.is_empty() && !self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)) {
            self.headers.push((name.into(), value.into()));
        }
    }
}

/// Answers some requests in place of their servers.
pub trait Stubs: Send + Sync {
    /// `None` if the request is none of those.
    fn answer(&self, request: &PageRequest) -> Option<StubAnswer>;
}

/// What a page gets from a stub.
#[derive(Clone, Debug)]
pub struct StubAnswer {
    /// With `None` the request fails, as it would with no network.
    pub response: Option<Response>,
    /// How long that takes.
    pub delay: Duration,
}

/// One socket of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SocketId(pub usize);

/// What a page does with a socket.
#[derive(Clone, Debug)]
pub enum SocketEvent {
    /// It opens one to this address.
    Opened(String),
    /// It sends this, as far as that is text.
    Sent(String),
}

/// A message on a socket.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum SocketMessage {
    Text(String),
    Bytes(Vec<u8>),
}

/// Says of a request whether it is to be held back.
pub type RequestFilter = Arc<dyn Fn(&PageRequest) -> bool + Send + Sync>;
