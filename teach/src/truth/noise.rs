//! What an app writes beside its data, whatever the task is.

use teachreplay_ground_truth::{Difference, WatchedServer};

use super::file_of;

/// Words in the names of files and tables that no check should read.
const SESSION_WORDS: [&str; 9] = ["session", "token", "cache", "backup", "bak", "tmp", "temp", "lock", "pid"];
/// Words in the names of those that tell what happened, and not how things stand. A revision is none of them:
/// an app keeps its drafts and schedules there.
const LOG_WORDS: [&str; 9] = ["log", "audit", "history", "action", "activity", "event", "notification", "queue", "fts"];
/// Parts of the names of logs and of what is kept for searching, which are often run together with other words.
const LOG_PARTS: [&str; 4] = ["logentry", "auditlog", "index", "search"];
/// Words in the names of columns that tell a time or a version.
const TIME_WORDS: [&str; 14] = [
    "at",
    "on",
    "time",
    "timestamp",
    "date",
    "unix",
    "created",
    "updated",
    "modified",
    "last",
    "version",
    "rev",
    "revision",
    "etag",
];
/// Words in the names of columns that number or count.
const NUMBER_WORDS: [&str; 9] = ["id", "uuid", "guid", "key", "index", "num", "count", "total", "size"];

/// What a file or table is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Data,
    Log,
    Session,
}

/// The words of a name such as `createdAt` or `auth_sessions`, in lower case and without the `s` of a plural.
pub(crate) fn words_in_name(name: &str) -> Vec<String> {
    let mut words = teachreplay_engine::names::words_in(name);
    for word in words.iter_mut().filter(|word| word.len() > 3 && word.ends_with('s')) {
        word.pop();
    }
    words
}

fn has_word(name: &str, words: &[&str]) -> bool {
    words_in_name(name).iter().any(|word| words.contains(&word.as_str()))
}

pub(crate) fn kind_of(trace: &Difference) -> Kind {
    let file = file_of(trace);
    let file_name = if WatchedServer::parse(file).is_some() { "" } else { file.rsplit('/').next().unwrap_or_default() };
    let name = match trace {
        Difference::Row { table, .. } => table,
        _ => file_name,
    };
    if has_word(name, &SESSION_WORDS) || file_name.ends_with('~') {
        Kind::Session
    } else if has_word(name, &LOG_WORDS) || LOG_PARTS.iter().any(|part| name.contains(part)) || name.starts_with('.') {
        Kind::Log
    } else {
        Kind::Data
    }
}

pub(crate) fn tells_a_time(column: &str) -> bool {
    has_word(column, &TIME_WORDS)
}

pub(crate) fn numbers_or_counts(column: &str) -> bool {
    has_word(column, &NUMBER_WORDS)
}

/// Whether two names have a word in common, as `Make repository private` and `is_private` have.
pub(crate) fn are_related(name: &str, other: &str) -> bool {
    let own = words_in_name(name);
    words_in_name(other).iter().any(|word| word.len() > 2 && own.contains(word))
}
