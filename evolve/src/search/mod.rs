//! The search: run, diagnose, propose, pass the gates, try, and keep or roll back.
//!
//! | file | job |
//! |---|---|
//! | `mod.rs` | runs every skill up to its first red case, and takes the skills in turn, shared faults first |
//! | `skill.rs` | takes the red cases of one skill in turn, and says how that ended |
//! | `guess.rs` | tries guesses on one red case, the likeliest first, and builds on those that get it further |
//! | `work.rs` | what can be done next with a guess that got it further |
//! | `held.rs` | what becomes of a guess whose write was held back |
//! | `stuck.rs` | says why the search has come no further |
//! | `proof.rs` | has all the cases decide on a guess that makes one pass |
//! | `records.rs` | stores what became of each guess |

mod guess;
mod held;
mod proof;
mod records;
mod skill;
mod stuck;
mod work;

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::Diagnostic;
use teachreplay_reports::explain;

use crate::diagnose::Diagnosis;
use crate::facts::case::CaseRun;
use crate::facts::fingerprint::Fingerprints;
use crate::facts::reads::Reads;
use crate::facts::watched::{Explored, Exploring};
use crate::gates::red_lines::RedLines;
use crate::model::Model;
use crate::outcome::{Outcome, short_path};
use crate::patches::Patch;
use crate::patches::candidate::Candidate;
use crate::store::{Generation, Store};
use crate::trial::duty::Writing;
use crate::trial::watch::{Guide, Hurry};
use crate::trial::{CaseRunner, SkillCases, TrialPlan};
use skill::Repair;

/// Where the search for one skill stops.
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
        Self { iterations: 100, time: Duration::from_secs(600), model_calls: 10, diff_lines: 60 }
    }
}

/// What the search tells as it goes.
#[derive(Debug)]
pub enum Event<'a> {
    /// It turns to the skill with this name, which has a red case.
    Began(&'a str),
    /// A case was diagnosed, and these are the best guesses for it.
    Diagnosed(&'a Diagnosis, &'a [Guess]),
    /// A guess was judged and stored.
    Judged(&'a Generation),
    /// Something went wrong that the search goes on without.
    Warning(String),
}

/// Patches that belong together.
#[derive(Clone, Debug)]
pub struct Guess {
    /// From 0 to 1: how well they fit the page.
    pub score: f64,
    /// In order.
    pub patches: Vec<Patch>,
}

/// One search for the repair of all the skills of a runner. Begin with [`Search::new`], and set what differs.
pub struct Search<'a> {
    runner: &'a mut dyn CaseRunner,
    store: &'a Store,
    red_lines: &'a RedLines,
    /// Where it stops for each skill.
    pub budget: Budget,
    /// Whether the budget's time is for all the skills together.
    pub shares_time: bool,
    /// What the targets were when their skills last passed.
    pub fingerprints: Arc<Fingerprints>,
    /// Asked ahead of the built-in proposer.
    pub model: Option<&'a Model>,
    /// Tried alone, in place of every proposer.
    pub patches: Option<Vec<Patch>>,
    /// Diagnoses and proposes, and neither explores a page nor runs or stores a guess.
    pub dry_run: bool,
}

/// A search that is under way.
struct Searching<'a, 'e> {
    search: Search<'a>,
    on_event: &'e mut dyn FnMut(Event<'_>),
    skills: Vec<SkillCases>,
    /// For each of those, whether all its cases pass with `best`.
    is_green: Vec<bool>,
    /// All that has been proved so far.
    best: Candidate,
    /// What is known of the requests of the current skill's app.
    reads: Arc<Reads>,
    /// When a trial is cut short.
    deadline: Option<Instant>,
    outcome: Outcome,
}

/// How cases are run, beyond the candidate that they are run with. The default is as `run` does it, up to a red one.
#[derive(Default)]
struct Manner {
    past_red: bool,
    fresh_app: bool,
    leave_out: Vec<usize>,
    hurry: Option<Hurry>,
    exploring: Exploring,
    /// What exploring has tried in an earlier run of the same candidate.
    explored: HashSet<u64>,
    writing: Writing,
}

