//! The actions of a trajectory.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::Entries;
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::quoted;

/// An action with the values that were demonstrated. The fields are named as in a skill file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", tag = "action")]
#[allow(missing_docs)]
pub enum RecordedAction {
    Goto {
        url: String,
    },
    Fill {
        target: PlainTarget,
        value: String,
    },
    Select {
        target: PlainTarget,
        values: Vec<String>,
    },
    Check {
        target: PlainTarget,
    },
    Uncheck {
        target: PlainTarget,
    },
    Click {
        target: PlainTarget,
    },
    DoubleClick {
        target: PlainTarget,
    },
    Hover {
        target: PlainTarget,
    },
    Press {
        keys: String,
        on: Option<PlainTarget>,
    },
    Upload {
        target: PlainTarget,
        files: Vec<String>,
    },
    Drag {
        target: PlainTarget,
        to: PlainTarget,
    },
    Type {
        text: String,
        on: Option<PlainTarget>,
    },
    ScrollTo {
        target: PlainTarget,
    },
    /// `direction` is `back`, `forward` or `reload`.
    Go {
        direction: String,
    },
    Tab {
        tab: RecordedTab,
    },
    /// With no target, the clipboard is read. The value is named after `label`.
    Read {
        target: Option<PlainTarget>,
        label: String,
        value: String,
    },
    /// The teacher said that this must be shown: a text, or an element with its value or its state.
    Expect {
        target: Option<PlainTarget>,
        value: Option<String>,
        checked: Option<bool>,
    },
    /// What no step can express, in words.
    Todo {
        what: String,
    },
    Run {
        command: String,
        exit: i32,
        output: String,
    },
    /// An assertion of another recorder.
    Wait {
        condition: RecordedCondition,
    },
}

/// The tab that the teacher went on in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecordedTab {
    /// A new one.
    New,
    /// The one before the current, which was closed.
    Close,
    /// The only one whose address holds this.
    Url(String),
    /// The only one whose title holds this.
    Title(String),
}

/// A condition, as the inside of its braces in a skill file: `text = "Saved"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RecordedCondition(String);

