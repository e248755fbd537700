//! Keeps the HTTP cache from one case to the next, while it holds only static files that the app still serves unchanged.
//!
//! A browser empties its cache only as a whole. So one answer of another kind, or one changed file, empties all of it.

mod answers;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use teachreplay_engine::Trouble;
use url::{Host, Url};

use super::driver::{BrowsingData, Resource, Served};
use super::running::Browser;
use answers::{Leaves, Stamp, leaves};

/// Asking the app about more files than this would take longer than loading those that a case needs.
const MAX_FILES: usize = 60;
/// How long the app may take to answer for one file.
const ANSWER_TIMEOUT: Duration = Duration::from_millis(500);

/// What is known of a context's cache.
#[derive(Default)]
pub(super) struct Cache {
    /// By their addresses.
    files: HashMap<String, File>,
    /// The addresses that were asked for, and whose answer may be stored although it has not been reported.
    unanswered: HashSet<String>,
    /// Set once it may hold anything but those files.
    holds_more: bool,
    /// Whether it comes from an earlier case, and the app has yet to be asked about its files.
    is_unconfirmed: bool,
}

struct File {
    stamp: Stamp,
    /// Whether it is a script or a style sheet.
    is_code: bool,
    /// Whether only earlier cases have loaded it.
    is_inherited: bool,
}

impl Cache {
    pub fn on_requested(&mut self, url: &str) {
        if matters(url) {
            self.unanswered.insert(url.into());
        }
    }

    pub fn on_served(&mut self, served: &Served) {
        if !matters(&served.url) {
            return;
        }
        self.unanswered.remove(&served.url);
        match leaves(served) {
            Leaves::Nothing => {}
            Leaves::File(stamp) if self.files.len() < MAX_FILES && is_on_loopback(&served.url) => {
                self.holds_more |= self.files.get(&served.url).is_some_and(|known| !known.stamp.fits(&stamp));
                let is_code = matches!(served.resource, Resource::Script | Resource::Stylesheet);
                self.files.insert(served.url.clone(), File { stamp, is_code, is_inherited: false });
            }
            Leaves::File(_) | Leaves::SomethingElse => self.holds_more = true,
        }
    }

    /// Notes that the browser may have stored an answer of which it has told nothing.
    pub fn note_unseen_answer(&mut self) {
        self.holds_more = true;
    }

    fn has_inherited(&self, counts: impl Fn(&File) -> bool) -> bool {
        self.files.values().any(|file| file.is_inherited && counts(file))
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

impl Browser {
    /// Hands the cache on to the next case, or else empties it. It is a part of a wipe.
    pub(super) fn hand_cache_on(&mut self) -> Result<(), Trouble> {
        let can_ask_app = self.host.is_local() && !self.attached && !self.changes_requests() && !self.app_is_slow;
        let cache = &mut self.state.cache;
        if !can_ask_app || cache.holds_more || !cache.unanswered.is_empty() {
            return self.empty_cache();
        }
        cache.is_unconfirmed = true;
        for file in cache.files.values_mut() {
            file.is_inherited = true;
        }
        Ok(())
    }

    /// Comes before a case's first page, and so after its hooks, which may have changed the app.
    pub(super) fn confirm_cache(&mut self) -> Result<(), Trouble> {
        if !std::mem::take(&mut self.state.cache.is_unconfirmed) {
            return Ok(());
        }
        for (url, file) in &self.state.cache.files {
            self.cancel.check()?;
            let answer = crate::shell::head(self.host.clone(), url, ANSWER_TIMEOUT);
            self.app_is_slow = answer.is_err();
            let stamp = answer.ok().filter(|it| it.status() == 200).and_then(|it| Stamp::of(it.headers()));
            if !stamp.is_some_and(|stamp| file.stamp.fits(&stamp)) {
                return self.empty_cache();
            }
        }
        Ok(())
    }

    /// Comes before a command or a request of the case's own, which may change any file.
    pub(super) fn distrust_cache(&mut self) -> Result<(), Trouble> {
        let cache = &self.state.cache;
        if cache.is_unconfirmed || !cache.has_inherited(|_| true) {
            return Ok(());
        }
        self.disinherit_cache()?;
        self.finish_wipe()
    }

    /// A page's write may change a script that the case has yet to load.
    pub(super) fn on_page_writes(&mut self) {
        if self.state.cache.has_inherited(|file| file.is_code) {
            self.disinherit_cache().ok();
        }
    }

    /// Empties the cache in the middle of a case, if it has anything that the case has not loaded itself.
    pub(super) fn disinherit_cache(&mut self) -> Result<(), Trouble> {
        if self.state.cache.has_inherited(|_| true) {
            let on_their_way = std::mem::take(&mut self.state.cache.unanswered);
            self.empty_cache()?;
            self.state.cache.unanswered = on_their_way;
        }
        Ok(())
    }

    fn empty_cache(&mut self) -> Result<(), Trouble> {
        let tab = self.tab()?;
        self.state.cache = Cache::default();
        self.clearing.push(self.driver.clear(&tab, BrowsingData::Cache));
        Ok(())
    }
}
