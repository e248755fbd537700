//! Starts the replay loop on a skill. Other crates name these items as `replay::…`.

use std::sync::Arc;
use std::time::Duration;

use crate::computer::{BrowserSettings, Busy, Element};
use crate::model::{Drift, Skill, Step, Stub, Target, Whenever, WriteFault};
use crate::replay::{
    AnyStep, DEFAULT_TIMEOUT, Guest, Host, LoginSigns, NewSteps, Pause, Replay, ReplayPlan, Replayed, Resume, Sessions,
    StepHooks, StepRecord, Stop, Visit,
};
use crate::risk::GuessLimits;
use crate::{Computer, Page, Trouble, Values};

/// What to replay.
#[derive(Clone, Copy)]
pub struct Replayer<'a> {
    /// The steps.
    pub skill: &'a Skill,
    /// Every input and var.
    pub values: &'a Values,
    /// What relative addresses are relative to.
    pub app_url: Option<&'a str>,
    /// The same for a `request`, where the machine knows the app by another address than the browser does.
    pub app_url_on_machine: Option<&'a str>,
    /// Its `headers`, `basic_auth` and `insecure_tls` go with each `request` to the app.
    pub browser: Option<&'a BrowserSettings>,
    /// What `session` steps may go over to.
    pub sessions: &'a Sessions,
    /// The time for each step to find its target, and again to show its effect.
    pub timeout: Duration,
    /// What to inject into the page.
    pub drift: &'a [Drift],
    /// What becomes of the writes of some steps.
    pub faults: &'a [WriteFault],
    /// The attribute that holds test ids, where it is none of the usual ones.
    pub test_id: Option<&'a str>,
    /// What answers in place of a server. The first that fits a request does.
    pub stubs: &'a [Stub],
    /// What is dismissed at any step, beside what the skill names.
    pub whenever: &'a [Whenever],
}

impl<'a> Replayer<'a> {
    /// One with the default timeout and no drift.
    pub fn new(skill: &'a Skill, values: &'a Values, app_url: Option<&'a str>) -> Self {
        Self {
            skill,
            values,
            app_url,
            app_url_on_machine: None,
            browser: None,
            sessions: Sessions::NONE,
            timeout: DEFAULT_TIMEOUT,
            drift: &[],
            faults: &[],
            test_id: None,
            stubs: &[],
            whenever: &[],
        }
    }

    /// Replays on a computer whose page has been reset, calling `hooks` on the way.
    pub fn replay(self, computer: &mut Computer, hooks: &mut dyn ReplayHooks) -> Replayed {
        let mut hooks = HooksOnSkill { skill: self.skill, hooks };
        self.with_plan(|plan| Replay::new(plan, self.values, computer, &mut hooks).run())
    }

    /// Replays a skill that only opens a page, in a browser that is lent, and then leaves that to `guest`.
    pub fn hand_over(self, computer: &mut Computer, guest: &mut dyn Guest) -> Result<Visit, Stop> {
        let mut hooks = HooksOnSkill { skill: self.skill, hooks: &mut NoHooks };
        self.with_plan(|plan| Replay::new(plan, self.values, computer, &mut hooks).hand_over(guest))
    }

    /// Does the steps of a skill for a guest, with the values and the drift of its case.
    pub fn replay_for_guest(self, host: &mut Host<'_>) -> Result<(), Stop> {
        let mut hooks = HooksOnSkill { skill: self.skill, hooks: &mut NoHooks };
        let replayer = Replayer { drift: host.drift, ..self };
        replayer
            .with_plan(|plan| Replay::new(plan, host.values, host.computer, &mut hooks).run_for_guest(host.progress))
    }

    /// For a skill that logs in: loads `url`, and gives what it shows of that login. No step is replayed.
    pub fn login_signs(self, computer: &mut Computer, url: &str) -> Result<Option<LoginSigns>, Trouble> {
        let mut hooks = HooksOnSkill { skill: self.skill, hooks: &mut NoHooks };
        self.with_plan(|plan| Replay::new(plan, self.values, computer, &mut hooks).login_signs(url))
    }

    /// After a replay: waits for the timers that its actions have set, such as that of an autosave, and for what comes
    /// of them. Says whether there was one.
    pub fn let_timers_run(self, computer: &mut Computer) -> Result<bool, Trouble> {
        if !self.skill.uses_page() {
            return Ok(false);
        }
        let mut hooks = HooksOnSkill { skill: self.skill, hooks: &mut NoHooks };
        self.with_plan(|plan| Replay::new(plan, self.values, computer, &mut hooks).let_timers_run())
    }

