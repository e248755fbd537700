//! Takes part in a replay: for `--trace`, `--slow` and `--recover`, and to study its pages.

use std::sync::Arc;

use teachreplay_engine::computer::Element;
use teachreplay_engine::model::{Skill, Step, Target};
use teachreplay_engine::replay::{ReplayHooks, Status, StepRecord, outline};
use teachreplay_engine::risk::GuessLimits;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::write_whole;
use teachreplay_engine::{Page, Values};
use teachreplay_evolve::RedLines;

use super::Context;
use super::evidence::OUTLINE_TIMEOUT;
use crate::Case;
use crate::suite::Expect;

/// The red lines of a run in which steps are guessed.
#[derive(Default)]
pub(crate) struct Guesses {
    pub red_lines: RedLines,
    /// For a run of `evolve`: the skill that the cases' own was made from.
    pub original: Option<Arc<Skill>>,
}

pub(super) struct Observer<'a> {
    case: &'a Case,
    context: &'a Context,
    secrets: &'a Secrets,
    pub outlines: Vec<Vec<Element>>,
}

impl<'a> Observer<'a> {
    pub fn new(case: &'a Case, context: &'a Context, secrets: &'a Secrets) -> Self {
        Self { case, context, secrets, outlines: Vec::new() }
    }

    /// Saves a screenshot of the step with this number, and gives its path.
    fn trace(&self, number: usize, page: &mut dyn Page) -> Option<String> {
        let picture = page.evidence(&[], self.secrets.values()).ok()?.screenshot?;
        let path = self.context.folder.as_ref()?.of_case(&self.case.id).ok()?.join(format!("step-{number}.png"));
        write_whole(&path, |out| out.write_all(&picture)).ok()?;
        Some(path.display().to_string())
    }
}

impl ReplayHooks for Observer<'_> {
    fn recover(&mut self, step: &Step, values: &Values, outline: &[Element]) -> Option<Target> {
        // A case that expects its target to be missing is not helped out of that.
        if self.case.spec.expect != Expect::Success {
            return None;
        }
        let settings = &self.context.settings;
        if let Some(recovery) = &settings.model_recovery {
            return recovery.target_for(step, values, outline, self.secrets);
        }
        // The public hook takes the released types, so it is not asked about a step that those cannot express.
        let recover = settings.recover.as_ref()?;
        let target = recover(&step.try_into().ok()?, values, outline, self.secrets)?;
        Some((&target).into())
    }

    fn limits(&mut self, number: usize, values: &Values, recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        let skill = &self.case.spec.skill;
        let guesses = self.context.settings.guesses.clone().unwrap_or_default();
        if recovered {
            return Some(guesses.red_lines.of_recovered(&skill.steps[number - 1], values));
        }
        guesses.red_lines.of_candidate(guesses.original.as_ref()?, skill, number - 1, values)
    }

    fn step_ended(&mut self, number: usize, record: &mut StepRecord, page: &mut dyn Page) {
        let settings = &self.context.settings;
        if !self.case.spec.skill.uses_page() || record.status == Status::Error {
            return;
        }
        if settings.study {
            self.outlines.push(outline(page, OUTLINE_TIMEOUT).unwrap_or_default());
        }
        if settings.trace {
            record.screenshot = self.trace(number, page);
        }
        if let Some(pause) = settings.slow.filter(|_| !settings.cancel.is_cancelled()) {
            std::thread::sleep(pause);
        }
    }
}
