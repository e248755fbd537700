//! The repair of one skill: its red cases in turn, and how that ended.

use std::collections::{BTreeMap, HashSet};

use teachreplay_engine::replay::Reason;
use teachreplay_engine::secrets::Secrets;
use teachreplay_reports::explain;

use super::guess::Guessing;
use super::proof::Proof;
use super::{Event, Halt, Manner, Searching};
use crate::diagnose::{Diagnosis, Unfixable, broken_check, why_unfixable};
use crate::facts::case::CaseRun;
use crate::gates::{Gates, Refusal};
use crate::guesses::Proposal;
use crate::judge::Attempt;
use crate::masking::mask;
use crate::outcome::{Ending, SkillOutcome};
use crate::patches::Patch;
use crate::patches::candidate::Version;
use crate::store::Standing;
use crate::trial::watch::Hurry;

/// The most red cases that an outcome names.
const MAX_RED: usize = 5;

/// The search, while it is on one skill.
pub(super) struct Repair<'s, 'a, 'e> {
    pub all: &'s mut Searching<'a, 'e>,
    pub skill: usize,
    /// How its cases run with the best candidate, by their ids, as far as they have been run.
    pub known: BTreeMap<String, CaseRun>,
    /// The red cases that are left as they are.
    pub given_up: HashSet<String>,
    pub iterations: usize,
    pub model_calls: usize,
    /// Whether its cases have been seen not to pass twice on one app.
    pub needs_fresh_app: bool,
    /// The beginnings of the skill after which a case has stopped with its truth broken. So the next step is needed.
    pub not_enough: HashSet<Vec<String>>,
    pub diagnosis: Option<Diagnosis>,
    pub proof: Vec<String>,
    /// Why the first case that was given up has no repair.
    pub why_not: Option<WhyNot>,
    pub outdated: Vec<String>,
}

pub(super) struct WhyNot {
    pub reason: String,
    pub is_app_broken: bool,
}

impl<'s, 'a, 'e> Repair<'s, 'a, 'e> {
    pub fn new(all: &'s mut Searching<'a, 'e>, skill: usize) -> Self {
        Self {
            all,
            skill,
            known: BTreeMap::new(),
            given_up: HashSet::new(),
            iterations: 0,
            model_calls: 0,
            needs_fresh_app: false,
            not_enough: HashSet::new(),
            diagnosis: None,
            proof: Vec::new(),
            why_not: None,
            outdated: Vec::new(),
        }
    }

    pub fn ids(&self) -> Vec<String> {
        self.all.skills[self.skill].cases.clone()
    }

    pub fn run(mut self, first_run: Vec<CaseRun>) -> SkillOutcome {
        let was_sound = self.all.is_green[self.skill];
        let own = self.all.skills[self.skill].clone();
        if !was_sound {
            (self.all.on_event)(Event::Began(&own.name));
        }
        let first_red = first_run.iter().find(|case| case.result.is_red()).map(|case| Diagnosis::new(case, None));
        let has_changed = own.files.iter().any(|file| self.all.best.bases.contains_key(file));
        if was_sound || !has_changed {
            self.known = first_run.into_iter().map(|case| (case.result.id.clone(), case)).collect();
        }
        let ended = match self.all.search.patches.clone() {
            Some(patches) => self.try_given(patches).map(Some),
            None if was_sound => Ok(None),
            None => self.repair_all().map(|()| None),
        };

        let red: Vec<&CaseRun> = self.known.values().filter(|case| case.result.is_red()).collect();
        let is_green = red.is_empty() && (was_sound || self.known.len() == own.cases.len());
        self.all.is_green[self.skill] = is_green;
        if is_green && !was_sound && self.proof.is_empty() {
            self.proof.push(super::proof::passing(self.known.values()));
        }
        let ending = match &self.why_not {
            _ if is_green && was_sound => Ending::Sound,
            _ if is_green => Ending::Repaired,
            Some(why) if why.is_app_broken => Ending::AppBroken,
            _ if self.proof.is_empty() => Ending::NotRepaired,
            _ => Ending::PartlyRepaired,
        };
        let why_not = self.why_not.map(|why| why.reason);
        let has_no_safe_fix = matches!(ended, Ok(None)) && !is_green && why_not.is_some();
        let reason = match (ended, why_not) {
            (Ok(Some(reason)), _) => reason,
            (Ok(None), _) if is_green => if was_sound { "nothing to repair" } else { "every case passes" }.into(),
            (Ok(None), Some(why)) => why,
            (Ok(None), None) => "some cases have to be updated by hand".into(),
            (Err(halt @ (Halt::TimeSpent(_) | Halt::IterationsSpent(_))), Some(why)) if self.iterations > 1 => {
                format!("{halt}; so far, {why}")
            }
            (Err(halt), _) => halt.to_string(),
        };
        let secrets = self.known.values().next().map(|case| case.secrets.clone()).unwrap_or_default();
        let red =
            red.iter().take(MAX_RED).map(|case| format!("{}: {}", case.result.id, explain::headline(&case.result)));
        SkillOutcome {
            name: own.name,
            files: own.files,
            ending,
            reason: secrets.redact(&reason),
            has_no_safe_fix,
            diagnosis: self.diagnosis.or(first_red),
            fault: None,
            proof: self.proof,
            red: red.collect(),
        }
    }

