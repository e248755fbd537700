//! What the runs of a case with two versions of a skill say about the newer one.

use teachreplay_engine::replay::{Cause, Status};
use teachreplay_reports::{Replay, Verdict, explain};

use crate::facts::case::CaseRun;
use crate::facts::fingerprint::Fingerprints;
use crate::facts::sent::Typed;
use crate::guesses::Scene;
use crate::patches::Patch;
use crate::patches::candidate::{Version, sets_a_field};

/// A candidate may take this many times as long on the cases that passed before, beyond the noise of a short run.
const MAX_SLOWDOWN: f64 = 1.5;
const NOISE_MS: f64 = 1000.0;

/// Why a person has to update this red case for `version`, if so. It says nothing against that version.
pub(crate) fn why_outdated(case: &CaseRun, version: &Version) -> Option<String> {
    let id = &case.result.id;
    for step in version.steps.iter().filter(|step| step.origin.is_guessed) {
        if let Some(old) = step.origin.taught.as_ref().and_then(|taught| taught.action.target())
            && case.drifts(old)
        {
            return Some(format!("{id}: its drift names the old target {old}"));
        }
    }
    let own_changes =
        version.candidate.changes.iter().filter(|it| version.steps.iter().any(|step| step.home.file == it.file));
    let mut patches = own_changes.map(|change| &change.patch);
    let is_renumbered =
        patches.any(|it| matches!(it, Patch::InsertStep(_) | Patch::RemoveStep { .. } | Patch::ReorderStep { .. }));
    let is_outdated = is_renumbered && case.counts_steps && !succeeds_unexpectedly(case);
    is_outdated.then(|| format!("{id}: it names a step by a number that has changed"))
}

fn succeeds_unexpectedly(case: &CaseRun) -> bool {
    !case.should_succeed && case.result.replay == Replay::Succeeded
}

/// Why a case that is red with `version` speaks against that, given how it ran before.
pub(crate) fn why_worse(old: &CaseRun, new: &CaseRun, version: &Version) -> Option<String> {
    let (id, headline) = (&new.result.id, explain::headline(&new.result));
    let has_new_mismatch = new.result.mismatch.is_some() && old.result.mismatch.is_none();
    if !old.result.is_red() || has_new_mismatch || succeeds_unexpectedly(new) {
        return Some(format!("{id} is newly wrong: {headline}"));
    }
    let at = new.failed_at();
    let is_reworded = version.candidate.changes.iter().any(|change| matches!(change.patch, Patch::Reword { .. }));
    let misses_a_condition = matches!(new.cause(), Some(Cause::NoEffect | Cause::SuccessUnmet));
    let fails_on_a_guess = version.is_guessed(at) || (is_reworded && misses_a_condition);
    (new.should_succeed && fails_on_a_guess).then(|| format!("it does not hold for {id}: {headline}"))
}

/// Why the cases that pass both `before` and `after` a change take too long with it, if they do.
pub(crate) fn why_slower<'a>(before: impl Iterator<Item = &'a CaseRun>, after: &[CaseRun]) -> Option<String> {
    let (mut ms_before, mut ms_after) = (0, 0);
    for old in before.filter(|old| old.result.verdict == Verdict::Passed && old.result.replay == Replay::Succeeded) {
        if let Some(new) = after.iter().find(|new| new.result.id == old.result.id) {
            ms_before += old.result.duration_ms;
            ms_after += new.result.duration_ms;
        }
    }
    let is_slower = ms_after as f64 > ms_before as f64 * MAX_SLOWDOWN + NOISE_MS;
    is_slower.then(|| format!("the cases that passed before take {ms_after} ms, against {ms_before} ms"))
}

/// What a guess has done for a case that is still red.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Headway {
    /// It fails later, and something that was taught has worked on the way: the guess was very likely right.
    Confirmed,
    /// It fails later, which it would after a click on anything.
    Further,
    /// It fails at the same step, or at the guess, but in another way, as when one of two banners is gone.
    Detour,
    None,
}

/// A version of a skill, and how one case ran with it.
pub(crate) struct Attempt {
    pub version: Version,
    pub case: CaseRun,
}

impl Attempt {
    /// The positions of its guessed steps that `earlier` did not have.
    pub fn new_guesses(version: &Version, earlier: &Version) -> Vec<usize> {
        let written = |version: &Version, at: usize| {
            let step = &version.steps[at].written;
            let subject = step.clone().action_templates().iter().map(|it| it.to_string()).collect::<Vec<_>>();
            (step.action.name(), step.span.text().to_owned(), subject, step.dialogs.len(), version.is_guessed(at))
        };
        let known: Vec<_> = (0..earlier.steps.len()).map(|at| written(earlier, at)).collect();
        (0..version.steps.len())
            .filter(|&at| version.is_guessed(at) && !known.contains(&written(version, at)))
            .collect()
    }

