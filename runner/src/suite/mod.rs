//! Suites, read and checked in full before any case runs.

mod app;
mod case;
mod discover;
mod expect;
mod improvised;
mod rows;

pub(crate) use app::{App, web_address};
pub(crate) use case::Spec;
pub(crate) use discover::SUFFIX;
pub(crate) use expect::Expect;
pub(crate) use rows::MAX_CASES;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::replay::DEFAULT_TIMEOUT;
use teachreplay_engine::source::{Node, Source, Span, Table};
use teachreplay_engine::{Diagnostic, Skill, Values};
use teachreplay_ground_truth::Check;
use teachreplay_mock_computer::Mock;

/// The name that is different for every case and run.
pub(crate) const UNIQUE: &str = "unique";

const KEYS: [&str; 15] = [
    "version",
    "description",
    "skill",
    "timeout",
    "computer",
    "mock",
    "parallel",
    "read_only",
    "retries",
    "tags",
    "vars",
    "app",
    "browser",
    "truth",
    "case",
];

/// What the command line changes in every suite.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The address of a running app, in place of the one that `[app]` starts or names.
    pub url: Option<String>,
    /// Values for inputs and vars. They beat defaults, the environment and a suite's `vars`, but not a case's own.
    pub set: Values,
    /// Values that stand in for environment variables.
    pub env: Values,
    /// Whether an input may lack the environment variable that gives it, as when files are only checked.
    pub without_env: bool,
    /// Skills to use in place of the files that they were read from.
    pub(crate) skills: Vec<Arc<Skill>>,
}

/// One `*.suite.toml`, with its cases.
#[derive(Debug)]
pub struct Suite {
    pub(crate) shared: Arc<Shared>,
    /// In the order of the file, with tables and matrices spread out.
    pub cases: Vec<Case>,
}

/// What the cases of a suite have in common.
#[derive(Debug)]
pub(crate) struct Shared {
    pub path: PathBuf,
    /// The path that was given to find it.
    pub root: PathBuf,
    pub computer: Option<(String, Span)>,
    pub mock: Option<Arc<Mock>>,
    pub app: App,
    pub browser: BrowserSettings,
    pub vars: Values,
    /// Whether its cases share one app, and so run one at a time.
    pub serial: bool,
    /// What `[app]` and `[browser]` took from the environment.
    pub secrets: Vec<String>,
}

/// One replay with one set of values.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) id: String,
    pub(crate) suite: Arc<Shared>,
    pub(crate) spec: Arc<Spec>,
    /// Its row of a table or matrix.
    pub(crate) row: Vec<(String, String)>,
}

impl Case {
    /// As in `report::october`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Every input and var, with `{{unique}}` standing for `unique`.
    pub(crate) fn values(&self, unique: &str) -> Values {
        let given =
            self.spec.values.iter().map(|(name, value)| {
                (name.clone(), value.replace("{{unique}}", unique).replace("{{ unique }}", unique))
            });
        given.chain(self.row.clone()).chain([(UNIQUE.into(), unique.into())]).collect()
    }
}

/// What a case has unless it says otherwise.
struct Defaults {
    skill: Option<Arc<Skill>>,
    truth: Vec<Check>,
    timeout: Duration,
    retries: u32,
    read_only: bool,
    tags: Vec<String>,
}

/// Reads the files of one command, each skill once.
struct Loader<'a> {
    overrides: &'a Overrides,
    skills: HashMap<PathBuf, Arc<Skill>>,
    /// The names of `--set` that some case or suite took.
    taken: Vec<String>,
}

