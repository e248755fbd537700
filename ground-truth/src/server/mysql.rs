//! MySQL and MariaDB.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use mysql_async::consts::ColumnType;
use mysql_async::prelude::Queryable;
use mysql_async::{Column, Conn, DriverError, Error, OptsBuilder, SslOpts, Statement, Value};
use tokio::net::{TcpListener, UnixStream};

use super::address::{Address, TlsMode};
use super::{NotOpened, read_pem, root_cause};
use crate::answer::{Answer, Cell, QueryError, RowSink};
use crate::query::{Bound, ServerQuery};

pub(super) const TABLES: &str = "
    select t.table_name, concat('`', replace(t.table_name, '`', '``'), '`'), k.column_name
    from information_schema.tables t
    left join (select table_name, column_name from information_schema.statistics
               where table_schema = database() and index_name = 'PRIMARY') k
      on cast(k.table_name as binary) = cast(t.table_name as binary)
    where t.table_schema = database() and t.table_type in ('BASE TABLE', 'SYSTEM VERSIONED')
    order by cast(t.table_name as binary)";
/// The codes for a query that ran out of time, in MySQL and in MariaDB.
const OUT_OF_TIME: [u16; 2] = [3024, 1969];
const WRITE_IN_READ_ONLY: u16 = 1792;
/// The code of the warning that a text was taken for a number or a date that it is not.
const MISREAD_VALUE: u16 = 1292;

pub(super) struct Connection(Conn);

impl Connection {
    pub async fn open(
        stream: UnixStream,
        address: &Address,
        tls: TlsMode,
        timeout: Duration,
    ) -> Result<Self, NotOpened> {
        // The driver dials for itself. It keeps the real name of the host, which the certificate is checked against.
        let options = OptsBuilder::default()
            .ip_or_hostname(&address.host)
            .resolved_ips(Some([IpAddr::from(Ipv4Addr::LOCALHOST)]))
            .tcp_port(relay(stream).await?)
            .prefer_socket(false)
            .user(Some(&address.user))
            .pass(address.password.as_ref())
            .db_name(Some(&address.database).filter(|name| !name.is_empty()))
            .ssl_opts(ssl_options(address, tls)?);
        let mut connection = Conn::new(options).await?;
        // MariaDB reads only the first comment, and MySQL only the second.
        let milliseconds = timeout.as_millis().clamp(1, i32::MAX as u128);
        let begin = format!(
            "set autocommit = 1
               /*M! , max_statement_time = {milliseconds} / 1000 */
               /*!50708 , max_execution_time = {milliseconds} */;
             set session transaction isolation level repeatable read, read only;
             start transaction with consistent snapshot, read only"
        );
        for statement in begin.split(';') {
            connection.query_drop(statement).await?;
        }
        Ok(Self(connection))
    }

    pub async fn close(self) {
        self.0.disconnect().await.ok();
    }

    pub async fn query(&mut self, query: &ServerQuery, fingerprinted: bool) -> Result<Answer, QueryError> {
        let statement = self.0.prep(&query.sql).await?;
        let columns = statement.columns();
        // Not even a read-only transaction stops `set global` or `select … into outfile`.
        if columns.is_empty() {
            return Err(QueryError::writes());
        }
        let names = columns.iter().map(|column| column.name_str().into()).collect();
        let mut answer = Answer::new(names, query.order, fingerprinted);
        self.read(&statement, query, &mut |row| answer.push(row)).await?;
        self.refuse_misread_values().await?;
        for row in answer.rows.iter_mut().take(query.compared_rows) {
            for (cell, column) in row.iter_mut().zip(statement.columns().iter()) {
                if column.column_type() == ColumnType::MYSQL_TYPE_TIMESTAMP {
                    self.move_to_utc(cell).await?;
                }
            }
        }
        Ok(answer)
    }

    /// A `timestamp` comes in UTC here.
    pub async fn scan(&mut self, query: &ServerQuery, sink: RowSink<'_>) -> Result<Vec<String>, QueryError> {
        self.0.query_drop("set time_zone = '+00:00'").await?;
        let statement = self.0.prep(&query.sql).await?;
        self.read(&statement, query, sink).await?;
        self.refuse_misread_values().await?;
        Ok(statement.columns().iter().map(|column| column.name_str().into()).collect())
    }

    async fn read(&mut self, statement: &Statement, query: &ServerQuery, sink: RowSink<'_>) -> Result<(), Error> {
        let values: Vec<Value> = query.values.iter().map(value_of).collect();
        let mut rows = self.0.exec_iter(statement, values).await?;
        while let Some(row) = rows.next().await? {
            let columns = row.columns();
            sink(columns.iter().zip(row.unwrap()).map(|(column, value)| cell(column, value)).collect());
        }
        rows.drop_result().await
    }

