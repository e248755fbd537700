//! What a name suggests. That decides only where the run has shown nothing, and never hides what holds an input.

/// Words in the names of the tables, files and folders that an app keeps for its own sake.
const HOUSEKEEPING_WORDS: [&str; 13] =
    ["session", "token", "log", "queue", "job", "backup", "bak", "tmp", "temp", "lock", "pid", "fts", "search"];
/// Words in the names of columns that count.
const COUNT_WORDS: [&str; 7] = ["num", "count", "counter", "total", "max", "version", "revision"];
/// Words in the names of columns that measure what an app has made, and so differ by a little on each run.
const MEASURE_WORDS: [&str; 6] = ["size", "byte", "duration", "elapsed", "latency", "runtime"];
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
/// Words in the names of columns whose numbers stand for a state, and count nothing.
const STATE_WORDS: [&str; 7] = ["is", "has", "id", "status", "state", "type", "active"];

/// The words of a name such as `createdAt` or `auth_sessions`, in lower case and without the `s` of a plural.
fn words_in_name(name: &str) -> Vec<String> {
    let mut words = teachreplay_engine::names::words_in(name);
    for word in words.iter_mut().filter(|word| word.len() > 3 && word.ends_with('s') && !word.ends_with("us")) {
        word.pop();
    }
    words
}

fn has_word(name: &str, words: &[&str]) -> bool {
    words_in_name(name).iter().any(|word| words.contains(&word.as_str()))
}

/// If a table, a file or one of its folders is named like a log or a cache: its path up to there.
pub(crate) fn housekeeping_part(path: &str) -> Option<&str> {
    let is_so_named = |name: &str| tells_a_cache(name) || has_word(name, &HOUSEKEEPING_WORDS) || name.ends_with('~');
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.map(|end| &path[..end]).find(|start| is_so_named(start))
}

/// The word is often run together with others.
pub(crate) fn tells_a_cache(name: &str) -> bool {
    name.to_lowercase().contains("cache")
}

pub(crate) fn tells_a_count(column: &str) -> bool {
    has_word(column, &COUNT_WORDS) || column.to_lowercase().ends_with("count")
}

pub(crate) fn tells_a_measure(column: &str) -> bool {
    has_word(column, &MEASURE_WORDS)
}

pub(crate) fn tells_a_time(column: &str) -> bool {
    has_word(column, &TIME_WORDS)
}

pub(crate) fn tells_a_state(column: &str) -> bool {
    has_word(column, &STATE_WORDS)
}

pub(crate) fn tells_an_id(column: &str) -> bool {
    words_in_name(column).last().is_some_and(|word| word == "id")
}

/// Whether two names have a word in common, as `Make repository private` and `is_private` have.
pub(crate) fn are_related(name: &str, other: &str) -> bool {
    let own = words_in_name(name);
    words_in_name(other).iter().any(|word| word.len() > 2 && own.contains(word)) || name.eq_ignore_ascii_case(other)
}
