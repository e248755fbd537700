//! Dragging: by the browser's own drag and drop where the page starts that, or else by moves of the pointer.

use std::time::Duration;

use teachreplay_engine::computer::{Acted, Grip, Handle, Obstacle, Place};

use super::mouse::Mouse;
use super::pointer::prepare_pointer;
use super::{Acting, EarlyEnd, STALE};
use crate::browser::agent::calls;
use crate::browser::agent::types::{ActionKind, PointerUse};
use crate::browser::driver::{DragPhase, FrameId, Input, Point};

/// The small moves after the press, in pixels, by which a page tells a drag from a click.
const FIRST_MOVES: [f64; 2] = [4.0, 11.0];
/// The moves between the two ends of a drag. Libraries wait for several before they believe it.
const MOVES: u32 = 6;
/// How long the pointer rests on the place before it lets go. Libraries look at what is under it by a timer.
const REST: Duration = Duration::from_millis(60);
/// How often the pointer goes after a place that has moved.
const MAX_TRIES: u32 = 3;
/// How long the browser may take to hand over a drag that the page has started.
const START_TIMEOUT: Duration = Duration::from_secs(2);

/// A drag on its way.
struct Dragging<'a, 'browser> {
    acting: &'a mut Acting<'browser>,
    mouse: &'a Mouse,
    /// The frame of the element that is dragged.
    frame: FrameId,
    start: Point,
    /// Where the pointer is.
    at: Point,
}

impl Acting<'_> {
    pub(super) fn drag(&mut self, from: Place, to: Place, grip: &Grip) -> Result<(), EarlyEnd> {
        // Nothing is picked up unless there is somewhere to put it.
        let place_frame = self.frame_of(to.element)?;
        let reach = calls::ReachDrop { place: to.element, at: to.at, dragged: from.element };
        let point = self.prepare(&place_frame, reach).map_err(|end| match end {
            EarlyEnd::With(Acted::Blocked(obstacle)) => EarlyEnd::With(place_is_blocked(obstacle)),
            other => other,
        })?;
        let heading = self.point_in_tab(&place_frame, point, false)?;

        let frame = self.begin(from.element, ActionKind::Drag)?;
        if place_frame != frame {
            self.guards.push(place_frame);
        }
        let start = self.aim(prepare_pointer(from, PointerUse::Grab, grip))?;
        self.with_mouse(grip, |acting, mouse| {
            let mut dragging = Dragging { acting, mouse, frame, start, at: start };
            if !dragging.pick_up(from.element, heading)? {
                return dragging.give_up(Acted::Stale);
            }
            match dragging.carry(to) {
                Ok(()) => dragging.let_go(),
                Err(EarlyEnd::With(Acted::Blocked(obstacle))) => dragging.give_up(place_is_blocked(obstacle)),
                Err(EarlyEnd::With(_)) => dragging.give_up(Acted::Stale),
                Err(trouble) => Err(trouble),
            }
        })
    }
}

impl Dragging<'_, '_> {
    /// Presses the button and begins to move towards `heading`. Says whether it is the right element that is held.
    fn pick_up(&mut self, handle: Handle, heading: Point) -> Result<bool, EarlyEnd> {
        self.acting.browser.driver.intercept_drags(&self.mouse.tab);
        self.acting.send_to(&self.mouse.tab, &[self.mouse.move_to(self.start), self.mouse.press(self.start, 1)])?;
        if self.acting.call(&self.frame, calls::StopIfSlipped { handle })? == Some(true) {
            return Ok(false);
        }
        self.acting.rest(self.mouse.hold)?;
        let length = (heading.x - self.start.x).hypot(heading.y - self.start.y);
        for distance in FIRST_MOVES {
            // Two ends that are at one point may only seem so, because the page was scrolled in between.
            self.pull_to(if length < 1.0 {
                Point { y: self.start.y + distance, ..self.start }
            } else {
                between(self.start, heading, (distance / length).min(1.0))
            })?;
        }
        if self.is_stopped()? {
            return Ok(false);
        }
        if self.acting.call(&self.frame, calls::IsDragging {})? == Some(true) {
            if let Err(limit) = self.acting.require_native_drags("finish an HTML5 drag and drop") {
                self.stop_input()?;
                self.send(self.mouse.release(self.at, 1))?;
                return Err(limit.into());
            }
            self.acting.browser.wait_until(START_TIMEOUT, |browser| browser.state.action.native_drag)?;
        }
        Ok(true)
    }

