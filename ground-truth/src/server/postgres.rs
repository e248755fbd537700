//! PostgreSQL. Values go to it and come back as text, so that the server alone has to know their types.

use std::error::Error as StdError;
use std::time::Duration;

use bytes::BytesMut;
use native_tls::{Certificate, Identity, TlsConnector};
use tokio::net::UnixStream;
use tokio::task::JoinHandle;
use tokio_postgres::config::{ChannelBinding, SslMode};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{Format, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Config, Error, SimpleQueryMessage, Statement};

use super::address::{Address, TlsMode};
use super::{NotOpened, read_pem, root_cause};
use crate::answer::{Answer, Cell, QueryError, RowSink};
use crate::query::{Bound, ServerQuery};

pub(super) const TABLES: &str = "
    select case when pg_table_is_visible(c.oid) then relname::text else nspname || '.' || relname end,
      case relkind when 'r' then 'only ' else '' end || format('%I.%I', nspname, relname), attname
    from pg_class c join pg_namespace n on n.oid = relnamespace
    left join pg_index i on indrelid = c.oid and indisprimary
    left join pg_attribute on attrelid = c.oid and attnum = any(indkey)
    where relkind in ('r', 'p') and not relispartition and nspname !~ '^pg_' and nspname <> 'information_schema'
      and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
    order by c.oid";
/// How many rows are fetched at a time.
const BATCH: usize = 2000;
/// What the server says of a number where the query needs another type.
const TYPE_CLASHES: [SqlState; 3] =
    [SqlState::UNDEFINED_FUNCTION, SqlState::AMBIGUOUS_FUNCTION, SqlState::DATATYPE_MISMATCH];

/// What it says where two marks have to be one, as in `select left(name, $1) … group by left(name, $2)`.
const MARKS_DIFFER: [SqlState; 2] = [SqlState::GROUPING_ERROR, SqlState::INVALID_COLUMN_REFERENCE];
/// The statements that the driver has prepared in this transaction. It keeps those by which it looks up types.
const OWN_STATEMENTS: &str = r"select name from pg_prepared_statements where name ~ '^s\d+$' and prepare_time >= now()";

pub(super) struct Connection {
    client: Client,
    /// Carries the client's messages, and ends when that is dropped.
    carrier: JoinHandle<Result<(), Error>>,
}

impl Connection {
    pub async fn open(
        stream: UnixStream,
        address: &Address,
        tls: TlsMode,
        timeout: Duration,
    ) -> Result<Self, NotOpened> {
        let connector = postgres_native_tls::TlsConnector::new(tls_connector(address)?, &address.host);
        let (client, carrier) = config(address, tls).connect_raw(stream, connector).await?;
        let carrier = tokio::spawn(carrier);
        // `set local` leaves nothing behind on a pooler's connection. The `select` fixes the moment that is seen.
        let mut begin = format!(
            "begin isolation level repeatable read, read only;
             set local statement_timeout = {};
             set local idle_in_transaction_session_timeout = 0;
             set local standard_conforming_strings = on;
             set local datestyle = 'ISO';
             set local bytea_output = 'hex';",
            timeout.as_millis().clamp(1, i32::MAX as u128)
        );
        // With it off, a query fails where a policy would hide rows from it.
        if !address.options.iter().any(|option| option.contains("row_security")) {
            begin.push_str("set local row_security = off;");
        }
        if let Some(schemas) = &address.search_path {
            let escaped = schemas.replace('\\', r"\\").replace('\'', "''");
            begin.push_str(&format!("select set_config('search_path', E'{escaped}', true);"));
        }
        client.batch_execute(&format!("{begin} select 1; savepoint opened")).await?;
        Ok(Self { client, carrier })
    }

    pub async fn close(self) {
        // A pooler lends the server's connection to its next client, with all that is prepared on it.
        let mut end = String::new();
        for message in self.client.simple_query(OWN_STATEMENTS).await.unwrap_or_default() {
            if let SimpleQueryMessage::Row(row) = message {
                end.extend(row.get(0).map(|name| format!("deallocate {name};")));
            }
        }
        self.client.batch_execute(&format!("{end} rollback")).await.ok();
        drop(self.client);
        self.carrier.await.ok();
    }

