//! `teachreplay drift`.

use std::path::PathBuf;

use teachreplay_engine::drift::KINDS;
use teachreplay_reports::{Event, counted};

use super::common::{Jobs, Running, SUITES, refuse_live};
use super::{Refusal, note, say};
use crate::drift::{Wanted, pin, study};
use crate::output::Inputs;
use crate::run::Hints;
use crate::run::Selection;
use crate::{Exit, Suite};

const EXAMPLES: &str = "\
Exit status: 1 if a skill is brittle, or a drift escaped.

Examples:
  teachreplay drift suites/report.suite.toml
  teachreplay drift suites october --tag smoke --shard 1/4
  teachreplay drift suites/report.suite.toml --kind remove --kind swap --pin";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A suite or a folder of them
    #[arg(default_value = SUITES)]
    path: PathBuf,
    /// Make drift only from cases whose id contains one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Generate only this kind
    #[arg(long, value_name = "K", value_parser = KINDS)]
    kind: Vec<String>,
    /// Generate drift only for the step with this id or number
    #[arg(long, value_name = "S")]
    step: Vec<String>,
    /// Add the cases that were judged right to the suite file
    #[arg(long)]
    pin: bool,
    /// Act on apps that the suite does not start too: that at its `url`, or one that a page leads to
    #[arg(long)]
    allow_live: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    selection: Selection,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let overrides = arguments.running.given.overrides()?;
    let suites = Suite::load_all(std::slice::from_ref(&arguments.path), &overrides)?;
    let mut settings = arguments.running.settings(arguments.jobs, Hints::new(&suites, &overrides));
    settings.is_fenced = !arguments.allow_live;
    refuse_live(&suites, &settings, arguments.allow_live, "drift would submit dozens of altered forms")?;
    arguments.running.reports.begin_run(&Inputs::of_suites(&suites))?;
    let selection = Selection { filters: arguments.filters.clone(), ..arguments.selection.clone() };
    let wanted = Wanted { kinds: arguments.kind.clone(), steps: arguments.step.clone(), selection };
    // The matrix says it all, so a case gets no line of its own.
    let mut terminal = teachreplay_reports::terminal::Terminal::new(anstream::stdout(), true);
    let study = study(&suites, &wanted, &settings, |event: Event<'_>| terminal.event(event))?;
    terminal.finish(&study.report);
    for id in &study.left_out {
        say(&format!(
            "left out: {id}: the new containers break the app's own scripts, which says nothing of the skill\n"
        ));
    }
    let exit = study.run.exit(&study.report);
    if study.report.cases.is_empty() && exit == Exit::NothingRan {
        note("no drift applies: it takes a selected case that should succeed, whose skill has a step with a target\n");
    }
    let exit = arguments.running.reports.conclude(&study.run, &study.report, exit);
    if arguments.pin && exit != Exit::Interrupted {
        for pinned in pin(&study.mutants, &study.report.cases, &overrides)? {
            say(&format!("pinned {} to {}\n", counted(pinned.new_cases, "new case"), pinned.suite.display()));
        }
    }
    Ok(exit)
}
