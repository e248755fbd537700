//! One `[[case]]`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::declare;
use teachreplay_engine::model::{Drift, Skill};
use teachreplay_engine::source::{Declared, Described, Entries, Node, Scalar, Shape, Span, Unread, Value, Written};
use teachreplay_engine::template::env_variable;
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;

use super::app::Hook;
use super::loader::SkillOrPath;
use super::rows::{self, Row, TableKeys};
use super::values::{self, Derived, WrittenValues};
use super::{Defaults, Expect, Loader, Shared, UNIQUE};

declare! {
    /// These are read first. Once the skill is known, an error about the other keys can star out its secret inputs.
    struct FirstKeys {
        /// Unique in the suite, and a part of the case's id.
        name: Written<String> = case_name,
        /// Its own skill, in place of the suite's.
        skill: Option<Unread<SkillOrPath>>,
    }
}

declare! {
    struct OtherKeys {
        /// Values for the skill's inputs. "" is a value.
        inputs: WrittenValues,
        /// Template values that are no inputs, beside the suite's.
        vars: WrittenValues,
        /// Lists of values, which give a case for each combination. Not with `table`.
        matrix: Option<Unread<Entries<Vec<Scalar>>>>,
        /// Changes that are injected into the page.
        drift: Vec<Unread<Drift>>,
        /// What it should come to. Default: "success".
        expect: Option<Unread<Expect>>,
        /// Its own checks, beside the suite's. A case that is expected to fail has only these.
        truth: Vec<Check>,
        /// A command that runs after `before_each`.
        before: Option<Hook>,
        /// For `--tag`, beside the suite's.
        tags: Vec<String>,
        /// Why it does not run, or `true`. `--ignored` and `--include-ignored` run it.
        ignore: Option<Ignore>,
        /// The time for each step, in place of the suite's.
        timeout: Option<Duration>,
        /// How often it is tried again while it is red, in place of the suite's.
        retries: Option<u32>,
        /// Its skill changes nothing, so its checks may hold beforehand. In place of the suite's.
        read_only: Option<bool>,
    }
}

fn case_name(node: &Node) -> Result<Written<String>, Diagnostic> {
    let name = node.string()?;
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(node.error("a case's name is some text on one line"));
    }
    Written::read(node)
}

struct Ignore {
    /// `None` for `ignore = false`.
    reason: Option<String>,
}

impl Value for Ignore {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let reason = match node.boolean() {
            Ok(true) => Some("ignored by the suite".into()),
            Ok(false) => None,
            Err(_) => Some(node.string()?.into()),
        };
        Ok(Self { reason })
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::Text, Shape::Boolean])
    }
}

/// One `[[case]]`, which becomes a [`super::Case`] for each of its rows.
pub(super) struct CaseEntry {
    pub spec: Arc<Spec>,
    pub rows: Vec<Row>,
}

impl Described for CaseEntry {
    fn written_shape() -> Shape {
        Shape::Table { name: "Case", keys: || [FirstKeys::keys(), OtherKeys::keys(), TableKeys::keys()].concat() }
    }
}

/// What the rows of one `[[case]]` have in common.
#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub name: String,
    pub span: Span,
    pub skill: Arc<Skill>,
    pub values: Values,
    /// Those of `values` that refer to others, in the order in which they are filled in.
    pub derived: Vec<Derived>,
    /// The names of those that are written as numbers.
    pub numbers: BTreeSet<String>,
    /// The names of those that it gives to `[app] login`.
    pub login_inputs: Vec<String>,
    pub drift: Vec<Drift>,
    pub expect: Expect,
    /// With the suite's, where those apply.
    pub truth: Vec<Check>,
    /// For [`Expect::Caught`]: the checks that are told of instead where a step fails.
    pub truth_if_failed: Vec<Check>,
    pub before: Option<Template>,
    pub tags: Vec<String>,
    pub ignore: Option<String>,
    pub timeout: Duration,
    pub retries: u32,
    /// Whether its drift or its expectation names a step by its number.
    pub counts_steps: bool,
    pub read_only: bool,
}

/// Whether a drift or an `expect` names a step by its number. The `to` of a rename may be a number too.
fn names_a_number(table: &Node) -> bool {
    let entries = table.entries().unwrap_or_default();
    entries.iter().any(|entry| entry.key() != "to" && entry.number::<usize>(1).is_ok())
}

