//! The files that a command reads, which none of its outputs may replace.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_engine::model::Skill;
use teachreplay_engine::{Diagnostic, Template};

use crate::suite::Shared;
use crate::{Case, Suite};

/// As many links as the system itself follows.
const MAX_LINKS: usize = 40;

/// Where `path` leads once every link and `..` in it is followed. Unlike `canonicalize`, it need not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    follow(&std::path::absolute(path).unwrap_or_else(|_| path.into()), &mut 0)
}

fn follow(path: &Path, links: &mut usize) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(part);
        if let Ok(target) = std::fs::read_link(&resolved)
            && *links < MAX_LINKS
        {
            *links += 1;
            resolved.pop();
            resolved = follow(&resolved.join(target), links);
        }
    }
    resolved
}

/// Files and folders, by their resolved paths.
#[derive(Debug, Default)]
pub(crate) struct Inputs(BTreeSet<PathBuf>);

impl Inputs {
    /// The suites with their skills and apps, and what their steps and checks name on this machine.
    pub fn of_suites(suites: &[Suite]) -> Self {
        let mut named = BTreeSet::new();
        for suite in suites {
            named.extend(of_app(&suite.shared));
            for rows in suite.cases.chunk_by(|a, b| Arc::ptr_eq(&a.spec, &b.spec)) {
                named.extend(of_skill(&rows[0].spec.skill));
                named.extend(of_steps_and_checks(&rows[0]));
            }
        }
        named.iter().collect()
    }

    /// A suite whose app is borrowed, with what that app needs.
    pub fn of_app(suite: &Shared) -> Self {
        of_app(suite).iter().collect()
    }

    pub fn add(&mut self, path: &Path) {
        self.0.insert(resolve(path));
    }

    /// Whether `path` is somewhere in a folder that is read.
    pub fn has_folder_of(&self, path: &Path) -> bool {
        resolve(path).ancestors().skip(1).any(|folder| self.0.contains(folder))
    }

    /// Refuses `output` if it is one of these.
    pub fn protect_from(&self, output: &Path) -> Result<(), Diagnostic> {
        if self.0.contains(&resolve(output)) {
            return Err(Diagnostic::new(format!("{} would be replaced, but this command reads it", output.display())));
        }
        Ok(())
    }
}

impl<P: AsRef<Path>> FromIterator<P> for Inputs {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self(paths.into_iter().map(|path| resolve(path.as_ref())).collect())
    }
}

fn of_app(suite: &Shared) -> Vec<PathBuf> {
    let mut paths = vec![suite.path.clone()];
    paths.extend(suite.project.clone());
    paths.extend(suite.app.copy.iter().cloned());
    for login in suite.logins() {
        paths.extend(of_skill(&login.skill));
    }
    paths
}

/// Its own file, and those that it uses.
fn of_skill(skill: &Skill) -> Vec<PathBuf> {
    let spans = skill.steps.iter().map(|step| &step.span).chain([&skill.span]);
    spans.map(|span| span.source().path().to_owned()).collect()
}

/// A relative path is in a temporary work folder, where no report can be.
fn of_steps_and_checks(case: &Case) -> Vec<PathBuf> {
    let mut files: Vec<&Template> = case.spec.truth.iter().filter_map(|check| check.file()).collect();
    for step in &case.spec.skill.steps {
        if let Action::Upload(upload) = &step.action {
            files.extend(upload.files.iter());
        }
    }
    let values = case.values("");
    files.iter().map(|file| PathBuf::from(file.render(&values))).filter(|path| path.is_absolute()).collect()
}
