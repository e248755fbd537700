//! `teachreplay init`.

use std::path::PathBuf;

use teachreplay_engine::source::write_whole;

use super::common::{SUITES, cannot_write};
use super::{Refusal, note, say};
use crate::Exit;
use crate::run::path_word;

const FILES: [(&str, &str); 4] = [
    ("suites/signup.suite.toml", include_str!("../../templates/signup.suite.toml")),
    ("suites/signup.skill.toml", include_str!("../../templates/signup.skill.toml")),
    ("suites/signup.mock.toml", include_str!("../../templates/signup.mock.toml")),
    (".github/workflows/teachreplay.yml", include_str!("../../templates/workflow.yml")),
];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  teachreplay init && teachreplay run")]
pub(super) struct Arguments {
    /// The project's folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    for (name, text) in FILES {
        let path = arguments.folder.clone().unwrap_or_default().join(name);
        // A link counts too, even one that leads nowhere.
        if path.symlink_metadata().is_ok() {
            say(&format!("kept  {}, which is there already\n", path.display()));
        } else {
            write_whole(&path, |out| out.write_all(text.as_bytes())).map_err(|error| cannot_write(&path, &error))?;
            say(&format!("wrote {}\n", path.display()));
        }
    }
    match &arguments.folder {
        Some(folder) => note(&format!("next: teachreplay run {}\n", path_word(&folder.join(SUITES)))),
        None => note("next: teachreplay run\n"),
    }
    Ok(Exit::Success)
}
