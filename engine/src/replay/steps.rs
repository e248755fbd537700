//! The loop over a skill's steps.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use super::faults::Faults;
use super::find::outline;
use super::form::Form;
use super::injector::Injector;
use super::look_ahead::LookAhead;
use super::sends::Sender;
use super::stubs::StubsInForce;
use super::whenever::Interruptions;
use super::{
    ActionKind, AnyStep, Cause, Lacking, LastAnswer, Outcome, Reason, ReplayPlan, Replayed, Status, StepHooks,
    StepRecord, Stop, Waits,
};
use crate::computer::{Element, Handle, View};
use crate::risk::GuessLimits;
use crate::source::Written;
use crate::terms::{Condition, Target, UsedSuccess};
use crate::{Computer, Trouble, Values};

/// The most steps that one replay runs, in all rounds of its groups.
const MAX_STEPS_RUN: usize = 20_000;

/// A replay under way. An action does its work through the methods that the files beside this one give it.
pub(crate) struct Replay<'a, 'c> {
    pub plan: &'a ReplayPlan<'a>,
    pub computer: &'c mut Computer,
    pub(super) hooks: &'c mut dyn StepHooks,
    /// The inputs and vars, with the values that steps have read.
    pub values: Values,
    pub current: CurrentStep,
    /// One for each time that a step has begun.
    pub records: Vec<StepRecord>,
    /// For each step of the skill, as far as they have begun: the place among those of its latest.
    pub(super) latest_records: Vec<usize>,
    /// Likewise, the element that it acted on then.
    pub(super) elements: Vec<Option<Element>>,
    /// The position of the step that began last.
    last_begun: usize,
    /// Whether any step has found an element.
    pub(super) has_acted: bool,
    /// The round of each loop that is running, in words, outermost first.
    pub(super) rounds: Vec<String>,
    pub(super) stubs: Option<Arc<StubsInForce>>,
    pub(super) interruptions: Interruptions,
    pub(super) injector: Injector<'a>,
    pub(super) faults: Faults,
    pub(super) look_ahead: Option<LookAhead>,
    /// When the page last changed, was last acted on, or still lacked a target.
    pub(super) changed_at: Duration,
    pub form: Form,
    pub(super) senders: Vec<Sender>,
    /// What the previous step clicked.
    pub last_clicked: Option<Handle>,
    /// The steps before this one are skipped, because a `when` did not hold.
    skipped_until: usize,
    /// How many `used_successes` of the last of those steps are skipped with it.
    skipped_successes: usize,
    /// What lies behind the failure.
    pub reason: Option<Reason>,
    pub(super) lacking: Option<Lacking>,
    /// How the server had answered, as of the latest look.
    pub(super) last_answer: LastAnswer,
    /// Whether the latest look ended its wait ahead of the timeout, as a hook had asked.
    pub(super) ran_out_of_patience: bool,
    /// The elements that the failure names.
    pub(super) near_misses: Vec<Handle>,
    pub(super) decoy_touched: bool,
    /// Whether the look that found `[success]` also showed that no request of the case is open.
    pub(super) writes_ended: bool,
    /// Whether a debugger has said that it is to end.
    pub(super) has_quit: bool,
    /// Whether one has said that the next step is to be left out.
    pub(super) skips_next: bool,
}

/// What is known of the step that is running. While `[success]` is judged, that is still the last one.
#[derive(Default)]
pub(crate) struct CurrentStep {
    /// Its place in the skill, from 0.
    pub at: usize,
    pub timeout: Duration,
    /// How long its waits go on while the page is at rest, if less than the timeout.
    pub(super) patience: Option<Duration>,
    /// What it may not do, if it is a guess.
    pub(super) limits: Option<Arc<dyn GuessLimits>>,
    /// Whether the page has been told how to answer its dialogs.
    pub(super) answers_given: bool,
    /// Whether it has failed because its own target is not there.
    pub target_missing: bool,
    /// Whether one of its waits has lasted the whole timeout.
    pub(super) waited_out: bool,
    /// Whether the page of its latest look was sent with a status of 400 or above.
    pub(super) is_on_error_page: bool,
    pub waits: Waits,
    /// What the recovery hook gave in place of its target.
    pub(super) recovered: Option<Target>,
}

