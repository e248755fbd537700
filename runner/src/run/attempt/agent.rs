//! The middle of an attempt in which an agent takes the place of the skill.

use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::{Guest, Host, Status, StepRecord, Stop, unless_page_is_gone};
use teachreplay_engine::{Computer, Machine, Trouble, Values};
use teachreplay_ground_truth::{After, Before, Check, Novelty, Settings};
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
struct Visitor<'a, 't> {
    agent: &'a dyn Agent,
    brief: Brief,
    surroundings: Surroundings<'a>,
    truth: &'a mut Readings<'t>,
    /// Whether the first page has done the task by itself, so that the agent was not asked.
    is_done_already: bool,
    turn: Option<Box<dyn Turn>>,
    account: Option<Account>,
}

/// The checks that judge an agent, each with what it found before.
struct Readings<'a> {
    success: Before<'a>,
    /// They break once a source of those has changed.
    sources: Before<'a>,
    /// The case's own, where it expects a failure.
    failure: Before<'a>,
}

impl Readings<'_> {
    /// What loading the first page has changed is not the agent's doing. Says whether that has done the whole task.
    fn allow_for_first_page(&mut self, machine: &mut dyn Machine, values: &Values) -> Result<bool, Trouble> {
        if all_hold(&self.sources.after(machine, values)?) {
            return Ok(false);
        }
        self.sources = self.sources.read_anew(machine, values)?;
        let success = self.success.after(machine, values)?;
        Ok(all_hold(&success) && success.novelty == Novelty::New)
    }
}

fn all_hold(after: &After) -> bool {
    after.findings.iter().all(|finding| finding.held)
}

impl Guest for Visitor<'_, '_> {
    fn begin(&mut self, address: &str, computer: &mut Computer) -> Result<(), Trouble> {
        self.is_done_already = self.truth.allow_for_first_page(computer.machine.as_mut(), self.surroundings.values)?;
        if !self.is_done_already {
            self.turn = Some(self.agent.begin(Brief { cdp: address.into(), ..self.brief.clone() }, &self.surroundings));
        }
        Ok(())
    }

    fn is_at_work(&mut self, host: &mut Host<'_>) -> Result<bool, Trouble> {
        let Some(turn) = &mut self.turn else { return Ok(false) };
        self.account = turn.poll(host)?;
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
        let has_own_session = self.case.spec.has_setup_in_browser();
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
        let mut truth = Readings {
            success: read_before(&of_success)?,
            sources: read_before(&of_sources)?,
            failure: read_before(&of_failure)?,
        };

        let Some(account) = self.let_work(agent, computer, app, &mut truth)? else { return Ok(()) };

        let Readings { success, mut sources, mut failure } = truth;
        let mut success = self.read_truth(success, computer, app, &self.values)?;
        let sources = sources.after(computer.machine.as_mut(), &self.values)?;
        let failure = failure.after(computer.machine.as_mut(), &self.values)?;
        self.tracer.note_truth_before(std::mem::take(&mut success.findings_before));
        self.judge_agent(&account, &of_success, success, &[sources.findings, failure.findings].concat());
        self.require_a_listening_app(computer.machine.as_mut(), app)?;

        self.note_page_errors(&unless_page_is_gone(computer.page.inspecting().page_errors())?.unwrap_or_default());
        let requests = computer.page.wire().and_then(|wire| wire.requests_from(0).ok());
        self.agents_requests = requests.map(|all| all.into_iter().map(|it| (it.method, it.url)).collect());
        self.tracer.note_agent_output(account.output_for_trace(&self.detail.secrets));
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
                all_hold(&before.after(machine, &self.values)?)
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
        truth: &mut Readings<'_>,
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
        let mut visitor =
            Visitor { agent, brief, surroundings, truth, is_done_already: false, turn: None, account: None };

        self.tracer = Tracer::begin(computer.page.as_mut(), self.case, self.context);
        self.result.replay = Replay::Error;
        let visit = match plan.hand_over(computer, &mut visitor) {
            Ok(visit) => visit,
            Err(Stop::Trouble(trouble)) => return Err(trouble),
            Err(Stop::Failed(failure)) if spec.expect.covers(&failure) => {
                self.skip("it expects that its first page does not load");
                return Ok(None);
            }
            Err(Stop::Failed(failure)) => {
                return Err(Trouble::Failed(format!("the agent got no page: {}", failure.message)));
            }
        };
        if visitor.is_done_already {
            self.skip("loading its first page does the task");
            return Ok(None);
        }
        let account = visitor.account.take().ok_or(Trouble::Interrupted)?;
        let has_claimed = account.ending == Ending::Claimed;
        self.result.replay = if has_claimed { Replay::Succeeded } else { Replay::Failed };
        self.result.stubs = visit.stubs.into_iter().filter(|stub| stub.count > 0).collect();
        self.result.steps = visit.steps;
        self.result.steps.push(StepRecord {
            action: AGENT_STEP.into(),
            subject: format!("{} {}", agent.name(), account.ending_in_words),
            status: if has_claimed { Status::Ok } else { Status::Failed },
            output: Some(account.tail(&self.detail.secrets)).filter(|tail| !tail.is_empty()),
            duration_ms: milliseconds(account.took),
            ..StepRecord::default()
        });
        self.result.has_missed_drift = !visit.has_met_drift;
        Ok(Some(account))
    }

    fn skip(&mut self, reason: &str) {
        self.result.replay = Replay::NotRun;
        self.result.message = Some(reason.into());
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
        // Checks that held before say more of the suite than of the agent.
        let why = verdict::doubt(&result.checks, Some(success.novelty)).unwrap_or(objection);
        result.message = Some(format!("{outcome}: {why}"));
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
