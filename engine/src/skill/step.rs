use std::fmt;
use std::time::Duration;

use super::{Condition, Target};
use crate::keys::Keys;
use crate::shell::Command;
use crate::source::{Diagnostic, Node, Span, Table};
use crate::template::is_name;
use crate::{Template, Values};

/// Each action, with the keys that go with it alone.
const ACTIONS: [(&str, &[&str]); 15] = [
    ("goto", &[]),
    ("fill", &["value"]),
    ("select", &["value"]),
    ("check", &[]),
    ("uncheck", &[]),
    ("click", &[]),
    ("double_click", &[]),
    ("hover", &[]),
    ("press", &["on"]),
    ("upload", &["file"]),
    ("drag", &["to"]),
    ("read", &["into", "matches"]),
    ("wait", &[]),
    ("run", &["exit", "stdout", "into"]),
    ("use", &["with"]),
];
const ARGUMENTS: [&str; 9] = ["value", "on", "file", "to", "into", "matches", "exit", "stdout", "with"];
pub(super) const COMMON: [&str; 7] = ["id", "timeout", "then", "dialog", "answer", "download", "optional"];

/// One action, and what shows that it worked.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its name, if it has one.
    pub id: Option<String>,
    /// The ids of the `use` steps that brought it in.
    pub used_by: Vec<String>,
    /// Which entry of its skill's `step` it is, or was brought in by, from 0.
    pub entry: usize,
    /// What it does.
    pub action: Action,
    /// Overrides the case's timeout.
    pub timeout: Option<Duration>,
    /// What must hold afterwards.
    pub then: Option<Condition>,
    /// The answer to the dialog that it opens.
    pub dialog: Option<Dialog>,
    /// Where the download that it starts is saved.
    pub download: Option<Template>,
    /// Whether it is skipped when its target is not on the settled page.
    pub optional: bool,
    /// Where its action was written.
    pub span: Span,
}

/// How a step answers an alert, a confirmation or a prompt.
#[derive(Clone, Debug)]
pub enum Dialog {
    /// OK, with the text for a prompt.
    Accept(Option<Template>),
    /// Cancel.
    Dismiss,
}

/// What a step does. The fields are named as the keys of a skill file are.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Action {
    Goto(Template),
    Fill { target: Target, value: Template },
    Select { target: Target, values: Vec<Template> },
    Check { target: Target, checked: bool },
    Click(Target),
    DoubleClick(Target),
    Hover(Target),
    Press { keys: Template, on: Option<Target> },
    Upload { target: Target, files: Vec<Template> },
    Drag { target: Target, to: Target },
    Read { target: Target, into: String, matches: Option<Template> },
    Wait(Box<Condition>),
    Run { command: Template, exit: u8, stdout: Option<Template>, into: Option<String> },
}

/// The target that an action works on, borrowed in the way that the action is.
macro_rules! target_of {
    ($action:expr) => {
        match $action {
            Action::Fill { target, .. }
            | Action::Select { target, .. }
            | Action::Check { target, .. }
            | Action::Click(target)
            | Action::DoubleClick(target)
            | Action::Hover(target)
            | Action::Press { on: Some(target), .. }
            | Action::Upload { target, .. }
            | Action::Drag { target, .. }
            | Action::Read { target, .. } => Some(target),
            Action::Goto(_) | Action::Press { on: None, .. } | Action::Wait(_) | Action::Run { .. } => None,
        }
    };
}

impl Action {
    /// Its key in a skill file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Goto(_) => "goto",
            Self::Fill { .. } => "fill",
            Self::Select { .. } => "select",
            Self::Check { checked: true, .. } => "check",
            Self::Check { checked: false, .. } => "uncheck",
            Self::Click(_) => "click",
            Self::DoubleClick(_) => "double_click",
            Self::Hover(_) => "hover",
            Self::Press { .. } => "press",
            Self::Upload { .. } => "upload",
            Self::Drag { .. } => "drag",
            Self::Read { .. } => "read",
            Self::Wait(_) => "wait",
            Self::Run { .. } => "run",
        }
    }

    /// The element that it works on.
    pub fn target(&self) -> Option<&Target> {
        target_of!(self)
    }

    /// The element that it works on, to be changed.
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        target_of!(self)
    }

    /// The name that it reads a value into.
    pub fn into_name(&self) -> Option<&str> {
        match self {
            Self::Read { into, .. } => Some(into),
            Self::Run { into, .. } => into.as_deref(),
            _ => None,
        }
    }

    /// What it works on, in words.
    pub fn subject(&self, values: &Values) -> String {
        match self {
            Self::Goto(url) => url.render_url(values),
            Self::Press { keys: text, .. } | Self::Run { command: text, .. } => text.render(values),
            _ => self.target().map(|target| target.describe(values)).unwrap_or_default(),
        }
    }

    fn load(table: Table<'_>, node: &Node) -> Result<Self, Diagnostic> {
        let target = || Target::load(node);
        Ok(match node.key() {
            "goto" => Self::Goto(super::condition::words(node)?),
            "fill" => Self::Fill { target: target()?, value: table.need("value")?.template()? },
            "select" => Self::Select { target: target()?, values: table.need("value")?.templates()? },
            "check" | "uncheck" => Self::Check { target: target()?, checked: node.key() == "check" },
            "click" => Self::Click(target()?),
            "double_click" => Self::DoubleClick(target()?),
            "hover" => Self::Hover(target()?),
            "press" => {
                let keys = node.template()?;
                if !keys.is_templated() {
                    Keys::parse(node.scalar()?).map_err(|error| error.at(node.span()))?;
                }
                Self::Press { keys, on: table.read("on", Target::load)? }
            }
            "upload" => Self::Upload { target: target()?, files: table.need("file")?.templates()? },
            "drag" => Self::Drag { target: target()?, to: Target::load(table.need("to")?)? },
            "read" => Self::Read {
                target: target()?,
                into: value_name(table.need("into")?)?,
                matches: table.read("matches", |node| node.template()?.into_pattern())?,
            },
            "wait" if node.is_table() => Self::Wait(Box::new(Condition::load(node)?)),
            "wait" => {
                let error = node.error("`wait` takes a condition, not a time");
                return Err(error.help("say what to wait for, like wait = { text = \"Saved\" }"));
            }
            _ => Self::Run {
                command: Command::checked(node.string().and(super::condition::words(node))?)?,
                exit: table.read("exit", |node| node.number(0))?.unwrap_or(0),
                stdout: table.read("stdout", Node::template)?,
                into: table.read("into", value_name)?,
            },
        })
    }
}

