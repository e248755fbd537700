//! The kinds of database server.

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
}