impl Suite {
    /// Reads the suite files at or under `paths`. Gives the first error of every file that has one.
    pub fn load_all(paths: &[PathBuf], overrides: &Overrides) -> Result<Vec<Self>, Vec<Diagnostic>> {
        let mut loader = Loader::new(overrides);
        let (mut suites, mut errors) = (Vec::new(), Vec::new());
        for found in discover::find(paths).map_err(|error| vec![error])? {
            match Source::read(&found.path).and_then(|source| loader.suite(&source, &found.name, &found.root)) {
                Ok(suite) => suites.push(suite),
                Err(error) if errors.contains(&error) => {}
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() {
            errors.extend(loader.unused().or_else(|| discover::doubled(&suites)));
        }
        if errors.is_empty() { Ok(suites) } else { Err(errors) }
    }

    /// Reads the text of a suite file.
    pub fn parse(source: &Arc<Source>, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let mut loader = Loader::new(overrides);
        let suite = loader.suite(source, &discover::stem(source.path()), source.path())?;
        loader.unused().map_or(Ok(suite), Err)
    }

    /// Whether there is a suite at or under `path`.
    pub(crate) fn any_under(path: &Path) -> bool {
        path.is_dir() && discover::find(&[path.into()]).is_ok_and(|found| !found.is_empty())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.shared.path
    }
}

impl<'a> Loader<'a> {
    fn new(overrides: &'a Overrides) -> Self {
        let known = overrides
            .skills
            .iter()
            .filter_map(|skill| Some((skill.span.source().path().canonicalize().ok()?, skill.clone())));
        Self { overrides, skills: known.collect(), taken: Vec::new() }
    }

    fn suite(&mut self, source: &Arc<Source>, name: &str, root: &Path) -> Result<Suite, Diagnostic> {
        let file = Node::parse(source)?;
        let table = file.table("a suite", &KEYS)?;
        let shared = self.shared(table, source.path(), root)?;
        let defaults = Defaults {
            skill: table.read("skill", |node| self.skill(node))?,
            truth: table.each("truth", Check::load)?,
            timeout: table.read("timeout", Node::duration)?.unwrap_or(DEFAULT_TIMEOUT),
            retries: table.read("retries", |node| node.number(0))?.unwrap_or(0),
            read_only: table.flag("read_only")?,
            tags: case::tags(table)?,
        };
        let mut cases = Vec::new();
        let mut names: HashMap<&str, &Node> = HashMap::new();
        for node in table.read("case", Node::list)?.unwrap_or_default() {
            let (own, rows, spec) = self.case(node, &shared, &defaults)?;
            if let Some(first) = names.insert(own.string()?, own) {
                let error = own.error(format!("two cases are named `{}`", own.string()?));
                return Err(error.help(format!("rename this one, or the one on line {}", first.span().place().line)));
            }
            let id = format!("{name}::{}", own.string()?);
            cases.extend(rows.into_iter().map(|row| Case {
                id: row.label.map_or_else(|| id.clone(), |label| format!("{id}::{label}")),
                suite: shared.clone(),
                spec: spec.clone(),
                row: row.values,
            }));
            if cases.len() > rows::MAX_CASES {
                return Err(node.error(format!("a suite has at most {} cases", rows::MAX_CASES)));
            }
        }
        if cases.is_empty() {
            return Err(file.error("this suite has no cases").help("add a [[case]] with a name"));
        }
        Ok(Suite { shared, cases })
    }

    fn shared(&mut self, table: Table<'_>, path: &Path, root: &Path) -> Result<Arc<Shared>, Diagnostic> {
        table.text("description")?;
        let mut vars = case::scalars(table, "vars")?;
        for (name, value) in &self.overrides.set {
            if let Some(own) = vars.get_mut(name) {
                own.clone_from(value);
                self.taken.push(name.clone());
            }
        }
        let mut secrets = Vec::new();
        let app = self.app(table.get("app"), &vars, &mut secrets)?;
        let mock =
            table.read("mock", |node| Mock::load(&node.existing_path()?).map_err(|error| error.at(node.span())))?;
        let mock_only = table.get("mock").filter(|_| table.get("app").is_none() && app.url.is_none());
        let computer = table.read("computer", |node| Ok((node.string()?.into(), node.span().clone())))?;
        Ok(Arc::new(Shared {
            path: path.into(),
            root: root.into(),
            computer: computer.or(mock_only.map(|node| ("mock".into(), node.span().clone()))),
            browser: self.browser(table.get("browser"), &vars, &mut secrets)?,
            serial: !table.read("parallel", Node::boolean)?.unwrap_or(app.url.is_none()),
            mock,
            app,
            vars,
            secrets,
        }))
    }

    /// A skill that is named by its path, or stands inline.
    fn skill(&mut self, node: &Node) -> Result<Arc<Skill>, Diagnostic> {
        if node.is_table() {
            return Skill::inline(node).map(Arc::new);
        }
        let path = node.existing_path()?;
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !self.skills.contains_key(&identity) {
            self.skills.insert(identity.clone(), Arc::new(Skill::load(&path).map_err(|error| error.at(node.span()))?));
        }
        Ok(self.skills[&identity].clone())
    }

    /// Gives `skill` the inputs that `values` lacks. `later` are the names that rows will give.
    fn complete(&mut self, skill: &Skill, values: &mut Values, later: &[String]) -> Result<(), Diagnostic> {
        let open = |name: &String| skill.input(name).is_some() && !values.contains_key(name) && !later.contains(name);
        let set: Values = self.overrides.set.clone().into_iter().filter(|(name, _)| open(name)).collect();
        self.taken.extend(set.keys().cloned());
        values.extend(set);
        for input in &skill.inputs {
            let standing_in = input.env.as_ref().and_then(|variable| self.overrides.env.get(variable));
            standing_in
                .into_iter()
                .for_each(|value| _ = values.entry(input.name.clone()).or_insert_with(|| value.clone()));
        }
        let from_env = skill.inputs.iter().filter(|input| self.overrides.without_env && input.env.is_some());
        for name in later.iter().chain(from_env.map(|input| &input.name)) {
            values.entry(name.clone()).or_default();
        }
        skill.complete(values)
    }

    fn unused(&self) -> Option<Diagnostic> {
        let name = self.overrides.set.keys().find(|name| !self.taken.contains(name))?;
        let inputs = self.skills.values().flat_map(|skill| &skill.inputs).map(|input| input.name.as_str());
        let error =
            Diagnostic::new(format!("--set {name}=… changes nothing: no case leaves an input or var `{name}` open"));
        let error = error.help("a case's own inputs, table and matrix beat --set");
        Some(if inputs.clone().any(|input| input == name) { error } else { error.suggest(name, inputs) })
    }
}
