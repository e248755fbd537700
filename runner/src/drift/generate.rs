//! The drift that applies to each step of a case that passed.

use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::model::{DriftEntry, Fault, Skill, Step, StepRef, Target};
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;
use teachreplay_reports::drift::Generated;

use super::footprint::Footprint;
use super::{Mutant, Wanted, faults};
use crate::Case;
use crate::run::Detail;
use crate::suite::{Expect, Spec};

/// With how many of the later fields each one is swapped.
const MAX_SWAPS: usize = 3;
/// The most characters in what a report calls a step that has no id.
const MAX_STEP_NAME: usize = 30;

/// A step that acted on an element.
struct Subject<'a> {
    number: usize,
    step: &'a Step,
    target: &'a Target,
    element: &'a Element,
    /// As a suite names it.
    reference: StepRef,
    /// What it puts into the element, if anything.
    value: Option<String>,
    /// Whether an earlier step has looked at the same target, and so has the drift that does not depend on working it.
    was_looked_at: bool,
}

/// One drift for a step.
pub(super) struct Mutation {
    /// Its key in a suite.
    pub kind: &'static str,
    pub harmless: bool,
    /// As in `swap title with notes`.
    pub title: String,
    pub declaration: Entries,
    /// If it is a write fault: that, with the answers that no suite can declare.
    pub fault: Option<Fault>,
}

impl Mutation {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.declaration.set(key, value);
        self
    }
}

/// The cases that are `base`, whose `plain` run gave `detail`, with one drift each.
pub(super) fn mutants(
    base: &Case,
    detail: &Detail,
    plain: &Footprint,
    wanted: &Wanted,
) -> Result<Vec<Mutant>, Diagnostic> {
    let skill = &base.spec.skill;
    let subjects = subjects(skill, detail);
    let unchanged = nothing_changed(&base.spec, &detail.values);
    let is_named = |step: &Step| wanted.steps.iter().any(|name| *name == step.number || step.id.as_ref() == Some(name));
    let named = (0..skill.steps.len()).filter(|at| is_named(&skill.steps[*at]));
    let named: Vec<usize> = named.flat_map(|at| skill.extent_of(at)).collect();
    let mut mutants = Vec::new();
    for (number, step) in (1..).zip(&skill.steps) {
        if !wanted.steps.is_empty() && !named.contains(&(number - 1)) {
            continue;
        }
        let mut mutations = Vec::new();
        if let Some(at) = subjects.iter().position(|subject| subject.number == number) {
            mutations = subjects[at].mutations(&subjects[at + 1..], &detail.values);
        }
        mutations.extend(faults::of_step(base, plain, number, &reference_to(skill, number - 1), &name_of(step)));
        for mutation in mutations {
            if wanted.kinds.is_empty() || wanted.kinds.iter().any(|kind| kind == mutation.kind) {
                mutants.push(mutant(base, number, mutation, &unchanged, detail)?);
            }
        }
    }
    Ok(mutants)
}

fn name_of(step: &Step) -> String {
    step.id.clone().unwrap_or_else(|| format!("step {}", step.number))
}

fn subjects<'a>(skill: &'a Skill, detail: &'a Detail) -> Vec<Subject<'a>> {
    let mut subjects: Vec<Subject<'a>> = Vec::new();
    for (at, step) in skill.steps.iter().enumerate() {
        let Some(target) = step.action.target() else { continue };
        let Some(Some(element)) = detail.elements.get(at) else { continue };
        // Drift holds on every page, so a target that comes twice is changed for both steps at once.
        let earlier = subjects.iter().rfind(|earlier| is_same_target(earlier.target, target));
        if earlier.is_some_and(|earlier| !only_looks(earlier.step) || only_looks(step)) {
            continue;
        }
        let was_looked_at = earlier.is_some();
        let values: Vec<String> = value_templates(step).iter().map(|value| value.render(&detail.values)).collect();
        let value = (!values.is_empty()).then(|| values.join(", "));
        let reference = reference_to(skill, at);
        subjects.push(Subject { number: at + 1, step, target, element, reference, value, was_looked_at });
    }
    subjects
}

