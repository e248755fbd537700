//! Makes sure that what became of a generated case is the drift's doing.
//!
//! Generated cases share an app, so one may fail on what another has left behind: a name that is taken, or a page that
//! is gone. A case whose ending could be that is run again on an app of its own, and beside its plain case.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::replay::{Cause, Reason, ReplayHooks};
use teachreplay_reports::{CaseResult, Verdict, explain};

use super::Mutant;
use super::footprint::{self, Footprint, Notes};
use crate::run::witness::{NewWitness, Testimonies, Witness};
use crate::run::{Detail, WarmWorker};
use crate::{Case, Settings};

/// How much longer than its whole plain case one step is given, where it is expected to fail again.
const SLACK: Duration = Duration::from_secs(1);

/// Has one step give up once the page has been at rest for a while.
struct Impatient {
    step: usize,
    patience: Duration,
}

impl Witness for Impatient {}

impl ReplayHooks for Impatient {
    fn patience(&mut self, number: usize) -> Option<Duration> {
        (number == self.step).then_some(self.patience)
    }
}

pub(super) struct Rechecker {
    settings: Settings,
    worker: WarmWorker,
    /// By the id of a plain case, whether it passes twice on one app.
    repeats: HashMap<String, bool>,
    /// By the id of a plain case, why it is red by now even on an app that is started anew, if it is.
    controls: HashMap<String, Option<String>>,
}

/// Whether the step whose target has drifted is the one that has failed, on a page of the app.
fn fails_on_its_step(mutant: &Mutant, result: &CaseResult, detail: &Detail) -> bool {
    result.verdict != Verdict::Error
        && mutant.failed_place(result) == Some(mutant.place)
        && !is_on_no_page(result, detail)
}

fn is_on_no_page(result: &CaseResult, detail: &Detail) -> bool {
    let did_not_load = result.failure.as_ref().is_some_and(|failure| failure.cause == Cause::NavigationFailed);
    did_not_load || detail.reason == Some(Reason::ErrorPage)
}

/// Whether new containers have broken the app's own scripts. That says nothing of the skill, which has found its target.
pub(super) fn breaks_the_app(mutant: &Mutant, result: &CaseResult) -> bool {
    let lost_a_target = result.failure.as_ref().is_some_and(|failure| {
        matches!(failure.cause, Cause::TargetMissing | Cause::TargetAmbiguous)
            && mutant.failed_place(result) == Some(mutant.place)
    });
    mutant.drift.kind == "wrap" && result.verdict == Verdict::Failed && !lost_a_target
}

impl Rechecker {
    pub fn new(settings: &Settings) -> Self {
        let settings = Settings { keeps_detail: true, ..settings.clone() };
        Self { settings, worker: WarmWorker::default(), repeats: HashMap::new(), controls: HashMap::new() }
    }

    /// Runs `case` once more, with no other beside it. It gets an app of its own unless `base` passes twice on one.
    pub fn track(&mut self, case: &Case, base: &Case, notes: Notes) -> Result<Footprint, Diagnostic> {
        if !self.repeats(base)? {
            self.worker.forget_app();
        }
        let footprints = Testimonies::default();
        let witness = Some(footprint::witness(notes, footprints.clone()));
        self.worker.run(case, &Settings { witness, no_trace: true, ..self.settings.clone() })?;
        Ok(footprints.take(&case.id).unwrap_or_default())
    }

