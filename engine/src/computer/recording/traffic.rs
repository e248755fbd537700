//! All that went over the network during a demonstration. It may hold any secret, and is never written to a file.

use std::time::Duration;

use crate::computer::{PageRequest, Response, SocketMessage};

/// The requests and sockets of a demonstration. Times are those of [`super::TeachEvent::Time`].
#[derive(Default)]
pub struct Traffic {
    /// In the order in which they began.
    pub exchanges: Vec<Exchange>,
    /// In the order in which they were opened.
    pub sockets: Vec<RecordedSocket>,
    /// Whether some requests or messages are missing, for lack of room.
    pub is_cut_short: bool,
}

/// A request with its answer.
pub struct Exchange {
    /// What was asked.
    pub request: PageRequest,
    /// When.
    pub began: Duration,
    /// When the last was heard of it, unless it has no answer and is still open.
    pub ended: Option<Duration>,
    /// What came back.
    pub answer: RecordedAnswer,
}

impl Exchange {
    /// Whether its answer is a picture, a font, a style or a script.
    pub fn is_asset(&self) -> bool {
        let RecordedAnswer::Whole(response) = &self.answer else { return false };
        let mut kinds = response.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        kinds.any(|(_, kind)| ["image/", "font", "css", "javascript"].iter().any(|part| kind.contains(part)))
    }
}

/// What a recording has of an answer.
pub enum RecordedAnswer {
    /// All that the page has read.
    Whole(Response),
    /// None came.
    None,
    /// It is a stream of events, which is not kept.
    Stream {
        /// When the first came, if any did.
        first_event: Option<Duration>,
    },
    /// One came that could not be kept, such as a very large one.
    NotKept,
}

/// A socket with all that was said on it.
pub struct RecordedSocket {
    /// Its address.
    pub url: String,
    /// When it was opened.
    pub opened: Duration,
    /// In order.
    pub messages: Vec<RecordedMessage>,
}

/// One message on a socket.
pub struct RecordedMessage {
    /// When it went or came.
    pub time: Duration,
    /// Whether the page sent it.
    pub is_sent: bool,
    /// What it said.
    pub content: SocketMessage,
}
