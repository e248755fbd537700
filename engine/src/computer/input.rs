//! What a page is asked to do, beyond an [`Act`].

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Act, Handle};

/// One thing to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// One of the plain actions, which every page can do.
    Act(Act),
    /// Click this many times; with 0, only move the pointer onto the element.
    Point {
        /// Where.
        place: Place,
        /// 0, 1 or 2.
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
    /// Type a text key by key, on an element or on whatever has the focus. Nothing is cleared.
    Type(Option<Handle>, String),
    /// Replace what an editor holds by pasting, which keeps lines and closes no brackets.
    Paste(Handle, String),
    /// Take the focus from a field.
    Leave {
        /// The field.
        field: Handle,
        /// The button that gets the focus, as it would from a click.
        towards: Option<Handle>,
    },
    /// Give these files to the file chooser that the last click opened. It is stale if none is open.
    ChooseFiles(Vec<String>),
    /// Drop these files on an element. It is blocked if the element does not take them.
    DropFiles(Handle, Vec<String>),
    /// Scroll an element into view.
    Reveal(Handle),
}

impl From<Act> for Input {
    fn from(act: Act) -> Self {
        Self::Act(act)
    }
}

impl Input {
    /// The plain action that does the same, if there is one.
    pub fn as_act(&self) -> Option<Act> {
        match self {
            Self::Act(act) => Some(act.clone()),
            Self::Point { place: Place { element, at: None }, clicks, grip } if *grip == Grip::default() => {
                Some(match clicks {
                    0 => Act::Hover(*element),
                    1 => Act::Click(*element),
                    _ => Act::DoubleClick(*element),
                })
            }
            Self::Drag { from, to, grip } if from.at.is_none() && to.at.is_none() && *grip == Grip::default() => {
                Some(Act::Drag(from.element, to.element))
            }
            Self::Paste(editor, text) => Some(Act::Fill(*editor, text.clone())),
            Self::Leave { field, .. } => Some(Act::Blur(*field)),
            _ => None,
        }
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

/// A position in a box, in shares of its size from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    /// From its left edge.
    pub across: f64,
    /// From its top edge.
    pub down: f64,
}

/// How the mouse is worked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

/// How [`super::Page::scroll`] scrolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scroll {
    /// On by most of what is in view.
    Onward,
    /// Back to the start.
    Rewind,
}

/// An open tab.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenTab {
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
}

/// Which tab becomes the current page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabChange {
    /// The one at this place in [`super::Page::tabs`].
    To(usize),
    /// A new, empty one.
    New,
    /// The one that was current before this one, which is closed.
    Close,
}
