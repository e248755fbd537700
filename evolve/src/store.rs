//! Generations on disk, one whole file each, and what a person does with them.

use std::fs::{DirEntry, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::rewrite;
use teachreplay_engine::source::{Source, identity, io_reason, write_whole};
use teachreplay_reports::CaseResult;

use crate::diagnose::Diagnosis;
use crate::masking::unmask;
use crate::patches::Patch;
use crate::patches::candidate::Change;

/// What has become of a generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// A gate kept it from running.
    Refused,
    /// It ran and was no better, or a person took it back.
    RolledBack,
    /// It got further, and later generations build on it.
    Partial,
    /// It is better, and waits for a person.
    Proved,
    /// A person accepted it.
    Accepted,
    /// It is written to the skill's file.
    Applied,
    /// A person rejected it; it is not proposed again.
    Rejected,
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

/// One guess, with why it was made and what came of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    /// The format version.
    pub version: u64,
    /// From 1, over all skills of a store.
    pub number: u64,
    /// The skill's file.
    pub skill: PathBuf,
    /// What has become of it.
    pub standing: Standing,
    /// Why.
    pub reason: String,
    /// What it answers.
    pub diagnosis: Diagnosis,
    /// The patches that lead from `base` to `text`.
    pub patches: Vec<Patch>,
    /// From `base` to `text`.
    pub diff: String,
    /// The cases that a person has to update, each with the reason. They were not counted.
    pub to_update: Vec<String>,
    /// The skill as it was. Here and in `text`, each secret is a placeholder such as `[secret 1]`.
    pub base: String,
    /// The skill as it would be.
    pub text: String,
    /// The cases that it was run on.
    pub run: Vec<CaseResult>,
    /// Its `patches` again, each with its file and its reason, where the record has those.
    #[serde(default)]
    pub changes: Vec<Change>,
    /// What shows that it is right, if it was proved.
    #[serde(default)]
    pub proof: Vec<String>,
    /// What that rests on.
    #[serde(default)]
    pub proved_by: ProvedBy,
}

/// What shows that a repair does its task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProvedBy {
    /// The ground truth of its cases.
    #[default]
    Truth,
    /// Only the `sends` of its steps: it sends the same values, and nothing has looked at the machine.
    Sends,
}

/// The latest format. Version 2 has the patch `edit-sends`, and repairs that no truth has proved.
const LATEST_VERSION: u64 = 2;

impl Generation {
    /// The oldest format that can hold it.
    fn least_version(&self) -> u64 {
        let edits_sends = self.patches.iter().any(|patch| matches!(patch, Patch::EditSends { .. }));
        if edits_sends || self.proved_by == ProvedBy::Sends { LATEST_VERSION } else { 1 }
    }

    /// Refuses a standing that would have to write its file, if that has been edited meanwhile.
    pub fn can_become(&self, standing: Standing) -> Result<(), Diagnostic> {
        self.text_for(standing).map(drop)
    }

    /// What its file has to hold for that standing, if that differs from now.
    fn text_for(&self, standing: Standing) -> Result<Option<String>, Diagnostic> {
        let wanted = match (self.standing, standing) {
            (_, Standing::Applied) => &self.text,
            (Standing::Applied, _) => &self.base,
            _ => return Ok(None),
        };
        // It holds the other text already where an earlier command was killed between its two writes.
        let text = unmask(wanted, [&self.base, &self.text], Source::read(&self.skill)?.text());
        let message = || format!("{} was edited meanwhile, so it is left as it is", self.skill.display());
        text.map(Some).ok_or_else(|| Diagnostic::new(message()).help("run evolve again"))
    }
}

