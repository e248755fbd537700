//! Skill and suite files as something to write and to edit.
//!
//! Whoever makes or changes such a file puts typed [`Value`]s into a [`SkillDocument`] or a [`SuiteDocument`]. TOML is
//! written here alone, and what a person wrote keeps its comments and its layout.

mod entries;
mod skill;
mod suite;

pub use entries::{Entries, Value};
pub use skill::{SkillDocument, risk_of_step};
pub use suite::SuiteDocument;

use std::path::Path;

use toml_edit::DocumentMut;

use crate::Diagnostic;
use crate::source::{Source, write_whole};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Writes `text` in place of the file at `path`, with the line ends and the byte order mark that this file has.
pub fn rewrite(path: &Path, text: &str) -> std::io::Result<()> {
    let old = std::fs::read(path)?;
    let mut new = String::new();
    if old.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        new.push_str(BYTE_ORDER_MARK);
    }
    if old.contains(&b'\r') {
        new.push_str(&text.replace('\n', "\r\n"));
    } else {
        new.push_str(text);
    }
    write_whole(path, |out| out.write_all(new.as_bytes()))
}

fn parse(source: &Source) -> Result<DocumentMut, Diagnostic> {
    let parsed = source.text().parse::<DocumentMut>();
    parsed.map_err(|error| Diagnostic::new(format!("{}: {}", source.path().display(), error.message())))
}

/// `text` as a comment of one line, with its line end.
fn comment(text: &str) -> String {
    if text.is_empty() {
        return "#\n".into();
    }
    format!("# {}\n", text.replace(char::is_control, " "))
}
