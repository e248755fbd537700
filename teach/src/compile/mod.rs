//! The compiler: from a trajectory to a skill and its suite.
//!
//! `steps` writes each recorded step, and `groups` those that were done in rounds. `inputs` makes inputs of the values that were typed and chosen, and `flow` says
//! where those come again. `outcome` says what shows that a step, and the whole task, has worked. `suite` writes the
//! suite.

mod flow;
mod groups;
mod inputs;
mod new_ids;
mod outcome;
mod steps;
mod suite;

pub(crate) use flow::{Flow, Given, Origin};
pub(crate) use inputs::reference_to;
pub(crate) use new_ids::ids_in;
pub(crate) use outcome::{FEW_LINES, stable_path};
pub(crate) use steps::literal_step;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::{Entries, Value};

use crate::changes::{Changes, Reader};
use crate::draft::SkillDraft;
use crate::redaction;
use crate::trajectory::{RecordedAction, RecordedStep, Screen, Trajectory};
use crate::truth::{ProposedCheck, ProposedTruth, Task, propose_truth};
use steps::StepWriter;

pub(crate) const WEAK_SUCCESS: &str =
    "The last action showed nothing new, so [success] is weak: say there what success looks like.";

/// What a trajectory compiles to.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The skill.
    pub skill: SkillDraft,
    /// The ground truth that the watched files and the downloads suggest.
    pub truth: ProposedTruth,
    /// For each step of the trajectory, its number in the skill's file.
    pub step_numbers: Vec<usize>,
    /// What no step expresses, each with the number of its `todo`. The skill loads only if there is none.
    pub todos: Vec<String>,
    /// Each value that was typed, chosen or read, with the place in the trajectory of the step that gave it.
    pub(crate) given: Vec<(Given, usize)>,
    /// Whether its `[success]` would hold without the task, too.
    pub is_success_weak: bool,
    /// The names of the inputs that were typed.
    typed: Vec<String>,
    /// Whether anything was watched.
    was_watched: bool,
    /// Whether each case can be given the data that the task began with.
    can_reset: bool,
}

