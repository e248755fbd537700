//! Running cases: who runs what where, and what each comes to.

mod attempt;
mod evidence;
mod hints;
mod live;
pub(crate) mod observer;
mod queue;
pub(crate) mod repeat;
mod verdict;
mod worker;

pub(crate) use attempt::Detail;
pub(crate) use hints::{Hints, path_word};
pub(crate) use worker::{Fleet, Stage, Worker, run_hook, set_up};

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant, SystemTime};

use teachreplay_engine::computer::Element;
use teachreplay_engine::skill::{Step, Target};
use teachreplay_engine::{Cancel, Diagnostic, Values};
use teachreplay_reports::{CaseResult, Event, Report};

use crate::output::RunFolder;
use crate::{Case, Computers};
use queue::Queue;

/// How many results a worker on the mock hands over at once. Its cases are too short to wake a thread for each.
const MOCK_BATCH: usize = 256;

/// Finds a target for a step whose own is missing. It is given the step, its values, the page's elements and the
/// secrets that must go nowhere.
pub type Recover =
    dyn Fn(&Step, &Values, &[Element], &teachreplay_engine::secrets::Secrets) -> Option<Target> + Send + Sync;

/// How cases are run. Begin with [`Settings::default`], and set what differs.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The computer for every suite, by name, in place of the suite's own.
    pub computer: Option<String>,
    /// The computer for every suite, where it has no name to be found by.
    pub custom: Option<Computers>,
    /// The name by which a `cdp:` browser reaches this machine.
    pub app_host: Option<String>,
    /// The fingerprints of unknown SSH host keys that are accepted and remembered.
    pub accept_host_keys: Vec<String>,
    /// How many cases run at once.
    pub jobs: Option<usize>,
    /// Where evidence goes; none is kept without it.
    pub out: Option<PathBuf>,
    /// Runs ignored cases too.
    pub run_ignored: bool,
    /// Begins no further case after a red one.
    pub fail_fast: bool,
    /// Makes a case with no ground truth red.
    pub require_truth: bool,
    /// Makes a pass on a retry red.
    pub deny_flaky: bool,
    /// Makes tolerated drift red.
    pub deny_drift: bool,
    /// Shows the browser.
    pub headed: bool,
    /// Pauses this long after each step.
    pub slow: Option<Duration>,
    /// Keeps a screenshot of each step.
    pub trace: bool,
    /// Asked once for each missing target.
    pub recover: Option<Arc<Recover>>,
    /// Ends the run.
    pub cancel: Cancel,
    /// Keeps the page's elements, and what changed on the machine, for `drift` and `evolve`.
    pub(crate) study: bool,
    /// Set where steps are guessed, by `evolve` or `--recover`.
    pub(crate) guesses: Option<Arc<observer::Guesses>>,
    /// What the commands that a red case suggests have to repeat.
    pub(crate) hints: Arc<Hints>,
}

impl Settings {
    pub(crate) fn computers_for(&self, suite: &crate::suite::Shared) -> Result<Computers, Diagnostic> {
        let mut computers = match (&self.custom, &self.computer, &suite.computer) {
            (Some(custom), ..) => custom.clone(),
            (_, Some(name), _) => Computers::named(name, &suite.path)?,
            (.., Some((name, span))) => Computers::named(name, &suite.path).map_err(|error| error.at(span))?,
            _ => Computers::named("local", &suite.path)?,
        };
        computers.app_host = self.app_host.clone().or(computers.app_host);
        Ok(computers)
    }
}

/// Cases, each with its computer found, ready to run.
pub struct Run {
    cases: Vec<Case>,
    /// Each set of computers, with the positions of its cases.
    fleets: Vec<(Arc<Fleet>, Vec<usize>)>,
    context: Arc<Context>,
}

/// What every worker of a run shares.
pub(crate) struct Context {
    pub settings: Settings,
    pub folder: Option<RunFolder>,
}

/// A case that has run.
pub(crate) struct Ran {
    pub result: CaseResult,
    pub detail: Option<Box<Detail>>,
}

enum Message {
    Ran(usize, Box<Ran>),
    Warning(String),
}

impl Run {
    /// Finds the computer of each case. Nothing is started yet.
    pub fn new(cases: Vec<Case>, settings: Settings) -> Result<Self, Diagnostic> {
        let mut fleets: Vec<(Arc<Fleet>, Vec<usize>)> = Vec::new();
        let mut first = 0;
        for group in cases.chunk_by(|a, b| Arc::ptr_eq(&a.suite, &b.suite)) {
            let computers = settings.computers_for(&group[0].suite)?;
            let at = fleets.iter().position(|(fleet, _)| fleet.is(&computers)).unwrap_or_else(|| {
                fleets.push((Arc::new(Fleet::new(computers)), Vec::new()));
                fleets.len() - 1
            });
            fleets[at].1.extend(first..first + group.len());
            first += group.len();
        }
        let folder = settings.out.as_deref().map(RunFolder::new);
        Ok(Self { cases, fleets, context: Arc::new(Context { settings, folder }) })
    }

