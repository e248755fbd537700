//! `teachreplay check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::Skill;
use teachreplay_mock_computer::Mock;
use teachreplay_reports::counted;

use super::common::{Given, SUITES};
use super::{Refusal, say};
use crate::suite::{SUFFIX, UNIQUE, project};
use crate::{Case, Computers, Exit, Overrides, Run, Settings, Suite, computers};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  teachreplay check\n  teachreplay check suites/report.skill.toml\n  teachreplay check --merged --profile staging"
)]
pub(super) struct Arguments {
    /// Suites, folders of suites, skills, mocks, a teachreplay.toml or a computers.toml
    #[arg(value_name = "PATH", default_value = SUITES)]
    paths: Vec<PathBuf>,
    /// Print each suite's settings with those of teachreplay.toml merged in, and where each comes from
    #[arg(long)]
    merged: bool,
    #[command(flatten)]
    given: Given,
}

/// Checks a file that is no suite; `None` if it is one.
fn other_file(path: &Path, overrides: &Overrides) -> Option<Result<(), Diagnostic>> {
    let name = path.file_name()?.to_string_lossy();
    if name.ends_with(".skill.toml") {
        Some(Skill::load(path).and_then(|skill| check_skill(&skill, path, overrides)))
    } else if name.ends_with(".mock.toml") {
        Some(Mock::load(path).map(drop))
    } else if name == project::FILE {
        Some(Suite::check_project(path, overrides))
    } else if name == computers::FILE {
        Some(Computers::load_file(path).map(drop))
    } else {
        None
    }
}

/// A skill may refer to the vars of its project.
fn check_skill(skill: &Skill, path: &Path, overrides: &Overrides) -> Result<(), Diagnostic> {
    let project = Suite::app_of_project(&path.with_file_name(""), overrides)?;
    let names: Vec<&str> = project.vars.keys().map(String::as_str).chain([UNIQUE]).collect();
    skill.check_names(&names)
}

/// Tells of each check whose `when` holds in none of a suite's `cases`.
fn warn_of_idle_checks(cases: &[Case]) {
    let mut applies: BTreeMap<String, bool> = BTreeMap::new();
    for case in cases {
        for check in case.spec.truth.iter().filter(|check| check.conditions().next().is_some()) {
            *applies.entry(check.span().place().to_string()).or_default() |= check.applies_to(&case.values(""));
        }
    }
    for (place, _) in applies.iter().filter(|(_, applies)| !**applies) {
        super::note(&format!("warning: the check at {place} applies to no case, because of its `when`\n"));
    }
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let overrides = Overrides { without_env: true, ..arguments.given.overrides()? };
    let mut errors = Vec::new();
    let mut suite_paths = Vec::new();
    for path in &arguments.paths {
        match other_file(path, &overrides) {
            Some(checked) => errors.extend(checked.err()),
            None => suite_paths.push(path.clone()),
        }
    }
    let other_files = arguments.paths.len() - suite_paths.len();
    let suites = match Suite::load_all(&suite_paths, &overrides) {
        Ok(suites) => suites,
        Err(of_suites) => return Err([errors, of_suites].concat().into()),
    };
    let cases: Vec<Case> = suites.iter().flat_map(|suite| suite.cases.clone()).collect();
    let mut checked = Vec::new();
    if !cases.is_empty() {
        checked.push(format!("{} with {}", counted(suites.len(), "suite"), counted(cases.len(), "case")));
    }
    let unchecked = cases.iter().filter(|case| case.spec.truth.is_empty() && case.spec.unchecked.is_none()).count();
    if unchecked > 0 {
        checked.push(format!("{unchecked} of them with no ground truth"));
    }
    if other_files > 0 {
        checked.push(counted(other_files, "file"));
    }
    if checked.is_empty() {
        errors.push(Diagnostic::new(format!("there is no *{SUFFIX} in {}", suite_paths[0].display())));
    }
    for suite in &suites {
        warn_of_idle_checks(&suite.cases);
    }
    // This looks up the computer of each suite, and starts nothing.
    errors.extend(Run::new(cases, Settings::default()).err());
    if !errors.is_empty() {
        return Err(errors.into());
    }
    if arguments.merged && suites.is_empty() {
        return Err(Diagnostic::new("--merged prints the settings of suites")
            .help("name a suite, or a folder of them")
            .into());
    }
    if arguments.merged && (overrides.url.is_some() || !overrides.set.is_empty()) {
        say("# --url and --set go on top of these\n");
    }
    for suite in suites.iter().filter(|_| arguments.merged) {
        say(&format!("# {}\n{}\n", suite.path().display(), suite.merged_text(&overrides)?));
    }
    say(&format!("ok: {}\n", checked.join(", ")));
    Ok(Exit::Success)
}
