//! Carries a login's cookies and storage into each case, and cookies to and from a `request`.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Session;

use super::agent::types::Stored;
use super::agent::{Call, calls};
use super::driver::{Cookies, Destination, cookies};
use super::running::{BROWSER_TIMEOUT, Browser};
use super::state::Step;

/// A path that we answer ourselves with an empty page, to get at an origin's storage without the app's knowing.
pub(super) const BLANK_PATH: &str = "/.teachreplay-blank";

/// Whether `url` is one of the empty pages that a tab shows before a case's first page.
pub(super) fn is_blank_page(url: &str) -> bool {
    url.is_empty() || url == "about:blank" || url::Url::parse(url).is_ok_and(|url| url.path() == BLANK_PATH)
}

/// What a [`Session`] holds.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    cookies: Cookies,
    /// What the agent saved of each origin.
    storage: BTreeMap<String, Stored>,
}

impl Browser {
    pub(super) fn save_session(&mut self) -> Result<Session, Trouble> {
        self.finish_wipe()?;
        let cookies = self.require("give its cookies", |driver| driver.cookies())?;
        let mut storage = BTreeMap::new();
        for origin in self.state.case.origins.clone() {
            if origin.starts_with("http")
                && let Some(stored) = self.call_on_origin(&origin, calls::SaveStorage {})?
            {
                storage.insert(origin, stored);
            }
        }
        Ok(Session(json!(Saved { cookies, storage })))
    }

    pub(super) fn restore_session(&mut self, session: &Session) -> Result<(), Trouble> {
        let saved = Saved::deserialize(&session.0)
            .map_err(|_| Trouble::Failed("the session was not saved by this browser".into()))?;
        self.finish_wipe()?;
        let tab = self.tab()?;
        self.require("take the session's cookies", |driver| driver.set_cookies(&tab, &saved.cookies))?;
        self.note_cookies_set();
        for (origin, stored) in saved.storage {
            let made_database = self.call_on_origin(&origin, calls::RestoreStorage { stored })?;
            self.state.case.needs_new_context |= made_database;
        }
        Ok(())
    }

    pub(super) fn cookies_for(&mut self, url: &str) -> Result<Vec<String>, Trouble> {
        self.finish_wipe()?;
        let tab = self.tab()?;
        self.require("give its cookies", |driver| driver.cookies_for(&tab, url))
    }

    /// Takes in `Set-Cookie` headers. As in a browser, one that is malformed or not allowed is passed over.
    pub(super) fn take_cookies(&mut self, url: &str, headers: &[String]) -> Result<(), Trouble> {
        self.finish_wipe()?;
        let tab = self.tab()?;
        let url = url::Url::parse(url).map_err(|error| Trouble::Failed(format!("{url} is no URL: {error}")))?;
        for cookie in headers.iter().filter_map(|header| cookies::parse(header)) {
            let pending = self.driver.set_cookie(&tab, &url, &cookie);
            self.reply(pending, BROWSER_TIMEOUT)?.ok();
            self.note_cookies_set();
        }
        Ok(())
    }

    /// Makes the tab count as used: cookies alone are something to wipe, even if the case never loads a page.
    fn note_cookies_set(&mut self) {
        for frame in self.state.frames.values_mut().filter(|frame| frame.fetching.is_none()) {
            frame.loaded.get_or_insert(Ok(0));
        }
    }

    /// Calls the agent on an empty page of `origin`.
    fn call_on_origin<C: Call<Reply: DeserializeOwned>>(&mut self, origin: &str, call: C) -> Result<C::Reply, Trouble> {
        let tab = self.tab()?;
        let reply = if self.show_empty_page(origin)? { self.call_agent(&tab, call, BROWSER_TIMEOUT)? } else { None };
        reply.ok_or_else(|| Trouble::Failed(format!("cannot reach the storage of {origin}")))
    }

    /// Says whether that worked.
    fn show_empty_page(&mut self, origin: &str) -> Result<bool, Trouble> {
        if self.state.wiped_origin.as_deref() == Some(origin) {
            self.state.case.origins.insert(origin.into());
            return Ok(true);
        }
        let tab = self.tab()?;
        self.state.step = Step::leaving();
        self.driver.begin_intercepting_path(&tab, BLANK_PATH);
        let loaded = self.navigate(Destination::Address(&format!("{origin}{BLANK_PATH}")), BROWSER_TIMEOUT)?;
        self.driver.end_intercepting_path(&tab);
        Ok(loaded.is_ok())
    }
}