impl<'a, 'c> Replay<'a, 'c> {
    pub fn new(
        plan: &'a ReplayPlan<'a>,
        values: &Values,
        computer: &'c mut Computer,
        hooks: &'c mut dyn StepHooks,
    ) -> Self {
        Self {
            plan,
            computer,
            hooks,
            values: values.clone(),
            current: CurrentStep::default(),
            records: Vec::new(),
            latest_records: Vec::new(),
            elements: Vec::new(),
            last_begun: 0,
            has_acted: false,
            rounds: Vec::new(),
            stubs: None,
            interruptions: Interruptions::default(),
            injector: Injector::new(plan.drift),
            faults: Faults::default(),
            look_ahead: None,
            changed_at: Duration::ZERO,
            form: Form::default(),
            senders: Vec::new(),
            last_clicked: None,
            skipped_until: 0,
            skipped_successes: 0,
            reason: None,
            lacking: None,
            last_answer: LastAnswer::default(),
            ran_out_of_patience: false,
            near_misses: Vec::new(),
            decoy_touched: false,
            writes_ended: false,
            has_quit: false,
            skips_next: false,
        }
    }

    pub fn run(mut self) -> Replayed {
        self.computer.page.inspecting().use_test_id(self.plan.test_id);
        let begun = self.begin_stubs().map_err(Stop::from);
        let ending = begun.and_then(|()| self.run_to_the_end());
        if ending.is_err() && self.ran_out_of_patience {
            self.reason.get_or_insert(Reason::OutOfPatience);
        }
        let last_answer = self.last_answer;
        let ending = self.finish(ending);
        self.drop_faults();
        let outcome = Outcome {
            ending,
            last_element: self.last_element(),
            stubs: self.stub_uses(),
            were_repeats_refused: self.faults.were_repeats_refused,
            steps: self.records,
            elements: self.elements,
            values: self.values,
            near_misses: self.near_misses,
            decoy_touched: self.decoy_touched,
        };
        Replayed { outcome, reason: self.reason, lacking: self.lacking, last_answer }
    }

    fn run_to_the_end(&mut self) -> Result<(), Stop> {
        let mut next = 0;
        loop {
            self.run_steps(next, None)?;
            next = self.plan.steps.len();
            let ending = self.judge_success();
            if !self.pause_at_the_end(&ending) {
                return ending;
            }
        }
    }

    /// Runs the steps of the skill, or of the `group` at that position, from `at` on. Those of an inner group are left
    /// to that.
    pub(super) fn run_steps(&mut self, mut at: usize, group: Option<usize>) -> Result<(), Stop> {
        while at < self.end_of_steps(group) {
            if self.pause_before(at, group)? {
                self.until_it_holds(at, group, |replay| replay.run_and_record(at))?;
                self.until_it_holds(at, group, Self::judge_used_successes)?;
            }
            // A debugger may have taken the step away.
            if at < self.end_of_steps(group) {
                at = self.end_of(at);
            }
        }
        Ok(())
    }

    fn run_and_record(&mut self, at: usize) -> Result<(), Stop> {
        self.begin_faults(at)?;
        let started = self.now();
        self.begin_record(at)?;
        self.hooks.step_begins(at, &self.values, self.computer.page.as_mut());
        let depth = self.rounds.len();

        let ending = self.run_step(at, None).or_else(|stop| self.after_failure(at, stop));

        if ending.is_err() && self.current.is_on_error_page {
            self.reason.get_or_insert(Reason::ErrorPage);
        }
        if ending.is_err() && self.current.waited_out {
            self.reason.get_or_insert(Reason::WaitedOut);
        }
        let took = self.now() - started;
        let record = &mut self.records[self.latest_records[at]];
        record.duration_ms = took.as_millis().try_into().unwrap_or(u64::MAX);
        record.waits = std::mem::take(&mut self.current.waits).if_long();
        match &ending {
            Err(Stop::Failed(_)) => record.status = Status::Failed,
            Err(Stop::Trouble(_)) => record.status = Status::Error,
            Ok(()) => {}
        }
        self.hooks.step_ended(at, record, self.computer.page.as_mut());
        self.rounds.truncate(depth);
        ending.map_err(|stop| self.blame(at, stop))
    }

    /// The position behind the last step of a group, or else of the skill.
    pub(super) fn end_of_steps(&self, group: Option<usize>) -> usize {
        group.map_or(self.plan.steps.len(), |at| self.end_of(at))
    }

    /// The position behind the step at `at` and its own steps.
    pub(super) fn end_of(&self, at: usize) -> usize {
        at + 1 + self.plan.steps[at].action.own_steps()
    }

    fn last_element(&self) -> Option<Handle> {
        Some(self.elements.get(self.last_begun)?.as_ref()?.handle)
    }

