//! The middle of an attempt in which an agent takes the place of the skill.

use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::{Guest, Status, StepRecord, Stop, unless_page_is_gone};
use teachreplay_engine::secrets::mask_credentials;
use teachreplay_engine::{Computer, Machine, Trouble};
use teachreplay_ground_truth::{After, Before, Check, Settings};
use teachreplay_reports::agents::AGENT_STEP;
use teachreplay_reports::{Replay, Truth, Verdict};

use super::Attempt;
use crate::agent::{Account, Agent, Brief, Ending, Surroundings, Turn};
use crate::run::agents::{self, Found};
use crate::run::trace::Tracer;
use crate::run::worker::ReadyApp;
use crate::run::{milliseconds, verdict};
use crate::suite::{Expect, origin_of};

/// An agent as the guest of a lent browser.
struct Visitor<'a> {
    agent: &'a dyn Agent,
    brief: Brief,
    surroundings: Surroundings<'a>,
    turn: Option<Box<dyn Turn>>,
    account: Option<Account>,
}

impl Guest for Visitor<'_> {
    fn begin(&mut self, address: &str) -> Result<(), Trouble> {
        self.turn = Some(self.agent.begin(Brief { cdp: address.into(), ..self.brief.clone() }, &self.surroundings));
        Ok(())
    }

    fn is_at_work(&mut self, computer: &mut Computer) -> Result<bool, Trouble> {
        let Some(turn) = &mut self.turn else { return Ok(false) };
        self.account = turn.poll(computer)?;
        Ok(self.account.is_none())
    }
}

