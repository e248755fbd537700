//! Keeps passwords and tokens out of a trajectory. Each becomes `[secret:NAME]`, and so a secret input of the skill.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Trajectory;
use super::traces::remove_tokens;
use crate::secrets::{MASK, Secrets, credentials, in_command, looks_random};

pub(super) static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[secret:([^\]\s]+)\]").expect("a fixed pattern"));

/// A secret of fewer characters is in too many other words to be looked for everywhere.
const SHORTEST_DISTINCT: usize = 4;

pub(super) fn marker(name: &str) -> String {
    format!("[secret:{name}]")
}

/// The keys whose strings are words of ours.
const FIXED: [&str; 5] = ["action", "role", "kind", "id", "suite"];

fn each_string(tree: &mut Value, visit: &mut dyn FnMut(&str, &mut String), key: &str) {
    match tree {
        Value::String(text) if !FIXED.contains(&key) => visit(key, text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_string(item, visit, key)),
        Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| each_string(value, visit, key)),
        _ => {}
    }
}

/// The secrets of a demonstration: the name of each one's input, and its value.
struct Found(Vec<(String, String)>);

impl Found {
    /// The marker that stands for `value`. A new value is given the next free name.
    fn marker_for(&mut self, value: &str) -> String {
        if let Some((name, _)) = self.0.iter().find(|(_, known)| known == value) {
            return marker(name);
        }
        let mut name = "token".to_owned();
        let mut number = 1;
        while self.0.iter().any(|(taken, _)| *taken == name) {
            number += 1;
            name = format!("token_{number}");
        }
        self.0.push((name.clone(), value.into()));
        marker(&name)
    }

    /// Puts markers in place of the credentials in `text`, which stands under `key` in the trajectory.
    fn take_from(&mut self, key: &str, text: &mut String) {
        let found = match key {
            "command" => in_command(text),
            "url" | "output" => credentials::in_text(text),
            _ => return,
        };
        *text = credentials::replace(text, &found, |credential| match key {
            "url" => self.marker_for(&percent_encoding::percent_decode_str(&credential.value).decode_utf8_lossy()),
            _ => self.marker_for(&credential.value),
        });
    }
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

/// `trajectory` without the `known` secrets, which are names and values, and without whatever looks like a token.
/// Also gives all of those secrets.
pub(super) fn redact(trajectory: &Trajectory, known: &[(String, String)]) -> (Trajectory, Vec<(String, String)>) {
    let mut trajectory = trajectory.clone();
    let steps: String = trajectory.events.iter().map(|event| format!("{}\n", event.deed)).collect();
    let stored = remove_tokens(trajectory.traces.as_deref_mut().unwrap_or_default(), &|text| steps.contains(text));

    let mut tree = serde_json::json!(trajectory);
    let mut found = Found(known.to_vec());
    each_string(&mut tree, &mut |key, text| found.take_from(key, text), "");
    // A page or a command may have shown a token that the app has stored.
    let shown = serde_json::json!([trajectory.events, trajectory.end]).to_string();
    for token in stored.iter().filter(|token| looks_random(token) && shown.contains(*token)) {
        found.marker_for(token);
    }

    let mut distinct: Vec<_> = found.0.iter().filter(|(_, value)| value.chars().count() >= SHORTEST_DISTINCT).collect();
    // The longest first, since one may hold another.
    distinct.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    for (name, value) in distinct {
        let (secret, marker) = (Secrets::whole(value), marker(name));
        each_string(&mut tree, &mut |_, text| *text = mask(text, &secret, &marker), "");
    }
    (serde_json::from_value(tree).expect("a trajectory reads back as it was written"), found.0)
}
