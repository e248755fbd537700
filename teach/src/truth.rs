//! Proposes ground truth from what a task left on the machine.

use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::teach::{Dialect, References, ServerAddress, Trace, WatchedServer, redaction};
use teachreplay_engine::{Template, Values};

use crate::stable_text::stable_text;

/// The most checks that are proposed.
const MAX_CHECKS: usize = 20;
/// The longest content of a file, in bytes, that is taken for a fixed message.
const MAX_MESSAGE: usize = 80;

/// The truth that is proposed for a suite.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ProposedTruth {
    /// They hold for any values of the inputs.
    pub checks: Vec<ProposedCheck>,
    /// The files that the task made, which have to go before each case.
    pub created: Vec<String>,
}

/// One truth check.
#[derive(Clone, Debug)]
pub struct ProposedCheck {
    /// The file or database that it reads.
    file: Template,
    claim: Claim,
}

/// What a check says of its file.
#[derive(Clone, Debug)]
enum Claim {
    Exists(bool),
    Changed,
    Equals(Template),
    Contains(Template),
    JsonValue { pointer: String, equals: Template },
    CsvRow(Vec<Cell>),
    DatabaseRow { table: String, cells: Vec<Cell>, exists: bool },
}

/// A cell of a row that holds the value of an input.
#[derive(Clone, Debug)]
struct Cell {
    column: String,
    value: Template,
}

/// The checks for `traces`, with references in place of the inputs' values.
pub fn propose_truth(traces: &[Trace], references: &References) -> ProposedTruth {
    let mut traces = traces.to_vec();
    redaction::remove_tokens(&mut traces, &|text| references.holds(text));
    traces.retain(|trace| !is_behind_a_token(trace));

    let mut truth = ProposedTruth::default();
    let mut checked_files = Vec::new();
    for trace in &traces {
        let Some(claim) = claim_of(trace, &traces, references) else { continue };
        let file = match WatchedServer::parse(file_of(trace)) {
            Some(_) => Template::literal(file_of(trace)),
            None => references.template(file_of(trace)),
        };
        let check = ProposedCheck { file, claim };
        if !truth.checks.contains(&check) {
            truth.checks.push(check);
            checked_files.push(file_of(trace));
        }
    }
    for trace in &traces {
        if let Trace::Written { file, new } = trace {
            let has_check = checked_files.contains(&file.as_str());
            truth.add_written(references.template(file), *new, has_check);
        }
    }
    truth.checks.truncate(MAX_CHECKS);
    truth
}

impl ProposedTruth {
    /// The environment variables that its checks take the URLs of databases from.
    pub fn variables(&self) -> Vec<String> {
        let mut variables = Vec::new();
        for server in self.checks.iter().filter_map(ProposedCheck::server) {
            if let ServerAddress::Variable(name) = server.address
                && !variables.contains(&name)
            {
                variables.push(name);
            }
        }
        variables
    }

    /// Adds what can be said of a file as a whole. `has_check` tells whether its content is checked already.
    fn add_written(&mut self, file: Template, is_new: bool, has_check: bool) {
        if has_numbered_name(&file) {
            let name = file.to_string();
            let reads_it = |check: &ProposedCheck| check.source_key() == "file" && check.file.to_string() == name;
            self.checks.retain(|check| !reads_it(check));
        } else if is_new {
            self.created.push(file.to_string());
            if !has_check {
                self.checks.push(ProposedCheck { file, claim: Claim::Exists(true) });
            }
        } else {
            self.checks.push(ProposedCheck { file, claim: Claim::Changed });
        }
    }
}

impl ProposedCheck {
    /// Whether it looks for the value of an input, and so shows that this value has arrived.
    pub fn refers_to_an_input(&self) -> bool {
        let in_claim = match &self.claim {
            Claim::Exists(_) | Claim::Changed => false,
            Claim::Equals(text) | Claim::Contains(text) | Claim::JsonValue { equals: text, .. } => text.is_templated(),
            Claim::CsvRow(cells) | Claim::DatabaseRow { cells, .. } => {
                cells.iter().any(|cell| cell.value.is_templated())
            }
        };
        in_claim || self.file.is_templated()
    }

    /// As a suite has it.
    pub fn entries(&self) -> Entries {
        let server = self.server();
        let source = match &server {
            Some(WatchedServer { dialect, address: ServerAddress::Variable(name), .. }) => {
                Entries::of(dialect.key(), Entries::of("env", Value::literal(name)))
            }
            Some(WatchedServer { dialect, .. }) => Entries::of(dialect.key(), &self.file),
            None => Entries::of(self.source_key(), &self.file),
        };
        match &self.claim {
            Claim::Exists(exists) => source.with("exists", *exists),
            Claim::Changed => source.with("unchanged", false),
            Claim::Equals(text) => source.with("equals", text),
            Claim::Contains(text) => source.with("contains", text),
            Claim::JsonValue { pointer, equals } => source.with("json", Value::text(pointer)).with("equals", equals),
            Claim::CsvRow(cells) => {
                let mut row = Entries::new();
                for cell in cells {
                    row.set_quoted(&cell.column, &cell.value);
                }
                source.with("csv", row)
            }
            Claim::DatabaseRow { table, cells, exists } => source
                .with("query", Value::text(&query_for(server.map(|server| server.dialect), table, cells)))
                .with("params", Value::list(cells.iter().map(|cell| &cell.value)))
                .with("count", usize::from(*exists)),
        }
    }

