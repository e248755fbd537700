//! The `*.mock.toml` format.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use regex::Regex;
use teachreplay_engine::computer::{Choice, Element, Kind};
use teachreplay_engine::model::ROLES;
use teachreplay_engine::source::{Node, Source, Table};
use teachreplay_engine::template::Piece;
use teachreplay_engine::{Diagnostic, Template, Values};

/// The events on which a control can act.
pub(crate) const EVENTS: [&str; 6] = ["on_click", "on_double_click", "on_hover", "on_change", "on_enter", "on_drop"];
const DEEDS: [&str; 11] =
    ["write", "append", "remove", "show", "goto", "reveal", "hide", "enable", "disable", "set", "download"];

/// What a `*.mock.toml` declares.
#[derive(Debug)]
pub struct Mock {
    pub(crate) files: Vec<(String, String)>,
    pub(crate) pages: Vec<Screen>,
    pub(crate) commands: Vec<Program>,
    pub(crate) endpoints: Vec<Endpoint>,
}

#[derive(Debug)]
pub(crate) struct Screen {
    pub path: String,
    pub status: u16,
    pub text: Vec<Template>,
    pub controls: Vec<Arc<Control>>,
}

#[derive(Debug)]
pub(crate) struct Control {
    pub id: Option<String>,
    /// As it is when its page loads.
    pub element: Element,
    pub within: Option<String>,
    pub hidden: bool,
    pub appears_after: Duration,
    pub max_length: Option<usize>,
    pub confirm: Option<String>,
    pub variants: Vec<Variant>,
    pub handlers: Vec<(&'static str, Vec<Arc<Effect>>)>,
}

/// How a control differs while some files hold some texts.
#[derive(Debug)]
pub(crate) struct Variant {
    pub when: Vec<(String, String)>,
    pub name: Option<String>,
    pub hidden: Option<bool>,
    pub disabled: Option<bool>,
}

/// One thing that the app does.
#[derive(Debug)]
pub(crate) struct Effect {
    /// Its key, one of `DEEDS`.
    pub deed: &'static str,
    /// The file, text, path or control id that it is about.
    pub subject: Template,
    pub content: Content,
    pub upper_case: Option<bool>,
    pub after: Duration,
    /// Each name must have that value, or, where the flag is false, not have it.
    pub conditions: Vec<(String, Template, bool)>,
}

#[derive(Debug)]
pub(crate) enum Content {
    Text(Template),
    Json(Vec<(String, Template)>),
    Csv(Vec<Template>),
}

#[derive(Debug)]
pub(crate) struct Program {
    /// A pattern for each word, with the names that it captures.
    pub words: Vec<(Regex, Vec<String>)>,
    pub reads: Vec<(String, Template)>,
    pub exit: u8,
    pub stdout: Template,
    pub takes: Duration,
    pub effects: Vec<Arc<Effect>>,
}

#[derive(Debug)]
pub(crate) struct Endpoint {
    pub path: String,
    pub status: u16,
    pub file: Option<String>,
    pub body: String,
}

/// What templates and effects may refer to.
struct Names<'a> {
    values: Vec<&'a str>,
    controls: Vec<&'a str>,
}

impl Mock {
    /// Reads a `*.mock.toml` file.
    pub fn load(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        Self::parse(&Source::read(path)?)
    }

    /// Reads the text of a mock file.
    pub fn parse(source: &Arc<Source>) -> Result<Arc<Self>, Diagnostic> {
        let root = Node::parse(source)?;
        let table = root.table("a mock", &["version", "files", "page", "command", "http"])?;
        let pages = table.each("page", |node| node.table("a page", &["path", "status", "text", "control"]))?;
        let mut ids = Vec::new();
        for page in &pages {
            ids.push(page.each("control", |node| control_table(node)?.read("id", Node::string))?);
        }
        let values: Vec<&str> = ids.iter().flatten().flatten().copied().chain(["dropped"]).collect();
        let mut screens: Vec<Screen> = Vec::new();
        for (page, own) in pages.iter().zip(&ids) {
            let names = Names { values: values.clone(), controls: own.iter().flatten().copied().collect() };
            let screen = screen(*page, &names)?;
            if screens.iter().any(|other| other.path == screen.path) {
                return Err(page.need("path")?.error("two pages have this path").help("remove one of them"));
            }
            screens.push(screen);
        }
        Ok(Arc::new(Self {
            files: table.pairs("files", |node| node.scalar().map(str::to_owned))?,
            pages: screens,
            commands: table.each("command", program)?,
            endpoints: table.each("http", endpoint)?,
        }))
    }
}

