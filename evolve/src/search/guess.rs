//! Trying guesses on one red case, the likeliest first.
//!
//! A guess that gets the case further becomes a *lead*, with guesses of its own. All wait in one queue, each by its score
//! times the weight of its lead. So a sure second step comes ahead of a doubtful first one, and a lead that runs into
//! the sand gives way to the others.

use std::collections::HashSet;
use std::rc::Rc;

use teachreplay_engine::replay::{Cause, Reason};
use teachreplay_engine::source::Drafts;
use teachreplay_reports::{Truth, Verdict, explain};

use super::held::{Held, held_in};
use super::proof::Proof;
use super::skill::{Repair, WhyNot};
use super::stuck::{Effort, why_stuck};
use super::work::{Work, second_looks};
use super::{Event, Guess, Halt, Manner};
use crate::diagnose::{Diagnosis, Unfixable, why_unfixable};
use crate::facts::case::CaseRun;
use crate::facts::watched::Exploring;
use crate::gates::Refusal;
use crate::guesses::weights::search as weight;
use crate::guesses::{Proposal, Scene, propose};
use crate::judge::{Attempt, Headway};
use crate::patches::Patch;
use crate::patches::candidate::{Candidate, Trust, Version, sets_a_field};
use crate::store::Standing;
use crate::trial::duty::Writing;
use crate::trial::watch::Hurry;

/// How many guesses in a row may leave a case at the same step of the skill.
const MAX_DETOURS: usize = 4;
/// How many more guesses are run for the other cases, once some pass.
const GUESSES_FOR_THE_REST: usize = 12;
/// How many more are run once one needs no more than a wider `ignore`. Another may do without.
const GUESSES_FOR_LESS_CHANGE: usize = 4;
/// How many guesses a diagnosis tells of.
const MAX_TOLD: usize = 8;

struct Lead {
    attempt: Attempt,
    /// From 0 to 1: how sure it is that the guesses so far were right.
    weight: f64,
    /// How many guesses in a row have led here with no step gained.
    detours: usize,
}

struct Task {
    priority: f64,
    lead: Rc<Lead>,
    work: Work,
}

/// A candidate with which some cases pass, and others do not.
struct Partial {
    candidate: Candidate,
    found_at_iteration: usize,
}

pub(super) struct Guessing<'r, 's, 'a, 'e> {
    repair: &'r mut Repair<'s, 'a, 'e>,
    queue: Vec<Task>,
    /// The candidates that have run, each with the case that it ran on.
    tried: HashSet<(Drafts, String)>,
    /// How the leads have ended, so that none is followed twice.
    endings: HashSet<(usize, Option<String>, u64)>,
    /// The reasons for which a guess was refused or not proved, in order. Each is stored once.
    refusals: Vec<String>,
    /// Of those, the one of the likeliest guess, with its priority.
    weightiest_refusal: Option<(f64, String)>,
    furthest: Option<Rc<Lead>>,
    partial: Option<Partial>,
    /// The first guess that only a check's `ignore` keeps from being proved, with the iteration that has found it.
    outgrown: Option<(Attempt, usize)>,
}

impl<'r, 's, 'a, 'e> Guessing<'r, 's, 'a, 'e> {
    pub fn new(repair: &'r mut Repair<'s, 'a, 'e>) -> Self {
        Self {
            repair,
            queue: Vec::new(),
            tried: HashSet::new(),
            endings: HashSet::new(),
            refusals: Vec::new(),
            weightiest_refusal: None,
            furthest: None,
            partial: None,
            outgrown: None,
        }
    }

    /// Says whether a better candidate has been proved.
    pub fn run(mut self, first: Attempt) -> Result<bool, Halt> {
        let ended = self.search(first);
        if !matches!(ended, Ok(true)) && self.repair.why_not.is_none() {
            self.repair.why_not = self.why_not(if ended.is_ok() { Effort::Exhausted } else { Effort::CutShort });
        }
        ended
    }

    fn search(&mut self, first: Attempt) -> Result<bool, Halt> {
        self.endings.insert(first.ending());
        self.follow(Lead { attempt: first, weight: 1.0, detours: 0 }, true)?;
        while let Some(task) = self.next_task() {
            if self.work_on(task)? {
                return Ok(true);
            }
        }
        match self.partial.take() {
            Some(partial) => self.settle_for(&partial.candidate),
            None => Ok(false),
        }
    }

