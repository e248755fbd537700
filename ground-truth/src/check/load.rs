//! The keys of a truth check, and which of them go together.

use std::time::Duration;

use teachreplay_engine::model::InputValues;
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::{
    Declared, Entries, Node, OneOrMany, Shape, StringTemplate, Table, TemplateOrEnv, Value,
};
use teachreplay_engine::{Diagnostic, Template, Values, declare};

use super::{Assertion, Check, Source};
use crate::changes::ChangesKeys;
use crate::dialect::Dialect;
use crate::query::{Parameter, Query};
use crate::server::Address;

declare! {
    /// A check has exactly one of these.
    struct SourceKeys {
        /// Reads this file. A relative path starts in the work folder.
        file: Option<StringTemplate> = not_blank,
        /// Asks `query` of this SQLite database.
        sqlite: Option<StringTemplate> = not_blank,
        /// Asks `query` of the PostgreSQL database at this URL, from the computer.
        postgres: Option<TemplateOrEnv> = |node| server_url(node, Dialect::Postgres),
        /// Asks `query` of the MySQL or MariaDB database at this URL, from the computer.
        mysql: Option<TemplateOrEnv> = |node| server_url(node, Dialect::Mysql),
        /// Runs this command, and reads its standard output.
        command: Option<StringTemplate> = not_blank,
        /// Sends a GET to this address, from the computer, and reads the body.
        http: Option<StringTemplate>,
        /// Compares this SQLite database, file or folder, or the database at this postgres:// or mysql:// URL, before
        /// and after the replay.
        changes: Option<TemplateOrEnv> = store,
    }
}

declare! {
    /// What may be asserted of the text of a file, a command or a request.
    struct TextKeys {
        /// The text is this, apart from one final newline.
        equals: Option<Template>,
        /// The text has this part, or all of these.
        contains: Option<OneOrMany<Template>> = parts_to_find,
        /// The text lacks this part, or all of these.
        not_contains: Option<OneOrMany<Template>> = parts_to_rule_out,
        /// This regular expression is found in the text.
        matches: Option<Template> = pattern,
        /// The text has this many lines.
        lines: Option<usize>,
        /// The text has this hash.
        sha256: Option<Template>,
        /// The text, or the answer to `query`, is as it was before the replay. A file that stays absent counts. With
        /// `false`, it has to differ.
        unchanged: Option<bool>,
    }
}

declare! {
    /// The keys that go with some sources only. [`Source::keys`] says with which.
    struct DetailKeys {
        /// Whether the file, or the value at `json`, is there.
        exists: Option<bool>,
        /// Narrows the text to one value, by a JSON Pointer such as "/items/0/name".
        json: Option<StringTemplate> = pointer,
        /// For `file`: some row has these cells, by the names of their columns.
        csv: Option<Entries<Template>>,
        /// For `csv` and a database: exactly this many rows fit.
        count: Option<usize>,
        /// For a database: SQL that only reads.
        query: Option<Template>,
        /// For a database: the values of the query's `?` marks.
        params: Vec<Parameter>,
        /// For a database: all rows of the answer.
        rows: Option<Vec<OneOrMany<Template>>>,
        /// For `command`: its exit code. Default: 0.
        exit: Option<u8>,
        /// For `http`: sent with the request.
        headers: Entries<TemplateOrEnv>,
        /// For `http`: the status of the answer. Default: any 2xx.
        status: Option<u16> = |node| node.number::<u16>(100),
    }
}

declare! {
    struct TimeKeys {
        /// How long to wait for it to hold. A check that something did not happen is watched for all that time.
        within: Option<Duration>,
        /// The check applies only to the cases that this names.
        when: Option<Inputs>,
    }
}

declare! {
    #[table(name = "CheckWhen", what = "a check's `when`")]
    struct Inputs {
        /// The inputs and vars, with the values that they must have.
        input: InputValues,
    }
}

impl Value for Check {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Self::load(node)
    }

    fn shape() -> Shape {
        let keys = || {
            [SourceKeys::keys(), TextKeys::keys(), DetailKeys::keys(), ChangesKeys::keys(), TimeKeys::keys()].concat()
        };
        Shape::Table { name: "Check", keys }
    }
}

