//! Finds the records in which two texts differ.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use serde_json::Value;
use similar::{Algorithm, DiffTag};

use super::{Format, Part, Record};
use crate::json::is_same_json;

const CSV_ENDINGS: [&str; 2] = [".csv", ".tsv"];
const JSON_LINES_ENDINGS: [&str; 2] = [".jsonl", ".ndjson"];
/// After this long, what is left of two texts is taken to differ as a whole.
const SEARCH_TIME: Duration = Duration::from_secs(5);

pub(super) fn differing(path: &str, before: &str, after: &str) -> (Format, Vec<Record>) {
    let name = path.to_lowercase();
    let ends_in = |endings: [&str; 2]| endings.iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending));
    if ends_in(CSV_ENDINGS) {
        return (Format::Rows, of_rows(&csv_rows(before), &csv_rows(after)));
    }
    let lines = || [before, after].map(|text| text.lines().collect::<Vec<_>>());
    if ends_in(JSON_LINES_ENDINGS) {
        let [old, new] = lines();
        return (Format::Rows, of_rows(&old, &new));
    }
    if let Some(records) = of_json(before, after) {
        return (Format::Json, records);
    }
    let [old, new] = lines();
    (Format::Lines, of_lines(&old, &new))
}

/// The stretches in which two lists differ.
fn stretches<T: Hash + Ord>(old: &[T], new: &[T]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<T> {
    let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + SEARCH_TIME));
    steps.into_iter().filter(|step| step.tag() != DiffTag::Equal).map(|step| (step.old_range(), step.new_range()))
}

/// A record for each run of lines.
fn of_lines(old: &[&str], new: &[&str]) -> Vec<Record> {
    let record = |(gone, come): (Range<usize>, Range<usize>)| {
        let (gone, come) = (&old[gone], &new[come]);
        let lost = gone.iter().map(|line| Part { before: line.to_string(), ..Part::default() });
        let gained = come.iter().map(|line| Part { after: line.to_string(), ..Part::default() });
        Record { before: gone.join("\n"), after: come.join("\n"), parts: lost.chain(gained).collect() }
    };
    stretches(old, new).map(record).collect()
}

/// A line break in a quoted field ends no row. A quote inside a field, as in `5" disk`, opens none.
fn csv_rows(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut may_open) = (false, true);
    let ends_row = |c: char| {
        is_quoted ^= c == '"' && (is_quoted || may_open);
        // A doubled quote closes the field and opens it again.
        may_open = !is_quoted && (",;\t\n".contains(c) || (c == '"' && may_open));
        may_open |= is_quoted;
        c == '\n' && !is_quoted
    };
    text.split(ends_row).filter(|row| !row.is_empty()).collect()
}

/// A record for each row. One that stands in the place of another and has most of its cells is that row, changed.
fn of_rows(old: &[&str], new: &[&str]) -> Vec<Record> {
    let are_alike = |old: &&str, new: &&str| {
        let cells = |row: &str| row.split([',', ';', '\t']).map(str::to_owned).collect::<Vec<_>>();
        cells(old).first() == cells(new).first() || are_mostly_same(&cells(old), &cells(new))
    };
    let mut records = Vec::new();
    for (gone, come) in stretches(old, new) {
        for (before, after) in paired(&old[gone], &new[come], are_alike) {
            let [before, after] = [before, after].map(|row| row.map_or_else(String::new, |row| row.to_string()));
            let part = Part { pointer: String::new(), before: before.clone(), after: after.clone() };
            records.push(Record { before, after, parts: vec![part] });
        }
    }
    records
}

fn are_mostly_same<T: PartialEq>(old: &[T], new: &[T]) -> bool {
    old.iter().zip(new).filter(|(old, new)| old == new).count() * 2 > old.len().max(new.len())
}

/// Each of `old` with the next of `new` that is like it, and all others by themselves.
fn paired<'a, T>(
    old: &'a [T],
    new: &'a [T],
    are_alike: impl Fn(&T, &T) -> bool,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    /// How far ahead a likeness is looked for.
    const REACH: usize = 20;
    let mut pairs = Vec::new();
    let mut rest = new;
    for item in old {
        let Some(at) = rest.iter().take(REACH).position(|other| are_alike(item, other)) else {
            pairs.push((Some(item), None));
            continue;
        };
        pairs.extend(rest[..at].iter().map(|other| (None, Some(other))));
        pairs.push((Some(item), Some(&rest[at])));
        rest = &rest[at + 1..];
    }
    pairs.extend(rest.iter().map(|other| (None, Some(other))));
    pairs
}

