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

use crate::answer::{Answer, Cell, Order, QueryError, RowSink, TableName};
use crate::query::BoundQuery;

/// How often a database that is being written is copied before that is given up.
const MAX_COPIES: usize = 20;
const TABLES: &str = r"select name, type = 'virtual' from pragma_table_list
    where schema = 'main' and type in ('table', 'virtual') and name not like 'sqlite\_%' escape '\'";

/// An open database.
pub(crate) struct Database {
    connection: Connection,
    /// For each query.
    timeout: Duration,
    /// Holds the copy, where the machine is not this one.
    copy: Option<TempDir>,
}

impl From<rusqlite::Error> for QueryError {
    fn from(error: rusqlite::Error) -> Self {
        match error {
            rusqlite::Error::SqlInputError { msg, .. } => Self::Refused(msg),
            _ if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => Self::out_of_time(),
            _ => Self::Other(error.to_string()),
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

    /// Its tables, which are all read as they are now. A search index counts by what it holds, and not by how it keeps that.
    pub fn tables(&self) -> Result<Vec<TableName>, QueryError> {
        self.connection.execute_batch("begin")?;
        let mut names = self.prepare(TABLES)?;
        let mut keys = self.prepare("select name from pragma_table_info(?) where pk > 0 order by pk")?;
        let mut tables = Vec::new();
        for listed in names.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, bool>(1)?)))? {
            let (name, is_virtual) = listed?;
            let in_queries = format!("\"{}\"", name.replace('"', "\"\""));
            // One of an extension that is not here has its data in tables that are listed as plain ones.
            if is_virtual && self.connection.prepare(&format!("select * from {in_queries}")).is_err() {
                continue;
            }
            let key = keys.query_map([&name], |row| row.get(0))?.collect::<Result<_, _>>()?;
            tables.push(TableName { name, in_queries, key });
        }
        Ok(tables)
    }

    /// Gives each row of a table to `sink`, and then the names of its columns.
    pub fn scan(&self, table: &TableName, sink: RowSink<'_>) -> Result<Vec<String>, QueryError> {
        let mut statement = self.prepare(&format!("select * from {}", table.in_queries))?;
        let columns: Vec<String> = statement.column_names().into_iter().map(Into::into).collect();
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            sink((0..columns.len()).map(|at| cell(row.get_ref_unwrap(at))).collect());
        }
        Ok(columns)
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
            return Err(QueryError::writes());
        }
        if statement.column_count() == 0 {
            return Err(QueryError::Other("the query selects nothing".into()));
        }
        Ok(statement)
    }
}

fn read_rows(mut statement: Statement<'_>, fingerprinted: bool) -> Result<Answer, QueryError> {
    let columns = statement.column_names().into_iter().map(Into::into).collect();
    let mut answer = Answer::new(columns, Order::Fixed, fingerprinted);
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        if !answer.needs_cells() {
            answer.count += 1;
            continue;
        }
        let cells = (0..answer.columns.len()).map(|at| row.get_ref(at).map(cell));
        answer.push(cells.collect::<Result<_, _>>()?);
    }
    Ok(answer)
}

fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(number) => Cell::Number(number.to_string()),
        ValueRef::Real(number) => Cell::Number(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Cell::of_bytes(bytes),
    }
}

/// Copies the database with its log and journal until two copies in a row are the same. Says whether it exists.
fn copy_at_rest(machine: &mut dyn Machine, path: &str, folder: &Path) -> Result<bool, Trouble> {
    // The log and the journal lie beside the database itself, not beside a link to it.
    let own_path = machine.follow_links(path)?;
    let mut previous = None;
    for _ in 0..MAX_COPIES {
        let mut hasher = Sha256::new();
        for suffix in ["", "-wal", "-journal"] {
            let copy = folder.join(format!("db{suffix}"));
            let copied = match machine.open(&format!("{own_path}{suffix}"))? {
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
