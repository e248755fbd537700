//! What the loop is given. Actions call into the loop's helpers, so the loop knows them only by the trait here.

use std::sync::Arc;
use std::time::Duration;

use super::{NewSteps, Pause, Proof, Replay, Resume, Sessions, StepRecord, Stop};
use crate::computer::{BrowserSettings, Busy, Element};
use crate::risk::GuessLimits;
use crate::source::Written;
use crate::terms::{Condition, Drift, StepWith, Stub, Target, WriteFault};
use crate::{Page, Values};

/// A skill, and the settings of its replay. [`super::Replayer`] says what each setting is.
pub(crate) struct ReplayPlan<'a> {
    pub steps: Vec<&'a AnyStep>,
    pub success: Option<&'a Written<Condition>>,
    /// Whether any of it takes a browser.
    pub uses_page: bool,
    /// Gives the skill's secrets, which may be among the values that steps have read.
    pub secrets: &'a dyn Fn(&Values) -> Vec<String>,
    pub app_url: Option<&'a str>,
    pub app_url_on_machine: Option<&'a str>,
    pub browser: Option<&'a BrowserSettings>,
    pub sessions: &'a Sessions,
    pub timeout: Duration,
    pub drift: &'a [Drift],
    pub faults: &'a [WriteFault],
    pub test_id: Option<&'a str>,
    pub stubs: &'a [Stub],
    /// The targets of the skill's `whenever`, and of the suite's.
    pub whenever: Vec<&'a Target>,
    /// How many of those are the skill's.
    pub own_whenever: usize,
}

/// A step, as the loop sees it.
pub(crate) type AnyStep = StepWith<dyn AnyAction>;

/// An action, as the loop sees it.
pub(crate) trait AnyAction {
    /// Its key in a skill file.
    fn name(&self) -> &'static str;

    fn kind(&self) -> ActionKind;

    /// For a group, how many of the steps that follow it are its own.
    fn own_steps(&self) -> usize;

    /// The element that it works on.
    fn target(&self) -> Option<&Target>;

    /// What it works on, in words.
    fn subject(&self, values: &Values) -> String;

    /// The name under which it stores a value for later steps.
    fn stores(&self) -> Option<&str>;

    /// Does it once, and says how it is known to have worked.
    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop>;
}

/// The actions that matter to a field which was filled before them: they send it, need its focus, or leave it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActionKind {
    Click,
    Press,
    Type,
    Fill,
    /// A command or a request.
    Run,
    Other,
}

/// [`super::ReplayHooks`], with each step named by its place in the skill, from 0.
pub(crate) trait StepHooks {
    fn recover(&mut self, at: usize, values: &Values, outline: &[Element]) -> Option<Target>;

    fn limits(&mut self, at: usize, values: &Values, recovered: bool) -> Option<Arc<dyn GuessLimits>>;

    fn pause(&mut self, pause: Pause<'_>) -> Option<Resume<NewSteps>>;
    fn permits(&mut self, at: usize, values: &Values) -> bool;
    fn patience(&mut self, at: usize) -> Option<Duration>;
    fn step_begins(&mut self, at: usize, values: &Values, page: &mut dyn Page);
    fn still_waiting(&mut self, at: usize, awaited: &str, busy: &Busy);
    fn target_found(&mut self, at: usize, element: &Element, page: &mut dyn Page);
    fn step_ended(&mut self, at: usize, record: &mut StepRecord, page: &mut dyn Page);
}
