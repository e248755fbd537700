//! What a patch does to a file. It is applied to the text, which keeps its comments and layout.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::document::{Entries, SkillDocument, Value};
use teachreplay_engine::model::{Condition, Skill, Step, Target};
use teachreplay_engine::source::Span;
use teachreplay_engine::{Diagnostic, Template};

use crate::patches::candidate::{Change, Home, Origin, Version, presses, sets_a_field, span_inside};
use crate::patches::{EditStep, InsertStep, Patch, Which};

/// The longest timeout that a patch may give a step.
pub(crate) const MAX_TIMEOUT: Duration = Duration::from_secs(300);
/// The actions that take nothing but a target, and so can take each other's place.
const POINTING: [&str; 5] = ["click", "double_click", "hover", "check", "uncheck"];
const INSERTABLE_KEYS: [&str; 3] = ["Enter", "Escape", "Tab"];

/// One skill of a file, while a patch is applied to it.
struct Editing<'a> {
    version: &'a Version,
    span: Span,
    home: Home,
    document: SkillDocument,
    /// By entry, for the steps that it has itself.
    origins: BTreeMap<usize, Origin>,
}

fn refuse<T>(why: &str) -> Result<T, Diagnostic> {
    Err(Diagnostic::new(why))
}

impl Version {
    /// This version with one more patch, if the result loads.
    pub fn with(&self, edit: &Patch, reason: &str) -> Result<Self, Diagnostic> {
        let editing = self.apply(edit)?;
        let source = editing.span.source();
        let mut candidate = self.candidate.clone();
        let file = editing.home.file.clone();
        candidate.bases.entry(file.clone()).or_insert_with(|| source.text().into());
        candidate.drafts = candidate.drafts.with(source.path(), editing.document.to_string());
        candidate.origins.insert(editing.home, editing.origins);
        candidate.changes.push(Change { file, patch: edit.clone(), reason: reason.into() });

        let own_file = candidate.drafts.read(self.skill.span.source().path())?;
        let loaded = SkillDocument::around(span_inside(&self.skill))?.read_from(&own_file);
        let skill = loaded.map_err(|error| Diagnostic::new(format!("it does not load: {}", error.message)))?;
        Self::new(candidate, Arc::new(skill))
    }

    /// This version with another way to write the target of the step at `at`, which is no new guess. Where a patch from
    /// the one at `first_own` on has given the step its target, that patch gets the new one.
    pub fn with_same_element(
        &self,
        at: usize,
        target: &Target,
        reason: &str,
        first_own: usize,
    ) -> Result<Self, Diagnostic> {
        let edit = Patch::EditStep(EditStep { target: Some(target.clone()), ..EditStep::at(at) });
        let origin = self.steps[at].origin.clone();
        let mut version = self.with(&edit, reason)?;
        let changes = &mut version.candidate.changes;
        if let Some(index) = origin.change.filter(|index| *index >= first_own)
            && let Patch::EditStep(EditStep { target: own, .. }) | Patch::InsertStep(InsertStep { target: own, .. }) =
                &mut changes[index].patch
        {
            *own = Some(target.clone());
            changes.pop();
        }
        version.change_origin(at, |own| *own = origin);
        Ok(version)
    }

