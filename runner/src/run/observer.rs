//! Takes part in a replay: for `--trace`, `--slow` and `--recover`, and to tell the attempt's witnesses of each step.

use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::{Busy, Element};
use teachreplay_engine::model::{Skill, Step, Target};
use teachreplay_engine::replay::{Pause, ReplayHooks, Resume, Status, StepRecord};
use teachreplay_engine::risk::GuessLimits;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::write_whole;
use teachreplay_engine::{Page, Values};
use teachreplay_ground_truth::Before;
use teachreplay_reports::explain;

use super::evidence::will_read_a_secret;
use super::witness::{AtPause, Witness};
use super::{Context, ReadyApp};
use crate::Case;
use crate::suite::Expect;

pub(super) struct Observer<'a, 't> {
    pub case: &'a Case,
    /// The case's, unless a debugger has read it again.
    pub skill: &'a Skill,
    pub context: &'a Context,
    pub app: &'a ReadyApp,
    pub truth: &'a mut Before<'t>,
    /// With those that steps have read or typed so far.
    pub secrets: Secrets,
    /// The values as the current step began.
    pub values: Values,
    pub witnesses: &'a mut [Box<dyn Witness>],
    /// How many steps have ended.
    pub ended: usize,
}

impl Observer<'_, '_> {
    /// A value that a step has read may be a secret.
    fn note_values(&mut self, values: &Values) {
        if self.values != *values {
            let has_grown = !self.values.is_empty();
            self.values.clone_from(values);
            if has_grown {
                self.secrets = Secrets::new(self.case.secrets(values)).and(&self.secrets);
            }
        }
    }

    /// Saves a screenshot of the step with this number, and gives its path.
    fn trace(&self, number: usize, page: &mut dyn Page) -> Option<String> {
        // What a step has yet to read cannot be blanked, and may be on the page already.
        if will_read_a_secret(self.skill, number - 1) {
            return None;
        }
        let picture = page.tracing()?.evidence(&[], &self.secrets).ok()?.screenshot?;
        let path = self.context.folder.as_ref()?.of_case(&self.case.id).ok()?.join(format!("step-{}.png", self.ended));
        write_whole(&path, |out| out.write_all(&picture)).ok()?;
        Some(path.display().to_string())
    }
}

impl ReplayHooks for Observer<'_, '_> {
    fn pause(&mut self, mut pause: Pause<'_>) -> Option<Resume<&'static Skill>> {
        self.note_values(pause.values);
        let mut around = AtPause { app: self.app, truth: self.truth, secrets: &mut self.secrets };
        let resume = self.witnesses.iter_mut().find_map(|witness| witness.at_pause(&mut pause, &mut around))?;
        if let Resume::With(skill) = resume {
            self.skill = skill;
        }
        Some(resume)
    }

    fn recover(&mut self, step: &Step, values: &Values, outline: &[Element]) -> Option<Target> {
        // A case that expects its target to be missing is not helped out of that.
        if self.case.spec.expect != Expect::Success {
            return None;
        }
        self.context.settings.recovery.as_ref()?.target_for(step, values, outline, &self.secrets)
    }

    fn permits(&mut self, number: usize, values: &Values) -> bool {
        self.witnesses.iter_mut().all(|witness| witness.permits(number, values))
    }

    fn limits(&mut self, number: usize, values: &Values, recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        if recovered && let Some(recovery) = &self.context.settings.recovery {
            return Some(recovery.red_lines.of_recovered(&self.skill.steps[number - 1], values));
        }
        self.witnesses.iter_mut().find_map(|witness| witness.limits(number, values, recovered))
    }

    fn patience(&mut self, number: usize) -> Option<Duration> {
        self.witnesses.iter_mut().find_map(|witness| witness.patience(number))
    }

    fn step_begins(&mut self, number: usize, values: &Values, page: &mut dyn Page) {
        self.note_values(values);
        for witness in self.witnesses.iter_mut() {
            witness.step_begins(number, values, page);
        }
    }

    fn still_waiting(&mut self, number: usize, awaited: &str, busy: &Busy) {
        let Some(tell) = self.context.settings.on_waiting else { return };
        // What a step has yet to read cannot be masked, and the page's own words may be quoted.
        let awaited = if will_read_a_secret(self.skill, number - 1) { "the page" } else { awaited };
        let number = &self.skill.steps[number - 1].number;
        let why = self.secrets.redact_and_mask(&format!("step {number} is waiting for {awaited}; the page {busy}"));
        if self.context.told_waits.lock().insert(why.clone()) {
            tell(&explain::plain(&format!("{}: {why}\n", self.secrets.redact(&self.case.id))));
        }
    }

    fn target_found(&mut self, number: usize, element: &Element, page: &mut dyn Page) {
        if element.password {
            let typed = self.skill.steps[number - 1].password_in(&self.values);
            self.secrets = Secrets::new(typed).and(&self.secrets);
        }
        for witness in self.witnesses.iter_mut() {
            witness.target_found(number, element, page);
        }
    }

    fn step_ended(&mut self, number: usize, record: &mut StepRecord, page: &mut dyn Page) {
        let settings = &self.context.settings;
        self.ended += 1;
        if !self.skill.uses_page() || record.status == Status::Error {
            return;
        }
        for witness in self.witnesses.iter_mut() {
            witness.step_ended(number, record, page);
        }
        if settings.trace {
            record.screenshot = self.trace(number, page);
        }
        if let Some(pause) = settings.slow.filter(|_| !settings.cancel.is_cancelled()) {
            std::thread::sleep(pause);
        }
    }
}
