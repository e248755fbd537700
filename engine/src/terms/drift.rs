//! What a case's `drift` asks for: a change to the page, or a fault in a write. `model/drift.rs` reads it.

use super::Target;
use crate::Template;
use crate::computer::Response;
use crate::drift::Change;
use crate::source::Span;

/// A change to the page.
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

/// A fault in the writes that one step causes. The page sees each as it made it.
#[derive(Clone, Debug)]
pub struct WriteFault {
    /// The step's place in the skill, from 0.
    pub at: usize,
    /// What becomes of its writes.
    pub fault: Fault,
    /// Where it was written.
    pub span: Span,
}

/// What becomes of a write.
#[derive(Clone, Debug)]
pub enum Fault {
    /// It never arrives. The page gets what the step's writes got in a plain run, in that order, or else an empty 200.
    Lose(Vec<Response>),
    /// It arrives twice.
    Double,
    /// It arrives with the value of this input altered.
    Garble(String),
}

impl Fault {
    /// Its key in a suite.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Lose(_) => "lose",
            Self::Double => "double",
            Self::Garble(_) => "garble",
        }
    }
}
