//! An agent that is a shell command.

use std::time::Duration;

use teachreplay_engine::computer::Output;
use teachreplay_engine::{Computer, Trouble};
use teachreplay_real_computer::{Ended, Program};

use super::{Account, Agent, Brief, Ending, Surroundings, Turn};

/// The most of an agent's output that a trace has, in bytes.
const MAX_OUTPUT: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct AgentCommand {
    pub name: String,
    pub command: String,
    pub timeout: Duration,
}

impl Agent for AgentCommand {
    fn name(&self) -> &str {
        &self.name
    }

    fn begin(&self, brief: Brief, _: &Surroundings<'_>) -> Box<dyn Turn> {
        Box::new(Program::start(&self.command, variables_for(brief), self.timeout))
    }
}

/// The environment variables that tell a command its brief.
pub(crate) fn variables_for(Brief { cdp, url, task, inputs }: Brief) -> Vec<(String, String)> {
    let all = [("CDP", cdp), ("URL", url), ("TASK", task), ("INPUTS", inputs.to_string())];
    all.into_iter().map(|(name, value)| (format!("TEACHREPLAY_{name}"), value)).collect()
}

impl Turn for Program {
    fn poll(&mut self, _: &mut Computer) -> Result<Option<Account>, Trouble> {
        self.ended().map(|ended| Account::of(&ended?)).transpose()
    }
}

impl Account {
    /// A command that could not start has shown nothing of its agent.
    pub fn of(Ended { output, took }: &Ended) -> Result<Self, Trouble> {
        let ending = match output.exit {
            Some(0) => Ending::Claimed,
            Some(126 | 127) => {
                let why = format!("the agent's command could not start: it {}\n{}", output.ending(), output.tail());
                return Err(Trouble::Failed(why.trim_end().into()));
            }
            Some(_) => Ending::GaveUp,
            None => Ending::TimedOut,
        };
        Ok(Self {
            ending,
            ending_in_words: output.ending(),
            output: last_part(output),
            tail: output.tail(),
            took: *took,
        })
    }
}

/// Whole lines only: redaction would not know the half of a secret.
fn last_part(output: &Output) -> String {
    let printed = &output.stdout;
    if printed.len() <= MAX_OUTPUT && !output.truncated {
        return String::from_utf8_lossy(printed).into();
    }
    let end = String::from_utf8_lossy(&printed[printed.len().saturating_sub(MAX_OUTPUT)..]);
    let (_, lines) = end.split_once('\n').unwrap_or_default();
    format!("[the start is left out: a trace keeps {} MB of output]\n{lines}", MAX_OUTPUT >> 20)
}
