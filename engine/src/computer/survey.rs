//! All that a page can tell about its elements, for whoever writes a target or guesses what has become of one.
//! A replay needs none of it.

use serde::{Deserialize, Serialize};

use super::{Element, Filter, Handle, Layout};

/// A page at one moment: the whole of it, or what is around one element.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Survey {
    /// Its address.
    pub url: String,
    /// Its visible text, a line for each block.
    pub lines: Vec<String>,
    /// In page order. Of a whole page: what has a role, takes a click or is a short text, small containers, and the
    /// hidden controls. Around one element: what holds it, their texts, and what `searches` have found.
    pub elements: Vec<Surveyed>,
    /// Around one element: how the page was searched for look-alikes. It may have others, which were not looked for.
    pub searches: Option<Vec<Search>>,
}

/// A search for the look-alikes of an element, which has found that element too.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Search {
    /// The element.
    pub of: Handle,
    /// What was looked for.
    pub filter: Filter,
    /// Set where the survey lacks some of what was found: a few from each part of the page, which stand for the rest.
    pub sample: Option<Vec<Handle>>,
    /// For a text alone: its surroundings, as a replay would get them in search of the survey's own element.
    pub layouts: Vec<Layout>,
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
    /// What part it plays in a list or a table.
    pub structure: Structure,
    /// Whether it is in the document, but a person cannot see or reach it.
    pub hidden: bool,
}

/// What tells whether an element is one record among others. See [`crate::records`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Structure {
    /// Whether it has a sibling that is built as it is, and shows words.
    pub is_repeated: bool,
    /// Whether it lies over the page, and holds several links or buttons.
    pub is_menu: bool,
    /// Whether it is a row of headings.
    pub is_header: bool,
    /// For a cell, the heading of its column.
    pub column: Option<String>,
    /// For what may be a record, the runs of words of a few others of its list.
    pub peers: Vec<Vec<String>>,
    /// For the same, the last heading ahead of its list.
    pub heading: Option<String>,
    /// Its first runs of words, if the page has read them.
    pub runs: Option<Vec<Run>>,
}

/// Words that stand together, with no element between them.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Run {
    /// The innermost element around them.
    pub holder: Handle,
    /// The words, or the first of many.
    pub text: String,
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
    /// CSS selectors that it fits, the steadiest first: by its id, attributes, classes and icons, and last its tag.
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
