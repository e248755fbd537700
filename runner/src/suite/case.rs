//! One `[[case]]`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::model::{Drift, Skill};
use teachreplay_engine::source::{Node, Span, Table};
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;

use super::rows::{self, Row};
use super::values::{self, Derived, scalars};
use super::{Defaults, Expect, Loader, Shared, UNIQUE};

const KEYS: [&str; 15] = [
    "name",
    "skill",
    "inputs",
    "vars",
    "table",
    "matrix",
    "drift",
    "expect",
    "truth",
    "before",
    "tags",
    "ignore",
    "timeout",
    "retries",
    "read_only",
];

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

pub(super) fn tags(table: Table<'_>) -> Result<Vec<String>, Diagnostic> {
    table.each("tags", |tag| tag.string().map(str::to_owned))
}

fn names_a_number(table: &Node) -> bool {
    table
        .entries()
        .is_ok_and(|entries| entries.iter().any(|entry| entry.key() != "to" && entry.number::<usize>(1).is_ok()))
}

fn reason(node: &Node) -> Result<Option<String>, Diagnostic> {
    match node.boolean() {
        Ok(ignored) => Ok(ignored.then(|| "ignored by the suite".into())),
        Err(_) => node.string().map(|reason| Some(reason.into())),
    }
}

impl Loader<'_> {
    /// The case's name, its rows, and what they share.
    pub(super) fn case<'n>(
        &mut self,
        node: &'n Node,
        suite: &Shared,
        defaults: &Defaults,
    ) -> Result<(&'n Node, Vec<Row>, Arc<Spec>), Diagnostic> {
        let table = node.table("a case", &KEYS)?;
        let name = table.need("name")?;
        if name.string()?.trim().is_empty() || name.string()?.contains(char::is_control) {
            return Err(name.error("a case's name is some text on one line"));
        }
        let skill = table.read("skill", |node| self.skill(node))?.or_else(|| defaults.skill.clone());
        let skill = skill.ok_or_else(|| {
            name.error("this case has no skill").help("give the suite or the case skill = \"….skill.toml\"")
        })?;
        let expect = table.read("expect", |node| Expect::load(node, &skill))?.unwrap_or(Expect::Success);
        let inherited = defaults.truth.iter().filter(|_| !matches!(expect, Expect::Failure { .. }));
        let own_values = values::own_entries(table)?;
        let all_values: Vec<&Node> = defaults.vars.iter().chain(own_values.iter().copied()).collect();
        let mut spec = Spec {
            name: name.string()?.into(),
            truth_if_failed: Vec::new(),
            span: name.span().clone(),
            values: suite.vars.clone(),
            derived: Vec::new(),
            numbers: self.numbers(&all_values, &skill),
            login_inputs: match suite.app.login() {
                Some(login) => login.inputs_from(&skill).map_err(|error| error.at(name.span()))?,
                None => Vec::new(),
            },
            drift: table.each("drift", |node| Drift::load(node, &skill))?,
            truth: inherited.cloned().chain(table.each("truth", Check::load)?).collect(),
            before: table.read("before", super::app::hook)?,
            tags: [defaults.tags.clone(), tags(table)?].concat(),
            ignore: table.read("ignore", reason)?.flatten(),
            timeout: table.read("timeout", Node::duration)?.unwrap_or(defaults.timeout),
            retries: table.read("retries", |node| node.number(0))?.unwrap_or(defaults.retries),
            read_only: table.read("read_only", Node::boolean)?.unwrap_or(defaults.read_only),
            counts_steps: ["expect", "drift"]
                .iter()
                .filter_map(|key| table.get(key))
                .flat_map(Node::one_or_many)
                .any(names_a_number),
            skill: skill.clone(),
            expect,
        };
        if spec.expect == Expect::FalseSuccess && spec.truth.is_empty() {
            return Err(table
                .need("expect")?
                .error("only ground truth can catch a false success")
                .help("add a truth check"));
        }
        for input in table.read("inputs", Node::entries)?.unwrap_or_default() {
            skill.input(input.key()).ok_or_else(|| skill.unknown_input(input.key()).at(input.key_span()))?;
        }
        spec.values.extend(scalars(table, "vars")?);
        spec.values.extend(scalars(table, "inputs")?);

        let hooks: Vec<&Template> =
            [&suite.app.before_each, &suite.app.after_each, &spec.before].into_iter().flatten().collect();
        let checks: Vec<&Template> = spec.truth.iter().flat_map(Check::templates).collect();
        // A column may also bring a var that nothing declares, as long as something refers to it.
        let mut columns: Vec<String> =
            skill.inputs.iter().map(|input| input.name.clone()).chain(spec.values.keys().cloned()).collect();
        columns.extend(
            hooks
                .iter()
                .chain(&checks)
                .flat_map(|template| template.names())
                .map(str::to_owned)
                .chain(skill.references()),
        );
        columns.retain(|name| name != UNIQUE && skill.read_names().all(|read| read != name));
        let (given, rows) = rows::load(table, &columns)?;

        let mut values = spec.values.clone();
        self.complete(&skill, &mut values, &given).map_err(|error| error.at(name.span()))?;
        let derived = values::derived(&own_values, &values, &skill)?;
        let mut known: Vec<&str> = values.keys().map(String::as_str).chain([UNIQUE]).collect();
        skill.check_names(&known)?;
        for hook in hooks {
            hook.check(&known)?;
        }
        for template in spec.truth.iter().filter(|check| check.compares()).flat_map(Check::templates) {
            if let Some(name) = skill.read_names().find(|name| template.names().contains(name)) {
                let why = format!("`unchanged` looks before the replay too, when `{{{{{name}}}}}` is not read yet");
                return Err(template.error(why).help("give it a check of its own, with no value that a step reads"));
            }
        }
        known.extend(skill.read_names());
        for template in checks {
            template.check(&known)?;
        }
        for drift in &spec.drift {
            drift.check_names(&known)?;
        }
        Ok((name, rows, Arc::new(Spec { values, derived, ..spec })))
    }
}
