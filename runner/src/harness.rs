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
/// `--computer`, `TEACHREPLAY_URL` for `--url`, and `TEACHREPLAY_PROFILE` for `--profile`. Each suite runs in the browser
/// of its `[browser]` table.
pub fn harness(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> ExitCode {
    let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
    let arguments = Arguments::from_args();
    let overrides = Overrides {
        url: variable("TEACHREPLAY_URL"),
        profile: variable("TEACHREPLAY_PROFILE"),
        without_env: arguments.list,
        ..Overrides::default()
    };
    let suites = match Suite::load_all(&paths, &overrides) {
        Ok(suites) if suites.is_empty() => Err(vec![Diagnostic::new(format!("there is no *.suite.toml in {paths:?}"))]),
        loaded => loaded,
    };
    let settings = Settings {
        computer: variable("TEACHREPLAY_COMPUTER"),
        out: Some(output::DEFAULT.into()),
        ..Settings::default()
    };
    let ran =
        suites.and_then(|suites| run_as_tests(suites, &overrides, settings, &arguments).map_err(|error| vec![error]));
    ran.unwrap_or_else(|errors| refuse(&errors).into())
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn run_as_tests(
    suites: Vec<Suite>,
    overrides: &Overrides,
    mut settings: Settings,
    arguments: &Arguments,
) -> Result<ExitCode, Diagnostic> {
    settings.jobs = arguments.test_threads.map(|threads| threads.max(1));
    settings.hints = Arc::new(Hints::new(&suites, overrides));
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

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    const SUITE: &str = r#"
        skill.step = [{ run = "test {{word}} = yes" }]
        case = [
          { name = "green", vars.word = "yes" },
          { name = "red", vars.word = "no" },
          { name = "parked", vars.word = "yes", ignore = true },
        ]
    "#;

    struct Ran {
        passed: bool,
        /// What libtest printed.
        log: String,
    }

    fn run_tests(words: &[&str], url: Option<String>, computer: Option<&str>) -> Ran {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.suite.toml"), SUITE).unwrap();
        let log = folder.path().join("log");
        let arguments = Arguments::from_iter([&["tests", "--logfile", log.to_str().unwrap()], words].concat());
        let overrides = Overrides { url, ..Overrides::default() };
        let suites = Suite::load_all(&[folder.path().into()], &overrides).unwrap();
        let settings = Settings { computer: computer.map(str::to_owned), ..Settings::default() };
        let exit = run_as_tests(suites, &overrides, settings, &arguments).unwrap();
        Ran { passed: exit == ExitCode::SUCCESS, log: std::fs::read_to_string(log).unwrap() }
    }

    #[test]
    fn libtest_selects_the_cases_and_counts_their_verdicts() {
        for (words, passed, counts) in [
            (&[][..], false, "1 passed; 1 failed; 1 ignored"),
            (&["--test-threads", "1"], false, "1 passed; 1 failed; 1 ignored"),
            (&["--exact", "a::green"], true, "1 passed; 0 failed; 0 ignored"),
            (&["--skip", "red", "--include-ignored"], true, "2 passed; 0 failed; 0 ignored"),
            (&["--ignored"], true, "1 passed; 0 failed; 0 ignored"),
            (&["--list"], true, "a::parked: test"),
        ] {
            let ran = run_tests(words, None, None);
            assert!(ran.passed == passed && ran.log.contains(counts), "{words:?}: {}", ran.log);
        }
    }

    #[test]
    fn a_case_that_cannot_run_on_the_mock_never_passes() {
        assert!(run_tests(&[], None, Some("mock")).log.contains("0 passed; 0 failed; 3 ignored"));
        let forced = run_tests(&["--ignored"], None, Some("mock"));
        assert!(!forced.passed && forced.log.contains("the suite has no mock"), "{}", forced.log);
    }

    #[test]
    fn the_hint_of_a_red_case_repeats_the_url() {
        let app = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", app.local_addr().unwrap());
        let log = run_tests(&["red"], Some(url.clone()), None).log;
        let hint = log.lines().find(|line| line.contains("rerun:")).unwrap();
        assert!(hint.contains("--url") && hint.contains(&url), "{hint}");
    }
}
