//! Answers a page from the traffic of the demonstration.
//!
//! The same address has had many answers: a list before a delete, and after it. So the playback keeps a time in the
//! recording, which each step and each write moves on, and gives the answer that the app gave then.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use teachreplay_engine::computer::recording::{Exchange, RecordedAnswer, Traffic};
use teachreplay_engine::computer::{
    Handling, PageRequest, RequestHandler, Response, SocketEvent, SocketId, SocketMessage,
};

use super::sockets::Sockets;
use super::tokens::Tokens;
use crate::writes::{Comparer, common_route};

/// An answer that took longer than this, and came during a later step, is that of a long poll.
const LONG_POLL: Duration = Duration::from_secs(2);

/// A request for which the recording has no answer of its own.
#[derive(Clone)]
pub(super) struct Stray {
    pub request: PageRequest,
    /// Whether the page got the answer to a like request. If not, it was held.
    pub is_answered: bool,
}

/// The handler of one replay.
pub(super) struct Playback(Mutex<State>);

pub(super) struct State {
    traffic: Arc<Traffic>,
    comparer: Comparer,
    /// The places of the exchanges on each route.
    by_route: HashMap<String, Vec<usize>>,
    played: Vec<bool>,
    /// The time in the recording of the step that has acted last.
    step: Range<Duration>,
    /// The time of that step, or of its latest write.
    now: Duration,
    tokens: Tokens,
    sockets: Sockets,
    /// How long the app took over the answers of that step, and when it gave the last.
    waited: (Duration, Duration),
    pub strays: Vec<Stray>,
    /// What the page has asked for that the recording could not keep.
    lacking: Option<String>,
    /// The streams that the page has opened, each with the time of its first event.
    streams: Vec<(String, Duration)>,
    /// Whether it is known which ids the page makes up, so that any other names another record.
    knows_ids: bool,
}

impl Playback {
    /// It begins at the time of what was replayed before the teacher took over.
    pub fn new(traffic: Arc<Traffic>, comparer: Comparer, taught_from: Duration, knows_ids: bool) -> Self {
        let mut by_route: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, exchange) in traffic.exchanges.iter().enumerate() {
            by_route.entry(comparer.route_of(&exchange.request)).or_default().push(place);
        }
        Self(Mutex::new(State {
            played: vec![false; traffic.exchanges.len()],
            traffic,
            comparer,
            by_route,
            step: Duration::ZERO..taught_from,
            now: Duration::ZERO,
            tokens: Tokens::default(),
            sockets: Sockets::default(),
            waited: Default::default(),
            strays: Vec::new(),
            lacking: None,
            streams: Vec::new(),
            knows_ids,
        }))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }
}

impl RequestHandler for Playback {
    fn handle(&self, request: &PageRequest) -> Handling {
        self.state().handle(request)
    }

    fn on_socket(&self, socket: SocketId, event: SocketEvent) {
        let state = &mut *self.state();
        match event {
            SocketEvent::Opened(url) => state.sockets.open(socket, &url, &state.traffic, &state.comparer, &state.step),
            SocketEvent::Sent(text) => {
                let said = PageRequest::message("ws://socket").with_body(text);
                let heard = state.sockets.hear(socket, &said, &state.traffic, &state.comparer, &state.step);
                match heard {
                    Some(recorded) => state.tokens.learn(&recorded, &said, &state.comparer),
                    None => state.strays.push(Stray { request: said, is_answered: true }),
                }
            }
        }
    }

    fn due_messages(&self) -> Vec<(SocketId, SocketMessage)> {
        let state = &mut *self.state();
        let until = state.next_write().unwrap_or(state.step.end);
        let mut due = state.sockets.take_due(&state.traffic, state.step.start..until);
        for (_, message) in &mut due {
            if let SocketMessage::Text(text) = message {
                *text = state.tokens.put_into(text);
            }
        }
        due
    }
}

impl State {
    /// Goes on to the step that the teacher took during this time. Gives how long the app took over the last one.
    pub fn go_to(&mut self, step: Range<Duration>) -> Duration {
        let (sum, last) = std::mem::take(&mut self.waited);
        let waited = sum.min(last.saturating_sub(self.step.start));
        self.now = self.now.max(step.start);
        self.step = step;
        waited
    }

    /// What the page should have had by now, and the recording cannot give.
    pub fn gap(&self) -> Option<String> {
        if self.traffic.is_cut_short {
            return Some("the demonstration had more traffic than is kept".into());
        }
        if let Some((route, _)) = self.streams.iter().find(|(_, first_event)| *first_event < self.step.end) {
            return Some(format!("{route} is a stream, which is not recorded"));
        }
        self.lacking.clone().or_else(|| self.sockets.gap(&self.traffic, self.step.end))
    }

    /// The time of this step's first write, while that has not been sent. What a socket said after it has to wait.
    fn next_write(&self) -> Option<Duration> {
        let exchanges = self.traffic.exchanges.iter().zip(&self.played);
        let writes: Vec<_> =
            exchanges.filter(|(it, _)| it.request.may_write() && self.step.contains(&it.began)).collect();
        let first = writes.first().filter(|_| writes.iter().all(|(_, played)| !**played));
        first.map(|(exchange, _)| exchange.began)
    }

