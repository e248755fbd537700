//! Suites that stand in no file: for one skill, or for an app alone.

use std::path::Path;
use std::sync::Arc;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::actions::Action;
use teachreplay_engine::model::{Skill, toml_string};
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
        let quoted =
            |path: &Path| toml_string(&std::path::absolute(path).unwrap_or_else(|_| path.into()).to_string_lossy());
        let mut text = format!("skill = {}\n", quoted(path));
        text.extend(mock.map(|mock| format!("mock = {}\n", quoted(mock))));
        let vars: Vec<String> = overrides.set.keys().map(|name| format!("{} = \"\"", toml_string(name))).collect();
        text.push_str(&format!("vars = {{ {} }}\n[[case]]\nname = \"replay\"\n", vars.join(", ")));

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
