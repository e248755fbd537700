//! The replay loop: find the one element that a step means, act on it once, and verify the effect.

mod choices;
mod commands;
mod conditions;
mod fields;
mod find;
mod gestures;
mod injector;
mod outcome;
mod watch;

pub use commands::resolve_url;
pub use find::outline;
pub use outcome::{Cause, Failure, Outcome, Status, StepRecord, Stop};

use std::sync::Arc;
use std::time::Duration;

use crate::computer::{Act, Acted, Answer, DialogAnswers, Element, Handle};
use crate::drift::Drift;
use crate::risk::GuessLimits;
use crate::skill::{Action, Dialog, Step, Target};
use crate::{Computer, Page, Skill, Trouble, Values};
use injector::Injector;

/// The time that a step has unless its skill, case or suite gives another.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// What to replay.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The steps.
    pub skill: &'a Skill,
    /// Every input and var.
    pub values: &'a Values,
    /// What relative addresses are relative to.
    pub app_url: Option<&'a str>,
    /// The time for each step to find its target, and again to show its effect.
    pub timeout: Duration,
    /// What to inject into the page.
    pub drift: &'a [Drift],
}

impl<'a> Plan<'a> {
    /// A plan with the default timeout and no drift.
    pub fn new(skill: &'a Skill, values: &'a Values, app_url: Option<&'a str>) -> Self {
        Self { skill, values, app_url, timeout: DEFAULT_TIMEOUT, drift: &[] }
    }

    /// Replays on a computer whose page has been reset.
    pub fn replay(self, computer: &mut Computer) -> Outcome {
        self.replay_with(computer, &mut NoHooks)
    }

    /// Like [`Self::replay`], calling `hooks` on the way.
    pub fn replay_with(self, computer: &mut Computer, hooks: &mut dyn Hooks) -> Outcome {
        let mut replay = Replay {
            plan: self,
            computer,
            hooks,
            values: self.values.clone(),
            timeout: self.timeout,
            at: 0,
            steps: Vec::new(),
            elements: Vec::new(),
            injector: Injector::new(self.drift),
            unsent: Vec::new(),
            focused: None,
            clicked: None,
            near_misses: Vec::new(),
            decoy_touched: false,
            drained: false,
            limits: None,
            answers_given: None,
            own_target_missing: false,
        };
        let ending = replay.run();
        let ending = replay.finish(ending);
        let Replay { steps, elements, values, near_misses, decoy_touched, .. } = replay;
        Outcome { ending, steps, elements, values, near_misses, decoy_touched }
    }
}

/// Where a caller can take part in a replay.
pub trait Hooks {
    /// Asked once when a step's target is missing, with the page's elements. A target that it gives is tried instead,
    /// and the step is marked as recovered.
    fn recover(&mut self, _step: &Step, _values: &Values, _outline: &[Element]) -> Option<Target> {
        None
    }

    /// What step `number` of the skill may not do, if it is a guess. `recovered` says that [`Self::recover`] gave it
    /// its target.
    fn limits(&mut self, _number: usize, _values: &Values, _recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        None
    }

    /// Told of each step when it has ended, with its number from 1.
    fn step_ended(&mut self, _number: usize, _record: &mut StepRecord, _page: &mut dyn Page) {}
}

struct NoHooks;

impl Hooks for NoHooks {}

struct Replay<'a, 'c> {
    plan: Plan<'a>,
    computer: &'c mut Computer,
    hooks: &'c mut dyn Hooks,
    values: Values,
    /// The current step's.
    timeout: Duration,
    /// The current step's position; past the last one while `[success]` is judged.
    at: usize,
    steps: Vec<StepRecord>,
    elements: Vec<Option<Element>>,
    injector: Injector<'a>,
    /// The steps that set a control since the last click or key.
    unsent: Vec<usize>,
    /// A filled field that still has the focus, although a script waits for it to lose it.
    focused: Option<Handle>,
    /// What the previous step clicked.
    clicked: Option<Handle>,
    near_misses: Vec<Handle>,
    decoy_touched: bool,
    /// Whether the last look showed that no request of the case is open, with nothing done since.
    drained: bool,
    /// What the current step may not do, if it is a guess.
    limits: Option<Arc<dyn GuessLimits>>,
    /// How many dialogs the page may answer for the current step, once that has begun to act.
    answers_given: Option<usize>,
    /// Whether the current step has failed because its own target is not there.
    own_target_missing: bool,
}

