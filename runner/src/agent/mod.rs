//! Agents: programs that are given a case's task, and work its page in the place of the skill.

mod command;

pub(crate) use command::{AgentCommand, variables_for};

use std::time::Duration;

use teachreplay_engine::model::Skill;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Computer, Trouble, Values};

/// All that an agent is told.
#[derive(Clone, Debug, Default)]
pub(crate) struct Brief {
    /// The DevTools address of its browser.
    pub cdp: String,
    /// The app's address, as that browser reaches it.
    pub url: String,
    pub task: String,
    /// A JSON object.
    pub inputs: serde_json::Value,
}

/// How an agent's work has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It says that the task is done.
    Claimed,
    /// It has ended by itself, and does not say so.
    GaveUp,
    TimedOut,
}

/// What an agent has to say for itself.
pub(crate) struct Account {
    pub ending: Ending,
    /// As in `exited with 1`.
    pub ending_in_words: String,
    /// What it has printed.
    pub output: String,
    /// The last lines of that.
    pub tail: String,
    pub took: Duration,
}

pub(crate) trait Agent: std::fmt::Debug + Send + Sync {
    /// What reports call it.
    fn name(&self) -> &str;

    /// Sets it to work on one case.
    fn begin(&self, brief: Brief, case: &Surroundings<'_>) -> Box<dyn Turn>;
}

/// What the harness knows of a case, for an agent that acts through it.
pub(crate) struct Surroundings<'a> {
    pub skill: &'a Skill,
    pub values: &'a Values,
    pub secrets: &'a Secrets,
    pub test_id: Option<&'a str>,
}

/// An agent at work on one case. Dropping it ends that work.
pub(crate) trait Turn {
    /// Its account, once it has ended.
    fn poll(&mut self, computer: &mut Computer) -> Result<Option<Account>, Trouble>;
}
