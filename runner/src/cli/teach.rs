//! `teachreplay teach` and `teachreplay compile`.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::teach::Deed;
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
    /// Propose ground truth from what changes in this file or folder on the computer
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
    (assignment.suite, assignment.watch) = (arguments.suite.clone(), arguments.watch.clone());
    assignment.remote_browser = arguments.place.headed;
    let mut teaching = assignment.begin()?;
    note(&format!("Recording {}. Type shell commands here; finish with Ctrl-D.\n", arguments.id));

    let mut shown = 0;
    let attended = attend(&mut teaching, &mut shown);
    let finished = teaching.finish().map(Path::to_owned);
    show(&mut teaching, &mut shown, true);
    drop(teaching);
    let trouble = attended.and(finished.clone().map(drop)).err();
    say(&format!("wrote {}\n", assignment.trajectory_file().display()));
    let exit =
        compile_and_tell(&assignment.trajectory_file(), &assignment.out, &assignment.settings.computer_options())?;
    trouble.map_or(Ok(exit), |trouble| Err(trouble.into()))
}

fn attend(teaching: &mut Teaching, shown: &mut usize) -> Result<(), Trouble> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let mut wait = Duration::ZERO;
    while !interrupt().is_cancelled() && teaching.listen(wait)? {
        show(teaching, shown, false);
        wait = Duration::ZERO;
        match lines
            .try_recv()
            .map(|line| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned())
        {
            Ok(line) if line.is_empty() || line.starts_with('#') => {}
            Ok(line) => {
                let output = teaching.shell(&line)?.tail();
                show(teaching, shown, true);
                let secrets = Secrets::new(teaching.secrets().into_iter().map(|(_, value)| value));
                note(
                    &explain::plain(&secrets.redact(&output))
                        .lines()
                        .map(|line| format!("      {line}\n"))
                        .collect::<String>(),
                );
            }
            Err(mpsc::TryRecvError::Empty) => wait = ATTENTION,
            Err(mpsc::TryRecvError::Disconnected) => break,
        }
    }
    Ok(())
}

/// Prints the steps that are new. The last is held back while further keys or a click may still change it.
fn show(teaching: &mut Teaching, shown: &mut usize, all: bool) {
    let events = &teaching.trajectory().events;
    let open = events.last().is_some_and(|last| match &last.deed {
        Deed::Click { target } => target.role.as_deref() == Some("combobox"),
        deed => matches!(deed, Deed::Fill { .. } | Deed::Select { .. }),
    });
    let settled = events.len() - usize::from(open && !all);
    for (at, event) in events.iter().enumerate().take(settled).skip(*shown) {
        note(&explain::plain(&format!("{:>4}. {}\n", at + 1, event.deed)));
    }
    *shown = settled;
    teaching.warnings().iter().for_each(|warning| note(&format!("warning: {warning}\n")));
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
    taught
        .backups
        .iter()
        .for_each(|backup| note(&format!("the file that was there is kept as {}\n", backup.display())));
    taught.warnings.iter().for_each(|warning| note(&format!("note: {warning}\n")));
    let variables: String = taught.variables.iter().map(|name| format!("{name}=… ")).collect();
    note(&format!("next: {variables}teachreplay run {}{options}\n", path_word(&taught.suite)));
    Ok(Exit::Success)
}
