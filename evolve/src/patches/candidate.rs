//! The project's files with patches applied, and where each step of a skill then comes from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use teachreplay_engine::actions::Action;
use teachreplay_engine::document::SkillDocument;
use teachreplay_engine::model::{Skill, Step, StepRef};
use teachreplay_engine::source::{Drafts, Span, identity};
use teachreplay_engine::{Diagnostic, Values};

use crate::patches::{Patch, Which};

/// Patches, applied to the texts of files. The default has none.
#[derive(Clone, Default)]
pub(crate) struct Candidate {
    pub drafts: Drafts,
    /// The files that it changes, each with its text on disk.
    pub bases: BTreeMap<PathBuf, String>,
    /// In the order in which they were applied.
    pub changes: Vec<Change>,
    /// For each skill that it changes, where its entries come from.
    pub origins: BTreeMap<Home, BTreeMap<usize, Origin>>,
}

/// One patch of a repair, and why it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// The file that it changes.
    pub file: PathBuf,
    /// What it does.
    pub patch: Patch,
    /// Why.
    pub reason: String,
}

/// Where a skill is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Home {
    pub file: PathBuf,
    /// Its place in a suite; empty for a file of its own.
    pub location: String,
}

/// Where a step of a candidate comes from.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The step as it was taught. One that was inserted has none.
    pub taught: Option<Step>,
    /// Whether a patch gave it its action, target, option, address or answer.
    pub is_guessed: bool,
    /// The place of that patch among the candidate's changes.
    pub change: Option<usize>,
    pub trust: Trust,
    /// The routes of the deletes that it may send beside its own write, as when saving takes the draft away.
    pub side_deletes: Vec<String>,
}

/// How much the writes of a step have to show before a trial sends them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Trust {
    /// That they are the task's own.
    #[default]
    Doubted,
    /// Much speaks for the guess, so only that they carry what was typed.
    Founded,
    /// Nothing: one was held back in an earlier trial, and nothing better has turned up since.
    Released,
}

impl Origin {
    pub fn guessed(taught: Option<Step>, change: usize) -> Self {
        Self { taught, is_guessed: true, change: Some(change), ..Self::default() }
    }
}

/// One skill as a candidate has it.
#[derive(Clone)]
pub(crate) struct Version {
    pub candidate: Candidate,
    pub skill: Arc<Skill>,
    /// One for each step of `skill`.
    pub steps: Vec<StepInfo>,
}

#[derive(Clone)]
pub(crate) struct StepInfo {
    pub home: Home,
    /// With the references that it has in its own file.
    pub written: Step,
    pub origin: Origin,
}

impl Home {
    pub fn of(span: &Span) -> Result<Self, Diagnostic> {
        Ok(Self { file: identity(span.source().path()), location: SkillDocument::around(span)?.location() })
    }
}

/// A span that is sure to lie inside what is written of a skill.
pub(crate) fn span_inside(skill: &Skill) -> &Span {
    let own_step = skill.steps.iter().find(|step| Arc::ptr_eq(step.span.source(), skill.span.source()));
    let success = skill.success.as_ref().map(|success| &success.span);
    own_step.map(|step| &step.span).or(success).unwrap_or(&skill.span)
}

impl Candidate {
    /// The text that it gives a file which it changes.
    pub fn text(&self, file: &Path) -> &str {
        self.drafts.get(file).unwrap_or_default()
    }

    pub fn changes_file(&self, file: &Path) -> bool {
        !self.bases.is_empty() && self.bases.contains_key(&identity(file))
    }

    /// The files to which it gives another text than `other` does.
    pub fn files_changed_from(&self, other: &Self) -> Vec<PathBuf> {
        let differs = |(file, base): &(&PathBuf, &String)| self.text(file) != other.drafts.get(file).unwrap_or(base);
        self.bases.iter().filter(differs).map(|(file, _)| file.clone()).collect()
    }

    /// Its change to a file, as a unified diff.
    pub fn diff(&self, file: &Path) -> String {
        let base = self.bases.get(file).map_or("", String::as_str);
        similar::TextDiff::from_lines(base, self.text(file)).unified_diff().context_radius(2).to_string()
    }

    /// How many lines it adds and removes, beyond what `other` does.
    pub fn lines_changed_from(&self, other: &Self) -> usize {
        let mut count = 0;
        for (file, base) in &self.bases {
            let diff = similar::TextDiff::from_lines(other.drafts.get(file).unwrap_or(base), self.text(file));
            count += diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal).count();
        }
        count
    }
}

