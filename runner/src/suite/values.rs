//! What is known of a case's values beyond their text: which refer to others, and which are numbers.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use teachreplay_engine::days::is_day;
use teachreplay_engine::lists::{self, TextOrList};
use teachreplay_engine::model::{Input, Skill};
use teachreplay_engine::source::{Node, Shape, TemplateOrEnv, Value};
use teachreplay_engine::template::{has_value, is_name};
use teachreplay_engine::{Diagnostic, Template, Values};

use super::{Loader, UNIQUE, credentials};

/// How much its references may add to a value, in bytes. Values that refer to each other could double without end.
const MAX_GROWTH: usize = 64 << 10;

/// One of a case's `inputs` or `vars` that refers to other values, as in `title = "Note {{unique}} in {{folder}}"`.
#[derive(Clone, Debug)]
pub(crate) struct Derived {
    pub name: String,
    pub template: Template,
    /// Whether it is written as a list.
    is_list: bool,
}

impl Derived {
    pub fn render(&self, values: &Values) -> String {
        if self.is_list { lists::render(&self.template, values) } else { self.template.render(values) }
    }
}

/// A table of `vars` or `inputs`. Its entries are kept as they are written, for errors to point at.
#[derive(Clone, Default)]
pub(super) struct WrittenValues {
    pub entries: Vec<Node>,
}

impl Value for WrittenValues {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Ok(Self { entries: node.entries()?.to_vec() })
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(Shape::Either(vec![TemplateOrEnv::shape(), TextOrList::shape()])))
    }

    fn if_absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WrittenValues {
    /// The names of those that say `secret = false`, whatever their names suggest.
    pub fn public_names(&self) -> impl Iterator<Item = String> {
        let is_public = |entry: &&Node| entry.get("secret").is_some_and(|secret| secret.boolean() == Ok(false));
        self.entries.iter().filter(is_public).map(|entry| entry.key().into())
    }

    /// The text of each, by name. That of one from the environment is left blank.
    pub fn texts(&self) -> Result<Values, Diagnostic> {
        let mut values = Values::new();
        for entry in &self.entries {
            if !is_name(entry.key()) || entry.key() == UNIQUE {
                let error = entry.key_span().error("this cannot be a name");
                return Err(error.help("use letters, digits, `_` and `-`; `unique` is built in"));
            }
            let text = if entry.is_table() { String::new() } else { TextOrList::read(entry)?.text };
            values.insert(entry.key().into(), text);
        }
        Ok(values)
    }
}

/// The entries of a case's `vars` and `inputs`. Of two with one name, the input counts.
pub(super) fn own_entries<'a>(vars: &'a WrittenValues, inputs: &'a WrittenValues) -> Vec<&'a Node> {
    let is_overridden = |var: &Node| inputs.entries.iter().any(|input| input.key() == var.key());
    vars.entries.iter().filter(|var| !is_overridden(var)).chain(&inputs.entries).collect()
}

/// The names that `entries` refer to, which the columns of a table may give.
pub(super) fn names_in(entries: &[&Node]) -> Vec<String> {
    let templates = entries.iter().filter_map(|entry| entry.string().ok()).map(Template::parse);
    let mut names: Vec<String> =
        templates.flat_map(|it| Vec::from_iter(it.names().into_iter().map(str::to_owned))).collect();
    names.retain(|name| name != UNIQUE && is_name(name) && !is_day(name));
    names
}

