//! What a trajectory keeps of a file that has changed. Each text is counted in the file as a check is going to count it.

use std::io::Cursor;

use serde_json::Value;
use teachreplay_engine::Values;
use teachreplay_engine::names::has_words;
use teachreplay_ground_truth::difference::{
    Content, FileDifference, Format, Part, Presence, TextDifference, counted_back,
};
use teachreplay_ground_truth::table::{DELIMITERS, Rows};
use teachreplay_ground_truth::{Form, Readings};

use super::passing::{is_by_chance, passing, without_tokens};
use super::{File, Gain, Reader};
use crate::compile::Flow;
use crate::redaction::has_marker;
use crate::stable_text::{is_volatile, stable_text};

/// The most records of a file that are told apart.
const MAX_RECORDS: usize = 20;
/// The most texts of a file that are kept beside the values of the task.
const MAX_TEXTS: usize = 30;
/// A longer line or value is no text to review.
const MAX_TEXT: usize = 200;
/// How many words of a line its pattern has.
const PATTERN_WORDS: usize = 5;
/// In a larger file, a value is looked for only as it was given.
const MAX_SEARCHED: usize = 8 << 20;
const ANY_RECORD: &str = "*";

/// A file's text before and after, and each of its records likewise.
struct Counter {
    whole: [Readings; 2],
    records: Vec<[Readings; 2]>,
}

impl Counter {
    fn new(text: &TextDifference) -> Self {
        let records = if text.records.len() > MAX_RECORDS { &[] } else { &text.records[..] };
        Self {
            whole: [Readings::of(&text.before), Readings::of(&text.after)],
            records: records.iter().map(|it| [Readings::of(&it.before), Readings::of(&it.after)]).collect(),
        }
    }

    /// `None` if the file has these words as often as before.
    fn gain(&self, words: &str, form: Option<Form>) -> Option<Gain> {
        let [before, after] = self.whole.each_ref().map(|readings| readings.count(words, form) as i64);
        let side = usize::from(after > before);
        let holders = (0..self.records.len()).filter(|at| self.records[*at][side].has_line_of(words, form));
        let form = form.map(|form| form.word().into());
        (before != after).then(|| Gain {
            words: words.into(),
            form,
            times: after - before,
            records: holders.collect(),
            ..Gain::default()
        })
    }

    /// Whether one of its numbers is 1, or follows one that the file had.
    fn counts_on(&self, text: &str) -> bool {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
        let mut forerunners = words.filter(|word| !word.contains('.')).filter_map(|word| counted_back(word, 1));
        forerunners.any(|word| counted_back(&word, 1).is_none() || self.whole[0].count(&word, None) > 0)
    }
}

/// The values in one part of a JSON file that are neither lists nor objects, each with its key, which may be empty.
fn leaves_in(part: &str) -> Vec<(String, Value)> {
    fn collect(key: &str, value: Value, leaves: &mut Vec<(String, Value)>) {
        match value {
            Value::Object(entries) => entries.into_iter().for_each(|(key, value)| collect(&key, value, leaves)),
            Value::Array(items) => items.into_iter().for_each(|item| collect("", item, leaves)),
            leaf => leaves.push((key.into(), leaf)),
        }
    }
    let mut leaves = Vec::new();
    collect("", value_of(part), &mut leaves);
    leaves
}

/// The lists of texts in one part of a JSON file.
fn lists_in(part: &str) -> Vec<Vec<String>> {
    fn collect(value: Value) -> Vec<Vec<String>> {
        match (serde_json::from_value(value.clone()), value) {
            (Ok(texts), _) => vec![texts],
            (_, Value::Object(entries)) => entries.into_iter().flat_map(|(_, value)| collect(value)).collect(),
            (_, Value::Array(items)) => items.into_iter().flat_map(collect).collect(),
            _ => Vec::new(),
        }
    }
    collect(value_of(part))
}

/// A part may be a value, or a key with its value. Anything else is as an empty list.
fn value_of(part: &str) -> Value {
    let parsed = serde_json::from_str(part).or_else(|_| serde_json::from_str(&format!("{{{part}}}")));
    parsed.unwrap_or(Value::Array(Vec::new()))
}

/// As in `"name":`.
fn key_in_front(key: &str) -> String {
    if key.is_empty() { String::new() } else { format!("{}:", Value::from(key)) }
}

