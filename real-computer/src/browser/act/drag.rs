//! Dragging: by the browser's own drag and drop where the page starts that, or else by moves of the pointer.

use std::time::Duration;

use teachreplay_engine::computer::{Handle, Obstacle, Performed};

use super::{Acting, EarlyEnd, STALE};
use crate::browser::agent::calls;
use crate::browser::agent::types::{ActionKind, PointerUse};
use crate::browser::driver::{Button, DragPhase, FrameId, Input, Point, PointerAction};

/// The small moves after the press, in pixels, by which a page tells a drag from a click.
const FIRST_MOVES: [f64; 2] = [3.0, 8.0];
/// The moves between the two ends of a drag. Libraries wait for several before they believe it.
const MOVES: u32 = 6;
/// How long the pointer rests on the place before it lets go. Libraries look at what is under it by a timer.
const REST: Duration = Duration::from_millis(60);
/// How often the pointer goes after a place that has moved.
const MAX_TRIES: u32 = 3;
/// How long the browser may take to hand over a drag that the page has started.
const START_TIMEOUT: Duration = Duration::from_secs(2);

const PRESS: PointerAction = PointerAction::Press { button: Button::Left, count: 1 };
const MOVE: PointerAction = PointerAction::Move { held: Some(Button::Left) };
const RELEASE: PointerAction = PointerAction::Release { button: Button::Left, count: 1 };

impl Acting<'_> {
    pub(super) fn drag(&mut self, dragged: Handle, place: Handle) -> Result<(), EarlyEnd> {
        // Nothing is picked up unless there is somewhere to put it.
        let place_frame = self.frame_of(place)?;
        let point = self.prepare(&place_frame, calls::ReachDrop { place, dragged })?;
        self.point_in_tab(&place_frame, point, false)?;

        let frame = self.begin(dragged, ActionKind::Click)?;
        if place_frame != frame {
            self.guards.push(place_frame);
        }
        let start =
            self.aim(calls::PreparePointer { handle: dragged, purpose: PointerUse::Grab, already_pressed: false })?;
        if !self.pick_up(&frame, dragged, start)? {
            return self.give_up_drag(&frame, start, Performed::Stale);
        }
        match self.carry(start, place) {
            Ok(end) => self.let_go(&frame, end),
            Err(EarlyEnd::With(Performed::Blocked(obstacle))) => {
                self.give_up_drag(&frame, start, Performed::Blocked(Obstacle::PlaceBlocked(Box::new(obstacle))))
            }
            Err(EarlyEnd::With(_)) => self.give_up_drag(&frame, start, Performed::Stale),
            Err(trouble) => Err(trouble),
        }
    }

    fn drop_point(&mut self, place: Handle) -> Result<Point, EarlyEnd> {
        let frame = self.frame_of(place)?;
        let point = self.prepare(&frame, calls::PrepareDrop { place })?;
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

    /// Moves to the place, and after it if the page shifts meanwhile. Gives the point that the pointer rests on.
    fn carry(&mut self, mut from: Point, place: Handle) -> Result<Point, EarlyEnd> {
        let mut to = self.drop_point(place)?;
        for _ in 0..MAX_TRIES {
            self.move_held(from, to)?;
            from = to;
            to = self.drop_point(place)?;
            if to == from {
                return Ok(to);
            }
        }
        Err(EarlyEnd::With(Performed::Blocked(Obstacle::Moving)))
    }

    fn move_held(&mut self, from: Point, to: Point) -> Result<(), EarlyEnd> {
        // A library may work out what is under the pointer one move late, so the last move comes twice.
        let last_move = if self.browser.state.action.native_drag {
            self.send(&[Input::Drag { phase: DragPhase::Enter, at: to }])?;
            Input::Drag { phase: DragPhase::Over, at: to }
        } else {
            for step in 1..MOVES {
                let part = f64::from(step) / f64::from(MOVES);
                let at = Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
                self.send(&[Input::pointer(MOVE, at)])?;
            }
            Input::pointer(MOVE, to)
        };
        self.send(std::slice::from_ref(&last_move))?;
        self.browser.wait_until(REST, |_| false)?;
        self.send(&[last_move])
    }

    fn let_go(&mut self, frame: &FrameId, at: Point) -> Result<(), EarlyEnd> {
        let is_native = self.browser.state.action.native_drag;
        self.send(&[if is_native { Input::Drag { phase: DragPhase::Drop, at } } else { Input::pointer(RELEASE, at) }])?;
        let was_stopped = self.is_stopped()?;
        if is_native {
            // In a native drag, a page never sees the button come up.
            self.stop_input()?;
            self.send(&[Input::pointer(RELEASE, at)])?;
        } else if was_stopped {
            self.call(frame, calls::CancelDrag {})?;
        }
        if was_stopped { Err(STALE) } else { Ok(()) }
    }

    /// Goes back to where the drag began, and lets go so that the page sees no drop.
    fn give_up_drag(&mut self, frame: &FrameId, start: Point, outcome: Performed) -> Result<(), EarlyEnd> {
        self.stop_input()?;
        if self.browser.state.action.native_drag {
            self.send(&[Input::Drag { phase: DragPhase::Cancel, at: start }])?;
        } else {
            self.send(&[Input::pointer(MOVE, start)])?;
            self.call(frame, calls::CancelDrag {})?;
        }
        self.send(&[Input::pointer(RELEASE, start)])?;
        Err(EarlyEnd::With(outcome))
    }

    fn is_stopped(&mut self) -> Result<bool, EarlyEnd> {
        for frame in self.guards.clone() {
            if self.call(&frame, calls::IsStopped {})? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn stop_input(&mut self) -> Result<(), EarlyEnd> {
        for frame in self.guards.clone() {
            self.call(&frame, calls::StopInput {})?;
        }
        Ok(())
    }
}
