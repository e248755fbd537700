//! All that a page can tell about its elements and its requests, for whoever has to guess what has become of a target.
//! A replay needs none of it. These types may gain fields: begin with `default()`, and set what is known.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::{Element, Handle};

/// The methods that only read.
const READING: [&str; 6] = ["GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH"];

/// A whole page at one moment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Survey {
    /// Its address.
    pub url: String,
    /// Its visible text, a line for each block.
    pub lines: Vec<String>,
    /// In page order: what has a role, takes a click or is a short text, small containers, and the hidden controls.
    pub elements: Vec<Surveyed>,
}

/// An element of a [`Survey`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Surveyed {
    /// Its `ancestors` are those in the survey.
    pub element: Element,
    /// What else there is to know it by.
    pub traits: Traits,
    /// Whether it is in the document, but a person cannot see or reach it.
    pub hidden: bool,
}

/// What a control has besides its role and name. Some of it outlasts a redesign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Traits {
    /// As in `button`, or `input:email`.
    pub tag: String,
    /// Words for people: its title, tooltip and placeholder, and those of its icon.
    pub descriptions: Vec<String>,
    /// What programs know it by: its `id` and `name`, and the like.
    pub identifiers: Vec<String>,
    /// Its classes, and the classes and file names of its icons.
    pub classes: Vec<String>,
    /// Where it leads, or where it sends its form.
    pub address: Option<String>,
    /// Its test id.
    pub test_id: Option<String>,
    /// CSS selectors that it fits, the steadiest first.
    pub selectors: Vec<String>,
    /// The text around it.
    pub neighbours: String,
    /// Its middle, in pixels from the left of the document.
    pub x: f64,
    /// Its middle, in pixels from the top of the document.
    pub y: f64,
    /// The form that it belongs to.
    pub form: Option<Handle>,
    /// Whether it sends that form.
    pub submits: bool,
    /// Whether it looks clickable, whatever its role.
    pub clickable: bool,
    /// Whether it says that it opens something, which is closed.
    pub opens: bool,
    /// Whether it lies in a layer above the page, as a menu, a dialog or a banner does.
    pub floats: bool,
    /// Whether it says that it needs a value, or that its value is wrong.
    pub required: bool,
    /// Whether it has the focus.
    pub focused: bool,
}

impl From<Element> for Surveyed {
    fn from(element: Element) -> Self {
        Self { element, ..Self::default() }
    }
}

/// A request that a page has made for a document or for data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Says of a request whether it is to be held back.
pub type RequestFilter = Arc<dyn Fn(&PageRequest) -> bool + Send + Sync>;
