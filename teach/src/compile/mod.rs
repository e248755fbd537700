//! The compiler: from a trajectory to a skill and its suite.
//!
//! `steps` writes each recorded step, and makes inputs of the values that were typed. `outcome` says what shows that
//! a step, and the whole task, has worked. `suite` writes the suite.

mod outcome;
mod steps;
mod suite;

pub(crate) use steps::literal_step;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::Entries;
use teachreplay_engine::teach::{Screen, Trace};

use crate::draft::SkillDraft;
use crate::trajectory::{RecordedAction, Trajectory};
use crate::truth::{ProposedTruth, propose_truth};
use steps::StepWriter;

const WEAK_SUCCESS: &str =
    "The last action showed nothing new, so [success] is weak: say there what success looks like.";

/// What a trajectory compiles to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The skill.
    pub skill: SkillDraft,
    /// The ground truth that the watched files and the downloads suggest.
    pub truth: ProposedTruth,
}

/// Compiles a demonstration. The skill is checked to load.
pub fn compile(trajectory: &Trajectory) -> Result<Compiled, Diagnostic> {
    if trajectory.steps.is_empty() {
        return Err(Diagnostic::new("the demonstration has no steps"));
    }
    let mut writer = StepWriter::new(&trajectory.id);
    let mut success = None;
    for recorded in &trajectory.steps {
        let mut step = writer.write(recorded)?;
        let shown = outcome::shown_by(&recorded.appeared, &writer.references);
        if takes_then(&recorded.action) {
            step.set_if_given("then", shown.clone());
        }
        writer.skill.steps.push(step);
        success = success_after(&recorded.action, shown, success, &trajectory.end)?;
    }

    let StepWriter { mut skill, references, .. } = writer;
    let uses_page = trajectory.steps.iter().any(|step| !matches!(step.action, RecordedAction::Run { .. }));
    if uses_page && success.is_none() {
        skill.notes.push(WEAK_SUCCESS.into());
        success = Some(outcome::at_rest(&trajectory.end, &references));
    }
    skill.success = success;
    skill.document().load(format!("{}.skill.toml", skill.id))?;

    let truth = propose_truth(&left_on_the_machine(trajectory), &references);
    Ok(Compiled { skill, truth })
}

/// Whether only the page's answer can show that this action has worked. A field shows by itself that it was filled.
fn takes_then(action: &RecordedAction) -> bool {
    matches!(
        action,
        RecordedAction::Click { .. }
            | RecordedAction::DoubleClick { .. }
            | RecordedAction::Press { .. }
            | RecordedAction::Drag { .. }
    )
}

/// What `[success]` would be if `action` were the last. It made `shown` appear; `earlier` was the answer before it.
fn success_after(
    action: &RecordedAction,
    shown: Option<Entries>,
    earlier: Option<Entries>,
    end: &Screen,
) -> Result<Option<Entries>, Diagnostic> {
    match action {
        RecordedAction::Run { .. } => return Ok(earlier),
        RecordedAction::Goto { .. } => return Ok(None),
        RecordedAction::Wait { condition } => {
            // That an element is there says little of the task; a text, or that something is gone, does.
            let condition = condition.entries()?;
            if !condition.has("visible") {
                return Ok(Some(condition));
            }
        }
        _ => {}
    }
    if shown.is_some() {
        return Ok(shown);
    }
    Ok(earlier.filter(|condition| outcome::is_still_shown(condition, end)))
}

/// What changed in the watched files, and the files that were downloaded.
fn left_on_the_machine(trajectory: &Trajectory) -> Vec<Trace> {
    let mut traces = trajectory.traces.clone().unwrap_or_default();
    for step in &trajectory.steps {
        if let Some(file) = &step.download {
            traces.push(Trace::Written { file: file.clone(), new: true });
        }
    }
    traces
}
