//! What was typed into password fields.

use teachreplay_engine::computer::Handle;
use teachreplay_engine::teach::input_name;
use teachreplay_engine::teach::redaction::{self, NamedSecret};

#[derive(Default)]
pub(super) struct Passwords(Vec<Password>);

struct Password {
    /// The field that holds it, where a page was observed.
    field: Option<Handle>,
    secret: NamedSecret,
}

impl Passwords {
    /// Notes what the field with that label holds by now, and gives the marker that stands for it.
    pub fn keep(&mut self, field: Option<Handle>, label: &str, value: &str) -> String {
        if field.is_some() {
            self.0.retain(|earlier| earlier.field != field);
        }
        let name = self.name_for(label, value);
        let marker = redaction::marker(&name);
        self.0.push(Password { field, secret: NamedSecret::new(&name, value) });
        marker
    }

    /// The name of its input. A password that is typed twice, to confirm it, is one input.
    fn name_for(&self, label: &str, value: &str) -> String {
        if let Some(same) = self.0.iter().find(|password| password.secret.value == value) {
            return same.secret.name.clone();
        }
        let label = if label.is_empty() { "password" } else { label };
        input_name(label, |name| self.0.iter().any(|password| password.secret.name == name))
    }

    /// Those that are long enough to be looked for in other text.
    pub fn distinct(&self) -> Vec<NamedSecret> {
        self.0.iter().map(|password| password.secret.clone()).filter(NamedSecret::is_distinct).collect()
    }
}