/// Compiles a demonstration. What it adds to the skill is checked to load.
pub fn compile(trajectory: &Trajectory) -> Result<Compiled, Diagnostic> {
    let steps = &trajectory.steps;
    if steps.is_empty() {
        return Err(Diagnostic::new("the demonstration has no steps"));
    }
    let mut writer = StepWriter::new(&trajectory.id);
    writer.continue_skill(trajectory)?;
    let items = groups::items_in(steps);
    for choice in trajectory.inputs.iter().filter(|choice| !items.contains(&choice.value)) {
        writer.add_choice(choice);
    }
    let mut success = None;
    let mut step_numbers = Vec::new();
    let mut todos = Vec::new();
    let mut given_at = vec![0; writer.flow.given.len()];
    writer.skill.viewport = trajectory.viewport;
    for (at, recorded) in steps.iter().enumerate() {
        let number = writer.skill.step_count() + 1;
        if at < step_numbers.len() {
            continue;
        }
        if let Some(group) = recorded.group.filter(|group| group.fits(&steps[at..])) {
            let step = writer.write_group(group, &steps[at..])?;
            step_numbers.resize(at + group.length(), number);
            success = success_after(&steps[step_numbers.len() - 1], &step, None, &trajectory.end, &writer.flow);
            writer.skill.steps.push(step);
            given_at.resize(writer.flow.given.len(), at);
            continue;
        }
        step_numbers.push(number);
        if let Some(target) = recorded.action.target().filter(|_| recorded.is_popup) {
            writer.skill.whenever.push(Entries::of("click", &target.literal()));
            continue;
        }
        if let Some(what) = writer.todo_for(recorded, &steps[..at]) {
            todos.push(format!("step {number}: {what}"));
            writer.skill.steps.push(Entries::of("todo", Value::text(&what)));
            continue;
        }
        let typed = if is_user_name(&steps[at..]) { Origin::UserName } else { Origin::Typed };
        // A record may be picked by a link that only a later step shows to be its name.
        for choice in steps[at + 1..].iter().flat_map(|later| &later.choices) {
            if recorded.action.target().is_some_and(|it| it.label() == choice.value && !it.has_role(&["button"])) {
                writer.add_choice(choice);
            }
        }
        if recorded.action.values().len() > 1 {
            writer.later_texts = steps[at..].iter().flat_map(texts_beside_the_page).collect();
        }
        let mut step = writer.write(recorded, typed)?;
        success = success_after(recorded, &step, success, &trajectory.end, &writer.flow);
        if !outcome::races_an_autosave(steps, at) {
            add_effect(&mut step, recorded, &writer.flow);
        }
        writer.add_sends(&mut step, &recorded.sends);
        writer.skill.steps.push(step);
        if let RecordedAction::Goto { url } = &recorded.action {
            writer.flow.visit(url);
        }
        writer.flow.visit(&recorded.appeared.url);
        let reads = writer.read_new_ids(recorded, &steps[at + 1..]);
        writer.skill.steps.extend(reads);
        given_at.resize(writer.flow.given.len(), at);
    }

    let StepWriter { mut skill, flow, .. } = writer;
    let only_runs = steps.iter().all(|step| matches!(step.action, RecordedAction::Run { .. }));
    success = success.or_else(|| outcome::password_field_gone(steps));
    let is_success_weak = success.is_none() && (!only_runs || trajectory.after.is_some() || trajectory.kept.is_some());
    if is_success_weak {
        skill.notes.push(WEAK_SUCCESS.into());
        success = Some(outcome::at_rest(&trajectory.end, &flow));
    }
    skill.success = success;
    skill.check_own_steps()?;

    let changes = changes_of(trajectory, &flow);
    let was_watched = changes.is_some();
    let changes = changes.unwrap_or_default();
    let can_reset = suite::can_reset(trajectory, &changes);
    let has_drag = steps.iter().any(|step| matches!(step.action, RecordedAction::Drag { .. }));
    let mut truth =
        propose_truth(&changes, &Task { flow: &flow, inputs: skill.defaults(), is_reset: can_reset, has_drag });
    add_downloads(&mut truth, trajectory, &flow);
    let typed = flow.given.iter().filter(|given| given.origin == Origin::Typed).map(|it| it.name.clone()).collect();
    let given = flow.given.iter().cloned().zip(given_at).collect();
    Ok(Compiled { skill, truth, step_numbers, todos, given, is_success_weak, typed, was_watched, can_reset })
}

/// A step's command or address, and the name of its download.
fn texts_beside_the_page(step: &RecordedStep) -> impl Iterator<Item = String> {
    let own = match &step.action {
        RecordedAction::Run { command: text, .. } | RecordedAction::Goto { url: text } => Some(text),
        _ => None,
    };
    own.into_iter().chain(&step.download).cloned()
}

impl StepWriter {
    /// Begins with what was replayed before the teacher took over.
    fn continue_skill(&mut self, trajectory: &Trajectory) -> Result<(), Diagnostic> {
        if let Some(kept) = &trajectory.kept {
            self.skill.keep(kept)?;
            self.ids = self.skill.kept_ids().iter().map(|id| id.replace('-', "_")).collect();
            for (name, default) in self.skill.kept_defaults() {
                self.flow.add(&name, &default, Origin::Typed);
            }
        }
        if let Some(path) = &trajectory.after {
            self.skill.steps.push(Entries::of("use", Value::text(path)));
        }
        Ok(())
    }

    /// What is left to do in place of a step, if it cannot be replayed.
    fn todo_for(&self, step: &RecordedStep, earlier: &[RecordedStep]) -> Option<String> {
        let answers = step.dialog.iter().chain(&step.more_dialogs);
        let mut texts: Vec<&String> = answers.filter_map(|answer| answer.text.as_ref()).collect();
        texts.dedup();
        match &step.action {
            RecordedAction::Todo { what } => Some(what.clone()),
            action if texts.len() > 1 => Some(format!("{action}, and gave its prompts different answers")),
            RecordedAction::Goto { url } => self.frozen_id(url, earlier),
            _ => None,
        }
    }
}

