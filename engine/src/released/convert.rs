//! Between a skill of version 0.1 and the model. Going up always works; going down refuses what 0.1 could not say.

use super::skill::{Action, Condition, Skill, Step, Target, Visible};
use crate::source::{Diagnostic, OneOrMany, Written};
use crate::{actions, model};

fn too_new(what: &str) -> Diagnostic {
    Diagnostic::new(format!("{what} has no place in the types of version 0.1"))
        .help("load the skill as a teachreplay_engine::model::Skill")
}

fn down<'a, New, Old>(new: &'a Option<New>) -> Result<Option<Old>, Diagnostic>
where
    Old: TryFrom<&'a New, Error = Diagnostic>,
{
    new.as_ref().map(Old::try_from).transpose()
}

impl From<&Target> for model::Target {
    fn from(old: &Target) -> Self {
        let Target { role, name, text, near, within, nth } = old.clone();
        Self {
            role,
            name,
            text,
            near,
            within: within.map(|outer| Box::new(outer.as_ref().into())),
            nth,
            ..Self::default()
        }
    }
}

impl TryFrom<&model::Target> for Target {
    type Error = Diagnostic;

    fn try_from(new: &model::Target) -> Result<Self, Diagnostic> {
        let model::Target { role, name, text, near, within, nth, test_id: None, css: None } = new.clone() else {
            return Err(too_new("a target with `test_id` or `css`"));
        };
        let within = down(&within.map(|outer| *outer))?.map(Box::new);
        Ok(Self { role, name, text, near, within, nth })
    }
}

impl From<&Condition> for Written<model::Condition> {
    fn from(old: &Condition) -> Self {
        let Condition { text, no_text, url, visible, gone, span } = old.clone();
        let mut new =
            model::Condition { text, no_text, url, gone: gone.as_ref().map(Into::into), ..Default::default() };
        if let Some(Visible { target, value, checked, enabled, count }) = visible {
            new = model::Condition { visible: Some((&target).into()), value, checked, enabled, count, ..new };
        }
        Self { value: new, span }
    }
}

impl TryFrom<&Written<model::Condition>> for Condition {
    type Error = Diagnostic;

    fn try_from(new: &Written<model::Condition>) -> Result<Self, Diagnostic> {
        let model::Condition { text, no_text, url, visible, gone, value, checked, enabled, count } = new.value.clone();
        let visible = down(&visible)?.map(|target| Visible { target, value, checked, enabled, count });
        Ok(Self { text, no_text, url, visible, gone: down(&gone)?, span: new.span.clone() })
    }
}

impl From<&Action> for actions::Action {
    fn from(old: &Action) -> Self {
        let up = |target: Target| model::Target::from(&target);
        match old.clone() {
            Action::Goto(url) => Self::Goto(actions::Goto { url }),
            Action::Fill { target, value } => Self::Fill(actions::Fill { target: up(target), value }),
            Action::Select { target, values } => {
                Self::Select(actions::Select { target: up(target), labels: OneOrMany(values) })
            }
            Action::Check { target, checked: true } => Self::Check(actions::Check { target: up(target) }),
            Action::Check { target, checked: false } => Self::Uncheck(actions::Uncheck { target: up(target) }),
            Action::Click(target) => {
                Self::Click(actions::Click { target: up(target), button: None, modifiers: None, hold: None, at: None })
            }
            Action::DoubleClick(target) => Self::DoubleClick(actions::DoubleClick {
                target: up(target),
                button: None,
                modifiers: None,
                hold: None,
                at: None,
            }),
            Action::Hover(target) => {
                Self::Hover(actions::Hover { target: up(target), modifiers: None, hold: None, at: None })
            }
            Action::Press { keys, on } => Self::Press(actions::Press { keys, on: on.map(up) }),
            Action::Upload { target, files } => {
                Self::Upload(actions::Upload { target: up(target), files: OneOrMany(files) })
            }
            Action::Drag { target, to } => Self::Drag(actions::Drag {
                target: up(target),
                to: up(to),
                at: None,
                to_at: None,
                hold: None,
                modifiers: None,
            }),
            Action::Read { target, into, matches } => {
                Self::Read(actions::Read { source: actions::Source::Element(up(target)), into, matches, secret: None })
            }
            Action::Wait(condition) => Self::Wait(actions::Wait { condition: Box::new(condition.as_ref().into()) }),
            Action::Run { command, exit, stdout, into } => {
                Self::Run(actions::Run { command, exit: Some(exit), stdout, into, secret: None })
            }
        }
    }
}

