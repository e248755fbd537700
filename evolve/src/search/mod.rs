//! The loop: run, diagnose, propose, pass the gates, try, and keep or roll back.
//!
//! It searches depth first. A guess is tried on one red case (`guess`). If that then fails at a later step, the search
//! goes on from there; if it passes, the whole suite decides (`proof`).

mod guess;
mod proof;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::Skill;
use teachreplay_reports::explain;

use crate::candidate::Candidate;
use crate::diagnose::{Diagnosis, why_unfixable};
use crate::gates::Refusal;
use crate::judge::why_outdated;
use crate::model::Model;
use crate::patch::{Patch, Proposal};
use crate::red_lines::RedLines;
use crate::store::{Generation, Standing, Store};
use crate::trial::{CaseRun, CaseRunner};

/// Where the search stops.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Budget {
    /// Guesses that are run.
    pub iterations: usize,
    pub time: Duration,
    pub model_calls: usize,
    /// Lines added and removed.
    pub diff_lines: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { iterations: 40, time: Duration::from_secs(600), model_calls: 10, diff_lines: 60 }
    }
}

/// What the search tells as it goes.
#[derive(Debug)]
pub enum Progress<'a> {
    /// A case was diagnosed, and these guesses will be tried, in this order.
    Diagnosed(&'a Diagnosis, &'a [(f64, Vec<Patch>)]),
    /// A guess was judged and stored.
    Judged(&'a Generation),
    /// Something went wrong that the search goes on without.
    Warning(String),
}

/// How the search ended.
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

/// One search for the repair of one skill. Begin with [`Search::new`], and set what differs.
#[non_exhaustive]
pub struct Search<'a> {
    skill: Arc<Skill>,
    runner: &'a mut dyn CaseRunner,
    store: &'a Store,
    red_lines: &'a RedLines,
    /// Where it stops.
    pub budget: Budget,
    /// Asked ahead of the built-in proposer.
    pub model: Option<&'a Model>,
    /// Tried alone, in place of every proposer.
    pub patches: Option<Vec<Patch>>,
    /// Diagnoses and proposes, and neither runs nor stores a guess.
    pub dry_run: bool,
}

/// A search that is under way.
struct Searching<'a, 'p> {
    search: Search<'a>,
    on_progress: &'p mut dyn FnMut(Progress<'_>),
    original: Candidate,
    /// The original, until a better candidate is proved.
    best: Candidate,
    /// The run of the whole suite with `best`.
    best_run: Vec<CaseRun>,
    started: Instant,
    iterations: usize,
    model_calls: usize,
    /// The texts of the candidates that have run, or that a person has rejected.
    tried: HashSet<String>,
    /// The reasons for which a guess was refused. Each is stored once.
    refusals: HashSet<String>,
    conclusion: Conclusion,
}

/// Why the search ends before it is through.
enum Halt {
    Interrupted,
    IterationsSpent(usize),
    TimeSpent(Duration),
    /// A dry run has guesses that it could try.
    DryRun,
    /// A dry run has none; with the last of its evidence.
    NothingToTry(String),
    CannotStore(Diagnostic),
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("interrupted"),
            Self::IterationsSpent(count) => write!(f, "the budget of {count} iterations is spent"),
            Self::TimeSpent(time) => write!(f, "the budget of {} is spent", humantime::format_duration(*time)),
            Self::DryRun => f.write_str("a dry run tries nothing"),
            Self::NothingToTry(evidence) => write!(f, "no-safe-fix: {evidence}"),
            Self::CannotStore(error) => error.fmt(f),
        }
    }
}

impl<'a> Search<'a> {
    /// A search with the built-in proposer and the default budget. `runner` runs the cases of `skill`.
    pub fn new(skill: Arc<Skill>, runner: &'a mut dyn CaseRunner, store: &'a Store, red_lines: &'a RedLines) -> Self {
        Self { skill, runner, store, red_lines, budget: Budget::default(), model: None, patches: None, dry_run: false }
    }

