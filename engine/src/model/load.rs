//! Reading a skill file, with the skills that its `use` steps bring in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::step::StepKeys;
use super::{Condition, Input, MAX_STEPS, Skill, Step};
use crate::actions::Action;
use crate::secrets::names_a_secret;
use crate::source::{
    Declared, Diagnostic, Entries, Entry, Key, Node, Scalar, Shape, Source, Table, TemplateOrEnv, Value, Written,
    identity,
};
use crate::template::{UNIQUE, is_name};
use crate::terms::{UsedSuccess, When};
use crate::{Template, declare};

const MAX_USE_DEPTH: usize = 16;
const SETUP_ACTIONS: [&str; 2] = ["request", "run"];

declare! {
    struct SkillKeys {
        /// The format version: 1.
        _version as "version": Option<usize>,
        /// Its name, in kebab-case. A skill inside a suite needs none.
        id: Option<Written<String>>,
        /// What the task is.
        description: Option<String>,
        /// The steps that delete, pay or send, in words.
        risks: Vec<String>,
        /// Notes that its failures show.
        known_issues: Vec<String>,
        /// The values that a case may give, by name.
        inputs: Entries<InputKeys>,
        /// The steps, each with one action.
        step: Written<Vec<StepNode>>,
        /// How success shows on the page. A skill of only `run`, `request` and `session` steps needs none.
        success: Option<Written<Condition>>,
    }
}

declare! {
    struct InputKeys {
        /// Used unless the case or the environment gives a value.
        default: Option<Scalar>,
        /// Keeps the value out of all output. Default: true for an input with `env` or a name such as `password`.
        secret: Option<bool>,
        /// The environment variable that gives the value.
        env: Option<String>,
        /// What it is for.
        description: Option<String>,
    }
}

declare! {
    struct UseKeys {
        /// Stands for the steps of the skill in this file.
        file as "use": Written<PathBuf> = existing_file,
        /// Values for the inputs of that skill.
        with: Entries<TemplateOrEnv>,
        /// That skill's `[success]` must hold after its steps.
        check_success: bool,
    }
}

fn existing_file(node: &Node) -> Result<Written<PathBuf>, Diagnostic> {
    Ok(Written { value: node.existing_path()?, span: node.span().clone() })
}

impl Value for InputKeys {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let name = node.key();
        if !is_name(name) || name == UNIQUE {
            let error = node.key_span().error(format!("`{name}` cannot be the name of an input"));
            return Err(error.help("use letters, digits, `_` and `-`; `unique` is built in"));
        }
        if !node.is_table() {
            let error = node.error(format!("the input `{name}` must be a table"));
            return Err(error.help(format!("write it like {name} = {{ default = \"…\" }}")));
        }
        Self::from_node(node, "an input")
    }

    fn shape() -> Shape {
        Shape::Table { name: "Input", keys: Self::keys }
    }
}

/// A step as it is written. Which keys it may have depends on its action.
struct StepNode(Node);

impl Value for StepNode {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Ok(Self(node.clone()))
    }

    fn shape() -> Shape {
        Shape::Table { name: "Step", keys: Step::keys }
    }
}

impl StepNode {
    /// Its table, and the entry in it that is the action.
    fn split(&self) -> Result<(Table<'_>, &Node), Diagnostic> {
        if let Some(todo) = self.0.entries().ok().and_then(|entries| entries.iter().find(|it| it.key() == "todo")) {
            let error = todo.error(format!("this step is still to do: {}", todo.string()?));
            return Err(error.help("write steps that do this in its place, or delete it if nothing depends on it"));
        }
        let groups: Vec<&[&str]> = Action::KEYS.iter().copied().chain([UseKeys::KEYS]).collect();
        let actions: Vec<&str> = groups.iter().map(|keys| keys[0]).collect();
        let mut arguments = Vec::new();
        for key in groups.iter().flat_map(|keys| &keys[1..]) {
            if !arguments.contains(key) {
                arguments.push(*key);
            }
        }
        let table = self.0.table("a step", &[&actions, &arguments, StepKeys::KEYS].concat())?;
        let action = table.one_of("action", &actions)?;
        let own = groups.iter().find(|keys| keys[0] == action.key()).copied().unwrap_or_default();
        table.only(&arguments, own, action.key())?;
        Ok((table, action))
    }
}

impl Step {
    /// What a step looks like in a file.
    pub fn shape() -> Shape {
        StepNode::shape()
    }

    /// The keys of each action, which its own key leads, and last those that any step may have.
    pub fn key_groups() -> Vec<Vec<Key>> {
        let mut groups = Action::key_groups();
        groups.extend([UseKeys::keys(), StepKeys::keys()]);
        groups
    }

