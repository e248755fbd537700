//! `teachreplay import`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::explain;

use super::common::Where;
use super::{Refusal, note, say};
use crate::Exit;
use crate::import::{Stage, convert, read};
use crate::output::Inputs;
use crate::teach::files::{check_replaceable, write_keeping};
use crate::workshop::Workshop;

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
    let mut browser = url
        .as_ref()
        .map(|_| Workshop::new(None, &arguments.place.settings()))
        .transpose()?
        .map(|it| it.open())
        .transpose()?;
    let (mut ids, mut whole, mut backups) = (Vec::new(), true, Vec::new());
    for recording in recordings {
        let mut stage = None;
        if let (Some((computer, set_up)), Some(url)) = (&mut browser, &url) {
            computer.page.reset(&set_up.browser, None)?;
            stage = Some(Stage { computer, url });
        }
        let outcome = convert(recording, stage.as_mut())?;
        let list =
            |kind: &str, steps: &[String]| steps.iter().map(|step| format!("  {kind}: {step}\n")).collect::<String>();
        let steps = list("left out", &outcome.needless) + &list("cannot be carried over", &outcome.missing);
        if !steps.is_empty() {
            note(&explain::plain(&format!("{}:\n{steps}", outcome.title)));
        }
        whole &= outcome.missing.is_empty();
        let Some(mut draft) = outcome.draft.filter(|_| arguments.partial || outcome.missing.is_empty()) else {
            continue;
        };
        let names = std::iter::once(draft.id.clone()).chain((2..).map(|number| format!("{}-{number}", draft.id)));
        draft.id = names.into_iter().find(|id| !ids.contains(id)).unwrap_or_default();
        draft.notes.extend(outcome.missing.iter().map(|step| format!("Not carried over: {step}")));
        let path = arguments.out.join(format!("{}.skill.toml", draft.id));
        check_replaceable(&path, &Inputs::from_iter([&arguments.file]))?;
        write_keeping(&path, &draft.to_string(), &mut backups)?;
        say(&format!("wrote {}\n", path.display()));
        ids.push(draft.id);
    }
    backups.iter().for_each(|backup| note(&format!("the file that was there is kept as {}\n", backup.display())));
    if ids.is_empty() {
        let error = Diagnostic::new(format!("nothing of {} was imported", arguments.file.display()));
        return Err(error.help("with --partial, a skill is written without the steps above").into());
    }
    Ok(if whole { Exit::Success } else { Exit::Failed })
}
