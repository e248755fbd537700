//! One run with a guess in place: how it is asked for, how it is watched, and how its last page is explored.

pub(crate) mod duty;
mod explore;
mod hands;
mod plan;
pub(crate) mod watch;

pub use plan::{CaseRunner, Neighbours, SkillCases, TrialPlan};
