//! What was typed into password fields, or came in a mailed link.

use teachreplay_engine::references::input_name;
use teachreplay_engine::secrets::looks_random;

use crate::redaction;
use crate::redaction::NamedSecret;
use crate::trajectory::RecordedStep;

/// The random parts of an address that the teacher has gone to, if one of the `earlier` steps has written and none has
/// led there. The app has then told of it in some other way, and it may well open a door.
pub(super) fn mailed_tokens<'a>(url: &'a str, earlier: &[RecordedStep]) -> Vec<&'a str> {
    let was_shown = |part: &str| {
        let shows = |step: &RecordedStep| step.appeared.url.contains(part) || step.action.to_string().contains(part);
        earlier.iter().any(|step| shows(step) || step.appeared.lines.iter().any(|line| line.text.contains(part)))
    };
    let has_written = earlier.iter().any(|step| step.wrote);
    url.split(['/', '?', '&', '=', '#']).filter(|part| has_written && looks_random(part) && !was_shown(part)).collect()
}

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
