//! The shapes that version 0.1 published and that cannot grow. Each is an adapter to its successor, kept so that a
//! program written against it goes on working. No new code looks here.

use std::sync::Arc;

use teachreplay_engine::computer::{Element, Unfinished};
use teachreplay_engine::replay::{Cause, Reason};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::skill::{Step, Target};
use teachreplay_engine::{Skill, Values, model, wording};
use teachreplay_reports::CaseResult;

use crate::{Budget, CaseRun, CaseRunner, Conclusion, Model, Patch, Progress, RedLines, Search, Store};

/// Runs the cases of one skill. Its successor is [`CaseRunner`].
pub trait Trial {
    /// Runs all of them, or only the one with that id, with `skill` in place of their own.
    /// The error says why their suites do not load with it, or that the run was interrupted.
    fn run(&mut self, skill: &Arc<Skill>, only: Option<&str>) -> Result<Vec<Observed>, String>;

    /// Runs those that should succeed with no drift, with `skill`, which may lack steps that other cases name.
    fn run_plain(&mut self, skill: &Arc<Skill>) -> Result<Vec<CaseResult>, String>;

    /// Whether the work should end now.
    fn is_cancelled(&self) -> bool;
}

/// A case that has run, and what it saw. Its successor is [`CaseRun`].
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// What it came to.
    pub result: CaseResult,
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

/// One search for the repair of one skill. Its successor is [`Search`].
#[allow(missing_docs)]
pub struct Evolution<'a> {
    pub skill: Arc<Skill>,
    pub trial: &'a mut dyn Trial,
    pub store: &'a Store,
    pub red_lines: &'a RedLines,
    pub budget: Budget,
    /// Asked ahead of the built-in proposer.
    pub model: Option<&'a Model>,
    /// Tried alone, in place of every proposer.
    pub patches: Option<Vec<Patch>>,
    /// Diagnoses and proposes, and neither runs nor stores a guess.
    pub dry_run: bool,
    pub on_progress: &'a mut dyn FnMut(Progress<'_>),
}

impl Evolution<'_> {
    /// Runs the search. The error says why the skill's cases could not be run at all.
    pub fn run(self) -> Result<Conclusion, String> {
        let mut runner = TrialRunner(self.trial);
        let skill = Arc::new(self.skill.as_ref().into());
        let mut search = Search::new(skill, &mut runner, self.store, self.red_lines);
        search.budget = self.budget;
        search.model = self.model;
        search.patches = self.patches;
        search.dry_run = self.dry_run;
        search.run(self.on_progress)
    }
}

struct TrialRunner<'a>(&'a mut dyn Trial);

fn released(skill: &model::Skill) -> Result<Arc<Skill>, String> {
    Skill::try_from(skill).map(Arc::new).map_err(|error| error.message)
}

impl CaseRunner for TrialRunner<'_> {
    fn run(&mut self, skill: &Arc<model::Skill>, only: Option<&str>) -> Result<Vec<CaseRun>, String> {
        let observed = self.0.run(&released(skill)?, only)?;
        Ok(observed.into_iter().map(case_run).collect())
    }

    fn run_plain(&mut self, skill: &Arc<model::Skill>) -> Result<Vec<CaseResult>, String> {
        self.0.run_plain(&released(skill)?)
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// An [`Observed`] has no place for a typed reason: all that it tells of one is in the words of its failure.
fn case_run(observed: Observed) -> CaseRun {
    let Observed { result, should_succeed, drift_targets, counts_steps, values, secrets, pages } = observed;
    let failure = result.failure.as_ref();
    let says = |words: &str| failure.is_some_and(|failure| failure.message.contains(words));
    let reason = match failure.map(|failure| failure.cause) {
        Some(Cause::NavigationFailed) if says(wording::STILL_LOADING) => Some(Reason::StillLoading),
        Some(Cause::CommandFailed) if says(wording::COMMAND_ENDED) => Some(Reason::Command(Unfinished::TimedOut)),
        _ => None,
    };
    let used_up_timeout = says(wording::WAITED_OUT);
    CaseRun { result, reason, used_up_timeout, should_succeed, drift_targets, counts_steps, values, secrets, pages }
}

impl Model {
    /// Like [`Self::find_target`], for the step of a [`Skill`].
    pub fn recover(
        &self,
        step: &Step,
        values: &Values,
        page: &[Element],
        secrets: &Secrets,
        red_lines: &RedLines,
    ) -> Result<Target, String> {
        let target = self.find_target(&step.into(), values, page, secrets, red_lines)?;
        Target::try_from(&target).map_err(|error| error.message)
    }
}

impl RedLines {
    /// Refuses `target` for a step that does `action`, by its own words and by what it finds on `pages`.
    /// `did` is the step whose place it takes, or which it confirms.
    pub fn check(
        &self,
        action: &str,
        target: &Target,
        did: Option<&Step>,
        values: &Values,
        pages: &[&[Element]],
    ) -> Result<(), String> {
        let taught = did.map(model::Step::from);
        self.check_target(action, &target.into(), taught.as_ref(), values, pages).map_err(|refusal| refusal.to_string())
    }
}
