//! Where the values that the teacher gave have flowed to. Only there does a reference stand for one.

use std::collections::BTreeMap;

use teachreplay_engine::Template;
use teachreplay_engine::references::References;

use crate::redaction;

/// A value that was typed, chosen or read.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    /// As references spell it.
    pub name: String,
    pub value: String,
    pub origin: Origin,
}

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Typed,
    /// An option of a list.
    Option,
    /// The words of a record that was picked.
    Record,
    /// Typed right before a password. A word such as `admin` is in many addresses for other reasons.
    UserName,
    /// The path of a file that was uploaded.
    File,
    /// Read from the page by a step.
    Read,
    /// One item of a list. A reference to the list stands for all of them, so none stands for this one.
    Item,
    /// Whether a box is ticked, or which of several elements is meant. No text on a page is such a value.
    Switch,
}

/// The values of one skill so far, and the addresses that it has been at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flow {
    pub given: Vec<Given>,
    pub references: References,
    /// Those that may stand in an address.
    in_addresses: References,
    /// Each address, with the references that there were when it was first seen.
    visited: Vec<(String, References)>,
}

impl Flow {
    pub fn add(&mut self, name: &str, value: &str, origin: Origin) {
        self.given.push(Given { name: name.into(), value: value.into(), origin });
        if matches!(origin, Origin::Item | Origin::Switch) {
            return;
        }
        self.references.add(name, value);
        if origin != Origin::UserName {
            self.in_addresses.add(name, value);
        }
    }

    pub fn visit(&mut self, url: &str) {
        if !url.is_empty() {
            self.visited.push((url.into(), self.in_addresses.clone()));
        }
    }

    /// The address that the skill is at.
    pub fn current_url(&self) -> &str {
        self.visited.last().map_or("", |(url, _)| url)
    }

    /// An address with references. A value has not flowed into a part of the path that was there before it was given.
    pub fn url(&self, url: &str) -> Template {
        let mut written = String::new();
        let mut done = 0;
        for (earlier, references) in &self.visited {
            let shared = shared_path(url, earlier);
            if shared > done {
                written += &references.url(&url[done..shared]).to_string();
                done = shared;
            }
        }
        Template::parse(&(written + &self.in_addresses.url(&url[done..]).to_string()))
    }

    /// Whether a word is one of a value's in any letter case, as in a greeting or a slug. It will change with that
    /// value, in a way that no reference can say.
    pub fn echoes(&self, word: &str) -> bool {
        let own = words_of(word);
        let is_echo = |given: &Given| words_of(&given.value).iter().any(|word| own.contains(word));
        let may_show = |given: &&Given| given.origin != Origin::Switch && !redaction::has_marker(&given.value);
        self.given.iter().filter(may_show).any(is_echo)
    }

    /// Whether a record was picked, so that what the page shows may be that record's own.
    pub fn has_record(&self) -> bool {
        self.given.iter().any(|given| matches!(given.origin, Origin::Record | Origin::Item))
    }

    /// The values that a reference can stand for by themselves.
    pub fn single_values(&self) -> impl DoubleEndedIterator<Item = &Given> {
        self.given.iter().filter(|given| !matches!(given.origin, Origin::Item | Origin::Switch))
    }

    /// The items of each list, by its name. A list of tables comes once for each key.
    pub fn lists(&self) -> BTreeMap<&str, Vec<&String>> {
        let mut lists: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for given in self.given.iter().filter(|given| given.origin == Origin::Item) {
            lists.entry(&given.name).or_default().push(&given.value);
        }
        lists
    }
}

/// The words of a text in lower case, but for those of one or two letters, which meet by chance.
fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.len() > 2).map(str::to_lowercase).collect()
}

/// The length of the whole parts of the path with which two addresses begin alike.
fn shared_path(url: &str, other: &str) -> usize {
    let parts = |url: &str| -> Vec<String> {
        url.split(['?', '#']).next().unwrap_or_default().split('/').map(Into::into).collect()
    };
    let shared: Vec<String> =
        parts(url).into_iter().zip(parts(other)).map_while(|(a, b)| (a == b).then_some(a)).collect();
    shared.join("/").len()
}
