//! Writing the skill and the suite that a trajectory compiles to.

use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::toml_string;
use teachreplay_engine::shell::quote;
use teachreplay_engine::source::{Source, io_reason, write_whole};
use teachreplay_engine::teach::{Compiled, Deed, Trajectory, compile};
use toml_edit::{DocumentMut, Item, Table, Value};

use crate::output::{Inputs, resolve};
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
    /// The environment variables that its secret inputs come from.
    pub variables: Vec<String>,
    /// How many truth checks were proposed.
    pub checks: usize,
    /// What its user should know before running it.
    pub warnings: Vec<String>,
    /// Where files of those names, with other content, were moved to.
    pub backups: Vec<PathBuf>,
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
    std::fs::copy(path, &backup).map(|_| backup)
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
    write().map_err(|error| Diagnostic::new(format!("cannot write {}: {}", path.display(), io_reason(&error))))
}

/// Compiles the trajectory at `path`, and writes the skill and its suite to the folder `out`.
pub fn write_compiled(path: &Path, out: &Path) -> Result<Taught, Diagnostic> {
    let trajectory = Trajectory::load(path)?;
    let compiled = compile(&trajectory)?;
    std::fs::create_dir_all(out)
        .map_err(|error| Diagnostic::new(format!("cannot write {}: {}", out.display(), io_reason(&error))))?;
    let borrowed = trajectory.suite.as_ref().map(|suite| path.parent().unwrap_or(path).join(suite));
    let mut inputs = Inputs::default();
    if let Some(suite) = &borrowed {
        // Compiling needs only the text of that suite, so it does not have to load here.
        let app = Suite::app_of(Some(suite), &Overrides { without_env: true, ..Overrides::default() });
        inputs = app.map_or_else(|_| Inputs::from_iter([suite]), |app| Inputs::of_app(&app));
    }
    inputs.add(path);
    let suite =
        suite_text(&trajectory, &compiled, borrowed.map(|suite| borrow(&suite, out)).transpose()?.unwrap_or_default());
    let secrets = compiled.draft.inputs.iter().filter(|input| input.secret);
    let mut taught = Taught {
        skill: out.join(format!("{}.skill.toml", trajectory.id)),
        suite: out.join(format!("{}.suite.toml", trajectory.id)),
        variables: secrets.map(|input| compiled.draft.variable(&input.name)).collect(),
        checks: compiled.truth.checks.len(),
        warnings: warnings(&trajectory, &compiled),
        backups: Vec::new(),
    };
    check_replaceable(&taught.skill, &inputs)?;
    check_replaceable(&taught.suite, &inputs)?;
    write_keeping(&taught.skill, &compiled.draft.to_string(), &mut taught.backups)?;
    write_keeping(&taught.suite, &suite, &mut taught.backups)?;
    Ok(taught)
}

fn warnings(trajectory: &Trajectory, compiled: &Compiled) -> Vec<String> {
    let created = &compiled.truth.created;
    let uploads = trajectory.events.iter().any(|event| matches!(event.deed, Deed::Upload { .. }));
    let all = [
        (!created.is_empty() && trajectory.suite.is_none()).then(|| {
            format!("ahead of each case, the suite removes what the demonstration made: {}", created.join(", "))
        }),
        uploads.then(|| "the files that are uploaded have to be on the computer: list them in [app] copy".into()),
    ];
    all.into_iter().flatten().collect()
}

/// What a suite says of its app, with its paths made relative to `out`.
fn borrow(suite: &Path, out: &Path) -> Result<DocumentMut, Diagnostic> {
    let source = Source::read(suite).map_err(|error| error.help("the trajectory borrows the app of this suite"))?;
    let original: DocumentMut =
        source.text().parse().map_err(|error| Diagnostic::new(format!("{}: {error}", suite.display())))?;
    let mut document = DocumentMut::new();
    for key in ["mock", "vars", "app", "browser"] {
        original.get(key).into_iter().for_each(|item| document[key] = item.clone());
    }
    let rebase = |value: &mut Value| {
        if let Some(path) = value.as_str() {
            *value = relative(&suite.parent().unwrap_or(suite).join(path), out).into();
        }
    };
    document.get_mut("mock").and_then(Item::as_value_mut).into_iter().for_each(rebase);
    let app = document.get_mut("app").and_then(Item::as_table_like_mut);
    for (_, item) in app.into_iter().flat_map(|app| app.iter_mut()).filter(|(key, _)| key == "copy" || key == "login") {
        match item.as_array_mut() {
            Some(list) => {
                list.iter_mut().for_each(rebase);
                list.fmt();
            }
            None => item.as_value_mut().into_iter().for_each(rebase),
        }
    }
    Ok(document)
}

fn suite_text(trajectory: &Trajectory, compiled: &Compiled, mut setup: DocumentMut) -> String {
    let mut set = |key: &str, value: String| {
        let app = setup.entry("app").or_insert_with(|| Table::new().into());
        app.as_table_like_mut().map(|app| app.entry(key).or_insert(toml_edit::value(value)));
    };
    trajectory.url.iter().for_each(|url| set("url", url.clone()));
    let created: Vec<String> = compiled.truth.created.iter().map(|file| quote(file)).collect();
    // The mock runs no command that it does not declare, and begins each case afresh anyway.
    if !created.is_empty() && trajectory.suite.is_none() {
        set("before_each", format!("rm -f {}", created.join(" ")));
    }
    let setup = setup.to_string();
    let gap = if setup.trim_start().starts_with('[') { "\n" } else { "" };
    let mut text = format!(
        "version = 1\nskill = {}\n{gap}{}\n",
        toml_string(&format!("{}.skill.toml", trajectory.id)),
        setup.trim()
    );
    text.extend(
        warnings(trajectory, compiled)
            .iter()
            .map(|warning| format!("# Note: {}.\n", warning.replace(char::is_control, " "))),
    );
    text.extend(compiled.truth.checks.iter().map(|check| format!("\n[[truth]]\n{check}\n")));
    if compiled.truth.checks.is_empty() {
        let why = if trajectory.traces.is_some() {
            "None of the watched files changed"
        } else {
            "Teach with --watch PATH to have checks proposed"
        };
        text.push_str(&format!(
            "\n# This suite has no ground truth yet: a pass shows only that the page said so.\n# {why}, or add one:\n\
             #\n# [[truth]]\n# file = \"path/on/the/computer\"\n# contains = \"what the task leaves there\"\n"
        ));
    }
    text + "\n[[case]]\nname = \"as demonstrated\"\n"
}
