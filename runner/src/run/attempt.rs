//! Running one case: hooks, truth before, the replay, truth after, and retries.

use std::time::Instant;

use teachreplay_engine::computer::Element;
use teachreplay_engine::replay::{Plan, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Computer, Machine, Template, Trouble, Values};
use teachreplay_ground_truth::{Check, Reader, Snapshot};
use teachreplay_reports::{CaseResult, Replay, Verdict, explain};

use super::evidence::Scene;
use super::observer::Observer;
use super::worker::{Stage, run_hook, unique};
use super::{Context, Ran, Worker, milliseconds, verdict};
use crate::Case;
use crate::suite::{Expect, UNIQUE};

/// What `drift` and `evolve` need to know of a case beyond its result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    /// With those that steps read.
    pub values: Values,
    pub secrets: Secrets,
    /// The element that each step acted on.
    pub elements: Vec<Option<Element>>,
    /// What it changed in the files that its truth reads.
    pub traces: Vec<teachreplay_engine::teach::Trace>,
    /// The page's elements after each step.
    pub outlines: Vec<Vec<Element>>,
}

/// The result of a case that has not run.
pub(super) fn blank(case: &Case, computer: &str) -> CaseResult {
    CaseResult {
        id: case.id.clone(),
        computer: computer.into(),
        suite: case.suite.path.display().to_string(),
        expected: case.spec.expect.to_string(),
        ..CaseResult::default()
    }
}

/// One attempt at a case.
struct Attempt<'a> {
    case: &'a Case,
    context: &'a Context,
    values: Values,
    result: CaseResult,
    detail: Detail,
    scene: Scene,
    /// Set by what a retry must not wash away.
    grave: bool,
}

impl Worker {
    pub fn run(&mut self, case: &Case) -> Ran {
        let context = self.context.clone();
        let (mut attempts, mut spent, mut first_red) = (0, 0, None);
        let mut attempt = loop {
            let attempt = self.attempt(case, &context);
            attempts += 1;
            spent += attempt.result.duration_ms;
            let again = attempts <= case.spec.retries && !attempt.grave && verdict::may_retry(&attempt.result);
            if !again || context.settings.cancel.is_cancelled() {
                break attempt;
            }
            first_red.get_or_insert_with(|| explain::headline(&attempt.result));
        };
        let result = &mut attempt.result;
        (result.attempts, result.duration_ms) = (attempts, spent);
        if let Some(first) = first_red.filter(|_| result.verdict == Verdict::Passed) {
            (result.flaky, result.message) = (true, Some(format!("the first attempt: {first}")));
        }
        verdict::apply_policies(result, &context.settings);
        let Attempt { mut result, detail, scene, .. } = attempt;
        self.warnings.extend(scene.publish(&mut result, case, &context, &detail.secrets).err());
        Ran { result, detail: context.settings.study.then(|| Box::new(detail)) }
    }

    fn attempt<'a>(&mut self, case: &'a Case, context: &'a Context) -> Attempt<'a> {
        let values = case.values(&unique());
        let hidden = [case.suite.secrets.clone(), case.spec.skill.secrets(&values)].concat();
        if self.secrets.0 != hidden {
            self.secrets = (hidden.clone(), Secrets::new(hidden));
        }
        let secrets = case.suite.case_secrets.get().into_iter().fold(self.secrets.1.clone(), Secrets::and);
        let detail = Detail { secrets, ..Detail::default() };
        let mut attempt =
            Attempt { case, context, values, result: blank(case, ""), detail, scene: Scene::default(), grave: false };
        attempt.result.inputs = attempt.values.clone().into_iter().filter(|(name, _)| name != UNIQUE).collect();

        let mut ended = self.try_on_stage(&mut attempt);
        if matches!(ended, Err(Trouble::Lost(_))) && attempt.result.replay == Replay::NotRun {
            // Nothing of the skill has been sent, so the case can begin again on a new computer.
            ended = self.try_on_stage(&mut attempt);
        }
        attempt.result.computer = self.fleet.computers.member_name(self.member);
        if let Err(trouble) = ended {
            (attempt.result.verdict, attempt.result.message) = (Verdict::Error, Some(trouble.to_string()));
            attempt.grave |= attempt.result.mismatch.is_some();
        }
        attempt
    }

    fn try_on_stage(&mut self, attempt: &mut Attempt<'_>) -> Result<(), Trouble> {
        let stage = self.stage(attempt.case)?;
        let computer = self.computer.as_mut().ok_or(Trouble::Interrupted)?;
        let started = Instant::now();
        let ended = attempt.run(computer, &stage);
        attempt.result.duration_ms = milliseconds(started.elapsed());
        computer.page.browser().map(|browser| self.fleet.browser.set(browser));
        // An app that has died explains a red case, and must not pass for an expected failure.
        let suspect = ended.is_err() || attempt.result.replay != Replay::Succeeded || attempt.result.is_red();
        let alive = match &ended {
            Ok(()) | Err(Trouble::Failed(_)) if suspect => computer.machine.check_app().inspect_err(|_| self.restage()),
            _ => Ok(()),
        };
        alive.and(ended).inspect_err(|trouble| {
            if matches!(trouble, Trouble::Lost(_)) {
                self.discard();
            }
        })
    }
}

