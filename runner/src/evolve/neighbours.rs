//! The suites of a project that `evolve` was not given, and that use a file which a repair changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use teachreplay_engine::source::{Drafts, identity};
use teachreplay_evolve::Neighbours;
use teachreplay_reports::{CaseResult, Verdict};

use super::skill_files;
use crate::suite::Shared;
use crate::{Case, Overrides, Run, Settings, Suite};

/// A repair, and where it was proved.
pub(super) struct Repair<'a> {
    /// The path that `evolve` was given.
    pub given: &'a Path,
    /// The suites under it, which have been run.
    pub own: &'a [PathBuf],
    /// Those of them whose login fails without the repair.
    pub locked_out: &'a [Arc<Shared>],
    pub drafts: &'a Drafts,
    pub changed: &'a [PathBuf],
}

impl Repair<'_> {
    /// Runs the other suites of the project that use a changed file.
    pub fn try_on_neighbours(&self, settings: &Settings) -> Neighbours {
        let mut neighbours = Neighbours::default();
        let settings = Settings { is_fenced: true, keeps_detail: false, ..settings.clone() };
        let files = Suite::files_under(&project_of(self.given));
        for file in files.iter().filter(|file| !self.own.contains(&identity(file))) {
            let Some(suite) = load(file, Overrides { without_env: true, ..Overrides::default() }) else { continue };
            let has_nothing_to_lose = self.locked_out.iter().any(|own| logs_in_alike(own, &suite.shared));
            if has_nothing_to_lose || !suite.cases.iter().any(|case| self.touches(case)) {
                continue;
            }
            let is_here = settings.computers_for(&suite.shared).is_ok_and(|it| it.is_mock() || it.is_local());
            let may_run = is_here && settings.live_app(&suite).is_none();
            if !may_run || self.try_on(file, &settings, &mut neighbours).is_none() {
                neighbours.not_run.push(identity(file));
            }
            if neighbours.newly_red.is_some() {
                break;
            }
        }
        neighbours
    }

    fn touches(&self, case: &Case) -> bool {
        skill_files([case]).iter().any(|used| self.changed.contains(used))
    }

    /// `None` if the suite could not be run to its end.
    fn try_on(&self, file: &Path, settings: &Settings, neighbours: &mut Neighbours) -> Option<()> {
        let run = |drafts: &Drafts, wanted: &dyn Fn(&Case) -> bool| -> Option<Vec<CaseResult>> {
            settings.cancel.check().ok()?;
            let mut cases = load(file, Overrides { drafts: drafts.clone(), ..Overrides::default() })?.cases;
            cases.retain(wanted);
            let results = Run::new(cases, settings.clone()).ok()?.execute(|_| {}).cases;
            settings.cancel.check().ok().map(|()| results)
        };
        let (red, others): (Vec<CaseResult>, _) =
            run(self.drafts, &|case| self.touches(case))?.into_iter().partition(CaseResult::is_red);
        neighbours.passed += others.iter().filter(|result| result.verdict == Verdict::Passed).count();
        if !red.is_empty() {
            let before = run(&Drafts::default(), &|case| red.iter().any(|result| result.id == case.id))?;
            let did_pass =
                |new: &CaseResult| before.iter().any(|old| old.id == new.id && old.verdict == Verdict::Passed);
            neighbours.newly_red = red.into_iter().find(did_pass);
        }
        Some(())
    }
}

/// Whether two suites start the same app in the same way, and have the same login and no other. If that fails for one, it
/// does for the other.
fn logs_in_alike(one: &Shared, other: &Shared) -> bool {
    let way_in = |suite: &Shared| {
        let app = &suite.app;
        let login = app.login.as_ref().filter(|_| suite.logins().count() == 1)?;
        let copied: Vec<PathBuf> = app.copy.iter().map(|path| identity(path)).collect();
        let login = (identity(login.skill.span.source().path()), login.values.clone());
        Some((app.start.clone()?, app.before_all.clone(), app.env.clone(), copied, login))
    };
    way_in(one).is_some_and(|way| Some(way) == way_in(other))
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
