//! The suite that goes with a compiled skill: its app, the reset, the proposed truth, and one case.

use teachreplay_engine::Template;
use teachreplay_engine::document::{Entries, SuiteDocument, Value};
use teachreplay_engine::shell::quote;
use teachreplay_ground_truth::WatchedServer;

use super::Compiled;
use crate::changes::Changes;
use crate::trajectory::{RecordedAction, Trajectory};

const EXAMPLE_CHECK: [&str; 3] =
    ["[[truth]]", r#"changes = "path/of/the/app.db""#, r#"added.table = [{ column = "what the task stores there" }]"#];
/// The check for a store that cannot be read.
const READING_BACK: [&str; 3] =
    ["[[truth]]", r#"http = "/a/page/that/shows/the/record""#, r#"contains = "what the task stores""#];
/// The most files that a note names.
const MAX_NAMED: usize = 3;
/// The folder in which a reset keeps the files as the first case found them.
const ORIGINALS: &str = ".teachreplay-reset";
/// Copies one SQLite database over another, which is safe while the app has that open.
const COPY_DATABASE: &str =
    "python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))'";

fn is_in_work_folder(path: &str) -> bool {
    let leads_out = path.starts_with(['/', '~']) || path.split('/').any(|part| part == "..");
    !leads_out && WatchedServer::parse(path).is_none()
}

/// Whether each case can be given the data that the task began with. A live app's data is never written to.
pub(super) fn can_reset(trajectory: &Trajectory, changes: &Changes) -> bool {
    trajectory.own_app && changes.stores.iter().all(|store| is_in_work_folder(&store.source))
}

impl Compiled {
    /// Whether each case of its suite begins with the data that the task began with.
    pub fn can_reset(&self) -> bool {
        self.can_reset
    }

    /// Adds all to a `suite` that names the skill, and has the app that the `trajectory` borrowed, if any.
    /// `shared_reset` is the `before_each` of its project.
    pub fn complete_suite(&self, suite: &mut SuiteDocument, trajectory: &Trajectory, shared_reset: Option<&str>) {
        if let Some(url) = &trajectory.url {
            suite.set_app_default("url", url);
        }
        let earlier = suite.app_text("before_each").or(shared_reset.map(Into::into));
        let reset = self.reset(trajectory, earlier.as_deref().unwrap_or_default());
        if !reset.is_empty() {
            // The suite's hook takes the place of the project's, and so has to begin with it.
            if let Some(earlier) = &earlier {
                suite.set_app_default("before_each", earlier);
            }
            suite.add_app_lines("before_each", &reset);
            suite
                .add_comment("Note: `before_each` undoes the task in the work folder, so that each case begins alike.");
        }
        for warning in self.warnings(trajectory) {
            suite.add_comment(&format!("Note: {warning}."));
        }
        for check in &self.truth.checks {
            suite.add_truth(check.entries());
            if !check.left_out.is_empty() {
                suite.add_comment("These columns are not checked, as they hold a key, a time, a token or a long text:");
            }
            for columns in &check.left_out {
                suite.add_comment(&format!("  {columns}"));
            }
        }
        if self.truth.checks.is_empty() {
            self.explain_missing_truth(suite);
        }
        suite.add_case(Entries::of("name", Value::text("as demonstrated")));
        if !self.can_reset {
            self.offer_unique(suite);
        }
    }

    /// What the suite's user should know before running it.
    pub fn warnings(&self, trajectory: &Trajectory) -> Vec<String> {
        let mut warnings = Vec::new();
        let truth = &self.truth;
        for table in &truth.large_tables {
            warnings.push(format!("too many rows of {table} have changed to list them: add a query on what they hold"));
        }
        for name in &truth.loose {
            warnings
                .push(format!("the checks allow more changes in {name} than the task made: add one that counts them"));
        }
        if !truth.unread_files.is_empty() {
            let files = truth.unread_files[..truth.unread_files.len().min(MAX_NAMED)].join(", ");
            warnings.push(format!(
                "no truth check was found: {files} changed, but what the task stored there cannot be read. Add a check \
                 that reads the value back through the app"
            ));
        } else if self.was_watched && truth.checks.is_empty() && warnings.is_empty() {
            warnings.push("no truth check was found: the task changed nothing that lasts in what was watched".into());
        } else if self.was_watched && !truth.unchecked.is_empty() {
            let names = truth.unchecked.join(", ");
            warnings.push(format!(
                "no check follows {names}: what was watched does not hold it as it was given, so with another value a \
                 wrong one would pass. Give such a case a `truth` with what the app stores for it"
            ));
        }
        for name in self.skill.unused_inputs() {
            warnings.push(format!("no step uses the input `{name}`, so another value for it would change nothing"));
        }
        for step in &trajectory.steps {
            let RecordedAction::Upload { files, .. } = &step.action else { continue };
            for file in files {
                warnings.push(format!(
                    "{file} has to be on the computer: to take it along, list it in [app] copy, and give its name alone"
                ));
            }
        }
        warnings
    }

    /// The commands that undo the task, but for the files that the borrowed suite's own `before_each` names.
    fn reset(&self, trajectory: &Trajectory, borrowed: &str) -> Vec<String> {
        let is_ours = |file: &&String| is_in_work_folder(file) && !borrowed.contains(file.as_str());
        let mut commands = Vec::new();
        // Without an app of its own, the work folder holds only what steps have made.
        let made: Vec<String> = self.truth.created.iter().filter(is_ours).map(|file| quote(file)).collect();
        if !made.is_empty() {
            commands.push(format!("rm -f {}", made.join(" ")));
        }
        let files = self.truth.changed.iter().filter(is_ours).map(|file| (file, "cp"));
        let databases = self.truth.databases.iter().filter(is_ours).map(|file| (file, COPY_DATABASE));
        for (number, (file, copy)) in (1..).zip(files.chain(databases)).filter(|_| trajectory.own_app) {
            let (file, original) = (quote(file), format!("{ORIGINALS}-{number}"));
            commands.push(format!(
                "if [ -e {original} ]; then set -- {original} {file}; else set -- {file} {original}; fi"
            ));
            commands.push(format!("{copy} \"$1\" \"$2\""));
        }
        commands
    }

    /// Where runs pile up in a live app, a value that must not come twice needs `{{unique}}`.
    fn offer_unique(&self, suite: &mut SuiteDocument) {
        let checked: Vec<&str> = self.truth.checks.iter().flat_map(|check| &check.inputs).map(String::as_str).collect();
        let is_word = |value: &&String| value.contains(char::is_alphabetic) && !value.contains('\n');
        let mut typed = self.skill.inputs.iter().filter(|input| self.typed.contains(&input.name));
        let first = typed.find_map(|input| {
            let value = input.default.as_ref().filter(is_word).filter(|_| checked.contains(&input.name.as_str()))?;
            Some((&input.name, value))
        });
        let Some((name, value)) = first else { return };
        let mut fresh = Template::literal(&format!("{value}-"));
        fresh.push_reference(teachreplay_engine::template::UNIQUE);
        suite.add_comment(
            "The app keeps what each run leaves. Where it takes a value only once, give a new one each time:",
        );
        suite.add_comment(&format!("inputs = {}", Entries::of(name, &fresh)));
        if self.truth.checks.iter().any(|check| check.has_when) {
            suite.add_comment(&format!(
                "Then take {name} out of each `when`, with what depends on it, or that check no longer applies."
            ));
        }
    }

    fn explain_missing_truth(&self, suite: &mut SuiteDocument) {
        let (advice, example) = if !self.truth.unread_files.is_empty() {
            ("Read the value back through the app:", READING_BACK)
        } else if self.was_watched {
            ("Watch another place, or add a check:", EXAMPLE_CHECK)
        } else {
            ("Teach with --watch PATH to have checks proposed, or add one:", EXAMPLE_CHECK)
        };
        suite.add_empty_line();
        suite.add_comment("This suite has no ground truth yet: a pass shows only that the page said so.");
        for line in [advice, ""].into_iter().chain(example) {
            suite.add_comment(line);
        }
    }
}
