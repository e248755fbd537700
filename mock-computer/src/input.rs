//! What the mouse, the keys and files do to the controls of the current page.

use std::time::Duration;

use teachreplay_engine::computer::recording::{DialogAnswer, TeachEvent};
use teachreplay_engine::computer::{
    Act, Acted, Answer, Button, Element, Grip, Handle, Kind, Obstacle, Place, Position,
};
use teachreplay_engine::keys::Keys;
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

/// What an input does to the control that it has reached.
#[derive(Clone, Copy)]
enum Work<'a> {
    Click(Button),
    DoubleClick,
    Hover,
    /// It is dragged onto this.
    DropOn(Handle),
    Fill(&'a str),
    Select(&'a [usize]),
    Press(&'a Keys),
    Upload(&'a [String]),
    Leave,
}

/// Whether an input gets through to its control.
enum Reach {
    /// To the item at this position.
    Item(usize),
    /// Something takes it, and nothing comes of it.
    Swallowed,
    Refused(Acted),
}

impl World {
    pub fn take_input(&mut self, act: &Act) -> Result<Acted, Trouble> {
        let plainly = |world: &mut Self, handle, work| Ok(world.act(handle, work, &plain_gesture(), Duration::ZERO));
        match act {
            Act::Click(element) => self.point(Place::on(*element), 1, &Grip::default()),
            Act::Point { place, clicks, grip } => self.point(*place, *clicks, grip),
            Act::Drag { from, to, grip } => {
                let gesture = gesture_values(grip, from.at, to.at);
                Ok(self.act(Some(from.element), Work::DropOn(to.element), &gesture, grip.hold))
            }
            Act::Fill(field, value) | Act::Paste(field, value) => plainly(self, Some(*field), Work::Fill(value)),
            Act::Type(on, text) => self.type_text(*on, text),
            Act::Press(on, keys) => plainly(self, on.or(self.tab.focus), Work::Press(keys)),
            Act::Select(list, picks) => plainly(self, Some(*list), Work::Select(picks)),
            Act::Leave { field, .. } => plainly(self, Some(*field), Work::Leave),
            Act::Upload(input, paths) => plainly(self, Some(*input), Work::Upload(paths)),
            Act::ChooseFiles(paths) => Ok(self.choose_files(paths)),
            Act::DropFiles(zone, paths) => Ok(self.drop_files(*zone, paths)),
            Act::Reveal(element) if self.shown_at(*element).is_some() => Ok(Acted::Done),
            Act::Reveal(_) => Ok(Acted::Stale),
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
        let Some(at) = self.shown_at(handle) else { return Reach::Refused(Acted::Stale) };
        let is = |condition| self.upwards(&self.tab.items[at]).any(|up| up.condition == condition);
        if is(Condition::Covered) {
            return Reach::Refused(Acted::Blocked(Obstacle::Covered { by: "an overlay".into() }));
        }
        if is(Condition::Decoy) {
            self.tab.effects.decoy_touched = true;
            return Reach::Swallowed;
        }
        if is(Condition::Dead) { Reach::Swallowed } else { Reach::Item(at) }
    }

    /// Does `work` to the item that an input reaches. The pointer then rests for `hold`.
    fn send(&mut self, handle: Option<Handle>, hold: Duration, work: impl FnOnce(&mut Self, usize)) -> Acted {
        match self.reach(handle) {
            Reach::Item(at) => work(self, at),
            Reach::Swallowed => {}
            Reach::Refused(refusal) => return refusal,
        }
        self.advance(hold);
        Acted::Done
    }

    fn act(&mut self, handle: Option<Handle>, work: Work<'_>, gesture: &Values, hold: Duration) -> Acted {
        // Leaving a field only completes the action that filled it.
        if !matches!(work, Work::Leave) {
            self.begin_watching();
        }
        self.send(handle, hold, |world, at| world.work(at, work, gesture))
    }

    fn point(&mut self, place: Place, clicks: u8, grip: &Grip) -> Result<Acted, Trouble> {
        let work = match (grip.button, clicks) {
            (_, 0) => Work::Hover,
            (button, 1) => Work::Click(button),
            (Button::Left, _) => Work::DoubleClick,
            _ => return Err(cannot_model("a double click with the right or the middle button")),
        };
        Ok(self.act(Some(place.element), work, &gesture_values(grip, place.at, None), grip.hold))
    }

    /// Adds a text to what a field holds.
    fn type_text(&mut self, on: Option<Handle>, text: &str) -> Result<Acted, Trouble> {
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
            let value = format!("{old}{text}");
            world.tab.effects.changed = true;
            world.work(at, Work::Fill(&value), &plain_gesture());
        }))
    }

    fn choose_files(&mut self, paths: &[String]) -> Acted {
        match self.tab.chooser.take().and_then(|control| self.position(control)) {
            Some(at) => self.give_files(at, paths),
            None => Acted::Stale,
        }
    }

    fn drop_files(&mut self, zone: Handle, paths: &[String]) -> Acted {
        self.begin_watching();
        match self.reach(Some(zone)) {
            Reach::Item(at) if self.tab.items[at].control.input_type == Some(InputType::DropZone) => {
                self.give_files(at, paths)
            }
            Reach::Item(_) | Reach::Swallowed => Acted::Blocked(Obstacle::IgnoresFiles),
            Reach::Refused(refusal) => refusal,
        }
    }

    fn give_files(&mut self, at: usize, paths: &[String]) -> Acted {
        let element = &self.tab.items[at].element;
        if paths.len() > 1 && !element.multiple {
            return Acted::Blocked(Obstacle::OneFileOnly);
        }
        self.work(at, Work::Upload(paths), &plain_gesture());
        Acted::Done
    }

    fn work(&mut self, at: usize, work: Work<'_>, gesture: &Values) {
        let Item { control, element, .. } = &mut self.tab.items[at];
        if !matches!(work, Work::Hover) {
            self.tab.focus = Some(element.handle);
        }
        let is_pressed = matches!(element.role.as_str(), "button" | "link");
        let event = match work {
            Work::Click(Button::Right) => Event::RightClick,
            Work::Click(Button::Middle) => Event::MiddleClick,
            Work::Click(Button::Left) if element.checked.is_some() => return self.toggle(at, gesture),
            Work::Click(Button::Left) => {
                self.tab.effects.changed |= element.kind == Kind::Field;
                self.tab.chooser = (control.input_type == Some(InputType::Chooser)).then_some(element.handle);
                Event::Click
            }
            Work::DoubleClick => {
                self.tab.effects.changed |= element.kind == Kind::Field;
                Event::DoubleClick
            }
            Work::Hover => Event::Hover,
            Work::Fill(value) => {
                element.value = Some(value.chars().take(control.max_length.unwrap_or(usize::MAX)).collect());
                Event::Change
            }
            Work::Upload(paths) => {
                element.files = paths.iter().filter_map(|path| path.rsplit('/').next()).map(Into::into).collect();
                Event::Change
            }
            Work::Select(picks) => {
                select(element, picks);
                Event::Change
            }
            Work::Press(keys) => match keys.to_string().as_str() {
                "Enter" | "Space" if is_pressed => Event::Click,
                "Enter" => Event::Enter,
                "Tab" => return self.focus_after(at),
                _ => return,
            },
            Work::DropOn(place) => {
                self.tab.remembered.insert("dropped".into(), element.label().into());
                if let Some(goal) = self.position(place) {
                    self.fire(goal, Event::Drop, gesture);
                }
                return;
            }
            Work::Leave => {
                self.tab.focus = None;
                return;
            }
        };
        self.fire(at, event, gesture);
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
            self.note(TeachEvent::Answered(DialogAnswer { accepted, text: None }));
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

fn select(list: &mut Element, picks: &[usize]) {
    for (at, option) in list.options.iter_mut().enumerate() {
        option.selected = picks.contains(&at);
    }
    let chosen = list.options.iter().filter(|option| option.selected).map(|option| option.label.as_str());
    list.value = Some(chosen.collect::<Vec<_>>().join(", "));
}
