//! The lines that the debugger reads.

use teachreplay_engine::Diagnostic;

pub(super) const HELP: &str = "\
  (an empty line)   do the next step
  continue          go on to the end, or to a failure
  until STEP        go on, and stop before the step with that id or number
  skip              leave the next step out
  inspect [all]     list the page's elements as targets
  truth             read the case's checks now
  reload            read the skill again, and stay at this step
  { click = … }     try any step, written as in a skill
  quit              run the teardown, and end
";

const WORDS: [&str; 8] = ["continue", "until", "skip", "inspect", "truth", "reload", "help", "quit"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command {
    Step,
    Continue,
    Until(String),
    Skip,
    Inspect {
        all: bool,
    },
    Truth,
    Reload,
    /// As an inline table.
    Try(String),
    Help,
    Quit,
}

impl Command {
    pub fn parse(line: &str) -> Result<Self, Diagnostic> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.starts_with('{') {
            return Ok(Self::Try(line.trim_end_matches(',').into()));
        }
        if line.contains('=') {
            return Ok(Self::Try(format!("{{ {line} }}")));
        }
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match (word.to_lowercase().as_str(), rest.trim()) {
            ("" | "next" | "n", "") => Self::Step,
            ("continue" | "c", "") => Self::Continue,
            ("until", "") => return Err(Diagnostic::new("`until` needs a step").help("give its id or its number")),
            ("until", step) => Self::Until(step.into()),
            ("skip", "") => Self::Skip,
            ("inspect" | "i", "") => Self::Inspect { all: false },
            ("inspect" | "i", "all" | "--all") => Self::Inspect { all: true },
            ("truth", "") => Self::Truth,
            ("reload", "") => Self::Reload,
            ("help" | "?", "") => Self::Help,
            ("quit" | "q" | "exit", "") => Self::Quit,
            (known, _) if WORDS.contains(&known) => {
                return Err(Diagnostic::new(format!("`{known}` takes no such word")));
            }
            // The line is not quoted: it may be a password that was meant for the page.
            _ => return Err(Diagnostic::new("there is no such command").suggest(word, WORDS)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_may_be_pasted_from_a_list_or_from_a_table() {
        for line in ["{ press = 'Enter' }", "  { press = 'Enter' },\r", "press = 'Enter'"] {
            assert_eq!(Command::parse(line), Ok(Command::Try("{ press = 'Enter' }".into())));
        }
        assert_eq!(Command::parse("contine").unwrap_err().help.unwrap(), "did you mean `continue`?");
    }
}