/// Why the search for a skill ends before it is through.
enum Halt {
    Interrupted,
    IterationsSpent(usize),
    TimeSpent(Duration),
    /// A dry run has guesses that it could try.
    DryRun,
    /// A trial has made this write, on an app that is not reset.
    WroteForGood(String),
    /// The cases cannot be run at all, for this reason.
    CannotRun(String),
    CannotStore(Diagnostic),
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("interrupted"),
            Self::IterationsSpent(count) => write!(f, "the budget of {count} iterations is spent"),
            Self::TimeSpent(time) => write!(f, "the budget of {} is spent", humantime::format_duration(*time)),
            Self::DryRun => f.write_str("a dry run tries nothing"),
            Self::WroteForGood(write) => {
                write!(f, "a trial has sent {write}, which no reset takes back, so nothing more is tried")
            }
            Self::CannotRun(why) => f.write_str(why),
            Self::CannotStore(error) => error.fmt(f),
        }
    }
}

/// One skill's first run, up to a red case.
struct FirstRun {
    skill: usize,
    cases: Vec<CaseRun>,
    fault: Option<String>,
    reads: Arc<Reads>,
}

impl<'a> Search<'a> {
    /// A search with the built-in proposer and the default budget.
    pub fn new(runner: &'a mut dyn CaseRunner, store: &'a Store, red_lines: &'a RedLines) -> Self {
        let (budget, fingerprints) = (Budget::default(), Arc::default());
        Self {
            runner,
            store,
            red_lines,
            budget,
            shares_time: false,
            fingerprints,
            model: None,
            patches: None,
            dry_run: false,
        }
    }

    /// Runs it. The error says why the cases could not be run at all.
    pub fn run(self, on_event: &mut dyn FnMut(Event<'_>)) -> Result<Outcome, String> {
        let skills = self.runner.skills();
        let is_green = vec![false; skills.len()];
        let (best, outcome) = (Candidate::default(), Outcome::default());
        Searching { search: self, on_event, skills, is_green, best, reads: Arc::default(), deadline: None, outcome }
            .run()
    }
}

impl Searching<'_, '_> {
    fn run(mut self) -> Result<Outcome, String> {
        let started = Instant::now();
        let first_runs = self.first_runs()?;
        let mut red_skills = first_runs.iter().filter(|run| run.fault.is_some()).count();
        for first_run in first_runs {
            self.deadline = Instant::now().checked_add(self.time_for_one_of(red_skills, started));
            red_skills -= usize::from(first_run.fault.is_some());
            let skill = first_run.skill;
            self.reads = first_run.reads;
            let mut outcome = Repair::new(&mut self, skill).run(first_run.cases);
            outcome.fault = first_run.fault;
            self.outcome.skills.push(outcome);
        }
        self.withdraw_stale_repairs().map_err(|error| error.message)?;
        Ok(self.outcome)
    }

    /// A repair that an earlier search has left waiting would break a skill whose fault has gone since.
    fn withdraw_stale_repairs(&mut self) -> Result<(), Diagnostic> {
        if self.search.dry_run || self.search.runner.is_cancelled() {
            return Ok(());
        }
        let files: BTreeSet<&PathBuf> = self.skills.iter().flat_map(|skill| &skill.files).collect();
        for file in files {
            let users = self.outcome.skills.iter().filter(|skill| skill.files.contains(file));
            let faults: Vec<&Diagnosis> = users.filter_map(|skill| skill.diagnosis.as_ref()).collect();
            if self.outcome.files.iter().all(|generation| generation.skill != *file) {
                self.outcome.withdrawn.extend(self.search.store.withdraw_stale(file, &faults)?);
            }
        }
        Ok(())
    }

    /// Of a shared time, a skill gets twice its share of what is left, since most need less than theirs.
    fn time_for_one_of(&self, red_skills: usize, started: Instant) -> Duration {
        let time = self.search.budget.time;
        if !self.search.shares_time {
            return time;
        }
        let time_left = time.saturating_sub(started.elapsed());
        time_left / red_skills.div_ceil(2).max(1) as u32
    }