    /// Repairs one red case after another. One stands for all that fail in the same way.
    fn repair_all(&mut self) -> Result<(), Halt> {
        let way_of_failing = |case: &CaseRun| (explain::headline(&case.result), case.result.truth.to_string());
        let mut hopeless = HashSet::new();
        let mut hurry = None;
        while let Some(case) = self.next_red(hurry.clone())? {
            let id = case.result.id.clone();
            let way = way_of_failing(&case);
            if hopeless.contains(&way) {
                self.given_up.insert(id);
                continue;
            }
            if case.reason == Some(Reason::OutOfPatience) {
                let case = self.all.run_case(&self.all.best.clone(), &id, Manner::default())?;
                self.known.insert(id, case);
                continue;
            }
            let blocks_all = case.login.is_some() || case.result.steps.is_empty();
            let next_hurry = Hurry::of(&case, case.failed_at());
            if !self.repair(case)? {
                hopeless.insert(way);
                self.given_up.insert(id);
                hurry = next_hurry;
                if blocks_all || self.all.search.dry_run {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The next red case that has not been given up. Cases are run only as far as it takes to find one.
    fn next_red(&mut self, hurry: Option<Hurry>) -> Result<Option<CaseRun>, Halt> {
        let ids = self.ids();
        let find = |repair: &Self| {
            let mut open = ids.iter().filter(|id| !repair.given_up.contains(*id)).filter_map(|id| repair.known.get(id));
            open.find(|case| case.result.is_red()).cloned()
        };
        let not_run: Vec<String> = ids.iter().filter(|id| !self.known.contains_key(*id)).cloned().collect();
        if find(self).is_none() && !not_run.is_empty() {
            let manner = Manner { hurry, fresh_app: self.known.is_empty(), ..Manner::default() };
            let cases = self.all.run_cases(&self.all.best.clone(), &not_run, manner)?;
            self.known.extend(cases.into_iter().map(|case| (case.result.id.clone(), case)));
        }
        Ok(find(self))
    }

    /// Searches for a repair of one red case. Says whether a better candidate has been proved.
    fn repair(&mut self, case: CaseRun) -> Result<bool, Halt> {
        if let Some(why) = why_unfixable(&case) {
            let diagnosis = Diagnosis::new(&case, None);
            (self.all.on_event)(Event::Diagnosed(&diagnosis, &[]));
            self.diagnosis.get_or_insert(diagnosis);
            let is_app_broken = why == Unfixable::AppBroken;
            let reason = format!("{why}{}", if is_app_broken { broken_check(&case) } else { String::new() });
            self.why_not.get_or_insert(WhyNot { reason, is_app_broken });
            return Ok(false);
        }
        let version = self.version_of(&self.all.best.clone(), &case)?;
        Guessing::new(self).run(Attempt { version, case })
    }

    /// The skill that `case` has replayed, as `candidate` has it.
    pub fn version_of(
        &self,
        candidate: &crate::patches::candidate::Candidate,
        case: &CaseRun,
    ) -> Result<Version, Halt> {
        Version::new(candidate.clone(), case.skill.clone()).map_err(|error| Halt::CannotRun(error.message))
    }

    /// Takes a person's or an agent's patches through the gates and the proof. Gives the reason for their standing.
    fn try_given(&mut self, patches: Vec<Patch>) -> Result<String, Halt> {
        let mut cases = self.known.values();
        let case = cases.clone().find(|case| case.result.is_red()).or(cases.next()).cloned();
        let case = case.ok_or_else(|| Halt::CannotRun("no case has run".into()))?;
        let only_adds_notes = patches.iter().all(|patch| matches!(patch, Patch::AddKnownIssue { .. }));
        let proposal =
            Proposal { score: 1.0, patches: patches.into_iter().map(|it| (it, "it was given".into())).collect() };
        self.diagnosis = Some(Diagnosis::new(&case, Some(&proposal)));
        let from = Attempt { version: self.version_of(&self.all.best.clone(), &case)?, case };
        let version = match self.pass_gates(&from, &proposal) {
            Ok(version) => version,
            Err(refusal) => {
                return self.store_refused(&from, &proposal, &refusal.to_string()).map(|()| refusal.to_string());
            }
        };
        if only_adds_notes {
            let reason = "it only adds a note, which changes no step";
            self.keep(&version.candidate, reason, &[])?;
            return Ok(reason.into());
        }
        Ok(match self.prove(&version.candidate, true, None)? {
            Proof::Kept(reason) | Proof::Rejected(reason) => reason,
            Proof::Red(case) => explain::headline(&case.result),
        })
    }

    /// What a proposal makes of the version of `from`, if the gates let it through.
    pub fn pass_gates(&self, from: &Attempt, proposal: &Proposal) -> Result<Version, Refusal> {
        let search = &self.all.search;
        let (red_lines, fingerprints) = (search.red_lines, &search.fingerprints);
        let gates = Gates { red_lines, fingerprints, case: &from.case, is_given: search.patches.is_some() };
        let version = gates.pass(&from.version, &proposal.patches)?;
        let lines = version.candidate.lines_changed_from(&self.all.best);
        match lines {
            0 => Err(Refusal::ChangesNothing),
            _ if lines > search.budget.diff_lines => Err(Refusal::TooLarge { lines, budget: search.budget.diff_lines }),
            _ => Ok(version),
        }
    }

    /// Whether a person has rejected what `version` does to one of its files, even if it does more besides.
    pub fn was_rejected(&self, version: &Version, secrets: &Secrets) -> bool {
        version.candidate.bases.keys().any(|file| {
            let mut generations = self.all.search.store.of_skill(file).into_iter();
            let [_, text] = mask([&version.candidate.bases[file], version.candidate.text(file)], secrets);
            let lines: Vec<&str> = text.lines().collect();
            generations.any(|it| {
                let mut added = it.text.lines().filter(|line| !it.base.lines().any(|old| old == *line)).peekable();
                let has_all = added.peek().is_some() && added.all(|line| lines.contains(&line));
                it.standing == Standing::Rejected && (has_all || it.text == text)
            })
        })
    }
}
