//! Hands cases to workers so that each app is started as seldom as can be.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use crate::Case;
use crate::suite::Shared;

#[derive(Default)]
pub(super) struct Queue {
    lanes: Mutex<Vec<Lane>>,
}

/// The cases of one suite, or of all the suites that share one running app.
struct Lane {
    suite: Arc<Shared>,
    /// By their indices in the run.
    waiting: VecDeque<usize>,
    has_begun: bool,
}

impl Lane {
    fn is_for(&self, suite: &Arc<Shared>) -> bool {
        let shares_an_app = suite.app.url.is_some() && self.suite.app.url == suite.app.url;
        Arc::ptr_eq(&self.suite, suite) || (shares_an_app && self.suite.serial && suite.serial)
    }
}

impl Queue {
    fn lanes(&self) -> MutexGuard<'_, Vec<Lane>> {
        self.lanes.lock()
    }

    pub fn push(&mut self, index: usize, case: &Case) {
        let mut lanes = self.lanes();
        match lanes.iter_mut().rev().find(|lane| lane.is_for(&case.suite)) {
            Some(lane) => lane.waiting.push_back(index),
            None => lanes.push(Lane { suite: case.suite.clone(), waiting: [index].into(), has_begun: false }),
        }
    }

    /// How many workers could be busy at once.
    pub fn width(&self) -> usize {
        self.lanes().iter().map(|lane| if lane.suite.serial { 1 } else { lane.waiting.len() }).sum()
    }

    /// The next case for a worker. `current` is the lane that it is in, which this changes where that is empty.
    pub fn take(&self, current: &mut Option<usize>) -> Option<usize> {
        let mut lanes = self.lanes();
        if current.is_none_or(|at| lanes[at].waiting.is_empty()) {
            *current = lane_to_join(&lanes);
        }
        let lane = &mut lanes[(*current)?];
        lane.has_begun = true;
        lane.waiting.pop_front()
    }
}

/// A lane that nobody has begun, or else the longest of those whose cases may overlap.
fn lane_to_join(lanes: &[Lane]) -> Option<usize> {
    if let Some(fresh) = lanes.iter().position(|lane| !lane.has_begun) {
        return Some(fresh);
    }
    (0..lanes.len()).filter(|&at| !lanes[at].suite.serial).max_by_key(|&at| lanes[at].waiting.len())
}
