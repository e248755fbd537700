//! Reading a SQLite database on any machine, with no program there and without writing to it.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, OpenFlags};
use sha2::{Digest, Sha256};
use teachreplay_engine::template::Piece;
use teachreplay_engine::{Machine, Template, Trouble, Values};
use tempfile::TempDir;

use crate::check::Parameter;
use crate::text::{Fingerprint, hex};

/// The most rows that are kept of a query; the rest are only counted.
const MAX_ROWS: usize = 100_000;
/// How often a database that is being written is copied before that is given up.
const MAX_COPIES: usize = 20;

/// An open database.
pub struct Database {
    connection: Connection,
    /// Holds the copy, where the machine is not this one.
    _copy: Option<TempDir>,
}

/// The answer to a query.
#[derive(Debug, Default)]
pub struct Answer {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The first rows.
    pub rows: Vec<Vec<Cell>>,
    /// How many rows there are.
    pub count: usize,
    /// Of all rows, if it was asked for.
    pub fingerprint: Option<Fingerprint>,
}

/// One value of a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// `NULL`.
    Null,
    /// An integer or a real, in its shortest decimal form.
    Number(String),
    /// Text or a blob; as in `x'ff01'` where it is not UTF-8.
    Text(String),
}

impl Cell {
    /// Whether this is what a suite wrote. TOML has no null, so `NULL` is written `"NULL"`.
    pub(crate) fn is(&self, expected: &str) -> bool {
        match self {
            Self::Null => expected == "NULL",
            Self::Text(text) => text == expected,
            Self::Number(number) => {
                let unpadded = if expected.contains('.') {
                    expected.trim_end_matches('0').trim_end_matches('.')
                } else {
                    expected
                };
                number == unpadded || matches!((number.as_str(), expected), ("1", "true") | ("0", "false"))
            }
        }
    }

    /// As a suite would write it.
    pub fn text(&self) -> &str {
        match self {
            Self::Null => "NULL",
            Self::Number(text) | Self::Text(text) => text,
        }
    }
}

impl Database {
    /// Opens the database at `path` with its write-ahead log, or gives `None` if there is no such file.
    pub fn open(machine: &mut dyn Machine, path: &str, timeout: Duration) -> Result<Option<Self>, Trouble> {
        let failed =
            |error: &dyn std::fmt::Display| Trouble::Failed(format!("cannot read the database {path}: {error}"));
        let (opened, copy) = match machine.local_path(path) {
            Some(local) if !local.exists() => return Ok(None),
            Some(local) if !local.is_file() => return Err(failed(&"it is not a regular file")),
            Some(local) => (Connection::open_with_flags(local, OpenFlags::SQLITE_OPEN_READ_ONLY), None),
            None => {
                let folder =
                    tempfile::Builder::new().prefix("teachreplay-").tempdir().map_err(|error| failed(&error))?;
                if !copy_at_rest(machine, path, folder.path())? {
                    return Ok(None);
                }
                (Connection::open(folder.path().join("db")), Some(folder))
            }
        };
        let connection = opened.map_err(|error| failed(&error))?;
        connection.busy_timeout(timeout).map_err(|error| failed(&error))?;
        let deadline = Instant::now() + timeout;
        connection.progress_handler(10_000, Some(move || Instant::now() > deadline));
        Ok(Some(Self { connection, _copy: copy }))
    }

    /// Runs a query that takes no parameters.
    pub fn select(&self, query: &str) -> Result<Answer, String> {
        self.query(&Template::literal(query), &[], &Values::new(), false)
    }

    pub(crate) fn query(
        &self,
        query: &Template,
        params: &[Parameter],
        values: &Values,
        fingerprinted: bool,
    ) -> Result<Answer, String> {
        let (sql, references) = bind(query, values)?;
        let reason = |error: rusqlite::Error| match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::OperationInterrupted) => "the query ran out of time".into(),
            _ => error.to_string(),
        };
        let mut statement = self.connection.prepare(&sql).map_err(reason)?;
        if !statement.readonly() {
            return Err("a truth query only reads".into());
        }
        let mut params = params.iter();
        for index in 1..=statement.parameter_count() {
            let reference = statement.parameter_name(index).and_then(|name| name.strip_prefix(REFERENCE)?.parse().ok());
            let value = match reference.and_then(|at: usize| references.get(at)) {
                Some(value) => Value::Text(value.clone()),
                None => parameter(params.next().ok_or("the query takes more `params` than are given")?, values),
            };
            statement.raw_bind_parameter(index, value).map_err(reason)?;
        }
        if params.next().is_some() {
            return Err("the query takes fewer `params` than are given".into());
        }
        let mut answer =
            Answer { columns: statement.column_names().into_iter().map(Into::into).collect(), ..Answer::default() };
        let (mut rows, mut hasher) = (statement.raw_query(), fingerprinted.then(Sha256::new));
        while let Some(row) = rows.next().map_err(reason)? {
            answer.count += 1;
            let kept = answer.count <= MAX_ROWS;
            if kept || fingerprinted {
                let cells = (0..answer.columns.len()).map(|at| row.get_ref(at).map(cell));
                let cells: Vec<Cell> = cells.collect::<Result<_, _>>().map_err(reason)?;
                hasher.iter_mut().for_each(|hasher| hasher.update(format!("{cells:?}")));
                answer.rows.extend(kept.then_some(cells));
            }
        }
        answer.fingerprint = hasher.map(|hasher| hasher.finalize().into());
        Ok(answer)
    }
}

fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(number) => Cell::Number(number.to_string()),
        ValueRef::Real(number) => Cell::Number(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Cell::Text(std::str::from_utf8(bytes).map_or_else(|_| format!("x'{}'", hex(bytes)), Into::into))
        }
    }
}

fn parameter(parameter: &Parameter, values: &Values) -> Value {
    let text = parameter.value.render(values);
    match (text.as_str(), text.parse(), text.parse()) {
        _ if parameter.text => Value::Text(text),
        ("true", ..) => Value::Integer(1),
        ("false", ..) => Value::Integer(0),
        (_, Ok(number), _) => Value::Integer(number),
        (_, _, Ok(number)) => Value::Real(number),
        _ => Value::Text(text),
    }
}

const REFERENCE: &str = ":teachreplay_";

/// The query with a parameter for each reference, and the values for those.
/// A string literal with references in it becomes a concatenation in parentheses.
fn bind(query: &Template, values: &Values) -> Result<(String, Vec<String>), String> {
    let (mut sql, mut references) = (String::new(), Vec::new());
    // The quote or comment that is open, by what closes it, and where it began.
    let mut open: Option<(&str, usize)> = None;
    let mut spliced = false;
    for piece in query.pieces(values) {
        match (piece, open) {
            (Piece::Value(value), _) => {
                let name = format!("{REFERENCE}{}", references.len());
                references.push(value.into_owned());
                match open {
                    Some(("'", start)) => {
                        if !std::mem::replace(&mut spliced, true) {
                            sql.insert(start, '(');
                        }
                        sql.push_str(&format!("' || {name} || '"));
                    }
                    // As a quoted name it would be taken for a string, and match nothing.
                    Some(("\"", _)) => return Err("a reference cannot stand in double quotes; use single ones".into()),
                    _ => sql.push_str(&format!(" {name} ")),
                }
            }
            (Piece::Text(mut rest), _) => {
                while let Some(c) = rest.chars().next() {
                    let opener = [("'", "'"), ("\"", "\""), ("--", "\n"), ("/*", "*/")]
                        .into_iter()
                        .find(|it| rest.starts_with(it.0));
                    let (token, closes) = match (open, opener) {
                        (Some(("'", _)), _) if rest.starts_with("''") => ("''", false),
                        (Some((closer, _)), _) if rest.starts_with(closer) => (closer, true),
                        (None, Some((token, closer))) => {
                            open = Some((closer, sql.len()));
                            (token, false)
                        }
                        _ => (&rest[..c.len_utf8()], false),
                    };
                    sql.push_str(token);
                    rest = &rest[token.len()..];
                    if closes {
                        open = None;
                        sql.extend(std::mem::take(&mut spliced).then_some(')'));
                    }
                }
            }
        }
    }
    Ok((sql, references))
}

/// Copies the database with its log and journal until two copies in a row are the same. Says whether it exists.
fn copy_at_rest(machine: &mut dyn Machine, path: &str, folder: &Path) -> Result<bool, Trouble> {
    let mut previous = None;
    for _ in 0..MAX_COPIES {
        let mut hasher = Sha256::new();
        for suffix in ["", "-wal", "-journal"] {
            let copy = folder.join(format!("db{suffix}"));
            let copied = match machine.open(&format!("{path}{suffix}"))? {
                None if suffix.is_empty() => return Ok(false),
                None => std::fs::write(&copy, "").map(|()| 0),
                Some(mut file) => std::fs::File::create(&copy)
                    .and_then(|mut to| std::io::copy(&mut file, &mut to))
                    .and_then(|_| std::io::copy(&mut std::fs::File::open(&copy)?, &mut hasher)),
            };
            copied.map_err(|error| Trouble::Failed(format!("cannot copy the database {path}: {error}")))?;
        }
        let fingerprint = Some(hasher.finalize());
        if std::mem::replace(&mut previous, fingerprint) == fingerprint {
            return Ok(true);
        }
    }
    Err(Trouble::Failed(format!("the database {path} changed during each of {MAX_COPIES} tries to read it")))
}
