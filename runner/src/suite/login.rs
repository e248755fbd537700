//! `[app] login` and `[session.NAME]`, and the values with which they log in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use teachreplay_engine::model::Skill;
use teachreplay_engine::source::{Described, Entries, Entry, Node, Shape, TemplateOrEnv, Unread, Value};
use teachreplay_engine::template::is_name;
use teachreplay_engine::{Diagnostic, Values, declare};

use super::{Loader, Shared, UNIQUE, credentials};

declare! {
    #[table(name = "Session", what = "a session")]
    pub(super) struct SessionKeys {
        /// The skill that logs it in: once per worker, and again when that login has ended. Without one, or with `false`, it is a visitor.
        login: Option<Unread<LoginSkill>>,
        /// Values for the inputs of that skill.
        with: Entries<TemplateOrEnv>,
    }
}

/// The skill of a login, or `false` to do without the one that the project has.
pub(super) enum LoginSkill {}

impl Described for LoginSkill {
    fn written_shape() -> Shape {
        Shape::Either(vec![PathBuf::shape(), Skill::shape(), Shape::Boolean])
    }
}

pub(super) fn is_turned_off(login: &Node) -> bool {
    login.boolean() == Ok(false)
}

#[derive(Debug)]
pub(crate) struct Login {
    pub skill: Arc<Skill>,
    /// The suite's vars, and the inputs that have a value without a case.
    pub values: Values,
}

impl Shared {
    /// That of `[app]`, and those of its sessions.
    pub fn logins(&self) -> impl Iterator<Item = &Login> {
        self.app.login.iter().chain(self.sessions.values().flatten())
    }

    /// Refuses a name that is none of its sessions.
    pub fn require_session(&self, name: &str) -> Result<(), Diagnostic> {
        if self.sessions.contains_key(name) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("the suite has no session `{name}`"))
            .help(format!("add [session.{name}] to the suite"))
            .suggest(name, self.sessions.keys().map(String::as_str)))
    }
}

impl Loader<'_> {
    pub(super) fn login(&mut self, node: &Node, vars: &Values) -> Result<Login, Diagnostic> {
        let skill = self.skill(node)?;
        skill.check_names(&vars.keys().map(String::as_str).chain([UNIQUE]).collect::<Vec<_>>())?;
        let mut left_to_cases = Vec::new();
        for input in &skill.inputs {
            let is_given = vars.contains_key(&input.name) || self.overrides.set.contains_key(&input.name);
            let in_env = input.env.as_deref().is_some_and(|variable| self.env(variable).is_some());
            if !is_given && !in_env && input.default.is_none() {
                left_to_cases.push(input.name.clone());
            }
        }
        let mut values = vars.clone();
        self.complete(&skill, &mut values, &left_to_cases).map_err(|error| error.at(node.span()))?;
        values.retain(|name, _| !left_to_cases.contains(name));
        Ok(Login { skill, values })
    }

    /// The login of each session, by its name. Their secrets are added to `secrets`.
    pub(super) fn sessions(
        &mut self,
        Entries(sessions): Entries<SessionKeys>,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<BTreeMap<String, Option<Login>>, Diagnostic> {
        let mut logins = BTreeMap::new();
        for Entry { key: name, value: keys } in sessions {
            if !is_name(&name) {
                return Err(name
                    .span
                    .error("this cannot be the name of a session")
                    .help("use letters, digits, `_` and `-`"));
            }
            let login = self.session_login(&keys, vars, secrets)?;
            secrets.extend(login.iter().flat_map(Login::secrets));
            logins.insert(name.value, login);
        }
        Ok(logins)
    }

    fn session_login(
        &mut self,
        keys: &SessionKeys,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<Option<Login>, Diagnostic> {
        let Entries(with) = &keys.with;
        let Some(node) = &keys.login else {
            let Some(given) = with.first() else { return Ok(None) };
            return Err(given
                .key
                .span
                .error("this session has no login to give this to")
                .help("add login = \"….skill.toml\""));
        };
        if is_turned_off(node) {
            return Ok(None);
        }
        let skill = self.skill(node)?;
        skill.check_names(&vars.keys().map(String::as_str).chain([UNIQUE]).collect::<Vec<_>>())?;
        let mut values = vars.clone();
        for Entry { key, value } in with {
            if skill.input(key).is_none() {
                return Err(skill.unknown_input(key).at(&key.span));
            }
            values.insert(key.value.clone(), self.setting(value, vars, secrets)?);
        }
        for input in skill.inputs.iter().filter(|input| input.default.is_none() && input.env.is_none()) {
            let name = &input.name;
            if !values.contains_key(name) && !self.overrides.set.contains_key(name) {
                let error = node.error(format!("the skill `{}` needs its input `{name}`", skill.id));
                return Err(error.help(format!("add with = {{ {name} = \"…\" }}")));
            }
        }
        self.complete(&skill, &mut values, &[]).map_err(|error| error.at(node.span()))?;
        Ok(Some(Login { skill, values }))
    }
}

impl Login {
    pub(super) fn secrets(&self) -> Vec<String> {
        let mut secrets: Vec<String> =
            self.skill.secrets(&self.values).iter().flat_map(|secret| credentials::with_parts(secret)).collect();
        secrets.extend(credentials::in_headers(&self.skill.headers(), &self.values));
        secrets
    }

    /// The inputs for which a case that replays `skill` logs in with its own value: those that `skill` declares too,
    /// and uses in no step. One that a step uses means something else there, such as the `user` that an admin adds.
    pub(super) fn inputs_from(&self, skill: &Skill) -> Result<Vec<String>, Diagnostic> {
        let mut steps_only = skill.clone();
        steps_only.success = None;
        let used = steps_only.references();
        let mut names: Vec<String> = self.skill.inputs.iter().map(|input| input.name.clone()).collect();
        names.retain(|name| skill.input(name).is_some() && !used.contains(name));
        let mut values = self.values.clone();
        values.extend(names.iter().map(|name| (name.clone(), String::new())));
        self.skill.complete(&mut values)?;
        Ok(names)
    }
}
