//! Finding suite files, and naming them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::io_reason;

use super::Suite;

pub(crate) const SUFFIX: &str = ".suite.toml";

pub(super) struct Found {
    pub path: PathBuf,
    /// What the ids of its cases begin with.
    pub name: String,
    pub root: PathBuf,
}

pub(super) fn stem(path: &Path) -> String {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    file.strip_suffix(SUFFIX).or_else(|| file.strip_suffix(".toml")).unwrap_or(&file).into()
}

pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Diagnostic> {
    let (mut all, mut seen) = (Vec::new(), Vec::new());
    for root in paths {
        let mut files = Vec::new();
        if !root.exists() {
            let help = "name a *.suite.toml or a folder of them, or write a first one with `teachreplay init`";
            return Err(Diagnostic::new(format!("{} does not exist", root.display())).help(help));
        }
        if root.is_dir() {
            walk(root, "", &mut Vec::new(), &mut files)?;
        } else {
            files.push((root.clone(), stem(root)));
        }
        for (path, name) in files {
            let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
            if !seen.contains(&identity) {
                seen.push(identity);
                all.push(Found { path, name, root: root.clone() });
            }
        }
    }
    Ok(all)
}

fn walk(
    folder: &Path,
    prefix: &str,
    visited: &mut Vec<PathBuf>,
    files: &mut Vec<(PathBuf, String)>,
) -> Result<(), Diagnostic> {
    let unreadable =
        |error: std::io::Error| Diagnostic::new(format!("cannot read {}: {}", folder.display(), io_reason(&error)));
    let identity = folder.canonicalize().map_err(unreadable)?;
    if visited.contains(&identity) {
        return Ok(());
    }
    visited.push(identity);
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(unreadable)?;
    entries.sort();
    for path in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let generated = name == "node_modules" || path.join("CACHEDIR.TAG").exists();
        if name.starts_with('.') || generated {
        } else if path.is_dir() {
            walk(&path, &format!("{prefix}{name}::"), visited, files)?;
        } else if name.ends_with(SUFFIX) {
            files.push((path.clone(), format!("{prefix}{}", stem(&path))));
        }
    }
    Ok(())
}

/// The error for two cases with one id, which reports could not tell apart.
pub(super) fn doubled(suites: &[Suite]) -> Option<Diagnostic> {
    let mut ids = HashMap::new();
    suites.iter().flat_map(|suite| &suite.cases).find_map(|case| {
        let first = ids.insert(&case.id, case)?;
        let error = case.spec.span.error(format!(
            "the id `{}` is also that of the case at {}",
            case.id,
            first.spec.span.place()
        ));
        Some(error.help("rename one, or name a folder above both suites so that their folders are in their ids"))
    })
}
