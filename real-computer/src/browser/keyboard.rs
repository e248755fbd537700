//! Key events, as a US keyboard would send them.

use serde_json::{Value, json};
use teachreplay_engine::keys::{Keys, NAMED};

/// A command of the `Input` domain.
pub(super) type Input = (&'static str, Value);

/// The text beyond this many characters that is typed key by key; what comes before it is inserted at once.
const MAX_KEYS: usize = 200;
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
const SHIFT: u8 = 8;

fn modifier_bit(name: &str) -> u8 {
    [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", SHIFT)]
        .iter()
        .find(|(own, _)| *own == name)
        .map_or(0, |(_, bit)| *bit)
}

/// The events for pressing a key and for letting it go.
fn stroke(key: &str, mut modifiers: u8) -> [Input; 2] {
    let c = key.chars().next().unwrap_or(' ');
    let named = NAMED.iter().find(|(name, _)| *name == key);
    let symbol = SYMBOLS.iter().find(|(plain, shifted, ..)| c == *plain || c == *shifted);
    let shortcut = modifiers & !SHIFT != 0;
    let (key, code, number) = match (named, symbol) {
        (Some(("Space", number)), _) => (" ".into(), "Space".into(), *number),
        (Some((name, number)), _) if modifier_bit(name) != 0 => (key.into(), format!("{name}Left"), *number),
        (Some((_, number)), _) => (key.into(), key.into(), *number),
        (None, Some(&(_, shifted, code, number))) => {
            modifiers |= if c == shifted { SHIFT } else { 0 };
            (if modifiers & SHIFT == 0 { c } else { shifted }.to_string(), code.into(), number)
        }
        (None, None) if c.is_ascii_alphabetic() => {
            modifiers |= if c.is_ascii_uppercase() && !shortcut { SHIFT } else { 0 };
            let (upper, lower) = (c.to_ascii_uppercase(), c.to_ascii_lowercase());
            (if modifiers & SHIFT == 0 { lower } else { upper }.to_string(), format!("Key{upper}"), upper as u8)
        }
        (None, None) => (key.into(), String::new(), 0),
    };
    let text = match key.as_str() {
        _ if shortcut => "",
        "Enter" => "\r",
        key if key.chars().count() == 1 => key,
        _ => "",
    };
    let event = |kind: &str, text: &str| {
        let params = json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers, "text": text });
        ("Input.dispatchKeyEvent", params)
    };
    [event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), event("keyUp", "")]
}

pub(super) fn press(keys: &Keys) -> Vec<Input> {
    let (mut downs, mut ups, mut held) = (Vec::new(), Vec::new(), 0);
    for key in keys.modifiers.iter().copied().chain([keys.key.as_str()]) {
        let [_, up] = stroke(key, held);
        held |= modifier_bit(key);
        let [down, _] = stroke(key, held);
        downs.push(down);
        ups.insert(0, up);
    }
    downs.append(&mut ups);
    downs
}

pub(super) fn tap(key: &str) -> Vec<Input> {
    stroke(key, 0).into()
}

/// The events that put `text` in place of a field's selected content.
pub(super) fn type_over(text: &str, filled: bool, by_keys: bool) -> Vec<Input> {
    let insert = |text: &str| ("Input.insertText", json!({ "text": text }));
    let mut events = if filled && (by_keys || text.is_empty()) { tap("Backspace") } else { Vec::new() };
    let text = text.replace("\r\n", "\n");
    let keyed =
        if by_keys { text.char_indices().rev().take(MAX_KEYS).last().map_or(0, |(at, _)| at) } else { text.len() };
    events.extend((keyed > 0).then(|| insert(&text[..keyed])));
    for c in text[keyed..].chars() {
        match c {
            // As keys, these would send the form or leave the field.
            _ if c.is_control() => events.push(insert(&c.to_string())),
            ' ' => events.extend(tap("Space")),
            _ => events.extend(tap(&c.to_string())),
        }
    }
    events
}
