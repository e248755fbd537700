//! What a `changes` check has found missing and extra, in words that a report may hold.

use super::{Changes, Kind};

/// The most lines of either kind that are shown.
const MAX_LINES: usize = 20;

pub(crate) struct Verdict {
    /// As in `has 2 rows added and 1 changed, and no other change`.
    pub expected: String,
    missing: Vec<String>,
    extra: Vec<String>,
    is_exact: bool,
    pub(super) is_listing: bool,
    /// The tables that differ and have no entry, and the columns that differ beside those of an entry's `to`.
    pub(super) unnamed: Vec<String>,
    /// The check's `ignore` with those, if it would then hold.
    pub ignore_to_hold: Vec<String>,
}

impl Verdict {
    pub(super) fn new(changes: &Changes) -> Self {
        let mut counts = Vec::new();
        for kind in [Kind::Added, Kind::Changed, Kind::Removed] {
            let own = changes.groups.iter().filter(|group| group.kind == kind);
            let count: usize = own.map(|group| group.entries.len().max(1)).sum();
            if count > 0 {
                counts.push(format!("{count} {}", kind.key()));
            }
        }
        let expected = match (counts.join(", "), changes.is_exact) {
            (counts, _) if counts.is_empty() => "has no change".into(),
            (counts, true) => format!("has {counts}, and no other change"),
            (counts, false) => format!("has {counts}"),
        };
        Self {
            expected,
            missing: Vec::new(),
            extra: Vec::new(),
            is_exact: changes.is_exact,
            is_listing: changes.listing.is_some(),
            unnamed: Vec::new(),
            ignore_to_hold: Vec::new(),
        }
    }

    pub(super) fn lack(&mut self, kind: Kind, name: &str, what: &str) {
        self.missing.push(format!("{} {name} {what}", kind.key()).trim_end().into());
    }

    pub(super) fn lack_all(&mut self) {
        self.missing.push("all, as there is no such database".into());
    }

    /// Notes a difference that no entry names, unless those are allowed.
    pub(super) fn note_extra(&mut self, kind: Kind, name: &str, what: &str) {
        if self.is_exact {
            self.extra.push(format!("{} {name} {what}", kind.key()).trim_end().into());
        }
    }

    pub fn holds(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    /// A line for each thing that is missing or extra.
    pub fn found(&self) -> String {
        let mut lines = Vec::new();
        let of_extra = if self.is_listing { "" } else { "extra:   " };
        for (label, all) in [("missing: ", &self.missing), (of_extra, &self.extra)] {
            lines.extend(all.iter().take(MAX_LINES).map(|line| format!("{label}{line}")));
            if all.len() > MAX_LINES {
                lines.push(format!("{label}and {} more", all.len() - MAX_LINES));
            }
        }
        if lines.is_empty() { "as expected".into() } else { lines.join("\n") }
    }
}

/// As in `{ name = "Ann", total = 12 }`.
pub(super) fn in_braces(pairs: impl Iterator<Item = (impl std::fmt::Display, String)>) -> String {
    let pairs: Vec<String> = pairs.map(|(name, value)| format!("{name} = {value}")).collect();
    if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
}
