//! Makes inputs of the values that were typed or chosen.

use teachreplay_engine::Template;
use teachreplay_engine::document::Value;
use teachreplay_engine::lists::Item;
use teachreplay_engine::model::{Number, Target};
use teachreplay_engine::names::has_words;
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
        self.flow.single_values().rfind(|given| given.value == value).map(|given| given.name.as_str())
    }

    /// An input that says whether a box is ticked, or which of several elements is meant.
    pub(super) fn switch(&mut self, label: &str, default: impl ToString + Into<Value>) -> Template {
        let name = self.new_name(label);
        self.flow.add(&name, &default.to_string(), Origin::Switch);
        self.skill.inputs.push(InputDraft::bare(&name, default));
        reference_to(&name)
    }

    /// Makes an input of each `nth` in a target. Where the same elements were counted before, it is the same input.
    pub(super) fn positions_in(&mut self, target: &mut Target) {
        // A record with words is counted only among those that have them too, which other words would change.
        if let Some(outer) = target.within.as_mut().filter(|outer| outer.text.is_none()) {
            self.positions_in(outer);
        }
        let Some(Number::Fixed(nth)) = target.nth.clone().filter(|_| self.makes_inputs) else { return };
        let written = target.to_string();
        let known = self.positions.iter().find(|(counted, _)| *counted == written).map(|(_, input)| input.clone());
        let input = known.unwrap_or_else(|| self.switch("position", nth));
        self.positions.push((written, input.clone()));
        target.nth = Some(Number::Given(input.into()));
    }

    /// Like [`Self::input`] for each of `values`. Several that are new make one list input, unless a later step needs
    /// one of them by itself.
    pub(super) fn inputs(&mut self, label: &str, values: &[String], origin: Origin) -> Value {
        let is_new = |value: &String| {
            let is_known = self.name_of(value).is_some() || self.read_values().template(value).is_templated();
            let is_needed_later = self.later_texts.iter().any(|text| has_words(text, value));
            !is_known && !is_needed_later && !value.is_empty() && !redaction::has_marker(value)
        };
        if self.makes_inputs && values.len() > 1 && values.iter().all(is_new) {
            let name = self.new_name(label);
            let items: Vec<Item> = values.iter().cloned().map(Item::Text).collect();
            self.skill.inputs.push(InputDraft::list(&name, &items));
            for value in values {
                self.flow.add(&name, value, Origin::Item);
            }
            return (&reference_to(&name)).into();
        }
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
        let is_given =
            self.flow.given.iter().any(|given| given.name.split('.').next() == Some(name) || given.name == name);
        self.skill.has_input(name) || is_given || self.items.iter().any(|item| item == name)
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
        let mut with_this_value = self.flow.single_values().filter(|given| given.value == value);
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
