use std::fmt;

use serde::{Deserialize, Serialize};

use crate::computer::{Element, Handle, Unfinished};
use crate::matching::Candidate;
use crate::source::Place;
use crate::{Trouble, Values};

/// Why a replay fails: a closed set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// No element is what the target describes.
    TargetMissing,
    /// Several are.
    TargetAmbiguous,
    /// It is disabled, read-only or covered.
    TargetBlocked,
    /// The list has no such option.
    OptionMissing,
    /// The action's effect, or its `then`, did not hold.
    NoEffect,
    /// A page did not load.
    NavigationFailed,
    /// A command exited or printed otherwise, or a request was answered otherwise.
    CommandFailed,
    /// A dialog opened that the step has no answer for.
    UnexpectedDialog,
    /// Every step worked, but `[success]` does not hold.
    SuccessUnmet,
}

impl Cause {
    /// Every cause, with its name in files and reports.
    pub const ALL: [(&'static str, Self); 9] = [
        ("target-missing", Self::TargetMissing),
        ("target-ambiguous", Self::TargetAmbiguous),
        ("target-blocked", Self::TargetBlocked),
        ("option-missing", Self::OptionMissing),
        ("no-effect", Self::NoEffect),
        ("navigation-failed", Self::NavigationFailed),
        ("command-failed", Self::CommandFailed),
        ("unexpected-dialog", Self::UnexpectedDialog),
        ("success-unmet", Self::SuccessUnmet),
    ];

    pub(crate) fn because(self, message: impl Into<String>) -> Stop {
        Stop::Failed(Box::new(Failure {
            cause: self,
            step: None,
            inner_step: None,
            round: None,
            step_id: None,
            message: message.into(),
            candidates: Vec::new(),
            place: None,
        }))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL.iter().find(|(_, cause)| cause == self).map_or("", |(name, _)| name))
    }
}

/// What went wrong, where and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Failure {
    /// The kind of failure.
    pub cause: Cause,
    /// The step's number, from 1; none for [`Cause::SuccessUnmet`].
    pub step: Option<usize>,
    /// If that step is a group, the number of the one in it that failed, as in `2.1`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inner_step: Option<String>,
    /// The round of each group around the step, with its item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<String>,
    /// The step's id, if it has one.
    #[serde(default)]
    pub step_id: Option<String>,
    /// What was expected and what was found.
    pub message: String,
    /// The near misses, or the elements that the target cannot tell apart.
    pub candidates: Vec<Candidate>,
    /// Where the step is written.
    #[serde(default)]
    pub place: Option<Place>,
}

impl Failure {
    /// The number of the very step that failed, as in `3` or `2.1`.
    pub fn number(&self) -> Option<String> {
        self.inner_step.clone().or(self.step.map(|step| step.to_string()))
    }

    /// As in `step 2 (month): target-missing`, or `step 2.1 in round 2 of 3, "Glue": target-missing`.
    pub fn headline(&self) -> String {
        let mut place = Vec::from_iter(self.number().map(|number| format!("step {number}")));
        place.extend(self.step_id.iter().map(|id| format!("({id})")));
        place.extend(self.round.iter().map(|round| format!("in {round}")));
        if place.is_empty() { self.cause.to_string() } else { format!("{}: {}", place.join(" "), self.cause) }
    }
}

/// Why a replay did not reach its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The app did not do what the skill says.
    Failed(Box<Failure>),
    /// The computer did not do what it was asked.
    Trouble(Trouble),
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Its effect was verified.
    #[default]
    Ok,
    /// It is optional, and its target was not there.
    Skipped,
    /// It failed.
    Failed,
    /// The computer broke down during it.
    Error,
}