/// A folder of generations.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// The store under the output folder `out`.
    pub fn new(out: &Path) -> Self {
        Self { folder: out.join("evolve") }
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:04}.json"))
    }

    fn numbers(&self) -> Vec<u64> {
        let Ok(files) = std::fs::read_dir(&self.folder) else { return Vec::new() };
        let number_of = |file: DirEntry| file.file_name().to_str()?.strip_suffix(".json")?.parse().ok();
        let mut numbers: Vec<u64> = files.flatten().filter_map(number_of).collect();
        numbers.sort_unstable();
        numbers
    }

    /// The generation with that number.
    pub fn get(&self, number: u64) -> Result<Generation, Diagnostic> {
        let path = self.path(number);
        let bytes = std::fs::read(&path)
            .map_err(|_| Diagnostic::new(format!("there is no generation {number}")).help("--status lists them"))?;
        let broken = |why: String| Diagnostic::new(format!("cannot read {}: {why}", path.display()));
        let generation: Generation = serde_json::from_slice(&bytes).map_err(|error| broken(error.to_string()))?;
        let version = generation.version;
        if version > LATEST_VERSION {
            return Err(broken(format!("it has version {version}, but this release reads version {LATEST_VERSION}")));
        }
        Ok(generation)
    }

    /// The generations of a skill, oldest first.
    pub fn of_skill(&self, skill: &Path) -> Vec<Generation> {
        let skill = identity(skill);
        self.numbers()
            .into_iter()
            .filter_map(|number| self.get(number).ok())
            .filter(|generation| generation.skill == skill)
            .collect()
    }

    fn cannot_write(path: &Path, error: &std::io::Error) -> Diagnostic {
        Diagnostic::new(format!("cannot write {}: {}", path.display(), io_reason(error)))
    }

    fn save(&self, generation: &Generation) -> Result<(), Diagnostic> {
        let path = self.path(generation.number);
        write_whole(&path, |out| Ok(serde_json::to_writer_pretty(out, generation)?))
            .map_err(|error| Self::cannot_write(&path, &error))
    }

    /// Gives a generation its version and the next number, and stores it.
    pub(crate) fn add(&self, generation: &mut Generation) -> Result<(), Diagnostic> {
        let _turn = self.lock().map_err(|error| Self::cannot_write(&self.folder, &error))?;
        generation.number = self.numbers().last().map_or(1, |last| last + 1);
        generation.version = generation.least_version();
        self.save(generation)
    }

    /// Keeps other processes from adding a generation, for as long as the file is open.
    fn lock(&self) -> std::io::Result<File> {
        std::fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join(".lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// The candidate of a skill that a person's word is about: its newest that was ever proved, if that still waits.
    pub fn waiting(&self, skill: &Path) -> Option<Generation> {
        let was_proved = |generation: &Generation| {
            matches!(
                generation.standing,
                Standing::Proved | Standing::Accepted | Standing::Applied | Standing::Rejected
            )
        };
        let newest = self.of_skill(skill).into_iter().rfind(was_proved)?;
        matches!(newest.standing, Standing::Proved | Standing::Accepted).then_some(newest)
    }

    /// Takes back the waiting repairs of a file that answer none of these `faults`. Gives their numbers.
    pub(crate) fn withdraw_stale(&self, skill: &Path, faults: &[&Diagnosis]) -> Result<Vec<u64>, Diagnostic> {
        let mut withdrawn = Vec::new();
        for mut generation in self.of_skill(skill) {
            let old = &generation.diagnosis;
            let is_current =
                faults.iter().any(|new| (&new.case, new.step, new.cause) == (&old.case, old.step, old.cause));
            if is_current || !matches!(generation.standing, Standing::Proved | Standing::Accepted) {
                continue;
            }
            if generation.patches.iter().all(|it| matches!(it, Patch::AddKnownIssue { .. })) {
                continue;
            }
            generation.reason = "a later search no longer met the fault that it repairs".into();
            withdrawn.push(self.decide(generation, Standing::RolledBack)?.number);
        }
        Ok(withdrawn)
    }

    /// Gives a generation another standing. Applying it, or taking that back, also writes the skill.
    pub fn decide(&self, mut generation: Generation, standing: Standing) -> Result<Generation, Diagnostic> {
        if let Some(text) = generation.text_for(standing)? {
            rewrite(&generation.skill, &text).map_err(|error| Self::cannot_write(&generation.skill, &error))?;
        }
        generation.standing = standing;
        self.save(&generation)?;
        Ok(generation)
    }
}
