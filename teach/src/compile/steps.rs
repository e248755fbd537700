//! Writes recorded steps as the steps of a skill. Wherever a value comes again, a reference stands for it.

use teachreplay_engine::computer::RECORD_ROLES;
use teachreplay_engine::computer::recording::DialogAnswer;
use teachreplay_engine::document::{Entries, Value, risk_of_step};
use teachreplay_engine::model::{PlainTarget, Target};
use teachreplay_engine::names::has_a_word;
use teachreplay_engine::references::{References, input_name};
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Diagnostic, Template, risk};

use super::flow::{Flow, Origin};
use super::inputs::reference_to;
use crate::draft::SkillDraft;
use crate::redaction::has_marker;
use crate::trajectory::{Choice, RecordedAction, RecordedMouse, RecordedSends, RecordedStep, RecordedTab};

/// The roles whose name is a label, and never one of the values.
const FIELDS: [&str; 6] = ["textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider"];
/// The roles of the controls that change the record which they stand in.
const RECORD_CONTROLS: [&str; 3] = ["checkbox", "radio", "button"];

/// Writes the steps of one skill, in order, and adds their inputs and risks to it.
pub(super) struct StepWriter {
    pub skill: SkillDraft,
    pub flow: Flow,
    /// The ids that steps have been given, as [`input_name`] spells them.
    pub ids: Vec<String>,
    /// What its groups call their items.
    pub items: Vec<String>,
    /// Each target that was counted, with the input that gives its `nth`.
    pub positions: Vec<(String, Template)>,
    /// The commands, addresses and downloads from the step at hand on.
    pub later_texts: Vec<String>,
    /// False where values are written as they are, and steps get no ids.
    pub makes_inputs: bool,
}

/// One step with its values as they are, to be performed at once.
pub(crate) fn literal_step(recorded: &RecordedStep) -> Result<Entries, Diagnostic> {
    let mut writer = StepWriter::new("");
    writer.makes_inputs = false;
    let mut step = writer.write(recorded, Origin::Typed)?;
    if recorded.silent {
        step.set("effect", Value::text("none"));
    }
    Ok(step)
}

impl StepWriter {
    pub fn new(id: &str) -> Self {
        Self {
            skill: SkillDraft::new(id),
            flow: Flow::default(),
            ids: Vec::new(),
            items: Vec::new(),
            positions: Vec::new(),
            later_texts: Vec::new(),
            makes_inputs: true,
        }
    }

    /// The skill's next step, all but its `then`. `typed` says what a value that it fills in is.
    pub fn write(&mut self, recorded: &RecordedStep, typed: Origin) -> Result<Entries, Diagnostic> {
        for choice in recorded.choices.iter().chain(&changed_record(recorded)) {
            self.add_choice(choice);
        }
        let mut step = self.action(recorded, typed)?;
        add_mouse(&mut step, &recorded.mouse);
        let answers: Vec<&DialogAnswer> = recorded.dialog.iter().chain(&recorded.more_dialogs).collect();
        self.add_dialogs(&mut step, &answers);
        if let Some(file) = &recorded.download {
            step.set("download", self.declaring_secrets(self.flow.references.template(file)));
        }
        step.set_if_given("optional", recorded.optional.then_some(true));
        step.set_if_given("timeout", recorded.timeout.map(|seconds| Value::text(&format!("{seconds}s"))));
        if let Some(risk) = risk_of(&recorded.action) {
            let number = self.skill.step_count() + 1;
            self.skill.risks.push(risk_of_step(number, &risk));
        }
        Ok(step)
    }

    /// Has a step send the inputs that it carried. Its request is named where they do not single that out.
    pub fn add_sends(&self, step: &mut Entries, sends: &RecordedSends) {
        let mut references: Vec<Template> =
            sends.values.iter().filter_map(|value| self.name_of(value)).map(reference_to).collect();
        for (list, items) in self.flow.lists() {
            if items.iter().all(|item| sends.values.contains(item)) {
                references.push(reference_to(list));
            }
        }
        let request = sends.request.as_ref().filter(|request| !has_marker(request));
        match request.map(|request| Entries::of("request", Value::literal(request))) {
            Some(table) if references.is_empty() => step.set("sends", table),
            Some(table) if sends.has_rival => step.set("sends", table.with("has", Value::list(&references))),
            _ if references.is_empty() => {}
            _ => step.set("sends", Value::list(&references)),
        }
    }

