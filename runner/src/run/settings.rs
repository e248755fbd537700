//! Where cases run, how many at once, and what makes one red.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::{Cancel, Diagnostic};
use teachreplay_evolve::{Model, RedLines};
use teachreplay_real_computer::BrowserName;

use super::Hints;
use super::recovery::ModelRecovery;
use super::witness::NewWitness;
use crate::Computers;
use crate::suite::Shared;

/// How cases are run. Begin with [`Settings::default`], and set what differs.
#[derive(Clone, Default)]
pub struct Settings {
    /// The computer for every suite, by name, in place of the suite's own.
    pub computer: Option<String>,
    /// The computer for every suite, where it has no name to be found by.
    pub custom: Option<Computers>,
    /// The browsers that each case runs in, in place of its suite's own.
    pub browsers: Vec<BrowserName>,
    /// The name by which a `cdp:` or `webdriver:` browser reaches this machine.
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
    /// Begins no further case after this many red ones.
    pub max_failures: Option<usize>,
    /// Makes a case with no ground truth red.
    pub require_truth: bool,
    /// Makes a pass on a retry red.
    pub deny_flaky: bool,
    /// Makes tolerated drift red.
    pub deny_drift: bool,
    /// Whether an uncaught exception of a page makes a pass red.
    pub deny_page_errors: bool,
    /// Shows the browser.
    pub headed: bool,
    /// Pauses this long after each step.
    pub slow: Option<Duration>,
    /// Keeps the trace of a passing case too, and a screenshot of each step.
    pub trace: bool,
    /// Keeps no trace, not even of a red case.
    pub no_trace: bool,
    /// Ends the run.
    pub cancel: Cancel,
    /// Keeps more of each case than its result, for `drift` and `evolve`.
    pub(crate) keeps_detail: bool,
    /// Follows each attempt, for `drift`, `evolve` and `teach --verify`.
    pub(crate) witness: Option<NewWitness>,
    /// Keeps the browser to the suite's own app: for `drift` and `evolve`, unless they may use live apps.
    pub(crate) is_fenced: bool,
    /// Told, once for each reason, why a step keeps waiting.
    pub(crate) on_waiting: Option<fn(&str)>,
    /// Set by `--recover`.
    pub(crate) recovery: Option<Arc<ModelRecovery>>,
    /// What the commands that a red case suggests have to repeat.
    pub(crate) hints: Arc<Hints>,
}

impl Settings {
    /// Has the model that the environment names look for missing targets, within the red lines of the project at
    /// `near`. `warn` is told where it finds none.
    pub(crate) fn recover_by_model(&mut self, near: &Path, warn: fn(&str)) -> Result<(), Diagnostic> {
        let model = Model::from_env()?;
        let red_lines = RedLines::load(near, &[])?;
        self.recovery = Some(Arc::new(ModelRecovery { model, red_lines, warn }));
        Ok(())
    }

    pub(crate) fn computers_for(&self, suite: &Shared) -> Result<Computers, Diagnostic> {
        let mut computers = if let Some(custom) = &self.custom {
            custom.clone()
        } else if let Some(name) = &self.computer {
            Computers::named(name, &suite.path)?
        } else if let Some((name, span)) = &suite.computer {
            Computers::named(name, &suite.path).map_err(|error| error.at(span))?
        } else {
            Computers::named("local", &suite.path)?
        };
        if self.app_host.is_some() {
            computers.app_host.clone_from(&self.app_host);
        }
        computers.browser = self.browsers.first().copied().unwrap_or(suite.browser_name);
        Ok(computers)
    }
}
