//! The top level of a suite file, and the skills and `--set` values that the files of one command share.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use teachreplay_engine::declare;
use teachreplay_engine::model::{Skill, Stub, Whenever};
use teachreplay_engine::replay::DEFAULT_TIMEOUT;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Declared, Described, Entries, Node, Shape, Source, Unread, Value, Written};
use teachreplay_engine::{Diagnostic, Values};
use teachreplay_ground_truth::Check;
use teachreplay_mock_computer::Mock;

use super::app::AppKeys;
use super::browser::BrowserKeys;
use super::case::CaseEntry;
use super::login::SessionKeys;
use super::merge::Merged;
use super::project::{self, Project};
use super::setup::SetupStep;
use super::values::WrittenValues;
use super::{Case, Overrides, Shared, Suite, rows};

declare! {
    /// The keys of a suite that say where its cases run.
    struct SharedKeys {
        /// The format version: 1.
        _version as "version": Option<usize>,
        /// What the suite is for.
        _description as "description": Option<String>,
        /// "mock", "local", "ssh://…", "cdp:URL", "webdriver:URL", or a name from `computers.toml`.
        /// Default: "local", or "mock" where there is a `mock` and no `[app]`.
        computer: Option<Written<String>>,
        /// The path of its `*.mock.toml`. Without one, the suite is skipped on the mock.
        mock: Option<Unread<PathBuf>>,
        /// Whether its cases may overlap. Default: true, unless the app is given by a URL.
        parallel: Option<bool>,
        /// Template values that are no inputs.
        vars: WrittenValues,
        /// How the app is started and reset.
        app: Option<AppKeys>,
        /// How the browser presents itself.
        browser: Option<BrowserKeys>,
        /// What answers requests in place of their servers.
        stub: Vec<Stub>,
        /// What is dismissed at whichever step it turns up.
        whenever: Vec<Whenever>,
        /// Its users, by name. Each has a browser of their own.
        session: Entries<SessionKeys>,
    }
}

declare! {
    /// The keys of a suite that give its cases, and what those have unless they say otherwise.
    struct CasesKeys {
        /// The skill of the cases that have none of their own: a path, or inline.
        skill: Option<Unread<SkillOrPath>>,
        /// The checks of every case that is not expected to fail or to be refused.
        truth: Vec<Check>,
        /// `request` and `run` steps ahead of each case, and of its own `setup`.
        setup: Vec<SetupStep>,
        /// `request` and `run` steps after each case and its own `teardown`, however it has ended.
        teardown: Vec<SetupStep>,
        /// The time for each step. Default: "10s".
        timeout: Option<Duration>,
        /// How often a case is tried again while it is red. Default: 0.
        retries: Option<u32>,
        /// Its skill changes nothing, so its checks may hold beforehand.
        read_only: bool,
        /// Why its cases have no ground truth. `--require-truth` then lets them pass.
        unchecked: Option<String> = super::case::reason,
        /// For `--tag`.
        tags: Vec<String>,
        /// Its cases; at least one.
        case: Vec<Unread<CaseEntry>>,
    }
}

/// The keys at the top of a suite.
static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| [SharedKeys::KEYS, CasesKeys::KEYS].concat());

/// A skill as a suite gives it: by the path of its file, or inline.
pub(super) enum SkillOrPath {}

impl Described for SkillOrPath {
    fn written_shape() -> Shape {
        Shape::Either(vec![PathBuf::shape(), Skill::shape()])
    }
}

impl Suite {
    /// What a suite looks like in a file.
    pub(crate) fn shape() -> Shape {
        Shape::Table { name: "Suite", keys: || [SharedKeys::keys(), CasesKeys::keys()].concat() }
    }
}

/// What a case has unless it says otherwise.
pub(super) struct Defaults {
    pub skill: Option<Arc<Skill>>,
    pub vars: WrittenValues,
    pub truth: Vec<Check>,
    pub setup: Vec<SetupStep>,
    pub teardown: Vec<SetupStep>,
    pub timeout: Duration,
    pub retries: u32,
    pub read_only: bool,
    pub unchecked: Option<String>,
    pub tags: Vec<String>,
}

/// Reads the files of one command, each skill once.
pub(super) struct Loader<'a> {
    pub overrides: &'a Overrides,
    skills: HashMap<PathBuf, Arc<Skill>>,
    projects: HashMap<PathBuf, Project>,
    /// The files in which the default of an input was looked up.
    pub parsed: Vec<Node>,
    /// The names of `--set` that some case or suite took.
    pub taken: Vec<String>,
    /// The secret inputs of the skills that were read, whose values an error must not quote.
    secret_names: BTreeSet<String>,
}

