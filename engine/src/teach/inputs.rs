//! Naming inputs, and finding their values again in later text.

use percent_encoding::utf8_percent_encode;

use super::redact::MARKER;
use crate::Template;
use crate::names::{Meaning, whole_words};
use crate::template::URL_DATA;

/// The name for the input of a field with that label, as in `recipient_email`.
pub fn input_name(label: &str, taken: impl Fn(&str) -> bool) -> String {
    let meaning = Meaning::of(label).words.replace('\'', "");
    let words: Vec<&str> = meaning
        .split(|c: char| !crate::template::is_name(&c.to_string()) || c == '-')
        .filter(|word| !word.is_empty())
        .take(4)
        .collect();
    let base = if words.is_empty() { "value".into() } else { words.join("_") };
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    std::iter::once(base.clone())
        .chain(numbered)
        .find(|name| name != "unique" && name != "case" && !taken(name))
        .unwrap_or_default()
}

/// The values that have been given so far, each with the name of its input.
#[derive(Clone, Debug, Default)]
pub struct References(Vec<(String, String)>);

impl References {
    /// Adds a value. One character alone would be found by chance, and is left out.
    pub fn add(&mut self, name: &str, value: &str) {
        if value.trim().chars().count() > 1 {
            self.0.push((name.into(), value.into()));
            self.0.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        }
    }

    /// Whether `text` is one of the values, or a part of one.
    pub(super) fn holds(&self, text: &str) -> bool {
        self.0.iter().any(|(_, value)| value.contains(text))
    }

    /// `text` with a reference for each value that stands in it as whole words, and for each secret.
    pub fn template(&self, text: &str) -> Template {
        self.find(text, 0, |value| vec![value.into()])
    }

    /// Like [`Self::template`] for a command, whose program is never a value.
    pub fn command(&self, command: &str) -> Template {
        self.find(command, command.trim_start().find(' ').unwrap_or(command.len()), |value| vec![value.into()])
    }

    /// Like [`Self::template`] for an address, where values are encoded, and the host is never one.
    pub fn url(&self, url: &str) -> Template {
        let path = url.find("://").map_or(0, |at| url[at + 3..].find('/').map_or(url.len(), |slash| at + 3 + slash));
        self.find(url, path, |value| {
            let encoded = utf8_percent_encode(value, URL_DATA).to_string();
            let mut forms = vec![encoded.replace("%20", "+"), encoded.replace("%40", "@"), encoded];
            forms.dedup();
            forms
        })
    }

    fn find(&self, text: &str, from: usize, forms: impl Fn(&str) -> Vec<String>) -> Template {
        let secrets = MARKER.captures_iter(text).map(|found| (found.get_match().range(), found[1].to_owned()));
        let mut found: Vec<_> = secrets.collect();
        for (name, form) in
            self.0.iter().flat_map(|(name, value)| forms(value).into_iter().map(move |form| (name, form)))
        {
            // A value may also be the name of a file, before its ending.
            let stems = text.match_indices(&form).map(|(at, _)| at).filter(|at| is_stem(text, *at, &form));
            for at in whole_words(text, &form).chain(stems).filter(|at| *at >= from) {
                if found.iter().all(|(taken, _)| taken.end <= at || at + form.len() <= taken.start) {
                    found.push((at..at + form.len(), name.clone()));
                }
            }
        }
        found.sort_by_key(|(range, _)| range.start);
        let (mut template, mut rest) = (Template::default(), 0);
        for (range, name) in found {
            template.push_text(&text[rest..range.start]);
            template.push_reference(&name);
            rest = range.end;
        }
        template.push_text(&text[rest..]);
        template
    }
}

fn is_stem(text: &str, at: usize, value: &str) -> bool {
    let ending = text[at + value.len()..]
        .strip_prefix('.')
        .map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default());
    text[..at].ends_with('/')
        && ending.is_some_and(|ending| ["csv", "json", "txt", "pdf", "html", "xml", "md"].contains(&ending))
}
