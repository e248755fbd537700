//! The `*.trajectory.json` format.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_engine::document::Entries;
use teachreplay_engine::model::{Target, is_id};
use teachreplay_engine::source::{FORMAT_VERSION, JsonFile, write_whole};
use teachreplay_engine::teach::{DialogAnswer, Screen, Trace};
use teachreplay_engine::{Diagnostic, Template, Values};

/// The largest trajectory file, in bytes.
const MAX_FILE: u64 = 64 << 20;

/// One demonstration. Where a secret was, its strings hold `[secret:NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Trajectory {
    /// The format version.
    pub version: u64,
    /// The id of the skill that it teaches.
    pub id: String,
    /// The address of the app, unless a suite started it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The suite whose app was borrowed, relative to this file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// What the teacher did.
    #[serde(rename = "events")]
    pub steps: Vec<RecordedStep>,
    /// What the page showed at the end.
    #[serde(default)]
    pub end: Screen,
    /// What changed in the files that were watched; absent if none were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traces: Option<Vec<Trace>>,
}

/// One step of a demonstration, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedStep {
    /// What was done.
    #[serde(flatten)]
    pub action: RecordedAction,
    /// The text that was new on the page afterwards, and its address if that was new.
    #[serde(default, skip_serializing_if = "shows_nothing")]
    pub appeared: Screen,
    /// How the dialog that it opened was answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<DialogAnswer>,
    /// The name of the download that it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
}

/// An action with the values that were demonstrated. The fields are named as in a skill file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", tag = "action")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum RecordedAction {
    #[non_exhaustive]
    Goto { url: String },
    #[non_exhaustive]
    Fill { target: RecordedTarget, value: String },
    #[non_exhaustive]
    Select { target: RecordedTarget, values: Vec<String> },
    #[non_exhaustive]
    Check { target: RecordedTarget },
    #[non_exhaustive]
    Uncheck { target: RecordedTarget },
    #[non_exhaustive]
    Click { target: RecordedTarget },
    #[non_exhaustive]
    DoubleClick { target: RecordedTarget },
    #[non_exhaustive]
    Hover { target: RecordedTarget },
    #[non_exhaustive]
    Press { keys: String, on: Option<RecordedTarget> },
    #[non_exhaustive]
    Upload { target: RecordedTarget, files: Vec<String> },
    #[non_exhaustive]
    Drag { target: RecordedTarget, to: RecordedTarget },
    #[non_exhaustive]
    Run { command: String, exit: i32, output: String },
    /// An assertion of another recorder.
    #[non_exhaustive]
    Wait { condition: RecordedCondition },
}

/// A target with no references in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct RecordedTarget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<RecordedTarget>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
}

/// A condition, as the inside of its braces in a skill file: `text = "Saved"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RecordedCondition(String);

fn shows_nothing(screen: &Screen) -> bool {
    screen.url.is_empty() && screen.lines.is_empty()
}

impl Trajectory {
    /// An empty demonstration of the skill `id`.
    pub fn new(id: &str) -> Self {
        Self { version: FORMAT_VERSION, id: id.into(), ..Self::default() }
    }

    /// Reads a trajectory file.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        const KIND: &str = "a trajectory of teachreplay";
        const HELP: &str = "for other recorders' files, use `teachreplay import`";
        let file = JsonFile::read(path, MAX_FILE)?;
        file.require_known_version()?;
        let trajectory: Self = file.parse(KIND).map_err(|error| error.help(HELP))?;
        if !is_id(&trajectory.id) {
            let message = format!("{} is not {KIND}: its id is not kebab-case", path.display());
            return Err(Diagnostic::new(message).help(HELP));
        }
        Ok(trajectory)
    }

    /// Writes it whole, so that the file is valid whenever the process ends.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        write_whole(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}

