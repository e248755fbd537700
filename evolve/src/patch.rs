//! The few things that may be done to a skill. Nothing here can touch an input, a command, a value or `[success]`.

use serde::{Deserialize, Serialize};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::teach::Spot;

/// A step, by its id or by its number at the time that the patch is applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum Which {
    /// From 1.
    Number(usize),
    /// Its `id`.
    Id(String),
}

/// One change to a skill. The strings of a target are templates, as in a skill file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case", tag = "kind", deny_unknown_fields)]
pub enum Patch {
    /// Gives a step another target, or an answer to its dialog.
    EditStep {
        /// Which.
        step: Which,
        /// Its new target.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Spot>,
        /// `fill` in place of `select`, or the other way round.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        action: Option<String>,
        /// `accept` or `dismiss`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        dialog: Option<String>,
    },
    /// Adds a step that gets something out of the way.
    InsertStep {
        /// The step that it goes before; one past the last number puts it at the end.
        before: Which,
        /// `click`, `hover` or `check`.
        action: String,
        /// What it works on.
        target: Spot,
        /// Whether it is skipped where its target is not there.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        optional: bool,
        /// Whether the `then` of the step before it moves to it, as when it confirms that step.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        takes_then: bool,
    },
    /// Moves a step.
    ReorderStep {
        /// Which.
        step: Which,
        /// The step that it goes before.
        before: Which,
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

impl std::fmt::Display for Which {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Id(id) => f.write_str(id),
        }
    }
}

impl std::fmt::Display for Patch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let written = |spot: &Spot| spot.target(&teachreplay_engine::Template::parse);
        match self {
            Self::EditStep { step, target: Some(target), .. } => write!(f, "step {step} works on {}", written(target)),
            Self::EditStep { step, action, dialog, .. } => {
                write!(f, "step {step} gets {}", action.as_ref().or(dialog.as_ref()).map_or("", String::as_str))
            }
            Self::InsertStep { before, action, target, .. } => {
                write!(f, "{action} {} before step {before}", written(target))
            }
            Self::ReorderStep { step, before } => write!(f, "step {step} moves before step {before}"),
            Self::AdjustTimeout { step, timeout } => write!(f, "step {step} gets {timeout}"),
            Self::AddKnownIssue { note } => write!(f, "known issue: {note}"),
        }
    }
}

/// Reads JSON or TOML that is one patch, a list of them, or a table with the list `patches`.
pub fn parse_patches(text: &str) -> Result<Vec<Patch>, Diagnostic> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let invalid = |why: String| {
        let example =
            r#"{"patches": [{"kind": "edit-step", "step": 2, "target": {"role": "textbox", "name": "Title"}}]}"#;
        Diagnostic::new(format!("this is not a patch: {}", why.trim())).help(format!("write it like {example}"))
    };
    let mut tree: serde_json::Value = match text.starts_with('{') || (text.starts_with('[') && !text.starts_with("[["))
    {
        true => serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?,
        false => toml::from_str(text).map_err(|error| invalid(error.message().into()))?,
    };
    let listed =
        ["patches", "patch"].iter().find_map(|key| tree.get_mut(key).map(serde_json::Value::take)).unwrap_or(tree);
    let list = if listed.is_array() { listed } else { vec![listed].into() };
    serde_json::from_value(list).map_err(|error| invalid(error.to_string()))
}
