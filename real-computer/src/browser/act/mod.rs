//! Acts on the page with trusted input events.
//!
//! Each action has three parts. The agent checks the element and sets a guard, which stops any event that would reach
//! another element. The driver sends the input. If the agent has not said by then that the input landed, the guard is
//! asked how far it got.

mod drag;
mod fields;
mod files;
mod keys;
mod mouse;
mod pointer;

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Act, Acted, Grip, Handle, Place};

use super::agent::types::{ActionKind, Prepared, Progress};
use super::agent::{Call, calls};
use super::driver::{FrameId, Input, Point, Refusal};
use super::running::Browser;
use super::state::Action;

/// Why an action ends before all its input is sent.
enum EarlyEnd {
    With(Acted),
    Trouble(Trouble),
}

const STALE: EarlyEnd = EarlyEnd::With(Acted::Stale);

impl From<Trouble> for EarlyEnd {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

/// One action on its way.
struct Acting<'a> {
    browser: &'a mut Browser,
    timeout: Duration,
    /// The frames that guard it, its element's first. The guards end with the next look or action.
    guards: Vec<FrameId>,
    /// False for the leaving of a field, which finishes an earlier step.
    is_traced: bool,
}

impl Browser {
    pub(super) fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.catch_up()?;
        if self.state.is_loading() {
            return Ok(Acted::Stale);
        }
        let is_traced = !matches!(act, Act::Leave { .. });
        let mut acting = Acting { browser: self, timeout, guards: Vec::new(), is_traced };
        match acting.act(act) {
            Ok(()) => Ok(Acted::Done),
            Err(EarlyEnd::With(performed)) => Ok(performed),
            Err(EarlyEnd::Trouble(trouble)) => Err(trouble),
        }
    }
}

