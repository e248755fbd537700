//! The few things that may be done to a skill. Nothing here can touch an input, a command, a value or `[success]`.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use teachreplay_engine::model::Target;
use teachreplay_engine::{Diagnostic, Template, Values};

/// A target as a patch holds it, in plain strings.
pub(crate) use teachreplay_engine::teach::Spot as PatchTarget;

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
        target: Option<PatchTarget>,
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
        target: PatchTarget,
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

/// Patches that belong together, and how well they fit the page, from 0 to 1.
#[derive(Clone)]
pub(crate) struct Proposal {
    pub score: f64,
    pub patches: Vec<Patch>,
}

impl Proposal {
    pub fn of(score: f64, patch: Patch) -> Self {
        Self { score, patches: vec![patch] }
    }
}

impl Which {
    /// The step at this position, from 0.
    pub(crate) fn at(position: usize) -> Self {
        Self::Number(position + 1)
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
            Self::EditStep { step, target: Some(target), .. } => {
                write!(f, "step {step} works on {}", target_of(target))
            }
            Self::EditStep { step, action, dialog, .. } => {
                let change = action.as_deref().or(dialog.as_deref()).unwrap_or_default();
                write!(f, "step {step} gets {change}")
            }
            Self::InsertStep { before, action, target, .. } => {
                write!(f, "{action} {} before step {before}", target_of(target))
            }
            Self::ReorderStep { step, before } => write!(f, "step {step} moves before step {before}"),
            Self::AdjustTimeout { step, timeout } => write!(f, "step {step} gets {timeout}"),
            Self::AddKnownIssue { note } => write!(f, "known issue: {note}"),
        }
    }
}

/// The target that a patch names. Its strings may hold references.
pub(crate) fn target_of(named: &PatchTarget) -> Target {
    Target::from(&named.target(&Template::parse))
}

/// The target that a patch names, where its strings are a page's words.
pub(crate) fn literal_target_of(named: &PatchTarget) -> Target {
    Target::from(&named.target(&Template::literal))
}

/// The reverse of [`target_of`].
pub(crate) fn patch_target(target: &Target) -> PatchTarget {
    in_strings(target, Template::to_string)
}

/// The reverse of [`literal_target_of`].
pub(crate) fn literal_patch_target(target: &Target) -> PatchTarget {
    in_strings(target, |words| words.render(&Values::new()))
}

fn in_strings(target: &Target, write: fn(&Template) -> String) -> PatchTarget {
    PatchTarget {
        role: target.role.as_ref().map(write),
        name: target.name.as_ref().map(write),
        text: target.text.as_ref().map(write),
        near: target.near.as_ref().map(write),
        within: target.within.as_deref().map(|outer| Box::new(in_strings(outer, write))),
        nth: target.nth,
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