    /// Every key that a step may have. One that several actions take may look as any of them says.
    fn keys() -> Vec<Key> {
        let mut all: Vec<Key> = Vec::new();
        for mut key in Self::key_groups().concat() {
            key.required = false;
            match all.iter_mut().find(|known| known.name == key.name) {
                Some(known) => known.shape = Shape::Either(vec![known.shape.clone(), key.shape]),
                None => all.push(key),
            }
        }
        all
    }
}

impl Skill {
    /// Reads a `*.skill.toml` file.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&Source::read(path)?)
    }

    /// Reads the text of a skill file.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        read(&Node::parse(source)?, None, &mut vec![identity(source.path())])
    }

    /// Reads a skill that stands inside another file, where its `id` may be left out.
    pub fn inline(node: &Node) -> Result<Self, Diagnostic> {
        read(node, Some("inline"), &mut Vec::new())
    }

    /// Reads one step of a `setup` or a `teardown`, as a skill of that step alone.
    pub fn of_setup_step(node: &Node) -> Result<Self, Diagnostic> {
        let written = StepNode(node.clone());
        let (table, action) = written.split()?;
        if !SETUP_ACTIONS.contains(&action.key()) {
            let error = action.key_span().error(format!("`{}` has only `request` and `run` steps", node.key()));
            return Err(error.help("do this in the skill"));
        }
        table.only(StepKeys::KEYS, &["id", "timeout"], node.key())?;
        let mut skill = Self {
            id: node.key().into(),
            description: None,
            risks: Vec::new(),
            known_issues: Vec::new(),
            inputs: Vec::new(),
            steps: vec![Step::read(table, action)?],
            success: None,
            span: node.span().clone(),
            secret_values: Vec::new(),
        };
        skill.note_secrets();
        Ok(skill)
    }

    /// What a skill looks like in a file.
    pub fn shape() -> Shape {
        Shape::Table { name: "Skill", keys: SkillKeys::keys }
    }
}

/// Whether `id` is kebab-case.
pub fn is_id(id: &str) -> bool {
    id.len() <= 100
        && id.split('-').all(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase()))
}

/// `using` holds the files whose `use` steps led here.
fn read(node: &Node, default_id: Option<&str>, using: &mut Vec<PathBuf>) -> Result<Skill, Diagnostic> {
    let table = node.table("a skill", SkillKeys::KEYS)?;
    if default_id.is_none() {
        table.need("id")?;
    }
    let keys = SkillKeys::from_table(table)?;
    if let Some(id) = keys.id.as_ref().filter(|id| !is_id(id)) {
        return Err(id.span.error(format!("`{}` is not kebab-case", id.value)).help("write it like monthly-report"));
    }
    let mut skill = Skill {
        id: keys.id.as_deref().map(String::as_str).or(default_id).unwrap_or_default().into(),
        description: keys.description,
        risks: keys.risks,
        known_issues: keys.known_issues,
        inputs: keys.inputs.0.into_iter().map(input).collect(),
        steps: Vec::new(),
        success: keys.success,
        span: node.span().clone(),
        secret_values: Vec::new(),
    };
    read_steps(&mut skill, &keys.step, using)?;
    if skill.steps.is_empty() {
        return Err(keys.step.span.error("a skill needs at least one step").help("add a [[step]]"));
    }
    let shows_nothing = |step: &Step| matches!(step.action, Action::Run(_) | Action::Request(_) | Action::Session(_));
    if skill.success.is_none() && !skill.steps.iter().all(shows_nothing) {
        let error = node.error(format!("the skill `{}` does not say how success shows on the page", skill.id));
        return Err(error.help("add [success] with, say, text = \"Saved\""));
    }
    for step in &skill.steps {
        if step.action.stores().is_some_and(|name| skill.input(name).is_some()) {
            return Err(step.span.error("`into` has the name of an input").help("read into another name"));
        }
    }
    skill.note_secrets();
    Ok(skill)
}

fn input(Entry { key, value }: Entry<InputKeys>) -> Input {
    Input {
        secret: value.secret.unwrap_or(value.env.is_some() || names_a_secret(&key)),
        declared_secret: value.secret,
        name: key.value,
        description: value.description,
        default: value.default.map(|text| text.0),
        env: value.env,
        span: key.span,
    }
}

