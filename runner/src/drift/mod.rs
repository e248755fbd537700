//! Generated drift: mutation testing for skills.

mod faults;
pub(crate) mod footprint;
mod generate;
mod pin;
mod proposal;
mod recheck;

pub(crate) use pin::pin;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::Entries;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::template::is_name;
use teachreplay_reports::drift::{Generated, Outcome};
use teachreplay_reports::{CaseResult, Event, Report, Truth, Verdict};

use crate::run::witness::Testimonies;
use crate::run::{RunPlan, Selection, path_word};
use crate::{Case, Run, Settings, Suite};
use footprint::{Footprint, Notes};
use proposal::{Proposed, propose};
use recheck::{Rechecker, breaks_the_app};

/// Which drift is generated; all of it where a list is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    pub kinds: Vec<String>,
    /// Ids or numbers.
    pub steps: Vec<String>,
    /// Its filters choose the cases that drift is made from, and its shard those that are made.
    pub selection: Selection,
}

/// A generated case, and the case that it was made from.
pub(crate) struct Mutant {
    pub case: Case,
    pub base: Case,
    pub drift: Generated,
    /// The place of its step among those of the skill, from 1. The steps of groups count too.
    pub place: usize,
    /// The entry of its case's `drift`.
    pub declaration: Entries,
    /// As in `swap title with notes`.
    pub title: String,
}

impl Mutant {
    /// The place of the step at which its replay has failed, counted like its own.
    fn failed_place(&self, result: &CaseResult) -> Option<usize> {
        Some(self.case.spec.skill.position_of_failure(result.failure.as_ref()?)? + 1)
    }
}

/// What came of generating drift.
pub(crate) struct Study {
    pub run: Run,
    /// The generated cases, and ahead of them the cases that were red without drift.
    pub report: Report,
    /// Those that the report has.
    pub mutants: Vec<Mutant>,
    /// The ids of the generated cases that are left out, because their drift has broken the app itself.
    pub left_out: Vec<String>,
    /// The checks that would catch the write faults that have escaped.
    pub lacking_checks: Vec<Entries>,
}

/// For each skill of a suite, the first selected case that should succeed as it is. One with ground truth goes first.
fn bases(suite: &Suite, selection: &Selection) -> Vec<Case> {
    let takes_ignored = selection.ignored || selection.include_ignored;
    let plain = |case: &&Case| case.spec.is_plain() && (takes_ignored || case.spec.ignore.is_none());
    let mut cases: Vec<&Case> = suite.cases.iter().filter(plain).filter(|case| selection.wants(case)).collect();
    cases.retain(|case| case.spec.skill.steps.iter().any(|step| step.action.target().is_some()));
    cases.sort_by_key(|case| case.spec.truth.is_empty());
    let mut bases: Vec<Case> = Vec::new();
    for case in cases {
        if !bases.iter().any(|base| Arc::ptr_eq(&base.spec.skill, &case.spec.skill)) {
            bases.push(case.clone());
        }
    }
    bases
}

