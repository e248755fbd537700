//! One entry of a case's `drift`, as a suite writes it.

use std::time::Duration;

use super::{Skill, StepRef, Target};
use crate::Template;
use crate::drift::{Change, KINDS};
use crate::source::{Diagnostic, Node, Span, Value};

/// One entry of a case's `drift`.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
        const ARGUMENTS: [&str; 3] = ["to", "by", "with"];
        let table = node.table("a drift", &[&KINDS[..], &ARGUMENTS].concat())?;
        let subject = table.one_of("kind", &KINDS)?;
        let (change, argument) = match subject.key() {
            "decorate" => (Change::Decorate, ""),
            "wrap" => (Change::Wrap, ""),
            "move" => (Change::Move, ""),
            "delay" => (Change::Delay(table.read("by", Node::duration)?.unwrap_or(Duration::from_millis(300))), "by"),
            "decoy" => (Change::Decoy, ""),
            "rename" => (Change::Rename(table.need("to")?.template()?), "to"),
            "remove" => (Change::Remove, ""),
            "disable" => (Change::Disable, ""),
            "cover" => (Change::Cover, ""),
            "duplicate" => (Change::Duplicate, ""),
            "swap" => (Change::Swap(target(table.need("with")?, skill)?), "with"),
            _ => (Change::Deaden, ""),
        };
        table.only(&ARGUMENTS, &[argument], subject.key())?;
        let spelled_out = subject.is_table() || table.get("with").is_some_and(Node::is_table);
        Ok(Self { target: target(subject, skill)?, change, spelled_out, span: node.span().clone() })
    }

    /// Its target, and the other field of a swap.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let other = if let Change::Swap(other) = &self.change { Some(other) } else { None };
        std::iter::once(&self.target).chain(other)
    }

    /// Refuses a reference to anything but `known`.
    pub fn check_names(&self, known: &[&str]) -> Result<(), Diagnostic> {
        if let Change::Rename(to) = &self.change {
            to.check(known)?;
        }
        self.targets().try_for_each(|target| target.clone().templates().iter().try_for_each(|it| it.check(known)))
    }
}

fn target(node: &Node, skill: &Skill) -> Result<Target, Diagnostic> {
    if node.is_table() {
        return Target::read(node);
    }
    let step = StepRef::load(node)?;
    let found = skill.steps_named(&step).map_err(|error| error.at(node.span()))?;
    let [at] = found[..] else {
        return Err(node.error(format!("`{step}` names {} steps", found.len())).help("name one of them by its number"));
    };
    let target = skill.steps[at].action.target().cloned();
    target.ok_or_else(|| node.error(format!("step `{step}` has no target to change")).help("name a step that has one"))
}
