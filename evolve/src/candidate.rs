//! A skill with patches applied. They are applied to its text, which keeps its comments and layout.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::actions::Action;
use teachreplay_engine::document::{Entries, SkillDocument, Value};
use teachreplay_engine::model::{Skill, StepRef, Target};

use crate::patch::{Patch, Which, target_of};

/// The longest timeout that a patch may give a step.
pub(crate) const MAX_TIMEOUT: Duration = Duration::from_secs(300);
const INSERTABLE: [&str; 3] = ["click", "hover", "check"];

#[derive(Clone)]
pub(crate) struct Candidate {
    pub skill: Arc<Skill>,
    pub patches: Vec<Patch>,
    /// One for each step of `skill`.
    pub origins: Vec<Origin>,
}

/// Where a step of a candidate comes from.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// Its position in the original skill, from 0. A step that was inserted has none.
    pub position: Option<usize>,
    /// Whether a patch gave it its target.
    pub is_guessed: bool,
}

/// A candidate while one patch is applied to it.
struct Edit<'a> {
    before: &'a Candidate,
    document: SkillDocument,
    origins: Vec<Origin>,
}

impl Candidate {
    pub fn unchanged(skill: Arc<Skill>) -> Self {
        let origins = (0..skill.steps.len()).map(|at| Origin { position: Some(at), is_guessed: false }).collect();
        Self { skill, patches: Vec::new(), origins }
    }

    pub fn path(&self) -> &Path {
        self.skill.span.source().path()
    }

    pub fn text(&self) -> &str {
        self.skill.span.source().text()
    }

    /// The position of a step, from 0.
    pub fn position(&self, step: &Which) -> Result<usize, Diagnostic> {
        let reference = match step {
            Which::Number(number) => StepRef::Number(*number),
            Which::Id(id) => StepRef::Id(id.clone()),
        };
        Ok(self.skill.steps_named(&reference)?[0])
    }

    /// Like [`Self::position`], for the step that another goes before. That may be one past the last.
    pub fn position_or_end(&self, step: &Which) -> Result<usize, Diagnostic> {
        let end = self.skill.steps.len();
        if *step == Which::at(end) { Ok(end) } else { self.position(step) }
    }

    /// This candidate with one more patch, if the result loads.
    pub fn with(&self, patch: &Patch) -> Result<Self, Diagnostic> {
        let document = SkillDocument::parse(self.skill.span.source())?;
        let mut edit = Edit { before: self, document, origins: self.origins.clone() };
        edit.apply(patch)?;
        let loaded = edit.document.load(self.path());
        let skill = loaded.map_err(|error| Diagnostic::new(format!("it does not load: {}", error.message)))?;
        let mut patches = self.patches.clone();
        patches.push(patch.clone());
        Ok(Self { skill: Arc::new(skill), patches, origins: edit.origins })
    }

    /// The skill without the step at `at`.
    pub fn without(&self, at: usize) -> Arc<Skill> {
        let mut skill = Skill::clone(&self.skill);
        skill.steps.remove(at);
        Arc::new(skill)
    }

    /// The change from `original` to this, as a unified diff.
    pub fn diff_from(&self, original: &Self) -> String {
        similar::TextDiff::from_lines(original.text(), self.text()).unified_diff().context_radius(2).to_string()
    }

    /// How many lines that diff adds and removes.
    pub fn lines_changed_from(&self, original: &Self) -> usize {
        let diff = similar::TextDiff::from_lines(original.text(), self.text());
        diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal).count()
    }

    /// Where the file has the step at `at`. One that `use` brought in stands in another file, and is refused.
    fn entry_of(&self, at: usize) -> Result<usize, Diagnostic> {
        let step = &self.skill.steps[at];
        let file = step.span.source();
        if Arc::ptr_eq(file, self.skill.span.source()) {
            return Ok(step.entry);
        }
        let message = format!("step {} belongs to {}; evolve a suite of that skill", at + 1, file.path().display());
        Err(Diagnostic::new(message))
    }

    /// Where in the file a step goes that is to come before the one at `at`. It cannot go into the middle of a `use`.
    fn gap_before(&self, at: usize) -> Result<usize, Diagnostic> {
        let steps = &self.skill.steps;
        if at == steps.len() {
            return Ok(steps[at - 1].entry + 1);
        }
        let begins_its_entry = at == 0 || steps[at - 1].entry != steps[at].entry;
        if begins_its_entry { Ok(steps[at].entry) } else { self.entry_of(at) }
    }
}

