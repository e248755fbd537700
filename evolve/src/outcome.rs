//! How a search ended.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::diagnose::Diagnosis;
use crate::facts::case::CaseRun;
use crate::facts::writes::TrialWrite;
use crate::store::Generation;

/// What a search has come to, for all the skills that it was given.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// In the order in which they were worked on: first those that share their fault with others.
    pub skills: Vec<SkillOutcome>,
    /// For each file that is to change, the generation that waits for a person.
    pub files: Vec<Generation>,
    /// What the runs have written to apps that are not reset, and what they were kept from writing.
    pub writes: Vec<TrialWrite>,
    /// The generations of earlier searches that have turned out stale, and wait no more.
    pub withdrawn: Vec<u64>,
}

/// What has become of the cases of one skill.
#[derive(Clone, Debug)]
pub struct SkillOutcome {
    /// As in [`crate::SkillCases::name`].
    pub name: String,
    /// As in [`crate::SkillCases::files`].
    pub files: Vec<PathBuf>,
    /// In a word.
    pub ending: Ending,
    /// Why the search stopped.
    pub reason: String,
    /// Whether that is because all its guesses were tried, or none could help.
    pub has_no_safe_fix: bool,
    /// Of its first red case.
    pub diagnosis: Option<Diagnosis>,
    /// Where and how that case failed. Skills that fail on one step of a shared file have the same.
    pub fault: Option<String>,
    /// What shows that its repair is right.
    pub proof: Vec<String>,
    /// The cases that are still red, each with why, as far as they were run.
    pub red: Vec<String>,
}

/// How the search for one skill ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// No case was red.
    Sound,
    /// With the waiting generations, every case passes.
    Repaired,
    /// More cases pass with them, and some are still red.
    PartlyRepaired,
    /// Nothing was proved.
    NotRepaired,
    /// The steps work, and ground truth disagrees. That is never repaired.
    AppBroken,
}

impl SkillOutcome {
    /// Why the search stopped, as the terminal and `--json` tell it.
    pub fn stopped(&self) -> String {
        if self.has_no_safe_fix { format!("no-safe-fix: {}", self.reason) } else { self.reason.clone() }
    }
}

impl Outcome {
    pub(crate) fn note_writes(&mut self, run: &CaseRun) {
        for (_, request) in run.seen.lasting_writes() {
            let (case, held_back, request) = (run.result.id.clone(), request.held_back, run.shown(request));
            let is_same = |it: &&mut TrialWrite| it.case == case && it.request == request && it.held_back == held_back;
            match self.writes.iter_mut().find(is_same) {
                Some(known) => known.times += 1,
                None => self.writes.push(TrialWrite { case, request, held_back, times: 1 }),
            }
        }
    }

    /// Whether every case passes once the waiting generations are applied.
    pub fn is_green(&self) -> bool {
        self.skills.iter().all(|skill| matches!(skill.ending, Ending::Sound | Ending::Repaired))
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Sound => "sound",
            Self::Repaired => "repaired",
            Self::PartlyRepaired => "partly repaired",
            Self::NotRepaired => "not repaired",
            Self::AppBroken => "the app is broken",
        })
    }
}

/// A path from the current folder, if it is under that.
pub fn short_path(path: &Path) -> String {
    let here = std::env::current_dir().and_then(|folder| folder.canonicalize()).unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
