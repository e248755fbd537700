//! A skill that is about to be written.

use teachreplay_engine::document::{Entries, SkillDocument, Value};

/// What a new skill file will hold.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SkillDraft {
    /// In kebab-case.
    pub id: String,
    /// What its reader should know, as comments at the top.
    pub notes: Vec<String>,
    /// In the order in which they were met.
    pub inputs: Vec<InputDraft>,
    pub(crate) description: Option<String>,
    pub(crate) risks: Vec<String>,
    pub(crate) steps: Vec<Entries>,
    pub(crate) success: Option<Entries>,
}

/// An input of a [`SkillDraft`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputDraft {
    /// As references spell it.
    pub name: String,
    /// The value that was demonstrated, if it may be written down.
    pub default: Option<String>,
    /// Whether it comes from the environment instead.
    pub secret: bool,
}

impl InputDraft {
    pub(crate) fn plain(name: &str, default: Option<&str>) -> Self {
        Self { name: name.into(), default: default.map(Into::into), secret: false }
    }

    pub(crate) fn secret(name: &str) -> Self {
        Self { name: name.into(), default: None, secret: true }
    }
}

impl SkillDraft {
    pub(crate) fn new(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub(crate) fn has_input(&self, name: &str) -> bool {
        self.inputs.iter().any(|input| input.name == name)
    }

    /// The environment variables that its secret inputs come from.
    pub fn variables(&self) -> Vec<String> {
        let secrets = self.inputs.iter().enumerate().filter(|(_, input)| input.secret);
        secrets.map(|(at, _)| self.variable(at)).collect()
    }

    /// The variable for the input at `at`, as in `MONTHLY_REPORT_PASSWORD`. A shell takes ASCII names only.
    fn variable(&self, at: usize) -> String {
        let id_fits = self.id.is_ascii() && self.id.starts_with(char::is_alphabetic);
        let skill = if id_fits { self.id.as_str() } else { "skill" };
        let name = &self.inputs[at].name;
        let input = if name.is_ascii() { name.clone() } else { format!("secret_{}", at + 1) };
        format!("{skill}_{input}").to_uppercase().replace('-', "_")
    }

    /// The file.
    pub fn document(&self) -> SkillDocument {
        let mut document = SkillDocument::new(&self.id);
        document.set_notes(&self.notes);
        if let Some(description) = &self.description {
            document.set_description(description);
        }
        if !self.risks.is_empty() {
            document.set_risks(&self.risks);
        }
        if !self.inputs.is_empty() {
            document.set_inputs(self.input_entries());
        }
        for step in &self.steps {
            document.add_step(step.clone());
        }
        if let Some(success) = &self.success {
            document.set_success(success.clone());
        }
        document
    }

    fn input_entries(&self) -> Entries {
        let mut inputs = Entries::new();
        for (at, input) in self.inputs.iter().enumerate() {
            let mut entries = Entries::new();
            if input.secret {
                entries.set("secret", true);
                entries.set("env", Value::text(&self.variable(at)));
            } else if let Some(default) = &input.default {
                entries.set("default", Value::text(default));
            }
            inputs.set(&input.name, entries);
        }
        inputs
    }
}
