//! Suites as tests of `cargo test` and cargo-nextest.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use libtest_mimic::{Arguments, Failed, Trial};
use teachreplay_reports::explain;

use crate::run::{Context, Fleet, Worker};
use crate::{Case, Exit, Overrides, Run, Settings, Suite, output};

/// The workers that no test is using.
type Idle = Arc<Mutex<Vec<Worker>>>;

/// Runs every case of the suites at or under `paths` as a test. Call it from `main` of a `harness = false` target.
///
/// Filters, `--list`, `--ignored` and cargo-nextest work as for any test. `TEACHREPLAY_COMPUTER` stands for
/// `--computer`, and `TEACHREPLAY_URL` for `--url`.
pub fn harness(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> ExitCode {
    let arguments = Arguments::from_args();
    let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let overrides = Overrides { url: variable("TEACHREPLAY_URL"), without_env: arguments.list, ..Overrides::default() };
    let settings = Settings {
        computer: variable("TEACHREPLAY_COMPUTER"),
        out: Some(output::DEFAULT.into()),
        ..Settings::default()
    };
    let run = Suite::load_all(&paths, &overrides).and_then(|suites| {
        let cases: Vec<Case> = suites.into_iter().flat_map(|suite| suite.cases).collect();
        if cases.is_empty() {
            return Err(vec![teachreplay_engine::Diagnostic::new(format!("there is no *.suite.toml in {paths:?}"))]);
        }
        Run::new(cases, settings).map_err(|error| vec![error])
    });
    let run = match run {
        Ok(run) => run,
        Err(errors) => return crate::cli::refuse(&errors).into(),
    };
    let idle = Idle::default();
    // Under nextest a skip at run time would show as a pass, so all of them are decided here.
    let trial = |(case, fleet): (&Case, &Arc<Fleet>)| {
        let ignored = fleet.reason_to_skip(case, false).is_some();
        let (case, fleet, context, idle) = (case.clone(), fleet.clone(), run.context().clone(), idle.clone());
        Trial::test(case.id.clone(), move || test(&case, &fleet, &context, &idle)).with_ignored_flag(ignored)
    };
    let conclusion = libtest_mimic::run(&arguments, run.placed().map(trial).collect());
    // Browsers and apps end side by side, and before this process does.
    let workers = std::mem::take(&mut *idle.lock().unwrap_or_else(PoisonError::into_inner));
    std::thread::scope(|scope| workers.into_iter().for_each(|worker| _ = scope.spawn(move || drop(worker))));
    if conclusion.has_failed() {
        run.context().folder.iter().for_each(|folder| _ = folder.conclude());
        return conclusion.exit_code();
    }
    Exit::Success.into()
}

fn test(case: &Case, fleet: &Arc<Fleet>, context: &Arc<Context>, idle: &Idle) -> Result<(), Failed> {
    // A lock on the suite's own file keeps its cases apart even where each is a process.
    let _turn = case
        .suite
        .serial
        .then(|| File::open(&case.suite.path).and_then(|file| file.lock().map(|()| file)))
        .transpose()?;
    let mut worker = {
        let mut idle = idle.lock().unwrap_or_else(PoisonError::into_inner);
        let ready = idle.iter().position(|worker| worker.serves(fleet) && worker.is_ready_for(case));
        match ready.or_else(|| idle.iter().position(|worker| worker.serves(fleet))) {
            Some(at) => idle.swap_remove(at),
            None => Worker::new(fleet.clone(), context.clone(), fastrand::usize(..)),
        }
    };
    let result = worker.run(case).result;
    idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
    match result.is_red() {
        true => Err(format!("on {}\n{}", result.computer, explain::plain(&explain::red_case(&result))).into()),
        false => Ok(()),
    }
}
