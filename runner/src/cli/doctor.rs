//! `teachreplay doctor`.

use std::path::PathBuf;
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::shell::Command;
use teachreplay_real_computer::Options;
use teachreplay_reports::{counted, explain};

use super::common::{SUITES, Where};
use super::{Refusal, say};
use crate::computers::{Member, nearest_file};
use crate::run::Fleet;
use crate::{Computers, Exit, Overrides, Suite};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 1 if anything needs fixing.\n\nExamples:\n  teachreplay doctor\n  teachreplay doctor --computer ssh://qa@lab.example.com"
)]
pub(super) struct Arguments {
    /// The suites to check, with the computers that they and their computers.toml name
    #[arg(default_value = SUITES)]
    path: PathBuf,
    #[command(flatten)]
    place: Where,
}

/// Prints one finding, and says whether it is a good one.
fn tell(what: &str, finding: Result<String, String>) -> bool {
    let (mark, text) = finding.as_ref().map_or_else(|why| ("FIX ", why), |text| ("ok  ", text));
    say(&explain::plain(&format!("{mark} {what}: {}\n", text.replace('\n', "\n       "))));
    finding.is_ok()
}

/// Runs a command and opens a tab, as a case would.
fn examine(member: &Member, name: &str, options: Options) -> bool {
    let mut computer = match member.open(None, options) {
        Ok(computer) => computer,
        Err(trouble) => return tell(name, Err(trouble.to_string())),
    };
    let shell = computer.machine.run(&Command::plain("uname -sm"), Duration::from_secs(20));
    let shell = shell.map(|output| format!("commands run, on {}", output.tail()));
    let browser = computer.page.reset(&BrowserSettings::default(), None).map(|()| {
        match computer.page.browser().unwrap_or_default() {
            name if name.starts_with("Headless") => format!("{name} starts"),
            name => format!("{name} starts; chromium-headless-shell would be faster"),
        }
    });
    [shell, browser].map(|finding| tell(name, finding.map_err(|trouble: Trouble| trouble.to_string()))) == [true; 2]
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let (path, settings) = (&arguments.path, arguments.place.settings());
    let mut well = true;
    let mut all = vec![Computers::named(settings.computer.as_deref().unwrap_or("local"), path)?];
    if !path.exists() {
        tell("suites", Ok(format!("there is no {} yet; `teachreplay init` writes one", path.display())));
    } else {
        let suites = Suite::load_all(std::slice::from_ref(path), &Overrides::default());
        let named = suites
            .iter()
            .flatten()
            .filter(|_| settings.computer.is_none())
            .map(|suite| settings.computers_for(&suite.shared));
        named.for_each(|computers| {
            computers
                .map_or_else(|error| well &= tell("suites", Err(error.to_string())), |computers| all.push(computers))
        });
        let loaded = suites.map(|suites| format!("{} loaded", counted(suites.len(), "suite")));
        well &= tell(
            "suites",
            loaded.map_err(|errors| errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")),
        );
    }
    if let Some(file) = nearest_file(path).filter(|_| settings.computer.is_none()) {
        let listed = Computers::load_file(&file);
        well &= tell(
            &file.display().to_string(),
            listed.as_ref().map(|listed| counted(listed.len(), "computer")).map_err(ToString::to_string),
        );
        all.extend(listed.unwrap_or_default());
    }
    for (at, computers) in all.iter().enumerate().filter(|(_, computers)| !computers.is_mock()) {
        if all[..at].iter().all(|earlier| earlier.name != computers.name) {
            Fleet::new(computers.clone())
                .accept_keys(&settings.accept_host_keys)
                .iter()
                .for_each(|note| say(&format!("note {note}\n")));
            for (number, member) in computers.members.iter().enumerate() {
                well &= examine(
                    member,
                    &computers.member_name(number),
                    Options { headed: settings.headed, cancel: settings.cancel.clone(), ..Options::default() },
                );
            }
        }
    }
    settings.cancel.check()?;
    Ok(if well { Exit::Success } else { Exit::Failed })
}