fn read_steps(skill: &mut Skill, nodes: &[StepNode], using: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let mut ids = Vec::new();
    for (entry, node) in nodes.iter().enumerate() {
        let (table, action) = node.split()?;
        if let Some(id) = table.get("id") {
            if ids.contains(&id.string()?) {
                return Err(id.error(format!("two steps have the id `{}`", id.string()?)).help("rename one of them"));
            }
            ids.push(id.string()?);
        }
        let steps = match action.key() {
            "use" => used_steps(skill, table, using)?,
            _ => vec![Step { own_entry: entry, ..Step::read(table, action)? }],
        };
        skill.steps.extend(steps.into_iter().map(|step| Step { entry, ..step }));
        if skill.steps.len() > MAX_STEPS {
            return Err(node.0.error(format!("a skill has at most {MAX_STEPS} steps")).help("split it into several"));
        }
    }
    Ok(())
}

/// The steps that a `use` step of `skill` stands for.
fn used_steps(skill: &mut Skill, table: Table<'_>, using: &mut Vec<PathBuf>) -> Result<Vec<Step>, Diagnostic> {
    table.only(StepKeys::KEYS, &["id", "timeout", "then", "when"], "use")?;
    let keys = UseKeys::from_table(table)?;
    let common = StepKeys::from_table(table)?;
    let mut used = read_used(&keys.file, using)?;
    if keys.check_success {
        let Some(condition) = used.success.take() else {
            let error = table.need("check_success")?.error(format!("the skill `{}` has no [success]", used.id));
            return Err(error.help("remove `check_success`"));
        };
        let success = UsedSuccess { condition, skill: used.id.clone(), used_at: keys.file.span.clone() };
        let last = used.steps.len() - 1;
        used.steps[last].used_successes.push(success);
    }
    let bindings = bind_inputs(skill, &used, keys)?;
    for secret in &mut used.secret_values {
        secret.template.bind(&bindings)?;
    }
    skill.secret_values.append(&mut used.secret_values);

    for step in &mut used.steps {
        step.action_templates().into_iter().try_for_each(|template| template.bind(&bindings))?;
        step.then_templates().into_iter().try_for_each(|template| template.bind(&bindings))?;
        step.bind_own_inputs(&bindings)?;
        step.used_by.extend(common.id.clone());
        step.timeout = step.timeout.or(common.timeout);
    }
    if let Some(condition) = common.when {
        let steps = used.steps.len();
        let successes = used.steps[steps - 1].used_successes.len();
        used.steps[0].when.insert(0, When { condition, steps, successes });
    }
    if let (Some(then), Some(last)) = (common.then, used.steps.last_mut()) {
        if last.then.is_some() {
            let error = then.span.error(format!("the last step of `{}` has a `then` of its own", used.id));
            return Err(error.help("make this a `wait` step"));
        }
        last.then = Some(then);
    }
    Ok(used.steps)
}

fn read_used(file: &Written<PathBuf>, using: &mut Vec<PathBuf>) -> Result<Skill, Diagnostic> {
    if using.contains(&identity(file)) {
        return Err(file.span.error(format!("{} ends up using itself", file.display())).help("break the cycle"));
    }
    if using.len() >= MAX_USE_DEPTH {
        return Err(file.span.error(format!("`use` is nested deeper than the limit of {MAX_USE_DEPTH}")));
    }
    using.push(identity(file));
    let source = file.span.source().drafts().read(file).map_err(|error| error.at(&file.span))?;
    let used = read(&Node::parse(&source)?, None, using)?;
    using.pop();
    Ok(used)
}

/// What stands for each input of `used` in the steps that it brings into `skill`.
fn bind_inputs(skill: &mut Skill, used: &Skill, keys: UseKeys) -> Result<BTreeMap<String, Template>, Diagnostic> {
    let mut bindings = BTreeMap::new();
    for Entry { key, value: TemplateOrEnv(value) } in keys.with.0 {
        if used.input(&key).is_none() {
            return Err(used.unknown_input(&key).at(&key.span));
        }
        bindings.insert(key.value, value);
    }
    for input in &used.inputs {
        if bindings.contains_key(&input.name) {
            continue;
        }
        if input.default.is_none() && input.env.is_none() {
            let error = keys.file.span.error(format!("the skill `{}` needs its input `{}`", used.id, input.name));
            return Err(error.help(format!("add with = {{ {} = \"…\" }}", input.name)));
        }
        // It becomes an input of this skill, under a name that no reference can spell.
        let name = format!("{}.{}", used.id, input.name);
        bindings.entry(input.name.clone()).or_default().push_reference(&name);
        if skill.input(&name).is_none() {
            skill.inputs.push(Input { name, ..input.clone() });
        }
    }
    Ok(bindings)
}
