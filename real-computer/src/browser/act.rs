//! Acting on the page with trusted input events, after the agent has checked and guarded the element.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Act, Acted, Handle};

use super::connection::{Connection, text};
use super::keyboard::{self, Input};
use super::state::Action;

/// The moves between the two ends of a drag. Libraries wait for several before they believe it.
const DRAG_MOVES: u32 = 6;
/// How long the browser may take to hand over a drag that the page has started.
const DRAG_START: Duration = Duration::from_secs(2);

/// Why an action ends early.
enum Halt {
    With(Acted),
    Trouble(Trouble),
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

/// How far guarded input got.
#[derive(serde::Deserialize)]
struct Progress {
    /// Its first event reached the element.
    landed: bool,
    /// An event was stopped, and with it all that followed.
    stopped: bool,
    /// The page has seen the button come up.
    released: bool,
    /// What the page got before the stop had an effect.
    reacted: bool,
}

#[derive(Clone, Copy)]
struct Point(f64, f64);

fn mouse(kind: &str, Point(x, y): Point, held: bool, clicks: u8) -> Input {
    let button = if held || kind != "mouseMoved" { "left" } else { "none" };
    let params = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": u8::from(held), "clickCount": clicks, "force": if held { 0.5 } else { 0.0 } });
    ("Input.dispatchMouseEvent", params)
}

/// One action on its way.
struct Acting<'a> {
    connection: &'a mut Connection,
    timeout: Duration,
    /// The frames that guard it, its element's first.
    guards: Vec<String>,
}

impl Connection {
    pub(super) fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.catch_up()?;
        if self.state.is_loading() {
            return Ok(Acted::Stale);
        }
        // Its guards end with the next look or action.
        let acted = Acting { connection: self, timeout, guards: Vec::new() }.perform(act);
        match acted {
            Ok(()) => Ok(Acted::Done),
            Err(Halt::With(acted)) => Ok(acted),
            Err(Halt::Trouble(trouble)) => Err(trouble),
        }
    }
}

