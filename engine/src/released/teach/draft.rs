//! A skill that is about to be written, and its text.

use std::fmt::{self, Write};

use crate::skill::toml_string;

/// A skill as the entries of its file. Values are TOML text.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Draft {
    pub id: String,
    pub description: Option<String>,
    pub risks: Vec<String>,
    pub inputs: Vec<DraftInput>,
    pub steps: Vec<DraftStep>,
    /// One entry, as in `text = "Saved"`.
    pub success: Option<String>,
    /// What its reader should know, as comments at the top.
    pub notes: Vec<String>,
}

/// An input of a [`Draft`].
#[derive(Clone, Debug)]
pub struct DraftInput {
    /// As references spell it.
    pub name: String,
    /// The value that was demonstrated, if it may be written down.
    pub default: Option<String>,
    /// Whether it comes from the environment instead.
    pub secret: bool,
}

/// The keys and values of a step, its action among them.
pub type DraftStep = Vec<(&'static str, String)>;

fn key(name: &str) -> String {
    if name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) { name.into() } else { toml_string(name) }
}

impl Draft {
    /// The environment variable that gives a secret input.
    pub fn variable(&self, input: &str) -> String {
        let position = self.inputs.iter().position(|own| own.name == input).unwrap_or_default() + 1;
        let input = if input.is_ascii() { input.into() } else { format!("secret_{position}") };
        let id =
            Some(self.id.as_str()).filter(|id| id.is_ascii() && id.starts_with(char::is_alphabetic)).unwrap_or("skill");
        format!("{id}_{input}").to_uppercase().replace('-', "_")
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| writeln!(f, "# {}", note.replace(char::is_control, " ")))?;
        writeln!(f, "version = 1\nid = {}", toml_string(&self.id))?;
        self.description.iter().try_for_each(|text| writeln!(f, "description = {}", toml_string(text)))?;
        if !self.risks.is_empty() {
            f.write_str("risks = [\n")?;
            self.risks.iter().try_for_each(|risk| writeln!(f, "  {},", toml_string(risk)))?;
            f.write_str("]\n")?;
        }
        f.write_str(if self.inputs.is_empty() { "" } else { "\n[inputs]\n" })?;
        for input in &self.inputs {
            let entries = match &input.default {
                _ if input.secret => format!(" secret = true, env = \"{}\" ", self.variable(&input.name)),
                Some(default) => format!(" default = {} ", toml_string(default)),
                None => String::new(),
            };
            writeln!(f, "{} = {{{entries}}}", key(&input.name))?;
        }
        for step in &self.steps {
            f.write_str("\n[[step]]\n")?;
            step.iter().try_for_each(|(key, value)| writeln!(f, "{key} = {value}"))?;
        }
        self.success
            .iter()
            .try_for_each(|success| write!(f, "\n[success]\n{success}").and_then(|()| f.write_char('\n')))
    }
}
