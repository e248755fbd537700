//! Says where the time of a slow step went.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::computer::Activity;

/// A step that has waited for less has no [`Waits`].
const WORTH_NOTING: u64 = 200;

/// What a step has waited for, in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Waits {
    /// For a page to load.
    pub page_ms: u64,
    /// For the answers to requests.
    pub requests_ms: u64,
    /// For a timer that typing has set, or for the answer to a message.
    pub reaction_ms: u64,
    /// For the page's other timers and its animations.
    pub timers_ms: u64,
    /// For its target or its effect, on a page that had nothing under way.
    pub content_ms: u64,
    /// How long the page had not changed any more when the step acted.
    pub late_ms: u64,
}

fn millis(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

impl Waits {
    /// Counts `time` for what a page with this `activity` was at.
    pub(super) fn add(&mut self, activity: &Activity, time: Duration) {
        let sum = if activity.owes_reaction {
            &mut self.reaction_ms
        } else if activity.request.is_some() || activity.own_request.is_some() {
            &mut self.requests_ms
        } else if activity.short_timer || activity.next_timer.is_some() {
            &mut self.timers_ms
        } else if activity.loading {
            &mut self.page_ms
        } else {
            &mut self.content_ms
        };
        *sum += millis(time);
    }

    pub(crate) fn add_load(&mut self, time: Duration) {
        self.page_ms += millis(time);
    }

    /// Takes in an action on a page that had been `still` for that long.
    pub(super) fn note_action(&mut self, still: Duration) {
        self.late_ms = self.late_ms.max(millis(still));
    }

    pub(super) fn if_long(self) -> Option<Self> {
        let total = self.page_ms + self.requests_ms + self.reaction_ms + self.timers_ms + self.content_ms;
        (total.max(self.late_ms) >= WORTH_NOTING).then_some(self)
    }
}