    fn apply(&self, edit: &Patch) -> Result<Editing<'_>, Diagnostic> {
        match edit {
            Patch::EditStep(change) => {
                let at = self.position(&change.step)?;
                self.in_home_of(at)?.edit_step(at, change)
            }
            Patch::InsertStep(step) => self.insert_step(step),
            Patch::RemoveStep { step } => {
                let at = self.position(step)?;
                self.in_home_of(at)?.remove_step(at)
            }
            Patch::ReorderStep { step, before } => {
                let from = self.position(step)?;
                self.in_home_of(from)?.move_step(from, self.position_or_end(before)?)
            }
            Patch::Reword { step: Some(step), of_used_skill: false, condition } => self.reword_step(step, condition),
            Patch::Reword { step, condition, .. } => {
                let old = match step {
                    Some(step) => Skill::parse(self.skill.steps[self.position(step)?].span.source())
                        .ok()
                        .and_then(|it| it.success),
                    None => self.skill.success.clone(),
                };
                keeps_its_data(old.as_deref(), condition)?;
                let mut editing = match step {
                    Some(step) => self.in_home_of(self.position(step)?)?,
                    None => self.in_own_home()?,
                };
                editing.document.replace_success(Entries::from(&**condition));
                Ok(editing)
            }
            Patch::EditSends { step, request } => {
                let at = self.position(step)?;
                self.in_home_of(at)?.change_sent_request(self.entry(at), request)
            }
            Patch::AdjustTimeout { step, timeout } => {
                if !humantime::parse_duration(timeout).is_ok_and(|time| time <= MAX_TIMEOUT) {
                    return refuse("a timeout is a time of at most 5m");
                }
                let at = self.position(step)?;
                let mut editing = self.in_home_of(at)?;
                editing.document.set_in_step(self.entry(at), "timeout", Value::text(timeout))?;
                Ok(editing)
            }
            Patch::AddKnownIssue { note } => {
                let mut editing = self.in_own_home()?;
                editing.document.add_known_issue(note);
                Ok(editing)
            }
        }
    }

    /// Where the step at `at` stands among the entries of its own file.
    fn entry(&self, at: usize) -> usize {
        self.skill.steps[at].own_entry
    }

    fn in_home_of(&self, at: usize) -> Result<Editing<'_>, Diagnostic> {
        self.editing(&self.skill.steps[at].span)
    }

    fn in_own_home(&self) -> Result<Editing<'_>, Diagnostic> {
        self.editing(span_inside(&self.skill))
    }

    fn editing(&self, span: &Span) -> Result<Editing<'_>, Diagnostic> {
        let home = Home::of(span)?;
        let own_steps = (0..self.steps.len()).filter(|&at| self.steps[at].home == home);
        let origins = own_steps.map(|at| (self.entry(at), self.steps[at].origin.clone())).collect();
        Ok(Editing { version: self, span: span.clone(), home, document: SkillDocument::around(span)?, origins })
    }

    fn insert_step(&self, new: &InsertStep) -> Result<Editing<'_>, Diagnostic> {
        let steps = &self.skill.steps;
        let (editing, at, entry) = match (&new.before, &new.after) {
            (None, Some(after)) => {
                let after = self.position(after)?;
                (self.in_home_of(after)?, after + 1, self.entry(after) + 1)
            }
            (Some(before), None) => {
                let at = self.position_or_end(before)?;
                if at == steps.len() {
                    (self.in_own_home()?, at, steps[at - 1].entry + 1)
                } else if !new.inside_use && (at == 0 || steps[at - 1].entry != steps[at].entry) {
                    (self.in_own_home()?, at, steps[at].entry)
                } else {
                    (self.in_home_of(at)?, at, self.entry(at))
                }
            }
            _ => return refuse("a new step needs either `before` or `after`"),
        };
        editing.insert_step(at, entry, new)
    }

    fn reword_step(&self, step: &Which, condition: &Condition) -> Result<Editing<'_>, Diagnostic> {
        let at = self.position(step)?;
        let written = &self.steps[at].written;
        let old = match &written.action {
            Action::Wait(wait) => Some(&wait.condition.value),
            _ => written.then.as_deref().or(self.skill.steps[at].then.as_deref()),
        };
        keeps_its_data(old, condition)?;
        let condition = Entries::from(condition);
        let mut editing = self.in_home_of(at)?;
        match &written.action {
            Action::Wait(_) => editing.document.set_in_step(self.entry(at), "wait", condition)?,
            _ if written.then.is_some() => editing.document.set_in_step(self.entry(at), "then", condition)?,
            _ => {
                // It stands on the `use` that brought the step in.
                let step = &self.skill.steps[at];
                let is_own = |span: &Span| Arc::ptr_eq(span.source(), self.skill.span.source());
                if !step.then.as_ref().is_some_and(|then| is_own(&then.span)) {
                    return refuse("that step has no `wait` or `then` to reword");
                }
                editing = self.in_own_home()?;
                editing.document.set_in_step(step.entry, "then", condition)?;
            }
        }
        Ok(editing)
    }
}

