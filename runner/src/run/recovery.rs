//! `--recover`: a model is asked for a target that is missing.

use teachreplay_engine::Values;
use teachreplay_engine::computer::Element;
use teachreplay_engine::model::{Step, Target};
use teachreplay_engine::secrets::Secrets;
use teachreplay_evolve::{Model, RedLines};

pub(crate) struct ModelRecovery {
    pub model: Model,
    pub red_lines: RedLines,
    /// Prints a line.
    pub warn: fn(&str),
}

impl ModelRecovery {
    /// The element of `page` that the model takes the step's target to be, unless that crosses a red line.
    pub fn target_for(&self, step: &Step, values: &Values, page: &[Element], secrets: &Secrets) -> Option<Target> {
        match self.model.find_target(step, values, page, secrets, &self.red_lines) {
            Ok(target) => Some(target),
            Err(why) => {
                (self.warn)(&secrets.redact(&format!("warning: the model recovered nothing: {why}\n")));
                None
            }
        }
    }
}
