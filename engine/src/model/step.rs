//! One step: an action, and the keys that go with any action.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::actions::Action;
use crate::source::{Declared, Diagnostic, Node, OneOrMany, Shape, Span, Table, Value, Written};
use crate::terms::{Condition, Dialog, Group, Rounds, Sends, StepWith, Target, When, not_blank};
use crate::{Template, Values, declare};

declare! {
    /// The keys that any step may have.
    pub(super) struct StepKeys {
        /// Names the step.
        pub id: Option<String>,
        /// The time for this step, as in "5s".
        pub timeout: Option<Duration>,
        /// What must hold afterwards.
        pub then: Option<Written<Condition>>,
        /// The values that its requests or socket messages must carry, or a table that says more of them.
        sends: Option<Sends>,
        /// The answer to the dialog that it opens. A list answers several, in order.
        dialog: Option<OneOrMany<Button>>,
        /// What is typed into a prompt that is accepted.
        answer: Option<Written<Template>>,
        /// Where the download that it starts is saved.
        download: Option<Template> = not_blank,
        /// Skips the step where its target is not on the settled page.
        optional: bool,
        /// Skips the step unless this holds on the settled page.
        when: Option<Condition>,
        /// Skips the step if this holds on the settled page.
        unless: Option<Condition>,
        /// "none" for a gesture that shows nothing.
        effect: Option<Written<NoEffect>>,
    }
}

impl StepKeys {
    /// Its `when` and its `unless`, for so many `steps`, of which the last has so many used `successes`.
    pub fn conditions(&self, steps: usize, successes: usize) -> Vec<When> {
        let both = [(&self.when, true), (&self.unless, false)].into_iter();
        both.filter_map(|(condition, must_hold)| {
            Some(When { condition: condition.clone()?, must_hold, steps, successes })
        })
        .collect()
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
pub type Step = StepWith<Action>;

impl Step {
    /// Whether it says what has to come of its action, by a `then` or a `sends`.
    pub fn checks_its_effect(&self) -> bool {
        self.then.is_some() || self.sends.is_some()
    }

    /// A step that is nothing but `action`.
    pub(crate) fn new(action: Action, span: Span) -> Self {
        Self {
            number: "1".into(),
            id: None,
            used_by: Vec::new(),
            entry: 0,
            own_entry: 0,
            own_inputs: None,
            action,
            timeout: None,
            then: None,
            sends: None,
            dialogs: Vec::new(),
            download: None,
            optional: false,
            no_effect: false,
            when: Vec::new(),
            used_successes: Vec::new(),
            is_refused: false,
            span,
        }
    }

    /// Reads a step whose action stands at `action`.
    pub(super) fn read(table: Table<'_>, action: &Node) -> Result<Self, Diagnostic> {
        Self::read_around(Action::read(action.key(), table)?, action.span(), table)
    }

    /// Reads the keys that go with an `action`, which is written at `span`.
    pub(super) fn read_around(action: Action, span: &Span, table: Table<'_>) -> Result<Self, Diagnostic> {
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
            when: keys.conditions(1, 0),
            id: keys.id,
            timeout: keys.timeout,
            then: keys.then,
            sends: keys.sends,
            download: keys.download,
            optional: keys.optional,
            no_effect: keys.effect.is_some(),
            ..Self::new(action, span.clone())
        };
        if step.optional && (step.action.target().is_none() || step.action.stores().is_some()) {
            let error = table.need("optional")?.error("only a step that acts on a target can be optional");
            return Err(error.help("remove `optional`"));
        }
        if step.sends.is_some() && !step.action.uses_page() {
            let error = table.need("sends")?.error("only a step in the browser has `sends`");
            return Err(error.help("remove `sends`"));
        }
        Ok(step)
    }

    /// Notes what a `use` gives to the inputs of the skill that it names.
    pub(super) fn bind_own_inputs(&mut self, bindings: &BTreeMap<String, Template>) -> Result<(), Diagnostic> {
        match &mut self.own_inputs {
            Some(inputs) => inputs.values_mut().try_for_each(|given| given.bind(bindings))?,
            None => self.own_inputs = Some(bindings.clone()),
        }
        Ok(())
    }

    /// The values by the names that they have where the step is written, given those of the skill that is replayed.
    pub fn own_values(&self, values: &Values) -> Values {
        let mut own = values.clone();
        for (name, given) in self.own_inputs.iter().flatten() {
            own.insert(name.clone(), given.render(values));
        }
        own
    }

    /// Where the `[success]` of each used skill is written that has to hold after it.
    pub fn used_success_spans(&self) -> impl Iterator<Item = &Span> {
        self.used_successes.iter().map(|used| &used.condition.span)
    }

    /// Whether it is `optional` or has a `when`, so that a page without its target need not fail it.
    pub fn may_be_skipped(&self) -> bool {
        self.optional || !self.when.is_empty()
    }

    /// Whether it takes a browser.
    pub fn uses_page(&self) -> bool {
        let has_conditions = self.when.iter().any(|when| when.condition.uses_page()) || !self.used_successes.is_empty();
        self.has_expectations() || has_conditions || self.action.uses_page()
    }

    /// Every target of its action and its conditions.
    pub(super) fn targets(&self) -> Vec<&Target> {
        let mut targets = Vec::from_iter(self.action.target());
        if let Action::Drag(drag) = &self.action {
            targets.push(&drag.to);
        }
        targets.extend(self.conditions().into_iter().flat_map(Condition::targets));
        targets
    }

    /// Every condition in it.
    pub(super) fn conditions(&self) -> Vec<&Condition> {
        let mut conditions = Vec::from_iter(self.then.as_deref());
        conditions.extend(self.used_successes.iter().map(|success| &success.condition.value));
        conditions.extend(self.when.iter().map(|when| &when.condition));
        match &self.action {
            Action::Wait(wait) => conditions.push(&wait.condition),
            Action::Group(Group { rounds: Rounds::Until { condition, .. }, .. }) => conditions.push(condition),
            _ => {}
        }
        conditions
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let (mut before, after) = self.templates_before_and_after();
        before.extend(after);
        before
    }

    /// Every string that is needed before its action has ended: all but those of `then`.
    pub fn action_templates(&mut self) -> Vec<&mut Template> {
        self.templates_before_and_after().0
    }

    /// Those, and the strings of the conditions that follow it, which may refer to a value that the action has read.
    pub(super) fn templates_before_and_after(&mut self) -> (Vec<&mut Template>, Vec<&mut Template>) {
        let mut before = self.action.templates();
        before.extend(self.when.iter_mut().flat_map(|when| when.condition.templates()));
        before.extend(&mut self.download);
        for dialog in &mut self.dialogs {
            if let Dialog::Accept(Some(answer)) = dialog {
                before.push(answer);
            }
        }
        let mut after = self.then.as_deref_mut().map(Condition::templates).unwrap_or_default();
        Value::collect_templates(&mut self.sends, &mut after);
        after.extend(self.used_successes.iter_mut().flat_map(|success| success.condition.templates()));
        (before, after)
    }
}

/// A step, as a suite names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepRef {
    /// By its `id`, or in a group by a number such as `2.1`.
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
