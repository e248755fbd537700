//! Keeps the HTTP cache from one case to the next, where that can make no difference. `docs/isolation.md` has the rules.
//!
//! A browser empties its cache only as a whole, and doing that in the middle of a case would hide a stale answer that the
//! case should meet. So it is decided once, before the case's first page.

mod answers;
mod contents;

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Routine;

use super::driver::{BrowsingData, Served};
use super::running::Browser;
use answers::Stamp;
pub(super) use contents::Contents;

/// How long the app may take to answer for one file.
const ANSWER_TIMEOUT: Duration = Duration::from_millis(500);
/// The most files whose versions are remembered.
const MAX_KNOWN_FILES: usize = 10_000;

/// What a browser has learnt of its apps, over all its cases.
#[derive(Default)]
pub(super) struct Experience {
    /// The routines that have left nothing but static files in the cache.
    harmless: HashSet<Routine>,
    /// By its address, the version in which each static file was first served.
    first_versions: HashMap<String, Stamp>,
    /// Set once a static file has changed, or the app has been slow to answer. No cache is kept from then on.
    is_wary: bool,
}

impl Browser {
    pub(super) fn on_served(&mut self, served: &Served) {
        let Some(stamp) = self.state.cache.on_served(served) else { return };
        let experience = &mut self.experience;
        if !experience.is_wary {
            let first = experience.first_versions.entry(served.url.clone()).or_insert_with(|| stamp.clone());
            experience.is_wary = !first.fits(&stamp) || experience.first_versions.len() > MAX_KNOWN_FILES;
        }
    }

    /// Hands the cache on to the next case, or else empties it. It is a part of a wipe.
    pub(super) fn hand_cache_on(&mut self) -> Result<(), Trouble> {
        let can_ask_app = self.host.is_local() && !self.attached && !self.changes_requests();
        let may_stay = can_ask_app && !self.experience.is_wary && self.state.cache.has_only_files();
        match self.state.case.routine {
            Some(routine) if may_stay => self.experience.harmless.insert(routine),
            Some(routine) => self.experience.harmless.remove(&routine),
            None => false,
        };
        if !may_stay {
            return self.empty_cache();
        }
        self.state.cache.is_inherited = true;
        Ok(())
    }

    /// Keeps an inherited cache or empties it. It comes after a case's hooks, which may have changed the app.
    pub(super) fn decide_on_cache(&mut self) -> Result<(), Trouble> {
        if !std::mem::take(&mut self.state.cache.is_inherited) {
            return Ok(());
        }
        let is_harmless = self.state.case.routine.is_some_and(|routine| self.experience.harmless.contains(&routine));
        if is_harmless && self.are_files_unchanged()? { Ok(()) } else { self.empty_cache() }
    }

    fn are_files_unchanged(&mut self) -> Result<bool, Trouble> {
        for (url, kept) in &self.state.cache.files {
            self.cancel.check()?;
            let asked = Instant::now();
            let answer = crate::shell::head(self.host.clone(), url, ANSWER_TIMEOUT);
            self.experience.is_wary |= asked.elapsed() >= ANSWER_TIMEOUT;
            let now = answer.ok().filter(|it| it.status() == 200).and_then(|it| Stamp::of(it.headers()));
            if !now.is_some_and(|now| kept.fits(&now)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn empty_cache(&mut self) -> Result<(), Trouble> {
        let tab = self.tab()?;
        self.state.cache = Contents::default();
        self.clearing.push(self.driver.clear(&tab, BrowsingData::Cache));
        Ok(())
    }
}
