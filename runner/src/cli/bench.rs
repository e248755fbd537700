//! `teachreplay bench`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use teachreplay_engine::Diagnostic;
use teachreplay_real_computer::BrowserName;
use teachreplay_reports::agents::REPLAY;
use teachreplay_reports::explain;

use super::common::{Jobs, Running, SUITES, at_least_one, time_limit};
use super::{Refusal, note};
use crate::agent::{Agent, AgentCommand};
use crate::output::Inputs;
use crate::run::{Hints, RunPlan, Selection};
use crate::{Case, Exit, Suite, bench};

/// The suites that are measured unless a path is given, if there are any.
const BENCHMARK: &str = "suites/benchmark";

const EXAMPLES: &str = "\
Examples:
  teachreplay bench --computer mock
  teachreplay bench --computer lab --repeat 20 --json bench.json --markdown bench.md
  teachreplay bench suites --agent mine='python3 agent.py' --repeat 3 --html agents.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A suite or a folder of them (default: suites/benchmark, or else suites)
    path: Option<PathBuf>,
    /// Run only the cases whose id contains one of these words
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Give each case to this command too, in the place of its skill; it may be given several times
    #[arg(long, value_name = "NAME=COMMAND", value_parser = named_command)]
    agent: Vec<(String, String)>,
    /// How long an agent has for one case
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = time_limit)]
    agent_timeout: Duration,
    /// Run every case N times
    #[arg(long, value_name = "N", default_value = "1", value_parser = at_least_one)]
    repeat: usize,
    #[command(flatten)]
    jobs: Jobs,
    /// Leave out the counts of generated drift
    #[arg(long)]
    no_drift: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    running: Running,
}

fn named_command(text: &str) -> Result<(String, String), &'static str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    match text.split_once('=') {
        Some((REPLAY, _)) => Err("reports call the skill's own runs `replay`, so choose another name"),
        Some((name, command)) if !name.is_empty() && name.chars().all(is_in_name) && !command.trim().is_empty() => {
            Ok((name.into(), command.into()))
        }
        _ => Err("write it like mine='python3 agent.py', with letters, digits, `-`, `_` and `.` in the name"),
    }
}

impl Arguments {
    fn agents(&self) -> Result<Vec<Arc<dyn Agent>>, Diagnostic> {
        if let Some(name) = self.agent.iter().map(|(name, _)| name).duplicates().next() {
            return Err(Diagnostic::new(format!("two agents are called `{name}`")).help("give each its own name"));
        }
        let agent = |(name, command)| Arc::new(AgentCommand { name, command, timeout: self.agent_timeout }) as _;
        Ok(self.agent.iter().cloned().map(agent).collect())
    }
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let Arguments { running, repeat, .. } = arguments;
    let path = match &arguments.path {
        Some(path) => path.clone(),
        None if Path::new(BENCHMARK).is_dir() => BENCHMARK.into(),
        None => SUITES.into(),
    };
    let overrides = running.given.overrides()?;
    let mut suites = Suite::load_all(std::slice::from_ref(&path), &overrides)?;
    let settings = running.settings(arguments.jobs, Hints::new(&suites, &overrides));
    let selection = Selection { filters: arguments.filters.clone(), ..arguments.selection.clone() };
    let plan = RunPlan { selection, repeat: *repeat, agents: arguments.agents()?, settings: settings.clone() };
    let run = plan.prepare(suites.iter().flat_map(|suite| suite.cases.clone()).collect())?;
    running.reports.begin_run(&Inputs::of_suites(&suites))?;
    let mut terminal = running.reports.terminal();
    let mut report = run.execute(|event| terminal.event(event));
    terminal.end_progress();

    let mut drift = bench::DriftFigures::default();
    if !arguments.no_drift {
        if !arguments.agent.is_empty() {
            note("generating drift for the replay, which may take minutes; --no-drift leaves it out\n");
        }
        let has_run: HashSet<&str> = run.cases().iter().map(Case::id).collect();
        // With several browsers, an id has the name of one at its end.
        let is_selected =
            |case: &Case| has_run.contains(case.id()) || has_run.contains(&*case.id_in(BrowserName::Chromium));
        for suite in &mut suites {
            suite.cases.retain(is_selected);
        }
        suites.retain(|suite| !suite.cases.is_empty());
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
    let exit = if drift.unmeasured.is_some() { Exit::Errored } else { run.exit(&report) };
    Ok(running.reports.conclude(&run, &report, exit))
}
