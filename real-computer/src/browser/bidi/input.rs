//! Input as WebDriver's actions. Events that are sent without a wait between them go in one command.

use serde_json::{Value, json};

use super::{Bidi, Order};
use crate::browser::driver::{
    Button, FrameId, Input, KeyAction, Modifiers, Pending, Point, PointerAction, Promise, Refusal,
};

/// WebDriver's characters for the keys that have a name, other than the function keys.
const NAMED_KEYS: [(&str, char); 19] = [
    ("Backspace", '\u{e003}'),
    ("Tab", '\u{e004}'),
    ("Enter", '\u{e006}'),
    ("Shift", '\u{e008}'),
    ("Control", '\u{e009}'),
    ("Alt", '\u{e00a}'),
    ("Escape", '\u{e00c}'),
    ("Space", ' '),
    ("PageUp", '\u{e00e}'),
    ("PageDown", '\u{e00f}'),
    ("End", '\u{e010}'),
    ("Home", '\u{e011}'),
    ("ArrowLeft", '\u{e012}'),
    ("ArrowUp", '\u{e013}'),
    ("ArrowRight", '\u{e014}'),
    ("ArrowDown", '\u{e015}'),
    ("Insert", '\u{e016}'),
    ("Delete", '\u{e017}'),
    ("Meta", '\u{e03d}'),
];
/// The character of F1 is the next after this one.
const BEFORE_F1: u32 = 0xe030;
/// Firefox drops a move to where the pointer is, and then counts the next click as the second of a double click.
const NUDGE: f64 = 0.01;

#[derive(Default)]
pub(super) struct Devices {
    gathered: Option<Gathered>,
    pointer: Option<Point>,
}

/// The actions of one device in one tab that have not been sent.
struct Gathered {
    tab: FrameId,
    device: &'static str,
    actions: Vec<Value>,
    promises: Vec<Promise<()>>,
}

impl Bidi {
    pub(super) fn gather_input(&mut self, tab: &FrameId, input: &Input) -> Pending<()> {
        let (device, action) = match input {
            Input::Pointer { action, at, .. } => ("pointer", self.input.pointer_action(*action, *at)),
            Input::Key { action, key, modifiers } => match key_action(*action, key, *modifiers) {
                Some(action) => ("key", action),
                None => return Pending::refused(Refusal::Unsupported(format!("press {key}"))),
            },
            Input::Text(_) | Input::Drag { .. } | Input::DragFiles { .. } => return Pending::gone(),
        };
        if self.input.gathered.as_ref().is_some_and(|gathered| gathered.tab != *tab || gathered.device != device) {
            self.send_gathered_input();
        }
        let new = || Gathered { tab: tab.clone(), device, actions: Vec::new(), promises: Vec::new() };
        let gathered = self.input.gathered.get_or_insert_with(new);
        let (pending, promise) = Pending::new();
        gathered.actions.push(action);
        gathered.promises.push(promise);
        pending
    }

    pub(super) fn send_gathered_input(&mut self) {
        let Some(Gathered { tab, device, actions, promises }) = self.input.gathered.take() else { return };
        let params = json!({ "context": tab, "actions": [{ "type": device, "id": device, "actions": actions }] });
        self.send_then(Order::First, "input.performActions", params, |_, reply| {
            let result = reply.map(drop).map_err(Refusal::from);
            for promise in promises {
                promise.settle(result.clone());
            }
        });
    }
}

impl Devices {
    fn pointer_action(&mut self, action: PointerAction, mut at: Point) -> Value {
        match action {
            PointerAction::Move { .. } => {
                if self.pointer == Some(at) {
                    at.x += NUDGE;
                }
                self.pointer = Some(at);
                json!({ "type": "pointerMove", "x": at.x, "y": at.y })
            }
            PointerAction::Press { button, .. } => json!({ "type": "pointerDown", "button": button_number(button) }),
            PointerAction::Release { button, .. } => json!({ "type": "pointerUp", "button": button_number(button) }),
        }
    }
}

fn button_number(button: Button) -> u8 {
    match button {
        Button::Left => 0,
        Button::Middle => 1,
        Button::Right => 2,
    }
}

/// `None` for a key that WebDriver does not have.
fn key_action(action: KeyAction, key: &str, modifiers: Modifiers) -> Option<Value> {
    let named = NAMED_KEYS.iter().find(|(name, _)| *name == key).map(|(_, character)| *character);
    let function_key = || char::from_u32(BEFORE_F1 + key.strip_prefix('F')?.parse::<u32>().ok()?);
    let mut character = named.or_else(function_key).or_else(|| key.parse().ok())?;
    // `Control+A` is the same as `Control+a`.
    if modifiers.alt || modifiers.control || modifiers.meta {
        character.make_ascii_lowercase();
    }
    let kind = if action == KeyAction::Press { "keyDown" } else { "keyUp" };
    Some(json!({ "type": kind, "value": character }))
}
