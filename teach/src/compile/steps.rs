//! Writes recorded steps as the steps of a skill. A value that was typed or chosen becomes an input, and wherever it
//! comes again, a reference stands for it.

use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::model::Target;
use teachreplay_engine::shell::Command;
use teachreplay_engine::teach::{DialogAnswer, References, input_name, redaction};
use teachreplay_engine::{Diagnostic, Template, risk};

use crate::draft::{InputDraft, SkillDraft};
use crate::trajectory::{RecordedAction, RecordedStep, RecordedTarget};

/// The roles whose name is a label, and never one of the values.
const FIELDS: [&str; 5] = ["textbox", "searchbox", "spinbutton", "combobox", "listbox"];
/// The roles of what shows one record among others.
const RECORDS: [&str; 2] = ["row", "listitem"];
/// The roles of the controls that change the record which they stand in.
const RECORD_CONTROLS: [&str; 3] = ["checkbox", "radio", "button"];
/// Words in the label of a field that asks for an earlier value once more.
const REPEAT_WORDS: [&str; 5] = ["confirm", "repeat", "again", "retype", "verify"];

/// Writes the steps of one skill, in order, and adds their inputs and risks to it.
pub(super) struct StepWriter {
    pub skill: SkillDraft,
    /// The values of the inputs so far.
    pub references: References,
    /// The ids that steps have been given, as [`input_name`] spells them.
    ids: Vec<String>,
    /// False where values are written as they are, and steps get no ids.
    makes_inputs: bool,
}

/// One step with its values as they are, to be performed at once.
pub(crate) fn literal_step(recorded: &RecordedStep) -> Result<Entries, Diagnostic> {
    let mut writer = StepWriter::new("");
    writer.makes_inputs = false;
    writer.write(recorded)
}

impl StepWriter {
    pub fn new(id: &str) -> Self {
        Self { skill: SkillDraft::new(id), references: References::default(), ids: Vec::new(), makes_inputs: true }
    }

    /// The skill's next step, all but its `then`.
    pub fn write(&mut self, recorded: &RecordedStep) -> Result<Entries, Diagnostic> {
        let mut step = self.action(&recorded.action)?;
        if let Some(answer) = &recorded.dialog {
            self.add_dialog(&mut step, answer);
        }
        if let Some(file) = &recorded.download {
            step.set("download", self.declaring_secrets(self.references.template(file)));
        }
        if let Some(risk) = risk_of(&recorded.action) {
            let number = self.skill.steps.len() + 1;
            self.skill.risks.push(format!("step {number} {risk}"));
        }
        Ok(step)
    }

    fn action(&mut self, action: &RecordedAction) -> Result<Entries, Diagnostic> {
        let key = action.name();
        Ok(match action {
            RecordedAction::Goto { url } => Entries::of(key, self.declaring_secrets(self.references.url(url))),
            RecordedAction::Fill { target, value } => {
                let step = self.step_on(key, target);
                step.with("value", &self.input(target.label(), value))
            }
            RecordedAction::Select { target, values } => {
                let step = self.step_on(key, target);
                step.with("value", self.choices(target.label(), values))
            }
            RecordedAction::Upload { target, files } => {
                let step = self.step_on(key, target);
                step.with("file", self.inputs(target.label(), files))
            }
            RecordedAction::Check { target }
            | RecordedAction::Uncheck { target }
            | RecordedAction::Click { target }
            | RecordedAction::DoubleClick { target }
            | RecordedAction::Hover { target } => self.step_on(key, target),
            RecordedAction::Drag { target, to } => {
                let step = self.step_on(key, target);
                step.with("to", &self.target(to))
            }
            RecordedAction::Press { keys, on } => {
                let mut step = Entries::of(key, Value::text(keys));
                if let Some(on) = on {
                    step.set("on", &self.target(on));
                }
                step
            }
            RecordedAction::Wait { condition } => Entries::of(key, condition.entries()?),
            RecordedAction::Run { command, exit, .. } => {
                let mut step = Entries::of(key, self.declaring_secrets(self.command(command)));
                if *exit != 0 {
                    step.set("exit", i64::from(*exit));
                }
                step
            }
        })
    }

    /// The start of a step that works on an element: its id, and its action with the target.
    fn step_on(&mut self, action: &str, recorded: &RecordedTarget) -> Entries {
        let target = self.target(recorded);
        let mut step = Entries::new();
        if let Some(id) = self.new_id(recorded.label()) {
            step.set("id", Value::text(&id));
        }
        step.with(action, &target)
    }

    /// An id made from the label of a step's target. A label that holds a value gives none.
    fn new_id(&mut self, label: &str) -> Option<String> {
        if !self.makes_inputs || label.is_empty() || self.references.template(label).is_templated() {
            return None;
        }
        let id = input_name(label, |id| self.ids.iter().any(|taken| taken == id));
        self.ids.push(id.clone());
        // It could be taken for the number of a step.
        if id.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(id.replace('_', "-"))
    }

