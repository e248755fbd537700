//! What a page has recorded of a case: how it looked around each step, its requests, and its console.
//!
//! A page is not written out for each step. Each document is written out once, and after that only what has changed in
//! it. The viewer puts a [`DocumentSnapshot`] together from these.

use serde::{Deserialize, Serialize};

/// It may hold secrets. Times are in milliseconds since the trace began.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PageTrace {
    /// The width and height of the page.
    pub viewport: (u32, u32),
    /// One for each step that began.
    pub steps: Vec<TracedStep>,
    /// In the order in which the page gave them. One document may have several entries.
    pub documents: Vec<DocumentHistory>,
    /// In the order in which they began. A redirect ends one, and begins the next.
    pub requests: Vec<TracedRequest>,
    /// Console errors, uncaught exceptions and dialogs.
    pub messages: Vec<TracedMessage>,
    /// The style sheets, pictures and fonts that the documents use.
    #[serde(skip)]
    pub assets: Vec<Asset>,
}

/// Where the snapshots of a step are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TracedStep {
    /// When it began.
    pub started_ms: u64,
    /// As it was about to act, or else as it began.
    pub before: Option<PageMoment>,
    /// As it had ended.
    pub after: Option<PageMoment>,
}

/// The current tab at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PageMoment {
    /// The id of its main frame.
    pub frame: String,
    /// The number that its snapshots, and those of its frames, have.
    pub moment: u64,
    /// False where the element that is marked in them is another step's.
    pub has_target: bool,
}

/// Some snapshots of one document.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DocumentHistory {
    /// The id of the frame that showed it.
    pub frame: String,
    /// Tells it from the other documents of that frame.
    pub document: u64,
    /// Each builds on the one before it.
    pub snapshots: Vec<DocumentSnapshot>,
    /// For each `<style>` with no text, the rules that a script has put into it.
    pub inserted_styles: Vec<String>,
    /// The style sheets that a script has made.
    pub adopted_styles: Vec<AdoptedStyles>,
}

/// The `adoptedStyleSheets` of a kind of component.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AdoptedStyles {
    /// The tag of the elements whose shadow roots have them; empty for the document.
    pub tag: String,
    /// Their rules.
    pub css: String,
}

/// A document at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct DocumentSnapshot {
    /// The number of that moment.
    pub moment: u64,
    /// Its address.
    pub url: String,
    /// What its relative addresses start from.
    pub base: String,
    /// All of it, in the first snapshot and where much has changed.
    pub html: Option<String>,
    /// To be made in this order.
    pub changes: Vec<ElementChange>,
    /// What HTML does not tell. Unlike the changes, these do not carry over to the next snapshot.
    pub states: Vec<ElementState>,
}

/// One part of the way to an element: there is one for the document, and one for each shadow root below it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ElementPlace {
    /// The element's tag.
    pub tag: String,
    /// Which of the elements with that tag it is, from 0.
    pub nth: usize,
    /// How many of them there are.
    pub of: usize,
}

/// What an element has since the last snapshot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct ElementChange {
    /// The way to it.
    pub path: Vec<ElementPlace>,
    /// Its children.
    pub html: Option<String>,
    /// The children of its shadow root.
    pub shadow_html: Option<String>,
    /// All its attributes.
    pub attributes: Option<Vec<Attribute>>,
}

/// An attribute of an element.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Attribute {
    /// As in `class`.
    pub name: String,
    /// Not escaped.
    pub value: String,
}

/// What HTML does not tell of an element.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct ElementState {
    /// The way to it.
    pub path: Vec<ElementPlace>,
    /// The text of a field, or the names of its files, one on each line.
    pub value: Option<String>,
    /// For a checkbox or a radio button.
    pub checked: Option<bool>,
    /// The places of a list's chosen options.
    pub selected: Option<Vec<usize>>,
    /// The id of the frame that it holds.
    pub frame: Option<String>,
    /// How far it is scrolled, across and down.
    pub scroll: Option<Vec<f64>>,
    /// Its number among the near misses of the failure, from 1.
    pub near_miss: Option<usize>,
    /// Whether the step works on it.
    pub is_target: bool,
    /// Whether it has the focus.
    pub is_focused: bool,
    /// Whether the pointer is on it.
    pub is_hovered: bool,
    /// Whether it is a modal dialog or an open popover.
    pub is_on_top: bool,
}

/// A request of the page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TracedRequest {
    /// As in `POST`.
    pub method: String,
    /// Where it went.
    pub url: String,
    /// What it was for, as in `document` or `fetch`.
    pub kind: String,
    /// What it sent, a line for each field, with the passwords and tokens that their form gives away masked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub body: Vec<String>,
    /// That of its answer, if one came.
    pub status: Option<u16>,
    /// Why it did not end well.
    pub failure: Option<String>,
    /// When it began.
    pub started_ms: u64,
    /// When the last was heard of it. It has none while it waits for an answer.
    pub ended_ms: Option<u64>,
}

/// What the page said outside its document.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TracedMessage {
    /// Its words.
    pub text: String,
    /// As opposed to an error on the console.
    pub is_dialog: bool,
    /// When it came.
    pub at_ms: u64,
}

/// A file that a document needs to look as it did.
#[derive(Clone, Debug, Default)]
pub struct Asset {
    /// As the document asked for it.
    pub url: String,
    /// As opposed to a picture or a font.
    pub is_style_sheet: bool,
    /// Its content.
    pub bytes: Vec<u8>,
}
