//! What else could be written where a step has failed, the likeliest first. Only a replay says whether it is right.

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::DEFAULT_VIEWPORT;

use super::Rehearsal;
use super::trial::{Miss, MissKind, Script, Trial};
use crate::session::{Aim, Change, Mend, PlannedStep, Reading};
use crate::stable_text::is_volatile;
use crate::trajectory::{RecordedAction, RecordedStep};

/// How far up from a missing element its surroundings are looked for.
const MAX_DEPTH: usize = 4;
/// The most of the recorded targets that are tried for one step.
const MAX_TARGETS: usize = 3;
/// How many steps ahead of a failure are read in other ways.
const MAX_EARLIER: usize = 3;
const READINGS: [Reading; 5] = [Reading::Held, Reading::Typed, Reading::Kept, Reading::Keys, Reading::Apart];

/// One or more mends that are tried together.
pub(super) type Candidate = Vec<Mend>;

fn change(step: &PlannedStep, change: Change) -> Candidate {
    vec![Mend::Change(step.key, change)]
}

fn first_doing(step: &PlannedStep, action: RecordedAction, aim: Aim) -> Candidate {
    change(step, Change::Prepare(Box::new(RecordedStep { choices: aim.choices, ..action.into() })))
}

/// Each other way to read a step's gestures. Most change nothing, and are not tried.
fn readings_of(step: &PlannedStep) -> Vec<Candidate> {
    let mut all = Vec::new();
    for reading in READINGS {
        all.push(vec![Mend::Read(step.entries.clone(), reading)]);
    }
    all.push([Reading::Apart, Reading::Kept].map(|reading| Mend::Read(step.entries.clone(), reading)).into());
    all
}

/// The other targets that were recorded for a step. One that picks no record, or another, would mean something else.
pub(super) fn other_targets(step: &PlannedStep) -> Vec<Candidate> {
    let keeps_choices =
        |aim: &&Aim| step.step.choices.iter().all(|own| aim.choices.iter().any(|it| it.value == own.value));
    let mut aims: Vec<&Aim> = step.facts.other_aims.iter().filter(keeps_choices).collect();
    // The same words in another scope would be missing too. Other words say more than markup does.
    let own_words = step.step.action.target().map(|target| target.label());
    aims.sort_by_key(|aim| (Some(aim.target.label()) == own_words, aim.target.label().is_empty()));
    aims.into_iter().take(MAX_TARGETS).map(|aim| change(step, Change::Target(Box::new(aim.clone())))).collect()
}

/// Counting on other text of the page than the one that did not come.
pub(super) fn other_conditions(script: &Script, miss: &Miss, at: usize) -> Vec<Candidate> {
    let steps = &script.plan.steps;
    let not_shown = |step: &PlannedStep| -> Candidate {
        miss.awaited.iter().map(|text| Mend::Change(step.key, Change::NotShown(text.clone()))).collect()
    };
    if miss.kind == MissKind::Success {
        // It may have come of an earlier step, which keeps what it has proved.
        let shows = |step: &&PlannedStep| step.step.shows_any(&miss.awaited);
        return steps
            .iter()
            .rfind(shows)
            .into_iter()
            .flat_map(|step| [not_shown(step), change(step, Change::NothingShown)])
            .collect();
    }
    vec![not_shown(&steps[at]), change(&steps[at], Change::NothingShown)]
}