    /// Puts the result of a run on a fresh app in place of one that is in doubt. Its plain case took `plain_time`.
    pub fn recheck(
        &mut self,
        mutant: &Mutant,
        result: &mut CaseResult,
        detail: &Detail,
        plain_time: Duration,
    ) -> Result<(), Diagnostic> {
        if self.settings.cancel.is_cancelled() || !self.is_in_doubt(mutant, result, detail)? {
            return Ok(());
        }
        let (mut again, detail) = self.run_again(mutant, result, detail, plain_time + SLACK)?;
        let has_ended_as_it_should = match mutant.drift.harmless {
            true => again.verdict == Verdict::Passed,
            false => !mutant.drift.is_write_fault() && fails_on_its_step(mutant, &again, &detail),
        };
        if !has_ended_as_it_should && again.verdict != Verdict::Error {
            let last_plain_step = mutant.place - usize::from(mutant.drift.is_write_fault());
            let is_early = mutant.failed_place(&again).is_some_and(|step| step <= last_plain_step);
            let why = match self.control(mutant)? {
                Some(why) => Some(format!("the case is red by now without drift too ({why})")),
                None if is_early && is_on_no_page(&again, &detail) => Some("the app's page did not load".to_owned()),
                None => None,
            };
            if let Some(why) = why {
                again.message = Some(format!("no verdict: {why}\n{}", explain::headline(&again)));
                again.verdict = Verdict::Error;
            }
        }
        // The first run has the evidence.
        if again.verdict != result.verdict || again.failure != result.failure || again.truth != result.truth {
            *result = again;
        }
        Ok(())
    }

    /// Runs a case on a fresh app. A step that has waited out its timeout for its target in the `first` run gets only
    /// `patience`. Any other ending than the first is then tried once more, with the whole timeout.
    fn run_again(
        &mut self,
        mutant: &Mutant,
        first: &CaseResult,
        detail: &Detail,
        patience: Duration,
    ) -> Result<(CaseResult, Detail), Diagnostic> {
        let missed = |result: &CaseResult| {
            let failure = result.failure.as_ref().filter(|failure| failure.cause == Cause::TargetMissing)?;
            Some((mutant.failed_place(result)?, failure.round.clone()))
        };
        if let Some((step, _)) = missed(first).filter(|_| detail.reason == Some(Reason::WaitedOut)) {
            let witness: NewWitness = Arc::new(move |_| Box::new(Impatient { step, patience }));
            self.worker.forget_app();
            let settings = Settings { witness: Some(witness), ..self.settings.clone() };
            let (again, detail) = self.worker.run(&mutant.case, &settings)?;
            if missed(&again) == missed(first) && again.truth == first.truth && again.verdict == first.verdict {
                return Ok((first.clone(), detail));
            }
        }
        self.worker.forget_app();
        self.worker.run(&mutant.case, &self.settings)
    }

    fn is_in_doubt(&mut self, mutant: &Mutant, result: &CaseResult, detail: &Detail) -> Result<bool, Diagnostic> {
        let fails_early = mutant.failed_place(result).is_some_and(|step| step < mutant.place);
        Ok(match result.verdict {
            Verdict::Skipped => false,
            Verdict::Error => true,
            verdict if mutant.drift.harmless => verdict == Verdict::Failed,
            _ if mutant.drift.is_write_fault() => !self.repeats(&mutant.base)?,
            _ if fails_on_its_step(mutant, result, detail) => false,
            _ => fails_early || is_on_no_page(result, detail) || !self.repeats(&mutant.base)?,
        })
    }

    fn repeats(&mut self, base: &Case) -> Result<bool, Diagnostic> {
        if let Some(repeats) = self.repeats.get(&base.id) {
            return Ok(*repeats);
        }
        let mut repeats = true;
        for _ in 0..2 {
            repeats = repeats && self.worker.run(base, &self.settings)?.0.verdict == Verdict::Passed;
        }
        self.repeats.insert(base.id.clone(), repeats);
        Ok(repeats)
    }

    fn control(&mut self, mutant: &Mutant) -> Result<Option<String>, Diagnostic> {
        if !self.controls.contains_key(&mutant.base.id) {
            self.worker.forget_app();
            let (plain, _) = self.worker.run(&mutant.base, &self.settings)?;
            self.controls.insert(mutant.base.id.clone(), plain.is_red().then(|| explain::headline(&plain)));
        }
        Ok(self.controls[&mutant.base.id].clone())
    }
}
