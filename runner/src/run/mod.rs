//! Running cases: who runs what where, and what each comes to.
//!
//! A [`RunPlan`] selects cases and prepares a [`Run`]. Its scheduler (`schedule`) hands them to workers (`worker`),
//! each with a computer of its own. A worker makes attempts at a case (`attempt`), and `verdict` judges each.

mod agents;
mod aim;
mod attempt;
mod browsers;
pub(crate) mod evidence;
mod fingerprints;
mod fleet;
mod hints;
mod live;
pub(crate) mod observer;
mod plan;
mod queue;
mod recovery;
mod repeat;
mod schedule;
mod selection;
mod settings;
mod trace;
mod verdict;
mod warm;
pub(crate) mod witness;
mod worker;

pub(crate) use aim::Aim;
pub(crate) use attempt::Detail;
pub(crate) use fleet::Fleet;
pub(crate) use hints::{Hints, path_word};
pub(crate) use plan::RunPlan;
pub(crate) use selection::{Selection, red_last_time};
pub use settings::Settings;
pub(crate) use warm::WarmWorker;
pub(crate) use worker::{ReadyApp, run_hook, set_up};

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant, SystemTime};

use itertools::Itertools;
use parking_lot::Mutex;
use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::write_whole;
use teachreplay_evolve::Fingerprints;
use teachreplay_reports::{CaseResult, Event, Report};

use crate::output::{REPORT, RunFolder};
use crate::{Case, Computers, Exit};
use schedule::{Message, Scheduler};
use selection::{LeftOut, Shard};

/// Cases, each with its computer found, ready to run.
pub struct Run {
    cases: Vec<Case>,
    shares: Vec<Share>,
    /// How often each case is among them.
    repeat: usize,
    shard: Option<Shard>,
    /// For each of `cases`, its place among those of all shards. Shards are merged back into suite order by it.
    positions: Vec<usize>,
    left_out: LeftOut,
    context: Arc<Context>,
}

/// The part of a run that one fleet does.
struct Share {
    fleet: Arc<Fleet>,
    /// By their indices in the run.
    cases: Vec<usize>,
}

/// What every worker of a run shares.
struct Context {
    settings: Settings,
    folder: Option<RunFolder>,
    /// How many traces have been written.
    traces: AtomicUsize,
    /// The reasons for waiting that have been told.
    told_waits: Mutex<HashSet<String>>,
    /// Where passing cases leave the fingerprints of their targets, for `evolve`.
    fingerprints: Arc<Fingerprints>,
}

impl Context {
    fn new(settings: Settings) -> Self {
        let out = settings.out.as_deref();
        Self {
            folder: out.map(RunFolder::new),
            fingerprints: Arc::new(out.map(Fingerprints::new).unwrap_or_default()),
            traces: 0.into(),
            told_waits: Mutex::default(),
            settings,
        }
    }

    /// Those who follow one attempt at a case.
    fn witnesses_for(&self, case: &Case, computers: &Computers) -> Vec<Box<dyn witness::Witness>> {
        let mut witnesses = Vec::from_iter(self.settings.witness.as_ref().map(|new_witness| new_witness(case)));
        // A mock has nothing to know an element by but its role and name.
        if !computers.is_mock() && self.settings.out.is_some() {
            witnesses.extend(fingerprints::taker_for(case, &self.fingerprints));
        }
        witnesses
    }
}

impl Run {
    /// Finds the computer of each case. Nothing is started yet.
    pub fn new(cases: Vec<Case>, settings: Settings) -> Result<Self, Diagnostic> {
        RunPlan::new(settings).prepare(cases)
    }

