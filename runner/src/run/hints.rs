//! The commands that a run suggests. Each repeats whatever decided where and what ran, and shows no secret.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use teachreplay_engine::secrets::{MASK, Secrets, mask_credentials, names_a_secret};
use teachreplay_engine::shell::quote;
use teachreplay_reports::repeats::unrepeated;

use super::{Aim, Settings};
use crate::suite::Shared;
use crate::{Case, Overrides, Suite, computers, output};

/// What the command line said, beyond [`Settings`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// It has nothing of the computer, which [`Settings`] knows.
    aim: Aim,
    sets: Vec<SetOption>,
    /// For each suite, the path that was given to find it.
    roots: HashMap<PathBuf, PathBuf>,
    /// Set where a skill is replayed with no suite.
    replay: Option<ReplayOptions>,
    /// Whether ids have the number of a repeat at their end.
    pub(super) repeated: bool,
}

#[derive(Clone, Debug, Default)]
struct ReplayOptions {
    mock: Option<PathBuf>,
}

/// One `--set`. A command that loads no suite that takes it would refuse it.
#[derive(Clone, Debug)]
struct SetOption {
    written: String,
    taken_by: Vec<PathBuf>,
}

/// As ` --name value`.
fn option(name: &str, value: &str) -> String {
    format!(" {name} {}", quote(value))
}

/// A path as a word of a command, which cannot be taken for an option.
pub(crate) fn path_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    if path.starts_with('-') { quote(&format!("./{path}")) } else { quote(&path) }
}

fn takes(suite: &Suite, name: &str, value: &str) -> bool {
    let by_login = suite.shared.logins().any(|login| login.skill.input(name).is_some());
    let by_case = |case: &Case| {
        case.spec.skill.input(name).is_some() && case.spec.values.get(name).is_some_and(|own| own == value)
    };
    suite.shared.vars.contains_key(name) || by_login || suite.cases.iter().any(by_case)
}

fn is_secret_input(suite: &Suite, name: &str) -> bool {
    suite.cases.iter().any(|case| case.spec.skill.input(name).is_some_and(|input| input.secret))
}

impl Hints {
    pub fn new(suites: &[Suite], overrides: &Overrides) -> Self {
        let roots = suites.iter().map(|suite| (suite.path().to_owned(), suite.shared.root.clone())).collect();
        let mut aim =
            Aim { profile: overrides.profile.clone(), env_file: overrides.env_file.clone(), ..Aim::default() };
        if overrides.url.is_none() && overrides.set.is_empty() {
            return Self { aim, roots, ..Self::default() };
        }
        let of_apps = Secrets::new(suites.iter().flat_map(|suite| suite.shared.secrets.clone()));
        let secrets = suites.iter().filter_map(|suite| suite.shared.case_secrets.get()).fold(of_apps, Secrets::and);
        let masked = |text: &str| secrets.redact(&mask_credentials(text));
        aim.url = overrides.url.as_deref().map(masked);
        let mut sets = Vec::new();
        for (name, value) in &overrides.set {
            let is_secret = names_a_secret(name) || suites.iter().any(|suite| is_secret_input(suite, name));
            let shown = if is_secret { MASK.to_owned() } else { masked(value) };
            let takers = suites.iter().filter(|suite| takes(suite, name, value));
            sets.push(SetOption {
                written: format!(" --set {}={}", quote(name), quote(&shown)),
                taken_by: takers.map(|suite| suite.path().to_owned()).collect(),
            });
            aim.set.insert(name.clone(), shown);
        }
        Self { aim, sets, roots, ..Self::default() }
    }

    /// For a skill that is replayed with no suite.
    pub fn of_replay(self, mock: Option<&Path>) -> Self {
        Self { replay: Some(ReplayOptions { mock: mock.map(Path::to_owned) }), ..self }
    }