impl Acting<'_> {
    fn act(&mut self, act: &Act) -> Result<(), EarlyEnd> {
        match act {
            Act::Click(element) => self.click(Place::on(*element), 1, &Grip::default()),
            Act::Point { place, clicks: 0, grip } => self.hover(*place, grip),
            Act::Point { place, clicks, grip } => self.click(*place, *clicks, grip),
            Act::Drag { from, to, grip } => self.drag(*from, *to, grip),
            Act::Fill(field, value) => self.fill(*field, value),
            Act::Paste(editor, text) => self.paste(*editor, text),
            Act::Type(on, text) => self.type_text(*on, text),
            Act::Select(list, indexes) => self.select(*list, indexes),
            Act::Leave { field, towards } => self.leave(*field, *towards),
            Act::Upload(input, files) => self.upload(*input, files),
            Act::ChooseFiles(files) => self.choose_files(files),
            Act::DropFiles(zone, files) => self.drop_files(*zone, files),
            Act::Reveal(element) => self.reveal(*element),
            Act::Press(Some(handle), keys) => self.press_on(*handle, keys),
            Act::Press(None, keys) => self.press(keys),
        }
    }

    /// Marks the start of an action on an element, and gives its frame. That frame's agent marks the start itself,
    /// when it is asked to prepare the element.
    fn begin(&mut self, handle: Handle, kind: ActionKind) -> Result<FrameId, EarlyEnd> {
        let own = self.frame_of(handle)?;
        self.forget_last_action(Some(own.clone()));
        if self.is_traced
            && let Some(trace) = &mut self.browser.trace
        {
            trace.action_begins(handle, &self.browser.state);
        }
        for frame in self.browser.state.page_frames() {
            if frame != own {
                self.browser.send_to_agent(&frame, calls::BeginAction { kind });
            }
        }
        self.guards.push(own.clone());
        Ok(own)
    }

    fn forget_last_action(&mut self, frame: Option<FrameId>) {
        if let Some(call) = self.browser.clipboard.ahead_of_action() {
            self.browser.send_to_all_frames(&call);
        }
        if let Some(call) = self.browser.wire.ahead_of_action(&self.browser.settings) {
            self.browser.send_to_all_frames(&call);
        }
        let state = &mut self.browser.state;
        state.case.has_acted = true;
        state.action = Action {
            began: Some(Instant::now()),
            frame,
            from_rest: state.at_rest,
            none_open: state.requests.is_empty(),
            ..Action::default()
        };
    }

    fn frame_of(&self, handle: Handle) -> Result<FrameId, EarlyEnd> {
        let state = &self.browser.state;
        state.frame_of(handle).filter(|frame| !state.frames[frame].is_leaving()).ok_or(STALE)
    }

    fn call<C: Call<Reply: DeserializeOwned>>(
        &mut self,
        frame: &FrameId,
        call: C,
    ) -> Result<Option<C::Reply>, Trouble> {
        self.browser.call_agent(frame, call, self.timeout)
    }

    /// Asks the agent to get something ready, and ends the action unless it is.
    fn prepare<T: DeserializeOwned>(
        &mut self,
        frame: &FrameId,
        call: impl Call<Reply = Prepared<T>>,
    ) -> Result<T, EarlyEnd> {
        ready(self.call(frame, call)?.unwrap_or(Prepared::Stale))
    }

    /// A point in a frame, as a point in the tab. With `guarded`, each frame around it stops a click that lands there.
    fn point_in_tab(&mut self, frame: &FrameId, mut point: Point, guarded: bool) -> Result<Point, EarlyEnd> {
        let mut inner = frame.clone();
        while let Some(outer) = self.browser.state.parent_of(&inner) {
            if guarded {
                self.guards.push(outer.clone());
            }
            point = self.prepare(&outer, calls::PointThroughFrame { frame: inner, point, guarded })?;
            inner = outer;
        }
        Ok(point)
    }

    /// Sends events, and waits until the page has had them. Those of one kind go together, without waiting between.
    fn send(&mut self, events: &[Input]) -> Result<(), EarlyEnd> {
        let tab = self.browser.tab()?;
        self.send_to(&tab, events)
    }

    fn send_to(&mut self, tab: &FrameId, events: &[Input]) -> Result<(), EarlyEnd> {
        for batch in events.chunk_by(Input::is_same_kind) {
            if matches!(batch, [Input::Text(_), ..]) && !self.browser.driver.abilities().inserts_text {
                self.insert_by_agent(batch)?;
                continue;
            }
            let sent: Vec<_> = batch.iter().map(|event| self.browser.driver.send_input(tab, event)).collect();
            for pending in sent {
                // An event may close its own tab, and is then refused although it arrived.
                if let Err(Refusal::Unsupported(gesture)) = self.browser.reply(pending, self.timeout)? {
                    return Err(self.browser.limit(&gesture).into());
                }
            }
        }
        Ok(())
    }

    fn insert_by_agent(&mut self, texts: &[Input]) -> Result<(), EarlyEnd> {
        let frame = self.browser.state.action.frame.clone().ok_or(STALE)?;
        for input in texts {
            if let Input::Text(text) = input {
                self.call(&frame, calls::InsertText { text: text.clone() })?;
            }
        }
        Ok(())
    }

    /// Refuses a gesture that needs the browser's own drag and drop, where the driver cannot work that.
    fn require_native_drags(&self, gesture: &str) -> Result<(), Trouble> {
        if self.browser.driver.abilities().drags_natively { Ok(()) } else { Err(self.browser.limit(gesture)) }
    }

    /// Sends events, and finds out whether the guard let the first through. If it did not, nothing has happened.
    fn send_guarded(&mut self, events: &[Input]) -> Result<(), EarlyEnd> {
        self.send(events)?;
        if self.browser.state.action.landed {
            return Ok(());
        }
        match self.progress_if_stopped()? {
            Some(progress) if !progress.landed => Err(STALE),
            _ => Ok(()),
        }
    }

    /// Ends the guards. If one has stopped some of the input, it says how far that got.
    fn progress_if_stopped(&mut self) -> Result<Option<Progress>, EarlyEnd> {
        let mut first_stop = None;
        for frame in self.guards.clone() {
            let progress = self.call(&frame, calls::EndGuard {})?.flatten();
            if first_stop.is_none() {
                first_stop = progress.filter(|progress| progress.stopped);
            }
        }
        // The guard of an outer frame does not know whether the element got anything.
        let landed = self.browser.state.action.landed;
        Ok(first_stop.map(|progress| Progress { landed, ..progress }))
    }
}

fn ready<T>(prepared: Prepared<T>) -> Result<T, EarlyEnd> {
    match prepared {
        Prepared::Ready(value) => Ok(value),
        Prepared::Done => Err(EarlyEnd::With(Acted::Done)),
        Prepared::Stale => Err(STALE),
        Prepared::Blocked(obstacle) => Err(EarlyEnd::With(Acted::Blocked(obstacle.into()))),
    }
}
