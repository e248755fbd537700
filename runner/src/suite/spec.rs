//! A `[[case]]` that has been read, and the names that it may refer to.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::days::is_day;
use teachreplay_engine::model::{Drift, DriftEntry, SecretValue, Skill, Stub, WriteFault};
use teachreplay_engine::secrets::names_a_secret;
use teachreplay_engine::source::{Span, Written};
use teachreplay_engine::template::{env_variable, is_internal};
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;

use super::browser::CaseBrowser;
use super::values::Derived;
use super::{Expect, SetupStep, Shared, UNIQUE};

/// What the rows of one `[[case]]` have in common.
#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub name: String,
    pub span: Span,
    pub skill: Arc<Skill>,
    /// For a refusal: that skill, up to the step that is refused.
    pub cut_skill: Option<Arc<Skill>>,
    /// The session in which it begins.
    pub first_session: Option<Template>,
    /// That one, and those that its steps go over to.
    pub sessions: Vec<Written<Template>>,
    /// The suite's, and then its own.
    pub setup: Vec<SetupStep>,
    /// Its own, and then the suite's.
    pub teardown: Vec<SetupStep>,
    /// Those that its requests and checks send.
    pub headers: Vec<(String, Template)>,
    /// What comes to a secret outside its skill: in its vars, columns, hooks, `setup`, `teardown` and checks.
    pub secret_values: Vec<SecretValue>,
    /// Without those that its `setup` stores.
    pub values: Values,
    /// Those of `values` that refer to others, in the order in which they are filled in.
    pub derived: Vec<Derived>,
    /// The names of the lists that `--set` gives, in whose items nothing is a reference.
    pub verbatim: Vec<String>,
    pub browser: CaseBrowser,
    /// So many of its own, and then the suite's.
    pub stubs: Vec<Stub>,
    pub own_stubs: usize,
    /// The names of those that are written as numbers.
    pub numbers: BTreeSet<String>,
    /// The names of those that it gives to `[app] login`.
    pub login_inputs: Vec<String>,
    /// The entries of its `drift` that change the page, and those that are write faults.
    pub drift: Vec<Drift>,
    pub faults: Vec<WriteFault>,
    pub expect: Expect,
    /// With the suite's, where those apply.
    pub truth: Vec<Check>,
    /// The suite's alone.
    pub suites_truth: Vec<Check>,
    /// For [`Expect::Caught`]: the checks that are reported where a step fails. They do not change the verdict.
    pub truth_if_failed: Vec<Check>,
    pub before: Option<Template>,
    pub tags: Vec<String>,
    pub ignore: Option<String>,
    pub timeout: Duration,
    pub retries: u32,
    /// Whether its drift or its expectation names a step by its number.
    pub counts_steps: bool,
    pub read_only: bool,
    /// Why it has no ground truth, where that is on purpose.
    pub unchecked: Option<String>,
}

impl Spec {
    pub fn add_drift(&mut self, entry: DriftEntry) {
        match entry {
            DriftEntry::Page(drift) => self.drift.push(*drift),
            DriftEntry::Write(fault) => self.faults.push(fault),
        }
    }

    pub fn has_drift(&self) -> bool {
        !self.drift.is_empty() || !self.faults.is_empty()
    }

    /// Whether it should succeed, on the app as that is.
    pub fn is_plain(&self) -> bool {
        self.expect == Expect::Success && !self.has_drift()
    }

    /// Whether one of its checks applies to these values.
    pub fn has_truth(&self, values: &Values) -> bool {
        self.truth.iter().any(|check| check.applies_to(values))
    }

    /// Whether it is there to show that its checks catch a write fault, however the replay ends.
    pub fn tests_its_truth(&self) -> bool {
        !self.faults.is_empty() && matches!(self.expect, Expect::FalseSuccess | Expect::Caught)
    }

    /// The checks that hold once its task is done. One that expects a failure has its own for what is then left.
    pub fn checks_of_success(&self) -> &[Check] {
        if matches!(self.expect, Expect::Failure { .. }) { &self.suites_truth } else { &self.truth }
    }