impl Check {
    /// Reads one check, refusing assertions that its source does not have and a check that asserts nothing.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        let assertions = [TextKeys::KEYS, DetailKeys::KEYS, ChangesKeys::KEYS].concat();
        let table = node.table("a truth check", &[SourceKeys::KEYS, &assertions, TimeKeys::KEYS].concat())?;
        table.one_of("source", SourceKeys::KEYS)?;
        let details = DetailKeys::from_table(table)?;
        let (exists, count, json) = (details.exists, details.count, details.json.clone());
        let source = Source::load(table, details)?;
        table.only(&assertions, &source.keys(), source.name())?;
        let TimeKeys { within, when } = TimeKeys::from_table(table)?;
        let check = Self {
            source,
            json: json.map(|StringTemplate(pointer)| pointer),
            exists,
            text: TextKeys::from_table(table)?.into_assertions(),
            count,
            within,
            when: when.map(|when| when.input).unwrap_or_default(),
            may_fail_as_before: false,
            span: node.span().clone(),
        };
        if let Some(example) = check.missing_assertion() {
            return Err(node.error("this check asserts nothing").help(format!("add, say, {example}")));
        }
        if check.exists == Some(false) && !check.text.is_empty() {
            let error = table.need("exists")?.error("what does not exist has no text to check");
            return Err(error.help("keep one of them"));
        }
        Ok(check)
    }

    /// An example of an assertion, if it has none and its source implies none.
    fn missing_assertion(&self) -> Option<&'static str> {
        if self.exists.is_some() || self.count.is_some() || !self.text.is_empty() {
            return None;
        }
        match &self.source {
            Source::File(_) => Some("contains = \"…\""),
            Source::Sqlite { rows: None, .. } | Source::Server { rows: None, .. } => Some("rows = [[\"…\"]]"),
            Source::Csv { cells, .. } if cells.is_empty() => Some("count = 1"),
            Source::Changes(changes) if changes.groups.is_empty() && !changes.is_exact => {
                Some("added.orders = [{ customer = \"…\" }]")
            }
            _ => None,
        }
    }
}

impl Source {
    fn load(table: Table<'_>, details: DetailKeys) -> Result<Self, Diagnostic> {
        let query =
            details.query.map(|sql| Query { sql, params: details.params }).ok_or_else(|| table.missing("query"));
        let rows = details.rows.map(|rows| rows.into_iter().map(|OneOrMany(cells)| cells).collect());
        Ok(match SourceKeys::from_table(table)? {
            SourceKeys { file: Some(StringTemplate(file)), .. } => match details.csv {
                Some(cells) => Self::Csv { file, cells: cells.into_pairs() },
                None => Self::File(file),
            },
            SourceKeys { sqlite: Some(StringTemplate(file)), .. } => Self::Sqlite { file, query: query?, rows },
            SourceKeys { postgres: Some(TemplateOrEnv(url)), .. } => {
                Self::Server { dialect: Dialect::Postgres, url, query: query?, rows }
            }
            SourceKeys { mysql: Some(TemplateOrEnv(url)), .. } => {
                Self::Server { dialect: Dialect::Mysql, url, query: query?, rows }
            }
            SourceKeys { command: Some(StringTemplate(command)), .. } => {
                Self::Command { command: Command::checked(command)?, exit: details.exit.unwrap_or(0) }
            }
            SourceKeys { http: Some(StringTemplate(url)), .. } => {
                let headers = details.headers.into_pairs().into_iter();
                let headers = headers.map(|(name, TemplateOrEnv(value))| (name, value)).collect();
                Self::Http { url, headers, status: details.status }
            }
            SourceKeys { changes: Some(TemplateOrEnv(source)), .. } => {
                Self::Changes(ChangesKeys::from_table(table)?.into_changes(source)?)
            }
            _ => unreachable!("`one_of` has found a source"),
        })
    }

