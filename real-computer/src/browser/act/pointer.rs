//! Clicking and hovering.

use teachreplay_engine::computer::Handle;

use super::{Acting, EarlyEnd, STALE};
use crate::browser::agent::calls;
use crate::browser::agent::types::{ActionKind, PointerUse};
use crate::browser::driver::{Button, Input, Point, PointerAction};

impl Acting<'_> {
    pub(super) fn hover(&mut self, handle: Handle) -> Result<(), EarlyEnd> {
        self.begin(handle, ActionKind::Hover)?;
        let at = self.aim(calls::PreparePointer { handle, purpose: PointerUse::Hover, already_pressed: false })?;
        self.send_guarded(&[Input::move_to(at)])
    }

    pub(super) fn click(&mut self, handle: Handle, count: u8) -> Result<(), EarlyEnd> {
        let purpose = if count == 1 { PointerUse::Click } else { PointerUse::DoubleClick };
        self.begin(handle, ActionKind::Click)?;
        let at = self.aim(calls::PreparePointer { handle, purpose, already_pressed: false })?;
        self.send(&clicks(at, count))?;
        if self.browser.state.action.clicks >= count {
            return Ok(());
        }
        let Some(progress) = self.progress_if_stopped()? else { return Ok(()) };
        let is_half_done = progress.landed && !progress.released;
        if is_half_done && self.finish_click(handle, purpose, count)? {
            return Ok(());
        }
        // A page may act on the press alone, and then it must not get another.
        let action = &self.browser.state.action;
        let page_has_acted = progress.landed && (progress.reacted || action.navigated || action.requested);
        if page_has_acted { Ok(()) } else { Err(STALE) }
    }

    /// The page has had the press, but not the release. If the element has merely moved since, the click is finished
    /// where it is now, and the guard keeps the second press from the page. Says whether that worked.
    fn finish_click(&mut self, handle: Handle, purpose: PointerUse, count: u8) -> Result<bool, EarlyEnd> {
        let at = match self.aim(calls::PreparePointer { handle, purpose, already_pressed: true }) {
            Ok(at) => at,
            Err(EarlyEnd::With(_)) => return Ok(false),
            Err(trouble) => return Err(trouble),
        };
        self.send(&clicks(at, count))?;
        Ok(self.progress_if_stopped()?.is_none())
    }

    /// The point in the tab at which the pointer reaches an element.
    pub(super) fn aim(&mut self, call: calls::PreparePointer) -> Result<Point, EarlyEnd> {
        let frame = self.frame_of(call.handle)?;
        let is_click = matches!(call.purpose, PointerUse::Click | PointerUse::DoubleClick);
        let point = self.prepare(&frame, call)?;
        self.point_in_tab(&frame, point, is_click)
    }
}

fn clicks(at: Point, total: u8) -> Vec<Input> {
    let button = Button::Left;
    let mut events = vec![Input::move_to(at)];
    for count in 1..=total {
        events.push(Input::pointer(PointerAction::Press { button, count }, at));
        events.push(Input::pointer(PointerAction::Release { button, count }, at));
    }
    events
}
