//! The wire: watches, holds, answers and alters what the browser sends.
//!
//! This file decides how each request goes on. `log.rs` lists the requests of a case, `tape.rs` keeps those of a
//! demonstration with their answers, `sockets.rs` answers sockets, and `stubs.rs` what a case stubs. Which requests are open is in `../network.rs`.

mod log;
mod sockets;
mod stubs;
mod tape;

pub(super) use log::{Entry, Log};
pub(super) use tape::Tape;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::recording::Traffic;
use teachreplay_engine::computer::{BrowserSettings, Busy, Handling, PageRequest, RequestHandler, Response, Stubs};

use super::agent::calls::HoldMessages;
use super::driver::{Interception, NewRequest, PauseId, RequestId, Requests, Resource, Resume};
use super::running::Browser;
use super::session::BLANK_PATH;
use super::state::{MAX_NOTES, Request};

/// A path that comes twice among this many requests of scripts is being polled.
const POLL_MEMORY: usize = 8;
/// How long the last bodies of a tape are waited for.
const BODY_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Wire {
    /// The requests of the case.
    pub log: Log,
    /// The traffic of a demonstration, or of a run whose answers a lost write is to get.
    pub tape: Option<Tape>,
    handler: Option<Arc<dyn RequestHandler>>,
    /// Whether a page may have been told to hold the messages of its sockets back.
    has_held_sockets: bool,
    /// The routes of the requests that stay open for so long that their end is not waited for.
    long_polls: HashSet<String>,
    /// The addresses, without their queries, that pages write to as they are left.
    written_on_leaving: BTreeSet<String>,
    case: Case,
}

/// What is forgotten when a case begins, besides the log.
#[derive(Default)]
struct Case {
    /// The number of the first request that has not been taken.
    taken: usize,
    /// Those that the handler has had wait.
    waiting: Vec<Paused>,
    stubs: Option<Arc<dyn Stubs>>,
    delayed: Vec<stubs::Delayed>,
    sockets: Vec<sockets::Socket>,
    failures: Vec<String>,
    /// The routes of the current page's data and frames whose latest request has failed or got 500 or above, and when.
    server_errors: HashMap<String, Instant>,
    /// The paths that scripts have last asked for.
    latest_reads: VecDeque<String>,
    /// The requests that were given the suite's password, each once.
    logins_tried: HashSet<PauseId>,
}

/// A request that the browser has not sent yet.
pub(super) struct Paused {
    pub pause: PauseId,
    pub id: RequestId,
    pub request: PageRequest,
}

