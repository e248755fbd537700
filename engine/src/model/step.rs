//! One step: an action, and the keys that go with any action.

use std::fmt;
use std::time::Duration;

use super::{Condition, not_blank};
use crate::actions::Action;
use crate::source::{Declared, Diagnostic, Node, OneOrMany, Shape, Span, Table, Value, Written};
use crate::{Template, declare};

declare! {
    /// The keys that any step may have.
    pub(super) struct StepKeys {
        /// Names the step.
        pub id: Option<String>,
        /// The time for this step, as in "5s".
        pub timeout: Option<Duration>,
        /// What must hold afterwards.
        pub then: Option<Written<Condition>>,
        /// The answer to the dialog that it opens. A list answers several, in order.
        dialog: Option<OneOrMany<Button>>,
        /// What is typed into a prompt that is accepted.
        answer: Option<Written<Template>>,
        /// Where the download that it starts is saved.
        download: Option<Template> = not_blank,
        /// Skips the step where its target is not on the settled page.
        optional: bool,
        /// Skips the step unless this holds on the settled page.
        pub when: Option<Condition>,
        /// "none" for a gesture that shows nothing.
        effect: Option<Written<NoEffect>>,
    }
}

/// The one value of `effect`.
struct NoEffect;

impl Value for NoEffect {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.choice(&[("none", ())]).map(|()| Self)
    }

    fn shape() -> Shape {
        Shape::Choice(vec!["none"])
    }
}

/// A `when`: the condition on which a step runs.
#[derive(Clone, Debug)]
pub(crate) struct When {
    pub condition: Condition,
    /// How many steps it is for, from this one on: more than one where it stands on a `use`.
    pub steps: usize,
}

/// The button of a dialog, as `dialog` names it.
#[derive(Clone, Copy, PartialEq)]
enum Button {
    Accept,
    Dismiss,
}

const BUTTONS: [(&str, Button); 2] = [("accept", Button::Accept), ("dismiss", Button::Dismiss)];

impl Value for Button {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.choice(&BUTTONS)
    }

    fn shape() -> Shape {
        Shape::Choice(BUTTONS.map(|(name, _)| name).into())
    }
}

/// One action, and what shows that it worked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Its name, if it has one.
    pub id: Option<String>,
    /// The ids of the `use` steps that brought it in.
    pub used_by: Vec<String>,
    /// Which entry of its skill's `step` it is, or was brought in by, from 0.
    pub entry: usize,
    /// What it does.
    pub action: Action,
    /// Overrides the case's timeout.
    pub timeout: Option<Duration>,
    /// What must hold afterwards.
    pub then: Option<Written<Condition>>,
    /// The answers to the dialogs that it opens, in order.
    pub dialogs: Vec<Dialog>,
    /// Where the download that it starts is saved.
    pub download: Option<Template>,
    /// Whether it is skipped when its target is not on the settled page.
    pub optional: bool,
    /// Whether its action need show nothing.
    pub no_effect: bool,
    /// The conditions on which it runs, outermost first.
    pub(crate) when: Vec<When>,
    /// Where its action was written.
    pub span: Span,
}

/// How a step answers an alert, a confirmation or a prompt.
#[derive(Clone, Debug)]
pub enum Dialog {
    /// OK, with the text for a prompt.
    Accept(Option<Template>),
    /// Cancel.
    Dismiss,
}

impl Step {
    /// A step that is nothing but `action`.
    pub(crate) fn new(action: Action, span: Span) -> Self {
        Self {
            id: None,
            used_by: Vec::new(),
            entry: 0,
            action,
            timeout: None,
            then: None,
            dialogs: Vec::new(),
            download: None,
            optional: false,
            no_effect: false,
            when: Vec::new(),
            span,
        }
    }

    /// Reads a step whose action stands at `action`.
    pub(super) fn read(table: Table<'_>, action: &Node) -> Result<Self, Diagnostic> {
        let keys = StepKeys::from_table(table)?;
        let buttons = keys.dialog.as_deref().unwrap_or_default();
        if let Some(answer) = keys.answer.as_ref().filter(|_| !buttons.contains(&Button::Accept)) {
            let error = answer.span.error("`answer` is typed into a prompt that is accepted");
            return Err(error.help("add dialog = \"accept\""));
        }
        if let Some(effect) = keys.effect.as_ref().filter(|_| keys.then.is_some()) {
            return Err(effect.span.error("a step with a `then` has an effect").help("keep one of them"));
        }
        let dialog = |button: &Button| match button {
            Button::Accept => Dialog::Accept(keys.answer.as_deref().cloned()),
            Button::Dismiss => Dialog::Dismiss,
        };
        let step = Self {
            dialogs: buttons.iter().map(dialog).collect(),
            id: keys.id,
            timeout: keys.timeout,
            then: keys.then,
            download: keys.download,
            optional: keys.optional,
            no_effect: keys.effect.is_some(),
            when: keys.when.into_iter().map(|condition| When { condition, steps: 1 }).collect(),
            ..Self::new(Action::read(action.key(), table)?, action.span().clone())
        };
        if step.optional && (step.action.target().is_none() || step.action.stores().is_some()) {
            let error = table.need("optional")?.error("only a step that acts on a target can be optional");
            return Err(error.help("remove `optional`"));
        }
        Ok(step)
    }

    /// Whether it says what follows its action: a `then`, a dialog or a download.
    pub(crate) fn has_expectations(&self) -> bool {
        self.then.is_some() || !self.dialogs.is_empty() || self.download.is_some()
    }

    /// Whether it is `optional` or has a `when`, so that a page without its target need not fail it.
    pub fn may_be_skipped(&self) -> bool {
        self.optional || !self.when.is_empty()
    }

    /// Whether it takes a browser.
    pub fn uses_page(&self) -> bool {
        self.has_expectations() || !self.when.is_empty() || !matches!(self.action, Action::Run(_))
    }

    /// Every string that is needed before its action has ended: all but those of `then`.
    pub fn action_templates(&mut self) -> Vec<&mut Template> {
        let mut all = self.action.templates();
        all.extend(self.when.iter_mut().flat_map(|when| when.condition.templates()));
        all.extend(&mut self.download);
        for dialog in &mut self.dialogs {
            if let Dialog::Accept(Some(answer)) = dialog {
                all.push(answer);
            }
        }
        all
    }

    /// Every string of its `then`, which may refer to a value that the action has read.
    pub(super) fn then_templates(&mut self) -> Vec<&mut Template> {
        self.then.as_deref_mut().map(Condition::templates).unwrap_or_default()
    }
}

/// A step, as a suite names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepRef {
    /// By its `id`.
    Id(String),
    /// By its place, from 1.
    Number(usize),
}

impl StepRef {
    /// Reads an id or a number.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        if node.is_string() { Ok(Self::Id(node.string()?.into())) } else { Ok(Self::Number(node.number(1)?)) }
    }
}

impl fmt::Display for StepRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => f.write_str(id),
            Self::Number(number) => number.fmt(f),
        }
    }
}
