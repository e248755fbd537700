//! Reading a group, and what a skill knows of its groups: the numbers of their steps, and the names of their items.
//!
//! A skill has its steps in one list. The steps of a group follow it there, and are numbered `2.1`, `2.2` and so on.

use std::ops::Range;

use super::load::StepNode;
use super::{Condition, Skill, Step, Target};
use crate::actions::Action;
use crate::lists::{self, MAX_ITEMS, TextOrList};
use crate::replay::{Failure, StepRecord};
use crate::source::{Declared, Diagnostic, Node, Shape, Table, Value, Written};
use crate::terms::{Group, Rounds, value_name};
use crate::{Template, Values, declare};

/// How deep groups nest.
const MAX_DEPTH: usize = 3;
const DEFAULT_MAX_ROUNDS: usize = 50;

declare! {
    pub(super) struct GroupKeys {
        /// Makes it a group of these steps.
        pub step: Written<Vec<StepNode>>,
        /// The group runs once for each item of this list, or for each record that this target means at the start.
        each: Option<Each>,
        /// What the steps of an `each` call its item, as in `{{item}}`, or its record, as in `within = "row"`.
        name as "as": Option<String> = value_name,
        /// The group runs until this holds, which is judged before each round and after the last.
        until: Option<Written<Condition>>,
        /// The most rounds of an `until`. Default: 50.
        max: Option<usize> = max_rounds,
    }
}

enum Each {
    Item(Template),
    Record(Box<Target>),
}

impl Value for Each {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if node.is_table() {
            return Box::read(node).map(Self::Record);
        }
        if TextOrList::read(node)?.is_list {
            return lists::template_of(node, Node::template).map(Self::Item);
        }
        let list = node.template()?;
        if list.sole_name().is_none() {
            return Err(node.error("`each` takes a list or a target").help("write it like each = \"{{items}}\""));
        }
        Ok(Self::Item(list))
    }

    fn shape() -> Shape {
        Shape::Either(vec![TextOrList::shape(), Target::shape()])
    }
}

fn max_rounds(node: &Node) -> Result<usize, Diagnostic> {
    let max = node.number(1)?;
    if max > MAX_ITEMS {
        return Err(node.error(format!("a group has at most {MAX_ITEMS} rounds")));
    }
    Ok(max)
}

impl GroupKeys {
    /// The group, given the `steps` that its own come to. These learn what `{{item.key}}` refers to.
    pub fn into_group(self, table: Table<'_>, steps: &mut [Step]) -> Result<Group, Diagnostic> {
        if steps.is_empty() {
            return Err(self.step.span.error("a group needs at least one step"));
        }
        let (rounds, own_keys): (_, &[&str]) = match (self.each, self.until, self.name) {
            (Some(Each::Item(list)), _, name) => (Rounds::EachItem { list, name }, &["each", "as"]),
            (Some(Each::Record(target)), _, Some(name)) => {
                (Rounds::EachRecord { target: *target, name }, &["each", "as"])
            }
            (Some(Each::Record(_)), _, None) => {
                let error = table.need("each")?.error("the steps of this group need a name for its record");
                return Err(error.help("add as = \"row\", and give their targets within = \"row\""));
            }
            (None, Some(condition), _) => {
                (Rounds::Until { condition, max: self.max.unwrap_or(DEFAULT_MAX_ROUNDS) }, &["until", "max"])
            }
            (None, None, _) => (Rounds::Once, &[]),
        };
        table.only(&Self::KEYS[1..], own_keys, own_keys.first().unwrap_or(&"a group with no `each` or `until`"))?;
        if let Rounds::EachItem { name: Some(name), .. } = &rounds {
            for template in steps.iter_mut().flat_map(Step::templates) {
                template.refer_to_keys_of(name);
            }
        }
        Ok(Group { rounds, steps: steps.len() })
    }
}

impl Step {
    /// Its group, if it is one.
    pub fn group(&self) -> Option<&Group> {
        if let Action::Group(group) = &self.action { Some(group) } else { None }
    }

    /// How many of the steps that follow it are its own.
    pub(super) fn own_steps(&self) -> usize {
        self.group().map_or(0, |group| group.steps)
    }
}

/// The positions of those of `steps` that are in no group among them.
pub(super) fn outermost(steps: &[Step]) -> impl Iterator<Item = usize> {
    let next = |at: &usize| Some(at + 1 + steps.get(*at)?.own_steps());
    std::iter::successors(Some(0), next).take_while(|at| *at < steps.len())
}

/// Gives each step its number. `around` are those of the groups that they are in.
pub(super) fn number(steps: &mut [Step], around: &[usize]) -> Result<(), Diagnostic> {
    for (own, at) in (1..).zip(outermost(steps).collect::<Vec<_>>()) {
        let parts = [around, &[own]].concat();
        steps[at].number = parts.iter().map(usize::to_string).collect::<Vec<_>>().join(".");
        let inside = at + 1..at + 1 + steps[at].own_steps();
        if !inside.is_empty() && around.len() == MAX_DEPTH {
            return Err(steps[at].span.error(format!("groups nest {MAX_DEPTH} deep, and this is one more")));
        }
        number(&mut steps[inside], &parts)?;
    }
    Ok(())
}

