//! A worker that outlives its run, so that the trials of `evolve` do not each start a browser and an app.

use std::sync::Arc;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::CaseResult;

use super::worker::Worker;
use super::{Context, Detail, Fleet, Settings};
use crate::Case;

#[derive(Default)]
pub(crate) struct WarmWorker {
    worker: Option<Worker>,
}

impl WarmWorker {
    /// Runs one case. It gets the app of the last one if that was of the same suite file, however it was loaded.
    /// `settings` has to have the same `cancel` for as long as the computer is open.
    pub fn run(&mut self, case: &Case, settings: &Settings) -> Result<(CaseResult, Detail), Diagnostic> {
        let computers = settings.computers_for(&case.suite)?;
        let context = Arc::new(Context::new(settings.clone()));
        self.worker.take_if(|worker| !worker.fleet.is(&computers));
        let worker = self.worker.get_or_insert_with(|| {
            let fleet = Fleet::new(computers);
            fleet.accept_keys(&settings.accept_host_keys);
            Worker::new(Arc::new(fleet), context.clone(), 0)
        });
        worker.context = context;
        worker.keep_app_for(&case.suite);
        let ran = worker.run(case);
        Ok((ran.result, *ran.detail.unwrap_or_default()))
    }

    /// Has the app started anew, in a new work folder, for the next case.
    pub fn forget_app(&mut self) {
        if let Some(worker) = &mut self.worker {
            worker.forget_app();
        }
    }

    /// Ends the computer and all that runs on it.
    pub fn close(&mut self) {
        self.worker = None;
    }
}