    pub(super) fn round_in_words(&self) -> Option<String> {
        (!self.rounds.is_empty()).then(|| self.rounds.join("; "))
    }

    fn begin_record(&mut self, at: usize) -> Result<(), Trouble> {
        let (step, index) = (self.plan.steps[at], self.records.len());
        if index == MAX_STEPS_RUN {
            return Err(Trouble::Failed(format!(
                "a replay runs at most {MAX_STEPS_RUN} steps, in all rounds together"
            )));
        }
        self.records.push(StepRecord {
            number: (step.number != (index + 1).to_string()).then(|| step.number.clone()),
            round: self.round_in_words(),
            action: step.action.name().into(),
            id: step.id.clone(),
            subject: step.action.subject(&self.values),
            ..StepRecord::default()
        });
        let previous = self.last_element();
        if let Some(tracing) = self.computer.page.tracing() {
            tracing.step_begins(previous);
        }
        let begun = self.elements.len().max(at + 1);
        self.elements.resize(begun, None);
        self.latest_records.resize(begun, index);
        (self.elements[at], self.latest_records[at], self.last_begun) = (None, index, at);
        Ok(())
    }

    /// Does the step at `at`, on its own target or on a `recovered` one, and verifies its effect.
    fn run_step(&mut self, at: usize, recovered: Option<Target>) -> Result<(), Stop> {
        let step = self.plan.steps[at];
        self.current = CurrentStep {
            at,
            timeout: step.timeout.unwrap_or(self.plan.timeout),
            patience: self.hooks.patience(at),
            limits: self.hooks.limits(at, &self.values, recovered.is_some()),
            recovered,
            ..CurrentStep::default()
        };
        if self.plan.uses_page {
            self.computer.page.begin_step(None, step.download.is_some())?;
        }
        let is_left_out = std::mem::take(&mut self.skips_next);
        if !self.should_run()? || is_left_out {
            if step.is_refused && !is_left_out {
                return Err(Cause::NoEffect.because("a `when` skipped this step, so the app had nothing to refuse"));
            }
            self.record().status = Status::Skipped;
            return Ok(());
        }
        if !self.hooks.permits(at, &self.values) {
            self.reason = Some(Reason::RedLine);
            return Err(Cause::CommandFailed.because(format!("`{}` was held back", step.action.subject(&self.values))));
        }
        // A step with a target gives its answers when it has found that.
        if step.action.target().is_none() {
            self.look_ahead = None;
            self.give_answers()?;
        }
        self.forget_focus_ahead();
        self.begin_sending()?;
        let proof = step.action.replay(self)?;
        self.verify(proof)
    }

