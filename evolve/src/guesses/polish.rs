//! Makes a repair that passes into what a tester would have written. Each step goes on working the same element.

use teachreplay_engine::Template;
use teachreplay_engine::actions::Action;
use teachreplay_engine::model::{Condition, Target};

use crate::facts::case::CaseRun;
use crate::patches::candidate::Version;
use crate::patches::{Patch, Patches, Which};

/// A better target for the step at `at`.
pub(crate) struct Polish {
    pub at: usize,
    pub target: Target,
    pub reason: String,
}

/// For the steps of `version` in the files that it changes, from the pages of a case that has passed with it.
pub(crate) fn better_targets(version: &Version, case: &CaseRun) -> Vec<Polish> {
    let is_in_changed_file = |at: &usize| version.candidate.bases.contains_key(&version.steps[*at].home.file);
    let mut all = Vec::new();
    for at in (0..version.steps.len()).filter(is_in_changed_file) {
        let (Some(old), Some(page)) = (version.action(at).target(), case.seen.before(at)) else { continue };
        let Some(place) = case.seen.place_acted_on(at, page).filter(|_| version.steps[at].written.group().is_none())
        else {
            continue;
        };
        let better = if version.is_guessed(at) { numbered(version, case, at, old) } else { up_to_date(case, at, old) };
        let values = version.values_at(at, &case.values);
        all.extend(better.filter(|it| it.target != *old && page.meant(&it.target, &values) == [place]));
    }
    all
}

/// A `gone` that names the old target of a step would hold from the start, and so check nothing.
pub(crate) fn stale_conditions(version: &Version) -> Patches {
    let mut patches = Vec::new();
    for (own, step) in version.steps.iter().enumerate().filter(|(_, step)| step.origin.is_guessed) {
        let old = step.origin.taught.as_ref().and_then(|taught| taught.action.target());
        let Some((old, new)) = old.zip(step.written.action.target()).filter(|(old, new)| old != new) else { continue };
        let beside = version.steps.iter().enumerate().filter(|(_, other)| other.home == step.home);
        let of_steps = beside.map(|(at, other)| match &other.written.action {
            Action::Wait(wait) => (Some(Which::at(at)), Some(&wait.condition.value)),
            _ => (Some(Which::at(at)), other.written.then.as_deref()),
        });
        let success = version.skill.success.as_deref().filter(|_| version.is_in_own_file(own));
        for (step, condition) in of_steps.chain([(None, success)]) {
            let Some(condition) = condition.filter(|it| it.gone.as_ref() == Some(old)) else { continue };
            let condition = Box::new(Condition { gone: Some(new.clone()), ..condition.clone() });
            let reason = format!("its `gone` named the old target of step {}", own + 1);
            patches.push((Patch::Reword { step, of_used_skill: false, condition }, reason));
        }
    }
    patches
}

/// A target that has twins later in the run, as the first row of a form does, is unique only until they come sooner.
fn numbered(version: &Version, case: &CaseRun, at: usize, old: &Target) -> Option<Polish> {
    let values = version.values_at(at, &case.values);
    let later_pages = case.seen.before.range(at + 1..).map(|(_, page)| page);
    let mut with_twins = later_pages.filter_map(|page| {
        let (own, meant) = (case.seen.place_acted_on(at, page)?, page.meant(old, &values));
        meant.iter().position(|&place| place == own).filter(|_| meant.len() > 1)
    });
    let nth = Some((with_twins.next()? + 1).into());
    Some(Polish { at, target: Target { nth, ..old.clone() }, reason: "the page gets more of its kind".into() })
}

/// The role and the name that the element has now, where a replay has tolerated others.
fn up_to_date(case: &CaseRun, at: usize, old: &Target) -> Option<Polish> {
    let drift = case.skill.last_record_of(at, &case.result.steps)?.drift.as_ref()?;
    let element = case.seen.acted_on.get(&at).filter(|_| !case.result.has_drift)?;
    let mut target = old.clone();
    if old.role.is_some() {
        target.role = Some(Template::literal(&element.role));
    }
    // A count in a badge will be another tomorrow.
    let digits = |text: &str| text.chars().filter(|c| c.is_numeric()).collect::<String>();
    if old.name.as_ref().is_some_and(|name| !name.is_templated() && digits(&name.to_string()) == digits(&element.name))
    {
        target.name = Some(Template::literal(&element.name));
    }
    Some(Polish { at, target, reason: format!("a replay only tolerates the old one: {drift}") })
}
