//! Replaying a skill: for each step, find the one element that it means, act on it once, and verify the effect.
//!
//! | file | job |
//! |---|---|
//! | `plan.rs` | what the loop is given: steps whose actions it does not know by name |
//! | `steps.rs` | the loop over the steps |
//! | `pauses.rs` | lets a debugger hold that loop up |
//! | `groups.rs` | runs the steps of a group, once or in rounds |
//! | `find.rs` | waits for a step's target, and acts on it; [`crate::matching`] says which element that is |
//! | `effect.rs` | waits for what must follow an action |
//! | `sends.rs` | judges what a step has sent |
//! | `conditions.rs`, `tables.rs` | judge `then`, `wait` and `[success]` |
//! | `whenever.rs` | dismisses what may turn up at any step |
//! | `stubs.rs` | answers requests in place of their servers |
//! | `wait.rs` | looks at the page again and again, and knows when that is pointless |
//! | `waits.rs` | says where the time of a slow step went |
//! | `look_ahead.rs` | lets the look that confirms one step also find the next one's target |
//! | `dialogs.rs` | answers dialogs, and keeps a guess within its red lines |
//! | `form.rs` | keeps what was filled in until it is sent |
//! | `near_misses.rs` | says what stands in the place of a missing target |
//! | `sessions.rs` | the users of a case, and what shows that one is logged in |
//! | `injector.rs`, `faults.rs` | keep a case's drift in force: in the page, and in its writes |
//! | `guest.rs` | does the same while another program works the page |
//!
//! What each action does with these is in [`crate::actions`]. [`Replayer`] starts the loop on a skill.

pub(crate) mod conditions;
mod dialogs;
mod effect;
mod faults;
pub(crate) mod find;
pub(crate) mod form;
mod groups;
mod guest;
mod injector;
mod look_ahead;
mod near_misses;
mod outcome;
mod pauses;
mod plan;
mod sends;
mod sessions;
mod steps;
mod stubs;
mod tables;
pub(crate) mod wait;
mod waits;
mod whenever;

pub use crate::replayer::{NoHooks, ReplayHooks, Replayer};
pub(crate) use effect::{Confirmed, Proof};
pub use find::{OUTLINE_LIMIT, outline, outline_up_to};
pub use guest::{Guest, Host, Visit, unless_page_is_gone};
pub(crate) use outcome::Unmet;
pub use outcome::{Cause, Failure, Lacking, LastAnswer, Outcome, Reason, Replayed, Status, StepRecord, Stop, StubUse};
pub(crate) use pauses::NewSteps;
pub use pauses::{Pause, Resume};
pub(crate) use plan::{ActionKind, AnyAction, AnyStep, ReplayPlan, StepHooks};
pub use sessions::{LoginSigns, Sessions};
pub(crate) use steps::Replay;
pub use waits::Waits;

use std::time::Duration;

use url::Url;

/// The time that a step has unless its skill, case or suite gives another.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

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
