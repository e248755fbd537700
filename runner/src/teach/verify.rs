//! `teach --verify`: replays the new suite, and compares what it did with what the teacher did. On an app that is reset,
//! it also finds out what differs from run to run, and whether the suite's checks catch each write fault.

use std::path::Path;

use teachreplay_engine::document::{SuiteDocument, rewrite};
use teachreplay_engine::drift::FAULT_KINDS;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Diagnostic, Values};
use teachreplay_reports::{CaseResult, Report};
use teachreplay_teach::{Demonstrated, Trajectory};

use super::files::{cannot_write, write_files};
use crate::drift::footprint::{self, Footprint, Notes};
use crate::drift::{Wanted, study};
use crate::run::witness::Testimonies;
use crate::{Case, Overrides, Run, Settings, Suite};

/// A suite that has just been taught.
pub(crate) struct Verifier<'a> {
    pub suite: &'a Path,
    /// The secrets that the demonstration met, by the variables that the new files take them from.
    pub variables: Values,
    /// The files, folders and databases that were watched.
    pub watched: Vec<String>,
    pub profile: Option<String>,
    pub settings: Settings,
}

/// What came of a verifying replay.
pub(crate) struct Verified {
    pub report: Report,
    /// Where it did something else than the demonstration, the first step first.
    pub differences: Vec<String>,
}

/// One run of the suite's case.
struct Replayed {
    report: Report,
    /// `None` if it got no verdict.
    tracked: Option<(Case, Footprint)>,
}

/// What came of the write faults.
pub(crate) struct FaultsTried {
    pub cases: Vec<CaseResult>,
    /// How many checks the suite has gained for those that escaped.
    pub added_checks: usize,
}

impl Verifier<'_> {
    /// With its first case alone. A suite that was there before has others too, which were not demonstrated.
    fn load(&self) -> Result<Vec<Suite>, Vec<Diagnostic>> {
        let overrides =
            Overrides { env: self.variables.clone(), profile: self.profile.clone(), ..Overrides::default() };
        let mut suites = Suite::load_all(&[self.suite.into()], &overrides)?;
        for suite in &mut suites {
            suite.cases.truncate(1);
        }
        Ok(suites)
    }

    fn replay(&self, sources: &[String]) -> Result<Replayed, Vec<Diagnostic>> {
        let cases: Vec<Case> = self.load()?.into_iter().flat_map(|suite| suite.cases).collect();
        let footprints = Testimonies::default();
        let notes = Notes { sources: Some(sources.to_vec()), ..Notes::default() };
        let witness = Some(footprint::witness(notes, footprints.clone()));
        let settings = Settings { witness, jobs: Some(1), headed: false, ..self.settings.clone() };
        let report = Run::new(cases.clone(), settings).map_err(|error| vec![error])?.execute(|_| {});
        let tracked = cases.into_iter().next().and_then(|case| footprints.take(&case.id).map(|it| (case, it)));
        Ok(Replayed { report, tracked })
    }

    /// Replays it twice, notes in the `trajectory` what those runs leave otherwise, and compiles that again.
    pub fn find_noise(&self, trajectory: &Path, out: &Path) -> Result<(), Vec<Diagnostic>> {
        let mut runs = Vec::new();
        for _ in 0..2 {
            let Replayed { report, tracked } = self.replay(&self.watched)?;
            let has_succeeded = report.cases.iter().all(|case| case.failure.is_none());
            let Some((case, footprint)) = tracked.filter(|_| has_succeeded) else { return Ok(()) };
            runs.push(footprint.changes(&case));
        }
        let old = Trajectory::load(trajectory).map_err(|error| vec![error])?;
        let mut new = old.clone();
        if let Some(changes) = &mut new.changes {
            changes.note_two_runs(&runs[0], &runs[1]);
        }
        if new != old {
            new.save(trajectory).map_err(|error| vec![cannot_write(trajectory, &error)])?;
            // What stood there was written a moment ago, and is nobody's work.
            for backup in write_files(trajectory, out).map_err(|error| vec![error])?.taught.backups {
                std::fs::remove_file(backup).ok();
            }
        }
        Ok(())
    }

    pub fn compare(&self, demonstrated: &Demonstrated) -> Result<Verified, Vec<Diagnostic>> {
        let Replayed { report, tracked } = self.replay(&[])?;
        let mut differences = Vec::new();
        if let Some((case, footprint)) = tracked {
            let secrets = Secrets::new(case.secrets(&footprint.values));
            differences = demonstrated.differences(&footprint.sent).iter().map(|text| secrets.redact(text)).collect();
        }
        Ok(Verified { report, differences })
    }

    /// Runs each write fault once, and adds to the suite the checks that catch those which have escaped.
    pub fn try_faults(&self) -> Result<FaultsTried, Vec<Diagnostic>> {
        let wanted = Wanted { kinds: FAULT_KINDS.map(Into::into).into(), ..Wanted::default() };
        let settings = Settings { out: None, is_fenced: true, headed: false, ..self.settings.clone() };
        let study = study(&self.load()?, &wanted, &settings, |_| {}).map_err(|error| vec![error])?;
        if !study.lacking_checks.is_empty() {
            let parsed = Source::read(self.suite).and_then(|source| SuiteDocument::parse(&source));
            let mut suite = parsed.map_err(|error| vec![error])?;
            suite.add_empty_line();
            suite.add_comment("Added by `teach --verify`: without these checks, a write fault escaped.");
            for check in &study.lacking_checks {
                suite.add_truth(check.clone());
            }
            rewrite(self.suite, &suite.to_string()).map_err(|error| vec![cannot_write(self.suite, &error)])?;
        }
        Ok(FaultsTried { cases: study.report.cases, added_checks: study.lacking_checks.len() })
    }
}
