//! The shapes that version 0.1 published and that cannot grow. Each is an adapter to its successor, kept so that a
//! program written against it goes on working. No new code looks here.

mod patch;

pub(crate) use patch::released_patches;
pub use patch::{Patch, parse_patches};

use std::sync::Arc;

use teachreplay_engine::computer::{Element, Unfinished};
use teachreplay_engine::replay::{Cause, Reason};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::skill::{Step, Target};
use teachreplay_engine::source::{Drafts, identity};
use teachreplay_engine::{Skill, Values, model, wording};
use teachreplay_reports::{CaseResult, Truth};

use crate::page::SeenPage;
use crate::red_lines::Taught;
use crate::{
    Budget, CaseRun, CaseRunner, Diagnosis, Ending, Event, Generation, Guess, Model, RedLines, Search, SkillCases,
    Store, TrialPlan, Watched,
};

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

/// What the search tells as it goes. Its successor is [`Event`].
#[derive(Debug)]
pub enum Progress<'a> {
    /// A case was diagnosed, and these guesses will be tried, in this order.
    Diagnosed(&'a Diagnosis, &'a [(f64, Vec<Patch>)]),
    /// A guess was judged and stored.
    Judged(&'a Generation),
    /// Something went wrong that the search goes on without.
    Warning(String),
}

/// How the search ended. Its successor is [`crate::Outcome`].
#[derive(Clone, Debug)]
pub struct Conclusion {
    /// Whether no case was red to begin with.
    pub sound: bool,
    /// The best candidate that was proved.
    pub best: Option<Generation>,
    /// Of the first red case.
    pub diagnosis: Option<Diagnosis>,
    /// Why it stopped.
    pub reason: String,
}

impl Evolution<'_> {
    /// Runs the search. The error says why the skill's cases could not be run at all.
    pub fn run(self) -> Result<Conclusion, String> {
        let first_run = self.trial.run(&self.skill, None)?;
        let ids = first_run.iter().map(|case| case.result.id.clone()).collect();
        let skill = Arc::new(self.skill.as_ref().into());
        let mut runner = TrialRunner { trial: self.trial, skill, ids, first_run: Some(first_run) };
        let mut search = Search::new(&mut runner, self.store, self.red_lines);
        search.budget = self.budget;
        search.model = self.model;
        search.patches = self.patches.map(|patches| patches.iter().map(Into::into).collect());
        search.dry_run = self.dry_run;
        let mut outcome = search.run(&mut |event| tell(event, self.on_progress))?;
        let skill = outcome.skills.remove(0);
        let best = outcome.files.pop().map(|record| record.generation);
        Ok(Conclusion { sound: skill.ending == Ending::Sound, best, diagnosis: skill.diagnosis, reason: skill.reason })
    }
}

fn tell(event: Event<'_>, on_progress: &mut dyn FnMut(Progress<'_>)) {
    match event {
        Event::Began(_) => {}
        Event::Diagnosed(diagnosis, guesses) => {
            let released = |guess: &Guess| Some((guess.score, released_patches(guess.patches.iter())?));
            on_progress(Progress::Diagnosed(diagnosis, &guesses.iter().filter_map(released).collect::<Vec<_>>()));
        }
        Event::Judged(record) => on_progress(Progress::Judged(&record.generation)),
        Event::Warning(text) => on_progress(Progress::Warning(text)),
    }
}

struct TrialRunner<'a> {
    trial: &'a mut dyn Trial,
    skill: Arc<model::Skill>,
    ids: Vec<String>,
    /// The run that has told the ids, which serves as the search's first.
    first_run: Option<Vec<Observed>>,
}

impl TrialRunner<'_> {
    /// The skill as `plan` has it.
    fn skill_of(&self, plan: &TrialPlan) -> Result<model::Skill, String> {
        let source = self.skill.span.source();
        let mut skill = model::Skill::clone(&self.skill);
        if plan.drafts != Drafts::default() {
            // The skill need not be on disk.
            let drafts =
                plan.drafts.with(source.path(), plan.drafts.get(source.path()).unwrap_or(source.text()).into());
            let read = drafts.read(source.path()).and_then(|source| model::Skill::parse(&source));
            skill = read.map_err(|error| error.message)?;
        }
        for &at in plan.leave_out.iter().rev() {
            skill.steps.remove(at);
        }
        Ok(skill)
    }
}

impl CaseRunner for TrialRunner<'_> {
    fn skills(&self) -> Vec<SkillCases> {
        let path = self.skill.span.source().path();
        vec![SkillCases { name: path.display().to_string(), files: vec![identity(path)], cases: self.ids.clone() }]
    }

    fn run(&mut self, plan: &TrialPlan) -> Result<Vec<CaseRun>, String> {
        let skill = Arc::new(self.skill_of(plan)?);
        let released = Arc::new(Skill::try_from(skill.as_ref()).map_err(|error| error.message)?);
        let mut observed = match (self.first_run.take(), &plan.cases[..]) {
            (Some(first_run), _) => first_run,
            _ if !plan.leave_out.is_empty() => {
                let plain = |result| Observed { result, should_succeed: true, ..Observed::default() };
                self.trial.run_plain(&released)?.into_iter().map(plain).collect()
            }
            (None, [only]) if self.ids.len() > 1 || !plan.fresh_app => self.trial.run(&released, Some(only))?,
            (None, _) => self.trial.run(&released, None)?,
        };
        observed.retain(|case| plan.cases.contains(&case.result.id));
        Ok(observed.into_iter().map(|case| case_run(&skill, case)).collect())
    }

    fn is_cancelled(&self) -> bool {
        self.trial.is_cancelled()
    }
}

/// An [`Observed`] has no place for a typed reason: all that it tells of one is in the words of its failure.
fn case_run(skill: &Arc<model::Skill>, observed: Observed) -> CaseRun {
    let Observed { result, should_succeed, drift_targets, counts_steps, values, secrets, pages } = observed;
    let failure = result.failure.as_ref();
    let says = |words: &str| failure.is_some_and(|failure| failure.message.contains(words));
    let reason = match failure.map(|failure| failure.cause) {
        Some(Cause::NavigationFailed) if says(wording::STILL_LOADING) => Some(Reason::StillLoading),
        Some(Cause::CommandFailed) if says(wording::COMMAND_ENDED) => Some(Reason::Command(Unfinished::TimedOut)),
        _ => None,
    };
    let used_up_timeout = says(wording::WAITED_OUT);
    let has_truth = result.truth != Truth::Unchecked;
    let seen = Watched::from_outlines(&pages);
    let run = CaseRun::new(skill.clone(), result);
    CaseRun {
        reason,
        used_up_timeout,
        should_succeed,
        has_truth,
        drift_targets,
        counts_steps,
        values,
        secrets,
        seen,
        ..run
    }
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
        let taught = did.map(|step| Taught::by(&step.into(), values)).unwrap_or_default();
        let pages: Vec<SeenPage> = pages.iter().map(|page| SeenPage::of_outline(page)).collect();
        self.check_target(action, &target.into(), &taught, values, &pages.iter().collect::<Vec<_>>())
            .map_err(|refusal| refusal.to_string())
    }
}
