//! The `*.trajectory.json` format.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{DialogAnswer, Screen, Trace};
use crate::skill::Target;
use crate::source::{FORMAT_VERSION, JsonFile, write_whole};
use crate::{Diagnostic, Template};

const MAX_TRAJECTORY: u64 = 64 << 20;

/// One demonstration. Where a secret was, its strings hold `[secret:NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trajectory {
    /// The format version.
    pub version: u64,
    /// The id of the skill that it teaches.
    pub id: String,
    /// The address of the app, unless a suite started it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The suite whose app was borrowed, relative to this file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// What the teacher did.
    pub events: Vec<Event>,
    /// What the page showed at the end.
    #[serde(default)]
    pub end: Screen,
    /// What changed in the files that were watched; absent if none were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traces: Option<Vec<Trace>>,
}

/// One step of a demonstration, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Event {
    /// What was done.
    #[serde(flatten)]
    pub deed: Deed,
    /// The text that was new on the page afterwards, and its address if that was new.
    #[serde(default, skip_serializing_if = "shows_nothing")]
    pub appeared: Screen,
    /// How the dialog that it opened was answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<DialogAnswer>,
    /// The name of the download that it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
}

/// An action with the values that were demonstrated. The fields are named as in a skill file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case", tag = "action")]
#[allow(missing_docs)]
pub enum Deed {
    Goto {
        url: String,
    },
    Fill {
        target: Spot,
        value: String,
    },
    Select {
        target: Spot,
        values: Vec<String>,
    },
    Check {
        target: Spot,
    },
    Uncheck {
        target: Spot,
    },
    Click {
        target: Spot,
    },
    DoubleClick {
        target: Spot,
    },
    Hover {
        target: Spot,
    },
    Press {
        keys: String,
        on: Option<Spot>,
    },
    Upload {
        target: Spot,
        files: Vec<String>,
    },
    Drag {
        target: Spot,
        to: Spot,
    },
    Run {
        command: String,
        exit: i32,
        output: String,
    },
    /// An assertion of another recorder, as the inside of a condition's braces.
    Wait {
        condition: String,
    },
}

/// A target with no references in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Spot {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<Spot>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
}

fn shows_nothing(screen: &Screen) -> bool {
    screen.url.is_empty() && screen.lines.is_empty()
}

impl From<Deed> for Event {
    fn from(deed: Deed) -> Self {
        Self { deed, appeared: Screen::default(), dialog: None, download: None }
    }
}

impl From<&Target> for Spot {
    fn from(target: &Target) -> Self {
        Self::written(target, &|template| template.render(&Default::default()))
    }
}

impl Spot {
    /// A target whose strings are what `write` makes of its templates.
    pub fn written(target: &Target, write: &dyn Fn(&Template) -> String) -> Self {
        let [role, name, text, near] =
            [&target.role, &target.name, &target.text, &target.near].map(|it| it.as_ref().map(write));
        let within = target.within.as_deref().map(|outer| Box::new(Self::written(outer, write)));
        Self { role, name, text, near, within, nth: target.nth }
    }

    /// What a person would call it.
    pub fn label(&self) -> &str {
        [&self.name, &self.near, &self.text].into_iter().flatten().next().map_or("", String::as_str)
    }

    /// As a target whose strings are what `template` makes of them.
    pub fn target(&self, template: &dyn Fn(&str) -> Template) -> Target {
        Target {
            role: self.role.as_deref().map(Template::literal),
            name: self.name.as_deref().map(template),
            text: self.text.as_deref().map(template),
            near: self.near.as_deref().map(template),
            within: self.within.as_ref().map(|outer| Box::new(outer.target(template))),
            nth: self.nth,
        }
    }
}

impl Deed {
    /// Its key in a skill file, and the element that it works on.
    pub fn parts(&self) -> (&'static str, Option<&Spot>) {
        match self {
            Self::Goto { .. } => ("goto", None),
            Self::Fill { target, .. } => ("fill", Some(target)),
            Self::Select { target, .. } => ("select", Some(target)),
            Self::Check { target } => ("check", Some(target)),
            Self::Uncheck { target } => ("uncheck", Some(target)),
            Self::Click { target } => ("click", Some(target)),
            Self::DoubleClick { target } => ("double_click", Some(target)),
            Self::Hover { target } => ("hover", Some(target)),
            Self::Press { on, .. } => ("press", on.as_ref()),
            Self::Upload { target, .. } => ("upload", Some(target)),
            Self::Drag { target, .. } => ("drag", Some(target)),
            Self::Run { .. } => ("run", None),
            Self::Wait { .. } => ("wait", None),
        }
    }
}

/// In words, as in `fill textbox "Title" with "Q4"`.
impl std::fmt::Display for Deed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = |spot: &Spot| spot.target(&Template::literal).describe(&Default::default());
        let (action, target) = self.parts();
        let target = target.map(words).unwrap_or_default();
        match self {
            Self::Goto { url: text } | Self::Wait { condition: text } => write!(f, "{action} {text}"),
            Self::Fill { value, .. } => write!(f, "fill {target} with {value:?}"),
            Self::Select { values: list, .. } | Self::Upload { files: list, .. } => {
                write!(f, "{action} {:?} in {target}", list.join(", "))
            }
            Self::Press { keys, .. } => write!(f, "press {keys}"),
            Self::Drag { to, .. } => write!(f, "drag {target} to {}", words(to)),
            Self::Run { command, exit, .. } => write!(f, "run {command} (exit {exit})"),
            _ => write!(f, "{action} {target}"),
        }
    }
}

impl Trajectory {
    /// An empty demonstration of the skill `id`.
    pub fn new(id: &str) -> Self {
        Self { version: FORMAT_VERSION, id: id.into(), ..Self::default() }
    }

    /// Reads a trajectory file.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        const KIND: &str = "a trajectory of teachreplay";
        let file = JsonFile::read(path, MAX_TRAJECTORY)?;
        file.require_known_version()?;
        let hint = "for other recorders' files, use `teachreplay import`";
        match file.parse::<Self>(KIND).map_err(|error| error.help(hint))? {
            trajectory if crate::skill::is_id(&trajectory.id) => Ok(trajectory),
            _ => Err(Diagnostic::new(format!("{} is not {KIND}: its id is not kebab-case", path.display())).help(hint)),
        }
    }

    /// Writes it whole, so that the file is valid whenever the process ends.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        write_whole(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}
