//! `teachreplay replay`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::explain;

use super::Refusal;
use super::common::{Given, Reports, Where};
use crate::{Exit, Run, Settings, Suite};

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
    given: Given,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    reports: Reports,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    if arguments.place.computer.as_deref() == Some("mock") && arguments.mock.is_none() {
        return Err(Diagnostic::new("there is no mock to replay on").help("name one with --mock").into());
    }
    let suite = Suite::of_skill(&arguments.skill, arguments.mock.as_deref(), &arguments.given.overrides())?;
    let run =
        Run::new(suite.cases, Settings { out: Some(arguments.reports.out.clone()), ..arguments.place.settings() })?;
    arguments.reports.check()?;
    let mut terminal = arguments.reports.terminal();
    let report = run.execute(|event| terminal.event(event));
    terminal.print(&report.cases.iter().map(explain::steps).collect::<String>());
    terminal.finish(&report);
    Ok(arguments.reports.conclude(&run, &report, Exit::of(&report)))
}
