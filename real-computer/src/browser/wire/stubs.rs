//! Gives requests the answers of a case's stubs, at once or after their delay.

use std::time::{Duration, Instant};

use teachreplay_engine::computer::StubAnswer;

use super::super::driver::{PauseId, Resume};
use super::super::running::Browser;
use super::{Paused, Wire};

/// An answer that is not due yet.
pub(super) struct Delayed {
    pause: PauseId,
    how: Resume<'static>,
    due: Instant,
}

impl Wire {
    /// Takes a request over, if a stub answers it.
    pub(super) fn take_for_stub(&mut self, paused: &Paused) -> bool {
        let answer = self.case.stubs.as_ref().and_then(|stubs| stubs.answer(&paused.request));
        let Some(StubAnswer { response, delay }) = answer else { return false };
        self.log.note_stubbed(&paused.id);
        let how = response.map_or(Resume::Offline, Resume::WithAnswer);
        self.case.delayed.push(Delayed { pause: paused.pause.clone(), how, due: Instant::now() + delay });
        true
    }

    /// How long it is until the next answer is due.
    pub fn time_to_next_answer(&self) -> Option<Duration> {
        self.case.delayed.iter().map(|answer| answer.due.saturating_duration_since(Instant::now())).min()
    }
}

impl Browser {
    /// Gives the answers that are due, or with `all` also the others.
    pub(in crate::browser) fn give_stubbed_answers(&mut self, all: bool) {
        for answer in self.wire.case.delayed.extract_if(.., |answer| all || answer.due <= Instant::now()) {
            self.driver.resume(&answer.pause, answer.how);
        }
    }
}
