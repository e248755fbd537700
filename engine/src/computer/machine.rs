use std::io::Read;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::{Reply, Request, Trouble};
use crate::shell::Command;

/// Files, commands and time on a computer. Relative paths are in the work folder.
pub trait Machine: Send {
    /// Runs a command in the work folder with no standard input, ending it after `timeout`.
    fn run(&mut self, command: &Command, timeout: Duration) -> Result<Output, Trouble>;

    /// The content of a file, or `None` if there is none. Every other reason for not reading it is trouble.
    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble>;

    /// The path by which the page knows a file or folder, or `None` if there is none.
    fn locate(&mut self, path: &str) -> Result<Option<String>, Trouble> {
        Ok(self.open(path)?.map(|_| path.to_owned()))
    }

    /// The path of the file that a symbolic link leads to. Any other path is given back as it is.
    fn follow_links(&mut self, path: &str) -> Result<String, Trouble> {
        Ok(path.into())
    }

    /// The time since some fixed moment, on the clock that the page has too.
    fn now(&self) -> Duration;

    /// Lets time pass between two reads of something that sends no event.
    fn pause(&mut self, time: Duration) -> Result<(), Trouble>;

    /// Where this process can open the file directly, if it can.
    fn local_path(&self, _path: &str) -> Option<PathBuf> {
        None
    }

    /// Sends one request from this machine, and follows no redirect. The inner error says why nothing answered.
    fn request(&mut self, _request: &Request) -> Result<Result<Reply, String>, Trouble> {
        Err(unsupported("send a request"))
    }

    /// Opens a TCP connection from this machine, which also resolves the name. The inner error says why there is none.
    fn connect(&mut self, _host: &str, _port: u16, _timeout: Duration) -> Result<Result<UnixStream, String>, Trouble> {
        Err(unsupported("reach a database server"))
    }

    /// Whether something takes connections at the host and port of `url`. A machine that cannot tell says yes.
    fn listens(&mut self, _url: &str) -> Result<bool, Trouble> {
        Ok(true)
    }

    /// Moves a finished download to its place.
    fn rename(&mut self, _from: &str, _to: &str) -> Result<(), Trouble> {
        Err(unsupported("save a download"))
    }

    /// Ends whatever the last suite left running, and begins an empty work folder with copies of `files`.
    /// Later commands get `env`, and a free port in `$PORT`.
    fn enter(&mut self, _files: &[PathBuf], _env: &[(String, String)]) -> Result<(), Trouble> {
        Ok(())
    }

    /// Starts the app, and waits until it answers on `$PORT`.
    fn start_app(&mut self, _app: &App<'_>) -> Result<(), Trouble> {
        Err(unsupported("start an app"))
    }

    /// The address of the app on this machine, if it has one.
    fn app_url(&self) -> Option<String> {
        None
    }

    /// The address by which the computer's browser reaches what this machine knows as `url`.
    fn expose(&mut self, url: &str) -> Result<String, Trouble> {
        Ok(url.into())
    }

    /// Trouble, if the app that was started no longer answers.
    fn check_app(&mut self) -> Result<(), Trouble> {
        Ok(())
    }

    /// Called ahead of each case and its hooks.
    fn begin_case(&mut self) {}

    /// While `ignore` is set, it works although the run is cancelled, as `teardown` needs. A command that was
    /// interrupted is ended first.
    fn ignore_interrupt(&mut self, _ignore: bool) -> Result<(), Trouble> {
        Ok(())
    }

    /// What is at `path`. A folder that cannot be searched to its end is trouble.
    fn list(&mut self, path: &str) -> Result<Listing, Trouble> {
        Ok(if self.locate(path)?.is_some() { Listing::File } else { Listing::Missing })
    }
}

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Nothing.
    Missing,
    /// A file.
    File,
    /// A folder, with the paths from there to all files under it, in order. Links are followed.
    Folder(Vec<String>),
}

fn unsupported(what: &str) -> Trouble {
    Trouble::Failed(format!("this computer cannot {what}"))
}

