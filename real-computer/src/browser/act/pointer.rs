//! Clicking and hovering.

use teachreplay_engine::computer::{Acted, Grip, Place};

use super::mouse::Mouse;
use super::{Acting, EarlyEnd, STALE};
use crate::browser::agent::calls;
use crate::browser::agent::types::{ActionKind, PointerUse};
use crate::browser::driver::Point;

impl Acting<'_> {
    pub(super) fn hover(&mut self, place: Place, grip: &Grip) -> Result<(), EarlyEnd> {
        self.begin(place.element, ActionKind::Hover)?;
        let at = self.aim(prepare_pointer(place, PointerUse::Hover, grip))?;
        self.with_mouse(grip, |acting, mouse| {
            acting.send_guarded(&[mouse.move_to(at)])?;
            acting.rest(mouse.hold)
        })
    }

    pub(super) fn click(&mut self, place: Place, count: u8, grip: &Grip) -> Result<(), EarlyEnd> {
        let purpose = if count == 1 { PointerUse::Click } else { PointerUse::DoubleClick };
        self.begin(place.element, ActionKind::Click)?;
        let at = self.aim(prepare_pointer(place, purpose, grip))?;
        self.with_mouse(grip, |acting, mouse| {
            acting.send_clicks(mouse, at, count)?;
            if acting.browser.state.action.clicks >= count {
                return Ok(());
            }
            let Some(progress) = acting.progress_if_stopped()? else { return Ok(()) };
            let is_half_done = progress.landed && !progress.released;
            if is_half_done && acting.finish_click(mouse, prepare_pointer(place, purpose, grip), count)? {
                return Ok(());
            }
            // A page may act on the press alone, and then it must not get another.
            let action = &acting.browser.state.action;
            let page_has_acted = progress.landed && (progress.reacted || action.navigated || action.requested);
            match page_has_acted {
                true if count > 1 && progress.presses < count => Err(EarlyEnd::With(Acted::ClickedOnce)),
                true => Ok(()),
                false => Err(STALE),
            }
        })
    }

    fn send_clicks(&mut self, mouse: &Mouse, at: Point, total: u8) -> Result<(), EarlyEnd> {
        let mut events = vec![mouse.move_to(at)];
        for count in 1..=total {
            events.push(mouse.press(at, count));
            // Of two clicks it is the second that is held, or they would be too far apart.
            if count == total && !mouse.hold.is_zero() {
                self.send_to(&mouse.tab, &events)?;
                events.clear();
                self.rest(mouse.hold)?;
            }
            events.push(mouse.release(at, count));
        }
        self.send_to(&mouse.tab, &events)
    }

    /// The page has had the press, but not the release. If the element has merely moved since, the click is finished
    /// where it is now, and the guard keeps the second press from the page. Says whether that worked.
    fn finish_click(&mut self, mouse: &Mouse, call: calls::PreparePointer, total: u8) -> Result<bool, EarlyEnd> {
        let at = match self.aim(calls::PreparePointer { already_pressed: true, ..call }) {
            Ok(at) => at,
            Err(EarlyEnd::With(_)) => return Ok(false),
            Err(trouble) => return Err(trouble),
        };
        let mut events = vec![mouse.move_to(at)];
        for count in 1..=total {
            events.extend([mouse.press(at, count), mouse.release(at, count)]);
        }
        self.send_to(&mouse.tab, &events)?;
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

pub(super) fn prepare_pointer(place: Place, purpose: PointerUse, grip: &Grip) -> calls::PreparePointer {
    let is_held = !grip.hold.is_zero();
    calls::PreparePointer { handle: place.element, at: place.at, purpose, is_held, already_pressed: false }
}
