//! Naming inputs, and finding their values again in later text.

use std::cmp::Reverse;
use std::ops::Range;

use std::sync::LazyLock;

use regex::Regex;

use crate::Template;
use crate::names::{Meaning, whole_words};
use crate::template::{UNIQUE, is_name};

/// What stands in a recorded text where a secret was taken out: `[secret:NAME]`.
pub static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[secret:([^\]\s]+)\]").expect("a fixed pattern"));
/// The most words of a label that go into a name.
const MAX_WORDS: usize = 4;
/// The names that suites and tables keep for themselves.
const RESERVED: [&str; 2] = [UNIQUE, "case"];
/// The most letters of the ending of a file's name.
const LONGEST_ENDING: usize = 4;

/// The name for the input of a field with that label, as in `recipient_email`.
pub fn input_name(label: &str, taken: impl Fn(&str) -> bool) -> String {
    let meaning = Meaning::of(label).words.replace('\'', "");
    let is_separator = |c: char| c == '-' || !is_name(&c.to_string());
    let words: Vec<&str> = meaning.split(is_separator).filter(|word| !word.is_empty()).take(MAX_WORDS).collect();
    let base = if words.is_empty() { "value".into() } else { words.join("_") };
    let mut name = base.clone();
    let mut number = 1;
    while RESERVED.contains(&name.as_str()) || taken(&name) {
        number += 1;
        name = format!("{base}_{number}");
    }
    name
}

/// The values that have been given so far, each with the name of its input.
#[derive(Clone, Debug, Default)]
pub struct References {
    /// The longest first, since one may hold another.
    given: Vec<Given>,
}

#[derive(Clone, Debug)]
struct Given {
    name: String,
    value: String,
}

/// A stretch of a text that a reference will stand for.
struct Found<'a> {
    range: Range<usize>,
    name: &'a str,
}

impl References {
    /// Adds a value. One character alone would be found by chance, and is left out.
    pub fn add(&mut self, name: &str, value: &str) {
        if value.trim().chars().count() > 1 {
            self.given.push(Given { name: name.into(), value: value.into() });
            self.given.sort_by_key(|given| Reverse(given.value.len()));
        }
    }

    /// Whether `text` is one of the values, or a part of one.
    pub fn holds(&self, text: &str) -> bool {
        self.given.iter().any(|given| given.value.contains(text))
    }

    /// `text` with a reference for each value that stands in it as whole words, and for each secret.
    pub fn template(&self, text: &str) -> Template {
        self.replace(text, 0, as_it_is)
    }

    /// Like [`Self::template`] for a command, whose program is never a value.
    pub fn command(&self, command: &str) -> Template {
        let end_of_program = command.trim_start().find(' ').unwrap_or(command.len());
        self.replace(command, end_of_program, as_it_is)
    }

    /// Like [`Self::template`] for an address, where values are encoded, and the host is never one.
    pub fn url(&self, url: &str) -> Template {
        let start_of_path = match url.split_once("://") {
            Some((_, rest)) => url.len() - rest.trim_start_matches(|c| c != '/').len(),
            None => 0,
        };
        self.replace(url, start_of_path, as_in_an_address)
    }

    /// Looks for each of the `spellings` of each value, from the byte `start` of `text` on.
    fn replace(&self, text: &str, start: usize, spellings: fn(&str) -> Vec<String>) -> Template {
        let mut found = Vec::new();
        for marker in MARKER.captures_iter(text) {
            let (_, [name]) = marker.extract();
            found.push(Found { range: marker.get_match().range(), name });
        }
        for Given { name, value } in &self.given {
            for spelling in spellings(value) {
                for range in occurrences(text, &spelling) {
                    let overlaps = |other: &Found<'_>| other.range.start < range.end && range.start < other.range.end;
                    if range.start >= start && !found.iter().any(overlaps) {
                        found.push(Found { range, name });
                    }
                }
            }
        }
        found.sort_by_key(|found| found.range.start);

        let mut template = Template::default();
        let mut done = 0;
        for Found { range, name } in found {
            template.push_text(&text[done..range.start]);
            template.push_reference(name);
            done = range.end;
        }
        template.push_text(&text[done..]);
        template
    }
}

fn as_it_is(value: &str) -> Vec<String> {
    vec![value.into()]
}

/// Apps differ in what they encode: a space may be a `+`, and an `@` may be left as it is.
fn as_in_an_address(value: &str) -> Vec<String> {
    let encoded = crate::url_data::encode(value);
    let mut spellings = vec![encoded.replace("%20", "+"), encoded.replace("%40", "@"), encoded];
    spellings.dedup();
    spellings
}

/// Where `value` stands in `text` as whole words, or as the name of a file: `May` in `reports/May.csv`.
fn occurrences(text: &str, value: &str) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> = whole_words(text, value).collect();
    for (start, _) in text.match_indices(value) {
        // Behind `//` it would be a host.
        let is_in_path = text[..start].ends_with('/') && !text[..start].ends_with("//");
        if is_in_path && begins_with_a_file_ending(&text[start + value.len()..]) {
            starts.push(start);
        }
    }
    starts.into_iter().map(|start| start..start + value.len()).collect()
}

fn begins_with_a_file_ending(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('.') else { return false };
    let ending = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    (1..=LONGEST_ENDING).contains(&ending.len()) && ending.starts_with(char::is_alphabetic)
}
