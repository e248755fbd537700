//! The patch language: the things that may be done to a skill. None can touch an input, a command, a `request` step or a check.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::{Condition, Target};

/// A step, by its id or by its number at the time that the patch is applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Which {
    /// From 1.
    Number(usize),
    /// Its `id`.
    Id(String),
}

/// One change to a skill. It is made in the file where its step is written, and its strings are templates of that file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", tag = "kind", deny_unknown_fields)]
pub enum Patch {
    /// Gives a step another target, action, option, address or answer to its dialog.
    EditStep(EditStep),
    /// Adds a step.
    InsertStep(InsertStep),
    /// Removes a step that the app no longer needs. Its `then` goes to the step before it.
    RemoveStep {
        /// Which.
        step: Which,
    },
    /// Moves a step.
    ReorderStep {
        /// Which.
        step: Which,
        /// The step that it goes before.
        before: Which,
    },
    /// Puts another condition in place of a step's `wait` or `then`, or of `[success]`.
    Reword {
        /// Which; none for `[success]`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        step: Option<Which>,
        /// Whether it is for the `[success]` of the used skill that this step is written in.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        of_used_skill: bool,
        /// The new condition.
        condition: Box<Condition>,
    },
    /// Gives the `sends` of a step another `request`, where the app has moved that endpoint.
    EditSends {
        /// Which.
        step: Which,
        /// As in `POST /api/items/*`.
        request: String,
    },
    /// Gives a step more time.
    AdjustTimeout {
        /// Which.
        step: Which,
        /// As in `20s`.
        timeout: String,
    },
    /// Adds a note that later failures show.
    AddKnownIssue {
        /// The note.
        note: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditStep {
    /// Which.
    pub step: Which,
    /// Its new target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// Its new action. `press` presses Enter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// `accept`, `dismiss`, or `none` where no dialog opens any more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    /// The new labels of the options that it selects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The new address of its `goto`, on the same host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InsertStep {
    /// The step that it goes before; one past the last number puts it at the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Which>,
    /// In place of `before`: the step that it follows, in that step's file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Which>,
    /// Where `before` is the first step of a used skill: it goes into that skill, and not ahead of the `use`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inside_use: bool,
    /// `click`, `double_click`, `right_click`, `hover`, `check`, `fill`, `select` or `press`.
    pub action: String,
    /// What it works on. Only a `press` needs none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// What it fills in or selects; for a `press`, `Enter`, `Escape` or `Tab`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether it is skipped where its target is not there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// Whether the `then` and the `download` of the step before it move to it, as when it confirms that step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub takes_then: bool,
}

impl Which {
    /// The step at this position, from 0.
    pub(crate) fn at(position: usize) -> Self {
        Self::Number(position + 1)
    }
}

impl EditStep {
    /// One that changes nothing yet, for the step at this position.
    pub(crate) fn at(position: usize) -> Self {
        Self { step: Which::at(position), target: None, action: None, dialog: None, options: Vec::new(), url: None }
    }
}

impl InsertStep {
    /// A step that does `action` to `target`, ahead of the step at this position and in its file.
    pub(crate) fn before(position: usize, action: &str, target: Option<&Target>) -> Self {
        let before = Some(Which::at(position));
        Self { before, inside_use: true, action: action.into(), target: target.cloned(), ..Self::default() }
    }

    /// The same, behind that step.
    pub(crate) fn after(position: usize, action: &str, target: Option<&Target>) -> Self {
        let after = Some(Which::at(position));
        Self { after, action: action.into(), target: target.cloned(), ..Self::default() }
    }
}

impl fmt::Display for Which {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Id(id) => f.write_str(id),
        }
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EditStep(edit) => edit.fmt(f),
            Self::InsertStep(insert) => insert.fmt(f),
            Self::RemoveStep { step } => write!(f, "step {step} is removed"),
            Self::ReorderStep { step, before } => write!(f, "step {step} moves before step {before}"),
            Self::Reword { step, of_used_skill, condition } => {
                let condition = teachreplay_engine::document::Entries::from(&**condition);
                match step {
                    Some(step) if !of_used_skill => write!(f, "step {step} waits for {condition}"),
                    _ => write!(f, "success is {condition}"),
                }
            }
            Self::EditSends { step, request } => write!(f, "step {step} sends {request}"),
            Self::AdjustTimeout { step, timeout } => write!(f, "step {step} gets {timeout}"),
            Self::AddKnownIssue { note } => write!(f, "known issue: {note}"),
        }
    }
}

impl fmt::Display for EditStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut changes = Vec::new();
        match self.action.as_deref() {
            Some("press") => changes.push("presses Enter".into()),
            Some(action) => changes.push(format!("becomes a {action}")),
            None => {}
        }
        changes.extend(self.target.iter().map(|target| format!("works on {target}")));
        changes.extend(self.options.iter().map(|label| format!("selects {label:?}")));
        changes.extend(self.url.iter().map(|url| format!("goes to {url}")));
        match self.dialog.as_deref() {
            Some("none") => changes.push("expects no dialog".into()),
            Some(answer) => changes.push(format!("{answer}s its dialog")),
            None => {}
        }
        write!(f, "step {} {}", self.step, changes.join(" and "))
    }
}

impl fmt::Display for InsertStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.action.replace('_', "-"))?;
        match (&self.target, &self.value) {
            (Some(target), Some(value)) => write!(f, " {target} with {value:?}")?,
            (Some(target), None) => write!(f, " {target}")?,
            (None, Some(keys)) => write!(f, " {keys}")?,
            (None, None) => {}
        }
        match (&self.before, &self.after) {
            (Some(step), _) => write!(f, " before step {step}"),
            (_, Some(step)) => write!(f, " after step {step}"),
            _ => Ok(()),
        }
    }
}

/// Reads JSON or TOML that is one patch, a list of them, or a table with the list `patches`.
pub fn parse_patches(text: &str) -> Result<Vec<Patch>, Diagnostic> {
    let text = text.trim_start_matches('\u{feff}').trim();
    // TOML may begin with `[[patches]]`.
    let is_json = text.starts_with('{') || (text.starts_with('[') && !text.starts_with("[["));
    let file: Value = if is_json {
        serde_json::from_str(text).map_err(|error| not_a_patch(&error.to_string()))?
    } else {
        toml::from_str(text).map_err(|error| not_a_patch(error.message()))?
    };
    let patches = file.get("patches").or(file.get("patch")).unwrap_or(&file).clone();
    let list = if patches.is_array() { patches } else { Value::Array(vec![patches]) };
    serde_json::from_value(list).map_err(|error| not_a_patch(&error.to_string()))
}

fn not_a_patch(why: &str) -> Diagnostic {
    const EXAMPLE: &str =
        r#"{"patches": [{"kind": "edit-step", "step": 2, "target": {"role": "textbox", "name": "Title"}}]}"#;
    Diagnostic::new(format!("this is not a patch: {}", why.trim())).help(format!("write it like {EXAMPLE}"))
}

/// Patches that belong together, each with the reason for it.
pub(crate) type Patches = Vec<(Patch, String)>;
