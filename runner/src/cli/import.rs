//! `teachreplay import`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::explain;
use teachreplay_teach::import::{Imported, LiveApp, convert, read};

use super::common::Where;
use super::{Refusal, note, say};
use crate::interactive::InteractiveSetup;
use crate::output::Inputs;
use crate::schema::tied;
use crate::teach::files::{check_replaceable, write_keeping};
use crate::{Exit, Suite};

const EXAMPLES: &str = "\
Exit status: 0 all was imported; 1 a part was; 2 nothing was.

Examples:
  teachreplay import checkout.json --out suites
  teachreplay import shop.side --url http://localhost:3000    does the steps once, to name what selectors find";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Chrome DevTools Recorder JSON, a Selenium IDE .side, or a skill or trajectory of the TypeScript TeachReplay
    file: PathBuf,
    /// Write the skills to this folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Do the steps once on the app at this address, to turn selectors into roles and names
    #[arg(long, value_name = "U")]
    url: Option<String>,
    /// Write a skill even where steps that matter are missing from it
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    place: Where,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let recordings = read(&arguments.file)?;
    let url = arguments.url.as_deref().map(crate::suite::web_address).transpose()?;
    let mut browser = None;
    if url.is_some() {
        browser = Some(InteractiveSetup::new(Suite::no_app()?, &arguments.place.settings())?.open()?);
    }
    let mut written_ids = Vec::new();
    let mut backups = Vec::new();
    let mut is_whole = true;
    for recording in recordings {
        let mut app = None;
        if let (Some((computer, ready)), Some(url)) = (&mut browser, &url) {
            computer.page.reset(&ready.browser, None)?;
            app = Some(LiveApp::new(computer, url));
        }
        let imported = convert(recording, app)?;
        tell_what_is_lost(&imported);
        is_whole &= imported.missing.is_empty();
        let Some(mut skill) = imported.skill else { continue };
        if !imported.missing.is_empty() && !arguments.partial {
            continue;
        }
        skill.id = free_id(&skill.id, &written_ids);
        for step in &imported.missing {
            skill.notes.push(format!("Not carried over: {step}"));
        }
        let path = arguments.out.join(format!("{}.skill.toml", skill.id));
        check_replaceable(&path, &Inputs::from_iter([&arguments.file]))?;
        write_keeping(&path, &tied(&path, &skill.document().to_string()), &mut backups)?;
        say(&format!("wrote {}\n", path.display()));
        written_ids.push(skill.id);
    }
    for backup in &backups {
        note(&format!("the file that was there is kept as {}\n", backup.display()));
    }
    if written_ids.is_empty() {
        let error = Diagnostic::new(format!("nothing of {} was imported", arguments.file.display()));
        return Err(error.help("with --partial, a skill is written without the steps above").into());
    }
    Ok(if is_whole { Exit::Success } else { Exit::Failed })
}

fn tell_what_is_lost(imported: &Imported) {
    let mut lines = String::new();
    for step in &imported.needless {
        lines.push_str(&format!("  left out: {step}\n"));
    }
    for step in &imported.missing {
        lines.push_str(&format!("  cannot be carried over: {step}\n"));
    }
    if !lines.is_empty() {
        note(&explain::plain(&format!("{}:\n{lines}", imported.title)));
    }
}

/// `wanted`, or else `wanted-2`, `wanted-3` and so on.
fn free_id(wanted: &str, taken: &[String]) -> String {
    let mut id = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&id) {
        number += 1;
        id = format!("{wanted}-{number}");
    }
    id
}
