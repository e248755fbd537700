//! The markup and the boxes around a text, from which [`crate::records`] tells which record shows it.

use serde::Deserialize;

use super::Handle;

/// The surroundings of a text, as a page reports them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Layout {
    pub(crate) root: Part,
    /// The siblings right before and after the root.
    pub(crate) beside: Vec<Part>,
}

/// An element, or a run of text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub(crate) struct Part {
    pub(crate) handle: Option<Handle>,
    pub(crate) tag: String,
    pub(crate) role: String,
    /// Its first class.
    pub(crate) class: Option<String>,
    /// The tag and classes of its first child.
    pub(crate) first_child: Option<String>,
    pub(crate) child_count: usize,
    pub(crate) rect: Rect,
    /// Whether it shows words other than those of controls.
    pub(crate) has_words: bool,
    /// Its text, if it is a holder: a part that shows the text of the scope itself.
    pub(crate) shows: Option<String>,
    /// Whether the next level of the target has found it.
    pub(crate) wanted: bool,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub(crate) struct Rect {
    pub(crate) left: f64,
    pub(crate) right: f64,
    pub(crate) top: f64,
    pub(crate) bottom: f64,
}
