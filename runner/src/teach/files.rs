//! Writing the skill and the suite that a trajectory compiles to.

use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::SuiteDocument;
use teachreplay_engine::source::{Drafts, Source, io_reason, write_whole};
use teachreplay_teach::{Compiled, Trajectory, compile};

use crate::output::{Inputs, resolve};
use crate::schema::tied;
use crate::suite::Project;
use crate::{Overrides, Suite};

/// How the names of the files that teaching writes end.
pub(super) const ENDINGS: [&str; 3] = [".trajectory.json", ".skill.toml", ".suite.toml"];

/// The files that a trajectory was compiled to.
#[derive(Clone, Debug)]
pub struct Taught {
    /// The `*.skill.toml`.
    pub skill: PathBuf,
    /// The `*.suite.toml`.
    pub suite: PathBuf,
    /// The environment variables that its secret inputs and the URLs of its databases come from.
    pub variables: Vec<String>,
    /// How many truth checks were proposed.
    pub checks: usize,
    /// What its user should know before running it.
    pub warnings: Vec<String>,
    /// Where files of those names, with other content, were moved to.
    pub backups: Vec<PathBuf>,
}

/// The same, with what [`Taught`] has no place for.
pub(crate) struct Written {
    pub taught: Taught,
    pub compiled: Compiled,
    /// Whether the suite that was there stays, as it does for a skill that is taught again in part.
    pub kept_suite: bool,
}

/// The way from the folder `from` to `path`.
pub(super) fn relative(path: &Path, from: &Path) -> String {
    let path = resolve(path);
    pathdiff::diff_paths(&path, resolve(&from.join("."))).unwrap_or(path).display().to_string()
}

/// Copies a file to a free name beside it.
pub(super) fn back_up(path: &Path) -> std::io::Result<PathBuf> {
    let mut names = (1..).map(|number| PathBuf::from(format!("{}.{number}.bak", path.display())));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    std::fs::copy(path, &backup)?;
    Ok(backup)
}

/// Refuses to write a trajectory, a skill or a suite in place of one of `inputs`, or of something of another kind.
pub(crate) fn check_replaceable(path: &Path, inputs: &Inputs) -> Result<(), Diagnostic> {
    let help = "name another folder with --out";
    inputs.protect_from(path).map_err(|error| error.help(help))?;
    let ending = |path: &Path| ENDINGS.into_iter().find(|ending| path.to_string_lossy().ends_with(ending));
    let target = resolve(path);
    if ending(&target) != ending(path) {
        let message = format!("{} is a link to {}, which would be replaced", path.display(), target.display());
        return Err(Diagnostic::new(message).help(help));
    }
    if target.exists() && !target.is_file() {
        return Err(Diagnostic::new(format!("cannot write {}: it is not a regular file", path.display())).help(help));
    }
    Ok(())
}

/// Writes `text`. A file that is there with other content may hold somebody's work, and is kept beside it.
pub(crate) fn write_keeping(path: &Path, text: &str, backups: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let mut write = || {
        if path.exists() && std::fs::read(path)? != text.as_bytes() {
            backups.push(back_up(path)?);
        }
        write_whole(&resolve(path), |out| out.write_all(text.as_bytes()))
    };
    write().map_err(|error| cannot_write(path, &error))
}

pub(super) fn cannot_write(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {}", path.display(), io_reason(error)))
}

/// Compiles the trajectory at `path`, and writes the skill and its suite to the folder `out`.
/// What no step expresses is among the warnings.
pub fn write_compiled(path: &Path, out: &Path) -> Result<Taught, Diagnostic> {
    let Written { mut taught, compiled, .. } = write_files(path, out)?;
    taught.warnings.extend(compiled.todos.iter().map(|todo| format!("still to do in {todo}")));
    Ok(taught)
}

pub(crate) fn write_files(path: &Path, out: &Path) -> Result<Written, Diagnostic> {
    let mut trajectory = Trajectory::load(path)?;
    trajectory.after = trajectory.after.map(|skill| relative(&beside(path, &skill), out));
    let compiled = compile(&trajectory)?;
    std::fs::create_dir_all(out).map_err(|error| cannot_write(out, &error))?;

    let skill_name = format!("{}.skill.toml", trajectory.id);
    let mut suite = SuiteDocument::new(&skill_name);
    let mut inputs = Inputs::default();
    if let Some(borrowed) = &trajectory.suite {
        let borrowed = beside(path, borrowed);
        inputs = files_of_app(&borrowed);
        borrow_app(&mut suite, &borrowed, out)?;
    }
    inputs.add(path);
    let project = Project::file_for(out).map(|file| Project::load(&file, &Drafts::default())).transpose()?;
    let shared_reset = project.as_ref().and_then(|project| project.app_text("before_each"));
    compiled.complete_suite(&mut suite, &trajectory, shared_reset);

    let mut taught = Taught {
        skill: out.join(skill_name),
        suite: out.join(format!("{}.suite.toml", trajectory.id)),
        variables: [compiled.skill.variables(), compiled.truth.variables()].concat(),
        checks: compiled.truth.checks.len(),
        warnings: compiled.warnings(&trajectory),
        backups: Vec::new(),
    };
    let is_of_a_project =
        trajectory.url.is_none() && trajectory.suite.is_none() && Project::file_for(&beside(path, ".")).is_some();
    if is_of_a_project && project.is_none() {
        taught.warnings.push(format!("the suite has no app, since {} is outside the project", out.display()));
    }
    check_replaceable(&taught.skill, &inputs)?;
    check_replaceable(&taught.suite, &inputs)?;
    let skill = tied(&taught.skill, &compiled.skill.document().to_string());
    write_keeping(&taught.skill, &skill, &mut taught.backups)?;
    let kept_suite = trajectory.kept.is_some() && taught.suite.exists();
    if !kept_suite {
        write_keeping(&taught.suite, &tied(&taught.suite, &suite.to_string()), &mut taught.backups)?;
    }
    Ok(Written { taught, compiled, kept_suite })
}

/// Where a `path` leads that `file` names.
fn beside(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(path)
}

/// A suite, and the files of its app. Compiling needs only the suite's text, so it does not have to load here.
fn files_of_app(suite: &Path) -> Inputs {
    match Suite::app_of(suite, &Overrides { without_env: true, ..Overrides::default() }) {
        Ok(app) => Inputs::of_app(&app),
        Err(_) => Inputs::from_iter([suite]),
    }
}

/// Gives a suite that will stand in the folder `out` the app of the suite at `from`.
fn borrow_app(suite: &mut SuiteDocument, from: &Path, out: &Path) -> Result<(), Diagnostic> {
    let source = Source::read(from).map_err(|error| error.help("the trajectory borrows the app of this suite"))?;
    suite.borrow_app(&SuiteDocument::parse(&source)?, &|path| relative(&beside(from, path), out));
    Ok(())
}
