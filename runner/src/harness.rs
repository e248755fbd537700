//! Suites as tests of `cargo test` and cargo-nextest.
//!
//! The cases run as they do for `teachreplay run`, on a thread of their own. A test only waits for its case's result.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use libtest_mimic::{Arguments, Failed, Trial};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::io_reason;
use teachreplay_reports::{CaseResult, Event, Verdict, explain};

use crate::console::{note, refuse};
use crate::run::{Hints, RunPlan};
use crate::{Case, Exit, Overrides, Run, Settings, Suite, output};

/// By the id of each case that runs, the way to the test that waits for it.
type WaitingTests = HashMap<String, Sender<Result<(), Failed>>>;

/// Runs every case of the suites at or under `paths` as a test. Call it from `main` of a `harness = false` target.
///
/// Filters, `--list`, `--ignored` and cargo-nextest work as for any test. `TEACHREPLAY_COMPUTER` stands for
/// `--computer`, and `TEACHREPLAY_URL` for `--url`.
pub fn harness(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> ExitCode {
    let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
    let arguments = Arguments::from_args();
    let overrides = Overrides { url: variable("TEACHREPLAY_URL"), without_env: arguments.list, ..Overrides::default() };
    let suites = match Suite::load_all(&paths, &overrides) {
        Ok(suites) if suites.is_empty() => Err(vec![Diagnostic::new(format!("there is no *.suite.toml in {paths:?}"))]),
        loaded => loaded,
    };
    let ran = suites.and_then(|suites| run_as_tests(suites, &overrides, &arguments).map_err(|error| vec![error]));
    ran.unwrap_or_else(|errors| refuse(&errors).into())
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn run_as_tests(suites: Vec<Suite>, overrides: &Overrides, arguments: &Arguments) -> Result<ExitCode, Diagnostic> {
    let settings = Settings {
        computer: variable("TEACHREPLAY_COMPUTER"),
        jobs: arguments.test_threads.map(|threads| threads.max(1)),
        out: Some(output::DEFAULT.into()),
        hints: Arc::new(Hints::new(&suites, overrides)),
        ..Settings::default()
    };
    let cases: Vec<Case> = suites.into_iter().flat_map(|suite| suite.cases).collect();
    let (tests, waiting) = tests_of(&Run::new(cases.clone(), settings.clone())?, arguments);

    let mut plan = RunPlan::new(settings);
    plan.selection.ids = Some(waiting.keys().cloned().collect());
    plan.selection.include_ignored = true;
    let run = plan.prepare(cases)?;
    let _locks = lock_serial_suites(run.cases())
        .map_err(|error| Diagnostic::new(format!("cannot lock a suite: {}", io_reason(&error))))?;

    // The scope ends once the browsers and apps have, so none outlives this process.
    let conclusion = std::thread::scope(|scope| {
        scope.spawn(|| execute(&run, waiting));
        libtest_mimic::run(arguments, tests)
    });
    Ok(conclusion.exit_code())
}

/// A test for every case of `whole`, and the way to each that libtest is going to run.
fn tests_of(whole: &Run, arguments: &Arguments) -> (Vec<Trial>, WaitingTests) {
    // Under nextest a skip at run time would show as a pass, so all of them are decided here.
    let ignored: HashSet<&str> = whole.cases_to_skip().into_iter().map(Case::id).collect();
    let mut tests = Vec::new();
    let mut waiting = WaitingTests::new();
    for case in whole.cases() {
        let (sender, receiver) = mpsc::channel();
        let wait = move || receiver.recv().unwrap_or_else(|_| Err("the run ended before this case did".into()));
        let test = Trial::test(case.id(), wait).with_ignored_flag(ignored.contains(case.id()));
        if !arguments.list && !arguments.is_filtered_out(&test) && !arguments.is_ignored(&test) {
            waiting.insert(case.id.clone(), sender);
        }
        tests.push(test);
    }
    (tests, waiting)
}

/// Under nextest each case is a process, so a lock on its file keeps the cases of a serial suite apart.
/// Every process takes its locks in the same order, so that two cannot wait for each other.
fn lock_serial_suites(cases: &[Case]) -> io::Result<Vec<File>> {
    let serial: HashSet<&PathBuf> =
        cases.iter().filter(|case| case.suite.serial).map(|case| &case.suite.path).collect();
    let paths: BTreeSet<PathBuf> = serial.into_iter().map(|path| path.canonicalize()).collect::<io::Result<_>>()?;
    let mut locks = Vec::new();
    for path in paths {
        let file = File::open(path)?;
        file.lock()?;
        locks.push(file);
    }
    Ok(locks)
}

fn execute(run: &Run, mut waiting: WaitingTests) {
    let report = run.execute(|event| match event {
        Event::Finished(result) => {
            if let Some(test) = waiting.remove(&result.id) {
                test.send(outcome(result)).ok();
            }
        }
        Event::Warning(text) => note(&explain::plain(&format!("warning: {text}\n"))),
        Event::Started { .. } => {}
    });
    // A green run leaves no files.
    if matches!(run.exit(&report), Exit::Failed | Exit::Errored)
        && let Err(error) = run.keep(&report)
    {
        note(&format!("warning: cannot keep the report: {}\n", io_reason(&error)));
    }
}

fn outcome(result: &CaseResult) -> Result<(), Failed> {
    let why = match result.verdict {
        Verdict::Passed => return Ok(()),
        Verdict::Failed | Verdict::Error => explain::red_case(result),
        // It was asked for with `--ignored`, and cannot run on this computer.
        Verdict::Skipped => explain::headline(result),
    };
    Err(format!("on {}\n{}", result.computer, explain::plain(&why)).into())
}