impl<'a> Loader<'a> {
    pub fn new(overrides: &'a Overrides) -> Self {
        let known = overrides
            .skills
            .iter()
            .filter_map(|skill| Some((skill.span.source().path().canonicalize().ok()?, skill.clone())));
        Self {
            overrides,
            skills: known.collect(),
            projects: HashMap::new(),
            parsed: Vec::new(),
            taken: Vec::new(),
            secret_names: BTreeSet::new(),
        }
    }

    pub fn suite(&mut self, source: &Arc<Source>, name: &str, root: &Path) -> Result<Suite, Diagnostic> {
        self.read(source, name, root).map_err(|error| error.concealing(&self.secret_names))
    }

    fn read(&mut self, source: &Arc<Source>, name: &str, root: &Path) -> Result<Suite, Diagnostic> {
        let (merged, project) = self.in_project(source)?;
        let file = &merged.file;
        let table = file.table("a suite", &KEYS)?;
        let vars = table.value("vars", WrittenValues::read)?;
        let shared = self.shared_of(&merged, project, root)?;
        let keys = CasesKeys::from_table(table)?;
        let defaults = Defaults {
            skill: keys.skill.map(|node| self.skill(&node)).transpose()?,
            vars,
            truth: keys.truth,
            setup: keys.setup,
            teardown: keys.teardown,
            timeout: keys.timeout.unwrap_or(DEFAULT_TIMEOUT),
            retries: keys.retries.unwrap_or(0),
            read_only: keys.read_only,
            unchecked: keys.unchecked,
            tags: keys.tags,
        };
        let mut cases: Vec<Case> = Vec::new();
        let mut bytes_in_rows = 0;
        let mut spans_by_name = HashMap::new();
        for node in &keys.case {
            let CaseEntry { spec, rows } = self.case(node, &shared, &defaults)?;
            if let Some(first) = spans_by_name.insert(spec.name.clone(), spec.span.clone()) {
                let error = spec.span.error(format!("two cases are named `{}`", spec.name));
                return Err(error.help(format!("rename this one, or the one on line {}", first.place().line)));
            }
            bytes_in_rows += rows.iter().flat_map(|row| &row.values).map(|(_, value)| value.len()).sum::<usize>();
            rows::require_room(node, cases.len() + rows.len(), bytes_in_rows)?;
            let id = format!("{name}::{}", spec.name);
            cases.extend(rows.into_iter().map(|row| Case {
                browser: shared.browser_name,
                id: row.label.map_or_else(|| id.clone(), |label| format!("{id}::{label}")),
                suite: shared.clone(),
                spec: spec.clone(),
                row: row.values,
                row_numbers: row.numbers,
                agent: None,
            }));
        }
        if cases.is_empty() {
            return Err(file.error("this suite has no cases").help("add a [[case]] with a name"));
        }
        for case in cases.iter().filter(|case| !case.spec.sessions.is_empty()) {
            case.check_sessions()?;
        }
        for of_one_spec in cases.chunk_by(|one, other| Arc::ptr_eq(&one.spec, &other.spec)) {
            if of_one_spec[0].spec.skill.needs_values_checked() {
                of_one_spec.iter().try_for_each(Case::check_values)?;
            }
        }
        let secrets = cases.iter().filter(|case| case.has_secrets()).flat_map(|case| case.secrets(&case.values("")));
        shared.case_secrets.get_or_init(|| Secrets::new(secrets));
        Ok(Suite { shared, cases })
    }

    /// The top level of a suite with the settings of its project, and the file of that project.
    pub fn in_project(&mut self, source: &Arc<Source>) -> Result<(Merged, Option<PathBuf>), Diagnostic> {
        let file = Node::parse(source)?;
        let profile = self.overrides.profile.as_deref();
        let Some(path) = Project::file_for(source.path().parent().unwrap_or(Path::new("."))) else {
            return match profile {
                Some(name) => Err(project::no_file(name, source.path())),
                None => Ok((Merged { file, is_start_replaced: false }, None)),
            };
        };
        if !self.projects.contains_key(&path) {
            self.projects.insert(path.clone(), Project::load(&path, &self.overrides.drafts)?);
        }
        Ok((self.projects[&path].around(&file, profile)?, Some(path)))
    }

    /// Reads all keys of a suite that has no cases.
    pub fn settings_alone(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        let (merged, project) = self.in_project(source)?;
        self.shared_of(&merged, project, source.path())?;
        CasesKeys::from_table(merged.file.table("a suite", &KEYS)?).map(drop)
    }