    /// The other suites under the same path are loaded too, and may not load without theirs.
    fn sets_of_others(&self, suite: &Shared) -> String {
        let is_loaded = |other: &PathBuf| self.roots.get(other) == Some(&suite.root);
        self.sets(|set| !set.is_for(suite) && set.taken_by.iter().any(is_loaded))
    }

    /// As a word of a command.
    fn id_of(&self, case: &Case) -> String {
        let is_repeat = self.repeated && !case.id.ends_with(&case.spec.name);
        quote(if is_repeat { unrepeated(&case.id) } else { &case.id })
    }

    fn sets(&self, is_wanted: impl Fn(&SetOption) -> bool) -> String {
        self.sets.iter().filter(|set| is_wanted(set)).map(|set| set.written.as_str()).collect()
    }
}

impl SetOption {
    fn is_for(&self, suite: &Shared) -> bool {
        self.taken_by.is_empty() || self.taken_by.contains(&suite.path)
    }
}

impl Settings {
    pub(super) fn aim(&self) -> Aim {
        Aim {
            computer: self.computer.as_deref().map(computers::with_credentials_masked),
            browser: self.browsers.iter().map(|browser| browser.key().into()).collect(),
            app_host: self.app_host.clone(),
            ..self.hints.aim.clone()
        }
    }

    /// The options that say what runs against what, for one suite or else for all. Each has a space before it.
    fn aiming_options(&self, suite: Option<&Shared>) -> String {
        let aim = self.aim();
        let optional = |name: &str, value: Option<String>| value.map(|value| option(name, &value)).unwrap_or_default();
        [
            optional("--profile", aim.profile),
            optional("--env-file", aim.env_file.map(|file| file.display().to_string())),
            optional("--url", aim.url),
            self.hints.sets(|set| suite.is_none_or(|suite| set.is_for(suite))),
            optional("--computer", aim.computer),
            optional("--browser", (!aim.browser.is_empty()).then(|| aim.browser.join(","))),
            optional("--app-host", aim.app_host),
        ]
        .concat()
    }

    /// Those, and the others that `run`, `drift` and `evolve` all take.
    pub(crate) fn common_options(&self, suite: Option<&Shared>) -> String {
        let mut options = self.aiming_options(suite);
        if let Some(out) = self.out.as_deref().filter(|out| *out != Path::new(output::DEFAULT)) {
            options.push_str(&format!(" --out {}", path_word(out)));
        }
        options
    }

    /// The command that runs one case again.
    ///
    /// What follows the id is also valid for `evolve` on the case's suite, and reports take it from there for their
    /// "next" hint. Whatever only `run` takes stands before `--exact`.
    pub(crate) fn rerun(&self, case: &Case) -> String {
        let (hints, suite) = (&self.hints, &*case.suite);
        let root = path_word(&suite.root);
        let common = self.common_options(Some(suite));
        if let Some(replay) = &hints.replay {
            let mock = replay.mock.as_deref().map(|mock| format!(" --mock {}", path_word(mock))).unwrap_or_default();
            return format!("teachreplay replay {root}{mock}{common}");
        }
        let switches = [
            (" --include-ignored", self.run_ignored && case.spec.ignore.is_some()),
            (" --require-truth", self.require_truth),
            (" --deny-flaky", self.deny_flaky),
            (" --deny-drift", self.deny_drift),
            (" --deny-page-errors", self.deny_page_errors),
            (" --recover", self.recovery.is_some()),
        ];
        let switches: String = switches.iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| *switch).collect();
        format!("teachreplay run {root}{switches}{} --exact {}{common}", hints.sets_of_others(suite), hints.id_of(case))
    }

    /// The command that goes through a case step by step, unless it has no suite.
    pub(crate) fn debug(&self, case: &Case) -> Option<String> {
        let (hints, suite) = (&self.hints, &*case.suite);
        let options = self.aiming_options(Some(suite)) + &hints.sets_of_others(suite);
        hints
            .replay
            .is_none()
            .then(|| format!("teachreplay debug {} {}{options}", path_word(&suite.root), hints.id_of(case)))
    }
}
