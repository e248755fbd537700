//! A skill, and what its inputs and references come to.

use super::{Condition, Number, SecretValue, Step, StepRef, Target, Whenever};
use crate::actions::Action;
use crate::computer::Viewport;
use crate::lists;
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
    /// The task with its values, as an agent is told it.
    pub task: Option<Template>,
    /// Steps that delete, pay or send, in words.
    pub risks: Vec<String>,
    /// Notes that a failure of this skill shows.
    pub known_issues: Vec<String>,
    /// In the order of the file.
    pub inputs: Vec<Input>,
    /// With every `use` replaced by the steps that it stands for, and every group followed by its own.
    pub steps: Vec<Step>,
    /// With those of the skills that it uses.
    pub whenever: Vec<Whenever>,
    /// The size of the window, where no suite gives one.
    pub viewport: Option<Viewport>,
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
    /// Whether its value is a list, which is written as a JSON array.
    pub is_list: bool,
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
            if input.is_list {
                lists::mark(values, &input.name);
            }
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
            note(step.templates());
        }
        for mut whenever in self.whenever.iter().cloned() {
            note(whenever.click.templates());
        }
        if let Some(mut success) = self.success.clone() {
            note(success.templates());
        }
        all
    }

    /// Every name that it refers to.
    pub fn references(&self) -> Vec<String> {
        self.templates().iter().chain(&self.task).flat_map(Template::names).map(str::to_owned).collect()
    }

    /// Refuses a reference to anything but an input, one of `vars`, or a value read before it is used.
    pub fn check_names(&self, vars: &[&str]) -> Result<(), Diagnostic> {
        let mut known: Vec<&str> = self.inputs.iter().map(|input| input.name.as_str()).collect();
        known.extend(vars);
        let check = |templates: Vec<&mut Template>, known: &[&str]| templates.iter().try_for_each(|it| it.check(known));
        self.task.iter().try_for_each(|task| task.check(&known))?;
        for mut whenever in self.whenever.iter().cloned() {
            check(whenever.click.templates(), &known)?;
        }
        for (at, step) in self.steps.iter().enumerate() {
            let items: Vec<&str> = self.groups_around(at).filter_map(|group| group.name()).collect();
            let own_item = step.group().and_then(|group| group.name());
            if let Some(name) = own_item.filter(|name| known.contains(name) || items.contains(name)) {
                let error = step.span.error(format!("`as` is `{name}`, and so is another value"));
                return Err(error.help("give one of them another name"));
            }
            let mut copy = step.clone();
            let (before, after) = copy.templates_before_and_after();
            let outside = known.len();
            known.extend(&items);
            check(before, &known)?;
            known.extend(self.steps[self.extent_of(at)].iter().filter_map(|step| step.action.stores()));
            check(after, &known)?;
            known.truncate(outside);
            known.extend(step.action.stores());
        }
        match self.success.clone() {
            Some(mut success) => check(success.templates(), &known),
            None => Ok(()),
        }
    }

    /// How many targets of its steps and conditions rest on `test_id` or `css`.
    pub fn last_resorts(&self) -> usize {
        self.targets().filter(|target| target.is_last_resort()).count()
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        let of_success = self.success.iter().flat_map(|success| success.targets());
        let of_whenever = self.whenever.iter().map(|whenever| &whenever.click);
        self.steps.iter().flat_map(Step::targets).chain(of_success).chain(of_whenever)
    }

    /// Refuses `values` with which a step could not be done at all: a list that is none, or an `nth`, a `count` or the
    /// `value` of a `check` that makes no sense. A step that may be skipped is left to the replay.
    pub fn check_values(&self, values: &Values) -> Result<(), Diagnostic> {
        self.check_lists(values)?;
        let always = self.steps.iter().filter(|step| step.when.is_empty() && !step.number.contains('.'));
        for step in always {
            let numbers =
                step.targets().into_iter().flat_map(Target::chain).filter_map(|it| Some((it.nth.as_ref()?, 1)));
            let counts = step.conditions().into_iter().filter_map(|it| Some((it.count.as_ref()?, 0)));
            for (number, least) in numbers.chain(counts) {
                if matches!(number, Number::Given(template) if template.is_ready(values)) {
                    number.get(least, values).map_err(Diagnostic::new)?;
                }
            }
            if let Action::Check(check) = &step.action
                && check.value.as_ref().is_some_and(|value| value.is_ready(values))
            {
                check.wanted_state(values).map_err(Diagnostic::new)?;
            }
        }
        Ok(())
    }

    /// Whether [`Self::check_values`] could refuse any.
    pub fn needs_values_checked(&self) -> bool {
        let is_given = |number: &Option<Number>| matches!(number, Some(Number::Given(_)));
        let has_own = |step: &Step| match &step.action {
            Action::Check(check) if check.value.is_some() => true,
            _ => step.group().is_some() || step.conditions().iter().any(|condition| is_given(&condition.count)),
        };
        let has_nth = self.targets().flat_map(Target::chain).any(|target| is_given(&target.nth));
        has_nth || self.inputs.iter().any(|input| input.is_list) || self.steps.iter().any(has_own)
    }

    /// This skill up to its step at `at`, from 0, to which the app is to say no. `refusal` takes the place of all that
    /// would show that step's success.
    #[must_use]
    pub fn refused_at(&self, at: usize, refusal: &Written<Condition>) -> Self {
        let mut skill = self.clone();
        skill.steps.truncate(at + 1);
        for (head, step) in skill.steps.iter_mut().enumerate() {
            if let Action::Group(group) = &mut step.action
                && head + group.steps >= at
            {
                group.steps = at - head;
                step.then = None;
                step.used_successes.clear();
            }
        }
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

    /// The positions, from 0, of the steps that `reference` names. A `use` step's id names all that it brought in, and
    /// a group is named with its own steps.
    pub fn steps_named(&self, reference: &StepRef) -> Result<Vec<usize>, Diagnostic> {
        let named = |at: &usize| {
            let step = &self.steps[*at];
            match reference {
                StepRef::Number(number) => step.number == number.to_string(),
                StepRef::Id(id) if id.contains('.') && step.number == *id => true,
                StepRef::Id(id) => step.id.iter().chain(&step.used_by).any(|own| own == id),
            }
        };
        let mut found: Vec<usize> = (0..self.steps.len()).filter(named).flat_map(|at| self.extent_of(at)).collect();
        found.sort_unstable();
        found.dedup();
        if !found.is_empty() {
            return Ok(found);
        }
        let error = Diagnostic::new(format!("the skill `{}` has no step `{reference}`", self.id))
            .help(format!("its steps are numbered from 1 to {}", super::groups::outermost(&self.steps).count()));
        Err(match reference {
            StepRef::Id(id) => error.suggest(id, self.steps.iter().filter_map(|step| step.id.as_deref())),
            StepRef::Number(_) => error,
        })
    }
}
