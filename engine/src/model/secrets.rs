//! Which values of a skill are secret: by what it declares, by where a value comes from, and by where it goes.

use super::{Skill, Step};
use crate::actions::Action;
use crate::lists;
use crate::secrets::{found_in_command, found_in_text, is_too_plain, labels_a_secret, names_a_secret};
use crate::template::EnvValue;
use crate::{Template, Values};

/// Something that comes to a secret, once its references have values.
#[derive(Clone, Debug)]
pub struct SecretValue {
    pub(super) template: Template,
    /// Whether a file says `secret = true` of it.
    is_declared: bool,
}

impl SecretValue {
    /// The value with this name, which a name or a place has given away.
    pub fn named(name: &str) -> Self {
        let mut template = Template::default();
        template.push_reference(name);
        Self::new(template, false)
    }

    pub(super) fn new(template: Template, is_declared: bool) -> Self {
        Self { template, is_declared }
    }

    /// What stands in the place of a password in a shell command.
    pub fn in_command(command: &Template) -> Vec<Self> {
        Self::found_by(found_in_command, command)
    }

    /// What stands in the place of a password or a token in an address or a body.
    pub fn in_text(text: &Template) -> Vec<Self> {
        Self::found_by(found_in_text, text)
    }

    /// Searches `template` with a word in place of each reference, and puts the references back into what is found.
    fn found_by(search: fn(&str) -> Vec<String>, template: &Template) -> Vec<Self> {
        const EDGE: &str = "zqzq";
        let names = template.names();
        let words = names.iter().enumerate().map(|(at, name)| ((*name).into(), format!("{EDGE}{at}{EDGE}")));
        let mut all = Vec::new();
        for found in search(&template.render(&words.collect())) {
            let mut secret = Template::default();
            for (at, part) in found.split(EDGE).enumerate() {
                match part.parse().ok().and_then(|number: usize| names.get(number)) {
                    Some(name) if at % 2 == 1 => secret.push_reference(name),
                    _ if part.is_empty() => {}
                    _ => secret.push_text(part),
                }
            }
            all.push(Self::new(secret, false));
        }
        all
    }

    /// The secret, unless `values` lack a part of it.
    pub fn render(&self, values: &Values) -> Option<String> {
        let is_whole = self.template.is_ready(values);
        let value = self.template.render(values);
        (is_whole && (self.is_declared || !is_too_plain(&value))).then_some(value)
    }
}

/// What a step types into its target.
fn typed_by(step: &Step) -> Option<&Template> {
    match &step.action {
        Action::Fill(fill) => Some(&fill.value),
        Action::Type(typing) => Some(&typing.text),
        _ => None,
    }
}

fn secrets_of(step: &Step) -> Vec<SecretValue> {
    let mut secrets = match &step.action {
        Action::Run(run) => SecretValue::in_command(&run.command),
        Action::Goto(goto) => SecretValue::in_text(&goto.url),
        Action::Request(request) => {
            let mut secrets = SecretValue::in_text(&request.line.url);
            secrets.extend(request.body_templates().iter().flat_map(SecretValue::in_text));
            secrets.extend(request.secret_fields().into_iter().map(|value| SecretValue::new(value, false)));
            secrets
        }
        _ => Vec::new(),
    };
    let label = step.action.target().and_then(|target| target.name.as_ref().or(target.near.as_ref()));
    if label.is_some_and(|label| labels_a_secret(&label.to_string())) {
        secrets.extend(typed_by(step).map(|text| SecretValue::new(text.clone(), false)));
    }
    if let Some(name) = step.action.stores().filter(|_| step.action.stores_a_secret()) {
        let is_declared = step.action.declared_secret() == Some(true);
        secrets.push(SecretValue { is_declared, ..SecretValue::named(name) });
    }
    secrets
}

impl Skill {
    /// Notes the secrets of its inputs and steps. An input that goes where a password does becomes a secret one.
    pub(super) fn note_secrets(&mut self) {
        for secret in self.steps.iter().flat_map(secrets_of) {
            let name = secret.template.sole_name();
            match self.inputs.iter_mut().find(|input| Some(input.name.as_str()) == name) {
                Some(input) => input.secret = input.declared_secret != Some(false),
                None => self.secret_values.push(secret),
            }
        }
        for input in self.inputs.iter().filter(|input| input.secret) {
            let is_declared = input.declared_secret == Some(true);
            self.secret_values.push(SecretValue { is_declared, ..SecretValue::named(&input.name) });
            // A default is as secret as a value: it shows wherever its line of the file is quoted.
            let default = input.default.as_deref().map(Template::literal);
            self.secret_values.extend(default.map(|default| SecretValue::new(default, is_declared)));
        }
    }

    /// All that comes to a secret in it.
    pub fn secret_values(&self) -> &[SecretValue] {
        &self.secret_values
    }

    /// Its secrets among `values`, with those that come from `{ env = "NAME" }`.
    pub fn secrets(&self, values: &Values) -> Vec<String> {
        let mut secrets: Vec<String> = self.secret_values.iter().filter_map(|secret| secret.render(values)).collect();
        for (name, value) in values {
            if EnvValue::named(name).is_some_and(|it| it.is_secret) {
                secrets.push(value.clone());
            }
        }
        for input in self.inputs.iter().filter(|input| input.secret && input.is_list) {
            secrets.extend(lists::texts_of(values, &input.name));
        }
        secrets.extend(self.secrets_among_items(values));
        secrets
    }

    /// Those that a round of a group would come to, and those under a key such as `password`.
    fn secrets_among_items(&self, values: &Values) -> Vec<String> {
        let of_groups = self.steps.iter().filter_map(|step| match &step.group()?.rounds {
            super::Rounds::EachItem { list, name } => Some((lists::render(list, values), name.as_deref())),
            _ => None,
        });
        let given = lists::lists_among(values).filter_map(|name| Some((values.get(name)?.clone(), None)));
        let mut secrets = Vec::new();
        for (list, name) in of_groups.chain(given) {
            for item in lists::parse(&list).unwrap_or_default() {
                let own = item.values_as(name.unwrap_or("@item"));
                let by_key = own.keys().filter(|key| key.split_once('.').is_some_and(|(_, key)| names_a_secret(key)));
                let by_key: Vec<SecretValue> = by_key.map(|key| SecretValue::named(key)).collect();
                secrets.extend(self.secret_values.iter().chain(&by_key).filter_map(|secret| secret.render(&own)));
            }
        }
        secrets
    }
}

impl Step {
    /// The secret that it types, given that its target has turned out to be a password field.
    pub fn password_in(&self, values: &Values) -> Option<String> {
        SecretValue::new(typed_by(self)?.clone(), false).render(values)
    }
}
