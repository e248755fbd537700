//! Keeps the traffic of a demonstration, in memory and within a limit.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::recording::{Exchange, RecordedAnswer, RecordedMessage, RecordedSocket, Traffic};
use teachreplay_engine::computer::{PageRequest, Response, SocketMessage};

use crate::browser::driver::{Body, RequestId, TrafficEvent};

/// The most that is kept. An answer that is the same as the last one from its address takes no room.
const MAX_BYTES: usize = 256 << 20;
/// What an entry is taken to cost besides its address and its bodies.
const ENTRY_BYTES: usize = 1024;
/// The headers that tell how a body went over the network, which is not how it is kept.
const TRANSPORT_HEADERS: [&str; 3] = ["content-encoding", "content-length", "transfer-encoding"];

pub struct Tape {
    began: Instant,
    traffic: Traffic,
    bytes: usize,
    requests: HashMap<RequestId, Hops>,
    /// Where in the traffic each socket is.
    sockets: HashMap<RequestId, usize>,
    /// The latest body from each address.
    bodies: HashMap<String, Arc<[u8]>>,
    /// How many bodies the browser is about to give.
    bodies_due: usize,
}

/// One request, through all its redirects.
#[derive(Default)]
struct Hops {
    /// Where in the traffic each of them is.
    places: Vec<usize>,
    /// The cookies that answers have set, each with the answer's status.
    cookies: Vec<(u16, Vec<String>)>,
    /// Whether its server has said that the cache has the answer.
    is_revalidated: bool,
}

impl Tape {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            traffic: Traffic::default(),
            bytes: 0,
            requests: HashMap::new(),
            sockets: HashMap::new(),
            bodies: HashMap::new(),
            bodies_due: 0,
        }
    }

    pub fn now(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn awaits_a_body(&self) -> bool {
        self.bodies_due > 0
    }

    /// Takes room for so many bytes, if there is any.
    fn take_room(&mut self, bytes: usize) -> bool {
        let fits = self.bytes + bytes <= MAX_BYTES;
        if fits {
            self.bytes += bytes;
        }
        fits
    }

    fn latest(&mut self, id: &RequestId) -> Option<&mut Exchange> {
        self.traffic.exchanges.get_mut(*self.requests.get(id)?.places.last()?)
    }

    pub fn on_request_body(&mut self, id: &RequestId, body: &str) {
        if self.take_room(body.len())
            && let Some(exchange) = self.latest(id)
        {
            exchange.request.body = body.into();
        }
    }

    pub fn on_event(&mut self, id: RequestId, event: TrafficEvent) {
        let now = self.now();
        match event {
            TrafficEvent::Began(request) => self.on_began(id, request),
            TrafficEvent::Head { status, headers } => {
                if let Some(exchange) = self.latest(&id) {
                    exchange.ended = Some(now);
                    exchange.answer = answer_with_head(status, headers);
                }
            }
            TrafficEvent::Cookies { status: 304, .. } => self.requests.entry(id).or_default().is_revalidated = true,
            TrafficEvent::Cookies { values, .. } if values.is_empty() => {}
            TrafficEvent::Cookies { status, values } => {
                self.requests.entry(id).or_default().cookies.push((status, values))
            }
            TrafficEvent::Data => {
                if let Some(Exchange { answer: RecordedAnswer::Stream { first_event }, .. }) = self.latest(&id) {
                    first_event.get_or_insert(now);
                }
            }
            TrafficEvent::Finished => self.bodies_due += 1,
            TrafficEvent::Body(body) => {
                self.bodies_due = self.bodies_due.saturating_sub(1);
                self.on_body(&id, body);
            }
            TrafficEvent::Failed => {
                if let Some(exchange) = self.latest(&id) {
                    exchange.ended.get_or_insert(now);
                }
            }
            TrafficEvent::SocketOpened { url } if self.take_room(ENTRY_BYTES) => {
                self.sockets.insert(id, self.traffic.sockets.len());
                self.traffic.sockets.push(RecordedSocket { url, opened: now, messages: Vec::new() });
            }
            TrafficEvent::SocketOpened { .. } => self.traffic.is_cut_short = true,
            TrafficEvent::SocketMessage { is_sent, content } => {
                self.on_message(&id, RecordedMessage { time: now, is_sent, content });
            }
        }
    }

    fn on_began(&mut self, id: RequestId, request: PageRequest) {
        if !self.take_room(ENTRY_BYTES + request.url.len() + request.body.len()) {
            self.traffic.is_cut_short = true;
            self.requests.remove(&id);
            return;
        }
        self.requests.entry(id).or_default().places.push(self.traffic.exchanges.len());
        self.traffic.exchanges.push(Exchange { request, began: self.now(), ended: None, answer: RecordedAnswer::None });
    }

    fn on_body(&mut self, id: &RequestId, body: Option<Body>) {
        let Some(url) = self.latest(id).map(|exchange| exchange.request.url.clone()) else { return };
        let is_recoded = matches!(&body, Some(Body::Text(text)) if !text.is_ascii());
        // What the cache has answered is what the address gave last.
        let is_revalidated = self.requests.get(id).is_some_and(|hops| hops.is_revalidated);
        let known = self.bodies.get(&url).filter(|_| is_revalidated).cloned();
        let kept = known.or_else(|| self.keep(url, body?));
        let Some(exchange) = self.latest(id) else { return };
        let RecordedAnswer::Whole(response) = &mut exchange.answer else { return };
        match kept {
            Some(body) => response.body = body,
            // The browser has no body for an answer that had none.
            None if response.status == 204 || exchange.request.method == "HEAD" || may_lack_body(response) => {}
            None => return exchange.answer = RecordedAnswer::NotKept,
        }
        if is_recoded {
            declare_utf8(response);
        }
    }

    fn keep(&mut self, url: String, body: Body) -> Option<Arc<[u8]>> {
        let bytes = match body {
            Body::Text(text) => text.into_bytes(),
            Body::Bytes(bytes) => bytes,
        };
        if let Some(known) = self.bodies.get(&url).filter(|known| known[..] == bytes[..]) {
            return Some(known.clone());
        }
        let body: Arc<[u8]> = self.take_room(bytes.len()).then(|| bytes.into())?;
        self.bodies.insert(url, body.clone());
        Some(body)
    }

    fn on_message(&mut self, id: &RequestId, message: RecordedMessage) {
        let Some(place) = self.sockets.get(id).copied() else { return };
        let size = match &message.content {
            SocketMessage::Text(text) => text.len(),
            SocketMessage::Bytes(bytes) => bytes.len(),
        };
        if self.take_room(size + size_of::<RecordedMessage>()) {
            self.traffic.sockets[place].messages.push(message);
        } else {
            self.traffic.is_cut_short = true;
        }
    }

    pub fn into_traffic(mut self) -> Traffic {
        for Hops { places, mut cookies, .. } in self.requests.into_values() {
            for place in places {
                let RecordedAnswer::Whole(response) = &mut self.traffic.exchanges[place].answer else { continue };
                response.headers.retain(|(name, _)| !TRANSPORT_HEADERS.iter().any(|it| name.eq_ignore_ascii_case(it)));
                if let Some(own) = cookies.iter().position(|(status, _)| *status == response.status) {
                    response
                        .headers
                        .extend(cookies.remove(own).1.into_iter().map(|value| ("Set-Cookie".into(), value)));
                }
            }
        }
        self.traffic
    }
}