fn parts_of(text: &TextDifference) -> impl Iterator<Item = &Part> {
    text.records.iter().flat_map(|record| &record.parts)
}

impl Reader<'_> {
    pub(super) fn file(&mut self, file: &FileDifference) -> File {
        let path = without_tokens(&file.path, self.values);
        let Content::Text(text) = &file.content else {
            return File { path, presence: file.presence, ..File::default() };
        };
        self.remover.enter(&file.path);
        let counter = Counter::new(text);
        let mut gains: Vec<Gain> =
            self.values.iter().filter_map(|value| gain_of_value(value, text, &counter)).collect();
        // A word that was searched for is in the text that is saved, and need not be in the next.
        let gained: Vec<String> = gains.iter().filter_map(|gain| gain.given.clone()).collect();
        gains.retain(|gain| {
            !gained.iter().any(|other| gain.given.as_ref() != Some(other) && has_words(other, &gain.words))
        });
        note_columns(&mut gains, text);
        if file.presence != Presence::Removed {
            // A value may be stored word by word, as a list of tags is.
            let others = self.values.iter().filter(|value| !gained.contains(value) && !value.contains('/'));
            let words = others.flat_map(|value| value.split([' ', ','])).filter(|word| !is_by_chance(word));
            let lasting =
                self.lasting_texts(text).into_iter().take(MAX_TEXTS).chain(words.map(Into::into).take(MAX_TEXTS));
            for mut gain in lasting.filter_map(|words| counter.gain(&words, None)) {
                gain.counts_on = gain.times > 0 && counter.counts_on(&gain.words);
                if gains.iter().all(|earlier| earlier.words != gain.words) {
                    gains.push(gain);
                }
            }
        }
        let records = if file.presence == Presence::Stays { self.patterns(text) } else { Vec::new() };
        File { path, presence: file.presence, gains, records }
    }

    /// What each record has gained that will be the same next time, or if it has gained nothing, what it has lost.
    fn lasting_texts(&mut self, text: &TextDifference) -> Vec<String> {
        let mut texts = Vec::new();
        for record in text.records.iter().take(MAX_TEXTS) {
            let has_gained = record.parts.iter().any(|part| !part.after.trim().is_empty());
            for part in record.parts.iter().take(MAX_TEXTS) {
                let written = if has_gained { &part.after } else { &part.before };
                match text.format {
                    Format::Json => {
                        texts.extend(leaves_in(written).iter().filter_map(|leaf| self.lasting_leaf(leaf)));
                        // Its items alone would not rule out another beside them.
                        let lists = lists_in(written).into_iter().filter(|list| self.is_of_values(list));
                        texts.extend(lists.map(|list| Value::from(list).to_string()).collect::<Vec<_>>());
                    }
                    Format::Rows | Format::Lines => texts.extend(self.lasting_stretches(written)),
                }
            }
        }
        texts
    }

    fn is_of_values(&self, list: &[String]) -> bool {
        list.len() > 1 && list.iter().all(|item| self.values.contains(item) && !has_marker(item))
    }

    fn lasting_leaf(&mut self, (key, value): &(String, Value)) -> Option<String> {
        let plain = value.as_str().map_or_else(|| value.to_string(), Into::into);
        let shown = format!("{} {}", self.remover.text(key), self.remover.value(key, &plain));
        let says_nothing = value.is_null() || plain.is_empty() || (key.is_empty() && !value.is_string());
        let lasts = plain.len() <= MAX_TEXT && passing(&shown, self.began).is_none();
        (lasts && !says_nothing).then(|| format!("{}{value}", key_in_front(key)))
    }

    /// All of a line. If it has a time or a token, the fields between those, or else its longest run of plain words.
    fn lasting_stretches(&mut self, line: &str) -> Vec<String> {
        let is_binary = line.contains(|c: char| c.is_control() && !c.is_whitespace());
        if is_binary || line.len() > MAX_TEXT {
            return Vec::new();
        }
        let line = self.remover.text(line.trim());
        let mut stretches = Vec::new();
        for fields in line
            .split_inclusive([',', ';', '\t', '|'])
            .collect::<Vec<_>>()
            .chunk_by(|one, next| passing(one, self.began).is_none() && passing(next, self.began).is_none())
        {
            let stretch = fields.concat();
            stretches.extend(match passing(&stretch, self.began) {
                None => Some(stretch.trim().to_owned()),
                Some(_) => stable_text(&stretch, &Flow::default()).map(|words| words.render(&Values::new())),
            });
        }
        stretches.retain(|stretch| stretch.contains(char::is_alphanumeric));
        stretches
    }

    /// For each record, the patterns that name its parts in any run.
    fn patterns(&mut self, text: &TextDifference) -> Vec<Vec<String>> {
        if text.records.len() > MAX_RECORDS {
            return vec![vec![ANY_RECORD.into()]];
        }
        let mut all = Vec::new();
        for record in &text.records {
            let parts =
                record.parts.iter().filter(|part| !part.before.trim().is_empty() || !part.after.trim().is_empty());
            let mut patterns: Vec<String> = parts.take(MAX_RECORDS + 1).map(|part| self.pattern(part)).collect();
            if patterns.len() > MAX_RECORDS {
                patterns = vec![ANY_RECORD.into()];
            }
            all.push(patterns);
        }
        all
    }

    fn pattern(&mut self, part: &Part) -> String {
        let line = if part.after.trim().is_empty() { &part.before } else { &part.after };
        let start: String = line.trim().chars().take(MAX_TEXT).collect();
        let (words, separator): (Vec<String>, _) = if part.pointer.is_empty() {
            (self.remover.text(&start).split(' ').take(PATTERN_WORDS).map(Into::into).collect(), " ")
        } else {
            (part.pointer.split('/').map(|key| self.remover.text(key)).collect(), "/")
        };
        let is_of_value = |word: &str| self.values.iter().any(|it| has_words(it, word) || has_words(word, it));
        let may_change = |word: &str| {
            let is_plain = word.len() < MAX_TEXT / PATTERN_WORDS && !word.contains(char::is_control);
            !word.is_empty() && (!is_plain || is_volatile(word) || has_marker(word) || is_of_value(word))
        };
        let mut kept: Vec<&str> = words.iter().map(|word| if may_change(word) { ANY_RECORD } else { word }).collect();
        kept.dedup_by(|one, other| one == other && *one == ANY_RECORD);
        let pattern = kept.join(separator);
        if pattern.contains(char::is_alphabetic) { pattern } else { ANY_RECORD.into() }
    }
}