impl Loader<'_> {
    pub(super) fn case(&mut self, node: &Node, suite: &Shared, defaults: &Defaults) -> Result<CaseEntry, Diagnostic> {
        let table = node.table("a case", &[FirstKeys::KEYS, OtherKeys::KEYS, TableKeys::KEYS].concat())?;
        let FirstKeys { name, skill } = FirstKeys::from_table(table)?;
        let skill = match (skill, &defaults.skill) {
            (Some(own), _) => self.skill(&own)?,
            (None, Some(of_suite)) => of_suite.clone(),
            (None, None) => {
                let error = name.span.error("this case has no skill");
                return Err(error.help("give the suite or the case skill = \"….skill.toml\""));
            }
        };
        let keys = OtherKeys::from_table(table)?;
        let table_keys = TableKeys::from_table(table)?;
        if table_keys.table.is_some() {
            table.only(&["matrix"], &[], "table")?;
        }
        let own_values = values::own_entries(&keys.vars, &keys.inputs);
        let all_values: Vec<&Node> = defaults.vars.iter().chain(own_values.iter().copied()).collect();
        let (expect, truth) = keys.expect_and_truth(&skill, defaults)?;
        let mut spec = Spec {
            values: keys.values(&skill, suite)?,
            derived: Vec::new(),
            numbers: self.numbers(&all_values, &skill),
            login_inputs: match suite.app.login() {
                Some(login) => login.inputs_from(&skill).map_err(|error| error.at(&name.span))?,
                None => Vec::new(),
            },
            drift: keys.drift.iter().map(|node| Drift::load(node, &skill)).collect::<Result<_, _>>()?,
            counts_steps: keys.drift.iter().any(|node| names_a_number(node))
                || keys.expect.as_deref().is_some_and(names_a_number),
            expect,
            truth,
            truth_if_failed: Vec::new(),
            before: keys.before.map(|hook| hook.template),
            tags: [defaults.tags.clone(), keys.tags].concat(),
            ignore: keys.ignore.and_then(|ignore| ignore.reason),
            timeout: keys.timeout.unwrap_or(defaults.timeout),
            retries: keys.retries.unwrap_or(defaults.retries),
            read_only: keys.read_only.unwrap_or(defaults.read_only),
            name: name.value,
            span: name.span,
            skill,
        };
        let rows = rows::load(&table_keys, keys.matrix.as_deref(), &spec.possible_columns(suite))?;
        self.complete(&spec.skill, &mut spec.values, &rows.names).map_err(|error| error.at(&spec.span))?;
        spec.derived = values::derived(&own_values, &spec.values, &spec.skill)?;
        self.add_env(spec.derived.iter().map(|derived| &derived.template), &mut spec.values)?;
        self.add_env(spec.truth.iter().flat_map(Check::templates), &mut spec.values)?;
        spec.check_names(suite)?;
        Ok(CaseEntry { spec: Arc::new(spec), rows: rows.rows })
    }
}

impl OtherKeys {
    /// What is expected, and the checks that apply to that.
    fn expect_and_truth(&self, skill: &Skill, defaults: &Defaults) -> Result<(Expect, Vec<Check>), Diagnostic> {
        let with_the_suites = || [&defaults.truth[..], &self.truth].concat();
        let Some(node) = &self.expect else { return Ok((Expect::Success, with_the_suites())) };
        let expect = Expect::load(node, skill)?;
        let truth = if matches!(expect, Expect::Failure { .. }) { self.truth.clone() } else { with_the_suites() };
        if expect == Expect::FalseSuccess && truth.is_empty() {
            return Err(node.error("only ground truth can catch a false success").help("add a truth check"));
        }
        Ok((expect, truth))
    }

    /// The suite's vars, and over them the case's own vars and inputs.
    fn values(&self, skill: &Skill, suite: &Shared) -> Result<Values, Diagnostic> {
        if let Some(unknown) = self.inputs.entries.iter().find(|input| skill.input(input.key()).is_none()) {
            return Err(skill.unknown_input(unknown.key()).at(unknown.key_span()));
        }
        let mut values = suite.vars.clone();
        values.extend(self.vars.texts()?);
        values.extend(self.inputs.texts()?);
        Ok(values)
    }
}

impl Spec {
    /// The commands that run around each of its cases.
    fn hooks<'a>(&'a self, suite: &'a Shared) -> impl Iterator<Item = &'a Template> {
        [&suite.app.before_each, &suite.app.after_each, &self.before].into_iter().flatten()
    }

    /// The names that its table or matrix may give. That may be a var that nothing declares, if something refers to it.
    fn possible_columns(&self, suite: &Shared) -> Vec<String> {
        let mut names: Vec<String> = self.skill.inputs.iter().map(|input| input.name.clone()).collect();
        names.extend(self.values.keys().cloned());
        names.extend(self.skill.references());
        for template in self.hooks(suite).chain(self.truth.iter().flat_map(Check::templates)) {
            names.extend(template.names().into_iter().map(str::to_owned));
        }
        names.retain(|name| env_variable(name).is_none());
        names.retain(|name| name != UNIQUE && self.skill.read_names().all(|read| read != name));
        names
    }

    /// Refuses a reference to a name that has no value by the time that it is needed.
    fn check_names(&self, suite: &Shared) -> Result<(), Diagnostic> {
        let mut known: Vec<&str> = self.values.keys().map(String::as_str).chain([UNIQUE]).collect();
        self.skill.check_names(&known)?;
        for hook in self.hooks(suite) {
            hook.check(&known)?;
        }
        for template in self.truth.iter().filter(|check| check.compares()).flat_map(Check::templates) {
            if let Some(name) = self.skill.read_names().find(|name| template.names().contains(name)) {
                let why = format!("`unchanged` looks before the replay too, when `{{{{{name}}}}}` is not read yet");
                return Err(template.error(why).help("give it a check of its own, with no value that a step reads"));
            }
        }
        known.extend(self.skill.read_names());
        for template in self.truth.iter().flat_map(Check::templates) {
            template.check(&known)?;
        }
        for drift in &self.drift {
            drift.check_names(&known)?;
        }
        Ok(())
    }
}
