//! A case's `expect`.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::{Skill, StepRef};
use teachreplay_engine::replay::{Cause, Failure};
use teachreplay_engine::source::{Declared, Described, Node, OneOrMany, Shape, Unread, Value};
use teachreplay_engine::{choices, declare};

declare! {
    struct ExpectKeys {
        /// The replay fails for this cause, or for one of these.
        fail: Option<OneOrMany<ExpectedCause>>,
        /// For `fail`: the id or number of the step that fails.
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
        steps: Vec<usize>,
    },
    /// The replay succeeds, and ground truth catches it.
    FalseSuccess,
    /// Either: what generated harmful drift should come to.
    Caught,
}

impl Expect {
    pub fn load(node: &Node, skill: &Skill) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            let hint = "write \"success\", or a table like { fail = \"target-missing\", step = 2 }";
            ExpectedWord::read(node).map_err(|error| error.help(hint))?;
            return Ok(Self::Success);
        }
        let table = node.table("`expect`", ExpectKeys::KEYS)?;
        let outcome = table.one_of("outcome", &["fail", "mismatch"])?;
        let keys = ExpectKeys::from_table(table)?;
        if let Some(ExpectedMismatch::FalseSuccess) = keys.mismatch {
            table.only(&["step"], &[], outcome.key())?;
            return Ok(Self::FalseSuccess);
        }
        let causes: Vec<Cause> = keys.fail.unwrap_or_default().iter().map(|ExpectedCause(cause)| *cause).collect();
        if causes.is_empty() {
            return Err(outcome.error("`fail` names no cause").help("write it like fail = \"target-missing\""));
        }
        let Some(step) = keys.step else { return Ok(Self::Failure { causes, steps: Vec::new() }) };
        if causes == [Cause::SuccessUnmet] {
            return Err(step.error("`success-unmet` belongs to no step").help("remove `step`"));
        }
        let positions = skill.steps_named(&StepRef::load(&step)?).map_err(|error| error.at(step.span()))?;
        Ok(Self::Failure { causes, steps: positions.into_iter().map(|at| at + 1).collect() })
    }

    /// Whether this is the very failure that is expected.
    pub fn covers(&self, failure: &Failure) -> bool {
        let Self::Failure { causes, steps } = self else { return false };
        causes.contains(&failure.cause) && (steps.is_empty() || failure.step.is_some_and(|step| steps.contains(&step)))
    }
}

impl std::fmt::Display for Expect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        fn either(items: &[impl ToString]) -> String {
            items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
        }
        match self {
            Self::Success => f.write_str("success"),
            Self::Caught => f.write_str("a failure or a false-success"),
            Self::FalseSuccess => f.write_str("false-success"),
            Self::Failure { causes, steps } if steps.is_empty() => f.write_str(&either(causes)),
            Self::Failure { causes, steps } => write!(f, "{} at step {}", either(causes), either(steps)),
        }
    }
}
