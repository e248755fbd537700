//! What was typed into password fields.

use teachreplay_engine::teach::input_name;
use teachreplay_engine::teach::redaction::{self, NamedSecret};

#[derive(Default)]
pub(super) struct Passwords(Vec<NamedSecret>);

impl Passwords {
    /// Notes what the field with that label holds, and gives the marker that stands for it.
    pub fn keep(&mut self, label: &str, value: &str) -> String {
        // A password that is typed twice, to confirm it, is one input.
        if let Some(same) = self.0.iter().find(|password| password.value == value) {
            return redaction::marker(&same.name);
        }
        let label = if label.is_empty() { "password" } else { label };
        let name = input_name(label, |name| self.0.iter().any(|password| password.name == name));
        self.0.push(NamedSecret::new(&name, value));
        redaction::marker(&name)
    }

    /// Those that are long enough to be looked for in other text.
    pub fn distinct(&self) -> Vec<NamedSecret> {
        self.0.iter().filter(|password| password.is_distinct()).cloned().collect()
    }

    pub fn too_short(&self) -> Vec<NamedSecret> {
        self.0.iter().filter(|password| !password.is_distinct()).cloned().collect()
    }
}