/// Runs a case of each skill, and then that case with every drift that applies.
pub(crate) fn study(
    suites: &[Suite],
    wanted: &Wanted,
    settings: &Settings,
    mut on_event: impl FnMut(Event<'_>),
) -> Result<Study, Diagnostic> {
    let selection = &wanted.selection;
    let run_ignored = settings.run_ignored || selection.ignored || selection.include_ignored;
    let settings = &Settings { run_ignored, ..settings.clone() };
    let bases: Vec<Case> = suites.iter().flat_map(|suite| bases(suite, selection)).collect();
    let footprints = Testimonies::default();
    let notes = Notes { sources: Some(Vec::new()), has_answers: true, stop_before: None };
    let witness = Some(footprint::witness(notes, footprints.clone()));
    let (plain, details) =
        Run::new(bases.clone(), Settings { witness, keeps_detail: true, no_trace: true, ..settings.clone() })?
            .execute_keeping(|_| {});
    let mut mutants = Vec::new();
    let mut plain_runs = HashMap::new();
    for ((base, result), detail) in bases.iter().zip(&plain.cases).zip(&details) {
        if let Some(detail) = detail.as_deref().filter(|_| result.verdict == Verdict::Passed) {
            let footprint = footprints.take(&base.id).unwrap_or_default();
            mutants.extend(generate::mutants(base, detail, &footprint, wanted)?);
            let took = Duration::from_millis(result.duration_ms);
            plain_runs.insert(&base.id, PlainRun { footprint, secrets: detail.secrets.clone(), took, proposed: None });
        }
    }
    let mut plan = RunPlan::new(Settings { keeps_detail: true, ..settings.clone() });
    plan.selection.shard = selection.shard;
    let run = plan.prepare(mutants.iter().map(|mutant| mutant.case.clone()).collect())?;
    let in_this_shard: HashSet<&str> = run.cases().iter().map(Case::id).collect();
    mutants.retain(|mutant| in_this_shard.contains(mutant.case.id()));
    let (mut drifted, details) = run.execute_keeping(&mut on_event);

    let mut rechecker = Rechecker::new(&Settings { out: None, ..settings.clone() });
    let mut lacking_checks: Vec<Entries> = Vec::new();
    let mut left_out = Vec::new();
    for ((result, mutant), detail) in drifted.cases.iter_mut().zip(&mutants).zip(details) {
        let plain_run = plain_runs.get_mut(&mutant.base.id).expect("each mutant is made of a plain run");
        rechecker.recheck(mutant, result, &detail.unwrap_or_default(), plain_run.took)?;
        if breaks_the_app(mutant, result) {
            left_out.push(result.id.clone());
        }
        let has_escaped = result.verdict == Verdict::Failed && !mutant.drift.harmless;
        if has_escaped && plain_run.proposed.is_none() && !settings.cancel.is_cancelled() {
            plain_run.proposed = Some(propose(&mutant.base, &plain_run.footprint, &mut rechecker)?);
        }
        let mut own_run = Footprint::default();
        if has_escaped && mutant.drift.is_write_fault() {
            own_run = rechecker.track(&mutant.case, &mutant.base, Notes::default())?;
        }
        for check in conclude(result, mutant, plain_run, &own_run).into_iter().filter(|_| mutant.drift.is_write_fault())
        {
            if lacking_checks.iter().all(|known| known.to_string() != check.entries.to_string()) {
                lacking_checks.push(check.entries.clone());
            }
        }
        if let Some(evidence) = &mut result.evidence {
            evidence.rerun = rerun(mutant, suites, settings);
        }
    }
    drifted.interrupted |= settings.cancel.is_cancelled();
    drifted.cases.retain(|result| !left_out.contains(&result.id));
    mutants.retain(|mutant| !left_out.contains(&mutant.case.id));
    let mut red: Vec<CaseResult> = plain.cases.into_iter().filter(CaseResult::is_red).collect();
    for case in &mut red {
        let why = case.message.take().unwrap_or_else(|| teachreplay_reports::explain::headline(case));
        case.message = Some(format!("{why}\nit is red without drift, so it was not mutated"));
    }
    let whole = Report::new(
        [red, drifted.cases].concat(),
        plain.computer,
        plain.summary.duration_ms + drifted.summary.duration_ms,
    );
    let report = Report { browser: plain.browser, started: plain.started, interrupted: drifted.interrupted, ..whole };
    Ok(Study { run, report, mutants, left_out, lacking_checks })
}

/// What a case does without drift.
struct PlainRun {
    footprint: Footprint,
    secrets: Secrets,
    took: Duration,
    /// The checks for that, once a drift has escaped.
    proposed: Option<Vec<Proposed>>,
}

/// Gives a generated case its outcome. If that is an escape, it also gives the checks that would catch it.
fn conclude<'a>(
    result: &mut CaseResult,
    mutant: &Mutant,
    plain: &'a PlainRun,
    own_run: &Footprint,
) -> Vec<&'a Proposed> {
    let mut drift = mutant.drift.clone();
    let mut lacking: Vec<&Proposed> = plain.proposed.iter().flatten().collect();
    drift.outcome = match (result.verdict, drift.harmless) {
        (Verdict::Passed, true) => Outcome::Survived,
        (Verdict::Passed, false) => Outcome::Caught,
        (Verdict::Failed, true) => Outcome::Brittle,
        (Verdict::Failed, false) => Outcome::Escaped,
        (Verdict::Error | Verdict::Skipped, _) => Outcome::Error,
    };
    let failed_step = mutant.failed_place(result).unwrap_or(usize::MAX);
    let has_left_a_write =
        plain.footprint.writes.iter().any(|write| write.step > mutant.place && write.step >= failed_step);
    if drift.outcome == Outcome::Caught && drift.is_write_fault() && has_left_a_write {
        // Any check breaks where the replay stops ahead of a write, so that says nothing of the checks.
        result.mismatch = None;
        result.truth = Truth::Unchecked;
        result.checks.clear();
    }
    if drift.outcome == Outcome::Escaped && drift.is_write_fault() {
        let is_data_seen = shows_the_data(&lacking, mutant, &plain.footprint);
        lacking = Vec::from_iter(lacking.into_iter().find(|check| check.is_broken_in(own_run)));
        let may_be_harmful = !is_data_seen
            && faults::is_likely_harmful(&mutant.base, &plain.footprint, own_run, mutant.place, &drift.kind);
        if lacking.is_empty() && !may_be_harmful {
            drift.outcome = Outcome::Survived;
            result.verdict = Verdict::Passed;
            result.message = None;
        }
    }
    let why = result.message.clone().unwrap_or_else(|| teachreplay_reports::explain::headline(result));
    if drift.outcome == Outcome::Brittle {
        result.message = Some(format!("brittle: {why}\nthe drift was {}", drift.declaration));
    }
    if drift.outcome == Outcome::Escaped {
        drift.proposed = lacking.iter().map(|check| check.to_section(&plain.secrets)).collect();
        result.message = Some(format!("{why}\n{}", what_is_lacking(mutant, &drift.proposed)));
    } else {
        lacking.clear();
    }
    result.drift = Some(Box::new(drift));
    lacking
}

