//! Watches files and databases during a demonstration. Until the task writes, it also looks now and then at what has
//! changed by itself.

use std::time::{Duration, Instant};

use teachreplay_engine::{Machine, Trouble};
use teachreplay_ground_truth::difference::{Watch, Watched};
use teachreplay_teach::{Changes, Progress, TeachSession};

/// The least time between two looks.
const SHORTEST_PAUSE: Duration = Duration::from_millis(300);
/// The pause after a look is this many times as long as the look was.
const PAUSE_PER_LOOK: u32 = 10;
/// A look that takes longer would hold the teacher's browser up, and is taken only until the login.
const SLOW_LOOK: Duration = Duration::from_millis(250);

pub(super) struct Watching {
    pub sources: Vec<String>,
    watch: Watch,
    /// In seconds since 1970.
    began: i64,
    next_look: Instant,
    is_slow: bool,
    /// The latest look, until it is known that the task had not written by then.
    unconfirmed: Option<Changes>,
    /// The first look, and the last one before the task wrote.
    first: Option<Changes>,
    latest: Changes,
    /// What had changed in the end.
    watched: Option<Vec<Watched>>,
}

impl Watching {
    pub fn begin(machine: &mut dyn Machine, sources: Vec<String>) -> Result<Self, Trouble> {
        Ok(Self {
            watch: Watch::begin(machine, &sources)?,
            sources,
            began: jiff::Timestamp::now().as_second(),
            next_look: Instant::now(),
            is_slow: false,
            unconfirmed: None,
            first: None,
            latest: Changes::default(),
            watched: None,
        })
    }

    /// To be called whenever `session` has taken in all that has happened. It may look again.
    pub fn keep_up(&mut self, machine: &mut dyn Machine, session: &TeachSession) {
        let is_due = Instant::now() >= self.next_look && self.watched.is_none();
        if self.unconfirmed.is_none() && !is_due {
            return;
        }
        let started = Instant::now();
        let progress = session.progress();
        if let Some(seen) = self.unconfirmed.take().filter(|_| progress != Progress::Writing) {
            self.first.get_or_insert_with(|| seen.clone());
            self.latest = seen;
        }
        if !is_due {
            return;
        }
        if progress == Progress::Opening || (progress == Progress::Looking && !self.is_slow) {
            // What cannot be read now is told at the end.
            let watched = self.watch.differences(machine).ok();
            self.unconfirmed = watched.map(|watched| Changes::of(&watched, &[], self.began));
            self.is_slow = started.elapsed() > SLOW_LOOK;
        }
        self.next_look = Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_LOOK);
    }

    /// Reads the sources for the last time.
    pub fn end(&mut self, machine: &mut dyn Machine) -> Result<(), Trouble> {
        self.watched = Some(self.watch.differences(machine)?);
        Ok(())
    }

    /// Gives `session` what has changed, as its steps are now.
    pub fn tell(&self, session: &mut TeachSession) {
        let Some(watched) = &self.watched else { return };
        // With no later write that is known as one, the task is a link that writes, or what looked like a login.
        let is_sure = session.progress() == Progress::Writing;
        let quiet = self.first.as_ref().filter(|_| !is_sure).unwrap_or(&self.latest);
        session.record_changes(watched, quiet, self.began);
    }
}
