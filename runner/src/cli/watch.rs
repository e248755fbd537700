//! `run --watch`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::common::interrupt;
use super::{Refusal, note};
use crate::{Exit, Overrides, Suite};

/// Files are polled: that works on every file system, and also sees an editor that replaces them.
const POLL: Duration = Duration::from_millis(200);
const MAX_DEPTH: usize = 12;

type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Notes the files at or under `path`: all of them, or only those that a suite can read.
fn stamp(path: &Path, all: bool, depth: usize, stamps: &mut Stamps) {
    let Ok(metadata) = std::fs::metadata(path) else { return };
    if !metadata.is_dir() {
        let read =
            all || path.extension().is_some_and(|ending| ["toml", "csv", "tsv"].iter().any(|own| ending == *own));
        return stamps.extend(read.then(|| (path.into(), (metadata.modified().ok(), metadata.len()))));
    }
    for entry in std::fs::read_dir(path).into_iter().flatten().flatten().filter(|_| depth < MAX_DEPTH) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !["node_modules", "target", "__pycache__"].contains(&name.as_str()) {
            stamp(&entry.path(), all, depth + 1, stamps);
        }
    }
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
        }
        let stamps = || {
            let mut stamps = Stamps::new();
            paths.iter().for_each(|path| {
                stamp(&if path.is_dir() { path.clone() } else { path.with_file_name(".") }, false, 0, &mut stamps)
            });
            used.iter().for_each(|path| stamp(path, true, 0, &mut stamps));
            stamps
        };
        let before = stamps();
        run().unwrap_or_else(Refusal::report);
        note("watching for changes; Ctrl-C ends\n");
        while !interrupt().is_cancelled() && stamps() == before {
            std::thread::sleep(POLL);
        }
        interrupt().check()?;
    }
}
