//! All that a page can tell about its elements, for whoever has to guess what has become of a target.
//! A replay needs none of it.

use serde::{Deserialize, Serialize};

use super::{Element, Handle};

/// A whole page at one moment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Survey {
    /// Its address.
    pub url: String,
    /// Its visible text, a line for each block.
    pub lines: Vec<String>,
    /// In page order: what has a role, takes a click or is a short text, small containers, and the hidden controls.
    pub elements: Vec<Surveyed>,
}

/// An element of a [`Survey`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Surveyed {
    /// Its `ancestors` are those in the survey.
    pub element: Element,
    /// What else there is to know it by.
    pub traits: Traits,
    /// Whether it is in the document, but a person cannot see or reach it.
    pub hidden: bool,
}

/// What a control has besides its role and name. Some of it outlasts a redesign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Traits {
    /// As in `button`, or `input:email`.
    pub tag: String,
    /// Words for people: its title, tooltip and placeholder, and those of its icon.
    pub descriptions: Vec<String>,
    /// What programs know it by: its `id` and `name`, and the like.
    pub identifiers: Vec<String>,
    /// Its classes, and the classes and file names of its icons.
    pub classes: Vec<String>,
    /// Where it leads, or where it sends its form.
    pub address: Option<String>,
    /// Its test id.
    pub test_id: Option<String>,
    /// CSS selectors that it fits, the steadiest first.
    pub selectors: Vec<String>,
    /// The text around it.
    pub neighbours: String,
    /// Its middle, in pixels from the left of the document.
    pub x: f64,
    /// Its middle, in pixels from the top of the document.
    pub y: f64,
    /// The form that it belongs to.
    pub form: Option<Handle>,
    /// Whether it sends that form.
    pub submits: bool,
    /// Whether it looks clickable, whatever its role.
    pub clickable: bool,
    /// Whether it says that it opens something, which is closed.
    pub opens: bool,
    /// Whether it lies in a layer above the page, as a menu, a dialog or a banner does.
    pub floats: bool,
    /// Whether it says that it needs a value, or that its value is wrong.
    pub required: bool,
    /// Whether it has the focus.
    pub focused: bool,
}

impl From<Element> for Surveyed {
    fn from(element: Element) -> Self {
        Self { element, ..Self::default() }
    }
}