fn checked(node: &Node, known: &[&str]) -> Result<Template, Diagnostic> {
    let template = node.template()?;
    template.check(known).map_err(|error| Diagnostic {
        message: error.message.replace("an input, a var or a value read by an earlier step", "a name of this mock"),
        ..error
    })?;
    Ok(template)
}

fn path(node: &Node) -> Result<String, Diagnostic> {
    let path = node.string()?;
    if path.starts_with('/') {
        Ok(path.into())
    } else {
        Err(node.error("a path begins with `/`").help(format!("write \"/{path}\"")))
    }
}

fn status(table: Table<'_>) -> Result<u16, Diagnostic> {
    Ok(table.read("status", |node| node.number(100))?.unwrap_or(200))
}

fn screen(page: Table<'_>, names: &Names<'_>) -> Result<Screen, Diagnostic> {
    let texts = page.get("text").map(Node::one_or_many).unwrap_or_default();
    let mut before: Vec<&str> = Vec::new();
    let controls = page.each("control", |node| {
        let table = control_table(node)?;
        if let Some(within) = table.get("within").filter(|node| node.string().is_ok_and(|id| !before.contains(&id))) {
            return Err(within
                .error("no earlier control of this page has this id")
                .suggest(within.string()?, before.clone()));
        }
        if let Some(id) = table.get("id") {
            if before.contains(&id.string()?) {
                return Err(id.error("two controls of this page have this id").help("rename one of them"));
            }
            before.push(id.string()?);
        }
        control(table, names).map(Arc::new)
    })?;
    Ok(Screen {
        path: path(page.need("path")?)?,
        status: status(page)?,
        text: texts.iter().map(|node| checked(node, &names.values)).collect::<Result<_, _>>()?,
        controls,
    })
}

fn control_table(node: &Node) -> Result<Table<'_>, Diagnostic> {
    const KEYS: [&str; 18] = [
        "id",
        "role",
        "name",
        "text",
        "near",
        "within",
        "value",
        "options",
        "multiple",
        "checked",
        "type",
        "disabled",
        "read_only",
        "hidden",
        "appears_after",
        "max_length",
        "confirm",
        "changes",
    ];
    node.table("a control", &[&KEYS[..], &EVENTS].concat())
}

fn control(table: Table<'_>, names: &Names<'_>) -> Result<Control, Diagnostic> {
    let role = table.need("role")?.choice(&ROLES.split(' ').map(|role| (role, role)).collect::<Vec<_>>())?;
    let value = table.read("value", Node::scalar)?.unwrap_or_default();
    let option = |node: &Node| {
        node.scalar().map(|label| Choice { label: label.into(), selected: label == value, ..Choice::default() })
    };
    let special = table.read("type", |node| node.choice(&[("password", "password"), ("file", "file")]))?;
    let kind = match role {
        _ if special == Some("file") => Kind::File,
        _ if table.get("options").is_some() => Kind::Select,
        "textbox" | "searchbox" | "spinbutton" | "combobox" | "slider" => Kind::Field,
        _ => Kind::Other,
    };
    let checkable = matches!(role, "checkbox" | "radio" | "switch");
    let element = Element {
        role: role.into(),
        name: table.text("name")?.unwrap_or_default(),
        text: table.text("text")?.unwrap_or_default(),
        near: table.text("near")?,
        kind,
        value: matches!(kind, Kind::Field | Kind::Select).then(|| value.into()),
        password: special == Some("password"),
        checked: table.read("checked", Node::boolean)?.or(checkable.then_some(false)),
        options: table.each("options", option)?,
        multiple: table.flag("multiple")?,
        disabled: table.flag("disabled")?,
        read_only: table.flag("read_only")?,
        ..Element::default()
    };
    Ok(Control {
        id: table.text("id")?,
        element,
        within: table.text("within")?,
        hidden: table.flag("hidden")?,
        appears_after: table.read("appears_after", Node::duration)?.unwrap_or_default(),
        max_length: table.read("max_length", |node| node.number(0))?,
        confirm: table.text("confirm")?,
        variants: table.each("changes", variant)?,
        handlers: EVENTS
            .iter()
            .map(|event| Ok((*event, effects(table.get(event), names)?)))
            .collect::<Result<_, Diagnostic>>()?,
    })
}

