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

/// Adds up the waits of the step that is running.
#[derive(Default)]
pub(super) struct Stopwatch {
    waits: Waits,
    /// When the page last changed, or was last acted on.
    changed_at: Duration,
}

fn millis(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

impl Stopwatch {
    /// Counts `time` for what a page with this `activity` was at.
    pub fn add(&mut self, activity: &Activity, time: Duration) {
        let waits = &mut self.waits;
        let sum = if activity.owes_reaction {
            &mut waits.reaction_ms
        } else if activity.request.is_some() || activity.own_request.is_some() {
            &mut waits.requests_ms
        } else if activity.short_timer || activity.next_timer.is_some() {
            &mut waits.timers_ms
        } else if activity.loading {
            &mut waits.page_ms
        } else {
            &mut waits.content_ms
        };
        *sum += millis(time);
    }

    pub fn note_change(&mut self, at: Duration) {
        self.changed_at = self.changed_at.max(at);
    }

    pub fn note_action(&mut self, now: Duration) {
        let late = millis(now.saturating_sub(self.changed_at));
        self.waits.late_ms = self.waits.late_ms.max(late);
    }

    /// Ends a step.
    pub fn take(&mut self) -> Option<Waits> {
        let waits = std::mem::take(&mut self.waits);
        let total = waits.page_ms + waits.requests_ms + waits.reaction_ms + waits.timers_ms + waits.content_ms;
        (total.max(waits.late_ms) >= WORTH_NOTING).then_some(waits)
    }
}
