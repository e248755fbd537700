//! The loop: observe, diagnose, propose, validate, run, and keep or roll back.
//!
//! It searches depth first. A guess is tried on one red case; if that then fails at a later step, the search goes on
//! from there, and if it passes, the whole suite decides.

mod proof;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::model::Skill;
use teachreplay_reports::{CaseResult, explain};

use crate::diagnose::hopeless;
use crate::edit::{Candidate, diff};
use crate::judge::{is_proved, outdated};
use crate::propose::{Proposal, propose};
use crate::{Diagnosis, Generation, Model, Observed, Patch, RedLines, Standing, Store, Trial};

/// How many inserted steps may lead up to one step of the skill.
const MAX_DETOURS: usize = 2;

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

/// One search for the repair of one skill.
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

struct Search<'a> {
    given: Evolution<'a>,
    original: Candidate,
    started: Instant,
    iterations: usize,
    model_calls: usize,
    /// The texts that were tried, or that a person has rejected, and the refusals that were told.
    tried: HashSet<String>,
    /// The best that is known, with its run of the whole suite.
    known: (Candidate, Vec<Observed>),
    conclusion: Conclusion,
}

/// Why the search has to end.
type Halt = String;

/// How many steps of the original skill a case got through.
fn reach(candidate: &Candidate, result: &CaseResult) -> usize {
    let failed =
        result.failure.as_ref().and_then(|failure| failure.step).map_or(candidate.origins.len(), |step| step - 1);
    candidate.origins[..failed].iter().flatten().count()
}

impl Evolution<'_> {
    /// Runs the search. The error says why the skill's cases could not be run at all.
    pub fn run(self) -> Result<Conclusion, String> {
        let original = Candidate::unchanged(self.skill.clone());
        let started = Instant::now();
        let baseline = self.trial.run(&original.skill, None)?;
        let rejected = self
            .store
            .of_skill(self.skill.span.source().path())
            .into_iter()
            .filter(|it| it.standing == Standing::Rejected);
        let tried = rejected.map(|generation| generation.text).filter(|_| self.patches.is_none()).collect();
        let sound = !baseline.iter().any(|case| case.result.is_red());
        let conclusion = Conclusion { sound, best: None, diagnosis: None, reason: String::new() };
        let known = (original.clone(), baseline);
        let mut search =
            Search { given: self, original, started, iterations: 0, model_calls: 0, tried, known, conclusion };
        search.conclusion.reason = search.repair_all().unwrap_or_else(|halt| halt);
        Ok(search.conclusion)
    }
}

