//! The `*.trajectory.json` format.

mod action;
mod groups;

pub use action::{RecordedAction, RecordedCondition, RecordedTab};
pub use groups::RecordedGroup;
pub(crate) use groups::{Column, columns_of};

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::computer::Button;
use teachreplay_engine::computer::recording::DialogAnswer;
use teachreplay_engine::model::is_id;
use teachreplay_engine::source::{JsonFile, write_whole};

use crate::changes::{Changes, Trace};

/// Version 1 lacks `sends`, `optional`, `timeout` and groups, and has `traces` in place of `changes`. It reads as it is.
const VERSION: u64 = 2;
/// The largest trajectory file, in bytes.
const MAX_FILE: u64 = 64 << 20;

/// One demonstration. Where a secret was, its strings hold `[secret:NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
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
    /// Whether that suite starts the app itself, so that the app's data in the work folder is the suite's to reset.
    #[serde(default, skip_serializing_if = "is_false")]
    pub own_app: bool,
    /// The skill that was replayed before the teacher began, relative to this file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Where a skill was taught again from one of its steps: its text, without that step and those after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<String>,
    /// The words that the teacher pointed at as inputs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Choice>,
    /// The size of the teacher's window, where the task needs that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub viewport: Option<(u32, u32)>,
    /// What the teacher did.
    #[serde(rename = "events")]
    pub steps: Vec<RecordedStep>,
    /// What the page showed at the end.
    #[serde(default)]
    pub end: Screen,
    /// What changed in the files and databases that were watched; absent if none were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// What version 1 has of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traces: Option<Vec<Trace>>,
}

/// One step of a demonstration, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecordedStep {
    /// What was done.
    #[serde(flatten)]
    pub action: RecordedAction,
    /// How the mouse was worked, where that was no plain click or drag.
    #[serde(flatten)]
    pub mouse: RecordedMouse,
    /// The words of its targets that pick one record or option among others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// The words of its targets that a page showed before any value in them was given, and so are the page's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<String>,
    /// Whether the page showed nothing of it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub silent: bool,
    /// Whether it sent a request that may change what the app has stored.
    #[serde(default, skip_serializing_if = "is_false")]
    pub wrote: bool,
    /// What a replay of it has to send.
    #[serde(default, skip_serializing_if = "RecordedSends::is_empty")]
    pub sends: RecordedSends,
    /// Whether a replay may find its target missing.
    #[serde(default, skip_serializing_if = "is_false")]
    pub optional: bool,
    /// Whether it only dismissed what had come by itself, and may come at any step.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_popup: bool,
    /// The group that begins with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<RecordedGroup>,
    /// The seconds that a replay gives it, where the app was slow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u64>,
    /// The text that was new on the page afterwards, and its address if that was new.
    #[serde(default, skip_serializing_if = "shows_nothing")]
    pub appeared: Screen,
    /// What the page showed before it and not afterwards: the words of records that were picked, or else a heading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<String>,
    /// How the dialog that it opened was answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<DialogAnswer>,
    /// How the dialogs after that one were answered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_dialogs: Vec<DialogAnswer>,
    /// The name of the download that it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
}

/// What the requests of a step were known by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RecordedSends {
    /// Its write, as in `DELETE /api/tags/*`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The values of the task that they carried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// Whether another request carried them too, and so could be taken for that write.
    #[serde(skip_serializing_if = "is_false")]
    pub has_rival: bool,
}

impl RecordedSends {
    pub(crate) fn is_empty(&self) -> bool {
        self.request.is_none() && self.values.is_empty()
    }

    /// Adds what another step was to send.
    pub(crate) fn take_in(&mut self, other: Self) {
        self.request = self.request.take().or(other.request);
        for value in other.values {
            if !self.values.contains(&value) {
                self.values.push(value);
            }
        }
    }
}

/// The keys of a click or a drag that say how the mouse was worked. They are named as in a skill file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecordedMouse {
    /// `right` or `middle`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub button: Option<String>,
    /// The keys that were held.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<String>,
    /// In milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<u64>,
    /// Across and down, in percent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<[f64; 2]>,
    /// Across and down, in percent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to_at: Option<[f64; 2]>,
}

impl RecordedMouse {
    pub(crate) fn set_button(&mut self, button: Button) {
        self.button = match button {
            Button::Left => None,
            Button::Middle => Some("middle".into()),
            Button::Right => Some("right".into()),
        };
    }
}

/// Words that the teacher chose, and that another replay may want otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// What a person would call the choice, such as the heading of its column.
    pub label: String,
    /// The words.
    pub value: String,
    /// Whether they are a record's own, though they hold an earlier value, as those of a search result do.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_found: bool,
}

impl Choice {
    pub(crate) fn new(label: String, value: String) -> Self {
        Self { label, value, is_found: false }
    }
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}

fn shows_nothing(screen: &Screen) -> bool {
    screen.url.is_empty() && screen.lines.is_empty()
}

impl Trajectory {
    /// An empty demonstration of the skill `id`.
    pub fn new(id: &str) -> Self {
        Self { version: VERSION, id: id.into(), ..Self::default() }
    }

    /// Reads a trajectory file.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        const KIND: &str = "a trajectory of teachreplay";
        const HELP: &str = "for other recorders' files, use `teachreplay import`";
        let file = JsonFile::read(path, MAX_FILE)?;
        file.require_version_up_to(VERSION)?;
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

impl RecordedStep {
    /// Whether any of these texts is in what it made appear or go.
    pub(crate) fn shows_any(&self, texts: &[String]) -> bool {
        let lines = self.appeared.lines.iter().map(|line| &line.text);
        let mut own = lines.chain(&self.gone).chain([&self.appeared.url]);
        own.any(|own| texts.iter().any(|text| own.contains(text)))
    }
}

impl From<RecordedAction> for RecordedStep {
    fn from(action: RecordedAction) -> Self {
        Self {
            action,
            mouse: RecordedMouse::default(),
            choices: Vec::new(),
            fixed: Vec::new(),
            silent: false,
            wrote: false,
            sends: RecordedSends::default(),
            optional: false,
            is_popup: false,
            group: None,
            timeout: None,
            appeared: Screen::default(),
            gone: Vec::new(),
            dialog: None,
            more_dialogs: Vec::new(),
            download: None,
        }
    }
}

/// In words, as in `click row with text "Ann" (Shift)`.
impl std::fmt::Display for RecordedStep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut how = self.mouse.modifiers.clone();
        how.extend(self.mouse.button.iter().map(|button| format!("{button} button")));
        if how.is_empty() { self.action.fmt(f) } else { write!(f, "{} ({})", self.action, how.join(", ")) }
    }
}

/// A line of visible text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    /// With white space folded.
    pub text: String,
    /// 2 for a message, 1 for a heading, else 0.
    pub weight: u8,
}

/// What a page shows, or the part of that which is new.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Screen {
    /// Its address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
    /// Its text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
}
