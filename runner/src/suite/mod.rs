//! Suites, read and checked in full before any case runs.

mod app;
mod browser;
mod case;
mod credentials;
mod discover;
mod expect;
mod improvised;
mod loader;
mod login;
mod merge;
mod merged_text;
pub(crate) mod project;
mod rows;
mod setting;
mod setup;
mod spec;
mod values;

pub(crate) use app::{App, web_address};
pub(crate) use discover::SUFFIX;
pub(crate) use expect::Expect;
pub(crate) use improvised::origin_of;
pub(crate) use login::Login;
pub(crate) use project::Project;
pub(crate) use rows::MAX_CASES;
pub(crate) use setup::SetupStep;
pub(crate) use spec::Spec;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::model::{Skill, Stub, Whenever};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Drafts, Source, Span};
pub(crate) use teachreplay_engine::template::UNIQUE;
use teachreplay_engine::template::env_variable;
use teachreplay_engine::{Diagnostic, Template, Values, days, shell};
use teachreplay_mock_computer::Mock;
use teachreplay_real_computer::BrowserName;

pub(crate) use browser::browser_named;

use crate::agent::Agent;
use loader::{Defaults, Loader};

/// What the command line changes in every suite.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The address of a running app, in place of the one that `[app]` starts or names.
    pub url: Option<String>,
    /// The `[profile.NAME]` of `teachreplay.toml` that goes on top of each suite.
    pub profile: Option<String>,
    /// How often a red case is tried again, in place of what its files say.
    pub retries: Option<u32>,
    /// Values for inputs and vars. They beat defaults, the environment and a suite's `vars`, but not a case's own.
    pub set: Values,
    /// Values that stand in for environment variables.
    pub env: Values,
    /// Whether an input may lack the environment variable that gives it, as when files are only checked.
    pub without_env: bool,
    /// The file that the process has taken environment variables from, which a suggested command has to name too.
    pub(crate) env_file: Option<PathBuf>,
    /// Skills to use in place of the files that they were read from.
    pub(crate) skills: Vec<Arc<Skill>>,
    /// Texts to read in place of files.
    pub(crate) drafts: Drafts,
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
    /// The `teachreplay.toml` that applies to it, and the profile of that which is in use.
    pub project: Option<PathBuf>,
    pub profile: Option<String>,
    /// The path that was given to find it.
    pub root: PathBuf,
    pub computer: Option<(String, Span)>,
    pub mock: Option<Arc<Mock>>,
    pub app: App,
    pub browser: BrowserSettings,
    pub browser_name: BrowserName,
    /// The attribute that holds test ids, where `[browser]` names one.
    pub test_id: Option<String>,
    pub stubs: Vec<Stub>,
    pub whenever: Vec<Whenever>,
    pub vars: Values,
    /// By name, with the login of each that has one.
    pub sessions: BTreeMap<String, Option<Login>>,
    /// Whether its cases share one app, and so run one at a time.
    pub serial: bool,
    /// Those of its vars, its logins, `[app]` and `[browser]`.
    pub secrets: Vec<String>,
    /// Those of all its cases: what one case stored, another may find.
    pub case_secrets: OnceLock<Secrets>,
}

/// One replay with one set of values.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) id: String,
    pub(crate) suite: Arc<Shared>,
    pub(crate) spec: Arc<Spec>,
    pub(crate) browser: BrowserName,
    /// Its row of a table or matrix.
    pub(crate) row: Vec<(String, String)>,
    /// The names in `row` whose values are written as numbers.
    pub(crate) row_numbers: Vec<String>,
    /// Who does it in the place of its skill.
    pub(crate) agent: Option<Arc<dyn Agent>>,
}

impl Case {
    /// As in `report::october`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Every input and var that it has ahead of its `setup`, with `{{unique}}` standing for `unique`.
    pub(crate) fn values(&self, unique: &str) -> Values {
        let mut values = self.spec.values.clone();
        let today = self.spec.browser.today(&self.suite.browser).to_string();
        let built_in = Values::from([(UNIQUE.into(), unique.into()), (days::TODAY.into(), today)]);
        for (name, value) in &mut values {
            if value.contains("{{") && !self.spec.verbatim.contains(name) {
                *value = Template::fill_in(value, &built_in);
            }
        }
        values.extend(self.row.clone());
        values.extend(built_in);
        for derived in self.derived() {
            values.remove(&derived.name);
        }
        self.derive(&mut values);
        values
    }

    /// Adds the values that refer to others, as far as those are there. The rest wait for a step of its `setup`.
    pub(crate) fn derive(&self, values: &mut Values) {
        for derived in self.derived() {
            if derived.template.is_ready(values) && !values.contains_key(&derived.name) {
                values.insert(derived.name.clone(), derived.render(values));
            }
        }
    }

    /// Refuses a var such as `uploads/{{user}}` that a command gets, where `values` leave a part of its path blank.
    pub(crate) fn require_whole_paths(&self, values: &Values) -> Result<(), Diagnostic> {
        for derived in self.derived() {
            if let Err(error) = shell::require_whole_paths(&derived.template, values)
                && self.spec.names_in_commands(&self.suite).contains(&derived.name.as_str())
            {
                return Err(Diagnostic::new(format!("`{}`: {}", derived.name, error.message)));
            }
        }
        Ok(())
    }