impl Search<'_> {
    fn repair_all(&mut self) -> Result<String, Halt> {
        if let Some(patches) = self.given.patches.clone() {
            return self.try_given(patches);
        }
        // One case stands for all that failed in the same way.
        let mut given_up = HashSet::new();
        let kind = |case: &Observed| (explain::headline(&case.result), case.result.truth.to_string());
        let mut reason = String::new();
        loop {
            let (candidate, cases) = self.known.clone();
            let mut red: Vec<&Observed> = cases
                .iter()
                .filter(|case| case.result.is_red() && outdated(case, &self.original, &candidate).is_none())
                .collect();
            if red.is_empty() {
                return Ok(if self.conclusion.sound { "nothing to repair" } else { "every case passes" }.into());
            }
            red.sort_by_key(|case| (hopeless(case).is_some(), !case.drift_targets.is_empty()));
            let Some(case) = red.into_iter().find(|case| !given_up.contains(&kind(case))) else { return Ok(reason) };
            if !self.repair(&candidate, case, 0)? {
                given_up.insert(kind(case));
                if reason.is_empty() {
                    reason = format!(
                        "no-safe-fix: {}",
                        hopeless(case).unwrap_or_else(|| "no guess that is allowed could be proved".into())
                    );
                }
            }
        }
    }

    fn try_given(&mut self, patches: Vec<Patch>) -> Result<String, Halt> {
        let cases = &self.known.1;
        let case = cases
            .iter()
            .find(|case| case.result.is_red() && case.should_succeed)
            .or(cases.first())
            .cloned()
            .unwrap_or_default();
        let diagnosis = Diagnosis::new(&case, patches.first().map(|patch| (1.0, patch)));
        let only_notes = patches.iter().all(|patch| matches!(patch, Patch::AddKnownIssue { .. }));
        let (candidate, judged) = self.validate(&self.original, &case, &patches);
        let generation = match judged {
            Err(why) => self.record(&candidate, &patches, &diagnosis, (Standing::Refused, why), &[])?,
            Ok(()) if only_notes => {
                self.keep(&candidate, &diagnosis, "it only adds a note, which changes no step".into(), &[])?
            }
            Ok(()) => self.evaluate(&candidate, &diagnosis)?,
        };
        Ok(generation.reason)
    }

    fn proposals(&mut self, from: &Candidate, case: &Observed) -> Vec<Proposal> {
        let Some(failure) = case.result.failure.as_ref().filter(|_| hopeless(case).is_none()) else {
            return Vec::new();
        };
        let mut proposals = Vec::new();
        if let Some(model) = self.given.model.filter(|_| self.model_calls < self.given.budget.model_calls) {
            self.model_calls += 1;
            match model.repair(&from.skill, case, failure) {
                Ok(patches) => proposals.extend((!patches.is_empty()).then_some((0.5, patches))),
                Err(why) => (self.given.on_progress)(Progress::Warning(format!("the model gave no patch: {why}"))),
            }
        }
        proposals.extend(propose(&from.skill, case, failure));
        proposals.retain(|(_, patches)| !patches.is_empty());
        // A target made from the page's text must not carry a secret into a file.
        proposals.retain(|(_, patches)| {
            patches.iter().all(|patch| case.secrets.redact(&patch.to_string()) == patch.to_string())
        });
        proposals
    }

    /// Searches for a repair of `case`, beginning with `from`. Says whether a better candidate is now known.
    fn repair(&mut self, from: &Candidate, case: &Observed, detours: usize) -> Result<bool, Halt> {
        let proposals = self.proposals(from, case);
        let passing: Vec<Proposal> =
            proposals.iter().filter(|(_, patches)| self.validate(from, case, patches).1.is_ok()).cloned().collect();
        let allowed = passing.first();
        let diagnosis = Diagnosis::new(case, allowed.and_then(|(score, patches)| Some((*score, patches.first()?))));
        (self.given.on_progress)(Progress::Diagnosed(&diagnosis, &passing));
        self.conclusion.diagnosis.get_or_insert_with(|| diagnosis.clone());
        if self.given.dry_run {
            return Err(if allowed.is_some() {
                "a dry run tries nothing".into()
            } else {
                format!("no-safe-fix: {}", diagnosis.evidence.last().map_or("", String::as_str))
            });
        }
        for (_, patches) in &proposals {
            let (candidate, judged) = self.validate(from, case, patches);
            if let Err(why) = judged {
                if self.tried.insert(why.clone()) {
                    self.record(&candidate, patches, &diagnosis, (Standing::Refused, why), &[])?;
                }
                continue;
            }
            if !self.tried.insert(candidate.text().into()) {
                continue;
            }
            self.spend()?;
            let probe = self.given.trial.run(&candidate.skill, Some(&case.result.id));
            let probe = match probe.map(|cases| cases.into_iter().next().unwrap_or_default()) {
                Ok(probe) if is_proved(&probe.result) => match self.evaluate(&candidate, &diagnosis)?.standing {
                    Standing::Proved => return Ok(true),
                    _ => continue,
                },
                Ok(probe) => probe,
                Err(why) => {
                    self.record(&candidate, &[], &diagnosis, (Standing::Refused, why), &[])?;
                    continue;
                }
            };
            let gained = reach(&candidate, &probe.result)
                .checked_sub(reach(from, &case.result))
                .filter(|_| hopeless(&probe).is_none());
            // Putting the failing step off is no progress.
            let culprit = |candidate: &Candidate, case: &Observed| {
                case.result.failure.as_ref()?.step.map(|step| candidate.origins[step - 1])
            };
            let gained = gained.map(|steps| if culprit(&candidate, &probe) == culprit(from, case) { 0 } else { steps });
            let inserts = matches!(patches[0], Patch::InsertStep { .. } | Patch::EditStep { .. });
            let cause = |case: &Observed| {
                case.result.failure.as_ref().map(|failure| (failure.cause, failure.candidates.clone()))
            };
            let on_its_step = probe
                .result
                .failure
                .as_ref()
                .and_then(|it| it.step)
                .is_some_and(|step| candidate.origins[step - 1].is_some());
            let detour =
                inserts && gained == Some(0) && detours < MAX_DETOURS && on_its_step && cause(&probe) != cause(case);
            let onward = gained.is_some_and(|steps| steps > 0) || detour;
            let standing = if onward { Standing::Partial } else { Standing::RolledBack };
            self.record(
                &candidate,
                &[],
                &diagnosis,
                (standing, explain::headline(&probe.result)),
                std::slice::from_ref(&probe),
            )?;
            if onward && self.repair(&candidate, &probe, if detour { detours + 1 } else { 0 })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Applies patches as far as the gates let them. Gives the candidate that they came to.
    fn validate(&self, from: &Candidate, case: &Observed, patches: &[Patch]) -> (Candidate, Result<(), String>) {
        let mut candidate = from.clone();
        for patch in patches {
            match self.given.red_lines.check_patch(patch, &candidate, case).and_then(|()| candidate.with(patch)) {
                Ok(next) => candidate = next,
                Err(why) => return (from.clone(), Err(why)),
            }
        }
        let judged = match diff(self.original.text(), candidate.text()).1 {
            0 => Err("it changes nothing".into()),
            lines if lines > self.given.budget.diff_lines => {
                Err(format!("it changes {lines} lines, and the budget is {}", self.given.budget.diff_lines))
            }
            _ => Ok(()),
        };
        (if judged.is_ok() { candidate } else { from.clone() }, judged)
    }

    fn spend(&mut self) -> Result<(), Halt> {
        let budget = &self.given.budget;
        self.iterations += 1;
        match () {
            () if self.given.trial.is_cancelled() => Err("interrupted".into()),
            () if self.iterations > budget.iterations => {
                Err(format!("the budget of {} iterations is spent", budget.iterations))
            }
            () if self.started.elapsed() > budget.time => {
                Err(format!("the budget of {} is spent", humantime::format_duration(budget.time)))
            }
            () => Ok(()),
        }
    }
}
