//! The key events for a shortcut or a text.

use teachreplay_engine::keys::Keys;

use crate::browser::agent::types::FieldState;
use crate::browser::driver::{Input, KeyAction, Modifiers};

/// At most this many characters at the end of a text are typed key by key. What comes before is inserted at once.
const MAX_KEYS: usize = 200;

/// Keys that go down one after the other, and come up in the opposite order.
#[derive(Default)]
pub(super) struct Chord {
    pub presses: Vec<Input>,
    pub releases: Vec<Input>,
    /// The modifiers among them.
    pub held: Modifiers,
}

pub(super) fn chord(keys: &[&str]) -> Chord {
    let mut chord = Chord::default();
    for &key in keys {
        chord.releases.insert(0, Input::Key { action: KeyAction::Release, key: key.into(), modifiers: chord.held });
        chord.held = chord.held.with(key);
        chord.presses.push(Input::Key { action: KeyAction::Press, key: key.into(), modifiers: chord.held });
    }
    chord
}

/// Presses the modifiers and then the key, and releases them.
pub(super) fn press(keys: &Keys) -> Vec<Input> {
    let names: Vec<&str> = keys.modifiers.iter().copied().chain([keys.key.as_str()]).collect();
    let chord = chord(&names);
    [chord.presses, chord.releases].concat()
}

pub(super) fn tap(key: &str) -> [Input; 2] {
    let event = |action| Input::Key { action, key: key.into(), modifiers: Modifiers::default() };
    [event(KeyAction::Press), event(KeyAction::Release)]
}

/// The key that gives a character, with Enter for the end of a line.
pub(super) fn tap_character(character: char) -> [Input; 2] {
    match character {
        '\n' => tap("Enter"),
        '\t' => tap("Tab"),
        ' ' => tap("Space"),
        _ => tap(&character.to_string()),
    }
}

/// The events that put `text` in place of a field's selected content.
pub(super) fn type_over(text: &str, field: &FieldState) -> Vec<Input> {
    let mut events = Vec::new();
    if field.filled && (field.by_keys || text.is_empty()) {
        events.extend(tap("Backspace"));
    }
    let text = text.replace("\r\n", "\n");
    let characters: Vec<char> = text.split_inclusive('\n').skip(field.lines_set).flat_map(str::chars).collect();
    let typed_count = if field.by_keys { characters.len().min(MAX_KEYS) } else { 0 };
    let (inserted, typed) = characters.split_at(characters.len() - typed_count);
    if !inserted.is_empty() {
        events.push(Input::Text(inserted.iter().collect()));
    }
    for character in typed {
        match character {
            // As keys, these would send the form or leave the field.
            _ if character.is_control() => events.push(Input::Text(character.to_string())),
            _ => events.extend(tap_character(*character)),
        }
    }
    events
}
