//! `teachreplay teach` and `teachreplay compile`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use teachreplay_engine::{Cancel, Diagnostic, Trouble};
use teachreplay_ground_truth::WatchedServer;
use teachreplay_reports::drift::{Outcome, faults_caught};
use teachreplay_reports::terminal::Terminal;
use teachreplay_reports::{Event, counted, explain};

use super::attend::{Person, StepPrinter, attend_agent};
use super::common::{Where, interrupt, time_limit};
use super::environment::Environment;
use super::{Refusal, note, say};
use crate::run::{Hints, path_word};
use crate::teach::files::{Written, write_files};
use crate::teach::told::rehearsal_in_words;
use crate::teach::verify::{FaultsTried, Verified, Verifier};
use crate::teach::{Assignment, NotBegun, Taught, Teaching};
use crate::{Exit, Settings, output};

const EXAMPLES: &str = "\
Do the task in the browser that opens; the panel in its corner adds assertions, and takes a step back.
Each line that you type here is run on the computer, and recorded too.
Finish with the panel's Finish button, with Ctrl-D in this terminal, or by closing the browser.
The new skill is then rehearsed against the recorded answers of the app, which gets no second write.

Examples:
  teachreplay teach monthly-report --url http://localhost:3000/report --out suites
  teachreplay teach monthly-report --suite suites/report.suite.toml --url /report --watch data --verify
  teachreplay teach monthly-report --url http://localhost:3000 --out suites --from 4
  teachreplay teach monthly-report --url /report --agent 'node do-the-task.mjs'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The name of the new skill, in kebab-case
    id: String,
    /// The first page; it may be relative to the app of teachreplay.toml or of --suite (default: /)
    #[arg(long, value_name = "U")]
    url: Option<String>,
    /// Start this suite's [app], and give it to the new suite too
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Propose ground truth from what changes in this file or folder on the computer, or in the database at this postgres:// or mysql:// URL
    #[arg(long, value_name = "PATH")]
    watch: Vec<String>,
    /// Write the trajectory, the skill and the suite to this folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Replay the new suite, and compare it with the demonstration. This does the task a second time; on an app that is reset, it also tries the write faults
    #[arg(long)]
    verify: bool,
    /// Write the skill without rehearsing it
    #[arg(long)]
    no_rehearse: bool,
    /// Replay this skill first, such as a login; the new skill will use it
    #[arg(long, value_name = "SKILL")]
    after: Option<PathBuf>,
    /// Keep and replay the steps of the existing skill before this id or number, and teach the rest again
    #[arg(long, value_name = "STEP", conflicts_with = "after")]
    from: Option<String>,
    /// Record the work of this command, which finds the browser at $TEACHREPLAY_CDP; there is a window only with --headed
    #[arg(long, value_name = "COMMAND")]
    agent: Option<String>,
    /// How long that command has
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = time_limit, requires = "agent")]
    agent_timeout: Duration,
    /// Show no window, so that only typed commands are recorded
    #[arg(long, conflicts_with = "headed")]
    headless: bool,
    #[command(flatten)]
    environment: Environment,
    #[command(flatten)]
    place: Where,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  teachreplay compile suites/monthly-report.trajectory.json")]
pub(super) struct Compile {
    /// A *.trajectory.json
    trajectory: PathBuf,
    /// Write the skill and the suite to this folder (default: beside the trajectory)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl From<NotBegun> for Refusal {
    fn from(reason: NotBegun) -> Self {
        match reason {
            NotBegun::Invalid(error) => error.into(),
            NotBegun::Trouble(trouble) => trouble.into(),
        }
    }
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    if arguments.place.computer.as_deref() == Some("mock") {
        return Err(Diagnostic::new("the mock has no browser to demonstrate in")
            .help("teach on it through the library")
            .into());
    }
    let overrides = arguments.environment.overrides()?;
    let mut assignment = Assignment::new(&arguments.id, arguments.url.as_deref().unwrap_or("/"), &arguments.out);
    // Ctrl-C ends the demonstration, not the computer: the last page and the watched files are still to be read.
    let headed = if arguments.agent.is_some() { arguments.place.headed } else { !arguments.headless };
    assignment.settings = Settings { headed, cancel: Cancel::default(), ..arguments.place.settings() };
    assignment.suite = arguments.suite.clone();
    assignment.profile = overrides.profile.clone();
    assignment.settings.hints = Arc::new(Hints::new(&[], &overrides));
    assignment.watch = arguments.watch.clone();
    assignment.after = arguments.after.clone();
    assignment.from_step = arguments.from.clone();
    assignment.is_for_agent = arguments.agent.is_some();
    assignment.remote_browser = arguments.place.headed && arguments.agent.is_none();
    let mut teaching = assignment.begin()?;