/// JSON is UTF-8 by itself, and a page may compare the header that it came with.
fn declare_utf8(response: &mut Response) {
    for (_, kind) in response.headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
        if !kind.contains("json") && !kind.to_lowercase().contains("utf-8") {
            *kind = format!("{}; charset=utf-8", kind.split(';').next().unwrap_or_default());
        }
    }
}

fn has_header(headers: &[(String, String)], wanted: &str, fits: impl Fn(&str) -> bool) -> bool {
    headers.iter().any(|(name, value)| name.eq_ignore_ascii_case(wanted) && fits(value))
}

/// Whether an answer says that it is empty, or is one that a page works without.
fn may_lack_body(response: &Response) -> bool {
    let is_media = |kind: &str| ["image/", "font/", "audio/", "video/"].iter().any(|start| kind.starts_with(start));
    let is_empty = has_header(&response.headers, "content-length", |length| length == "0");
    is_empty || response.status >= 400 || has_header(&response.headers, "content-type", is_media)
}

/// An answer whose body has not come. That of one which the page never reads may never come, and is not missed.
fn answer_with_head(status: u16, headers: Vec<(String, String)>) -> RecordedAnswer {
    if has_header(&headers, "content-type", |kind| kind.starts_with("text/event-stream")) {
        return RecordedAnswer::Stream { first_event: None };
    }
    // The browser gives the body from its cache, which a rehearsal does not have.
    let status = if status == 304 { 200 } else { status };
    RecordedAnswer::Whole(Response { status, headers, body: Arc::default() })
}
