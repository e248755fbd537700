//! `teachreplay init`.

use std::path::PathBuf;

use teachreplay_engine::source::write_whole;

use super::common::cannot_write;
use super::{Refusal, note, say};
use crate::Exit;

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
        if path.exists() {
            say(&format!("kept  {}, which is there already\n", path.display()));
        } else {
            write_whole(&path, |out| out.write_all(text.as_bytes())).map_err(|error| cannot_write(&path, &error))?;
            say(&format!("wrote {}\n", path.display()));
        }
    }
    note("next: teachreplay run\n");
    Ok(Exit::Success)
}
