//! `setup` and `teardown`: steps on the machine, around each case.

use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::source::{Node, Shape, Value};
use teachreplay_engine::{Diagnostic, Template};

/// A `request` or a `run`.
#[derive(Clone, Debug)]
pub(crate) struct SetupStep {
    /// It has that one step.
    pub skill: Skill,
}

impl Value for SetupStep {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Ok(Self { skill: Skill::of_setup_step(node)? })
    }

    fn shape() -> Shape {
        Step::shape()
    }
}

impl SetupStep {
    pub fn step(&self) -> &Step {
        &self.skill.steps[0]
    }

    /// The name under which it stores a value.
    pub fn stores(&self) -> Option<&str> {
        self.step().action.stores()
    }

    pub fn templates(&self) -> Vec<Template> {
        self.skill.templates()
    }
}
