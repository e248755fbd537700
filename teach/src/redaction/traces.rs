//! Keeps the tokens that an app stores, as keys, values or file names, out of what is told of watched files.

use teachreplay_engine::secrets::{credentials, looks_random, names_a_secret};
use teachreplay_ground_truth::Difference;

use super::marker;

/// In a file or table of sessions, a word with letters and digits is taken for a token from this length on.
const SHORTEST_IN_A_STORE: usize = 8;

/// Takes the tokens out of `traces`, and gives them. What the teacher gave, as `is_given` tells, is no token.
pub(crate) fn remove_tokens(traces: &mut [Difference], is_given: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut remover = Remover { is_given, in_a_store: false, removed: Vec::new() };
    for trace in traces {
        remover.trace(trace);
    }
    remover.removed
}

struct Remover<'a> {
    is_given: &'a dyn Fn(&str) -> bool,
    /// Whether the name of the file or table says that it holds sessions or tokens.
    in_a_store: bool,
    removed: Vec<String>,
}

fn is_a_store(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or_default();
    name.to_lowercase().contains("session") || names_a_secret(name)
}

impl Remover<'_> {
    fn trace(&mut self, trace: &mut Difference) {
        let file = match trace {
            Difference::Written { file, .. } | Difference::Removed { file } => file,
            Difference::Text { file, line, .. } => {
                self.in_a_store = is_a_store(file);
                *line = self.text(line);
                file
            }
            Difference::Json { file, pointer, value } => {
                self.in_a_store = is_a_store(file);
                let key = pointer.rsplit('/').find(|key| key.parse::<usize>().is_err()).unwrap_or_default();
                *value = self.value(key, value);
                *pointer = pointer.split('/').map(|key| self.text(key)).collect::<Vec<_>>().join("/");
                file
            }
            Difference::Csv { file, cells } => {
                self.in_a_store = is_a_store(file);
                self.cells(cells);
                file
            }
            Difference::Row { file, table, cells, .. } => {
                self.in_a_store = is_a_store(table);
                self.cells(cells);
                file
            }
        };
        self.in_a_store = false;
        let name_start = file.rfind('/').map_or(0, |slash| slash + 1);
        let name = self.text(&file[name_start..]);
        file.replace_range(name_start.., &name);
    }

    fn cells(&mut self, cells: &mut [(String, String)]) {
        for (column, cell) in cells {
            *cell = self.value(column, cell);
            *column = self.text(column);
        }
    }

    fn value(&mut self, name: &str, value: &str) -> String {
        if names_a_secret(name) && !value.is_empty() && !(self.is_given)(value) {
            return self.remove(value);
        }
        self.text(value)
    }

    fn text(&mut self, text: &str) -> String {
        let text = credentials::replace(text, &credentials::in_text(text), |found| self.remove(&found.value));
        let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"_-+/=~.%".contains(c);
        let mut kept = String::new();
        for piece in text.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            if self.is_token(word) {
                kept.push_str(&self.remove(word));
                kept.push_str(&piece[word.len()..]);
            } else {
                kept.push_str(piece);
            }
        }
        kept
    }

    /// A word may be a path or a `name=value`, of which the teacher gave only a part.
    fn is_token(&self, word: &str) -> bool {
        let is_mixed = |part: &str| part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
        let is_stored_token = |part: &str| self.in_a_store && part.len() >= SHORTEST_IN_A_STORE && is_mixed(part);
        let is_base64 = looks_random(&word.replace("~1", "").replace('/', "")) && !word.contains('.');
        let mut parts = word.split(['/', '=', '.']);
        parts.any(|part| (looks_random(part) || is_stored_token(part)) && !(self.is_given)(part))
            || (is_base64 && word.split(['/', '=']).all(|part| part.len() < 4 || !(self.is_given)(part)))
    }

    fn remove(&mut self, token: &str) -> String {
        self.removed.push(token.into());
        marker("stored")
    }
}
