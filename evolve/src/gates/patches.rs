//! What patches must pass before they may run at all.

use std::fmt;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::Kind;
use teachreplay_engine::model::{Condition, Step, Target};
use teachreplay_engine::names::has_words;
use teachreplay_engine::risk::RedLine;
use teachreplay_engine::risk::declines;
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_reports::Truth;

use crate::facts::case::CaseRun;
use crate::facts::fingerprint::Fingerprints;
use crate::facts::page::TrialPage;
use crate::facts::steps::{anchors_of, label, references_in};
use crate::facts::words::Words;
use crate::gates::red_lines::{RedLines, Taught, is_list};
use crate::patches::candidate::{Version, presses, sets_a_field};
use crate::patches::{Patch, Patches, Which};

/// The actions that set nothing off, whatever their target is called.
const SAFE_ACTIONS: [&str; 4] = ["fill", "read", "hover", "scroll_to"];

/// Why a patch may not run.
#[derive(Debug)]
pub(crate) enum Refusal {
    RedLine(RedLine),
    /// Its target has no name, and is on no page that was seen.
    UnknownControl,
    /// The step lacks the reference to this name, which it had.
    LostReference(String),
    /// The step of a skill that deletes or pays is no longer confined to the record that shows this.
    LostRecord(String),
    /// Its target spells out the value of this input.
    FrozenValue(String),
    /// It removes a step that sets what no other step does.
    LostValue,
    /// It rewords a condition, and truth does not show that the action has worked.
    RewordedWithoutTruth,
    /// The new condition holds ahead of its action.
    HoldsBefore,
    /// It changes a `sends`, and the case has no truth.
    SendsWithoutTruth,
    /// It follows a link to this route on an app that is not reset, and nothing shows that the link only reads.
    UnknownLink(String),
    /// It cannot be applied, or the skill does not load with it.
    Invalid(Diagnostic),
    ChangesNothing,
    TooLarge {
        lines: usize,
        budget: usize,
    },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RedLine(line) => line.fmt(f),
            Self::UnknownControl => f.write_str("red line: with no name, nothing tells what that target does"),
            Self::LostReference(name) => write!(f, "the step would no longer depend on {{{{{name}}}}}"),
            Self::LostRecord(text) => write!(f, "red line: the step would no longer keep to the record {text:?}"),
            Self::FrozenValue(name) => write!(f, "the target spells out the value of {{{{{name}}}}}"),
            Self::LostValue => f.write_str("no other step sets what that one does, so the task would lose a part"),
            Self::RewordedWithoutTruth => {
                f.write_str("a condition is reworded only where truth shows that the task is done")
            }
            Self::HoldsBefore => f.write_str("the new condition holds before the action, so it would verify nothing"),
            Self::SendsWithoutTruth => f.write_str("a `sends` is changed only where truth shows that the task is done"),
            Self::UnknownLink(route) => write!(
                f,
                "held back {route}: the app is not reset, and a link may write. If the guess is right, give it to --patch"
            ),
            Self::Invalid(error) => f.write_str(&error.message),
            Self::ChangesNothing => f.write_str("it changes nothing"),
            Self::TooLarge { lines, budget } => write!(f, "it changes {lines} lines, and the budget is {budget}"),
        }
    }
}

impl From<RedLine> for Refusal {
    fn from(line: RedLine) -> Self {
        Self::RedLine(line)
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::Invalid(error)
    }
}

/// The gates for patches that are made for the sake of one red case.
pub(crate) struct Gates<'a> {
    pub red_lines: &'a RedLines,
    pub fingerprints: &'a Fingerprints,
    pub case: &'a CaseRun,
    /// Whether a person has given the patches, and so answers for what they write.
    pub is_given: bool,
}