    pub async fn query(&self, query: &ServerQuery, fingerprinted: bool) -> Result<Answer, QueryError> {
        let mut answer = Answer::new(Vec::new(), query.order, fingerprinted);
        answer.columns = self.scan(query, &mut |row| answer.push(row)).await?;
        Ok(answer)
    }

    /// Gives each row to `sink`, and then the names of the columns.
    pub async fn scan(&self, query: &ServerQuery, sink: RowSink<'_>) -> Result<Vec<String>, QueryError> {
        let columns = match self.prepare(query).await {
            Ok(statement) => self.read(query, statement, sink).await,
            Err(error) if has_code(&error, &MARKS_DIFFER) => self.read_with_shared_marks(query, sink).await,
            Err(error) => Err(error.into()),
        };
        self.start_over().await?;
        columns
    }

    /// One value may be a number in one place and a text in another, so its marks are made one only where they must be.
    async fn read_with_shared_marks(&self, query: &ServerQuery, sink: RowSink<'_>) -> Result<Vec<String>, QueryError> {
        self.start_over().await?;
        let query = query.with_shared_marks();
        self.read(&query, self.prepare(&query).await?, sink).await
    }

    /// Forgets an error, a cursor and the locks that a query took.
    async fn start_over(&self) -> Result<(), Error> {
        self.client.batch_execute("rollback to opened").await
    }

    async fn read(
        &self,
        query: &ServerQuery,
        statement: Statement,
        sink: RowSink<'_>,
    ) -> Result<Vec<String>, QueryError> {
        let columns = statement.columns();
        // Only a `select` can be made a cursor, and only a cursor gives its rows as text.
        let declare = format!("declare answer no scroll cursor for {}", query.sql);
        let declare = match self.client.prepare_typed(&declare, statement.params()).await {
            Ok(declare) => declare,
            Err(error) if error.code().is_some() => return Err(QueryError::writes()),
            Err(error) => return Err(error.into()),
        };
        self.client.execute_raw(&declare, query.values.iter().map(|value| AsText(value.text()))).await?;

        loop {
            let mut count = 0;
            for message in self.client.simple_query(&format!("fetch {BATCH} from answer")).await? {
                if let SimpleQueryMessage::Row(row) = message {
                    sink(columns.iter().enumerate().map(|(at, column)| cell(column.type_(), row.get(at))).collect());
                    count += 1;
                }
            }
            if count < BATCH {
                return Ok(columns.iter().map(|column| column.name().into()).collect());
            }
        }
    }

    /// Text takes the type that its place in the query needs. A number is one, unless only another type fits there.
    async fn prepare(&self, query: &ServerQuery) -> Result<Statement, Error> {
        let types: Vec<Type> = query.values.iter().map(type_of).collect();
        match self.client.prepare_typed(&query.sql, &types).await {
            Err(error) if has_code(&error, &TYPE_CLASHES) => {
                self.start_over().await?;
                self.client.prepare(&query.sql).await
            }
            prepared => prepared,
        }
    }
}

fn has_code(error: &Error, codes: &[SqlState]) -> bool {
    error.code().is_some_and(|code| codes.contains(code))
}

fn config(address: &Address, tls: TlsMode) -> Config {
    let mut config = Config::new();
    config.user(&address.user).application_name("teachreplay");
    if address.binds_channel {
        config.channel_binding(ChannelBinding::Require);
    }
    config.ssl_mode(match tls {
        TlsMode::Off => SslMode::Disable,
        TlsMode::Preferred => SslMode::Prefer,
        TlsMode::Required | TlsMode::TrustedAuthority | TlsMode::TrustedHost => SslMode::Require,
    });
    if let Some(password) = &address.password {
        config.password(password);
    }
    if !address.database.is_empty() {
        config.dbname(&address.database);
    }
    if !address.options.is_empty() {
        config.options(address.options.join(" "));
    }
    config
}

