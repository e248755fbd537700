//! What a patch must pass before it may run at all.

use std::fmt;

use teachreplay_engine::actions::{Action, Click, DoubleClick};
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::matching::Wanted;
use teachreplay_engine::model::{Step, Target};
use teachreplay_engine::risk::RedLine;
use teachreplay_engine::{Diagnostic, Values};

use crate::candidate::Candidate;
use crate::patch::{Patch, target_of};
use crate::red_lines::{RedLines, declines, is_list, label};
use crate::trial::CaseRun;

/// The actions that set nothing off, whatever their target is called.
const SAFE_ACTIONS: [&str; 4] = ["fill", "read", "hover", "scroll_to"];

/// Why a patch may not run.
#[derive(Debug)]
pub(crate) enum Refusal {
    RedLine(RedLine),
    /// Its target has no name, and is on no page that was seen.
    UnknownControl,
    /// Its target lacks the reference to this name, which the old one had.
    LostReference(String),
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
            Self::LostReference(name) => write!(f, "the target would no longer depend on {{{{{name}}}}}"),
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

impl RedLines {
    /// Refuses `patch`, which is about to be applied to `candidate` for the sake of `case`.
    pub(crate) fn check_patch(&self, patch: &Patch, candidate: &Candidate, case: &CaseRun) -> Result<(), Refusal> {
        let pages: Vec<&[Element]> = case.pages.iter().map(Vec::as_slice).collect();
        let steps = &candidate.skill.steps;
        match patch {
            Patch::EditStep { step, target, .. } => {
                let step = &steps[candidate.position(step)?];
                let Some(new) = target.as_ref().map(target_of) else { return Ok(()) };
                if let Some(name) = step.action.target().and_then(|old| lost_reference(old, &new)) {
                    return Err(Refusal::LostReference(name));
                }
                self.check_target(step.action.name(), &new, Some(step), &case.values, &pages)
            }
            Patch::InsertStep { before, action, target, .. } => {
                let previous = steps[..candidate.position_or_end(before)?].last();
                let confirmed = previous.filter(|step| matches!(step.action, Action::Click(_)));
                self.check_target(action, &target_of(target), confirmed, &case.values, &pages)
            }
            // At another moment, a step that deletes or pays may meet something else.
            Patch::ReorderStep { step, .. } => match &steps[candidate.position(step)?].action {
                Action::Click(Click { target, .. }) | Action::DoubleClick(DoubleClick { target, .. }) => {
                    Ok(self.allow_control(&label(target, &case.values), "")?)
                }
                _ => Ok(()),
            },
            Patch::AdjustTimeout { .. } | Patch::AddKnownIssue { .. } => Ok(()),
        }
    }

    /// Refuses `target` for a step that does `action`, by its own words and by what it finds on `pages`.
    /// `taught` is the step whose place it takes, or which it confirms.
    pub(crate) fn check_target(
        &self,
        action: &str,
        target: &Target,
        taught: Option<&Step>,
        values: &Values,
        pages: &[&[Element]],
    ) -> Result<(), Refusal> {
        // `select` opens a list by a click, which on a button does whatever that button does.
        let names_a_list = target.role.as_ref().is_some_and(|role| is_list(&role.render(values)));
        if SAFE_ACTIONS.contains(&action) || (action == "select" && names_a_list) {
            return Ok(());
        }
        // `upload` clicks whatever is no file input, for the chooser that this may open.
        let meant: Vec<Element> = pages.iter().flat_map(|page| elements_meant(target, values, page)).collect();
        if action == "upload" && !meant.is_empty() && meant.iter().all(|element| element.kind == Kind::File) {
            return Ok(());
        }
        let taught_target = taught.and_then(|step| step.action.target());
        let taught = taught_target.map(|target| label(target, values)).unwrap_or_default();
        self.allow_control(&label(target, values), &taught)?;

        let mut was_seen = false;
        for page in pages {
            for element in elements_meant(target, values, page) {
                was_seen = true;
                self.allow_element(&element, page, &taught)?;
            }
        }
        // A text is a part of what its element says, and a bare role says nothing.
        if was_seen || target.name.is_some() { Ok(()) } else { Err(Refusal::UnknownControl) }
    }

    /// Refuses an element of `page` by its whole name, and by what the dialogs around it ask.
    fn allow_element(&self, element: &Element, page: &[Element], taught: &str) -> Result<(), RedLine> {
        self.allow_control(element.label(), taught)?;
        if declines(element) {
            return Ok(());
        }
        for dialog in dialogs_around(element, page) {
            self.allow_question(&format!("{} {}", dialog.name, dialog.text), taught)?;
        }
        Ok(())
    }
}

/// The elements of `page` that a replay would take `target` to mean.
pub(crate) fn elements_meant(target: &Target, values: &Values, page: &[Element]) -> Vec<Element> {
    // A list of elements does not tell which of them fit a selector.
    if target.is_last_resort() {
        return Vec::new();
    }
    // The target, and each one around it, is looked for on the whole page.
    let levels = vec![page; target.chain().count()];
    Wanted::of(target, values).matches(&levels).elements.into_iter().cloned().collect()
}

pub(crate) fn dialogs_around<'a>(element: &Element, page: &'a [Element]) -> Vec<&'a Element> {
    let is_around = |other: &Element| element.ancestors.contains(&other.handle);
    page.iter().filter(|other| other.role.ends_with("dialog") && is_around(other)).collect()
}

/// A name that `old` refers to and `new` does not. Without it, the step would work on one element for any value.
pub(crate) fn lost_reference(old: &Target, new: &Target) -> Option<String> {
    let kept = references_in(new);
    references_in(old).into_iter().find(|name| !kept.contains(name))
}

fn references_in(target: &Target) -> Vec<String> {
    let mut names = Vec::new();
    for template in target.clone().templates() {
        names.extend(template.names().into_iter().map(str::to_owned));
    }
    names
}
