//! A skill as a task for somebody who is not shown its steps.

use super::{Condition, Skill, Step};
use crate::Values;
use crate::actions::Action;
use crate::lists::{self, Item};
use crate::names::quoted_whole;
use crate::terms::When;

impl Skill {
    /// Its `task` with these values, or else its description and its inputs.
    pub fn task_in_words(&self, values: &Values) -> String {
        let mut in_words = values.clone();
        for input in self.inputs.iter().filter(|input| input.is_list) {
            in_words.insert(input.name.clone(), list_in_words(&items_of(values, &input.name)));
        }
        if let Some(task) = &self.task {
            return task.render(&in_words);
        }
        let mut lines = vec![self.description.clone().unwrap_or_else(|| self.id.replace('-', " "))];
        for input in &self.inputs {
            let value = in_words.get(&input.name).map(String::as_str).unwrap_or_default();
            let about = input.description.as_ref().map(|text| format!(" ({text})")).unwrap_or_default();
            lines.push(format!("{}{about}: {value}", input.name));
        }
        lines.join("\n")
    }

    /// Its inputs with these values. A list is an array, and anything else a string.
    pub fn inputs_as_json(&self, values: &Values) -> serde_json::Value {
        let mut all = serde_json::Map::new();
        for input in &self.inputs {
            let name = &input.name;
            let json = if input.is_list {
                serde_json::json!(items_of(values, name))
            } else {
                values.get(name).cloned().into()
            };
            all.insert(name.clone(), json);
        }
        all.into()
    }

    /// A skill that does no more than load this one's first address, if it has one.
    #[must_use]
    pub fn opening(&self, values: &Values) -> Self {
        let is_known = |step: &&Step| matches!(&step.action, Action::Goto(goto) if goto.url.is_ready(values));
        let bare = |step: &Step| Step {
            number: "1".into(),
            then: None,
            sends: None,
            when: Vec::new(),
            used_successes: Vec::new(),
            ..step.clone()
        };
        let steps = self.steps_for(values).into_iter().find(is_known).map(bare).into_iter().collect();
        Self { steps, success: None, whenever: Vec::new(), ..self.clone() }
    }

    /// Its steps, without those that a `when` on the inputs alone leaves out.
    fn steps_for(&self, values: &Values) -> Vec<&Step> {
        let mut steps = Vec::new();
        let mut at = 0;
        while let Some(step) = self.steps.get(at) {
            let leaves_out = |when: &&When| {
                let Some(input) = &when.condition.input else { return false };
                let is_alone = when.condition == Condition { input: Some(input.clone()), ..Condition::default() };
                if input.unmet(values).is_some() { when.must_hold } else { is_alone && !when.must_hold }
            };
            match step.when.iter().find(leaves_out) {
                Some(when) => at = self.extent_of(at).end.max(at + when.steps),
                None => {
                    steps.push(step);
                    at += 1;
                }
            }
        }
        steps
    }
}

fn items_of(values: &Values, name: &str) -> Vec<Item> {
    values.get(name).and_then(|json| lists::parse(json).ok()).unwrap_or_default()
}

/// As in `Pen, Ink`, or for tables `(amount 2, title Pen), (amount 1, title Ink)`.
fn list_in_words(items: &[Item]) -> String {
    let in_words = |item: &Item| match item {
        Item::Text(text) if text.contains(',') => quoted_whole(text),
        Item::Text(text) => text.clone(),
        Item::Table(table) => {
            format!("({})", Vec::from_iter(table.iter().map(|(key, text)| format!("{key} {text}"))).join(", "))
        }
    };
    if items.is_empty() { "none".into() } else { Vec::from_iter(items.iter().map(in_words)).join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn skill_with(head: &str) -> (Skill, Values) {
        let text = format!(
            r#"id = "place-order"
            {head}
            inputs.name = {{ default = "Ann", description = "who pays" }}
            inputs.items.default = ["Pen", "Ink, blue"]
            step = [{{ goto = "/b", when.input.name = "Bob" }}, {{ goto = "/a", unless.input.name = "Ann" }}, {{ goto = "/shop/{{{{name}}}}", then.text = "Shop" }}, {{ goto = "/cart" }}]
            success.text = "Thanks""#
        );
        let skill = Skill::parse(&Source::new("a", &text)).unwrap();
        let mut values = Values::new();
        skill.complete(&mut values).unwrap();
        (skill, values)
    }

    #[test]
    fn a_task_has_its_lists_in_words_and_its_inputs_have_them_as_arrays() {
        let (skill, values) = skill_with(r#"task = "Order {{items}} for {{name}}""#);
        assert_eq!(skill.task_in_words(&values), r#"Order Pen, "Ink, blue" for Ann"#);
        assert_eq!(skill.inputs_as_json(&values), serde_json::json!({ "name": "Ann", "items": ["Pen", "Ink, blue"] }));
    }

    #[test]
    fn with_no_task_the_description_or_the_id_is_followed_by_the_inputs() {
        let inputs = "name (who pays): Ann\nitems: Pen, \"Ink, blue\"";
        let (skill, values) = skill_with("");
        assert_eq!(skill.task_in_words(&values), format!("place order\n{inputs}"));
        let (skill, values) = skill_with(r#"description = "Buy things""#);
        assert_eq!(skill.task_in_words(&values), format!("Buy things\n{inputs}"));
    }

    #[test]
    fn a_task_cannot_name_a_value_that_the_case_lacks() {
        let (skill, _) = skill_with(r#"task = "Order for {{nmae}}""#);
        assert!(skill.check_names(&[]).unwrap_err().to_string().contains("nmae"));
    }

    #[test]
    fn the_opening_is_the_first_goto_that_the_inputs_lead_to() {
        let (skill, values) = skill_with("");
        let [step] = &skill.opening(&values).steps[..] else { panic!("not one step") };
        assert!(matches!(&step.action, Action::Goto(goto) if goto.url.render(&values) == "/shop/Ann"));
        assert!(step.then.is_none());
    }
}