/// The step at `at` by its id, if that names no other, and else by its number.
fn reference_to(skill: &Skill, at: usize) -> StepRef {
    if let Some(id) = &skill.steps[at].id {
        let by_id = StepRef::Id(id.clone());
        if skill.steps_named(&by_id).is_ok_and(|named| named == [at]) {
            return by_id;
        }
    }
    let number = &skill.steps[at].number;
    number.parse().map_or_else(|_| StepRef::Id(number.clone()), StepRef::Number)
}

/// For each source of a case's truth, the check that it is as it was. They apply where a harmful drift stops the skill.
fn nothing_changed(spec: &Spec, values: &Values) -> Vec<Check> {
    let is_read_by_a_step = |name: &str| spec.skill.read_names().any(|read| read == name);
    let mut checks: Vec<Check> = Vec::new();
    for check in spec.truth.iter().filter(|check| check.applies_to(values)).map(Check::as_unchanged) {
        // A replay that stops may not have read that value.
        let needs_a_read = check.templates().into_iter().flat_map(Template::names).any(is_read_by_a_step);
        let keys = check.unchanged_keys().to_string();
        let is_repeated = checks.iter().any(|earlier| earlier.unchanged_keys().to_string() == keys);
        if !needs_a_read && !is_repeated {
            checks.push(check);
        }
    }
    checks
}

fn mutant(
    base: &Case,
    number: usize,
    mutation: Mutation,
    unchanged: &[Check],
    detail: &Detail,
) -> Result<Mutant, Diagnostic> {
    let Mutation { kind, harmless, title, declaration, fault } = mutation;
    let input = if let Some(Fault::Garble(input)) = &fault { Some(input.clone()) } else { None };
    let mut entry = DriftEntry::load(&declaration.to_node("generated drift", "drift")?, &base.spec.skill)?;
    if let (DriftEntry::Write(declared), Some(fault)) = (&mut entry, fault) {
        declared.fault = fault;
    }
    let mut spec = Spec {
        expect: if harmless { Expect::Success } else { Expect::Caught },
        truth_if_failed: if matches!(entry, DriftEntry::Page(_)) { unchanged.to_vec() } else { Vec::new() },
        retries: 0,
        ..Spec::clone(&base.spec)
    };
    spec.add_drift(entry);
    let step = &base.spec.skill.steps[number - 1];
    let step_name = step.id.clone().unwrap_or_else(|| {
        let element = detail.elements.get(number - 1).and_then(Option::as_ref);
        let label = detail.secrets.redact(element.map(Element::label).unwrap_or_default());
        format!("{} {label}", step.action.name()).trim_end().chars().take(MAX_STEP_NAME).collect()
    });
    Ok(Mutant {
        case: Case { id: format!("{}::{title}", base.id), spec: Arc::new(spec), ..base.clone() },
        base: base.clone(),
        drift: Generated {
            kind: kind.into(),
            step: step.outermost_number(),
            inner_step: step.inner_number(),
            input,
            harmless,
            base: base.id.clone(),
            step_name,
            declaration: declaration.to_string(),
            ..Generated::default()
        },
        place: number,
        declaration,
        title,
    })
}

