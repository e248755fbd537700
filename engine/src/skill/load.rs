use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::step::COMMON;
use super::{Condition, Input, MAX_STEPS, Skill, Step};
use crate::Template;
use crate::source::{Diagnostic, Node, Source, Table};
use crate::template::is_name;

const MAX_USE_DEPTH: usize = 16;
const KEYS: [&str; 8] = ["version", "id", "description", "risks", "known_issues", "inputs", "step", "success"];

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
}

/// Whether `id` is kebab-case.
pub fn is_id(id: &str) -> bool {
    id.len() <= 100
        && id.split('-').all(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase()))
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// `using` holds the files whose `use` steps led here.
fn read(node: &Node, default_id: Option<&str>, using: &mut Vec<PathBuf>) -> Result<Skill, Diagnostic> {
    let table = node.table("a skill", &KEYS)?;
    let id = match (table.get("id"), default_id) {
        (None, Some(id)) => id,
        _ => table.need("id")?.string()?,
    };
    if !is_id(id) {
        return Err(table.need("id")?.error(format!("`{id}` is not kebab-case")).help("write it like monthly-report"));
    }
    let notes = |key| table.each(key, |note| note.string().map(str::to_owned));
    let mut skill = Skill {
        id: id.into(),
        description: table.text("description")?,
        risks: notes("risks")?,
        known_issues: notes("known_issues")?,
        inputs: table.pairs("inputs", input)?.into_iter().map(|(_, input)| input).collect(),
        steps: Vec::new(),
        success: table.read("success", Condition::load)?,
        span: node.span().clone(),
        bound_secrets: Vec::new(),
    };
    let mut ids = Vec::new();
    for (entry, node) in table.need("step")?.list()?.iter().enumerate() {
        let first = skill.steps.len();
        let (step, action) = Step::split(node)?;
        if let Some(id) = step.get("id") {
            if ids.contains(&id.string()?) {
                return Err(id.error(format!("two steps have the id `{}`", id.string()?)).help("rename one of them"));
            }
            ids.push(id.string()?);
        }
        match action.key() {
            "use" => include(&mut skill, step, action, using)?,
            _ => skill.steps.push(Step::load(step, action)?),
        }
        skill.steps[first..].iter_mut().for_each(|step| step.entry = entry);
        if skill.steps.len() > MAX_STEPS {
            return Err(node.error(format!("a skill has at most {MAX_STEPS} steps")).help("split it into several"));
        }
    }
    if skill.steps.is_empty() {
        return Err(table.need("step")?.error("a skill needs at least one step").help("add a [[step]]"));
    }
    if skill.success.is_none() && skill.steps.iter().any(|step| step.action.name() != "run") {
        let error = node.error(format!("the skill `{id}` does not say how success shows on the page"));
        return Err(error.help("add [success] with, say, text = \"Saved\""));
    }
    if let Some(step) =
        skill.steps.iter().find(|step| step.action.into_name().is_some_and(|n| skill.input(n).is_some()))
    {
        return Err(step.span.error("`into` has the name of an input").help("read into another name"));
    }
    Ok(skill)
}

fn input(node: &Node) -> Result<Input, Diagnostic> {
    let name = node.key();
    if !is_name(name) || name == "unique" {
        let error = node.key_span().error(format!("`{name}` cannot be the name of an input"));
        return Err(error.help("use letters, digits, `_` and `-`; `unique` is built in"));
    }
    if !node.is_table() {
        let error = node.error(format!("the input `{name}` must be a table"));
        return Err(error.help(format!("write it like {name} = {{ default = \"…\" }}")));
    }
    let table = node.table("an input", &["default", "secret", "env", "description"])?;
    Ok(Input {
        name: name.into(),
        description: table.text("description")?,
        default: table.read("default", Node::scalar)?.map(str::to_owned),
        secret: table.flag("secret")?,
        env: table.text("env")?,
        span: node.key_span().clone(),
    })
}

/// Appends the steps that a `use` step stands for.
fn include(skill: &mut Skill, step: Table<'_>, file: &Node, using: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    step.only(&COMMON, &["id", "timeout", "then"], "use")?;
    let path = file.existing_path()?;
    if using.contains(&identity(&path)) {
        return Err(file.error(format!("{} ends up using itself", path.display())).help("break the cycle"));
    }
    if using.len() >= MAX_USE_DEPTH {
        return Err(file.error(format!("`use` is nested deeper than the limit of {MAX_USE_DEPTH}")));
    }
    using.push(identity(&path));
    let source = Source::read(&path).map_err(|error| error.at(file.span()))?;
    let mut used = read(&Node::parse(&source)?, None, using)?;
    using.pop();

    let mut bindings: BTreeMap<String, Template> = BTreeMap::new();
    for given in step.read("with", Node::entries)?.unwrap_or_default() {
        used.input(given.key()).ok_or_else(|| used.unknown_input(given.key()).at(given.key_span()))?;
        bindings.insert(given.key().into(), given.template()?);
    }
    for input in &used.inputs {
        if !bindings.contains_key(&input.name) {
            if input.default.is_none() && input.env.is_none() {
                let error = file.error(format!("the skill `{}` needs its input `{}`", used.id, input.name));
                return Err(error.help(format!("add with = {{ {} = \"…\" }}", input.name)));
            }
            // It becomes an input of this skill, under a name that no reference can spell.
            let name = format!("{}.{}", used.id, input.name);
            bindings.entry(input.name.clone()).or_default().push_reference(&name);
            if skill.input(&name).is_none() {
                skill.inputs.push(Input { name, ..input.clone() });
            }
        } else if input.secret {
            skill.bound_secrets.push(bindings[&input.name].clone());
        }
    }
    used.bound_secrets.iter_mut().try_for_each(|secret| secret.bind(&bindings))?;
    skill.bound_secrets.append(&mut used.bound_secrets);

    let timeout = step.read("timeout", Node::duration)?;
    for inner in &mut used.steps {
        inner.action_templates().into_iter().try_for_each(|template| template.bind(&bindings))?;
        inner.then.iter_mut().flat_map(Condition::templates).try_for_each(|template| template.bind(&bindings))?;
        inner.used_by.extend(step.text("id")?);
        inner.timeout = inner.timeout.or(timeout);
    }
    if let (Some(then), Some(last)) = (step.get("then"), used.steps.last_mut()) {
        if last.then.is_some() {
            let error = then.error(format!("the last step of `{}` has a `then` of its own", used.id));
            return Err(error.help("make this a `wait` step"));
        }
        last.then = Some(Condition::load(then)?);
    }
    skill.steps.append(&mut used.steps);
    Ok(())
}
