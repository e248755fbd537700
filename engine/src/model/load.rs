//! Reading a skill file, with the skills that its `use` steps bring in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::groups::{self, GroupKeys, outermost};
use super::step::StepKeys;
use super::{Condition, Input, MAX_STEPS, Skill, Step, Whenever};
use crate::actions::Action;
use crate::computer::Viewport;
use crate::lists::TextOrList;
use crate::secrets::names_a_secret;
use crate::source::{
    Declared, Diagnostic, Entries, Entry, Key, Node, Shape, Source, Table, TemplateOrEnv, Value, Written, identity,
};
use crate::template::{UNIQUE, is_name};
use crate::terms::UsedSuccess;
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
        /// The task as an agent is told it, as in "Order {{items}} for {{name}}".
        task: Option<Template>,
        /// The steps that delete, pay or send, in words.
        risks: Vec<String>,
        /// Notes that its failures show.
        known_issues: Vec<String>,
        /// The values that a case may give, by name.
        inputs: Entries<InputKeys>,
        /// The width and height of the window, where no suite gives them.
        viewport: Option<Viewport>,
        /// What is dismissed at whichever step it turns up.
        whenever: Vec<Whenever>,
        /// The steps, each with one action.
        step: Written<Vec<StepNode>>,
        /// How success shows on the page. A skill of only `run`, `request` and `session` steps needs none.
        success: Option<Written<Condition>>,
    }
}

declare! {
    struct InputKeys {
        /// Used unless the case or the environment gives a value.
        default: Option<TextOrList>,
        /// Its value is a list. Default: true where its default is one.
        list: Option<bool>,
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
        with: Entries<Given>,
        /// That skill's `[success]` must hold after its steps.
        check_success: bool,
    }
}

/// What `with` gives to an input.
enum Given {
    Value(Template),
    /// As JSON.
    List(String),
}

impl Value for Given {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if node.list().is_ok() {
            let written = TextOrList::read(node)?;
            if crate::lists::template_of(node, Node::template)?.is_templated() {
                let error = node.error("the items of a list in `with` cannot refer to other values");
                return Err(error.help("give it a list input, as in items = \"{{items}}\""));
            }
            return Ok(Self::List(written.text));
        }
        Ok(Self::Value(TemplateOrEnv::read(node)?.0))
    }

    fn shape() -> Shape {
        Shape::Either(vec![TemplateOrEnv::shape(), TextOrList::shape()])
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
        let keys = Self::from_node(node, "an input")?;
        if keys.default.as_ref().zip(keys.list).is_some_and(|(default, list)| default.is_list != list) {
            let error = node.error(format!("`list` and the default of `{name}` disagree on whether it is a list"));
            return Err(error.help("write it like { default = [\"Pen\", \"Ink\"] }"));
        }
        Ok(keys)
    }

    fn shape() -> Shape {
        Shape::Table { name: "Input", keys: Self::keys }
    }
}

/// A step as it is written. Which keys it may have depends on its action.
pub(super) struct StepNode(Node);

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
        let groups: Vec<&[&str]> = Action::KEYS.iter().copied().chain([GroupKeys::KEYS, UseKeys::KEYS]).collect();
        let actions: Vec<&str> = groups.iter().map(|keys| keys[0]).collect();
        let mut arguments = Vec::new();
        for key in groups.iter().flat_map(|keys| &keys[1..]) {
            if !arguments.contains(key) {
                arguments.push(*key);
            }
        }
        let table = self.0.table("a step", &[&actions, &arguments, StepKeys::KEYS].concat())?;
        if let Some(key) = table.get("each").or(table.get("until")).filter(|_| table.get("step").is_none()) {
            let error = key.key_span().error(format!("`{}` repeats the steps of a group", key.key()));
            return Err(error.help("list them, as in step = [{ click = … }]"));
        }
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
        groups.extend([GroupKeys::keys(), UseKeys::keys(), StepKeys::keys()]);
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
            task: None,
            risks: Vec::new(),
            known_issues: Vec::new(),
            inputs: Vec::new(),
            steps: vec![Step::read(table, action)?],
            whenever: Vec::new(),
            viewport: None,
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
        task: keys.task,
        risks: keys.risks,
        known_issues: keys.known_issues,
        inputs: keys.inputs.0.into_iter().map(input).collect(),
        steps: Vec::new(),
        whenever: keys.whenever,
        viewport: keys.viewport,
        success: keys.success,
        span: node.span().clone(),
        secret_values: Vec::new(),
    };
    skill.steps = StepReader { skill: &mut skill, using, ids: Vec::new(), entries: 0, steps: 0 }.read(&keys.step)?;
    groups::number(&mut skill.steps, &[])?;
    skill.check_groups()?;
    if skill.steps.is_empty() {
        return Err(keys.step.span.error("a skill needs at least one step").help("add a [[step]]"));
    }
    let shows_nothing = |step: &Step| {
        matches!(step.action, Action::Run(_) | Action::Request(_) | Action::Session(_) | Action::Group(_))
    };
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
        is_list: value.list.unwrap_or(value.default.as_ref().is_some_and(|default| default.is_list)),
        default: value.default.map(|default| default.text),
        env: value.env,
        span: key.span,
    }
}

