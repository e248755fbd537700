//! Keeps passwords and tokens out of a trajectory. Each becomes `[secret:NAME]`, and so a secret input of the skill.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Trajectory;
use crate::secrets::{MASK, Secrets};

pub(super) static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[secret:([^\]\s]+)\]").expect("a fixed pattern"));

/// The shapes in which tokens travel. The one group that takes part in a match is the token.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[\w-]*(?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|credential|signature)[\w-]*";
    let value = r#"(?:"([^"$]{3,})"|'([^']{3,})'|([^\s"'&;$\[{<][^\s"'&;,}]{2,}))"#;
    let shapes = [
        format!(r#"(?i:{name})["']?\s*[=:]\s*{value}"#),
        format!(r"--(?i:{name})\s+{value}"),
        r"[?&#](?i:key|auth|sig|code|sid|session|sessionid|jwt)=([^\s\x22'&\[]{8,})".into(),
        r"\b(?i:bearer|authorization: *(?:basic|token)) +([\w.~+/=-]{6,})".into(),
        r"://[^\s/:@]+:([^\s/@\[]+)@".into(),
        r"\bcurl\b.* (?:-u|--user) +[\x22']?[^\s:]+:([^\s\x22'\[$]+)".into(),
        r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|sk_test_|xox[abp]-)[\w-]{16,}|AKIA[A-Z0-9]{16})".into(),
    ];
    Regex::new(&shapes.join("|")).expect("a fixed pattern")
});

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

/// `trajectory` without the `known` secrets, which are names and values, and without whatever looks like a token.
/// Also gives all of those secrets.
pub(super) fn redact(trajectory: &Trajectory, known: &[(String, String)]) -> (Trajectory, Vec<(String, String)>) {
    let mut tree = serde_json::json!(trajectory);
    let mut all = known.to_vec();
    let mut find = |key: &str, text: &mut String| {
        let tokens = TOKEN.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
        for token in tokens.filter(|_| ["url", "command", "output", "line"].contains(&key)) {
            let token = match key {
                "url" => percent_encoding::percent_decode_str(token.as_str()).decode_utf8_lossy(),
                _ => token.as_str().into(),
            };
            if !token.contains(']') && !all.iter().any(|(_, value)| *value == token) {
                let name = (1..)
                    .map(|n| if n == 1 { "token".into() } else { format!("token_{n}") })
                    .find(|name| all.iter().all(|it| it.0 != *name));
                all.push((name.unwrap_or_default(), token.into()));
            }
        }
    };
    each_string(&mut tree, &mut find, "");
    // The longest first, since one may hold another.
    let mut patterns: Vec<_> =
        all.iter().map(|(name, value)| (value.len(), marker(name), Secrets::whole(value))).collect();
    patterns.sort_by_key(|(length, ..)| std::cmp::Reverse(*length));
    let mut mask = |_: &str, text: &mut String| {
        for (_, marker, secret) in &patterns {
            let kept: Vec<&str> = MARKER.find_iter(text).map(|found| found.as_str()).chain([""]).collect();
            *text = MARKER
                .split(text)
                .zip(kept)
                .map(|(part, kept)| secret.redact(part).replace(MASK, marker) + kept)
                .collect();
        }
    };
    each_string(&mut tree, &mut mask, "");
    (serde_json::from_value(tree).expect("a trajectory reads back as it was written"), all)
}