    fn settle_for(&mut self, candidate: &Candidate) -> Result<bool, Halt> {
        match self.repair.prove(candidate, true, None)? {
            Proof::Kept(_) => Ok(true),
            Proof::Rejected(why) => {
                self.weightiest_refusal = Some((1.0, why));
                Ok(false)
            }
            Proof::Red(_) => Ok(false),
        }
    }

    fn next_task(&mut self) -> Option<Task> {
        if self.partial.as_ref().is_some_and(|it| self.repair.iterations > it.found_at_iteration + GUESSES_FOR_THE_REST)
        {
            return None;
        }
        if self
            .outgrown
            .as_ref()
            .is_some_and(|(_, found_at)| self.repair.iterations >= found_at + GUESSES_FOR_LESS_CHANGE)
        {
            return None;
        }
        // Of equals, `max_by` gives the last, and so the one that was queued first.
        let best =
            (0..self.queue.len()).rev().max_by(|&a, &b| self.queue[a].priority.total_cmp(&self.queue[b].priority))?;
        Some(self.queue.remove(best)).filter(|task| task.priority >= weight::LEAST)
    }

    /// Queues all that can be done about a lead. A dry run ends here.
    fn follow(&mut self, lead: Lead, is_news: bool) -> Result<(), Halt> {
        self.repair.note_stop(&lead.attempt);
        let lead = Rc::new(lead);
        let proposals = self.proposals(&lead.attempt, is_news);
        if is_news {
            self.diagnose(&lead.attempt, &proposals)?;
        }
        // A second look at the same lead knows more of its page.
        let is_furthest = |known: &Rc<Lead>| {
            let is_the_same = lead.attempt.version.candidate.drafts == known.attempt.version.candidate.drafts;
            is_the_same || lead.attempt.is_beyond(&known.attempt)
        };
        let has_had_its_answer = lead.attempt.case.unproven_write().is_none();
        if self.furthest.as_ref().is_none_or(is_furthest) && lead.weight >= weight::TRUSTED && has_had_its_answer {
            self.furthest = Some(lead.clone());
        }
        let tries = proposals.into_iter().map(|proposal| (proposal.score, Work::Try(proposal)));
        for (score, work) in tries.chain(second_looks(&lead.attempt)) {
            self.queue.push(Task { priority: lead.weight * score, lead: lead.clone(), work });
        }
        Ok(())
    }

    /// The model's guess, if there is a model to ask, and then those of the built-in proposer.
    fn proposals(&mut self, Attempt { version, case }: &Attempt, may_ask: bool) -> Vec<Proposal> {
        let search = &self.repair.all.search;
        let scene = Scene::new(version, &case.seen, case.failed_at(), &case.values, &search.fingerprints);
        let mut proposals = propose(&scene, case);
        if let (Some(model), Some(failure)) = (search.model, &case.result.failure)
            && may_ask
            && self.repair.model_calls < search.budget.model_calls
        {
            self.repair.model_calls += 1;
            match model.repair(&version.skill, case, failure) {
                Ok(edits) => {
                    let patches = edits.into_iter().map(|edit| (edit, "the model proposed it".into())).collect();
                    proposals.insert(0, Proposal { score: 1.0, patches });
                }
                Err(why) => (self.repair.all.on_event)(Event::Warning(format!("the model gave no patch: {why}"))),
            }
        }
        // A target made from the page's text must not carry a secret into a file.
        let holds_a_secret = |(edit, _): &(Patch, String)| case.secrets.redact(&edit.to_string()) != edit.to_string();
        proposals.retain(|proposal| !proposal.patches.is_empty() && !proposal.patches.iter().any(holds_a_secret));
        proposals
    }