    fn action(&mut self, recorded: &RecordedStep, typed: Origin) -> Result<Entries, Diagnostic> {
        let key = recorded.action.name();
        Ok(match &recorded.action {
            RecordedAction::Goto { url } => Entries::of(key, self.declaring_secrets(self.flow.url(url))),
            RecordedAction::Fill { target, value } => {
                let step = self.step_on(target, recorded);
                step.with("value", &self.input(&label_of_field(target), value, typed))
            }
            RecordedAction::Select { target, values } => {
                let step = self.step_on(target, recorded);
                step.with("value", self.inputs(&label_of_field(target), values, Origin::Option))
            }
            RecordedAction::Upload { target, files } => {
                let step = self.step_on(target, recorded);
                // A record that files are dropped on is an input of its own.
                let label =
                    if recorded.choices.is_empty() && has_a_word(target.label()) { target.label() } else { "file" };
                step.with("file", self.inputs(label, files, Origin::File))
            }
            RecordedAction::Check { target } | RecordedAction::Uncheck { target }
                if self.is_a_switch(target, recorded) =>
            {
                let step = self.step_doing("check", target, recorded);
                step.with("value", &self.switch(&label_of_field(target), key == "check"))
            }
            RecordedAction::Check { target }
            | RecordedAction::Uncheck { target }
            | RecordedAction::Click { target }
            | RecordedAction::DoubleClick { target }
            | RecordedAction::Hover { target } => self.step_on(target, recorded),
            RecordedAction::ScrollTo { target } => Entries::of(key, &self.target(target, recorded)),
            RecordedAction::Drag { target, to } => {
                let step = self.step_on(target, recorded);
                step.with("to", &self.target(to, recorded))
            }
            RecordedAction::Press { keys, on } => {
                self.keys_on(Entries::of(key, Value::literal(keys)), on.as_ref(), recorded)
            }
            RecordedAction::Type { text, on } => {
                let text = self.input(&on.as_ref().map(label_of_field).unwrap_or_default(), text, Origin::Typed);
                self.keys_on(Entries::of(key, &text), on.as_ref(), recorded)
            }
            RecordedAction::Go { direction } => Entries::of(key, Value::text(direction)),
            RecordedAction::Tab { tab } => Entries::of(key, self.tab(tab)),
            RecordedAction::Read { target, label, value } => {
                let source = match target {
                    Some(target) => Value::from(&self.target(target, recorded)),
                    None => Value::text("clipboard"),
                };
                let name = self.new_name(label);
                let mut step = Entries::of(key, source).with("into", Value::text(&name));
                // The colon of a label is no part of its words.
                let words = value.strip_suffix(':').filter(|words| has_a_word(words));
                step.set_if_given("matches", words.map(|_| Value::text("(.*):")));
                self.flow.add(&name, words.unwrap_or(value), Origin::Read);
                step
            }
            RecordedAction::Expect { target, value, checked } => {
                let mut condition = Entries::new();
                condition.set_if_given("visible", target.as_ref().map(|it| self.target(it, recorded)).as_ref());
                let value = value.as_ref().map(|value| self.declaring_secrets(self.flow.references.template(value)));
                condition.set_if_given(if target.is_some() { "value" } else { "text" }, value);
                condition.set_if_given("checked", *checked);
                Entries::of(key, condition)
            }
            RecordedAction::Todo { what } => Entries::of(key, Value::text(what)),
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

    /// Whether a box says yes or no to what its own label names. One that picks a record or an item is always ticked.
    fn is_a_switch(&self, target: &PlainTarget, of: &RecordedStep) -> bool {
        let has_value = target.words().any(|words| self.flow.references.template(words).is_templated());
        let picks = !of.choices.is_empty() || changed_record(of).is_some() || target.nth.is_some();
        self.makes_inputs && target.has_role(&["checkbox", "switch"]) && !picks && !has_value
    }

    /// The start of a step that works on an element: its id, and its action with the target.
    fn step_on(&mut self, recorded: &PlainTarget, of: &RecordedStep) -> Entries {
        self.step_doing(of.action.name(), recorded, of)
    }

    fn step_doing(&mut self, action: &str, recorded: &PlainTarget, of: &RecordedStep) -> Entries {
        let target = self.target(recorded, of);
        let own_words = [&target.name, &target.near, &target.text];
        let mut step = Entries::new();
        // A label that holds a value gives no id.
        if !own_words.into_iter().flatten().any(Template::is_templated)
            && let Some(id) = self.new_id(recorded.label())
        {
            step.set("id", Value::text(&id));
        }
        step.with(action, &target)
    }

    fn keys_on(&mut self, mut step: Entries, on: Option<&PlainTarget>, of: &RecordedStep) -> Entries {
        if let Some(on) = on {
            step.set("on", &self.target(on, of));
        }
        step
    }

    /// An id made from the label of a step's target.
    fn new_id(&mut self, label: &str) -> Option<String> {
        if !self.makes_inputs || label.is_empty() {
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

    /// A target of the step `of`.
    pub fn target(&mut self, recorded: &PlainTarget, of: &RecordedStep) -> Target {
        let template = |words: &str| {
            let is_chosen = of.choices.iter().any(|choice| choice.value == words);
            match self.name_of(words) {
                Some(name) if is_chosen => reference_to(name),
                _ if of.fixed.iter().any(|fixed| fixed == words) => References::default().template(words),
                _ => self.flow.references.template(words),
            }
        };
        let mut target = recorded.with_references(&template);
        if recorded.has_role(&FIELDS) {
            target.name = recorded.name.as_deref().map(Template::literal);
        }
        // A picture may be known by nothing but the title of its record, as in `[title="Apron"]`.
        if let Some((start, rest)) = recorded.css.as_ref().and_then(|css| css.split_once("=\""))
            && let Some((words, end)) = rest.split_once('"')
            && let Some(name) = self.name_of(words).filter(|_| of.choices.iter().any(|choice| choice.value == words))
        {
            let [start, end] = [start, end].map(Template::literal);
            target.css = Some(Template::parse(&format!("{start}=\"{}\"{end}", reference_to(name))));
        }
        for template in target.templates() {
            self.declare_secrets(template);
        }
        self.positions_in(&mut target);
        target
    }

    fn tab(&mut self, tab: &RecordedTab) -> Value {
        match tab {
            RecordedTab::New => Value::text("new"),
            RecordedTab::Close => Value::text("close"),
            RecordedTab::Url(part) => Entries::of("url", self.declaring_secrets(self.flow.url(part))).into(),
            RecordedTab::Title(part) => {
                Entries::of("title", self.declaring_secrets(self.flow.references.template(part))).into()
            }
        }
    }

    /// A command with references for the values in it. Where one could not stand safely, the values stay as typed.
    fn command(&self, command: &str) -> Template {
        let with_values = self.flow.references.command(command);
        let with_secrets_only = References::default().command(command);
        Command::checked(with_values)
            .or_else(|_| Command::checked(with_secrets_only))
            .unwrap_or_else(|_| Template::literal(command))
    }

    fn add_dialogs(&mut self, step: &mut Entries, answers: &[&DialogAnswer]) {
        let button = |answer: &&DialogAnswer| Value::text(if answer.accepted { "accept" } else { "dismiss" });
        match answers {
            [] => return,
            [only] => step.set("dialog", button(only)),
            several => step.set("dialog", Value::list(several.iter().map(button))),
        }
        let accepted = answers.iter().filter(|answer| answer.accepted);
        if let Some(text) = accepted.filter_map(|answer| answer.text.as_ref()).next() {
            step.set("answer", &self.input("answer", text, Origin::Typed));
        }
    }
}

fn add_mouse(step: &mut Entries, mouse: &RecordedMouse) {
    let place = |at: &[f64; 2]| Value::list(at.iter().map(|share| Value::text(&format!("{share}%"))));
    step.set_if_given("button", mouse.button.as_deref().map(Value::text));
    if !mouse.modifiers.is_empty() {
        step.set("modifiers", Value::list(mouse.modifiers.iter().map(|key| Value::text(key))));
    }
    step.set_if_given("hold", mouse.hold.map(|time| Value::text(&format!("{time}ms"))));
    step.set_if_given("at", mouse.at.as_ref().map(place));
    step.set_if_given("to_at", mouse.to_at.as_ref().map(place));
}

/// What the input of a field is named after: its label, or else the last word of its markup.
fn label_of_field(field: &PlainTarget) -> String {
    if field.label().contains(char::is_alphabetic) {
        return field.label().into();
    }
    if field.has_role(&["searchbox"]) {
        return "search".into();
    }
    let css = field.css.as_deref().filter(|css| css.contains(['#', '=']));
    let markup = field.test_id.as_deref().or(css).unwrap_or_default();
    markup.split(|c: char| !c.is_alphabetic()).rfind(|word| !word.is_empty()).unwrap_or_default().into()
}

/// The record that a step changes, such as Ann's row for her Delete button, where the recorder did not name a choice.
fn changed_record(step: &RecordedStep) -> Option<Choice> {
    let control = step.action.target().filter(|control| control.has_role(&RECORD_CONTROLS))?;
    let around = control.within.as_deref().filter(|around| around.role.is_none() || around.has_role(&RECORD_ROLES))?;
    Some(Choice::new("row".into(), around.text.clone()?))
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
