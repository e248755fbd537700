//! The facts of a demonstration: each gesture, the element that it was on, and what came of it. Which steps they make
//! is decided in the crate `teachreplay-teach`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::computer::{Button, Element, Handle, OpenTab, PageRequest, Position, Survey, Widget};

/// Something that happened in the teacher's browser.
#[derive(Clone, Debug)]
pub enum TeachEvent {
    /// What the teacher does next began this long after the recording did.
    Time(Duration),
    /// The teacher went to this address, as opposed to being led there by the page.
    Went(String),
    /// The page looks like this, ahead of whatever happens next.
    Page(SeenPage),
    /// An element as it is now. The gesture that follows names it by its handle.
    Element(Box<SeenElement>),
    /// The teacher did this.
    Gesture(Box<SeenGesture>),
    /// What has come of the latest gesture on an element, so far.
    Result(Box<GestureResult>),
    /// A field that was edited holds this value now that it is left.
    Left(Box<Element>),
    /// The page begins a request because the pointer has come onto this element.
    PointedAt(Handle),
    /// The teacher used the browser's own controls.
    Browsed(Browsing),
    /// The latest gesture has opened a tab, closed one, or led to another page.
    LedAway,
    /// The teacher answered a dialog.
    Answered(DialogAnswer),
    /// A download with this name began.
    Downloaded(String),
    /// The page has written to the clipboard.
    Copied,
    /// The page has sent this, which may write. It comes again, with the same number, once more is known of it.
    Sent(PageRequest),
    /// The teacher asked for this in the panel.
    Asked(PanelRequest),
}

/// What the teacher does with the browser itself, other than typing an address.
#[derive(Clone, Debug)]
pub enum Browsing {
    /// The Back button.
    Back,
    /// The Forward button.
    Forward,
    /// The Reload button.
    Reload,
    /// Opened an empty tab.
    NewTab,
    /// Went on in another tab.
    ToTab {
        /// That tab.
        tab: OpenTab,
        /// The other open tabs.
        others: Vec<OpenTab>,
    },
}

/// What a page shows.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SeenPage {
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Its text.
    pub lines: Vec<SeenLine>,
    /// The width and the height of its window, where it has one.
    pub viewport: Option<(u32, u32)>,
}

/// A line of visible text.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SeenLine {
    /// With white space folded.
    pub text: String,
    /// What it is a part of.
    pub kind: LineKind,
    /// Whether the page put it there by itself, and not because of a gesture.
    pub unprompted: bool,
}

/// What a line of text is a part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum LineKind {
    Control,
    #[default]
    Text,
    Heading,
    Message,
}

/// An element, just before it was worked.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SeenElement {
    /// The element.
    pub element: Element,
    /// It again, with what is around it and what it could be taken for. Its target is written from this.
    pub survey: Survey,
    /// The way to it from the top of its page, as [`super::Recording::find`] takes it. That finds it again only where
    /// the page is built just as it was.
    #[serde(default)]
    pub path: Vec<String>,
}

/// How a dialog was closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct DialogAnswer {
    /// With OK, rather than Cancel.
    pub accepted: bool,
    /// What was typed into a prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// One click, key, drag or edit.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct SeenGesture {
    /// Which.
    pub kind: GestureKind,
    /// What it was on.
    pub element: Handle,
    /// The control that it works: the list that the element is an option of, for one. It may be the element itself.
    pub control: Option<Handle>,
    /// That control with all that it had open, where the gesture may choose from that.
    pub open: Option<Widget>,
    /// The part of [`Self::open`] that it was on.
    pub part: Option<Handle>,
    /// Whether the page listens for it, so that it may have an effect that does not show.
    pub heard: bool,
    /// What had to be hovered for the element to show, outermost first.
    pub hovers: Vec<Handle>,
    /// Whether the page drew the element only as the teacher scrolled.
    pub scrolled_to: bool,
    /// The last text in view of what the teacher has scrolled since the gesture before.
    pub scrolled_past: Option<Handle>,
}

/// The kinds of gesture.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum GestureKind {
    /// One click.
    Click(Mouse),
    /// The last two clicks were a double click.
    DoubleClick,
    /// The pointer came to rest on it, on purpose. A browser cannot tell that, and gives [`SeenGesture::hovers`].
    Hover,
    /// A drag.
    Drag {
        /// How it was picked up.
        mouse: Mouse,
        /// What it was dropped on.
        to: Handle,
        /// The place in that, where it matters.
        #[cfg_attr(feature = "typescript", ts(optional))]
        to_at: Option<Position>,
    },
    /// Typing, deleting or pasting in a field began. Its result says what the field holds.
    #[default]
    Edit,
    /// These keys, as `press` spells them.
    Key(String),
    /// These options of the browser's own list are now chosen.
    Select(Vec<String>),
    /// It is now checked, or not.
    Check(bool),
    /// These files were given to the page: their paths, or their names where those are not known.
    Upload(Vec<String>),
    /// The element's whole text, which is this, was copied.
    Copy(String),
    /// Replay has no step for it.
    Unsupported(Unsupported),
}

/// How the mouse was worked.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Mouse {
    /// The button.
    pub button: Button,
    /// The keys that were held.
    pub modifiers: Vec<String>,
    /// For how many milliseconds the button was held still, if the page made something of that.
    pub hold: Option<u64>,
    /// For how many milliseconds it was down, if that was longer than a click takes.
    pub down_for: Option<u64>,
    /// The place in the element, where it matters.
    pub at: Option<Position>,
}

/// What a person can do and a replay cannot.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Unsupported {
    /// A curved stroke on a canvas.
    Drawing,
    /// Zooming or panning a picture with the wheel.
    Wheel,
    /// Pasting a file or a picture.
    PastedFile,
    /// Choosing a file in a picker that no file input has opened.
    FilePicker,
}

/// What has come of a gesture.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct GestureResult {
    /// The element of the gesture.
    pub element: Handle,
    /// Whether the page has changed because of it.
    pub changed: bool,
    /// Whether it has started a request.
    pub requested: bool,
    /// Whether the page's script has taken the key for itself.
    pub taken: bool,
    /// Whether the element is checked, if it can be.
    pub checked: Option<bool>,
    /// What the field holds.
    pub value: Option<String>,
    /// The keys of an edit as a text, if they did nothing but type.
    pub typed: Option<String>,
    /// The text that an edit has put in, wherever the caret was.
    pub inserted: Option<String>,
    /// Whether something other than the page has set the field with no keys, as an extension does.
    pub is_set_from_outside: bool,
    /// Whether those keys took the place of all that the field held.
    pub replaced: bool,
    /// What was pasted during an edit.
    pub pasted: Option<String>,
    /// Whether an editor holds more than lines of text, such as a heading.
    pub formatted: bool,
    /// How much of an editor's text was selected, if the gesture has changed that editor.
    pub selection: Option<Selection>,
    /// What the gesture's control shows.
    pub control: Option<Widget>,
}

/// How much of a text is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Selection {
    All,
    Part,
}

/// What the teacher can ask for in the panel.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum PanelRequest {
    /// Take the last step back.
    Undo,
    /// End the demonstration.
    Finish,
    /// Use a tool on an element.
    Point {
        /// Which.
        tool: PanelTool,
        /// The element.
        element: Handle,
    },
}

/// What the teacher can say of an element by pointing at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum PanelTool {
    /// This must be shown.
    Expect,
    /// Remember this value.
    Remember,
    /// These words are an input.
    Input,
}
