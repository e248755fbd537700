//! Keeps passwords and tokens out of a trajectory. Each becomes a marker, `[secret:NAME]`, and so a secret input of
//! the skill.

mod stored;

pub(crate) use stored::{STORED, TokenRemover};

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use teachreplay_engine::references::MARKER;
use teachreplay_engine::secrets::{MASK, Secrets, credentials, in_command, looks_random};

/// A secret of fewer characters is in too many other words to be looked for everywhere.
const SHORTEST_DISTINCT: usize = 4;
/// The keys of a trajectory whose strings are words of ours, which stay as they are.
const OWN_WORDS: [&str; 5] = ["action", "role", "kind", "id", "suite"];

/// A secret that a demonstration has met.
#[derive(Clone, PartialEq, Eq)]
pub struct NamedSecret {
    /// The name of its input.
    pub name: String,
    /// What must reach no file.
    pub value: String,
}

impl NamedSecret {
    /// The `value` of the input `name`.
    pub fn new(name: &str, value: &str) -> Self {
        Self { name: name.into(), value: value.into() }
    }

    /// Whether it is long enough to be looked for in other text.
    pub fn is_distinct(&self) -> bool {
        self.value.chars().count() >= SHORTEST_DISTINCT
    }
}

/// What stands for the secret of that name.
pub fn marker(name: &str) -> String {
    format!("[secret:{name}]")
}

/// Whether a secret was taken out of `text`.
pub(crate) fn has_marker(text: &str) -> bool {
    MARKER.is_match(text)
}

/// The names of the secrets that were taken out of `text`.
pub(crate) fn marked_names(text: &str) -> Vec<&str> {
    MARKER.captures_iter(text).filter_map(|marker| marker.get(1)).map(|name| name.as_str()).collect()
}

/// Takes the `known` secrets out of a trajectory, and whatever looks like a token in its addresses, commands, values,
/// page texts and output. `stored` are the tokens that the app has stored. Gives all secrets that have a marker.
///
/// It works on the trajectory as JSON, so that no string is missed when the format gains a field.
pub(crate) fn redact_trajectory<T: Serialize + DeserializeOwned>(
    trajectory: &mut T,
    known: Vec<NamedSecret>,
    stored: &[String],
) -> Vec<NamedSecret> {
    let mut tree = json!(trajectory);
    let shown = json!([tree["events"], tree["end"]]).to_string();
    let mut found = Found { secrets: known };
    each_string(&mut tree, "", &mut |key, text| found.take_credentials(key, text));
    // A page or a command may have shown a token that the app has stored.
    for token in stored {
        if looks_random(token) && shown.contains(token) {
            found.marker_for(token);
        }
    }

    let mask = masker(&found.secrets);
    each_string(&mut tree, "", &mut |_, text| mask(text));
    *trajectory = serde_json::from_value(tree).expect("a trajectory reads back as it was written");
    found.secrets
}

/// Puts the marker of each of these `secrets` in its place in a text.
pub(crate) fn masker(secrets: &[NamedSecret]) -> impl Fn(&mut String) + use<> {
    let mut distinct: Vec<&NamedSecret> = secrets.iter().filter(|secret| secret.is_distinct()).collect();
    // The longest first, since one may hold another.
    distinct.sort_by_key(|secret| Reverse(secret.value.len()));
    let masks: Vec<(Secrets, String)> =
        distinct.iter().map(|it| (Secrets::whole(&it.value), marker(&it.name))).collect();
    move |text| {
        for (spellings, marker) in &masks {
            *text = mask(text, spellings, marker);
        }
    }
}

/// Calls `visit` with each string of `tree`, and the key that it stands under. `tree` itself stands under `key`.
fn each_string(tree: &mut Value, key: &str, visit: &mut dyn FnMut(&str, &mut String)) {
    match tree {
        Value::String(text) if !OWN_WORDS.contains(&key) => visit(key, text),
        Value::Array(items) => {
            for item in items {
                each_string(item, key, visit);
            }
        }
        Value::Object(entries) => {
            for (key, value) in entries {
                each_string(value, key, visit);
            }
        }
        _ => {}
    }
}

/// The secrets of a demonstration so far.
struct Found {
    secrets: Vec<NamedSecret>,
}

impl Found {
    /// The marker that stands for `value`. A new value is given the next free name: `token`, `token_2` and so on.
    fn marker_for(&mut self, value: &str) -> String {
        if let Some(known) = self.secrets.iter().find(|secret| secret.value == value) {
            return marker(&known.name);
        }
        let mut name = "token".to_owned();
        let mut number = 1;
        while self.secrets.iter().any(|secret| secret.name == name) {
            number += 1;
            name = format!("token_{number}");
        }
        self.secrets.push(NamedSecret::new(&name, value));
        marker(&name)
    }

    /// Puts markers in place of the credentials in `text`, which stands under `key` in the trajectory.
    fn take_credentials(&mut self, key: &str, text: &mut String) {
        let found = match key {
            "command" => in_command(text),
            "url" | "output" | "value" => credentials::in_text(text),
            // A page says "Password: required" too.
            "text" => credentials::in_text(text).into_iter().filter(|it| !it.value.chars().all(is_in_words)).collect(),
            _ => return,
        };
        *text = credentials::replace(text, &found, |credential| match key {
            "url" => self.marker_for(&percent_decode_str(&credential.value).decode_utf8_lossy()),
            _ => self.marker_for(&credential.value),
        });
    }
}

fn is_in_words(c: char) -> bool {
    c.is_alphabetic() || ".!?*•".contains(c)
}

/// `text` with `marker` in place of `secret`. The markers that are there already stay whole.
fn mask(text: &str, secret: &Secrets, marker: &str) -> String {
    let mut masked = String::new();
    let mut done = 0;
    for earlier in MARKER.find_iter(text) {
        masked.push_str(&secret.redact(&text[done..earlier.start()]).replace(MASK, marker));
        masked.push_str(earlier.as_str());
        done = earlier.end();
    }
    masked + &secret.redact(&text[done..]).replace(MASK, marker)
}
