//! Running one case: hooks, `setup`, truth before, the replay, truth after, `teardown`, and retries.

mod agent;
mod judging;
mod setup;

use std::collections::BTreeSet;
use std::time::Instant;

use teachreplay_engine::computer::{Element, Handle};
use teachreplay_engine::replay::{Failure, Lacking, LastAnswer, Outcome, Reason, Replayed, Stop};
use teachreplay_engine::secrets::{Secrets, mask_credentials};
use teachreplay_engine::shell::Command;
use teachreplay_engine::template::{env_variable, is_internal};
use teachreplay_engine::{Computer, Template, Trouble, Values};
use teachreplay_ground_truth::{Before, Check};
use teachreplay_reports::{CaseResult, Replay, Verdict, explain};

use super::evidence::{LastPage, mask_secrets};
use super::observer::Observer;
use super::trace::Tracer;
use super::witness::{Judged, Witness};
use super::worker::{Ended, Logins, ReadyApp, Worker, run_hook, unique};
use super::{Context, milliseconds, verdict};
use crate::Case;
use crate::suite::{Expect, UNIQUE};

/// What a replay has ended with, beyond the result of its case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    /// With those that steps read.
    pub values: Values,
    pub secrets: Secrets,
    /// What lies behind its failure.
    pub reason: Option<Reason>,
    /// What the step that failed was waiting for.
    pub lacking: Option<Lacking>,
    /// The element that each step acted on.
    pub elements: Vec<Option<Element>>,
}

/// A case that has run.
pub(super) struct Ran {
    pub result: CaseResult,
    pub detail: Option<Box<Detail>>,
}

/// The result of a case that has not run.
pub(super) fn blank(case: &Case, computer: &str) -> CaseResult {
    CaseResult {
        id: case.id.clone(),
        computer: computer.into(),
        suite: case.suite.path.display().to_string(),
        expected: case.spec.expect.to_string(),
        unchecked: case.spec.unchecked.clone(),
        agent: case.agent.as_ref().map(|agent| agent.name().into()),
        has_drift: case.spec.has_drift() || case.spec.tags.iter().any(|tag| tag == "drift"),
        ..CaseResult::default()
    }
}

/// One attempt at a case.
struct Attempt<'a> {
    case: &'a Case,
    context: &'a Context,
    /// Its inputs and vars, and once its `setup` has ended, what that has stored.
    values: Values,
    /// Those, with all that any step has stored so far.
    known: Values,
    result: CaseResult,
    detail: Detail,
    last_page: LastPage,
    tracer: Tracer,
    witnesses: Vec<Box<dyn Witness>>,
    last_answer: LastAnswer,
    /// The method and the address of each request of an agent's browser.
    agents_requests: Option<BTreeSet<(String, String)>>,
    /// Set by a finding that a retry must not wash away.
    never_retry: bool,
}

impl Worker {
    /// Runs a case, and again after a red attempt for as long as its `retries` allow.
    pub fn run(&mut self, case: &Case) -> Ran {
        let context = self.context.clone();
        let mut attempts = 0;
        let mut duration_ms = 0;
        let mut first_red = None;
        let Attempt { mut result, detail, last_page, tracer, .. } = loop {
            let attempt = self.attempt(case, &context);
            attempts += 1;
            duration_ms += attempt.result.duration_ms;
            let again = attempts <= case.spec.retries && !attempt.never_retry && verdict::may_retry(&attempt.result);
            if !again || context.settings.cancel.is_cancelled() {
                break attempt;
            }
            first_red.get_or_insert(attempt);
        };
        result.attempts = attempts;
        result.duration_ms = duration_ms;
        if let Some(first_red) = &first_red
            && result.verdict == Verdict::Passed
        {
            result.flaky = true;
            result.message = Some(format!("the first attempt: {}", explain::headline(&first_red.result)));
        }
        verdict::apply_policies(&mut result, &context.settings);
        self.warnings.extend(last_page.publish(&mut result, case, &context, &detail.secrets).err());
        if let Some(mut red) = first_red.filter(|_| result.flaky) {
            // What there is to find out about a flaky case is in the attempt that was red.
            mask_secrets(&mut red.result, case, &red.detail.secrets);
            self.warnings.extend(red.tracer.write(&red.result, &mut result, case, &context, &red.detail.secrets).err());
        } else if result.is_red() || context.settings.trace || case.agent.is_some() {
            let shown = result.clone();
            self.warnings.extend(tracer.write(&shown, &mut result, case, &context, &detail.secrets).err());
        }
        Ran { result, detail: context.settings.keeps_detail.then(|| Box::new(detail)) }
    }

