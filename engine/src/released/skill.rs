//! A skill in the shape of version 0.1, which refuses what later versions added. New code uses [`crate::model`].

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use crate::model::{Dialog, Input, MAX_STEPS, ROLES, StepRef, is_id, toml_string};
use crate::source::{Diagnostic, Node, Source, Span, Value, Written};
use crate::{Template, Values, actions, model};

/// A task that can be replayed with other values.
#[derive(Clone, Debug)]
pub struct Skill {
    /// In kebab-case.
    pub id: String,
    /// What the task is.
    pub description: Option<String>,
    /// Steps that delete, pay or send, in words.
    pub risks: Vec<String>,
    /// Notes that a failure of this skill shows.
    pub known_issues: Vec<String>,
    /// In the order of the file.
    pub inputs: Vec<Input>,
    /// With every `use` replaced by the steps that it stands for.
    pub steps: Vec<Step>,
    /// Absent only where every step is a command.
    pub success: Option<Condition>,
    /// Where it was written.
    pub span: Span,
    /// All that comes to a secret, here and in the skills that it uses.
    pub(super) secret_values: Vec<crate::model::SecretValue>,
}

/// One action, and what shows that it worked.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its name, if it has one.
    pub id: Option<String>,
    /// The ids of the `use` steps that brought it in.
    pub used_by: Vec<String>,
    /// Which entry of its skill's `step` it is, or was brought in by, from 0.
    pub entry: usize,
    /// What it does.
    pub action: Action,
    /// Overrides the case's timeout.
    pub timeout: Option<Duration>,
    /// What must hold afterwards.
    pub then: Option<Condition>,
    /// The answer to the dialog that it opens.
    pub dialog: Option<Dialog>,
    /// Where the download that it starts is saved.
    pub download: Option<Template>,
    /// Whether it is skipped when its target is not on the settled page.
    pub optional: bool,
    /// Where its action was written.
    pub span: Span,
}

/// What a step does. The fields are named as the keys of a skill file are.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Action {
    Goto(Template),
    Fill { target: Target, value: Template },
    Select { target: Target, values: Vec<Template> },
    Check { target: Target, checked: bool },
    Click(Target),
    DoubleClick(Target),
    Hover(Target),
    Press { keys: Template, on: Option<Target> },
    Upload { target: Target, files: Vec<Template> },
    Drag { target: Target, to: Target },
    Read { target: Target, into: String, matches: Option<Template> },
    Wait(Box<Condition>),
    Run { command: Template, exit: u8, stdout: Option<Template>, into: Option<String> },
}

/// The target that an action works on, borrowed in the way that the action is.
macro_rules! target_of {
    ($action:expr) => {
        match $action {
            Action::Fill { target, .. }
            | Action::Select { target, .. }
            | Action::Check { target, .. }
            | Action::Click(target)
            | Action::DoubleClick(target)
            | Action::Hover(target)
            | Action::Press { on: Some(target), .. }
            | Action::Upload { target, .. }
            | Action::Drag { target, .. }
            | Action::Read { target, .. } => Some(target),
            Action::Goto(_) | Action::Press { on: None, .. } | Action::Wait(_) | Action::Run { .. } => None,
        }
    };
}

/// An element, described as a person would.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// Its ARIA role.
    pub role: Option<Template>,
    /// Its accessible name.
    pub name: Option<Template>,
    /// Whole words of its visible text.
    pub text: Option<Template>,
    /// The text that looks like its label.
    pub near: Option<Template>,
    /// An element around it.
    pub within: Option<Box<Target>>,
    /// Which of several, from 1.
    pub nth: Option<usize>,
}

/// Something that the page shows. All that is given must hold.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The visible text contains this.
    pub text: Option<Template>,
    /// The visible text does not contain this.
    pub no_text: Option<Template>,
    /// The address contains this.
    pub url: Option<Template>,
    /// This element is shown.
    pub visible: Option<Visible>,
    /// This element is not shown.
    pub gone: Option<Target>,
    /// Where it was written.
    pub span: Span,
}

/// An element that is shown, and the state that it is in.
#[derive(Clone, Debug)]
pub struct Visible {
    /// Which element.
    pub target: Target,
    /// What it holds, or the label of its chosen option.
    pub value: Option<Template>,
    /// Whether it is checked.
    pub checked: Option<bool>,
    /// Whether it is enabled.
    pub enabled: Option<bool>,
    /// How many there are.
    pub count: Option<usize>,
}

