//! A survey of the current page, put together from its frames.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Handle, Look, Said, Survey, Traits};

use super::agent::calls;
use super::running::{BROWSER_TIMEOUT, Browser};

/// A page that has failed a case may be stuck.
const SAID_TIMEOUT: Duration = Duration::from_secs(5);

impl Browser {
    /// The elements of a frame follow those of the page, and have no ancestors outside their frame.
    pub(super) fn survey(&mut self) -> Result<Survey, Trouble> {
        let mut page = Survey::default();
        if self.look(&Look::default(), BROWSER_TIMEOUT)?.activity.loading {
            return Ok(page);
        }
        for frame in self.state.page_frames() {
            let Some(document) = self.state.document_of(&frame) else { continue };
            let test_id_attribute = self.state.case.test_id_attribute.clone();
            let call = calls::TakeSurvey { base: document.handle_base(), test_id_attribute };
            let Some(survey) = self.call_agent(&frame, call, BROWSER_TIMEOUT)? else { continue };
            if page.url.is_empty() {
                page.url = survey.url;
            }
            page.lines.extend(survey.lines);
            page.elements.extend(survey.elements);
        }
        Ok(page)
    }

    pub(super) fn said(&mut self) -> Result<Vec<(Said, Option<Handle>)>, Trouble> {
        let mut all = Vec::new();
        if self.state.is_loading() {
            return Ok(all);
        }
        for frame in self.state.page_frames() {
            let Some(document) = self.state.document_of(&frame) else { continue };
            // All of a tab's first page is new. That of a frame may be an advertisement.
            let left_text =
                self.state.is_current_tab(&frame).then(|| self.state.case.left_text.clone().unwrap_or_default());
            let call = calls::GetSaid { base: document.handle_base(), left_text };
            all.extend(self.call_agent(&frame, call, SAID_TIMEOUT)?.unwrap_or_default());
        }
        Ok(all)
    }

    pub(super) fn traits(&mut self, handle: Handle) -> Result<Traits, Trouble> {
        let Some(frame) = self.state.frame_of(handle) else { return Ok(Traits::default()) };
        let call = calls::GetTraits { handle, test_id_attribute: self.state.case.test_id_attribute.clone() };
        Ok(self.call_agent(&frame, call, BROWSER_TIMEOUT)?.unwrap_or_default())
    }
}
