//! Makes inputs of the values that were typed or chosen.

use teachreplay_engine::Template;
use teachreplay_engine::document::Value;
use teachreplay_engine::references::{References, input_name};

use super::flow::Origin;
use super::steps::StepWriter;
use crate::draft::InputDraft;
use crate::redaction;
use crate::trajectory::Choice;

/// Words in the label of a field that asks for an earlier value once more.
const REPEAT_WORDS: [&str; 5] = ["confirm", "repeat", "again", "retype", "verify"];

pub(crate) fn reference_to(name: &str) -> Template {
    let mut reference = Template::default();
    reference.push_reference(name);
    reference
}

impl StepWriter {
    /// Makes an input of the words by which a record or an option was picked, unless they are a value already.
    pub(super) fn add_choice(&mut self, Choice { label, value, is_found }: &Choice) {
        let follows_a_value = !is_found && self.flow.references.template(value).is_templated();
        let is_given = self.name_of(value).is_some() || follows_a_value;
        if self.makes_inputs && !is_given {
            self.input(label, value, Origin::Record);
        }
    }

    /// The name of the value that is exactly this.
    pub(super) fn name_of(&self, value: &str) -> Option<&str> {
        self.flow.given.iter().rfind(|given| given.value == value).map(|given| given.name.as_str())
    }

    /// Like [`Self::input`] for each of `values`. Several make a list.
    pub(super) fn inputs(&mut self, label: &str, values: &[String], origin: Origin) -> Value {
        let templates: Vec<Template> = values.iter().map(|value| self.input(label, value, origin)).collect();
        match &templates[..] {
            [only] => only.into(),
            several => Value::list(several),
        }
    }

    /// What stands for a value that was typed or chosen in the field with that label: as a rule, a new input.
    pub(super) fn input(&mut self, label: &str, value: &str, origin: Origin) -> Template {
        if !self.makes_inputs || value.is_empty() {
            return Template::literal(value);
        }
        if redaction::has_marker(value) {
            let template = References::default().template(value);
            self.declare_secrets(&template);
            return template;
        }
        let with_read_values = self.read_values().template(value);
        if with_read_values.is_templated() {
            return with_read_values;
        }
        match self.repeated_input(label, value) {
            Some(name) => reference_to(&name),
            None => {
                let name = self.new_name(label);
                self.skill.inputs.push(InputDraft::plain(&name, Some(value)));
                self.flow.add(&name, value, origin);
                reference_to(&name)
            }
        }
    }

    /// A name after that label which no value has yet.
    pub(super) fn new_name(&self, label: &str) -> String {
        input_name(label, |name| self.is_taken(name))
    }

    fn is_taken(&self, name: &str) -> bool {
        self.skill.has_input(name) || self.flow.given.iter().any(|given| given.name == name)
    }

    fn read_values(&self) -> References {
        let mut references = References::default();
        for given in self.flow.given.iter().filter(|given| given.origin == Origin::Read) {
            references.add(&given.name, &given.value);
        }
        references
    }

    /// The input whose value is given once more here: in the same field, in one such as "Confirm email", or after the
    /// record with those words was picked.
    fn repeated_input(&self, label: &str, value: &str) -> Option<String> {
        let asks_again = REPEAT_WORDS.iter().any(|word| label.to_lowercase().contains(word));
        let own_name = input_name(label, |_| false);
        let mut with_this_value = self.flow.given.iter().filter(|given| given.value == value);
        let repeated =
            with_this_value.find(|given| asks_again || given.name == own_name || given.origin == Origin::Record);
        repeated.map(|given| given.name.clone())
    }

    /// A reference that is no value yet was made from a `[secret:NAME]`, and becomes a secret input.
    pub(super) fn declare_secrets(&mut self, template: &Template) {
        for name in template.names() {
            if !self.is_taken(name) {
                self.skill.inputs.push(InputDraft::secret(name));
            }
        }
    }

    pub(super) fn declaring_secrets(&mut self, template: Template) -> Value {
        self.declare_secrets(&template);
        Value::from(&template)
    }
}
