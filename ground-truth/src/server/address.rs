//! The URL of a database server.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::dialect::Dialect;

/// How far a server has to prove who it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TlsMode {
    Off,
    /// Encrypted if the server can, with any certificate.
    Preferred,
    /// Encrypted, with any certificate.
    Required,
    /// The certificate is signed by a trusted authority.
    TrustedAuthority,
    /// The certificate is also made out to the host of the URL.
    TrustedHost,
}

impl TlsMode {
    pub fn checks_authority(self) -> bool {
        matches!(self, Self::TrustedAuthority | Self::TrustedHost)
    }
}

/// PostgreSQL's words, then MySQL's.
const TLS_MODES: [(&str, TlsMode); 10] = [
    ("disable", TlsMode::Off),
    ("allow", TlsMode::Preferred),
    ("prefer", TlsMode::Preferred),
    ("require", TlsMode::Required),
    ("verify-ca", TlsMode::TrustedAuthority),
    ("verify-full", TlsMode::TrustedHost),
    ("disabled", TlsMode::Off),
    ("preferred", TlsMode::Preferred),
    ("required", TlsMode::Required),
    ("verify-identity", TlsMode::TrustedHost),
];

/// It has no `Debug`, since it holds a password.
pub(crate) struct Address {
    pub dialect: Dialect,
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) user: String,
    pub(super) password: Option<String>,
    pub(super) database: String,
    pub(super) tls: TlsMode,
    /// A PEM file of the authorities that are trusted, in place of the system's.
    pub(super) authorities: Option<PathBuf>,
    /// PEM files by which a client proves who it is to PostgreSQL.
    pub(super) certificate: Option<PathBuf>,
    pub(super) key: Option<PathBuf>,
    /// PostgreSQL's `options`, such as `-c search_path=shop`.
    pub(super) options: Vec<String>,
    /// The schemas in which PostgreSQL looks for tables, as SQL writes them.
    pub(super) search_path: Option<String>,
    /// Whether PostgreSQL has to prove, by the password, that nobody stands between it and us.
    pub(super) binds_channel: bool,
    /// Whether the URL says `sslrootcert=system`.
    trusts_system: bool,
    has_tls_mode: bool,
}

impl Address {
    /// The error quotes no part of `url` that could be a password.
    pub fn parse(dialect: Dialect, url: &str) -> Result<Self, String> {
        let example = format!("{}://user:password@host:{}/database", dialect.key(), default_port(dialect));
        let parsed = Url::parse(url.trim()).ok().filter(|_| Dialect::of_url(url) == Some(dialect));
        // A `/`, `?` or `#` in a password ends the host early, and leaves the `@` behind it.
        let has_stray_at = |url: &Url| {
            let in_a_key = url.query_pairs().any(|(key, _)| key.contains('@'));
            in_a_key || url.path().contains('@') || url.fragment().is_some()
        };
        let Some(url) = parsed.filter(|url| !has_stray_at(url)) else {
            return Err(format!("this is not a URL like {example}; in a password, write / ? # as %2F %3F %23"));
        };
        let mut address = Self {
            dialect,
            host: decoded(url.host_str().unwrap_or_default().trim_matches(['[', ']'])),
            port: url.port().unwrap_or(default_port(dialect)),
            user: decoded(url.username()),
            password: url.password().map(decoded),
            database: decoded(url.path().trim_start_matches('/')),
            tls: TlsMode::Preferred,
            authorities: None,
            certificate: None,
            key: None,
            options: Vec::new(),
            search_path: None,
            binds_channel: false,
            trusts_system: false,
            has_tls_mode: false,
        };
        for (key, value) in parameters(url.as_str()) {
            address.set(&decoded(key), decoded(value))?;
        }
        if address.host.is_empty() || address.host.starts_with('/') {
            return Err(format!("a database is reached by TCP, so its URL needs a host, as in {example}"));
        }
        if address.user.is_empty() {
            return Err(format!("the URL names no user, as {example} does"));
        }
        if address.certificate.is_some() != address.key.is_some() {
            return Err("the URL needs both `sslcert` and `sslkey`, or neither".into());
        }
        if address.trusts_system {
            // Anybody can have a certificate signed by a public authority, so only its name proves something.
            if address.has_tls_mode && address.tls != TlsMode::TrustedHost {
                return Err("`sslrootcert=system` goes with no other `sslmode` than verify-full".into());
            }
            address.tls = TlsMode::TrustedHost;
        }
        // Both psql and mysql take a file of authorities as the wish to have the certificate checked.
        if address.authorities.is_some() && matches!(address.tls, TlsMode::Preferred | TlsMode::Required) {
            address.tls = TlsMode::TrustedAuthority;
        }
        Ok(address)
    }