    /// Tells what is wrong with a case, and which of `proposals` will be tried first.
    fn diagnose(&mut self, attempt: &Attempt, proposals: &[Proposal]) -> Result<(), Halt> {
        let is_dry_run = self.repair.all.search.dry_run;
        let is_allowed = |proposal: &&Proposal| self.repair.pass_gates(attempt, proposal).is_ok();
        let allowed: Vec<&Proposal> =
            proposals.iter().filter(is_allowed).take(if is_dry_run { MAX_TOLD } else { 1 }).collect();
        let diagnosis = Diagnosis::new(&attempt.case, allowed.first().copied());
        let guess = |proposal: &&Proposal| Guess {
            score: proposal.score,
            patches: proposal.patches.iter().map(|(edit, _)| edit.clone()).collect(),
        };
        let guesses: Vec<Guess> = allowed.iter().map(guess).collect();
        (self.repair.all.on_event)(Event::Diagnosed(&diagnosis, &guesses));
        self.repair.diagnosis.get_or_insert(diagnosis);
        if is_dry_run { Err(Halt::DryRun) } else { Ok(()) }
    }

    /// Says whether that has led to a proved candidate.
    fn work_on(&mut self, Task { priority, lead, work }: Task) -> Result<bool, Halt> {
        let from = &lead.attempt;
        let proposal = match work {
            Work::Try(proposal) => proposal,
            Work::Send(proposal, version) => return self.try_version(&lead, proposal, *version, priority),
            Work::Explore(exploring) => return self.look_again(&lead, hurry(from, &from.version), exploring),
            Work::Wait => return self.look_again(&lead, None, Exploring::No),
        };
        let mut version = match self.repair.pass_gates(from, &proposal) {
            Ok(version) => version,
            Err(refusal) => {
                // The other gates only sort out what was never going to be a repair.
                let is_telling = matches!(
                    refusal,
                    Refusal::RedLine(_) | Refusal::LostRecord(_) | Refusal::UnknownLink(_) | Refusal::TooLarge { .. }
                );
                if matches!(refusal, Refusal::LostReference(_) | Refusal::LostValue) {
                    return Ok(false);
                }
                return self
                    .refuse(from, &proposal, if is_telling { priority } else { 0.0 }, refusal.to_string())
                    .map(|()| false);
            }
        };
        let id = &from.case.result.id;
        if !self.tried.insert((version.candidate.drafts.clone(), id.clone()))
            || self.repair.was_rejected(&version, &from.case.secrets)
        {
            return Ok(false);
        }
        if lead.weight * proposal.score >= weight::FOUNDED {
            for at in Attempt::new_guesses(&version, &from.version) {
                version.change_origin(at, |origin| origin.trust = Trust::Founded);
            }
        }
        self.try_version(&lead, proposal, version, priority)
    }

    /// Runs what `proposal` has made of a lead. Says whether that has led to a proved candidate.
    fn try_version(
        &mut self,
        lead: &Rc<Lead>,
        proposal: Proposal,
        version: Version,
        priority: f64,
    ) -> Result<bool, Halt> {
        let (from, id) = (&lead.attempt, &lead.attempt.case.result.id);
        self.spend_iteration()?;
        let takes_time = proposal.patches.iter().any(|(edit, _)| matches!(edit, Patch::AdjustTimeout { .. }));
        let is_trusted = lead.weight * proposal.score.sqrt() >= weight::TRUSTED;
        let manner = Manner {
            hurry: hurry(from, &version).filter(|_| !takes_time),
            exploring: if is_trusted { Exploring::IfNeeded } else { Exploring::No },
            ..Manner::default()
        };
        let after = match self.attempt(&version.candidate, id, manner) {
            Ok(after) => after,
            Err(Halt::CannotRun(why)) => return self.refuse(from, &proposal, priority, why).map(|()| false),
            Err(halt) => return Err(halt),
        };
        match held_in(&after) {
            Some(Held::Delete(why)) => return self.refuse(from, &proposal, priority, why).map(|()| false),
            Some(Held::SideDelete { version, takes_back_its_own: true }) => {
                return self.try_version(lead, proposal, version, priority);
            }
            Some(Held::SideDelete { version, .. }) => {
                let (priority, work) = (weight::SEND_WITH_ANOTHER_DELETE, Work::Send(proposal, Box::new(version)));
                self.queue.push(Task { priority, lead: lead.clone(), work });
                return Ok(false);
            }
            Some(Held::Unproven { why, version, factor }) => {
                self.repair.store_tried(
                    &after.version.candidate,
                    Standing::RolledBack,
                    &why,
                    std::slice::from_ref(&after.case),
                )?;
                let likelihood = lead.weight * proposal.score;
                if likelihood * factor >= weight::LEAST_TO_SEND {
                    let work = Work::Send(proposal.clone(), Box::new(version));
                    self.queue.push(Task { priority: likelihood * factor, lead: lead.clone(), work });
                }
                self.note_refusal(likelihood * factor, &why);
                // The value may only need a key or a button to get into the write.
                let detours = lead.detours + 1;
                if detours <= MAX_DETOURS {
                    self.follow(Lead { attempt: after, weight: lead.weight * proposal.score.sqrt(), detours }, false)?;
                }
                return Ok(false);
            }
            None => {}
        }
        if after.case.is_proved() {
            return self.conclude(after);
        }
        let has_written = end_after_write(&after.case);
        match after.case.missed_write().map(|request| after.case.shown(request)) {
            Some(write) => self.refuse(from, &proposal, 1.0 + priority, self.why_held_back(&write, &after))?,
            None => self.weigh(lead, &proposal, after)?,
        }
        has_written.map(|()| false)
    }