/// Those of `entries` that refer to others of the case's `values`, each after the ones that it needs.
pub(super) fn derived(entries: &[&Node], values: &Values, skill: &Skill) -> Result<Vec<Derived>, Diagnostic> {
    let known: Vec<&str> = values.keys().map(String::as_str).chain([UNIQUE]).chain(skill.read_names()).collect();
    let mut waiting = Vec::new();
    for &entry in entries {
        if entry.is_table() {
            let TemplateOrEnv(from_env) = TemplateOrEnv::read(entry)?;
            waiting.push((entry, from_env));
            continue;
        }
        if !entry.span().text().contains("{{") {
            continue;
        }
        // No error may quote a part of a password.
        let is_secret = skill.input(entry.key()).is_some_and(|input| input.secret);
        let read =
            |text: &Node| Template::parse_value(text.scalar()?, &known).map_err(|near_miss| near_miss.at(text.span()));
        let template = match if entry.list().is_ok() { lists::template_of(entry, read) } else { read(entry) } {
            Ok(template) => template,
            Err(_) if is_secret => continue,
            Err(near_miss) => return Err(near_miss),
        };
        if let Some(name) = template.names().into_iter().find(|name| *name != UNIQUE && !has_value(values, name)) {
            let error = entry.error(format!("`{{{{{name}}}}}` is read by a step, so a case cannot start with it"));
            return Err(error.help("refer to it in a later step, or in a check"));
        }
        waiting.push((entry, template));
    }

    let mut ordered = Vec::new();
    let mut lengths: HashMap<&str, usize> = values.iter().map(|(name, value)| (name.as_str(), value.len())).collect();
    // What is left waiting refers to itself in the end, and stays text.
    while let Some(at) = first_ready(&waiting) {
        let (entry, template) = waiting.remove(at);
        let length = |name: &str| lengths.get(name).copied().unwrap_or(0).max(name.len());
        let growth: usize = template.names().into_iter().map(length).sum();
        if growth > MAX_GROWTH {
            return Err(entry.error(format!("its references make this grow by more than {} KiB", MAX_GROWTH >> 10)));
        }
        lengths.insert(entry.key(), entry.span().text().len() + growth);
        ordered.push(Derived { name: entry.key().into(), template, is_list: entry.list().is_ok() });
    }
    Ok(ordered)
}

/// The position of a value that refers to none of those that are waiting.
fn first_ready(waiting: &[(&Node, Template)]) -> Option<usize> {
    let is_waiting = |name: &str| waiting.iter().any(|(entry, _)| entry.key() == name);
    waiting.iter().position(|(_, template)| !template.names().into_iter().any(is_waiting))
}

impl Loader<'_> {
    /// The values of a suite's `vars`, after `--set`. Those that stand for the environment's are added to `secrets`.
    pub(super) fn suite_vars(&mut self, vars: &WrittenValues, secrets: &mut Vec<String>) -> Result<Values, Diagnostic> {
        let mut values = vars.texts()?;
        for var in &vars.entries {
            let name = var.key();
            if var.list().is_ok() {
                return Err(var.error("a var is no list").help("give the list to an input"));
            }
            let written = TemplateOrEnv::read(var)?;
            if !var.is_table() {
                Template::parse_value(var.scalar()?, &[UNIQUE]).map_err(|near_miss| near_miss.at(var.span()))?;
            }
            let from_env = written.0.env_value();
            if let Some(value) = self.overrides.set.get(name) {
                values.insert(name.into(), value.clone());
                self.taken.push(name.into());
                if from_env.is_some_and(|it| it.is_secret) {
                    secrets.extend(credentials::with_parts(value));
                }
            } else if var.is_table() {
                values.insert(name.into(), self.setting(&written, &Values::new(), secrets)?);
            }
            let is_public = from_env.is_some_and(|it| !it.is_secret);
            // One that refers to `{{unique}}` is masked as each case has it.
            if !is_public && !values[name].contains("{{") {
                secrets.extend(credentials::in_variable(name, &values[name]));
            }
        }
        Ok(values)
    }

    /// The names whose values are written as numbers. `entries` are the suite's vars and then the case's own values;
    /// an input that is none of them is as its default is written.
    pub(super) fn numbers(&mut self, entries: &[&Node], skill: &Skill) -> BTreeSet<String> {
        let mut numbers = BTreeSet::new();
        for input in &skill.inputs {
            if self.default_is_number(input) {
                numbers.insert(input.name.clone());
            }
        }
        for entry in entries {
            if entry.is_number() {
                numbers.insert(entry.key().into());
            } else {
                numbers.remove(entry.key());
            }
        }
        numbers
    }

    /// An [`Input`] has only the text of its default, so the file is asked how that is written.
    fn default_is_number(&mut self, input: &Input) -> bool {
        let may_be_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
        if !input.default.as_deref().is_some_and(may_be_number) {
            return false;
        }
        let source = input.span.source();
        let is_its_file = |file: &Node| Arc::ptr_eq(file.span().source(), source);
        if !self.parsed.iter().any(is_its_file) {
            self.parsed.extend(Node::parse(source));
        }
        let file = self.parsed.iter().find(|file| is_its_file(file));
        let declared = file.and_then(|file| file.find(&input.span)?.entries().ok());
        declared.unwrap_or_default().iter().any(|entry| entry.key() == "default" && entry.is_number())
    }
}