impl Rehearsal<'_> {
    /// The page has to be as the trial has left it.
    pub(super) fn candidates(
        &mut self,
        script: &Script,
        trial: &Trial,
        miss: &Miss,
    ) -> Result<Vec<Candidate>, Trouble> {
        let Some(at) = miss.step else { return Ok(Vec::new()) };
        let steps = &script.plan.steps;
        let step = &steps[at];
        let earlier = || steps[..at].iter().rev().filter(|step| !step.key.prepares).take(MAX_EARLIER);
        let mut all = Vec::new();
        if step.key.prepares || matches!(step.step.action, RecordedAction::Hover { .. } | RecordedAction::Go { .. }) {
            all.push(change(step, Change::LeaveOut));
        }
        match miss.kind {
            MissKind::Target => {
                // In another window a page may have another layout, and so other controls.
                let own_size = step
                    .viewport
                    .filter(|_| self.stage.settings.viewport.is_none() && self.stage.settings.device.is_none());
                all.extend(
                    own_size
                        .filter(|size| size.0 != DEFAULT_VIEWPORT.0)
                        .map(|size| change(step, Change::Viewport(size))),
                );
                all.extend(self.for_target(step)?);
                all.extend(readings_of(step));
                all.extend(earlier().take(1).flat_map(readings_of));
                all.extend(earlier().take(1).filter_map(|before| wait_for_what_came(before, step)));
                if step.step.sends.is_empty() && matches!(step.step.action, RecordedAction::Click { .. }) {
                    all.push(change(step, Change::Optional));
                }
            }
            MissKind::Action => {
                all.extend(readings_of(step));
                all.extend(earlier().take(1).flat_map(readings_of));
                all.push(change(step, Change::Silent));
                all.push(change(step, Change::LeaveOut));
            }
            MissKind::Request => {
                all.extend(sender_in(trial, script, at).map(|heir| change(step, Change::SendsMoved(Some(heir.key)))));
                all.extend(readings_of(step));
                all.extend(givers_of(&step.step.sends.values, &steps[..at]).flat_map(readings_of));
                all.push(change(step, Change::SendsMoved(None)));
            }
            MissKind::Then | MissKind::Success => {
                all.push(vec![Mend::Read(step.entries.clone(), Reading::Held)]);
                all.extend(other_conditions(script, miss, at));
                all.extend(earlier().take(1).flat_map(readings_of));
            }
            MissKind::Write => {
                all.extend(givers_of(miss.unwritten.as_slice(), &steps[..=at]).flat_map(readings_of));
                all.extend(readings_of(step));
                all.extend(earlier().flat_map(readings_of));
            }
        }
        Ok(all)
    }

    /// The page is built as it was, so the element is where it was. But no pointer has come near it yet.
    fn for_target(&mut self, step: &PlannedStep) -> Result<Vec<Candidate>, Trouble> {
        let path = &step.facts.path;
        let mut own = None;
        let mut around = Vec::new();
        for depth in 0..path.len().saturating_sub(2).min(MAX_DEPTH + 1) {
            let seen = self.stage.computer.page.recording()?.find(&path[..path.len() - depth])?;
            let Some((element, aim)) = seen.and_then(|seen| self.session.aim_at(seen, &step.facts)) else { continue };
            // A tooltip may have been all of its name. Then only what it sends can show that it is the same.
            let is_same =
                element.role == step.facts.role && (step.facts.may_be(&element) || !step.step.sends.is_empty());
            if depth == 0 && is_same {
                own = Some(aim);
            } else if depth > 0 && !around.contains(&aim) {
                around.push(aim);
            }
        }
        let mut all = Vec::new();
        all.extend(own.map(|aim| change(step, Change::Target(Box::new(aim)))));
        if let Some(aim) = self.session.scrolled_past(step) {
            all.push(first_doing(step, RecordedAction::ScrollTo { target: aim.target.clone() }, aim));
        }
        // A record is pointed at by its own words, and so follows its input.
        let record = step.step.action.target().and_then(|target| target.within.as_deref());
        let record = record.map(|record| Aim { target: record.clone(), choices: step.step.choices.clone() });
        for aim in record.into_iter().chain(around.first().cloned()) {
            all.push(first_doing(step, RecordedAction::Hover { target: aim.target.clone() }, aim));
        }
        if let Some(target) = step.step.action.target().cloned() {
            let aim = Aim { target: target.clone(), choices: step.step.choices.clone() };
            all.push(first_doing(step, RecordedAction::ScrollTo { target }, aim));
        }
        all.extend(other_targets(step));
        // What was only a passing part, as a spinner or the hint in a drop zone is, stands for what it is in.
        let picks_the_same = |aim: &Aim| aim.choices.len() >= step.step.choices.len();
        all.extend(
            around.into_iter().filter(picks_the_same).take(2).map(|aim| change(step, Change::Target(Box::new(aim)))),
        );
        Ok(all)
    }
}

/// The steps that gave any of these values, the latest first.
fn givers_of<'a>(values: &'a [String], steps: &'a [PlannedStep]) -> impl Iterator<Item = &'a PlannedStep> {
    let gives =
        |step: &&PlannedStep| step.step.action.values().iter().any(|own| values.iter().any(|it| it.contains(own)));
    steps.iter().rev().filter(gives)
}

/// The earlier step during which a replay has sent what the step `at` was to send.
fn sender_in<'a>(trial: &Trial, script: &'a Script, at: usize) -> Option<&'a PlannedStep> {
    let step = &script.plan.steps[at];
    let values = &step.step.sends.values;
    if values.is_empty() {
        return None;
    }
    let routes: Vec<String> = step.sent.iter().map(|request| request.route()).collect();
    let (sender, _) = trial.sent.iter().rfind(|(sender, request)| {
        let has_values = values.iter().all(|value| request.carries(value));
        sender.is_some_and(|sender| sender < at) && has_values && routes.contains(&request.route())
    })?;
    script.plan.steps.get((*sender)?)
}

/// Waiting for a text that the teacher saw come of the step before.
fn wait_for_what_came(before: &PlannedStep, step: &PlannedStep) -> Option<Candidate> {
    let line = before.step.appeared.lines.iter().find(|line| !line.text.split(' ').any(is_volatile))?;
    let wait = RecordedAction::Expect { target: None, value: Some(line.text.clone()), checked: None };
    Some(change(step, Change::Prepare(Box::new(wait.into()))))
}
