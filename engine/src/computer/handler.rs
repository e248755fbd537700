//! How a caller has a page's requests held, answered or altered.

use std::sync::Arc;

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

/// Holds back what a filter picks, and sends the rest.
pub fn holding(filter: RequestFilter) -> Arc<dyn RequestHandler> {
    Arc::new(Holding(filter))
}

struct Holding(RequestFilter);

impl RequestHandler for Holding {
    fn handle(&self, request: &PageRequest) -> Handling {
        if (self.0)(request) { Handling::Hold } else { Handling::Send }
    }
}
