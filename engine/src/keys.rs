//! Key combinations, as `press` spells them.

use std::fmt;

use crate::source::Diagnostic;

/// The keys that have a name, spelled as the `key` of a keyboard event, with their Windows key codes.
pub const NAMED: &[(&str, u8)] = &[
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Shift", 16),
    ("Control", 17),
    ("Alt", 18),
    ("Escape", 27),
    ("Space", 32),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
    ("Meta", 91),
    ("ContextMenu", 93),
    ("F1", 112),
    ("F2", 113),
    ("F3", 114),
    ("F4", 115),
    ("F5", 116),
    ("F6", 117),
    ("F7", 118),
    ("F8", 119),
    ("F9", 120),
    ("F10", 121),
    ("F11", 122),
    ("F12", 123),
];
const MODIFIERS: [&str; 4] = ["Control", "Alt", "Shift", "Meta"];
const ALIASES: [(&str, &str); 5] =
    [("Ctrl", "Control"), ("Cmd", "Meta"), ("Esc", "Escape"), ("Return", "Enter"), (" ", "Space")];

/// One key, with the modifiers that are held for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys {
    /// Any of `Control`, `Alt`, `Shift` and `Meta`.
    pub modifiers: Vec<&'static str>,
    /// One character, or a name from [`NAMED`].
    pub key: String,
}

impl Keys {
    /// Reads `Enter`, `a` or `Control+Shift+k`.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let last = text.char_indices().next_back().map_or(0, |(at, _)| at);
        let (held, key) = text[..last].rfind('+').map_or(("", text), |at| (&text[..at], &text[at + 1..]));
        let modifiers = held.split('+').filter(|word| !word.is_empty()).map(|word| {
            let known = named(word.trim()).filter(|name| MODIFIERS.contains(name));
            known.ok_or_else(|| Diagnostic::new(format!("`{word}` is not a modifier key")).suggest(word, MODIFIERS))
        });
        let key = match named(key) {
            Some(name) => name,
            None if key.chars().count() == 1 => key,
            None => {
                let error = Diagnostic::new(format!("`{key}` is not a key; to type text, use `fill`"));
                return Err(error.suggest(key, NAMED.iter().map(|(name, _)| *name)));
            }
        };
        Ok(Self { modifiers: modifiers.collect::<Result<_, _>>()?, key: key.into() })
    }
}

fn named(word: &str) -> Option<&'static str> {
    let mut spellings = NAMED.iter().map(|(name, _)| (*name, *name)).chain(ALIASES);
    spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).map(|(_, name)| name)
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.iter().try_for_each(|modifier| write!(f, "{modifier}+"))?;
        f.write_str(&self.key)
    }
}
