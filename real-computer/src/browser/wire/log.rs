//! Every request of a case, with what became of it. `sends`, traces, evolve and the recorder all read this one list.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Instant;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{PageRequest, RequestStatus};

use crate::browser::driver::{Event, FrameId, NewRequest, RequestId, Resource};

/// Beyond either of these, the oldest requests are forgotten.
const MAX_ENTRIES: usize = 20_000;
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Log {
    entries: VecDeque<Entry>,
    /// How many have been forgotten, which is the number of the first that is left.
    forgotten: usize,
    /// The size of the bodies that are left.
    bytes: usize,
    /// The number of each request that has not ended, after its latest redirect.
    open: HashMap<RequestId, usize>,
    /// The number of each request whose body the browser has yet to tell.
    lacking_body: HashMap<RequestId, usize>,
    /// Those that were held back. The browser may tell of their start only afterwards.
    held: HashSet<RequestId>,
    /// Those that a stub has answered before the browser told of their start.
    stubbed: HashSet<RequestId>,
    /// The address of the request that a page has said it is about to make by itself.
    routine: Option<String>,
}

pub struct Entry {
    pub request: PageRequest,
    /// The frame that it is for, and what for. A message has neither.
    pub origin: Option<(FrameId, Resource)>,
    /// Whether a redirect has led to it.
    pub is_redirected: bool,
    pub began: Instant,
    /// When the last was heard of it.
    pub ended: Option<Instant>,
    /// Why it did not end well.
    pub failure: Option<String>,
}

impl Entry {
    /// Whether it may carry a value of the task, as a script or a style does not.
    pub fn is_for_content(&self) -> bool {
        let is_asset = matches!(self.origin, Some((_, Resource::Script | Resource::Stylesheet | Resource::Other)));
        !is_asset || self.request.may_write()
    }
}

