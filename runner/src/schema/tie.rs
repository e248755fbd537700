//! Ties the files that teachreplay writes to their schemas, so that an editor completes and checks them.

use std::path::Path;

use teachreplay_engine::source::write_whole;

use super::Format;
use crate::output::resolve;
use crate::suite::Project;

/// It stands beside `teachreplay.toml`, or else beside the file.
const FOLDER: &str = ".teachreplay-schemas";
/// Taplo and the editors that are built on it read this at the top of a file.
const DIRECTIVE: &str = "#:schema ";

/// `text` with a first line that names its schema, which is written if need be. `path` is where the text will stand.
/// A schema that cannot be written costs no skill, so the text then stays as it is.
pub(crate) fn tied(path: &Path, text: &str) -> String {
    let Some((format, name)) = Format::of_file(path) else { return text.into() };
    let folder = resolve(&path.with_file_name("."));
    let project = Project::file_for(&folder).and_then(|file| Some(file.parent()?.to_owned()));
    let schema = project.unwrap_or_else(|| folder.clone()).join(FOLDER).join(format!("{name}.json"));
    let is_written = write_whole(&schema, |out| writeln!(out, "{:#}", format.schema())).is_ok();
    match pathdiff::diff_paths(&schema, &folder) {
        Some(way) if is_written && !text.starts_with(DIRECTIVE) => {
            let start = if way.starts_with("..") { "" } else { "./" };
            format!("{DIRECTIVE}{start}{}\n{text}", way.display())
        }
        _ => text.into(),
    }
}

impl Format {
    /// The kind of a TOML file by its name, with the name of its schema.
    fn of_file(path: &Path) -> Option<(Self, &'static str)> {
        let name = path.file_name()?.to_str()?;
        if name == crate::suite::project::FILE {
            return Some((Self::Project, "project"));
        }
        let kinds = [(Self::Suite, "suite"), (Self::Skill, "skill"), (Self::Mock, "mock")];
        kinds.into_iter().find(|(_, kind)| name.ends_with(&format!(".{kind}.toml")))
    }
}
