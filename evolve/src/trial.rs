//! Trial runs: how the search has a skill's cases run, and what it learns from each.

use std::sync::Arc;

use teachreplay_engine::Values;
use teachreplay_engine::computer::{Element, Unfinished};
use teachreplay_engine::model::{Skill, Target};
use teachreplay_engine::replay::Reason;
use teachreplay_engine::secrets::Secrets;
use teachreplay_reports::CaseResult;

/// Runs the cases of one skill.
pub trait CaseRunner {
    /// Runs all of them, or only the one with that id, with `skill` in place of their own.
    /// The error says why their suites do not load with it, or that the run was interrupted.
    fn run(&mut self, skill: &Arc<Skill>, only: Option<&str>) -> Result<Vec<CaseRun>, String>;

    /// Runs those that should succeed with no drift, with `skill`, which may lack steps that other cases name.
    fn run_plain(&mut self, skill: &Arc<Skill>) -> Result<Vec<CaseResult>, String>;

    /// Whether the work should end now.
    fn is_cancelled(&self) -> bool;
}

/// A case that has run, and what it saw. Begin with the default, and set what is known.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CaseRun {
    /// What it came to.
    pub result: CaseResult,
    /// What lies behind its failure.
    pub reason: Option<Reason>,
    /// Whether the step that failed took all the time that it had.
    pub used_up_timeout: bool,
    /// Whether it should succeed.
    pub should_succeed: bool,
    /// The targets that its drift spells out, as a file writes them.
    pub drift_targets: Vec<String>,
    /// Whether it names steps by their numbers.
    pub counts_steps: bool,
    /// Its inputs and vars.
    pub values: Values,
    /// What must reach no file and no model.
    pub secrets: Secrets,
    /// The page's elements after each step that ran.
    pub pages: Vec<Vec<Element>>,
}

impl CaseRun {
    /// The page on which it ended.
    pub(crate) fn last_page(&self) -> &[Element] {
        self.pages.last().map_or(&[], Vec::as_slice)
    }

    /// The position, from 0, of the step that failed.
    pub(crate) fn failed_step(&self) -> Option<usize> {
        self.result.failure.as_ref()?.step?.checked_sub(1)
    }

    /// Whether a page was still loading, or a command still running, when the time was up.
    pub(crate) fn was_cut_short(&self) -> bool {
        matches!(self.reason, Some(Reason::StillLoading | Reason::Command(Unfinished::TimedOut)))
    }

    /// Whether more time might have let the step that failed pass.
    pub(crate) fn ran_out_of_time(&self) -> bool {
        self.used_up_timeout || self.was_cut_short()
    }

    /// Whether its drift spells out this very target.
    pub(crate) fn drifts(&self, target: &Target) -> bool {
        self.drift_targets.contains(&target.to_string())
    }
}
