//! Proving a candidate on the whole suite, and storing what became of it.

use teachreplay_reports::CaseResult;

use super::{Halt, Progress, Search};
use crate::edit::{Candidate, diff};
use crate::judge::{compare, is_proved, outdated};
use crate::{Diagnosis, Generation, Observed, Patch, Standing};

impl Search<'_> {
    /// Runs the whole suite with a candidate, and keeps it if it is better.
    pub(super) fn evaluate(&mut self, candidate: &Candidate, diagnosis: &Diagnosis) -> Result<Generation, Halt> {
        let cases = match self.given.trial.run(&candidate.skill, None) {
            Ok(cases) => cases,
            Err(why) => return self.record(candidate, &[], diagnosis, (Standing::Refused, why), &[]),
        };
        let judged = compare(&self.known.1, &cases, |case| outdated(case, &self.original, candidate).is_none());
        match judged.and_then(|proved| self.require_every_guess(candidate, &cases).map(|()| proved)) {
            Ok(proved) => {
                let red = cases
                    .iter()
                    .filter(|case| case.result.is_red() && outdated(case, &self.original, candidate).is_none())
                    .count();
                let generation = self.keep(
                    candidate,
                    diagnosis,
                    format!("{proved} of {} cases succeed with their ground truth; {red} are red", cases.len()),
                    &cases,
                )?;
                self.known = (candidate.clone(), cases);
                Ok(generation)
            }
            Err(why) => self.record(candidate, &[], diagnosis, (Standing::RolledBack, why), &cases),
        }
    }

    /// A step that the suite passes just as well without could be working on anything.
    fn require_every_guess(&mut self, candidate: &Candidate, cases: &[Observed]) -> Result<(), String> {
        for at in (0..candidate.guessed.len()).filter(|&at| candidate.guessed[at]) {
            let results = self.given.trial.run_plain(&candidate.without(at))?;
            let passed_with =
                |result: &CaseResult| cases.iter().any(|case| case.result.id == result.id && is_proved(&case.result));
            if !results
                .iter()
                .any(|result| passed_with(result) && result.verdict == teachreplay_reports::Verdict::Failed)
            {
                return Err(format!(
                    "the suite passes just as well without step {}, so nothing proves its target; add a truth check for it",
                    at + 1
                ));
            }
        }
        Ok(())
    }

    pub(super) fn keep(
        &mut self,
        candidate: &Candidate,
        diagnosis: &Diagnosis,
        reason: String,
        cases: &[Observed],
    ) -> Result<Generation, Halt> {
        let generation = self.record(candidate, &[], diagnosis, (Standing::Proved, reason), cases)?;
        Ok(self.conclusion.best.insert(generation).clone())
    }

    /// Stores a generation. `refused` are patches that were not applied to `candidate`.
    pub(super) fn record(
        &mut self,
        candidate: &Candidate,
        refused: &[Patch],
        diagnosis: &Diagnosis,
        (standing, reason): (Standing, String),
        cases: &[Observed],
    ) -> Result<Generation, Halt> {
        if self.given.trial.is_cancelled() {
            return Err("interrupted".into());
        }
        let mut generation = Generation {
            version: teachreplay_engine::source::FORMAT_VERSION,
            number: 0,
            skill: crate::store::identity(self.original.skill.span.source().path()),
            standing,
            reason,
            diagnosis: diagnosis.clone(),
            patches: [&candidate.patches[..], refused].concat(),
            diff: diff(self.original.text(), candidate.text()).0,
            to_update: cases.iter().filter_map(|case| outdated(case, &self.original, candidate)).collect(),
            base: self.original.text().into(),
            text: candidate.text().into(),
            run: cases.iter().map(|case| case.result.clone()).collect(),
        };
        let secrets = self.known.1.first().map(|case| case.secrets.clone()).unwrap_or_default();
        (generation.reason, generation.diff) = (secrets.redact(&generation.reason), secrets.redact(&generation.diff));
        self.given.store.add(&mut generation).map_err(|error| error.to_string())?;
        (self.given.on_progress)(Progress::Judged(&generation));
        Ok(generation)
    }
}
