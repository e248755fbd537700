//! The `[app]` table.

use std::path::PathBuf;
use std::time::Duration;

use teachreplay_engine::declare;
use teachreplay_engine::secrets::{found_in_command, is_too_plain};
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::{
    Declared, Entries, Node, OneOrMany, Shape, StringTemplate, TemplateOrEnv, Unread, Value, Written,
};
use teachreplay_engine::{Diagnostic, Template, Values};

use super::login::{LoginSkill, is_turned_off};
use super::setting::require_only_vars;
use super::{Loader, Login, credentials};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const HOOK_TIMEOUT: Duration = Duration::from_secs(120);
/// Stands for an address that the environment has yet to give. It is never asked.
const UNKNOWN_URL: &str = "http://unknown.invalid/";

#[derive(Debug, Default)]
pub(crate) struct App {
    pub url: Option<String>,
    /// Whether `--url` or another file's `url` has taken the place of its `start`.
    pub is_elsewhere: bool,
    /// Whether its `url` is that of `--url`, and stands in no file.
    pub is_url_given: bool,
    pub copy: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    pub start: Option<Command>,
    pub ready: Option<String>,
    pub start_timeout: Duration,
    pub hook_timeout: Duration,
    pub before_all: Option<Command>,
    pub before_each: Option<Template>,
    pub after_each: Option<Template>,
    pub login: Option<Login>,
}

declare! {
    pub(super) struct AppKeys {
        /// An app that is already running, in place of `start`. `--url` replaces either.
        url: Option<Written<TemplateOrEnv>>,
        /// Files and folders to put into the work folder, each under its own name.
        copy: Option<OneOrMany<PathBuf>> = existing_paths,
        /// The command that serves the app on `$PORT`. It is stopped afterwards.
        start: Option<Hook>,
        /// Environment variables for every command.
        env: Entries<TemplateOrEnv>,
        /// A path that answers below 400 once the app is ready. Without it, an open port is enough.
        ready: Option<String>,
        /// How long the app may take to get ready. Default: "30s".
        start_timeout: Option<Duration>,
        /// How long a hook may run. Default: "120s".
        hook_timeout: Option<Duration>,
        /// A command that runs ahead of `start`. Like every hook, it must exit with 0.
        before_all: Option<Hook>,
        /// A command that runs ahead of each case.
        before_each: Option<Hook>,
        /// A command that runs after each case.
        after_each: Option<Hook>,
        /// A skill that runs once per worker, and again when its login has ended. Each case that names no `session`
        /// starts with its cookies and storage. `false` turns the project's off.
        login: Option<Unread<LoginSkill>>,
    }
}

impl Value for AppKeys {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let table = node.table("[app]", Self::KEYS)?;
        let keys = Self::from_table(table)?;
        if keys.url.is_some() {
            table.only(&["start", "ready", "start_timeout"], &[], "url")?;
        }
        Ok(keys)
    }

    fn shape() -> Shape {
        Shape::Table { name: "App", keys: Self::keys }
    }
}

/// A command of a suite, whose references stand where a shell keeps their values intact.
pub(super) struct Hook {
    pub template: Template,
}

impl Value for Hook {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let StringTemplate(template) = StringTemplate::read(node)?;
        Ok(Self { template: Command::checked(template)? })
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

impl Hook {
    /// As a command that runs outside any case, and so has only the suite's `vars`.
    fn with_vars(&self, vars: &Values) -> Result<Command, Diagnostic> {
        require_only_vars(&self.template, vars)?;
        Command::render(&self.template, vars)
    }
}

fn existing_paths(node: &Node) -> Result<OneOrMany<PathBuf>, Diagnostic> {
    node.one_or_many().iter().map(Node::existing_path).collect::<Result<_, _>>().map(OneOrMany)
}

fn is_variable_name(name: &str) -> bool {
    let begins_well = name.starts_with(|c: char| !c.is_ascii_digit());
    begins_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `address`, if a browser can go to it.
pub(crate) fn web_address(address: &str) -> Result<String, Diagnostic> {
    match url::Url::parse(address) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file") => Ok(url.into()),
        _ => Err(Diagnostic::new(format!("`{address}` is not a web address"))
            .help("write it like https://staging.example.com")),
    }
}

impl Loader<'_> {
    /// The address that `[app]` gives. `None` for one from the environment that `--url` replaces.
    fn own_url(
        &self,
        url: &Written<TemplateOrEnv>,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<Option<String>, Diagnostic> {
        let TemplateOrEnv(template) = &url.value;
        if template.env_variable().is_some() && self.overrides.url.is_some() {
            return Ok(None);
        }
        let address = self.setting(url, vars, secrets)?;
        let is_secret = secrets.iter().any(|secret| address.contains(secret));
        let is_unknown = is_secret || address.is_empty();
        match web_address(&address) {
            Ok(address) => Ok(Some(address)),
            // Files that are only checked need no environment.
            Err(_) if is_unknown && self.overrides.without_env => Ok(Some(UNKNOWN_URL.into())),
            Err(error) if is_secret => Err(url
                .span
                .error("the environment gives no web address for this")
                .help(error.help.unwrap_or_default())),
            Err(error) => Err(error.at(&url.span)),
        }
    }

    pub(super) fn app(
        &mut self,
        keys: Option<AppKeys>,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<App, Diagnostic> {
        let given_url = self.overrides.url.as_deref().map(web_address).transpose()?;
        let is_url_given = given_url.is_some();
        let Some(keys) = keys else {
            return Ok(App { url: given_url, is_url_given, hook_timeout: HOOK_TIMEOUT, ..App::default() });
        };
        let own_url = keys.url.as_ref().map(|url| self.own_url(url, vars, secrets)).transpose()?.flatten();
        for address in given_url.iter().chain(&own_url).flat_map(|address| url::Url::parse(address)) {
            secrets.extend(address.password().map(str::to_owned));
        }
        let Entries(variables) = keys.env;
        let mut env = Vec::new();
        for variable in variables {
            if !is_variable_name(&variable.key) {
                let error = variable.key.span.error("this cannot be the name of a variable");
                return Err(error.help("use ASCII letters, digits and `_`"));
            }
            let value = self.setting(&variable.value, vars, secrets)?;
            secrets.extend(credentials::in_variable(&variable.key, &value));
            env.push((variable.key.value, value));
        }
        let login = keys.login.filter(|node| !is_turned_off(node)).map(|node| self.login(&node, vars)).transpose()?;
        secrets.extend(login.iter().flat_map(Login::secrets));
        for hook in keys.start.iter().chain(&keys.before_all) {
            let found = found_in_command(&hook.template.render(vars));
            secrets.extend(found.into_iter().filter(|secret| !is_too_plain(secret)));
        }
        let start = keys.start.map(|hook| hook.with_vars(vars)).transpose()?;
        Ok(App {
            is_url_given,
            is_elsewhere: given_url.is_some() && start.is_some(),
            start: if given_url.is_some() { None } else { start },
            url: given_url.or(own_url),
            copy: keys.copy.unwrap_or_default().to_vec(),
            env,
            ready: keys.ready,
            start_timeout: keys.start_timeout.unwrap_or(START_TIMEOUT),
            hook_timeout: keys.hook_timeout.unwrap_or(HOOK_TIMEOUT),
            before_all: keys.before_all.map(|hook| hook.with_vars(vars)).transpose()?,
            before_each: keys.before_each.map(|hook| hook.template),
            after_each: keys.after_each.map(|hook| hook.template),
            login,
        })
    }
}
