//! Follows requests, and adds the suite's headers and login to those that go to the app.

use std::time::{Duration, Instant};

use teachreplay_engine::computer::{Busy, LoadFailure, PageRequest};

use super::driver::{Commit, Interception, NewRequest, PauseId, RequestId, Requests, Resource, Resume};
use super::running::Browser;
use super::session::BLANK_PATH;
use super::state::{Frame, MAX_NOTES, Request, State};

/// A request that may write counts as the case's own if it begins within this time of an action.
const AFTER_ACTION: Duration = Duration::from_secs(1);

/// A path that comes twice among this many requests of scripts is being polled.
const POLL_MEMORY: usize = 8;

fn origin_of(url: &str) -> Option<String> {
    let origin = url::Url::parse(url).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

/// Whether `url` is on the app's host or beside it, as `api.example.com:8443` is for `app.example.com`.
fn is_on_site(app_url: &str, url: &str) -> bool {
    let host_of = |url: &str| {
        let host = url::Url::parse(url).ok()?.host_str()?.to_owned();
        Some(if host == "127.0.0.1" { "localhost".into() } else { host })
    };
    let (Some(app), Some(host)) = (host_of(app_url), host_of(url)) else { return false };
    let site = app.split_once('.').map(|(_, parent)| parent).filter(|parent| parent.contains('.')).unwrap_or(&app);
    host == site || host.ends_with(&format!(".{site}"))
}

fn path_of(url: &str) -> String {
    url::Url::parse(url).map(|url| url.path().into()).unwrap_or_default()
}

/// The browser remembers a password that stands in an address.
fn has_login(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| !url.username().is_empty())
}

impl Browser {
    pub(super) fn on_request_started(&mut self, request: NewRequest) {
        let NewRequest { id, frame, navigation, resource, method, url, body, .. } = request;
        if url.starts_with("data:") || url.ends_with("/favicon.ico") {
            return;
        }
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
        let is_asset = matches!(resource, Resource::Script | Resource::Stylesheet | Resource::Other);
        let noted = PageRequest::new(&method, &url).with_body(body);
        // A page that reads much must not crowd out a write.
        let room = if noted.may_write() { 2 * MAX_NOTES } else { MAX_NOTES };
        if !is_asset && !state.case.held_ids.contains(&id) && state.case.requests.len() < room {
            state.case.requests.push(noted);
        }
        if matches!(resource, Resource::Fetch | Resource::XmlHttpRequest) {
            state.case.latest_reads.push_back(path_of(&url));
            if state.case.latest_reads.len() > POLL_MEMORY {
                state.case.latest_reads.pop_front();
            }
        }
        state.case.needs_new_context |= has_login(&url);

        let follows_action = state.action.began.is_some_and(|at| at.elapsed() < AFTER_ACTION);
        let before_redirect = state.requests.get(&id);
        let only_reads = method == "GET" || method == "HEAD";
        let may_write = !only_reads || before_redirect.is_some_and(|first| first.may_write);
        let writes = (may_write && (follows_action || resource == Resource::Beacon))
            || before_redirect.is_some_and(|first| first.writes);
        let began = Instant::now();
        state.requests.insert(id, Request { frame, navigation, resource, method, url, began, may_write, writes });
    }

    pub(super) fn on_response(&mut self, id: &RequestId, status: u16) {
        if let Some(frame) = self.state.frame_fetching(id) {
            frame.loaded = Some(Ok(status));
        }
        if status >= 400 {
            self.state.note_failure(id, &format!("status {status}"));
        }
        self.note_answer(id, status >= 500);
        // A body that nobody reads may never be reported as finished; one that is read, the hooks follow.
        if self.state.requests.get(id).is_some_and(Request::may_outlive_page) {
            self.end_request(id);
        }
    }

    fn note_answer(&mut self, id: &RequestId, is_server_error: bool) {
        let Some(request) = self.state.requests.get(id).filter(|it| self.is_content_of_app(it)) else { return };
        let route = request.route();
        if is_server_error {
            self.state.case.server_errors.insert(route, Instant::now());
        } else {
            self.state.case.server_errors.remove(&route);
        }
    }

    /// Whether it is for data or a frame, from the app's site.
    fn is_content_of_app(&self, request: &Request) -> bool {
        let is_content = matches!(request.resource, Resource::Fetch | Resource::XmlHttpRequest | Resource::Document);
        is_content && self.settings.app_url.as_deref().is_none_or(|app| is_on_site(app, &request.url))
    }