    /// Takes in one parameter of the URL. Those that are meant for the app's own driver, such as the size of a pool,
    /// are left alone, unless they say which server may have the password.
    fn set(&mut self, key: &str, value: String) -> Result<(), String> {
        let is_postgres = self.dialect == Dialect::Postgres;
        match key.to_lowercase().replace(['-', '_'], "").as_str() {
            "host" | "socket" | "unixsocket" => self.host = value,
            "port" => self.port = value.parse().map_err(|_| "the `port` of the URL is not a port")?,
            "user" => self.user = value,
            "password" => self.password = Some(value),
            "dbname" => self.database = value,
            "sslmode" => {
                self.tls = tls_mode(&value)?;
                self.has_tls_mode = true;
            }
            "sslrootcert" if value == "system" => self.trusts_system = true,
            "channelbinding" => self.binds_channel = !matches!(value.as_str(), "disable" | "prefer"),
            "gssencmode" if value != "require" => {}
            "gssencmode" | "requireauth" | "requirepeer" => {
                return Err(format!("the URL's `{key}` cannot be enforced; use sslmode=verify-full in its place"));
            }
            "sslrootcert" | "sslca" => self.authorities = Some(value.into()),
            "sslcert" if is_postgres => self.certificate = Some(value.into()),
            "sslkey" if is_postgres => self.key = Some(value.into()),
            "options" => self.options.push(value),
            "schema" => self.search_path = Some(quoted_names(&value)),
            "currentschema" | "searchpath" => self.search_path = Some(value),
            other if other.contains("ssl") || other.contains("tls") => {
                let known =
                    if is_postgres { "sslmode, sslrootcert, sslcert and sslkey" } else { "ssl-mode and ssl-ca" };
                return Err(format!("the URL's `{key}` is not understood; TLS is set by {known}"));
            }
            _ => {}
        }
        Ok(())
    }
}

/// With no user and no password.
impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let host = if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
        write!(f, "{}://{host}:{}/{}", self.dialect.key(), self.port, self.database)
    }
}

fn default_port(dialect: Dialect) -> u16 {
    match dialect {
        Dialect::Postgres => 5432,
        Dialect::Mysql => 3306,
    }
}

fn tls_mode(word: &str) -> Result<TlsMode, String> {
    let plain = word.to_lowercase().replace('_', "-");
    match TLS_MODES.iter().find(|(known, _)| *known == plain) {
        Some((_, mode)) => Ok(*mode),
        None => Err(format!("`{word}` is no TLS mode; use disable, prefer, require, verify-ca or verify-full")),
    }
}

/// Names with commas between them, each in quotes so that its capitals count.
fn quoted_names(names: &str) -> String {
    let quoted = |name: &str| format!("\"{}\"", name.trim().trim_matches('"').replace('"', "\"\""));
    names.split(',').map(quoted).collect::<Vec<_>>().join(",")
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// As they are written. Unlike in a form, a `+` is no space.
fn parameters(url: &str) -> impl Iterator<Item = (&str, &str)> {
    let (_, query) = url.split_once('?').unwrap_or_default();
    query.split('&').filter_map(|pair| pair.split_once('='))
}

/// The passwords in `url`, as they are written and as they are meant. It need not be a valid URL.
pub(crate) fn passwords(url: &str) -> Vec<String> {
    let mut written = Vec::new();
    let (_, rest) = url.split_once("://").unwrap_or(("", url));
    let before_query = rest.split('?').next().filter(|start| start.contains('@')).unwrap_or(rest);
    if let Some((login, _)) = before_query.rsplit_once('@')
        && let Some((_, password)) = login.split_once(':')
    {
        written.push(password);
    }
    for (key, value) in parameters(url) {
        if key.to_lowercase().contains("password") {
            written.push(value);
        }
    }
    written.into_iter().filter(|it| !it.is_empty()).flat_map(|it| [it.to_owned(), decoded(it)]).collect()
}