    /// Runs each skill up to its first red case. Those with the commonest fault come first.
    fn first_runs(&mut self) -> Result<Vec<FirstRun>, String> {
        let will_guess = !self.search.dry_run && self.search.patches.is_none();
        let exploring = if will_guess && self.skills.len() == 1 { Exploring::IfNeeded } else { Exploring::No };
        let mut runs = Vec::new();
        for skill in 0..self.skills.len() {
            let ids = self.skills[skill].cases.clone();
            self.reads = Arc::default();
            let mut cases = self.run_cases(&Candidate::default(), &ids, Manner { exploring, ..Manner::default() });
            let cases = cases.as_mut().map_err(|halt| halt.to_string())?;
            let fault = cases.iter().find(|case| case.result.is_red()).map(fault_of);
            for case in cases.iter_mut().filter(|case| will_guess && !case.result.is_red()) {
                case.seen.forget_pages();
            }
            self.is_green[skill] = fault.is_none();
            runs.push(FirstRun { skill, cases: std::mem::take(cases), fault, reads: self.reads.clone() });
        }
        let faults: Vec<Option<String>> = runs.iter().map(|run| run.fault.clone()).collect();
        runs.sort_by_key(|run| {
            let sharing = faults.iter().filter(|fault| fault.is_some() && **fault == run.fault).count();
            let is_login = run.cases.iter().any(|case| case.login.is_some());
            (!is_login, std::cmp::Reverse(sharing))
        });
        Ok(runs)
    }

    fn run_cases(&mut self, candidate: &Candidate, ids: &[String], manner: Manner) -> Result<Vec<CaseRun>, Halt> {
        let is_late = |deadline: Option<Instant>| deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late(self.deadline) {
            return Err(Halt::TimeSpent(self.search.budget.time));
        }
        let guide = Guide {
            candidate: candidate.clone(),
            red_lines: self.search.red_lines.clone(),
            fingerprints: self.search.fingerprints.clone(),
            hurry: manner.hurry,
            exploring: Explored { how: manner.exploring, done: manner.explored, ..Explored::default() },
            writing: manner.writing,
            reads: self.reads.clone(),
            is_given: self.search.patches.is_some(),
        };
        let plan = TrialPlan {
            drafts: candidate.drafts.clone(),
            cases: ids.to_vec(),
            stop_at_red: !manner.past_red,
            fresh_app: manner.fresh_app,
            leave_out: manner.leave_out,
            deadline: self.deadline,
            guide: Arc::new(guide),
        };
        let mut cases = self.search.runner.run(&plan);
        for case in cases.iter_mut().flatten() {
            case.is_patched = case.skill.steps.iter().any(|step| candidate.changes_file(step.span.source().path()));
            self.outcome.note_writes(case);
        }
        cases.map_err(|why| match () {
            _ if self.search.runner.is_cancelled() => Halt::Interrupted,
            _ if is_late(self.deadline) => Halt::TimeSpent(self.search.budget.time),
            _ => Halt::CannotRun(why),
        })
    }

    fn run_case(&mut self, candidate: &Candidate, id: &str, manner: Manner) -> Result<CaseRun, Halt> {
        let mut cases = self.run_cases(candidate, &[id.to_owned()], manner)?;
        cases.pop().ok_or_else(|| Halt::CannotRun(format!("{id} did not run")))
    }
}

/// Where and how a case has failed, in words that are the same for every case which fails on that step.
fn fault_of(case: &CaseRun) -> String {
    match case.result.failure.as_ref().and_then(|failure| Some((failure.place.as_ref()?, failure.cause))) {
        Some((place, cause)) => format!(
            "{}:{}: {cause}",
            short_path(&teachreplay_engine::source::identity(place.file.as_ref())),
            place.line
        ),
        None => explain::headline(&case.result),
    }
}