    /// A `timestamp` comes in the session's zone, and does not say which that is.
    async fn move_to_utc(&mut self, cell: &mut Cell) -> Result<(), QueryError> {
        let Cell::Time(local) = cell else { return Ok(()) };
        let sql = "select cast(convert_tz(cast(? as datetime(6)), @@session.time_zone, '+00:00') as char)";
        let in_utc: Option<Option<String>> = self.0.exec_first(sql, (local.as_str(),)).await?;
        if let Some(time) = in_utc.flatten() {
            *cell = Cell::of_time(&time);
        }
        Ok(())
    }

    /// To MySQL, `'12 apples' = 12` and `'Ann' = 0` are true, with a warning.
    async fn refuse_misread_values(&mut self) -> Result<(), QueryError> {
        if self.0.get_warnings() == 0 {
            return Ok(());
        }
        let warnings: Vec<(String, u16, String)> = self.0.query("show warnings").await?;
        for (_level, code, message) in warnings {
            if code == MISREAD_VALUE {
                let fix = "compare a text with a text, as in name = '{{name}}', and a number with a number";
                return Err(QueryError::Refused(format!("{message}\n{fix}")));
            }
            if OUT_OF_TIME.contains(&code) {
                return Err(QueryError::out_of_time());
            }
        }
        Ok(())
    }
}

/// Gives a port on the loopback whose first connection is joined to `stream`.
async fn relay(mut stream: UnixStream) -> std::io::Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let port = listener.local_addr()?.port();
    tokio::spawn(async move {
        let (mut driver, _) = listener.accept().await?;
        drop(listener);
        driver.set_nodelay(true)?;
        tokio::io::copy_bidirectional(&mut driver, &mut stream).await
    });
    Ok(port)
}

fn ssl_options(address: &Address, tls: TlsMode) -> Result<Option<SslOpts>, NotOpened> {
    if tls == TlsMode::Off {
        return Ok(None);
    }
    let mut options = SslOpts::default()
        .with_danger_accept_invalid_certs(!tls.checks_authority())
        .with_danger_skip_domain_validation(tls != TlsMode::TrustedHost)
        .with_disable_built_in_roots(!tls.checks_authority() || address.authorities.is_some());
    if let Some(file) = &address.authorities {
        options = options.with_root_certs(vec![read_pem(file)?.into()]);
    }
    Ok(Some(options))
}

fn value_of(bound: &Bound) -> Value {
    match bound {
        Bound::Text(text) => text.into(),
        Bound::Integer(number) => number.into(),
        Bound::Real(number) => number.into(),
        Bound::Boolean(holds) => holds.into(),
    }
}

fn cell(column: &Column, value: Value) -> Cell {
    let kind = column.column_type();
    match value {
        Value::NULL => Cell::Null,
        Value::Int(number) => Cell::Number(number.to_string()),
        Value::UInt(number) => Cell::Number(number.to_string()),
        Value::Float(number) => Cell::Number(number.to_string()),
        Value::Double(number) => Cell::Number(number.to_string()),
        Value::Date(year, month, day, ..) if kind == ColumnType::MYSQL_TYPE_DATE => {
            Cell::of_time(&format!("{year:04}-{month:02}-{day:02}"))
        }
        Value::Date(year, month, day, hour, minute, second, micros) => {
            Cell::of_time(&format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{micros:06}"))
        }
        Value::Time(is_negative, days, hours, minute, second, micros) => {
            let sign = if is_negative { "-" } else { "" };
            let hours = u64::from(days) * 24 + u64::from(hours);
            Cell::of_time(&format!("{sign}{hours:02}:{minute:02}:{second:02}.{micros:06}"))
        }
        Value::Bytes(bytes) => match kind {
            ColumnType::MYSQL_TYPE_NEWDECIMAL => Cell::of_decimal(&String::from_utf8_lossy(&bytes)),
            ColumnType::MYSQL_TYPE_JSON => Cell::Json(String::from_utf8_lossy(&bytes).into()),
            ColumnType::MYSQL_TYPE_BIT => {
                Cell::Number(bytes.iter().fold(0, |number: u64, byte| (number << 8) | u64::from(*byte)).to_string())
            }
            _ => Cell::of_bytes(&bytes),
        },
    }
}

impl From<Error> for NotOpened {
    fn from(error: Error) -> Self {
        match error {
            Error::Driver(DriverError::NoClientSslFlagFromServer) => Self::RefusesTls("it does not offer TLS".into()),
            Error::Server(said) => Self::Failed(said.message),
            other => Self::Failed(root_cause(&other)),
        }
    }
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        match error {
            Error::Server(said) if OUT_OF_TIME.contains(&said.code) => Self::out_of_time(),
            Error::Server(said) if said.code == WRITE_IN_READ_ONLY => Self::writes(),
            Error::Server(said) => Self::Refused(said.message),
            other => Self::Other(root_cause(&other)),
        }
    }
}
