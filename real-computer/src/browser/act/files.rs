//! Giving files to a file chooser, and dropping them on an element.

use teachreplay_engine::computer::{Acted, Handle, Obstacle};

use super::{Acting, EarlyEnd, STALE};
use crate::browser::agent::calls;
use crate::browser::agent::types::ActionKind;
use crate::browser::driver::{DragPhase, Input, Point, Refusal};

const IGNORES_FILES: EarlyEnd = EarlyEnd::With(Acted::Blocked(Obstacle::IgnoresFiles));

impl Acting<'_> {
    pub(super) fn choose_files(&mut self, files: &[String]) -> Result<(), EarlyEnd> {
        let chooser = self.browser.state.action.chooser.take().ok_or(STALE)?;
        if files.len() > 1 && !chooser.multiple {
            return Err(EarlyEnd::With(Acted::Blocked(Obstacle::OneFileOnly)));
        }
        self.browser.require_shared_files("upload a file")?;
        // It is an action of its own: what the click did says nothing about whether the app takes the files.
        self.forget_last_action(Some(chooser.frame.clone()));
        for frame in self.browser.state.page_frames() {
            self.browser.send_to_agent(&frame, calls::BeginAction { kind: ActionKind::Text });
        }
        self.call(&chooser.frame, calls::PrepareChooser {})?.ok_or(STALE)?;
        let pending = self.browser.driver.set_files(&chooser.frame, &chooser.input, files);
        match self.browser.reply_from_frame(&chooser.frame, pending, self.timeout)? {
            // The page may leave as soon as it has the files.
            Ok(()) | Err(Refusal::Gone) => Ok(()),
            Err(Refusal::Refused(_) | Refusal::Threw(_) | Refusal::Unsupported(_)) => Err(STALE),
        }
    }

    pub(super) fn drop_files(&mut self, handle: Handle, files: &[String]) -> Result<(), EarlyEnd> {
        self.browser.require_shared_files("upload a file")?;
        self.require_native_drags("drop files on a page")?;
        let frame = self.begin(handle, ActionKind::Click)?;
        let point = self.prepare(&frame, calls::PrepareFileDrop { handle })?;
        let mut at = self.point_in_tab(&frame, point, false)?;
        let drag = |phase, at| Input::DragFiles { phase, at, files: files.into() };
        // The first move into an element is its `dragenter`, and only the next its `dragover`.
        self.send(&[drag(DragPhase::Enter, at)])?;
        let mut is_taken = Err(STALE);
        // A zone that changes under the files is entered once more, and may take them only then.
        for is_last in [false, true] {
            self.send(&[drag(DragPhase::Over, at)])?;
            is_taken = self.prepare(&frame, calls::CheckFileDrag { is_last });
            match is_taken {
                Ok(None) => break,
                Ok(Some(point)) => {
                    at = self.point_in_tab(&frame, point, false)?;
                    self.send(&[drag(DragPhase::Over, Point::OUTSIDE), drag(DragPhase::Over, at)])?;
                }
                Err(_) => {}
            }
        }
        if let Err(end) = is_taken {
            // Files that are let go where no page takes them are opened by the browser.
            self.send(&[drag(DragPhase::Over, Point::OUTSIDE)])?;
            self.send(&[drag(DragPhase::Cancel, Point::OUTSIDE)])?;
            return Err(end);
        }
        self.send(&[drag(DragPhase::Drop, at)])?;
        let were_taken = self.call(&frame, calls::EndFileDrop {})?;
        if self.progress_if_stopped()?.is_some() {
            return Err(STALE);
        }
        // A page that has left did so because of the files.
        if were_taken == Some(false) { Err(IGNORES_FILES) } else { Ok(()) }
    }
}