    fn handle(&mut self, request: &PageRequest) -> Handling {
        let Some((place, is_same)) = self.find(request) else {
            self.strays.push(Stray { request: request.clone(), is_answered: false });
            return Handling::Hold;
        };
        let traffic = self.traffic.clone();
        let exchange = &traffic.exchanges[place];
        let took = exchange.ended.map_or(Duration::MAX, |ended| ended.saturating_sub(exchange.began));
        let is_open = exchange.began < self.step.end && exchange.ended.is_none_or(|ended| ended >= self.step.end);
        if is_open && took > LONG_POLL && is_same && !request.is_for_page {
            return Handling::Wait;
        }
        if is_same {
            self.tokens.learn(&exchange.request, request, &self.comparer);
        } else {
            self.strays.push(Stray { request: request.clone(), is_answered: true });
        }
        if !std::mem::replace(&mut self.played[place], true) && self.step.contains(&exchange.began) {
            if let Some(ended) = exchange.ended {
                self.waited = (self.waited.0 + took, self.waited.1.max(ended));
            }
            if request.may_write() {
                self.now = self.now.max(exchange.began);
            }
        }
        match &exchange.answer {
            RecordedAnswer::Whole(response) => Handling::Answer(self.with_tokens(response)),
            RecordedAnswer::None => Handling::Hold,
            RecordedAnswer::Stream { first_event } => {
                self.streams.extend(first_event.map(|time| (request.route(), time)));
                Handling::Wait
            }
            RecordedAnswer::NotKept => {
                self.lacking.get_or_insert(format!("the answer to {} could not be kept", request.route()));
                Handling::Hold
            }
        }
    }

    fn with_tokens(&self, response: &Response) -> Response {
        let mut response = response.clone();
        if self.tokens.is_empty() {
            return response;
        }
        if let Ok(text) = std::str::from_utf8(&response.body) {
            response.body = self.tokens.put_into(text).into_bytes().into();
        }
        for (_, value) in &mut response.headers {
            *value = self.tokens.put_into(value);
        }
        response
    }

    /// The place of the exchange that answers a request, and whether it is the same one but for tokens and times.
    fn find(&self, request: &PageRequest) -> Option<(usize, bool)> {
        let route = self.comparer.route_of(request);
        let Some(on_route) = self.by_route.get(&route) else {
            return self.due_write_beside(&route).map(|place| (place, false));
        };
        let recorded = |place: &usize| &self.traffic.exchanges[*place].request;
        let mut same: Vec<usize> = on_route.clone();
        same.retain(|place| recorded(place).url == request.url && recorded(place).body == request.body);
        if !same.is_empty() {
            return Some((self.choose(same)?, true));
        }
        let shape = self.comparer.shape_of(request);
        let shapes: Vec<_> = on_route.iter().map(|place| (*place, self.comparer.shape_of(recorded(place)))).collect();
        let same: Vec<usize> = shapes.iter().filter(|(_, other)| *other == shape).map(|(place, _)| *place).collect();
        if !same.is_empty() {
            let place = self.choose(same)?;
            let may_differ = self.knows_ids && request.may_write();
            return Some((place, !may_differ || self.comparer.other_ids(recorded(&place), request).is_empty()));
        }
        if request.is_for_page && !request.may_write() {
            // A page with another query is another page, unless this very step went there. A number names a record.
            let is_same_record = |fields: &[(String, String)]| {
                let mut numbers = shape.fields.iter().filter(|(_, value)| value.parse::<u64>().is_ok());
                numbers.all(|number| fields.contains(number) || fields.iter().all(|(name, _)| *name != number.0))
            };
            let is_due = |place: usize| !self.played[place] && self.step.contains(&self.traffic.exchanges[place].began);
            let due = shapes.iter().find(|(place, other)| is_due(*place) && is_same_record(&other.fields));
            return due.map(|(place, _)| (*place, false));
        }
        let likeness = |fields: &[(String, String)]| {
            let same_names = fields.iter().filter(|(name, _)| shape.fields.iter().any(|(own, _)| own == name));
            same_names.count() + fields.iter().filter(|field| shape.fields.contains(field)).count()
        };
        let best = shapes.iter().map(|(_, other)| likeness(&other.fields)).max()?;
        let mut alike: Vec<usize> =
            shapes.iter().filter(|(_, it)| likeness(&it.fields) == best).map(|it| it.0).collect();
        // Of the searches that went out as a person typed, the last is the one for the whole text.
        if let Some(last) = alike.iter().rposition(|place| self.traffic.exchanges[*place].began < self.step.end) {
            alike = vec![alike[last]];
        }
        Some((self.choose(alike)?, false))
    }

    /// The write of this step whose path differs from `route` in one part, which may be an id that the page made up.
    fn due_write_beside(&self, route: &str) -> Option<usize> {
        let mut exchanges = self.traffic.exchanges.iter().zip(&self.played);
        exchanges.position(|(exchange, is_played)| {
            let is_due = !is_played && exchange.request.may_write() && self.step.contains(&exchange.began);
            is_due && common_route(&self.comparer.route_of(&exchange.request), route).is_some()
        })
    }

    /// Of several exchanges, in order: the next one of this step, or else the latest so far, or else the first to come.
    fn choose(&self, mut places: Vec<usize>) -> Option<usize> {
        let exchange = |place: &usize| -> &Exchange { &self.traffic.exchanges[*place] };
        let is_of_use = |place: &usize| match exchange(place).answer {
            RecordedAnswer::Whole(_) | RecordedAnswer::Stream { .. } => true,
            RecordedAnswer::None => exchange(place).ended.is_none() && exchange(place).began >= self.now,
            RecordedAnswer::NotKept => false,
        };
        if places.iter().any(is_of_use) {
            places.retain(is_of_use);
        }
        let so_far = || places.iter().filter(|place| exchange(place).began < self.step.end);
        let next = so_far().find(|place| !self.played[**place] && exchange(place).began >= self.now);
        next.or(so_far().next_back()).or(places.first()).copied()
    }
}
