use std::time::Duration;

use teachreplay_engine::shell::Command;
use teachreplay_engine::skill::toml_string;
use teachreplay_engine::source::{Node, Span, Table};
use teachreplay_engine::{Diagnostic, Template};

const TEXT: [&str; 7] = ["equals", "contains", "not_contains", "matches", "lines", "sha256", "unchanged"];
const OTHER: [&str; 10] = ["exists", "json", "csv", "count", "query", "params", "rows", "exit", "headers", "status"];

/// One entry of `truth`: a source on the machine, and what must hold of it.
#[derive(Clone, Debug)]
pub struct Check {
    pub(crate) source: Source,
    pub(crate) json: Option<Template>,
    pub(crate) exists: Option<bool>,
    pub(crate) text: Vec<Assertion>,
    pub(crate) count: Option<usize>,
    pub(crate) within: Option<Duration>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    File(Template),
    Csv { file: Template, cells: Vec<(String, Template)> },
    Sqlite { file: Template, query: Template, params: Vec<Parameter>, rows: Option<Vec<Vec<Template>>> },
    Command { command: Template, exit: u8 },
    Http { url: Template, headers: Vec<(String, Template)>, status: Option<u16> },
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub value: Template,
    /// Whether it was written as a string, as opposed to a number or a boolean.
    pub text: bool,
}

/// What is asserted of a text.
#[derive(Clone, Debug)]
pub(crate) enum Assertion {
    Equals(Template),
    Contains(Template),
    NotContains(Template),
    Matches(Template),
    Sha256(Template),
    Lines(usize),
    Unchanged(bool),
}

impl Check {
    /// Reads one check, refusing assertions that its source does not have and a check that asserts nothing.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        const SOURCES: [&str; 4] = ["file", "sqlite", "command", "http"];
        let assertions = [&TEXT[..], &OTHER].concat();
        let table = node.table("a truth check", &[&SOURCES[..], &assertions, &["within"]].concat())?;
        let subject = table.one_of("source", &SOURCES)?;
        let (source, owner, allowed) = source(table, subject)?;
        table.only(&assertions, &allowed, owner)?;
        let check = Self {
            source,
            json: table.read("json", pointer)?,
            exists: table.read("exists", Node::boolean)?,
            text: text_assertions(table)?,
            count: table.read("count", |node| node.number(0))?,
            within: table.read("within", Node::duration)?,
            span: node.span().clone(),
        };
        let (asserts, example) = match &check.source {
            Source::File(_) => (check.exists.is_some() || !check.text.is_empty(), "contains = \"…\""),
            Source::Sqlite { rows, .. } => {
                (rows.is_some() || check.count.is_some() || !check.text.is_empty(), "rows = [[\"…\"]]")
            }
            Source::Csv { cells, .. } => (!cells.is_empty() || check.count.is_some(), "count = 1"),
            Source::Command { .. } | Source::Http { .. } => (true, ""),
        };
        if !asserts {
            return Err(node.error("this check asserts nothing").help(format!("add, say, {example}")));
        }
        if check.exists == Some(false) && !check.text.is_empty() {
            return Err(table
                .need("exists")?
                .error("what does not exist has no text to check")
                .help("keep one of them"));
        }
        Ok(check)
    }

    /// Where it was written.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Every string in it.
    pub fn templates(&self) -> Vec<&Template> {
        let mut all: Vec<&Template> = match &self.source {
            Source::File(only) | Source::Command { command: only, .. } => vec![only],
            Source::Csv { file: first, cells: pairs } | Source::Http { url: first, headers: pairs, .. } => {
                std::iter::once(first).chain(pairs.iter().map(|(_, value)| value)).collect()
            }
            Source::Sqlite { file, query, params, rows } => {
                let params = params.iter().map(|parameter| &parameter.value);
                [file, query].into_iter().chain(params).chain(rows.iter().flatten().flatten()).collect()
            }
        };
        all.extend(&self.json);
        all.extend(self.text.iter().filter_map(Assertion::template));
        all
    }

    /// A check that the same source is as it was before the replay.
    pub fn as_unchanged(&self) -> Self {
        let source = match self.source.clone() {
            Source::Csv { file, .. } => Source::File(file),
            Source::Sqlite { file, query, params, .. } => Source::Sqlite { file, query, params, rows: None },
            other => other,
        };
        Self {
            source,
            json: None,
            exists: None,
            text: vec![Assertion::Unchanged(true)],
            count: None,
            within: None,
            span: self.span.clone(),
        }
    }

    /// The entries of an inline table that name its source.
    pub fn source_entries(&self) -> String {
        let written = |template: &Template| toml_string(&template.to_string());
        match &self.source {
            Source::File(file) | Source::Csv { file, .. } => format!("file = {}", written(file)),
            Source::Command { command, exit } => format!("command = {}, exit = {exit}", written(command)),
            Source::Sqlite { file, query, params, .. } => {
                let params: Vec<String> =
                    params.iter().map(|it| if it.text { written(&it.value) } else { it.value.to_string() }).collect();
                let params =
                    if params.is_empty() { String::new() } else { format!(", params = [{}]", params.join(", ")) };
                format!("sqlite = {}, query = {}{params}", written(file), written(query))
            }
            Source::Http { url, headers, .. } => {
                let headers: Vec<String> =
                    headers.iter().map(|(name, value)| format!("{} = {}", toml_string(name), written(value))).collect();
                format!("http = {}, headers = {{ {} }}", written(url), headers.join(", "))
            }
        }
    }

    /// The file or database that it reads, if it reads one.
    pub fn file(&self) -> Option<&Template> {
        match &self.source {
            Source::File(file) | Source::Csv { file, .. } | Source::Sqlite { file, .. } => Some(file),
            _ => None,
        }
    }

    /// Whether it compares with what was there before the replay.
    pub fn compares(&self) -> bool {
        self.text.iter().any(|it| matches!(it, Assertion::Unchanged(_)))
    }

    /// Whether it says that something did not happen.
    pub(crate) fn is_negative(&self) -> bool {
        let no_rows = matches!(&self.source, Source::Sqlite { rows: Some(rows), .. } if rows.is_empty());
        let absent =
            |it: &Assertion| matches!(it, Assertion::NotContains(_) | Assertion::Unchanged(true) | Assertion::Lines(0));
        self.exists == Some(false) || self.count == Some(0) || no_rows || self.text.iter().any(absent)
    }
}

