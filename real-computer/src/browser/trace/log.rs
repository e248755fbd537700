//! The requests and messages of a traced case.

use std::collections::HashMap;
use std::time::Instant;

use teachreplay_engine::computer::trace::{TracedMessage, TracedRequest};

use super::assets::UsedAsset;
use crate::browser::driver::{Event, NewRequest, RequestId, Resource};
use crate::browser::session::is_blank_page;
use crate::browser::state::MAX_NOTES;

const MAX_REQUESTS: usize = 2000;
/// A longer text is left out and not cut, since the half of a secret could not be masked.
const MAX_TEXT: usize = 8000;

pub(super) struct Log {
    began: Instant,
    pub requests: Vec<TracedRequest>,
    /// Where in `requests` each one stands, after its latest redirect.
    places: HashMap<RequestId, usize>,
    pub messages: Vec<TracedMessage>,
    pub assets: Vec<UsedAsset>,
}

impl Log {
    pub fn new() -> Self {
        let began = Instant::now();
        Self { began, requests: Vec::new(), places: HashMap::new(), messages: Vec::new(), assets: Vec::new() }
    }

    pub fn now_ms(&self) -> u64 {
        self.began.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
    }

    pub fn on_event(&mut self, event: &Event) {
        match event {
            Event::RequestStarted(request) => self.on_request_started(request),
            Event::ResponseReceived { request, status } => self.update(request, |it| it.status = Some(*status)),
            Event::RequestFinished { request } => self.update(request, |_| {}),
            // A browser gives up a body that nobody reads, often much later.
            Event::RequestFailed { request, canceled: true, .. } if self.is_answered(request) => {}
            Event::RequestFailed { request, failure, canceled } => {
                let why = if *canceled { "canceled".into() } else { failure.to_string() };
                self.update(request, |it| it.failure = Some(why));
            }
            Event::ConsoleError { text } => self.add_message(text, false),
            Event::DialogOpened { dialog, .. } => self.add_message(&dialog.message, true),
            _ => {}
        }
    }

    fn on_request_started(&mut self, request: &NewRequest) {
        self.update(&request.id, |redirected| redirected.status = request.redirected_with);
        self.places.remove(&request.id);
        let is_noise = request.url.starts_with("data:") || request.url.ends_with("/favicon.ico");
        if is_noise || self.requests.len() >= MAX_REQUESTS || is_blank_page(&request.url) {
            return;
        }
        let mut traced = TracedRequest::default();
        traced.method.clone_from(&request.method);
        traced.url = if request.url.len() > MAX_TEXT { "[a long address]".into() } else { request.url.clone() };
        traced.kind = kind_of(request.resource).into();
        traced.started_ms = self.now_ms();
        self.places.insert(request.id.clone(), self.requests.len());
        self.requests.push(traced);

        let is_style_sheet = request.resource == Resource::Stylesheet;
        let is_asset = is_style_sheet || matches!(request.resource, Resource::Image | Resource::Font);
        if is_asset && request.redirected_with.is_none() {
            self.assets.push(UsedAsset { frame: request.frame.clone(), url: request.url.clone(), is_style_sheet });
        }
    }

    fn is_answered(&self, id: &RequestId) -> bool {
        self.places.get(id).is_some_and(|place| self.requests[*place].status.is_some())
    }

    fn update(&mut self, id: &RequestId, change: impl FnOnce(&mut TracedRequest)) {
        let now = self.now_ms();
        if let Some(place) = self.places.get(id) {
            let request = &mut self.requests[*place];
            request.ended_ms = Some(now);
            change(request);
        }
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