/// `None` unless both are JSON objects or lists, or empty.
fn of_json(before: &str, after: &str) -> Option<Vec<Record>> {
    let parse = |text: &str| match text.trim_start().chars().next() {
        None => Some(None),
        Some('{' | '[') => serde_json::from_str::<Value>(text).ok().map(Some),
        Some(_) => None,
    };
    let (old, new) = (parse(before)?, parse(after)?);
    let empty = match old.as_ref().or(new.as_ref())? {
        Value::Array(_) => Value::Array(Vec::new()),
        _ => Value::Object(serde_json::Map::new()),
    };
    // Very long numbers are the same once they are read.
    if old == new && !is_same_json(before, after) {
        return None;
    }
    let mut comparison = JsonComparison::default();
    let parts = comparison.parts(&Place::default(), old.as_ref().or(Some(&empty)), new.as_ref().or(Some(&empty)));
    comparison.add_each(parts);
    Some(comparison.records)
}

/// Where a JSON value stands.
#[derive(Default)]
struct Place {
    pointer: String,
    /// As in `"total":`. In a list, it is empty.
    key: String,
}

impl Place {
    fn of_key(&self, key: &str) -> Self {
        let pointer = format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1"));
        Self { pointer, key: format!("{}:", Value::from(key)) }
    }

    fn of_item(&self, at: usize) -> Self {
        Self { pointer: format!("{}/{at}", self.pointer), key: String::new() }
    }

    fn part(&self, old: Option<&Value>, new: Option<&Value>) -> Part {
        let [before, after] = [old, new].map(|value| value.map_or_else(String::new, |it| format!("{}{it}", self.key)));
        Part { pointer: self.pointer.clone(), before, after }
    }
}

#[derive(Default)]
struct JsonComparison {
    records: Vec<Record>,
}

impl JsonComparison {
    fn add_each(&mut self, parts: Vec<Part>) {
        let record = |part: Part| Record { before: part.before.clone(), after: part.after.clone(), parts: vec![part] };
        self.records.extend(parts.into_iter().map(record));
    }

    /// Adds the records in the lists of two values, and gives what else differs in them.
    fn parts(&mut self, place: &Place, old: Option<&Value>, new: Option<&Value>) -> Vec<Part> {
        match (old, new) {
            _ if old == new => Vec::new(),
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
                keys.flat_map(|key| self.parts(&place.of_key(key), old.get(key), new.get(key))).collect()
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) => self.parts_of_lists(place, old, new),
            _ => vec![place.part(old, new)],
        }
    }

    fn parts_of_lists(&mut self, place: &Place, old: &[Value], new: &[Value]) -> Vec<Part> {
        let [old_texts, new_texts] = [old, new].map(|items| items.iter().map(Value::to_string).collect::<Vec<_>>());
        let mut parts = Vec::new();
        for (gone, come) in stretches(&old_texts, &new_texts) {
            let gone: Vec<(usize, &Value)> = gone.map(|at| (at, &old[at])).collect();
            let come: Vec<(usize, &Value)> = come.map(|at| (at, &new[at])).collect();
            for (before, after) in paired(&gone, &come, |old, new| are_alike(old.1, new.1)) {
                let place = place.of_item(after.or(before).map_or(0, |(at, _)| *at));
                let [before, after] = [before, after].map(|item| item.map(|(_, value)| *value));
                let own = self.parts(&place, before, after);
                if !before.or(after).is_some_and(Value::is_object) {
                    parts.extend(own);
                } else if !own.is_empty() {
                    let Part { before, after, .. } = place.part(before, after);
                    self.records.push(Record { before, after, parts: own });
                }
            }
        }
        parts
    }
}

/// Whether an item of a list is another, changed.
fn are_alike(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if old.contains_key("id") => old.get("id") == new.get("id"),
        (Value::Object(old), Value::Object(new)) => {
            old.iter().filter(|(key, value)| new.get(*key) == Some(value)).count() * 2 > old.len()
        }
        (Value::Array(_), Value::Array(_)) => true,
        _ => !old.is_object() && !new.is_object(),
    }
}
