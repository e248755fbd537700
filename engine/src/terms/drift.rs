//! A change to the page that a case asks for. `model/drift.rs` reads it.

use super::Target;
use crate::Template;
use crate::drift::Change;
use crate::source::Span;

/// One entry of a case's `drift`.
#[derive(Clone, Debug)]
pub struct Drift {
    /// The element that changes.
    pub target: Target,
    /// How it changes.
    pub change: Change<Template, Target>,
    /// Whether the suite spells out a target, rather than naming steps alone.
    pub spelled_out: bool,
    /// Where it was written.
    pub span: Span,
}
