//! Closed shadow roots that come with a page's HTML. No script makes them, so only the browser can hand them over.

use teachreplay_engine::Trouble;

use super::running::{BROWSER_TIMEOUT, Browser};

/// How deep such roots are followed into each other.
const MAX_DEPTH: usize = 16;

impl Browser {
    /// See [`teachreplay_engine::Page::open_closed_roots`]. A document is searched once.
    pub(super) fn open_closed_roots(&mut self) -> Result<bool, Trouble> {
        let mut has_opened = false;
        for frame in self.state.page_frames() {
            let Some(document) = self.state.document_of(&frame) else { continue };
            if !self.state.case.searched_for_roots.insert(document) {
                continue;
            }
            for _ in 0..MAX_DEPTH {
                if self.hand_over_closed_roots(&frame, BROWSER_TIMEOUT)? == 0 {
                    break;
                }
                has_opened = true;
            }
        }
        Ok(has_opened)
    }
}
