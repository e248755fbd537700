use super::{Deed, Draft, DraftInput, DraftStep, Event, Proposal, References, Spot, Trajectory, input_name, outcome};
use crate::shell::Command;
use crate::skill::toml_string;
use crate::source::Source;
use crate::teach::redaction::MARKER;
use crate::{Diagnostic, Skill, Template, risk};

/// The roles whose name is a label, and never one of the values.
const FIELDS: [&str; 5] = ["textbox", "searchbox", "spinbutton", "combobox", "listbox"];

/// What a trajectory compiles to.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The skill; its `Display` is the file.
    pub draft: Draft,
    /// The ground truth that the watched files suggest.
    pub truth: Proposal,
}

#[derive(Default)]
struct Compiler {
    draft: Draft,
    references: References,
    ids: Vec<String>,
    /// Whether values are written as they are, and make no inputs.
    literal: bool,
}

/// Compiles a demonstration. The result is checked to load.
pub fn compile(trajectory: &Trajectory) -> Result<Compiled, Diagnostic> {
    if trajectory.events.is_empty() {
        return Err(Diagnostic::new("the demonstration has no steps"));
    }
    let mut compiler =
        Compiler { draft: Draft { id: trajectory.id.clone(), ..Draft::default() }, ..Compiler::default() };
    let (mut success, mut on_page) = (None, false);
    for event in &trajectory.events {
        let mut step = compiler.step(event);
        let commits = matches!(
            event.deed,
            Deed::Click { .. } | Deed::DoubleClick { .. } | Deed::Press { .. } | Deed::Drag { .. }
        );
        let then = outcome::then(&event.appeared, &compiler.references);
        step.extend(then.iter().filter(|_| commits).map(|then| ("then", format!("{{ {then} }}"))));
        match &event.deed {
            Deed::Run { .. } => {}
            Deed::Wait { condition } if !condition.contains("visible") => success = Some(condition.clone()),
            Deed::Goto { .. } => success = None,
            // What an earlier action showed counts only while it is still there.
            _ => {
                success = then
                    .or(success.filter(|old: &String| trajectory.end.lines.iter().any(|line| old.contains(&line.text))))
            }
        }
        on_page |= !matches!(event.deed, Deed::Run { .. });
        compiler.draft.steps.push(step);
    }
    let Compiler { mut draft, references, .. } = compiler;
    if on_page && success.is_none() {
        draft.notes.push(
            "The last action showed nothing new, so [success] is weak: say there what success looks like.".into(),
        );
    }
    draft.success = success.or_else(|| on_page.then(|| outcome::at_rest(&trajectory.end, &references)));
    Skill::parse(&Source::new(format!("{}.skill.toml", draft.id), &draft.to_string()))?;
    let downloads = trajectory
        .events
        .iter()
        .filter_map(|event| event.download.clone())
        .map(|file| super::Trace::Written { file, new: true });
    let traces: Vec<_> = trajectory.traces.iter().flatten().cloned().chain(downloads).collect();
    Ok(Compiled { truth: super::propose(&traces, &references), draft })
}

/// One step with its values as they are.
pub fn write_step(event: &Event) -> DraftStep {
    Compiler { literal: true, ..Compiler::default() }.step(event)
}

