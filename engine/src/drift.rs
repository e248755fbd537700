//! Drift: changes to the running page that stand for a new release of the app.

use std::time::Duration;

use serde::Serialize;

use crate::Template;
use crate::computer::Handle;
use crate::skill::{Skill, StepRef, Target};
use crate::source::{Diagnostic, Node, Span};

/// The keys of the kinds of drift: first the harmless ones, then the harmful.
pub const KINDS: [&str; 12] = [
    "decorate",
    "wrap",
    "move",
    "delay",
    "decoy",
    "rename",
    "remove",
    "disable",
    "cover",
    "duplicate",
    "swap",
    "deaden",
];

/// A change to a page. `Text` and `Other` are as a suite writes them, or as a page is told them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "kind", content = "with")]
pub enum Change<Text = String, Other = Handle> {
    /// Its name gains a mark that means nothing.
    Decorate,
    /// It gets new containers, ids and classes.
    Wrap,
    /// It stands elsewhere.
    Move,
    /// It shows up this much later.
    Delay(Duration),
    /// A look-alike with a longer name stands before it.
    Decoy,
    /// It has this name.
    Rename(Text),
    /// It is gone.
    Remove,
    /// It is disabled.
    Disable,
    /// Something lies over it.
    Cover,
    /// There are two of it.
    Duplicate,
    /// It trades labels with this other field.
    Swap(Other),
    /// It swallows events.
    Deaden,
}

impl<Text, Other> Change<Text, Other> {
    /// Its key in a suite.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Decorate => "decorate",
            Self::Wrap => "wrap",
            Self::Move => "move",
            Self::Delay(_) => "delay",
            Self::Decoy => "decoy",
            Self::Rename(_) => "rename",
            Self::Remove => "remove",
            Self::Disable => "disable",
            Self::Cover => "cover",
            Self::Duplicate => "duplicate",
            Self::Swap(_) => "swap",
            Self::Deaden => "deaden",
        }
    }

    /// The same change with its name and its other field in another form; `None` if there is no other field.
    pub fn convert<T, O>(
        &self,
        text: impl FnOnce(&Text) -> T,
        other: impl FnOnce(&Other) -> Option<O>,
    ) -> Option<Change<T, O>> {
        Some(match self {
            Self::Decorate => Change::Decorate,
            Self::Wrap => Change::Wrap,
            Self::Move => Change::Move,
            Self::Delay(by) => Change::Delay(*by),
            Self::Decoy => Change::Decoy,
            Self::Rename(to) => Change::Rename(text(to)),
            Self::Remove => Change::Remove,
            Self::Disable => Change::Disable,
            Self::Cover => Change::Cover,
            Self::Duplicate => Change::Duplicate,
            Self::Swap(with) => Change::Swap(other(with)?),
            Self::Deaden => Change::Deaden,
        })
    }
}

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
        return Target::load(node);
    }
    let step = StepRef::load(node)?;
    let found = skill.steps_named(&step).map_err(|error| error.at(node.span()))?;
    let [at] = found[..] else {
        return Err(node.error(format!("`{step}` names {} steps", found.len())).help("name one of them by its number"));
    };
    let target = skill.steps[at].action.target().cloned();
    target.ok_or_else(|| node.error(format!("step `{step}` has no target to change")).help("name a step that has one"))
}
