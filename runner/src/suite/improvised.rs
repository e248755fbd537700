//! Suites that stand in no file: for one skill, or for an app alone.

use std::path::Path;
use std::sync::Arc;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::actions::Action;
use teachreplay_engine::document::{Entries, SuiteDocument, Value};
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::source::{Node, Source};

use super::merge::Merged;
use super::{Loader, Overrides, Project, Shared, Suite};

impl Suite {
    /// A suite of one case, which replays the skill at `path` with no ground truth.
    pub(crate) fn of_skill(path: &Path, mock: Option<&Path>, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let skill = Arc::new(Skill::load(path)?);
        if let Some(name) =
            overrides.set.keys().find(|name| skill.input(name).is_none() && !skill.references().contains(name))
        {
            return Err(skill.unknown_input(name));
        }
        let text = replay_suite(path, mock, overrides).to_string();
        let source = Source::new(path, &text);
        let overrides = Overrides { skills: vec![skill.clone()], ..overrides.clone() };
        let unplaced =
            |error: Diagnostic| Diagnostic { place: error.place.filter(|place| !text.contains(&place.text)), ..error };
        let suite = Loader::new(&overrides).suite(&source, &skill.id, path).map_err(unplaced)?;
        let has_app = suite.shared.app.url.is_some() || suite.shared.app.start.is_some() || mock.is_some();
        for step in skill.steps.iter().filter(|_| !has_app) {
            if let Action::Goto(goto) = &step.action
                && resolve_url(None, &goto.url.render_url(&suite.cases[0].values(""))).is_err()
                && goto.url.to_string().starts_with('/')
            {
                return Err(step
                    .span
                    .error("this address is relative to an app")
                    .help("say where the app is with --url"));
            }
        }
        Ok(suite)
    }

    /// All of the suite at `path` but its cases.
    pub(crate) fn app_of(path: &Path, overrides: &Overrides) -> Result<Arc<Shared>, Diagnostic> {
        Self::app_in(&Source::read(path)?, overrides)
    }

    /// The same for an empty suite in `folder`, which has only what its project gives it.
    pub(crate) fn app_of_project(folder: &Path, overrides: &Overrides) -> Result<Arc<Shared>, Diagnostic> {
        Self::app_in(&Source::new(folder.join("a new suite"), ""), overrides)
    }

    /// Reads a `teachreplay.toml` with no suite: by itself, and with each of its profiles.
    pub(crate) fn check_project(file: &Path, overrides: &Overrides) -> Result<(), Diagnostic> {
        let profiles = Project::load(file, &overrides.drafts)?.profile_names();
        for profile in [overrides.profile.clone()].into_iter().chain(profiles.into_iter().map(Some)) {
            let overrides = Overrides { profile, ..overrides.clone() };
            Loader::new(&overrides).settings_alone(&Source::new(file.with_file_name("a new suite"), ""))?;
        }
        Ok(())
    }

    /// What a person works on who begins at `address`: the app of `suite`, or else that of the project at `folder`. With
    /// no suite, a whole address that is not the project's own takes the place of its app.
    pub(crate) fn app_at(
        address: &str,
        suite: Option<&Path>,
        folder: &Path,
        overrides: &Overrides,
    ) -> Result<Arc<Shared>, Diagnostic> {
        if let Some(suite) = suite {
            return Self::app_of(suite, overrides);
        }
        let shared = Self::app_of_project(folder, overrides)?;
        let has_app = shared.app.url.is_some() || shared.app.start.is_some();
        let own = shared.app.url.as_deref().and_then(origin_of);
        match resolve_url(None, address) {
            Err(_) if has_app => Ok(shared),
            Err(why) => Err(Diagnostic::new(why)),
            Ok(_) if shared.project.is_none() || origin_of(address) == own => Ok(shared),
            Ok(_) if own.is_some() && shared.has_credentials() => {
                let error =
                    Diagnostic::new("that is not the project's app, and the project's login or headers would go to it");
                Err(error.help("give a path of that app, or make this address the `url` of a profile"))
            }
            Ok(_) => Self::app_of_project(folder, &Overrides { url: origin_of(address), ..overrides.clone() }),
        }
    }

    /// The same for a look at one page. Nothing of the project applies to an address that is not its own.
    pub(crate) fn app_to_look_at(
        address: &str,
        suite: Option<&Path>,
        overrides: &Overrides,
    ) -> Result<Arc<Shared>, Diagnostic> {
        let here = Path::new(".");
        if suite.is_none() && resolve_url(None, address).is_ok() {
            let project = Self::app_of_project(here, &Overrides { without_env: true, ..overrides.clone() })?;
            if origin_of(address).is_none() || origin_of(address) != project.app.url.as_deref().and_then(origin_of) {
                return Self::no_app();
            }
        }
        Self::app_at(address, suite, here, overrides)
    }

    fn app_in(source: &Arc<Source>, overrides: &Overrides) -> Result<Arc<Shared>, Diagnostic> {
        let mut loader = Loader::new(overrides);
        let (merged, project) = loader.in_project(source)?;
        loader.shared_of(&merged, project, source.path())
    }

    /// An empty suite, which belongs to no project.
    pub(crate) fn no_app() -> Result<Arc<Shared>, Diagnostic> {
        let empty = Merged { file: Node::parse(&Source::new(".", ""))?, is_start_replaced: false };
        Loader::new(&Overrides::default()).shared_of(&empty, None, Path::new("."))
    }
}

impl Shared {
    fn has_credentials(&self) -> bool {
        self.app.login.is_some() || self.browser.basic_auth.is_some() || !self.browser.headers.is_empty()
    }
}

/// A suite with one case of the skill at `skill`. Each name that `--set` gives is declared as a var.
fn replay_suite(skill: &Path, mock: Option<&Path>, overrides: &Overrides) -> SuiteDocument {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string();
    let mut suite = SuiteDocument::new(&absolute(skill));
    if let Some(mock) = mock {
        suite.set("mock", Value::text(&absolute(mock)));
        if overrides.url.is_none() {
            suite.set("computer", Value::text("mock"));
        }
    }
    let mut vars = Entries::new();
    for name in overrides.set.keys() {
        vars.set(name, Value::text(""));
    }
    suite.set("vars", vars);
    suite.add_case(Entries::of("name", Value::text("replay")));
    suite
}

/// As in `http://localhost:3000`.
pub(crate) fn origin_of(url: &str) -> Option<String> {
    let origin = url::Url::parse(url).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}