    fn why_held_back(&self, write: &str, after: &Attempt) -> String {
        let own_changes = &after.version.candidate.changes[self.repair.all.best.changes.len()..];
        let patches: Vec<&Patch> = own_changes.iter().map(|change| &change.patch).collect();
        format!(
            "held back {write}: the app is not reset, and no fingerprint shows that the skill made this write when it \
             last passed. If the guess is right, give it to --patch: {}",
            serde_json::json!({ "patches": patches })
        )
    }

    fn attempt(&mut self, candidate: &Candidate, id: &str, mut manner: Manner) -> Result<Attempt, Halt> {
        manner.fresh_app = self.repair.needs_fresh_app;
        manner.writing = Writing::Proven;
        let mut case = self.repair.all.run_case(candidate, id, manner)?;
        // An earlier trial has left behind what this one was to make.
        if case.result.truth == Truth::Vacuous && case.wrote_for_good().is_none() && !self.repair.needs_fresh_app {
            self.repair.needs_fresh_app = true;
            let manner = Manner { fresh_app: true, writing: Writing::Proven, ..Manner::default() };
            case = self.repair.all.run_case(candidate, id, manner)?;
        }
        Ok(Attempt { version: self.repair.version_of(candidate, &case)?, case })
    }

    /// Runs a lead again with no new guess.
    fn look_again(&mut self, lead: &Lead, hurry: Option<Hurry>, exploring: Exploring) -> Result<bool, Halt> {
        let before = &lead.attempt;
        let manner = Manner { hurry, exploring, explored: before.case.seen.explored.done.clone(), ..Manner::default() };
        let after = self.attempt(&before.version.candidate, &before.case.result.id, manner)?;
        if after.case.is_proved() {
            let has_patches = before.version.candidate.lines_changed_from(&self.repair.all.best) > 0;
            if !has_patches {
                self.weightiest_refusal =
                    Some((1.0, "the case is flaky: it passed on a second run, with no patch".into()));
                self.queue.clear();
            }
            return if has_patches { self.conclude(after) } else { Ok(false) };
        }
        if matches!(why_unfixable(&after.case), Some(Unfixable::RivalWrites(_))) {
            self.give_up_at(after);
            return Ok(false);
        }
        if !before.version.candidate.changes.is_empty() {
            end_after_write(&after.case)?;
        }
        let is_news = after.is_beyond(before);
        if (is_news || exploring != Exploring::No) && !before.is_beyond(&after) && why_unfixable(&after.case).is_none()
        {
            self.follow(Lead { attempt: after, weight: lead.weight, detours: lead.detours }, is_news)?;
        }
        Ok(false)
    }

