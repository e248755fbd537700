//! How a file names a database server that was watched, without its password.

use std::collections::BTreeMap;

use crate::dialect::Dialect;

/// The variable that a suite is told to find a URL in, if none holds it already.
const URL_VARIABLE: &str = "DATABASE_URL";

/// A database server that was watched. As text, it is either its URL, or as in `postgres://$DATABASE_URL`.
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

    /// The URLs among `paths` that no file is to hold, by the environment variables that stand for them: those that a
    /// variable holds already, and those with a password.
    pub fn variables(paths: &[String]) -> BTreeMap<String, String> {
        let mut variables = BTreeMap::new();
        for url in paths.iter().filter(|path| Dialect::of_url(path).is_some()) {
            let holders = std::env::vars_os().filter(|(_, value)| value == url.as_str());
            if let Some(holder) = holders.filter_map(|(name, _)| name.into_string().ok()).min() {
                variables.insert(holder, url.clone());
            } else if !super::passwords(url).is_empty() {
                let mut name = URL_VARIABLE.to_owned();
                let mut number = 1;
                while variables.contains_key(&name) || std::env::var_os(&name).is_some() {
                    number += 1;
                    name = format!("{URL_VARIABLE}_{number}");
                }
                variables.insert(name, url.clone());
            }
        }
        variables
    }

    /// What a file may call each of `paths`.
    pub fn names_of(paths: &[String]) -> Vec<String> {
        let variables = Self::variables(paths);
        let name_of = |path: &String| {
            let (variable, _) = variables.iter().find(|(_, url)| *url == path)?;
            Some(Self::in_variable(Dialect::of_url(path)?, variable).to_string())
        };
        paths.iter().map(|path| name_of(path).unwrap_or_else(|| path.clone())).collect()
    }

    /// Reads its text. Gives `None` for a path.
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
