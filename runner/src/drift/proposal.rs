//! The checks that say exactly what a case leaves on the machine. They show whether a write fault has done harm, and
//! they are what a suite has to add if it has escaped.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::actions::Action;
use teachreplay_engine::document::Entries;
use teachreplay_engine::secrets::Secrets;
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

    pub fn looks_for_an_input(&self) -> bool {
        self.check.templates().iter().any(|template| template.is_templated() && template.env_variable().is_none())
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
    let has_same_inputs = second.inputs(base) == first.inputs(base);
    if has_same_inputs {
        changes.note_two_runs(&first.changes(base), &second.changes(base));
    }

    let mut proposed = Vec::new();
    for check in checks_of_replay(&changes, first.inputs(base), &base.secrets(&first.values)) {
        let entries = check.entries();
        let Ok(check) = Check::load(&entries.to_node("proposed truth", "truth")?) else { continue };
        let own = Proposed { entries, check };
        if own.check.applies_to(&second.values) && !own.is_broken_in(&first) && !own.is_broken_in(&second) {
            proposed.push(own);
        }
    }
    Ok(proposed)
}
