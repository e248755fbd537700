//! Reads the clipboard by a paste that the agent catches ahead of the page. That needs no permission, and so works on
//! any origin.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use teachreplay_engine::Trouble;

use super::agent::calls;
use super::running::{BROWSER_TIMEOUT, Browser};

/// When each worker last wrote to a clipboard that other workers have too.
static SHARED_WRITES: Mutex<BTreeMap<String, Instant>> = Mutex::new(BTreeMap::new());

impl Browser {
    pub(super) fn read_clipboard(&mut self) -> Result<String, Trouble> {
        self.catch_up()?;
        // Whatever is there before the case has copied anything is somebody else's.
        let Some(copied) = self.state.case.copied else { return Ok(String::new()) };
        let tab = self.tab()?;
        // The paste goes to whichever frame has the focus.
        let frames = self.state.page_frames();
        for frame in &frames {
            self.call_agent(frame, calls::CatchPaste {}, BROWSER_TIMEOUT)?;
        }
        if !self.state.is_loading() && self.state.is_current_tab(&tab) {
            let pasted = self.driver.paste(&tab);
            self.reply(pasted, BROWSER_TIMEOUT)?.ok();
        }
        let mut text = None;
        for frame in &frames {
            let caught = self.call_agent(frame, calls::TakePaste {}, BROWSER_TIMEOUT)?.flatten();
            text = text.or(caught);
        }
        if self.has_other_worker_written(copied) {
            return Err(Trouble::Failed(
                "a case of another worker has written to the clipboard, which the workers share here; run with --jobs 1"
                    .into(),
            ));
        }
        Ok(text.unwrap_or_default())
    }

    /// Takes in that the page may have written to the clipboard.
    pub(super) fn on_copied(&mut self) {
        self.state.case.copied = Some(self.state.action.began.unwrap_or_else(Instant::now));
        self.note_clipboard_write();
    }

    pub(super) fn note_clipboard_write(&self) {
        if let Some(worker) = &self.clipboard_sharer {
            SHARED_WRITES.lock().unwrap_or_else(PoisonError::into_inner).insert(worker.clone(), Instant::now());
        }
    }

    fn has_other_worker_written(&self, since: Instant) -> bool {
        let Some(own) = &self.clipboard_sharer else { return false };
        let writes = SHARED_WRITES.lock().unwrap_or_else(PoisonError::into_inner);
        writes.iter().any(|(worker, written)| worker != own && *written > since)
    }
}
