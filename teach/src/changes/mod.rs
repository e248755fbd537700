//! What a task has changed on the machine, as far as a trajectory may hold it: with no token, and little else than the
//! task has written.
//!
//! | file | job |
//! |---|---|
//! | `tables.rs`, `files.rs` | make that of the difference of a table, and of a file |
//! | `noise.rs` | notes what changes without the task, or is other on each run |
//! | `privacy.rs` | takes out what no check needs, and all secrets |
//! | `passing.rs` | knows the values that will be other next time |
//! | `names.rs` | what a name suggests, where nothing else decides |
//! | `first_version.rs` | reads the `traces` of version 1 |

mod files;
mod first_version;
pub(crate) mod names;
mod noise;
pub(crate) mod passing;
mod privacy;
mod tables;

pub use first_version::Trace;

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_ground_truth::WatchedServer;
use teachreplay_ground_truth::difference::{
    Content, DatabaseDifference, Difference, FileDifference, Presence, Watched,
};

use crate::redaction::TokenRemover;
use crate::trajectory::is_false;

/// The files that teaching writes while it watches.
static OWN_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.trajectory\.json(\.\d+\.bak)?$").expect("a fixed pattern"));

/// What a task has changed in what was watched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Changes {
    /// When the task began, in seconds since 1970.
    pub(crate) began: i64,
    /// Each database, folder and single file. A SQLite database in a folder is one of its own.
    pub(crate) stores: Vec<Store>,
    /// Whether it has only some of the changes, as version 1 does.
    #[serde(skip)]
    pub(crate) is_partial: bool,
}

/// A database, a folder or a single file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Store {
    /// Its path, or its URL. `postgres://$NAME` stands for the URL in that environment variable.
    pub source: String,
    pub kind: StoreKind,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    /// The tables that are named as caches, and that the task has not changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub caches: Vec<String>,
    /// What changes in it whatever the task does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub noise: Vec<Noise>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StoreKind {
    Database,
    #[default]
    Folder,
    File,
}

/// A table that has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Table {
    pub name: String,
    pub presence: Presence,
    /// The columns of its primary key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub key: Vec<String>,
    /// The columns that it has gained or lost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_columns: Vec<OtherColumn>,
    /// The columns in which a new row has the next of a run of numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counters: Vec<String>,
    /// Each column and key of a new row that an older row has too, and that so cannot refer to another new row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub familiar: Cells,
    pub rows: Vec<Row>,
    /// Whether more rows differ than are listed.
    #[serde(skip_serializing_if = "is_false")]
    pub has_more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct OtherColumn {
    pub name: String,
    pub presence: Presence,
}

/// Columns with what they hold.
pub(crate) type Cells = Vec<(String, String)>;

/// A row that was added, changed or removed. In a wide table, empty columns are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Cells>,
    /// Of a changed row, the columns that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Cells>,
}

/// A file that has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    /// From its folder on, with `*` for each token.
    pub path: String,
    pub presence: Presence,
    /// The texts that it has gained or lost, and that another run should bring again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gains: Vec<Gain>,
    /// For each record that differs, the patterns by which `ignore` can name its parts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<Vec<String>>,
}

/// A text that a file has gained or lost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Gain {
    pub words: String,
    /// The value of the task that these words end with, if they do. A closing quote may follow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<String>,
    /// The form in which the file has that value, as `as` names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// The column of a CSV file in which a new row has that value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// Below zero if it is lost.
    pub times: i64,
    /// The places in the file's `records` of those that hold it.
    pub records: Vec<usize>,
    /// Whether it has the next of a run of numbers.
    #[serde(skip_serializing_if = "is_false")]
    pub counts_on: bool,
}

/// A table or a file, or a part of one, that changes whatever the task does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Noise {
    /// A path may have `*` in it.
    pub name: String,
    /// A column, or the pattern of a record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    pub evidence: Evidence,
}

/// What has shown that something is noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Evidence {
    /// It changed before the task's first write.
    PageLoads,
    /// Two replays have left it otherwise.
    TwoRuns,
    /// It is a database with a store of its own.
    OwnStore,
}

/// Makes [`Changes`] of differences.
pub(crate) struct Reader<'a> {
    /// Those that the task typed, chose or read.
    values: &'a [String],
    began: i64,
    remover: TokenRemover<'a>,
}

impl Changes {
    /// Those of a task that `began` at that second since 1970, and typed, chose or read these `values`.
    pub fn of(watched: &[Watched], values: &[String], began: i64) -> Self {
        Reader::new(values, began).changes(watched)
    }

    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        self.stores.iter().all(|store| store.tables.is_empty() && store.files.is_empty())
    }
}

impl Store {
    fn new(source: &str, kind: StoreKind) -> Self {
        Self { source: source.into(), kind, ..Self::default() }
    }

    /// The path on the machine of one of its files.
    pub fn path_of(&self, file: &str) -> String {
        match self.kind {
            StoreKind::Folder => teachreplay_ground_truth::difference::path_in(&self.source, file),
            StoreKind::Database | StoreKind::File => self.source.clone(),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(values: &'a [String], began: i64) -> Self {
        Self { values, began, remover: TokenRemover::new(values) }
    }

    /// The tokens that were left out so far.
    pub fn into_tokens(self) -> Vec<String> {
        self.remover.removed
    }

    pub fn changes(&mut self, watched: &[Watched]) -> Changes {
        let sources: Vec<String> = watched.iter().map(|it| it.source.clone()).collect();
        let mut stores: Vec<Store> = Vec::new();
        for (watched, name) in watched.iter().zip(WatchedServer::names_of(&sources)) {
            let own = match &watched.difference {
                Difference::NoSource => Vec::new(),
                Difference::Database(database) => vec![self.database(&name, database)],
                Difference::Files(files) => self.folder(watched, files),
            };
            // A database may be watched both by itself and in its folder.
            for store in own {
                if stores.iter().all(|earlier| earlier.source != store.source) {
                    stores.push(store);
                }
            }
        }
        Changes { began: self.began, stores, is_partial: false }
    }

    fn database(&mut self, source: &str, database: &DatabaseDifference) -> Store {
        let tables = database.tables.iter().map(|table| self.table(table)).collect();
        let is_unchanged = |name: &&String| database.tables.iter().all(|table| table.name != **name);
        let caches = database.table_names().filter(is_unchanged).filter(|name| names::tells_a_cache(name));
        Store { tables, caches: caches.cloned().collect(), ..Store::new(source, StoreKind::Database) }
    }

    /// The databases in it, and then the folder itself.
    fn folder(&mut self, watched: &Watched, files: &[FileDifference]) -> Vec<Store> {
        let mut stores = Vec::new();
        let mut folder = Store::new(&watched.source, if watched.is_file { StoreKind::File } else { StoreKind::Folder });
        for file in files.iter().filter(|file| !OWN_FILE.is_match(&file.path)) {
            match &file.content {
                Content::Database(database) if file.presence != Presence::Removed => {
                    stores.push(self.database(&folder.path_of(&file.path), database));
                    folder.noise.push(Noise { name: file.path.clone(), part: None, evidence: Evidence::OwnStore });
                }
                _ => folder.files.push(self.file(file)),
            }
        }
        stores.push(folder);
        stores
    }
}
