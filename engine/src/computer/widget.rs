//! The facts about a control that is made of several elements: what it shows, and what is open beside it. Which of
//! that is its list or its calendar is decided in [`crate::actions`].

use serde::{Deserialize, Serialize};

use super::{Element, Handle};

/// Asks for a [`Widget`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct WidgetQuestion {
    /// The control.
    pub control: Handle,
    /// An element to tell of in [`Popup::holds_other`].
    pub other: Option<Handle>,
}

/// A control with its surroundings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Widget {
    /// The control itself.
    pub control: Part,
    /// The fields inside it, such as the boxes of a code.
    pub fields: Vec<Part>,
    /// The texts in its frame, where a list shows what is chosen.
    pub shown: Vec<Shown>,
    /// Everything that is open beside it or inside it.
    pub popups: Vec<Popup>,
    /// For each month from January, its names in English and in the page's language, in lower case.
    pub month_names: Vec<Vec<String>>,
}

/// One element of a widget.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename = "WidgetPart")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Part {
    /// Its role, name, text and state.
    pub element: Element,
    /// The first line of its text, if it has several.
    pub first_line: Option<String>,
    /// The `type` of an input.
    pub input_type: String,
    /// What it shows while it is empty.
    pub placeholder: String,
    /// The most characters that it takes.
    pub max_length: Option<usize>,
    /// The number that a slider or a spin button stands at.
    pub number: Option<f64>,
    /// Whether it tells that number itself. Otherwise the number is only shown beside it.
    pub tells_number: bool,
    /// Whether it says that it has opened something.
    pub expanded: bool,
    /// Whether it has the focus, or holds the element that has.
    pub focused: bool,
}

/// A text in a control's frame.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Shown {
    /// The text.
    pub text: String,
    /// The small button right beside it, as a chip has for its removal.
    pub remover: Option<Handle>,
}

/// An element that may be a control's list or calendar.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Popup {
    /// The element.
    pub handle: Handle,
    /// Whether the control names it as its own, or is that very element.
    pub named: bool,
    /// Whether it lies over the page.
    pub floats: bool,
    /// Whether it is being animated.
    pub moving: bool,
    /// Whether it says that several of its options can be chosen.
    pub multiple: bool,
    /// Whether it holds [`WidgetQuestion::other`].
    pub holds_other: bool,
    /// Its options, buttons, fields and other runs of text, in page order.
    pub parts: Vec<Part>,
}

impl From<Element> for Part {
    fn from(element: Element) -> Self {
        Self { element, ..Self::default() }
    }
}