fn tls_connector(address: &Address) -> Result<TlsConnector, NotOpened> {
    let failed = |error: native_tls::Error| NotOpened::Failed(format!("cannot set up TLS: {error}"));
    let mut builder = TlsConnector::builder();
    builder.danger_accept_invalid_certs(!address.tls.checks_authority());
    builder.danger_accept_invalid_hostnames(address.tls != TlsMode::TrustedHost);
    builder.disable_built_in_roots(!address.tls.checks_authority() || address.authorities.is_some());
    if let Some(file) = &address.authorities {
        for authority in Certificate::stack_from_pem(&read_pem(file)?).map_err(failed)? {
            builder.add_root_certificate(authority);
        }
    }
    if let (Some(certificate), Some(key)) = (&address.certificate, &address.key) {
        builder.identity(Identity::from_pkcs8(&read_pem(certificate)?, &read_pem(key)?).map_err(failed)?);
    }
    builder.build().map_err(failed)
}

/// The type that the value would have if it were written into the query.
fn type_of(value: &Bound) -> Type {
    match value {
        Bound::Integer(number) if i32::try_from(*number).is_ok() => Type::INT4,
        Bound::Integer(_) => Type::INT8,
        Bound::Real(_) => Type::NUMERIC,
        Bound::Boolean(_) => Type::BOOL,
        Bound::Text(_) => Type::UNKNOWN,
    }
}

fn cell(kind: &Type, text: Option<&str>) -> Cell {
    let Some(text) = text else { return Cell::Null };
    match *kind {
        Type::BOOL => Cell::Boolean(text == "t"),
        Type::INT2 | Type::INT4 | Type::INT8 | Type::NUMERIC => Cell::of_decimal(text),
        Type::FLOAT4 | Type::FLOAT8 => match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Cell::Number(number.to_string()),
            _ => Cell::Text(text.into()),
        },
        Type::DATE | Type::TIME | Type::TIMESTAMP | Type::TIMESTAMPTZ => Cell::of_time(text),
        Type::JSON | Type::JSONB => Cell::Json(text.into()),
        Type::BPCHAR => Cell::Text(text.trim_end_matches(' ').into()),
        Type::BYTEA => Cell::of_bytes(&bytes_of(text)),
        _ => Cell::Text(text.into()),
    }
}

/// Reads the form `\xff01`.
fn bytes_of(text: &str) -> Vec<u8> {
    let pairs = (2..text.len()).step_by(2).filter_map(|at| text.get(at..at + 2));
    pairs.filter_map(|pair| u8::from_str_radix(pair, 16).ok()).collect()
}

/// A parameter that the server parses, as whatever type it has there.
#[derive(Debug)]
struct AsText(String);

impl ToSql for AsText {
    fn to_sql(&self, _: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn StdError + Sync + Send>> {
        out.extend_from_slice(self.0.as_bytes());
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, _: &Type) -> Format {
        Format::Text
    }

    to_sql_checked!();
}

fn told(error: &Error) -> String {
    let Some(said) = error.as_db_error() else { return root_cause(error) };
    if said.routine() == Some("check_enable_rls") {
        let fix =
            "connect as a user who may see all rows; to check what this one sees, add ?options=-c%20row_security=on";
        return format!("{}\n{fix}", said.message());
    }
    match said.hint() {
        Some(hint) => format!("{}\n{hint}", said.message()),
        None if *said.code() == SqlState::INDETERMINATE_DATATYPE => {
            format!("{}\ngive the value a type, as in {{{{name}}}}::text", said.message())
        }
        None => said.message().into(),
    }
}

impl From<Error> for NotOpened {
    fn from(error: Error) -> Self {
        // The server's rules may let a user in only without TLS. A wrong password has another code.
        match error.code() {
            Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION) => Self::RefusesTls(told(&error)),
            _ => Self::Failed(told(&error)),
        }
    }
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        match error.code() {
            Some(&SqlState::QUERY_CANCELED) => Self::out_of_time(),
            Some(&SqlState::READ_ONLY_SQL_TRANSACTION) => Self::writes(),
            Some(_) => Self::Refused(told(&error)),
            None => Self::Other(told(&error)),
        }
    }
}
