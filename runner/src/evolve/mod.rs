//! Runs suites for `teachreplay_evolve`, with drafts in place of their skills.

mod data;
mod neighbours;
mod witness;

use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use itertools::Itertools;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::Reason;
use teachreplay_engine::source::{Drafts, identity};
use teachreplay_engine::{Cancel, Diagnostic};
use teachreplay_evolve::{CaseRun, CaseRunner, Neighbours, SkillCases, TrialPlan};
use teachreplay_ground_truth::Check;
use teachreplay_reports::{CaseResult, Verdict};

use crate::run::witness::Testimonies;
use crate::run::{Detail, WarmWorker};
use crate::suite::{Expect, Shared, Spec};
use crate::{Case, Overrides, Run, Settings, Suite};
use witness::Seen;

/// Up to this many cases are run one after another, since each further worker has to start an app of its own.
const FEW_CASES: usize = 4;
/// How often a trial is asked whether its time is up.
const WATCHDOG_INTERVAL: Duration = Duration::from_millis(50);

/// The cases of the suites at one path.
pub(crate) struct SuiteTrials<'a> {
    path: &'a Path,
    overrides: &'a Overrides,
    settings: Settings,
    /// Those that are not skipped, as they were loaded, by their skills.
    skills: Vec<Vec<Case>>,
    worker: WarmWorker,
    /// Ends the trial that is running: at its deadline, or when the command is interrupted.
    cut_short: Cancel,
    /// Whether the last trial may have left something in the app that its suite does not clear away.
    app_is_used: bool,
    /// The suites whose `[app] login` fails as it is written.
    locked_out: Vec<Arc<Shared>>,
}

/// The files that a skill's steps are written in, its own first.
fn files_of(skill: &Skill) -> impl Iterator<Item = &Path> {
    std::iter::once(&skill.span).chain(skill.steps.iter().map(|step| &step.span)).map(|span| span.source().path())
}

/// The files that hold the skills of these cases, those that they use, and their logins.
pub(crate) fn skill_files<'c>(cases: impl IntoIterator<Item = &'c Case>) -> Vec<PathBuf> {
    let mut paths: Vec<&Path> = Vec::new();
    for case in cases {
        let logins = case.suite.logins().flat_map(|login| files_of(&login.skill));
        paths.extend(files_of(&case.spec.skill).chain(logins));
    }
    paths.into_iter().unique().map(identity).unique().collect()
}

impl<'a> SuiteTrials<'a> {
    pub fn new(
        path: &'a Path,
        suites: &[Suite],
        overrides: &'a Overrides,
        settings: &Settings,
    ) -> Result<Self, Diagnostic> {
        let settings = Settings { out: None, keeps_detail: true, ..settings.clone() };
        let run = Run::new(suites.iter().flat_map(|suite| suite.cases.clone()).collect(), settings.clone())?;
        let skipped: std::collections::HashSet<&str> = run.cases_to_skip().into_iter().map(Case::id).collect();
        let mut skills: Vec<Vec<Case>> = Vec::new();
        // A case with a write fault tests the suite's checks, and says nothing of a repair.
        for case in run.cases().iter().filter(|case| !skipped.contains(case.id()) && case.spec.faults.is_empty()) {
            match skills.iter_mut().find(|cases| Arc::ptr_eq(&cases[0].spec.skill, &case.spec.skill)) {
                Some(cases) => cases.push(case.clone()),
                None => skills.push(vec![case.clone()]),
            }
        }
        for cases in &mut skills {
            cases.sort_by_key(|case| !case.spec.is_plain());
        }
        let (worker, cut_short) = (WarmWorker::default(), Cancel::default());
        Ok(Self { path, overrides, settings, skills, worker, cut_short, app_is_used: false, locked_out: Vec::new() })
    }

    /// For a patch, which is for one skill. Beside one skill file, inline skills are left out.
    pub fn keep_one_skill(&mut self) -> Result<(), Diagnostic> {
        let is_inline = |cases: &Vec<Case>| cases[0].spec.skill.span.source().path() == cases[0].suite.path;
        if !self.skills.iter().all(is_inline) {
            self.skills.retain(|cases| !is_inline(cases));
        }
        if self.skills.len() > 1 {
            return Err(Diagnostic::new("there are several skills here, and a patch is for one"));
        }
        Ok(())
    }