    /// Those that its replay is judged by, and those that an agent is.
    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        let only_for_agents = if matches!(self.expect, Expect::Failure { .. }) { &self.suites_truth[..] } else { &[] };
        self.truth.iter().chain(only_for_agents)
    }

    /// Its skill, as far as that runs.
    pub fn replayed(&self) -> &Skill {
        self.cut_skill.as_ref().unwrap_or(&self.skill)
    }

    /// All that it replays: its `setup`, its skill and its `teardown`.
    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        let setup = self.setup.iter().map(|step| &step.skill);
        let teardown = self.teardown.iter().map(|step| &step.skill);
        setup.chain([self.replayed()]).chain(teardown)
    }

    /// Whether a step of its `setup` sends the browser's cookies.
    pub fn has_setup_in_browser(&self) -> bool {
        self.setup.iter().any(|step| step.skill.uses_page())
    }

    /// Whether it takes a browser.
    pub fn uses_page(&self) -> bool {
        self.skills().any(Skill::uses_page)
    }

    /// Notes where it may hold, send or get a credential. `columns` are the names that its rows give, and `public`
    /// those of the vars that say `secret = false`.
    pub(super) fn note_credentials(&mut self, suite: &Shared, columns: &[String], public: &[String]) {
        let of_checks = self.all_checks().flat_map(Check::headers).cloned();
        self.headers = self.skills().flat_map(Skill::headers).chain(of_checks).collect();
        // The skill knows its own inputs, which may say `secret = false`.
        let vars = self.values.keys().chain(columns).filter(|name| self.skill.input(name).is_none());
        let vars = vars.filter(|name| !public.contains(name));
        let mut secrets: Vec<_> =
            vars.filter(|name| names_a_secret(name)).map(|name| SecretValue::named(name)).collect();
        for step in self.setup.iter().chain(&self.teardown) {
            secrets.extend_from_slice(step.skill.secret_values());
        }
        let commands = self.hooks(suite).chain(self.all_checks().filter_map(Check::command));
        secrets.extend(commands.flat_map(SecretValue::in_command));
        secrets.extend(self.all_checks().filter_map(Check::address).flat_map(SecretValue::in_text));
        self.secret_values = secrets;
    }

    /// The names of the values that reach one of its commands, also as a part of another value.
    pub(super) fn names_in_commands<'a>(&'a self, suite: &'a Shared) -> Vec<&'a str> {
        let steps = self.skills().flat_map(|skill| &skill.steps);
        let of_steps = steps.filter_map(|step| match &step.action {
            Action::Run(run) => Some(&run.command),
            _ => None,
        });
        let mut names: Vec<&str> = self.hooks(suite).chain(of_steps).flat_map(Template::names).collect();
        // Each stands after those that it refers to.
        for derived in self.derived.iter().rev() {
            if names.contains(&derived.name.as_str()) {
                names.extend(derived.template.names());
            }
        }
        names
    }

    /// The commands that run ahead of its steps, each time.
    pub(crate) fn hooks_ahead<'a>(&'a self, suite: &'a Shared) -> impl Iterator<Item = &'a Template> {
        suite.app.before_each.iter().chain(&self.before)
    }

    /// The names under which its `setup` stores values.
    pub(super) fn setup_names(&self) -> Vec<String> {
        self.setup.iter().filter_map(SetupStep::stores).map(str::to_owned).collect()
    }

    /// Whether `name` has a value once its `setup` has ended.
    pub fn knows_ahead(&self, name: &str, row: &[(String, String)]) -> bool {
        let mut given: Vec<&str> = self.setup.iter().filter_map(SetupStep::stores).collect();
        given.extend(row.iter().map(|(column, _)| column.as_str()));
        is_day(name) || is_internal(name) || self.known_with(&given).contains(&name)
    }

    /// The commands that run around each of its cases.
    fn hooks<'a>(&'a self, suite: &'a Shared) -> impl Iterator<Item = &'a Template> {
        [&suite.app.before_each, &suite.app.after_each, &self.before].into_iter().flatten()
    }

    /// The names that its table or matrix may give. That may be a var that nothing declares, if something refers to it.
    pub(super) fn possible_columns(&self, suite: &Shared) -> Vec<String> {
        let mut names: Vec<String> = self.skill.inputs.iter().map(|input| input.name.clone()).collect();
        names.extend(self.values.keys().cloned());
        names.extend(self.skill.references());
        names.extend(self.skills().flat_map(Skill::references));
        let checks = self.truth.iter().flat_map(Check::templates);
        for template in self.hooks(suite).chain(&self.first_session).chain(checks) {
            names.extend(template.names().into_iter().map(str::to_owned));
        }
        names.extend(
            self.stubs
                .iter()
                .flat_map(Stub::templates)
                .flat_map(|it| Vec::from_iter(it.names().into_iter().map(str::to_owned))),
        );
        let items = self.skill.item_names();
        names.retain(|name| !is_internal(name) && !items.contains(name));
        let stored: Vec<&str> = self.skills().flat_map(Skill::read_names).chain(self.skill.read_names()).collect();
        names.retain(|name| name != UNIQUE && env_variable(name).is_none() && !stored.contains(&name.as_str()));
        names
    }

    /// The names that have a value once the steps of its `setup` have `stored` these.
    fn known_with<'a>(&'a self, stored: &[&'a str]) -> Vec<&'a str> {
        let mut known: Vec<&str> = self.values.keys().map(String::as_str).chain([UNIQUE]).collect();
        known.retain(|name| self.derived.iter().all(|derived| derived.name != *name));
        known.extend(stored);
        for derived in &self.derived {
            if derived.template.names().iter().all(|name| known.contains(name) || is_day(name)) {
                known.push(&derived.name);
            }
        }
        known
    }

    /// Refuses a reference to a name that has no value by the time that it is needed.
    pub(super) fn check_names(&self, suite: &Shared) -> Result<(), Diagnostic> {
        let mut known = self.check_names_of_setup(suite)?;
        self.replayed().check_names(&known)?;
        for template in self.stubs.iter().flat_map(Stub::templates) {
            template.check(&known)?;
        }
        for mut whenever in suite.whenever.iter().cloned() {
            whenever.click.templates().iter().try_for_each(|template| template.check(&known))?;
        }
        for template in self.truth.iter().flat_map(Check::conditions) {
            template.check(&known)?;
        }
        for template in self.truth.iter().filter(|check| check.compares()).flat_map(Check::templates) {
            if let Some(name) = self.replayed().read_names().find(|name| template.names().contains(name)) {
                let why = format!("`unchanged` looks before the replay too, when `{{{{{name}}}}}` is not read yet");
                return Err(template.error(why).help("give it a check of its own, with no value that a step reads"));
            }
        }
        known.extend(self.replayed().read_names());
        for template in self.truth.iter().flat_map(Check::templates) {
            template.check(&known)?;
        }
        let items = self.skill.item_names();
        let in_a_round: Vec<&str> = known.iter().copied().chain(items.iter().map(String::as_str)).collect();
        for drift in &self.drift {
            drift.check_names(&in_a_round)?;
        }
        // A step that a refusal cuts off stores nothing, and a step of `teardown` that needs it is left out.
        known.extend(self.skill.read_names());
        for step in &self.teardown {
            step.skill.check_names(&known)?;
            known.extend(step.stores());
        }
        Ok(())
    }

    /// Checks all that comes ahead of the replay, and gives the names that have a value then.
    fn check_names_of_setup(&self, suite: &Shared) -> Result<Vec<&str>, Diagnostic> {
        let all_stored: Vec<&str> = self.setup.iter().filter_map(SetupStep::stores).collect();
        let after_setup = self.known_with(&all_stored);
        let check = |template: &Template, known: &[&str]| {
            let is_late = |name: &&str| after_setup.contains(name) && !known.contains(name);
            match template.names().into_iter().find(is_late) {
                Some(name) => {
                    Err(template.error(format!("`{{{{{name}}}}}` has no value until a later step of `setup`")))
                }
                None => template.check(known),
            }
        };
        let mut stored = Vec::new();
        let at_first = self.known_with(&stored);
        for hook in self.hooks(suite) {
            check(hook, &at_first)?;
        }
        for name in &self.sessions {
            if self.replayed().read_names().any(|read| name.names().contains(&read)) {
                let error = name.error("sessions log in ahead of the replay, so no step can read the name of one");
                return Err(error.help("give the name as an input"));
            }
            check(name, &at_first)?;
        }
        for step in &self.setup {
            for template in step.templates() {
                check(&template, &self.known_with(&stored))?;
            }
            stored.extend(step.stores());
        }
        Ok(after_setup)
    }
}