    /// The database server that it reads, if it reads one.
    fn server(&self) -> Option<WatchedServer> {
        WatchedServer::parse(&self.file.to_string())
    }

    fn source_key(&self) -> &'static str {
        if matches!(self.claim, Claim::DatabaseRow { .. }) { "sqlite" } else { "file" }
    }
}

/// Two checks are the same if they are written alike.
impl PartialEq for ProposedCheck {
    fn eq(&self, other: &Self) -> bool {
        self.entries().to_string() == other.entries().to_string()
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.column == other.column && self.value.to_string() == other.value.to_string()
    }
}

/// What can be checked of the change that `trace`, which is one of `all`, tells of.
fn claim_of(trace: &Trace, all: &[Trace], references: &References) -> Option<Claim> {
    match trace {
        Trace::Written { .. } => None,
        Trace::Removed { .. } => Some(Claim::Exists(false)),
        Trace::Text { line, whole, .. } => claim_of_line(line, *whole, references),
        Trace::Json { pointer, value, .. } => {
            Some(Claim::JsonValue { pointer: pointer.clone(), equals: made_of_inputs(value, references)? })
        }
        Trace::Csv { cells, .. } => {
            let cells = cells_of_inputs(cells, references);
            (!cells.is_empty()).then_some(Claim::CsvRow(cells))
        }
        Trace::Row { table, cells, added, .. } => {
            let cells = cells_of_inputs(cells, references);
            // A row that was changed is told as one lost and one gained. If their inputs agree, no query tells which.
            let is_its_other_half = |other: &Trace| match other {
                Trace::Row { table: other_table, cells: other_cells, added: other_added, .. } => {
                    other_table == table && other_added != added && cells_of_inputs(other_cells, references) == cells
                }
                _ => false,
            };
            if cells.is_empty() || all.iter().any(is_its_other_half) {
                return None;
            }
            Some(Claim::DatabaseRow { table: table.clone(), cells, exists: *added })
        }
    }
}

fn claim_of_line(line: &str, is_whole_file: bool, references: &References) -> Option<Claim> {
    if let Some(text) = made_of_inputs(line, references) {
        return Some(if is_whole_file { Claim::Equals(text) } else { Claim::Contains(text) });
    }
    if is_whole_file && is_fixed_message(line) {
        return Some(Claim::Equals(Template::literal(line)));
    }
    stable_text(line, references).filter(Template::is_templated).map(Claim::Contains)
}

/// Whether a line reads like `done`, and not like an id, a code in capitals or a list.
fn is_fixed_message(line: &str) -> bool {
    let has_lower_case = line.to_uppercase() != line;
    line.len() <= MAX_MESSAGE && has_lower_case && !line.contains(|c: char| c.is_numeric() || c == '[')
}

/// `text` as a template, if it holds the value of an input and nothing that would differ on another run.
fn made_of_inputs(text: &str, references: &References) -> Option<Template> {
    let template = references.template(text);
    let has_own_number = template.render(&Values::new()).contains(|c: char| c.is_ascii_digit());
    let is_stable = !has_own_number && !redaction::has_marker(text);
    (template.is_templated() && is_stable).then_some(template)
}

fn cells_of_inputs(row: &[(String, String)], references: &References) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (column, text) in row {
        if let Some(value) = made_of_inputs(text, references) {
            cells.push(Cell { column: column.clone(), value });
        }
    }
    cells
}

/// A query that gives one row if the table has any with these cells. Their values are its parameters.
fn query_for(server: Option<Dialect>, table: &str, cells: &[Cell]) -> String {
    // SQLite quotes a name as PostgreSQL does, and has no schemas.
    let column = |name: &str| server.unwrap_or(Dialect::Postgres).column(name);
    let table = server.map_or_else(|| column(table), |dialect| dialect.table(table));
    let tests: Vec<String> = cells.iter().map(|cell| format!("{} = ?", column(&cell.column))).collect();
    format!("select distinct 1 from {table} where {}", tests.join(" and "))
}

/// Whether a file is named like `report-17.pdf`, and so will have another name next time.
fn has_numbered_name(file: &Template) -> bool {
    let path = file.render(&Values::new());
    let name = path.rsplit('/').next().unwrap_or_default();
    let stem = name.split('.').next().unwrap_or_default();
    stem.matches(char::is_numeric).count() > 1
}

fn file_of(trace: &Trace) -> &str {
    match trace {
        Trace::Written { file, .. }
        | Trace::Removed { file }
        | Trace::Text { file, .. }
        | Trace::Json { file, .. }
        | Trace::Csv { file, .. }
        | Trace::Row { file, .. } => file,
    }
}

/// Whether the way to a trace leads through a token, which will be another next time.
fn is_behind_a_token(trace: &Trace) -> bool {
    let inside_the_file = match trace {
        Trace::Json { pointer, .. } => redaction::has_marker(pointer),
        Trace::Csv { cells, .. } => cells.iter().any(|(column, _)| redaction::has_marker(column)),
        Trace::Written { .. } | Trace::Removed { .. } | Trace::Text { .. } | Trace::Row { .. } => false,
    };
    inside_the_file || redaction::has_marker(file_of(trace))
}
