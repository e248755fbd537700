//! Sources as they were before the replay, for checks that need a value which a step has yet to read.
//!
//! `contains = "order {{n}}"` proves nothing if the file had that order all along. So the file is copied before the
//! replay, and the check is tried on the copy once `n` is known. A database server needs no copy: the transaction that
//! was opened before the replay goes on seeing what was there then.

use std::collections::HashMap;
use std::io::{Read, Seek};
use std::path::{Component, Path, PathBuf};

use teachreplay_engine::computer::Listing;
use teachreplay_engine::{Machine, Template, Trouble, Values};

use crate::check::{Check, Source, unread_name};
use crate::fetch::{Fetched, fetch, fetch_file};
use crate::settings::Settings;

/// A copy is kept in memory up to this size, and in a file with no name beyond it.
const IN_MEMORY: usize = 1 << 20;
/// The most that is copied where the path itself holds a value that is not read yet.
const MAX_FILES: usize = 500;
const MAX_DATABASES: usize = 20;
const MAX_BYTES: u64 = 64 << 20;
/// Stands in a path for such a value. No real path has it.
const UNREAD: &str = "\0";

pub(crate) enum Past {
    Source(Fetched),
    Folder(Folder),
    /// A command or a URL that holds the value cannot be asked about the past. Nor can a source that was not readable.
    Unknown,
}

/// The files that a path such as `orders/{{n}}.txt` may turn out to name.
pub(crate) struct Folder {
    path: PathBuf,
    /// The work folder's whole path, where the machine tells it.
    work: Option<PathBuf>,
    /// With no copy for those past a limit.
    files: HashMap<PathBuf, Option<Fetched>>,
}

impl Past {
    pub fn keep(
        machine: &mut dyn Machine,
        check: &Check,
        values: &Values,
        settings: &Settings,
    ) -> Result<Self, Trouble> {
        if unread_name(check.source.templates(), values).is_none() {
            let fetched = if_readable(fetch(machine, check, values, settings))?;
            let mut unlimited = u64::MAX;
            return Ok(fetched.and_then(|fetched| copy(fetched, &mut unlimited)).map_or(Self::Unknown, Self::Source));
        }
        match check.file() {
            Some(path) => Folder::keep(machine, check, &with_gaps(path, values), settings),
            None => Ok(Self::Unknown),
        }
    }

    /// The source of `check` as it was, now that `values` are all known.
    pub fn source(self, check: &Check, values: &Values) -> Option<Fetched> {
        match self {
            Self::Source(fetched) => Some(fetched),
            Self::Folder(folder) => folder.file(check, values),
            Self::Unknown => None,
        }
    }
}

impl Folder {
    /// `pattern` is a path with [`UNREAD`] in it.
    fn keep(machine: &mut dyn Machine, check: &Check, pattern: &str, settings: &Settings) -> Result<Past, Trouble> {
        let (start, _) = pattern.split_once(UNREAD).unwrap_or_default();
        let (_, end) = pattern.rsplit_once(UNREAD).unwrap_or_default();
        let folder = start.rfind('/').map_or("./", |at| &start[..=at]);
        if folder == "/" {
            return Ok(Past::Unknown);
        }
        let listed: Vec<String> = match if_readable(machine.list(folder))? {
            Some(Listing::Folder(files)) => files.iter().map(|file| format!("{folder}{file}")).collect(),
            Some(Listing::Missing | Listing::File) => Vec::new(),
            None => return Ok(Past::Unknown),
        };
        let work = if_readable(machine.locate("."))?.flatten().map(|work| plain(&work, None));
        let start = plain(start, work.as_deref()).to_string_lossy().into_owned();
        let end = plain(end, None).to_string_lossy().into_owned();

        let mut copies_left = if matches!(check.source, Source::Sqlite { .. }) { MAX_DATABASES } else { MAX_FILES };
        let mut bytes_left = MAX_BYTES;
        let mut files = HashMap::new();
        for file in listed {
            let path = plain(&file, work.as_deref());
            let may_be_meant = path.to_string_lossy().starts_with(&start) && file.ends_with(&end);
            let mut kept = None;
            if may_be_meant && copies_left > 0 && bytes_left > 0 {
                copies_left -= 1;
                let fetched = if_readable(fetch_file(machine, check, &file, settings))?;
                kept = fetched.and_then(|fetched| copy(fetched, &mut bytes_left));
            }
            files.insert(path, kept);
        }
        Ok(Past::Folder(Self { path: plain(folder, work.as_deref()), work, files }))
    }

    fn file(mut self, check: &Check, values: &Values) -> Option<Fetched> {
        let path = plain(&check.file()?.render(values), self.work.as_deref());
        let needs_no_content = matches!(check.source, Source::File(_)) && check.text.is_empty() && check.json.is_none();
        match self.files.remove(&path) {
            Some(None) if needs_no_content => Some(Fetched::File(Box::new(std::io::empty()))),
            Some(kept) => kept,
            None => {
                let inside = path.strip_prefix(&self.path).ok()?;
                let was_searched = inside.components().all(|part| matches!(part, Component::Normal(_)));
                was_searched.then_some(Fetched::NoFile)
            }
        }
    }
}

/// `path` with [`UNREAD`] for each value that is not read yet.
fn with_gaps(path: &Template, values: &Values) -> String {
    let mut values = values.clone();
    for name in path.names() {
        values.entry(name.into()).or_insert_with(|| UNREAD.into());
    }
    path.render(&values)
}

/// `path` in one spelling: with no `.`, and relative if it lies in the `work` folder.
fn plain(path: &str, work: Option<&Path>) -> PathBuf {
    let path = Path::new(path);
    let path = work.and_then(|work| path.strip_prefix(work).ok()).unwrap_or(path);
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// A source that cannot be read before the replay may well be readable after it.
fn if_readable<T>(result: Result<T, Trouble>) -> Result<Option<T>, Trouble> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Trouble::Failed(_)) => Ok(None),
        Err(trouble) => Err(trouble),
    }
}

/// `fetched`, out of the replay's reach. The size of a file is taken off `bytes_left`, and it has to fit.
fn copy(fetched: Fetched, bytes_left: &mut u64) -> Option<Fetched> {
    match fetched {
        Fetched::File(file) => {
            let mut copy = tempfile::spooled_tempfile(IN_MEMORY);
            *bytes_left -= std::io::copy(&mut file.take(*bytes_left), &mut copy).ok()?;
            if *bytes_left == 0 {
                return None;
            }
            copy.rewind().ok()?;
            Some(Fetched::File(Box::new(copy)))
        }
        Fetched::Database(database) => database.frozen().map(Fetched::Database),
        other => Some(other),
    }
}
