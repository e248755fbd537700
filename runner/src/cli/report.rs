//! `teachreplay report`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::write_whole;
use teachreplay_reports::combine::{Comparison, merge};
use teachreplay_reports::{Report, markdown};

use super::Refusal;
use super::common::{Reports, cannot_write};
use crate::{Exit, output};

const EXAMPLES: &str = "\
Exit status: that of the run; with --compare, 1 if a case is newly failing.

Examples:
  teachreplay report --html report.html                  the last run
  teachreplay report shard-*.json --junit junit.xml      one report of all shards
  teachreplay report new.json --compare old.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// JSON reports, such as the shards of one run (default: the last run's)
    #[arg(value_name = "JSON")]
    files: Vec<PathBuf>,
    /// Say what is newly failing, fixed, newly drifting or slower than in this earlier report
    #[arg(long, value_name = "JSON")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let latest = [output::latest_report(&arguments.reports.out)];
    let files = if arguments.files.is_empty() { &latest[..] } else { &arguments.files };
    let parts = files.iter().map(|path| Ok((path.display().to_string(), Report::load(path)?)));
    let report = merge(parts.collect::<Result<_, Diagnostic>>()?)?;
    let comparison =
        arguments.compare.as_deref().map(Report::load).transpose()?.map(|before| Comparison::new(&before, &report));
    if let Some((part, of)) = report.shard.filter(|(_, of)| *of > 1) {
        super::note(&format!("warning: this is shard {part}/{of} alone; the others are missing\n"));
    }
    let mut terminal = arguments.reports.terminal();
    match &comparison {
        Some(comparison) => terminal.print(&comparison.text(false)),
        None => terminal.finish(&report),
    }
    if !arguments.reports.write(&report) {
        return Ok(Exit::Errored);
    }
    let Some(comparison) = comparison else { return Ok(Exit::of(&report)) };
    if let Some(path) = &arguments.reports.markdown {
        let written = write_whole(path, |out| {
            markdown::write(&report, out).and_then(|()| out.write_all(comparison.text(true).as_bytes()))
        });
        written.map_err(|error| cannot_write(path, &error))?;
    }
    Ok(if comparison.is_worse() { Exit::Failed } else { Exit::Success })
}