    fn attempt<'a>(&mut self, case: &'a Case, context: &'a Context) -> Attempt<'a> {
        let values = case.values(&unique());
        let mut attempt = Attempt {
            case,
            context,
            detail: Detail { secrets: self.secrets(case, &values), ..Detail::default() },
            known: values.clone(),
            values,
            result: CaseResult { url: case.suite.app.url.as_deref().map(mask_credentials), ..blank(case, "") },
            last_page: LastPage::default(),
            tracer: Tracer::default(),
            witnesses: context.witnesses_for(case, &self.fleet.computers),
            last_answer: LastAnswer::default(),
            agents_requests: None,
            never_retry: false,
        };
        attempt.note_inputs();
        let mut ended = self.run_on_computer(&mut attempt);
        if matches!(ended, Err(Trouble::Lost(_))) && attempt.result.replay == Replay::NotRun {
            // Nothing of the skill has been sent, so the case can begin again on a new computer.
            attempt.values = case.values(&attempt.values[UNIQUE]);
            attempt.known = attempt.values.clone();
            ended = self.run_on_computer(&mut attempt);
        }
        attempt.result.computer = self.fleet.computers.member_name(self.member);
        if let Err(trouble) = ended {
            attempt.result.verdict = Verdict::Error;
            attempt.result.message = Some(trouble.to_string());
        }
        attempt
    }

    /// Runs an attempt, and gives up an app or a computer that did not survive it.
    fn run_on_computer(&mut self, attempt: &mut Attempt<'_>) -> Result<(), Trouble> {
        let app = self.app_for(attempt.case)?;
        attempt.result.url = app.app_url.as_deref().map(mask_credentials);
        attempt.result.own_app = app.app_url.is_some() && app.app_url != attempt.case.suite.app.url;
        let mut ended = self.log_in_and_run(attempt, app);
        let needs_live_app = match &ended {
            Ok(()) => !verdict::is_plain_success(&attempt.result),
            Err(Trouble::Failed(_)) => true,
            Err(Trouble::Lost(_) | Trouble::Interrupted) => false,
        };
        // An app that has died explains a red case, and must not pass for an expected failure.
        if needs_live_app
            && let Some(computer) = &mut self.computer
            && let Err(trouble) = computer.machine.check_app()
        {
            self.forget_app();
            ended = Err(trouble);
        }
        if matches!(ended, Err(Trouble::Lost(_))) {
            self.discard();
        }
        ended
    }

    fn log_in_and_run(&mut self, attempt: &mut Attempt<'_>, mut app: ReadyApp) -> Result<(), Trouble> {
        let login_values = attempt.values.clone();
        app.browser.is_fenced = attempt.context.settings.is_fenced;
        app.login_witness = attempt.witnesses.iter().find_map(|witness| witness.of_logins(&app));
        if let Err(trouble) = self.log_in(attempt.case, &login_values, &mut app) {
            let failed = app.login_witness.and_then(|witness| witness.take_failed());
            attempt.fail_by_login(failed.ok_or(trouble)?);
            self.forget_logins();
            return Ok(());
        }
        attempt.case.spec.browser.apply_to(&mut app.browser, attempt.case.spec.skill.viewport);
        let fleet = self.fleet.clone();
        let (computer, logins) = self.computer_and_logins().ok_or(Trouble::Interrupted)?;
        let started = Instant::now();
        let ended = attempt.run(computer, &mut app, logins);
        attempt.result.duration_ms = milliseconds(started.elapsed());
        if let Some(browser) = computer.page.browser() {
            fleet.browser.get_or_init(|| browser);
        }
        if !matches!(ended, Err(Trouble::Lost(_) | Trouble::Interrupted)) {
            self.note_case(
                attempt.case,
                &login_values,
                &app,
                &Ended { result: &attempt.result, agents_requests: attempt.agents_requests.as_ref() },
            );
        }
        ended
    }
}

