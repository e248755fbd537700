//! Proving a candidate: every case passes with it on an app that is started anew, and truth bears out each guess.

use teachreplay_engine::actions::Action;
use teachreplay_engine::model::Step;
use teachreplay_engine::replay::{Cause, Reason};
use teachreplay_engine::risk;
use teachreplay_reports::{Replay, Truth, Verdict, counted, explain};

use super::skill::Repair;
use super::{Halt, Manner};
use crate::facts::case::CaseRun;
use crate::facts::steps::{label, references_in};
use crate::facts::words::{Words, complains};
use crate::facts::writes::route_by_names;
use crate::gates::red_lines::Taught;
use crate::guesses::polish::{better_targets, stale_conditions};
use crate::judge::{Attempt, why_outdated, why_slower, why_worse};
use crate::outcome::short_path;
use crate::patches::candidate::{Candidate, Version, presses, sets_a_field};
use crate::patches::{Patch, Which};
use crate::store::Standing;
use crate::trial::duty::Writing;
use crate::trial::watch::Hurry;

/// How many cases are asked whether they miss a step.
const MAX_WITNESSES: usize = 4;

/// What the cases have said of a candidate.
pub(super) enum Proof {
    /// It is the best one now; with the reason.
    Kept(String),
    /// This case is red with it, which further guesses may yet mend.
    Red(Box<CaseRun>),
    Rejected(String),
}

/// As in `2 of 3 cases succeed with their ground truth; 0 are red`.
pub(super) fn passing<'a>(cases: impl Iterator<Item = &'a CaseRun> + Clone) -> String {
    let proved: Vec<&CaseRun> = cases.clone().filter(|case| case.is_proved()).collect();
    let red = cases.clone().filter(|case| case.result.is_red()).count();
    let (count, with_truth) = (cases.count(), proved.iter().filter(|case| case.has_truth).count());
    if with_truth == 0 && !proved.is_empty() {
        let limit = "proved by `sends` alone, as the suite has no ground truth";
        return format!("{} of {count} cases send the same values as before; {red} are red; {limit}", proved.len());
    }
    format!("{with_truth} of {count} cases succeed with their ground truth; {red} are red")
}

