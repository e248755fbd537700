//! The actions that do not use the pointer.

use serde::de::DeserializeOwned;
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Acted, Handle};
use teachreplay_engine::keys::Keys;

use super::{Acting, EarlyEnd, STALE, keys, ready};
use crate::browser::agent::types::{ActionKind, FieldState, Prepared};
use crate::browser::agent::{Call, calls};
use crate::browser::driver::FrameId;
use crate::browser::driver::Refusal;

impl Acting<'_> {
    pub(super) fn fill(&mut self, handle: Handle, value: &str) -> Result<(), EarlyEnd> {
        self.check_frame_is_uncovered(handle)?;
        let frame = self.begin(handle, ActionKind::Text)?;
        let field = self.prepare_or_do(&frame, calls::PrepareFill { handle, value: value.into() })?;
        let Some(key) = &field.last_key else { return self.send_guarded(&keys::type_over(value, &field)) };
        self.send_guarded(&keys::tap(key))?;
        self.prepare_or_do(&frame, calls::FinishSlider { handle, value: value.into() })
    }

    pub(super) fn paste(&mut self, handle: Handle, text: &str) -> Result<(), EarlyEnd> {
        self.check_frame_is_uncovered(handle)?;
        let frame = self.begin(handle, ActionKind::Text)?;
        let field = self.prepare_or_do(&frame, calls::PrepareFill { handle, value: text.into() })?;
        if !field.hears_paste {
            return self.send_guarded(&keys::type_over(text, &field));
        }
        if field.filled {
            // An editor keeps a selection of its own, which only its keys change.
            let modifiers = vec![self.browser.driver.abilities().shortcut_key()];
            let mut clear = keys::press(&Keys { modifiers, key: "a".into() });
            clear.extend(keys::tap("Backspace"));
            self.send_guarded(&clear)?;
        }
        if text.is_empty() || self.call(&frame, calls::Paste { handle, text: text.into() })? != Some(false) {
            return Ok(());
        }
        self.send_guarded(&keys::type_over(text, &FieldState { filled: false, ..field }))
    }

    pub(super) fn type_text(&mut self, on: Option<Handle>, text: &str) -> Result<(), EarlyEnd> {
        match on {
            Some(handle) => self.begin_keys_on(handle, true)?,
            None => self.begin_keys()?,
        }
        // One by one, since the page may move the focus after each.
        for character in text.replace("\r\n", "\n").chars() {
            self.send(&keys::tap_character(character))?;
        }
        match self.progress_if_stopped()? {
            None => Ok(()),
            Some(progress) if progress.landed => Err(EarlyEnd::With(Acted::Interrupted)),
            Some(_) => Err(STALE),
        }
    }

    pub(super) fn reveal(&mut self, handle: Handle) -> Result<(), EarlyEnd> {
        let frame = self.frame_of(handle)?;
        self.prepare(&frame, calls::Reveal { handle })
    }

    pub(super) fn select(&mut self, handle: Handle, indexes: &[usize]) -> Result<(), EarlyEnd> {
        self.check_frame_is_uncovered(handle)?;
        let frame = self.begin(handle, ActionKind::Text)?;
        let key = self.prepare_or_do(&frame, calls::PrepareSelect { handle, indexes: indexes.into(), by_key: true })?;
        let sent = self.send_guarded(&keys::tap(&key));
        let key_did_nothing = self.call(&frame, calls::UndoSelect {})? == Some(true);
        sent?;
        if key_did_nothing {
            self.prepare_or_do(&frame, calls::PrepareSelect { handle, indexes: indexes.into(), by_key: false })?;
        }
        Ok(())
    }

    pub(super) fn press_on(&mut self, handle: Handle, keys: &Keys) -> Result<(), EarlyEnd> {
        self.begin_keys_on(handle, false)?;
        self.send_guarded(&keys::press(keys))
    }

    pub(super) fn press(&mut self, keys: &Keys) -> Result<(), EarlyEnd> {
        self.begin_keys()?;
        self.send(&keys::press(keys))
    }

    fn begin_keys_on(&mut self, handle: Handle, is_text: bool) -> Result<(), EarlyEnd> {
        self.check_frame_is_uncovered(handle)?;
        let frame = self.begin(handle, ActionKind::Text)?;
        self.prepare(&frame, calls::PrepareKeys { handle, is_text })
    }

    /// Begins keys on whatever has the focus, which is taken to be in the frame of the last action.
    fn begin_keys(&mut self) -> Result<(), EarlyEnd> {
        self.forget_last_action(self.browser.state.action.frame.clone());
        for frame in self.browser.state.page_frames() {
            self.browser.send_to_agent(&frame, calls::BeginAction { kind: ActionKind::Keys });
        }
        // The action must have begun in the page before its first event arrives there. Any reply shows that it has.
        let tab = self.browser.tab()?;
        self.call(&tab, calls::EndGuard {})?;
        Ok(())
    }

    pub(super) fn upload(&mut self, handle: Handle, files: &[String]) -> Result<(), EarlyEnd> {
        self.browser.require_shared_files("upload a file")?;
        let frame = self.begin(handle, ActionKind::Text)?;
        let input = self.browser.get_element(&frame, calls::PrepareUpload { handle }, self.timeout)?.ok_or(STALE)?;
        let pending = self.browser.driver.set_files(&frame, &input, files);
        match self.browser.reply_from_frame(&frame, pending, self.timeout)? {
            Err(Refusal::Refused(why)) if self.browser.process.attached => {
                let problem =
                    format!("cannot upload a file: the computer's browser may not see this machine's files ({why})");
                Err(Trouble::Failed(problem).into())
            }
            // The page may leave as soon as it has the files. The next look shows whether they arrived.
            _ => Ok(()),
        }
    }

    pub(super) fn leave(&mut self, handle: Handle, towards: Option<Handle>) -> Result<(), EarlyEnd> {
        let frame = self.begin(handle, ActionKind::Text)?;
        self.prepare_or_do(&frame, calls::Blur { handle, towards })
    }

    /// An element's own agent cannot see what lies over its frame.
    fn check_frame_is_uncovered(&mut self, handle: Handle) -> Result<(), EarlyEnd> {
        let frame = self.frame_of(handle)?;
        if self.browser.state.parent_of(&frame).is_some() {
            let point = self.prepare(&frame, calls::Reach { handle })?;
            self.point_in_tab(&frame, point, false)?;
        }
        Ok(())
    }

    /// Like [`Self::prepare`], for a call in which the agent may do the action itself.
    fn prepare_or_do<T: DeserializeOwned>(
        &mut self,
        frame: &FrameId,
        call: impl Call<Reply = Prepared<T>>,
    ) -> Result<T, EarlyEnd> {
        ready(match self.call(frame, call)? {
            Some(prepared) => prepared,
            // The page went away before the agent could answer, and it was the action that sent it away.
            None if self.browser.state.action.requested => Prepared::Done,
            None => Prepared::Stale,
        })
    }
}
