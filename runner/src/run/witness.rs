//! How a command follows an attempt at a case, where it needs more than the result. An attempt tells its witnesses of
//! each stage, and knows nothing of what they keep.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Outcome, Pause, ReplayHooks, Replayed, Replayer, Resume, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Computer, Trouble, Values};
use teachreplay_ground_truth::Before;
use teachreplay_reports::CaseResult;

use super::ReadyApp;
use crate::Case;

/// Gives the witness for one attempt at a case.
pub(crate) type NewWitness = Arc<dyn Fn(&Case) -> Box<dyn Witness> + Send + Sync>;

/// Follows one attempt. As [`ReplayHooks`], it is also told of each step of the case's skill.
pub(crate) trait Witness: ReplayHooks {
    /// What follows the logins that the case needs.
    fn of_logins(&self, _app: &ReadyApp) -> Option<Arc<dyn LoginWitness>> {
        None
    }

    /// Truth has been read, and the replay is about to begin with these values.
    fn before_replay(&mut self, _computer: &mut Computer, _app: &ReadyApp, _values: &Values) -> Result<(), Trouble> {
        Ok(())
    }

    /// The replay waits. Only a debugger says how it goes on.
    fn at_pause(&mut self, _pause: &mut Pause<'_>, _around: &mut AtPause<'_, '_>) -> Option<Resume<&'static Skill>> {
        None
    }

    /// The replay has ended, well or badly. Truth has yet to be read.
    fn after_replay(&mut self, _computer: &mut Computer, _outcome: &Outcome) -> Result<(), Trouble> {
        Ok(())
    }

    /// The case has its verdict, and its `teardown` has yet to run.
    fn after_verdict(&mut self, _computer: &mut Computer, _judged: &Judged<'_>) {}

    /// The names of the values that may tell of the wrong record, so that no `teardown` may use them.
    fn values_in_doubt(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What an attempt has beside its replay, while that waits.
pub(crate) struct AtPause<'a, 't> {
    pub app: &'a ReadyApp,
    /// The case's checks, with what they found before the replay.
    pub truth: &'a mut Before<'t>,
    pub secrets: &'a mut Secrets,
}

/// An attempt that has its verdict.
pub(crate) struct Judged<'a> {
    pub result: &'a CaseResult,
    pub app: &'a ReadyApp,
    /// With those that steps read.
    pub values: &'a Values,
    pub secrets: &'a Secrets,
}

/// Follows the logins of one attempt.
pub(crate) trait LoginWitness: Send + Sync {
    /// Whether this login has a guess in it.
    fn has_guess_in(&self, login: &Arc<Skill>) -> bool;

    /// Runs `replayer`, whose skill is `login`, and gives its ending.
    fn replay(&self, replayer: Replayer<'_>, login: &Arc<Skill>, computer: &mut Computer) -> Result<(), Stop>;

    /// The login that has failed, if that is to be the case's own failure rather than an error.
    fn take_failed(&self) -> Option<Replayed>;
}

/// What witnesses have found, by the id of the case. A later attempt takes the place of an earlier one.
pub(crate) struct Testimonies<T>(Arc<Mutex<HashMap<String, T>>>);

impl<T> Default for Testimonies<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Testimonies<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Testimonies<T> {
    pub fn give(&self, case_id: &str, testimony: T) {
        self.0.lock().insert(case_id.into(), testimony);
    }

    pub fn take(&self, case_id: &str) -> Option<T> {
        self.0.lock().remove(case_id)
    }
}
