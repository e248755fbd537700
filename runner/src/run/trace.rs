//! Records the trace of a case, and writes it if the case turns out to need one.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::Ordering;

use teachreplay_engine::Page;
use teachreplay_engine::computer::Handle;
use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::Outcome;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Place, io_reason, write_whole};
use teachreplay_reports::CaseResult;
use teachreplay_reports::trace::{self, CaseTrace};

use super::Context;
use crate::Case;

/// The most traces of a run that did not ask for them. One fault may turn a whole table red.
const MAX_UNASKED: usize = 200;

/// The trace of one attempt at a case.
#[derive(Default)]
pub(super) struct Tracer {
    /// `None` where no trace is wanted.
    trace: Option<Box<CaseTrace>>,
    uses_page: bool,
    /// What the last step worked on.
    last_element: Option<Handle>,
    near_misses: Vec<Handle>,
}

impl Tracer {
    /// Comes just before the replay.
    pub fn begin(page: &mut dyn Page, case: &Case, context: &Context) -> Self {
        let settings = &context.settings;
        let is_asked_for = settings.trace || case.agent.is_some();
        let has_enough = !is_asked_for && context.traces.load(Ordering::Relaxed) >= MAX_UNASKED;
        if context.folder.is_none() || settings.no_trace || has_enough {
            return Self::default();
        }
        let uses_page = case.spec.skill.uses_page() || case.agent.is_some();
        if uses_page && let Some(tracing) = page.tracing() {
            tracing.begin();
        }
        Self { trace: Some(Box::default()), uses_page, ..Self::default() }
    }

    pub fn note_outcome(&mut self, outcome: &Outcome) {
        self.last_element = outcome.last_element;
        self.near_misses.clone_from(&outcome.near_misses);
    }

    pub fn note_agent_output(&mut self, output: String) {
        if let Some(trace) = &mut self.trace {
            trace.agent_output = output;
        }
    }

    pub fn note_truth_before(&mut self, findings: Vec<Option<Finding>>) {
        if let Some(trace) = &mut self.trace {
            trace.truth_before = findings;
        }
    }

    /// Takes from the page what it has recorded. A page that cannot give it changes no verdict.
    pub fn end(&mut self, page: &mut dyn Page, screenshot: Option<&[u8]>) {
        if let Some(trace) = self.trace.as_mut().filter(|_| self.uses_page) {
            trace.page =
                page.tracing().and_then(|it| it.end(self.last_element, &self.near_misses).ok()).unwrap_or_default();
            trace.screenshot = screenshot.map(Into::into);
        }
    }

    /// Writes the trace of an attempt that came to `shown`, which has its secrets masked. `result` is told of the folder.
    /// The error is a warning.
    pub fn write(
        self,
        shown: &CaseResult,
        result: &mut CaseResult,
        case: &Case,
        context: &Context,
        secrets: &Secrets,
    ) -> Result<(), String> {
        let (Some(mut trace), Some(folder)) = (self.trace, &context.folder) else { return Ok(()) };
        if shown.steps.is_empty() {
            return Ok(());
        }
        if case.agent.is_none() {
            context.traces.fetch_add(1, Ordering::Relaxed);
            trace.places = places_of_steps(shown, case);
        }
        let cannot_keep = |error: io::Error| format!("cannot keep the trace of {}: {}", case.id, io_reason(&error));
        let folder = folder.of_case(&case.id).map_err(cannot_keep)?;
        write_whole(&folder.join(trace::FILE), |out| trace.write(shown, secrets, out)).map_err(cannot_keep)?;
        result.evidence.get_or_insert_default().folder = Some(folder.display().to_string());
        Ok(())
    }
}

/// Where each step that has run is written.
fn places_of_steps(result: &CaseResult, case: &Case) -> Vec<Place> {
    let spans: HashMap<&String, _> = case.spec.replayed().steps.iter().map(|step| (&step.number, &step.span)).collect();
    let ran = result.steps.iter().enumerate().map_while(|(index, step)| spans.get(&step.number_at(index)));
    ran.map(|span| span.place().without_long_lead()).collect()
}
