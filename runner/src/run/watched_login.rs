//! A login in a trial of `evolve`. Its failure is something to repair, where it would otherwise be an error.

use std::sync::{Arc, Mutex, PoisonError};

use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Replayed, Replayer, Stop};
use teachreplay_engine::{Computer, Trouble};
use teachreplay_evolve::{Guide, Resettable, Watched};

/// Watches the logins of one attempt at a case.
pub(crate) struct LoginWatch {
    guide: Arc<Guide>,
    resettable: Option<Resettable>,
    failed: Mutex<Option<FailedLogin>>,
}

pub(super) struct FailedLogin {
    pub skill: Arc<Skill>,
    pub replayed: Replayed,
    pub seen: Watched,
}

impl LoginWatch {
    pub fn new(guide: &Arc<Guide>, resettable: Option<Resettable>) -> Arc<Self> {
        Arc::new(Self { guide: guide.clone(), resettable, failed: Mutex::default() })
    }

    pub fn has_guess_in(&self, login: &Arc<Skill>) -> bool {
        self.guide.changes(login)
    }

    /// Runs `replayer`, whose skill is `skill`, and gives its ending.
    pub fn replay(&self, replayer: Replayer<'_>, skill: &Arc<Skill>, computer: &mut Computer) -> Result<(), Stop> {
        let mut watch = self.guide.watch(skill).map_err(Trouble::Failed)?;
        if let Some(resettable) = self.resettable.clone() {
            watch.guard_writes(resettable);
        }
        let replayed = replayer.replay(computer, &mut watch);
        let ending = replayed.outcome.ending.clone();
        if let Err(Stop::Failed(failure)) = &ending {
            let seen = watch.end(Some(failure), &replayed.outcome.values, replayer.app_url, computer.page.as_mut());
            let failed = FailedLogin { skill: skill.clone(), replayed, seen };
            *self.failed.lock().unwrap_or_else(PoisonError::into_inner) = Some(failed);
        }
        teachreplay_evolve::let_all_through(computer.page.as_mut());
        ending
    }

    pub(super) fn take_failed(&self) -> Option<FailedLogin> {
        self.failed.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
