//! Whether some reports are all the shards of one run, each once.

use std::collections::{BTreeMap, BTreeSet};

use teachreplay_engine::Diagnostic;

use crate::Report;

/// The most missing shards that are named.
const MAX_NAMED: usize = 20;

/// Refuses shards that are missing, doubled or of different runs. Reports that are no shards pass.
pub(super) fn require_whole(parts: &[(String, Report)]) -> Result<(), Diagnostic> {
    let Some((_, of)) = parts.iter().find_map(|(_, report)| report.shard) else { return Ok(()) };
    let mut files: BTreeMap<usize, &str> = BTreeMap::new();
    for (name, report) in parts {
        let Some((number, _)) = report.shard.filter(|(number, own)| *own == of && (1..=of).contains(number)) else {
            return Err(Diagnostic::new(format!("{name} is not one of {of} shards, as the others are")));
        };
        if let Some(first) = files.insert(number, name) {
            return Err(Diagnostic::new(format!("shard {number}/{of} is doubled: {first} and {name}")));
        }
    }
    if files.len() < of {
        return Err(missing(&files, of));
    }
    require_one_selection(parts)
}

fn missing(files: &BTreeMap<usize, &str>, of: usize) -> Diagnostic {
    let numbers = (1..=of).filter(|number| !files.contains_key(number));
    let named: Vec<String> = numbers.take(MAX_NAMED).map(|number| format!("{number}/{of}")).collect();
    let list = named.join(", ");
    let message = match of - files.len() {
        1 => format!("shard {list} is missing"),
        count if count > MAX_NAMED => format!("shards {list} and {} more are missing", count - MAX_NAMED),
        _ => format!("shards {list} are missing"),
    };
    Diagnostic::new(message).help("name the report of every shard, or failures would go unnoticed")
}

/// Shards of one run were cut from the same cases: they agree on their number, and fill every position once.
fn require_one_selection(parts: &[(String, Report)]) -> Result<(), Diagnostic> {
    let help = "run every shard on the same suites, with the same filters and profile";
    let of_other_runs =
        |one: &str, other: &str| Diagnostic::new(format!("{one} and {other} are shards of different runs")).help(help);
    let mut owners: BTreeMap<usize, &str> = BTreeMap::new();
    let mut first: Option<(&str, usize)> = None;
    for (name, report) in parts {
        // Repeats of a case share its position.
        let positions: Option<BTreeSet<usize>> = report.cases.iter().map(|case| case.position).collect();
        let Some(positions) = positions else { return Ok(()) };
        let loaded = positions.len().saturating_add(report.summary.filtered_out);
        let (first_name, first_loaded) = *first.get_or_insert((name, loaded));
        if loaded != first_loaded || report.profile != parts[0].1.profile {
            return Err(of_other_runs(first_name, name));
        }
        for position in positions {
            if let Some(other) = owners.insert(position, name) {
                return Err(of_other_runs(other, name));
            }
        }
    }
    if owners.last_key_value().is_some_and(|(last, _)| *last >= owners.len()) {
        return Err(Diagnostic::new("cases of the run are missing from these shards").help(help));
    }
    Ok(())
}
