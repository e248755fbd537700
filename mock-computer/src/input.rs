//! What the mouse, the keys and files do to the controls of the current page.

use std::time::Duration;

use teachreplay_engine::computer::{
    Act, Answer, Button, Grip, Handle, Input, Kind, Obstacle, Performed, Place, Position,
};
use teachreplay_engine::teach::{DialogAnswer, Observation};
use teachreplay_engine::{Trouble, Values};

use crate::declared::{Event, InputType};
use crate::world::{Condition, Item, World};

/// The names by which an effect can refer to how the mouse was worked.
pub(crate) const GESTURE_NAMES: [&str; 4] = ["modifiers", "hold", "at", "to_at"];

/// The values of [`GESTURE_NAMES`], as in `Control+Shift`, `600ms` and `25% 50%`. What was not given is empty.
fn gesture_values(grip: &Grip, at: Option<Position>, to_at: Option<Position>) -> Values {
    let mut modifiers = grip.modifiers.clone();
    modifiers.sort_unstable();
    modifiers.dedup();
    let hold = if grip.hold.is_zero() { String::new() } else { format!("{}ms", grip.hold.as_millis()) };
    let percent = |share: f64| (share * 10_000.0).round() / 100.0;
    let place = |at: Position| format!("{}% {}%", percent(at.across), percent(at.down));
    let values = [modifiers.join("+"), hold, at.map(place).unwrap_or_default(), to_at.map(place).unwrap_or_default()];
    GESTURE_NAMES.map(String::from).into_iter().zip(values).collect()
}

fn plain_gesture() -> Values {
    gesture_values(&Grip::default(), None, None)
}

fn cannot_model(what: &str) -> Trouble {
    Trouble::Failed(format!("the mock cannot model {what}; run this case in a browser"))
}

/// Whether an input gets through to its control.
enum Reach {
    /// To the item at this position.
    Item(usize),
    /// Something takes it, and nothing comes of it.
    Swallowed,
    Refused(Performed),
}

impl World {
    pub fn take_input(&mut self, input: &Input) -> Result<Performed, Trouble> {
        if let Some(act) = input.as_act() {
            return Ok(self.act(&act, &plain_gesture(), Duration::ZERO));
        }
        if self.observed.is_some() {
            return Err(Trouble::Failed("the mock cannot record that gesture".into()));
        }
        match input {
            Input::Point { place, clicks, grip } => self.point(*place, *clicks, grip),
            Input::Drag { from, to, grip } => {
                let gesture = gesture_values(grip, from.at, to.at);
                Ok(self.act(&Act::Drag(from.element, to.element), &gesture, grip.hold))
            }
            Input::Type(on, text) => self.type_text(*on, text),
            Input::ChooseFiles(paths) => Ok(self.choose_files(paths)),
            Input::DropFiles(zone, paths) => Ok(self.drop_files(*zone, paths)),
            Input::Reveal(element) if self.shown_at(*element).is_some() => Ok(Performed::Done),
            Input::Reveal(_) => Ok(Performed::Stale),
            _ => Err(cannot_model("that gesture")),
        }
    }

    fn shown_at(&self, handle: Handle) -> Option<usize> {
        self.position(handle).filter(|at| self.is_shown(&self.tab.items[*at]))
    }

    /// Forgets what came of the action before.
    fn begin_action(&mut self) {
        self.tab.effects.changed = false;
        self.tab.effects.requested = false;
        self.tab.chooser = None;
    }

    /// Sends an input towards an element, or towards nothing.
    fn reach(&mut self, handle: Option<Handle>) -> Reach {
        self.begin_action();
        let Some(handle) = handle else { return Reach::Swallowed };
        let Some(at) = self.shown_at(handle) else { return Reach::Refused(Performed::Stale) };
        let is = |condition| self.upwards(&self.tab.items[at]).any(|up| up.condition == condition);
        if is(Condition::Covered) {
            return Reach::Refused(Performed::Blocked(Obstacle::Covered { by: "an overlay".into() }));
        }
        if is(Condition::Decoy) {
            self.tab.effects.decoy_touched = true;
            return Reach::Swallowed;
        }
        if is(Condition::Dead) { Reach::Swallowed } else { Reach::Item(at) }
    }