impl TryFrom<&actions::Action> for Action {
    type Error = Diagnostic;

    fn try_from(action: &actions::Action) -> Result<Self, Diagnostic> {
        use actions::Action as New;
        let old = |target: model::Target| Target::try_from(&target);
        Ok(match action.clone() {
            New::Goto(new) => Self::Goto(new.url),
            New::Fill(new) => Self::Fill { target: old(new.target)?, value: new.value },
            New::Select(new) => Self::Select { target: old(new.target)?, values: new.labels.0 },
            New::Check(new) => Self::Check { target: old(new.target)?, checked: true },
            New::Uncheck(new) => Self::Check { target: old(new.target)?, checked: false },
            New::Click(actions::Click { target, button: None, modifiers: None, hold: None, at: None }) => {
                Self::Click(old(target)?)
            }
            New::DoubleClick(actions::DoubleClick { target, button: None, modifiers: None, hold: None, at: None }) => {
                Self::DoubleClick(old(target)?)
            }
            New::Hover(actions::Hover { target, modifiers: None, hold: None, at: None }) => Self::Hover(old(target)?),
            New::Press(new) => Self::Press { keys: new.keys, on: down(&new.on)? },
            New::Upload(new) => Self::Upload { target: old(new.target)?, files: new.files.0 },
            New::Drag(actions::Drag { target, to, at: None, to_at: None, hold: None, modifiers: None }) => {
                Self::Drag { target: old(target)?, to: old(to)? }
            }
            New::Read(actions::Read { source: actions::Source::Element(target), into, matches, secret: None }) => {
                Self::Read { target: old(target)?, into, matches }
            }
            New::Wait(new) => Self::Wait(Box::new(new.condition.as_ref().try_into()?)),
            New::Run(new) => {
                Self::Run { command: new.command, exit: new.exit.unwrap_or(0), stdout: new.stdout, into: new.into }
            }
            _ => return Err(too_new(&format!("this `{}`", action.name()))),
        })
    }
}

impl From<&Step> for model::Step {
    fn from(old: &Step) -> Self {
        let Step { id, used_by, entry, action, timeout, then, dialog, download, optional, span } = old.clone();
        let then = then.as_ref().map(Into::into);
        let dialogs = dialog.into_iter().collect();
        Self {
            id,
            used_by,
            entry,
            own_entry: entry,
            timeout,
            then,
            dialogs,
            download,
            optional,
            ..Self::new((&action).into(), span)
        }
    }
}

impl TryFrom<&model::Step> for Step {
    type Error = Diagnostic;

    fn try_from(new: &model::Step) -> Result<Self, Diagnostic> {
        let model::Step { id, used_by, entry, action, timeout, then, mut dialogs, download, optional, span, .. } =
            new.clone();
        if dialogs.len() > 1 || new.no_effect || !new.when.is_empty() {
            return Err(too_new("a step with `when`, `effect` or a list of answers").at(&span));
        }
        if !new.used_successes.is_empty() {
            return Err(too_new("a `use` with `check_success`").at(&span));
        }
        let action = Action::try_from(&action).map_err(|error| error.at(&span))?;
        Ok(Self {
            id,
            used_by,
            entry,
            action,
            timeout,
            then: down(&then)?,
            dialog: dialogs.pop(),
            download,
            optional,
            span,
        })
    }
}

impl From<&Skill> for model::Skill {
    fn from(old: &Skill) -> Self {
        let Skill { id, description, risks, known_issues, inputs, steps, success, span, secret_values } = old.clone();
        let steps = steps.iter().map(Into::into).collect();
        let success = success.as_ref().map(Into::into);
        Self { id, description, risks, known_issues, inputs, steps, success, span, secret_values }
    }
}

impl TryFrom<&model::Skill> for Skill {
    type Error = Diagnostic;

    fn try_from(new: &model::Skill) -> Result<Self, Diagnostic> {
        let model::Skill { id, description, risks, known_issues, inputs, steps, success, span, secret_values } =
            new.clone();
        let steps = steps.iter().map(Step::try_from).collect::<Result<_, _>>()?;
        Ok(Self { id, description, risks, known_issues, inputs, steps, success: down(&success)?, span, secret_values })
    }
}
