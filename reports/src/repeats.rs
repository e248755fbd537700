//! The cases of a run in which each ran several times.

use std::collections::BTreeMap;
use std::fmt;

use crate::{CaseResult, Verdict};

/// The id that a repeat is of. From the second on, a repeat's ends in `#2` and so on.
pub fn unrepeated(id: &str) -> &str {
    match id.rsplit_once(" #") {
        Some((first, round)) if round.parse::<usize>().is_ok() => first,
        _ => id,
    }
}

/// The verdicts that one case got in its repeats.
#[derive(Debug, Default)]
pub struct Repeated<'a> {
    /// Without the number of a repeat.
    pub id: &'a str,
    passed: usize,
    failed: usize,
    errors: usize,
}

impl Repeated<'_> {
    fn counts(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let all = [(self.passed, "passed"), (self.failed, "failed"), (self.errors, "errored")];
        all.into_iter().filter(|(count, _)| *count > 0)
    }
}

impl fmt::Display for Repeated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<String> = self.counts().map(|(count, verdict)| format!("{count} {verdict}")).collect();
        write!(f, "{}: {}", self.id, counts.join(", "))
    }
}

/// The cases that did not get the same verdict each time.
pub fn differing<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<Repeated<'a>> {
    let mut by_id: BTreeMap<&str, Repeated<'_>> = BTreeMap::new();
    for result in results {
        let id = unrepeated(&result.id);
        let case = by_id.entry(id).or_insert(Repeated { id, ..Repeated::default() });
        match result.verdict {
            Verdict::Passed => case.passed += 1,
            Verdict::Failed => case.failed += 1,
            Verdict::Error => case.errors += 1,
            Verdict::Skipped => {}
        }
    }
    by_id.into_values().filter(|case| case.counts().count() > 1).collect()
}
