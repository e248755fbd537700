//! What a case leaves on the machine, from which `drift` proposes the checks that its truth lacks.

use std::sync::Arc;

use teachreplay_engine::replay::ReplayHooks;
use teachreplay_engine::{Computer, Trouble, Values};
use teachreplay_ground_truth::{Check, Difference, Snapshot};

use crate::Case;
use crate::run::ReadyApp;
use crate::run::witness::{Judged, NewWitness, Testimonies, Witness};

/// Watches the files that a case's truth reads, or else the work folder. What cannot be read is left out.
struct StoredWatch {
    case: Case,
    paths: Vec<String>,
    before: Option<Snapshot>,
    differences: Testimonies<Vec<Difference>>,
}

/// The witnesses that leave what each case has changed in `differences`.
pub(super) fn witness(differences: Testimonies<Vec<Difference>>) -> NewWitness {
    Arc::new(move |case| {
        Box::new(StoredWatch { case: case.clone(), paths: Vec::new(), before: None, differences: differences.clone() })
    })
}

impl ReplayHooks for StoredWatch {}

impl Witness for StoredWatch {
    fn before_replay(&mut self, computer: &mut Computer, _: &ReadyApp, values: &Values) -> Result<(), Trouble> {
        self.paths = self.case.spec.truth.iter().filter_map(Check::file).map(|file| file.render(values)).collect();
        if self.paths.is_empty() {
            self.paths.push(".".into());
        }
        self.before = Snapshot::take(computer.machine.as_mut(), &self.paths).ok();
        Ok(())
    }

    fn after_verdict(&mut self, computer: &mut Computer, _: &Judged<'_>) {
        if let (Some(before), Ok(after)) = (&self.before, Snapshot::take(computer.machine.as_mut(), &self.paths)) {
            self.differences.give(&self.case.id, before.differences(&after));
        }
    }
}
