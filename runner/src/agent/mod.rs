//! Agents: programs that are given a case's task, and work its page in the place of the skill.
//!
//! To the engine and the browser, such a program is a *guest*: there, "the agent" is our own page script.

mod command;

pub(crate) use command::{AgentCommand, variables_for};

use std::time::Duration;

use teachreplay_engine::computer::Output;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::Host;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Trouble, Values};

/// The most of an agent's output that a trace has, in bytes.
const MAX_OUTPUT: usize = 1 << 20;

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
    /// By a signal.
    Killed,
    TimedOut,
}

/// What an agent has to say for itself.
pub(crate) struct Account {
    pub ending: Ending,
    /// As in `exited with 1`.
    pub ending_in_words: String,
    /// What it has printed. It may hold secrets.
    pub output: Output,
    pub took: Duration,
}

impl Account {
    /// Its output with no secret in it. That is done before anything is cut: redaction would not know a part of one.
    fn masked(&self, secrets: &Secrets) -> Output {
        let text = secrets.redact_and_mask(&String::from_utf8_lossy(&self.output.stdout));
        Output { stdout: text.into(), ..Output::default() }
    }

    /// The last lines that it has printed.
    pub fn tail(&self, secrets: &Secrets) -> String {
        self.masked(secrets).tail()
    }

    /// As much of its output as a trace keeps.
    pub fn output_for_trace(&self, secrets: &Secrets) -> String {
        let printed = self.masked(secrets).stdout;
        let end = String::from_utf8_lossy(&printed[printed.len().saturating_sub(MAX_OUTPUT)..]);
        if printed.len() <= MAX_OUTPUT && !self.output.truncated {
            return end.into();
        }
        let (_, lines) = end.split_once('\n').unwrap_or_default();
        format!("[the start is left out: a trace keeps {} MiB of output]\n{lines}", MAX_OUTPUT >> 20)
    }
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
    fn poll(&mut self, host: &mut Host<'_>) -> Result<Option<Account>, Trouble>;
}
