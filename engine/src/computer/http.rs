//! The requests that a machine sends, and their answers.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use url::Url;

use super::BrowserSettings;

/// An HTTP request, for [`super::Machine::request`].
#[derive(Clone)]
pub struct Request {
    /// As in `POST`.
    pub method: String,
    /// An absolute address.
    pub url: String,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    /// What it carries.
    pub body: Option<Vec<u8>>,
    /// Whether certificate errors are ignored.
    pub insecure_tls: bool,
    /// For the whole exchange.
    pub timeout: Duration,
}

impl Request {
    /// A GET request with no headers.
    pub fn new(url: impl Into<String>, timeout: Duration) -> Self {
        Self { method: "GET".into(), url: url.into(), headers: Vec::new(), body: None, insecure_tls: false, timeout }
    }

    /// Adds a header, unless it has one of that name.
    pub(crate) fn add_missing_header(&mut self, name: &str, value: &str) {
        if !self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)) {
            self.headers.push((name.into(), value.into()));
        }
    }

    /// Adds what the browser sends to the app, if it goes to the origin of `app_url`. A header of its own wins.
    pub fn add_app_credentials(&mut self, app_url: Option<&str>, browser: &BrowserSettings) {
        if !app_url.is_some_and(|app_url| same_origin(app_url, &self.url)) {
            return;
        }
        for (name, value) in &browser.headers {
            self.add_missing_header(name, value);
        }
        if let Some((user, password)) = &browser.basic_auth {
            let credentials = BASE64_STANDARD.encode(format!("{user}:{password}"));
            self.add_missing_header("Authorization", &format!("Basic {credentials}"));
        }
        self.insecure_tls = browser.insecure_tls;
    }
}

/// Whether this can be sent as a header: it has a plain name, and a value on one line.
pub fn is_header(name: &str, value: &str) -> bool {
    let is_plain_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain_name && !value.contains(['\r', '\n', '\0'])
}

fn same_origin(one: &str, other: &str) -> bool {
    match (Url::parse(one), Url::parse(other)) {
        (Ok(one), Ok(other)) => one.origin() == other.origin(),
        _ => false,
    }
}

/// The answer to a [`Request`].
#[derive(Clone, Debug)]
pub struct Reply {
    /// Its status code.
    pub status: u16,
    /// Its body, decompressed.
    pub body: Vec<u8>,
    /// The charset that its `Content-Type` names.
    pub charset: Option<String>,
    /// Where it redirects to.
    pub location: Option<String>,
    /// Its `Set-Cookie` headers.
    pub set_cookies: Vec<String>,
}

impl Reply {
    /// A reply with no headers.
    pub fn new(status: u16, body: Vec<u8>) -> Self {
        Self { status, body, charset: None, location: None, set_cookies: Vec::new() }
    }
}