    /// Without an app, any address counts as the app's.
    fn goes_to_app(&self, url: &str) -> bool {
        self.settings.app_url.as_deref().and_then(origin_of).is_none_or(|app| Some(app) == origin_of(url))
    }

    pub(super) fn on_request_failed(&mut self, id: &RequestId, failure: LoadFailure, canceled: bool) {
        // An error from another origin seldom has the headers by which the browser would let it through.
        if !canceled && !self.state.case.held_ids.contains(id) {
            self.note_answer(id, true);
        }
        let state = &mut self.state;
        let Some(request) = state.requests.get(id) else { return };
        let page_is_left = state.frames.get(&request.frame).is_some_and(|frame| frame.fetching.is_some());
        if canceled && page_is_left && request.resource != Resource::Document {
            return self.abandon(id);
        }
        if !canceled {
            state.note_failure(id, &failure.to_string());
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
        if !request.may_write || !to_the_app || self.long_polls.contains(&request.route()) {
            return;
        }
        // The answer to the next such request is intercepted, and so its end is known.
        if self.written_on_leaving.insert(request.address().into()) {
            self.driver.intercept(self.interception());
        }
        self.state.abandoned.insert(id.clone(), request.began);
    }

    /// Whether the suite has requests changed on their way.
    pub(super) fn changes_requests(&self) -> bool {
        !self.settings.headers.is_empty() || self.settings.basic_auth.is_some()
    }

    pub(super) fn interception(&self) -> Interception {
        let requests = match self.settings.app_url.as_deref().and_then(origin_of) {
            _ if self.judges_requests() => Requests::All,
            _ if !self.changes_requests() => Requests::None,
            Some(origin) => Requests::ToOrigin(origin),
            None => Requests::All,
        };
        Interception { requests, responses: self.written_on_leaving.iter().cloned().collect() }
    }

    pub(super) fn on_request_paused(
        &mut self,
        pause: &PauseId,
        id: RequestId,
        request: PageRequest,
        mut headers: Vec<(String, String)>,
    ) {
        if request.url.ends_with(BLANK_PATH) {
            return self.driver.resume(pause, Resume::WithEmptyPage);
        }
        if self.is_to_be_held(&request) {
            self.state.case.held_ids.insert(id);
            self.note_held(request);
            return self.driver.resume(pause, Resume::Never);
        }
        if self.settings.headers.is_empty() || !self.goes_to_app(&request.url) {
            return self.driver.resume(pause, Resume::Unchanged);
        }
        let from_suite = &self.settings.headers;
        headers.retain(|(name, _)| !from_suite.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        headers.extend(from_suite.iter().cloned());
        self.driver.resume(pause, Resume::WithHeaders(headers));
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

    pub(super) fn on_login_required(&mut self, pause: &PauseId, url: &str) {
        // A login that was refused would be refused for ever.
        let is_first_try = self.state.case.logins_tried.insert(pause.clone());
        let how = match &self.settings.basic_auth {
            Some((user, password)) if is_first_try && self.goes_to_app(url) => Resume::WithLogin { user, password },
            _ => Resume::WithoutLogin,
        };
        self.driver.resume(pause, how);
    }
}

impl State {
    /// A worker's own requests are not followed to their end, so one for data may bring a cookie at any time.
    pub(super) fn on_worker_requested(&mut self, resource: Resource, url: &str) {
        let is_for_data = matches!(resource, Resource::Fetch | Resource::XmlHttpRequest | Resource::Beacon);
        self.case.needs_new_context |= is_for_data || has_login(url);
    }

    /// What the case's requests say of why its page is not idle.
    pub(super) fn busy_with(&self) -> Busy {
        let mut latest = self.case.latest_reads.iter();
        if let Some(last) = latest.next_back()
            && latest.any(|earlier| earlier == last)
        {
            return Busy::Polling(last.clone());
        }
        let oldest = self.requests.values().min_by_key(|request| request.began);
        oldest.map_or(Busy::Other, |request| Busy::OpenRequest(path_of(&request.url)))
    }

    /// The frame whose next document a request is for.
    fn frame_fetching(&mut self, id: &RequestId) -> Option<&mut Frame> {
        let frame = self.frames.get_mut(&self.requests.get(id)?.frame)?;
        (frame.fetching.as_ref() == Some(id)).then_some(frame)
    }

    fn note_failure(&mut self, id: &RequestId, why: &str) {
        if let Some(request) = self.requests.get(id)
            && self.case.failed_requests.len() < MAX_NOTES
        {
            self.case.failed_requests.push(format!("{} {}: {why}", request.method, request.url));
        }
    }
}