    fn name(&self) -> &'static str {
        match self {
            Self::File(_) => "file",
            Self::Csv { .. } => "csv",
            Self::Sqlite { .. } => "sqlite",
            Self::Server { dialect, .. } => dialect.key(),
            Self::Command { .. } => "command",
            Self::Http { .. } => "http",
            Self::Changes(_) => "changes",
        }
    }

    /// The keys that go with it.
    fn keys(&self) -> Vec<&'static str> {
        match self {
            Self::File(_) => [TextKeys::KEYS, &["exists", "json"]].concat(),
            Self::Csv { .. } => vec!["csv", "count"],
            Self::Sqlite { .. } | Self::Server { .. } => vec!["query", "params", "rows", "count", "unchanged"],
            Self::Command { .. } => [TextKeys::KEYS, &["exit", "json"]].concat(),
            Self::Http { .. } => [TextKeys::KEYS, &["headers", "status", "json", "exists"]].concat(),
            Self::Changes(_) => ChangesKeys::KEYS.to_vec(),
        }
    }
}

impl TextKeys {
    fn into_assertions(self) -> Vec<Assertion> {
        let OneOrMany(wanted) = self.contains.unwrap_or_default();
        let OneOrMany(unwanted) = self.not_contains.unwrap_or_default();
        let mut all = Vec::new();
        all.extend(self.equals.map(Assertion::Equals));
        all.extend(wanted.into_iter().map(Assertion::Contains));
        all.extend(unwanted.into_iter().map(Assertion::NotContains));
        all.extend(self.matches.map(Assertion::Matches));
        all.extend(self.lines.map(Assertion::Lines));
        all.extend(self.sha256.map(Assertion::Sha256));
        all.extend(self.unchanged.map(Assertion::Unchanged));
        all
    }
}

fn checks_nothing(node: &Node) -> Diagnostic {
    node.error(format!("`{}` is empty, so it checks nothing", node.key()))
}

fn not_blank(node: &Node) -> Result<StringTemplate, Diagnostic> {
    if node.string()?.trim().is_empty() {
        return Err(checks_nothing(node));
    }
    StringTemplate::read(node)
}

/// A URL with no reference in it is checked at once.
fn server_url(node: &Node, dialect: Dialect) -> Result<TemplateOrEnv, Diagnostic> {
    let TemplateOrEnv(url) = TemplateOrEnv::read(node)?;
    if !url.is_templated() {
        Address::parse(dialect, &url.render(&Values::new())).map_err(|why| node.error(why))?;
    }
    Ok(TemplateOrEnv(url))
}

/// A path, or the URL of a database.
fn store(node: &Node) -> Result<TemplateOrEnv, Diagnostic> {
    if node.is_table() {
        return TemplateOrEnv::read(node);
    }
    let written = node.string()?;
    match Dialect::of_url(written) {
        Some(dialect) => server_url(node, dialect),
        None if written.contains("://") => Err(node.error("`changes` takes a path, or a postgres:// or mysql:// URL")),
        None if written.contains('*') => {
            Err(node.error("`changes` takes one file or folder").help("name the folder, and put the `*` into an entry"))
        }
        None => not_blank(node).map(|StringTemplate(path)| TemplateOrEnv(path)),
    }
}

fn pointer(node: &Node) -> Result<StringTemplate, Diagnostic> {
    let text = node.string()?;
    if !text.is_empty() && !text.starts_with('/') {
        // It is likely a JSONPath, such as `$.items[0].name`.
        let fix = text.trim_start_matches(['$', '.']).replace(['.', '['], "/").replace(']', "");
        let error = node.error("`json` is a JSON Pointer, which begins with `/`");
        return Err(error.help(format!("write json = \"/{fix}\"")));
    }
    StringTemplate::read(node)
}

/// Nearly every text has a space, so to find one proves nothing. To rule one out, or to find a tab, does.
fn is_in_any_text(part: &str) -> bool {
    part.chars().all(|c| c == ' ')
}

fn parts_to_find(node: &Node) -> Result<OneOrMany<Template>, Diagnostic> {
    parts(node, is_in_any_text)
}

fn parts_to_rule_out(node: &Node) -> Result<OneOrMany<Template>, Diagnostic> {
    parts(node, str::is_empty)
}

fn parts(node: &Node, proves_nothing: fn(&str) -> bool) -> Result<OneOrMany<Template>, Diagnostic> {
    if node.one_or_many().is_empty() {
        return Err(checks_nothing(node));
    }
    for part in node.one_or_many() {
        if proves_nothing(part.scalar()?) {
            return Err(checks_nothing(part));
        }
    }
    OneOrMany::read(node)
}

fn pattern(node: &Node) -> Result<Template, Diagnostic> {
    parts_to_find(node)?;
    node.template()?.into_pattern()
}