impl Compiler {
    fn step(&mut self, event: &Event) -> DraftStep {
        let (action, spot) = event.deed.parts();
        let target = spot.map(|spot| self.target(spot));
        let mut step: DraftStep = spot
            .filter(|_| action != "press")
            .and_then(|spot| self.id(spot))
            .map(|id| ("id", id))
            .into_iter()
            .collect();
        step.extend(target.clone().filter(|_| action != "press").map(|target| (action, target)));
        match &event.deed {
            Deed::Goto { url } => step.push((action, self.written(self.references.url(url)))),
            Deed::Fill { target, value } => step.push(("value", self.input(target.label(), value))),
            // A choice that deletes or pays is what the skill does, not one of its values.
            Deed::Select { values, .. } if values.len() == 1 && risk::red_line(&values[0]).is_some() => {
                step.push(("value", toml_string(&Template::literal(&values[0]).to_string())));
            }
            Deed::Select { target, values } => step.push(("value", self.inputs(target.label(), values))),
            Deed::Upload { target, files } => step.push(("file", self.inputs(target.label(), files))),
            Deed::Press { keys, .. } => {
                step.extend([(action, toml_string(keys))].into_iter().chain(target.map(|on| ("on", on))))
            }
            Deed::Drag { to, .. } => step.push(("to", self.target(to))),
            Deed::Wait { condition } => step.push((action, format!("{{ {condition} }}"))),
            Deed::Run { command, exit, .. } => {
                // Where a reference could not stand safely, the value stays as it was typed.
                let forms = [self.references.command(command), References::default().command(command)];
                let safe = forms.into_iter().find_map(|form| Command::checked(form).ok());
                step.push((action, self.written(safe.unwrap_or_else(|| Template::literal(command)))));
                step.extend((*exit != 0).then(|| ("exit", exit.to_string())));
            }
            _ => {}
        }
        if let Some(dialog) = &event.dialog {
            step.push(("dialog", toml_string(if dialog.accepted { "accept" } else { "dismiss" })));
            step.extend(
                dialog.text.as_ref().filter(|_| dialog.accepted).map(|text| ("answer", self.input("answer", text))),
            );
        }
        step.extend(event.download.as_ref().map(|name| ("download", self.written(self.references.template(name)))));
        let risky = match &event.deed {
            Deed::Run { command, .. } => risk::of_command(command),
            Deed::Click { target } | Deed::DoubleClick { target } => risk::of_label(target.label()),
            Deed::Select { values, .. } => risk::of_label(&values.join(" ")),
            _ => None,
        };
        self.draft.risks.extend(risky.map(|risk| {
            format!("step {} {risk}: {}", self.draft.steps.len() + 1, event.deed).replace(" (exit 0)", "")
        }));
        step
    }

    /// A template as TOML, with an input declared for each secret in it.
    fn written(&mut self, template: Template) -> String {
        for name in template.names() {
            if !self.draft.inputs.iter().any(|input| input.name == name) {
                self.draft.inputs.push(DraftInput { name: name.into(), default: None, secret: true });
            }
        }
        toml_string(&template.to_string())
    }

    fn target(&mut self, spot: &Spot) -> String {
        let mut target = spot.target(&|text| self.references.template(text));
        if spot.role.as_deref().is_some_and(|role| FIELDS.contains(&role)) {
            target.name = spot.name.as_deref().map(Template::literal);
        }
        // The record that a step picks out is what another replay is most likely to want otherwise.
        let record = target.within.as_mut().filter(|scope| {
            !self.literal
                && scope.role.as_ref().is_none_or(|role| ["row", "listitem"].contains(&role.to_string().as_str()))
        });
        let changes_it = matches!(spot.role.as_deref(), Some("checkbox" | "radio" | "button"));
        if let Some((scope, text)) = record
            .zip(spot.within.as_ref().and_then(|scope| scope.text.as_ref()))
            .filter(|(scope, _)| changes_it && !scope.text.as_ref().is_some_and(Template::is_templated))
        {
            scope.text = Some(Template::parse(self.input("row", text).trim_matches('"')));
        }
        target.templates().into_iter().for_each(|template| drop(self.written(template.clone())));
        target.to_string()
    }

    fn id(&mut self, spot: &Spot) -> Option<String> {
        let label =
            Some(spot.label()).filter(|label| !label.is_empty() && !self.references.template(label).is_templated())?;
        let id = input_name(label, |id| self.ids.iter().any(|taken| taken == id));
        self.ids.push(id.clone());
        Some(toml_string(&id.replace('_', "-")))
            .filter(|_| !self.literal && !id.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// The reference for a value that was typed or chosen in the field with that label.
    fn input(&mut self, label: &str, value: &str) -> String {
        if self.literal || value.is_empty() {
            return toml_string(&Template::literal(value).to_string());
        }
        if MARKER.is_match(value) {
            return self.written(References::default().template(value));
        }
        let repeats =
            ["confirm", "repeat", "again", "retype", "verify"].iter().any(|word| label.to_lowercase().contains(word));
        let first = input_name(label, |_| false);
        let same = self
            .draft
            .inputs
            .iter()
            .find(|input| input.default.as_deref() == Some(value) && (repeats || input.name == first));
        let name = same.map(|input| input.name.clone()).unwrap_or_else(|| {
            let name = input_name(label, |name| self.draft.inputs.iter().any(|input| input.name == name));
            self.draft.inputs.push(DraftInput { name: name.clone(), default: Some(value.into()), secret: false });
            self.references.add(&name, value);
            name
        });
        format!("\"{{{{{name}}}}}\"")
    }

    fn inputs(&mut self, label: &str, values: &[String]) -> String {
        let written: Vec<String> = values.iter().map(|value| self.input(label, value)).collect();
        if let [only] = &written[..] { only.clone() } else { format!("[{}]", written.join(", ")) }
    }
}