/// One step that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct StepRecord {
    /// Its number, as in `2.1`, where groups make that another than its place among the steps that ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    /// The round of each group around it, with its item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<String>,
    /// Its action's key.
    pub action: String,
    /// Its id, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What it worked on, in words.
    pub subject: String,
    /// How it ended.
    pub status: Status,
    /// The decoration that was tolerated.
    pub drift: Option<String>,
    /// The target that the recovery hook put in place of a missing one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovered: Option<String>,
    /// Whether it was done a second time, because the page undid it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retried: bool,
    /// What `whenever` has clicked during it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<String>,
    /// The end of what its command printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// A picture of the page after it, where a trace was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
    /// How long it took.
    pub duration_ms: u64,
    /// What it waited for, if that was long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits: Option<super::Waits>,
}

impl StepRecord {
    /// Whether it is that of a group, whose time includes that of its steps.
    pub fn is_group(&self) -> bool {
        matches!(self.action.as_str(), "group" | "each" | "until")
    }

    /// Its number, given its `index` among the steps that ran.
    pub fn number_at(&self, index: usize) -> String {
        self.number.clone().unwrap_or_else(|| (index + 1).to_string())
    }
}

/// What one stub has answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct StubUse {
    /// Its `request`, as in `GET /rates/*`.
    pub request: String,
    /// How many requests it has answered.
    pub count: usize,
    /// How many of those were writes, which so were not stored.
    pub writes: usize,
}

/// All that a replay found out.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// `Ok` if every step worked and `[success]` holds.
    pub ending: Result<(), Stop>,
    /// The steps that ran.
    pub steps: Vec<StepRecord>,
    /// The element that each step of the skill has last acted on, as far as they have begun.
    pub elements: Vec<Option<Element>>,
    /// That of the step which began last.
    pub last_element: Option<Handle>,
    /// One for each stub, unless the computer sends no requests.
    pub stubs: Vec<StubUse>,
    /// The values that it was given, with those that it read.
    pub values: Values,
    /// The elements behind the failure's `candidates`.
    pub near_misses: Vec<Handle>,
    /// Whether anything touched a decoy.
    pub decoy_touched: bool,
    /// Whether the app has refused the writes that a `double` sent a second time.
    pub were_repeats_refused: bool,
}

/// A replay that has ended.
#[derive(Clone, Debug)]
pub struct Replayed {
    /// What it found out.
    pub outcome: Outcome,
    /// More about its failure, where the cause alone does not say enough to decide on.
    pub reason: Option<Reason>,
    /// What the step that failed was waiting for, if it had acted.
    pub lacking: Option<Lacking>,
    /// How the server had answered as it ended.
    pub last_answer: LastAnswer,
}

/// The part of a step's effect that did not come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lacking {
    /// Any reaction of the page, or else a dialog or a download.
    Reaction,
    /// What its `sends` says.
    Request,
    /// What its `then` says.
    Then,
}

/// What the server has made of the page on which a replay stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct LastAnswer {
    /// The status with which it sent the page.
    pub status: Option<u16>,
    /// Whether it has answered the page's request for data or a frame with 500 or above, and no better since.
    pub met_server_error: bool,
}

/// What lies behind the [`Cause`] of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Behind any cause: a wait of the step lasted its whole timeout, so more time might have helped.
    WaitedOut,
    /// Behind [`Cause::NavigationFailed`]: the time ran out while the page was loading.
    StillLoading,
    /// Behind [`Cause::CommandFailed`]: the command came to no result of its own.
    Command(Unfinished),
    /// The step gave up ahead of its timeout, as [`super::ReplayHooks::patience`] had asked.
    OutOfPatience,
    /// Behind [`Cause::CommandFailed`]: nothing answered the request.
    NoAnswer,
    /// The step is a guess, and was stopped at a red line.
    RedLine,
    /// The step has failed on a page that the server sent with a status of 400 or above.
    ErrorPage,
}

/// Why a step cannot go on at this moment. It fails for this reason if that lasts.
#[derive(Clone, Debug)]
pub(crate) struct Unmet {
    pub cause: Cause,
    pub why: String,
}

impl Unmet {
    pub fn new(cause: Cause, why: impl Into<String>) -> Self {
        Self { cause, why: why.into() }
    }
}
