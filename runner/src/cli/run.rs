//! `teachreplay run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Diagnostic;
use teachreplay_evolve::{Model, RedLines};
use teachreplay_reports::{Report, counted};

use super::common::{Jobs, Running, SUITES, at_least_one};
use super::{Refusal, note, say};
use crate::output::Inputs;
use crate::run::Hints;
use crate::run::observer::Guesses;
use crate::run::repeat::{repeated, unrepeated};
use crate::select::Selection;
use crate::{Case, Exit, Overrides, Recover, Run, Settings, Suite, output};

const EXAMPLES: &str = "\
Examples:
  teachreplay run                                    every suite in suites/
  teachreplay run suites/report.suite.toml october   the cases of one suite whose id has \"october\"
  teachreplay run --computer mock                    with no browser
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
    /// Make a case with no ground truth red
    #[arg(long)]
    require_truth: bool,
    /// Make a pass on a retry red
    #[arg(long)]
    deny_flaky: bool,
    /// Make tolerated drift red
    #[arg(long)]
    deny_drift: bool,
    /// Run only the cases that were red in the last run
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
    /// Keep a screenshot of every step
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    running: Running,
}

impl Arguments {
    /// A word is a path if it exists, or can be meant as nothing else.
    fn paths_and_filters(&self) -> (Vec<PathBuf>, Vec<String>) {
        let holds_suites = |word: &str| {
            let beside = Path::new(SUITES).is_dir() && !word.contains(['/', '.']) && word != SUITES;
            !beside || Suite::any_under(word.as_ref())
        };
        let is_path = |word: &&String| match Path::new(word).exists() {
            true => holds_suites(word),
            false => !word.contains("::") && (word.ends_with(".toml") || word.contains('/')),
        };
        let (paths, filters): (Vec<&String>, Vec<&String>) = self.words.iter().partition(is_path);
        let paths = if paths.is_empty() { vec![SUITES.into()] } else { paths.into_iter().map(PathBuf::from).collect() };
        (paths, filters.into_iter().cloned().collect())
    }

    fn settings(&self, hints: Hints) -> Settings {
        Settings {
            run_ignored: self.selection.ignored || self.selection.include_ignored,
            fail_fast: self.fail_fast,
            require_truth: self.require_truth,
            deny_flaky: self.deny_flaky,
            deny_drift: self.deny_drift,
            slow: self.slow,
            trace: self.trace,
            ..self.running.settings(self.jobs, hints.repeating(self.repeat.unwrap_or(1)))
        }
    }

    fn last_reds(&self) -> Result<std::collections::HashSet<String>, Diagnostic> {
        let last = Report::load(&output::latest_report(&self.running.reports.out))
            .map_err(|error| error.help("--failed needs an earlier run"))?;
        Ok(last
            .cases
            .iter()
            .filter(|case| case.is_red())
            .flat_map(|case| [case.id.clone(), unrepeated(&case.id).into()])
            .collect())
    }
}

fn recovery(near: &Path) -> Result<Arc<Recover>, Diagnostic> {
    let (model, red_lines) = (Model::from_env()?, RedLines::load(near, &[])?);
    Ok(Arc::new(move |step, values, page, secrets| {
        let declined = |why: &String| note(&secrets.redact(&format!("warning: the model recovered nothing: {why}\n")));
        let target = model.recover(&step.into(), values, page, secrets, &red_lines).inspect_err(declined).ok()?;
        (&target).try_into().ok()
    }))
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    match arguments.watch {
        true => super::watch::on_change(&arguments.paths_and_filters().0, &arguments.running.given.overrides(), || {
            once(arguments)
        }),
        false => once(arguments),
    }
}

fn once(arguments: &Arguments) -> Result<Exit, Refusal> {
    let (paths, filters) = arguments.paths_and_filters();
    let selection = Selection { filters, ..arguments.selection.clone() };
    let suites =
        Suite::load_all(&paths, &Overrides { without_env: arguments.list, ..arguments.running.given.overrides() })?;
    let reds = arguments.failed.then(|| arguments.last_reds()).transpose()?;
    let inputs = Inputs::of_suites(&suites);
    let hints = arguments.running.hints(&suites);
    let mut cases: Vec<Case> = suites.into_iter().flat_map(|suite| suite.cases).collect();
    let all = cases.len();
    cases.retain(|case| selection.wants(case) && reds.as_ref().is_none_or(|reds| reds.contains(&case.id)));
    let wanted = cases.len();
    let positions: Vec<usize> = (0..wanted).filter(|&at| selection.in_shard(&cases[at])).collect();
    cases.retain(|case| selection.in_shard(case));
    let selected = cases.len();
    if arguments.list {
        say(&cases.iter().map(|case| format!("{}: test\n", case.id)).collect::<String>());
        note(&format!("\n{}\n", counted(selected, "case")));
        return Ok(Exit::Success);
    }
    let recover = arguments.recover.then(|| recovery(&paths[0])).transpose()?;
    let guesses = arguments.recover.then(|| Guesses::of_recovery(&paths[0])).transpose()?.map(Arc::new);
    let settings = Settings { recover, guesses, ..arguments.settings(hints) };
    let run = Run::new(repeated(cases, arguments.repeat.unwrap_or(1))?, settings)?;
    arguments.running.reports.check(&inputs)?;
    let mut terminal = arguments.running.reports.terminal();
    let mut report = run.execute(|event| terminal.event(event));
    (report.shard, report.summary.filtered_out) = (selection.shard, all - selected);
    // Shards are merged back into the order of their suites by this.
    let rounds =
        report.cases.chunks_mut(arguments.repeat.unwrap_or(1)).zip(positions).filter(|_| selection.shard.is_some());
    rounds.for_each(|(cases, at)| cases.iter_mut().for_each(|case| case.position = Some(at)));
    terminal.finish(&report);
    let exit = match Exit::of(&report) {
        // Other shards have the cases.
        Exit::NothingRan if wanted > selected => Exit::Success,
        Exit::NothingRan if all == 0 => {
            note(&format!("there is no *{} in {}\n", crate::suite::SUFFIX, paths[0].display()));
            Exit::NothingRan
        }
        exit => exit,
    };
    let exit = arguments.running.reports.conclude(&run, &report, exit);
    if !arguments.watch {
        // The process is about to end, so a large run need not be freed piece by piece.
        std::mem::forget(report);
    }
    Ok(exit)
}
