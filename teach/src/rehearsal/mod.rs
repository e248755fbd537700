//! The rehearsal: replays a new skill against the traffic of its demonstration, and mends what fails there.
//!
//! | file | job |
//! |---|---|
//! | `trial.rs` | one replay, and what it came to |
//! | `playback.rs`, `sockets.rs`, `tokens.rs` | answer the page in the app's place |
//! | `candidates.rs` | what else could be written where a step has failed |
//! | `others.rs` | the passes with other values |
//! | `groups.rs` | the steps that were done in rounds |
//!
//! Recorded answers say "Saved" whatever was sent. So a replay holds only if its writes equal the demonstration's.

mod candidates;
mod groups;
mod others;
mod playback;
mod sockets;
mod tokens;
mod trial;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::recording::Traffic;
use teachreplay_engine::computer::{BrowserSettings, PageRequest, Session};
use teachreplay_engine::replay::DEFAULT_TIMEOUT;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Cancel, Computer, Trouble, Values};

use crate::session::{Change, Mend, PlannedStep, TeachSession};
use crate::trajectory::RecordedAction;
use crate::writes::{Comparer, Server, Shape};
use candidates::Candidate;
use others::Tried;
use trial::{Miss, MissKind, Script, Trial};

/// After this long, no further replay is begun.
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// A step that took more than half the usual timeout gets this many times as long as it took.
const TIMEOUT_FACTOR: u32 = 3;

/// Where a rehearsal takes place.
pub struct Stage<'a> {
    /// Its recording has ended.
    pub computer: &'a mut Computer,
    /// Those of a case, with the app's address as the teacher's browser had it.
    pub settings: BrowserSettings,
    /// The login that the teacher began with.
    pub session: Option<&'a Session>,
    /// The attribute that holds test ids, where a suite names one.
    pub test_id: Option<&'a str>,
    /// Where the skill is going to be written, which is what a `use` in it is relative to.
    pub skill_file: &'a Path,
    /// The values of the steps that were replayed before the teacher took over, with those that they read.
    pub earlier_values: Values,
    /// Ends the rehearsal.
    pub cancel: Cancel,
}

/// What a rehearsal has found out, in words with no secret in them.
#[derive(Debug, Default)]
pub struct Rehearsed {
    /// How many of the taught steps held.
    pub held: usize,
    /// How many there are.
    pub steps: usize,
    /// The inputs that were tried with another value.
    pub tried: Vec<String>,
    /// What was changed to make them hold.
    pub mended: Vec<String>,
    /// Which steps could not be rehearsed, and why.
    pub left_out: Vec<String>,
    /// What went wrong only with other values.
    pub notes: Vec<String>,
    /// The step that fails and could not be mended, with the cause.
    pub failure: Option<String>,
}

struct Rehearsal<'a> {
    session: &'a TeachSession,
    stage: Stage<'a>,
    traffic: Arc<Traffic>,
    /// The time of the last thing in the recording.
    ended: Duration,
    comparer: Comparer,
    began: Instant,
    /// Those that were accepted, each with its words for the teacher.
    mends: Vec<(Candidate, String)>,
    /// The stray requests that a replay with the teacher's values has, too.
    usual_strays: Vec<Shape>,
    /// How long each step took in the last replay that held.
    took: Vec<Duration>,
    notes: Vec<String>,
}

/// Rehearses a demonstration that has no `todo`, and leaves the mends that it needs in the `session`.
pub fn rehearse(session: &mut TeachSession, traffic: Traffic, stage: Stage<'_>) -> Result<Rehearsed, Trouble> {
    let plan = session.plan(&[]);
    let answers = traffic.exchanges.iter().filter_map(|exchange| exchange.ended);
    let messages = traffic.sockets.iter().filter_map(|socket| Some(socket.messages.last()?.time));
    let mut rehearsal = Rehearsal {
        session,
        stage,
        ended: answers.chain(messages).max().unwrap_or_default(),
        traffic: Arc::new(traffic),
        comparer: Comparer::new(&plan, Server::Recorded),
        began: Instant::now(),
        mends: Vec::new(),
        usual_strays: Vec::new(),
        took: Vec::new(),
        notes: Vec::new(),
    };
    let mut rehearsed = rehearsal.run()?;
    let (mends, mended): (Vec<Candidate>, Vec<String>) = rehearsal.mends.into_iter().unzip();
    rehearsed.mended = mended;
    rehearsed.notes = rehearsal.notes;
    session.mends = mends.concat();

    let secrets = Secrets::new(plan.secrets.into_iter().map(|secret| secret.value));
    let Rehearsed { mended, left_out, notes, failure, .. } = &mut rehearsed;
    for text in mended.iter_mut().chain(left_out).chain(notes).chain(failure) {
        *text = secrets.redact(text);
    }
    Ok(rehearsed)
}

