//! Reading an attempt's truth, and making sure that its verdict rests on the right evidence.

use teachreplay_engine::replay::{Cause, Reason, Status, StubUse, unless_page_is_gone};
use teachreplay_engine::{Computer, Machine, Page, Trouble, Values};
use teachreplay_ground_truth::{self as ground_truth, After, Before, Check};
use teachreplay_reports::{Verdict, explain};

use super::Attempt;
use crate::run::verdict;
use crate::run::worker::ReadyApp;
use crate::suite::{Expect, UNIQUE};

impl Attempt<'_> {
    pub(super) fn settings_for_truth(&self, app: &ReadyApp) -> ground_truth::Settings {
        let spec = &self.case.spec;
        let mut settings = ground_truth::Settings::new(app.app_url.as_deref(), spec.timeout);
        settings.browser = app.browser.clone();
        if self.case.agent.is_some() || spec.truth.iter().chain(&spec.truth_if_failed).any(Check::is_of_changes) {
            settings.secrets = self.case.secrets(&self.values);
        }
        settings.numbers = self.case.numbers();
        settings.is_app_elsewhere = self.case.suite.app.is_elsewhere;
        let inputs = spec.skill.inputs.iter().filter(|input| !input.secret).map(|input| input.name.as_str());
        settings.given = inputs.chain(spec.skill.read_names()).map(str::to_owned).collect();
        let fresh = self.values.iter().filter(|(_, value)| value.contains(&self.values[UNIQUE]));
        settings.fresh = fresh.map(|(name, _)| name.clone()).collect();
        settings
    }

    /// An action may have set a timer that has yet to write, as an autosave does. That is waited for only where it could
    /// change the verdict: if a check says that nothing happened, or is broken.
    pub(super) fn read_truth(
        &self,
        mut before: Before<'_>,
        computer: &mut Computer,
        app: &ReadyApp,
        values: &Values,
    ) -> Result<After, Trouble> {
        let spec = &self.case.spec;
        let replayer = app.replayer(spec.replayed(), values, spec.timeout);
        let let_timers_run = |computer: &mut Computer| match replayer.let_timers_run(computer) {
            waited if self.case.agent.is_some() => Ok(unless_page_is_gone(waited)?.unwrap_or(false)),
            waited => waited,
        };
        let is_red_anyway = spec.expect == Expect::Success && self.result.failure.is_some();
        if is_red_anyway {
            return before.after(computer.machine.as_mut(), values);
        }
        if before.denies_something() {
            let_timers_run(computer)?;
            return before.after(computer.machine.as_mut(), values);
        }
        let after = before.after(computer.machine.as_mut(), values)?;
        if after.findings.iter().any(|finding| !finding.held) && let_timers_run(computer)? {
            return before.after(computer.machine.as_mut(), values);
        }
        Ok(after)
    }

    pub(super) fn judge(&mut self, checks: &[Check], after: After, decoy_touched: bool) {
        let spec = &self.case.spec;
        let other_explanation = self.other_explanation();
        let result = &mut self.result;
        let must_change = spec.expect == Expect::Success && result.failure.is_none() && !spec.read_only;
        let novelty = must_change.then_some(after.novelty);
        result.truth = verdict::truth(&after.findings, novelty);
        result.checks = after.findings;

        let judgement = match &result.failure {
            Some(failure) if spec.tests_its_truth() => verdict::judge_fault_that_showed(failure, result.truth),
            failure => verdict::judge(&spec.expect, failure.as_ref(), result.truth),
        };
        result.verdict = judgement.verdict;
        result.mismatch = judgement.mismatch;
        result.message = judgement.message.or(verdict::doubt(&result.checks, novelty).map(Into::into));
        if let Some(other) = other_explanation.filter(|_| result.verdict == Verdict::Passed) {
            result.verdict = Verdict::Failed;
            result.message = Some(format!("expected {}, but it came {other}, which proves nothing", spec.expect));
        }
        if decoy_touched {
            result.verdict = Verdict::Failed;
            result.message = Some("the replay touched a decoy".into());
            self.never_retry = true;
        }
        if result.verdict == Verdict::Failed {
            for (finding, check) in result.checks.iter_mut().zip(checks) {
                finding.place = Some(Box::new(check.span().place()));
            }
        }
    }

    /// What else than the app's behaviour explains a failure that was expected.
    fn other_explanation(&self) -> Option<String> {
        let Expect::Failure { causes, .. } = &self.case.spec.expect else { return None };
        let expects_an_error_page = causes.contains(&Cause::NavigationFailed);
        if expects_an_error_page {
            return None;
        }
        verdict::other_explanation(self.result.failure.as_ref()?.cause, self.last_answer)
    }

    /// A case whose own stub was not asked for has not tested what it was written for. Generated drift may stop it ahead
    /// of the request.
    pub(super) fn require_stubs_asked_for(&mut self, uses: &[StubUse]) -> Result<(), Trouble> {
        let spec = &self.case.spec;
        let mut own = spec.stubs[..spec.own_stubs].iter().zip(uses);
        let Some((stub, used)) = own.find(|(_, used)| used.count == 0) else { return Ok(()) };
        let why = format!("nothing asked for the stub `{}` at {}", used.request, stub.span.place());
        if spec.expect == Expect::Caught && self.result.failure.is_some() {
            return Ok(());
        }
        if !self.result.is_red() {
            return Err(Trouble::Failed(why));
        }
        self.result.message =
            Some(format!("{why}\n{}", self.result.message.clone().unwrap_or_else(|| explain::headline(&self.result))));
        self.result.verdict = Verdict::Error;
        Ok(())
    }

    /// A case that was kept from another app has not shown what it would have done there.
    pub(super) fn tell_of_fence(&mut self, page: &mut dyn Page) {
        if !self.context.settings.is_fenced || !self.case.spec.uses_page() {
            return;
        }
        let held = page.wire().map(|wire| wire.held_outside()).unwrap_or_default();
        let Some(request) = held.last().filter(|_| self.result.is_red()) else { return };
        let address = request.address();
        self.add_to_message(&format!(
            "{} {address} was held back: it goes to an app that the suite does not start, which needs --allow-live",
            request.method
        ));
    }

    /// A command that was not found, could not start or timed out has tested nothing, so it is no expected failure.
    /// Nor is a request that got no answer.
    pub(super) fn require_a_real_failure(&self) -> Result<(), Trouble> {
        let spec = &self.case.spec;
        let Some(failure) = &self.result.failure else { return Ok(()) };
        let would_pass = spec.expect == Expect::Caught || spec.expect.covers(failure);
        let Some(number) = failure.number().filter(|_| would_pass) else { return Ok(()) };
        let what = match self.detail.reason {
            Some(Reason::Command(why)) => format!("the command of step {number} {why}"),
            Some(Reason::NoAnswer) => format!("the request of step {number} got no answer"),
            _ => return Ok(()),
        };
        Err(Trouble::Failed(format!("{what}, and that satisfies no `expect`\n{}", failure.message)))
    }

    /// Where nothing listens at the suite's `url`, whatever went wrong says nothing about the app.
    pub(super) fn require_a_listening_app(&self, machine: &mut dyn Machine, app: &ReadyApp) -> Result<(), Trouble> {
        let result = &self.result;
        let Some(url) = &self.case.suite.app.url else { return Ok(()) };
        let loaded_a_page = result.steps.iter().any(|step| step.status == Status::Ok && step.action == "goto");
        let failed_to_load = result.failure.as_ref().is_some_and(|failure| failure.cause == Cause::NavigationFailed);
        let open_only_to_the_browser = !app.was_reachable && loaded_a_page && !failed_to_load;
        if verdict::is_plain_success(result) || open_only_to_the_browser || machine.listens(url)? {
            return Ok(());
        }
        Err(Trouble::Failed(format!("nothing listens at the app's url, {url}\nstart the app, or correct the address")))
    }
}