impl Replay<'_, '_> {
    fn run(&mut self) -> Result<(), Stop> {
        let skill = self.plan.skill;
        for (at, step) in skill.steps.iter().enumerate() {
            let started = self.now();
            self.at = at;
            self.timeout = step.timeout.unwrap_or(self.plan.timeout);
            let (action, subject) = (step.action.name().into(), step.action.subject(&self.values));
            self.steps.push(StepRecord { action, id: step.id.clone(), subject, ..StepRecord::default() });
            self.elements.push(None);
            let done = self.step(step).or_else(|stop| self.excuse(step, stop));
            let took = self.now() - started;
            let record = &mut self.steps[at];
            record.duration_ms = took.as_millis().try_into().unwrap_or(u64::MAX);
            match &done {
                Err(Stop::Failed(_)) => record.status = Status::Failed,
                Err(Stop::Trouble(_)) => record.status = Status::Error,
                Ok(()) => {}
            }
            self.hooks.step_ended(at + 1, record, self.computer.page.as_mut());
            done.map_err(|stop| self.blame(at, stop))?;
        }
        let Some(success) = &skill.success else { return Ok(()) };
        self.timeout = self.plan.timeout;
        self.answers_given = None;
        self.computer.page.begin_step(None, false)?;
        self.wait_for(success, Cause::SuccessUnmet).map_err(|stop| match stop {
            Stop::Failed(mut failure) if failure.cause == Cause::SuccessUnmet => {
                failure.place = Some(success.span.place());
                Stop::Failed(failure)
            }
            other => self.blame(self.at, other),
        })
    }

    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        let recovered = self.steps[self.at].recovered.is_some();
        self.limits = self.hooks.limits(self.at + 1, &self.values, recovered);
        self.answers_given = None;
        self.own_target_missing = false;
        if self.plan.skill.uses_page() {
            self.computer.page.begin_step(None, step.download.is_some())?;
            if step.action.target().is_none() {
                self.give_answers()?;
            }
        }
        match &step.action {
            Action::Click(target) => return self.gesture(step, target, Act::Click),
            Action::DoubleClick(target) => return self.gesture(step, target, Act::DoubleClick),
            Action::Hover(target) => return self.gesture(step, target, Act::Hover),
            Action::Press { keys, on } => return self.press(step, keys, on.as_ref()),
            Action::Drag { target, to } => return self.drag(step, target, to),
            Action::Goto(url) => self.goto(step, url)?,
            Action::Fill { .. } | Action::Select { .. } | Action::Check { .. } | Action::Upload { .. } => {
                self.set(step)?
            }
            Action::Read { target, into, matches } => self.read(target, into, matches.as_ref())?,
            Action::Wait(condition) => self.wait_for(condition, Cause::NoEffect)?,
            Action::Run { command, exit, stdout, into } => {
                self.command(command, *exit, stdout.as_ref(), into.as_deref())?
            }
        }
        self.clicked = None;
        if step.then.is_some() || step.dialog.is_some() || step.download.is_some() {
            self.verify(step, false)?;
        }
        Ok(())
    }

    /// Tells the page the step's answers. A dialog that opens before the step acts is not the one that they are for.
    fn give_answers(&mut self) -> Result<(), Trouble> {
        let step = &self.plan.skill.steps[self.at];
        if self.answers_given.is_some() || step.dialog.is_none() {
            return Ok(());
        }
        let answer = |dialog: &Dialog| match dialog {
            Dialog::Accept(text) => Answer::Accept(text.as_ref().map(|text| text.render(&self.values))),
            Dialog::Dismiss => Answer::Dismiss,
        };
        let answers = DialogAnswers { answers: step.dialog.iter().map(answer).collect(), limits: self.limits.clone() };
        self.answers_given = Some(answers.answers.len());
        self.computer.page.answer_dialogs(answers, step.download.is_some())
    }

    /// Does `act`, which works `element`, unless the step is a guess and that would cross a red line.
    fn act(&mut self, act: &Act, element: &Element) -> Result<Acted, Stop> {
        if !matches!(act, Act::Fill(..) | Act::Hover(_) | Act::Select(..) | Act::Upload(..)) {
            self.keep_to_limits(element, matches!(act, Act::Press(..)))?;
        }
        self.give_answers()?;
        Ok(self.computer.page.act(act, self.answer_time())?)
    }

    fn keep_to_limits(&mut self, element: &Element, by_key: bool) -> Result<(), Stop> {
        let Some(limits) = &self.limits else { return Ok(()) };
        let hints = self.computer.page.hints(element.handle)?;
        limits.allow_control(element, &hints, by_key).map_err(|line| Cause::TargetBlocked.because(line.to_string()))
    }

    /// Lets a step whose target is missing be skipped, or be tried on the target that the hook gives.
    fn excuse(&mut self, step: &Step, stop: Stop) -> Result<(), Stop> {
        match &stop {
            Stop::Failed(failure) if failure.cause == Cause::TargetAmbiguous => return Err(self.tell_apart(stop)?),
            Stop::Failed(failure) if failure.step.is_none() && self.own_target_missing => {}
            _ => return Err(stop),
        }
        if step.optional {
            self.steps[self.at].status = Status::Skipped;
            return Ok(());
        }
        let outline = outline(self.computer.page.as_mut(), self.timeout)?;
        let stop = self.with_nearest(stop, step.action.target(), &outline);
        let mut guess = step.clone();
        match (self.hooks.recover(step, &self.values, &outline), guess.action.target_mut()) {
            (Some(found), Some(target)) => {
                self.steps[self.at].recovered = Some(found.describe(&self.values));
                *target = found;
                self.step(&guess)
            }
            _ => Err(stop),
        }
    }

    /// Gives a failure that has no step yet to the step at `at`.
    fn blame(&self, at: usize, mut stop: Stop) -> Stop {
        if let Stop::Failed(failure) = &mut stop
            && failure.step.is_none()
        {
            let step = &self.plan.skill.steps[at];
            failure.step = Some(at + 1);
            failure.step_id.clone_from(&step.id);
            failure.place = Some(step.span.place());
        }
        stop
    }

    /// Lets the case's requests end, so that truth can be read, and makes sure that every drift took place.
    fn finish(&mut self, ending: Result<(), Stop>) -> Result<(), Stop> {
        if matches!(ending, Err(Stop::Trouble(_))) {
            return ending;
        }
        if self.plan.skill.uses_page() {
            self.drain()?;
        }
        match self.injector.unapplied(&self.values) {
            Some(message) => Err(Trouble::Failed(match ending {
                Err(Stop::Failed(failure)) => {
                    format!("{message}\nthe replay ended at {}: {}", failure.headline(), failure.message)
                }
                _ => message,
            })
            .into()),
            None => ending,
        }
    }

    fn note_drift(&mut self, drift: Option<String>) {
        let noted = &mut self.steps[self.at].drift;
        *noted = noted.take().or(drift);
    }

    fn now(&self) -> Duration {
        self.computer.machine.now()
    }
}