/// Whether the first of `steps` fills the field right before a password.
fn is_user_name(steps: &[RecordedStep]) -> bool {
    let next =
        steps[1..].iter().find(|step| !matches!(&step.action, RecordedAction::Press { keys, .. } if keys == "Tab"));
    matches!(next.map(|step| &step.action), Some(RecordedAction::Fill { value, .. }) if redaction::has_marker(value))
}

/// Says how a replay knows that a step has worked, where only the page's answer can show that. A field shows by itself
/// that it was filled.
fn add_effect(step: &mut Entries, recorded: &RecordedStep, flow: &Flow) {
    let appeared = match recorded.action {
        RecordedAction::Click { .. }
        | RecordedAction::DoubleClick { .. }
        | RecordedAction::Press { .. }
        | RecordedAction::Type { .. }
        | RecordedAction::Drag { .. } => recorded.appeared.clone(),
        RecordedAction::Go { .. } => Screen { url: recorded.appeared.url.clone(), lines: Vec::new() },
        _ => return,
    };
    match outcome::then_for(&appeared, flow) {
        _ if recorded.silent => step.set("effect", Value::text("none")),
        Some(then) => step.set("then", then),
        None => {}
    }
}

/// What `[success]` would be if `recorded`, which is written as `step`, were the last. `earlier` was that before it.
fn success_after(
    recorded: &RecordedStep,
    step: &Entries,
    earlier: Option<Entries>,
    end: &Screen,
    flow: &Flow,
) -> Option<Entries> {
    match &recorded.action {
        RecordedAction::Run { .. } | RecordedAction::Read { .. } => return earlier,
        RecordedAction::Goto { .. } => return None,
        RecordedAction::Wait { .. } | RecordedAction::Expect { .. } => {
            // That another recorder waited for an element says little of the task; a text, or that it is gone, does.
            let is_teachers = matches!(recorded.action, RecordedAction::Expect { .. });
            let condition = step.get("wait").and_then(Value::into_entries);
            if let Some(condition) = condition.filter(|condition| is_teachers || !condition.has("visible")) {
                return Some(condition);
            }
        }
        _ => {}
    }
    let is_an_item = |words: &String| flow.lists().values().any(|items| items.contains(&words));
    let gone = recorded
        .gone
        .iter()
        .find(|words| !is_an_item(words))
        .map(|words| Entries::of("no_text", &flow.references.template(words)));
    // What was shown before the task's last write says nothing of that.
    let earlier = earlier.filter(|it| recorded.sends.is_empty() && outcome::is_still_shown(it, end));
    outcome::success_for(&recorded.appeared, gone, flow).or(earlier)
}

/// What changed in the files and databases that were watched, if any were.
fn changes_of(trajectory: &Trajectory, flow: &Flow) -> Option<Changes> {
    let Some(traces) = &trajectory.traces else { return trajectory.changes.clone() };
    let values: Vec<String> = flow.single_values().map(|given| given.value.clone()).collect();
    Some(Reader::new(&values, 0).changes_in_traces(traces))
}

/// Requires each file that was downloaded, unless it is named like `report-17.pdf` and will have another name next time.
fn add_downloads(truth: &mut ProposedTruth, trajectory: &Trajectory, flow: &Flow) {
    for file in trajectory.steps.iter().filter_map(|step| step.download.as_ref()) {
        let file = flow.references.template(file);
        let own_name = file.render(&teachreplay_engine::Values::new());
        let digits = own_name.split('.').next().unwrap_or_default().matches(char::is_numeric).count();
        if digits <= 1 && !redaction::has_marker(&own_name) && !truth.created.contains(&file.to_string()) {
            truth.checks.push(ProposedCheck::of_download(&file));
            truth.created.push(file.to_string());
        }
    }
}
