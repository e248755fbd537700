//! `teachreplay init`.

use std::path::PathBuf;

use teachreplay_engine::source::write_whole;

use super::common::{SUITES, cannot_write, interrupt};
use super::{Refusal, note, say};
use crate::run::path_word;
use crate::starter::AppPlace;
use crate::suite::Project;
use crate::{Exit, Suite, schema, starter};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  teachreplay init && teachreplay run\n  teachreplay init --url http://localhost:3000"
)]
pub(super) struct Arguments {
    /// The project's folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Begin with your own app, which runs at this address, in place of a sample
    #[arg(long, value_name = "U")]
    url: Option<String>,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let folder = arguments.folder.clone().unwrap_or_default();
    let project = Project::file_for(&folder);
    let is_new = project.is_none() && !Suite::any_under(&folder.join("."));
    let place = if is_new { AppPlace::NewProject } else { AppPlace::Suite };
    if let Some(file) = &project {
        // This brings its schema up to date.
        schema::tied(file, "");
    }
    let files = match &arguments.url {
        Some(url) => starter::for_own_app(url, place, &interrupt(), |why| note(&format!("warning: {why}\n")))?,
        None => starter::with_sample_app(place),
    };
    for file in files {
        let path = folder.join(file.path);
        // A link counts too, even one that leads nowhere.
        if path.symlink_metadata().is_ok() {
            say(&format!("kept  {}, which is there already\n", path.display()));
            // This brings its schema up to date.
            schema::tied(&path, "");
        } else {
            let text = schema::tied(&path, &file.text);
            write_whole(&path, |out| out.write_all(text.as_bytes())).map_err(|error| cannot_write(&path, &error))?;
            say(&format!("wrote {}\n", path.display()));
        }
    }
    let suites = path_word(&folder.join(SUITES));
    match &arguments.folder {
        Some(_) => note(&format!("next: teachreplay run {suites}\n")),
        None => note("next: teachreplay run\n"),
    }
    if let Some(url) = &arguments.url {
        let url = path_word(url.as_ref());
        note(&format!("then: teachreplay teach my-task --url {url} --out {suites} --watch DATA\n"));
        note("      where DATA is the app's data folder or database, from which the ground truth comes\n");
    }
    Ok(Exit::Success)
}
