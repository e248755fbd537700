//! Suites that stand in no file: for one skill, or for an app alone.

use std::path::Path;
use std::sync::Arc;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::actions::Action;
use teachreplay_engine::document::{Entries, SuiteDocument, Value};
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::source::{Node, Source};

use super::{Loader, Overrides, Shared, Suite};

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
        for step in skill.steps.iter().filter(|_| overrides.url.is_none() && mock.is_none()) {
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

    /// All of the suite at `path` but its cases; with no path, that of an empty suite.
    pub(crate) fn app_of(path: Option<&Path>, overrides: &Overrides) -> Result<Arc<Shared>, Diagnostic> {
        let source = path.map_or_else(|| Ok(Source::new(".", "")), Source::read)?;
        let file = Node::parse(&source)?;
        Loader::new(overrides).shared(file.table("a suite", &super::loader::KEYS)?, source.path(), source.path())
    }
}

/// A suite with one case of the skill at `skill`. Each name that `--set` gives is declared as a var.
fn replay_suite(skill: &Path, mock: Option<&Path>, overrides: &Overrides) -> SuiteDocument {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string();
    let mut suite = SuiteDocument::new(&absolute(skill));
    if let Some(mock) = mock {
        suite.set("mock", Value::text(&absolute(mock)));
    }
    let mut vars = Entries::new();
    for name in overrides.set.keys() {
        vars.set(name, Value::text(""));
    }
    suite.set("vars", vars);
    suite.add_case(Entries::of("name", Value::text("replay")));
    suite
}
