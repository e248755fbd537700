//! Reading a PostgreSQL or MySQL server, over a connection that the machine makes.

mod address;
mod mysql;
mod postgres;
mod watched;

use std::path::Path;
use std::time::Duration;
pub use watched::{ServerAddress, WatchedServer};

use teachreplay_engine::source::io_reason;
use teachreplay_engine::{Machine, Trouble};
use tokio::net::UnixStream;
use tokio::runtime::Runtime;

use self::address::TlsMode;
use crate::answer::{Answer, Cell, MAX_ROWS, QueryError, RowSink, TableName};
use crate::dialect::Dialect;
use crate::query::ServerQuery;

pub(crate) use self::address::{Address, passwords};

/// How much longer than a query's time limit the server gets, to say by itself that the time is up.
const GRACE: Duration = Duration::from_secs(1);
/// A suite may give its steps very little time. Logging in gets at least this much.
const LEAST_LOGIN_TIME: Duration = Duration::from_secs(5);

/// A read-only transaction. It sees the database as it was when it was opened, whatever is written later.
pub(crate) struct Server {
    /// `None` once a query was given up halfway.
    connection: Option<Connection>,
    runtime: Runtime,
    /// For each query.
    timeout: Duration,
}

enum Connection {
    Postgres(postgres::Connection),
    Mysql(mysql::Connection),
}

/// Why there is no connection.
enum NotOpened {
    /// With its reason. The server has to be dialled again to go on without TLS.
    RefusesTls(String),
    Failed(String),
    Trouble(Trouble),
}

impl Server {
    /// The inner error says why the server cannot be read.
    pub fn open(
        machine: &mut dyn Machine,
        address: &Address,
        timeout: Duration,
    ) -> Result<Result<Self, String>, Trouble> {
        let mut opened = Self::connect(machine, address, address.tls, timeout);
        if matches!(opened, Err(NotOpened::RefusesTls(_))) && address.tls == TlsMode::Preferred {
            opened = Self::connect(machine, address, TlsMode::Off, timeout);
        }
        match opened {
            Ok(server) => Ok(Ok(server)),
            Err(NotOpened::RefusesTls(why) | NotOpened::Failed(why)) => {
                Ok(Err(format!("cannot connect to {address}: {why}")))
            }
            Err(NotOpened::Trouble(trouble)) => Err(trouble),
        }
    }

    fn connect(
        machine: &mut dyn Machine,
        address: &Address,
        tls: TlsMode,
        timeout: Duration,
    ) -> Result<Self, NotOpened> {
        let login_time = timeout.max(LEAST_LOGIN_TIME);
        let stream = machine.connect(&address.host, address.port, login_time).map_err(NotOpened::Trouble)?;
        let stream = stream.map_err(NotOpened::Failed)?;
        stream.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let log_in = async {
            let stream = UnixStream::from_std(stream)?;
            match address.dialect {
                Dialect::Postgres => {
                    postgres::Connection::open(stream, address, tls, timeout).await.map(Connection::Postgres)
                }
                Dialect::Mysql => mysql::Connection::open(stream, address, tls, timeout).await.map(Connection::Mysql),
            }
        };
        let Ok(connection) = runtime.block_on(async { tokio::time::timeout(login_time, log_in).await }) else {
            return Err(NotOpened::Failed(format!("no {} server answers there", address.dialect.key())));
        };
        Ok(Self { connection: Some(connection?), runtime, timeout })
    }

    pub fn query(&mut self, query: &ServerQuery, fingerprinted: bool) -> Result<Answer, QueryError> {
        self.in_time(async |connection| match connection {
            Connection::Postgres(connection) => connection.query(query, fingerprinted).await,
            Connection::Mysql(connection) => connection.query(query, fingerprinted).await,
        })
    }

    /// Gives each row of a table to `sink`, and then the names of its columns.
    pub fn scan(&mut self, table: &TableName, sink: RowSink<'_>) -> Result<Vec<String>, QueryError> {
        let query = ServerQuery::plain(&format!("select * from {}", table.in_queries));
        self.in_time(async |connection| match connection {
            Connection::Postgres(connection) => connection.scan(&query, sink).await,
            Connection::Mysql(connection) => connection.scan(&query, sink).await,
        })
    }

    fn in_time<T>(&mut self, ask: impl AsyncFnOnce(&mut Connection) -> Result<T, QueryError>) -> Result<T, QueryError> {
        let Some(connection) = &mut self.connection else { return Err(QueryError::out_of_time()) };
        let ask = ask(connection);
        let limit = self.timeout + GRACE;
        match self.runtime.block_on(async { tokio::time::timeout(limit, ask).await }) {
            Ok(answer) => answer,
            Err(_) => {
                self.connection = None;
                Err(QueryError::out_of_time())
            }
        }
    }

    /// The tables that its user may read.
    pub fn tables(&mut self, dialect: Dialect) -> Result<Vec<TableName>, QueryError> {
        let sql = match dialect {
            Dialect::Postgres => postgres::TABLES,
            Dialect::Mysql => mysql::TABLES,
        };
        // Each table comes once for each column of its key.
        let answer = self.query(&ServerQuery::plain(sql), false)?;
        if answer.count > answer.rows.len() {
            return Err(QueryError::Other(format!("it has more than {MAX_ROWS} tables and key columns")));
        }
        let table = |rows: &[Vec<Cell>]| TableName {
            name: rows[0][0].text().into(),
            in_queries: rows[0][1].text().into(),
            key: rows.iter().filter(|row| row[2] != Cell::Null).map(|row| row[2].text().into()).collect(),
        };
        Ok(answer.rows.chunk_by(|one, next| one[1] == next[1]).map(table).collect())
    }
}

/// Says goodbye, or else the server would log each reading as a broken connection.
impl Drop for Server {
    fn drop(&mut self) {
        let connection = self.connection.take();
        let close = async {
            match connection {
                Some(Connection::Postgres(connection)) => connection.close().await,
                Some(Connection::Mysql(connection)) => connection.close().await,
                None => {}
            }
        };
        self.runtime.block_on(async { tokio::time::timeout(GRACE, close).await.ok() });
    }
}

impl From<std::io::Error> for NotOpened {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(io_reason(&error))
    }
}

/// A certificate or key that the URL names. It lies on the machine that runs the suite.
fn read_pem(path: &Path) -> Result<Vec<u8>, NotOpened> {
    let unreadable = |why: &str| NotOpened::Failed(format!("cannot read {}: {why}", path.display()));
    if path.exists() && !path.is_file() {
        return Err(unreadable("it is not a regular file"));
    }
    std::fs::read(path).map_err(|error| unreadable(&io_reason(&error)))
}

/// The innermost cause of an error. The outer ones say little, such as "error performing TLS handshake".
fn root_cause(error: &dyn std::error::Error) -> String {
    let mut cause = error;
    let mut told = error.to_string();
    while let Some(inner) = cause.source() {
        cause = inner;
        // OpenSSL's outer message is its inner one, with the reason why a certificate was refused.
        if !told.starts_with(&inner.to_string()) {
            told = inner.to_string();
        }
    }
    told
}
