//! The tools of a demonstration.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teachreplay_engine::Cancel;
use teachreplay_engine::model::{Skill, is_id};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::shell::quote;
use teachreplay_teach::AskedStep;

use super::tools::Nothing;
use super::{Call, Reply, State, cancellable, page};
use crate::Settings;
use crate::teach::files::{Written, write_files};
use crate::teach::told::rehearsal_in_words;
use crate::teach::{Assignment, Teaching};

/// How often the teacher's browser is listened to between calls.
const LISTEN_EVERY: Duration = Duration::from_millis(15);

#[derive(Default)]
pub(super) struct TeachState {
    /// With the flag that ends its computer's waits.
    open: Option<(Teaching, Cancel)>,
    /// The id of the last demonstration.
    last: Option<String>,
    /// The secrets that it met, by the names of their inputs.
    met: Vec<(String, String)>,
    /// Where its skill has failed the rehearsal.
    failure: Option<String>,
}

impl TeachState {
    /// What was recorded is on disk already.
    pub fn close(&mut self) {
        self.open = None;
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    /// What the task is called; it becomes the skill's id.
    name: String,
    /// The first page.
    url: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Shell {
    /// A line for a POSIX shell.
    command: String,
    /// The folder to run it in; the work folder unless given.
    cwd: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Compile {
    /// The name that teach_start was given; the last demonstration unless given.
    name: Option<String>,
}

/// The id for a name from a client, which can be no path.
pub(super) fn id_of(name: &str) -> Result<String, String> {
    let id = name.trim().to_lowercase().replace([' ', '_'], "-");
    if is_id(&id) {
        Ok(id)
    } else {
        Err(format!("{name:?} cannot name a skill; use letters, digits, spaces and hyphens"))
    }
}

fn secrets_of(call: &Call, teaching: &Teaching) -> Secrets {
    Secrets::new(
        teaching.secrets().into_iter().map(|(_, value)| value).chain(call.state.secrets.lock().values().cloned()),
    )
}

fn in_lesson(call: &Call, work: impl FnOnce(&mut Teaching) -> Reply) -> Reply {
    let mut state = call.state.lesson.lock();
    let (teaching, computer) = state.open.as_mut().ok_or("nothing is being recorded; call teach_start first")?;
    let reply = cancellable(call, computer, || work(teaching));
    // A computer that was interrupted is in no state to go on; what was recorded is on disk.
    if computer.is_cancelled() {
        state.close();
    }
    reply
}

fn keep_listening(state: &Arc<State>) {
    let state = Arc::downgrade(state);
    let listen = move || {
        state.upgrade().is_some_and(|state| {
            state.lesson.lock().open.as_mut().is_some_and(|(it, _)| it.listen(Duration::ZERO) == Ok(true))
        })
    };
    std::thread::spawn(move || {
        while listen() {
            std::thread::sleep(LISTEN_EVERY);
        }
    });
}

pub(super) fn start(call: &Call, Start { name, url }: Start) -> Reply {
    let config = &call.state.config;
    let id = id_of(&name)?;
    page::web_only(&url)?;
    let mut state = call.state.lesson.lock();
    if state.open.is_some() {
        return Err("a demonstration is being recorded already; call teach_stop first".into());
    }
    let computer = Cancel::default();
    let mut assignment = Assignment::new(&id, &url, &config.folder);
    assignment.settings = Settings { headed: config.attended, cancel: computer.clone(), ..config.settings.clone() };
    assignment.suite = config.suite.clone();
    assignment.profile = config.profile.clone();
    assignment.watch = config.watch.clone();
    let mut teaching = cancellable(call, &computer, || assignment.begin()).map_err(|reason| reason.to_string())?;
    let secrets = secrets_of(call, &teaching);
    let elements = page::elements(teaching.page(), &secrets);
    *state = TeachState { open: Some((teaching, computer)), last: Some(id.clone()), ..TeachState::default() };
    keep_listening(&call.state);
    Ok((
        format!("Recording {id}. The page has:\n{}", elements.join("\n")),
        json!({ "skillId": id, "recording": true, "elements": elements }),
    ))
}

pub(super) fn step(call: &Call, asked: AskedStep) -> Reply {
    let (step, skill) = page::confined(call, asked)?.read()?;
    in_lesson(call, |teaching| {
        let text_before = page::text_of(teaching.page());
        let ending = teaching.replay(step, &skill);
        let secrets = secrets_of(call, teaching);
        page::after_step(ending, teaching.page(), &text_before, &secrets).map_err(|trouble| trouble.to_string())
    })
}

pub(super) fn shell(call: &Call, Shell { command, cwd }: Shell) -> Reply {
    if !call.state.config.allow_shell {
        return Err(
            "teach_shell runs any command, so it is off; the operator turns it on with `teachreplay mcp --allow-shell`"
                .into(),
        );
    }
    let command = match cwd {
        Some(folder) if !folder.is_empty() => format!("cd {} || exit; {command}", quote(&folder)),
        _ => command,
    };
    in_lesson(call, |teaching| {
        let output = teaching.shell(&command).map_err(|trouble| trouble.to_string())?;
        let printed = secrets_of(call, teaching).redact(&output.tail());
        Ok((
            format!("The command {}.\n{printed}", output.ending()),
            json!({ "exitCode": output.exit, "output": printed }),
        ))
    })
}

pub(super) fn stop(call: &Call, _: Nothing) -> Reply {
    let mut state = call.state.lesson.lock();
    let (mut teaching, _) = state.open.take().ok_or("nothing is being recorded; call teach_start first")?;
    let file = teaching.finish().map_err(|trouble| trouble.to_string())?.to_owned();
    state.met = teaching.secrets();
    let rehearsed = teaching.rehearse(&call.cancel).map_err(|trouble| trouble.to_string())?;
    let steps: Vec<String> = teaching.trajectory().steps.iter().map(ToString::to_string).collect();
    let mut warnings = teaching.warnings();
    let failure = rehearsed.as_ref().and_then(|rehearsed| rehearsed.failure.as_ref());
    state.failure = failure.map(|failure| format!("the skill fails its rehearsal at {failure}"));
    warnings.extend(state.failure.clone());
    let told = rehearsed.as_ref().map(rehearsal_in_words).unwrap_or_default();
    let text = format!("Recorded:\n{}\n{told}Next: teach_compile.", [&steps[..], &warnings].concat().join("\n"));
    let mut data = json!({ "skillId": state.last, "trajectory": file, "steps": steps, "warnings": warnings });
    if let Some(rehearsed) = &rehearsed {
        data["rehearsal"] = json!({ "held": rehearsed.held, "steps": rehearsed.steps, "failure": rehearsed.failure });
    }
    Ok((text, data))
}

pub(super) fn compile(call: &Call, Compile { name }: Compile) -> Reply {
    let state = call.state.lesson.lock();
    let folder = &call.state.config.folder;
    if state.open.is_some() {
        return Err("the demonstration is still being recorded; call teach_stop first".into());
    }
    let id = name
        .as_deref()
        .map(id_of)
        .transpose()?
        .or_else(|| state.last.clone())
        .ok_or("nothing was recorded; call teach_start first")?;
    let trajectory = super::suites::inside(call, &format!("{id}.trajectory.json"))?;
    let Written { taught, compiled, .. } = write_files(&trajectory, folder).map_err(|error| error.to_string())?;
    if !compiled.todos.is_empty() {
        return Err(format!(
            "the skill was written, but does not load until these are done:\n{}",
            compiled.todos.join("\n")
        ));
    }
    let skill = Skill::load(&taught.skill).map_err(|error| error.to_string())?;
    // What was typed during this demonstration serves its replays for as long as the server lives.
    if state.last.as_ref() == Some(&id) {
        for (name, value) in &state.met {
            if let Some(variable) = skill.input(name).and_then(|input| input.env.clone()) {
                call.state.secrets.lock().insert(variable, value.clone());
            }
        }
    }
    if let Some(failure) = state.failure.as_ref().filter(|_| state.last.as_ref() == Some(&id)) {
        return Err(format!("the files were written, but {failure}"));
    }
    let (text, mut data) = super::suites::describe(&skill);
    data["truthChecks"] = taught.checks.into();
    Ok((format!("Compiled {text}\nTruth checks: {}", taught.checks), data))
}