fn value_name(node: &Node) -> Result<String, Diagnostic> {
    let name = node.string()?;
    match is_name(name) {
        true => Ok(name.into()),
        false => Err(node.error(format!("`{name}` cannot be a name")).help("use letters, digits, `_` and `-`")),
    }
}

impl Step {
    /// A step's table, and the entry in it that is the action.
    pub(super) fn split(node: &Node) -> Result<(Table<'_>, &Node), Diagnostic> {
        let actions = ACTIONS.map(|(name, _)| name);
        let table = node.table("a step", &[&actions[..], &ARGUMENTS, &COMMON].concat())?;
        let action = table.one_of("action", &actions)?;
        let own = ACTIONS.iter().find(|(name, _)| *name == action.key()).map_or(&[][..], |(_, own)| own);
        table.only(&ARGUMENTS, own, action.key())?;
        Ok((table, action))
    }

    pub(super) fn load(table: Table<'_>, action: &Node) -> Result<Self, Diagnostic> {
        let accepts = table.read("dialog", |node| node.choice(&[("accept", true), ("dismiss", false)]))?;
        if let Some(answer) = table.get("answer").filter(|_| accepts != Some(true)) {
            return Err(answer
                .error("`answer` is typed into a prompt that is accepted")
                .help("add dialog = \"accept\""));
        }
        let answer = table.read("answer", Node::template)?;
        let step = Self {
            id: table.text("id")?,
            used_by: Vec::new(),
            entry: 0,
            action: Action::load(table, action)?,
            timeout: table.read("timeout", Node::duration)?,
            then: table.read("then", Condition::load)?,
            dialog: accepts.map(|accepts| if accepts { Dialog::Accept(answer) } else { Dialog::Dismiss }),
            download: table.read("download", super::condition::words)?,
            optional: table.flag("optional")?,
            span: action.span().clone(),
        };
        if step.optional && (step.action.target().is_none() || step.action.into_name().is_some()) {
            let error = table.need("optional")?.error("only a step that acts on a target can be optional");
            return Err(error.help("remove `optional`"));
        }
        Ok(step)
    }

    /// Whether it takes a browser.
    pub fn uses_page(&self) -> bool {
        let page_only = self.then.is_some() || self.dialog.is_some() || self.download.is_some();
        page_only || !matches!(self.action, Action::Run { .. })
    }

    /// Every string in it, save those of `then`.
    pub fn action_templates(&mut self) -> Vec<&mut Template> {
        let (target, mut all): (_, Vec<&mut Template>) = match &mut self.action {
            Action::Goto(url) => (None, vec![url]),
            Action::Fill { target, value } => (Some(target), vec![value]),
            Action::Select { target, values: list } | Action::Upload { target, files: list } => {
                (Some(target), list.iter_mut().collect())
            }
            Action::Check { target, .. }
            | Action::Click(target)
            | Action::DoubleClick(target)
            | Action::Hover(target) => (Some(target), Vec::new()),
            Action::Press { keys, on } => (on.as_mut(), vec![keys]),
            Action::Drag { target, to } => (Some(target), to.templates()),
            Action::Read { target, matches, .. } => (Some(target), matches.iter_mut().collect()),
            Action::Wait(condition) => (None, condition.templates()),
            Action::Run { command, stdout, .. } => (None, std::iter::once(command).chain(stdout).collect()),
        };
        all.extend(target.into_iter().flat_map(Target::templates));
        all.extend(&mut self.download);
        if let Some(Dialog::Accept(answer)) = &mut self.dialog {
            all.extend(answer);
        }
        all
    }
}

/// A step, as a suite names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepRef {
    /// By its `id`.
    Id(String),
    /// By its place, from 1.
    Number(usize),
}

impl StepRef {
    /// Reads an id or a number.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        if node.is_string() { Ok(Self::Id(node.string()?.into())) } else { Ok(Self::Number(node.number(1)?)) }
    }
}

impl fmt::Display for StepRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => f.write_str(id),
            Self::Number(number) => number.fmt(f),
        }
    }
}
