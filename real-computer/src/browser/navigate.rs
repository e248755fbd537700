//! Sends the current tab somewhere, and waits until its document is read.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use teachreplay_engine::Trouble;

use super::driver::{Destination, FrameId, Navigation};
use super::running::Browser;
use super::session::is_blank_page;
use crate::browser::driver::LoadFailure;

/// The status of a page that came from no server.
const OK: u16 = 200;

impl Browser {
    /// Gives the HTTP status of the page that the tab has come to.
    pub(super) fn navigate(
        &mut self,
        destination: Destination,
        timeout: Duration,
    ) -> Result<Result<u16, LoadFailure>, Trouble> {
        self.catch_up()?;
        self.finish_wipe()?;
        let tab = self.tab()?;
        // An address that differs only in its fragment would not replace a page, and the history leads back to it.
        let replaces_page = matches!(destination, Destination::Address(url) if !url.contains('#'));
        if !replaces_page {
            self.close_last_case()?;
        }
        let shows_no_page = self.state.frames.get(&tab).is_none_or(|main| is_blank_page(&main.url));
        if matches!(destination, Destination::Reload) && shows_no_page {
            return Ok(Err(LoadFailure::EndOfHistory));
        }
        let old_addresses = self.frame_addresses(&tab);
        let started = Instant::now();
        let old_document = self.state.document_of(&tab);
        if let Some(main) = self.state.frames.get_mut(&tab) {
            main.moved_in_document = false;
        }
        self.ask_for_snapshots();
        let pending = self.driver.navigate(&tab, destination);
        let may_keep_document = match self.reply_in_time(pending, timeout)? {
            None => return Ok(Err(self.give_up_loading(&tab, timeout))),
            Some(Err(refusal)) => return Ok(Err(LoadFailure::Failed(refusal.to_string()))),
            Some(Ok(Navigation::NewDocument)) => false,
            Some(Ok(Navigation::ThroughHistory)) => true,
            Some(Ok(Navigation::SameDocument)) => return Ok(Ok(OK)),
            Some(Ok(Navigation::EndOfHistory)) => return Ok(Err(LoadFailure::EndOfHistory)),
            // A browser calls an error status with an empty body a failure, but the status says more.
            Some(Ok(Navigation::Failed(_))) if matches!(self.state.status_of(&tab), Some(400..)) => false,
            Some(Ok(Navigation::Failed(failure))) => return Ok(Err(failure)),
        };
        let has_arrived = |browser: &Self| {
            let Some(main) = browser.state.frames.get(&tab) else { return true };
            let has_new_document = main.parsed && main.fetching.is_none() && main.has_document_other_than(old_document);
            // An entry of the history may differ from its neighbour only in the address of a frame.
            let has_moved = main.moved_in_document || (!main.is_leaving() && browser.has_frame_left(&old_addresses));
            has_new_document || (may_keep_document && has_moved && main.document == old_document)
        };
        if !self.wait_until(timeout.saturating_sub(started.elapsed()), has_arrived)? {
            return Ok(Err(self.give_up_loading(&tab, timeout)));
        }
        Ok(self.state.frames.get(&tab).and_then(|main| main.loaded.clone()).unwrap_or(Ok(OK)))
    }

    /// The address of each frame inside a tab.
    fn frame_addresses(&self, tab: &FrameId) -> HashMap<FrameId, String> {
        let mut addresses = HashMap::new();
        for id in self.state.subtree(tab) {
            if let Some(frame) = self.state.frames.get(&id).filter(|frame| frame.parent.is_some()) {
                addresses.insert(id, frame.url.clone());
            }
        }
        addresses
    }

    /// Whether one of these frames has gone to another address.
    fn has_frame_left(&self, addresses: &HashMap<FrameId, String>) -> bool {
        addresses.iter().any(|(id, old)| self.state.frames.get(id).is_some_and(|frame| frame.url != *old))
    }

    fn give_up_loading(&mut self, tab: &FrameId, timeout: Duration) -> LoadFailure {
        self.driver.stop_loading(tab);
        LoadFailure::StillLoading(timeout)
    }
}