/// Whether the `proposed` checks would show what a write fault has done. A log that says "booked" does not show what was
/// booked. Nor does a database show what is kept where only a command or a request of the truth can see it.
fn shows_the_data(proposed: &[&Proposed], mutant: &Mutant, plain: &Footprint) -> bool {
    let inputs = plain.carried_inputs(&mutant.base);
    let has_other_store = mutant.base.spec.truth.iter().any(|check| check.store(&plain.values).is_none());
    let garbled = inputs.iter().find(|(name, _)| mutant.drift.input.as_ref() == Some(name));
    if let Some((name, value)) = garbled.filter(|_| has_other_store) {
        return proposed.iter().any(|check| check.looks_for(name, value));
    }
    let looks_for_one = |check: &Proposed| inputs.iter().any(|(name, value)| check.looks_for(name, value));
    proposed.iter().any(|check| inputs.is_empty() || check.refers_to_a_value() || looks_for_one(check))
}

fn what_is_lacking(mutant: &Mutant, proposed: &[String]) -> String {
    let written = |name: &&str| if is_name(name) { format!("{{{{{name}}}}}") } else { format!("the input {name}") };
    let names: Vec<String> = mutant.inputs().iter().map(written).collect();
    let missing = match &names[..] {
        [one, other] => format!("no truth check tells {one} from {other}"),
        [only] => format!("no truth check shows that {only} arrived"),
        _ if mutant.drift.kind == "double" => {
            format!("no truth check shows that step {} writes only once", mutant.drift.number())
        }
        _ => format!("no truth check shows what step {} does", mutant.drift.number()),
    };
    if proposed.is_empty() {
        format!("{missing}; add a check of what the task stores")
    } else {
        format!("{missing}; add:\n{}", proposed.join("\n"))
    }
}

/// The word that picks a case among those of its suite, unless it is the only one that would be taken.
fn filter_for(base: &Case, suites: &[Suite]) -> String {
    let suite = suites.iter().find(|suite| Arc::ptr_eq(&suite.shared, &base.suite));
    let taken = suite.map(|suite| bases(suite, &Selection::default())).unwrap_or_default();
    if matches!(&taken[..], [only] if only.id == base.id) {
        return String::new();
    }
    let own_part = base.id.rfind(&format!("::{}", base.spec.name)).map_or(base.id.as_str(), |at| &base.id[at..]);
    format!(" {}", path_word(own_part.as_ref()))
}

/// The command that generates and runs one drift again.
fn rerun(mutant: &Mutant, suites: &[Suite], settings: &Settings) -> String {
    let shared = &mutant.base.suite;
    format!(
        "teachreplay drift {}{} --kind {} --step {}{}{}",
        path_word(&shared.path),
        filter_for(&mutant.base, suites),
        mutant.drift.kind,
        mutant.drift.number(),
        settings.common_options(Some(shared)),
        if settings.is_fenced { "" } else { " --allow-live" },
    )
}