fn variant(node: &Node) -> Result<Variant, Diagnostic> {
    let table = node.table("a change", &["when", "name", "hidden", "disabled"])?;
    Ok(Variant {
        when: table.need("when").and_then(|_| table.pairs("when", |text| text.scalar().map(str::to_owned)))?,
        name: table.text("name")?,
        hidden: table.read("hidden", Node::boolean)?,
        disabled: table.read("disabled", Node::boolean)?,
    })
}

fn effects(list: Option<&Node>, names: &Names<'_>) -> Result<Vec<Arc<Effect>>, Diagnostic> {
    list.map(Node::one_or_many).unwrap_or_default().iter().map(|node| effect(node, names).map(Arc::new)).collect()
}

fn effect(node: &Node, names: &Names<'_>) -> Result<Effect, Diagnostic> {
    const CONTENTS: [&str; 3] = ["content", "json", "csv"];
    let table = node.table("an effect", &[&DEEDS[..], &CONTENTS, &["case", "after", "if", "unless"]].concat())?;
    let subject = table.one_of("kind", &DEEDS)?;
    let deed = DEEDS.into_iter().find(|deed| *deed == subject.key()).unwrap_or_default();
    let template = |node: &Node| checked(node, &names.values);
    if matches!(deed, "reveal" | "hide" | "enable" | "disable" | "set") && !names.controls.contains(&subject.string()?)
    {
        return Err(subject
            .error("no control of this page has this id")
            .suggest(subject.string()?, names.controls.clone()));
    }
    let content = match deed {
        "write" | "append" | "set" | "download" => Some(table.one_of("content", &CONTENTS)?),
        _ => table.only(&CONTENTS, &[], deed).map(|()| None)?,
    };
    let mut conditions = Vec::new();
    for (key, equal) in [("if", true), ("unless", false)] {
        for entry in table.read(key, Node::entries)?.unwrap_or_default() {
            if !names.values.contains(&entry.key()) {
                return Err(entry
                    .key_span()
                    .error("this is not a name of this mock")
                    .suggest(entry.key(), names.values.clone()));
            }
            conditions.push((entry.key().into(), template(entry)?, equal));
        }
    }
    Ok(Effect {
        deed,
        subject: template(subject)?,
        content: match content {
            Some(node) if node.key() == "json" => Content::Json(table.pairs("json", template)?),
            Some(node) if node.key() == "csv" => Content::Csv(table.each("csv", template)?),
            other => Content::Text(other.map(template).transpose()?.unwrap_or_default()),
        },
        upper_case: table.read("case", |node| node.choice(&[("upper", true), ("lower", false)]))?,
        after: table.read("after", Node::duration)?.unwrap_or_default(),
        conditions,
    })
}

fn program(node: &Node) -> Result<Program, Diagnostic> {
    let table = node.table("a command", &["run", "read", "exit", "stdout", "takes", "does"])?;
    let run = table.need("run")?;
    // Written out again, references have no spaces in them to be split at.
    let words = shlex::split(&run.template()?.to_string())
        .ok_or_else(|| run.error("a quote in this command is never closed"))?;
    let (pattern, none) = (run.template()?, Values::new());
    let mut values = pattern.names();
    let reads = table.pairs("read", |node| checked(node, &values))?;
    values.extend(reads.iter().map(|(name, _)| name.as_str()));
    let word = |word: &String| {
        let template = Template::parse(word);
        let parts = template.pieces(&none).map(|piece| match piece {
            Piece::Text(text) => regex::escape(text),
            Piece::Value(_) => "(.*)".into(),
        });
        let regex = Regex::new(&format!("(?s)^{}$", parts.collect::<String>()))
            .map_err(|_| run.error("this command is too long"))?;
        Ok((regex, template.names().into_iter().map(str::to_owned).collect()))
    };
    Ok(Program {
        words: words.iter().map(word).collect::<Result<_, Diagnostic>>()?,
        exit: table.read("exit", |node| node.number(0))?.unwrap_or(0),
        stdout: table.read("stdout", |node| checked(node, &values))?.unwrap_or_default(),
        takes: table.read("takes", Node::duration)?.unwrap_or_default(),
        effects: effects(table.get("does"), &Names { values, controls: Vec::new() })?,
        reads,
    })
}

fn endpoint(node: &Node) -> Result<Endpoint, Diagnostic> {
    let table = node.table("an http answer", &["path", "status", "file", "body"])?;
    let (file, body) = (table.text("file")?, table.text("body")?.unwrap_or_default());
    Ok(Endpoint { path: path(table.need("path")?)?, status: status(table)?, file, body })
}
