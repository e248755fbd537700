//! The released items of `teachreplay_evolve`.

use super::{PlainData, implements, is};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use teachreplay_engine::computer::Element;
use teachreplay_engine::replay::Cause;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::skill::{Step, Target};
use teachreplay_engine::teach::Spot;
use teachreplay_engine::{Diagnostic, Skill, Values};
use teachreplay_evolve::{
    Budget, Conclusion, Diagnosis, Evolution, Fix, Generation, Model, Observed, Patch, Progress, RedLines, Standing,
    Store, Trial,
};
use teachreplay_reports::CaseResult;

fn build_diagnosis(
    case: String,
    step: Option<usize>,
    cause: Option<Cause>,
    evidence: Vec<String>,
    confidence: f64,
    fix: Fix,
) -> Diagnosis {
    Diagnosis { case, step, cause, evidence, confidence, fix }
}

fn diagnosis() {
    implements!(Diagnosis: Clone + Debug + PartialEq + Serialize + DeserializeOwned + PlainData);
}

fn fix(value: Fix) {
    match value {
        Fix::EditStep
        | Fix::InsertStep
        | Fix::ReorderStep
        | Fix::AdjustTimeout
        | Fix::AddKnownIssue
        | Fix::NoSafeFix => {}
    }
    const _: () = assert!(
        Fix::EditStep as isize == 0
            && Fix::InsertStep as isize == 1
            && Fix::ReorderStep as isize == 2
            && Fix::AdjustTimeout as isize == 3
            && Fix::AddKnownIssue as isize == 4
            && Fix::NoSafeFix as isize == 5
    );
    implements!(Fix: Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + PlainData);
}

fn red_lines() {
    let _: fn(&Path, &[String]) -> Result<RedLines, Diagnostic> = RedLines::load;
    let _: fn(&RedLines, &str, &Target, Option<&Step>, &Values, &[&[Element]]) -> Result<(), String> = RedLines::check;
    implements!(RedLines: Clone + Debug + Default + PlainData);
}

fn model() {
    let _: fn() -> Result<Model, Diagnostic> = Model::from_env;
    let _: fn(&Model, &Step, &Values, &[Element], &Secrets, &RedLines) -> Result<Target, String> = Model::recover;
    implements!(Model: PlainData);
}

fn patch(value: Patch) {
    match value {
        Patch::EditStep { step, target, action, dialog } => {
            is::<(_, Option<Spot>, Option<String>, Option<String>)>((step, target, action, dialog))
        }
        Patch::InsertStep { before, action, target, optional, takes_then } => {
            is::<(_, String, Spot, bool, bool)>((before, action, target, optional, takes_then))
        }
        Patch::ReorderStep { step, before } => is::<(_, _)>((step, before)),
        Patch::AdjustTimeout { step, timeout } => is::<(_, String)>((step, timeout)),
        Patch::AddKnownIssue { note } => is::<String>(note),
    }
    implements!(Patch: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_budget(iterations: usize, time: Duration, model_calls: usize, diff_lines: usize) -> Budget {
    Budget { iterations, time, model_calls, diff_lines }
}

fn budget() {
    implements!(Budget: Clone + Copy + Debug + Default + PlainData);
}

fn build_conclusion(sound: bool, best: Option<Generation>, diagnosis: Option<Diagnosis>, reason: String) -> Conclusion {
    Conclusion { sound, best, diagnosis, reason }
}

fn conclusion() {
    implements!(Conclusion: Clone + Debug + PlainData);
}

fn build_evolution<'a>(
    skill: Arc<Skill>,
    trial: &'a mut dyn Trial,
    store: &'a Store,
    red_lines: &'a RedLines,
    budget: Budget,
    model: Option<&'a Model>,
    patches: Option<Vec<Patch>>,
    dry_run: bool,
    on_progress: &'a mut dyn FnMut(Progress<'_>),
) -> Evolution<'a> {
    Evolution { skill, trial, store, red_lines, budget, model, patches, dry_run, on_progress }
}

fn evolution<'a>() {
    let _: fn(Evolution<'a>) -> Result<Conclusion, String> = Evolution::run;
    implements!(Evolution<'static>: Unpin);
}

fn progress<'a>(value: Progress<'a>) {
    match value {
        Progress::Diagnosed(field_0, field_1) => is::<(&'a Diagnosis, &'a [(f64, Vec<Patch>)])>((field_0, field_1)),
        Progress::Judged(field) => is::<&'a Generation>(field),
        Progress::Warning(field) => is::<String>(field),
    }
    implements!(Progress<'static>: Debug + PlainData);
}

fn build_generation(
    version: u64,
    number: u64,
    skill: PathBuf,
    standing: Standing,
    reason: String,
    diagnosis: Diagnosis,
    patches: Vec<Patch>,
    diff: String,
    to_update: Vec<String>,
    base: String,
    text: String,
    run: Vec<CaseResult>,
) -> Generation {
    Generation { version, number, skill, standing, reason, diagnosis, patches, diff, to_update, base, text, run }
}

fn generation() {
    implements!(Generation: Clone + Debug + Serialize + DeserializeOwned + PlainData);
}

fn standing(value: Standing) {
    match value {
        Standing::Refused
        | Standing::RolledBack
        | Standing::Partial
        | Standing::Proved
        | Standing::Accepted
        | Standing::Applied
        | Standing::Rejected => {}
    }
    const _: () = assert!(
        Standing::Refused as isize == 0
            && Standing::RolledBack as isize == 1
            && Standing::Partial as isize == 2
            && Standing::Proved as isize == 3
            && Standing::Accepted as isize == 4
            && Standing::Applied as isize == 5
            && Standing::Rejected as isize == 6
    );
    implements!(Standing: Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + Display + PlainData);
}

fn store() {
    let _: fn(&Path) -> Store = Store::new;
    let _: fn(&Store, u64) -> Result<Generation, Diagnostic> = Store::get;
    let _: fn(&Store, &Path) -> Vec<Generation> = Store::of_skill;
    let _: fn(&Store, &Path) -> Option<Generation> = Store::waiting;
    let _: fn(&Store, Generation, Standing) -> Result<Generation, Diagnostic> = Store::decide;
    implements!(Store: Debug + PlainData);
}

struct LeastTrial;

impl Trial for LeastTrial {
    fn run(&mut self, _: &Arc<Skill>, _: Option<&str>) -> Result<Vec<Observed>, String> {
        unimplemented!()
    }
    fn run_plain(&mut self, _: &Arc<Skill>) -> Result<Vec<CaseResult>, String> {
        unimplemented!()
    }
    fn is_cancelled(&self) -> bool {
        unimplemented!()
    }
}

fn build_observed(
    result: CaseResult,
    should_succeed: bool,
    drift_targets: Vec<String>,
    counts_steps: bool,
    values: Values,
    secrets: Secrets,
    pages: Vec<Vec<Element>>,
) -> Observed {
    Observed { result, should_succeed, drift_targets, counts_steps, values, secrets, pages }
}

fn observed() {
    implements!(Observed: Clone + Debug + Default + PlainData);
}

fn constants_and_functions() {
    let _: fn(&str) -> Result<Vec<Patch>, Diagnostic> = teachreplay_evolve::parse_patches;
    let _: &dyn Trial = &LeastTrial;
}