    /// Runs every case, telling `on_event` as it goes.
    pub fn execute(&self, on_event: impl FnMut(Event<'_>)) -> Report {
        self.execute_keeping(on_event).0
    }

    /// Saves a report as that of the latest run.
    pub(crate) fn keep(&self, report: &Report) -> std::io::Result<()> {
        let Some(folder) = &self.context.folder else { return Ok(()) };
        teachreplay_engine::source::write_whole(&folder.path()?.join(crate::output::REPORT), |out| {
            report.write_json(out)
        })?;
        folder.conclude()
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Each case, with its computers.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (&Case, &Arc<Fleet>)> {
        self.fleets.iter().flat_map(move |(fleet, cases)| cases.iter().map(move |&at| (&self.cases[at], fleet)))
    }

    /// Like [`Self::execute`], with what `Settings::study` kept of each case.
    pub(crate) fn execute_keeping(&self, mut on_event: impl FnMut(Event<'_>)) -> (Report, Vec<Option<Box<Detail>>>) {
        let (started, clock) = (SystemTime::now(), Instant::now());
        let settings = &self.context.settings;
        let names: Vec<&str> = self.fleets.iter().map(|(fleet, _)| fleet.computers.name.as_str()).collect();
        let computer = if names.is_empty() {
            settings.computer.clone().unwrap_or_else(|| "no computer".into())
        } else {
            names.join(", ")
        };
        on_event(Event::Started { cases: self.cases.len(), computer: &computer });

        let (mut results, mut details) = (vec![CaseResult::default(); self.cases.len()], vec![None; self.cases.len()]);
        let stop = Cancel::default();
        for (fleet, cases) in &self.fleets {
            let mut record = |message| match message {
                Message::Ran(at, ran) => {
                    on_event(Event::Finished(&ran.result));
                    (results[at], details[at]) = (ran.result, ran.detail);
                }
                Message::Warning(text) => on_event(Event::Warning(&text)),
            };
            self.run_on(fleet, cases, &stop, &mut record);
        }

        let report = Report {
            browser: self.fleets.iter().find_map(|(fleet, _)| fleet.browser.get().cloned()),
            started: humantime::format_rfc3339_seconds(started).to_string(),
            interrupted: settings.cancel.is_cancelled(),
            ..Report::new(results, computer, milliseconds(clock.elapsed()))
        };
        (report, details)
    }

    fn run_on(&self, fleet: &Arc<Fleet>, cases: &[usize], stop: &Cancel, record: &mut dyn FnMut(Message)) {
        let settings = &self.context.settings;
        let skip = |at: usize, why: &str| {
            let result =
                CaseResult { message: Some(why.into()), ..attempt::blank(&self.cases[at], &fleet.computers.name) };
            Message::Ran(at, Box::new(Ran { result, detail: None }))
        };
        let mut queue = Queue::default();
        for &at in cases {
            match fleet.reason_to_skip(&self.cases[at], settings.run_ignored) {
                Some(why) => record(skip(at, why)),
                None => queue.push(at, &self.cases[at]),
            }
        }
        let jobs = settings.jobs.unwrap_or_else(|| fleet.default_jobs(settings.headed)).min(queue.width());
        if jobs > 0 {
            fleet.accept_keys(&settings.accept_host_keys).into_iter().for_each(|note| record(Message::Warning(note)));
        }
        std::thread::scope(|scope| {
            let (sender, messages) = mpsc::sync_channel(16);
            let batch = if fleet.computers.is_mock() { MOCK_BATCH } else { 1 };
            for number in 0..jobs {
                let (sender, queue) = (sender.clone(), &queue);
                scope.spawn(move || {
                    let mut worker = Worker::new(fleet.clone(), self.context.clone(), number);
                    let (mut lane, mut unsent) = (None, Vec::new());
                    while let Some(at) =
                        queue.take(&mut lane).filter(|_| !stop.is_cancelled() && !settings.cancel.is_cancelled())
                    {
                        let ran = worker.run(&self.cases[at]);
                        if settings.fail_fast && ran.result.is_red() {
                            stop.cancel();
                        }
                        let warnings = worker.warnings.drain(..).map(Message::Warning);
                        unsent.extend(warnings.chain([Message::Ran(at, Box::new(ran))]));
                        if unsent.len() >= batch {
                            sender.send(std::mem::take(&mut unsent)).ok();
                        }
                    }
                    sender.send(unsent).ok();
                });
            }
            drop(sender);
            let mut open: std::collections::BTreeSet<usize> = queue.all().collect();
            for message in messages.iter().flatten() {
                if let Message::Ran(at, _) = &message {
                    open.remove(at);
                }
                record(message);
            }
            let why = if settings.cancel.is_cancelled() {
                "the run was interrupted"
            } else {
                "an earlier case was red (--fail-fast)"
            };
            open.into_iter().for_each(|at| record(skip(at, why)));
        });
    }
}

pub(crate) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
