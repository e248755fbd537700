//! The mouse during one gesture: its button, and the keys that are held with it.

use std::time::Duration;

use teachreplay_engine::computer::{self, Grip};

use super::{Acting, EarlyEnd, keys};
use crate::browser::driver::{Button, DragPhase, FrameId, Input, Modifiers, Point, PointerAction};

pub(super) struct Mouse {
    /// The tab in which the gesture began. It gets all of it, even if the press opens another.
    pub tab: FrameId,
    /// How long the pointer rests.
    pub hold: Duration,
    button: Button,
    modifiers: Modifiers,
}

impl Mouse {
    pub fn move_to(&self, at: Point) -> Input {
        self.event(PointerAction::Move { held: None }, at)
    }

    /// Moves with the button down.
    pub fn pull_to(&self, at: Point) -> Input {
        self.event(PointerAction::Move { held: Some(self.button) }, at)
    }

    pub fn press(&self, at: Point, count: u8) -> Input {
        self.event(PointerAction::Press { button: self.button, count }, at)
    }

    pub fn release(&self, at: Point, count: u8) -> Input {
        self.event(PointerAction::Release { button: self.button, count }, at)
    }

    pub fn native_drag(&self, phase: DragPhase, at: Point) -> Input {
        Input::Drag { phase, at, modifiers: self.modifiers }
    }

    fn event(&self, action: PointerAction, at: Point) -> Input {
        Input::Pointer { action, at, modifiers: self.modifiers }
    }
}

impl Acting<'_> {
    /// Makes a gesture with the grip's keys held. They come up again however it ends.
    pub(super) fn with_mouse(
        &mut self,
        grip: &Grip,
        gesture: impl FnOnce(&mut Self, &Mouse) -> Result<(), EarlyEnd>,
    ) -> Result<(), EarlyEnd> {
        let chord = keys::chord(&grip.modifiers);
        let button = match grip.button {
            computer::Button::Left => Button::Left,
            computer::Button::Middle => Button::Middle,
            computer::Button::Right => Button::Right,
        };
        let mouse = Mouse { tab: self.browser.tab()?, hold: grip.hold, button, modifiers: chord.held };
        self.send_to(&mouse.tab, &chord.presses)?;
        let result = gesture(self, &mouse);
        if let Err(EarlyEnd::Trouble(_)) = result {
            // A page that is in trouble may never answer.
            for release in &chord.releases {
                self.browser.driver.send_input(&mouse.tab, release);
            }
            return result;
        }
        self.send_to(&mouse.tab, &chord.releases)?;
        result
    }

    pub(super) fn rest(&mut self, time: Duration) -> Result<(), EarlyEnd> {
        if !time.is_zero() {
            self.browser.wait_until(time, |_| false)?;
        }
        Ok(())
    }
}
