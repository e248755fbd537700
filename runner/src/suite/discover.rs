//! Finding suite files, and naming them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::io_reason;

use super::Suite;

pub(crate) const SUFFIX: &str = ".suite.toml";

pub(super) struct Found {
    pub path: PathBuf,
    /// What the ids of its cases begin with.
    pub name: String,
    /// The path that was given to find it.
    pub root: PathBuf,
}

pub(super) fn stem(path: &Path) -> String {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    file.strip_suffix(SUFFIX).or_else(|| file.strip_suffix(".toml")).unwrap_or(&file).into()
}

/// The suites at or under `paths`, each once, in the order of their names.
pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Diagnostic> {
    let mut all = Vec::new();
    for root in paths {
        if root.is_dir() {
            let mut walk = Walk { root, entered: HashSet::new(), found: &mut all };
            walk.folder(root, "")?;
        } else if root.exists() {
            all.push(Found { path: root.clone(), name: stem(root), root: root.clone() });
        } else {
            let help = "name a *.suite.toml or a folder of them, or write a first one with `teachreplay init`";
            return Err(Diagnostic::new(format!("{} does not exist", root.display())).help(help));
        }
    }
    let mut seen = HashSet::new();
    all.retain(|found| seen.insert(found.path.canonicalize().unwrap_or_else(|_| found.path.clone())));
    Ok(all)
}

/// The search under one of the paths that were given.
struct Walk<'a> {
    root: &'a Path,
    /// Links may lead to one folder twice.
    entered: HashSet<PathBuf>,
    found: &'a mut Vec<Found>,
}

impl Walk<'_> {
    /// `prefix` is what the ids of the cases in `folder` begin with.
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Diagnostic> {
        let unreadable =
            |error: std::io::Error| Diagnostic::new(format!("cannot read {}: {}", folder.display(), io_reason(&error)));
        if !self.entered.insert(folder.canonicalize().map_err(unreadable)?) {
            return Ok(());
        }
        let mut paths = Vec::new();
        for entry in std::fs::read_dir(folder).map_err(unreadable)? {
            paths.push(entry.map_err(unreadable)?.path());
        }
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_generated = name == "node_modules" || path.join("CACHEDIR.TAG").exists();
            if name.starts_with('.') || is_generated {
                continue;
            }
            if path.is_dir() {
                self.folder(&path, &format!("{prefix}{name}::"))?;
            } else if name.ends_with(SUFFIX) {
                let name = format!("{prefix}{}", stem(&path));
                self.found.push(Found { path, name, root: self.root.into() });
            }
        }
        Ok(())
    }
}

/// The error for two cases with one id, which reports could not tell apart.
pub(super) fn doubled(suites: &[Suite]) -> Option<Diagnostic> {
    let mut by_id = HashMap::new();
    for case in suites.iter().flat_map(|suite| &suite.cases) {
        if let Some(first) = by_id.insert(&case.id, case) {
            let message = format!("the id `{}` is also that of the case at {}", case.id, first.spec.span.place());
            let help = "rename one, or name a folder above both suites so that their folders are in their ids";
            return Some(case.spec.span.error(message).help(help));
        }
    }
    None
}