    fn target(&mut self, recorded: &RecordedTarget) -> Target {
        let mut target = recorded.to_target(&|text| self.references.template(text));
        if recorded.has_role(&FIELDS) {
            target.name = recorded.name.as_deref().map(Template::literal);
        }
        // The record that a step changes is what another replay is most likely to want otherwise.
        if let Some(record_text) = changed_record(recorded)
            && let Some(record) = &mut target.within
            && !record.text.as_ref().is_some_and(Template::is_templated)
        {
            record.text = Some(self.input("row", record_text));
        }
        for template in target.templates() {
            self.declare_secrets(template);
        }
        target
    }

    /// A command with references for the values in it. Where one could not stand safely, the values stay as typed.
    fn command(&self, command: &str) -> Template {
        let with_values = self.references.command(command);
        let with_secrets_only = References::default().command(command);
        Command::checked(with_values)
            .or_else(|_| Command::checked(with_secrets_only))
            .unwrap_or_else(|_| Template::literal(command))
    }

    fn add_dialog(&mut self, step: &mut Entries, answer: &DialogAnswer) {
        if !answer.accepted {
            step.set("dialog", Value::text("dismiss"));
            return;
        }
        step.set("dialog", Value::text("accept"));
        if let Some(text) = &answer.text {
            step.set("answer", &self.input("answer", text));
        }
    }

    /// What stands for the options that were chosen in the list with that label.
    fn choices(&mut self, label: &str, options: &[String]) -> Value {
        match options {
            // A choice that deletes or pays is what the skill does, not one of its values.
            [only] if risk::red_line(only).is_some() => Value::literal(only),
            _ => self.inputs(label, options),
        }
    }

    /// Like [`Self::input`] for each of `values`. Several make a list.
    fn inputs(&mut self, label: &str, values: &[String]) -> Value {
        let templates: Vec<Template> = values.iter().map(|value| self.input(label, value)).collect();
        match &templates[..] {
            [only] => only.into(),
            several => Value::list(several),
        }
    }

    /// What stands for a value that was typed or chosen in the field with that label: as a rule, a new input.
    fn input(&mut self, label: &str, value: &str) -> Template {
        if !self.makes_inputs || value.is_empty() {
            return Template::literal(value);
        }
        if redaction::has_marker(value) {
            let template = References::default().template(value);
            self.declare_secrets(&template);
            return template;
        }
        let name = match self.repeated_input(label, value) {
            Some(name) => name,
            None => self.new_input(label, value),
        };
        let mut reference = Template::default();
        reference.push_reference(&name);
        reference
    }

    /// The input whose value is given once more here: in the same field, or in one such as "Confirm email".
    fn repeated_input(&self, label: &str, value: &str) -> Option<String> {
        let asks_again = REPEAT_WORDS.iter().any(|word| label.to_lowercase().contains(word));
        let own_name = input_name(label, |_| false);
        let mut with_this_value = self.skill.inputs.iter().filter(|input| input.default.as_deref() == Some(value));
        let repeated = with_this_value.find(|input| asks_again || input.name == own_name)?;
        Some(repeated.name.clone())
    }

    fn new_input(&mut self, label: &str, value: &str) -> String {
        let name = input_name(label, |name| self.skill.has_input(name));
        self.skill.inputs.push(InputDraft::plain(&name, Some(value)));
        self.references.add(&name, value);
        name
    }

    /// A reference that is no input yet was made from a `[secret:NAME]`, and becomes a secret input.
    fn declare_secrets(&mut self, template: &Template) {
        for name in template.names() {
            if !self.skill.has_input(name) {
                self.skill.inputs.push(InputDraft::secret(name));
            }
        }
    }

    fn declaring_secrets(&mut self, template: Template) -> Value {
        self.declare_secrets(&template);
        Value::from(&template)
    }
}

/// The text of the record that this control changes, such as `Ann` for the Delete button in Ann's row.
fn changed_record(control: &RecordedTarget) -> Option<&str> {
    let around = control.within.as_deref()?;
    let is_record = around.role.is_none() || around.has_role(&RECORDS);
    if is_record && control.has_role(&RECORD_CONTROLS) { around.text.as_deref() } else { None }
}

/// What a reader should be warned of, as in `deletes: click button "Delete"`.
fn risk_of(action: &RecordedAction) -> Option<String> {
    let risk = match action {
        RecordedAction::Run { command, .. } => risk::of_command(command),
        RecordedAction::Click { target } | RecordedAction::DoubleClick { target } => risk::of_label(target.label()),
        RecordedAction::Select { values, .. } => risk::of_label(&values.join(" ")),
        _ => None,
    }?;
    match action {
        RecordedAction::Run { command, exit: 0, .. } => Some(format!("{risk}: run {command}")),
        _ => Some(format!("{risk}: {action}")),
    }
}
