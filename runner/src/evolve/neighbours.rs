//! The suites of a project that `evolve` was not given, and that use a file which a repair changes.

use std::path::{Path, PathBuf};

use teachreplay_engine::source::{Drafts, identity};
use teachreplay_evolve::Neighbours;
use teachreplay_reports::{CaseResult, Verdict};

use super::skill_files;
use crate::{Case, Overrides, Run, Settings, Suite};

/// Runs the suites beside `given` that use a `changed` file, with `drafts`. Those in `own` have been run already.
pub(super) fn try_them(
    given: &Path,
    own: &[PathBuf],
    drafts: &Drafts,
    changed: &[PathBuf],
    settings: &Settings,
) -> Neighbours {
    let mut neighbours = Neighbours::default();
    let settings = Settings { is_fenced: true, keeps_detail: false, ..settings.clone() };
    for file in Suite::files_under(&project_of(given)).into_iter().filter(|file| !own.contains(&identity(file))) {
        let Some(suite) = load(&file, Overrides { without_env: true, ..Overrides::default() }) else { continue };
        let uses_change = |case: &Case| skill_files([case]).iter().any(|used| changed.contains(used));
        if !suite.cases.iter().any(uses_change) {
            continue;
        }
        let is_here = settings.computers_for(&suite.shared).is_ok_and(|it| it.is_mock() || it.is_local());
        let run = |drafts: &Drafts, wanted: &dyn Fn(&Case) -> bool| -> Option<Vec<CaseResult>> {
            let mut cases = load(&file, Overrides { drafts: drafts.clone(), ..Overrides::default() })?.cases;
            cases.retain(wanted);
            Some(Run::new(cases, settings.clone()).ok()?.execute(|_| {}).cases)
        };
        let results = (is_here && settings.live_app(&suite).is_none()).then(|| run(drafts, &uses_change));
        let Some(results) = results.flatten() else {
            neighbours.not_run.push(identity(&file));
            continue;
        };
        neighbours.passed += results.iter().filter(|result| result.verdict == Verdict::Passed).count();
        let red: Vec<CaseResult> = results.into_iter().filter(CaseResult::is_red).collect();
        if red.is_empty() {
            continue;
        }
        let before = run(&Drafts::default(), &|case| red.iter().any(|result| result.id == case.id)).unwrap_or_default();
        let did_pass = |new: &CaseResult| before.iter().any(|old| old.id == new.id && old.verdict == Verdict::Passed);
        neighbours.newly_red = red.into_iter().find(did_pass);
        if neighbours.newly_red.is_some() {
            break;
        }
    }
    neighbours
}

/// The current folder if `given` is in it, or else the folder of `given`.
fn project_of(given: &Path) -> PathBuf {
    let (given, here) = (identity(given), identity(".".as_ref()));
    match given.parent() {
        _ if given.starts_with(&here) => ".".into(),
        Some(folder) if given.is_file() => folder.into(),
        _ => given,
    }
}

fn load(file: &Path, overrides: Overrides) -> Option<Suite> {
    Suite::load_some(file, &overrides, |_| true).ok()?.pop()
}