impl Gates<'_> {
    /// What `patches` make of `from`, which `case` has run with, if they are let through.
    pub fn pass(&self, from: &Version, patches: &Patches) -> Result<Version, Refusal> {
        let mut version = from.clone();
        let mut removed = Vec::new();
        for (edit, reason) in patches {
            let next = version.with(edit, reason)?;
            self.check_edit(edit, &version, from)?;
            if let Patch::RemoveStep { step } = edit {
                removed.push((version.position(step)?, version.clone()));
            }
            version = next;
        }
        for (at, before) in removed {
            self.picks_no_record(&before, at, &version)?;
        }
        for at in (0..version.steps.len()).filter(|&at| version.is_guessed(at)) {
            let text = |step: &Step| (step.action.name(), step.span.text().to_owned());
            let has_passed = from.steps.iter().any(|step| text(&step.written) == text(&version.steps[at].written));
            self.keeps_references(&version, at)?;
            if !has_passed {
                self.check_guess(&version, at)?;
            }
        }
        Ok(version)
    }

    fn check_edit(&self, edit: &Patch, version: &Version, ran: &Version) -> Result<(), Refusal> {
        match edit {
            // At another moment, a step that deletes or pays may meet something else.
            Patch::ReorderStep { step, .. } => {
                let action = version.action(version.position(step)?);
                let name = action.target().filter(|_| presses(action)).map(|it| label(it, &self.case.values));
                Ok(self.red_lines.allow_control(&name.unwrap_or_default(), &Taught::default())?)
            }
            Patch::RemoveStep { step } => may_remove(version, version.position(step)?),
            Patch::Reword { step, condition, .. } => self.may_reword(step.as_ref(), condition, version, ran),
            Patch::EditStep(change) => {
                keeps_its_record(version, version.position(&change.step)?, change.target.as_ref())?;
                match change.url.as_deref().and_then(teachreplay_engine::risk::red_line_in_markup) {
                    Some(risk) if !version.vocabulary().has_any(&["delete", "remove", "trash"]) => {
                        Err(RedLine::Control { words: change.url.clone().unwrap_or_default(), risk: risk.into() }
                            .into())
                    }
                    _ => Ok(()),
                }
            }
            Patch::EditSends { .. } if !self.case.has_truth || !self.case.truth_proves => {
                Err(Refusal::SendsWithoutTruth)
            }
            Patch::InsertStep(_)
            | Patch::EditSends { .. }
            | Patch::AdjustTimeout { .. }
            | Patch::AddKnownIssue { .. } => Ok(()),
        }
    }

    fn may_reword(
        &self,
        step: Option<&Which>,
        new: &Condition,
        version: &Version,
        ran: &Version,
    ) -> Result<(), Refusal> {
        let at = step.map_or(Ok(version.steps.len()), |step| version.position(step))?;
        let result = &self.case.result;
        let has_ended = self.case.failed_at() == ran.steps.len() && result.failure.is_some();
        // Other patches that come with it may be what makes truth hold.
        let is_alone = version.candidate.changes.len() == ran.candidate.changes.len();
        // A `sends` holds of a form that the app refuses with a friendly status, too.
        let lacks_truth = !self.case.truth_proves || (!self.case.has_truth && self.case.login.is_none());
        if lacks_truth || (has_ended && is_alone && result.truth == Truth::Broken && !self.case.is_done()) {
            return Err(Refusal::RewordedWithoutTruth);
        }
        // Counted from the end, a step has the place that it had in the run, whatever was inserted ahead of it.
        let in_the_run = ran.steps.len().saturating_sub(version.steps.len() - at);
        let before = ran.last_action_before(in_the_run + 1).and_then(|action| self.case.seen.before(action));
        let values = version.values_at(at, &self.case.values);
        let asks_for_state = new.value.is_some() || new.checked.is_some() || new.enabled.is_some();
        match before {
            Some(page) if !asks_for_state && page.meets(new, &values) => Err(Refusal::HoldsBefore),
            _ => Ok(()),
        }
    }

    /// A step goes on working on the same record, with the same values. A new step that opens the way to it may take
    /// that over, as the menu of a row does for the items in it.
    fn keeps_references(&self, version: &Version, at: usize) -> Result<(), Refusal> {
        let Some(taught) = &version.steps[at].origin.taught else { return Ok(()) };
        let openers = (0..at).rev().take_while(|&earlier| version.is_inserted(earlier));
        let answers = (at + 1..version.steps.len()).take_while(|&later| version.is_inserted(later));
        let group: Vec<&Step> = openers.chain([at]).chain(answers).map(|at| &version.steps[at].written).collect();
        let kept: Vec<String> = group.iter().flat_map(|step| references_in(step)).collect();
        if let Some(name) = references_in(taught).into_iter().find(|name| !kept.contains(name)) {
            return Err(Refusal::LostReference(name));
        }

        let values = version.values_at(at, &self.case.values);
        if !self.leads_to_a_risk(version, at, &values) {
            return Ok(());
        }
        if let Some(old) =
            self.record_given_up(version, at, taught, &values).filter(|_| !self.is_risky(taught, &values))
        {
            return Err(Refusal::LostRecord(old));
        }
        keeps_anchors(taught, &group, &values)
    }

    fn is_risky(&self, step: &Step, values: &Values) -> bool {
        Taught::by(step, values).names.iter().any(|name| self.red_lines.risk_of(name).is_some())
    }

    /// Whether the step at `at` or a later one deletes or pays.
    fn leads_to_a_risk(&self, version: &Version, at: usize, values: &Values) -> bool {
        let mut taught = version.steps[at..].iter().filter_map(|step| step.origin.taught.as_ref());
        taught.any(|step| self.is_risky(step, values))
    }

    /// Without the step that picks a record, a delete would act on whichever the app has open. `after` lacks that step.
    fn picks_no_record(&self, before: &Version, at: usize, after: &Version) -> Result<(), Refusal> {
        let values = before.values_at(at, &self.case.values);
        let Some(taught) = &before.steps[at].origin.taught else { return Ok(()) };
        let Some(target) = taught.action.target().filter(|_| self.leads_to_a_risk(before, at + 1, &values)) else {
            return Ok(());
        };
        let name = label(target, &values);
        let words = Words::of(&name);
        let role = target.role.as_ref().map(|role| role.render(&values));
        let has_its_series = |page: &&TrialPage| {
            let alike = page.shown().filter(|&place| role.as_deref() == Some(page.role(place)));
            let shared = alike.map(|place| Words::of(page.label(place)).iter().filter(|word| words.has(word)).count());
            // One word in common may be chance, unless several have it.
            shared.filter(|&count| count < words.iter().count()).sum::<usize>() >= 2
        };
        if self.case.seen.all_pages().iter().any(has_its_series) {
            return Err(Refusal::LostRecord(name));
        }
        keeps_anchors(taught, &after.steps.iter().map(|step| &step.written).collect::<Vec<_>>(), &values)
    }

    /// The name that the step at `at` was `taught`, if it now picks another of a series: "Folder Music" for "Folder
    /// Photos", on a page that has "Folder Letters" too.
    fn record_given_up(&self, version: &Version, at: usize, taught: &Step, values: &Values) -> Option<String> {
        let (old_name, target) = (label(taught.action.target()?, values), version.action(at).target()?);
        let (old, new) = (Words::of(&old_name), Words::of(&label(target, values)));
        let (kept, gained): (Vec<&str>, Vec<&str>) = new.iter().partition(|word| old.has(word));
        if kept.is_empty() || gained.is_empty() || old.iter().all(|word| new.has(word)) {
            return None;
        }
        let is_in_a_series = |page: &&TrialPage| {
            let Some(&own) = page.meant(target, values).first() else { return false };
            let is_fellow = |place: &usize| {
                let words = Words::of(page.label(*place));
                *place != own && page.role(*place) == page.role(own) && kept.iter().all(|word| words.has(word))
            };
            // One word in common may be chance, unless several have it.
            page.shown().filter(is_fellow).count() * kept.len() >= 2
        };
        self.case.seen.all_pages().iter().any(is_in_a_series).then_some(old_name)
    }

    fn check_guess(&self, version: &Version, at: usize) -> Result<(), Refusal> {
        let action = version.action(at);
        let Some(target) = action.target() else { return Ok(()) };
        let values = version.values_at(at, &self.case.values);
        if let Some(name) = frozen_value(version, at, &values, self.case) {
            return Err(Refusal::FrozenValue(name));
        }
        let taught = version.taught_at(at, &self.case.values, self.fingerprints);
        self.red_lines.check_target(action.name(), target, &taught, &values, &self.case.seen.all_pages())?;
        if presses(action) && !self.is_given { self.check_link(version, at, target, &values) } else { Ok(()) }
    }

    /// A link such as "Approve" writes as it is followed. Where that would stay, a guess follows only the step's own link,
    /// known by its old words or its old address, and one to a page that the case has shown.
    fn check_link(&self, version: &Version, at: usize, target: &Target, values: &Values) -> Result<(), Refusal> {
        let (seen, taught) = (&self.case.seen, version.steps[at].origin.taught.as_ref());
        let fingerprint = taught.and_then(|step| self.fingerprints.of(step));
        for page in seen.all_pages() {
            for place in page.meant(target, values) {
                let Some(request) = seen.unknown_load(page, place) else { continue };
                if !version.has_old_words(at, page.label(place), values)
                    && !fingerprint.as_ref().is_some_and(|it| it.caused_one_of(std::slice::from_ref(&request)))
                {
                    return Err(Refusal::UnknownLink(request.shown_route()));
                }
            }
        }
        Ok(())
    }
}

