//! Follows which requests are open, and which frame is loading. `wire/` notes them, and decides how they go on.

use std::time::{Duration, Instant};

use super::driver::{Commit, NewRequest, PauseId, RequestId, Resource, Resume};
use super::running::Browser;
use super::state::{Frame, Request, State};
use super::wire::origin_of;
use crate::browser::driver::LoadFailure;

/// A request that may write counts as the case's own if it begins within this time of an action.
const AFTER_ACTION: Duration = Duration::from_secs(1);

/// A long poll begins right after the page has announced it. A later request to its address is another one.
const AFTER_ANNOUNCEMENT: Duration = Duration::from_millis(100);

/// The browser remembers a password that stands in an address.
fn has_login(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| !url.username().is_empty())
}

impl Browser {
    pub(super) fn on_request_started(&mut self, request: NewRequest) {
        if request.url.starts_with("data:") || request.url.ends_with("/favicon.ico") {
            return;
        }
        self.wire.note_started(&request);
        let NewRequest { id, frame, navigation, resource, method, url, .. } = request;
        let state = &mut self.state;
        if resource == Resource::Document
            && let Some(frame) = state.frames.get_mut(&frame)
        {
            frame.fetching = Some(id.clone());
            frame.announced = None;
            frame.loaded = None;
        }
        state.action.requested |= match resource {
            Resource::Fetch | Resource::XmlHttpRequest | Resource::Beacon | Resource::Document => {
                state.action.from_rest
            }
            // No hook sees `import()`, and a page that is left alone loads no more scripts.
            Resource::Script => state.action.none_open,
            Resource::Stylesheet | Resource::Image | Resource::Font | Resource::Other => false,
        };
        state.case.needs_new_context |= has_login(&url);

        let follows_action = state.action.began.is_some_and(|at| at.elapsed() < AFTER_ACTION);
        let before_redirect = state.requests.get(&id);
        let announced = state.case.next_long_poll.take_if(|(address, _)| *address == url);
        let is_long_poll = announced.is_some_and(|(_, at)| at.elapsed() < AFTER_ANNOUNCEMENT);
        let only_reads = method == "GET" || method == "HEAD";
        let may_write = !only_reads || before_redirect.is_some_and(|first| first.may_write);
        let writes = (may_write && !is_long_poll && (follows_action || resource == Resource::Beacon))
            || before_redirect.is_some_and(|first| first.writes);
        let began = Instant::now();
        state.requests.insert(id, Request { frame, navigation, resource, method, url, began, may_write, writes });
    }

    pub(super) fn on_response(&mut self, id: &RequestId, status: u16) {
        if let Some(frame) = self.state.frame_fetching(id) {
            frame.loaded = Some(Ok(status));
        }
        let Some(request) = self.state.requests.get(id) else { return };
        if status >= 400 {
            self.wire.note_failure(request, &format!("status {status}"));
        }
        self.wire.note_answer(request, status >= 500, &self.settings);
        // A body that nobody reads may never be reported as finished; one that is read, the hooks follow.
        if request.may_outlive_page() {
            self.end_request(id);
        }
    }

    pub(super) fn on_request_failed(&mut self, id: &RequestId, failure: LoadFailure, canceled: bool) {
        let state = &mut self.state;
        let Some(request) = state.requests.get(id) else { return };
        // An error from another origin seldom has the headers by which the browser would let it through.
        if !canceled && !self.wire.log.was_held(id) {
            self.wire.note_answer(request, true, &self.settings);
        }
        let page_is_left = state.frames.get(&request.frame).is_some_and(|frame| frame.fetching.is_some());
        if canceled && page_is_left && request.resource != Resource::Document {
            return self.abandon(id);
        }
        if !canceled {
            self.wire.note_failure(request, &failure.to_string());
        }
        if let Some(frame) = state.frame_fetching(id) {
            frame.loaded.get_or_insert(Err(failure));
            // Any other failure goes on to an error page.
            if canceled {
                frame.fetching = None;
            }
        }
        self.end_request(id);
    }

    pub(super) fn end_request(&mut self, id: &RequestId) {
        let state = &mut self.state;
        let Some(request) = state.requests.remove(id) else { return };
        state.may_have_changed = true;
        // The scripts of a page that is still being read have run by the time it counts as loaded.
        let is_being_read = state.frames.get(&request.frame).is_some_and(|it| !it.parsed && it.parent.is_none());
        if request.resource == Resource::Script && !is_being_read {
            state.case.script_arrived = Some(Instant::now());
        }
    }

    /// Abandons the requests of the documents that a new one replaces.
    pub(super) fn abandon_requests_before(&mut self, commit: &Commit) {
        let frames = self.state.subtree(&commit.frame);
        let is_old = |request: &Request| frames.contains(&request.frame) && request.navigation != commit.navigation;
        let old: Vec<_> = self.state.requests.iter().filter(|(_, it)| is_old(it)).map(|(id, _)| id.clone()).collect();
        for id in old {
            self.abandon(&id);
        }
    }

    /// Takes in that a request's page is gone. The browser reports no more of it, but the app may still be at work on it.
    fn abandon(&mut self, id: &RequestId) {
        let Some(request) = self.state.requests.remove(id) else { return };
        self.state.may_have_changed = true;
        self.state.case.needs_new_context |= request.may_outlive_page();
        let to_the_app = origin_of(request.address()).is_some_and(|origin| self.state.case.origins.contains(&origin));
        if !to_the_app || !self.wire.is_awaited_write(&request) {
            return;
        }
        if self.wire.note_written_on_leaving(&request) {
            self.driver.intercept(self.wire.interception(&self.settings));
        }
        self.state.abandoned.insert(id.clone(), request.began);
    }

    /// The app has answered, and so has done its writing.
    pub(super) fn on_response_paused(&mut self, pause: &PauseId, id: &RequestId) {
        if self.state.abandoned.remove(id).is_some() {
            self.state.may_have_changed = true;
        }
        if let Some(request) = self.state.requests.get_mut(id) {
            request.may_write = false;
        }
        self.driver.resume(pause, Resume::Unchanged);
    }
}

impl State {
    /// A worker's own requests are not followed to their end, so one for data may bring a cookie at any time.
    pub(super) fn on_worker_requested(&mut self, resource: Resource, url: &str) {
        let is_for_data = matches!(resource, Resource::Fetch | Resource::XmlHttpRequest | Resource::Beacon);
        self.case.needs_new_context |= is_for_data || has_login(url);
    }

    /// The frame whose next document a request is for.
    fn frame_fetching(&mut self, id: &RequestId) -> Option<&mut Frame> {
        let frame = self.frames.get_mut(&self.requests.get(id)?.frame)?;
        (frame.fetching.as_ref() == Some(id)).then_some(frame)
    }
}