    let mut printer = StepPrinter::default();
    let mut person = None;
    let attended = match &arguments.agent {
        Some(command) => attend_agent(&mut teaching, &mut printer, command, arguments.agent_timeout),
        None => person.insert(Person::at_terminal()).attend(&mut teaching, &mut printer).map(|()| None),
    };
    let finished = teaching.finish().map(drop);
    if let (Err(trouble), false) = (&finished, teaching.is_saved()) {
        return Err(trouble.clone().into());
    }
    printer.print_all(&mut teaching);
    let is_whole = matches!(attended, Ok(None)) && finished.is_ok();
    let rehearsal = if is_whole && !arguments.no_rehearse { rehearse_and_tell(&mut teaching) } else { Ok(None) };
    let (demonstrated, watched) = teaching.demonstrated();
    let secrets = teaching.secrets();
    drop(teaching);

    // What was recorded before any trouble is compiled all the same.
    let trajectory = assignment.trajectory_file();
    say(&format!("wrote {}\n", trajectory.display()));
    let written = compile_and_tell(&trajectory, &assignment.out).inspect_err(|_| {
        note(&format!("the demonstration is kept; `teachreplay compile {}` makes its skill\n", path_word(&trajectory)));
    })?;
    let objection = attended?;
    finished?;
    if let Some(objection) = objection {
        note(&format!("error: {objection}, so the skill may hold only a part of the task\n"));
        return Ok(Exit::Failed);
    }
    if !written.compiled.todos.is_empty() {
        return Ok(tell_todos(&written));
    }
    if let Some(failure) = rehearsal? {
        return Ok(tell_failure(&written.taught, &failure));
    }
    let mut exit = Exit::Success;
    if arguments.verify || person.is_some_and(|person| person.wants_to_verify()) {
        let mut variables = WatchedServer::variables(&watched);
        for (name, value) in secrets {
            variables.extend(written.compiled.skill.variable_of(&name).map(|variable| (variable, value)));
        }
        let is_reset = written.compiled.can_reset() && !written.kept_suite;
        note(if is_reset {
            "Verifying: the new suite is replayed.\n"
        } else {
            "Verifying: the new suite is replayed once.\n"
        });
        // A Ctrl-C that ended the demonstration is not meant for this.
        interrupt().flag().store(false, Ordering::SeqCst);
        let hints = assignment.settings.hints.clone();
        let settings = Settings { out: Some(output::DEFAULT.into()), hints, ..arguments.place.settings() };
        let verifier =
            Verifier { suite: &written.taught.suite, variables, watched, profile: overrides.profile, settings };
        if is_reset && !verifier.watched.is_empty() {
            verifier.find_noise(&trajectory, &assignment.out)?;
        }
        exit = tell_verified(&verifier.compare(&demonstrated)?);
        if is_reset && exit == Exit::Success {
            tell_faults(&verifier.try_faults()?, &written.taught);
        }
    }
    tell_next(&written.taught, &assignment.settings.common_options(None));
    Ok(exit)
}

/// Gives the step that fails and cannot be mended, with the cause.
fn rehearse_and_tell(teaching: &mut Teaching) -> Result<Option<String>, Trouble> {
    // A Ctrl-C that ended the demonstration is not meant for this.
    interrupt().flag().store(false, Ordering::SeqCst);
    if std::io::stderr().is_terminal() {
        note("Rehearsing against the recorded answers; the app gets no request.\n");
    }
    let Some(rehearsed) = teaching.rehearse(&interrupt())? else { return Ok(None) };
    say(&explain::plain(&rehearsal_in_words(&rehearsed)));
    Ok(rehearsed.failure)
}

