//! The options that several commands have, and what is done with them.

use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use teachreplay_engine::source::io_reason;
use teachreplay_engine::{Cancel, Diagnostic};
use teachreplay_real_computer::BrowserName;
use teachreplay_reports::combine::Comparison;
use teachreplay_reports::terminal::Terminal;
use teachreplay_reports::{Report, html, junit, markdown};

use super::destination;
use super::environment::Environment;
use crate::output::Inputs;
use crate::run::Hints;
use crate::{Exit, Overrides, Run, Settings, Suite, output};

/// Where suites are unless a path is given.
pub(super) const SUITES: &str = "suites";

/// The flag that Ctrl-C and SIGTERM set. A second signal ends the process at once; the computers clean up after it.
pub(super) fn interrupt() -> Cancel {
    static CANCEL: OnceLock<Cancel> = OnceLock::new();
    let register = || {
        let cancel = Cancel::default();
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register_conditional_shutdown(signal, Exit::Interrupted as i32, cancel.flag()).ok();
            signal_hook::flag::register(signal, cancel.flag()).ok();
        }
        cancel
    };
    CANCEL.get_or_init(register).clone()
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Computer")]
pub(super) struct Where {
    /// mock, local, ssh://[user@]host[:port], cdp:URL, webdriver:URL, or a name from computers.toml
    #[arg(long, value_name = "C")]
    pub computer: Option<String>,
    /// chromium or firefox; chromium,firefox runs each case in both
    #[arg(long, value_name = "B", value_delimiter = ',', value_parser = browser_name)]
    pub browser: Vec<BrowserName>,
    /// Accept and remember an unknown SSH host key that has this fingerprint
    #[arg(long, value_name = "SHA256:…")]
    pub accept_host_key: Vec<String>,
    /// The name by which a cdp: or webdriver: browser reaches this machine, and so the app
    #[arg(long, value_name = "HOST")]
    pub app_host: Option<String>,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
}

fn browser_name(word: &str) -> Result<BrowserName, &'static str> {
    crate::suite::browser_named(word).map_err(|_| "give chromium, firefox, or both with a comma between")
}

impl Where {
    pub fn settings(&self) -> Settings {
        Settings {
            computer: self.computer.clone(),
            browsers: self.browser.clone(),
            accept_host_keys: self.accept_host_key.clone(),
            app_host: self.app_host.clone(),
            headed: self.headed,
            cancel: interrupt(),
            ..Settings::default()
        }
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Values")]
pub(super) struct Given {
    /// Use the app that runs at this address
    #[arg(long, value_name = "U")]
    pub url: Option<String>,
    /// Give an input or a var a value, wherever a case does not
    #[arg(long, value_name = "k=v", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    #[command(flatten)]
    pub environment: Environment,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it like month=October")
}

impl Given {
    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        Ok(Overrides {
            url: self.url.clone(),
            set: self.set.iter().cloned().collect(),
            ..self.environment.overrides()?
        })
    }
}

/// Refuses to experiment on a live app, unless that is `allowed`.
pub(super) fn refuse_live(suites: &[Suite], settings: &Settings, allowed: bool, harm: &str) -> Result<(), Diagnostic> {
    if allowed {
        return Ok(());
    }
    for suite in suites {
        if let Some(live) = settings.live_app(suite) {
            return Err(live.refusal(suite, harm).help("if that is safe there, say --allow-live"));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default, clap::Args)]
pub(super) struct Jobs {
    /// How many cases run at once (default: one for each core, at most 8)
    #[arg(long = "jobs", short = 'j', value_name = "N", value_parser = at_least_one)]
    pub count: Option<usize>,
}

/// A number of jobs or repeats.
pub(super) fn at_least_one(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|number| (1..=100_000).contains(number)).ok_or("give a whole number from 1 to 100000")
}

/// How long an agent may take.
pub(super) fn time_limit(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text).ok().filter(|time| !time.is_zero()).ok_or("give a time such as 90s or 5m")
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub(super) struct Reports {
    /// Write the JSON report to this file
    #[arg(long, value_name = "F")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML to this file
    #[arg(long, value_name = "F")]
    pub junit: Option<PathBuf>,
    /// Write one self-contained HTML page to this file
    #[arg(long, value_name = "F")]
    pub html: Option<PathBuf>,
    /// Write Markdown, fit for a CI job summary, to this file
    #[arg(long, value_name = "F")]
    pub markdown: Option<PathBuf>,
    /// Keep evidence and the last runs in this folder
    #[arg(long, value_name = "DIR", default_value = output::DEFAULT)]
    pub out: PathBuf,
    /// Print only red cases and the summary
    #[arg(long, short)]
    pub quiet: bool,
}

/// The options of every command that runs cases and reports on them.
#[derive(Clone, clap::Args)]
pub(super) struct Running {
    #[command(flatten)]
    pub given: Given,
    #[command(flatten)]
    pub place: Where,
    #[command(flatten)]
    pub reports: Reports,
}

impl Running {
    pub fn settings(&self, jobs: Jobs, hints: Hints) -> Settings {
        let out = Some(self.reports.out.clone());
        let on_waiting = (!self.reports.quiet).then_some(super::note as fn(&str));
        Settings { jobs: jobs.count, out, on_waiting, hints: Arc::new(hints), ..self.place.settings() }
    }
}

/// A file's path from the root of its repository, or as it is given if it is in none.
fn from_repository_root(file: &str) -> String {
    let relative = || {
        let whole = Path::new(file).canonicalize().ok()?;
        let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|folder| Path::new(&folder).canonicalize().ok());
        let is_root = |folder: &&Path| folder.join(".git").exists() || Some(*folder) == workspace.as_deref();
        Some(whole.strip_prefix(whole.ancestors().find(is_root)?).ok()?.display().to_string())
    };
    relative().unwrap_or_else(|| file.into())
}

