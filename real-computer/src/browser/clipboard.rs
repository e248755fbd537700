//! Reads the clipboard by a paste that the agent catches ahead of the page. That needs no permission, and so works on
//! any origin. Where others have the same clipboard, a case goes by what it has copied itself.

use teachreplay_engine::Trouble;

use super::agent::calls;
use super::running::{BROWSER_TIMEOUT, Browser};

impl Browser {
    pub(super) fn read_clipboard(&mut self) -> Result<String, Trouble> {
        self.catch_up()?;
        // Whatever is there before the case has copied anything is somebody else's.
        if self.shares_clipboard || !self.state.case.has_copied {
            return Ok(self.state.case.copied_text.clone());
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

    /// Ahead of an action: tells each frame the one text that a paste may bring.
    pub(super) fn keep_to_own_clipboard(&mut self) {
        if !self.shares_clipboard {
            return;
        }
        for frame in self.state.page_frames() {
            let text = self.state.case.copied_text.clone();
            self.send_to_agent(&frame, calls::PasteOnly { text });
        }
    }
}