/// How far a replay has got. A later one is greater, whatever steps the mends have added or left out.
fn progress(script: &Script, miss: Option<&Miss>) -> (bool, usize, bool, Option<MissKind>) {
    let Some(miss) = miss else { return (true, usize::MAX, true, None) };
    let key = miss.step.map(|at| script.plan.steps[at].key);
    (
        miss.kind == MissKind::Write,
        key.map_or(0, |key| key.entry),
        key.is_some_and(|key| !key.prepares),
        Some(miss.kind),
    )
}

/// Whether the trial of a `mended` script has got past the step at which `script` had its `miss`.
fn is_past(script: &Script, miss: &Miss, mended: &Script, trial: &Trial) -> bool {
    let Some(next) = &trial.miss else { return true };
    let end = miss.step.map_or(0, |at| script.plan.steps[at].entries.end);
    let is_later = next.step.is_some_and(|at| mended.plan.steps[at].key.entry >= end);
    is_later && (next.kind == MissKind::Write || miss.kind != MissKind::Write)
}

/// Whether a new target has meant another element than the teacher's, and no write shows that to make no difference.
fn has_strayed(candidate: &[Mend], mended: &Script, trial: &Trial) -> bool {
    let mut steps = mended.plan.steps.iter().zip(&trial.elements);
    steps.any(|(step, element)| {
        let is_retargeted =
            candidate.iter().any(|it| matches!(it, Mend::Change(key, Change::Target(_)) if *key == step.key));
        let is_proved = !step.step.sends.is_empty() && trial.miss.is_none();
        is_retargeted && !is_proved && element.as_ref().is_some_and(|element| !step.facts.may_be(element))
    })
}