    /// Stores a guess with which the case is still red, and follows it if it has brought that on.
    fn weigh(&mut self, lead: &Lead, proposal: &Proposal, after: Attempt) -> Result<(), Halt> {
        let guesses = Attempt::new_guesses(&after.version, &lead.attempt.version);
        match why_unfixable(&after.case) {
            Some(Unfixable::OutgrownTruth(_)) => return self.leave_to_truth(after),
            Some(Unfixable::RivalWrites(_)) => {
                self.give_up_at(after);
                return Ok(());
            }
            _ => {}
        }
        let is_dead_end = after.case.result.verdict == Verdict::Error
            || (after.case.cause() == Some(Cause::CommandFailed) && !after.case.was_cut_short());
        let misspells = guesses.contains(&after.case.failed_at())
            && matches!(after.case.cause(), Some(Cause::TargetMissing | Cause::TargetAmbiguous));
        let is_refused = after.case.result.failure.as_ref().filter(|_| after.case.reason == Some(Reason::RedLine));
        if let Some(failure) = is_refused {
            self.note_refusal(lead.weight * proposal.score, &failure.message);
        }
        let headway = match after.headway_from(
            &lead.attempt,
            proposal.score >= weight::LIKELY,
            &self.repair.all.search.fingerprints,
        ) {
            _ if is_dead_end || is_refused.is_some() => Headway::None,
            Headway::Detour if lead.detours >= MAX_DETOURS => Headway::None,
            Headway::Detour if !self.endings.insert(after.ending()) && !misspells => Headway::None,
            headway => headway,
        };
        let standing = if headway == Headway::None { Standing::RolledBack } else { Standing::Partial };
        let mut reason =
            is_refused.map_or_else(|| explain::headline(&after.case.result), |failure| failure.message.clone());
        if after.case.seen.has_written_by_reading && after.case.seen.sent_writes().next().is_none() {
            reason += "; the machine has changed, though no request looked like a write";
        }
        self.repair.store_tried(&after.version.candidate, standing, &reason, std::slice::from_ref(&after.case))?;

        // That later steps work says little of a field: any other would have taken the value too.
        let sets = guesses.iter().any(|&at| sets_a_field(after.version.action(at)) && !after.version.is_inserted(at));
        let typed = after.newly_typed(&lead.attempt);
        let typed_nothing = typed.is_empty();
        let is_only_looked_up =
            proposal.score < weight::LIKELY && typed.iter().any(|typed| after.case.seen.is_only_looked_up(typed));
        let (weight, detours) = match headway {
            Headway::None => return Ok(()),
            Headway::Confirmed => {
                let sets = sets && !after.case.is_done();
                let factor = match (after.case.is_done(), sets) {
                    (true, _) => weight::OTHERS_ONCE_THE_TASK_IS_DONE,
                    (false, true) => weight::OTHERS_AFTER_A_FIELD,
                    (false, false) => weight::OTHERS_AFTER_A_PRESS,
                };
                for task in &mut self.queue {
                    task.priority *= factor;
                }
                (if sets { proposal.score.powf(weight::CONFIRMED_FIELD) } else { 1.0 }, 0)
            }
            Headway::Further if is_only_looked_up => (lead.weight * proposal.score * weight::ONLY_LOOKED_UP, 0),
            Headway::Further if !typed_nothing => (lead.weight * proposal.score.powf(weight::UNCONFIRMED_FIELD), 0),
            Headway::Further => (lead.weight * proposal.score.sqrt(), 0),
            Headway::Detour => (lead.weight * proposal.score.powf(weight::DETOUR), lead.detours + 1),
        };
        // Another way has led to this very page, and its guesses are queued already.
        let is_known = !self.endings.insert(after.ending()) && headway != Headway::Detour && typed_nothing;
        let weight = if is_known { weight * weight::SAME_PAGE_AGAIN } else { weight };
        self.follow(Lead { attempt: after, weight, detours }, headway != Headway::Detour && weight >= weight::TRUSTED)
    }

    /// Ends the search at an attempt from which no guess could be proved.
    fn give_up_at(&mut self, attempt: Attempt) {
        self.furthest = Some(Rc::new(Lead { attempt, weight: 1.0, detours: 0 }));
        self.weightiest_refusal = None;
        self.queue.clear();
    }

    /// Notes a guess that only a check's `ignore` keeps from being proved.
    fn leave_to_truth(&mut self, after: Attempt) -> Result<(), Halt> {
        let (candidate, reason) = (&after.version.candidate, "it makes the changes that truth names, and others too");
        self.repair.store_tried(candidate, Standing::Partial, reason, std::slice::from_ref(&after.case))?;
        self.outgrown.get_or_insert((after, self.repair.iterations));
        Ok(())
    }

