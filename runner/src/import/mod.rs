//! Importing other recorders' files as skills.
//!
//! Each format is read into [`Foreign`] steps. Those are then played into a lesson, in a browser if one is given,
//! and compiled like any demonstration.

mod chrome;
mod play;
mod selenium;
mod typescript;

use std::path::Path;

use serde_json::Value;
use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::{JsonFile, MAX_FILE};
use teachreplay_engine::teach::{Deed, Draft, Spot};

pub(crate) use play::{Stage, convert};

/// One recording of another tool.
pub(crate) enum Recording {
    Steps {
        title: String,
        base_url: Option<String>,
        steps: Vec<Foreign>,
    },
    /// It has inputs already, and needs no compiling. The strings are what could not be carried over.
    Skill(Draft, Vec<String>),
}

/// One of its steps.
pub(crate) struct Foreign {
    /// As in `step 3 (click)`.
    label: String,
    meaning: Meaning,
}

enum Meaning {
    /// A deed with no target.
    Plain(Deed),
    /// A deed on an element, or two for a drag.
    On(Vec<Locator>, Box<dyn Fn(Vec<Spot>) -> Deed>),
    /// The page had this address and this text.
    Shown(String, String),
    /// The step before opened a dialog, which was answered so.
    Answer(teachreplay_engine::teach::DialogAnswer),
    /// It changes nothing that a replay depends on, for this reason.
    Needless(String),
    /// It matters and has no equal, for this reason.
    Impossible(String),
}

/// What a recording says of an element.
#[derive(Default)]
struct Locator {
    /// Its role, name or text, if those were recorded.
    spot: Option<Spot>,
    /// CSS or `xpath/…`; each is a chain, one part inside the other.
    selectors: Vec<Vec<String>>,
}

fn on(locator: Locator, deed: impl Fn(Spot) -> Deed + 'static) -> Meaning {
    Meaning::On(vec![locator], Box::new(move |mut spots| deed(spots.remove(0))))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// `title` as the id of a skill.
fn id_from(title: &str) -> String {
    let words = title
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric() || c.is_uppercase())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect::<Vec<_>>()
        .join("-");
    if teachreplay_engine::model::is_id(&words) { words } else { "imported".into() }
}

/// Reads the recordings in a file, telling the format from its content.
pub(crate) fn read(path: &Path) -> Result<Vec<Recording>, Diagnostic> {
    let file: Value = JsonFile::read(path, MAX_FILE)?.parse("a recording")?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let list = |value: &Value| value.as_array().cloned();
    let recordings = match (
        list(&file["steps"]),
        list(&file["tests"]),
        list(&file["skill"]["steps"]),
        list(&file["trajectory"]["events"]),
    ) {
        (Some(steps), ..) if steps.iter().all(|step| step["type"].is_string()) => {
            vec![chrome::read(file["title"].as_str().unwrap_or(&stem), &steps)]
        }
        (_, Some(tests), ..) => tests.iter().map(|test| selenium::read(&file, test)).collect(),
        (_, _, Some(steps), _) => vec![typescript::skill(&file["skill"], &steps)],
        (.., Some(events)) => vec![typescript::trajectory(&file["trajectory"], &events, &stem)],
        _ if file["events"].is_array() => {
            return Err(Diagnostic::new(format!("{} is a trajectory of this teachreplay", path.display()))
                .help("use `teachreplay compile`"));
        }
        _ => Vec::new(),
    };
    let formats = "it takes Chrome DevTools Recorder JSON, Selenium IDE .side, and the TypeScript TeachReplay's skills and trajectories";
    if recordings.is_empty() {
        Err(Diagnostic::new(format!("{} holds no recording that can be imported", path.display())).help(formats))
    } else {
        Ok(recordings)
    }
}
