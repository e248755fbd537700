//! Keeps the tokens that an app stores, as keys or as values, out of what is told of watched files and tables.

use teachreplay_engine::secrets::{credentials, looks_random, names_a_credential, names_a_secret};

/// What stands in the place of a stored token.
pub(crate) const STORED: &str = "[secret:stored]";
/// In a file or table of sessions, a word with letters and digits is taken for a token from this length on.
const SHORTEST_IN_A_STORE: usize = 8;

pub(crate) struct TokenRemover<'a> {
    /// What the teacher gave is no token, however random it looks.
    given: &'a [String],
    /// Whether the name of the file or table says that it holds sessions or tokens.
    in_a_store: bool,
    pub removed: Vec<String>,
}

impl<'a> TokenRemover<'a> {
    pub fn new(given: &'a [String]) -> Self {
        Self { given, in_a_store: false, removed: Vec::new() }
    }

    /// What follows is from the file or the table of this name.
    pub fn enter(&mut self, name: &str) {
        let name = name.rsplit('/').next().unwrap_or_default();
        self.in_a_store = name.to_lowercase().contains("session") || names_a_secret(name);
    }

    fn is_given(&self, text: &str) -> bool {
        self.given.iter().any(|value| value.contains(text))
    }

    /// What a column or a key of that `name` holds, without its tokens.
    pub fn value(&mut self, name: &str, value: &str) -> String {
        // A record may well be known by its `key`.
        let is_private = names_a_secret(name) || (names_a_credential(name) && !name.to_lowercase().ends_with("key"));
        if is_private && !value.is_empty() && !self.is_given(value) {
            return self.remove(value);
        }
        self.text(value)
    }

    pub fn text(&mut self, text: &str) -> String {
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
        parts.any(|part| (looks_random(part) || is_stored_token(part)) && !self.is_given(part))
            || (is_base64 && word.split(['/', '=']).all(|part| part.len() < 4 || !self.is_given(part)))
    }

    fn remove(&mut self, token: &str) -> String {
        self.removed.push(token.into());
        STORED.into()
    }
}
