//! The requests that a page makes.

use std::sync::Arc;

use url::{Host, Url};

/// The methods that only read.
const READING: [&str; 6] = ["GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH"];

/// A request that a page has made for a document or for data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PageRequest {
    /// As in `POST`.
    pub method: String,
    /// Its address.
    pub url: String,
    /// What it sends, as far as the browser tells.
    pub body: String,
    /// Whether it loads a page or a frame. That is known only to a [`RequestFilter`].
    pub is_for_page: bool,
    /// Whether a [`RequestFilter`] kept it from being sent.
    pub held_back: bool,
}

impl PageRequest {
    /// One that was not held back.
    pub fn new(method: &str, url: &str) -> Self {
        Self { method: method.into(), url: url.into(), ..Self::default() }
    }

    /// A message on the socket at `url`.
    pub fn message(url: &str) -> Self {
        Self::new("MESSAGE", url)
    }

    /// It, sending `body`.
    #[must_use]
    pub fn with_body(self, body: String) -> Self {
        Self { body, ..self }
    }

    /// Its address without the query, which may hold a token.
    pub fn address(&self) -> &str {
        self.url.split('?').next().unwrap_or_default()
    }

    /// Whether it goes to the server of `app_url`, under whichever name the machine has for itself.
    pub fn goes_to(&self, app_url: &str) -> bool {
        let (Ok(app), Ok(own)) = (Url::parse(app_url), Url::parse(&self.url)) else { return false };
        let is_same_host = app.host() == own.host() || (is_loopback(&app) && is_loopback(&own));
        is_same_host && app.port_or_known_default() == own.port_or_known_default()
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

/// Says of a request whether it is to be held back.
pub type RequestFilter = Arc<dyn Fn(&PageRequest) -> bool + Send + Sync>;
