use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::{Skill, StepRef};
use teachreplay_engine::replay::{Cause, Failure};
use teachreplay_engine::source::Node;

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
            return node.choice(&[("success", ())]).map(|()| Self::Success).map_err(|error| error.help(hint));
        }
        let table = node.table("`expect`", &["fail", "step", "mismatch"])?;
        let kind = table.one_of("outcome", &["fail", "mismatch"])?;
        if kind.key() == "mismatch" {
            table.only(&["step"], &[], "mismatch")?;
            return kind.choice(&[("false-success", ())]).map(|()| Self::FalseSuccess);
        }
        let causes: Vec<Cause> =
            kind.one_or_many().iter().map(|cause| cause.choice(&Cause::ALL)).collect::<Result<_, _>>()?;
        if causes.is_empty() {
            return Err(kind.error("`fail` names no cause").help("write it like fail = \"target-missing\""));
        }
        let steps = table.read("step", |step| match causes[..] {
            [Cause::SuccessUnmet] => Err(step.error("`success-unmet` belongs to no step").help("remove `step`")),
            _ => skill.steps_named(&StepRef::load(step)?).map_err(|error| error.at(step.span())),
        })?;
        Ok(Self::Failure { causes, steps: steps.unwrap_or_default().into_iter().map(|at| at + 1).collect() })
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