    /// Moves to the place, and after it if the page shifts meanwhile.
    fn carry(&mut self, place: Place) -> Result<(), EarlyEnd> {
        let mut end = self.drop_point(place)?;
        for _ in 0..MAX_TRIES {
            self.travel_to(end)?;
            end = self.drop_point(place)?;
            if end == self.at {
                return Ok(());
            }
        }
        Err(EarlyEnd::With(Acted::Blocked(Obstacle::Moving)))
    }

    fn drop_point(&mut self, place: Place) -> Result<Point, EarlyEnd> {
        let frame = self.acting.frame_of(place.element)?;
        let point = self.acting.prepare(&frame, calls::PrepareDrop { place: place.element, at: place.at })?;
        self.acting.point_in_tab(&frame, point, false)
    }

    fn travel_to(&mut self, end: Point) -> Result<(), EarlyEnd> {
        let last_move = if self.is_native() {
            self.send(self.mouse.native_drag(DragPhase::Enter, end))?;
            self.mouse.native_drag(DragPhase::Over, end)
        } else {
            let from = self.at;
            for step in 1..MOVES {
                self.pull_to(between(from, end, f64::from(step) / f64::from(MOVES)))?;
            }
            self.mouse.pull_to(end)
        };
        self.at = end;
        // A library may work out what is under the pointer one move late, so the last move comes twice.
        self.send(last_move.clone())?;
        self.acting.rest(REST)?;
        self.send(last_move)
    }

    fn pull_to(&mut self, at: Point) -> Result<(), EarlyEnd> {
        self.at = at;
        self.send(self.mouse.pull_to(at))
    }

    fn let_go(&mut self) -> Result<(), EarlyEnd> {
        let is_native = self.is_native();
        let release = self.mouse.release(self.at, 1);
        self.send(if is_native { self.mouse.native_drag(DragPhase::Drop, self.at) } else { release.clone() })?;
        let was_stopped = self.is_stopped()?;
        if is_native {
            // In a native drag, a page never sees the button come up.
            self.stop_input()?;
            self.send(release)?;
        } else if was_stopped {
            self.acting.call(&self.frame, calls::CancelDrag {})?;
        }
        if was_stopped { Err(STALE) } else { Ok(()) }
    }

    /// Goes back to where the drag began, and lets go so that the page sees no drop.
    fn give_up(&mut self, outcome: Acted) -> Result<(), EarlyEnd> {
        self.stop_input()?;
        if self.is_native() {
            self.send(self.mouse.native_drag(DragPhase::Cancel, self.start))?;
        } else {
            self.pull_to(self.start)?;
            self.acting.call(&self.frame, calls::CancelDrag {})?;
        }
        self.send(self.mouse.release(self.start, 1))?;
        Err(EarlyEnd::With(outcome))
    }

    fn is_native(&self) -> bool {
        self.acting.browser.state.action.native_drag
    }

    fn send(&mut self, event: Input) -> Result<(), EarlyEnd> {
        self.acting.send_to(&self.mouse.tab, &[event])
    }

    fn is_stopped(&mut self) -> Result<bool, EarlyEnd> {
        for frame in self.acting.guards.clone() {
            if self.acting.call(&frame, calls::IsStopped {})? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn stop_input(&mut self) -> Result<(), EarlyEnd> {
        for frame in self.acting.guards.clone() {
            self.acting.call(&frame, calls::StopInput {})?;
        }
        Ok(())
    }
}

fn place_is_blocked(obstacle: Obstacle) -> Acted {
    Acted::Blocked(Obstacle::PlaceBlocked(Box::new(obstacle)))
}

/// The point that lies `part` of the way from one point to another.
fn between(from: Point, to: Point, part: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part }
}
