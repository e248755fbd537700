//! `teachreplay check`.

use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::Skill;
use teachreplay_mock_computer::Mock;
use teachreplay_reports::counted;

use super::common::{Given, SUITES};
use super::{Refusal, say};
use crate::{Case, Computers, Exit, Overrides, Run, Settings, Suite, computers};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  teachreplay check\n  teachreplay check suites/report.skill.toml")]
pub(super) struct Arguments {
    /// Suites, folders of suites, skills, mocks or a computers.toml
    #[arg(value_name = "PATH", default_value = SUITES)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    given: Given,
}

/// Checks a file that is no suite; `None` if it is one.
fn other_file(path: &Path) -> Option<Result<(), Diagnostic>> {
    let name = path.file_name()?.to_string_lossy();
    match name.as_ref() {
        _ if name.ends_with(".skill.toml") => {
            Some(Skill::load(path).and_then(|skill| skill.check_names(&[crate::suite::UNIQUE])))
        }
        _ if name.ends_with(".mock.toml") => Some(Mock::load(path).map(drop)),
        computers::FILE => Some(Computers::load_file(path).map(drop)),
        _ => None,
    }
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let (mut errors, mut paths) = (Vec::new(), Vec::new());
    for path in &arguments.paths {
        match other_file(path) {
            Some(checked) => errors.extend(checked.err()),
            None => paths.push(path.clone()),
        }
    }
    let suites = Suite::load_all(&paths, &Overrides { without_env: true, ..arguments.given.overrides() });
    let suites = suites.unwrap_or_else(|mut more| {
        errors.append(&mut more);
        Vec::new()
    });
    let cases: Vec<Case> = suites.iter().flat_map(|suite| suite.cases.clone()).collect();
    let (count, unchecked) = (cases.len(), cases.iter().filter(|case| case.spec.truth.is_empty()).count());
    errors.extend(Run::new(cases, Settings::default()).err());
    let others = arguments.paths.len() - paths.len();
    if errors.is_empty() && count + others == 0 {
        errors.push(Diagnostic::new(format!("there is no *{} in {}", crate::suite::SUFFIX, paths[0].display())));
    }
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let parts = [
        (count > 0).then(|| format!("{} with {}", counted(suites.len(), "suite"), counted(count, "case"))),
        (unchecked > 0).then(|| format!("{unchecked} of them with no ground truth")),
        (others > 0).then(|| counted(others, "file")),
    ];
    say(&format!("ok: {}\n", parts.into_iter().flatten().collect::<Vec<_>>().join(", ")));
    Ok(Exit::Success)
}
