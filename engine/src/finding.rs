//! What one ground-truth check found. It stands here so that reports can show it without knowing how it is read.

use serde::{Deserialize, Serialize};

use crate::source::Place;

/// What one check expected of the machine, and what was there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Finding {
    /// What was read: a file, a query, a command or a URL.
    pub source: String,
    /// Whether it was as expected.
    pub held: bool,
    /// The assertion that broke, or else all of them, as in `contains "October"`.
    pub expected: String,
    /// What was there.
    pub found: String,
    /// Whether `found` lists what is missing and extra, as that of a `changes` check does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lists_differences: bool,
    /// For a `changes` check that only tables and columns which it does not name have broken: the `ignore` with which
    /// it would hold.
    #[serde(skip)]
    pub ignore_to_hold: Vec<String>,
    /// What sets it apart from an ordinary finding, if something does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<Remark>,
    /// Where the check is written. A case that passed leaves it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<Place>>,
}

/// What sets a [`Finding`] apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Remark {
    /// The check's file is missing.
    NoFile,
    /// The check was generated, and holds only in that its source could not be read before the replay either.
    FailsAsBefore,
}
