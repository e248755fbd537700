//! The value of a `sendKeys`, in which text and keys are mixed: `Berlin${KEY_DOWN}${KEY_ENTER}`.

use teachreplay_engine::keys::Keys;

use crate::import::translation::Keystroke;

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Shift", "Meta"];
/// The keys whose names differ from ours by more than their case and underscores.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("UP", "ArrowUp"),
    ("DOWN", "ArrowDown"),
    ("LEFT", "ArrowLeft"),
    ("RIGHT", "ArrowRight"),
    ("BKSP", "Backspace"),
    ("DEL", "Delete"),
    ("PGUP", "PageUp"),
    ("PGDN", "PageDown"),
    ("COMMAND", "Meta"),
];

/// The error says why it cannot be carried over.
///
/// As in WebDriver, a modifier stays down until it is sent again, or until `${KEY_NULL}`.
pub(super) fn keystrokes(value: &str) -> Result<Vec<Keystroke>, String> {
    let mut keystrokes = Vec::new();
    let mut held = Vec::new();
    let mut rest = value;
    while let Some((text, from_name)) = rest.split_once("${") {
        add_text(&mut keystrokes, text, &held);
        let named = from_name.strip_prefix("KEY_").and_then(|from_name| from_name.split_once('}'));
        let (name, after) = named.ok_or(super::NO_VARIABLES)?;
        rest = after;
        if name == "NULL" {
            held.clear();
            continue;
        }
        let key = key(name).ok_or_else(|| format!("`press` has no key for KEY_{name}"))?;
        match MODIFIERS.into_iter().find(|modifier| *modifier == key) {
            Some(modifier) if held.contains(&modifier) => held.retain(|other| *other != modifier),
            Some(modifier) => held.push(modifier),
            None => keystrokes.push(Keystroke::Press(Keys { modifiers: held.clone(), key })),
        }
    }
    add_text(&mut keystrokes, rest, &held);
    Ok(keystrokes)
}

fn add_text(keystrokes: &mut Vec<Keystroke>, text: &str, held: &[&'static str]) {
    if !held.is_empty() {
        let press = |character: char| Keystroke::Press(Keys { modifiers: held.into(), key: character.into() });
        keystrokes.extend(text.chars().map(press));
    } else if !text.is_empty() {
        keystrokes.push(Keystroke::Type(text.into()));
    }
}

/// The key that Selenium calls `KEY_` and this name, as `press` spells it.
fn key(name: &str) -> Option<String> {
    let ours = match OTHER_NAMES.iter().find(|(theirs, _)| *theirs == name) {
        Some((_, ours)) => (*ours).to_owned(),
        None => name.replace('_', ""),
    };
    Keys::parse(&ours).ok().map(|keys| keys.key)
}
