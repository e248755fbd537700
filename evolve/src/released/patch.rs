//! The patch language of version 0.1. Each of its patches is, as JSON, an [`Edit`] that does the same.

use std::fmt;

use serde::{Deserialize, Serialize};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::teach::Spot;

use crate::edit::{Edit, Which, parse_list};

/// One change to a skill. The strings of a target are templates, as in a skill file. Its successor is [`Edit`].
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

impl From<&Patch> for Edit {
    fn from(patch: &Patch) -> Self {
        serde_json::from_value(serde_json::json!(patch)).expect("every patch is an edit")
    }
}

/// `edits` as patches, if all of them can be written so.
pub(crate) fn released_patches<'a>(edits: impl Iterator<Item = &'a Edit>) -> Option<Vec<Patch>> {
    let as_patch = |edit: &Edit| {
        let mut edit = edit.clone();
        if let Edit::InsertStep(step) = &mut edit {
            step.inside_use = false;
            if let Some(Which::Number(number)) = step.after {
                (step.before, step.after) = (Some(Which::Number(number + 1)), None);
            }
        }
        serde_json::from_value(serde_json::json!(edit)).ok()
    };
    edits.map(as_patch).collect()
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Edit::from(self).fmt(f)
    }
}

/// Reads JSON or TOML that is one patch, a list of them, or a table with the list `patches`.
pub fn parse_patches(text: &str) -> Result<Vec<Patch>, Diagnostic> {
    parse_list(text)
}
