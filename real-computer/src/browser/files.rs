//! Whether the browser sees the files that the commands see. One that was attached to may be in a container.

use teachreplay_engine::Trouble;

use super::driver::Refusal;
use super::running::{BROWSER_TIMEOUT, Browser};

const PROBE_TEXT: &str = "shared";

impl Browser {
    /// Refuses what needs shared files, where there are none. `purpose` ends the sentence "cannot …".
    pub(super) fn require_shared_files(&mut self, purpose: &str) -> Result<(), Trouble> {
        if self.process.attached && self.process.shares_files.is_none() {
            self.process.shares_files = Some(self.sees_new_file()?);
        }
        if self.process.shares_files == Some(false) {
            return Err(Trouble::Failed(format!(
                "cannot {purpose}: the computer's browser does not see this machine's files; use `local` or `ssh://`"
            )));
        }
        Ok(())
    }

    fn sees_new_file(&mut self) -> Result<bool, Trouble> {
        let tab = self.tab()?;
        let probe = format!("{}/probe", self.process.downloads_folder());
        std::fs::write(&probe, PROBE_TEXT)
            .map_err(|error| Trouble::Failed(format!("cannot write {probe}: {error}")))?;
        let pending = self.driver.size_of_file(&tab, &probe);
        // A browser that cannot look refuses a file that it lacks when it is given one.
        let size = self.reply(pending, BROWSER_TIMEOUT)?;
        Ok(matches!(size, Err(Refusal::Unsupported(_))) || size.is_ok_and(|size| size == Some(PROBE_TEXT.len() as u64)))
    }
}
