//! Knows the record of a round again, though the rows around it move, go or are drawn anew.
//!
//! A page may give a row's element to another record, so its handle alone proves nothing. Its text does, unless another
//! record had the same.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::Values;
use crate::computer::{Element, Handle};
use crate::names::tidy;
use crate::terms::PlainTarget;

/// One of the records of an `each`, as it was last seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KnownRecord {
    /// What finds it, among others.
    pub kind: PlainTarget,
    pub handle: Handle,
    pub text: String,
    /// The texts of the other records at the start.
    pub others: Vec<String>,
    /// Its first word that no other of its kind had, such as its number. With that gone, it is another record.
    pub own_word: Option<String>,
}

/// For each of `texts`, its first word that no other of `all` has. They are among `all`.
pub(crate) fn own_words(texts: &[String], all: &[String]) -> Vec<Option<String>> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for word in all.iter().flat_map(|text| text.split(' ').collect::<HashSet<_>>()) {
        *counts.entry(word).or_default() += 1;
    }
    let is_own = |word: &&str| counts.get(word).is_none_or(|count| *count == 1);
    texts.iter().map(|text| text.split(' ').find(is_own).map(Into::into)).collect()
}

impl KnownRecord {
    /// The name under which values have the record that a group calls `name`. No file can spell it.
    pub fn key(name: &str) -> String {
        format!("@record {name}")
    }

    /// The record that goes by `name` in the present round.
    pub fn named(name: &str, values: &Values) -> Option<Self> {
        serde_json::from_str(values.get(&Self::key(name))?).ok()
    }

    /// The values by which the steps of a round refer to it.
    pub fn values_as(&self, name: &str) -> Values {
        let json = serde_json::to_string(self).expect("a record is JSON");
        Values::from([(name.into(), self.text.clone()), (Self::key(name), json)])
    }

    /// Those of `elements` that read as it did.
    pub fn twins_among<'a>(&self, elements: &[&'a Element]) -> Vec<&'a Element> {
        elements.iter().copied().filter(|element| tidy(&element.text) == self.text).collect()
    }

    /// Which of `elements` it is by now, if that is certain.
    pub fn among<'a>(&self, elements: &[&'a Element]) -> Option<&'a Element> {
        let twins = self.twins_among(elements);
        if let Some(unchanged) = twins.iter().find(|element| element.handle == self.handle) {
            return Some(unchanged);
        }
        if let [drawn_anew] = twins[..]
            && !self.others.contains(&self.text)
        {
            return Some(drawn_anew);
        }
        let own = elements.iter().find(|element| element.handle == self.handle)?;
        self.may_have_become(&tidy(&own.text)).then_some(own)
    }

    /// Whether `text` has its own word and at least half of its words, and more of them than of any other record.
    fn may_have_become(&self, text: &str) -> bool {
        if self.own_word.as_ref().is_some_and(|own| !text.split(' ').any(|word| word == own)) {
            return false;
        }
        let shared_with = |old: &str| text.split(' ').filter(|word| old.split(' ').any(|own| own == *word)).count();
        let own = shared_with(&self.text);
        let mut others = self.others.iter().filter(|other| **other != self.text);
        own * 2 >= self.text.split(' ').count() && others.all(|other| shared_with(other) < own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The handle that the record "2 Ann Lunch", of handle 2, is taken to have among these rows.
    fn found(others: &[&str], rows: &[(u64, &str)]) -> Option<u64> {
        let all: Vec<String> = ["2 Ann Lunch"].iter().chain(others).map(|text| (*text).into()).collect();
        let record = KnownRecord {
            kind: PlainTarget::default(),
            handle: Handle(2),
            text: all[0].clone(),
            others: all[1..].to_vec(),
            own_word: own_words(&all, &all).swap_remove(0),
        };
        let row = |(handle, text): &(u64, &str)| Element {
            handle: Handle(*handle),
            text: (*text).into(),
            ..Element::default()
        };
        let rows: Vec<Element> = rows.iter().map(row).collect();
        record.among(&rows.iter().collect::<Vec<_>>()).map(|row| row.handle.0)
    }

    #[test]
    fn a_record_is_known_by_its_text_and_never_by_its_element_alone() {
        let others = ["1 Ann Rent", "3 Ann Trip"];
        assert_eq!(found(&others, &[(1, "2 Ann Lunch"), (2, "3 Ann Trip")]), Some(1));
        assert_eq!(found(&others, &[(7, "3 Ann Trip"), (8, "2 Ann Lunch")]), Some(8));
        assert_eq!(found(&others, &[(2, "2 Ann Lunch Saved")]), Some(2));
        assert_eq!(found(&others, &[(2, "3 Ann Trip")]), None);
        assert_eq!(found(&others, &[(2, "4 Ann Dinner")]), None);
        assert_eq!(found(&others, &[(2, "9 Ann Lunch")]), None);
        assert_eq!(found(&["2 Ann Lunch"], &[(9, "2 Ann Lunch")]), None);
    }
}