pub(super) fn origin_of(url: &str) -> Option<String> {
    let origin = url::Url::parse(url).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

fn path_of(url: &str) -> String {
    url::Url::parse(url).map(|url| url.path().into()).unwrap_or_default()
}

/// Without an app, any address counts as the app's.
fn has_origin_of_app(url: &str, settings: &BrowserSettings) -> bool {
    settings.app_url.as_deref().and_then(origin_of).is_none_or(|app| Some(app) == origin_of(url))
}

/// Another app's page is held back too: a link in it may write, and so may its sockets.
fn crosses_fence(request: &PageRequest, settings: &BrowserSettings) -> bool {
    let is_own = settings.app_url.as_deref().is_some_and(|app_url| request.goes_to(app_url));
    let is_file = request.url.starts_with("file:");
    settings.is_fenced && !is_own && !is_file && (request.may_write() || request.is_for_page)
}

/// Whether the suite has requests changed on their way.
pub(super) fn changes_requests(settings: &BrowserSettings) -> bool {
    !settings.headers.is_empty() || settings.basic_auth.is_some()
}

fn empty_page() -> Response {
    let headers = vec![("Content-Type".into(), "text/html".into())];
    Response { status: 200, headers, body: Arc::from(*b"<!doctype html>") }
}

impl Browser {
    pub(super) fn on_request_paused(&mut self, paused: Paused) {
        let pause = paused.pause.clone();
        if let Some(how) = self.wire.judge(paused, &self.settings) {
            self.driver.resume(&pause, how);
        }
        self.give_stubbed_answers(false);
        self.deliver_due_messages();
    }

    pub(super) fn end_tape(&mut self) -> Option<Traffic> {
        let has_all = |browser: &Self| !browser.wire.tape.as_ref().is_some_and(Tape::awaits_a_body);
        // A browser that has been closed gives no more.
        self.wait_until(BODY_TIMEOUT, has_all).ok();
        self.wire.tape.take().map(Tape::into_traffic)
    }

    pub(super) fn ask_handler_again(&mut self) {
        for paused in std::mem::take(&mut self.wire.case.waiting) {
            self.on_request_paused(paused);
        }
        self.deliver_due_messages();
    }
}

impl Wire {
    pub fn begin_case(&mut self) {
        self.log = Log::default();
        self.case = Case::default();
    }

    pub fn set_handler(&mut self, handler: Option<Arc<dyn RequestHandler>>) {
        self.handler = handler;
    }

    pub fn set_stubs(&mut self, stubs: Option<Arc<dyn Stubs>>) {
        self.case.stubs = stubs;
    }

    pub fn has_stubs(&self) -> bool {
        self.case.stubs.is_some()
    }

    /// Whether any request may have to be kept from its server.
    pub fn judges_requests(&self, settings: &BrowserSettings) -> bool {
        settings.is_fenced || settings.is_cut_off || self.handler.is_some()
    }

    /// What the browser has to pause for it.
    pub fn interception(&self, settings: &BrowserSettings) -> Interception {
        let requests = match settings.app_url.as_deref().and_then(origin_of) {
            _ if self.judges_requests(settings) || self.has_stubs() => Requests::All,
            _ if !changes_requests(settings) => Requests::None,
            Some(origin) => Requests::ToOrigin(origin),
            None => Requests::All,
        };
        let responses = self.written_on_leaving.iter().cloned().collect();
        Interception { requests, responses, skips_service_workers: self.has_stubs() }
    }

    /// How a request that is paused goes on. `None` if it has to wait.
    fn judge(&mut self, paused: Paused, settings: &BrowserSettings) -> Option<Resume<'static>> {
        if paused.request.url.ends_with(BLANK_PATH) {
            return Some(Resume::WithAnswer(empty_page()));
        }
        if let Some(announced) = paused.request.announced().filter(|_| settings.is_cut_off) {
            return Some(Resume::WithAnswer(Response::allowing(&announced.method, &paused.request)));
        }
        if self.take_for_stub(&paused) {
            return None;
        }
        let (url, body) = match self.handling_of(&paused.request, settings) {
            Handling::Send => (None, None),
            Handling::Alter { url, body } => (url, body),
            Handling::Answer(response) => return Some(Resume::WithAnswer(response)),
            Handling::Hold => {
                self.log.note_held(paused.id, paused.request);
                return Some(Resume::Never);
            }
            Handling::Wait => {
                self.case.waiting.push(paused);
                return None;
            }
        };
        let added = if has_origin_of_app(&paused.request.url, settings) { &settings.headers[..] } else { &[] };
        if added.is_empty() && url.is_none() && body.is_none() {
            return Some(Resume::Unchanged);
        }
        let mut headers = paused.request.headers;
        headers.retain(|(name, _)| !added.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        headers.extend(added.iter().cloned());
        for (_, length) in headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("content-length")) {
            *length = body.as_ref().map_or(length.clone(), |body| body.len().to_string());
        }
        Some(Resume::Altered { url, headers, body })
    }

    fn handling_of(&self, request: &PageRequest, settings: &BrowserSettings) -> Handling {
        match &self.handler {
            _ if crosses_fence(request, settings) => Handling::Hold,
            Some(handler) => handler.handle(request),
            None if settings.is_cut_off => Handling::Hold,
            None => Handling::Send,
        }
    }

    /// How a request goes on whose server asks for a login.
    pub fn answer_challenge<'a>(&mut self, pause: &PauseId, url: &str, settings: &'a BrowserSettings) -> Resume<'a> {
        // A login that was refused would be refused for ever.
        let is_first_try = self.case.logins_tried.insert(pause.clone());
        match &settings.basic_auth {
            Some((user, password)) if is_first_try && has_origin_of_app(url, settings) => {
                Resume::WithLogin { user, password }
            }
            _ => Resume::WithoutLogin,
        }
    }

    /// What each frame has to be told of its sockets, if anything. The browser cannot pause a message.
    pub fn ahead_of_action(&mut self, settings: &BrowserSettings) -> Option<HoldMessages> {
        if settings.is_cut_off || (!self.judges_requests(settings) && !self.has_held_sockets) {
            return None;
        }
        self.has_held_sockets = self.judges_requests(settings);
        let message = PageRequest::message(settings.app_url.as_deref().unwrap_or_default());
        let own = self.handler.as_ref().is_some_and(|handler| matches!(handler.handle(&message), Handling::Hold));
        Some(HoldMessages { own, others: own || settings.is_fenced })
    }

    pub fn note_started(&mut self, request: &NewRequest) {
        let case = &mut self.case;
        if matches!(request.resource, Resource::Fetch | Resource::XmlHttpRequest) {
            case.latest_reads.push_back(path_of(&request.url));
            if case.latest_reads.len() > POLL_MEMORY {
                case.latest_reads.pop_front();
            }
        }
    }

    /// Only data and frames from the app's site count as its errors.
    pub fn note_answer(&mut self, request: &Request, is_server_error: bool, settings: &BrowserSettings) {
        let is_content = matches!(request.resource, Resource::Fetch | Resource::XmlHttpRequest | Resource::Document);
        let asked = PageRequest::new(&request.method, &request.url);
        if !is_content || settings.app_url.as_deref().is_some_and(|app| !asked.goes_to_site_of(app)) {
            return;
        }
        if is_server_error {
            self.case.server_errors.insert(request.route(), Instant::now());
        } else {
            self.case.server_errors.remove(&request.route());
        }
    }

    pub fn note_failure(&mut self, request: &Request, why: &str) {
        if self.case.failures.len() < MAX_NOTES {
            self.case.failures.push(format!("{} {}: {why}", request.method, request.url));
        }
    }

    /// What has failed before another page or view came was the last one's.
    pub fn forget_server_errors_before(&mut self, moment: Instant) {
        self.case.server_errors.retain(|_, failed| *failed >= moment);
    }

    pub fn has_server_error(&self) -> bool {
        !self.case.server_errors.is_empty()
    }

    /// Has the answers to such requests paused from now on, so that their end is known. Says whether that is new.
    pub fn note_written_on_leaving(&mut self, request: &Request) -> bool {
        self.written_on_leaving.insert(request.address().into())
    }

    pub fn note_long_poll(&mut self, request: &Request) {
        self.long_polls.insert(request.route());
    }

    /// Whether a request may write, and is no known long poll.
    pub fn is_awaited_write(&self, request: &Request) -> bool {
        request.may_write && !self.long_polls.contains(&request.route())
    }

    /// The requests since this was last asked, but for those that the fence has held and the messages that were sent.
    pub fn take_requests(&mut self, settings: &BrowserSettings) -> Vec<PageRequest> {
        let first = std::mem::replace(&mut self.case.taken, self.log.count());
        let requests = self.log.entries_from(first).filter(|entry| entry.is_for_content()).map(|entry| &entry.request);
        let is_wanted = |it: &&PageRequest| if it.held_back { !crosses_fence(it, settings) } else { !it.is_message() };
        requests.filter(is_wanted).cloned().collect()
    }

    /// The requests that were not sent, because they would have left the app.
    pub fn held_outside(&self, settings: &BrowserSettings) -> Vec<PageRequest> {
        let requests = self.log.entries_from(0).map(|entry| &entry.request);
        requests.filter(|request| request.held_back && crosses_fence(request, settings)).cloned().collect()
    }

    pub fn failures(&self) -> &[String] {
        &self.case.failures
    }

    /// What it knows, with the requests that are `open`, of why the page is not idle.
    pub fn busy_with<'a>(&self, open: impl Iterator<Item = &'a Request>) -> Busy {
        let mut latest = self.case.latest_reads.iter();
        if let Some(last) = latest.next_back()
            && latest.any(|earlier| earlier == last)
        {
            return Busy::Polling(last.clone());
        }
        let oldest = open.min_by_key(|request| request.began);
        oldest.map_or(Busy::Other, |request| Busy::OpenRequest(path_of(&request.url)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_lets_writes_through_to_the_host_and_port_of_the_app_alone() {
        let app_url = Some("http://127.0.0.1:8000".into());
        let settings = BrowserSettings { app_url, is_fenced: true, ..BrowserSettings::default() };
        for (method, address, is_held) in [
            ("POST", "http://127.0.0.1:8000/a", false),
            ("POST", "ws://localhost:8000/live", false),
            ("POST", "http://shop.localhost:8000/", false),
            ("POST", "http://127.0.0.1:8001/", true),
            ("POST", "http://example.com:8000/", true),
            ("GET", "http://example.com:8000/font", false),
        ] {
            let mut wire = Wire::default();
            let (pause, id) = (PauseId("1".into()), RequestId("1".into()));
            let paused = Paused { pause, id, request: PageRequest::new(method, address) };
            assert_eq!(matches!(wire.judge(paused, &settings), Some(Resume::Never)), is_held, "{address}");
            assert_eq!(wire.held_outside(&settings).len(), usize::from(is_held), "{address}");
        }
    }
}