    /// Refuses values that its skill can make no sense of.
    fn check_values(&self) -> Result<(), Diagnostic> {
        self.spec.replayed().check_values(&self.values("")).map_err(|mut error| {
            error.message = self.suite_secrets().redact(&format!("in the case `{}`, {}", self.id, error.message));
            error.at(&self.spec.span)
        })
    }

    fn suite_secrets(&self) -> Secrets {
        Secrets::new([self.suite.secrets.clone(), self.secrets(&self.values(""))].concat())
    }

    /// Refuses a session that the suite does not have. Its name may come from a row.
    fn check_sessions(&self) -> Result<(), Diagnostic> {
        let values = self.values("");
        for name in &self.spec.sessions {
            self.suite.require_session(&name.render(&values)).map_err(|error| error.at(&name.span))?;
        }
        Ok(())
    }

    /// The values that refer to others, save those that its row replaces.
    fn derived(&self) -> impl Iterator<Item = &values::Derived> {
        self.spec.derived.iter().filter(|derived| !self.row.iter().any(|(name, _)| *name == derived.name))
    }

    /// The names of the values that are written as numbers.
    pub(crate) fn numbers(&self) -> BTreeSet<String> {
        let mut numbers = self.spec.numbers.clone();
        for (name, _) in &self.row {
            numbers.remove(name);
        }
        numbers.extend(self.row_numbers.clone());
        for derived in self.derived() {
            if derived.template.sole_name().is_some_and(|name| numbers.contains(name)) {
                numbers.insert(derived.name.clone());
            }
        }
        numbers
    }

    /// What it logs in with, given its own `values`.
    pub(crate) fn login_values(&self, login: &Login, values: &Values) -> Values {
        let mut all = login.values.clone();
        all.extend(values.clone().into_iter().filter(|(name, _)| self.spec.login_inputs.contains(name)));
        all
    }

    /// Whether [`Self::secrets`] may give any.
    fn has_secrets(&self) -> bool {
        let logs_in = !self.spec.headers.is_empty() || self.spec.all_checks().any(|check| check.server().is_some());
        let reads_env = self.spec.values.keys().any(|name| env_variable(name).is_some());
        let has_values = !self.spec.skill.secret_values().is_empty() || !self.spec.secret_values.is_empty();
        let mut given = self.spec.values.values().chain(self.row.iter().map(|(_, cell)| cell));
        let has_address = given.any(|value| credentials::in_address(value).is_some());
        let skill = &self.spec.skill;
        let has_lists =
            skill.inputs.iter().any(|input| input.is_list) || skill.steps.iter().any(|it| it.group().is_some());
        has_values || has_lists || has_address || !self.spec.login_inputs.is_empty() || logs_in || reads_env
    }

    /// The paths and URLs of the files, folders and databases that its truth reads.
    pub(crate) fn stores(&self, values: &Values) -> Vec<String> {
        let stores: BTreeSet<String> = self.spec.truth.iter().filter_map(|check| check.store(values)).collect();
        stores.into_iter().collect()
    }

    /// The secrets among its `values`, in its login, and in what its requests and checks send.
    pub(crate) fn secrets(&self, values: &Values) -> Vec<String> {
        let mut secrets = self.spec.skill.secrets(values);
        if let Some(login) = &self.suite.app.login {
            secrets.extend(login.skill.secrets(&self.login_values(login, values)));
        }
        secrets.extend(self.spec.secret_values.iter().filter_map(|secret| secret.render(values)));
        let with_parts = secrets.iter().flat_map(|secret| credentials::with_parts(secret));
        let mut all: Vec<String> = with_parts.collect();
        all.extend(credentials::in_headers(&self.spec.headers, values));
        all.extend(values.values().filter_map(|value| credentials::in_address(value)));
        all.extend(self.spec.all_checks().flat_map(|check| check.passwords(values)));
        all
    }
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

    /// Reads once more, through the drafts of `overrides`, those suites under `path` whose files are `wanted`.
    pub(crate) fn load_some(
        path: &Path,
        overrides: &Overrides,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut loader = Loader::new(overrides);
        let mut suites = Vec::new();
        for found in discover::find(&[path.into()])?.into_iter().filter(|found| wanted(&found.path)) {
            suites.push(loader.suite(&overrides.drafts.read(&found.path)?, &found.name, &found.root)?);
        }
        Ok(suites)
    }

    /// Reads the text of a suite file.
    pub fn parse(source: &Arc<Source>, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let mut loader = Loader::new(overrides);
        let suite = loader.suite(source, &discover::stem(source.path()), source.path())?;
        loader.unused().map_or(Ok(suite), Err)
    }

    /// Its settings, each with the file that it comes from, and with its secrets masked.
    pub(crate) fn merged_text(&self, overrides: &Overrides) -> Result<String, Diagnostic> {
        let (merged, _project) = Loader::new(overrides).in_project(&Source::read(self.path())?)?;
        let own = Secrets::new(self.shared.secrets.clone());
        let secrets = self.shared.case_secrets.get().into_iter().fold(own, Secrets::and);
        Ok(secrets.redact(&merged_text::of(&merged.file)))
    }

    /// The files of the suites under a folder, as far as that can be read.
    pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
        discover::find(&[folder.into()]).unwrap_or_default().into_iter().map(|found| found.path).collect()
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
