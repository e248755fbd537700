//! Runs suites for `teachreplay_evolve`, with a candidate in place of their skill.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::Reason;
use teachreplay_evolve::{CaseRun, CaseRunner, RedLines};
use teachreplay_reports::{CaseResult, Verdict};

use crate::run::Detail;
use crate::run::observer::Guesses;
use crate::suite::{Expect, Spec};
use crate::{Case, Overrides, Run, Settings, Suite};

/// The cases of one skill file.
pub(crate) struct SuiteTrial<'a> {
    path: &'a Path,
    overrides: &'a Overrides,
    settings: Settings,
    /// As they were loaded.
    cases: Vec<Case>,
}

/// Whether a case's skill is a file of its own, and not a part of its suite.
fn has_own_file(case: &Case) -> bool {
    case.spec.skill.span.source().path() != case.suite.path
}

fn file_of(skill: &Skill) -> &Path {
    skill.span.source().path()
}

/// The skills of these suites that stand in files of their own.
pub(crate) fn skills(suites: &[Suite]) -> Result<Vec<Arc<Skill>>, Diagnostic> {
    let mut skills: Vec<Arc<Skill>> = Vec::new();
    for case in suites.iter().flat_map(|suite| &suite.cases).filter(|case| has_own_file(case)) {
        if !skills.iter().any(|skill| Arc::ptr_eq(skill, &case.spec.skill)) {
            skills.push(case.spec.skill.clone());
        }
    }
    let inline = "evolve changes a skill file and never a suite, and no skill here is a file of its own";
    if skills.is_empty() { Err(Diagnostic::new(inline).help("move the skill to a *.skill.toml")) } else { Ok(skills) }
}

/// The cases whose skill stands inline, which cannot be repaired.
pub(crate) fn inline_cases(suites: &[Suite]) -> Vec<Case> {
    suites.iter().flat_map(|suite| &suite.cases).filter(|case| !has_own_file(case)).cloned().collect()
}

impl<'a> SuiteTrial<'a> {
    pub fn new(
        path: &'a Path,
        suites: &[Suite],
        skill: &Arc<Skill>,
        overrides: &'a Overrides,
        settings: &Settings,
        red_lines: &RedLines,
    ) -> Self {
        let cases = suites.iter().flat_map(|suite| &suite.cases).filter(|case| Arc::ptr_eq(&case.spec.skill, skill));
        let guesses = Guesses { red_lines: red_lines.clone(), original: Some(skill.clone()) };
        let settings = Settings { out: None, guesses: Some(Arc::new(guesses)), ..settings.clone() };
        Self { path, overrides, settings, cases: cases.cloned().collect() }
    }
}

impl CaseRunner for SuiteTrial<'_> {
    fn run(&mut self, skill: &Arc<Skill>, only: Option<&str>) -> Result<Vec<CaseRun>, String> {
        // Loaded anew, so that a drift or an expectation that names a step follows the candidate.
        let overrides = Overrides { skills: vec![skill.clone()], ..self.overrides.clone() };
        let suites =
            Suite::load_all(&[PathBuf::from(self.path)], &overrides).map_err(|errors| errors[0].to_string())?;
        let own = |case: &Case| {
            has_own_file(case) && file_of(&case.spec.skill) == file_of(skill) && only.is_none_or(|id| case.id == id)
        };
        let cases: Vec<Case> = suites.into_iter().flat_map(|suite| suite.cases).filter(own).collect();
        let run = Run::new(cases.clone(), Settings { study: true, ..self.settings.clone() })
            .map_err(|error| error.to_string())?;
        let (report, details) = run.execute_keeping(|_| {});
        if report.interrupted {
            return Err("interrupted".into());
        }
        if report.cases.iter().all(|case| case.verdict == Verdict::Skipped) {
            return Err("none of its cases runs on this computer".into());
        }
        let mut runs = Vec::new();
        for ((case, result), detail) in cases.iter().zip(report.cases).zip(details) {
            runs.push(case_run(&case.spec, result, *detail.unwrap_or_default()));
        }
        Ok(runs)
    }

    fn run_plain(&mut self, skill: &Arc<Skill>) -> Result<Vec<CaseResult>, String> {
        let plain = self.cases.iter().filter(|case| case.spec.expect == Expect::Success && case.spec.drift.is_empty());
        let with_skill = |case: &Case| Case {
            spec: Arc::new(Spec { skill: skill.clone(), retries: 0, ..Spec::clone(&case.spec) }),
            ..case.clone()
        };
        let run =
            Run::new(plain.map(with_skill).collect(), self.settings.clone()).map_err(|error| error.to_string())?;
        Ok(run.execute(|_| {}).cases)
    }

    fn is_cancelled(&self) -> bool {
        self.settings.cancel.is_cancelled()
    }
}

fn case_run(spec: &Spec, result: CaseResult, detail: Detail) -> CaseRun {
    let mut run = CaseRun::default();
    run.used_up_timeout = detail.reason == Some(Reason::WaitedOut);
    run.result = result;
    run.reason = detail.reason;
    run.should_succeed = spec.expect == Expect::Success;
    for drift in spec.drift.iter().filter(|drift| drift.spelled_out) {
        run.drift_targets.extend(drift.targets().map(ToString::to_string));
    }
    run.counts_steps = spec.counts_steps;
    run.values = detail.values;
    run.secrets = detail.secrets;
    run.pages = detail.outlines;
    run
}
