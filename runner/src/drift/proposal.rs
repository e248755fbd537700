//! The checks that say exactly what a case leaves on the machine. They show whether a write fault has done harm, and
//! they are what a suite has to add if it has escaped.

use teachreplay_engine::actions::Action;
use teachreplay_engine::document::Entries;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::template::is_name;
use teachreplay_engine::{Diagnostic, Template};
use teachreplay_ground_truth::Check;
use teachreplay_teach::checks_of_replay;

use super::footprint::{Footprint, Notes};
use super::recheck::Rechecker;
use crate::Case;

/// One check, which holds in two plain runs.
pub(super) struct Proposed {
    pub entries: Entries,
    check: Check,
}

impl Proposed {
    pub fn is_broken_in(&self, run: &Footprint) -> bool {
        self.check.applies_to(&run.values) && self.check.is_broken_by(&run.watched, &run.values)
    }

    pub fn refers_to_a_value(&self) -> bool {
        self.check.templates().iter().any(|template| template.is_templated() && template.env_variable().is_none())
    }

    /// Whether it looks for the input of this name, or for its value.
    pub fn looks_for(&self, name: &str, value: &str) -> bool {
        let is_it = |template: &&Template| template.names().contains(&name) || template.to_string() == value;
        self.check.templates().iter().any(is_it)
    }

    pub fn to_section(&self, secrets: &Secrets) -> String {
        secrets.redact(self.entries.to_section("truth").trim_end())
    }
}

/// Watches two runs of `base`, and one that stops ahead of the first write of its `plain` run. These show what is noise.
pub(super) fn propose(base: &Case, plain: &Footprint, rechecker: &mut Rechecker) -> Result<Vec<Proposed>, Diagnostic> {
    let first = rechecker.track(base, base, Notes::default())?;
    let mut changes = first.changes(base);
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(first_write) = plain.own_writes(base).first() {
        let is_outside = |action: &Action| matches!(action, Action::Run(_) | Action::Request(_));
        let first_command = base.spec.skill.steps.iter().position(|step| is_outside(&step.action));
        let stop = first_command.map_or(first_write.step, |at| first_write.step.min(at + 1));
        let quiet = rechecker.track(base, base, Notes { stop_before: Some(stop), ..Notes::default() })?;
        changes.note_page_loads(&quiet.changes(base));
    }
    let second = rechecker.track(base, base, Notes::default())?;
    if second.inputs(base) == first.inputs(base) {
        changes.note_two_runs(&first.changes(base), &second.changes(base));
    } else {
        changes.note_two_runs_with_other_values(first.changes(base), second.changes(base));
    }

    let secrets = base.secrets(&first.values);
    let mut varying: Vec<(String, String)> = first.values.clone().into_iter().collect();
    varying.retain(|(name, value)| second.values.get(name) != Some(value) && !secrets.contains(value));
    // No suite can refer to the input of a used skill, or give it another value.
    let mut inputs = first.inputs(base);
    inputs.retain(|(name, _)| is_name(name));
    let mut proposed = Vec::new();
    for check in checks_of_replay(&changes, inputs, &varying, &secrets) {
        let entries = check.entries();
        let Ok(check) = Check::load(&entries.to_node("proposed truth", "truth")?) else { continue };
        let own = Proposed { entries, check };
        if own.check.applies_to(&second.values) && !own.is_broken_in(&first) && !own.is_broken_in(&second) {
            proposed.push(own);
        }
    }
    Ok(proposed)
}
