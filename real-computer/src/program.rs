//! A command that runs on this machine beside the caller, and leaves no process behind.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::Output;
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Cancel, Trouble};

use crate::host::LocalHost;
use crate::shell::Station;

/// In the place of the search for a browser: the station's folder is an ordinary one.
const NO_BROWSER: &str = "tr_snap_folder() { false; }\n";

/// A command that is running. Dropping it ends all that it has started, and so does the death of this process.
pub struct Program {
    thread: Option<JoinHandle<Result<Ended, Trouble>>>,
    cancel: Cancel,
}

/// What a [`Program`] has done.
pub struct Ended {
    /// Its standard error is a part of its standard output.
    pub output: Output,
    /// From its start to the end of its first process.
    pub took: Duration,
}

impl Program {
    /// Has `sh` run `script` in the current folder, with these variables beside those of this process.
    pub fn start(script: &str, variables: Vec<(String, String)>, timeout: Duration) -> Self {
        let command = Command::plain(&format!("exec 2>&1\n{script}"));
        let cancel = Cancel::default();
        let cancel_too = cancel.clone();
        let thread = std::thread::spawn(move || {
            let mut station = Station::open(Arc::new(LocalHost), NO_BROWSER, cancel_too)?;
            station.tell("tr_work=.")?;
            let started = Instant::now();
            let output = station.run(&command, &variables, timeout)?;
            Ok(Ended { output, took: started.elapsed() })
        });
        Self { thread: Some(thread), cancel }
    }

    /// Given once, when it has ended and none of its processes is left.
    pub fn ended(&mut self) -> Option<Result<Ended, Trouble>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.cancel.cancel();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}
