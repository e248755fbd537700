//! What a database, a file or a folder holds at one moment, and how it differs at another.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use teachreplay_engine::computer::Listing;
use teachreplay_engine::source::io_reason;
use teachreplay_engine::{Machine, Trouble};

use super::files::{self, Bytes};
use super::spool::Spool;
use super::tables::{self, Reading, Tables};
use super::{Content, DatabaseDifference, Difference, FileDifference, Presence, counters, path_in};
use crate::dialect::Dialect;
use crate::server::{Address, Server};
use crate::sqlite::Database;

/// The most files of a folder, beside those that are not wanted.
const MAX_FILES: usize = 20_000;
/// The most text, before and after, in all files of a folder that differ.
const MAX_DIFFERING_MB: usize = 256;
/// How long one table may take to read.
const TABLE_TIMEOUT: Duration = Duration::from_secs(120);
const SQLITE_START: &[u8] = b"SQLite format 3\0";
/// How the names end of the files that are a part of the SQLite database beside them.
const SQLITE_SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];
/// How the names of our own files and folders begin.
const OWN_FILES: &str = ".teachreplay";

pub(crate) struct Snapshot {
    /// With no password.
    pub name: String,
    source: Stored,
    spool: Spool,
}

enum Stored {
    Missing,
    Database(Tables),
    Bytes(Bytes),
    Folder(BTreeMap<String, Stored>),
}

struct Reader<'a> {
    machine: &'a mut dyn Machine,
    spool: Spool,
}

impl Snapshot {
    /// Reads `source`, which is a path or a URL. Of its tables or its files, only the `wanted` ones are compared.
    pub fn take(machine: &mut dyn Machine, source: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Self, Trouble> {
        let mut reader = Reader { machine, spool: Spool::new() };
        let (name, source) = match Dialect::of_url(source) {
            Some(dialect) => {
                let address = Address::parse(dialect, source).map_err(Trouble::Failed)?;
                (address.to_string(), reader.server(&address, wanted)?)
            }
            None => (source.to_owned(), reader.path(source, wanted)?),
        };
        Ok(Self { name, source, spool: reader.spool })
    }

    /// What is different in `later`.
    pub fn difference(&mut self, later: &mut Self) -> Result<Difference, Trouble> {
        let mut spools = Spools { before: &mut self.spool, after: &mut later.spool };
        let file_name = self.name.rsplit('/').next().unwrap_or_default();
        let difference = match (&self.source, &later.source) {
            (Stored::Missing, Stored::Missing) => Ok(Difference::NoSource),
            (before @ Stored::Folder(_), after) | (before, after @ Stored::Folder(_)) => {
                spools.of_folder(before.files(file_name), after.files(file_name)).map(Difference::Files)
            }
            (before, after) => match spools.of_database(before, after) {
                Some(database) => database.map(Difference::Database),
                None => spools.of_file(file_name, before, after).map(|file| Difference::Files(Vec::from_iter(file))),
            },
        };
        difference.map_err(|error| self.unreadable(&error))
    }

    /// Whether it is of a single file.
    pub fn is_file(&self) -> bool {
        matches!(self.source, Stored::Bytes(_))
    }

    /// Notes the counters of each table in a `difference` from this snapshot.
    pub fn find_counters(&mut self, difference: &mut Difference) -> Result<(), Trouble> {
        let mut databases = Vec::new();
        match (difference, &self.source) {
            (Difference::Database(database), before) => databases.push((database, Some(before))),
            (Difference::Files(files), Stored::Folder(before)) => {
                for FileDifference { path, content, .. } in files {
                    if let Content::Database(database) = content {
                        databases.push((database, before.get(path)));
                    }
                }
            }
            _ => {}
        }
        for (database, before) in databases {
            let Some(Stored::Database(before)) = before else { continue };
            for table in &mut database.tables {
                if let Some(Some(old)) = before.get(&table.name) {
                    let noted = counters::note_in(table, Reading { table: old, spool: &mut self.spool });
                    noted.map_err(|error| self.unreadable(&error))?;
                }
            }
        }
        Ok(())
    }

    fn unreadable(&self, error: &io::Error) -> Trouble {
        Trouble::Failed(format!("cannot compare {}: {}", self.name, io_reason(error)))
    }
}

impl Reader<'_> {
    fn server(&mut self, address: &Address, wanted: &dyn Fn(&str) -> bool) -> Result<Stored, Trouble> {
        let unreadable = |why: String| Trouble::Failed(format!("cannot read {address}: {why}"));
        let mut server = Server::open(self.machine, address, TABLE_TIMEOUT)?.map_err(Trouble::Failed)?;
        let names = server.tables(address.dialect).map_err(|why| unreadable(why.to_string()))?;
        let tables = tables::read(names, wanted, &mut self.spool, |table, sink| server.scan(table, sink));
        tables.map(Stored::Database).map_err(unreadable)
    }