/// Reads the steps of one skill, with those of its groups.
struct StepReader<'a> {
    skill: &'a mut Skill,
    using: &'a mut Vec<PathBuf>,
    ids: Vec<String>,
    /// How many entries have been read, and how many steps they stand for.
    entries: usize,
    steps: usize,
}

impl StepReader<'_> {
    fn read(&mut self, nodes: &[StepNode]) -> Result<Vec<Step>, Diagnostic> {
        let mut all = Vec::new();
        for node in nodes {
            let (table, action) = node.split()?;
            if let Some(id) = table.get("id") {
                self.note_id(id)?;
            }
            let entry = self.entries;
            self.entries += 1;
            let (steps, inside) = match action.key() {
                "use" => (used_steps(self.skill, table, self.using)?, Vec::new()),
                "step" => {
                    let (group, inside) = self.read_group(table, action)?;
                    (vec![Step { own_entry: entry, ..group }], inside)
                }
                _ => (vec![Step { own_entry: entry, ..Step::read(table, action)? }], Vec::new()),
            };
            self.steps += steps.len();
            if self.steps > MAX_STEPS {
                return Err(node
                    .0
                    .error(format!("a skill has at most {MAX_STEPS} steps"))
                    .help("split it into several"));
            }
            all.extend(steps.into_iter().map(|step| Step { entry, ..step }));
            all.extend(inside);
        }
        Ok(all)
    }

    fn note_id(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let id = node.string()?.to_owned();
        if self.ids.contains(&id) {
            return Err(node.error(format!("two steps have the id `{id}`")).help("rename one of them"));
        }
        self.ids.push(id);
        Ok(())
    }

    /// A group, and its own steps.
    fn read_group(&mut self, table: Table<'_>, action: &Node) -> Result<(Step, Vec<Step>), Diagnostic> {
        table.only(StepKeys::KEYS, &["id", "timeout", "then", "when", "unless", "optional"], "step")?;
        let keys = GroupKeys::from_table(table)?;
        let mut inside = self.read(&keys.step)?;
        let group = keys.into_group(table, &mut inside)?;
        let head = ["each", "until", "when", "unless"].into_iter().find_map(|key| table.get(key));
        let step = Step::read_around(Action::Group(group), head.map_or(action.key_span(), Node::span), table)?;
        for own in &mut inside {
            own.timeout = own.timeout.or(step.timeout);
        }
        Ok((step, inside))
    }
}

/// The steps that a `use` step of `skill` stands for.
fn used_steps(skill: &mut Skill, table: Table<'_>, using: &mut Vec<PathBuf>) -> Result<Vec<Step>, Diagnostic> {
    table.only(StepKeys::KEYS, &["id", "timeout", "then", "when", "unless"], "use")?;
    let keys = UseKeys::from_table(table)?;
    let common = StepKeys::from_table(table)?;
    let mut used = read_used(&keys.file, using)?;
    let last = outermost(&used.steps).last().unwrap_or_default();
    if keys.check_success {
        let Some(condition) = used.success.take() else {
            let error = table.need("check_success")?.error(format!("the skill `{}` has no [success]", used.id));
            return Err(error.help("remove `check_success`"));
        };
        let success = UsedSuccess { condition, skill: used.id.clone(), used_at: keys.file.span.clone() };
        used.steps[last].used_successes.push(success);
    }
    let bindings = bind_inputs(skill, &used, keys)?;
    for secret in &mut used.secret_values {
        secret.template.bind(&bindings)?;
    }
    skill.secret_values.append(&mut used.secret_values);
    for mut whenever in used.whenever {
        whenever.click.templates().into_iter().try_for_each(|template| template.bind(&bindings))?;
        if skill.whenever.iter().all(|known| known.click != whenever.click) {
            skill.whenever.push(whenever);
        }
    }
    skill.viewport = skill.viewport.or(used.viewport);

    for step in &mut used.steps {
        step.templates().into_iter().try_for_each(|template| template.bind(&bindings))?;
        step.bind_own_inputs(&bindings)?;
        step.used_by.extend(common.id.clone());
        step.timeout = step.timeout.or(common.timeout);
    }
    let conditions = common.conditions(used.steps.len(), used.steps[last].used_successes.len());
    used.steps[0].when.splice(0..0, conditions);
    if let Some(then) = common.then {
        let last = &mut used.steps[last];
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
    for Entry { key, value } in keys.with.0 {
        let Some(input) = used.input(&key) else { return Err(used.unknown_input(&key).at(&key.span)) };
        let value = match value {
            Given::Value(value) => value,
            Given::List(_) if !input.is_list => {
                return Err(key.span.error(format!("the input `{}` is no list", key.value)));
            }
            Given::List(json) => {
                // Only an input is known to be a list, so it becomes one, under a name that no reference can spell.
                let name = format!("{}.{}.{}", used.id, input.name, skill.inputs.len() + 1);
                let mut reference = Template::default();
                reference.push_reference(&name);
                skill.inputs.push(Input { name, default: Some(json), env: None, ..input.clone() });
                reference
            }
        };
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
