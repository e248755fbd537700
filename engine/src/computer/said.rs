//! What a page tells its user: the words that stand where an expected text is missing.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::quoted;

/// One message of a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Said {
    /// How the page said it.
    pub kind: SaidKind,
    /// Its words. A field may be marked as invalid with none.
    pub text: String,
    /// The name of the field that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

/// How a page says something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum SaidKind {
    /// In an element with the role of an alert.
    Alert,
    /// About a field that is marked as invalid, or at which the browser has stopped a form.
    Invalid,
    /// As text that was not there before the last click or key.
    New,
    /// The same, and it has gone again.
    Brief,
}

impl Said {
    /// Whether the page itself marks it as something gone wrong.
    pub fn is_a_complaint(&self) -> bool {
        matches!(self.kind, SaidKind::Alert | SaidKind::Invalid)
    }
}

impl fmt::Display for Said {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = quoted(&self.text);
        let field = quoted(self.field.as_deref().unwrap_or_default());
        match self.kind {
            SaidKind::Alert => write!(f, "alert {text}"),
            SaidKind::Invalid if self.text.is_empty() => write!(f, "the field {field} is marked as invalid"),
            SaidKind::Invalid => write!(f, "the field {field} is invalid: {text}"),
            SaidKind::New => write!(f, "new text {text}"),
            SaidKind::Brief => write!(f, "showed for a moment {text}"),
        }
    }
}
