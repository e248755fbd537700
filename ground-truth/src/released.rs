//! What earlier releases offered, kept for the programs that use it.

use std::time::Duration;

use teachreplay_engine::finding::Finding;
use teachreplay_engine::{Machine, Trouble, Values};

use crate::evaluate::Evaluator;
use crate::{Baseline, Check, Settings};

/// Evaluates checks one by one. [`Before`](crate::Before) does more: it sends the app's credentials, binds numbers as
/// numbers, and knows whether a value that a step read was there before.
pub struct Reader<'a> {
    /// Where the truth is.
    pub machine: &'a mut dyn Machine,
    /// The case's values.
    pub values: &'a Values,
    /// What a relative `http` is relative to, as the machine reaches it.
    pub app_url: Option<&'a str>,
    /// For each command, query and request.
    pub timeout: Duration,
}

impl Reader<'_> {
    /// Evaluates a check ahead of the replay. Gives `None` for one that needs a value that is not read yet.
    pub fn before(&mut self, check: &Check) -> Result<Option<Baseline>, Trouble> {
        self.evaluate(|evaluator| evaluator.before(check))
    }

    /// Evaluates a case's checks after the replay. Those that wait for something to happen are read first, so that
    /// the others see what came with it.
    pub fn after_all(&mut self, checks: &[Check], before: &[Option<Baseline>]) -> Result<Vec<Finding>, Trouble> {
        self.evaluate(|evaluator| evaluator.after_all(checks, before))
    }

    /// Evaluates a check after the replay. With `within`, what should happen is waited for, and what should not is
    /// watched all that time.
    pub fn after(&mut self, check: &Check, before: Option<&Baseline>) -> Result<Finding, Trouble> {
        self.evaluate(|evaluator| evaluator.after(check, before))
    }

    fn evaluate<T>(&mut self, with: impl FnOnce(&mut Evaluator<'_>) -> T) -> T {
        let settings = Settings::new(self.app_url, self.timeout);
        with(&mut Evaluator::new(self.machine, self.values, &settings))
    }
}
