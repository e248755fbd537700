//! `teachreplay replay`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::explain;

use super::Refusal;
use super::common::{Jobs, Running};
use crate::output::Inputs;
use crate::run::Hints;
use crate::{Exit, Run, Suite};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  teachreplay replay report.skill.toml --url http://localhost:3000 --set month=October"
)]
pub(super) struct Arguments {
    /// A *.skill.toml
    skill: PathBuf,
    /// Replay on this *.mock.toml
    #[arg(long, value_name = "F")]
    mock: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    if arguments.running.place.computer.as_deref() == Some("mock") && arguments.mock.is_none() {
        return Err(Diagnostic::new("there is no mock to replay on").help("name one with --mock").into());
    }
    let overrides = arguments.running.given.overrides()?;
    let suite = Suite::of_skill(&arguments.skill, arguments.mock.as_deref(), &overrides)?;
    let suites = std::slice::from_ref(&suite);
    let mut inputs = Inputs::of_suites(suites);
    if let Some(mock) = &arguments.mock {
        inputs.add(mock);
    }
    let hints = Hints::new(suites, &overrides).of_replay(arguments.mock.as_deref());
    let run = Run::new(suite.cases, arguments.running.settings(Jobs::default(), hints))?;
    arguments.running.reports.begin_run(&inputs)?;
    let mut terminal = arguments.running.reports.terminal();
    let report = run.execute(|event| terminal.event(event));
    terminal.print(&report.cases.iter().map(explain::steps).collect::<String>());
    terminal.finish(&report);
    Ok(arguments.running.reports.conclude(&run, &report, run.exit(&report)))
}