    /// All of a suite but its cases.
    pub fn shared_of(
        &mut self,
        merged: &Merged,
        project: Option<PathBuf>,
        root: &Path,
    ) -> Result<Arc<Shared>, Diagnostic> {
        let keys = SharedKeys::from_table(merged.file.table("a suite", &KEYS)?)?;
        let mut secrets = Vec::new();
        let vars = self.suite_vars(&keys.vars, &mut secrets)?;
        let has_app_table = keys.app.is_some();
        let mut app = self.app(keys.app, &vars, &mut secrets)?;
        app.is_elsewhere |= merged.is_start_replaced;
        let mut computer = keys.computer.map(|name| (name.value, name.span));
        let mut mock = None;
        if let Some(node) = &keys.mock {
            mock = Some(Mock::load(&node.existing_path()?).map_err(|error| error.at(node.span()))?);
            if computer.is_none() && !has_app_table && app.url.is_none() {
                computer = Some(("mock".into(), node.span().clone()));
            }
        }
        Ok(Arc::new(Shared {
            path: merged.file.span().source().path().into(),
            project,
            profile: self.overrides.profile.clone(),
            root: root.into(),
            computer,
            browser_name: keys.browser.as_ref().and_then(|browser| Some(browser.name?.0)).unwrap_or_default(),
            test_id: keys.browser.as_ref().and_then(|browser| browser.test_id.clone()),
            browser: self.browser(keys.browser, &vars, &mut secrets)?,
            sessions: self.sessions(keys.session, &vars, &mut secrets)?,
            serial: !keys.parallel.unwrap_or(app.url.is_none()),
            stubs: keys.stub,
            whenever: keys.whenever,
            mock,
            app,
            vars,
            secrets,
            case_secrets: OnceLock::new(),
        }))
    }

    /// A skill that is named by its path, or stands inline.
    pub fn skill(&mut self, node: &Node) -> Result<Arc<Skill>, Diagnostic> {
        let skill = if node.is_table() { Arc::new(Skill::inline(node)?) } else { self.skill_file(node)? };
        self.secret_names.extend(skill.inputs.iter().filter(|input| input.secret).map(|input| input.name.clone()));
        Ok(skill)
    }

    fn skill_file(&mut self, node: &Node) -> Result<Arc<Skill>, Diagnostic> {
        let path = node.existing_path()?;
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !self.skills.contains_key(&identity) {
            let skill = self.overrides.drafts.read(&path).and_then(|source| Skill::parse(&source));
            self.skills.insert(identity.clone(), Arc::new(skill.map_err(|error| error.at(node.span()))?));
        }
        Ok(self.skills[&identity].clone())
    }

    /// Gives `skill` the inputs that `values` lacks, and what its steps take from the environment. `later` are the names
    /// that rows will give.
    pub fn complete(&mut self, skill: &Skill, values: &mut Values, later: &[String]) -> Result<(), Diagnostic> {
        let open = |name: &String| skill.input(name).is_some() && !values.contains_key(name) && !later.contains(name);
        let set: Values = self.overrides.set.clone().into_iter().filter(|(name, _)| open(name)).collect();
        self.taken.extend(set.keys().cloned());
        values.extend(set);
        for input in &skill.inputs {
            if let Some(standing_in) = input.env.as_ref().and_then(|variable| self.overrides.env.get(variable)) {
                values.entry(input.name.clone()).or_insert_with(|| standing_in.clone());
            }
        }
        let from_env = skill.inputs.iter().filter(|input| self.overrides.without_env && input.env.is_some());
        for name in later.iter().chain(from_env.map(|input| &input.name)) {
            values.entry(name.clone()).or_default();
        }
        self.add_env(&skill.templates(), values)?;
        skill.complete(values)
    }

    /// The value of an environment variable, or of what stands in for it.
    pub fn env(&self, variable: &str) -> Option<String> {
        let value = self.overrides.env.get(variable).cloned().or_else(|| std::env::var(variable).ok());
        value.or_else(|| self.overrides.without_env.then(String::new))
    }

    pub fn unused(&self) -> Option<Diagnostic> {
        let name = self.overrides.set.keys().find(|name| !self.taken.contains(name))?;
        let inputs = self.skills.values().flat_map(|skill| &skill.inputs).map(|input| input.name.as_str());
        let error =
            Diagnostic::new(format!("--set {name}=… changes nothing: no case leaves an input or var `{name}` open"));
        let error = error.help("a case's own inputs, table and matrix beat --set");
        Some(if inputs.clone().any(|input| input == name) { error } else { error.suggest(name, inputs) })
    }
}
