//! The requests and messages of a traced case.

use std::time::Instant;

use teachreplay_engine::computer::trace::{TracedMessage, TracedRequest};

use teachreplay_engine::computer::RequestStatus;

use super::assets::UsedAsset;
use crate::browser::driver::{Event, FrameId, Resource};
use crate::browser::session::is_blank_page;
use crate::browser::state::MAX_NOTES;
use crate::browser::wire;

const MAX_REQUESTS: usize = 2000;
/// A longer text is left out and not cut, since the half of a secret could not be masked.
const MAX_TEXT: usize = 8000;

pub(super) struct Log {
    began: Instant,
    /// The number of the case's first request on the wire.
    first_request: usize,
    pub messages: Vec<TracedMessage>,
}

impl Log {
    pub fn beginning_after(requests: usize) -> Self {
        Self { began: Instant::now(), first_request: requests, messages: Vec::new() }
    }

    pub fn now_ms(&self) -> u64 {
        self.ms_at(Instant::now())
    }

    fn ms_at(&self, time: Instant) -> u64 {
        time.saturating_duration_since(self.began).as_millis().try_into().unwrap_or(u64::MAX)
    }

    pub fn on_event(&mut self, event: &Event) {
        match event {
            Event::ConsoleError { text, .. } => self.add_message(text, false),
            Event::DialogOpened { dialog, .. } => self.add_message(&dialog.message, true),
            _ => {}
        }
    }

    /// The requests that a trace has, each with its frame and what it was for.
    fn entries<'a>(&self, wire: &'a wire::Log) -> impl Iterator<Item = (&'a wire::Entry, &'a FrameId, Resource)> {
        let entries = wire.entries_from(self.first_request).filter(|entry| !is_blank_page(&entry.request.url));
        let with_origin = entries.filter_map(|entry| entry.origin.as_ref().map(|(frame, kind)| (entry, frame, *kind)));
        with_origin.take(MAX_REQUESTS)
    }

    pub fn requests(&self, wire: &wire::Log) -> Vec<TracedRequest> {
        let traced = |(entry, _, resource): (&wire::Entry, _, _)| {
            let request = &entry.request;
            TracedRequest {
                method: request.method.clone(),
                url: if request.url.len() > MAX_TEXT { "[a long address]".into() } else { request.url.clone() },
                body: request.body_in_words(),
                kind: kind_of(resource).into(),
                status: if let RequestStatus::Answered(status) = request.status { Some(status) } else { None },
                failure: entry.failure.clone(),
                started_ms: self.ms_at(entry.began),
                ended_ms: entry.ended.map(|time| self.ms_at(time)),
            }
        };
        self.entries(wire).map(traced).collect()
    }

    pub fn assets(&self, wire: &wire::Log) -> Vec<UsedAsset> {
        let mut assets = Vec::new();
        for (entry, frame, resource) in self.entries(wire).filter(|(entry, ..)| !entry.is_redirected) {
            let is_style_sheet = resource == Resource::Stylesheet;
            if is_style_sheet || matches!(resource, Resource::Image | Resource::Font) {
                assets.push(UsedAsset { frame: frame.clone(), url: entry.request.url.clone(), is_style_sheet });
            }
        }
        assets
    }

    fn add_message(&mut self, text: &str, is_dialog: bool) {
        if self.messages.len() < MAX_NOTES {
            let message = TracedMessage {
                text: if text.len() > MAX_TEXT { "[a long message]".into() } else { text.into() },
                is_dialog,
                at_ms: self.now_ms(),
            };
            self.messages.push(message);
        }
    }
}

fn kind_of(resource: Resource) -> &'static str {
    match resource {
        Resource::Document => "document",
        Resource::Script => "script",
        Resource::Stylesheet => "style",
        Resource::Image => "image",
        Resource::Font => "font",
        Resource::Fetch | Resource::XmlHttpRequest => "fetch",
        Resource::Beacon => "beacon",
        Resource::Other => "other",
    }
}