impl Rehearsal<'_> {
    fn run(&mut self) -> Result<Rehearsed, Trouble> {
        let mut script = self.script(&[])?;
        let mut trial = self.judged(&script)?;
        // A mend counts only if all writes then turn out right. Those that merely got a step to hold are kept even so.
        let mut unproved = None;
        while let Some(miss) = trial.miss.clone() {
            let accepted = self.mends.len();
            let Some((mended, next)) = self.mend(&script, &trial, &miss)? else {
                let (accepted, script, trial) = unproved.unwrap_or((accepted, script, trial));
                self.mends.truncate(accepted);
                return Ok(failed(&script, &trial));
            };
            let asks_less = self.mends[accepted].0.iter().any(Mend::asks_less);
            if unproved.is_none() && (asks_less || !is_past(&script, &miss, &mended, &next)) {
                unproved = Some((accepted, script, trial));
            }
            (script, trial) = (mended, next);
        }
        self.give_time(&script, &trial);
        let trial = self.leave_out_hovers(trial)?;
        self.usual_strays = trial.strays.iter().map(|(_, stray)| self.comparer.shape_of(&stray.request)).collect();
        self.took = trial.took;
        let Tried { mut inputs, untried, failure } = self.try_other_values()?;
        if failure.is_none() {
            self.make_groups()?;
        }
        let script = self.script(&[])?;
        // Those that have become the items of a list were tried one by one.
        inputs.retain(|name| script.compiled.skill.has_input(name));
        let mut rehearsed = Rehearsed { tried: inputs, failure, ..up_to(&script, script.plan.steps.len()) };
        if !untried.is_empty() {
            let limit = TIME_LIMIT.as_secs();
            rehearsed.left_out.push(format!("other values for {}, since {limit} s were over", untried.join(", ")));
        }
        Ok(rehearsed)
    }

    fn has_time(&self) -> bool {
        self.began.elapsed() < TIME_LIMIT
    }

    /// The script with the mends so far, and `more`.
    fn script(&self, more: &[Mend]) -> Result<Script, Trouble> {
        let mends: Vec<Mend> = self.mends.iter().flat_map(|(mends, _)| mends).chain(more).cloned().collect();
        Script::new(self.session, &mends, &self.stage).map_err(|error| Trouble::Failed(error.message))
    }

    /// Replays with the teacher's values, and compares the writes.
    fn judged(&mut self, script: &Script) -> Result<Trial, Trouble> {
        let mut trial = self.replay(script, &[])?;
        if trial.miss.is_some() {
            return Ok(trial);
        }
        trial.miss = self.other_write(script, &trial);
        if trial.miss.is_some() {
            // What differs between two replays is a token or a time, whatever it is called.
            let second = self.replay(script, &[])?;
            self.comparer.learn_passing(&self.writes_of(&trial, |_| true), &self.writes_of(&second, |_| true));
            trial.miss = self.other_write(script, &trial);
        }
        Ok(trial)
    }

    fn writes_of(&self, trial: &Trial, is_of_step: impl Fn(Option<usize>) -> bool) -> Vec<PageRequest> {
        let app_url = self.stage.settings.app_url.as_deref().unwrap_or_default();
        let sent = trial.sent.iter().filter(|(step, _)| is_of_step(*step)).map(|(_, request)| request);
        sent.filter(|request| request.may_write() && request.goes_to_site_of(app_url)).cloned().collect()
    }

    /// The first write of a replay that is not the demonstration's.
    fn other_write(&self, script: &Script, trial: &Trial) -> Option<Miss> {
        let mut writes = self.writes_of(trial, |step| step.is_some());
        // A replay waits for the timers that typing sets, so it may check or save a draft where the teacher went on.
        let is_typing =
            |step: Option<usize>| step.is_some_and(|at| !script.plan.steps[at].step.action.values().is_empty());
        let drafts = self.writes_of(trial, is_typing);
        writes.retain(|write| !(write.held_back && drafts.contains(write)));
        let differences = self.comparer.differences(&script.plan, &self.session.sent_earlier, &writes);
        let difference = differences.into_iter().next()?;
        let held_in =
            || trial.sent.iter().find(|(_, it)| it.held_back && writes.contains(it)).and_then(|(step, _)| *step);
        Some(Miss {
            step: difference.step.or_else(held_in),
            kind: MissKind::Write,
            in_words: difference.in_words,
            awaited: Vec::new(),
            unwritten: difference.value,
        })
    }

    /// The script with a candidate for the step `at`, unless it is the same script, or nothing could prove it right.
    fn script_if_worth_trying(
        &self,
        script: &Script,
        at: usize,
        candidate: &[Mend],
    ) -> Result<Option<Script>, Trouble> {
        let is_known = self.mends.iter().any(|(accepted, _)| accepted == candidate);
        let Some(mended) = self.script(candidate).ok().filter(|_| !is_known && self.has_time()) else {
            return Ok(None);
        };
        self.stage.cancel.check()?;
        let is_same = mended.compiled.skill.document().to_string() == script.compiled.skill.document().to_string();
        let step = &script.plan.steps[at];
        let is_hover = matches!(step.step.action, RecordedAction::Hover { .. });
        let is_weaker = mended.compiled.is_success_weak && !script.compiled.is_success_weak;
        let asks_less = is_weaker || (candidate.iter().any(Mend::asks_less) && !is_hover && !step.key.prepares);
        // The messages on a socket are compared only by a `sends`. All writes vouch for `[success]`.
        let is_of_success = at + 1 == script.plan.steps.len() && !candidate.iter().any(Mend::asks_less);
        let is_compared = |other: &PlannedStep| {
            (is_of_success || other.key.entry >= step.key.entry) && (other.step.wrote || !other.step.sends.is_empty())
        };
        let has_proof = mended.plan.steps.iter().any(is_compared);
        Ok((!is_same && (has_proof || !asks_less)).then_some(mended))
    }

    /// Takes the first candidate that gets a replay past its miss, or else the one that gets it furthest.
    fn mend(&mut self, script: &Script, trial: &Trial, miss: &Miss) -> Result<Option<(Script, Trial)>, Trouble> {
        let Some(at) = miss.step else { return Ok(None) };
        let (mut best, mut furthest) = (None, progress(script, Some(miss)));
        let mut tried = Vec::new();
        for candidate in self.candidates(script, trial, miss)? {
            let Some(mended) = self.script_if_worth_trying(script, at, &candidate)? else { continue };
            let text = mended.compiled.skill.document().to_string();
            if tried.contains(&text) {
                continue;
            }
            tried.push(text);
            let next = self.judged(&mended)?;
            if has_strayed(&candidate, &mended, &next) || self.loses_a_request(script, at, &candidate, &next) {
                continue;
            }
            let reached = progress(&mended, next.miss.as_ref());
            let is_past = is_past(script, miss, &mended, &next);
            if reached > furthest {
                (best, furthest) = (Some((candidate, mended, next)), reached);
            }
            if is_past {
                break;
            }
        }
        let Some((candidate, mended, next)) = best else { return Ok(None) };
        self.accept(script, at, candidate);
        Ok(Some((mended, next)))
    }

    /// Whether a candidate does without the step `at`, and its trial without something that this step had asked the app
    /// for. Even a `GET` may write.
    fn loses_a_request(&self, script: &Script, at: usize, candidate: &[Mend], trial: &Trial) -> bool {
        let step = &script.plan.steps[at];
        let skips = candidate.iter().any(|mend| matches!(mend, Mend::Change(_, Change::Optional | Change::LeaveOut)));
        if !skips || step.key.prepares || step.step.action.only_goes() || step.step.action.name() == "hover" {
            return false;
        }
        let asked: Vec<Shape> = trial.sent.iter().map(|(_, request)| self.comparer.shape_of(request)).collect();
        let app_url = self.stage.settings.app_url.as_deref().unwrap_or_default();
        let time = script.time_of(at);
        let own =
            self.traffic.exchanges.iter().filter(|exchange| time.contains(&exchange.began) && !exchange.is_asset());
        let mut requests = own.map(|exchange| &exchange.request).filter(|request| request.goes_to_site_of(app_url));
        requests.any(|request| !asked.contains(&self.comparer.shape_of(request)))
    }

    fn accept(&mut self, script: &Script, at: usize, candidate: Candidate) {
        let what: Vec<String> = candidate.iter().map(ToString::to_string).collect();
        let in_words = format!("{}: {}", script.plan.trajectory.steps[at], what.join(", and "));
        self.mends.push((candidate, in_words));
    }

    /// Gives a longer timeout to each step that the page or the app was slow over. An answer may be awaited by its own
    /// step or by the next.
    fn give_time(&mut self, script: &Script, trial: &Trial) {
        for (at, step) in script.plan.steps.iter().enumerate() {
            let before = script.plan.steps[..at].iter().rposition(|earlier| !earlier.key.prepares);
            let waited = trial.waited[at].max(before.map_or(Duration::ZERO, |before| trial.waited[before]));
            let needed = trial.took[at] + waited;
            if needed > DEFAULT_TIMEOUT / 2 && step.step.action.name() != "run" {
                let timeout = Duration::from_secs((needed * TIMEOUT_FACTOR).as_secs().next_multiple_of(5));
                self.accept(script, at, vec![Mend::Change(step.key, Change::Timeout(timeout))]);
            }
        }
    }

    /// The pointer passes over much on its way. Gives the trial of the steps that are left.
    fn leave_out_hovers(&mut self, mut trial: Trial) -> Result<Trial, Trouble> {
        let is_hover = |action: &RecordedAction| matches!(action, RecordedAction::Hover { .. });
        let steps = self.script(&[])?.plan.steps;
        for key in
            steps.iter().filter(|step| is_hover(&step.step.action) && step.key.element.is_some()).map(|it| it.key)
        {
            let script = self.script(&[])?;
            let Some(at) = script.plan.steps.iter().position(|step| step.key == key) else { continue };
            let candidate = vec![Mend::Change(key, Change::LeaveOut)];
            let Some(without) = self.script_if_worth_trying(&script, at, &candidate)? else { continue };
            let next = self.judged(&without)?;
            if next.miss.is_none() {
                self.accept(&script, at, candidate);
                trial = next;
            }
        }
        Ok(trial)
    }
}

