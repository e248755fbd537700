//! What a page is asked to do.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Handle;
use crate::keys::Keys;

/// One thing to do. A page that cannot do it gives [`Trouble::Failed`](super::Trouble::Failed).
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Click once with the left button, wherever the element can be reached.
    Click(Handle),
    /// Work the mouse on an element in any other way. [`Act::point`] makes it.
    Point {
        /// Where.
        place: Place,
        /// 1 or 2; with 0, the pointer only moves there.
        clicks: u8,
        /// With which button and keys, and for how long.
        grip: Grip,
    },
    /// Drag from one place to another.
    Drag {
        /// Where the button goes down.
        from: Place,
        /// Where it comes up.
        to: Place,
        /// With which keys, and how long it rests before it moves.
        grip: Grip,
    },
    /// Replace what the field holds.
    Fill(Handle, String),
    /// Replace what an editor holds by pasting, which keeps lines and closes no brackets.
    Paste(Handle, String),
    /// Type a text key by key, on an element or on whatever has the focus. Nothing is cleared.
    Type(Option<Handle>, String),
    /// Press keys on it, or on whatever has the focus.
    Press(Option<Handle>, Keys),
    /// Choose these of its `options`, and no others.
    Select(Handle, Vec<usize>),
    /// Take the focus from a field.
    Leave {
        /// The field.
        field: Handle,
        /// The button that gets the focus, as it would from a click.
        towards: Option<Handle>,
    },
    /// Give it these files, as [`super::Machine::locate`] names them.
    Upload(Handle, Vec<String>),
    /// Give these files to the file chooser that the last click opened. It is stale if none is open.
    ChooseFiles(Vec<String>),
    /// Drop these files on an element. It is blocked if the element does not take them.
    DropFiles(Handle, Vec<String>),
    /// Scroll an element into view.
    Reveal(Handle),
}

impl Act {
    /// An [`Act::Click`] where that says it all, and otherwise an [`Act::Point`].
    pub fn point(place: Place, clicks: u8, grip: Grip) -> Self {
        let is_plain_click = clicks == 1 && place.at.is_none() && grip == Grip::default();
        if is_plain_click { Self::Click(place.element) } else { Self::Point { place, clicks, grip } }
    }
}

/// A place for the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The element.
    pub element: Handle,
    /// Where in its box; else anywhere that reaches it.
    pub at: Option<Position>,
}

impl Place {
    /// Anywhere on an element.
    pub fn on(element: Handle) -> Self {
        Self { element, at: None }
    }
}

/// A position in a box, in shares of its size from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    /// From its left edge.
    pub across: f64,
    /// From its top edge.
    pub down: f64,
}

/// How the mouse is worked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grip {
    /// The button.
    pub button: Button,
    /// Any of `Control`, `Alt`, `Shift` and `Meta`, held meanwhile.
    pub modifiers: Vec<&'static str>,
    /// How long the pointer rests, with the button down if it clicks or drags.
    pub hold: Duration,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}
