//! What the browser sends: notes each request, holds back those that may not be sent, and adds the suite's headers
//! and login to those that go to the app. Which requests are still open is in `network.rs`.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::time::Instant;

use teachreplay_engine::computer::{BrowserSettings, Busy, PageRequest, RequestFilter, is_loopback};

use super::agent::calls::HoldMessages;
use super::driver::{Interception, NewRequest, PauseId, RequestId, Requests, Resource, Resume};
use super::session::BLANK_PATH;
use super::state::{MAX_NOTES, Request};

/// A path that comes twice among this many requests of scripts is being polled.
const POLL_MEMORY: usize = 8;

#[derive(Default)]
pub(super) struct Wire {
    /// Picks the requests that are not sent.
    filter: Option<RequestFilter>,
    /// Whether a page may have been told to hold the messages of its sockets back.
    has_held_sockets: bool,
    /// The routes of the requests that stay open for so long that their end is not waited for.
    long_polls: HashSet<String>,
    /// The addresses, without their queries, that pages write to as they are left.
    written_on_leaving: BTreeSet<String>,
    case: CaseLog,
}

/// What is forgotten when a case begins.
#[derive(Default)]
struct CaseLog {
    /// Those for documents and data, since they were last taken.
    requests: Vec<PageRequest>,
    /// Those that were not sent, because they would have left the app.
    held_outside: Vec<PageRequest>,
    /// Those that were held back. The browser may tell of their start only afterwards.
    held_ids: HashSet<RequestId>,
    failures: Vec<String>,
    /// The routes of the current page's data and frames whose latest request has failed or got 500 or above, and when.
    server_errors: HashMap<String, Instant>,
    /// The paths that scripts have last asked for.
    latest_reads: VecDeque<String>,
    /// The requests that were given the suite's password, each once.
    logins_tried: HashSet<PauseId>,
}

pub(super) fn origin_of(url: &str) -> Option<String> {
    let origin = url::Url::parse(url).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

fn path_of(url: &str) -> String {
    url::Url::parse(url).map(|url| url.path().into()).unwrap_or_default()
}

/// Whether `url` is on the app's host or beside it, as `api.example.com:8443` is for `app.example.com`.
fn is_on_site(app_url: &str, url: &str) -> bool {
    let host_of = |url: &str| {
        let url = url::Url::parse(url).ok()?;
        let host = if url.domain().is_none() && is_loopback(&url) { "localhost" } else { url.host_str()? };
        Some(host.to_owned())
    };
    let (Some(app), Some(host)) = (host_of(app_url), host_of(url)) else { return false };
    let site = app.split_once('.').map(|(_, parent)| parent).filter(|parent| parent.contains('.')).unwrap_or(&app);
    host == site || host.ends_with(&format!(".{site}"))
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

impl Wire {
    pub fn begin_case(&mut self) {
        self.case = CaseLog::default();
    }

    pub fn set_filter(&mut self, filter: Option<RequestFilter>) {
        self.filter = filter;
    }

    /// Whether any request may have to be held back.
    pub fn judges_requests(&self, settings: &BrowserSettings) -> bool {
        settings.is_fenced || self.filter.is_some()
    }

    /// What the browser has to pause for it.
    pub fn interception(&self, settings: &BrowserSettings) -> Interception {
        let requests = match settings.app_url.as_deref().and_then(origin_of) {
            _ if self.judges_requests(settings) => Requests::All,
            _ if !changes_requests(settings) => Requests::None,
            Some(origin) => Requests::ToOrigin(origin),
            None => Requests::All,
        };
        Interception { requests, responses: self.written_on_leaving.iter().cloned().collect() }
    }

    /// How a request that is paused goes on.
    pub fn judge(
        &mut self,
        id: RequestId,
        request: PageRequest,
        mut headers: Vec<(String, String)>,
        settings: &BrowserSettings,
    ) -> Resume<'static> {
        if request.url.ends_with(BLANK_PATH) {
            return Resume::WithEmptyPage;
        }
        if crosses_fence(&request, settings) || self.picks(&request) {
            self.case.held_ids.insert(id);
            self.note_held(request, settings);
            return Resume::Never;
        }
        if settings.headers.is_empty() || !has_origin_of_app(&request.url, settings) {
            return Resume::Unchanged;
        }
        headers.retain(|(name, _)| !settings.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        headers.extend(settings.headers.iter().cloned());
        Resume::WithHeaders(headers)
    }

    fn picks(&self, request: &PageRequest) -> bool {
        self.filter.as_ref().is_some_and(|picks| picks(request))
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
        if !self.judges_requests(settings) && !self.has_held_sockets {
            return None;
        }
        self.has_held_sockets = self.judges_requests(settings);
        let own = self.picks(&PageRequest::message(settings.app_url.as_deref().unwrap_or_default()));
        Some(HoldMessages { own, others: own || settings.is_fenced })
    }

    pub fn note_started(&mut self, request: &NewRequest) {
        let case = &mut self.case;
        let is_asset = matches!(request.resource, Resource::Script | Resource::Stylesheet | Resource::Other);
        let noted = PageRequest { body: request.body.clone(), ..PageRequest::new(&request.method, &request.url) };
        // A page that reads much must not crowd out a write.
        let room = if noted.may_write() { 2 * MAX_NOTES } else { MAX_NOTES };
        if !is_asset && !case.held_ids.contains(&request.id) && case.requests.len() < room {
            case.requests.push(noted);
        }
        if matches!(request.resource, Resource::Fetch | Resource::XmlHttpRequest) {
            case.latest_reads.push_back(path_of(&request.url));
            if case.latest_reads.len() > POLL_MEMORY {
                case.latest_reads.pop_front();
            }
        }
    }

    pub fn note_held(&mut self, mut request: PageRequest, settings: &BrowserSettings) {
        request.held_back = true;
        let case = &mut self.case;
        let as_begun =
            |noted: &PageRequest| !noted.held_back && noted.method == request.method && noted.url == request.url;
        if let Some(at) = case.requests.iter().rposition(as_begun) {
            case.requests.remove(at);
        }
        let list = if crosses_fence(&request, settings) { &mut case.held_outside } else { &mut case.requests };
        if list.len() < 2 * MAX_NOTES {
            list.push(request);
        }
    }

    pub fn was_held(&self, id: &RequestId) -> bool {
        self.case.held_ids.contains(id)
    }

    /// Only data and frames from the app's site count as its errors.
    pub fn note_answer(&mut self, request: &Request, is_server_error: bool, settings: &BrowserSettings) {
        let is_content = matches!(request.resource, Resource::Fetch | Resource::XmlHttpRequest | Resource::Document);
        if !is_content || settings.app_url.as_deref().is_some_and(|app| !is_on_site(app, &request.url)) {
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

    pub fn take_requests(&mut self) -> Vec<PageRequest> {
        std::mem::take(&mut self.case.requests)
    }

    pub fn held_outside(&self) -> &[PageRequest] {
        &self.case.held_outside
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
            let how = wire.judge(RequestId("1".into()), PageRequest::new(method, address), Vec::new(), &settings);
            assert_eq!(matches!(how, Resume::Never), is_held, "{address}");
            assert_eq!(wire.held_outside().len(), usize::from(is_held), "{address}");
        }
    }
}
