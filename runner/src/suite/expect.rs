//! A case's `expect`.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::{Condition, Group, Skill, StepRef};
use teachreplay_engine::replay::{Cause, Failure};
use teachreplay_engine::source::{Declared, Described, Node, OneOrMany, Shape, Unread, Value, Written};
use teachreplay_engine::{choices, declare};

declare! {
    struct ExpectKeys {
        /// The replay fails for this cause, or for one of these.
        fail: Option<OneOrMany<ExpectedCause>>,
        /// In place of `fail`: the app says no to a step, and shows this.
        refused: Option<Written<Condition>>,
        /// The id or number of the step that fails, or that is refused. For `refused`, the default is the last.
        step: Option<Unread<StepName>>,
        /// In place of `fail`: the replay succeeds, and ground truth catches it.
        mismatch: Option<ExpectedMismatch>,
    }
}

choices! {
    enum ExpectedMismatch { FalseSuccess = "false-success" }
}

choices! {
    /// What `expect` may be in place of a table.
    enum ExpectedWord { Success = "success" }
}

struct ExpectedCause(Cause);

impl Value for ExpectedCause {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.choice(&Cause::ALL).map(Self)
    }

    fn shape() -> Shape {
        Shape::Choice(Cause::ALL.map(|(word, _)| word).into())
    }
}

/// The id or the number of a step.
enum StepName {}

impl Described for StepName {
    fn written_shape() -> Shape {
        Shape::Either(vec![Shape::Text, Shape::Integer])
    }
}

impl Described for Expect {
    fn written_shape() -> Shape {
        Shape::Either(vec![ExpectedWord::shape(), Shape::Table { name: "Expect", keys: ExpectKeys::keys }])
    }
}

/// What a case should come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expect {
    Success,
    /// The replay fails for one of these causes, at one of these steps if any is named.
    Failure {
        causes: Vec<Cause>,
        steps: Vec<String>,
    },
    /// The app says no to the step with this number, and the replay ends there.
    Refusal {
        step: String,
    },
    /// The replay succeeds, and ground truth catches it.
    FalseSuccess,
    /// The replay fails, or a check breaks. `drift/generate.rs` expects this of harmful drift.
    Caught,
}

/// An `expect` that has been read.
pub(super) struct Expected {
    pub expect: Expect,
    /// For a refusal: the skill as far as it runs.
    pub cut_skill: Option<Skill>,
}

impl From<Expect> for Expected {
    fn from(expect: Expect) -> Self {
        Self { expect, cut_skill: None }
    }
}

impl Expected {
    pub fn load(node: &Node, skill: &Skill) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            let hint = "write \"success\", or a table like { fail = \"target-missing\", step = 2 }";
            ExpectedWord::read(node).map_err(|error| error.help(hint))?;
            return Ok(Expect::Success.into());
        }
        let table = node.table("`expect`", ExpectKeys::KEYS)?;
        let outcome = table.one_of("outcome", &["fail", "refused", "mismatch"])?;
        let keys = ExpectKeys::from_table(table)?;
        if let Some(ExpectedMismatch::FalseSuccess) = keys.mismatch {
            table.only(&["step"], &[], outcome.key())?;
            return Ok(Expect::FalseSuccess.into());
        }
        let Some(refusal) = &keys.refused else { return Expect::failure(keys, outcome, skill).map(Self::from) };
        // Of the steps that a `use` stands for, the last is the one that the app answers.
        let named = keys.step.map(|step| positions_of(&step, skill)).transpose()?;
        let at = named.and_then(|positions| positions.last().copied()).unwrap_or(skill.steps.len() - 1);
        let step = skill.steps[at].number.clone();
        if skill.groups_around(at).any(Group::is_loop) {
            let error = outcome.error(format!("step {step} runs in rounds, so it is open which of them is refused"));
            return Err(error.help("expect the failure of that step, or give the case a skill without the group"));
        }
        Ok(Self { expect: Expect::Refusal { step }, cut_skill: Some(skill.refused_at(at, refusal)) })
    }
}

/// The positions of the steps that `step` names.
fn positions_of(step: &Node, skill: &Skill) -> Result<Vec<usize>, Diagnostic> {
    skill.steps_named(&StepRef::load(step)?).map_err(|error| error.at(step.span()))
}

impl Expect {
    fn failure(keys: ExpectKeys, outcome: &Node, skill: &Skill) -> Result<Self, Diagnostic> {
        let causes: Vec<Cause> = keys.fail.unwrap_or_default().iter().map(|ExpectedCause(cause)| *cause).collect();
        if causes.is_empty() {
            return Err(outcome.error("`fail` names no cause").help("write it like fail = \"target-missing\""));
        }
        let Some(step) = keys.step else { return Ok(Self::Failure { causes, steps: Vec::new() }) };
        if causes == [Cause::SuccessUnmet] {
            return Err(step.error("`success-unmet` belongs to no step").help("remove `step`"));
        }
        let mut steps: Vec<String> = Vec::new();
        for number in positions_of(&step, skill)?.into_iter().map(|at| &skill.steps[at].number) {
            if !steps.iter().any(|group| is_or_is_in(number, group)) {
                steps.push(number.clone());
            }
        }
        Ok(Self::Failure { causes, steps })
    }

    /// Whether this is the very failure that is expected.
    pub fn covers(&self, failure: &Failure) -> bool {
        let Self::Failure { causes, steps } = self else { return false };
        let is_named = |number: String| steps.iter().any(|step| is_or_is_in(&number, step));
        causes.contains(&failure.cause) && (steps.is_empty() || failure.number().is_some_and(is_named))
    }
}

/// Whether the step with this `number` is the one with the `other`, or is in that group.
fn is_or_is_in(number: &str, other: &str) -> bool {
    number.strip_prefix(other).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl std::fmt::Display for Expect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        fn either(items: &[impl ToString]) -> String {
            items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
        }
        match self {
            Self::Success => f.write_str(teachreplay_reports::CaseResult::SUCCESS),
            Self::Caught => f.write_str("a failure or a false-success"),
            Self::Refusal { step } => write!(f, "a refusal at step {step}"),
            Self::FalseSuccess => f.write_str("false-success"),
            Self::Failure { causes, steps } if steps.is_empty() => f.write_str(&either(causes)),
            Self::Failure { causes, steps } => write!(f, "{} at step {}", either(causes), either(steps)),
        }
    }
}
