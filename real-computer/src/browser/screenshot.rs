//! A picture of the current page, with no secret in it.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Handle;
use teachreplay_engine::secrets::Secrets;

use super::agent::calls;
use super::driver::FrameId;
use super::running::Browser;

const TIMEOUT: Duration = Duration::from_secs(5);

impl Browser {
    pub(super) fn screenshot(&mut self, outline: &[Handle], secrets: &Secrets) -> Result<Option<Vec<u8>>, Trouble> {
        if !secrets.is_empty() {
            self.open_closed_roots()?;
        }
        let tab = self.tab()?;
        let frames = self.state.page_frames();
        let mut may_be_taken = !self.state.is_loading();
        for frame in &frames {
            let hidden = if secrets.is_empty() { None } else { Some(self.texts_with(secrets, frame)?) };
            let prepare = calls::PrepareScreenshot { outline: outline.into(), hidden };
            let is_prepared = self.call_agent(frame, prepare, TIMEOUT)?.is_some();
            // A frame that could not hide its secrets must not be in a picture.
            may_be_taken &= is_prepared || secrets.is_empty();
        }
        let mut picture = None;
        if may_be_taken {
            let pending = self.driver.screenshot(&tab);
            if let Some(Ok(taken)) = self.reply_in_time(pending, TIMEOUT)? {
                picture = taken;
            }
        }
        for frame in &frames {
            self.send_to_agent(frame, calls::EndScreenshot {});
        }
        Ok(picture)
    }

    /// The positions of those texts of a frame that hold a secret, or a part of one.
    fn texts_with(&mut self, secrets: &Secrets, frame: &FrameId) -> Result<Vec<usize>, Trouble> {
        let texts = self.call_agent(frame, calls::ListTexts {}, TIMEOUT)?.unwrap_or_default();
        let mut positions = secrets.spread_over(&texts);
        positions.extend((0..texts.len()).filter(|at| !secrets.find_in(&texts[*at]).is_empty()));
        Ok(positions.into_iter().collect())
    }
}
