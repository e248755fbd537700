//! `--profile` and `--env-file`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::Source;

use crate::Overrides;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Values")]
pub(super) struct Environment {
    /// Put this [profile.P] of teachreplay.toml on top of each suite
    #[arg(long, value_name = "P")]
    pub profile: Option<String>,
    /// Take the environment variables that are not set from this dotenv file
    #[arg(long, value_name = "F")]
    pub env_file: Option<PathBuf>,
}

impl Environment {
    /// Adds the file's variables to this process's, so it comes before any thread is started.
    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        if let Some(file) = &self.env_file {
            load(file)?;
        }
        Ok(Overrides { profile: self.profile.clone(), env_file: self.env_file.clone(), ..Overrides::default() })
    }
}

fn load(file: &Path) -> Result<(), Diagnostic> {
    let source = Source::read(file)?;
    let lines: Vec<String> = source.text().lines().map(with_plain_dollars).collect();
    let at_line = |index: Option<usize>| {
        let line = index.map(|index| format!(":{}", index + 1)).unwrap_or_default();
        // The line is not quoted, since it may hold a secret.
        Diagnostic::new(format!("{}{line}: this is no NAME=value", file.display()))
            .help("put a value with spaces or quotes in single quotes")
    };
    if let Some(index) = lines.iter().position(|line| line.contains('\0')) {
        return Err(at_line(Some(index)));
    }
    require_plain_meaning(file, source.text())?;
    dotenvy::from_read(lines.join("\n").as_bytes()).map_err(|error| match error {
        dotenvy::Error::LineParse(text, _) => {
            let first = text.lines().next().unwrap_or_default().trim();
            at_line(lines.iter().position(|line| !line.starts_with('#') && line.trim().ends_with(first)))
        }
        _ => at_line(None),
    })
}

/// Refuses a name that is given twice, and a reference to a variable that has no value. Readers of such files differ
/// in what they make of those.
fn require_plain_meaning(file: &Path, text: &str) -> Result<(), Diagnostic> {
    let mut lines_by_name = HashMap::new();
    for (number, line) in (1..).zip(text.lines()) {
        let Some((name, value)) = line.trim_start().trim_start_matches("export ").split_once('=') else { continue };
        if name.starts_with('#') {
            continue;
        }
        let refuse = |why: String| Err(Diagnostic::new(format!("{}:{number}: {why}", file.display())));
        let references = value.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut unset = references.filter(|name| !lines_by_name.contains_key(name) && std::env::var_os(name).is_none());
        if !value.trim_start().starts_with('\'') && unset.next().is_some() {
            return refuse("its ${…} names a variable that is not set; for text, use single quotes".into());
        }
        if let Some(first) = lines_by_name.insert(name.trim(), number) {
            return refuse(format!("this variable is given on line {first} too"));
        }
    }
    Ok(())
}

/// Only `${NAME}` refers to another variable. Any other `$` is likely to be a part of a password.
fn with_plain_dollars(line: &str) -> String {
    match line.split_once('=') {
        Some((name, value)) if !value.trim_start().starts_with('\'') => {
            let escaped = value.replace('$', "\\$").replace("\\\\$", "\\$").replace("\\${", "${");
            format!("{name}={escaped}")
        }
        _ => line.into(),
    }
}