fn tell_failure(taught: &Taught, failure: &str) -> Exit {
    let failure = failure.replace('\n', "\n  ");
    note(&explain::plain(&format!("error: {} fails its rehearsal at\n  {failure}\n", taught.skill.display())));
    note("next: change that step by hand, or do it another way with `teach --from STEP`\n");
    Exit::Failed
}

fn tell_verified(Verified { report, differences }: &Verified) -> Exit {
    let mut terminal = Terminal::new(anstream::stdout(), true);
    if Exit::of(report) != Exit::Success {
        report.cases.iter().for_each(|case| terminal.event(Event::Finished(case)));
        terminal.finish(report);
    }
    if let Some((first, others)) = differences.split_first() {
        say(&explain::plain(&format!("the replay differs from the demonstration, first at\n  {first}\n")));
        if !others.is_empty() {
            say(&format!("  and in {} more\n", counted(others.len(), "place")));
        }
    }
    if Exit::of(report) != Exit::Success || !differences.is_empty() {
        return Exit::Failed;
    }
    say("verified: the replay passed, and did what the demonstration did\n");
    Exit::Success
}

fn tell_faults(FaultsTried { cases, added_checks }: &FaultsTried, taught: &Taught) {
    let caught = faults_caught(cases);
    if caught.total > 0 {
        say(&format!("write faults: ground truth caught {} of {}\n", caught.count, caught.total));
    }
    if *added_checks > 0 {
        say(&format!("added {} to {} for the others\n", counted(*added_checks, "truth check"), taught.suite.display()));
    }
    for drift in cases.iter().filter_map(|case| case.drift.as_ref()) {
        match drift.outcome {
            Outcome::Escaped if drift.proposed.is_empty() => {
                note(&format!("note: no check catches {}: add one of what the task stores\n", drift.declaration));
            }
            Outcome::Error => note(&format!("note: {} got no verdict\n", drift.declaration)),
            _ => {}
        }
    }
}

pub(super) fn compile(arguments: &Compile) -> Result<Exit, Refusal> {
    let beside =
        arguments.trajectory.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let written = compile_and_tell(&arguments.trajectory, arguments.out.as_deref().unwrap_or(beside))?;
    if !written.compiled.todos.is_empty() {
        return Ok(tell_todos(&written));
    }
    tell_next(&written.taught, "");
    Ok(Exit::Success)
}

fn compile_and_tell(trajectory: &Path, out: &Path) -> Result<Written, Refusal> {
    let written = write_files(trajectory, out)?;
    let taught = &written.taught;
    let truth = if taught.checks == 0 { "no ground truth yet".into() } else { counted(taught.checks, "truth check") };
    say(&format!("wrote {}\n", taught.skill.display()));
    say(&if written.kept_suite {
        format!("kept {}\n", taught.suite.display())
    } else {
        format!("wrote {} ({truth})\n", taught.suite.display())
    });
    for backup in &taught.backups {
        note(&format!("the file that was there is kept as {}\n", backup.display()));
    }
    if written.compiled.is_success_weak {
        note("note: the last action showed nothing new, so [success] may hold without the task: rewrite it\n");
    }
    for warning in &taught.warnings {
        note(&format!("note: {warning}\n"));
    }
    Ok(written)
}

fn tell_todos(Written { taught, compiled, .. }: &Written) -> Exit {
    note(&format!("error: {} does not load until each `todo` in it is replaced:\n", taught.skill.display()));
    for todo in &compiled.todos {
        note(&explain::plain(&format!("  {todo}\n")));
    }
    note("next: write those steps by hand, or do them another way with `teach --from STEP`\n");
    Exit::Failed
}

/// `options` are those that the new suite has to be run with.
fn tell_next(taught: &Taught, options: &str) {
    let variables: String = taught.variables.iter().map(|name| format!("{name}=… ")).collect();
    note(&format!("next: {variables}teachreplay run {}{options}\n", path_word(&taught.suite)));
}
