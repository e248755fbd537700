//! Storing what became of each guess.

use std::path::Path;

use super::skill::Repair;
use super::{Event, Halt};
use crate::facts::case::CaseRun;
use crate::guesses::Proposal;
use crate::judge::Attempt;
use crate::masking::mask;
use crate::patches::candidate::{Candidate, Change};
use crate::store::{Generation, ProvedBy, Standing};

impl Repair<'_, '_, '_> {
    /// Makes a candidate the best one. Each file that it changes gets a generation, which waits for a person.
    pub fn keep(&mut self, candidate: &Candidate, reason: &str, cases: &[CaseRun]) -> Result<(), Halt> {
        for file in candidate.files_changed_from(&self.all.best) {
            let mut generation = self.generation(candidate, &file, Standing::Proved, reason, cases)?;
            generation.proof = self.proof.clone();
            if !cases.is_empty() && !cases.iter().any(|case| case.is_proved() && case.has_truth) {
                generation.proved_by = ProvedBy::Sends;
            }
            generation.to_update = self.outdated.clone();
            let generation = self.store(generation)?;
            let files = &mut self.all.outcome.files;
            files.retain(|known| known.skill != file);
            files.push(generation);
        }
        self.all.best = candidate.clone();
        Ok(())
    }

    /// Stores a candidate that `cases` were run with, under the file that it has changed last.
    pub fn store_tried(
        &mut self,
        candidate: &Candidate,
        standing: Standing,
        reason: &str,
        cases: &[CaseRun],
    ) -> Result<(), Halt> {
        let Some(last) = candidate.changes.last() else { return Ok(()) };
        let generation = self.generation(candidate, &last.file, standing, reason, cases)?;
        self.store(generation).map(drop)
    }

    /// Stores a guess that was not let through.
    pub fn store_refused(&mut self, from: &Attempt, proposal: &Proposal, reason: &str) -> Result<(), Halt> {
        let source = from.version.skill.span.source();
        let file = teachreplay_engine::source::identity(source.path());
        let mut candidate = from.version.candidate.clone();
        candidate.bases.entry(file.clone()).or_insert_with(|| source.text().into());
        candidate.drafts = candidate.drafts.with(&file, source.text().into());
        for (patch, reason) in proposal.patches.clone() {
            candidate.changes.push(Change { file: file.clone(), patch, reason });
        }
        self.store_tried(&candidate, Standing::Refused, reason, &[])
    }

    /// It gets its version and its number when it is stored.
    fn generation(
        &self,
        candidate: &Candidate,
        file: &Path,
        standing: Standing,
        reason: &str,
        cases: &[CaseRun],
    ) -> Result<Generation, Halt> {
        let secrets =
            cases.iter().chain(self.known.values()).next().map(|case| case.secrets.clone()).unwrap_or_default();
        let mut changes: Vec<Change> = candidate.changes.iter().filter(|change| change.file == file).cloned().collect();
        for change in &mut changes {
            change.reason = secrets.redact(&change.reason);
        }
        let [base, text] = mask([candidate.bases.get(file).map_or("", String::as_str), candidate.text(file)], &secrets);
        Ok(Generation {
            version: 0,
            number: 0,
            skill: file.into(),
            standing,
            reason: secrets.redact(reason),
            diagnosis: self.diagnosis.clone().ok_or_else(|| Halt::CannotRun("no case was diagnosed".into()))?,
            patches: changes.iter().map(|change| change.patch.clone()).collect(),
            diff: secrets.redact(&candidate.diff(file)),
            to_update: Vec::new(),
            base,
            text,
            run: cases.iter().map(|case| case.result.clone()).collect(),
            changes,
            proof: Vec::new(),
            proved_by: ProvedBy::Truth,
        })
    }

    fn store(&mut self, mut generation: Generation) -> Result<Generation, Halt> {
        // A run that was cut short says nothing of the candidate.
        if self.all.search.runner.is_cancelled() {
            return Err(Halt::Interrupted);
        }
        self.all.search.store.add(&mut generation).map_err(Halt::CannotStore)?;
        (self.all.on_event)(Event::Judged(&generation));
        Ok(generation)
    }
}
