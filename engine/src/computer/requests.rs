//! The requests that a page makes.

use std::fmt;

use url::{Host, Url};

/// The methods that only read.
const READING: [&str; 6] = ["GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH"];

/// What stands in the place of a method for a message on a socket.
const MESSAGE: &str = "MESSAGE";

/// A request that a page has made for a document or for data, or a message that it has sent on a socket.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PageRequest {
    /// Its place among those of its case, from 0. Each address of a redirect has one of its own.
    pub number: usize,
    /// As in `POST`.
    pub method: String,
    /// Its address.
    pub url: String,
    /// Its headers, in one that a [`RequestHandler`](super::RequestHandler) is asked about.
    pub headers: Vec<(String, String)>,
    /// What it sends, as far as the browser tells.
    pub body: String,
    /// Whether it has a body that the browser has not kept.
    pub is_body_unknown: bool,
    /// Whether it loads a page or a frame.
    pub is_for_page: bool,
    /// Whether a script asks for it, in one that a [`RequestHandler`](super::RequestHandler) is asked about.
    pub is_for_data: bool,
    /// Whether the page makes it by itself, as it does a heartbeat. That is known only in a demonstration.
    pub is_routine: bool,
    /// Whether it was kept from being sent.
    pub held_back: bool,
    /// Whether a stub has answered it, so that it has reached no server.
    pub is_stubbed: bool,
    /// How far it is.
    pub status: RequestStatus,
}

/// How far a request is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RequestStatus {
    /// It waits for its answer.
    #[default]
    Open,
    /// Its answer has this status.
    Answered(u16),
    /// It has ended with no answer.
    Failed,
    /// It is a message on a socket.
    NeedsNoAnswer,
}

/// It continues a sentence about the request.
impl fmt::Display for RequestStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => f.write_str("has no answer"),
            Self::Answered(status) => write!(f, "was answered with {status}"),
            Self::Failed => f.write_str("ended with no answer"),
            Self::NeedsNoAnswer => f.write_str("was sent on a socket"),
        }
    }
}

/// An address up to its query.
pub fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or_default()
}

impl PageRequest {
    /// One that was not held back.
    pub fn new(method: &str, url: &str) -> Self {
        Self { method: method.into(), url: url.into(), ..Self::default() }
    }

    /// A message on the socket at `url`.
    pub fn message(url: &str) -> Self {
        Self { status: RequestStatus::NeedsNoAnswer, ..Self::new(MESSAGE, url) }
    }

    /// Whether it is a message on a socket.
    pub fn is_message(&self) -> bool {
        self.method == MESSAGE
    }

    /// As in `POST /api/items`.
    pub fn route(&self) -> String {
        let path = Url::parse(&self.url).map(|url| url.path().to_owned());
        format!("{} {}", self.method, path.unwrap_or_default())
    }

    /// It, sending `body`.
    #[must_use]
    pub fn with_body(self, body: String) -> Self {
        Self { body, ..self }
    }

    /// Its address without the query, which may hold a token.
    pub fn address(&self) -> &str {
        without_query(&self.url)
    }

    /// Whether it goes to the server of `app_url`, under whichever name the machine has for itself.
    pub fn goes_to(&self, app_url: &str) -> bool {
        let (Ok(app), Ok(own)) = (Url::parse(app_url), Url::parse(&self.url)) else { return false };
        let is_same_host = app.host() == own.host() || (is_loopback(&app) && is_loopback(&own));
        is_same_host && app.port_or_known_default() == own.port_or_known_default()
    }

    /// Whether it goes to the app's host or to one beside it, as `api.example.com:8443` is for `app.example.com`.
    pub fn goes_to_site_of(&self, app_url: &str) -> bool {
        let host_of = |url: &str| {
            let url = Url::parse(url).ok()?;
            let host = if url.domain().is_none() && is_loopback(&url) { "localhost" } else { url.host_str()? };
            Some(host.to_owned())
        };
        let (Some(app), Some(host)) = (host_of(app_url), host_of(&self.url)) else { return false };
        let site = app.split_once('.').map(|(_, parent)| parent).filter(|parent| parent.contains('.')).unwrap_or(&app);
        host == site || host.ends_with(&format!(".{site}"))
    }

    /// The value of the header with this name, in any letter case.
    pub fn header(&self, wanted: &str) -> Option<&str> {
        self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    /// The request that it asks leave for, if it is a CORS preflight.
    pub fn announced(&self) -> Option<Self> {
        let method = self.header("access-control-request-method").filter(|_| self.method == "OPTIONS")?;
        Some(Self::new(method, &self.url))
    }

    /// Whether it may write to the app's site, and is not stubbed. Beacons and messages do not count, as a heartbeat
    /// could be one.
    pub fn is_write_to(&self, app_url: Option<&str>) -> bool {
        let is_on_purpose = !self.is_message() && !self.is_routine && !self.is_stubbed;
        self.may_write() && is_on_purpose && app_url.is_none_or(|app| self.goes_to_site_of(app))
    }

    /// Whether its method is one that may change the machine.
    pub fn may_write(&self) -> bool {
        !READING.contains(&self.method.as_str())
    }
}

/// Whether an address is on the machine that asks for it.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
