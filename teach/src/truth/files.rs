//! What a check has of one file.

use teachreplay_engine::Template;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::references::MARKER;
use teachreplay_ground_truth::difference::Presence;

use super::FEW;
use super::check::{Draft, Kind, ProposedCheck, Reason, Scope};
use super::search::{Search, Standing};
use crate::changes::names::housekeeping_part;
use crate::changes::passing::with_stars;
use crate::changes::{File, Gain, Store, StoreKind};
use crate::compile::{Origin, reference_to};
use crate::redaction::has_marker;

/// The most files that a check lists under one pattern.
const MAX_ALIKE: usize = 5;

/// A text that a check lists.
struct Listed<'a> {
    gain: &'a Gain,
    text: Template,
}

/// Whether the coming or going of a file says something of the task, whatever it holds.
pub(super) fn is_telling_by_itself(file: &File, search: &Search<'_>) -> bool {
    let path = search.name_with_references(&file.path);
    let name = with_stars(&path.to_string());
    let stem = name.rsplit('/').next().unwrap_or_default().split('.').next().unwrap_or_default();
    file.presence != Presence::Stays && (path.is_templated() || stem.contains(char::is_alphabetic))
}

pub(super) fn add(draft: &mut Draft, store: &Store, file: &File, search: &Search<'_>) {
    let standing = search.standing_of(store, &file.path);
    let path = path_of(store, file, draft.scope, search);
    let mut listed = texts_of_inputs(file, standing, search);
    let has_input = !listed.is_empty() || (path.contains("{{") && standing != Standing::Noise);
    if standing == Standing::Noise && !has_input {
        return;
    }
    if let Some(part) = housekeeping_part(&file.path).filter(|_| !has_input && search.has_data()) {
        return draft.ignore(&with_stars(&Template::literal(part).to_string()), Reason::NamedSo);
    }
    if draft.scope == Scope::Demonstrated && standing != Standing::Noise && !search.changes.is_partial {
        listed.extend(lasting_texts(file, search));
    } else if !has_input && !search.needs_all_changes() && !is_one_of_few_new(store, file, search) {
        return draft.ignore(&path, Reason::DependsOnValues);
    }
    // Which lines a record has that is gone is that record's own matter.
    if file.presence == Presence::Removed && path.contains("{{") {
        listed.clear();
    }
    let whole = match file.presence {
        Presence::Added => Kind::Added,
        Presence::Removed => Kind::Removed,
        Presence::Stays => Kind::Changed,
    };
    // One key stands for one file, so another of the same kind takes one more star.
    let is_taken = |key: &String| [whole, Kind::Added].into_iter().any(|kind| draft.has(kind, key));
    let mut keys = (1..=MAX_ALIKE).map(|stars| path.replacen('*', &"*".repeat(stars), 1));
    let Some(path) = keys.find(|key| !is_taken(key)) else {
        if !draft.loose.contains(&path) {
            draft.loose.push(path.clone());
        }
        return draft.ignore(&path, Reason::TooMany);
    };
    draft.is_telling |= !listed.is_empty() || is_telling_by_itself(file, search);
    if listed.is_empty() {
        return draft.add(whole, &path, None);
    }
    for text in &listed {
        draft.add(if text.gain.times > 0 { Kind::Added } else { Kind::Removed }, &path, Some(text.entry()));
    }
    let reason = if draft.scope == Scope::AnyValues { Reason::DependsOnValues } else { Reason::NothingLasts };
    let is_listed = |at: &usize| listed.iter().any(|text| text.gain.records.contains(at));
    for at in (0..file.records.len()).filter(|at| !is_listed(at)) {
        for pattern in file.records[at].iter().map(|pattern| if has_marker(pattern) { "*" } else { pattern }) {
            draft.ignore(&format!("{path}:{}", Template::literal(pattern)), reason);
        }
    }
}

