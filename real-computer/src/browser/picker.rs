//! Lets a person click an element to learn its target. It is the teacher's panel, with one tool that is never put down.

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::computer::{Handle, Picking};

use super::agent::calls;
use super::recorder::put_in_document;
use super::running::Browser;

impl Picking for Browser {
    fn show(&mut self, title: Option<&str>, marked: &[Handle]) {
        for frame in self.state.page_frames() {
            self.send_to_agent(&frame, calls::ShowPicker { title: title.map(Into::into), marked: marked.into() });
        }
    }

    fn take_picked(&mut self) -> Result<Vec<SeenElement>, Trouble> {
        let mut picked = Vec::new();
        for (frame, mut seen) in std::mem::take(&mut self.state.case.picked) {
            let Some(document) = self.state.document_of(&frame) else { continue };
            put_in_document(&mut seen, document.handle_base());
            self.add_other_frames(&mut seen, &frame)?;
            picked.push(seen);
        }
        Ok(picked)
    }
}