    /// The cases of `plan`, loaded anew, so that a drift or an expectation that names a step follows the drafts.
    fn load(&self, plan: &TrialPlan) -> Result<Vec<Case>, String> {
        let places: std::collections::HashMap<&str, usize> = plan.cases.iter().map(String::as_str).zip(0..).collect();
        let known = self.skills.iter().flatten().filter(|case| places.contains_key(case.id()));
        let files: std::collections::HashSet<&Path> = known.map(|case| case.suite.path.as_path()).collect();
        let overrides = Overrides { drafts: plan.drafts.clone(), ..self.overrides.clone() };
        let suites = Suite::load_some(self.path, &overrides, |file| files.contains(file));
        let mut cases: Vec<Case> =
            suites.map_err(|error| error.message)?.into_iter().flat_map(|suite| suite.cases).collect();
        cases.retain(|case| places.contains_key(case.id()));
        cases.sort_by_key(|case| places[case.id()]);
        // A guess gets one attempt. A first run and a proof are as `run` would have them.
        let is_guess = !plan.fresh_app && plan.drafts != Default::default();
        for case in cases.iter_mut().filter(|_| is_guess || !plan.leave_out.is_empty()) {
            case.spec = Arc::new(Spec { retries: 0, ..without_steps(&case.spec, &plan.leave_out) });
        }
        Ok(cases)
    }

    fn run_cases(&mut self, cases: &[Case], plan: &TrialPlan) -> Result<Vec<CaseRun>, Diagnostic> {
        let all_seen = Testimonies::default();
        let witness = Some(witness::of_trial(plan.guide.clone(), all_seen.clone()));
        let settings =
            Settings { witness, cancel: self.cut_short.clone(), fail_fast: plan.stop_at_red, ..self.settings.clone() };
        let mut runs = Vec::new();
        if cases.len() > FEW_CASES && settings.jobs != Some(1) {
            self.worker.close();
            let (report, details) = Run::new(cases.to_vec(), settings)?.execute_keeping(|_| {});
            for ((case, result), detail) in cases.iter().zip(report.cases).zip(details) {
                if result.verdict != Verdict::Skipped {
                    let seen = all_seen.take(&case.id).unwrap_or_default();
                    runs.push(self.case_run(case, result, *detail.unwrap_or_default(), seen));
                }
            }
            return Ok(runs);
        }
        if std::mem::take(&mut self.app_is_used) || plan.fresh_app {
            self.worker.forget_app();
        }
        for case in cases {
            let (result, detail) = self.worker.run(case, &settings)?;
            let seen = all_seen.take(&case.id).unwrap_or_default();
            self.app_is_used |= leaves_traces(case, &result, &seen);
            let is_last = (result.is_red() && plan.stop_at_red) || self.cut_short.is_cancelled();
            runs.push(self.case_run(case, result, detail, seen));
            if is_last {
                break;
            }
        }
        Ok(runs)
    }

    fn case_run(&self, case: &Case, result: CaseResult, detail: Detail, seen: Seen) -> CaseRun {
        let spec = &case.spec;
        let mut run = CaseRun::new(seen.failed_login.clone().unwrap_or_else(|| spec.skill.clone()), result);
        run.login = seen.failed_login.and_then(|skill| case.suite.logins().position(|it| it.skill.id == skill.id));
        run.used_up_timeout = detail.reason == Some(Reason::WaitedOut);
        run.reason = detail.reason;
        run.lacking = detail.lacking;
        run.should_succeed = spec.expect == Expect::Success;
        run.has_truth = spec.has_truth(&detail.values);

        let checked: Vec<&str> = spec.truth.iter().flat_map(Check::templates).flat_map(|it| it.names()).collect();
        run.truth_proves = !spec.read_only || spec.skill.read_names().any(|name| checked.contains(&name));
        for drift in spec.drift.iter().filter(|drift| drift.spelled_out) {
            run.drift_targets.extend(drift.targets().map(ToString::to_string));
        }
        run.counts_steps = spec.counts_steps;
        run.varied = self.varied_inputs(case);
        run.values = detail.values;
        run.secrets = detail.secrets;
        run.seen = seen.watched;
        run
    }