/// How an app is started.
#[derive(Debug)]
pub struct App<'a> {
    /// Runs until it is stopped.
    pub start: &'a Command,
    /// A path that answers below 400 once the app is ready.
    pub ready: Option<&'a str>,
    /// How long it may take to get ready.
    pub timeout: Duration,
}

/// What a command did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// Its exit code; `None` if it ran out of time and was ended.
    pub exit: Option<i32>,
    /// The start of its standard output.
    pub stdout: Vec<u8>,
    /// The start of its standard error.
    pub stderr: Vec<u8>,
    /// Whether standard output went on beyond what was kept.
    pub truncated: bool,
}

/// Why a command came to no result of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfinished {
    /// The shell found no such program.
    #[error("was not found")]
    NotFound,
    /// The shell found the program, but could not run it.
    #[error("could not start")]
    CouldNotStart,
    /// It ran out of time and was ended.
    #[error("timed out")]
    TimedOut,
    /// The shell went on past a program that it could not run, as it does in a pipeline.
    #[error("has a part that was not found or could not start")]
    PartMissing,
}

/// What shells say of such a program, and those that start one for them, such as `timeout` and `python`.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    let of_shell = r"(?:(?:\S*/)?(?:ba|da|a|z|k)?sh|\S+\.sh): (?:(?:line )?\d+: )?([^\s:]+): (?:(?:command )?not found|Permission denied)$";
    let of_starter = r"(?:timeout|env|nice|nohup|xargs|sudo): .*(?:No such file or directory|not found)$";
    let of_python = r"\S*python[\d.]*: (?:can't open file|No module named)";
    Regex::new(&format!("(?m)^(?:{of_shell}|{of_starter}|{of_python})")).expect("a fixed pattern")
});

/// Whether `stderr` tells of a missing program for which `script` has no other, as `md5 a || md5sum a` has.
fn misses_a_program(stderr: &str, script: &str) -> bool {
    // Most commands print nothing there, and need no pattern to be compiled.
    if stderr.is_empty() {
        return false;
    }
    let has_fallback = |program: &str| {
        let is_its_call = |choice: &str| {
            let last = choice.rsplit(['|', ';', '\n', '(']).next().unwrap_or_default();
            last.split_whitespace().any(|word| word == program)
        };
        script.rsplit("||").skip(1).any(is_its_call)
    };
    COMPLAINT.captures_iter(stderr).any(|found| !found.get(1).is_some_and(|program| has_fallback(program.as_str())))
}

impl Unfinished {
    /// What the output of `script` stands for. POSIX shells keep the exit codes 126 and 127 for themselves, but a command that was
    /// `expected` to exit with one of them has done what was asked.
    pub fn of(output: &Output, expected: u8, script: &str) -> Option<Self> {
        match output.exit {
            None => Some(Self::TimedOut),
            Some(code @ (126 | 127)) if code == i32::from(expected) => None,
            Some(126) => Some(Self::CouldNotStart),
            Some(127) => Some(Self::NotFound),
            Some(_) if misses_a_program(&String::from_utf8_lossy(&output.stderr), script) => Some(Self::PartMissing),
            Some(_) => None,
        }
    }
}

impl Output {
    /// How it ended, as in `exited with 3`.
    pub fn ending(&self) -> String {
        match self.exit {
            Some(code) => format!("exited with {code}"),
            None => "ran out of time and was ended".into(),
        }
    }

    /// The last lines of what it printed, for a person to read.
    pub fn tail(&self) -> String {
        let both = format!("{}\n{}", last_lines(&self.stdout), last_lines(&self.stderr));
        both.trim_matches('\n').to_owned()
    }
}

fn last_lines(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = Vec::new();
    for line in text.trim_end().lines().rev().take(40) {
        // A line is kept whole or not at all: redaction would not know the half of a secret.
        lines.push(if line.len() > 4000 { "[a long line]" } else { line });
    }
    lines.reverse();
    lines.join("\n")
}
