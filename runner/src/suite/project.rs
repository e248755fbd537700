//! `teachreplay.toml`: the settings that the suites of a project share, and its profiles.

use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::model::{Stub, Whenever};
use teachreplay_engine::source::{Declared, Drafts, Entries, Key, Node, Shape, identity};
use teachreplay_engine::{Diagnostic, declare};

use super::SetupStep;
use super::app::AppKeys;
use super::browser::BrowserKeys;
use super::login::SessionKeys;
use super::merge::{self, Merged};
use super::values::WrittenValues;

pub(crate) const FILE: &str = "teachreplay.toml";

declare! {
    /// What a project or a profile may set. Each key is read once it is merged into a suite.
    #[allow(dead_code)]
    struct Settings {
        /// "mock", "local", "ssh://…", "cdp:URL", "webdriver:URL", or a name from `computers.toml`.
        computer: Option<String>,
        /// Whether the cases of a suite may overlap.
        parallel: Option<bool>,
        /// Template values that are no inputs.
        vars: WrittenValues,
        /// How the app is started and reset. A `url` takes the place of an earlier `start`, and the other way round.
        app: Option<AppKeys>,
        /// How the browser presents itself.
        browser: Option<BrowserKeys>,
        /// Users, by name.
        session: Entries<SessionKeys>,
        /// The time for each step.
        timeout: Option<Duration>,
        /// How often a case is tried again while it is red.
        retries: Option<u32>,
        /// `request` and `run` steps ahead of each case. They join those of the suite.
        setup: Vec<SetupStep>,
        /// `request` and `run` steps after each case. They join those of the suite.
        teardown: Vec<SetupStep>,
        /// What answers requests in place of their servers. These join those of the suite.
        stub: Vec<Stub>,
        /// What is dismissed at whichever step it turns up. These join those of the suite.
        whenever: Vec<Whenever>,
    }
}

fn own_keys() -> Vec<Key> {
    let profile = Shape::Table { name: "Profile", keys: Settings::keys };
    let about = "Settings by name. With `--profile NAME`, they go on top of the project's and the suite's.";
    vec![
        Key::of::<Option<usize>>("version", "The format version: 1."),
        Key { name: "profile", about, shape: Shape::Map(Box::new(profile)), required: false },
    ]
}

/// One `teachreplay.toml`.
#[derive(Clone, Debug)]
pub(crate) struct Project {
    file: Node,
}

impl Project {
    /// What it looks like in a file.
    pub fn shape() -> Shape {
        Shape::Table { name: "Project", keys: || [Settings::keys(), own_keys()].concat() }
    }

    /// The nearest file in or above `folder`, which need not exist yet. Its path is relative if that of `folder` is.
    pub fn file_for(folder: &Path) -> Option<PathBuf> {
        let whole = crate::output::resolve(&folder.join("."));
        let file = whole.ancestors().map(|above| above.join(FILE)).find(|file| file.symlink_metadata().is_ok())?;
        if folder.is_absolute() {
            return Some(file);
        }
        pathdiff::diff_paths(&file, identity(Path::new("."))).or(Some(file))
    }

    /// Reads the file, and refuses an unknown key, also in a profile that is not in use.
    pub fn load(path: &Path, drafts: &Drafts) -> Result<Self, Diagnostic> {
        let file = Node::parse(&drafts.read(path)?)?;
        require_known_keys(&file, &Self::shape(), FILE)?;
        Ok(Self { file })
    }

    pub fn path(&self) -> &Path {
        self.file.span().source().path()
    }

    /// The text of a key of its `[app]`.
    pub fn app_text(&self, key: &str) -> Option<&str> {
        self.file.get("app")?.get(key)?.string().ok()
    }

    /// The top level of a suite, between these settings and those of the `profile`.
    pub(super) fn around(&self, suite: &Node, profile: Option<&str>) -> Result<Merged, Diagnostic> {
        let profile = profile.map(|name| self.profile(name)).transpose()?;
        merge::layers(&self.file.without(&["version", "profile"]), suite, profile, &Shape::table::<Settings>())
    }

    pub fn profile_names(&self) -> Vec<String> {
        let profiles = self.file.get("profile").and_then(|profiles| profiles.entries().ok());
        profiles.unwrap_or_default().iter().map(|profile| profile.key().into()).collect()
    }

    fn profile(&self, name: &str) -> Result<&Node, Diagnostic> {
        let profiles = self.file.get("profile").map(Node::entries).transpose()?.unwrap_or_default();
        profiles.iter().find(|profile| profile.key() == name).ok_or_else(|| {
            Diagnostic::new(format!("{} has no profile `{name}`", self.path().display()))
                .help(format!("add [profile.{name}] to it"))
                .suggest(name, profiles.iter().map(Node::key))
        })
    }
}

/// The error for `--profile` where no project applies to `path`.
pub(super) fn no_file(profile: &str, path: &Path) -> Diagnostic {
    Diagnostic::new(format!("there is no profile `{profile}`: no {FILE} is at or above {}", path.display()))
        .help(format!("write one, with [profile.{profile}] in it"))
}

/// Looks into tables alone. A table may be incomplete here, since another file can give the rest.
fn require_known_keys(node: &Node, shape: &Shape, what: &str) -> Result<(), Diagnostic> {
    if !matches!(shape, Shape::Table { .. } | Shape::Map(_)) {
        return Ok(());
    }
    for entry in node.entries()? {
        let Some(inner) = shape.of_key(entry.key()) else {
            let known = if let Shape::Table { keys, .. } = shape { keys() } else { Vec::new() };
            let error = entry.key_span().error(format!("unknown key `{}` in {what}", entry.key()));
            return Err(error.suggest(entry.key(), known.iter().map(|key| key.name)));
        };
        require_known_keys(entry, &inner, &format!("`{}`", entry.key()))?;
    }
    Ok(())
}
