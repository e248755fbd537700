//! Reads the clipboard by a paste that the agent catches ahead of the page. That needs no permission, and so works on
//! any origin. Where others have the same clipboard, a case goes by what it has copied itself.

use teachreplay_engine::Trouble;

use super::agent::calls;
use super::running::{BROWSER_TIMEOUT, Browser};

/// What is known of the clipboard, which all contexts of a browser share.
#[derive(Default)]
pub(super) struct Clipboard {
    /// Whether a person or another worker may have the same one: that of one browser, or of one screen.
    is_shared: bool,
    /// Whether this case may have written to it.
    was_written: bool,
    /// The text that this case copied last.
    text: String,
}

impl Clipboard {
    pub fn new(is_shared: bool) -> Self {
        Self { is_shared, ..Self::default() }
    }

    pub fn begin_case(&mut self) {
        *self = Self::new(self.is_shared);
    }

    pub fn note_copied(&mut self) {
        self.was_written = true;
    }

    pub fn note_text(&mut self, text: String) {
        self.text = text;
    }

    pub fn was_written(&self) -> bool {
        self.was_written
    }

    /// Where it is shared, each frame has to be told the one text that a paste may bring.
    pub fn ahead_of_action(&self) -> Option<calls::PasteOnly> {
        self.is_shared.then(|| calls::PasteOnly { text: self.text.clone() })
    }
}

impl Browser {
    pub(super) fn read_clipboard(&mut self) -> Result<String, Trouble> {
        self.catch_up()?;
        // Whatever is there before the case has copied anything is somebody else's.
        if self.clipboard.is_shared || !self.clipboard.was_written {
            return Ok(self.clipboard.text.clone());
        }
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
        Ok(text.unwrap_or_default())
    }
}
