//! Reading a SQLite database on any machine, with no program there and without writing to it.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, Statement};
use sha2::{Digest, Sha256};
use teachreplay_engine::{Machine, Trouble};
use tempfile::TempDir;

use crate::query::BoundQuery;
use crate::text::{Fingerprint, hex};

/// The most rows that are kept of a query; the rest are only counted.
const MAX_ROWS: usize = 100_000;
/// How often a database that is being written is copied before that is given up.
const MAX_COPIES: usize = 20;

/// An open database.
pub struct Database {
    connection: Connection,
    /// For each query.
    timeout: Duration,
    /// Holds the copy, where the machine is not this one.
    copy: Option<TempDir>,
}

/// Why a query has no answer.
#[derive(Debug)]
pub enum QueryError {
    /// The database lacks a table, which the app may not have made yet.
    NoTable(String),
    /// SQLite points at a word of the query, such as a column that does not exist.
    WrongWord(String),
    /// Anything else, as when it ran out of time.
    Other(String),
}

impl From<rusqlite::Error> for QueryError {
    fn from(error: rusqlite::Error) -> Self {
        match error {
            rusqlite::Error::SqlInputError { msg, .. } => Self::WrongWord(msg),
            _ if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => {
                Self::Other("the query ran out of time".into())
            }
            _ => Self::Other(error.to_string()),
        }
    }
}

impl std::fmt::Display for QueryError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::NoTable(why) | Self::WrongWord(why) | Self::Other(why)) = self;
        f.write_str(why)
    }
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
        let database = opened.and_then(|connection| Self::new(connection, timeout, copy));
        database.map(Some).map_err(|error| failed(&error))
    }

    fn new(connection: Connection, timeout: Duration, copy: Option<TempDir>) -> rusqlite::Result<Self> {
        connection.busy_timeout(timeout)?;
        // Or else a misspelt "column" is taken for a string, and quietly matches nothing.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        Ok(Self { connection, timeout, copy })
    }

    /// The database as it is now, whatever is written to it later; `None` if it cannot be copied.
    pub fn frozen(self) -> Option<Self> {
        if self.copy.is_some() {
            return Some(self);
        }
        // With no name, SQLite makes a temporary database and removes it again.
        let mut copy = Connection::open("").ok()?;
        let copied = Backup::new(&self.connection, &mut copy).ok()?.step(-1).ok()?;
        if copied != StepResult::Done {
            return None;
        }
        Self::new(copy, self.timeout, None).ok()
    }

    /// Runs a query that takes no parameters.
    pub fn select(&self, sql: &str) -> Result<Answer, String> {
        let answer = self.prepare(sql).and_then(|statement| read_rows(statement, false));
        answer.map_err(|error| error.to_string())
    }

    pub(crate) fn query(&self, query: &BoundQuery, fingerprinted: bool) -> Result<Answer, QueryError> {
        let mut statement = self.prepare(&query.sql)?;
        query.bind_to(&mut statement)?;
        read_rows(statement, fingerprinted)
    }

    fn prepare(&self, sql: &str) -> Result<Statement<'_>, QueryError> {
        let deadline = Instant::now() + self.timeout;
        self.connection.progress_handler(10_000, Some(move || Instant::now() > deadline));
        let statement = match self.connection.prepare(sql) {
            Ok(statement) => statement,
            // SQLite has one code for all that it cannot compile. It gives the place of a mistake, but not of a table.
            Err(error @ rusqlite::Error::SqliteFailure(code, _)) if code.code == ErrorCode::Unknown => {
                return Err(QueryError::NoTable(error.to_string()));
            }
            Err(error) => return Err(error.into()),
        };
        if !statement.readonly() {
            return Err(QueryError::Other("a truth query only reads".into()));
        }
        if statement.column_count() == 0 {
            return Err(QueryError::Other("the query selects nothing".into()));
        }
        Ok(statement)
    }
}

fn read_rows(mut statement: Statement<'_>, fingerprinted: bool) -> Result<Answer, QueryError> {
    let columns = statement.column_names().into_iter().map(Into::into).collect();
    let mut answer = Answer { columns, ..Answer::default() };
    let mut hasher = fingerprinted.then(Sha256::new);
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        answer.count += 1;
        let kept = answer.count <= MAX_ROWS;
        if !kept && !fingerprinted {
            continue;
        }
        let cells = (0..answer.columns.len()).map(|at| row.get_ref(at).map(cell));
        let cells: Vec<Cell> = cells.collect::<Result<_, _>>()?;
        if let Some(hasher) = &mut hasher {
            hasher.update(format!("{cells:?}"));
        }
        if kept {
            answer.rows.push(cells);
        }
    }
    answer.fingerprint = hasher.map(|hasher| hasher.finalize().into());
    Ok(answer)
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
        if fingerprint == previous {
            return Ok(true);
        }
        previous = fingerprint;
    }
    Err(Trouble::Failed(format!("the database {path} changed during each of {MAX_COPIES} tries to read it")))
}
