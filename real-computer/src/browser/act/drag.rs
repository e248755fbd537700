//! Dragging: by the browser's own drag and drop where the page starts that, or else by moves of the pointer.

use std::time::Duration;

use teachreplay_engine::computer::{Handle, Obstacle, Performed};

use super::{Acting, EarlyEnd};
use crate::browser::agent::calls;
use crate::browser::agent::types::{ActionKind, PointerUse};
use crate::browser::driver::{Button, DragPhase, FrameId, Input, Point, PointerAction};

/// The small moves after the press, in pixels, by which a page tells a drag from a click.
const FIRST_MOVES: [f64; 2] = [3.0, 8.0];
/// The moves between the two ends of a drag. Libraries wait for several before they believe it.
const MOVES: u32 = 6;
/// How long the browser may take to hand over a drag that the page has started.
const START_TIMEOUT: Duration = Duration::from_secs(2);

const PRESS: PointerAction = PointerAction::Press { button: Button::Left, count: 1 };
const MOVE: PointerAction = PointerAction::Move { held: Some(Button::Left) };
const RELEASE: PointerAction = PointerAction::Release { button: Button::Left, count: 1 };

impl Acting<'_> {
    pub(super) fn drag(&mut self, dragged: Handle, place: Handle) -> Result<(), EarlyEnd> {
        // Nothing is picked up unless there is somewhere to put it.
        self.drop_point(dragged, place)?;
        let frame = self.begin(dragged, ActionKind::Click)?;
        let start =
            self.aim(calls::PreparePointer { handle: dragged, purpose: PointerUse::Grab, already_pressed: false })?;
        if !self.pick_up(&frame, dragged, start)? {
            return self.give_up_drag(&frame, start, Performed::Stale);
        }
        match self.drop_point(dragged, place) {
            Ok(end) => self.drop_at(start, end),
            Err(EarlyEnd::With(Performed::Blocked(obstacle))) => {
                self.give_up_drag(&frame, start, Performed::Blocked(Obstacle::PlaceBlocked(Box::new(obstacle))))
            }
            Err(EarlyEnd::With(_)) => self.give_up_drag(&frame, start, Performed::Stale),
            Err(trouble) => Err(trouble),
        }
    }

    fn drop_point(&mut self, dragged: Handle, place: Handle) -> Result<Point, EarlyEnd> {
        let frame = self.frame_of(place)?;
        let point = self.prepare(&frame, calls::PrepareDrop { place, dragged })?;
        self.point_in_tab(&frame, point, false)
    }

    /// Presses the button and begins to move. Says whether it is the right element that is held.
    fn pick_up(&mut self, frame: &FrameId, handle: Handle, start: Point) -> Result<bool, EarlyEnd> {
        let tab = self.browser.tab()?;
        self.browser.driver.intercept_drags(&tab);
        self.send(&[Input::move_to(start), Input::pointer(PRESS, start)])?;
        if self.call(frame, calls::StopIfSlipped { handle })? == Some(true) {
            return Ok(false);
        }
        for distance in FIRST_MOVES {
            self.send(&[Input::pointer(MOVE, Point { x: start.x + distance, y: start.y + distance })])?;
        }
        if self.call(frame, calls::IsStopped {})? == Some(true) {
            return Ok(false);
        }
        if self.call(frame, calls::IsDragging {})? == Some(true) {
            self.browser.wait_until(START_TIMEOUT, |browser| browser.state.action.native_drag)?;
        }
        Ok(true)
    }

    fn drop_at(&mut self, start: Point, end: Point) -> Result<(), EarlyEnd> {
        if self.browser.state.action.native_drag {
            for phase in [DragPhase::Enter, DragPhase::Over, DragPhase::Drop] {
                self.send(&[Input::Drag { phase, at: end }])?;
            }
        } else {
            for step in 1..=MOVES {
                let part = f64::from(step) / f64::from(MOVES);
                let at = Point { x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part };
                self.send(&[Input::pointer(MOVE, at)])?;
            }
            // A library may work out what is under the pointer one move late.
            self.send(&[Input::pointer(MOVE, end)])?;
        }
        self.send(&[Input::pointer(RELEASE, end)])
    }

    /// Lets go so that the page sees no drop.
    fn give_up_drag(&mut self, frame: &FrameId, at: Point, outcome: Performed) -> Result<(), EarlyEnd> {
        self.call(frame, calls::StopInput {})?;
        if self.browser.state.action.native_drag {
            self.send(&[Input::Drag { phase: DragPhase::Cancel, at }])?;
        }
        self.send(&[Input::pointer(RELEASE, at)])?;
        Err(EarlyEnd::With(outcome))
    }
}
