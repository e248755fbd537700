//! Finds the red cases that are red for one reason, such as the rows of a table that all miss the same button.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use teachreplay_engine::finding::Finding;

use crate::{CaseResult, Replay, explain};

/// A case is compared with this many of the latest reasons at its place, so that a million rows take no longer to tell.
const MAX_COMPARED: usize = 20;
/// How many characters `{{unique}}` has.
const UNIQUE_LENGTH: usize = 10;

/// Cases that are red for one reason.
pub(crate) struct Group<'a> {
    pub first: &'a CaseResult,
    pub others: Vec<&'a CaseResult>,
    /// The places of them all among the cases.
    pub places: Vec<usize>,
}

/// The red ones of `cases`, in the order of each group's first.
pub(crate) fn groups<'a>(cases: &'a [CaseResult]) -> Vec<Group<'a>> {
    let mut groups: Vec<Group<'a>> = Vec::new();
    let mut by_place: HashMap<String, Vec<(usize, Wording)>> = HashMap::new();
    for (place, case) in cases.iter().enumerate().filter(|(_, case)| case.is_red()) {
        let wording = Wording::of(case);
        let known = by_place.entry(kind_and_place(case)).or_default();
        match known.iter().rev().take(MAX_COMPARED).find(|(_, other)| other.is_like(&wording)) {
            Some((at, _)) => {
                groups[*at].others.push(case);
                groups[*at].places.push(place);
            }
            None => {
                known.push((groups.len(), wording));
                groups.push(Group { first: case, others: Vec::new(), places: vec![place] });
            }
        }
    }
    groups
}

/// What must be equal in cases that have one reason.
fn kind_and_place(case: &CaseResult) -> String {
    let cause = case.failure.as_ref().map(|failure| (failure.cause, failure.number()));
    let place = explain::place(case).map(ToString::to_string);
    let place_of = |check: &Finding| check.place.as_ref().map_or_else(|| check.source.clone(), ToString::to_string);
    let broken: Vec<String> = case.checks.iter().filter(|check| !check.held).map(place_of).collect();
    // Each generated drift is a finding of its own.
    let drift = case.drift.as_ref().map(|_| &case.id);
    format!("{:?}", (&case.agent, case.verdict, case.replay, case.mismatch, cause, place, broken, drift))
}

/// The words in which a case's reason is told.
struct Wording {
    words: Vec<String>,
    /// The words of its inputs and vars.
    values: HashSet<String>,
}

impl Wording {
    fn of(case: &CaseResult) -> Self {
        let mut told: Vec<String> = case.message.iter().cloned().collect();
        if let Some(failure) = &case.failure {
            told.push(failure.message.clone());
            told.extend(failure.candidates.iter().map(ToString::to_string));
        }
        // New text is mostly data, which differs from case to case.
        let said = case.evidence.iter().flat_map(|evidence| &evidence.said).filter(|said| said.is_a_complaint());
        told.extend(said.map(|said| said.text.clone()));
        if case.replay != Replay::Succeeded {
            told.extend(case.steps.last().and_then(|step| step.output.clone()));
        }
        let mut all: Vec<String> = told.iter().flat_map(|text| words(text)).collect();
        // The numbers in a difference are mostly keys and times, which no two cases share.
        let differences = case.checks.iter().filter(|check| check.lists_differences);
        all.extend(differences.flat_map(|check| words(&check.found)).filter(|word| !word.contains(char::is_numeric)));
        Self { words: all, values: case.inputs.values().flat_map(|value| words(value)).collect() }
    }

    /// Whether the two say the same, but for the values that their cases ran with.
    fn is_like(&self, other: &Self) -> bool {
        let is_no_value = |word: &&String| !self.values.contains(*word) && !other.values.contains(*word);
        let own: Vec<&String> = self.words.iter().filter(is_no_value).collect();
        let others: Vec<&String> = other.words.iter().filter(is_no_value).collect();
        let are_alike = |one: &str, other: &str| one == other || (may_be_unique(one) && may_be_unique(other));
        own.len() == others.len() && own.iter().zip(others).all(|(one, other)| are_alike(one, other))
    }
}

fn may_be_unique(word: &str) -> bool {
    word.len() == UNIQUE_LENGTH && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
}

/// Without a number that follows `/` or `127.0.0.1:`, which is a record's id or a worker's port.
fn words(text: &str) -> Vec<String> {
    let decoded = percent_decode_str(text).decode_utf8_lossy();
    let is_separator = |c: char| !c.is_alphanumeric();
    let mut words = Vec::new();
    let mut start = 0;
    for piece in decoded.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let before = &decoded[..start];
        let is_in_address = before.ends_with('/') || before.ends_with("127.0.0.1:");
        let is_number = word.chars().all(|c| c.is_ascii_digit());
        let is_id_or_port = is_in_address && is_number;
        if !word.is_empty() && !is_id_or_port {
            words.push(word.to_owned());
        }
        start += piece.len();
    }
    words
}