impl Edit<'_> {
    fn apply(&mut self, patch: &Patch) -> Result<(), Diagnostic> {
        match patch {
            Patch::EditStep { step, target, action, dialog } => {
                let target = target.as_ref().map(target_of);
                self.edit_step(self.before.position(step)?, action.as_deref(), target.as_ref(), dialog.as_deref())
            }
            Patch::InsertStep { before, action, target, optional, takes_then } => {
                if !INSERTABLE.contains(&action.as_str()) {
                    return Err(Diagnostic::new("only `click`, `hover` and `check` steps can be inserted"));
                }
                let at = self.before.position_or_end(before)?;
                let mut step = Entries::of(action, &target_of(target));
                if *optional {
                    step.set("optional", true);
                }
                if *takes_then {
                    step.set_if_given("then", self.take_then_before(at, *optional)?);
                }
                self.insert_step(at, step)
            }
            Patch::ReorderStep { step, before } => {
                self.move_step(self.before.position(step)?, self.before.position_or_end(before)?)
            }
            Patch::AdjustTimeout { step, timeout } => {
                if !humantime::parse_duration(timeout).is_ok_and(|time| time <= MAX_TIMEOUT) {
                    return Err(Diagnostic::new("a timeout is a time of at most 5m"));
                }
                let entry = self.before.entry_of(self.before.position(step)?)?;
                self.document.set_in_step(entry, "timeout", Value::text(timeout))
            }
            Patch::AddKnownIssue { note } => {
                self.document.add_known_issue(note);
                Ok(())
            }
        }
    }

    fn edit_step(
        &mut self,
        at: usize,
        action: Option<&str>,
        target: Option<&Target>,
        dialog: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let entry = self.before.entry_of(at)?;
        let old = &self.before.skill.steps[at].action;
        let mut target_key = if matches!(old, Action::Press(_) | Action::Type(_)) { "on" } else { old.name() };
        if let Some(action) = action
            && action != target_key
        {
            if !matches!((target_key, action), ("fill", "select") | ("select", "fill")) {
                return Err(Diagnostic::new("only `fill` and `select` can take each other's place"));
            }
            self.document.rename_in_step(entry, target_key, action)?;
            target_key = action;
        }
        if let Some(target) = target {
            if old.target().is_none() {
                let why = "that step has no target; its address, command or condition is never changed";
                return Err(Diagnostic::new(why));
            }
            if old.target().is_some_and(Target::is_last_resort) {
                let why = "a patch cannot hold `test_id` or `css`, so a target that has them is changed by hand";
                return Err(Diagnostic::new(why));
            }
            self.document.set_in_step(entry, target_key, target)?;
            self.origins[at].is_guessed = true;
        }
        if let Some(dialog) = dialog {
            self.document.set_in_step(entry, "dialog", Value::text(dialog))?;
        }
        Ok(())
    }

    /// Takes the `then` from the step ahead of `at`, for a new step that confirms that one.
    fn take_then_before(&mut self, at: usize, is_optional: bool) -> Result<Option<Value>, Diagnostic> {
        // On a step that may be skipped, the check would be skipped too.
        if at == 0 || is_optional {
            return Err(Diagnostic::new("this step cannot take a `then`"));
        }
        self.document.take_from_step(self.before.entry_of(at - 1)?, "then")
    }

    fn insert_step(&mut self, at: usize, step: Entries) -> Result<(), Diagnostic> {
        self.document.insert_step(self.before.gap_before(at)?, step)?;
        self.origins.insert(at, Origin { position: None, is_guessed: true });
        Ok(())
    }

    fn move_step(&mut self, from: usize, before: usize) -> Result<(), Diagnostic> {
        if self.before.skill.steps[from].action.target().is_none() {
            return Err(Diagnostic::new("only a step with a target can be moved"));
        }
        self.document.move_step(self.before.entry_of(from)?, self.before.gap_before(before)?)?;
        let origin = self.origins.remove(from);
        let to = if from < before { before - 1 } else { before };
        self.origins.insert(to, origin);
        Ok(())
    }
}
