//! The suite that goes with a compiled skill: its app, the proposed truth, and one case.

use teachreplay_engine::document::{Entries, SuiteDocument, Value};
use teachreplay_engine::shell::quote;

use super::Compiled;
use crate::trajectory::{RecordedAction, Trajectory};

const EXAMPLE_CHECK: [&str; 3] =
    ["[[truth]]", r#"file = "path/on/the/computer""#, r#"contains = "what the task leaves there""#];

impl Compiled {
    /// Adds all to a `suite` that names the skill, and has the app that the `trajectory` borrowed, if any.
    pub fn complete_suite(&self, suite: &mut SuiteDocument, trajectory: &Trajectory) {
        if let Some(url) = &trajectory.url {
            suite.set_app_default("url", url);
        }
        let removed = self.files_to_remove(trajectory);
        if !removed.is_empty() {
            let words: Vec<String> = removed.iter().map(|file| quote(file)).collect();
            suite.set_app_default("before_each", &format!("rm -f {}", words.join(" ")));
        }
        for warning in self.warnings(trajectory) {
            suite.add_comment(&format!("Note: {warning}."));
        }
        for check in &self.truth.checks {
            suite.add_truth(check.entries());
        }
        if self.truth.checks.is_empty() {
            explain_missing_truth(suite, trajectory);
        }
        suite.add_case(Entries::of("name", Value::text("as demonstrated")));
    }

    /// What the suite's user should know before running it.
    pub fn warnings(&self, trajectory: &Trajectory) -> Vec<String> {
        let mut warnings = Vec::new();
        let removed = self.files_to_remove(trajectory);
        if !removed.is_empty() {
            let files = removed.join(", ");
            warnings.push(format!("ahead of each case, the suite removes what the demonstration made: {files}"));
        }
        if trajectory.steps.iter().any(|step| matches!(step.action, RecordedAction::Upload { .. })) {
            warnings.push("the files that are uploaded have to be on the computer: list them in [app] copy".into());
        }
        warnings
    }

    /// What has to go before each case. A suite that is borrowed has its own way to begin afresh.
    fn files_to_remove(&self, trajectory: &Trajectory) -> &[String] {
        if trajectory.suite.is_some() { &[] } else { &self.truth.created }
    }
}

fn explain_missing_truth(suite: &mut SuiteDocument, trajectory: &Trajectory) {
    suite.add_empty_line();
    suite.add_comment("This suite has no ground truth yet: a pass shows only that the page said so.");
    if trajectory.traces.is_some() {
        suite.add_comment("None of the watched files changed, or add one:");
    } else {
        suite.add_comment("Teach with --watch PATH to have checks proposed, or add one:");
    }
    suite.add_comment("");
    for line in EXAMPLE_CHECK {
        suite.add_comment(line);
    }
}