    /// Does `work` to the item that an input reaches. The pointer then rests for `hold`.
    fn send(&mut self, handle: Option<Handle>, hold: Duration, work: impl FnOnce(&mut Self, usize)) -> Performed {
        match self.reach(handle) {
            Reach::Item(at) => work(self, at),
            Reach::Swallowed => {}
            Reach::Refused(refusal) => return refusal,
        }
        self.advance(hold);
        Performed::Done
    }

    fn act(&mut self, act: &Act, gesture: &Values, hold: Duration) -> Performed {
        let handle = match act {
            Act::Press(on, _) => on.or(self.tab.focus),
            Act::Click(it) | Act::DoubleClick(it) | Act::Hover(it) | Act::Blur(it) => Some(*it),
            Act::Fill(it, _) | Act::Select(it, _) | Act::Upload(it, _) | Act::Drag(it, _) => Some(*it),
        };
        // Leaving a field only completes the action that filled it.
        if !matches!(act, Act::Blur(_)) {
            self.begin_watching();
        }
        self.send(handle, hold, |world, at| {
            world.note_act(at, act);
            world.work(at, act, gesture);
        })
    }

    fn point(&mut self, place: Place, clicks: u8, grip: &Grip) -> Result<Performed, Trouble> {
        let Place { element, at } = place;
        let gesture = gesture_values(grip, at, None);
        let event = match (grip.button, clicks) {
            (_, 0) => return Ok(self.act(&Act::Hover(element), &gesture, grip.hold)),
            (Button::Left, 1) => return Ok(self.act(&Act::Click(element), &gesture, grip.hold)),
            (Button::Left, _) => return Ok(self.act(&Act::DoubleClick(element), &gesture, grip.hold)),
            (Button::Right, 1) => Event::RightClick,
            (Button::Middle, 1) => Event::MiddleClick,
            _ => return Err(cannot_model("a double click with the right or the middle button")),
        };
        self.begin_watching();
        Ok(self.send(Some(element), grip.hold, |world, at| {
            world.tab.focus = Some(element);
            world.fire(at, event, &gesture);
        }))
    }

    /// Adds a text to what a field holds.
    fn type_text(&mut self, on: Option<Handle>, text: &str) -> Result<Performed, Trouble> {
        if text.contains(char::is_control) {
            return Err(cannot_model("a line end or a tab that is typed"));
        }
        let handle = on.or(self.tab.focus);
        let at = handle.and_then(|handle| self.position(handle));
        if at.is_some_and(|at| self.tab.items[at].element.kind != Kind::Field) {
            return Err(cannot_model("typing on what is no field"));
        }
        self.begin_watching();
        Ok(self.send(handle, Duration::ZERO, |world, at| {
            world.tab.focus = handle;
            let Item { control, element, .. } = &world.tab.items[at];
            let old = element.value.as_deref().unwrap_or_default();
            let is_full = control.max_length.is_some_and(|most| old.chars().count() >= most);
            if element.read_only || element.disabled || is_full || text.is_empty() {
                return;
            }
            let fill = Act::Fill(element.handle, format!("{old}{text}"));
            world.tab.effects.changed = true;
            world.work(at, &fill, &plain_gesture());
        }))
    }

    fn choose_files(&mut self, paths: &[String]) -> Performed {
        match self.tab.chooser.take().and_then(|control| self.position(control)) {
            Some(at) => self.give_files(at, paths),
            None => Performed::Stale,
        }
    }

    fn drop_files(&mut self, zone: Handle, paths: &[String]) -> Performed {
        self.begin_watching();
        match self.reach(Some(zone)) {
            Reach::Item(at) if self.tab.items[at].control.input_type == Some(InputType::DropZone) => {
                self.give_files(at, paths)
            }
            Reach::Item(_) | Reach::Swallowed => Performed::Blocked(Obstacle::IgnoresFiles),
            Reach::Refused(refusal) => refusal,
        }
    }