impl Acting<'_> {
    fn perform(&mut self, act: &Act) -> Result<(), Halt> {
        match act {
            Act::Click(handle) => self.click(*handle, 1),
            Act::DoubleClick(handle) => self.click(*handle, 2),
            Act::Hover(handle) => {
                let at = self.point(*handle, "hover")?;
                self.send_guarded(vec![mouse("mouseMoved", at, false, 0)])
            }
            Act::Fill(handle, value) => {
                let field = self.prepare(*handle, "text", json!([handle, value]))?;
                self.send_guarded(keyboard::type_over(value, field["filled"] == true, field["byKeys"] == true))
            }
            Act::Select(handle, indexes) => {
                let list = self.prepare(*handle, "choose", json!([handle, indexes, true]))?;
                let sent = self.send_guarded(keyboard::tap(text(&list["key"])));
                let frame = self.guards[0].clone();
                match self.connection.agent(&frame, "undoChoice", json!([]), self.timeout)? {
                    Some(Value::Bool(true)) if sent.is_ok() => {
                        self.ask(&frame, "choose", json!([handle, indexes, false])).map(drop)
                    }
                    _ => sent,
                }
            }
            Act::Press(Some(handle), keys) => {
                self.prepare(*handle, "keys", json!([handle]))?;
                self.send_guarded(keyboard::press(keys))
            }
            Act::Press(None, keys) => {
                let frame = self.connection.state.action.frame.clone();
                self.begin(&frame, "keys", true);
                // The action must have begun in the page before its first event arrives there.
                self.connection.agent(&self.connection.tab()?.0, "release", json!([]), self.timeout)?;
                self.send(keyboard::press(keys))
            }
            Act::Upload(handle, files) => {
                self.connection.require_shared_files("upload a file")?;
                let input = self.prepare(*handle, "fileInput", json!([handle]))?;
                let params = json!({ "objectId": input, "files": files });
                Ok(self.connection.call_in(&self.guards[0], "DOM.setFileInputFiles", params, self.timeout).map(drop)?)
            }
            Act::Drag(from, to) => self.drag(*from, *to),
            Act::Blur(handle) => self.prepare(*handle, "blur", json!([handle])).map(drop),
        }
    }

    /// Marks the start of an action here and in the page's frames. The agent of its element marks its own.
    fn begin(&mut self, own: &str, manner: &str, all: bool) {
        let connection = &mut *self.connection;
        let now = Instant::now();
        connection.state.case.first_action.get_or_insert(now);
        connection.state.action = Action {
            at: Some(now),
            frame: own.into(),
            from_rest: connection.at_rest,
            none_open: connection.state.requests.is_empty(),
            ..Action::default()
        };
        for frame in connection.state.page_frames().iter().filter(|frame| all || *frame != own) {
            connection.post_agent(frame, "begin", json!([manner]));
        }
    }

    fn frame_of(&self, handle: Handle) -> Result<String, Halt> {
        let state = &self.connection.state;
        state.frame_of(handle).filter(|frame| !state.frames[frame].is_leaving()).ok_or(Halt::With(Acted::Stale))
    }

    /// Asks the agent, and ends the action where it says so.
    fn ask(&mut self, frame: &str, function: &str, arguments: Value) -> Result<Value, Halt> {
        let acts_itself = matches!(function, "text" | "choose" | "blur");
        match self.connection.agent(frame, function, arguments, self.timeout)? {
            // What the agent did itself may be why its page is going.
            None if acts_itself && self.connection.state.action.requested => Err(Halt::With(Acted::Done)),
            Some(answer) if answer["sent"] == true => Err(Halt::With(Acted::Done)),
            Some(answer) if answer["blocked"].is_string() => {
                Err(Halt::With(Acted::Blocked(text(&answer["blocked"]).into())))
            }
            Some(answer) if !answer.is_null() && answer["stale"] != true => Ok(answer),
            _ => Err(Halt::With(Acted::Stale)),
        }
    }

    /// Begins an action that does not use the pointer. In a frame, the frame must not be covered either.
    fn prepare(&mut self, handle: Handle, function: &str, arguments: Value) -> Result<Value, Halt> {
        let frame = self.frame_of(handle)?;
        if self.connection.state.frames[&frame].parent.is_some() && !matches!(function, "blur" | "fileInput") {
            let reached = self.ask(&frame, "reach", json!([handle]))?;
            self.lift(&frame, reached, None)?;
        }
        self.begin(&frame, "text", false);
        self.guards.push(frame.clone());
        self.ask(&frame, function, arguments)
    }

    fn click(&mut self, handle: Handle, count: u8) -> Result<(), Halt> {
        let clicks = |at: Point| {
            let mut events = vec![mouse("mouseMoved", at, false, 0)];
            for click in 1..=count {
                events.push(mouse("mousePressed", at, true, click));
                events.push(mouse("mouseReleased", at, false, click));
            }
            events
        };
        let manner = if count == 1 { "click" } else { "double" };
        let at = self.point(handle, manner)?;
        self.send(clicks(at))?;
        if self.connection.state.action.clicks >= count {
            return Ok(());
        }
        let Some(progress) = self.stopped()? else { return Ok(()) };
        if progress.landed && !progress.released {
            // The page has had the press. If the element has merely moved since, the click is finished where it is now.
            match self.aim(handle, "point", json!([handle, manner, true]), Some(manner)) {
                Ok(at) => {
                    self.send(clicks(at))?;
                    if self.stopped()?.is_none() {
                        return Ok(());
                    }
                }
                Err(Halt::With(_)) => {}
                Err(trouble) => return Err(trouble),
            }
        }
        // A page may act on the press alone, and then it must not get another.
        let action = &self.connection.state.action;
        let reacted = progress.landed && (progress.reacted || action.navigated || action.requested);
        if reacted { Ok(()) } else { Err(Halt::With(Acted::Stale)) }
    }

    /// Begins an action of the pointer, and gives the place in the page where that reaches an element.
    fn point(&mut self, handle: Handle, manner: &str) -> Result<Point, Halt> {
        let frame = self.frame_of(handle)?;
        self.begin(&frame, if manner == "hover" { manner } else { "click" }, false);
        self.guards.push(frame);
        self.aim(handle, "point", json!([handle, manner, false]), Some(manner).filter(|_| manner != "grab"))
    }

    fn aim(&mut self, handle: Handle, function: &str, arguments: Value, manner: Option<&str>) -> Result<Point, Halt> {
        let frame = self.frame_of(handle)?;
        let aim = self.ask(&frame, function, arguments)?;
        self.lift(&frame, aim, manner)
    }

    /// Carries a point out through the frames around it. With a `manner`, they stop such input if it lands in them.
    fn lift(&mut self, frame: &str, mut aim: Value, manner: Option<&str>) -> Result<Point, Halt> {
        let mut inner = frame.to_owned();
        while let Some(outer) = self.connection.state.frames.get(&inner).and_then(|frame| frame.parent.clone()) {
            self.guards.extend(manner.map(|_| outer.clone()));
            aim = self.ask(&outer, "through", json!([inner, aim["point"], manner]))?;
            inner = outer;
        }
        let coordinate = |axis: &str| aim["point"][axis].as_f64().ok_or(Halt::With(Acted::Stale));
        Ok(Point(coordinate("x")?, coordinate("y")?))
    }

    /// Sends events in one go, and waits until the page has had them.
    fn send(&mut self, events: Vec<Input>) -> Result<(), Halt> {
        let (_, session) = self.connection.tab()?;
        let mut tickets: Vec<(&str, _)> = Vec::new();
        for (method, params) in events {
            // Inserted text and key events take different ways to the page, and could overtake each other.
            if tickets.last().is_some_and(|(last, _)| *last != method) {
                tickets.drain(..).try_for_each(|(_, ticket)| self.connection.finish(ticket, self.timeout).map(drop))?;
            }
            tickets.push((method, self.connection.send(&session, method, params)));
        }
        Ok(tickets.into_iter().try_for_each(|(_, ticket)| self.connection.finish(ticket, self.timeout).map(drop))?)
    }

    /// Sends events, and finds out whether the guard let the first through. If it did not, nothing has happened.
    fn send_guarded(&mut self, events: Vec<Input>) -> Result<(), Halt> {
        self.send(events)?;
        if self.connection.state.action.landed {
            return Ok(());
        }
        match self.stopped()? {
            Some(progress) if !progress.landed => Err(Halt::With(Acted::Stale)),
            _ => Ok(()),
        }
    }

    /// How far the input got, if a guard has stopped some of it.
    fn stopped(&mut self) -> Result<Option<Progress>, Halt> {
        let mut stopped = None;
        for frame in &self.guards {
            let reply = self.connection.agent(frame, "release", json!([]), self.timeout)?;
            let progress = reply.and_then(|reply| serde_json::from_value::<Progress>(reply).ok());
            stopped = stopped.or(progress.filter(|progress| progress.stopped));
        }
        let landed = self.connection.state.action.landed;
        Ok(stopped.map(|progress| Progress { landed, ..progress }))
    }

    fn says(&mut self, frame: &str, function: &str, arguments: Value) -> Result<bool, Halt> {
        Ok(self.connection.agent(frame, function, arguments, self.timeout)? == Some(Value::Bool(true)))
    }

    /// Lets go of a drag so that the page sees no drop.
    fn give_up_drag(&mut self, Point(x, y): Point, acted: Acted) -> Result<(), Halt> {
        let frame = self.guards[0].clone();
        self.says(&frame, "stopUnless", json!([false]))?;
        if let Some(data) = self.connection.state.action.dragged.take() {
            self.send(vec![(
                "Input.dispatchDragEvent",
                json!({ "type": "dragCancel", "x": x, "y": y, "data": data }),
            )])?;
        }
        self.send(vec![mouse("mouseReleased", Point(x, y), false, 1)])?;
        Err(Halt::With(acted))
    }

    fn drag(&mut self, from: Handle, to: Handle) -> Result<(), Halt> {
        self.aim(to, "dropPoint", json!([to, from]), None)?;
        let start = self.point(from, "grab")?;
        let (_, session) = self.connection.tab()?;
        self.connection.post(&session, "Input.setInterceptDrags", json!({ "enabled": true }));
        let frame = self.guards[0].clone();
        self.send(vec![mouse("mouseMoved", start, false, 0), mouse("mousePressed", start, true, 1)])?;
        if self.says(&frame, "hasSlipped", json!([from]))? {
            return self.give_up_drag(start, Acted::Stale);
        }
        for nudge in [3.0, 8.0] {
            self.send(vec![mouse("mouseMoved", Point(start.0 + nudge, start.1 + nudge), true, 0)])?;
        }
        if self.says(&frame, "stopUnless", json!([true]))? {
            return self.give_up_drag(start, Acted::Stale);
        }
        if self.says(&frame, "isDragging", json!([]))? {
            self.connection.until(DRAG_START, |connection| connection.state.action.dragged.is_some())?;
        }
        let Point(x, y) = match self.aim(to, "dropPoint", json!([to, from]), None) {
            Err(Halt::With(Acted::Blocked(why))) => {
                return self.give_up_drag(start, Acted::Blocked(format!("has nowhere to go: the place {why}")));
            }
            Err(Halt::With(_)) => return self.give_up_drag(start, Acted::Stale),
            aimed => aimed?,
        };
        if let Some(data) = self.connection.state.action.dragged.take() {
            for kind in ["dragEnter", "dragOver", "drop"] {
                self.send(vec![("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data }))])?;
            }
        } else {
            for part in (1..=DRAG_MOVES).chain([DRAG_MOVES]).map(|step| f64::from(step) / f64::from(DRAG_MOVES)) {
                self.send(vec![mouse(
                    "mouseMoved",
                    Point(start.0 + (x - start.0) * part, start.1 + (y - start.1) * part),
                    true,
                    0,
                )])?;
            }
        }
        self.send(vec![mouse("mouseReleased", Point(x, y), false, 1)])
    }
}
