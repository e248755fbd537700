//! `teachreplay teach` and `teachreplay compile`.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Cancel, Diagnostic, Trouble};
use teachreplay_reports::{counted, explain};

use super::common::{Where, interrupt};
use super::{Refusal, note, say};
use crate::run::path_word;
use crate::teach::{Assignment, NotBegun, Teaching, write_compiled};
use crate::{Exit, Settings};

/// How soon a typed line, or Ctrl-C, is noticed.
const ATTENTION: Duration = Duration::from_millis(50);

const EXAMPLES: &str = "\
Do the task in the browser that opens. Each line that you type here is run on the computer, and recorded too.
Finish with Ctrl-D or Ctrl-C, or by closing the browser.

Examples:
  teachreplay teach monthly-report --url http://localhost:3000/report --out suites
  teachreplay teach monthly-report --suite suites/report.suite.toml --url /report --watch data";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The name of the new skill, in kebab-case
    id: String,
    /// The first page; with --suite, it may be relative to that suite's app
    #[arg(long, value_name = "U", required_unless_present = "suite")]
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
    /// Show no window, for a program that demonstrates
    #[arg(long, conflicts_with = "headed")]
    headless: bool,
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
    let mut assignment = Assignment::new(&arguments.id, arguments.url.as_deref().unwrap_or("/"), &arguments.out);
    // Ctrl-C ends the demonstration, not the computer: the last page and the watched files are still to be read.
    assignment.settings =
        Settings { headed: !arguments.headless, cancel: Cancel::default(), ..arguments.place.settings() };
    assignment.suite = arguments.suite.clone();
    assignment.watch = arguments.watch.clone();
    assignment.remote_browser = arguments.place.headed;
    let mut teaching = assignment.begin()?;
    note(&format!("Recording {}. Type shell commands here; finish with Ctrl-D.\n", arguments.id));

    let mut printer = StepPrinter::default();
    let attended = attend(&mut teaching, &mut printer);
    let finished = teaching.finish().map(drop);
    printer.print_all(&mut teaching);
    drop(teaching);

    // What was recorded before any trouble is compiled all the same.
    let trajectory = assignment.trajectory_file();
    say(&format!("wrote {}\n", trajectory.display()));
    let exit = compile_and_tell(&trajectory, &assignment.out, &assignment.settings.computer_options())?;
    attended?;
    finished?;
    Ok(exit)
}

/// Listens to the browser and to the terminal, until either ends the demonstration.
fn attend(teaching: &mut Teaching, printer: &mut StepPrinter) -> Result<(), Trouble> {
    let typed = typed_lines();
    let mut wait = Duration::ZERO;
    while !interrupt().is_cancelled() && teaching.listen(wait)? {
        printer.print_settled(teaching);
        wait = Duration::ZERO;
        match typed.try_recv() {
            Ok(line) if line.is_empty() || line.starts_with('#') => {}
            Ok(command) => {
                let output = teaching.shell(&command)?.tail();
                printer.print_all(teaching);
                let secrets = Secrets::new(teaching.secrets().into_iter().map(|(_, value)| value));
                for line in explain::plain(&secrets.redact(&output)).lines() {
                    note(&format!("      {line}\n"));
                }
            }
            Err(mpsc::TryRecvError::Empty) => wait = ATTENTION,
            Err(mpsc::TryRecvError::Disconnected) => break,
        }
    }
    Ok(())
}

/// The lines of standard input, trimmed, as they come.
fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for bytes in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Prints each step once, as it is recorded.
#[derive(Default)]
struct StepPrinter {
    printed: usize,
}

impl StepPrinter {
    /// Holds the last step back while further keys or a click may still change it.
    fn print_settled(&mut self, teaching: &mut Teaching) {
        let steps = &teaching.recorded().steps;
        let last_may_change = steps.last().is_some_and(|last| last.action.may_still_change());
        let count = if last_may_change { steps.len() - 1 } else { steps.len() };
        self.print_up_to(count, teaching);
    }

    fn print_all(&mut self, teaching: &mut Teaching) {
        self.print_up_to(teaching.recorded().steps.len(), teaching);
    }

    fn print_up_to(&mut self, count: usize, teaching: &mut Teaching) {
        for at in self.printed..count {
            note(&explain::plain(&format!("{:>4}. {}\n", at + 1, teaching.recorded().steps[at].action)));
        }
        self.printed = count;
        for warning in teaching.warnings() {
            note(&format!("warning: {warning}\n"));
        }
    }
}

pub(super) fn compile(arguments: &Compile) -> Result<Exit, Refusal> {
    let beside =
        arguments.trajectory.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    compile_and_tell(&arguments.trajectory, arguments.out.as_deref().unwrap_or(beside), "")
}

/// `options` are those that the new suite has to be run with.
fn compile_and_tell(trajectory: &Path, out: &Path, options: &str) -> Result<Exit, Refusal> {
    let taught = write_compiled(trajectory, out)?;
    let truth = if taught.checks == 0 { "no ground truth yet".into() } else { counted(taught.checks, "truth check") };
    say(&format!("wrote {}\nwrote {} ({truth})\n", taught.skill.display(), taught.suite.display()));
    for backup in &taught.backups {
        note(&format!("the file that was there is kept as {}\n", backup.display()));
    }
    for warning in &taught.warnings {
        note(&format!("note: {warning}\n"));
    }
    let variables: String = taught.variables.iter().map(|name| format!("{name}=… ")).collect();
    note(&format!("next: {variables}teachreplay run {}{options}\n", path_word(&taught.suite)));
    Ok(Exit::Success)
}
