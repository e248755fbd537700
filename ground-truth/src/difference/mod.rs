//! The difference of a database, a file or a folder before and after a task. A `changes` check judges it, and `teach`
//! and `drift` propose checks from it.
//!
//! | file | job |
//! |---|---|
//! | `snapshot.rs` | reads a source at one moment, and compares two such readings |
//! | `spool.rs` | keeps what was read out of memory |
//! | `tables.rs` | finds the rows that differ |
//! | `counters.rs` | finds the columns in which new rows go on counting |
//! | `files.rs` | finds the files that differ |
//! | `unpack.rs` | gets at the text of a compressed file |
//! | `records.rs` | finds the records of a text that differ |
//! | `watch.rs` | watches several sources, for those who have no check yet |

mod counters;
mod files;
mod records;
mod snapshot;
mod spool;
mod tables;
mod unpack;
mod watch;

pub use counters::counted_back;
pub(crate) use snapshot::Snapshot;
pub use tables::MAX_DIFFERING_ROWS;
pub use watch::{Watch, Watched, path_in};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::answer::Cell;

/// What has become of one source.
#[derive(Debug)]
pub enum Difference {
    /// It was there neither before nor after.
    NoSource,
    /// It is a database.
    Database(DatabaseDifference),
    /// It is a folder with these files that differ. A single file is like a folder that has it alone.
    Files(Vec<FileDifference>),
}

/// Whether a table or a file was there before and after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    /// Only after.
    Added,
    /// Only before.
    Removed,
    /// Both times.
    #[default]
    Stays,
}

impl Presence {
    fn of(was_there: bool, is_there: bool) -> Self {
        match (was_there, is_there) {
            (false, _) => Self::Added,
            (true, false) => Self::Removed,
            (true, true) => Self::Stays,
        }
    }
}

/// What has become of a database.
#[derive(Debug, Default)]
pub struct DatabaseDifference {
    /// Those that differ.
    pub tables: Vec<TableDifference>,
    /// Each table that was there before or after, with its columns if it was read.
    pub(crate) columns: BTreeMap<String, Vec<String>>,
}

impl DatabaseDifference {
    /// Those of all its tables, before or after.
    pub fn table_names(&self) -> impl Iterator<Item = &String> {
        self.columns.keys()
    }
}

/// What has become of a table.
#[derive(Debug, Default)]
pub struct TableDifference {
    /// One outside the default schema is named as in `shop.orders`.
    pub name: String,
    /// The rows of one that is removed are not listed.
    pub presence: Presence,
    /// All that it has had. A row has a cell for each.
    pub columns: Vec<String>,
    /// Those of its primary key.
    pub key: Vec<String>,
    /// Those that it has gained or lost.
    pub other_columns: Vec<(String, Presence)>,
    /// Those in which an added row has the next of a run of numbers. Only a [`Watch`] finds them.
    pub counters: Vec<String>,
    /// Each column and number of an added row that an older row has too. Only a [`Watch`] finds them.
    pub familiar: Vec<(String, String)>,
    /// A row that was changed is known by its key. In a table with none, it is one removed and one added.
    pub rows: Vec<RowDifference>,
    /// Whether more than [`MAX_DIFFERING_ROWS`] differ, so that none is listed.
    pub has_too_many: bool,
}

/// A row that was added, changed or removed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct RowDifference {
    pub before: Option<Vec<Cell>>,
    pub after: Option<Vec<Cell>>,
}

/// What has become of a file.
#[derive(Debug)]
pub struct FileDifference {
    /// From the folder on.
    pub path: String,
    /// Whether it has come or gone.
    pub presence: Presence,
    /// What has become of its content.
    pub content: Content,
}

/// What has become of a file's content.
#[derive(Debug)]
pub enum Content {
    /// It has text, or it is compressed and unpacks to some.
    Text(TextDifference),
    /// It is a SQLite database.
    Database(DatabaseDifference),
    /// It is too large to keep, or differs in bytes that are no text.
    Unreadable,
}

/// What has become of a text. One that is not there is empty.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct TextDifference {
    pub before: String,
    pub after: String,
    pub format: Format,
    /// Those that differ.
    pub records: Vec<Record>,
}

/// What the records of a text are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The objects in lists, and the values outside those.
    Json,
    /// The rows of a CSV file, or the lines of one that has JSON on each.
    Rows,
    /// Runs of lines.
    Lines,
}

/// A record that has come, gone or changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// All of it, or nothing if it has come.
    pub before: String,
    /// All of it, or nothing if it has gone.
    pub after: String,
    /// What differs in it.
    pub parts: Vec<Part>,
}

/// A line, a row or a JSON value that has come, gone or changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The JSON Pointer of a value.
    pub pointer: String,
    /// Its text. A value has its key in front, as in `"total":12`.
    pub before: String,
    /// Likewise.
    pub after: String,
}