impl Attempt<'_> {
    fn run(&mut self, computer: &mut Computer, app: &mut ReadyApp, logins: &mut Logins) -> Result<(), Trouble> {
        let case = self.case;
        case.require_whole_paths(&self.values).map_err(|error| Trouble::Failed(error.to_string()))?;
        computer.machine.begin_case();
        // The last case's page goes first, so that nothing that it still sends undoes the hooks.
        if case.spec.uses_page() {
            computer.page.reset(&app.browser, app.session.as_ref())?;
        }
        let began = self.hook(computer, "before_each", case.suite.app.before_each.as_ref());
        let has_begun = began.is_ok();
        let judged = began.and_then(|()| self.prepare_and_judge(computer, app, logins));
        let troubles = self.tear_down(computer, app);
        let ended = self.with_troubles_of_teardown(judged, troubles);
        let can_go_on = !matches!(ended, Err(Trouble::Lost(_) | Trouble::Interrupted));
        if !has_begun || !can_go_on || self.context.settings.cancel.is_cancelled() {
            return ended;
        }
        let cleaned_up = self.hook(computer, "after_each", case.suite.app.after_each.as_ref());
        // An agent's failure stays in its figures, although it may well have left nothing to clean up.
        let has_agent_failed = case.agent.is_some() && ended.is_ok() && self.result.is_red();
        if has_agent_failed && let Err(Trouble::Failed(why)) = &cleaned_up {
            self.add_to_message(why);
            return Ok(());
        }
        ended.and(cleaned_up)
    }

    fn prepare_and_judge(
        &mut self,
        computer: &mut Computer,
        app: &mut ReadyApp,
        logins: &mut Logins,
    ) -> Result<(), Trouble> {
        let case = self.case;
        self.hook(computer, "before", case.spec.before.as_ref())?;
        let login_values = self.values.clone();
        // A `setup` that sends the browser's cookies needs the login, and what it makes of them has to stay.
        let needs_login = case.spec.has_setup_in_browser();
        if !needs_login {
            self.set_up(computer, app)?;
        }
        if logins.renew(computer, case, &login_values, app)? {
            computer.page.reset(&app.browser, app.session.as_ref())?;
        }
        if needs_login {
            self.set_up(computer, app)?;
        }
        if let Some(agent) = &case.agent {
            return self.lend_and_judge(agent.as_ref(), computer, app);
        }
        self.replay_and_judge(computer, app)?;
        let shares_app = case.suite.app.url.is_some() && !case.suite.serial;
        let expects_no = matches!(case.spec.expect, Expect::Failure { .. } | Expect::Refusal { .. });
        if (shares_app || needs_login) && expects_no && case.spec.uses_page() && !self.result.is_red() {
            logins.require_in_force(computer, case, &login_values, app)?;
        }
        let is_the_login = case.suite.app.login.as_ref().is_some_and(|login| login.skill.id == case.spec.skill.id);
        if self.result.is_red() && self.result.failure.is_some() && is_the_login && case.spec.first_session.is_none() {
            self.add_to_message(
                "its skill is the `login` too, so it began logged in; say app.login = false in its suite",
            );
        }
        if self.result.is_red() && self.result.failure.is_some() && logins.is_in_doubt(case, &login_values) {
            self.add_to_message("its login may have ended, which no page of the login skill shows");
        }
        Ok(())
    }

    /// Adds a line to what a red case says.
    fn add_to_message(&mut self, line: &str) {
        let own = self.result.message.take().unwrap_or_else(|| explain::headline(&self.result));
        self.result.message = Some(format!("{own}\n{line}"));
    }

    /// Trouble in `teardown` makes a pass an error. A case that is red already stays red for its own reason, and the
    /// trouble is added to its message.
    fn with_troubles_of_teardown(&mut self, ended: Result<(), Trouble>, troubles: Vec<Trouble>) -> Result<(), Trouble> {
        if troubles.is_empty() {
            return ended;
        }
        let told = troubles.iter().map(Trouble::to_string).collect::<Vec<_>>().join("\n");
        match ended {
            Ok(()) if self.result.is_red() => {
                self.add_to_message(&told);
                Ok(())
            }
            Ok(()) if troubles.iter().any(|trouble| matches!(trouble, Trouble::Lost(_))) => Err(Trouble::Lost(told)),
            Ok(()) => Err(Trouble::Failed(told)),
            Err(Trouble::Lost(why)) => Err(Trouble::Lost(format!("{why}\n{told}"))),
            Err(own) => Err(Trouble::Failed(format!("{own}\n{told}"))),
        }
    }

    /// Tells the result of the values that the case runs with.
    fn note_inputs(&mut self) {
        self.result.inputs = self.values.clone();
        self.result.inputs.retain(|name, _| name != UNIQUE && env_variable(name).is_none() && !is_internal(name));
    }

    /// Takes in the values that a replay has ended with. A request or a check may send one of them as a token.
    fn learn(&mut self, values: &Values) {
        if self.known == *values {
            return;
        }
        let secrets = self.case.secrets(values);
        if secrets != self.case.secrets(&self.known) {
            self.detail.secrets = Secrets::new(secrets).and(&self.detail.secrets);
        }
        self.known.clone_from(values);
    }

    fn hook(&self, computer: &mut Computer, name: &str, template: Option<&Template>) -> Result<(), Trouble> {
        let Some(template) = template else { return Ok(()) };
        let command = Command::render(template, &self.values).map_err(|error| Trouble::Failed(error.to_string()))?;
        run_hook(computer.machine.as_mut(), name, &command, self.case.suite.app.hook_timeout)
    }

    fn replay_and_judge(&mut self, computer: &mut Computer, app: &ReadyApp) -> Result<(), Trouble> {
        let spec = &self.case.spec;
        let settings = self.settings_for_truth(app);
        let truth = Check::for_case(&spec.truth, &self.values)?;
        let truth_if_failed = Check::for_case(&spec.truth_if_failed, &self.values)?;
        let mut before = Before::read(computer.machine.as_mut(), &truth, &self.values, &settings)?;
        let before_failure = Before::read(computer.machine.as_mut(), &truth_if_failed, &self.values, &settings)?;

        let outcome = self.replay(computer, app, &mut before)?;
        self.require_a_real_failure()?;

        let was_caught = spec.expect == Expect::Caught && self.result.failure.is_some() && !spec.tests_its_truth();
        let (checks, mut before) = if was_caught { (&truth_if_failed, before_failure) } else { (&truth, before) };
        let is_red_anyway = spec.expect == Expect::Success && self.result.failure.is_some();
        if is_red_anyway || spec.expect == Expect::Caught {
            before.excuse_missing_sources();
        }
        let mut after = self.read_truth(before, computer, app, &outcome.values)?;
        self.tracer.note_truth_before(std::mem::take(&mut after.findings_before));
        self.judge(checks, after, outcome.decoy_touched);
        if spec.uses_page() {
            self.note_page_errors(&computer.page.inspecting().page_errors()?);
        }
        self.require_stubs_asked_for(&outcome.stubs)?;
        self.tell_of_fence(computer.page.as_mut());
        self.require_a_listening_app(computer.machine.as_mut(), app)?;

        self.keep_last_page(computer, &outcome.near_misses);
        let judged = Judged { result: &self.result, app, values: &outcome.values, secrets: &self.detail.secrets };
        for witness in &mut self.witnesses {
            witness.after_verdict(computer, &judged);
        }
        self.detail.values = outcome.values;
        self.detail.elements = outcome.elements;
        Ok(())
    }

    /// A page puts tokens into these that no suite knows of.
    fn note_page_errors(&mut self, errors: &[String]) {
        self.result.page_errors = errors.iter().map(|error| self.detail.secrets.redact_and_mask(error)).collect();
    }

    /// Takes from the page what the evidence and the trace need, if the case is to have them.
    fn keep_last_page(&mut self, computer: &mut Computer, near_misses: &[Handle]) {
        let (result, settings) = (&self.result, &self.context.settings);
        if result.is_red() && self.context.folder.is_some() {
            self.last_page =
                LastPage::capture(computer, self.case, result.failure.as_ref(), near_misses, &self.detail.secrets);
        }
        if result.is_red() || verdict::is_denied(result, settings) || settings.trace || self.case.agent.is_some() {
            self.tracer.end(computer.page.as_mut(), self.last_page.screenshot());
        }
    }

    /// Has a login that has failed take the place of the case's own skill.
    fn fail_by_login(&mut self, replayed: Replayed) {
        if let Err(Stop::Failed(failure)) = replayed.outcome.ending {
            self.result.failure = Some(*failure);
        }
        self.result.verdict = Verdict::Failed;
        self.result.replay = Replay::Failed;
        self.result.steps = replayed.outcome.steps;
        self.detail.values = replayed.outcome.values;
        self.detail.reason = replayed.reason;
        self.detail.lacking = replayed.lacking;
        self.never_retry = true;
    }

    /// Replays the skill, and notes in the result how that ended.
    fn replay(&mut self, computer: &mut Computer, app: &ReadyApp, truth: &mut Before<'_>) -> Result<Outcome, Trouble> {
        let spec = &self.case.spec;
        let mut plan = app.replayer(spec.replayed(), &self.values, spec.timeout);
        plan.drift = &spec.drift;
        plan.faults = &spec.faults;
        plan.stubs = &spec.stubs;
        for witness in &mut self.witnesses {
            witness.before_replay(computer, app, &self.values)?;
        }
        self.tracer = Tracer::begin(computer.page.as_mut(), self.case, self.context);
        let mut observer = Observer {
            case: self.case,
            skill: &spec.skill,
            context: self.context,
            app,
            truth,
            secrets: self.detail.secrets.clone(),
            values: Values::new(),
            witnesses: &mut self.witnesses,
            ended: 0,
        };
        let Replayed { mut outcome, reason, lacking, last_answer } = plan.replay(computer, &mut observer);
        self.tracer.note_outcome(&outcome);
        self.detail.reason = reason;
        self.detail.lacking = lacking;
        self.last_answer = last_answer;
        self.detail.secrets = observer.secrets;
        self.result.steps = std::mem::take(&mut outcome.steps);
        self.result.stubs = outcome.stubs.iter().filter(|stub| stub.count > 0).cloned().collect();
        self.learn(&outcome.values);
        let witnessed = self.witnesses.iter_mut().try_for_each(|witness| witness.after_replay(computer, &outcome));
        match &outcome.ending {
            Ok(()) => self.result.replay = Replay::Succeeded,
            Err(Stop::Failed(failure)) => {
                self.result.replay = Replay::Failed;
                self.result.failure = Some(Failure::clone(failure));
            }
            Err(Stop::Trouble(trouble)) => {
                self.result.replay = Replay::Error;
                if matches!(trouble, Trouble::Failed(_)) {
                    self.last_page = LastPage::capture(computer, self.case, None, &[], &self.detail.secrets);
                    self.tracer.end(computer.page.as_mut(), self.last_page.screenshot());
                }
                return Err(trouble.clone());
            }
        }
        witnessed?;
        Ok(outcome)
    }
}