/// Each text by which `taught` has told its record from others must be in one of `steps`.
fn keeps_anchors(taught: &Step, steps: &[&Step], values: &Values) -> Result<(), Refusal> {
    let described: Vec<String> = steps.iter().map(|step| step.action.subject(values)).collect();
    let anchors = taught.action.target().map(|target| anchors_of(target, values)).unwrap_or_default();
    match anchors.into_iter().find(|anchor| !described.iter().any(|it| it.contains(&anchor.text))) {
        Some(anchor) if !anchor.template.is_templated() => Err(Refusal::LostRecord(anchor.text)),
        _ => Ok(()),
    }
}

/// A new step that keeps to the record of a case must not come to fit one case by acting on another's.
fn keeps_its_record(version: &Version, at: usize, new: Option<&Target>) -> Result<(), Refusal> {
    let scope = version.action(at).target().and_then(|target| target.within.as_deref());
    let (Some(scope), Some(new)) = (scope.filter(|_| version.is_inserted(at)), new) else { return Ok(()) };
    let names = |target: &Target| -> Vec<String> {
        target.clone().templates().iter().flat_map(|template| template.names()).map(str::to_owned).collect()
    };
    names(scope)
        .into_iter()
        .find(|name| !names(new).contains(name))
        .map_or(Ok(()), |it| Err(Refusal::LostReference(it)))
}

