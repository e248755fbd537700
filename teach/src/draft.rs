//! A skill that is about to be written.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::{Entries, SkillDocument, Value};
use teachreplay_engine::lists::{self, Item};
use teachreplay_engine::source::Source;

/// What a new skill file will hold.
#[derive(Clone, Debug, Default)]
pub struct SkillDraft {
    /// In kebab-case.
    pub id: String,
    /// What its reader should know, as comments at the top.
    pub notes: Vec<String>,
    /// In the order in which they were met.
    pub inputs: Vec<InputDraft>,
    /// The part of an earlier skill that it goes on from.
    pub(crate) kept: Option<SkillDocument>,
    pub(crate) description: Option<String>,
    pub(crate) risks: Vec<String>,
    pub(crate) viewport: Option<(u32, u32)>,
    pub(crate) whenever: Vec<Entries>,
    pub(crate) steps: Vec<Entries>,
    pub(crate) success: Option<Entries>,
}

/// An input of a [`SkillDraft`].
#[derive(Clone, Debug)]
pub struct InputDraft {
    /// As references spell it.
    pub name: String,
    /// The value that was demonstrated, if it may be written down.
    pub default: Option<String>,
    /// Whether it comes from the environment instead.
    pub secret: bool,
    /// How a file writes its default, if not as a text.
    pub(crate) written: Option<Value>,
}

impl InputDraft {
    pub(crate) fn plain(name: &str, default: Option<&str>) -> Self {
        Self { name: name.into(), default: default.map(Into::into), secret: false, written: None }
    }

    /// One whose default a file has as a boolean or a number.
    pub(crate) fn bare(name: &str, default: impl ToString + Into<Value>) -> Self {
        Self { default: Some(default.to_string()), written: Some(default.into()), ..Self::plain(name, None) }
    }

    pub(crate) fn list(name: &str, items: &[Item]) -> Self {
        Self { written: Some(Value::list(items)), ..Self::plain(name, Some(&lists::to_json(items))) }
    }

    pub(crate) fn secret(name: &str) -> Self {
        Self { name: name.into(), default: None, secret: true, written: None }
    }
}

impl SkillDraft {
    pub(crate) fn new(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Goes on from the inputs and steps of this text.
    pub(crate) fn keep(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.kept = Some(SkillDocument::parse(&Source::new("the steps that are kept", text))?);
        Ok(())
    }

    /// The ids of the steps that are kept.
    pub(crate) fn kept_ids(&self) -> Vec<String> {
        self.kept.iter().flat_map(SkillDocument::step_ids).flatten().collect()
    }

    /// The name and the default of each input that is kept, and has one.
    pub(crate) fn kept_defaults(&self) -> Vec<(String, String)> {
        let inputs = self.kept.iter().flat_map(SkillDocument::input_defaults);
        inputs.filter_map(|(name, default)| Some((name, default?))).collect()
    }

    /// The name and the default of each input that has one.
    pub(crate) fn defaults(&self) -> Vec<(String, String)> {
        let own = self.inputs.iter().filter_map(|input| Some((input.name.clone(), input.default.clone()?)));
        self.kept_defaults().into_iter().chain(own).collect()
    }

    pub(crate) fn has_input(&self, name: &str) -> bool {
        let mut kept = self.kept.iter().flat_map(SkillDocument::input_defaults);
        self.inputs.iter().any(|input| input.name == name) || kept.any(|(kept, _)| kept == name)
    }

    /// The names of its own inputs to which no step refers.
    pub(crate) fn unused_inputs(&self) -> Vec<&str> {
        let steps: String = self.steps.iter().map(ToString::to_string).collect();
        let names = self.inputs.iter().map(|input| input.name.as_str());
        names.filter(|name| !steps.contains(&format!("{{{{{name}}}}}"))).collect()
    }

    /// How many entries its `step` has so far.
    pub(crate) fn step_count(&self) -> usize {
        self.kept.as_ref().map_or(0, |kept| kept.step_ids().len()) + self.steps.len()
    }

    /// Checks that its own steps load. What they follow is in other files, and a `todo` is meant not to load.
    pub(crate) fn check_own_steps(&self) -> Result<(), Diagnostic> {
        let mut own = Self { kept: None, ..self.clone() };
        own.steps.retain(|step| !step.has("use") && !step.has("todo"));
        if !own.steps.is_empty() {
            own.document().load(format!("{}.skill.toml", self.id))?;
        }
        Ok(())
    }

    /// The environment variables that its secret inputs come from.
    pub fn variables(&self) -> Vec<String> {
        let secrets = self.inputs.iter().enumerate().filter(|(_, input)| input.secret);
        secrets.map(|(at, _)| self.variable(at)).collect()
    }

    /// The environment variable that the secret input of that name comes from.
    pub fn variable_of(&self, name: &str) -> Option<String> {
        self.inputs.iter().position(|input| input.secret && input.name == name).map(|at| self.variable(at))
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
        let mut document = self.kept.clone().unwrap_or_else(|| SkillDocument::new(&self.id));
        if !self.notes.is_empty() {
            document.set_notes(&self.notes);
        }
        if let Some(description) = &self.description {
            document.set_description(description);
        }
        if !self.risks.is_empty() {
            document.add_risks(&self.risks);
        }
        if let Some(viewport) = self.viewport {
            document.set_viewport(viewport);
        }
        for entry in &self.whenever {
            document.add_whenever(entry.clone());
        }
        for (at, input) in self.inputs.iter().enumerate() {
            document.add_input(&input.name, self.entries_of(at));
        }
        for step in &self.steps {
            document.add_step(step.clone());
        }
        if let Some(success) = &self.success {
            document.set_success(success.clone());
        }
        document
    }

    /// The keys of the input at `at`.
    fn entries_of(&self, at: usize) -> Entries {
        match &self.inputs[at] {
            InputDraft { secret: true, .. } => Entries::of("secret", true).with("env", Value::text(&self.variable(at))),
            InputDraft { written: Some(default), .. } => Entries::of("default", default.clone()),
            InputDraft { default: Some(default), .. } => Entries::of("default", Value::text(default)),
            InputDraft { default: None, .. } => Entries::new(),
        }
    }
}
