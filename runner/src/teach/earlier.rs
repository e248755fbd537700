//! What is replayed before the teacher takes over: another skill, or the first steps of the one that is taught again.

use std::path::Path;
use std::time::Duration;

use teachreplay_engine::document::{Entries, SkillDocument, Value};
use teachreplay_engine::model::{Skill, StepRef};
use teachreplay_engine::replay::{NoHooks, Replayer, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Computer, Diagnostic, Trouble, Values};
use teachreplay_teach::redaction::NamedSecret;
use teachreplay_teach::{TeachSession, let_settle};

/// Steps to replay, with their values.
pub(super) struct Earlier {
    pub skill: Skill,
    pub values: Values,
    /// Where they are the first steps of the skill that is taught: that skill's text, without its other steps.
    pub kept: Option<String>,
}

impl Earlier {
    pub fn whole_skill(path: &Path) -> Result<Self, Diagnostic> {
        Self::of(Skill::load(path)?, None)
    }

    /// The steps of the skill at `path` ahead of `step`, which is an id or a number.
    pub fn steps_before(path: &Path, step: &str) -> Result<Self, Diagnostic> {
        let help = "--from teaches the rest of a skill that is in the folder of --out";
        let source = Source::read(path).map_err(|error| error.help(help))?;
        let mut document = SkillDocument::parse(&source)?;
        let first = first_to_teach(&document, path, step)?;
        if first == 0 {
            return Err(Diagnostic::new("that is the first step").help("to teach all of it again, leave out --from"));
        }
        document.cut_from(first, &|_| true);
        let mut skill = loaded(&document, path)?;
        let needed = skill.references();
        document.cut_from(first, &|input| needed.iter().any(|name| name == input));
        skill.inputs.retain(|input| needed.contains(&input.name));
        Self::of(skill, Some(document.to_string()))
    }

    /// Replays them in the teacher's tab. Gives their values, with those that they have read.
    pub fn replay(
        &self,
        computer: &mut Computer,
        session: &mut TeachSession,
        app_url: Option<&str>,
        test_id: Option<&str>,
    ) -> Result<Values, Trouble> {
        let secrets = Secrets::new(self.skill.secrets(&self.values));
        let mut replayer = Replayer::new(&self.skill, &self.values, app_url);
        replayer.test_id = test_id;
        let outcome = replayer.replay(computer, &mut NoHooks).outcome;
        match outcome.ending {
            Ok(()) => {}
            Err(Stop::Trouble(trouble)) => return Err(trouble),
            Err(Stop::Failed(failure)) => {
                let why = format!(
                    "`{}` did not get to where teaching begins: {}: {}",
                    self.skill.id,
                    failure.headline(),
                    failure.message
                );
                return Err(Trouble::Failed(secrets.redact(&why)));
            }
        }
        let_settle(computer)?;
        computer.page.recording()?.read_page()?;
        let events = computer.page.recording()?.events(Duration::ZERO)?.unwrap_or_default();
        let inputs = self.skill.inputs.iter().filter(|input| input.secret);
        let named = inputs.filter_map(|input| Some(NamedSecret::new(&input.name, self.values.get(&input.name)?)));
        session.take_in_earlier(events, named.filter(NamedSecret::is_distinct).collect());
        Ok(outcome.values)
    }

    fn of(skill: Skill, kept: Option<String>) -> Result<Self, Diagnostic> {
        let mut values = Values::new();
        for input in &skill.inputs {
            if let Some(value) = input.env.as_ref().and_then(|variable| std::env::var(variable).ok()) {
                values.insert(input.name.clone(), value);
            }
        }
        skill.complete(&mut values)?;
        skill.check_names(&[])?;
        Ok(Self { skill, values, kept })
    }
}

/// The place in the file of the step that an id or a number names. The skill need not load, since it may have a `todo`.
fn first_to_teach(document: &SkillDocument, path: &Path, step: &str) -> Result<usize, Diagnostic> {
    let ids = document.step_ids();
    let place = match step.parse().map_or_else(|_| StepRef::Id(step.into()), StepRef::Number) {
        StepRef::Id(id) => ids.iter().position(|other| other.as_ref() == Some(&id)),
        // One past the last adds steps at the end.
        StepRef::Number(number) => number.checked_sub(1).filter(|place| *place <= ids.len()),
    };
    place.ok_or_else(|| {
        let error = Diagnostic::new(format!("{} has no step `{step}`; it has {}", path.display(), ids.len()));
        error.suggest(step, ids.iter().flatten().map(String::as_str))
    })
}

/// The steps of a document that has no `[success]` yet.
fn loaded(document: &SkillDocument, path: &Path) -> Result<Skill, Diagnostic> {
    let mut document = document.clone();
    // Every address has a colon.
    document.set_success(Entries::of("url", Value::literal(":")));
    document.load(path)
}
