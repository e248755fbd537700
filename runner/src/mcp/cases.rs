//! The tools by which the client itself is the agent of a case.
//!
//! The case runs on a thread of its own, as any other does. Its agent is [`Client`], which passes on what the tools ask.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Instant;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teachreplay_engine::computer::Output;
use teachreplay_engine::replay::{Host, Replayer, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Cancel, Computer, Template, Trouble, Values};
use teachreplay_reports::{CaseResult, Verdict, explain};
use teachreplay_teach::{AskedStep, let_settle};

use super::{Call, Reply, page, suites};
use crate::agent::{Account, Agent, Brief, Ending, Surroundings, Turn};
use crate::run::RunPlan;
use crate::{Case, Settings};

const NOT_BEGUN: &str = "no case has begun; call case_begin first";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Begin {
    /// The suite's file name in the folder; `.suite.toml` may be left out.
    suite: String,
    /// The case's id, or its name. It may be left out where the suite has only one.
    case: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Judge {
    /// Whether you claim that the task is done.
    done: bool,
}

enum Asked {
    Step(Box<AskedStep>),
    End(Ending),
}

/// A case that the client is at work on. Dropping it ends that case, with its browser and its app.
pub(super) struct OpenCase {
    asked: mpsc::Sender<Asked>,
    replies: mpsc::Receiver<Reply>,
    thread: Option<JoinHandle<Result<CaseResult, String>>>,
    cancel: Cancel,
}

impl OpenCase {
    /// The next reply, or else why the case has ended.
    fn reply(&mut self, call: &Call) -> Result<Reply, String> {
        if let Ok(reply) = super::cancellable(call, &self.cancel, || self.replies.recv()) {
            return Ok(reply);
        }
        let result = self.result(call)?;
        Err(result.message.unwrap_or_else(|| "the case has ended".into()))
    }

    fn result(&mut self, call: &Call) -> Result<CaseResult, String> {
        let thread = self.thread.take().ok_or(NOT_BEGUN)?;
        super::cancellable(call, &self.cancel, || thread.join()).unwrap_or_else(|_| Err("the case broke down".into()))
    }
}

impl Drop for OpenCase {
    fn drop(&mut self) {
        self.cancel.cancel();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

#[derive(Debug)]
struct Client {
    /// Taken by its one turn.
    line: Mutex<Option<Line>>,
    /// Whether it is told the browser's DevTools address, by which it could read any file of the computer.
    is_trusted: bool,
}

#[derive(Debug)]
struct Line {
    asked: mpsc::Receiver<Asked>,
    replies: mpsc::Sender<Reply>,
}

struct ClientTurn {
    line: Option<Line>,
    brief: Brief,
    /// The values of the secret inputs, which the client knows only by their references.
    secret_values: Values,
    secrets: Secrets,
    test_id: Option<String>,
    /// What is told once the drift is in force again.
    due: Option<Due>,
    steps: Vec<String>,
    began: Instant,
}

enum Due {
    Brief,
    Step { ending: Result<(), Stop>, text_before: Vec<String> },
}

impl Agent for Client {
    fn name(&self) -> &str {
        "mcp"
    }

    fn begin(&self, mut brief: Brief, case: &Surroundings<'_>) -> Box<dyn Turn> {
        let (mut shown, mut secret_values) = (case.values.clone(), Values::new());
        for name in case.skill.inputs.iter().filter(|input| input.secret).map(|input| &input.name) {
            secret_values
                .extend(shown.insert(name.clone(), format!("{{{{{name}}}}}")).map(|value| (name.clone(), value)));
        }
        brief.task = case.secrets.redact(&case.skill.task_in_words(&shown));
        brief.inputs = case.skill.inputs_as_json(&shown);
        if !self.is_trusted {
            brief.cdp.clear();
        }
        Box::new(ClientTurn {
            line: self.line.lock().take(),
            brief,
            secret_values,
            secrets: case.secrets.clone(),
            test_id: case.test_id.map(Into::into),
            due: Some(Due::Brief),
            steps: Vec::new(),
            began: Instant::now(),
        })
    }
}

impl ClientTurn {
    fn tell(&self, due: Due, computer: &mut Computer) -> Reply {
        let page = computer.page.as_mut();
        if let Due::Step { ending, text_before } = due {
            let told = page::after_step(ending, page, &text_before, &self.secrets);
            return told.map_err(|trouble| self.secrets.redact(&trouble.to_string()));
        }
        let Brief { cdp, url, task, inputs } = &self.brief;
        let (shown, elements) =
            (page::after_step(Ok(()), page, &[], &self.secrets), page::elements(page, &self.secrets));
        let text = shown.map(|(_, data)| data["appeared"].clone()).unwrap_or_default();
        let mut data = json!({ "task": task, "inputs": inputs, "url": url, "text": text, "elements": elements });
        if !cdp.is_empty() {
            data["cdp"] = json!(cdp);
        }
        self.secrets.redact_all(&mut data, &[]).map_err(|error| error.to_string())?;
        Ok((
            format!(
                "The task: {task}\nWork with case_step, and end with case_judge. The page has:\n{}",
                elements.join("\n")
            ),
            data,
        ))
    }

    /// The error is a step that does not load.
    fn perform(&mut self, mut asked: AskedStep, host: &mut Host<'_>) -> Result<Due, String> {
        if let Some(value) = &mut asked.value {
            *value = Template::fill_in(value, &self.secret_values);
        }
        let (step, skill) = asked.read().map_err(|why| self.secrets.redact(&why))?;
        self.steps.push(step.to_string());
        let text_before = page::text_of(host.computer.page.as_mut());
        let app_url = Some(self.brief.url.as_str()).filter(|url| !url.is_empty());
        let no_values = Values::new();
        let ending = Replayer { test_id: self.test_id.as_deref(), ..Replayer::new(&skill, &no_values, app_url) }
            .replay_for_guest(host);
        Ok(Due::Step { ending: let_settle(host.computer).map_err(Stop::from).and(ending), text_before })
    }

    fn account(&self, ending: Ending) -> Account {
        let ending_in_words = if ending == Ending::Claimed { "said that it was done" } else { "gave up" }.into();
        let output = Output { stdout: self.steps.join("\n").into(), ..Output::default() };
        Account { ending, ending_in_words, output, took: self.began.elapsed() }
    }
}

impl Turn for ClientTurn {
    fn poll(&mut self, host: &mut Host<'_>) -> Result<Option<Account>, Trouble> {
        let line = self.line.take().ok_or(Trouble::Interrupted)?;
        if let Some(due) = self.due.take() {
            line.replies.send(self.tell(due, host.computer)).ok();
        }
        match line.asked.try_recv() {
            Ok(Asked::End(ending)) => return Ok(Some(self.account(ending))),
            Ok(Asked::Step(step)) => match self.perform(*step, host) {
                Ok(due) => self.due = Some(due),
                Err(why) => drop(line.replies.send(Err(why))),
            },
            Err(mpsc::TryRecvError::Empty) => {}
            Err(mpsc::TryRecvError::Disconnected) => return Err(Trouble::Interrupted),
        }
        self.line = Some(line);
        Ok(None)
    }
}

/// The one case that `name` means.
fn case_named(cases: Vec<Case>, name: Option<&str>) -> Result<Case, String> {
    let fits = |case: &&Case| name.is_none_or(|name| case.id == name || case.id.ends_with(&format!("::{name}")));
    if let [case] = Vec::from_iter(cases.iter().filter(fits))[..] {
        return Ok(case.clone());
    }
    let possible = cases.iter().filter(|case| case.reason_to_keep_from_agents().is_none()).map(Case::id);
    Err(format!("give `case` as one of these:\n{}", Vec::from_iter(possible.take(suites::MAX_TOLD)).join("\n")))
}

/// While the client is being judged, no other tool may do the task for it.
pub(super) fn require_none_open(call: &Call) -> Result<(), String> {
    match call.state.case.try_lock() {
        Some(open) if open.is_none() => Ok(()),
        _ => Err("a case has begun; call case_judge first".into()),
    }
}

pub(super) fn begin(call: &Call, Begin { suite, case }: Begin) -> Reply {
    require_none_open(call)?;
    let mut open = call.state.case.lock();
    let case = case_named(suites::cases_of(call, &suite)?, case.as_deref())?;
    let ((ask, asked), (reply, replies)) = (mpsc::channel(), mpsc::channel());
    let line = Mutex::new(Some(Line { asked, replies: reply }));
    let client: Arc<dyn Agent> = Arc::new(Client { line, is_trusted: call.state.config.allow_shell });
    let case = case.given_to(&client);
    // The case holds the only other reference, so that the line closes when that has ended.
    drop(client);

    let cancel = Cancel::default();
    let plan = RunPlan::new(Settings { cancel: cancel.clone(), ..suites::settings(call) });
    let out = call.state.config.out.clone();
    let thread = std::thread::spawn(move || Ok(suites::execute(plan, vec![case], &out, |_| {})?.cases.remove(0)));
    let mut begun = OpenCase { asked: ask, replies, thread: Some(thread), cancel };
    let brief = begun.reply(call)?;
    *open = Some(begun);
    brief
}

pub(super) fn step(call: &Call, asked: AskedStep) -> Reply {
    let asked = page::confined(call, asked)?;
    let mut open = call.state.case.lock();
    let case = open.as_mut().ok_or(NOT_BEGUN)?;
    case.asked.send(Asked::Step(Box::new(asked))).ok();
    case.reply(call).inspect_err(|_| *open = None)?
}

pub(super) fn judge(call: &Call, Judge { done }: Judge) -> Reply {
    let mut case = call.state.case.lock().take().ok_or(NOT_BEGUN)?;
    case.asked.send(Asked::End(if done { Ending::Claimed } else { Ending::GaveUp })).ok();
    let result = case.result(call)?;
    let outcome = result.outcome.ok_or_else(|| result.message.clone().unwrap_or_default())?;
    let text = match result.verdict {
        Verdict::Passed => format!("The case passed: {outcome}."),
        _ => format!("The case failed.\n{}", explain::plain(&explain::red_case(&result))),
    };
    let mut data = suites::brief(&result);
    data["outcome"] = json!(outcome);
    data["difference"] = json!(result.difference);
    Ok((text, data))
}