impl Editing<'_> {
    fn edit_step(mut self, at: usize, change: &EditStep) -> Result<Self, Diagnostic> {
        let entry = self.version.entry(at);
        let old = self.version.action(at);
        let target = change.target.clone();
        match change.action.as_deref() {
            Some(action) if action != old.name() => self.change_action(entry, old, action, target.as_ref())?,
            _ => self.change_target(entry, old, target.as_ref())?,
        }
        if !change.options.is_empty() {
            self.change_options(entry, old, change)?;
        }
        if let Some(url) = &change.url {
            let Action::Goto(goto) = old else { return refuse("only a `goto` has an address") };
            if !stays_on_host(&goto.url.to_string(), url) {
                return refuse("a `goto` stays on its host; give the new path");
            }
            self.document.set_in_step(entry, "goto", Value::text(url))?;
        }
        match change.dialog.as_deref() {
            Some("none") => {
                self.document.take_from_step(entry, "dialog")?;
                self.document.take_from_step(entry, "answer")?;
            }
            Some(answer) => self.document.set_in_step(entry, "dialog", Value::text(answer))?,
            None => {}
        }
        if let Some(origin) = self.origins.get_mut(&entry) {
            *origin = Origin::guessed(origin.taught.take(), self.version.candidate.changes.len());
        }
        Ok(self)
    }

    fn change_sent_request(mut self, entry: usize, request: &str) -> Result<Self, Diagnostic> {
        let sends = self.document.get_from_step(entry, "sends")?.and_then(Value::into_entries);
        let Some(sends) = sends.filter(|sends| sends.has("request")) else {
            return refuse("that step has no `sends` with a `request`");
        };
        self.document.set_in_step(entry, "sends", sends.with("request", Value::text(request)))?;
        Ok(self)
    }

    fn change_target(&mut self, entry: usize, old: &Action, target: Option<&Target>) -> Result<(), Diagnostic> {
        let Some(target) = target else { return Ok(()) };
        let key = match old {
            Action::Press(_) | Action::Type(_) => "on",
            Action::Group(_) => return refuse("which records a group works on is never changed"),
            _ if old.target().is_some() => old.name(),
            _ => return refuse("that step has no target, and a command or a request is never changed"),
        };
        self.document.set_in_step(entry, key, target)
    }

    fn change_action(
        &mut self,
        entry: usize,
        old: &Action,
        new: &str,
        target: Option<&Target>,
    ) -> Result<(), Diagnostic> {
        let points = |action: &str| POINTING.contains(&action);
        let dropped: &[&str] = match (old.name(), new) {
            ("fill", "select") | ("select", "fill") => &[],
            (old, new) if points(old) && points(new) => &["button", "modifiers", "hold", "at"],
            // The option has become a control of its own, which the target names.
            ("select", "check" | "click") if target.is_some() => &["value"],
            ("press", "click") if target.is_some() => &["on"],
            ("click", "press") => &["button", "modifiers", "hold", "at"],
            (old, new) => return refuse(&format!("a `{new}` cannot take the place of a `{old}`")),
        };
        for key in dropped {
            self.document.take_from_step(entry, key)?;
        }
        self.document.rename_in_step(entry, old.name(), new)?;
        if new == "press" {
            self.document.set_in_step(entry, "press", Value::text("Enter"))?;
        }
        match target {
            Some(target) => self.document.set_in_step(entry, if new == "press" { "on" } else { new }, target),
            None => Ok(()),
        }
    }

    fn change_options(&mut self, entry: usize, old: &Action, change: &EditStep) -> Result<(), Diagnostic> {
        let count = match old {
            Action::Select(select) => select.labels.len(),
            Action::Fill(_) if change.action.as_deref() == Some("select") => 1,
            _ => return refuse("only a `select` has options, and the value of another step is never changed"),
        };
        if change.options.len() != count {
            return refuse("a `select` keeps the number of its options");
        }
        let mut labels: Vec<Value> = change.options.iter().map(|label| Value::text(label)).collect();
        let value = if count == 1 { labels.remove(0) } else { Value::list(labels) };
        self.document.set_in_step(entry, "value", value)
    }

    /// `at` is its position among the steps of the skill that is replayed, and `entry` that in this file.
    fn insert_step(mut self, at: usize, entry: usize, new: &InsertStep) -> Result<Self, Diagnostic> {
        let target = new.target.clone();
        let mut step = match (new.action.as_str(), &target, &new.value) {
            (action @ ("click" | "double_click" | "hover" | "check"), Some(target), None) => {
                Entries::of(action, target)
            }
            ("right_click", Some(target), None) => Entries::of("click", target).with("button", Value::text("right")),
            (action @ ("fill" | "select"), Some(target), Some(value)) => {
                Entries::of(action, target).with("value", &Template::parse(value))
            }
            ("press", _, Some(key)) if INSERTABLE_KEYS.contains(&key.as_str()) => {
                let mut step = Entries::of("press", Value::text(key));
                step.set_if_given("on", target.as_ref());
                step
            }
            _ => {
                return refuse(
                    "only these can be inserted: a click, hover or check with a `target`, a fill or select with a \
                     `target` and a `value`, and a press whose `value` is Enter, Escape or Tab",
                );
            }
        };
        if new.optional {
            step.set("optional", true);
        }
        if new.takes_then {
            // On a step that may be skipped, the check would be skipped too.
            if at == 0 || new.optional || self.version.steps[at - 1].home != self.home {
                return refuse("this step cannot take a `then`");
            }
            for key in ["then", "sends", "download"] {
                step.set_if_given(key, self.document.take_from_step(self.version.entry(at - 1), key)?);
            }
        }
        // It is a part of the step beside it, and is skipped whenever that is.
        let owner = if new.after.is_some() { at - 1 } else { at };
        if self.version.steps.get(owner).is_some_and(|owner| owner.home == self.home) {
            for key in ["when", "unless"] {
                step.set_if_given(key, self.document.get_from_step(self.version.entry(owner), key)?);
            }
        }
        match new.after {
            Some(_) => self.document.insert_step_behind(entry - 1, step)?,
            None => self.document.insert_step(entry, step)?,
        }
        self.renumber(|old| if old < entry { old } else { old + 1 });
        self.origins.insert(entry, Origin::guessed(None, self.version.candidate.changes.len()));
        Ok(self)
    }

    fn remove_step(mut self, at: usize) -> Result<Self, Diagnostic> {
        let entry = self.version.entry(at);
        let step = &self.version.steps[at].written;
        if !(presses(&step.action) || sets_a_field(&step.action) || matches!(step.action.name(), "hover" | "scroll_to"))
        {
            return refuse(&format!("a `{}` is never removed", step.action.name()));
        }
        if step.then.is_some() || step.sends.is_some() || step.download.is_some() {
            let previous = at.checked_sub(1).map(|previous| &self.version.steps[previous]);
            let can_take = |previous: &&crate::patches::candidate::StepInfo| {
                let has_room =
                    previous.written.then.is_none() && (previous.written.sends.is_none() || step.sends.is_none());
                let is_beside = group_of(&self.version.skill.steps[at - 1]) == group_of(&self.version.skill.steps[at]);
                previous.home == self.home && is_beside && has_room && !previous.written.may_be_skipped()
            };
            if let Some(heir) = previous.filter(can_take).map(|previous| previous.written.entry) {
                for key in ["then", "sends", "download"] {
                    if let Some(value) = self.document.take_from_step(entry, key)? {
                        self.document.set_in_step(heir, key, value)?;
                    }
                }
            } else if step.download.is_some() {
                return refuse("no step could take over its `download`");
            } else if step.sends.is_some() {
                return refuse("no step could take over its `sends`");
            } else if let Some(then) = &step.then {
                // Its check stays, as a step of its own.
                self.document.insert_step_behind(entry, Entries::of("wait", Entries::from(&then.value)))?;
                self.document.remove_step(entry)?;
                return Ok(self);
            }
        }
        self.document.remove_step(entry)?;
        self.origins.remove(&entry);
        self.renumber(|old| if old < entry { old } else { old - 1 });
        Ok(self)
    }

    fn move_step(mut self, from: usize, before: usize) -> Result<Self, Diagnostic> {
        let version = self.version;
        if version.action(from).target().is_none() {
            return refuse("only a step with a target can be moved");
        }
        let is_here = |at: usize| version.steps.get(at).is_some_and(|step| step.home == self.home);
        let gap = if is_here(before) {
            version.entry(before)
        } else if before > 0 && is_here(before - 1) {
            version.entry(before - 1) + 1
        } else {
            return refuse("a step stays in its own file");
        };
        let from = version.entry(from);
        self.document.move_step(from, gap)?;
        let to = if from < gap { gap - 1 } else { gap };
        self.renumber(|old| match old {
            _ if old == from => to,
            _ if from < old && old <= to => old - 1,
            _ if to <= old && old < from => old + 1,
            _ => old,
        });
        Ok(self)
    }

    fn renumber(&mut self, new_entry: impl Fn(usize) -> usize) {
        let origins = std::mem::take(&mut self.origins);
        self.origins = origins.into_iter().map(|(entry, origin)| (new_entry(entry), origin)).collect();
    }
}

/// What a condition says of a page's data is no wording. Other data is a fault of the app.
fn keeps_its_data(old: Option<&Condition>, new: &Condition) -> Result<(), Diagnostic> {
    let data = |it: &Condition| (it.matches.clone(), it.texts.clone(), it.rows.clone(), it.input.clone());
    if old.is_some_and(|old| data(old) != data(new)) {
        return refuse("the `matches`, `texts`, `rows` and `input` of a condition are never changed");
    }
    Ok(())
}

/// The number of the group that a step is in.
fn group_of(step: &Step) -> Option<&str> {
    step.number.rsplit_once('.').map(|(group, _)| group)
}

/// Whether the address `new` is on the host that `old` is on, whatever values it is given.
fn stays_on_host(old: &str, new: &str) -> bool {
    let path = match old.split_once("://") {
        Some((scheme, rest)) => {
            let host = rest.split('/').next().unwrap_or_default();
            new.strip_prefix(&format!("{scheme}://{host}"))
        }
        None if old.starts_with("{{") => None,
        None => Some(new),
    };
    let is_plain = |path: &str| !path.contains(['\\', '\t', '\n', '\r']) && !path.starts_with("//");
    path.is_some_and(|path| path.starts_with('/') && is_plain(path))
}
