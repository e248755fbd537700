//! Hands cases to workers so that each app is started as seldom as can be.

use std::sync::{Arc, Mutex, PoisonError};

use crate::Case;
use crate::suite::Shared;

#[derive(Default)]
pub(super) struct Queue {
    lanes: Vec<Lane>,
    /// For each lane, how many of its cases are taken, and whether a worker has been in it.
    progress: Mutex<Vec<(usize, bool)>>,
}

/// The cases of one suite, or of all the suites that share one running app.
struct Lane {
    suite: Arc<Shared>,
    cases: Vec<usize>,
}

impl Queue {
    pub fn push(&mut self, at: usize, case: &Case) {
        let shares = |lane: &&mut Lane| {
            let same_app = lane.suite.serial
                && case.suite.serial
                && lane.suite.app.url.is_some()
                && lane.suite.app.url == case.suite.app.url;
            Arc::ptr_eq(&lane.suite, &case.suite) || same_app
        };
        match self.lanes.iter_mut().rev().find(shares) {
            Some(lane) => lane.cases.push(at),
            None => {
                self.lanes.push(Lane { suite: case.suite.clone(), cases: vec![at] });
                self.progress.get_mut().unwrap_or_else(PoisonError::into_inner).push((0, false));
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.lanes.iter().flat_map(|lane| lane.cases.iter().copied())
    }

    /// How many workers could be busy at once.
    pub fn width(&self) -> usize {
        self.lanes.iter().map(|lane| if lane.suite.serial { 1 } else { lane.cases.len() }).sum()
    }

    /// The next case for a worker that was last in `lane`: from there, else from a lane that nobody has begun, else
    /// from the one with the most left.
    pub fn take(&self, lane: &mut Option<usize>) -> Option<usize> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let left = |at: usize| self.lanes[at].cases.len() - progress[at].0;
        let fresh = || (0..self.lanes.len()).find(|&at| !progress[at].1);
        let longest = || {
            (0..self.lanes.len()).filter(|&at| !self.lanes[at].suite.serial && left(at) > 0).max_by_key(|&at| left(at))
        };
        let at = lane.filter(|&at| left(at) > 0).or_else(fresh).or_else(longest)?;
        *lane = Some(at);
        progress[at] = (progress[at].0 + 1, true);
        Some(self.lanes[at].cases[progress[at].0 - 1])
    }
}