/// Writes one report.
type Render<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Makes the folder of `--out`, or refuses it.
pub(super) fn prepare_out(out: &Path) -> Result<(), Diagnostic> {
    let prepared = output::create(out).and_then(|()| destination::writable(out));
    prepared.map_err(|error| cannot_write(out, &error).help("name another folder with --out"))
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {}", path.display(), io_reason(error)))
}

impl Reports {
    /// Refuses, before anything runs, a report that would cost a file or could not be written afterwards.
    pub fn check_files(&self, inputs: &Inputs) -> Result<(), Diagnostic> {
        destination::check(&self.paths(), &self.out, inputs)
    }

    fn paths(&self) -> Vec<&Path> {
        [&self.json, &self.junit, &self.html, &self.markdown].into_iter().filter_map(Option::as_deref).collect()
    }

    /// Like [`Self::check_files`], for a command that is about to run cases. If that is killed, no report of an earlier
    /// run is left to pass for its own.
    pub fn begin_run(&self, inputs: &Inputs) -> Result<(), Diagnostic> {
        self.check_files(inputs)?;
        prepare_out(&self.out)?;
        output::begin_run(&self.out).map_err(|error| cannot_write(&self.out, &error))?;
        self.paths().into_iter().try_for_each(destination::remove_earlier)
    }

    pub fn terminal(&self) -> Terminal<anstream::Stdout> {
        Terminal::new(anstream::stdout(), self.quiet)
    }

    /// Writes each report that was asked for, whatever becomes of the others. Says whether all were written.
    /// A `comparison` goes into the Markdown.
    pub fn write(&self, report: &Report, comparison: Option<&Comparison>) -> bool {
        let markdown: Render<'_> = &|out| {
            markdown::write(report, out)?;
            comparison.map_or(Ok(()), |comparison| out.write_all(comparison.text(true).as_bytes()))
        };
        let formats: [(&Option<PathBuf>, Render<'_>); 4] = [
            (&self.json, &|out| report.write_json(out)),
            (&self.junit, &|out| junit::write(report, out)),
            (&self.html, &|out| html::write(report, out)),
            (&self.markdown, markdown),
        ];
        let mut errors = Vec::new();
        for (path, render) in formats {
            if let Some(path) = path {
                errors.extend(destination::write(path, render).err());
            }
        }
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            super::say(&markdown::annotations(report, &from_repository_root));
        }
        super::refuse(&errors);
        errors.is_empty()
    }

    /// Writes the reports of a run, keeps it as the latest, and gives its exit status.
    pub fn conclude(&self, run: &Run, report: &Report, exit: Exit) -> Exit {
        let all_written = self.write(report, None);
        if let Err(error) = run.keep(report) {
            super::note(&format!("warning: {}\n", cannot_write(&self.out, &error)));
        }
        if all_written { exit } else { exit.with_report_lost() }
    }
}
