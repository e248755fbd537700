//! Plays the server's part on a socket: says what the app said, as soon as the page has said what came before that.

use std::ops::Range;
use std::time::Duration;

use teachreplay_engine::computer::recording::{RecordedMessage, Traffic};
use teachreplay_engine::computer::{PageRequest, SocketId, SocketMessage};

use crate::writes::Comparer;

#[derive(Default)]
pub(super) struct Sockets(Vec<Socket>);

struct Socket {
    id: SocketId,
    /// The place in the traffic of the socket that it repeats.
    recorded: usize,
    /// The time of the step during which the page opened it.
    opened_in: Duration,
    /// The place of the next message to give, or to wait for.
    next: usize,
    /// The page has said all that it had to ahead of this place.
    heard_until: usize,
}

fn as_request(message: &RecordedMessage) -> PageRequest {
    let text = match &message.content {
        SocketMessage::Text(text) => text.clone(),
        SocketMessage::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
    };
    PageRequest::message("ws://socket").with_body(text)
}

impl Sockets {
    /// One that the recording does not have stays silent.
    pub fn open(&mut self, id: SocketId, url: &str, traffic: &Traffic, comparer: &Comparer, step: &Range<Duration>) {
        let route = comparer.route_of(&PageRequest::message(url));
        let mut places: Vec<usize> = (0..traffic.sockets.len()).collect();
        places.retain(|place| comparer.route_of(&PageRequest::message(&traffic.sockets[*place].url)) == route);
        places.retain(|place| self.0.iter().all(|open| open.recorded != *place));
        let opened = |place: &&usize| traffic.sockets[**place].opened;
        let of_this_step = places.iter().find(|place| step.contains(&opened(place)));
        let earlier = places.iter().rfind(|place| opened(place) < step.start);
        if let Some(recorded) = of_this_step.or(earlier).or(places.first()).copied() {
            self.0.push(Socket { id, recorded, opened_in: step.start, next: 0, heard_until: 0 });
        }
    }

    /// Takes in what the page has said, and gives the recorded message that is the same but for tokens and times.
    /// Another one stands for the next message of this step, so that the page goes on as it did.
    pub fn hear(
        &mut self,
        id: SocketId,
        said: &PageRequest,
        traffic: &Traffic,
        comparer: &Comparer,
        step: &Range<Duration>,
    ) -> Option<PageRequest> {
        let socket = self.0.iter_mut().find(|socket| socket.id == id)?;
        let messages = traffic.sockets[socket.recorded].messages.iter().enumerate();
        let awaited = messages.skip(socket.heard_until).filter(|(_, it)| it.is_sent && it.time < step.end);
        let awaited: Vec<(usize, PageRequest)> = awaited.map(|(place, it)| (place, as_request(it))).collect();
        let shape = comparer.shape_of(said);
        let same = awaited.iter().find(|(_, recorded)| comparer.shape_of(recorded) == shape);
        let next = awaited.iter().find(|(place, _)| *place >= socket.next);
        socket.heard_until = same.or(next)?.0 + 1;
        same.map(|(_, recorded)| recorded.clone())
    }

    /// What the app said before the end of `time`, which begins with the present step.
    pub fn take_due(&mut self, traffic: &Traffic, time: Range<Duration>) -> Vec<(SocketId, SocketMessage)> {
        let mut due = Vec::new();
        for socket in &mut self.0 {
            for message in &traffic.sockets[socket.recorded].messages[socket.next..] {
                // What the page has not said during an earlier step, such as a heartbeat, it is not going to say.
                let is_past = message.time < time.start && socket.opened_in < time.start;
                if message.time >= time.end || (message.is_sent && socket.next >= socket.heard_until && !is_past) {
                    break;
                }
                if !message.is_sent {
                    due.push((socket.id, message.content.clone()));
                }
                socket.next += 1;
            }
        }
        due
    }

    /// Names a socket on which the app had said more by `time` than the page could be given.
    pub fn gap(&self, traffic: &Traffic, time: Duration) -> Option<String> {
        let is_behind = |socket: &&Socket| {
            let left = &traffic.sockets[socket.recorded].messages[socket.next..];
            socket.heard_until > socket.next || left.iter().any(|message| !message.is_sent && message.time < time)
        };
        let url = &traffic.sockets[self.0.last().filter(is_behind)?.recorded].url;
        let path = PageRequest::message(url).path_parts().join("/");
        Some(format!("the page did not say on the socket /{path} what it said in the demonstration"))
    }
}
