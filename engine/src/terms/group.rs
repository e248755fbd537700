//! A group: the step that runs the steps behind it, once or in rounds. `replay/groups.rs` runs it.

use super::{Condition, Target};
use crate::Template;
use crate::source::{Value, Written};

/// In a skill's list of steps, its own follow it.
#[derive(Clone, Debug)]
pub struct Group {
    /// How often they run.
    pub rounds: Rounds,
    /// How many they are, with those of the groups among them.
    pub steps: usize,
}

/// How often the steps of a group run.
#[derive(Clone, Debug)]
#[allow(missing_docs, clippy::large_enum_variant, reason = "each has its keys, and a skill has few")]
pub enum Rounds {
    /// Once, unless its `when` or `unless` skips it.
    Once,
    /// Once for each item of a list, which goes by `name` meanwhile.
    EachItem { list: Template, name: Option<String> },
    /// Once for each record that `target` means at the start, which goes by `name` meanwhile.
    EachRecord { target: Target, name: String },
    /// Until a condition holds, and at most `max` times.
    Until { condition: Written<Condition>, max: usize },
}

impl Group {
    /// The key that says how often it runs.
    pub fn word(&self) -> &'static str {
        match self.rounds {
            Rounds::Once => "group",
            Rounds::EachItem { .. } | Rounds::EachRecord { .. } => "each",
            Rounds::Until { .. } => "until",
        }
    }

    /// What its `as` calls the item or the record of a round.
    pub fn name(&self) -> Option<&str> {
        match &self.rounds {
            Rounds::EachItem { name, .. } => name.as_deref(),
            Rounds::EachRecord { name, .. } => Some(name),
            Rounds::Once | Rounds::Until { .. } => None,
        }
    }

    /// Whether its steps may run more than once.
    pub fn is_loop(&self) -> bool {
        !matches!(self.rounds, Rounds::Once)
    }

    pub(crate) fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        match &mut self.rounds {
            Rounds::Once => {}
            Rounds::EachItem { list, .. } => all.push(list),
            Rounds::EachRecord { target, .. } => target.collect_templates(all),
            Rounds::Until { condition, .. } => condition.collect_templates(all),
        }
    }
}
