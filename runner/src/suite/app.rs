//! The `[app]` and `[browser]` tables.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::model::Skill;
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::Node;
use teachreplay_engine::{Diagnostic, Template, Values};

use super::{Loader, credentials};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const HOOK_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug, Default)]
pub(crate) struct App {
    pub url: Option<String>,
    pub copy: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    pub start: Option<Command>,
    pub ready: Option<String>,
    pub start_timeout: Duration,
    pub hook_timeout: Duration,
    pub before_all: Option<Command>,
    pub before_each: Option<Template>,
    pub after_each: Option<Template>,
    pub login: Option<(Arc<Skill>, Values)>,
}

pub(super) fn hook(node: &Node) -> Result<Template, Diagnostic> {
    Command::checked(node.string().and(node.template())?)
}

/// `address`, if a browser can go to it.
pub(crate) fn web_address(address: &str) -> Result<String, Diagnostic> {
    match url::Url::parse(address) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file") => Ok(url.into()),
        _ => Err(Diagnostic::new(format!("`{address}` is not a web address"))
            .help("write it like https://staging.example.com")),
    }
}

fn with_vars(template: Template, vars: &Values) -> Result<Template, Diagnostic> {
    template.check(&vars.keys().map(String::as_str).collect::<Vec<_>>())?;
    Ok(template)
}

impl Loader<'_> {
    /// A string with the suite's vars in it, or `{ env = "NAME" }`, whose value is a secret.
    fn setting(&self, node: &Node, vars: &Values, secrets: &mut Vec<String>) -> Result<String, Diagnostic> {
        if !node.is_table() {
            return Ok(with_vars(node.template()?, vars)?.render(vars));
        }
        let name = node.table("a value from the environment", &["env"])?.need("env")?.string()?;
        let value = self
            .env(name)
            .ok_or_else(|| node.error(format!("the environment variable {name} is not set")).help("set it"))?;
        secrets.extend(credentials::parts_of(&value));
        secrets.push(value.clone());
        Ok(value)
    }

    pub(super) fn app(
        &mut self,
        node: Option<&Node>,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<App, Diagnostic> {
        const KEYS: [&str; 11] = [
            "url",
            "copy",
            "start",
            "env",
            "ready",
            "start_timeout",
            "hook_timeout",
            "before_all",
            "before_each",
            "after_each",
            "login",
        ];
        let url = self.overrides.url.as_deref().map(web_address).transpose()?;
        let Some(node) = node else { return Ok(App { url, hook_timeout: HOOK_TIMEOUT, ..App::default() }) };
        let table = node.table("[app]", &KEYS)?;
        if table.get("url").is_some() {
            table.only(&["start", "ready", "start_timeout"], &[], "url")?;
        }
        let own_url = table.read("url", |node| {
            web_address(&with_vars(node.template()?, vars)?.render(vars)).map_err(|error| error.at(node.span()))
        })?;
        for address in url.iter().chain(&own_url).flat_map(|address| url::Url::parse(address)) {
            secrets.extend(address.password().map(str::to_owned));
        }
        let once = |node: &Node| Command::render(&with_vars(hook(node)?, vars)?, vars);
        let env = table.pairs("env", |entry| {
            let name = entry.key();
            if name.is_empty()
                || name.starts_with(|c: char| c.is_ascii_digit())
                || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            {
                return Err(entry
                    .key_span()
                    .error("this cannot be the name of a variable")
                    .help("use ASCII letters, digits and `_`"));
            }
            self.setting(entry, vars, secrets)
        })?;
        let login = table.read("login", |node| self.login(node, vars))?;
        if let Some((skill, values)) = &login {
            secrets.extend(skill.secrets(values));
        }
        let copy = table.get("copy").map(Node::one_or_many).unwrap_or_default();
        Ok(App {
            start: table.read("start", once)?.filter(|_| url.is_none()),
            url: url.or(own_url),
            copy: copy.iter().map(Node::existing_path).collect::<Result<_, _>>()?,
            env,
            ready: table.text("ready")?,
            start_timeout: table.read("start_timeout", Node::duration)?.unwrap_or(START_TIMEOUT),
            hook_timeout: table.read("hook_timeout", Node::duration)?.unwrap_or(HOOK_TIMEOUT),
            before_all: table.read("before_all", once)?,
            before_each: table.read("before_each", hook)?,
            after_each: table.read("after_each", hook)?,
            login,
        })
    }

    pub(super) fn browser(
        &self,
        node: Option<&Node>,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<BrowserSettings, Diagnostic> {
        let Some(node) = node else { return Ok(BrowserSettings::default()) };
        let table =
            node.table("[browser]", &["viewport", "locale", "timezone", "headers", "basic_auth", "insecure_tls"])?;
        let viewport = table.read("viewport", |node| match node.list()? {
            [width, height] => Ok((width.number::<u16>(1)?.into(), height.number::<u16>(1)?.into())),
            _ => Err(node.error("a viewport is a width and a height").help("write it like viewport = [1280, 720]")),
        })?;
        let headers = table.pairs("headers", |entry| {
            let value = self.setting(entry, vars, secrets)?;
            let token = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
            if !entry.key().chars().all(token) || value.contains(['\r', '\n', '\0']) {
                return Err(entry
                    .error("this cannot be sent as a header")
                    .help("use a plain name, and a value on one line"));
            }
            secrets.extend(credentials::in_header(entry.key(), &value));
            Ok(value)
        })?;
        let basic_auth = table.read("basic_auth", |node| {
            let mut setting = |node: &Node| self.setting(node, vars, secrets);
            match node.one_or_many() {
                [user, password] => Ok((setting(user)?, setting(password)?)),
                [both] if both.is_string() && both.string()?.contains(':') => Ok(setting(both)?
                    .split_once(':')
                    .map(|(user, password)| (user.into(), password.into()))
                    .unwrap_or_default()),
                _ if node.is_table() => {
                    let login = node.table("basic_auth", &["username", "user", "password"])?;
                    Ok((setting(login.one_of("user", &["username", "user"])?)?, setting(login.need("password")?)?))
                }
                _ => Err(Diagnostic::new("`basic_auth` is a user and a password")
                    .help("write it like basic_auth = { username = \"qa\", password = { env = \"APP_PASSWORD\" } }")
                    .at(node.key_span())),
            }
        })?;
        if let Some((_, password)) = &basic_auth {
            secrets.push(String::clone(password));
        }
        Ok(BrowserSettings {
            viewport,
            locale: table.text("locale")?,
            timezone: table.text("timezone")?,
            headers,
            basic_auth,
            insecure_tls: table.flag("insecure_tls")?,
            app_url: None,
        })
    }
}
