//! How a machine's last command ended. A replay's failure says `command-failed` both for a command that said no and
//! for one that was not found, and only the first may pass for an expected failure.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use teachreplay_engine::computer::{App, Output, Reply, Request, Response};
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Computer, Machine, Trouble};

/// The [`Output::exit`] of the last command on the computer that it watches.
#[derive(Clone, Default)]
pub(crate) struct LastExit(Arc<Mutex<Option<i32>>>);

impl LastExit {
    pub fn watch(&self, computer: Computer) -> Computer {
        let machine = Watched { inner: computer.machine, last_exit: self.clone() };
        Computer { page: computer.page, machine: Box::new(machine) }
    }

    pub fn get(&self) -> Option<i32> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Watched {
    inner: Box<dyn Machine>,
    last_exit: LastExit,
}

#[deny(clippy::missing_trait_methods, reason = "a provided method would hide the inner machine's own")]
impl Machine for Watched {
    fn run(&mut self, command: &Command, timeout: Duration) -> Result<Output, Trouble> {
        let output = self.inner.run(command, timeout)?;
        *self.last_exit.0.lock().unwrap_or_else(PoisonError::into_inner) = output.exit;
        Ok(output)
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        self.inner.open(path)
    }

    fn locate(&mut self, path: &str) -> Result<Option<String>, Trouble> {
        self.inner.locate(path)
    }

    fn now(&self) -> Duration {
        self.inner.now()
    }

    fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        self.inner.pause(time)
    }

    fn local_path(&self, path: &str) -> Option<PathBuf> {
        self.inner.local_path(path)
    }

    fn get(
        &mut self,
        url: &str,
        headers: &[(String, String)],
        timeout: Duration,
    ) -> Result<Result<Response, String>, Trouble> {
        self.inner.get(url, headers, timeout)
    }

    fn request(&mut self, request: &Request) -> Result<Result<Reply, String>, Trouble> {
        self.inner.request(request)
    }

    fn listens(&mut self, url: &str) -> Result<bool, Trouble> {
        self.inner.listens(url)
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Trouble> {
        self.inner.rename(from, to)
    }

    fn enter(&mut self, files: &[PathBuf], env: &[(String, String)]) -> Result<(), Trouble> {
        self.inner.enter(files, env)
    }

    fn start_app(&mut self, app: &App<'_>) -> Result<(), Trouble> {
        self.inner.start_app(app)
    }

    fn app_url(&self) -> Option<String> {
        self.inner.app_url()
    }

    fn expose(&mut self, url: &str) -> Result<String, Trouble> {
        self.inner.expose(url)
    }

    fn check_app(&mut self) -> Result<(), Trouble> {
        self.inner.check_app()
    }

    fn begin_case(&mut self) {
        self.inner.begin_case()
    }

    fn list(&mut self, path: &Path) -> Result<Vec<String>, Trouble> {
        self.inner.list(path)
    }
}
