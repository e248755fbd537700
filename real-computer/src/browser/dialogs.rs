//! Answers the browser's own dialogs as the step says.

use teachreplay_engine::computer::Answer;
use teachreplay_engine::names::quoted;

use super::driver::{Dialog, DialogKind, FrameId};
use super::running::Browser;

impl Browser {
    pub(super) fn on_dialog_opened(&mut self, frame: &FrameId, dialog: &Dialog) {
        let step = &mut self.state.step;
        // A teacher answers dialogs, unless a step is being done for one.
        if self.recorder.is_on() && !step.running {
            return;
        }
        if self.guest.is_in() && !step.running {
            self.guest.dialog = Some(frame.clone());
            return;
        }
        let described = describe(dialog);
        let answer = step.answers.take(&described);
        step.dialogs.push(described);
        match answer {
            Answer::Accept(text) => {
                self.driver.close_dialog(frame, Some(text.as_deref().unwrap_or(&dialog.default_text)));
            }
            Answer::Dismiss => {
                self.driver.close_dialog(frame, None);
                if dialog.kind == DialogKind::BeforeUnload {
                    // The navigation that was announced is off.
                    for frame in self.state.frames.values_mut() {
                        frame.announced = None;
                    }
                }
            }
        }
    }
}

fn describe(dialog: &Dialog) -> String {
    let message = quoted(&dialog.message);
    match dialog.kind {
        DialogKind::Alert => format!("the alert {message}"),
        DialogKind::Confirm => format!("the confirm {message}"),
        DialogKind::Prompt => format!("the prompt {message}"),
        DialogKind::BeforeUnload => "a dialog that asks before leaving".into(),
    }
}
