//! The top level of a suite file, and the skills and `--set` values that the files of one command share.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::DEFAULT_TIMEOUT;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Node, Source, Table};
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;
use teachreplay_mock_computer::Mock;

use super::{Case, Overrides, Shared, Suite, UNIQUE, case, rows, values};

pub(super) const KEYS: [&str; 15] = [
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

/// What a case has unless it says otherwise.
pub(super) struct Defaults {
    pub skill: Option<Arc<Skill>>,
    /// As they are written.
    pub vars: Vec<Node>,
    pub truth: Vec<Check>,
    pub timeout: Duration,
    pub retries: u32,
    pub read_only: bool,
    pub tags: Vec<String>,
}

/// Reads the files of one command, each skill once.
pub(super) struct Loader<'a> {
    pub overrides: &'a Overrides,
    skills: HashMap<PathBuf, Arc<Skill>>,
    /// The files in which the default of an input was looked up.
    pub parsed: Vec<Node>,
    /// The names of `--set` that some case or suite took.
    taken: Vec<String>,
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
            parsed: Vec::new(),
            taken: Vec::new(),
            secret_names: BTreeSet::new(),
        }
    }

    pub fn suite(&mut self, source: &Arc<Source>, name: &str, root: &Path) -> Result<Suite, Diagnostic> {
        self.read(source, name, root).map_err(|error| error.concealing(&self.secret_names))
    }

    fn read(&mut self, source: &Arc<Source>, name: &str, root: &Path) -> Result<Suite, Diagnostic> {
        let file = Node::parse(source)?;
        let table = file.table("a suite", &KEYS)?;
        let shared = self.shared(table, source.path(), root)?;
        let defaults = Defaults {
            skill: table.read("skill", |node| self.skill(node))?,
            vars: table.read("vars", Node::entries)?.unwrap_or_default().to_vec(),
            truth: table.each("truth", Check::load)?,
            timeout: table.read("timeout", Node::duration)?.unwrap_or(DEFAULT_TIMEOUT),
            retries: table.read("retries", |node| node.number(0))?.unwrap_or(0),
            read_only: table.flag("read_only")?,
            tags: case::tags(table)?,
        };
        let (mut cases, mut bytes) = (Vec::new(), 0);
        let mut names: HashMap<&str, &Node> = HashMap::new();
        for node in table.read("case", Node::list)?.unwrap_or_default() {
            let (own, rows, spec) = self.case(node, &shared, &defaults)?;
            if let Some(first) = names.insert(own.string()?, own) {
                let error = own.error(format!("two cases are named `{}`", own.string()?));
                return Err(error.help(format!("rename this one, or the one on line {}", first.span().place().line)));
            }
            bytes += rows.iter().flat_map(|row| &row.values).map(|(_, value)| value.len()).sum::<usize>();
            rows::require_room(node, cases.len() + rows.len(), bytes)?;
            let id = format!("{name}::{}", own.string()?);
            cases.extend(rows.into_iter().map(|row| Case {
                id: row.label.map_or_else(|| id.clone(), |label| format!("{id}::{label}")),
                suite: shared.clone(),
                spec: spec.clone(),
                row: row.values,
                row_numbers: row.numbers,
            }));
        }
        if cases.is_empty() {
            return Err(file.error("this suite has no cases").help("add a [[case]] with a name"));
        }
        let secrets = cases.iter().filter(|case| case.has_secrets()).flat_map(|case| case.secrets(&case.values("")));
        shared.case_secrets.get_or_init(|| Secrets::new(secrets));
        Ok(Suite { shared, cases })
    }

    pub fn shared(&mut self, table: Table<'_>, path: &Path, root: &Path) -> Result<Arc<Shared>, Diagnostic> {
        table.text("description")?;
        let mut vars = values::scalars(table, "vars")?;
        for var in table.read("vars", Node::entries)?.unwrap_or_default() {
            Template::parse_value(var.scalar()?, &[UNIQUE]).map_err(|near_miss| near_miss.at(var.span()))?;
        }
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
            self.skills.insert(identity.clone(), Arc::new(Skill::load(&path).map_err(|error| error.at(node.span()))?));
        }
        Ok(self.skills[&identity].clone())
    }

    /// Gives `skill` the inputs that `values` lacks. `later` are the names that rows will give.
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
