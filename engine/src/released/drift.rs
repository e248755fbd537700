use super::skill::{Skill, Target};
use crate::drift::Change;
use crate::source::{Diagnostic, Node, Span};
use crate::{Template, model};

/// One entry of a case's `drift`, in the shape of version 0.1. New code uses [`model::Drift`].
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

impl Drift {
    /// Reads `{ KIND = TARGET or step, … }`.
    pub fn load(node: &Node, skill: &Skill) -> Result<Self, Diagnostic> {
        let new = model::Drift::load(node, &skill.into())?;
        let other = new.targets().nth(1).map(Target::try_from).transpose()?;
        let change = new.change.convert(Template::clone, |_| other).expect("a swap has its other field");
        Ok(Self { target: (&new.target).try_into()?, change, spelled_out: new.spelled_out, span: new.span })
    }

    /// Its target, and the other field of a swap.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let other = if let Change::Swap(other) = &self.change { Some(other) } else { None };
        std::iter::once(&self.target).chain(other)
    }

    /// Refuses a reference to anything but `known`.
    pub fn check_names(&self, known: &[&str]) -> Result<(), Diagnostic> {
        model::Drift::from(self).check_names(known)
    }
}

impl From<&Drift> for model::Drift {
    fn from(old: &Drift) -> Self {
        let change =
            old.change.convert(Template::clone, |other| Some(other.into())).expect("a swap has its other field");
        Self { target: (&old.target).into(), change, spelled_out: old.spelled_out, span: old.span.clone() }
    }
}
