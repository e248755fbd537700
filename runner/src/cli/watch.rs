//! `run --watch`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::common::interrupt;
use super::{Refusal, note};
use crate::{Exit, Overrides, Suite};

/// Files are polled: that works on every file system, and also sees an editor that replaces them.
const POLL: Duration = Duration::from_millis(200);
const MAX_DEPTH: usize = 12;
/// The endings of the files that a suite can read.
const SUITE_ENDINGS: [&str; 3] = ["toml", "csv", "tsv"];
const GENERATED_FOLDERS: [&str; 3] = ["node_modules", "target", "__pycache__"];

/// What tells that a file has changed.
#[derive(PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

type Stamps = BTreeMap<PathBuf, Stamp>;

fn is_watched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || GENERATED_FOLDERS.contains(&name.as_ref()))
}

/// The stamps of the files at or under `path`.
fn stamps_under(path: &Path) -> impl Iterator<Item = (PathBuf, Stamp)> {
    let entries = WalkDir::new(path).follow_links(true).max_depth(MAX_DEPTH).into_iter().filter_entry(is_watched);
    entries.flatten().filter_map(|entry| {
        let metadata = entry.metadata().ok().filter(|metadata| !metadata.is_dir())?;
        Some((entry.into_path(), Stamp { modified: metadata.modified().ok(), length: metadata.len() }))
    })
}

/// The stamps of what the suites at `paths` could read, and of all that is in `used`.
fn stamps(paths: &[PathBuf], used: &[PathBuf]) -> Stamps {
    let mut stamps = Stamps::new();
    for path in paths {
        let folder = if path.is_dir() { path.clone() } else { path.with_file_name(".") };
        stamps.extend(stamps_under(&folder).filter(|(file, _)| {
            file.extension().is_some_and(|ending| SUITE_ENDINGS.iter().any(|known| ending == *known))
        }));
    }
    stamps.extend(used.iter().flat_map(|path| stamps_under(path)));
    stamps
}

/// Calls `run` now, and after every change to the suites at `paths`, their skills or their apps, until interrupted.
pub(super) fn on_change(
    paths: &[PathBuf],
    overrides: &Overrides,
    run: impl Fn() -> Result<Exit, Refusal>,
) -> Result<Exit, Refusal> {
    let mut used: Vec<PathBuf> = Vec::new();
    loop {
        // While a file does not load, what it used last is watched.
        if let Ok(suites) = Suite::load_all(paths, overrides) {
            let steps = suites.iter().flat_map(|suite| &suite.cases).flat_map(|case| &case.spec.skill.steps);
            let skills: std::collections::BTreeSet<PathBuf> =
                steps.map(|step| step.span.source().path().into()).collect();
            used = suites.iter().flat_map(|suite| suite.shared.app.copy.clone()).chain(skills).collect();
            used.extend(suites.iter().filter_map(|suite| suite.shared.project.clone()));
        }
        let before = stamps(paths, &used);
        run().unwrap_or_else(Refusal::report);
        note("watching for changes; Ctrl-C ends\n");
        while !interrupt().is_cancelled() && stamps(paths, &used) == before {
            std::thread::sleep(POLL);
        }
        interrupt().check()?;
    }
}
