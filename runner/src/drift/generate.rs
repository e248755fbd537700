//! The drift that applies to each step of a case that passed.

use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::model::{Drift, Step, toml_string};
use teachreplay_engine::source::{Node, Source};
use teachreplay_engine::{Diagnostic, Template, Values};
use teachreplay_ground_truth::Check;
use teachreplay_reports::drift::Generated;

use super::{Mutant, Wanted};
use crate::Case;
use crate::run::Detail;
use crate::suite::{Expect, Spec};

/// A step that acted on an element.
struct Subject<'a> {
    number: usize,
    step: &'a Step,
    element: &'a Element,
    /// As a suite names it.
    reference: String,
    /// What it puts into the element, if anything.
    value: Option<String>,
}

fn value_templates(step: &Step) -> &[Template] {
    match &step.action {
        Action::Fill(fill) => std::slice::from_ref(&fill.value),
        Action::Select(select) => &select.labels,
        _ => &[],
    }
}

impl Subject<'_> {
    fn name(&self) -> String {
        self.step.id.clone().unwrap_or_else(|| format!("step {}", self.number))
    }

    /// Whether the element was as the step wants it already, so that nothing depends on working it.
    fn is_moot(&self) -> bool {
        match self.step.action {
            Action::Check(_) => self.element.checked == Some(true),
            Action::Uncheck(_) => self.element.checked == Some(false),
            _ => self.value.is_some() && self.value == self.element.value,
        }
    }

    /// Each kind that applies: its key, whether it is harmless, and its further entries.
    fn kinds(&self, values: &Values) -> Vec<(&'static str, bool, String)> {
        let Some(target) = self.step.action.target() else { return Vec::new() };
        let label = target.name.as_ref().or(target.near.as_ref());
        // A name that is data has no decoration, and a place in a row changes with whatever comes and goes before it.
        let decorable = label.is_some_and(|label| !label.is_templated());
        let counted = target.chain().any(|level| level.nth.is_some());
        let worded = label.is_some() || target.text.is_some();
        let observes = matches!(self.step.action, Action::Read(_) | Action::Hover(_));
        let (needed, worked) = (!self.step.optional, !observes && !self.is_moot());
        let relabelled = label.map(|label| label.render(values)).map(|label| match self.element.kind {
            Kind::Other => label.to_uppercase(),
            _ => format!("{label} (required)"),
        });
        let to = |name: &str| format!(", to = {}", toml_string(&Template::literal(name).to_string()));
        let all = [
            ("decorate", true, decorable && !counted, String::new()),
            ("rename", true, decorable && !counted, to(&relabelled.unwrap_or_default())),
            ("wrap", true, true, String::new()),
            ("move", true, true, String::new()),
            ("delay", true, !counted, ", by = \"200ms\"".into()),
            (
                "decoy",
                true,
                target.name.is_some() || (target.text.is_some() && self.element.name.is_empty()),
                String::new(),
            ),
            ("rename", false, worded && needed, to("Something else")),
            ("remove", false, needed, String::new()),
            ("disable", false, worked, String::new()),
            ("cover", false, worked && self.element.kind != Kind::File, String::new()),
            ("duplicate", false, target.nth.is_none(), String::new()),
            ("deaden", false, worked, String::new()),
        ];
        all.into_iter()
            .filter(|(_, _, applies, _)| *applies)
            .map(|(kind, harmless, _, rest)| (kind, harmless, rest))
            .collect()
    }

    /// Whether the two are fields of one page that would take each other's values without a word.
    fn swaps_with(&self, other: &Self) -> bool {
        let labelled =
            |it: &Self| it.step.action.target().is_some_and(|target| target.name.is_some() || target.near.is_some());
        let (own, its) = (self.element, other.element);
        let alike = own.role == its.role
            && own.kind == its.kind
            && own.label() != its.label()
            && own.handle.document() == its.handle.document();
        alike
            && labelled(self)
            && labelled(other)
            && self.value.is_some()
            && other.value.is_some()
            && self.value != other.value
    }
}

