//! `teachreplay doctor`.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::shell::Command;
use teachreplay_real_computer::{BrowserName, Options};
use teachreplay_reports::{counted, explain};

use super::common::{SUITES, Where};
use super::environment::Environment;
use super::{Refusal, say};
use crate::computers::nearest_file;
use crate::run::Fleet;
use crate::{Computers, Exit, Overrides, Settings, Suite};

const COMMAND_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 1 if anything needs fixing.\n\nExamples:\n  teachreplay doctor\n  teachreplay doctor --computer ssh://qa@lab.example.com"
)]
pub(super) struct Arguments {
    /// The suites to check, with the computers that they and their computers.toml name
    #[arg(default_value = SUITES)]
    path: PathBuf,
    #[command(flatten)]
    environment: Environment,
    #[command(flatten)]
    place: Where,
}

/// Prints findings, and remembers whether any needs fixing.
#[derive(Default)]
struct Findings {
    needs_fixing: bool,
}

impl Findings {
    fn ok(&self, subject: &str, text: &str) {
        print("ok  ", subject, text);
    }

    fn fix(&mut self, subject: &str, problem: impl Display) {
        print("FIX ", subject, &problem.to_string());
        self.needs_fixing = true;
    }

    /// Loads the suites at `path`, and gives the computers that they name unless `--computer` replaces those.
    fn of_suites(&mut self, path: &Path, overrides: &Overrides, settings: &Settings) -> Vec<Computers> {
        const SUBJECT: &str = "suites";
        let mut named = Vec::new();
        if !path.exists() {
            self.ok(SUBJECT, &format!("there is no {} yet; `teachreplay init` writes one", path.display()));
            return named;
        }
        match Suite::load_all(&[path.into()], overrides) {
            Ok(suites) => {
                for suite in suites.iter().filter(|_| settings.computer.is_none()) {
                    match settings.computers_for(&suite.shared) {
                        Ok(computers) => named.push(computers),
                        Err(error) => self.fix(SUBJECT, error),
                    }
                }
                self.ok(SUBJECT, &format!("{} loaded", counted(suites.len(), "suite")));
            }
            Err(errors) => self.fix(SUBJECT, errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")),
        }
        named
    }

    /// Loads a `computers.toml`, and gives its computers.
    fn of_file(&mut self, file: &Path) -> Vec<Computers> {
        let subject = file.display().to_string();
        match Computers::load_file(file) {
            Ok(listed) => {
                self.ok(&subject, &counted(listed.len(), "computer"));
                listed
            }
            Err(error) => {
                self.fix(&subject, error);
                Vec::new()
            }
        }
    }

    /// Runs a command and opens a tab, as a case would.
    fn of_member(&mut self, computers: &Computers, member: usize, settings: &Settings) {
        let name = &computers.member_name(member);
        let options = Options { headed: settings.headed, cancel: settings.cancel.clone(), ..Options::default() };
        let mut computer = match computers.open(member, None, options) {
            Ok(computer) => computer,
            Err(trouble) => return self.fix(name, trouble),
        };
        match computer.machine.run(&Command::plain("uname -sm"), COMMAND_TIMEOUT) {
            Ok(output) => self.ok(name, &format!("commands run, on {}", output.tail())),
            Err(trouble) => self.fix(name, trouble),
        }
        if let Err(trouble) = computer.page.reset(&BrowserSettings::default(), None) {
            return self.fix(name, trouble);
        }
        let browser = computer.page.browser().unwrap_or_default();
        if computers.browser != BrowserName::Chromium || browser.starts_with("Headless") {
            self.ok(name, &format!("{browser} starts"));
        } else {
            self.ok(name, &format!("{browser} starts; chromium-headless-shell would be faster"));
        }
    }

    /// Says whether Firefox starts, which needs no fixing while nothing asks for it.
    fn of_spare_firefox(&self, computers: &Computers, settings: &Settings) {
        let computers = Computers { browser: BrowserName::Firefox, ..computers.clone() };
        let options = Options { cancel: settings.cancel.clone(), ..Options::default() };
        let Ok(mut computer) = computers.open(0, None, options) else { return };
        let name = computers.member_name(0);
        match computer.page.reset(&BrowserSettings::default(), None) {
            Ok(()) => self.ok(&name, &format!("{} starts", computer.page.browser().unwrap_or_default())),
            Err(trouble) => print("note", &name, &format!("--browser firefox would not work: {trouble}")),
        }
    }
}

fn print(mark: &str, subject: &str, text: &str) {
    say(&explain::plain(&format!("{mark} {subject}: {}\n", text.replace('\n', "\n       "))));
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let path = &arguments.path;
    let settings = arguments.place.settings();
    let mut findings = Findings::default();
    let mut all = vec![Computers::named(settings.computer.as_deref().unwrap_or("local"), path)?];
    all.extend(findings.of_suites(path, &arguments.environment.overrides()?, &settings));
    if settings.computer.is_none()
        && let Some(file) = nearest_file(path)
    {
        all.extend(findings.of_file(&file));
    }
    if !settings.browsers.is_empty() {
        let in_each = |computers: &Computers| {
            Vec::from_iter(settings.browsers.iter().map(|&browser| Computers { browser, ..computers.clone() }))
        };
        all = all.iter().flat_map(in_each).collect();
    }
    let mut examined = HashSet::new();
    for computers in &all {
        if computers.is_mock() || !examined.insert((&computers.name, computers.browser.key())) {
            continue;
        }
        for note in Fleet::new(computers.clone()).accept_keys(&settings.accept_host_keys) {
            say(&format!("note {note}\n"));
        }
        for member in 0..computers.members.len() {
            findings.of_member(computers, member, &settings);
        }
    }
    let wants_firefox = all.iter().any(|computers| computers.browser == BrowserName::Firefox);
    if settings.browsers.is_empty() && !wants_firefox && !all[0].is_mock() {
        findings.of_spare_firefox(&all[0], &settings);
    }
    settings.cancel.check()?;
    Ok(if findings.needs_fixing { Exit::Failed } else { Exit::Success })
}
