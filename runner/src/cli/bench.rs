//! `teachreplay bench`.

use std::path::{Path, PathBuf};

use teachreplay_reports::drift::Counts;
use teachreplay_reports::{Verdict, explain};

use super::common::{Jobs, Running, SUITES, at_least_one};
use super::{Refusal, note};
use crate::output::Inputs;
use crate::run::repeat::repeated;
use crate::{Exit, Run, Settings, Suite, bench, drift};

/// The suites that are measured unless a path is given, if there are any.
const BENCHMARK: &str = "suites/benchmark";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  teachreplay bench --computer mock\n  teachreplay bench --computer lab --repeat 20 --json bench.json --markdown bench.md"
)]
pub(super) struct Arguments {
    /// A suite or a folder of them (default: suites/benchmark, or else suites)
    path: Option<PathBuf>,
    /// Run every case N times
    #[arg(long, value_name = "N", default_value = "1", value_parser = at_least_one)]
    repeat: usize,
    #[command(flatten)]
    jobs: Jobs,
    /// Leave out the counts of generated drift
    #[arg(long)]
    no_drift: bool,
    #[command(flatten)]
    running: Running,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let path =
        arguments.path.clone().unwrap_or_else(|| if Path::new(BENCHMARK).is_dir() { BENCHMARK } else { SUITES }.into());
    let mut suites = Suite::load_all(std::slice::from_ref(&path), &arguments.running.given.overrides())?;
    let cases = repeated(suites.iter().flat_map(|suite| suite.cases.clone()).collect(), arguments.repeat)?;
    let settings =
        arguments.running.settings(arguments.jobs, arguments.running.hints(&suites).repeating(arguments.repeat));
    let run = Run::new(cases.clone(), settings.clone())?;
    arguments.running.reports.check(&Inputs::of_suites(&suites))?;
    let mut terminal = arguments.running.reports.terminal();
    let mut report = run.execute(|event| terminal.event(event));
    terminal.end_progress();

    let mut figures = bench::figures(&cases, &report, arguments.repeat);
    if Exit::of(&report) != Exit::Success || arguments.no_drift {
        suites.clear();
    }
    suites.retain(|suite| {
        let is_live = settings.live_app(suite).is_some();
        if is_live {
            note(&format!("note: no drift is generated for {}, whose app is live\n", suite.path().display()));
        }
        !is_live
    });
    let mut is_measured = true;
    if !suites.is_empty() {
        let study = drift::study(&suites, &drift::Wanted::default(), &Settings { out: None, ..settings }, |_| {})?;
        report.interrupted |= study.report.interrupted;
        figures.generated_drift = Some(Counts::of(&study.report.cases)).filter(|_| !report.interrupted);
        // "0 escaped" says nothing of drift that errored, or that was never generated because its case was red.
        let unmeasured = study.report.cases.iter().find(|case| case.verdict == Verdict::Error || case.drift.is_none());
        if let Some(case) = unmeasured.filter(|_| !report.interrupted) {
            note(&format!("the counts of generated drift are incomplete:\n{}", explain::red_case(case)));
            is_measured = false;
        }
    }
    let reachable = run.placed().next().filter(|_| report.summary.errors < report.summary.cases && !report.interrupted);
    figures.machine =
        reachable.and_then(|(_, fleet)| bench::machine(&fleet.computers)).unwrap_or_else(|| "unknown".into());
    figures.commit = bench::commit(&path);
    report.benchmark = Some(figures);
    terminal.finish(&report);
    let exit = if is_measured { Exit::of(&report) } else { Exit::Errored };
    Ok(arguments.running.reports.conclude(&run, &report, exit))
}
