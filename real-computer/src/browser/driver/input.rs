//! The input events that a driver can send. The page sees each as a person's.

use serde::{Deserialize, Serialize};

/// A place in a viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// A place that is over nothing of the page.
    pub const OUTSIDE: Self = Self { x: -1.0, y: -1.0 };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Pointer {
        action: PointerAction,
        at: Point,
        modifiers: Modifiers,
    },
    /// `key` is one character, or a name from [`teachreplay_engine::keys::NAMED`].
    Key {
        action: KeyAction,
        key: String,
        modifiers: Modifiers,
    },
    /// Text that arrives at once, with no key events.
    Text(String),
    /// A part of a drag that brings these files from outside the browser.
    DragFiles {
        phase: DragPhase,
        at: Point,
        files: Vec<String>,
    },
    /// A part of the native drag that the page has started.
    Drag {
        phase: DragPhase,
        at: Point,
        modifiers: Modifiers,
    },
}

/// `count` is 2 in the second click of a double click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointerAction {
    Move { held: Option<Button> },
    Press { button: Button, count: u8 },
    Release { button: Button, count: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyAction {
    Press,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DragPhase {
    Enter,
    Over,
    Drop,
    Cancel,
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

impl Modifiers {
    /// These, and `key` too if it is a modifier.
    pub fn with(mut self, key: &str) -> Self {
        match key {
            "Alt" => self.alt = true,
            "Control" => self.control = true,
            "Meta" => self.meta = true,
            "Shift" => self.shift = true,
            _ => {}
        }
        self
    }
}

impl Input {
    /// Moves the pointer, with no button held.
    pub fn move_to(at: Point) -> Self {
        Self::Pointer { action: PointerAction::Move { held: None }, at, modifiers: Modifiers::default() }
    }

    /// Events of one kind reach the page in order. Those of two kinds may overtake each other.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}