impl Assertion {
    fn template(&self) -> Option<&Template> {
        match self {
            Self::Equals(it) | Self::Contains(it) | Self::NotContains(it) | Self::Matches(it) | Self::Sha256(it) => {
                Some(it)
            }
            Self::Lines(_) | Self::Unchanged(_) => None,
        }
    }
}

/// The source, its name in errors, and the assertions that it has.
fn source(table: Table<'_>, subject: &Node) -> Result<(Source, &'static str, Vec<&'static str>), Diagnostic> {
    let first = subject.string().and(subject.template())?;
    let with_text = |own: &[&'static str]| [&TEXT[..], own].concat();
    Ok(match subject.key() {
        "file" if table.get("csv").is_some() => {
            (Source::Csv { file: first, cells: table.pairs("csv", Node::template)? }, "csv", vec!["csv", "count"])
        }
        "file" => (Source::File(first), "file", with_text(&["exists", "json"])),
        "sqlite" => {
            let parameter = |node: &Node| Ok(Parameter { value: node.template()?, text: node.is_string() });
            let source = Source::Sqlite {
                file: first,
                query: table.need("query")?.template()?,
                params: table.each("params", parameter)?,
                rows: table.read("rows", |rows| rows.list()?.iter().map(Node::templates).collect())?,
            };
            (source, "sqlite", vec!["query", "params", "rows", "count", "unchanged"])
        }
        "command" => {
            let exit = table.read("exit", |node| node.number(0))?.unwrap_or(0);
            (Source::Command { command: Command::checked(first)?, exit }, "command", with_text(&["exit", "json"]))
        }
        _ => {
            let (headers, status) =
                (table.pairs("headers", Node::template)?, table.read("status", |it| it.number(100))?);
            (Source::Http { url: first, headers, status }, "http", with_text(&["headers", "status", "json", "exists"]))
        }
    })
}

fn pointer(node: &Node) -> Result<Template, Diagnostic> {
    match node.string()? {
        text if text.is_empty() || text.starts_with('/') => node.template(),
        text => {
            let fix = text.trim_start_matches(['$', '.']).replace(['.', '['], "/").replace(']', "");
            Err(node.error("`json` is a JSON Pointer, which begins with `/`").help(format!("write json = \"/{fix}\"")))
        }
    }
}

fn text_assertions(table: Table<'_>) -> Result<Vec<Assertion>, Diagnostic> {
    let mut all = Vec::new();
    for node in TEXT.iter().filter_map(|key| table.get(key)) {
        let parts = || match node.one_or_many().iter().find(|part| part.scalar().is_ok_and(str::is_empty)) {
            Some(empty) => Err(empty.error(format!("`{}` is empty, so it checks nothing", node.key()))),
            None => node.templates(),
        };
        match node.key() {
            "equals" => all.push(Assertion::Equals(node.template()?)),
            "contains" => all.extend(parts()?.into_iter().map(Assertion::Contains)),
            "not_contains" => all.extend(parts()?.into_iter().map(Assertion::NotContains)),
            "matches" => all.push(Assertion::Matches(node.template()?.into_pattern()?)),
            "lines" => all.push(Assertion::Lines(node.number(0)?)),
            "sha256" => all.push(Assertion::Sha256(node.template()?)),
            _ => all.push(Assertion::Unchanged(node.boolean()?)),
        }
    }
    Ok(all)
}
