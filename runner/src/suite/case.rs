//! One `[[case]]`.

use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::declare;
use teachreplay_engine::lists::TextOrList;
use teachreplay_engine::model::{DriftEntry, Skill, Stub};
use teachreplay_engine::source::{Declared, Described, Entries, Node, Shape, StringTemplate, Unread, Value, Written};
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;

use super::app::Hook;
use super::browser::CaseBrowser;
use super::expect::Expected;
use super::loader::SkillOrPath;
use super::rows::{self, Row, TableKeys};
use super::values::{self, WrittenValues};
use super::{Defaults, Expect, Loader, SetupStep, Shared, Spec};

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
        matrix: Option<Unread<Entries<Vec<TextOrList>>>>,
        /// The `[session.NAME]` in which it begins, in place of the login of `[app]`.
        session: Option<Written<StringTemplate>>,
        /// `request` and `run` steps that end before its checks are first read. A failure in them is an error.
        setup: Vec<SetupStep>,
        /// `request` and `run` steps that follow its checks, however it has ended.
        teardown: Vec<SetupStep>,
        /// How the browser presents itself, on top of `[browser]`.
        browser: Option<CaseBrowser>,
        /// What answers requests in place of their servers, ahead of the suite's. One that nothing asks for is an error.
        stub: Vec<Stub>,
        /// Changes that are injected into the page.
        drift: Vec<Unread<DriftEntry>>,
        /// What it should come to. Default: "success".
        expect: Option<Unread<Expect>>,
        /// Its own checks, beside the suite's. A case that is expected to fail or to be refused has only these.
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
        /// Why it has no ground truth. `--require-truth` then lets it pass. In place of the suite's.
        unchecked: Option<String> = reason,
    }
}

pub(super) fn reason(node: &Node) -> Result<String, Diagnostic> {
    let help = "say why there is no ground truth, as in unchecked = \"it only looks\"";
    match node.string() {
        Ok(text) if !text.trim().is_empty() => Ok(text.into()),
        _ => Err(node.error("`unchecked` needs a reason").help(help)),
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
        let all_values: Vec<&Node> = defaults.vars.entries.iter().chain(own_values.iter().copied()).collect();
        let (Expected { expect, cut_skill }, truth) = keys.expect_and_truth(&skill, defaults)?;
        let first_session =
            keys.session.as_ref().map(|name| Written { value: name.0.clone(), span: name.span.clone() });
        let mut spec = Spec {
            first_session: first_session.as_deref().cloned(),
            sessions: first_session.into_iter().chain(sessions_in(cut_skill.as_ref().unwrap_or(&skill))).collect(),
            cut_skill: cut_skill.map(Arc::new),
            setup: [&defaults.setup[..], &keys.setup].concat(),
            teardown: [&keys.teardown[..], &defaults.teardown].concat(),
            headers: Vec::new(),
            secret_values: Vec::new(),
            values: keys.values(&skill, suite)?,
            derived: Vec::new(),
            verbatim: Vec::new(),
            browser: keys.browser.clone().unwrap_or_default(),
            stubs: [&keys.stub[..], &suite.stubs].concat(),
            own_stubs: keys.stub.len(),
            numbers: self.numbers(&all_values, &skill),
            login_inputs: match &suite.app.login {
                Some(login) if keys.session.is_none() => {
                    login.inputs_from(&skill).map_err(|error| error.at(&name.span))?
                }
                _ => Vec::new(),
            },
            drift: Vec::new(),
            faults: Vec::new(),
            counts_steps: keys.drift.iter().any(|node| names_a_number(node))
                || keys.expect.as_deref().is_some_and(names_a_number),
            expect,
            truth,
            suites_truth: defaults.truth.clone(),
            truth_if_failed: Vec::new(),
            before: keys.before.map(|hook| hook.template),
            tags: [defaults.tags.clone(), keys.tags].concat(),
            ignore: keys.ignore.and_then(|ignore| ignore.reason),
            timeout: keys.timeout.unwrap_or(defaults.timeout),
            retries: self.overrides.retries.or(keys.retries).unwrap_or(defaults.retries),
            unchecked: keys.unchecked.or_else(|| defaults.unchecked.clone()),
            read_only: keys.read_only.unwrap_or(defaults.read_only),
            name: name.value,
            span: name.span,
            skill,
        };
        for node in &keys.drift {
            spec.add_drift(DriftEntry::load(node, &spec.skill)?);
        }
        let columns = [spec.possible_columns(suite), values::names_in(&own_values)].concat();
        let rows = rows::load(&table_keys, keys.matrix.as_deref(), &columns)?;
        let public: Vec<String> = defaults.vars.public_names().chain(keys.vars.public_names()).collect();
        spec.note_credentials(suite, &rows.names, &public);
        self.complete_values(&mut spec, &own_values, &rows.names)?;
        spec.check_names(suite)?;
        Ok(CaseEntry { spec: Arc::new(spec), rows: rows.rows })
    }

    /// Gives `spec` the values that it has not written itself, and finds those of its `own` that refer to others.
    fn complete_values(&mut self, spec: &mut Spec, own: &[&Node], columns: &[String]) -> Result<(), Diagnostic> {
        if let Some(step) =
            spec.setup.iter().find(|step| step.stores().is_some_and(|name| spec.values.contains_key(name)))
        {
            return Err(step
                .step()
                .span
                .error("`into` names a value that the case has already")
                .help("use another name"));
        }
        let stored = spec.setup_names();
        let later = [columns, &stored].concat();
        self.complete(&spec.skill, &mut spec.values, &later).map_err(|error| error.at(&spec.span))?;
        let lists = spec.skill.inputs.iter().filter(|input| input.is_list).map(|input| input.name.clone());
        spec.verbatim = lists.filter(|name| self.overrides.set.get(name) == spec.values.get(name)).collect();
        spec.derived = values::derived(own, &spec.values, &spec.skill)?;
        spec.values.retain(|name, _| !stored.contains(name));
        spec.numbers.retain(|name| !stored.contains(name));

        let mut templates: Vec<Template> =
            spec.setup.iter().chain(&spec.teardown).flat_map(SetupStep::templates).collect();
        templates.extend(spec.derived.iter().map(|derived| derived.template.clone()));
        templates.extend(spec.all_checks().flat_map(Check::templates).cloned());
        self.add_env(&templates, &mut spec.values)
    }
}

