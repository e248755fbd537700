//! What some files and databases hold at one moment, and what has changed by another.

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read};
use std::time::Duration;

use serde_json::Value;
use sha2::{Digest, Sha256};
use teachreplay_engine::secrets::names_a_credential;
use teachreplay_engine::{Machine, Trouble};

use super::Difference;
use crate::answer::{Answer, Cell, MAX_ROWS};
use crate::dialect::{Dialect, WatchedServer};
use crate::query::ServerQuery;
use crate::server;
use crate::server::{Address, Server};
use crate::sqlite::Database;
use crate::table::{DELIMITERS, Rows};
use crate::text::Fingerprint;

const MAX_FILES: usize = 2000;
/// Of a larger file, only that it changed is noted.
const MAX_TEXT: u64 = 4 << 20;
/// The most that is told of one file or table.
const MAX_TOLD: usize = 20;
const QUERY_TIMEOUT: Duration = Duration::from_secs(30);

/// The variable that a suite is told to find a URL in, if none holds it already.
const URL_VARIABLE: &str = "DATABASE_URL";

type Cells = Vec<(String, String)>;

/// The files under some paths, and the tables of some database servers.
#[derive(Debug, Default)]
pub struct Snapshot(BTreeMap<String, Content>);

#[derive(Debug, PartialEq)]
enum Content {
    Text(String),
    Tables(Tables),
    Other([u8; 32]),
}

type Tables = BTreeMap<String, Table>;

#[derive(Debug, PartialEq)]
enum Table {
    Rows(Vec<Cells>),
    /// It has more rows than an answer keeps, so that only a change as such is seen.
    Large(Option<Fingerprint>),
}

impl Table {
    fn of(answer: &Answer) -> Self {
        if answer.count > MAX_ROWS {
            return Self::Large(answer.fingerprint);
        }
        let texts = |row: &Vec<Cell>| row.iter().map(|cell| cell.text().to_owned()).collect::<Vec<_>>();
        Self::Rows(answer.rows.iter().map(|row| answer.columns.iter().cloned().zip(texts(row)).collect()).collect())
    }
}

impl Snapshot {
    /// Reads every file at or under `paths`. One of them may instead be the URL of a PostgreSQL or MySQL database.
    pub fn take(machine: &mut dyn Machine, paths: &[String]) -> Result<Self, Trouble> {
        let mut files = BTreeMap::new();
        let variables = Self::variables(paths);
        for path in paths {
            if let Some(dialect) = Dialect::of_url(path) {
                let name = match variables.iter().find(|(_, url)| *url == path) {
                    Some((variable, _)) => WatchedServer::in_variable(dialect, variable).to_string(),
                    None => path.clone(),
                };
                files.insert(name, Content::Tables(server_tables(machine, dialect, path)?));
                continue;
            }
            let listed = machine.list(path.as_ref())?;
            if listed.len() > MAX_FILES {
                return Err(Trouble::Failed(format!(
                    "{path} holds more than the {MAX_FILES} files that can be watched"
                )));
            }
            let incidental = |file: &String| {
                ["-wal", "-shm", "-journal", ".pyc", ".trajectory.json", ".bak"]
                    .iter()
                    .any(|ending| file.ends_with(ending))
                    || file.contains(".teachreplay")
            };
            for file in listed.into_iter().filter(|file| !incidental(file)) {
                files.extend(content(machine, &file)?.map(|content| (file, content)));
            }
        }
        Ok(Self(files))
    }

