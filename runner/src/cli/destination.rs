//! Where a report is written. It may replace an earlier report or an empty file, and nothing else.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::{JsonFile, write_whole};

use super::common::cannot_write;
use crate::output::{self, Inputs, resolve};

/// How much of a file is read to tell whether it is a report.
const HEAD: u64 = 1 << 20;
const MAX_JSON: u64 = 1 << 30;
const STDOUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
const STDERR: [&str; 3] = ["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"];

#[derive(PartialEq)]
enum Destination {
    /// The shell may have pointed these at a log, which must be added to and not replaced.
    Stdout,
    Stderr,
    /// A device or a pipe.
    Stream(PathBuf),
    /// With its links followed.
    File(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> Self {
        if STDOUT.iter().any(|name| path == Path::new(name)) {
            Self::Stdout
        } else if STDERR.iter().any(|name| path == Path::new(name)) {
            Self::Stderr
        } else if std::fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            Self::Stream(path.into())
        } else {
            Self::File(resolve(path))
        }
    }

    fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => one.starts_with(other) || other.starts_with(one),
            _ => self == other,
        }
    }
}

/// Refuses, before anything runs, reports that would cost a file, or that could not be written afterwards.
/// `out` is the folder for evidence.
pub(super) fn check(reports: &[&Path], out: &Path, inputs: &Inputs) -> Result<(), Diagnostic> {
    let destinations: Vec<Destination> = reports.iter().map(|path| Destination::of(path)).collect();
    let mut files = Vec::new();
    for (at, (path, destination)) in reports.iter().zip(&destinations).enumerate() {
        if destinations[..at].iter().any(|earlier| earlier.collides_with(destination)) {
            return Err(Diagnostic::new(format!("two reports would be written to {}", path.display()))
                .help("give each a file of its own"));
        }
        if let Destination::File(file) = destination {
            check_file(path, file, out, inputs).map_err(|error| error.help("name another file for the report"))?;
            files.push((path, file));
        }
    }
    // Folders are made only once nothing is refused.
    for (path, file) in files {
        writable(file.parent().unwrap_or(file)).map_err(|error| cannot_write(path, &error))?;
    }
    Ok(())
}

/// `path` is how the user spelt `file`.
fn check_file(path: &Path, file: &Path, out: &Path, inputs: &Inputs) -> Result<(), Diagnostic> {
    if file.is_dir() {
        return Err(cannot_write(path, &io::ErrorKind::IsADirectory.into()));
    }
    inputs.protect_from(path)?;
    if resolve(out).starts_with(file) || file.starts_with(resolve(&output::latest_run(out))) {
        return Err(Diagnostic::new(format!("{} is where the runs are kept (--out)", path.display())));
    }
    // An empty file may be part of an app, and an empty or a new TOML file may be read by the next run.
    let is_in_use = file.exists() && inputs.has_folder_of(path) && !is_report(file);
    if is_in_use || file.extension().is_some_and(|ending| ending == "toml") {
        return Err(not_a_report(path));
    }
    require_replaceable(path, file)
}

fn require_replaceable(path: &Path, file: &Path) -> Result<(), Diagnostic> {
    let has_content = std::fs::metadata(file).is_ok_and(|found| found.len() > 0);
    if has_content && !is_report(file) { Err(not_a_report(path)) } else { Ok(()) }
}

fn not_a_report(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} is not a report of teachreplay, so no report is written there", path.display()))
}

/// Removes the report that an earlier run has left at `path`.
pub(super) fn remove_earlier(path: &Path) -> Result<(), Diagnostic> {
    match Destination::of(path) {
        Destination::File(file) if is_report(&file) => {
            std::fs::remove_file(file).map_err(|error| cannot_write(path, &error))
        }
        _ => Ok(()),
    }
}

/// Writes a report, unless the run itself has put something else there since [`check`].
pub(super) fn write(path: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    let written = match Destination::of(path) {
        Destination::Stdout => write_to(io::stdout().lock(), render),
        Destination::Stderr => write_to(io::stderr().lock(), render),
        Destination::Stream(stream) => write_whole(&stream, render),
        Destination::File(file) => {
            require_replaceable(path, &file)?;
            write_whole(&file, render)
        }
    };
    written.map_err(|error| cannot_write(path, &error))
}

fn write_to(stream: impl Write, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = io::BufWriter::new(stream);
    render(&mut buffered)?;
    buffered.flush()
}

/// Makes `folder`, and finds out whether a file can be written in it.
pub(super) fn writable(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?.write_all(b"probe")
}

/// Whether some release of teachreplay wrote `file` as a report, in any format.
fn is_report(file: &Path) -> bool {
    let mut head = Vec::new();
    if std::fs::File::open(file).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_err() {
        return false;
    }
    let head = String::from_utf8_lossy(&head);
    if head.starts_with("<?xml") {
        return head.contains("<system-out><![CDATA[computer: ") || head.trim_end().ends_with("?><testsuites/>");
    }
    if head.starts_with("<!doctype html>") {
        return head.contains("<title>teachreplay report</title>");
    }
    head.starts_with("## teachreplay\n\ntest result: ")
        || head.starts_with(teachreplay_evolve::summary::TITLE)
        || (head.starts_with('{') && is_json_report(file))
}

fn is_json_report(file: &Path) -> bool {
    /// The fields that tell the report of a run, and that of `evolve`, from other JSON.
    #[derive(Deserialize)]
    struct Outline {
        version: Option<u64>,
        summary: Option<Summary>,
        cases: Option<IgnoredAny>,
        skills: Option<Vec<Evolved>>,
    }
    #[derive(Deserialize)]
    struct Summary {
        truth_mismatches: Option<u64>,
    }
    #[derive(Deserialize)]
    struct Evolved {
        stopped: Option<String>,
    }
    let Ok(outline) = JsonFile::read(file, MAX_JSON).and_then(|json| json.parse::<Outline>("a report")) else {
        return false;
    };
    let is_of_a_run = outline.cases.is_some() && outline.summary.is_some_and(|it| it.truth_mismatches.is_some());
    let is_of_evolve = outline.skills.is_some_and(|skills| skills.first().is_some_and(|it| it.stopped.is_some()));
    outline.version.is_some() && (is_of_a_run || is_of_evolve)
}
