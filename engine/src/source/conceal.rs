//! Starring out the secrets in the line that an error quotes.
//!
//! A file that does not load cannot say which of its values are secret, so their keys have to.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Source;
use crate::secrets::{in_command, names_a_secret};

/// Whatever stands under one of these keys is taken for a secret.
const SECRET_TABLES: [&str; 3] = ["headers", "basic_auth", "password"];
/// Under these keys stand values that only another line or file declares secret.
const VALUE_KEYS: [&str; 8] = ["inputs", "vars", "with", "matrix", "env", "default", "value", "answer"];
/// What is left of a concealed line, so that the fault in it can still be seen.
const PUNCTUATION: [char; 10] = ['{', '}', '[', ']', '=', ',', '"', '\'', ' ', '\t'];

/// Where the secret values of a file stand.
#[derive(Debug)]
pub(super) enum SecretValues {
    At(Vec<Range<usize>>),
    /// The file is not valid TOML, so nobody can tell where a value ends.
    Unknown,
}

impl SecretValues {
    pub fn of(text: &str) -> Self {
        let Ok(root) = DeTable::parse(text) else { return Self::Unknown };
        let mut ranges = Vec::new();
        collect_table(text, root.get_ref(), false, &mut ranges);
        Self::At(ranges)
    }
}

/// A misspelt key is a likely reason for the error, so it counts too.
pub(super) fn is_like(key: &str, known: &str) -> bool {
    key.len().abs_diff(known.len()) <= 1 && strsim::osa_distance(key, known) <= 1
}

fn holds_secrets(key: &str) -> bool {
    SECRET_TABLES.iter().any(|known| is_like(key, known)) || names_a_secret(key)
}

fn collect_table(text: &str, table: &DeTable<'_>, is_secret: bool, ranges: &mut Vec<Range<usize>>) {
    let is_public = table.get("secret").is_some_and(|value| matches!(value.get_ref(), DeValue::Boolean(false)));
    let says_secret = table.keys().any(|key| is_like(key.get_ref(), "secret"));
    let is_secret_input = !is_public && (says_secret || table.get("env").is_some_and(|name| name.get_ref().is_str()));
    let field = table.get("fill").and_then(|target| text.get(target.span()));
    let fills_a_secret = field.is_some_and(|target| target.split(['"', '\'']).any(names_a_secret));
    for (key, value) in table {
        let is_secret = match key.get_ref().as_ref() {
            // `env = "NAME"` only names a variable, but `[app.env]` holds values.
            "env" => value.get_ref().is_table(),
            "description" => false,
            "with" => true,
            // A password may hold what ends one in a valid URL, such as a `/`.
            "postgres" | "mysql" => text.get(value.span()).is_some_and(|url| url.contains('@')),
            "value" => is_secret || fills_a_secret,
            key => is_secret || (is_secret_input && is_like(key, "default")) || holds_secrets(key),
        };
        collect(text, value, is_secret, ranges);
    }
}

fn collect(text: &str, value: &Spanned<DeValue<'_>>, is_secret: bool, ranges: &mut Vec<Range<usize>>) {
    let is_reference = |string: &str| string.starts_with("{{") && string.ends_with("}}");
    match value.get_ref() {
        DeValue::Table(table) => collect_table(text, table, is_secret, ranges),
        DeValue::Array(items) => {
            for item in items.iter() {
                collect(text, item, is_secret, ranges);
            }
        }
        DeValue::Boolean(_) => {}
        DeValue::String(string) if is_reference(string) => {}
        DeValue::String(string) if is_login_without_scheme(string) => ranges.push(value.span()),
        _ if is_secret => ranges.push(value.span()),
        _ => {}
    }
}

/// Whether `text` is like `user:password@host`.
fn is_login_without_scheme(text: &str) -> bool {
    text.split_once('@').is_some_and(|(login, _)| login.contains(':') && !login.contains(['/', ' ']))
}

/// `quoted`, which is the start of the line at `line_start`, with its secrets starred out. Columns stay as they are.
pub(super) fn conceal(source: &Source, line_start: usize, quoted: &str) -> String {
    let credentials = in_command(quoted);
    let is_credential = |at: usize| credentials.iter().any(|credential| credential.range.contains(&at));
    let starred = |is_hidden: &dyn Fn(usize, char) -> bool| -> String {
        quoted.char_indices().map(|(at, c)| if is_credential(at) || is_hidden(at, c) { '*' } else { c }).collect()
    };
    match source.secret_values() {
        SecretValues::At(ranges) => {
            let line_end = line_start + quoted.len();
            let on_line: Vec<_> = ranges.iter().filter(|it| it.start < line_end && it.end > line_start).collect();
            starred(&|at, _| on_line.iter().any(|range| range.contains(&(line_start + at))))
        }
        SecretValues::Unknown => {
            let from = start_of_secrets(&source.text()[..line_start], quoted).unwrap_or(quoted.len());
            starred(&|at, c| at >= from && !PUNCTUATION.contains(&c))
        }
    }
}

/// Where secrets may begin in a `line` that is not understood. `above` is the file up to that line.
fn start_of_secrets(above: &str, line: &str) -> Option<usize> {
    if !is_table_header(line) && enclosing_lines(above).into_iter().any(|line| end_of_telling_word(line).is_some()) {
        let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
        let key = line.split_once(" = ").map(|(key, _)| key).filter(|key| is_key(key));
        return Some(key.map_or(0, str::len));
    }
    // With a quote missing, the words of a command are not where they seem to be.
    let credential = in_command(&line.replace(['"', '\''], " ")).first().map(|credential| credential.range.start);
    credential.into_iter().chain(end_of_telling_word(line)).min()
}

/// The end of the first word of `line` after which a secret may follow.
fn end_of_telling_word(line: &str) -> Option<usize> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
    let mut start = 0;
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        if holds_secrets(word) || VALUE_KEYS.contains(&word) {
            return Some(start + word.len());
        }
        start += piece.len();
    }
    None
}

fn is_table_header(line: &str) -> bool {
    let line = line.split('#').next().unwrap_or_default().trim();
    line.starts_with('[') && line.ends_with(']') && !line.contains([',', '='])
}

/// The header of the table that is open at the end of `text`, and the lines that opened a list or a string that is.
fn enclosing_lines(text: &str) -> Vec<&str> {
    let mut header = None;
    let mut open = Vec::new();
    let mut in_string = false;
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        if (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1 {
            in_string = !in_string;
            if in_string {
                open.push(line);
            } else {
                open.pop();
            }
        } else if !in_string && open.is_empty() && is_table_header(line) {
            header = Some(line);
        } else if !in_string {
            for bracket in line.matches(['[', '{', ']', '}']) {
                if matches!(bracket, "[" | "{") {
                    open.push(line);
                } else {
                    open.pop();
                }
            }
        }
    }
    open.extend(header);
    open
}