impl Repair<'_, '_, '_> {
    /// Runs all the skill's cases with a candidate, and keeps it if they prove it. With `settles`, a case may stay red
    /// if it is no worse than it was. A case that has `passed` with it is not run again.
    pub fn prove(&mut self, candidate: &Candidate, settles: bool, passed: Option<CaseRun>) -> Result<Proof, Halt> {
        let mut cases = Vec::from_iter(passed);
        let mut proof = Vec::new();
        let judged = match self.judge(candidate, settles, &mut cases, &mut proof) {
            Err(Halt::CannotRun(why)) => Some(Proof::Rejected(why)),
            judged => judged?,
        };
        match &judged {
            Some(Proof::Rejected(why)) => self.store_tried(candidate, Standing::RolledBack, why, &cases)?,
            Some(Proof::Red(case)) => {
                let why = format!("{} is red: {}", case.result.id, explain::headline(&case.result));
                self.store_tried(candidate, Standing::Partial, &why, &cases)?;
            }
            Some(Proof::Kept(_)) | None => {}
        }
        if let Some(objection) = judged {
            return Ok(objection);
        }
        let reason = passing(cases.iter());
        self.proof = [vec![reason.clone()], proof].concat();
        self.keep(candidate, &reason, &cases)?;
        self.known = cases.into_iter().map(|case| (case.result.id.clone(), case)).collect();
        Ok(Proof::Kept(reason))
    }

    /// What speaks against a candidate, if anything does. It adds to `cases` as they run, and to `proof`.
    fn judge(
        &mut self,
        candidate: &Candidate,
        settles: bool,
        cases: &mut Vec<CaseRun>,
        proof: &mut Vec<String>,
    ) -> Result<Option<Proof>, Halt> {
        self.outdated.clear();
        let mut ids = self.ids();
        ids.retain(|id| cases.iter().all(|case| case.result.id != *id));
        while !ids.is_empty() {
            let manner = Manner { fresh_app: cases.is_empty(), past_red: settles, ..Manner::default() };
            let ran = self.all.run_cases(candidate, &ids, manner)?;
            if ran.is_empty() {
                return Err(Halt::CannotRun(format!("{} did not run", ids[0])));
            }
            ids.retain(|id| !ran.iter().any(|case| case.result.id == *id));
            for case in ran {
                cases.push(case.clone());
                if let Some(objection) = self.objection_of(case, candidate, settles)? {
                    return Ok(Some(objection));
                }
            }
        }
        let was_red = |case: &CaseRun| self.known.get(&case.result.id).is_some_and(|old| old.result.is_red());
        if !cases.iter().any(|case| case.is_proved() && was_red(case)) {
            return Ok(Some(Proof::Rejected("no more cases pass with their ground truth".into())));
        }
        let mut objection = why_slower(self.known.values(), cases);
        // To leave a step out would write something half done, for good.
        if cases.iter().any(|case| case.wrote_for_good().is_some()) {
            proof.push("the app is not reset, so no step was left out to show that it is needed".into());
        } else if objection.is_none() {
            objection = self.why_unproved(candidate, cases, proof)?;
        }
        if objection.is_none() {
            objection = self.why_bad_for_others(candidate, proof)?;
        }
        Ok(objection.map(Proof::Rejected))
    }

    fn objection_of(&mut self, case: CaseRun, candidate: &Candidate, settles: bool) -> Result<Option<Proof>, Halt> {
        let id = case.result.id.clone();
        if let Some(write) = case.seen.held_delete() {
            let route = crate::facts::fingerprint::route_of(&write.request);
            return Ok(Some(Proof::Rejected(format!("red line: {id} would have sent {route}, which deletes"))));
        }
        if !case.result.is_red() {
            return Ok(None);
        }
        let version = self.version_of(candidate, &case)?;
        if let Some(why) = why_outdated(&case, &version) {
            self.outdated.push(why);
            self.given_up.insert(id);
            return Ok(None);
        }
        if !settles && !self.given_up.contains(&id) {
            return Ok(Some(Proof::Red(Box::new(case))));
        }
        if !self.known.contains_key(&id) {
            let old = self.all.run_case(&self.all.best.clone(), &id, Manner::default())?;
            self.known.insert(id.clone(), old);
        }
        Ok(why_worse(&self.known[&id], &case, &version).map(Proof::Rejected))
    }

    /// A guessed step that the cases pass just as well without could be working on anything.
    fn why_unproved(
        &mut self,
        candidate: &Candidate,
        cases: &[CaseRun],
        proof: &mut Vec<String>,
    ) -> Result<Option<String>, Halt> {
        let is_witness = |case: &&CaseRun| case.is_proved() && case.should_succeed && case.drift_targets.is_empty();
        let witnesses: Vec<&CaseRun> = cases.iter().filter(is_witness).take(MAX_WITNESSES).collect();
        let Some(&first) = witnesses.first() else { return Ok(None) };
        let version = self.version_of(candidate, first)?;
        let changed = candidate.files_changed_from(&self.all.best);
        let is_given = self.all.search.patches.is_some();
        let mut lines = Vec::new();
        for (number, step) in (1..).zip(&version.steps) {
            let side_deletes = step.origin.side_deletes.iter();
            lines.extend(side_deletes.map(|route| format!("step {number} also sends {route}, which deletes")));
        }
        let mut has_left_out = false;
        for at in (0..version.steps.len())
            .filter(|&at| version.is_guessed(at) && changed.contains(&version.steps[at].home.file))
        {
            if first.last_sender().is_some_and(|last| last < at) {
                return Ok(Some(format!(
                    "no `sends` follows step {}, so nothing proves it; add a truth check",
                    at + 1
                )));
            }
            if let Some(field) = emptied_field(&version, first, at) {
                return Ok(Some(format!(
                    "the write leaves {field:?} empty, which is named as the old target of step {} was",
                    at + 1
                )));
            }
            let is_own_insertion = version.is_inserted(at) && !is_given;
            if is_own_insertion || leads_to_next(&version, first, at) || guards_a_delete(&version, first, at) {
                continue;
            }
            let is_last = (at + 1..version.steps.len()).all(|later| matches!(version.action(later), Action::Wait(_)));
            if is_last && self.not_enough.contains(&steps_before(&version, at)) {
                lines.push(format!("ground truth does not hold until step {} has run", at + 1));
                continue;
            }
            if sends_the_only_write(first, at) {
                lines.push(format!("step {} sends the write that the case checks", at + 1));
                continue;
            }
            has_left_out = true;
            if !self.is_missed(&version, at, &witnesses)? {
                let number = at + 1;
                return Ok(Some(format!(
                    "the suite passes just as well without step {number}, so nothing proves its target; add a truth check for it"
                )));
            }
            lines.push(format!("a case fails when step {} is left out", at + 1));
        }
        // A case that cannot pass twice on one app fails without any step.
        if has_left_out && !self.needs_fresh_app {
            let again = self.all.run_case(candidate, &first.result.id, Manner::default())?;
            if !again.is_proved() {
                self.needs_fresh_app = true;
                return self.why_unproved(candidate, cases, proof);
            }
        }
        proof.extend(lines);
        let own_changes = &candidate.changes[self.all.best.changes.len()..];
        if own_changes.iter().any(|change| matches!(change.patch, Patch::Reword { .. })) {
            proof.push("the new condition does not hold before its action".into());
            return self.why_true_of_a_failure(&version, first);
        }
        Ok(None)
    }

    /// Takes in an attempt that has stopped at a step before that could act.
    pub fn note_stop(&mut self, Attempt { version, case }: &Attempt) {
        let has_not_acted = matches!(case.cause(), Some(Cause::TargetMissing | Cause::TargetAmbiguous));
        if has_not_acted && case.result.truth == Truth::Broken {
            self.not_enough.insert(steps_before(version, case.failed_at()));
        }
    }

    /// How a case that has `passed` is run without the steps at these positions.
    fn without(&self, version: &Version, passed: &CaseRun, leave_out: Vec<usize>) -> Manner {
        let from = leave_out.first().copied().unwrap_or_default();
        let routes = passed.seen.sent_writes().map(|write| route_by_names(&write.request, &passed.values)).collect();
        let may_pick_a_record = leave_out.iter().any(|&at| !matches!(version.action(at), Action::Fill(_)));
        let writing = if may_pick_a_record { Writing::Only { from, routes } } else { Writing::Any };
        let hurry = Hurry::of(passed, from);
        Manner { leave_out, hurry, writing, fresh_app: self.needs_fresh_app, ..Manner::default() }
    }

    fn is_missed(&mut self, version: &Version, at: usize, witnesses: &[&CaseRun]) -> Result<bool, Halt> {
        for witness in witnesses {
            let (candidate, id) = (&version.candidate, &witness.result.id);
            let mut run = self.all.run_case(candidate, id, self.without(version, witness, vec![at]))?;
            // A step further on may only have been given too little time.
            if run.reason == Some(Reason::OutOfPatience) && sets_a_field(version.action(at)) {
                run = self.all.run_case(
                    candidate,
                    id,
                    Manner { hurry: None, ..self.without(version, witness, vec![at]) },
                )?;
            }
            if run.result.verdict == Verdict::Failed {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sends the last form empty. If the app then complains and the skill succeeds, a reworded condition verifies nothing.
    fn why_true_of_a_failure(&mut self, version: &Version, witness: &CaseRun) -> Result<Option<String>, Halt> {
        let Some(last) = version.last_action_before(version.steps.len()) else { return Ok(None) };
        let fields = (0..last).rev().take_while(|&at| sets_a_field(version.action(at)));
        let mut fills: Vec<usize> = fields.filter(|&at| matches!(version.action(at), Action::Fill(_))).collect();
        fills.reverse();
        if fills.is_empty() || !presses(version.action(last)) || guards_a_delete(version, witness, fills[0]) {
            return Ok(None);
        }
        let sent_at = last - fills.len();
        let run = self.all.run_case(&version.candidate, &witness.result.id, self.without(version, witness, fills))?;
        let was_refused =
            run.seen.before(sent_at).is_some_and(|form| run.seen.end.new_lines(form).any(|line| complains(line)));
        let holds = run.result.replay == Replay::Succeeded && run.result.truth == Truth::Broken && was_refused;
        Ok(holds.then(|| "the new condition also holds when the app refuses the form".into()))
    }

    /// The other skills that share a changed file, and have passed so far, must go on passing.
    fn why_bad_for_others(&mut self, candidate: &Candidate, proof: &mut Vec<String>) -> Result<Option<String>, Halt> {
        let changed = candidate.files_changed_from(&self.all.best);
        let mut passed = 0;
        for other in (0..self.all.skills.len()).filter(|&other| other != self.skill) {
            let skill = self.all.skills[other].clone();
            if !self.all.is_green[other] || !skill.files.iter().any(|file| changed.contains(file) && !is_suite(file)) {
                continue;
            }
            let cases = self.all.run_cases(candidate, &skill.cases, Manner { fresh_app: true, ..Manner::default() })?;
            if let Some(red) = cases.iter().find(|case| case.result.is_red()) {
                return Ok(Some(format!("{} is newly wrong: {}", red.result.id, explain::headline(&red.result))));
            }
            passed += cases.len();
        }
        let neighbours = self.all.search.runner.try_neighbours(&candidate.drafts, &changed, self.all.deadline);
        if let Some(red) = &neighbours.newly_red {
            return Ok(Some(format!("{} is newly wrong: {}", red.id, explain::headline(red))));
        }
        passed += neighbours.passed;
        let not_run = neighbours.not_run.iter().map(|suite| short_path(suite));
        self.outdated.extend(not_run.map(|suite| format!("{suite} uses a changed file too, and was not run")));
        if passed > 0 {
            proof.push(format!("{} of other skills that share its files still pass", counted(passed, "case")));
        }
        Ok(None)
    }

    /// The attempt without the inserted steps that the case passes without, if there are any.
    pub fn without_needless_steps(&mut self, passed: &Attempt) -> Result<Option<Attempt>, Halt> {
        let own_changes = passed.version.candidate.changes.len() - self.all.best.changes.len();
        let changed = passed.version.candidate.files_changed_from(&self.all.best);
        let mut lean: Option<Attempt> = None;
        for at in (0..passed.version.steps.len()).rev().filter(|&at| own_changes > 1 && passed.version.is_inserted(at))
        {
            let info = &passed.version.steps[at];
            let is_checked =
                info.written.optional || info.written.checks_its_effect() || info.written.download.is_some();
            let is_checked = is_checked || sends_the_only_write(&passed.case, at);
            if is_checked || !changed.contains(&info.home.file) || leads_to_next(&passed.version, &passed.case, at) {
                continue;
            }
            let removal = Patch::RemoveStep { step: Which::at(at) };
            let Ok(version) = lean.as_ref().unwrap_or(passed).version.with(&removal, "it has turned out needless")
            else {
                continue;
            };
            let manner = Manner { leave_out: Vec::new(), ..self.without(&passed.version, &passed.case, vec![at]) };
            let case = self.all.run_case(&version.candidate, &passed.case.result.id, manner)?;
            if case.is_proved() {
                lean = Some(Attempt { version, case });
            }
        }
        Ok(lean)
    }

    /// The candidate of an attempt that has passed, with its targets as a tester would write them, if they are not.
    pub fn polished(&self, Attempt { version, case }: &Attempt) -> Option<Candidate> {
        let mut polished: Option<Version> = None;
        for better in better_targets(version, case) {
            let (from, first_own) = (polished.as_ref().unwrap_or(version), self.all.best.changes.len());
            polished = from.with_same_element(better.at, &better.target, &better.reason, first_own).ok().or(polished);
        }
        for (patch, reason) in stale_conditions(polished.as_ref().unwrap_or(version)) {
            polished = polished.as_ref().unwrap_or(version).with(&patch, &reason).ok().or(polished);
        }
        let fits = |it: &Candidate| it.lines_changed_from(&self.all.best) <= self.all.search.budget.diff_lines;
        polished.map(|version| version.candidate).filter(fits)
    }
}

fn steps_before(version: &Version, at: usize) -> Vec<String> {
    let written = |step: &Step| format!("{} {}", step.action.name(), step.span.text());
    version.skill.steps[..at].iter().map(written).collect()
}

/// Whether the case has changed the machine by the step at `at` alone. Without that, its truth cannot come to hold.
fn sends_the_only_write(case: &CaseRun, at: usize) -> bool {
    let step = &case.skill.steps[at];
    let has_commands = case.skill.steps.iter().any(|step| matches!(step.action, Action::Run(_) | Action::Request(_)));
    let is_alone = !has_commands && case.seen.sent_writes().all(|write| write.at == at);
    presses(&step.action) && case.truth_proves && is_alone && case.seen.has_own_write(at, step, &case.values)
}

/// With no truth, the name of a field of the write that the guess at `at` leaves empty, and that has more of the old
/// target's words than the field which carries the value.
fn emptied_field(version: &Version, case: &CaseRun, at: usize) -> Option<String> {
    let typed = case.seen.typed.iter().find(|typed| typed.at == at).filter(|_| !case.has_truth)?;
    let old = Words::of(&label(version.steps[at].origin.taught.as_ref()?.action.target()?, &case.values));
    let fields = case.seen.sent_writes().find(|write| write.request.carries(&typed.value))?.request.fields();
    let likeness = |name: &String| old.found_in(&Words::of(name));
    let carriers = fields.iter().filter(|(_, value)| value.contains(&typed.value));
    let best = carriers.map(|(name, _)| likeness(name)).fold(0.0, f64::max);
    fields.into_iter().find(|(name, value)| value.is_empty() && likeness(name) > best).map(|(name, _)| name)
}

/// A suite's inline skills are each their own.
fn is_suite(file: &std::path::Path) -> bool {
    file.to_string_lossy().ends_with(".suite.toml")
}

/// Whether the step at `at` has brought the next one's target onto the page, and so is plainly needed.
fn leads_to_next(version: &Version, case: &CaseRun, at: usize) -> bool {
    let Some(next) = version.next_with_target(at).filter(|_| !sets_a_field(version.action(at))) else { return false };
    let (Some(target), values) = (version.action(next).target(), version.values_at(next, &case.values)) else {
        return false;
    };
    let is_on = |at: usize| case.seen.before(at).map(|page| !page.meant(target, &values).is_empty());
    match case.seen.before(at) {
        Some(_) => is_on(at) == Some(false) && is_on(next) == Some(true),
        None => matches!(version.action(at), Action::Goto(_)),
    }
}

/// Whether a later step deletes something that it does not name itself. Without the step at `at`, that could be
/// another record.
fn guards_a_delete(version: &Version, case: &CaseRun, at: usize) -> bool {
    let deletes = |later: &usize| {
        let step = &version.steps[*later];
        let names = Taught::by(step.origin.taught.as_ref().unwrap_or(&step.written), &case.values).names;
        names.iter().any(|name| risk::red_line(name) == risk::red_line("delete"))
    };
    // A step that was taught to delete comes after the choice of its record.
    let first_delete = (at..version.steps.len()).find(deletes).filter(|&first| first > at);
    first_delete.is_some_and(|later| references_in(&version.steps[later].written).is_empty())
}