impl Log {
    pub fn count(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    /// Those that are left, from a number on.
    pub fn entries_from(&self, first: usize) -> impl Iterator<Item = &Entry> {
        self.entries.iter().skip(first.saturating_sub(self.forgotten))
    }

    /// All for documents and data, and all messages, from a number on.
    pub fn requests_from(&self, first: usize) -> Result<Vec<PageRequest>, Trouble> {
        if first < self.forgotten {
            let limits = format!("{MAX_ENTRIES} requests or {} MB", MAX_BYTES >> 20);
            return Err(Trouble::Failed(format!(
                "the page has sent more than the {limits} that can be looked through"
            )));
        }
        Ok(self.entries_from(first).filter(|entry| entry.is_for_content()).map(|it| it.request.clone()).collect())
    }

    pub fn lacks_a_body(&self) -> bool {
        self.lacking_body.values().any(|number| self.entry(*number).is_some_and(|it| it.began.elapsed().as_secs() < 2))
    }

    pub fn entry(&self, number: usize) -> Option<&Entry> {
        self.entries.get(number.checked_sub(self.forgotten)?)
    }

    pub fn was_held(&self, id: &RequestId) -> bool {
        self.held.contains(id)
    }

    pub fn note_routine(&mut self, url: String) {
        self.routine = Some(url);
    }

    /// Takes in an event, and gives the numbers of the requests that it has added or changed.
    pub fn on_event(&mut self, event: &Event) -> Vec<usize> {
        let changed = match event {
            Event::RequestStarted(request) => return self.on_started(request),
            Event::RequestBody { request, body } => {
                let number = self.lacking_body.remove(request);
                self.bytes += body.as_ref().map_or(0, String::len);
                self.change(number, |entry| {
                    entry.request.body = body.clone().unwrap_or_default();
                    entry.request.is_body_unknown = body.is_none();
                })
            }
            Event::OfWorker(event) => return self.on_event(event),
            Event::ResponseReceived { request, status } => self.change(self.open.get(request).copied(), |entry| {
                entry.request.status = RequestStatus::Answered(*status);
                entry.ended = Some(Instant::now());
            }),
            Event::RequestFinished { request } => {
                let number = self.open.remove(request);
                self.change(number, |entry| entry.ended = Some(Instant::now()));
                None
            }
            Event::RequestFailed { request, failure, canceled } => {
                let number = self.open.remove(request);
                self.change(number, |entry| {
                    let is_answered = entry.request.status != RequestStatus::Open;
                    // A browser gives up a body that nobody reads, often much later.
                    if is_answered && *canceled {
                        return;
                    }
                    entry.failure = Some(if *canceled { "canceled".into() } else { failure.to_string() });
                    entry.ended = Some(Instant::now());
                    if !is_answered {
                        entry.request.status = RequestStatus::Failed;
                    }
                })
            }
            _ => None,
        };
        changed.into_iter().collect()
    }

    fn on_started(&mut self, new: &NewRequest) -> Vec<usize> {
        let earlier = self.open.remove(&new.id);
        let redirected = self.change(earlier, |entry| {
            entry.request.status = new.redirected_with.map_or(RequestStatus::Failed, RequestStatus::Answered);
            entry.ended = Some(Instant::now());
        });
        let is_noise = new.url.starts_with("data:") || new.url.ends_with("/favicon.ico");
        if is_noise || self.held.contains(&new.id) {
            return redirected.into_iter().collect();
        }
        let request = PageRequest {
            body: new.body.clone().unwrap_or_default(),
            is_for_page: new.resource == Resource::Document,
            is_stubbed: self.stubbed.remove(&new.id),
            is_routine: self.routine.take_if(|url| *url == new.url).is_some() || new.resource == Resource::Beacon,
            ..PageRequest::new(&new.method, &new.url)
        };
        let number = self.add(request, Some((new.frame.clone(), new.resource)));
        self.change(Some(number), |entry| entry.is_redirected = redirected.is_some());
        self.open.insert(new.id.clone(), number);
        if new.body.is_none() {
            self.lacking_body.insert(new.id.clone(), number);
        }
        redirected.into_iter().chain([number]).collect()
    }

    /// Notes that a request is not sent, whether the browser has told of its start or not.
    pub fn note_held(&mut self, id: RequestId, request: PageRequest) {
        let held = PageRequest { held_back: true, status: RequestStatus::Failed, ..request };
        let begun = self.open.get(&id).copied();
        let is_begun = begun.and_then(|number| self.entry(number)).is_some_and(|entry| entry.request.url == held.url);
        if is_begun {
            self.change(begun, |entry| {
                entry.request.held_back = true;
                entry.request.status = RequestStatus::Failed;
            });
        } else {
            self.add(held, None);
        }
        self.held.insert(id);
    }

    /// Notes that a stub answers a request, whether the browser has told of its start or not.
    pub fn note_stubbed(&mut self, id: &RequestId) {
        let begun = self.open.get(id).copied();
        if self.change(begun, |entry| entry.request.is_stubbed = true).is_none() {
            self.stubbed.insert(id.clone());
        }
    }

    /// Gives its number.
    pub fn add(&mut self, request: PageRequest, origin: Option<(FrameId, Resource)>) -> usize {
        let number = self.count();
        self.bytes += request.body.len();
        let request = PageRequest { number, ..request };
        let began = Instant::now();
        self.entries.push_back(Entry { request, origin, is_redirected: false, began, ended: None, failure: None });
        while self.entries.len() > 1 && (self.entries.len() > MAX_ENTRIES || self.bytes > MAX_BYTES) {
            let size = self.entries.pop_front().map_or(0, |oldest| oldest.request.body.len());
            self.bytes = self.bytes.saturating_sub(size);
            self.forgotten += 1;
        }
        number
    }

    /// Changes the entry with that number, if it is there, and gives the number back.
    fn change(&mut self, number: Option<usize>, change: impl FnOnce(&mut Entry)) -> Option<usize> {
        change(self.entries.get_mut(number?.checked_sub(self.forgotten)?)?);
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_forgotten_is_refused_and_not_left_out() {
        let mut log = Log::default();
        for _ in 0..=MAX_ENTRIES {
            log.add(PageRequest::message("ws://app"), None);
        }
        assert!(log.requests_from(0).is_err());
        assert_eq!(log.requests_from(MAX_ENTRIES).unwrap()[0].number, MAX_ENTRIES);
    }
}
