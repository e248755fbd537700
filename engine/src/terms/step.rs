//! What a step is, whatever its action. `model/step.rs` reads it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Condition, Sends};
use crate::Template;
use crate::source::{Span, Written};

/// One action, and what shows that it worked.
///
/// A skill holds these with an [`Action`](crate::actions::Action), as [`Step`](crate::model::Step). The replay loop, which
/// knows no action by name, sees the same steps with a `dyn AnyAction`.
#[derive(Clone, Debug)]
pub struct StepWith<A: ?Sized> {
    /// As a person counts it: `3`, or `2.1` for the first step of the group that is step 2.
    pub number: String,
    /// Its name, if it has one.
    pub id: Option<String>,
    /// The ids of the `use` steps that brought it in.
    pub used_by: Vec<String>,
    /// Which entry of its skill's `step` it is, or was brought in by, from 0. The entries of a group count too.
    pub entry: usize,
    /// Which entry it is of the skill in which it is written.
    pub own_entry: usize,
    /// For a step that `use` brought in, what stands for each input of the skill in which it is written.
    pub(crate) own_inputs: Option<BTreeMap<String, Template>>,
    /// Overrides the case's timeout.
    pub timeout: Option<Duration>,
    /// What must hold afterwards.
    pub then: Option<Written<Condition>>,
    /// What its requests have to carry.
    pub sends: Option<Sends>,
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
    /// What must hold after it, because it is the last of a `use` with `check_success`. Innermost first.
    pub(crate) used_successes: Vec<UsedSuccess>,
    /// Whether the app is to say no to it, as its `then` describes.
    pub(crate) is_refused: bool,
    /// Where its action was written.
    pub span: Span,
    /// What it does. It stands last, as a field that may be a `dyn` must.
    pub action: A,
}

/// How a step answers an alert, a confirmation or a prompt.
#[derive(Clone, Debug)]
pub enum Dialog {
    /// OK, with the text for a prompt.
    Accept(Option<Template>),
    /// Cancel.
    Dismiss,
}

/// A `when` or an `unless`: the condition on which a step runs.
#[derive(Clone, Debug)]
pub(crate) struct When {
    pub condition: Condition,
    /// Whether the step runs where the condition holds, or else where it does not.
    pub must_hold: bool,
    /// How many steps it is for, from this one on: more than one where it stands on a `use`.
    pub steps: usize,
    /// How many `used_successes` of the last of those steps it is for. The others belong to a `use` around it.
    pub successes: usize,
}

/// The `[success]` of a skill that is used with `check_success`.
#[derive(Clone, Debug)]
pub(crate) struct UsedSuccess {
    pub condition: Written<Condition>,
    /// The id of that skill.
    pub skill: String,
    /// Where the `use` stands.
    pub used_at: Span,
}

impl<A: ?Sized> StepWith<A> {
    /// Its number, or that of the outermost group around it.
    pub fn outermost_number(&self) -> usize {
        self.number.split('.').next().and_then(|outermost| outermost.parse().ok()).unwrap_or_default()
    }

    /// Its number, if it is in a group.
    pub fn inner_number(&self) -> Option<String> {
        self.number.contains('.').then(|| self.number.clone())
    }

    /// Whether it says what follows its action: a `then`, a request, a dialog or a download.
    pub(crate) fn has_expectations(&self) -> bool {
        self.then.is_some() || self.sends.is_some() || !self.dialogs.is_empty() || self.download.is_some()
    }
}
