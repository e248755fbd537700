//! Proving a candidate on the whole suite, and storing what became of it.

use teachreplay_engine::source::FORMAT_VERSION;
use teachreplay_reports::{CaseResult, Verdict};

use super::{Halt, Progress, Searching};
use crate::candidate::Candidate;
use crate::diagnose::Diagnosis;
use crate::judge::{compare, is_proved, why_outdated};
use crate::patch::Patch;
use crate::store::{Generation, Standing, identity};
use crate::trial::CaseRun;

impl Searching<'_, '_> {
    /// Runs the whole suite with a candidate, and keeps it if it is better.
    pub(super) fn prove(&mut self, candidate: &Candidate, diagnosis: &Diagnosis) -> Result<Generation, Halt> {
        let cases = match self.search.runner.run(&candidate.skill, None) {
            Ok(cases) => cases,
            Err(why) => return self.store_refused(candidate, &[], diagnosis, why),
        };
        let proved = match self.judge(candidate, &cases) {
            Ok(proved) => proved,
            Err(why) => return self.store(self.generation(candidate, diagnosis, Standing::RolledBack, why, &cases)),
        };
        let red = cases.iter().filter(|case| case.result.is_red() && self.counts(case, candidate)).count();
        let reason = format!("{proved} of {} cases succeed with their ground truth; {red} are red", cases.len());
        let generation = self.store_proved(candidate, diagnosis, reason, &cases)?;
        self.best = candidate.clone();
        self.best_run = cases;
        Ok(generation)
    }

    /// How many of its `cases` are proved with a candidate, or why it is not kept.
    fn judge(&mut self, candidate: &Candidate, cases: &[CaseRun]) -> Result<usize, String> {
        let proved = compare(&self.best_run, cases, |case| self.counts(case, candidate))?;
        for (at, origin) in candidate.origins.iter().enumerate() {
            if origin.is_guessed {
                self.require_needed(candidate, at, cases)?;
            }
        }
        Ok(proved)
    }

    /// Runs the suite without the step at `at`. A step that it passes just as well without could be working on anything.
    fn require_needed(&mut self, candidate: &Candidate, at: usize, cases: &[CaseRun]) -> Result<(), String> {
        let passed_with_it = |id: &str| cases.iter().any(|case| case.result.id == id && is_proved(&case.result));
        let misses_it = |result: &CaseResult| result.verdict == Verdict::Failed && passed_with_it(&result.id);
        let without_it = self.search.runner.run_plain(&candidate.without(at))?;
        if without_it.iter().any(misses_it) {
            return Ok(());
        }
        Err(format!(
            "the suite passes just as well without step {}, so nothing proves its target; add a truth check for it",
            at + 1
        ))
    }

    /// Stores a candidate as the one that waits for a person.
    pub(super) fn store_proved(
        &mut self,
        candidate: &Candidate,
        diagnosis: &Diagnosis,
        reason: String,
        cases: &[CaseRun],
    ) -> Result<Generation, Halt> {
        let generation = self.store(self.generation(candidate, diagnosis, Standing::Proved, reason, cases))?;
        self.conclusion.best = Some(generation.clone());
        Ok(generation)
    }

    /// Stores a guess that did not run. `unapplied` are the patches that were not let through to `candidate`.
    pub(super) fn store_refused(
        &mut self,
        candidate: &Candidate,
        unapplied: &[Patch],
        diagnosis: &Diagnosis,
        reason: String,
    ) -> Result<Generation, Halt> {
        let mut generation = self.generation(candidate, diagnosis, Standing::Refused, reason, &[]);
        generation.patches.extend_from_slice(unapplied);
        self.store(generation)
    }

    /// The record of a candidate that `cases` were run with. It gets its number when it is stored.
    pub(super) fn generation(
        &self,
        candidate: &Candidate,
        diagnosis: &Diagnosis,
        standing: Standing,
        reason: String,
        cases: &[CaseRun],
    ) -> Generation {
        let secrets = self.best_run.first().map(|case| case.secrets.clone()).unwrap_or_default();
        Generation {
            version: FORMAT_VERSION,
            number: 0,
            skill: identity(self.original.path()),
            standing,
            reason: secrets.redact(&reason),
            diagnosis: diagnosis.clone(),
            patches: candidate.patches.clone(),
            diff: secrets.redact(&candidate.diff_from(&self.original)),
            to_update: cases.iter().filter_map(|case| why_outdated(case, &self.original, candidate)).collect(),
            base: self.original.text().into(),
            text: candidate.text().into(),
            run: cases.iter().map(|case| case.result.clone()).collect(),
        }
    }

    pub(super) fn store(&mut self, mut generation: Generation) -> Result<Generation, Halt> {
        // A run that was cut short says nothing of the candidate.
        if self.search.runner.is_cancelled() {
            return Err(Halt::Interrupted);
        }
        self.search.store.add(&mut generation).map_err(Halt::CannotStore)?;
        (self.on_progress)(Progress::Judged(&generation));
        Ok(generation)
    }
}