impl Skill {
    /// The positions of the step at `at` and of its own steps.
    pub fn extent_of(&self, at: usize) -> Range<usize> {
        at..at + 1 + self.steps[at].own_steps()
    }

    /// The groups that the step at `at` is in, outermost first.
    pub fn groups_around(&self, at: usize) -> impl Iterator<Item = &Group> {
        // Most skills have no group, and some have thousands of steps.
        let end = if self.steps[at].number.contains('.') { at } else { 0 };
        (0..end).filter(move |head| self.extent_of(*head).contains(&at)).filter_map(|head| self.steps[head].group())
    }

    /// What its groups call their items and records, and the keys of those that its steps refer to.
    pub fn item_names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.steps.iter().filter_map(|step| step.group()?.name()).map(Into::into).collect();
        if !names.is_empty() {
            let mut keys = self.references();
            keys.retain(|key| key.split_once('.').is_some_and(|(name, _)| names.iter().any(|own| own == name)));
            names.extend(keys);
        }
        names
    }

    /// Leaves out the steps that `is_kept` does not want. Groups stay, and the others keep their numbers.
    pub fn retain_steps(&mut self, is_kept: impl Fn(&Step) -> bool) {
        let stays = |step: &Step| step.group().is_some() || is_kept(step);
        for at in 0..self.steps.len() {
            let left = self.steps[self.extent_of(at)][1..].iter().filter(|step| stays(step)).count();
            if let Action::Group(group) = &mut self.steps[at].action {
                group.steps = left;
            }
        }
        self.steps.retain(stays);
    }

    /// The position of the step with this number, as in `3` or `2.1`.
    pub fn position_of(&self, number: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.number == number)
    }

    /// The position of the step at which a replay has failed, unless that was at a `[success]`.
    pub fn position_of_failure(&self, failure: &Failure) -> Option<usize> {
        self.position_of(&failure.number()?)
    }

    /// What the `records` of a replay say of the last time that the step at `at` ran.
    pub fn last_record_of<'a>(&self, at: usize, records: &'a [StepRecord]) -> Option<&'a StepRecord> {
        let number = &self.steps.get(at)?.number;
        let mut latest_first = records.iter().enumerate().rev();
        latest_first.find(|(index, record)| record.number_at(*index) == *number).map(|(_, record)| record)
    }

    /// Refuses an `each` over an input that is no list, and a record that no group around its step has.
    pub(super) fn check_groups(&self) -> Result<(), Diagnostic> {
        for (at, step) in self.steps.iter().enumerate() {
            if let Some(Rounds::EachItem { list, .. }) = step.group().map(|group| &group.rounds)
                && let Some(input) = list.whole_name().and_then(|name| self.input(name))
                && !input.is_list
            {
                let error = list.error(format!("the input `{}` is no list", input.name));
                return Err(error.help("give it list = true, or a list as its default"));
            }
            let is_known = |name: &str| {
                let is_its_name =
                    |group: &Group| matches!(&group.rounds, Rounds::EachRecord { name: own, .. } if own == name);
                self.groups_around(at).any(is_its_name)
            };
            let mut records = step.targets().into_iter().flat_map(Target::chain).filter_map(|it| it.record.as_ref());
            if let Some(name) = records.find(|name| !is_known(name)) {
                let error = step.span.error(format!("no group around this step calls its record `{name}`"));
                return Err(error.help("write it like within = { role = \"row\", text = \"…\" }"));
            }
        }
        Ok(())
    }

    /// Refuses a value of a list input that is no list, or has an item that lacks what a step takes from it.
    pub fn check_lists(&self, values: &Values) -> Result<(), Diagnostic> {
        for input in self.inputs.iter().filter(|input| input.is_list) {
            let refuse = |why| Diagnostic::new(format!("the input `{}` {why}", input.name));
            values.get(&input.name).map(|json| lists::parse(json)).transpose().map_err(refuse)?;
        }
        for (at, list, name) in self.loops_over_items() {
            let mut needed: Vec<String> = Vec::new();
            for mut step in self.steps[self.extent_of(at)].iter().cloned() {
                needed.extend(step.templates().iter().flat_map(|it| it.names()).map(str::to_owned));
            }
            let keys = needed.iter().filter_map(|it| {
                if it == name { Some(None) } else { it.strip_prefix(name)?.strip_prefix('.').map(Some) }
            });
            let items = lists::parse(&lists::render(list, values)).unwrap_or_default();
            for key in keys {
                for (number, item) in (1..).zip(&items) {
                    item.get(key).map_err(|why| Diagnostic::new(format!("item {number} of {list} {why}")))?;
                }
            }
        }
        Ok(())
    }

    /// Each group that gives its items a name: its position, its list and that name.
    pub(super) fn loops_over_items(&self) -> impl Iterator<Item = (usize, &Template, &str)> {
        self.steps.iter().enumerate().filter_map(|(at, step)| match &step.group()?.rounds {
            Rounds::EachItem { list, name } => Some((at, list, name.as_deref()?)),
            _ => None,
        })
    }
}
