//! The difference of a machine before and after a task: two [`Snapshot`]s give a list of [`Difference`]s.

mod snapshot;

pub use snapshot::Snapshot;

use serde::{Deserialize, Serialize};

/// Something that a task left on the machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case", tag = "kind")]
#[allow(missing_docs)]
pub enum Difference {
    /// A file is new, or else has changed.
    Written { file: String, new: bool },
    /// A file is gone.
    Removed { file: String },
    /// A file has this new line, which may be all of it.
    Text { file: String, line: String, whole: bool },
    /// A JSON file has this new value.
    Json { file: String, pointer: String, value: String },
    /// A CSV file has this new row.
    Csv { file: String, cells: Vec<(String, String)> },
    /// A table has gained this row, or lost it. `file` is a SQLite database, or a [`WatchedServer`](crate::WatchedServer).
    Row { file: String, table: String, cells: Vec<(String, String)>, added: bool },
}