    /// The names for which the first few plain cases of a case's skill have different values.
    fn varied_inputs(&self, case: &Case) -> Vec<String> {
        let own = case.values("");
        let fellows = self.skills.iter().find(|cases| cases.iter().any(|other| other.id == case.id));
        let others = fellows.into_iter().flatten().filter(|other| other.spec.is_plain()).take(FEW_CASES);
        let others: Vec<_> = others.map(|other| other.values("")).collect();
        own.iter()
            .filter(|(name, value)| others.iter().any(|it| it.get(*name) != Some(value)))
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// Does `work`, and has it `cut_short` at the `deadline` or on an `interrupt`.
fn until<T>(deadline: Option<Instant>, interrupt: &Cancel, cut_short: &Cancel, work: impl FnOnce() -> T) -> T {
    let (running_tx, running_rx) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while running_rx.recv_timeout(WATCHDOG_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if interrupt.is_cancelled() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    cut_short.cancel();
                }
            }
        });
        let result = work();
        drop(running_tx);
        result
    })
}

fn without_steps(spec: &Spec, positions: &[usize]) -> Spec {
    if positions.is_empty() {
        return spec.clone();
    }
    let mut skill = Skill::clone(&spec.skill);
    for &at in positions.iter().rev() {
        skill.steps.remove(at);
    }
    Spec { skill: Arc::new(skill), cut_skill: None, ..spec.clone() }
}

/// Whether a case may have changed the app in a way that would stand in the way of running it again.
fn leaves_traces(case: &Case, result: &CaseResult, seen: &Seen) -> bool {
    let (spec, app) = (&case.spec, &case.suite.app);
    let is_reset =
        app.before_each.is_some() || app.after_each.is_some() || spec.before.is_some() || !spec.teardown.is_empty();
    let is_unique =
        case.values("a").values().filter(|value| case.values("b").values().all(|other| other != *value)).count() > 1;
    let has_commands =
        result.steps.iter().any(|step| step.action == "run" || step.action == "request") || !spec.setup.is_empty();
    !is_reset && !is_unique && (seen.watched.may_have_written() || has_commands)
}

impl CaseRunner for SuiteTrials<'_> {
    fn skills(&self) -> Vec<SkillCases> {
        let mut skills = Vec::new();
        for cases in &self.skills {
            let first = &cases[0];
            let file = first.spec.skill.span.source().path();
            let skill = SkillCases {
                name: if file == first.suite.path {
                    format!("the skill of {}", first.id)
                } else {
                    file.display().to_string()
                },
                files: skill_files(cases),
                cases: cases.iter().map(|case| case.id.clone()).collect(),
            };
            skills.push(skill);
        }
        skills
    }

    fn run(&mut self, plan: &TrialPlan) -> Result<Vec<CaseRun>, String> {
        let cases = self.load(plan)?;
        let (interrupt, cut_short) = (self.settings.cancel.clone(), self.cut_short.clone());
        let runs = until(plan.deadline, &interrupt, &cut_short, || self.run_cases(&cases, plan));
        if self.cut_short.is_cancelled() {
            self.worker.close();
            self.cut_short = Cancel::default();
            return Err("interrupted".into());
        }
        let runs = runs.map_err(|error| error.to_string())?;
        let is_locked_out = |case: &&Case| runs.iter().any(|run| run.result.id == case.id && run.login == Some(0));
        if plan.drafts == Drafts::default() {
            self.locked_out.extend(cases.iter().filter(is_locked_out).map(|case| case.suite.clone()));
        }
        Ok(runs)
    }

    fn try_neighbours(&mut self, drafts: &Drafts, changed: &[PathBuf], deadline: Option<Instant>) -> Neighbours {
        let own: Vec<PathBuf> =
            self.skills.iter().flatten().map(|case| &case.suite.path).unique().map(|path| identity(path)).collect();
        let settings = Settings { cancel: Cancel::default(), ..self.settings.clone() };
        let repair = neighbours::Repair { given: self.path, own: &own, locked_out: &self.locked_out, drafts, changed };
        until(deadline, &self.settings.cancel, &settings.cancel, || repair.try_on_neighbours(&settings))
    }

    fn is_cancelled(&self) -> bool {
        self.settings.cancel.is_cancelled()
    }
}
