//! An agent that is a shell command.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::replay::Host;
use teachreplay_real_computer::{Ended, Program};

use super::{Account, Agent, Brief, Ending, Surroundings, Turn};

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
    fn poll(&mut self, _: &mut Host<'_>) -> Result<Option<Account>, Trouble> {
        self.ended().map(|ended| Account::of(ended?)).transpose()
    }
}

impl Account {
    /// A command that could not start has shown nothing of its agent.
    pub fn of(Ended { output, took }: Ended) -> Result<Self, Trouble> {
        let ending = match output.exit {
            Some(0) => Ending::Claimed,
            Some(126 | 127) => {
                let why = format!("the agent's command could not start: it {}\n{}", output.ending(), output.tail());
                return Err(Trouble::Failed(why.trim_end().into()));
            }
            // The shell tells of a signal by 128 and its number.
            Some(129..=159) => Ending::Killed,
            Some(_) => Ending::GaveUp,
            None => Ending::TimedOut,
        };
        Ok(Self { ending, ending_in_words: output.ending(), output, took })
    }
}
