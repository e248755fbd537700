//! Takes the fingerprints of a case's targets as it passes, so that `evolve` can know them again after an upgrade.

use std::sync::Arc;

use teachreplay_engine::computer::Element;
use teachreplay_engine::replay::{ReplayHooks, StepRecord};
use teachreplay_engine::{Computer, Page};
use teachreplay_evolve::{Fingerprinter, Fingerprints};

use super::verdict;
use super::witness::{Judged, Witness};
use crate::Case;

struct Taker {
    fingerprints: Arc<Fingerprints>,
    taken: Fingerprinter,
}

/// The witness that takes them, if the case should pass as it is and they are not fresh.
pub(super) fn taker_for(case: &Case, fingerprints: &Arc<Fingerprints>) -> Option<Box<dyn Witness>> {
    if !case.spec.is_plain() {
        return None;
    }
    let taken = fingerprints.taker_for(&case.spec.skill)?;
    Some(Box::new(Taker { fingerprints: fingerprints.clone(), taken }))
}

impl ReplayHooks for Taker {
    fn target_found(&mut self, number: usize, element: &Element, page: &mut dyn Page) {
        self.taken.target_found(number, element, page);
    }

    fn step_ended(&mut self, number: usize, _: &mut StepRecord, page: &mut dyn Page) {
        self.taken.step_ended(number, page);
    }
}

impl Witness for Taker {
    fn after_verdict(&mut self, computer: &mut Computer, judged: &Judged<'_>) {
        if verdict::is_plain_success(judged.result) {
            self.taken.note_writes(computer.page.as_mut());
            // They only serve `evolve`, so a run does not mind if they cannot be written.
            let _ = self.fingerprints.keep(&self.taken, judged.values, judged.secrets);
        }
    }
}