/// The names that the `session` steps of `skill` go over to.
fn sessions_in(skill: &Skill) -> Vec<Written<Template>> {
    let mut names = Vec::new();
    for step in &skill.steps {
        if let Action::Session(session) = &step.action {
            names.push(Written { value: session.name.clone(), span: step.span.clone() });
        }
    }
    names
}

impl OtherKeys {
    /// What is expected, and the checks that apply to that.
    fn expect_and_truth(&self, skill: &Skill, defaults: &Defaults) -> Result<(Expected, Vec<Check>), Diagnostic> {
        let with_the_suites = || [&defaults.truth[..], &self.truth].concat();
        let Some(node) = &self.expect else { return Ok((Expect::Success.into(), with_the_suites())) };
        let expected = Expected::load(node, skill)?;
        let truth = match expected.expect {
            Expect::Failure { .. } | Expect::Refusal { .. } => self.truth.clone(),
            Expect::Success | Expect::FalseSuccess | Expect::Caught => with_the_suites(),
        };
        if expected.expect == Expect::FalseSuccess && truth.is_empty() {
            return Err(node.error("only ground truth can catch a false success").help("add a truth check"));
        }
        Ok((expected, truth))
    }

    /// The suite's vars, and over them the case's own vars and inputs.
    fn values(&self, skill: &Skill, suite: &Shared) -> Result<Values, Diagnostic> {
        if let Some(unknown) = self.inputs.entries.iter().find(|input| skill.input(input.key()).is_none()) {
            return Err(skill.unknown_input(unknown.key()).at(unknown.key_span()));
        }
        for entry in self.vars.entries.iter().chain(&self.inputs.entries).filter(|entry| entry.list().is_ok()) {
            if !skill.input(entry.key()).is_some_and(|input| input.is_list) {
                let error = entry.error(format!("`{}` is no list", entry.key()));
                return Err(error.help("only an input with list = true, or with a list as its default, is one"));
            }
        }
        let mut values = suite.vars.clone();
        values.extend(self.vars.texts()?);
        values.extend(self.inputs.texts()?);
        Ok(values)
    }
}