    /// How many steps that were taught it has not got through, with `[success]` as one.
    fn remaining(&self) -> usize {
        self.version.taught_from(self.case.failed_at()) + usize::from(self.case.result.failure.is_some())
    }

    /// The failed step as it was taught, in terms that hold for any version.
    fn failed_step(&self) -> Option<String> {
        let taught = self.version.steps.get(self.case.failed_at())?.origin.taught.as_ref()?;
        Some(format!("{} {}", taught.action.name(), taught.span.text()))
    }

    /// What is the same for two attempts that have ended alike.
    pub fn ending(&self) -> (usize, Option<String>, u64) {
        let cause = self.case.cause().map(|cause| format!("{cause} {} {:?}", self.case.result.id, self.case.login));
        (self.remaining(), cause, self.case.seen.end.state())
    }

    /// Whether this attempt has come further than `other`.
    pub fn is_beyond(&self, other: &Self) -> bool {
        let stage = |attempt: &Self| attempt.case.login.unwrap_or(usize::MAX);
        stage(self) > stage(other) || (stage(self) == stage(other) && self.remaining() < other.remaining())
    }

    /// What its guesses that `earlier` did not have have typed.
    pub fn newly_typed(&self, earlier: &Self) -> Vec<&Typed> {
        let guesses = Self::new_guesses(&self.version, &earlier.version);
        self.case.seen.typed.iter().filter(|typed| guesses.contains(&typed.at)).collect()
    }

    /// `is_likely` says that much spoke for the guess beforehand.
    pub fn headway_from(&self, before: &Self, is_likely: bool, fingerprints: &Fingerprints) -> Headway {
        if before.is_beyond(self) && before.case.login != self.case.login {
            return Headway::None;
        }
        if self.case.login != before.case.login {
            return Headway::Confirmed;
        }
        let failed = self.case.failed_at();
        let guesses = Self::new_guesses(&self.version, &before.version);
        // Putting the failing step off is no progress.
        let is_same_step = self.failed_step().is_some() && self.failed_step() == before.failed_step();
        let fails_on_a_guess = guesses.iter().any(|&guess| guess >= failed);
        if fails_on_a_guess || (is_same_step && self.remaining() + 1 >= before.remaining()) || !self.is_beyond(before) {
            let went_back = before.is_beyond(self) && !fails_on_a_guess;
            return if went_back || guesses.is_empty() { Headway::None } else { Headway::Detour };
        }
        let last_guess = guesses.last().copied();
        let has_passed = |at: usize| {
            self.case.skill.last_record_of(at, &self.case.result.steps).is_some_and(|step| step.status == Status::Ok)
        };
        let first_taught = last_guess.map_or(before.case.failed_at(), |guess| guess + 1);
        let has_target = |at: usize| self.version.action(at).target().is_some();
        let has_gone_on = (first_taught..failed).any(|at| has_passed(at) && has_target(at))
            || last_guess.is_some_and(|guess| self.version.steps[guess].written.checks_its_effect());
        let seen = &self.case.seen;
        // Any field takes a value, and the steps after it work all the same. Only a write shows that it was the right one.
        let typed = self.newly_typed(before);
        let needs_a_write = !typed.is_empty() && !is_likely && seen.knows_requests;
        let has_sent_values = match last_guess {
            Some(_) if !typed.is_empty() => typed.iter().all(|typed| seen.is_carried(typed)),
            Some(guess) => seen.has_own_write(guess, &self.case.skill.steps[guess], &self.case.values),
            None => false,
        };
        let caused_old_request = guesses.iter().any(|&at| {
            let fingerprint = self.version.steps[at].origin.taught.as_ref().and_then(|step| fingerprints.of(step));
            fingerprint.is_some_and(|it| it.caused_one_of(seen.requests_of(at)))
        });
        let scene = Scene::new(&self.version, seen, failed, &self.case.values, fingerprints);
        let leads_on =
            self.case.cause() == Some(Cause::TargetMissing) && last_guess.is_some_and(|it| scene.is_led_to_by(it));
        let keeps_a_dropped_value = before.case.cause() == Some(Cause::NoEffect)
            && last_guess == Some(before.case.failed_at() + 1)
            && sets_a_field(self.version.action(before.case.failed_at()));
        let has_evidence = has_sent_values || caused_old_request || leads_on || keeps_a_dropped_value;
        let is_borne_out = (has_gone_on && !needs_a_write) || has_evidence || self.case.is_done();
        if is_borne_out && self.case.result.mismatch.is_none() { Headway::Confirmed } else { Headway::Further }
    }
}
