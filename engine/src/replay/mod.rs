//! Replaying a skill: for each step, find the one element that it means, act on it once, and verify the effect.
//!
//! | file | job |
//! |---|---|
//! | `steps.rs` | the loop over the steps |
//! | `find.rs` | waits for a step's target, and acts on it; [`crate::matching`] says which element that is |
//! | `effect.rs` | waits for what must follow an action |
//! | `conditions.rs` | judges `then`, `wait` and `[success]` |
//! | `wait.rs` | looks at the page again and again, and knows when that is pointless |
//! | `dialogs.rs` | answers dialogs, and keeps a guess within its red lines |
//! | `form.rs` | keeps what was filled in until it is sent |
//! | `near_misses.rs` | says what stands in the place of a missing target |
//! | `injector.rs` | keeps a case's drift in force |
//!
//! What each action does with these is in [`crate::actions`].

pub(crate) mod conditions;
mod dialogs;
mod effect;
pub(crate) mod find;
pub(crate) mod form;
mod injector;
mod near_misses;
mod outcome;
mod steps;
pub(crate) mod wait;

pub use crate::released::replay::{Hooks, Plan};
pub(crate) use effect::{Confirmed, Proof};
pub use find::outline;
pub(crate) use outcome::Unmet;
pub use outcome::{Cause, Failure, Outcome, Reason, Replayed, Status, StepRecord, Stop};
pub(crate) use steps::Replay;

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use crate::computer::Element;
use crate::model::{Drift, Skill, Step, Target};
use crate::risk::GuessLimits;
use crate::{Computer, Page, Values};

/// The time that a step has unless its skill, case or suite gives another.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// What to replay.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Replayer<'a> {
    /// The steps.
    pub skill: &'a Skill,
    /// Every input and var.
    pub values: &'a Values,
    /// What relative addresses are relative to.
    pub app_url: Option<&'a str>,
    /// The time for each step to find its target, and again to show its effect.
    pub timeout: Duration,
    /// What to inject into the page.
    pub drift: &'a [Drift],
    /// The attribute that holds test ids, where it is none of the usual ones.
    pub test_id: Option<&'a str>,
}

impl<'a> Replayer<'a> {
    /// One with the default timeout and no drift.
    pub fn new(skill: &'a Skill, values: &'a Values, app_url: Option<&'a str>) -> Self {
        Self { skill, values, app_url, timeout: DEFAULT_TIMEOUT, drift: &[], test_id: None }
    }

    /// Replays on a computer whose page has been reset.
    pub fn replay(self, computer: &mut Computer) -> Replayed {
        self.replay_with(computer, &mut NoHooks)
    }

    /// Like [`Self::replay`], calling `hooks` on the way.
    pub fn replay_with(self, computer: &mut Computer, hooks: &mut dyn ReplayHooks) -> Replayed {
        Replay::new(self, computer, hooks).run()
    }
}

/// Where a caller can take part in a replay.
pub trait ReplayHooks {
    /// Asked once when a step's target is missing, with the page's elements. A target that it gives is tried instead,
    /// and the step is marked as recovered.
    fn recover(&mut self, _step: &Step, _values: &Values, _outline: &[Element]) -> Option<Target> {
        None
    }

    /// What step `number` of the skill may not do, if it is a guess. `recovered` says that [`Self::recover`] gave it
    /// its target.
    fn limits(&mut self, _number: usize, _values: &Values, _recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        None
    }

    /// Told of each step when it has ended, with its number from 1.
    fn step_ended(&mut self, _number: usize, _record: &mut StepRecord, _page: &mut dyn Page) {}
}

struct NoHooks;

impl ReplayHooks for NoHooks {}

/// `address` made whole with the app's address, if it is relative.
pub fn resolve_url(app_url: Option<&str>, address: &str) -> Result<String, String> {
    let base = app_url.map(Url::parse).transpose().map_err(|error| format!("the app's address is no URL: {error}"))?;
    match Url::options().base_url(base.as_ref()).parse(address) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file" | "about" | "data") => Ok(url.into()),
        Ok(_) => Err(format!("{address} is not a web address; begin it with http:// or https://")),
        Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err(format!("{address} is relative, but there is no app: give [app] a `start` or a `url`, or pass --url"))
        }
        Err(error) => Err(format!("{address} is no URL: {error}")),
    }
}
