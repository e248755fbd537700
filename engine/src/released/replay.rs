use std::time::Duration;

use super::drift::Drift;
use super::skill::{Skill, Step, Target};
use crate::computer::Element;
use crate::replay::{DEFAULT_TIMEOUT, Outcome, ReplayHooks, Replayer, StepRecord};
use crate::{Computer, Page, Values, model};

/// What to replay, in the shapes of version 0.1. New code uses [`Replayer`].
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
        let skill = model::Skill::from(self.skill);
        let drift: Vec<model::Drift> = self.drift.iter().map(Into::into).collect();
        let replayer =
            Replayer { timeout: self.timeout, drift: &drift, ..Replayer::new(&skill, self.values, self.app_url) };
        replayer.replay_with(computer, &mut Adapted(hooks)).outcome
    }
}

/// Where a caller can take part in a [`Plan`]. New code uses [`ReplayHooks`].
pub trait Hooks {
    /// Asked once when a step's target is missing, with the page's elements. A target that it gives is tried instead,
    /// and the step is marked as recovered.
    fn recover(&mut self, _step: &Step, _values: &Values, _outline: &[Element]) -> Option<Target> {
        None
    }

    /// Told of each step when it has ended, with its number from 1.
    fn step_ended(&mut self, _number: usize, _record: &mut StepRecord, _page: &mut dyn Page) {}
}

struct NoHooks;

impl Hooks for NoHooks {}

struct Adapted<'a>(&'a mut dyn Hooks);

impl ReplayHooks for Adapted<'_> {
    fn recover(&mut self, step: &model::Step, values: &Values, outline: &[Element]) -> Option<model::Target> {
        let target = self.0.recover(&step.try_into().ok()?, values, outline)?;
        Some((&target).into())
    }

    fn step_ended(&mut self, number: usize, record: &mut StepRecord, page: &mut dyn Page) {
        self.0.step_ended(number, record, page);
    }
}
