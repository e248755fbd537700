//! Importing other recorders' files as skills.
//!
//! [`read`] translates each step of a file. [`convert`] plays those into a teach session, on the app if one is given,
//! and compiles that like any demonstration.

mod chrome;
mod locator;
mod play;
mod selenium;
mod translation;
mod typescript;

use std::path::Path;

use serde_json::Value;
use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::{JsonFile, MAX_FILE};

pub use play::{Imported, LiveApp, convert};
pub use translation::Recording;

const FORMATS: &str = "it takes Chrome DevTools Recorder JSON, Selenium IDE .side, and the TypeScript TeachReplay's \
    skills and trajectories";

/// Reads the recordings in a file, telling the format from its content.
pub fn read(path: &Path) -> Result<Vec<Recording>, Diagnostic> {
    let file: Value = JsonFile::read(path, MAX_FILE)?.parse("a recording")?;
    let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
    if let Some(steps) = file["steps"].as_array()
        && steps.iter().all(|step| step["type"].is_string())
    {
        return Ok(vec![chrome::read(file["title"].as_str().unwrap_or(&file_name), steps)]);
    }
    if let Some(tests) = file["tests"].as_array()
        && !tests.is_empty()
    {
        return Ok(tests.iter().map(|test| selenium::read(&file, test)).collect());
    }
    if file["skill"]["steps"].is_array() {
        return Ok(vec![typescript::read_skill(&file["skill"])]);
    }
    if file["trajectory"]["events"].is_array() {
        return Ok(vec![typescript::read_trajectory(&file["trajectory"], &file_name)]);
    }
    if file["events"].is_array() {
        let message = format!("{} is a trajectory of this teachreplay", path.display());
        return Err(Diagnostic::new(message).help("use `teachreplay compile`"));
    }
    Err(Diagnostic::new(format!("{} holds no recording that can be imported", path.display())).help(FORMATS))
}
