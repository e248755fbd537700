//! Trial runs: how the search has cases run, and what it learns from each.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use teachreplay_engine::source::Drafts;
use teachreplay_reports::CaseResult;

use crate::facts::case::CaseRun;
use crate::trial::watch::Guide;

/// Runs cases with drafts in place of their skills.
pub trait CaseRunner {
    /// The cases that there are, by their skills.
    fn skills(&self) -> Vec<SkillCases>;

    /// Runs the cases of `plan`, in its order, and leaves out those that it has not begun. The error says why their
    /// suites do not load with its drafts, or that the run was cut short.
    fn run(&mut self, plan: &TrialPlan) -> Result<Vec<CaseRun>, String>;

    /// Runs the cases of the other suites that use one of the `changed` files, with `drafts` in their places.
    /// Those that it has not got through by the `deadline` count as not run.
    fn try_neighbours(&mut self, _drafts: &Drafts, _changed: &[PathBuf], _deadline: Option<Instant>) -> Neighbours {
        Neighbours::default()
    }

    /// Whether the work should end now.
    fn is_cancelled(&self) -> bool;
}

/// What a repair does to the suites that were not asked for. Begin with the default, and set what is known.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    /// How many of their cases still pass.
    pub passed: usize,
    /// A case that passes without the repair, and not with it.
    pub newly_red: Option<CaseResult>,
    /// The files of those that cannot be run unasked, or for which there was no time.
    pub not_run: Vec<PathBuf>,
}

/// The cases that replay one skill. Begin with the default, and set what is known.
#[derive(Clone, Debug, Default)]
pub struct SkillCases {
    /// What a person knows the skill by: its file, or the case in which it stands.
    pub name: String,
    /// Its own file, then those of the skills that it uses and of its logins.
    pub files: Vec<PathBuf>,
    /// Their ids. Those that should succeed with no drift stand first.
    pub cases: Vec<String>,
}

/// One run that the search asks for.
#[derive(Clone)]
pub struct TrialPlan {
    /// What is read in place of files.
    pub drafts: Drafts,
    /// The ids of the cases.
    pub cases: Vec<String>,
    /// Whether no case need be begun after a red one.
    pub stop_at_red: bool,
    /// Whether the app has to be started anew, as for `run`. Otherwise that of the last trial may be used again.
    pub fresh_app: bool,
    /// The positions, from 0, of the steps that are left out of each case's skill.
    pub leave_out: Vec<usize>,
    /// When the run is to be cut short.
    pub deadline: Option<Instant>,
    /// Gives the [`crate::Watch`] for each replay.
    pub guide: Arc<Guide>,
}
