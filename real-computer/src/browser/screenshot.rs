//! A picture of the current page, with no secret in it.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Handle;

use super::agent::calls;
use super::running::Browser;

const TIMEOUT: Duration = Duration::from_secs(5);

impl Browser {
    pub(super) fn screenshot(&mut self, outline: &[Handle], secrets: &[String]) -> Result<Option<Vec<u8>>, Trouble> {
        let tab = self.tab()?;
        let frames = self.state.page_frames();
        let mut may_be_taken = !self.state.is_loading();
        for frame in &frames {
            let prepare = calls::PrepareScreenshot { outline: outline.into(), secrets: secrets.into() };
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
}