/// The texts of a `changes` check may stand anywhere in a row. This one says which column of a CSV file has which input.
pub(super) fn check_of_columns(store: &Store, file: &File, search: &Search<'_>) -> Option<ProposedCheck> {
    let standing = search.standing_of(store, &file.path);
    let mut row = Entries::new();
    let mut count = 0;
    for gain in &file.gains {
        if let Some((column, given)) = gain.column.as_ref().zip(search.input_of(standing, gain)) {
            row.set_quoted(column, &reference_to(&given.name));
            count += 1;
        }
    }
    let path = path_of(store, file, Scope::AnyValues, search);
    let folder = Template::literal(store.path_of(&file.path).strip_suffix(&file.path)?);
    let whole = Template::parse(&format!("{folder}{path}"));
    (count > 1 && !path.contains('*'))
        .then(|| ProposedCheck::of_file(&whole, Entries::of("file", &whole).with("csv", row)))
}

/// A task makes a file or two whatever its values are.
fn is_one_of_few_new(store: &Store, file: &File, search: &Search<'_>) -> bool {
    let is_new =
        |file: &File| file.presence == Presence::Added && search.standing_of(store, &file.path) == Standing::Data;
    is_new(file) && store.files.iter().filter(|file| is_new(file)).count() <= FEW
}

/// As a check writes it. The numbers in the name of a new file will be others. So, with other values, will the name of an
/// upload, and words that echo an input.
fn path_of(store: &Store, file: &File, scope: Scope, search: &Search<'_>) -> String {
    let flow = search.task.flow;
    let mut path = MARKER.replace_all(&file.path, "*").into_owned();
    for upload in flow.given.iter().filter(|given| given.origin == Origin::File && scope == Scope::AnyValues) {
        let name = upload.value.rsplit('/').next().unwrap_or_default();
        if let Some(start) = path.rfind(name).filter(|_| store.kind == StoreKind::Folder) {
            path.replace_range(start..start + name.len(), "*");
        }
    }
    let path = search.name_with_references(&path).to_string();
    if store.kind == StoreKind::File {
        return path;
    }
    let may_be_of_record = scope == Scope::AnyValues && flow.has_record();
    let has_other_numbers = file.presence == Presence::Added || may_be_of_record || search.passing(&path).is_some();
    let path = if has_other_numbers { with_stars(&path) } else { path };
    if scope == Scope::Demonstrated || path.contains("{{") {
        return path;
    }
    let (stem, ending) = path.rfind('.').map_or((&path[..], ""), |dot| path.split_at(dot));
    let parts: Vec<&str> = stem.split('/').map(|part| if flow.echoes(part) { "*" } else { part }).collect();
    let is_upload = flow.given.iter().any(|given| given.origin == Origin::File) && parts.last() == Some(&"*");
    with_one_star(&(parts.join("/") + if is_upload { "" } else { ending }))
}

fn with_one_star(path: &str) -> String {
    if path.contains("*/*") { with_one_star(&path.replace("*/*", "*")) } else { path.into() }
}

fn texts_of_inputs<'a>(file: &'a File, standing: Standing, search: &Search<'_>) -> Vec<Listed<'a>> {
    let listed = |gain: &'a Gain| {
        let given = search.input_of(standing, gain)?;
        let (start, end) = gain.words.rsplit_once(&given.value)?;
        let text = format!("{}{}{}", Template::literal(start), reference_to(&given.name), Template::literal(end));
        Some(Listed { gain, text: Template::parse(&text) })
    };
    file.gains.iter().filter_map(listed).collect()
}

fn lasting_texts<'a>(file: &'a File, search: &Search<'_>) -> Vec<Listed<'a>> {
    let task = search.task;
    let lasts = |gain: &&Gain| {
        let is_place = task.has_drag && gain.words.ends_with(|c: char| c.is_ascii_digit());
        let counts_on = gain.counts_on && !task.is_reset;
        gain.given.is_none() && !has_marker(&gain.words) && !is_place && !counts_on
    };
    let listed = |gain: &'a Gain| Listed { gain, text: task.flow.references.template(&gain.words) };
    file.gains.iter().filter(lasts).map(listed).collect()
}

impl Listed<'_> {
    fn entry(&self) -> Value {
        let Gain { times, form, .. } = self.gain;
        if times.abs() == 1 && form.is_none() {
            return Value::from(&self.text);
        }
        let mut entry = Entries::of("text", &self.text);
        entry.set_if_given("times", Some(times.abs()).filter(|times| *times > 1));
        entry.set_if_given("as", form.as_deref().map(Value::text));
        entry.into()
    }
}