impl Mutant {
    /// The inputs that the drifted steps put into the page.
    pub fn inputs(&self) -> Vec<&str> {
        let drift = &self.case.spec.drift[0];
        let drifted = |step: &&Step| {
            drift.targets().any(|target| step.action.target().is_some_and(|own| own.to_string() == target.to_string()))
        };
        self.case.spec.skill.steps.iter().filter(drifted).flat_map(value_templates).flat_map(Template::names).collect()
    }
}

pub(super) fn mutants(base: &Case, detail: &Detail, wanted: &Wanted) -> Result<Vec<Mutant>, Diagnostic> {
    let skill = &base.spec.skill;
    let mut subjects: Vec<Subject<'_>> = Vec::new();
    for ((number, step), element) in (1..).zip(&skill.steps).zip(&detail.elements) {
        let target = step.action.target().map(ToString::to_string);
        // Drift holds on every page, so a target that comes twice is changed for both steps at once.
        let repeated = subjects.iter().any(|earlier| earlier.step.action.target().map(ToString::to_string) == target);
        let Some(element) = element.as_ref().filter(|_| !repeated) else { continue };
        let unique = |id: &&String| {
            skill.steps.iter().filter(|other| other.id.as_ref() == Some(id) || other.used_by.contains(id)).count() == 1
        };
        let reference = step.id.as_ref().filter(unique).map_or_else(|| number.to_string(), |id| toml_string(id));
        let value = value_templates(step)
            .iter()
            .map(|value| value.render(&detail.values))
            .reduce(|all, next| format!("{all}, {next}"));
        subjects.push(Subject { number, step, element, reference, value });
    }
    let readable = |check: &Check| {
        !check.templates().into_iter().flat_map(Template::names).any(|name| skill.read_names().any(|read| read == name))
    };
    let unchanged: Vec<Check> =
        base.spec.truth.iter().map(Check::as_unchanged).filter(readable).fold(Vec::new(), |mut all, check| {
            all.extend(
                (!all.iter().any(|other: &Check| other.source_entries() == check.source_entries())).then_some(check),
            );
            all
        });
    let mut mutants = Vec::new();
    for (at, subject) in subjects.iter().enumerate() {
        let named = |step: &String| *step == subject.number.to_string() || subject.step.id.as_ref() == Some(step);
        let own = subject.kinds(&detail.values).into_iter().map(|(kind, harmless, rest)| {
            let title = format!("{} {}", if kind == "rename" && harmless { "relabel" } else { kind }, subject.name());
            (kind, harmless, rest, title)
        });
        let swaps = subjects[at + 1..].iter().filter(|other| subject.swaps_with(other)).take(3).map(|other| {
            (
                "swap",
                false,
                format!(", with = {}", other.reference),
                format!("swap {} with {}", subject.name(), other.name()),
            )
        });
        for (kind, harmless, rest, title) in own.chain(swaps) {
            if !(wanted.kinds.is_empty() || wanted.kinds.iter().any(|own| own == kind))
                || !(wanted.steps.is_empty() || wanted.steps.iter().any(named))
            {
                continue;
            }
            let declaration = format!("{{ {kind} = {}{rest} }}", subject.reference);
            let file = Node::parse(&Source::new("generated drift", &format!("drift = {declaration}")))?;
            let drift = Drift::load(&file.entries()?[0], skill)?;
            let expect = if harmless { Expect::Success } else { Expect::Caught };
            let spec = Spec {
                drift: vec![drift],
                expect,
                truth_if_failed: unchanged.clone(),
                retries: 0,
                ..Spec::clone(&base.spec)
            };
            let step_name = subject.step.id.clone().unwrap_or_else(|| {
                let label = detail.secrets.redact(subject.element.label());
                format!("{} {label}", subject.step.action.name()).chars().take(30).collect()
            });
            mutants.push(Mutant {
                case: Case { id: format!("{}::{title}", base.id), spec: Arc::new(spec), ..base.clone() },
                base: base.clone(),
                drift: Generated {
                    kind: kind.into(),
                    step: subject.number,
                    harmless,
                    base: base.id.clone(),
                    step_name,
                    declaration,
                    ..Generated::default()
                },
                title,
            });
        }
    }
    Ok(mutants)
}
