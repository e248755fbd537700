//! The databases whose rows a [`Difference`](crate::Difference) tells of.

/// The kind of a database server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// PostgreSQL.
    Postgres,
    /// MySQL or MariaDB.
    Mysql,
}

impl Dialect {
    /// By the scheme of a URL. That may name the app's driver too, as in `postgresql+psycopg://`.
    pub(crate) fn of_url(url: &str) -> Option<Self> {
        let (scheme, _) = url.trim_start().split_once("://")?;
        match scheme.split('+').next()?.to_lowercase().as_str() {
            "postgres" | "postgresql" => Some(Self::Postgres),
            "mysql" | "mysql2" | "mariadb" => Some(Self::Mysql),
            _ => None,
        }
    }

    /// The key by which a truth check names such a server.
    pub fn key(self) -> &'static str {
        match self {
            Self::Postgres => "postgres",
            Self::Mysql => "mysql",
        }
    }

    /// A column's name, as a query has to write it.
    pub fn column(self, name: &str) -> String {
        match self {
            Self::Postgres => format!("\"{}\"", name.replace('"', "\"\"")),
            Self::Mysql => format!("`{}`", name.replace('`', "``")),
        }
    }

    /// A table's name, which may have its schema in front, as a query has to write it.
    pub fn table(self, name: &str) -> String {
        match name.split_once('.') {
            Some((schema, table)) if self == Self::Postgres => {
                format!("{}.{}", self.column(schema), self.column(table))
            }
            _ => self.column(name),
        }
    }
}

/// A database server that was watched. As text, it is the `file` of a [`Difference::Row`](crate::Difference::Row): either its
/// URL, or as in `postgres://$DATABASE_URL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WatchedServer {
    /// Its kind.
    pub dialect: Dialect,
    /// How a suite finds it.
    pub address: ServerAddress,
}

/// How a suite finds a database server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ServerAddress {
    /// A URL with no password.
    Url(String),
    /// The environment variable that holds the URL.
    Variable(String),
}

impl WatchedServer {
    /// One whose URL is in this environment variable.
    pub fn in_variable(dialect: Dialect, variable: &str) -> Self {
        Self { dialect, address: ServerAddress::Variable(variable.into()) }
    }

    /// Reads the `file` of a difference. Gives `None` for the path of a SQLite database.
    pub fn parse(file: &str) -> Option<Self> {
        let dialect = Dialect::of_url(file)?;
        Some(match file.split_once("://$") {
            Some((_, variable)) => Self::in_variable(dialect, variable),
            None => Self { dialect, address: ServerAddress::Url(file.into()) },
        })
    }
}

impl std::fmt::Display for WatchedServer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.address {
            ServerAddress::Url(url) => f.write_str(url),
            ServerAddress::Variable(name) => write!(f, "{}://${name}", self.dialect.key()),
        }
    }
}