    fn give_files(&mut self, at: usize, paths: &[String]) -> Performed {
        let element = &self.tab.items[at].element;
        if paths.len() > 1 && !element.multiple {
            return Performed::Blocked(Obstacle::OneFileOnly);
        }
        self.work(at, &Act::Upload(element.handle, paths.into()), &plain_gesture());
        Performed::Done
    }

    fn work(&mut self, at: usize, act: &Act, gesture: &Values) {
        let Item { control, element, .. } = &mut self.tab.items[at];
        if !matches!(act, Act::Hover(_)) {
            self.tab.focus = Some(element.handle);
        }
        match act {
            Act::Click(_) | Act::DoubleClick(_) if element.kind == Kind::Field => self.tab.effects.changed = true,
            Act::Click(_) if element.checked.is_some() => return self.toggle(at, gesture),
            Act::Click(it) if control.input_type == Some(InputType::Chooser) => self.tab.chooser = Some(*it),
            Act::Fill(_, value) => {
                element.value = Some(value.chars().take(control.max_length.unwrap_or(usize::MAX)).collect())
            }
            Act::Upload(_, paths) => {
                element.files = paths.iter().filter_map(|path| path.rsplit('/').next()).map(Into::into).collect()
            }
            Act::Select(_, picks) => {
                element.options.iter_mut().enumerate().for_each(|(at, option)| option.selected = picks.contains(&at));
                let chosen =
                    element.options.iter().filter(|option| option.selected).map(|option| option.label.as_str());
                element.value = Some(chosen.collect::<Vec<_>>().join(", "));
            }
            _ => {}
        }
        let pressable = matches!(element.role.as_str(), "button" | "link");
        match act {
            Act::Click(_) => self.fire(at, Event::Click, gesture),
            Act::DoubleClick(_) => self.fire(at, Event::DoubleClick, gesture),
            Act::Hover(_) => self.fire(at, Event::Hover, gesture),
            Act::Fill(..) | Act::Select(..) | Act::Upload(..) => self.fire(at, Event::Change, gesture),
            Act::Press(_, keys) => match keys.to_string().as_str() {
                "Enter" | "Space" if pressable => self.fire(at, Event::Click, gesture),
                "Enter" => self.fire(at, Event::Enter, gesture),
                "Tab" => self.focus_after(at),
                _ => {}
            },
            Act::Drag(_, to) => {
                self.tab.remembered.insert("dropped".into(), element.label().into());
                self.position(*to).into_iter().for_each(|goal| self.fire(goal, Event::Drop, gesture));
            }
            Act::Blur(_) => self.tab.focus = None,
        }
    }

    fn focus_after(&mut self, at: usize) {
        let focusable =
            |item: &&Item| self.is_shown(item) && (item.element.kind != Kind::Other || item.element.role == "button");
        self.tab.focus = self.tab.items[at + 1..].iter().find(focusable).map(|item| item.element.handle);
        self.tab.effects.changed = true;
    }

    fn toggle(&mut self, at: usize, gesture: &Values) {
        let (parent, radio) = (self.tab.items[at].parent, self.tab.items[at].element.role == "radio");
        let group =
            self.tab.items.iter_mut().filter(|item| radio && item.parent == parent && item.element.role == "radio");
        group.for_each(|item| item.element.checked = Some(false));
        let checked = &mut self.tab.items[at].element.checked;
        *checked = checked.map(|was| !was);
        self.tab.effects.changed = true;
        self.fire(at, Event::Change, gesture);
    }

    fn fire(&mut self, at: usize, event: Event, gesture: &Values) {
        let control = self.tab.items[at].control.clone();
        let Some((_, effects)) = control.handlers.iter().find(|(own, effects)| *own == event && !effects.is_empty())
        else {
            return;
        };
        if let Some(question) = &control.confirm {
            let dialog = format!("the confirm {question:?}");
            let accepted = self.tab.answers.take(&dialog) != Answer::Dismiss;
            self.tab.effects.dialogs.push(dialog);
            self.note(Observation::Answered(DialogAnswer { accepted, text: None }));
            if !accepted {
                return;
            }
        }
        // A control's id may be one of the gesture's names, and then means the control.
        let mut values = gesture.clone();
        values.extend(self.values());
        self.trigger(effects, &values);
    }
}