    fn path(&mut self, path: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Stored, Trouble> {
        let Listing::Folder(listed) = self.machine.list(path)? else { return self.file(path, wanted) };
        let is_own = |file: &str| file.split('/').any(|part| part.starts_with(OWN_FILES));
        let files: Vec<&String> = listed.iter().filter(|file| !is_own(file) && wanted(file)).collect();
        if files.len() > MAX_FILES {
            return Err(Trouble::Failed(format!("{path} holds more than the {MAX_FILES} files that can be compared")));
        }
        let mut folder: BTreeMap<String, Stored> = BTreeMap::new();
        for file in files {
            let main = SQLITE_SIDE_FILES.iter().find_map(|ending| file.strip_suffix(ending));
            if let Some(main) = main.filter(|main| listed.iter().any(|other| other == main))
                && self.is_database(&path_in(path, main))?
            {
                continue;
            }
            match self.file(&path_in(path, file), &|_| true)? {
                Stored::Missing => {}
                stored => drop(folder.insert(file.clone(), stored)),
            }
        }
        Ok(Stored::Folder(folder))
    }

    fn is_database(&mut self, path: &str) -> Result<bool, Trouble> {
        let Some(mut file) = self.machine.open(path)? else { return Ok(false) };
        // A new database is empty until its first write has ended.
        Ok(files::head_of(&mut file).is_ok_and(|head| head.is_empty() || head.starts_with(SQLITE_START)))
    }

    fn file(&mut self, path: &str, wanted_tables: &dyn Fn(&str) -> bool) -> Result<Stored, Trouble> {
        let unreadable = |why: String| Trouble::Failed(format!("cannot read {path}: {why}"));
        let Some(mut file) = self.machine.open(path)? else { return Ok(Stored::Missing) };
        let head = files::head_of(&mut file).map_err(|error| unreadable(io_reason(&error)))?;
        if !head.starts_with(SQLITE_START) {
            let bytes = Bytes::read(head, &mut file, &mut self.spool);
            return bytes.map(Stored::Bytes).map_err(|error| unreadable(io_reason(&error)));
        }
        drop(file);
        let Some(database) = Database::open(self.machine, path, TABLE_TIMEOUT)? else { return Ok(Stored::Missing) };
        let names = database.tables().map_err(|why| unreadable(why.to_string()))?;
        let tables = tables::read(names, wanted_tables, &mut self.spool, |table, sink| database.scan(table, sink));
        tables.map(Stored::Database).map_err(unreadable)
    }
}

impl Stored {
    /// The files in it, or else itself by that `name`.
    fn files<'a>(&'a self, name: &'a str) -> BTreeMap<&'a str, &'a Self> {
        match self {
            Self::Missing => BTreeMap::new(),
            Self::Folder(files) => files.iter().map(|(path, file)| (path.as_str(), file)).collect(),
            file => BTreeMap::from([(name, file)]),
        }
    }

    /// Its tables, if it is a database or may yet become one.
    fn tables(&self) -> Option<&Tables> {
        static NONE: Tables = Tables::new();
        match self {
            Self::Database(tables) => Some(tables),
            Self::Missing | Self::Bytes(Bytes { is_empty: true, .. }) => Some(&NONE),
            Self::Bytes(_) | Self::Folder(_) => None,
        }
    }
}

/// Those of two snapshots that are compared.
struct Spools<'a> {
    before: &'a mut Spool,
    after: &'a mut Spool,
}

impl Spools<'_> {
    fn of_database(&mut self, before: &Stored, after: &Stored) -> Option<io::Result<DatabaseDifference>> {
        let is_database = matches!(before, Stored::Database(_)) || matches!(after, Stored::Database(_));
        let (old, new) = before.tables().zip(after.tables()).filter(|_| is_database)?;
        Some(tables::difference((old, self.before), (new, self.after)))
    }

    fn of_folder(
        &mut self,
        before: BTreeMap<&str, &Stored>,
        after: BTreeMap<&str, &Stored>,
    ) -> io::Result<Vec<FileDifference>> {
        let mut files = Vec::new();
        let mut size = 0;
        for path in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [&before, &after].map(|folder| folder.get(path).copied().unwrap_or(&Stored::Missing));
            let file = self.of_file(path, old, new)?;
            if let Some(FileDifference { content: Content::Text(text), .. }) = &file {
                size += text.before.len() + text.after.len();
            }
            if size > MAX_DIFFERING_MB << 20 {
                return Err(io::Error::other(format!(
                    "the files that differ hold more than {MAX_DIFFERING_MB} MB of text"
                )));
            }
            files.extend(file);
        }
        Ok(files)
    }

    /// `None` if it holds the same as before, if in other bytes.
    fn of_file(&mut self, path: &str, before: &Stored, after: &Stored) -> io::Result<Option<FileDifference>> {
        let presence = Presence::of(!matches!(before, Stored::Missing), !matches!(after, Stored::Missing));
        let content = match (self.of_database(before, after), before, after) {
            (Some(database), ..) => Content::Database(database?),
            (_, Stored::Bytes(old), Stored::Bytes(new)) if old.hash == new.hash => return Ok(None),
            (_, Stored::Bytes(old), Stored::Bytes(new)) => self.of_bytes(path, Some(old), Some(new))?,
            (_, Stored::Bytes(old), Stored::Missing) => self.of_bytes(path, Some(old), None)?,
            (_, Stored::Missing, Stored::Bytes(new)) => self.of_bytes(path, None, Some(new))?,
            _ => Content::Unreadable,
        };
        let is_same = match &content {
            Content::Text(text) => text.records.is_empty(),
            Content::Database(database) => database.tables.is_empty(),
            Content::Unreadable => false,
        };
        Ok((presence != Presence::Stays || !is_same).then(|| FileDifference { path: path.into(), presence, content }))
    }

    fn of_bytes(&mut self, path: &str, before: Option<&Bytes>, after: Option<&Bytes>) -> io::Result<Content> {
        files::difference(path, (before, self.before), (after, self.after))
    }
}