    /// The URLs among `paths` that no file is to hold, by the environment variables that stand for them: those that a
    /// variable holds already, and those with a password.
    pub fn variables(paths: &[String]) -> BTreeMap<String, String> {
        let mut variables = BTreeMap::new();
        for url in paths.iter().filter(|path| Dialect::of_url(path).is_some()) {
            let holders = std::env::vars_os().filter(|(_, value)| value == url.as_str());
            if let Some(holder) = holders.filter_map(|(name, _)| name.into_string().ok()).min() {
                variables.insert(holder, url.clone());
            } else if !server::passwords(url).is_empty() {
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

    /// What is different in `later`.
    pub fn differences(&self, later: &Self) -> Vec<Difference> {
        let gone = self.0.keys().filter(|file| !later.0.contains_key(*file));
        let mut differences: Vec<Difference> = gone.map(|file| Difference::Removed { file: file.clone() }).collect();
        for (file, now) in later.0.iter().filter(|(file, now)| self.0.get(*file) != Some(now)) {
            let before = self.0.get(file);
            if !matches!(now, Content::Tables(_)) {
                differences.push(Difference::Written { file: file.clone(), new: before.is_none() });
            }
            match (before, now) {
                (Some(Content::Text(old)), Content::Text(new)) => differences.extend(text_changes(file, old, new)),
                (_, Content::Text(new)) => differences.extend(text_changes(file, "", new)),
                (Some(Content::Tables(old)), Content::Tables(new)) => differences.extend(row_changes(file, old, new)),
                (_, Content::Tables(new)) => differences.extend(row_changes(file, &BTreeMap::new(), new)),
                (_, Content::Other(_)) => {}
            }
        }
        differences
    }
}

fn content(machine: &mut dyn Machine, file: &str) -> Result<Option<Content>, Trouble> {
    let unreadable = |why: String| Trouble::Failed(format!("cannot read {file}: {why}"));
    let Some(mut reader) = machine.open(file)? else { return Ok(None) };
    let mut bytes = Vec::new();
    reader.by_ref().take(MAX_TEXT).read_to_end(&mut bytes).map_err(|error| unreadable(error.to_string()))?;
    if bytes.starts_with(b"SQLite format 3\0") {
        let database = Database::open(machine, file, QUERY_TIMEOUT)?;
        return database.map(|database| tables(&database).map(Content::Tables)).transpose().map_err(unreadable);
    }
    if let Some(text) =
        std::str::from_utf8(&bytes).ok().filter(|text| (text.len() as u64) < MAX_TEXT && !text.contains('\0'))
    {
        return Ok(Some(Content::Text(text.trim_start_matches('\u{feff}').into())));
    }
    let mut hasher = Sha256::new_with_prefix(&bytes);
    std::io::copy(&mut reader, &mut hasher).map_err(|error| unreadable(error.to_string()))?;
    Ok(Some(Content::Other(hasher.finalize().into())))
}

fn tables(database: &Database) -> Result<Tables, String> {
    let names = database.select("select name from sqlite_master where type = 'table' and name not like 'sqlite_%' and sql not like 'create virtual%'")?;
    let table = |name: &str| {
        let answer = database.select(&format!("select * from \"{}\"", name.replace('"', "\"\"")))?;
        Ok((name.to_owned(), Table::of(&answer)))
    };
    names.rows.iter().map(|row| table(row[0].text())).collect()
}

fn server_tables(machine: &mut dyn Machine, dialect: Dialect, url: &str) -> Result<Tables, Trouble> {
    let address = Address::parse(dialect, url).map_err(Trouble::Failed)?;
    let unreadable = |why| Trouble::Failed(format!("cannot read {address}: {why}"));
    let mut server = Server::open(machine, &address, QUERY_TIMEOUT)?.map_err(Trouble::Failed)?;
    let mut tables = BTreeMap::new();
    for name in server.tables(dialect).map_err(unreadable)? {
        let sql = format!("select * from {}", dialect.table(&name));
        let answer = server.query(&ServerQuery::plain(&sql), true).map_err(unreadable)?;
        tables.insert(name, Table::of(&answer));
    }
    Ok(tables)
}

fn only_in<'a, T: Eq + std::hash::Hash>(these: &'a [T], those: &'a [T]) -> impl Iterator<Item = &'a T> {
    let those: HashSet<&T> = those.iter().collect();
    these.iter().filter(move |item| !those.contains(item)).take(MAX_TOLD)
}

/// A trajectory holds only short cells that are no credentials: it is a file that people share.
fn shareable(cells: &Cells) -> Cells {
    // A record may well be known by its `key`.
    let is_private = |name: &str| names_a_credential(name) && !name.to_lowercase().ends_with("key");
    cells.iter().filter(|(name, value)| value.len() <= 1000 && !is_private(name)).cloned().collect()
}

fn row_changes(file: &str, old: &Tables, new: &Tables) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (table, now) in new {
        let (before, now) = match (old.get(table), now) {
            (Some(Table::Rows(before)), Table::Rows(now)) => (&before[..], now),
            (None, Table::Rows(now)) => (&[][..], now),
            (before, now) => {
                if before != Some(now) {
                    // A row with no cells says that the table has changed, and no more.
                    differences.push(Difference::Row {
                        file: file.into(),
                        table: table.clone(),
                        cells: Vec::new(),
                        added: true,
                    });
                }
                continue;
            }
        };
        let rows = only_in(now, before).map(|row| (row, true)).chain(only_in(before, now).map(|row| (row, false)));
        differences.extend(rows.map(|(row, added)| Difference::Row {
            file: file.into(),
            table: table.clone(),
            cells: shareable(row),
            added,
        }));
    }
    differences
}

fn leaves(value: &Value, pointer: String, all: &mut Cells) {
    match value {
        Value::Object(entries) => entries
            .iter()
            .for_each(|(key, it)| leaves(it, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), all)),
        Value::Array(items) => items.iter().enumerate().for_each(|(at, it)| leaves(it, format!("{pointer}/{at}"), all)),
        Value::String(text) => all.push((pointer, text.clone())),
        other => all.push((pointer, other.to_string())),
    }
}

fn text_changes(file: &str, old: &str, new: &str) -> Vec<Difference> {
    let json = |text: &str| {
        let value = serde_json::from_str::<Value>(text).ok().filter(|value| value.is_object() || value.is_array())?;
        let mut all = Vec::new();
        leaves(&value, String::new(), &mut all);
        Some(shareable(&all))
    };
    let csv = |text: &str| {
        let rows = Rows::open(Cursor::new(text.to_owned()), &[], &DELIMITERS)
            .ok()
            .filter(|_| file.ends_with(".csv") || file.ends_with(".tsv"))?;
        let header = rows.header.cells.clone();
        let rows: Vec<Cells> =
            rows.map_while(Result::ok).map(|row| shareable(&header.iter().cloned().zip(row.cells).collect())).collect();
        Some(rows).filter(|rows| !rows.is_empty())
    };
    let file = || file.to_owned();
    if let Some(now) = json(new) {
        let before = json(old).unwrap_or_default();
        // Each value of a JSON file is a change of its own, so one record makes many.
        let known: HashSet<&(String, String)> = before.iter().collect();
        return now
            .iter()
            .filter(|leaf| !known.contains(leaf))
            .take(MAX_TOLD * 10)
            .cloned()
            .map(|(pointer, value)| Difference::Json { file: file(), pointer, value })
            .collect();
    }
    if let Some(now) = csv(new) {
        return only_in(&now, &csv(old).unwrap_or_default())
            .map(|cells| Difference::Csv { file: file(), cells: cells.clone() })
            .collect();
    }
    let (now, before): (Vec<&str>, Vec<&str>) = (new.lines().collect(), old.lines().collect());
    let whole = now.len() == 1 && before.len() <= 1;
    only_in(&now, &before)
        .filter(|line| line.len() <= 2000)
        .map(|line| Difference::Text { file: file(), line: line.to_string(), whole })
        .collect()
}