    /// Has all the cases decide on a candidate with which one passes.
    fn conclude(&mut self, passed: Attempt) -> Result<bool, Halt> {
        if passed.case.wrote_for_good().is_some() {
            // It may not pass twice, so this run stands as its proof.
            let proof = self.repair.prove(&passed.version.candidate, true, Some(passed.case.clone()))?;
            return if matches!(proof, Proof::Kept(_)) {
                Ok(true)
            } else {
                end_after_write(&passed.case).map(|()| false)
            };
        }
        let lean = self.repair.without_needless_steps(&passed)?;
        // The plainest form is proved first. A step may be needless only on an app that earlier trials have used.
        let mut plainer = Vec::from_iter(self.repair.polished(lean.as_ref().unwrap_or(&passed)));
        plainer.extend(lean.map(|lean| lean.version.candidate));
        for candidate in &plainer {
            if matches!(self.repair.prove(candidate, false, None)?, Proof::Kept(_)) {
                return Ok(true);
            }
        }
        let candidate = passed.version.candidate.clone();
        let proof = self.repair.prove(&candidate, false, None)?;
        match proof {
            Proof::Kept(_) => return Ok(true),
            Proof::Rejected(why) => self.note_refusal(1.0, &why),
            Proof::Red(case) => {
                end_after_write(&case)?;
                let found_at_iteration = self.repair.iterations;
                self.partial.get_or_insert_with(|| Partial { candidate: candidate.clone(), found_at_iteration });
                if why_unfixable(&case).is_none() {
                    let attempt = Attempt { version: self.repair.version_of(&candidate, &case)?, case: *case };
                    self.follow(Lead { attempt, weight: weight::PASSES_IN_PART, detours: 0 }, true)?;
                }
            }
        }
        Ok(false)
    }

    fn refuse(&mut self, from: &Attempt, proposal: &Proposal, priority: f64, why: String) -> Result<(), Halt> {
        self.note_refusal(priority, &why);
        if self.refusals.contains(&why) {
            return Ok(());
        }
        self.repair.store_refused(from, proposal, &why)?;
        self.refusals.push(why);
        Ok(())
    }

    fn note_refusal(&mut self, priority: f64, why: &str) {
        if self.weightiest_refusal.as_ref().is_none_or(|(known, _)| priority > *known) {
            self.weightiest_refusal = Some((priority, why.into()));
        }
    }

    fn spend_iteration(&mut self) -> Result<(), Halt> {
        let most = self.repair.all.search.budget.iterations;
        self.repair.iterations += 1;
        if self.repair.all.search.runner.is_cancelled() {
            return Err(Halt::Interrupted);
        }
        if self.repair.iterations > most { Err(Halt::IterationsSpent(most)) } else { Ok(()) }
    }

    fn why_not(&self, effort: Effort) -> Option<WhyNot> {
        if let Some((outgrown, _)) = &self.outgrown {
            return Some(why_stuck(outgrown, self.repair.all.best.changes.len(), effort));
        }
        let furthest = &self.furthest.as_ref()?.attempt;
        let stuck = why_stuck(furthest, self.repair.all.best.changes.len(), effort);
        Some(match &self.weightiest_refusal {
            Some((priority, why)) if *priority >= 1.0 => WhyNot { reason: why.clone(), is_app_broken: false },
            Some((priority, why)) if *priority >= weight::REFUSAL_WORTH_TELLING && !stuck.is_app_broken => {
                WhyNot { reason: format!("{}; a guess was refused: {why}", stuck.reason), ..stuck }
            }
            _ => stuck,
        })
    }
}

/// After a write that stays, a next guess would meet another app than the first: a record may be gone, or there twice.
fn end_after_write(case: &CaseRun) -> Result<(), Halt> {
    case.wrote_for_good().map_or(Ok(()), |request| Err(Halt::WroteForGood(case.shown(request))))
}

/// The steps from the first new guess on, or else from the one that failed, do not wait out their timeouts.
fn hurry(before: &Attempt, version: &Version) -> Option<Hurry> {
    let first_guess = Attempt::new_guesses(version, &before.version).first().copied();
    let from = first_guess.unwrap_or(usize::MAX).min(before.case.failed_at());
    Hurry::of(&before.case, from)
}
