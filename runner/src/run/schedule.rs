//! The scheduler: it starts the workers of a fleet, and collects what they send.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};

use teachreplay_reports::CaseResult;

use super::attempt::{self, Ran};
use super::queue::Queue;
use super::worker::Worker;
use super::{Run, Share};

/// How many results a worker on the mock hands over at once. Its cases are too short to wake a thread for each.
const MOCK_BATCH: usize = 256;
/// How many batches may wait to be collected before a worker has to wait too.
const BACKLOG: usize = 16;

pub(super) enum Message {
    /// The case with this index in the run has its verdict.
    Finished(usize, Box<Ran>),
    Warning(String),
}

/// Runs the cases of one fleet.
pub(super) struct Scheduler<'a> {
    pub run: &'a Run,
    pub share: &'a Share,
    /// How many cases have been red, on all fleets of the run.
    pub red_cases: &'a AtomicUsize,
}

impl Scheduler<'_> {
    /// Tells `record` of every case exactly once, also of those that do not run.
    pub fn run_all(&self, mut record: impl FnMut(Message)) {
        let settings = &self.run.context.settings;
        let fleet = &self.share.fleet;
        let mut queue = Queue::default();
        let mut unfinished = BTreeSet::new();
        for &index in &self.share.cases {
            let case = &self.run.cases[index];
            if let Some(reason) = fleet.reason_to_skip(case, settings.run_ignored) {
                record(self.skipped(index, reason));
            } else {
                queue.push(index, case);
                unfinished.insert(index);
            }
        }
        if unfinished.is_empty() {
            return;
        }
        for note in fleet.accept_keys(&settings.accept_host_keys) {
            record(Message::Warning(note));
        }

        let jobs = settings.jobs.unwrap_or_else(|| fleet.default_jobs(settings.headed)).min(queue.width());
        std::thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(BACKLOG);
            for number in 0..jobs {
                let (sender, queue) = (sender.clone(), &queue);
                scope.spawn(move || self.work(number, queue, &sender));
            }
            drop(sender);
            for message in batches.iter().flatten() {
                if let Message::Finished(index, _) = &message {
                    unfinished.remove(index);
                }
                record(message);
            }
        });

        let reason = match settings.max_failures {
            _ if settings.cancel.is_cancelled() => "the run was interrupted".into(),
            Some(most) if !settings.fail_fast => format!("too many earlier cases were red (--max-failures {most})"),
            _ => "an earlier case was red (--fail-fast)".to_owned(),
        };
        for index in unfinished {
            record(self.skipped(index, &reason));
        }
    }

    fn has_too_many_failures(&self) -> bool {
        let settings = &self.run.context.settings;
        let most = if settings.fail_fast { Some(1) } else { settings.max_failures };
        most.is_some_and(|most| self.red_cases.load(Ordering::Relaxed) >= most)
    }

    /// The life of one worker. Its computer ends with it.
    fn work(&self, number: usize, queue: &Queue, sender: &SyncSender<Vec<Message>>) {
        let settings = &self.run.context.settings;
        let batch_size = if self.share.fleet.computers.is_mock() { MOCK_BATCH } else { 1 };
        let mut worker = Worker::new(self.share.fleet.clone(), self.run.context.clone(), number);
        let mut lane = None;
        let mut batch = Vec::new();
        while !self.has_too_many_failures()
            && !settings.cancel.is_cancelled()
            && let Some(index) = queue.take(&mut lane)
        {
            let ran = worker.run(&self.run.cases[index]);
            if ran.result.is_red() {
                self.red_cases.fetch_add(1, Ordering::Relaxed);
            }
            batch.extend(worker.warnings.drain(..).map(Message::Warning));
            batch.push(Message::Finished(index, Box::new(ran)));
            if batch.len() >= batch_size {
                sender.send(std::mem::take(&mut batch)).ok();
            }
        }
        sender.send(batch).ok();
    }

    fn skipped(&self, index: usize, reason: &str) -> Message {
        let blank = attempt::blank(&self.run.cases[index], &self.share.fleet.computers.name);
        let result = CaseResult { message: Some(reason.into()), ..blank };
        Message::Finished(index, Box::new(Ran { result, detail: None }))
    }
}
