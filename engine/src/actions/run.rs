//! `run`: a command on the machine. It has worked if it exits with the expected code.

use super::Behaviour;
use crate::computer::{Output, Unfinished};
use crate::names::quoted;
use crate::replay::{Cause, Proof, Reason, Replay, Stop};
use crate::secrets::mask_credentials;
use crate::shell::Command;
use crate::source::{Diagnostic, Node};
use crate::terms::{not_blank, value_name};
use crate::{Template, Trouble, Values, declare};

declare! {
    /// Runs a command.
    #[derive(Clone, Debug)]
    pub struct Run {
        /// Runs this shell command in the work folder.
        pub command as "run": Template = command,
        /// The exit code that it must end with; 0 unless given.
        pub exit: Option<u8>,
        /// A text that its standard output must contain.
        pub stdout: Option<Template> = not_blank,
        /// The name by which later steps and truth refer to its standard output.
        pub into: Option<String> = value_name,
        /// For `into`: keeps the value out of all output. Default: true under a name such as `token`.
        pub secret: Option<bool>,
    }
}

fn command(node: &Node) -> Result<Template, Diagnostic> {
    node.string()?;
    Command::checked(not_blank(node)?)
}

impl Behaviour for Run {
    fn subject(&self, values: &Values) -> String {
        self.command.render(values)
    }

    fn stores(&self) -> Option<&str> {
        self.into.as_deref()
    }

    fn declared_secret(&self) -> Option<bool> {
        self.secret
    }

    fn uses_page(&self) -> bool {
        false
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let command =
            Command::render(&self.command, &replay.values).map_err(|error| Trouble::Failed(error.to_string()))?;
        replay.let_page_finish()?;
        let output = replay.computer.machine.run(&command, replay.current.timeout)?;
        // A command that fails has stored nothing by which its secret could be found and masked.
        let shown = match self.stores_a_secret() {
            true => Output { stderr: output.stderr.clone(), ..Output::default() }.tail(),
            false => output.tail(),
        };
        replay.record().output = Some(mask_credentials(&shown)).filter(|shown| !shown.is_empty());
        let failed = |why: String| Err(Cause::CommandFailed.because(format!("`{}` {why}", command.shown.trim())));
        if let Some(why) = self.wrong_exit(replay, &output) {
            return failed(why);
        }
        if let Some(blank) = self.stdout.as_ref().filter(|text| text.is_blank(&replay.values)) {
            return failed(format!("was to print {blank}, which is blank"));
        }
        let printed = String::from_utf8_lossy(&output.stdout);
        let expected = self.stdout.as_ref().map(|text| text.render(&replay.values));
        let lacking = expected.filter(|text| !printed.contains(text.as_str()));
        if output.truncated && (lacking.is_some() || self.into.is_some()) {
            return Err(Trouble::Failed(format!("`{}` printed more than is kept of a command", command.shown)).into());
        }
        if let Some(text) = lacking {
            return failed(format!("did not print {}", quoted(&text)));
        }
        if let Some(name) = &self.into {
            replay.values.insert(name.clone(), printed.trim_end_matches(['\n', '\r']).into());
        }
        Ok(Proof::Checked)
    }
}

impl Run {
    /// How the command ended, if that is not as expected.
    fn wrong_exit(&self, replay: &mut Replay<'_, '_>, output: &Output) -> Option<String> {
        let expected = self.exit.unwrap_or(0);
        let unfinished = Unfinished::of(output, expected, &self.command.to_string());
        replay.reason = unfinished.map(Reason::Command);
        match unfinished {
            Some(Unfinished::TimedOut) => {
                Some(format!("was ended after {}", humantime::format_duration(replay.current.timeout)))
            }
            Some(why @ Unfinished::PartMissing) => Some(why.to_string()),
            Some(why) => Some(format!("{why}: it {}, not {expected}", output.ending())),
            None if output.exit != Some(i32::from(expected)) => Some(format!("{}, not {expected}", output.ending())),
            None => None,
        }
    }
}
