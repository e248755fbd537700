//! What a `*.mock.toml` declares. `keys` has the file's tables, and `load` makes these types of them.

mod keys;
mod load;

pub(crate) use keys::InputType;

use std::sync::Arc;
use std::time::Duration;

use regex::Regex;
use teachreplay_engine::Template;
use teachreplay_engine::computer::Element;

/// The name that stands for what a request has sent.
pub(crate) const REQUEST_BODY: &str = "body";

/// What a `*.mock.toml` declares.
#[derive(Debug)]
pub struct Mock {
    pub(crate) files: Vec<(String, String)>,
    pub(crate) pages: Vec<Screen>,
    pub(crate) commands: Vec<Program>,
    pub(crate) endpoints: Vec<Endpoint>,
}

#[derive(Debug)]
pub(crate) struct Screen {
    pub path: String,
    pub status: u16,
    pub title: Template,
    pub text: Vec<Template>,
    pub controls: Vec<Arc<Control>>,
}

#[derive(Debug)]
pub(crate) struct Control {
    pub id: Option<String>,
    /// As it is when its page loads.
    pub element: Element,
    pub test_id: Option<String>,
    pub css: Vec<String>,
    pub input_type: Option<InputType>,
    pub within: Option<String>,
    pub hidden: bool,
    pub appears_after: Duration,
    pub after_scrolls: usize,
    pub max_length: Option<usize>,
    pub confirm: Option<String>,
    pub variants: Vec<Variant>,
    pub handlers: Vec<(Event, Vec<Arc<Effect>>)>,
}

impl Control {
    pub fn takes_files(&self) -> bool {
        matches!(self.input_type, Some(InputType::File | InputType::Chooser | InputType::DropZone))
    }
}

/// How a control differs while some files hold some texts.
#[derive(Debug)]
pub(crate) struct Variant {
    pub when: Vec<(String, String)>,
    pub name: Option<String>,
    pub hidden: Option<bool>,
    pub disabled: Option<bool>,
}

/// What is done to a control, and may set off effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Click,
    RightClick,
    MiddleClick,
    DoubleClick,
    Hover,
    Change,
    Enter,
    Drop,
}

/// What an effect does. `keys` says what each one means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EffectKind {
    Write,
    Append,
    Remove,
    Show,
    Goto,
    Open,
    Copy,
    Reveal,
    Hide,
    Enable,
    Disable,
    Set,
    Download,
}

/// One thing that the app does.
#[derive(Debug)]
pub(crate) struct Effect {
    pub kind: EffectKind,
    /// The file, text, path or control id that it is about.
    pub subject: Template,
    pub content: Content,
    pub upper_case: Option<bool>,
    pub after: Duration,
    /// Each name must have that value, or, where the flag is false, not have it.
    pub conditions: Vec<(String, Template, bool)>,
}

#[derive(Debug)]
pub(crate) enum Content {
    Text(Template),
    Json(Vec<(String, Template)>),
    Csv(Vec<Template>),
}

#[derive(Debug)]
pub(crate) struct Program {
    /// A pattern for each word, with the names that it captures.
    pub words: Vec<(Regex, Vec<String>)>,
    pub reads: Vec<(String, Template)>,
    pub exit: u8,
    pub stdout: Template,
    pub takes: Duration,
    pub effects: Vec<Arc<Effect>>,
}

#[derive(Debug)]
pub(crate) struct Endpoint {
    pub method: String,
    pub effects: Vec<Arc<Effect>>,
    pub path: String,
    pub status: u16,
    pub file: Option<String>,
    pub body: String,
}
