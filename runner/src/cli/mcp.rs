//! `teachreplay mcp`.

use std::path::{Path, PathBuf};

use teachreplay_engine::source::Source;
use teachreplay_engine::{Diagnostic, Trouble, Values};

use super::Refusal;
use super::common::{SUITES, Where, interrupt};
use super::environment::Environment;
use crate::mcp::{Config, serve};
use crate::{Exit, output};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  teachreplay mcp --dir ~/skills --allow-shell --secrets ~/.config/teachreplay/secrets"
)]
pub(super) struct Arguments {
    /// The folder for skills, suites and trajectories; a client cannot reach outside it
    #[arg(long, value_name = "DIR", default_value = SUITES)]
    dir: PathBuf,
    /// Keep evidence in this folder (default: .teachreplay in that one)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Turn on teach_shell, which runs any command that the client sends
    #[arg(long)]
    allow_shell: bool,
    /// Let submit_patch guess on an app that a suite names by `url` or by an absolute `goto`
    #[arg(long)]
    allow_live: bool,
    /// Read NAME=value lines that stand in for the environment variables of secret inputs
    #[arg(long, value_name = "FILE")]
    secrets: Option<PathBuf>,
    /// Teach on this suite's [app] or mock
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Propose ground truth from what changes in this file or folder on the computer, or in the database at this postgres:// or mysql:// URL
    #[arg(long, value_name = "PATH")]
    watch: Vec<String>,
    /// Teach with no window, even where there is a display
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    environment: Environment,
    #[command(flatten)]
    place: Where,
}

fn read_secrets(path: &Path) -> Result<Values, Diagnostic> {
    let source = Source::read(path)?;
    let lines = (1..).zip(source.text().lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    // The line itself is not shown: it may hold a secret.
    let entry = |(number, line): (usize, &str)| match line.split_once('=') {
        Some((name, value)) => Ok((name.trim().into(), value.into())),
        None => Err(Diagnostic::new(format!("{}:{number}: this line is not NAME=value", path.display()))),
    };
    lines.map(entry).collect()
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let has_display =
        cfg!(target_os = "macos") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let config = Config {
        folder: arguments.dir.clone(),
        out: arguments.out.clone().unwrap_or_else(|| arguments.dir.join(output::DEFAULT)),
        settings: arguments.place.settings(),
        profile: arguments.environment.overrides()?.profile,
        suite: arguments.suite.clone(),
        watch: arguments.watch.clone(),
        allow_shell: arguments.allow_shell,
        allow_live: arguments.allow_live,
        attended: has_display && !arguments.headless,
        secrets: arguments.secrets.as_deref().map(read_secrets).transpose()?.unwrap_or_default(),
    };
    serve(config, &interrupt()).map_err(|error| Trouble::Failed(format!("cannot serve: {error}")))?;
    Ok(Exit::Success)
}
