//! `teachreplay bench`.

use std::path::{Path, PathBuf};

use teachreplay_reports::explain;

use super::common::{Jobs, Running, SUITES, at_least_one};
use super::{Refusal, note};
use crate::output::Inputs;
use crate::run::{Hints, RunPlan};
use crate::{Exit, Suite, bench};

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
    let Arguments { running, repeat, .. } = arguments;
    let path = match &arguments.path {
        Some(path) => path.clone(),
        None if Path::new(BENCHMARK).is_dir() => BENCHMARK.into(),
        None => SUITES.into(),
    };
    let overrides = running.given.overrides()?;
    let suites = Suite::load_all(std::slice::from_ref(&path), &overrides)?;
    let settings = running.settings(arguments.jobs, Hints::new(&suites, &overrides));
    let plan = RunPlan { repeat: *repeat, ..RunPlan::new(settings.clone()) };
    let run = plan.prepare(suites.iter().flat_map(|suite| suite.cases.clone()).collect())?;
    running.reports.begin_run(&Inputs::of_suites(&suites))?;
    let mut terminal = running.reports.terminal();
    let mut report = run.execute(|event| terminal.event(event));
    terminal.end_progress();

    let mut drift = bench::DriftFigures::default();
    if !arguments.no_drift {
        drift = bench::generate_drift(suites, &settings, &mut report)?;
    }
    for suite in &drift.live_suites {
        note(&format!("note: no drift is generated for {}, whose app is live\n", suite.display()));
    }
    if let Some(case) = &drift.unmeasured {
        note(&format!("the counts of generated drift are incomplete:\n{}", explain::red_case(case)));
    }
    let mut figures = bench::figures(&run, &report, *repeat);
    figures.generated_drift = drift.counts;
    figures.write_faults_caught = drift.faults_caught;
    figures.commit = bench::commit(&path);
    report.benchmark = Some(figures);
    terminal.finish(&report);
    Ok(running.reports.conclude(&run, &report, drift.exit(&report)))
}