impl RecordedAction {
    /// Its key in a skill file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Goto { .. } => "goto",
            Self::Fill { .. } => "fill",
            Self::Select { .. } => "select",
            Self::Check { .. } => "check",
            Self::Uncheck { .. } => "uncheck",
            Self::Click { .. } => "click",
            Self::DoubleClick { .. } => "double_click",
            Self::Hover { .. } => "hover",
            Self::Press { .. } => "press",
            Self::Upload { .. } => "upload",
            Self::Drag { .. } => "drag",
            Self::Type { .. } => "type",
            Self::ScrollTo { .. } => "scroll_to",
            Self::Go { .. } => "go",
            Self::Tab { .. } => "tab",
            Self::Read { .. } => "read",
            Self::Todo { .. } => "todo",
            Self::Run { .. } => "run",
            Self::Wait { .. } | Self::Expect { .. } => "wait",
        }
    }

    /// The element that it works on.
    pub fn target(&self) -> Option<&PlainTarget> {
        match self {
            Self::Fill { target, .. }
            | Self::Select { target, .. }
            | Self::Check { target }
            | Self::Uncheck { target }
            | Self::Click { target }
            | Self::DoubleClick { target }
            | Self::Hover { target }
            | Self::Upload { target, .. }
            | Self::ScrollTo { target }
            | Self::Drag { target, .. } => Some(target),
            Self::Press { on, .. } | Self::Type { on, .. } => on.as_ref(),
            Self::Read { target, .. } | Self::Expect { target, .. } => target.as_ref(),
            Self::Goto { .. } | Self::Go { .. } | Self::Tab { .. } | Self::Todo { .. } => None,
            Self::Run { .. } | Self::Wait { .. } => None,
        }
    }

    pub(crate) fn target_mut(&mut self) -> Option<&mut PlainTarget> {
        match self {
            Self::Fill { target, .. }
            | Self::Select { target, .. }
            | Self::Check { target }
            | Self::Uncheck { target }
            | Self::Click { target }
            | Self::DoubleClick { target }
            | Self::Hover { target }
            | Self::Upload { target, .. }
            | Self::ScrollTo { target }
            | Self::Drag { target, .. } => Some(target),
            Self::Press { on, .. } | Self::Type { on, .. } => on.as_mut(),
            Self::Read { target, .. } | Self::Expect { target, .. } => target.as_mut(),
            Self::Goto { .. } | Self::Go { .. } | Self::Tab { .. } | Self::Todo { .. } => None,
            Self::Run { .. } | Self::Wait { .. } => None,
        }
    }

    /// Whether it is done with the browser's own controls, which lead to another page.
    pub(crate) fn only_goes(&self) -> bool {
        matches!(self, Self::Goto { .. } | Self::Go { .. } | Self::Tab { .. })
    }

    /// The names and texts in its targets.
    pub(crate) fn words_of_targets(&self) -> Vec<&str> {
        let mut words: Vec<&String> = self.target().into_iter().flat_map(PlainTarget::words).collect();
        if let Self::Drag { to, .. } = self {
            words.extend(to.words());
        }
        words.into_iter().map(String::as_str).collect()
    }

    /// What the teacher typed or chose in it.
    pub(crate) fn values(&self) -> Vec<&str> {
        match self {
            Self::Fill { value, .. } | Self::Type { text: value, .. } | Self::Read { value, .. } => vec![value],
            Self::Select { values, .. } => values.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether what the page does next can be this action's doing.
    pub(crate) fn works_the_page(&self) -> bool {
        !matches!(self, Self::Run { .. } | Self::Wait { .. } | Self::Read { .. } | Self::Expect { .. })
    }
}

/// In words, as in `fill textbox "Title" with "Q4"`.
impl fmt::Display for RecordedAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target().map(PlainTarget::in_words).unwrap_or_default();
        match self {
            Self::Goto { url } => write!(f, "goto {url}"),
            Self::Fill { value, .. } => write!(f, "fill {target} with {}", quoted(value)),
            Self::Select { values, .. } => write!(f, "select {} in {target}", quoted(&values.join(", "))),
            Self::Upload { files, .. } => write!(f, "upload {} in {target}", quoted(&files.join(", "))),
            Self::Check { .. }
            | Self::Uncheck { .. }
            | Self::Click { .. }
            | Self::DoubleClick { .. }
            | Self::ScrollTo { .. }
            | Self::Hover { .. } => write!(f, "{} {target}", self.name()),
            Self::Press { keys, .. } => write!(f, "press {keys}"),
            Self::Type { text, .. } => write!(f, "type {}", quoted(text)),
            Self::Drag { to, .. } => write!(f, "drag {target} to {}", to.in_words()),
            Self::Go { direction } => write!(f, "go {direction}"),
            Self::Tab { tab: RecordedTab::New } => write!(f, "tab new"),
            Self::Tab { tab: RecordedTab::Close } => write!(f, "tab close"),
            Self::Tab { tab: RecordedTab::Url(part) | RecordedTab::Title(part) } => write!(f, "tab {}", quoted(part)),
            Self::Read { target: Some(_), .. } => write!(f, "read {target}"),
            Self::Read { target: None, .. } => write!(f, "read the clipboard"),
            Self::Expect { target: Some(_), .. } => write!(f, "wait for {target}"),
            Self::Expect { value, .. } => write!(f, "wait for {}", quoted(value.as_deref().unwrap_or_default())),
            Self::Todo { what } => write!(f, "todo: {what}"),
            Self::Run { command, exit, .. } => write!(f, "run {command} (exit {exit})"),
            Self::Wait { condition } => write!(f, "wait {}", condition.0),
        }
    }
}

impl RecordedCondition {
    pub(crate) fn entries(&self) -> Result<Entries, Diagnostic> {
        Entries::from_line(&self.0)
            .map_err(|error| Diagnostic::new(format!("the condition of a `wait` is not valid: {}", error.message)))
    }
}

impl From<Entries> for RecordedCondition {
    fn from(entries: Entries) -> Self {
        Self(entries.to_line())
    }
}