    /// Runs it. The error says why the skill's cases could not be run at all.
    pub fn run(mut self, on_progress: &mut dyn FnMut(Progress<'_>)) -> Result<Conclusion, String> {
        let started = Instant::now();
        let original = Candidate::unchanged(self.skill.clone());
        let first_run = self.runner.run(&original.skill, None)?;
        let sound = !first_run.iter().any(|case| case.result.is_red());
        let given_patches = self.patches.take();
        let generations = self.store.of_skill(original.path()).into_iter();
        let rejected = generations.filter(|generation| generation.standing == Standing::Rejected);
        let mut searching = Searching {
            search: self,
            on_progress,
            best: original.clone(),
            best_run: first_run,
            original,
            started,
            iterations: 0,
            model_calls: 0,
            tried: rejected.map(|generation| generation.text).collect(),
            refusals: HashSet::new(),
            conclusion: Conclusion { sound, best: None, diagnosis: None, reason: String::new() },
        };
        let ending = match given_patches {
            Some(patches) => searching.try_given(patches),
            None => searching.repair_all(),
        };
        let reason = ending.unwrap_or_else(|halt| halt.to_string());
        Ok(Conclusion { reason, ..searching.conclusion })
    }
}

impl Searching<'_, '_> {
    /// Repairs one red case after another. Gives the reason for which it stopped.
    fn repair_all(&mut self) -> Result<String, Halt> {
        // One case stands for all that failed in the same way.
        let way_of_failing = |case: &CaseRun| (explain::headline(&case.result), case.result.truth.to_string());
        let mut given_up = HashSet::new();
        let mut first_reason = None;
        loop {
            let red = self.red_cases();
            if red.is_empty() {
                let reason = if self.conclusion.sound { "nothing to repair" } else { "every case passes" };
                return Ok(reason.into());
            }
            let Some(case) = red.into_iter().find(|case| !given_up.contains(&way_of_failing(case))).cloned() else {
                return Ok(format!("no-safe-fix: {}", first_reason.unwrap_or_default()));
            };
            let is_repaired = self.repair(&self.best.clone(), &case, 0)?;
            if !is_repaired {
                given_up.insert(way_of_failing(&case));
                first_reason.get_or_insert(why_unfixable(&case).unwrap_or("no guess that is allowed could be proved"));
            }
        }
    }

    /// The cases that are red with the best candidate. Those that can be mended come first, and of them the plain ones.
    fn red_cases(&self) -> Vec<&CaseRun> {
        let is_red = |case: &&CaseRun| case.result.is_red() && self.counts(case, &self.best);
        let mut red: Vec<&CaseRun> = self.best_run.iter().filter(is_red).collect();
        red.sort_by_key(|case| (why_unfixable(case).is_some(), !case.drift_targets.is_empty()));
        red
    }

    /// Whether a case says anything of `candidate`. One that a person has to update for it does not.
    fn counts(&self, case: &CaseRun, candidate: &Candidate) -> bool {
        why_outdated(case, &self.original, candidate).is_none()
    }

    /// Takes a person's or an agent's patches through the gates and the proof. Gives the reason for their standing.
    fn try_given(&mut self, patches: Vec<Patch>) -> Result<String, Halt> {
        let red_case = self.best_run.iter().find(|case| case.result.is_red() && case.should_succeed);
        let case = red_case.or(self.best_run.first()).cloned().unwrap_or_default();
        let proposal = Proposal { score: 1.0, patches };
        let diagnosis = Diagnosis::new(&case, Some(&proposal));
        let only_adds_notes = proposal.patches.iter().all(|patch| matches!(patch, Patch::AddKnownIssue { .. }));
        let original = self.original.clone();
        let generation = match self.pass_gates(&original, &case, &proposal.patches) {
            Err(refusal) => self.store_refused(&original, &proposal.patches, &diagnosis, refusal.to_string())?,
            Ok(candidate) if only_adds_notes => {
                self.store_proved(&candidate, &diagnosis, "it only adds a note, which changes no step".into(), &[])?
            }
            Ok(candidate) => self.prove(&candidate, &diagnosis)?,
        };
        Ok(generation.reason)
    }

    /// The candidate that `patches` make of `from`, if the gates let each of them through.
    fn pass_gates(&self, from: &Candidate, case: &CaseRun, patches: &[Patch]) -> Result<Candidate, Refusal> {
        let mut candidate = from.clone();
        for patch in patches {
            self.search.red_lines.check_patch(patch, &candidate, case)?;
            candidate = candidate.with(patch)?;
        }
        let lines = candidate.lines_changed_from(&self.original);
        let budget = self.search.budget.diff_lines;
        if lines == 0 {
            return Err(Refusal::ChangesNothing);
        }
        if lines > budget {
            return Err(Refusal::TooLarge { lines, budget });
        }
        Ok(candidate)
    }
}