impl Attempt<'_> {
    fn run(&mut self, computer: &mut Computer, stage: &Stage) -> Result<(), Trouble> {
        let (app, spec) = (&self.case.suite.app, &self.case.spec);
        computer.machine.begin_case();
        // The last case's page goes first, so that nothing that it still sends undoes the hooks.
        if spec.skill.uses_page() {
            computer.page.reset(&stage.browser, stage.session.as_ref())?;
        }
        self.hook(computer, "before_each", app.before_each.as_ref())?;
        let judged = self.hook(computer, "before", spec.before.as_ref()).and_then(|()| self.replay(computer, stage));
        match judged {
            Ok(()) | Err(Trouble::Failed(_)) => judged.and(self.hook(computer, "after_each", app.after_each.as_ref())),
            lost => lost,
        }
    }

    fn hook(&self, computer: &mut Computer, name: &str, template: Option<&Template>) -> Result<(), Trouble> {
        let Some(template) = template else { return Ok(()) };
        let command = Command::render(template, &self.values).map_err(|error| Trouble::Failed(error.to_string()))?;
        run_hook(computer.machine.as_mut(), name, &command, self.case.suite.app.hook_timeout)
    }

    fn replay(&mut self, computer: &mut Computer, stage: &Stage) -> Result<(), Trouble> {
        let (spec, result) = (&self.case.spec, &mut self.result);
        let (app_url, timeout) = (stage.app_url.as_deref(), spec.timeout);
        let mut reader = Reader { machine: computer.machine.as_mut(), values: &self.values, app_url, timeout };
        let mut baselines =
            |checks: &[Check]| checks.iter().map(|check| reader.before(check)).collect::<Result<Vec<_>, _>>();
        let (before, before_failure) = (baselines(&spec.truth)?, baselines(&spec.truth_if_failed)?);
        // What was stored is told where it can be read: a case needs none of it for its verdict.
        let mut stores: Vec<String> =
            spec.truth.iter().filter_map(Check::file).map(|file| file.render(&self.values)).collect();
        stores.extend(stores.is_empty().then(|| ".".into()));
        let snapshot = |machine: &mut dyn Machine| {
            self.context.settings.study.then(|| Snapshot::take(machine, &stores).ok()).flatten()
        };
        let stored = snapshot(computer.machine.as_mut());

        let plan = Plan {
            timeout,
            drift: &spec.drift,
            ..Plan::new(&spec.skill, &self.values, stage.browser.app_url.as_deref())
        };
        let mut observer = Observer::new(self.case, self.context, &self.detail.secrets);
        let outcome = plan.replay_with(computer, &mut observer);
        (self.detail.outlines, result.steps) = (observer.outlines, outcome.steps);
        (result.replay, result.failure) = match outcome.ending {
            Ok(()) => (Replay::Succeeded, None),
            Err(Stop::Failed(failure)) => (Replay::Failed, Some(*failure)),
            Err(Stop::Trouble(trouble)) => {
                result.replay = Replay::Error;
                if matches!(trouble, Trouble::Failed(_)) {
                    self.scene = Scene::capture(computer, self.case, &[], &self.detail.secrets);
                }
                return Err(trouble);
            }
        };

        let caught = spec.expect == Expect::Caught && result.failure.is_some();
        let (checks, before) = if caught { (&spec.truth_if_failed, before_failure) } else { (&spec.truth, before) };
        let mut reader = Reader { machine: computer.machine.as_mut(), values: &outcome.values, app_url, timeout };
        result.checks = reader.after_all(checks, &before)?;
        self.detail.traces =
            stored.zip(snapshot(computer.machine.as_mut())).map(|(old, new)| old.changes(&new)).unwrap_or_default();
        let must_change = spec.expect == Expect::Success && result.failure.is_none() && !spec.read_only;
        let held_before: Vec<_> = before.iter().map(|baseline| baseline.as_ref().map(|it| it.held)).collect();
        let held_after: Vec<_> = result.checks.iter().map(|finding| finding.held).collect();
        result.truth = verdict::truth(&held_before, &held_after, must_change);
        let (mismatch, mut judged) = verdict::judge(&spec.expect, result.failure.as_ref(), result.truth);
        if outcome.decoy_touched {
            (judged, self.grave) = (Err(Some("the replay touched a decoy".into())), true);
        }
        result.mismatch = mismatch;
        result.verdict = if judged.is_ok() { Verdict::Passed } else { Verdict::Failed };
        result.message = judged.err().flatten();
        let placed = result.checks.iter_mut().zip(checks).filter(|_| result.verdict == Verdict::Failed);
        placed.for_each(|(finding, check)| finding.place = Some(Box::new(check.span().place())));
        if result.is_red() && self.context.folder.is_some() {
            self.scene = Scene::capture(computer, self.case, &outcome.near_misses, &self.detail.secrets);
        }
        (self.detail.values, self.detail.elements) = (outcome.values, outcome.elements);
        Ok(())
    }
}
