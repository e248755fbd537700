//! `[app] login`, and the values with which a case logs in.

use std::sync::Arc;

use teachreplay_engine::model::Skill;
use teachreplay_engine::source::Node;
use teachreplay_engine::{Diagnostic, Values};

use super::{App, Loader, UNIQUE};

#[derive(Clone, Copy)]
pub(crate) struct Login<'a> {
    pub skill: &'a Skill,
    /// The suite's vars, and the inputs that have a value without a case.
    pub values: &'a Values,
}

impl App {
    pub fn login(&self) -> Option<Login<'_>> {
        let (skill, values) = self.login.as_ref()?;
        Some(Login { skill, values })
    }
}

impl Loader<'_> {
    pub(super) fn login(&mut self, node: &Node, vars: &Values) -> Result<(Arc<Skill>, Values), Diagnostic> {
        let skill = self.skill(node)?;
        skill.check_names(&vars.keys().map(String::as_str).chain([UNIQUE]).collect::<Vec<_>>())?;
        let mut left_to_cases = Vec::new();
        for input in &skill.inputs {
            let is_given = vars.contains_key(&input.name) || self.overrides.set.contains_key(&input.name);
            let in_env = input.env.as_deref().is_some_and(|variable| self.env(variable).is_some());
            if !is_given && !in_env && input.default.is_none() {
                left_to_cases.push(input.name.clone());
            }
        }
        let mut values = vars.clone();
        self.complete(&skill, &mut values, &left_to_cases).map_err(|error| error.at(node.span()))?;
        values.retain(|name, _| !left_to_cases.contains(name));
        Ok((skill, values))
    }
}

impl Login<'_> {
    /// The inputs for which a case that replays `skill` logs in with its own value: those that `skill` declares too,
    /// and uses in no step. One that a step uses means something else there, such as the `user` that an admin adds.
    pub(super) fn inputs_from(&self, skill: &Skill) -> Result<Vec<String>, Diagnostic> {
        let mut steps_only = skill.clone();
        steps_only.success = None;
        let used = steps_only.references();
        let mut names: Vec<String> = self.skill.inputs.iter().map(|input| input.name.clone()).collect();
        names.retain(|name| skill.input(name).is_some() && !used.contains(name));
        let mut values = self.values.clone();
        values.extend(names.iter().map(|name| (name.clone(), String::new())));
        self.skill.complete(&mut values)?;
        Ok(names)
    }
}