    /// Runs every case, telling `on_event` as it goes.
    pub fn execute(&self, on_event: impl FnMut(Event<'_>)) -> Report {
        let (report, _details) = self.execute_keeping(on_event);
        report
    }

    /// Like [`Self::execute`], with what `Settings::keeps_detail` kept of each case.
    pub(crate) fn execute_keeping(&self, mut on_event: impl FnMut(Event<'_>)) -> (Report, Vec<Option<Box<Detail>>>) {
        let started = SystemTime::now();
        let clock = Instant::now();
        let computer = self.computer_names();
        on_event(Event::Started { cases: self.cases.len(), computer: &computer });

        let mut results = vec![CaseResult::default(); self.cases.len()];
        let mut details = vec![None; self.cases.len()];
        let red_cases = AtomicUsize::new(0);
        for share in &self.shares {
            Scheduler { run: self, share, red_cases: &red_cases }.run_all(|message| match message {
                Message::Finished(index, mut ran) => {
                    if self.shard.is_some() {
                        ran.result.position = Some(self.positions[index]);
                    }
                    on_event(Event::Finished(&ran.result));
                    results[index] = ran.result;
                    details[index] = ran.detail;
                }
                Message::Warning(text) => on_event(Event::Warning(&text)),
            });
        }

        let mut report = Report::new(results, computer, milliseconds(clock.elapsed()));
        let browsers = self.shares.iter().filter_map(|share| share.fleet.browser.get());
        report.browser = Some(browsers.unique().join(", ")).filter(|names| !names.is_empty());
        report.started = humantime::format_rfc3339_seconds(started).to_string();
        report.profile = self.cases.first().and_then(|case| case.suite.profile.clone());
        report.profile = report.profile.or_else(|| self.context.settings.aim().profile);
        report.repeat = (self.repeat > 1).then_some(self.repeat);
        report.interrupted = self.context.settings.cancel.is_cancelled();
        report.shard = self.shard.map(|shard| (shard.number, shard.of));
        report.summary.filtered_out = self.left_out.by_filters + self.left_out.in_other_shards;
        report.summary.last_resorts = self.last_resorts();
        (report, details)
    }

    fn computer_names(&self) -> String {
        if self.shares.is_empty() {
            return self.context.settings.computer.clone().unwrap_or_else(|| "no computer".into());
        }
        self.computers().map(|computers| &computers.name).unique().join(", ")
    }

    /// The exit status for a report of this run: [`Exit::of`], save that an empty shard is no fault.
    pub(crate) fn exit(&self, report: &Report) -> Exit {
        match Exit::of(report) {
            Exit::NothingRan if self.left_out.in_other_shards > 0 => Exit::Success,
            exit => exit,
        }
    }

    /// Saves a report as that of the latest run.
    pub(crate) fn keep(&self, report: &Report) -> std::io::Result<()> {
        let Some(folder) = &self.context.folder else { return Ok(()) };
        write_whole(&folder.path()?.join(REPORT), |out| report.write_json(out))?;
        let aim = self.context.settings.aim().masked_like(report);
        write_whole(&folder.path()?.join(aim::FILE), |out| Ok(serde_json::to_writer_pretty(out, &aim)?))?;
        folder.conclude()
    }

    /// How many targets of the cases that it does not skip rest on `test_id` or `css`.
    fn last_resorts(&self) -> usize {
        let uses = |case: &Case| if case.agent.is_some() { 0 } else { case.spec.replayed().last_resorts() };
        let skipped: usize = self.cases_to_skip().into_iter().map(uses).sum();
        self.cases.iter().map(uses).sum::<usize>() - skipped
    }

    /// In the order of the report.
    pub(crate) fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Those that its cases run on.
    pub(crate) fn computers(&self) -> impl Iterator<Item = &Computers> {
        self.shares.iter().map(|share| &share.fleet.computers)
    }

    /// The cases that it would skip: those that are ignored, and on the mock those that have none.
    pub(crate) fn cases_to_skip(&self) -> Vec<&Case> {
        let run_ignored = self.context.settings.run_ignored;
        let mut skipped = Vec::new();
        for share in &self.shares {
            let cases = share.cases.iter().map(|&index| &self.cases[index]);
            skipped.extend(cases.filter(|case| share.fleet.reason_to_skip(case, run_ignored).is_some()));
        }
        skipped
    }
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