/// A step that sets something may go only if another sets the same, as where "Repeat password" is gone. Truth cannot
/// show that a value no longer matters.
fn may_remove(version: &Version, at: usize) -> Result<(), Refusal> {
    if version.is_inserted(at) {
        return Ok(());
    }
    let step = &version.steps[at];
    let others = version.steps.iter().enumerate().filter(|(other, info)| *other != at && info.home == step.home);
    let others: Vec<&Step> = others.map(|(_, info)| &info.written).collect();
    let kept: Vec<String> = others.iter().flat_map(|other| references_in(other)).collect();
    let own = references_in(&step.written);
    if let Some(name) = own.iter().find(|name| !kept.contains(name)) {
        return Err(Refusal::LostReference(name.clone()));
    }
    let value_of = |step: &Step| match &step.action {
        Action::Fill(fill) => Some(fill.value.to_string()),
        _ => None,
    };
    let is_kept = match &step.written.action {
        Action::Fill(_) => others.iter().any(|other| value_of(other) == value_of(&step.written)),
        // This selects a record, which another step names too.
        Action::Check(_) => !own.is_empty(),
        action => !sets_a_field(action),
    };
    if is_kept { Ok(()) } else { Err(Refusal::LostValue) }
}

/// The input whose value a guessed target spells out, if no case with another value would show that up.
fn frozen_value(version: &Version, at: usize, values: &Values, case: &CaseRun) -> Option<String> {
    let step = &version.steps[at];
    let literal_text = |step: &Step| {
        let mut target = step.action.target().cloned().unwrap_or_default();
        // The name of a field is its label, and never one of the values.
        if matches!(step.action, Action::Fill(_) | Action::Select(_)) {
            (target.name, target.near) = (None, None);
        }
        (target.role, target.css, target.test_id) = (None, None, None);
        let texts: Vec<String> = target.templates().iter().map(|text| text.render(&Values::new())).collect();
        texts.join("\n")
    };
    let new = literal_text(&step.written);
    let old = step.origin.taught.as_ref().map(literal_text).unwrap_or_default();
    let is_frozen = |name: &&String| {
        let value = values.get(*name).map_or("", |value| value.trim());
        value.chars().count() > 2 && has_words(&new, value) && !has_words(&old, value) && !case.varied.contains(name)
    };
    version.skill.inputs.iter().map(|input| &input.name).find(is_frozen).cloned()
}

impl RedLines {
    /// Refuses `target` for a step that does `action`, by its own words and by what it finds on `pages`.
    pub(crate) fn check_target(
        &self,
        action: &str,
        target: &Target,
        taught: &Taught,
        values: &Values,
        pages: &[&TrialPage],
    ) -> Result<(), Refusal> {
        // `select` opens a list by a click, which on a button does whatever that button does.
        let names_a_list = target.role.as_ref().is_some_and(|role| is_list(&role.render(values)));
        if SAFE_ACTIONS.contains(&action) || (action == "select" && names_a_list) {
            return Ok(());
        }
        let mut meant = Vec::new();
        for page in pages {
            meant.extend(page.meant(target, values).into_iter().map(|place| (*page, place)));
        }
        // `upload` clicks whatever is no file input, for the chooser that this may open.
        let is_file_input = |(page, place): &(&TrialPage, usize)| page.element(*place).kind == Kind::File;
        if action == "upload" && !meant.is_empty() && meant.iter().all(is_file_input) {
            return Ok(());
        }
        self.allow_control(&label(target, values), taught)?;
        for &(page, place) in &meant {
            self.allow_control(page.label(place), taught)?;
            // A page that has traits also tells what a dialog asks, at the moment of acting.
            if !declines(page.label(place)) && page.traits(place).tag.is_empty() {
                for dialog in page.dialogs_around(place) {
                    self.allow_question(&format!("{} {}", dialog.name, dialog.text), taught)?;
                }
            }
        }
        // A text is a part of what its element says, and a bare role says nothing.
        let is_known =
            !meant.is_empty() || target.name.is_some() || target.text.as_ref().is_some_and(Template::is_templated);
        if is_known { Ok(()) } else { Err(Refusal::UnknownControl) }
    }
}
