//! `teachreplay debug`: goes through one case step by step, as a person says.
//!
//! The case runs as any other does. The debugger is its witness, and holds its replay up at each pause.

mod command;
mod prompt;
mod reload;
mod stop;

use std::sync::{Arc, Mutex, PoisonError};

use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Pause, ReplayHooks, Resume};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Cancel, Diagnostic};
use teachreplay_reports::CaseResult;

use crate::run::WarmWorker;
use crate::run::witness::{AtPause, Witness};
use crate::{Case, Overrides, Settings};
use prompt::Prompt;
use stop::Stopped;

/// What came of a case that was gone through.
pub(crate) struct Debugged {
    pub result: CaseResult,
    /// Whether the person left it ahead of a step that had not failed.
    pub was_left: bool,
    /// Whether steps were tried, left out, done twice or read again, so that the verdict is not the skill's own.
    pub was_helped: bool,
}

struct Debugger {
    case: Case,
    overrides: Overrides,
    /// What is replayed, which `reload` replaces.
    skill: Arc<Skill>,
    prompt: Prompt,
    cancel: Cancel,
    /// Whether a person can see the page.
    is_shown: bool,
    running: Running,
    /// Those of the steps that were tried or read again.
    secrets: Secrets,
    /// How many of the steps that ran have been printed.
    printed: usize,
    /// Whether the next pause only follows a `reload`, so that its failure has been told.
    has_reloaded: bool,
    was_left: bool,
    was_helped: bool,
}

/// How far the replay goes before it waits again. A failure and the end always stop it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Running {
    OneStep,
    /// Up to the step at this position.
    Until(usize),
    ToTheEnd,
}

/// Runs `case`, and reads commands from standard input. `overrides` are those that it was loaded with.
pub(crate) fn debug(
    case: &Case,
    overrides: &Overrides,
    settings: &Settings,
    is_shown: bool,
) -> Result<Debugged, Diagnostic> {
    let debugger = Arc::new(Mutex::new(Debugger {
        case: case.clone(),
        overrides: overrides.clone(),
        skill: Arc::new(case.spec.replayed().clone()),
        prompt: Prompt::new(),
        cancel: settings.cancel.clone(),
        is_shown,
        running: Running::OneStep,
        secrets: Secrets::default(),
        printed: 0,
        has_reloaded: false,
        was_left: false,
        was_helped: false,
    }));
    let shared = debugger.clone();
    let witness = Arc::new(move |_: &Case| Box::new(Following(shared.clone())) as Box<dyn Witness>);
    let (mut result, _detail) =
        WarmWorker::default().run(case, &Settings { witness: Some(witness), ..settings.clone() })?;
    let debugger = debugger.lock().unwrap_or_else(PoisonError::into_inner);
    debugger.secrets.redact_all(&mut result.steps, &["status", "action"]).ok();
    debugger.secrets.redact_all(&mut result.failure, &["cause", "file"]).ok();
    Ok(Debugged { result, was_left: debugger.was_left, was_helped: debugger.was_helped })
}

struct Following(Arc<Mutex<Debugger>>);

impl ReplayHooks for Following {}

impl Witness for Following {
    fn at_pause(&mut self, pause: &mut Pause<'_>, around: &mut AtPause<'_, '_>) -> Option<Resume<&'static Skill>> {
        let mut debugger = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Some(Stopped { debugger: &mut debugger, pause, around }.attend())
    }
}
