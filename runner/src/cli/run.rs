//! `teachreplay run`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::counted;

use super::common::{Jobs, Running, SUITES, at_least_one};
use super::{Refusal, note, say};
use crate::output::Inputs;
use crate::run::{Hints, RunPlan, Selection, red_last_time};
use crate::{Case, Exit, Overrides, Settings, Suite};

const EXAMPLES: &str = "\
Examples:
  teachreplay run                                    every suite in suites/
  teachreplay run suites/report.suite.toml october   the cases of one suite whose id has \"october\"
  teachreplay run --computer mock                    with no browser
  teachreplay run --profile staging                  against another environment
  teachreplay run --shard 2/4 --junit junit.xml      one part, in CI
  teachreplay run --failed --headed --slow           watch the last red cases again";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Suite files or folders (default: suites), and words that a case's id must contain
    #[arg(value_name = "PATH|FILTER")]
    words: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
    /// List the cases instead of running them
    #[arg(long)]
    list: bool,
    /// Begin no further case after a red one
    #[arg(long)]
    fail_fast: bool,
    /// Begin no further case after N red ones
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_failures: Option<usize>,
    /// Make a case with no ground truth red
    #[arg(long)]
    require_truth: bool,
    /// Make a pass on a retry red
    #[arg(long)]
    deny_flaky: bool,
    /// Make tolerated drift red
    #[arg(long)]
    deny_drift: bool,
    /// Make a case red in which a page of the app throws an exception that it does not catch
    #[arg(long)]
    deny_page_errors: bool,
    /// Try a red case again up to N times, whatever its files say
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// Run only the cases that were red in the last run, against what that ran against
    #[arg(long)]
    failed: bool,
    /// Run every case N times
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    repeat: Option<usize>,
    /// Pause after each step, to follow by eye
    #[arg(long, value_name = "TIME", num_args = 0..=1, default_missing_value = "500ms", value_parser = humantime::parse_duration)]
    slow: Option<Duration>,
    /// Ask the model at TEACHREPLAY_MODEL_URL for a target that is missing; such a case needs ground truth to pass
    #[arg(long)]
    recover: bool,
    /// Run again whenever a file that the suites use changes
    #[arg(long, conflicts_with = "list")]
    watch: bool,
    /// Which cases get a trace; with no value, all of them
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true, default_value = "on-failure", default_missing_value = "always")]
    trace: Tracing,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Tracing {
    /// Red and flaky cases
    OnFailure,
    /// Every case, with a screenshot of each step
    Always,
    /// None
    Off,
}

impl Arguments {
    fn paths(&self) -> Vec<PathBuf> {
        let paths: Vec<PathBuf> = self.words.iter().filter(|word| is_path(word)).map(PathBuf::from).collect();
        if paths.is_empty() { vec![SUITES.into()] } else { paths }
    }

    fn selection(&self) -> Result<Selection, Diagnostic> {
        let mut selection = self.selection.clone();
        selection.filters = self.words.iter().filter(|word| !is_path(word)).cloned().collect();
        if self.failed {
            let red = red_last_time(&self.running.reports.out);
            selection.ids = Some(red.map_err(|error| error.help("--failed needs an earlier run"))?);
        }
        Ok(selection)
    }

    fn settings(&self, running: &Running, hints: Hints) -> Settings {
        Settings {
            fail_fast: self.fail_fast,
            max_failures: self.max_failures,
            require_truth: self.require_truth,
            deny_flaky: self.deny_flaky,
            deny_drift: self.deny_drift,
            deny_page_errors: self.deny_page_errors,
            slow: self.slow,
            trace: self.trace == Tracing::Always,
            no_trace: self.trace == Tracing::Off,
            ..running.settings(self.jobs, hints)
        }
    }
}

/// Whether a word of the command line is a path, and not a filter.
fn is_path(word: &str) -> bool {
    if !Path::new(word).exists() {
        // A mistyped path is refused by its name, where a filter would only find nothing.
        return !word.contains("::") && (word.ends_with(".toml") || word.contains('/'));
    }
    // In `teachreplay run docs`, a folder `docs` beside `suites` is meant only if it holds suites.
    let is_beside_suites = Path::new(SUITES).is_dir() && !word.contains(['/', '.']) && word != SUITES;
    !is_beside_suites || Suite::any_under(word.as_ref())
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let again = if arguments.failed { arguments.running.as_last_time()? } else { None };
    let running = again.as_ref().unwrap_or(&arguments.running);
    let overrides = Overrides { retries: arguments.retries, without_env: arguments.list, ..running.given.overrides()? };
    let once = || once(arguments, running, &overrides, again.is_some());
    if arguments.watch { super::watch::on_change(&arguments.paths(), &overrides, once) } else { once() }
}

fn list(cases: &[Case]) {
    say(&cases.iter().map(|case| format!("{}: test\n", case.id)).collect::<String>());
    note(&format!("\n{}\n", counted(cases.len(), "case")));
}

fn once(
    arguments: &Arguments,
    running: &Running,
    overrides: &Overrides,
    is_as_last_time: bool,
) -> Result<Exit, Refusal> {
    let reports = &running.reports;
    let paths = arguments.paths();
    let suites = Suite::load_all(&paths, overrides)?;
    let has_suites = !suites.is_empty();
    let inputs = Inputs::of_suites(&suites);
    let mut plan = RunPlan {
        selection: arguments.selection()?,
        repeat: arguments.repeat.unwrap_or(1),
        ..RunPlan::new(arguments.settings(running, Hints::new(&suites, overrides)))
    };
    let cases: Vec<Case> = suites.into_iter().flat_map(|suite| suite.cases).collect();
    if arguments.list {
        list(&plan.select(cases));
        return Ok(Exit::Success);
    }
    if arguments.recover {
        plan.settings.recover_by_model(&paths[0], note)?;
    }
    let options = plan.settings.common_options(None);
    if is_as_last_time && !options.is_empty() {
        note(&format!("running with{options}\n"));
    }
    let run = plan.prepare(cases)?;
    if is_as_last_time {
        super::again::require_same_apps(run.cases(), &reports.out)?;
    }
    reports.begin_run(&inputs)?;

    let mut terminal = reports.terminal();
    let report = run.execute(|event| terminal.event(event));
    terminal.finish(&report);
    if !has_suites {
        note(&format!("there is no *{} in {}\n", crate::suite::SUFFIX, paths[0].display()));
    }
    let exit = reports.conclude(&run, &report, run.exit(&report));
    if !arguments.watch {
        // The process is about to end, so a large run need not be freed piece by piece.
        std::mem::forget(report);
    }
    Ok(exit)
}
