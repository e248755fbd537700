use std::time::Duration;

use teachreplay_engine::model::toml_string;
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::{Node, Span, Table};
use teachreplay_engine::{Diagnostic, Template, Trouble};

use crate::query::Query;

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
    Sqlite { file: Template, query: Query, rows: Option<Vec<Vec<Template>>> },
    Command { command: Template, exit: u8 },
    Http { url: Template, headers: Vec<(String, Template)>, status: Option<u16> },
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
        let source = Source::load(table, subject)?;
        table.only(&assertions, &source.assertions(), source.name())?;
        let check = Self {
            source,
            json: table.read("json", pointer)?,
            exists: table.read("exists", Node::boolean)?,
            text: text_assertions(table)?,
            count: table.read("count", |node| node.number(0))?,
            within: table.read("within", Node::duration)?,
            span: node.span().clone(),
        };
        if let Some(example) = check.missing_assertion() {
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

    /// An example of an assertion, if it has none and its source implies none.
    fn missing_assertion(&self) -> Option<&'static str> {
        if self.exists.is_some() || self.count.is_some() || !self.text.is_empty() {
            return None;
        }
        match &self.source {
            Source::File(_) => Some("contains = \"…\""),
            Source::Sqlite { rows: None, .. } => Some("rows = [[\"…\"]]"),
            Source::Csv { cells, .. } if cells.is_empty() => Some("count = 1"),
            _ => None,
        }
    }

    /// Every string in it.
    pub fn templates(&self) -> Vec<&Template> {
        let mut all = self.source.templates();
        match &self.source {
            Source::Csv { cells, .. } => all.extend(cells.iter().map(|(_, value)| value)),
            Source::Sqlite { query, rows, .. } => {
                all.extend(query.templates());
                all.extend(rows.iter().flatten().flatten());
            }
            Source::File(_) | Source::Command { .. } | Source::Http { .. } => {}
        }
        all.extend(&self.json);
        all.extend(self.text.iter().filter_map(Assertion::template));
        all
    }

    /// The headers of its own that it sends, by name.
    pub fn headers(&self) -> &[(String, Template)] {
        match &self.source {
            Source::Http { headers, .. } => headers,
            _ => &[],
        }
    }

    /// The error for a check that cannot be judged, and so neither holds nor breaks.
    pub(crate) fn unusable(&self, why: impl std::fmt::Display) -> Trouble {
        Trouble::Failed(format!("the truth check at {}: {why}", self.span.place()))
    }

    /// A check that the same source is as it was before the replay.
    pub fn as_unchanged(&self) -> Self {
        let source = match self.source.clone() {
            Source::Csv { file, .. } => Source::File(file),
            Source::Sqlite { file, query, .. } => Source::Sqlite { file, query, rows: None },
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
            Source::Sqlite { file, query, .. } => format!("sqlite = {}, {}", written(file), query.entries()),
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

impl Source {
    /// `subject` is the entry of `table` that names the source.
    fn load(table: Table<'_>, subject: &Node) -> Result<Self, Diagnostic> {
        if subject.key() != "http" && subject.string()?.trim().is_empty() {
            return Err(subject.error(format!("`{}` is empty, so it checks nothing", subject.key())));
        }
        let template = subject.string().and(subject.template())?;
        Ok(match subject.key() {
            "file" if table.get("csv").is_some() => {
                Self::Csv { file: template, cells: table.pairs("csv", Node::template)? }
            }
            "file" => Self::File(template),
            "sqlite" => Self::Sqlite {
                file: template,
                query: Query::load(table)?,
                rows: table.read("rows", |rows| rows.list()?.iter().map(Node::templates).collect())?,
            },
            "command" => Self::Command {
                command: Command::checked(template)?,
                exit: table.read("exit", |node| node.number(0))?.unwrap_or(0),
            },
            _ => Self::Http {
                url: template,
                headers: table.pairs("headers", Node::template)?,
                status: table.read("status", |node| node.number(100))?,
            },
        })
    }

    fn name(&self) -> &'static str {
        match self {
            Self::File(_) => "file",
            Self::Csv { .. } => "csv",
            Self::Sqlite { .. } => "sqlite",
            Self::Command { .. } => "command",
            Self::Http { .. } => "http",
        }
    }

    /// The keys that go with it.
    fn assertions(&self) -> Vec<&'static str> {
        let with_text = |own: &[&'static str]| [&TEXT[..], own].concat();
        match self {
            Self::File(_) => with_text(&["exists", "json"]),
            Self::Csv { .. } => vec!["csv", "count"],
            Self::Sqlite { .. } => vec!["query", "params", "rows", "count", "unchanged"],
            Self::Command { .. } => with_text(&["exit", "json"]),
            Self::Http { .. } => with_text(&["headers", "status", "json", "exists"]),
        }
    }

    /// Its path, command or URL.
    pub fn subject(&self) -> &Template {
        match self {
            Self::File(file) | Self::Csv { file, .. } | Self::Sqlite { file, .. } => file,
            Self::Command { command, .. } => command,
            Self::Http { url, .. } => url,
        }
    }

    /// The strings that it takes to fetch it.
    pub fn templates(&self) -> Vec<&Template> {
        let mut all = vec![self.subject()];
        if let Self::Http { headers, .. } = self {
            all.extend(headers.iter().map(|(_, value)| value));
        }
        all
    }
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
        if matches!(node.key(), "contains" | "not_contains" | "matches") {
            refuse_empty(node)?;
        }
        match node.key() {
            "equals" => all.push(Assertion::Equals(node.template()?)),
            "contains" => all.extend(node.templates()?.into_iter().map(Assertion::Contains)),
            "not_contains" => all.extend(node.templates()?.into_iter().map(Assertion::NotContains)),
            "matches" => all.push(Assertion::Matches(node.template()?.into_pattern()?)),
            "lines" => all.push(Assertion::Lines(node.number(0)?)),
            "sha256" => all.push(Assertion::Sha256(node.template()?)),
            _ => all.push(Assertion::Unchanged(node.boolean()?)),
        }
    }
    Ok(all)
}

/// Nearly every text has a space, so to find one proves nothing. To rule one out, or to find a tab, does.
fn refuse_empty(node: &Node) -> Result<(), Diagnostic> {
    let message = format!("`{}` is empty, so it checks nothing", node.key());
    if node.one_or_many().is_empty() {
        return Err(node.error(message));
    }
    for part in node.one_or_many() {
        let text = part.scalar()?;
        let only_spaces = text.chars().all(|c| c == ' ');
        if text.is_empty() || (only_spaces && node.key() != "not_contains") {
            return Err(part.error(message));
        }
    }
    Ok(())
}