impl From<RecordedAction> for RecordedStep {
    fn from(action: RecordedAction) -> Self {
        Self { action, appeared: Screen::default(), dialog: None, download: None }
    }
}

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
            Self::Run { .. } => "run",
            Self::Wait { .. } => "wait",
        }
    }

    /// The element that it works on.
    pub fn target(&self) -> Option<&RecordedTarget> {
        match self {
            Self::Fill { target, .. }
            | Self::Select { target, .. }
            | Self::Check { target }
            | Self::Uncheck { target }
            | Self::Click { target }
            | Self::DoubleClick { target }
            | Self::Hover { target }
            | Self::Upload { target, .. }
            | Self::Drag { target, .. } => Some(target),
            Self::Press { on, .. } => on.as_ref(),
            Self::Goto { .. } | Self::Run { .. } | Self::Wait { .. } => None,
        }
    }

    pub(crate) fn target_mut(&mut self) -> Option<&mut RecordedTarget> {
        match self {
            Self::Fill { target, .. }
            | Self::Select { target, .. }
            | Self::Check { target }
            | Self::Uncheck { target }
            | Self::Click { target }
            | Self::DoubleClick { target }
            | Self::Hover { target }
            | Self::Upload { target, .. }
            | Self::Drag { target, .. } => Some(target),
            Self::Press { on, .. } => on.as_mut(),
            Self::Goto { .. } | Self::Run { .. } | Self::Wait { .. } => None,
        }
    }

    /// Whether the teacher's next gesture may replace it: more keys in the field, or a choice from the list it opened.
    pub fn may_still_change(&self) -> bool {
        self.opens_a_list() || matches!(self, Self::Fill { .. } | Self::Select { .. })
    }

    pub(crate) fn opens_a_list(&self) -> bool {
        matches!(self, Self::Click { target } if target.has_role(&["combobox"]))
    }

    /// Whether what the page does next can be this action's doing.
    pub(crate) fn works_the_page(&self) -> bool {
        !matches!(self, Self::Run { .. } | Self::Wait { .. })
    }
}

/// In words, as in `fill textbox "Title" with "Q4"`.
impl fmt::Display for RecordedAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Goto { url } => write!(f, "goto {url}"),
            Self::Fill { target, value } => write!(f, "fill {target} with {value:?}"),
            Self::Select { target, values } => write!(f, "select {:?} in {target}", values.join(", ")),
            Self::Upload { target, files } => write!(f, "upload {:?} in {target}", files.join(", ")),
            Self::Check { target }
            | Self::Uncheck { target }
            | Self::Click { target }
            | Self::DoubleClick { target }
            | Self::Hover { target } => write!(f, "{} {target}", self.name()),
            Self::Press { keys, .. } => write!(f, "press {keys}"),
            Self::Drag { target, to } => write!(f, "drag {target} to {to}"),
            Self::Run { command, exit, .. } => write!(f, "run {command} (exit {exit})"),
            Self::Wait { condition } => write!(f, "wait {}", condition.0),
        }
    }
}

impl RecordedTarget {
    /// What a person would call it.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.near.as_deref()).or(self.text.as_deref()).unwrap_or_default()
    }

    /// As the target of a step, with its words as they are.
    pub fn literal(&self) -> Target {
        self.to_target(&Template::literal)
    }

    /// As the target of a step. `template` may put references in its words.
    pub(crate) fn to_target(&self, template: &dyn Fn(&str) -> Template) -> Target {
        let mut target = Target::default();
        target.role = self.role.as_deref().map(Template::literal);
        target.name = self.name.as_deref().map(template);
        target.text = self.text.as_deref().map(template);
        target.near = self.near.as_deref().map(template);
        target.test_id = self.test_id.as_deref().map(Template::literal);
        target.css = self.css.as_deref().map(Template::literal);
        target.within = self.within.as_ref().map(|outer| Box::new(outer.to_target(template)));
        target.nth = self.nth;
        target
    }

    pub(crate) fn has_role(&self, roles: &[&str]) -> bool {
        self.role.as_deref().is_some_and(|role| roles.contains(&role))
    }
}

impl From<&Target> for RecordedTarget {
    fn from(target: &Target) -> Self {
        let words = |template: &Template| template.render(&Values::new());
        Self {
            role: target.role.as_ref().map(words),
            name: target.name.as_ref().map(words),
            text: target.text.as_ref().map(words),
            near: target.near.as_ref().map(words),
            test_id: target.test_id.as_ref().map(words),
            css: target.css.as_ref().map(words),
            within: target.within.as_deref().map(|outer| Box::new(Self::from(outer))),
            nth: target.nth,
        }
    }
}

/// In words, as in `button "Delete" within row with text "Ann"`.
impl fmt::Display for RecordedTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.literal().describe(&Values::new()))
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