    fn with_plan<T>(self, work: impl FnOnce(&ReplayPlan<'_>) -> T) -> T {
        work(&ReplayPlan {
            steps: self.skill.steps.iter().map(|step| step as &AnyStep).collect(),
            success: self.skill.success.as_ref(),
            uses_page: self.skill.uses_page(),
            secrets: &|values| self.skill.secrets(values),
            app_url: self.app_url,
            app_url_on_machine: self.app_url_on_machine.or(self.app_url),
            browser: self.browser,
            sessions: self.sessions,
            timeout: self.timeout,
            drift: self.drift,
            faults: self.faults,
            test_id: self.test_id,
            stubs: self.stubs,
            whenever: self.skill.whenever.iter().chain(self.whenever).map(|whenever| &whenever.click).collect(),
            own_whenever: self.skill.whenever.len(),
        })
    }
}

/// Where a caller can take part in a replay.
///
/// The `number` of a step is its place in [`Skill::steps`], from 1. A step in a group is told of in each round.
pub trait ReplayHooks {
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

    /// Asked before each step, at a failure and at the end. Only a debugger answers.
    fn pause(&mut self, _pause: Pause<'_>) -> Option<Resume<&'static Skill>> {
        None
    }

    /// Whether step `number` may act. One that may not fails.
    fn permits(&mut self, _number: usize, _values: &Values) -> bool {
        true
    }

    /// How long the page may stay at rest before a wait of step `number` gives up, if less than its timeout.
    /// `[success]` has the number after that of the last step.
    fn patience(&mut self, _number: usize) -> Option<Duration> {
        None
    }

    /// Told of each step before it begins.
    fn step_begins(&mut self, _number: usize, _values: &Values, _page: &mut dyn Page) {}

    /// Told once a wait of a step has grown long, with what it waits for and why it does not give up.
    fn still_waiting(&mut self, _number: usize, _awaited: &str, _busy: &Busy) {}

    /// Told of the element that a step has found, before anything is done to it. It may be told more than once.
    fn target_found(&mut self, _number: usize, _element: &Element, _page: &mut dyn Page) {}

    /// Told of each step when it has ended, with its number from 1.
    fn step_ended(&mut self, _number: usize, _record: &mut StepRecord, _page: &mut dyn Page) {}
}

/// For a caller that takes no part.
pub struct NoHooks;

impl ReplayHooks for NoHooks {}

/// Passes the loop's calls on to the caller's hooks, which are shown the skill's own steps.
struct HooksOnSkill<'a> {
    skill: &'a Skill,
    hooks: &'a mut dyn ReplayHooks,
}

impl StepHooks for HooksOnSkill<'_> {
    fn recover(&mut self, at: usize, values: &Values, outline: &[Element]) -> Option<Target> {
        self.hooks.recover(&self.skill.steps[at], values, outline)
    }

    fn limits(&mut self, at: usize, values: &Values, recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        self.hooks.limits(at + 1, values, recovered)
    }

    fn pause(&mut self, pause: Pause<'_>) -> Option<Resume<NewSteps>> {
        Some(match self.hooks.pause(pause)? {
            Resume::Go => Resume::Go,
            Resume::Skip => Resume::Skip,
            Resume::Quit => Resume::Quit,
            Resume::With(skill) => {
                self.skill = skill;
                Resume::With(NewSteps {
                    steps: skill.steps.iter().map(|step| step as &AnyStep).collect(),
                    success: skill.success.as_ref(),
                    uses_page: skill.uses_page(),
                    whenever: skill.whenever.iter().map(|whenever| &whenever.click).collect(),
                })
            }
        })
    }

    fn permits(&mut self, at: usize, values: &Values) -> bool {
        self.hooks.permits(at + 1, values)
    }

    fn patience(&mut self, at: usize) -> Option<Duration> {
        self.hooks.patience(at + 1)
    }

    fn step_begins(&mut self, at: usize, values: &Values, page: &mut dyn Page) {
        self.hooks.step_begins(at + 1, values, page);
    }

    fn still_waiting(&mut self, at: usize, awaited: &str, busy: &Busy) {
        self.hooks.still_waiting(at + 1, awaited, busy);
    }

    fn target_found(&mut self, at: usize, element: &Element, page: &mut dyn Page) {
        self.hooks.target_found(at + 1, element, page);
    }

    fn step_ended(&mut self, at: usize, record: &mut StepRecord, page: &mut dyn Page) {
        self.hooks.step_ended(at + 1, record, page);
    }
}
