//! An element, as a page reports it.

use serde::{Deserialize, Serialize};

/// A page's name for one element. It is never given to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Handle(pub u64);

impl Handle {
    /// A page numbers the elements of one document in this many of the lowest bits, and its documents in the rest.
    pub const ELEMENT_BITS: u32 = 24;

    /// The number of the element's document.
    pub fn document(self) -> u64 {
        self.0 >> Self::ELEMENT_BITS
    }
}

/// How an element is worked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Kind {
    /// It takes text.
    Field,
    /// It takes rich text, whose white space is the editor's business.
    Editor,
    /// It lists its own `options`.
    Select,
    /// It takes files.
    File,
    /// By the pointer, if at all.
    #[default]
    Other,
}

/// An element, as a page reports it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Element {
    /// What to act on.
    pub handle: Handle,
    /// Its ARIA role.
    pub role: String,
    /// Its accessible name.
    pub name: String,
    /// Its name before a style changed the letter case, if one did.
    pub unstyled_name: Option<String>,
    /// Its name without the count that a badge element adds, if it has one.
    pub unbadged_name: Option<String>,
    /// Its visible text, where it was asked for.
    pub text: String,
    /// The text that looks like its label, where it was asked for.
    pub near: Option<String>,
    /// Those of the elements around it that the same query found, innermost first.
    pub ancestors: Vec<Handle>,
    /// How it is worked.
    pub kind: Kind,
    /// What a field holds, or what a drop-down shows.
    pub value: Option<String>,
    /// Whether its value is a password.
    pub password: bool,
    /// Whether it is checked, or as an option selected, if it can be.
    pub checked: Option<bool>,
    /// The choices of a [`Kind::Select`].
    pub options: Vec<Choice>,
    /// Whether it takes several options or files.
    pub multiple: bool,
    /// The names of the files that it holds.
    pub files: Vec<String>,
    /// Whether it is disabled.
    pub disabled: bool,
    /// Whether it is read-only.
    pub read_only: bool,
    /// Whether it has left the page. Only an element asked for by handle can have.
    pub gone: bool,
    /// Whether a script would hear that it lost the focus.
    pub hears_blur: bool,
    /// Whether a click on it would do nothing at all, as before its script has loaded.
    pub unwired: bool,
    /// The numbers of the drifts that are in force on it.
    pub drifts: Vec<usize>,
}

/// An option of a [`Kind::Select`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    /// What a person reads.
    pub label: String,
    /// What a form sends for it.
    pub value: String,
    /// Whether it is chosen.
    pub selected: bool,
    /// Whether it cannot be chosen.
    pub disabled: bool,
}