    /// Judges the step's `when`, and that of the `use` which brought it in.
    fn should_run(&mut self) -> Result<bool, Stop> {
        if self.current.at < self.skipped_until {
            return Ok(false);
        }
        for when in &self.step().when {
            if self.holds_when_settled(&when.condition)? != when.must_hold {
                self.skipped_until = self.end_of(self.current.at).max(self.current.at + when.steps);
                self.skipped_successes = when.successes;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What a `when` has skipped in one round says nothing of the next, or of the group itself.
    pub(super) fn forget_skipping(&mut self) {
        self.skipped_until = 0;
    }

    /// Skips or recovers a step whose target is missing, or else adds to its failure what the page has instead.
    fn after_failure(&mut self, at: usize, stop: Stop) -> Result<(), Stop> {
        let Stop::Failed(failure) = &stop else { return Err(stop) };
        // A step of this group has failed, and all this was done for it.
        if self.current.at != at {
            return Err(stop);
        }
        // Something may have turned up, and taken the focus. A field can be filled twice, as nothing else can be done.
        let was_filling = self.step().action.kind() == ActionKind::Fill && failure.cause == Cause::NoEffect;
        if was_filling && failure.step.is_none() && !self.step().has_expectations() && self.dismiss_any()? {
            self.record().retried = true;
            return self.run_step(at, None);
        }
        if failure.cause == Cause::TargetAmbiguous {
            return Err(self.tell_apart(stop)?);
        }
        let is_own_failure = failure.step.is_none();
        if !(is_own_failure && self.current.target_missing) {
            return Err(stop);
        }
        self.forget_sending();
        let step = self.step();
        if step.optional {
            self.record().status = Status::Skipped;
            return Ok(());
        }
        let outline = outline(self.computer.page.as_mut(), self.current.timeout)?;
        let stop = self.with_near_misses(stop, &outline)?;
        let Some(target) = self.hooks.recover(self.current.at, &self.values, &outline) else { return Err(stop) };
        self.record().recovered = Some(target.describe(&self.values));
        self.run_step(self.current.at, Some(target))
    }

    fn judge_success(&mut self) -> Result<(), Stop> {
        let Some(success) = self.plan.success else { return Ok(()) };
        let view = self.wait_for_success(success, None)?;
        self.writes_ended = !view.activity.writing;
        Ok(())
    }

    /// Judges the `[success]` of each used skill that ends with the current step, unless its `use` was skipped.
    fn judge_used_successes(&mut self) -> Result<(), Stop> {
        let successes = &self.step().used_successes;
        let skipped = match self.end_of(self.current.at).cmp(&self.skipped_until) {
            Ordering::Less => successes.len(),
            Ordering::Equal => self.skipped_successes,
            Ordering::Greater => 0,
        };
        for used in successes.iter().skip(skipped) {
            self.wait_for_success(&used.condition, Some(used))?;
        }
        Ok(())
    }

    /// Waits for the `[success]` of the skill, or of one that it has `used`.
    fn wait_for_success(&mut self, success: &Written<Condition>, used: Option<&UsedSuccess>) -> Result<View, Stop> {
        let patience = self.hooks.patience(if used.is_none() { self.plan.steps.len() } else { self.current.at });
        self.current =
            CurrentStep { at: self.current.at, timeout: self.plan.timeout, patience, ..CurrentStep::default() };
        self.computer.page.begin_step(None, false)?;
        match self.wait_for(success, Cause::SuccessUnmet) {
            Ok(view) => Ok(view),
            Err(Stop::Failed(mut failure)) if failure.cause == Cause::SuccessUnmet => {
                failure.place = Some(success.span.place());
                failure.round = self.round_in_words();
                if let Some(UsedSuccess { skill, used_at, .. }) = used {
                    failure.message += &format!("; this is the [success] of `{skill}`, used at {}", used_at.place());
                }
                Err(Stop::Failed(failure))
            }
            Err(stop) => Err(self.blame(self.current.at, stop)),
        }
    }

    /// Lets the case's requests end, so that truth can be read, and makes sure that every drift took place.
    fn finish(&mut self, ending: Result<(), Stop>) -> Result<(), Stop> {
        if matches!(ending, Err(Stop::Trouble(_))) {
            return ending;
        }
        if self.plan.uses_page && !self.writes_ended {
            self.let_writes_end()?;
        }
        let ending = ending.and_then(|()| self.count_again());
        self.end_faults()?;
        let unapplied = self.injector.unapplied(&self.values).or_else(|| self.unapplied_fault());
        let Some(mut message) = unapplied else { return ending };
        if let Err(Stop::Failed(failure)) = ending {
            message += &format!("\nthe replay ended at {}: {}", failure.headline(), failure.message);
        }
        Err(Trouble::Failed(message).into())
    }

    /// Gives a failure that has no step yet to the step at `at`.
    pub(super) fn blame(&self, at: usize, stop: Stop) -> Stop {
        self.blame_in_round(at, self.latest_records[at], stop)
    }

    /// Likewise, for the time that it ran as the one with this place among the records.
    pub(super) fn blame_in_round(&self, at: usize, record: usize, mut stop: Stop) -> Stop {
        if let Stop::Failed(failure) = &mut stop
            && failure.step.is_none()
            && failure.cause != Cause::SuccessUnmet
        {
            let step = self.plan.steps[at];
            failure.step = Some(step.outermost_number());
            failure.inner_step = step.inner_number();
            failure.round.clone_from(&self.records[record].round);
            failure.step_id.clone_from(&step.id);
            failure.place = Some(step.span.place());
        }
        stop
    }

    /// The step that is running.
    pub fn step(&self) -> &'a AnyStep {
        self.plan.steps[self.current.at]
    }

    /// What the step after that one does, if there is one.
    pub fn next_action(&self) -> Option<ActionKind> {
        let mut later = self.plan.steps[self.current.at + 1..].iter();
        later.find(|step| step.action.own_steps() == 0).map(|step| step.action.kind())
    }

    /// What the report says of the step that is running.
    pub fn record(&mut self) -> &mut StepRecord {
        &mut self.records[self.latest_records[self.current.at]]
    }

    /// Notes decoration that the step has tolerated. The first note stands.
    pub fn note_drift(&mut self, drift: Option<String>) {
        if self.record().drift.is_none() {
            self.record().drift = drift;
        }
    }

    pub fn now(&self) -> Duration {
        self.computer.machine.now()
    }
}
