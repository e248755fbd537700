//! Input as commands of the `Input` domain. Keys are sent as a US keyboard would send them.

use serde_json::{Value, json};
use teachreplay_engine::keys::NAMED;

use crate::browser::driver::{Button, DragPhase, Input, KeyAction, Modifiers, Point, PointerAction};

/// What a file manager lets a page do with the files that it drags.
const COPY_LINK_OR_MOVE: u8 = 1 | 2 | 16;

/// Each key that is no letter: its character, the one that Shift gives, its `code` and its key code.
const SYMBOLS: [(char, char, &str, u8); 21] = [
    ('0', ')', "Digit0", 48),
    ('1', '!', "Digit1", 49),
    ('2', '@', "Digit2", 50),
    ('3', '#', "Digit3", 51),
    ('4', '$', "Digit4", 52),
    ('5', '%', "Digit5", 53),
    ('6', '^', "Digit6", 54),
    ('7', '&', "Digit7", 55),
    ('8', '*', "Digit8", 56),
    ('9', '(', "Digit9", 57),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

/// The method and the parameters for an event. `drag_data` is what the page gave to its latest native drag.
pub(super) fn command(input: &Input, drag_data: &Value) -> (&'static str, Value) {
    match input {
        Input::Pointer { action, at, modifiers } => ("Input.dispatchMouseEvent", mouse_event(*action, *at, *modifiers)),
        Input::Key { action, key, modifiers } => ("Input.dispatchKeyEvent", key_event(*action, key, *modifiers)),
        Input::Text(text) => ("Input.insertText", json!({ "text": text })),
        Input::DragFiles { phase, at, files } => {
            let data = json!({ "items": [], "files": files, "dragOperationsMask": COPY_LINK_OR_MOVE });
            let kind = drag_event_type(*phase);
            ("Input.dispatchDragEvent", json!({ "type": kind, "x": at.x, "y": at.y, "data": data }))
        }
        Input::Drag { phase, at, modifiers } => {
            let kind = drag_event_type(*phase);
            let keys = modifier_bits(*modifiers);
            let event = json!({ "type": kind, "x": at.x, "y": at.y, "data": drag_data, "modifiers": keys });
            ("Input.dispatchDragEvent", event)
        }
    }
}

/// On macOS the system's menu turns these shortcuts into commands, so a key that is sent has to bring its own.
pub(super) fn mac_command(input: &Input) -> Option<&'static str> {
    let Input::Key { action: KeyAction::Press, key, modifiers: Modifiers { meta: true, shift, .. } } = input else {
        return None;
    };
    match (key.to_lowercase().as_str(), shift) {
        ("a", false) => Some("selectAll"),
        ("c", false) => Some("copy"),
        ("x", false) => Some("cut"),
        ("v", false) => Some("paste"),
        ("z", false) => Some("undo"),
        ("z", true) => Some("redo"),
        _ => None,
    }
}

fn drag_event_type(phase: DragPhase) -> &'static str {
    match phase {
        DragPhase::Enter => "dragEnter",
        DragPhase::Over => "dragOver",
        DragPhase::Drop => "drop",
        DragPhase::Cancel => "dragCancel",
    }
}

fn mouse_event(action: PointerAction, at: Point, modifiers: Modifiers) -> Value {
    let (mut event, held) = match action {
        PointerAction::Move { held } => {
            (json!({ "type": "mouseMoved", "button": held.map_or("none", button_name), "clickCount": 0 }), held)
        }
        PointerAction::Press { button, count } => {
            (json!({ "type": "mousePressed", "button": button_name(button), "clickCount": count }), Some(button))
        }
        PointerAction::Release { button, count } => {
            (json!({ "type": "mouseReleased", "button": button_name(button), "clickCount": count }), None)
        }
    };
    event["x"] = json!(at.x);
    event["y"] = json!(at.y);
    event["modifiers"] = json!(modifier_bits(modifiers));
    event["buttons"] = json!(held.map_or(0, button_bit));
    event["force"] = json!(if held.is_some() { 0.5 } else { 0.0 });
    event
}

fn button_name(button: Button) -> &'static str {
    match button {
        Button::Left => "left",
        Button::Middle => "middle",
        Button::Right => "right",
    }
}

fn button_bit(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Right => 2,
        Button::Middle => 4,
    }
}

fn modifier_bits(Modifiers { alt, control, meta, shift }: Modifiers) -> u8 {
    u8::from(alt) | (u8::from(control) << 1) | (u8::from(meta) << 2) | (u8::from(shift) << 3)
}

/// A key of the keyboard, with the names that a `KeyboardEvent` has for it.
struct PhysicalKey {
    key: String,
    code: String,
    key_code: u8,
    /// Whether Shift is held, or has to be for that character.
    shift: bool,
}

fn is_shortcut(modifiers: Modifiers) -> bool {
    modifiers.alt || modifiers.control || modifiers.meta
}

fn physical_key(key: &str, modifiers: Modifiers) -> PhysicalKey {
    let shift = modifiers.shift;
    if let Some(&(name, key_code)) = NAMED.iter().find(|(name, _)| *name == key) {
        let is_modifier = Modifiers::default().with(name) != Modifiers::default();
        let code = if is_modifier { format!("{name}Left") } else { name.into() };
        let key = if name == "Space" { " " } else { name };
        return PhysicalKey { key: key.into(), code, key_code, shift };
    }
    let character = key.chars().next().unwrap_or(' ');
    let symbol = SYMBOLS.iter().find(|(plain, shifted, ..)| character == *plain || character == *shifted);
    if let Some(&(plain, shifted, code, key_code)) = symbol {
        let shift = shift || character == shifted;
        let key = if shift { shifted } else { plain };
        return PhysicalKey { key: key.into(), code: code.into(), key_code, shift };
    }
    if character.is_ascii_alphabetic() {
        // `Control+A` is the same as `Control+a`.
        let shift = shift || (character.is_ascii_uppercase() && !is_shortcut(modifiers));
        let upper = character.to_ascii_uppercase();
        let key = if shift { upper } else { character.to_ascii_lowercase() };
        return PhysicalKey { key: key.into(), code: format!("Key{upper}"), key_code: upper as u8, shift };
    }
    PhysicalKey { key: key.into(), code: String::new(), key_code: 0, shift }
}

fn key_event(action: KeyAction, key: &str, modifiers: Modifiers) -> Value {
    let PhysicalKey { key, code, key_code, shift } = physical_key(key, modifiers);
    let text = match key.as_str() {
        _ if action == KeyAction::Release || is_shortcut(modifiers) => "",
        "Enter" => "\r",
        key if key.chars().count() == 1 => key,
        _ => "",
    };
    let kind = match action {
        KeyAction::Press if text.is_empty() => "rawKeyDown",
        KeyAction::Press => "keyDown",
        KeyAction::Release => "keyUp",
    };
    json!({
        "type": kind,
        "key": key,
        "code": code,
        "windowsVirtualKeyCode": key_code,
        "modifiers": modifier_bits(Modifiers { shift, ..modifiers }),
        "text": text,
    })
}
