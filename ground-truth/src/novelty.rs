//! Whether checks that hold show anything that was not there before the replay.

use std::collections::BTreeSet;

use teachreplay_engine::Template;
use teachreplay_engine::template::UNIQUE;

use crate::check::{Check, Source};
use crate::judge::Baseline;
use crate::text::Assertion;

/// What the state before the replay says of a case's checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// One that matters did not hold then.
    New,
    /// All of them held then.
    AllHeld,
    /// All that look for an input or a read value held then. Others did not, but a busy log would do that too.
    ValuesHeld,
    /// None that matters is known not to have held, and one cannot be asked about the past.
    Unknown,
}

impl Novelty {
    /// `given` are the names of the inputs and the read values, and `fresh` those of the values that hold `{{unique}}`.
    pub(crate) fn of(
        checks: &[Check],
        before: &[Option<Baseline>],
        given: &BTreeSet<String>,
        fresh: &BTreeSet<String>,
    ) -> Self {
        let looks_for_a_value = |check: &Check| {
            let stays = check.text.iter().any(|it| matches!(it, Assertion::Unchanged(true)));
            !stays && names_in(check).any(|name| name == UNIQUE || given.contains(name))
        };
        let sought: Vec<&Check> = checks.iter().filter(|check| looks_for_a_value(check)).collect();
        let matters = |check: &Check| {
            sought.is_empty() || looks_for_a_value(check) || sought.iter().any(|other| shows_change_of(check, other))
        };
        let mut is_unknown = false;
        for (check, before) in checks.iter().zip(before).filter(|(check, _)| matters(check)) {
            match before {
                Some(before) if before.held => {}
                Some(_) => return Self::New,
                None if !check.is_negative() && names_in(check).any(|name| fresh.contains(name)) => return Self::New,
                None => is_unknown = true,
            }
        }
        if is_unknown {
            return Self::Unknown;
        }
        let all_held = before.iter().all(|before| before.as_ref().is_some_and(|before| before.held));
        if all_held { Self::AllHeld } else { Self::ValuesHeld }
    }
}

fn names_in(check: &Check) -> impl Iterator<Item = &str> {
    check.templates().into_iter().flat_map(Template::names)
}

/// Whether `check` says `unchanged = false` of the file in which `other` looks. The two could be written as one.
fn shows_change_of(check: &Check, other: &Check) -> bool {
    let Source::File(file) = &check.source else { return false };
    let must_change = check.text.iter().any(|it| matches!(it, Assertion::Unchanged(false)));
    must_change && other.file().is_some_and(|other| other.to_string() == file.to_string())
}
