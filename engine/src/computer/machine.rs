use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Trouble;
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

    /// The time since some fixed moment, on the clock that the page has too.
    fn now(&self) -> Duration;

    /// Lets time pass between two reads of something that sends no event.
    fn pause(&mut self, time: Duration) -> Result<(), Trouble>;

    /// Where this process can open the file directly, if it can.
    fn local_path(&self, _path: &str) -> Option<PathBuf> {
        None
    }

    /// Asks for a URL from this machine. The inner error says why nothing answered.
    fn get(
        &mut self,
        _url: &str,
        _headers: &[(String, String)],
        _timeout: Duration,
    ) -> Result<Result<Response, String>, Trouble> {
        Err(unsupported("ask for a URL"))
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

    /// The files under `path`, which may itself be one.
    fn list(&mut self, path: &Path) -> Result<Vec<String>, Trouble> {
        Ok(self.locate(&path.to_string_lossy())?.into_iter().collect())
    }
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

impl Output {
    /// How it ended, as in `exited with 3`.
    pub fn ending(&self) -> String {
        self.exit.map_or_else(|| "ran out of time and was ended".into(), |code| format!("exited with {code}"))
    }

    /// The last lines of what it printed, for a person to read.
    pub fn tail(&self) -> String {
        let tail = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            let lines: Vec<&str> = text.trim_end().lines().rev().take(40).collect();
            // A line is kept whole or not at all: redaction would not know the half of a secret.
            let whole = lines.into_iter().rev().map(|line| if line.len() > 4000 { "[a long line]" } else { line });
            whole.collect::<Vec<_>>().join("\n")
        };
        [tail(&self.stdout), tail(&self.stderr)].join("\n").trim_matches('\n').to_owned()
    }
}

/// The answer to an HTTP request.
#[derive(Clone, Debug)]
pub struct Response {
    /// Its status code.
    pub status: u16,
    /// Its body.
    pub body: Vec<u8>,
}