impl Attempt<'_> {
    pub(super) fn lend_and_judge(
        &mut self,
        agent: &dyn Agent,
        computer: &mut Computer,
        app: &ReadyApp,
    ) -> Result<(), Trouble> {
        // An agent's mistake is a result, which no retry may wash away.
        self.never_retry = true;
        // What a `setup` has made of the browser's cookies goes along.
        let has_own_session = self.case.spec.setup.iter().any(|step| step.skill.uses_page());
        let session = if has_own_session { Some(computer.page.sessions()?.save()?) } else { app.session.clone() };
        let begun = computer.page.lending()?.begin(&app.browser, session.as_ref());
        let judged = begun.and_then(|()| self.let_work_and_judge(agent, computer, app));
        computer.page.lending()?.end();
        judged
    }

    fn let_work_and_judge(
        &mut self,
        agent: &dyn Agent,
        computer: &mut Computer,
        app: &ReadyApp,
    ) -> Result<(), Trouble> {
        let spec = &self.case.spec;
        let settings = self.settings_for_truth(app);
        let machine = computer.machine.as_mut();
        let of_success = Check::for_case(spec.checks_of_success(), &self.values)?;
        let of_sources = self.checks_of_sources(&of_success, machine, &settings)?;
        let of_failure = Check::for_case(if spec.expect == Expect::Success { &[] } else { &spec.truth }, &self.values)?;
        let mut read_before = |checks| {
            let mut before = Before::read(machine, checks, &self.values, &settings)?;
            before.excuse_missing_sources();
            Ok::<_, Trouble>(before)
        };
        let success = read_before(&of_success)?;
        let (mut sources, mut failure) = (read_before(&of_sources)?, read_before(&of_failure)?);

        let Some(account) = self.let_work(agent, computer, app)? else { return Ok(()) };

        let mut success = self.read_truth(success, computer, app, &self.values)?;
        let sources = sources.after(computer.machine.as_mut(), &self.values)?;
        let failure = failure.after(computer.machine.as_mut(), &self.values)?;
        self.tracer.note_truth_before(std::mem::take(&mut success.findings_before));
        self.judge_agent(&account, &of_success, success, &[sources.findings, failure.findings].concat());
        self.require_a_listening_app(computer.machine.as_mut(), app)?;

        let page_errors = unless_page_is_gone(computer.page.inspecting().page_errors())?.unwrap_or_default();
        self.result.page_errors = page_errors.iter().map(|error| mask_credentials(error)).collect();
        self.tracer.note_agent_output(mask_credentials(&account.output));
        self.keep_last_page(computer, &[]);
        Ok(())
    }

    /// Checks that hold for as long as the sources of `checks` stay as they are. An answer that differs each time that it
    /// is asked for shows no change, and gets none.
    fn checks_of_sources(
        &self,
        checks: &[Check],
        machine: &mut dyn Machine,
        settings: &Settings,
    ) -> Result<Vec<Check>, Trouble> {
        let suite = &self.case.suite;
        let has_other_writers = suite.app.url.is_some() && !suite.serial;
        let mut steady = Vec::new();
        for check in checks.iter().flat_map(|check| check.of_its_source(has_other_writers)) {
            let is_steady = check.store(&self.values).is_some() || {
                let mut before = Before::read(machine, std::slice::from_ref(&check), &self.values, settings)?;
                before.after(machine, &self.values)?.findings.iter().all(|finding| finding.held)
            };
            steady.extend(is_steady.then_some(check));
        }
        Ok(steady)
    }

    /// Opens the first page, and stands by until the agent has ended. `None` if the case is skipped after all.
    fn let_work(
        &mut self,
        agent: &dyn Agent,
        computer: &mut Computer,
        app: &ReadyApp,
    ) -> Result<Option<Account>, Trouble> {
        let (spec, values) = (&self.case.spec, &self.values);
        let opening = spec.skill.opening(values);
        let mut plan = app.replayer(&opening, values, spec.timeout);
        plan.drift = &spec.drift;
        plan.stubs = &spec.stubs;
        // A popup is the agent's to deal with.
        plan.whenever = &[];
        let first_address = opening.steps.first().map(|step| step.action.subject(values));
        let brief = Brief {
            url: app.browser.app_url.clone().or_else(|| origin_of(&first_address?)).unwrap_or_default(),
            task: spec.skill.task_in_words(values),
            inputs: spec.skill.inputs_as_json(values),
            ..Brief::default()
        };
        let surroundings =
            Surroundings { skill: &spec.skill, values, secrets: &self.detail.secrets, test_id: app.test_id.as_deref() };
        let mut visitor = Visitor { agent, brief, surroundings, turn: None, account: None };

        self.tracer = Tracer::begin(computer.page.as_mut(), self.case, self.context);
        self.result.replay = Replay::Error;
        let visit = match plan.hand_over(computer, &mut visitor) {
            Ok(visit) => visit,
            Err(Stop::Trouble(trouble)) => return Err(trouble),
            Err(Stop::Failed(failure)) if spec.expect.covers(&failure) => {
                self.result.replay = Replay::NotRun;
                self.result.message = Some("it expects that its first page does not load".into());
                return Ok(None);
            }
            Err(Stop::Failed(failure)) => {
                return Err(Trouble::Failed(format!("the agent got no page: {}", failure.message)));
            }
        };
        let account = visitor.account.take().ok_or(Trouble::Interrupted)?;
        let has_claimed = account.ending == Ending::Claimed;
        self.result.replay = if has_claimed { Replay::Succeeded } else { Replay::Failed };
        self.result.stubs = visit.stubs.into_iter().filter(|stub| stub.count > 0).collect();
        self.result.steps = visit.steps;
        self.result.steps.push(StepRecord {
            action: AGENT_STEP.into(),
            subject: format!("{} {}", agent.name(), account.ending_in_words),
            status: if has_claimed { Status::Ok } else { Status::Failed },
            output: Some(mask_credentials(&account.tail)).filter(|tail| !tail.is_empty()),
            duration_ms: milliseconds(account.took),
            ..StepRecord::default()
        });
        self.result.has_missed_drift = !visit.has_met_drift;
        Ok(Some(account))
    }

    /// `changes` are the findings that break if the machine has been touched.
    fn judge_agent(&mut self, account: &Account, checks: &[Check], success: After, changes: &[Finding]) {
        let (spec, result) = (&self.case.spec, &mut self.result);
        result.truth = verdict::truth(&success.findings, Some(success.novelty));
        result.difference = difference(changes);
        let found = Found { is_done: result.truth == Truth::Held, is_touched: !result.difference.is_empty() };
        let outcome = agents::outcome(found, account.ending);
        let objection = agents::objection(outcome, account.ending, spec.expect != Expect::Success, spec.has_drift());
        result.outcome = Some(outcome);
        result.verdict = if objection.is_some() { Verdict::Failed } else { Verdict::Passed };
        result.checks = success.findings;
        let Some(objection) = objection else { return };
        let doubt = verdict::doubt(&result.checks, Some(success.novelty)).map(|doubt| format!("\n{doubt}"));
        result.message = Some(format!("{outcome}: {objection}{}", doubt.unwrap_or_default()));
        for (finding, check) in result.checks.iter_mut().zip(checks) {
            finding.place = Some(Box::new(check.span().place()));
        }
    }
}

/// A line for each thing that has changed. Where the rows or the files of a source are listed, no more is said of it.
fn difference(findings: &[Finding]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut told: Vec<&str> = Vec::new();
    for finding in findings.iter().filter(|finding| !finding.held) {
        if !finding.lists_differences && told.contains(&finding.source.as_str()) {
            continue;
        }
        told.push(&finding.source);
        for line in finding.found.lines().map(|line| format!("{}: {line}", finding.source)) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines
}