impl Version {
    /// `skill` has to be one that was read through the candidate's drafts.
    pub fn new(candidate: Candidate, skill: Arc<Skill>) -> Result<Self, Diagnostic> {
        let own_home = Home::of(span_inside(&skill))?;
        let mut used: Vec<Skill> = Vec::new();
        let mut steps = Vec::new();
        for step in &skill.steps {
            let source = step.span.source();
            let mut home = own_home.clone();
            let mut written = step.clone();
            if !Arc::ptr_eq(source, skill.span.source()) {
                home = Home { file: identity(source.path()), location: String::new() };
                if !used.iter().any(|known| Arc::ptr_eq(known.span.source(), source)) {
                    used.push(Skill::parse(source)?);
                }
                let is_it = |other: &&Step| Arc::ptr_eq(other.span.source(), source) && other.entry == step.own_entry;
                written = used.iter().flat_map(|known| &known.steps).find(is_it).unwrap_or(step).clone();
            }
            let known = candidate.origins.get(&home).and_then(|origins| origins.get(&step.own_entry));
            let origin =
                known.cloned().unwrap_or_else(|| Origin { taught: Some(written.clone()), ..Origin::default() });
            steps.push(StepInfo { home, written, origin });
        }
        Ok(Self { candidate, skill, steps })
    }

    /// Changes what is noted of the step at `at`, here and in each version that is made of this one.
    pub fn change_origin(&mut self, at: usize, change: impl FnOnce(&mut Origin)) {
        let step = &mut self.steps[at];
        change(&mut step.origin);
        let origins = self.candidate.origins.entry(step.home.clone()).or_default();
        origins.insert(self.skill.steps[at].own_entry, step.origin.clone());
    }

    pub fn action(&self, at: usize) -> &Action {
        &self.steps[at].written.action
    }

    /// The case's `values` by the names that they have where the step at `at` is written.
    pub fn values_at(&self, at: usize, values: &Values) -> Values {
        match self.skill.steps.get(at) {
            Some(step) => step.own_values(values),
            None => values.clone(),
        }
    }

    /// Whether the step at `at` is written in the skill's own file, and not in one that it uses.
    pub fn is_in_own_file(&self, at: usize) -> bool {
        Arc::ptr_eq(self.skill.steps[at].span.source(), self.skill.span.source())
    }

    pub fn is_inserted(&self, at: usize) -> bool {
        self.steps.get(at).is_some_and(|step| step.origin.taught.is_none())
    }

    pub fn is_guessed(&self, at: usize) -> bool {
        self.steps.get(at).is_some_and(|step| step.origin.is_guessed)
    }

    /// The position of the first step that may not do what it was taught to, if there is one.
    pub fn first_change(&self) -> Option<usize> {
        let own_changes =
            self.candidate.changes.iter().filter(|it| self.steps.iter().any(|step| step.home.file == it.file));
        let mut patches = own_changes.map(|change| &change.patch);
        if patches.any(|patch| matches!(patch, Patch::RemoveStep { .. } | Patch::ReorderStep { .. })) {
            return Some(0);
        }
        (0..self.steps.len()).find(|&at| self.is_guessed(at))
    }

    /// The positions of the steps whose targets have an `nth`.
    pub fn counting_steps(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&at| self.action(at).target().is_some_and(|target| target.nth.is_some()))
    }

    /// How many of the steps that were taught lie at or after `at`.
    pub fn taught_from(&self, at: usize) -> usize {
        (at..self.steps.len()).filter(|&later| !self.is_inserted(later)).count()
    }

    /// The last step ahead of `end` that does something to the page.
    pub fn last_action_before(&self, end: usize) -> Option<usize> {
        (0..end.min(self.steps.len())).rev().find(|&at| acts_on_page(self.action(at)))
    }

    /// The first step behind `at` that has a target, unless a step on the way goes to another page.
    pub fn next_with_target(&self, at: usize) -> Option<usize> {
        let on_this_page = (at + 1..self.steps.len()).take_while(|&next| !changes_page(self.action(next)));
        on_this_page
            .into_iter()
            .find(|&next| self.action(next).target().is_some() && !self.steps[next].written.optional)
    }

    /// The position of a step, from 0.
    pub fn position(&self, step: &Which) -> Result<usize, Diagnostic> {
        let reference = match step {
            // The steps of a group count too.
            Which::Number(number) if (1..=self.steps.len()).contains(number) => return Ok(number - 1),
            Which::Number(number) => StepRef::Number(*number),
            Which::Id(id) => StepRef::Id(id.clone()),
        };
        Ok(self.skill.steps_named(&reference)?[0])
    }

    /// Like [`Self::position`], for the step that another goes before. That may be one past the last.
    pub fn position_or_end(&self, step: &Which) -> Result<usize, Diagnostic> {
        let end = self.steps.len();
        if *step == Which::at(end) { Ok(end) } else { self.position(step) }
    }
}

/// Whether an action gives a control a value, which something else then sends.
pub(crate) fn sets_a_field(action: &Action) -> bool {
    matches!(
        action,
        Action::Fill(_)
            | Action::Type(_)
            | Action::Select(_)
            | Action::Check(_)
            | Action::Uncheck(_)
            | Action::Upload(_)
    )
}

/// Whether an action sets something off.
pub(crate) fn presses(action: &Action) -> bool {
    matches!(action, Action::Click(_) | Action::DoubleClick(_) | Action::Press(_))
}

fn changes_page(action: &Action) -> bool {
    matches!(action.name(), "goto" | "go" | "tab" | "session")
}

fn acts_on_page(action: &Action) -> bool {
    sets_a_field(action) || presses(action) || changes_page(action) || matches!(action, Action::Drag(_))
}
