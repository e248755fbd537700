//! The released items of `teachreplay`.

use super::{PlainData, implements, is};
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use teachreplay::teach::{Assignment, NotBegun, Taught, Teaching};
use teachreplay::{Case, Computers, Exit, Overrides, Recover, Run, Settings, Suite};
use teachreplay_engine::computer::{Element, Output};
use teachreplay_engine::replay::Stop;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::skill::{Step, Target};
use teachreplay_engine::source::Source;
use teachreplay_engine::teach::Trajectory;
use teachreplay_engine::{Cancel, Computer, Diagnostic, Trouble, Values};
use teachreplay_reports::Report;

/// Further paths to the same items.
mod paths {
    use teachreplay::{engine as _, ground_truth as _, mock as _, reports as _};
}

fn build_taught(
    skill: PathBuf,
    suite: PathBuf,
    variables: Vec<String>,
    checks: usize,
    warnings: Vec<String>,
    backups: Vec<PathBuf>,
) -> Taught {
    Taught { skill, suite, variables, checks, warnings, backups }
}

fn taught() {
    implements!(Taught: Clone + Debug + PlainData);
}

fn assignment_new(id: &str, url: &str, out: impl Into<PathBuf>) -> Assignment {
    Assignment::new(id, url, out)
}

fn assignment(value: Assignment) {
    let _: &String = &value.id;
    let _: &String = &value.url;
    let _: &PathBuf = &value.out;
    let _: &Option<PathBuf> = &value.suite;
    let _: &Vec<String> = &value.watch;
    let _: &Settings = &value.settings;
    let _: &bool = &value.remote_browser;
    let _: fn(&Assignment) -> PathBuf = Assignment::trajectory_file;
    let _: fn(&Assignment) -> Result<Teaching, NotBegun> = Assignment::begin;
    implements!(Assignment: Send + Sync + Unpin + Clone);
}

fn not_begun(value: NotBegun) {
    match value {
        NotBegun::Invalid(field) => is::<Diagnostic>(field),
        NotBegun::Trouble(field) => is::<Trouble>(field),
    }
    implements!(NotBegun: Debug + std::error::Error + Display + PlainData);
}

fn teaching() {
    let _: fn(&mut Teaching, Duration) -> Result<bool, Trouble> = Teaching::listen;
    let _: fn(&mut Teaching, &str) -> Result<Output, Trouble> = Teaching::shell;
    let _: fn(&mut Teaching, &str) -> Result<Result<(), Stop>, Diagnostic> = Teaching::perform;
    let _: fn(&mut Teaching) -> Result<Vec<Element>, Trouble> = Teaching::elements;
    let _: fn(&Teaching) -> &Trajectory = Teaching::trajectory;
    let _: fn(&mut Teaching) -> Vec<String> = Teaching::warnings;
    let _: fn(&Teaching) -> Vec<(String, String)> = Teaching::secrets;
    let _: fn(&mut Teaching) -> Result<&Path, Trouble> = Teaching::finish;
    implements!(Teaching: Send + Unpin);
}

fn computers_custom(name: &str, open: impl Fn() -> Result<Computer, Trouble> + Send + Sync + 'static) -> Computers {
    Computers::custom(name, open)
}

fn computers() {
    let _: fn(&str, &Path) -> Result<Computers, Diagnostic> = Computers::named;
    implements!(Computers: Send + Sync + Unpin + Clone);
}

fn exit(value: Exit) {
    match value {
        Exit::Success | Exit::Failed | Exit::Usage | Exit::Errored | Exit::NothingRan | Exit::Interrupted => {}
    }
    const _: () = assert!(
        Exit::Success as isize == 0
            && Exit::Failed as isize == 1
            && Exit::Usage as isize == 2
            && Exit::Errored as isize == 3
            && Exit::NothingRan as isize == 4
            && Exit::Interrupted as isize == 130
    );
    let _: fn(&Report) -> Exit = Exit::of;
    implements!(ExitCode: From<Exit>);
    implements!(Exit: Clone + Copy + Debug + PartialEq + Eq + PlainData);
}

fn harness(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> ExitCode {
    teachreplay::harness(paths)
}

fn run_execute(this: &Run, on_event: impl FnMut(teachreplay_reports::Event<'_>)) -> Report {
    Run::execute(this, on_event)
}

fn run() {
    let _: fn(Vec<Case>, Settings) -> Result<Run, Diagnostic> = Run::new;
    implements!(Run: Send + Sync + Unpin);
}

fn settings(value: Settings) {
    let _: &Option<String> = &value.computer;
    let _: &Option<Computers> = &value.custom;
    let _: &Option<String> = &value.app_host;
    let _: &Vec<String> = &value.accept_host_keys;
    let _: &Option<usize> = &value.jobs;
    let _: &Option<PathBuf> = &value.out;
    let _: &bool = &value.run_ignored;
    let _: &bool = &value.fail_fast;
    let _: &bool = &value.require_truth;
    let _: &bool = &value.deny_flaky;
    let _: &bool = &value.deny_drift;
    let _: &bool = &value.headed;
    let _: &Option<Duration> = &value.slow;
    let _: &bool = &value.trace;
    let _: &Option<Arc<Recover>> = &value.recover;
    let _: &Cancel = &value.cancel;
    implements!(Settings: Send + Sync + Unpin + Clone + Default);
}

fn case() {
    let _: fn(&Case) -> &str = Case::id;
    implements!(Case: Clone + Debug + PlainData);
}

fn overrides(value: Overrides) {
    let _: &Option<String> = &value.url;
    let _: &Values = &value.set;
    let _: &Values = &value.env;
    let _: &bool = &value.without_env;
    implements!(Overrides: Clone + Debug + Default + PlainData);
}

fn suite(value: Suite) {
    let _: &Vec<Case> = &value.cases;
    let _: fn(&[PathBuf], &Overrides) -> Result<Vec<Suite>, Vec<Diagnostic>> = Suite::load_all;
    let _: fn(&Arc<Source>, &Overrides) -> Result<Suite, Diagnostic> = Suite::parse;
    let _: fn(&Suite) -> &Path = Suite::path;
    implements!(Suite: Debug + PlainData);
}

fn constants_and_functions() {
    let _: fn() -> Exit = teachreplay::cli::main;
    let _: fn(&Path, &Path) -> Result<Taught, Diagnostic> = teachreplay::teach::write_compiled;
    let _: fn(Box<Recover>) -> Box<dyn Fn(&Step, &Values, &[Element], &Secrets) -> Option<Target> + Send + Sync> =
        |same| same;
}
