//! A skill, and what its inputs and references come to.

use super::{Condition, SecretValue, Step, StepRef};
use crate::actions::Action;
use crate::source::{Diagnostic, Span, Written};
use crate::{Template, Values};

/// The most steps in a skill, with those that `use` brings in.
pub(crate) const MAX_STEPS: usize = 2000;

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
    /// Absent only where no step works on a page.
    pub success: Option<Written<Condition>>,
    /// Where it was written.
    pub span: Span,
    /// All that comes to a secret, here and in the skills that it uses.
    pub(crate) secret_values: Vec<SecretValue>,
}

/// A value that a case may give.
#[derive(Clone, Debug)]
pub struct Input {
    /// As references spell it.
    pub name: String,
    /// What it is for.
    pub description: Option<String>,
    /// Used when neither the case nor the environment gives one.
    pub default: Option<String>,
    /// Whether it is kept out of all output.
    pub secret: bool,
    /// What its `secret` key says, if it has one.
    pub(crate) declared_secret: Option<bool>,
    /// The environment variable that gives it.
    pub env: Option<String>,
    /// Where it was declared.
    pub span: Span,
}

impl Skill {
    /// The input of that name.
    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }

    /// The error for a name that is none of the inputs.
    pub fn unknown_input(&self, name: &str) -> Diagnostic {
        Diagnostic::new(format!("the skill `{}` has no input `{name}`", self.id))
            .help("declare it under [inputs] in the skill")
            .suggest(name, self.inputs.iter().map(|input| input.name.as_str()))
    }

    /// Adds to `values` every input that it lacks, from the environment or else from its default.
    pub fn complete(&self, values: &mut Values) -> Result<(), Diagnostic> {
        for input in &self.inputs {
            if values.contains_key(&input.name) {
                continue;
            }
            let from_env = input.env.as_ref().and_then(|name| std::env::var(name).ok());
            let value = from_env.or_else(|| input.default.clone()).ok_or_else(|| {
                let name = &input.name;
                Diagnostic::new(format!("the input `{name}` has no value")).help(match &input.env {
                    Some(variable) => format!("set the environment variable {variable}"),
                    None => format!("give it in the case, as inputs = {{ {name} = \"…\" }}, or with --set {name}=…"),
                })
            })?;
            values.insert(input.name.clone(), value);
        }
        Ok(())
    }

    /// The names that its steps read into.
    pub fn read_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.action.stores())
    }

    /// Every string in its steps and its `[success]`.
    pub fn templates(&self) -> Vec<Template> {
        let mut all = Vec::new();
        let mut note = |templates: Vec<&mut Template>| all.extend(templates.into_iter().map(std::mem::take));
        for mut step in self.steps.iter().cloned() {
            note(step.action_templates());
            note(step.then_templates());
        }
        if let Some(mut success) = self.success.clone() {
            note(success.templates());
        }
        all
    }

    /// Every name that it refers to.
    pub fn references(&self) -> Vec<String> {
        self.templates().iter().flat_map(Template::names).map(str::to_owned).collect()
    }

    /// Refuses a reference to anything but an input, one of `vars`, or a value read before it is used.
    pub fn check_names(&self, vars: &[&str]) -> Result<(), Diagnostic> {
        let mut known: Vec<&str> = self.inputs.iter().map(|input| input.name.as_str()).collect();
        known.extend(vars);
        let check = |templates: Vec<&mut Template>, known: &[&str]| templates.iter().try_for_each(|it| it.check(known));
        for step in &self.steps {
            let mut copy = step.clone();
            check(copy.action_templates(), &known)?;
            known.extend(step.action.stores());
            check(copy.then_templates(), &known)?;
        }
        match self.success.clone() {
            Some(mut success) => check(success.templates(), &known),
            None => Ok(()),
        }
    }

    /// How many targets of its steps and conditions rest on `test_id` or `css`.
    pub fn last_resorts(&self) -> usize {
        let mut conditions: Vec<&Condition> = self.success.as_deref().into_iter().collect();
        let mut targets = Vec::new();
        for step in &self.steps {
            conditions.extend(step.then.as_deref());
            conditions.extend(step.used_successes.iter().map(|success| &success.condition.value));
            conditions.extend(step.when.iter().map(|when| &when.condition));
            targets.extend(step.action.target());
            match &step.action {
                Action::Drag(drag) => targets.push(&drag.to),
                Action::Wait(wait) => conditions.push(&wait.condition),
                _ => {}
            }
        }
        targets.extend(conditions.iter().flat_map(|condition| condition.visible.iter().chain(&condition.gone)));
        targets.iter().filter(|target| target.is_last_resort()).count()
    }

    /// This skill up to its step at `at`, from 0, to which the app is to say no. `refusal` takes the place of all that
    /// would show that step's success.
    #[must_use]
    pub fn refused_at(&self, at: usize, refusal: &Written<Condition>) -> Self {
        let mut skill = self.clone();
        skill.steps.truncate(at + 1);
        let step = &mut skill.steps[at];
        step.is_refused = true;
        step.then = Some(refusal.clone());
        step.sends = None;
        step.download = None;
        step.optional = false;
        step.used_successes.clear();
        skill.success = Some(refusal.clone());
        skill
    }

    /// The headers of its `request` steps, by name.
    pub fn headers(&self) -> Vec<(String, Template)> {
        let mut headers = Vec::new();
        for step in &self.steps {
            if let Action::Request(request) = &step.action {
                headers.extend(request.headers.0.iter().map(|it| (it.key.value.clone(), it.value.0.clone())));
            }
        }
        headers
    }

    /// Whether replaying it takes a browser.
    pub fn uses_page(&self) -> bool {
        self.success.is_some() || self.steps.iter().any(Step::uses_page)
    }

    /// The positions, from 0, of the steps that `reference` names. A `use` step's id names all that it brought in.
    pub fn steps_named(&self, reference: &StepRef) -> Result<Vec<usize>, Diagnostic> {
        let named = |(at, step): &(usize, &Step)| match reference {
            StepRef::Number(number) => at + 1 == *number,
            StepRef::Id(id) => step.id.iter().chain(&step.used_by).any(|own| own == id),
        };
        let found: Vec<usize> = self.steps.iter().enumerate().filter(named).map(|(at, _)| at).collect();
        if !found.is_empty() {
            return Ok(found);
        }
        let error = Diagnostic::new(format!("the skill `{}` has no step `{reference}`", self.id))
            .help(format!("its steps are numbered from 1 to {}", self.steps.len()));
        Err(match reference {
            StepRef::Id(id) => error.suggest(id, self.steps.iter().filter_map(|step| step.id.as_deref())),
            StepRef::Number(_) => error,
        })
    }
}