/// Notes the column of each value in the row of a CSV file that has most of them.
fn note_columns(gains: &mut [Gain], text: &TextDifference) {
    let is_searched = text.format == Format::Rows && text.after.len() <= MAX_SEARCHED && !text.after.starts_with('{');
    let rows = is_searched.then(|| Rows::open(Cursor::new(text.after.clone()), &[], &DELIMITERS).ok());
    let Some(rows) = rows.flatten() else { return };
    let header = rows.header.cells.clone();
    let count_in = |cells: &[String]| gains.iter().filter(|gain| cells.contains(&gain.words)).count();
    let Some(row) = rows.map_while(Result::ok).max_by_key(|row| count_in(&row.cells)) else { return };
    for gain in gains.iter_mut().filter(|gain| gain.times > 0) {
        gain.column = header.iter().zip(&row.cells).find(|(_, cell)| **cell == gain.words).map(|it| it.0.clone());
    }
}

/// In JSON, a value is known by its key. Anywhere else, only one that is not there by chance is known at all.
fn gain_of_value(value: &str, text: &TextDifference, counter: &Counter) -> Option<Gain> {
    let mut spellings = Vec::new();
    if text.format == Format::Json {
        let leaves = parts_of(text).flat_map(|part| [&part.after, &part.before]).flat_map(|part| leaves_in(part));
        for (key, leaf) in leaves.filter(|(key, _)| !key.is_empty()) {
            match leaf {
                Value::String(own) if own == value => spellings.push(format!("{}\"{value}\"", key_in_front(&key))),
                Value::Number(own) if own.to_string() == value => spellings.push(key_in_front(&key) + value),
                _ => {}
            }
        }
    }
    spellings.dedup();
    if is_by_chance(value) && spellings.len() != 1 {
        return None;
    }
    let has_forms = text.after.len() <= MAX_SEARCHED && !is_by_chance(value);
    let forms = Form::ALL.into_iter().filter(|form| has_forms && super::passing::may_have_form(value, *form));
    let by_key = spellings.iter().find_map(|words| counter.gain(words, None));
    let gain =
        by_key.or_else(|| std::iter::once(None).chain(forms.map(Some)).find_map(|form| counter.gain(value, form)))?;
    Some(Gain { given: Some(value.into()), ..gain })
}
