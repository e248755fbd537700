//! `teachreplay debug`: goes through one case step by step, as a person says.
//!
//! The case runs as any other does. The debugger is its witness, and holds its replay up at each pause.

mod command;
mod prompt;
mod reload;
mod stop;

use std::sync::Arc;

use parking_lot::Mutex;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Pause, ReplayHooks, Resume};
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
    /// What is replayed. After a `reload`, that is the old steps that have run, and then the new ones.
    skill: Skill,
    /// Its file, as that was last read.
    skill_in_file: Skill,
    prompt: Prompt,
    cancel: Cancel,
    /// Whether a person can see the page.
    is_shown: bool,
    running: Running,
    /// Why the page could not be looked at while a line was awaited, once that has been told.
    page_trouble: Option<String>,
    /// How many of the steps that ran have been printed.
    printed: usize,
    /// Whether the skill has been read again since a step last ran.
    has_reloaded: bool,
    was_left: bool,
    was_helped: bool,
}

/// How far the replay goes before it waits again. A failure and the end always stop it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Running {
    OneStep,
    /// Up to the step at `place`. It also stops at `beyond`, in case that step does not come.
    Until {
        place: usize,
        beyond: usize,
    },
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
        skill: case.spec.replayed().clone(),
        skill_in_file: case.spec.replayed().clone(),
        prompt: Prompt::new(),
        cancel: settings.cancel.clone(),
        is_shown,
        running: Running::OneStep,
        page_trouble: None,
        printed: 0,
        has_reloaded: false,
        was_left: false,
        was_helped: false,
    }));
    let shared = debugger.clone();
    let witness = Arc::new(move |_: &Case| Box::new(Following(shared.clone())) as Box<dyn Witness>);
    let (result, _detail) =
        WarmWorker::default().run(case, &Settings { witness: Some(witness), ..settings.clone() })?;
    let debugger = debugger.lock();
    Ok(Debugged { result, was_left: debugger.was_left, was_helped: debugger.was_helped })
}

struct Following(Arc<Mutex<Debugger>>);

impl ReplayHooks for Following {}

impl Witness for Following {
    fn at_pause(&mut self, pause: &mut Pause<'_>, around: &mut AtPause<'_, '_>) -> Option<Resume<&'static Skill>> {
        let mut debugger = self.0.lock();
        Some(Stopped { debugger: &mut debugger, pause, around }.attend())
    }
}