impl Subject<'_> {
    fn name(&self) -> String {
        name_of(self.step)
    }

    /// All changes to its element. `later` are the subjects after it.
    fn mutations(&self, later: &[Self], values: &Values) -> Vec<Mutation> {
        let mut mutations = if self.was_looked_at { Vec::new() } else { self.harmless_mutations(values) };
        mutations.extend(self.harmful_mutations());
        let partners = later.iter().filter(|other| self.can_swap_with(other));
        mutations.extend(partners.take(MAX_SWAPS).map(|other| self.swap_with(other)));
        mutations
    }

    fn label(&self) -> Option<&Template> {
        self.target.name.as_ref().or(self.target.near.as_ref())
    }

    fn mutation(&self, kind: &'static str, harmless: bool) -> Mutation {
        let title = format!("{kind} {}", self.name());
        Mutation { kind, harmless, title, declaration: Entries::of(kind, &self.reference), fault: None }
    }

    /// The changes that the step has to survive.
    fn harmless_mutations(&self, values: &Values) -> Vec<Mutation> {
        let harmless = |kind| self.mutation(kind, true);
        // What `nth` picks changes with whatever comes and goes before it.
        let is_counted = self.target.chain().any(|level| level.nth.is_some());
        let mut mutations = Vec::new();
        // A name that is data has no decoration.
        if let Some(label) = self.label()
            && !label.is_templated()
            && !is_counted
        {
            mutations.push(harmless("decorate"));
            mutations.push(self.relabel(&label.render(values)));
        }
        // A selector may rest on the very containers, ids, classes and order that these change.
        if self.target.chain().all(|level| level.css.is_none()) {
            mutations.push(harmless("wrap"));
            mutations.push(harmless("move"));
        }
        if !is_counted {
            mutations.push(harmless("delay").with("by", Value::text("200ms")));
        }
        let is_known_by_text = self.target.text.is_some() && self.element.name.is_empty();
        if self.target.name.is_some() || is_known_by_text {
            mutations.push(harmless("decoy"));
        }
        mutations
    }

    /// A `rename` that changes only decoration.
    fn relabel(&self, label: &str) -> Mutation {
        let new_label = match self.element.kind {
            Kind::Other => label.to_uppercase(),
            _ => format!("{label} (required)"),
        };
        let rename = self.mutation("rename", true).with("to", Value::literal(&new_label));
        Mutation { title: format!("relabel {}", self.name()), ..rename }
    }

    /// The changes that the step, or else ground truth, has to notice.
    fn harmful_mutations(&self) -> Vec<Mutation> {
        let harmful = |kind| self.mutation(kind, false);
        let mut mutations = Vec::new();
        if !self.step.may_be_skipped() && !self.was_looked_at {
            if self.label().is_some() || self.target.text.is_some() {
                mutations.push(harmful("rename").with("to", Value::literal("Something else")));
            }
            mutations.push(harmful("remove"));
        }
        let is_worked = self.works_its_element();
        if is_worked {
            mutations.push(harmful("disable"));
        }
        if is_worked && self.element.kind != Kind::File {
            mutations.push(harmful("cover"));
        }
        // A copy lacks the id of its original, which a selector may rest on.
        if self.target.nth.is_none() && self.target.css.is_none() && !self.was_looked_at {
            mutations.push(harmful("duplicate"));
        }
        if is_worked {
            mutations.push(harmful("deaden"));
        }
        mutations
    }

    /// False where the step only looks, or the element was as the step wants it already.
    fn works_its_element(&self) -> bool {
        match self.step.action {
            _ if only_looks(self.step) => false,
            Action::Type(_) => true,
            Action::Check(_) => self.element.checked != Some(true),
            Action::Uncheck(_) => self.element.checked != Some(false),
            _ => self.value.is_none() || self.value != self.element.value,
        }
    }

    /// Whether the two are fields of one page that would take each other's values without a word.
    fn can_swap_with(&self, other: &Self) -> bool {
        let is_labelled_field = |subject: &Self| subject.label().is_some() && subject.value.is_some();
        let are_alike = self.element.role == other.element.role && self.element.kind == other.element.kind;
        let share_a_page = self.element.handle.document() == other.element.handle.document();
        let differ = self.element.label() != other.element.label() && self.value != other.value;
        is_labelled_field(self) && is_labelled_field(other) && are_alike && share_a_page && differ
    }

    fn swap_with(&self, other: &Self) -> Mutation {
        let swap = self.mutation("swap", false).with("with", &other.reference);
        Mutation { title: format!("swap {} with {}", self.name(), other.name()), ..swap }
    }
}

impl Mutant {
    /// The inputs that the drifted steps put into the page, or the one that is garbled.
    pub fn inputs(&self) -> Vec<&str> {
        let spec = &self.case.spec;
        let mut inputs = Vec::from_iter(self.drift.input.as_deref());
        for step in &spec.skill.steps {
            let Some(own) = step.action.target() else { continue };
            if spec.drift.iter().flat_map(|drift| drift.targets()).any(|drifted| is_same_target(drifted, own)) {
                inputs.extend(value_templates(step).iter().flat_map(Template::names));
            }
        }
        inputs
    }
}

/// What a step puts into its element.
fn value_templates(step: &Step) -> &[Template] {
    match &step.action {
        Action::Fill(fill) => std::slice::from_ref(&fill.value),
        Action::Select(select) => &select.labels,
        Action::Type(typing) => std::slice::from_ref(&typing.text),
        _ => &[],
    }
}

fn only_looks(step: &Step) -> bool {
    matches!(step.action, Action::Read(_) | Action::Hover(_) | Action::ScrollTo(_))
}

fn is_same_target(one: &Target, other: &Target) -> bool {
    one.to_string() == other.to_string()
}
