//! What is known of the contents of one context's HTTP cache.

use std::collections::{HashMap, HashSet};

use url::{Host, Url};

use super::answers::{Leaves, Stamp, leaves};
use crate::browser::driver::Served;

/// Asking the app about more files than this would take longer than loading those that a case needs.
const MAX_FILES: usize = 60;

#[derive(Default)]
pub struct Contents {
    /// The static files, by their addresses.
    pub(super) files: HashMap<String, Stamp>,
    /// Whether it comes from an earlier case, and this one has yet to decide on it.
    pub(super) is_inherited: bool,
    /// The addresses that were asked for, and whose answer may be stored although it has not been reported.
    unanswered: HashSet<String>,
    /// Set once it may hold anything else that a later case would get.
    holds_more: bool,
}

impl Contents {
    pub fn on_requested(&mut self, url: &str) {
        if !self.holds_more && matters(url) {
            self.unanswered.insert(url.into());
        }
    }

    /// Gives the stamp of an answer that is a static file.
    pub(super) fn on_served(&mut self, served: &Served) -> Option<Stamp> {
        if !matters(&served.url) {
            return None;
        }
        self.unanswered.remove(&served.url);
        match leaves(served) {
            Leaves::Nothing => {}
            Leaves::File(stamp) if self.files.len() < MAX_FILES && is_on_loopback(&served.url) => {
                self.files.insert(served.url.clone(), stamp.clone());
                return Some(stamp);
            }
            Leaves::File(_) | Leaves::SomethingElse => self.holds_more = true,
        }
        None
    }

    /// Notes that more may count than the reported answers tell: a download, or whatever a page finds as it goes back.
    pub fn note_unseen_use(&mut self) {
        self.holds_more = true;
    }

    pub(super) fn has_only_files(&self) -> bool {
        !self.holds_more && self.unanswered.is_empty()
    }
}

/// No page is told of the icon that a browser fetches for its tab.
fn matters(url: &str) -> bool {
    url.starts_with("http") && !url.ends_with("/favicon.ico")
}

/// Only there is asking about a file quicker than loading it.
fn is_on_loopback(address: &str) -> bool {
    let Ok(url) = Url::parse(address) else { return false };
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    is_loopback && url.scheme() == "http"
}