impl Skill {
    /// Reads a `*.skill.toml` file.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::try_from(&model::Skill::load(path)?)
    }

    /// Reads the text of a skill file.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        Self::try_from(&model::Skill::parse(source)?)
    }

    /// Reads a skill that stands inside another file.
    pub fn inline(node: &Node) -> Result<Self, Diagnostic> {
        Self::try_from(&model::Skill::inline(node)?)
    }

    /// The input of that name.
    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }

    /// The names that its steps read into.
    pub fn read_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.action.into_name())
    }

    /// See [`model::Skill::unknown_input`].
    pub fn unknown_input(&self, name: &str) -> Diagnostic {
        model::Skill::from(self).unknown_input(name)
    }

    /// See [`model::Skill::complete`].
    pub fn complete(&self, values: &mut Values) -> Result<(), Diagnostic> {
        model::Skill::from(self).complete(values)
    }

    /// See [`model::Skill::secrets`].
    pub fn secrets(&self, values: &Values) -> Vec<String> {
        model::Skill::from(self).secrets(values)
    }

    /// See [`model::Skill::references`].
    pub fn references(&self) -> Vec<String> {
        model::Skill::from(self).references()
    }

    /// See [`model::Skill::check_names`].
    pub fn check_names(&self, vars: &[&str]) -> Result<(), Diagnostic> {
        model::Skill::from(self).check_names(vars)
    }

    /// See [`model::Skill::uses_page`].
    pub fn uses_page(&self) -> bool {
        model::Skill::from(self).uses_page()
    }

    /// See [`model::Skill::steps_named`].
    pub fn steps_named(&self, reference: &StepRef) -> Result<Vec<usize>, Diagnostic> {
        model::Skill::from(self).steps_named(reference)
    }
}

impl Action {
    /// Its key in a skill file.
    pub fn name(&self) -> &'static str {
        actions::Action::from(self).name()
    }

    /// The element that it works on.
    pub fn target(&self) -> Option<&Target> {
        target_of!(self)
    }

    /// The element that it works on, to be changed.
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        target_of!(self)
    }

    /// The name that it reads a value into.
    pub fn into_name(&self) -> Option<&str> {
        match self {
            Self::Read { into, .. } => Some(into),
            Self::Run { into, .. } => into.as_deref(),
            _ => None,
        }
    }

    /// What it works on, in words.
    pub fn subject(&self, values: &Values) -> String {
        actions::Action::from(self).subject(values)
    }
}

impl Step {
    /// Whether it takes a browser.
    pub fn uses_page(&self) -> bool {
        model::Step::from(self).uses_page()
    }

    /// Every string in it, save those of `then`.
    pub fn action_templates(&mut self) -> Vec<&mut Template> {
        let (target, mut all): (_, Vec<&mut Template>) = match &mut self.action {
            Action::Goto(url) => (None, vec![url]),
            Action::Fill { target, value } => (Some(target), vec![value]),
            Action::Select { target, values: list } | Action::Upload { target, files: list } => {
                (Some(target), list.iter_mut().collect())
            }
            Action::Check { target, .. }
            | Action::Click(target)
            | Action::DoubleClick(target)
            | Action::Hover(target) => (Some(target), Vec::new()),
            Action::Press { keys, on } => (on.as_mut(), vec![keys]),
            Action::Drag { target, to } => (Some(target), to.templates()),
            Action::Read { target, matches, .. } => (Some(target), matches.iter_mut().collect()),
            Action::Wait(condition) => (None, condition.templates()),
            Action::Run { command, stdout, .. } => (None, std::iter::once(command).chain(stdout).collect()),
        };
        all.extend(target.into_iter().flat_map(Target::templates));
        all.extend(&mut self.download);
        if let Some(Dialog::Accept(answer)) = &mut self.dialog {
            all.extend(answer);
        }
        all
    }
}

impl Target {
    /// The element with that role and name, both taken literally.
    pub fn named(role: &str, name: &str) -> Self {
        let given = |text: &str| (!text.is_empty()).then(|| Template::literal(text));
        Self { role: given(role), name: given(name), ..Self::default() }
    }

    /// Reads `{ role, name, text, near, within, nth }`.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        Self::try_from(&model::Target::read(node)?)
    }

    /// This target, then each one around it.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |target| target.within.as_deref())
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let own = [&mut self.role, &mut self.name, &mut self.text, &mut self.near].into_iter().flatten();
        own.chain(self.within.iter_mut().flat_map(|outer| outer.templates())).collect()
    }

    /// See [`model::Target::describe`].
    pub fn describe(&self, values: &Values) -> String {
        model::Target::from(self).describe(values)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        model::Target::from(self).fmt(f)
    }
}

impl Condition {
    /// Reads `{ text, no_text, url, visible, gone }`.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        Self::try_from(&Written::<model::Condition>::read(node)?)
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let mut all: Vec<_> = [&mut self.text, &mut self.no_text, &mut self.url].into_iter().flatten().collect();
        if let Some(visible) = &mut self.visible {
            all.extend(visible.target.templates());
            all.extend(&mut visible.value);
        }
        all.extend(self.gone.iter_mut().flat_map(Target::templates));
        all
    }
}
