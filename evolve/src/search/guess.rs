//! Trying guesses on one red case, and following those that get it further.

use teachreplay_reports::explain;

use super::{Halt, Progress, Searching};
use crate::candidate::Candidate;
use crate::diagnose::{Diagnosis, why_unfixable};
use crate::judge::is_proved;
use crate::patch::{Patch, Proposal};
use crate::propose::propose;
use crate::store::Standing;
use crate::trial::CaseRun;

/// How many guesses in a row may leave a case at the same step of the skill.
const MAX_DETOURS: usize = 2;
/// The score of what a model proposes.
const MODEL_SCORE: f64 = 0.5;

/// A candidate, and how one case ran with it.
struct Attempt<'a> {
    candidate: &'a Candidate,
    case: &'a CaseRun,
}

/// What a guess has done for a case that is still red.
#[derive(PartialEq)]
enum Headway {
    /// It fails at a later step.
    Further,
    /// It fails at the same step, but in another way, as when one of two banners is gone.
    Detour,
    None,
}

impl Searching<'_, '_> {
    /// Searches for a repair of `case`, beginning with `from`. Says whether a better candidate has been proved.
    /// `detours` is the number of guesses in a row that have led here with no step gained.
    pub(super) fn repair(&mut self, from: &Candidate, case: &CaseRun, detours: usize) -> Result<bool, Halt> {
        let proposals = self.proposals(from, case);
        let diagnosis = self.diagnose(from, case, &proposals)?;
        for Proposal { patches, .. } in &proposals {
            let candidate = match self.pass_gates(from, case, patches) {
                Ok(candidate) => candidate,
                Err(refusal) => {
                    if self.refusals.insert(refusal.to_string()) {
                        self.store_refused(from, patches, &diagnosis, refusal.to_string())?;
                    }
                    continue;
                }
            };
            let is_untried = self.tried.insert(candidate.text().into());
            if is_untried && self.try_guess(&Attempt { candidate: from, case }, &candidate, &diagnosis, detours)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The model's guess, if there is a model, and then those of the built-in proposer.
    fn proposals(&mut self, from: &Candidate, case: &CaseRun) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        let Some(failure) = &case.result.failure else { return proposals };
        if why_unfixable(case).is_some() {
            return proposals;
        }
        if let Some(model) = self.search.model
            && self.model_calls < self.search.budget.model_calls
        {
            self.model_calls += 1;
            match model.repair(&from.skill, case, failure) {
                Ok(patches) => proposals.push(Proposal { score: MODEL_SCORE, patches }),
                Err(why) => (self.on_progress)(Progress::Warning(format!("the model gave no patch: {why}"))),
            }
        }
        proposals.extend(propose(&from.skill, case, failure));
        // A target made from the page's text must not carry a secret into a file.
        let holds_a_secret = |patch: &Patch| case.secrets.redact(&patch.to_string()) != patch.to_string();
        proposals.retain(|proposal| !proposal.patches.is_empty() && !proposal.patches.iter().any(holds_a_secret));
        proposals
    }

    /// Tells what is wrong with a case, and which of `proposals` may be tried. A dry run ends here.
    fn diagnose(&mut self, from: &Candidate, case: &CaseRun, proposals: &[Proposal]) -> Result<Diagnosis, Halt> {
        let is_allowed = |proposal: &&Proposal| self.pass_gates(from, case, &proposal.patches).is_ok();
        let allowed: Vec<&Proposal> = proposals.iter().filter(is_allowed).collect();
        let diagnosis = Diagnosis::new(case, allowed.first().copied());
        let told: Vec<_> = allowed.iter().map(|proposal| (proposal.score, proposal.patches.clone())).collect();
        (self.on_progress)(Progress::Diagnosed(&diagnosis, &told));
        self.conclusion.diagnosis.get_or_insert_with(|| diagnosis.clone());
        if !self.search.dry_run {
            Ok(diagnosis)
        } else if allowed.is_empty() {
            Err(Halt::NothingToTry(diagnosis.evidence.last().cloned().unwrap_or_default()))
        } else {
            Err(Halt::DryRun)
        }
    }

    /// Runs the case that failed `before` with `candidate`. Says whether that has led to a proved candidate.
    fn try_guess(
        &mut self,
        before: &Attempt<'_>,
        candidate: &Candidate,
        diagnosis: &Diagnosis,
        detours: usize,
    ) -> Result<bool, Halt> {
        self.spend_iteration()?;
        let case = match self.search.runner.run(&candidate.skill, Some(&before.case.result.id)) {
            Ok(cases) => cases.into_iter().next().unwrap_or_default(),
            Err(why) => {
                self.store_refused(candidate, &[], diagnosis, why)?;
                return Ok(false);
            }
        };
        if is_proved(&case.result) {
            return Ok(self.prove(candidate, diagnosis)?.standing == Standing::Proved);
        }
        let next_detours = match headway(before, &Attempt { candidate, case: &case }) {
            Headway::Further => Some(0),
            Headway::Detour if detours < MAX_DETOURS => Some(detours + 1),
            Headway::Detour | Headway::None => None,
        };
        let standing = if next_detours.is_some() { Standing::Partial } else { Standing::RolledBack };
        let reason = explain::headline(&case.result);
        self.store(self.generation(candidate, diagnosis, standing, reason, std::slice::from_ref(&case)))?;
        match next_detours {
            Some(detours) => self.repair(candidate, &case, detours),
            None => Ok(false),
        }
    }

    fn spend_iteration(&mut self) -> Result<(), Halt> {
        let budget = self.search.budget;
        self.iterations += 1;
        if self.search.runner.is_cancelled() {
            return Err(Halt::Interrupted);
        }
        if self.iterations > budget.iterations {
            return Err(Halt::IterationsSpent(budget.iterations));
        }
        if self.started.elapsed() > budget.time {
            return Err(Halt::TimeSpent(budget.time));
        }
        Ok(())
    }
}

fn headway(before: &Attempt<'_>, after: &Attempt<'_>) -> Headway {
    if why_unfixable(after.case).is_some() || after.steps_passed() < before.steps_passed() {
        return Headway::None;
    }
    // Putting the failing step off is no progress.
    if after.steps_passed() > before.steps_passed() && after.failed_at() != before.failed_at() {
        return Headway::Further;
    }
    let first_patch = &after.candidate.patches[before.candidate.patches.len()];
    let changes_the_page = matches!(first_patch, Patch::InsertStep { .. } | Patch::EditStep { .. });
    let fails_in_the_original = matches!(after.failed_at(), FailedAt::Original(_));
    if changes_the_page && fails_in_the_original && !fail_alike(before.case, after.case) {
        return Headway::Detour;
    }
    Headway::None
}

/// Where a case failed, in terms that hold for any candidate.
#[derive(PartialEq)]
enum FailedAt {
    /// The step at this position of the original skill.
    Original(usize),
    InsertedStep,
    /// At `[success]`, or nowhere.
    End,
}

impl Attempt<'_> {
    /// How many steps of the original skill the case got through.
    fn steps_passed(&self) -> usize {
        let origins = &self.candidate.origins;
        let passed = &origins[..self.case.failed_step().unwrap_or(origins.len())];
        passed.iter().filter(|origin| origin.position.is_some()).count()
    }

    fn failed_at(&self) -> FailedAt {
        let Some(at) = self.case.failed_step() else { return FailedAt::End };
        match self.candidate.origins[at].position {
            Some(position) => FailedAt::Original(position),
            None => FailedAt::InsertedStep,
        }
    }
}

/// Whether two runs failed for the same cause, with the same elements nearby.
fn fail_alike(one: &CaseRun, other: &CaseRun) -> bool {
    match (&one.result.failure, &other.result.failure) {
        (Some(one), Some(other)) => one.cause == other.cause && one.candidates == other.candidates,
        _ => false,
    }
}
