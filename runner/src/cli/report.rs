//! `teachreplay report`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::combine::{Comparison, merge};
use teachreplay_reports::{Report, terminal};

use super::common::Reports;
use super::{Refusal, note};
use crate::exit::Incomparable;
use crate::output::Inputs;
use crate::{Exit, output};

const EXAMPLES: &str = "\
Exit status: that of the run, or 2 if a shard is missing. With --compare, 1 if a case is newly failing, or
passed before and did not run; 4 if no case ran in one of the two.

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
    /// Take a single shard by itself, although the others are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    reports: Reports,
}

/// The run that `files` make up together.
fn load(files: &[PathBuf], partial: bool) -> Result<Report, Diagnostic> {
    if let ([file], true) = (files, partial) {
        return Report::load(file);
    }
    let mut parts = Vec::new();
    for path in files {
        parts.push((path.display().to_string(), Report::load(path)?));
    }
    merge(parts).map_err(|error| match files {
        [file] => Diagnostic::new(format!("{} is only one shard: {}", file.display(), error.message))
            .help("name the report of every shard, or take this one by itself with --partial"),
        _ => error,
    })
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let reports = &arguments.reports;
    let files =
        &if arguments.files.is_empty() { vec![output::latest_report(&reports.out)?] } else { arguments.files.clone() };
    let report = load(files, arguments.partial)?;
    let earlier = arguments.compare.as_ref().map(|file| load(std::slice::from_ref(file), arguments.partial));
    let earlier = earlier.transpose()?;
    reports.check_files(&files.iter().chain(&arguments.compare).collect::<Inputs>())?;
    if let Some((part, of)) = report.shard.filter(|(_, of)| *of > 1) {
        note(&format!("warning: this is shard {part}/{of} alone; the others are missing\n"));
    }
    let (Some(earlier), Some(earlier_file)) = (earlier, &arguments.compare) else {
        reports.terminal().finish(&report);
        return Ok(if reports.write(&report, None) { Exit::of(&report) } else { Exit::Errored });
    };
    let comparison = Comparison::new(&earlier, &report);
    reports.terminal().print(&format!("{}\n{}\n\n", comparison.text(false), terminal::summary(&report)));
    if !reports.write(&report, Some(&comparison)) {
        return Ok(Exit::Errored);
    }
    Ok(Exit::of_comparison(&comparison, &report, &earlier).unwrap_or_else(|why| {
        match why {
            Incomparable::NothingRanEarlier => {
                note(&format!("no case ran in {}, so there is nothing to compare with\n", earlier_file.display()));
            }
            Incomparable::AllErrored => note("every case errored, so there is no verdict to compare\n"),
        }
        why.exit()
    }))
}