/// A rehearsal in which the steps ahead of the place `end` have held.
fn up_to(script: &Script, end: usize) -> Rehearsed {
    let steps = &script.plan.steps;
    let commands: Vec<usize> = (0..end).filter(|at| steps[*at].step.action.name() == "run").collect();
    let numbers: Vec<String> = commands.iter().map(|at| script.compiled.step_numbers[*at].to_string()).collect();
    let left_out = match &numbers[..] {
        [] => Vec::new(),
        [only] => vec![format!("step {only} is a command, which is not run again")],
        several => vec![format!("steps {} are commands, which are not run again", several.join(", "))],
    };
    Rehearsed { held: end - commands.len(), steps: steps.len(), left_out, ..Rehearsed::default() }
}

fn failed(script: &Script, trial: &Trial) -> Rehearsed {
    let Some(miss) = &trial.miss else { return up_to(script, script.plan.steps.len()) };
    let mut rehearsed = up_to(script, miss.step.unwrap_or_default());
    let place = match miss.step {
        _ if miss.kind == MissKind::Success => "[success]".into(),
        Some(at) => script.name_of(at),
        None if miss.kind == MissKind::Write => "the skill".into(),
        None => "a step that was replayed before the demonstration".into(),
    };
    match &trial.gap {
        Some(gap) if miss.kind != MissKind::Write => {
            rehearsed.left_out.push(format!("from {place} on: {gap}\nwithout that, it fails: {}", miss.in_words));
        }
        _ => {
            let held = trial
                .strays
                .iter()
                .find(|(step, it)| !it.is_answered && it.is_decisive() && step.map(|at| at + 1) >= miss.step);
            let asked = held
                .map(|(_, it)| format!("\nthe page asked for {}, which the demonstration had not", it.request.route()));
            rehearsed.failure = Some(format!("{place}: {}{}", miss.in_words, asked.unwrap_or_default()));
        }
    }
    rehearsed
}
