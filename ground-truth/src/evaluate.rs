//! When checks are read: once before the replay, and after it for as long as `within` says.

use std::time::Duration;

use teachreplay_engine::finding::{Finding, Remark};
use teachreplay_engine::{Machine, Trouble, Values};

use crate::check::{Check, Source, unread_name};
use crate::fetch::LastFile;
use crate::judge::{Baseline, Reading, When, judge};
use crate::novelty::Novelty;
use crate::past::Past;
use crate::path;
use crate::server::Address;
use crate::settings::Settings;
use crate::sources::Sources;
use crate::text::{Assertion, Fingerprint};

/// The pauses between two readings of a check with `within` grow from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const MAX_PAUSE: Duration = Duration::from_millis(100);

/// A case's checks, with what they found before the replay.
pub struct Before<'a> {
    checks: &'a [Check],
    settings: &'a Settings,
    /// For each check, what it found, where that is known.
    baselines: Vec<Option<Baseline>>,
    /// The sources of the checks that need a value which a step has yet to read, by the positions of those checks.
    kept: Vec<(usize, Past)>,
    sources: Sources,
}

/// What a case's checks found after the replay.
#[derive(Debug)]
pub struct After {
    /// One for each check.
    pub findings: Vec<Finding>,
    /// What each check found before the replay, where that is known.
    pub findings_before: Vec<Option<Finding>>,
    /// Whether they would have held without the replay.
    pub novelty: Novelty,
}

impl<'a> Before<'a> {
    /// Evaluates `checks` ahead of the replay.
    pub fn read(
        machine: &mut dyn Machine,
        checks: &'a [Check],
        values: &Values,
        settings: &'a Settings,
    ) -> Result<Self, Trouble> {
        let (mut baselines, mut kept) = (Vec::new(), Vec::new());
        let mut sources = Sources::read(machine, checks, values, &settings.secrets)?;
        let mut evaluator = Evaluator::new(machine, values, settings, &mut sources);
        for (at, check) in checks.iter().enumerate() {
            let baseline = evaluator.before(check)?;
            if baseline.is_none() {
                kept.push((at, Past::keep(evaluator.machine, check, values, settings)?));
            }
            baselines.push(baseline);
        }
        Ok(Self { checks, settings, baselines, kept, sources })
    }

    /// The same checks, with what they find now as their beginning.
    pub fn read_anew(&self, machine: &mut dyn Machine, values: &Values) -> Result<Self, Trouble> {
        let mut anew = Self::read(machine, self.checks, values, self.settings)?;
        anew.sources.may_be_missing = self.sources.may_be_missing;
        Ok(anew)
    }

    /// A replay that has gone wrong may never have made the source of a `changes` check. Where that cannot make a case
    /// pass, or a plain run has shown the source, it is no mistake of the check's.
    pub fn excuse_missing_sources(&mut self) {
        self.sources.may_be_missing = true;
    }

    /// Whether one of the checks says that something did not happen. What held all along does, however it is worded.
    pub fn denies_something(&self) -> bool {
        self.checks.iter().any(Check::is_negative) || self.baselines.iter().flatten().any(|baseline| baseline.held)
    }

    /// Evaluates the checks after the replay. `values` includes those that it read.
    pub fn after(&mut self, machine: &mut dyn Machine, values: &Values) -> Result<After, Trouble> {
        self.sources.forget_readings();
        let mut evaluator = Evaluator::new(machine, values, self.settings, &mut self.sources);
        for (at, past) in self.kept.drain(..) {
            self.baselines[at] = evaluator.in_the_past(&self.checks[at], past);
        }
        let findings = evaluator.after_all(self.checks, &self.baselines)?;
        self.refuse_what_no_app_writes(&findings, values)?;
        let novelty = Novelty::of(self.checks, &self.baselines, &self.settings.given, &self.settings.fresh);
        let mut findings_before = Vec::new();
        for (after, baseline) in findings.iter().zip(self.baselines.clone()) {
            findings_before.push(baseline.map(|Baseline { held, found, .. }| Finding {
                held,
                found,
                remark: None,
                ..after.clone()
            }));
        }
        Ok(After { findings, findings_before, novelty })
    }

    /// Where the app is elsewhere, the work folder shows only what a step has put there.
    fn refuse_what_no_app_writes(&self, findings: &[Finding], values: &Values) -> Result<(), Trouble> {
        for ((check, before), after) in self.checks.iter().zip(&self.baselines).zip(findings) {
            let was_broken = before.as_ref().map_or(!check.is_negative(), |before| !before.held);
            if self.settings.is_app_elsewhere && check.reads_work_folder(values) && !(was_broken && after.held) {
                let fix = "check the app by `http`, its database or a whole path";
                return Err(check.unusable(format!(
                    "it reads the work folder, where an app that runs elsewhere writes nothing; {fix}"
                )));
            }
        }
        Ok(())
    }
}

struct Evaluator<'a> {
    machine: &'a mut dyn Machine,
    values: &'a Values,
    settings: &'a Settings,
    last_file: LastFile,
    sources: &'a mut Sources,
    began: Duration,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        machine: &'a mut dyn Machine,
        values: &'a Values,
        settings: &'a Settings,
        sources: &'a mut Sources,
    ) -> Self {
        Self { began: machine.now(), machine, values, settings, last_file: LastFile::default(), sources }
    }

    /// Gives `None` for a check that needs a value that is not read yet.
    pub fn before(&mut self, check: &Check) -> Result<Option<Baseline>, Trouble> {
        if check.changes().is_some() {
            let found = "no change yet".into();
            return Ok(Some(Baseline { held: check.is_negative(), found, fingerprint: None, file_exists: true }));
        }
        if unread_name(check.templates(), self.values).is_some() {
            return Ok(None);
        }
        self.refuse_if_it_cannot_fail(check)?;
        Ok(Some(Baseline::of(&self.read(check, When::Before)?)))
    }

    /// What `check` would have found before the replay, if that can be known.
    fn in_the_past(&self, check: &Check, past: Past) -> Option<Baseline> {
        if unread_name(check.templates(), self.values).is_some() {
            return None;
        }
        let fetched = past.source(check, self.values)?;
        let reading = judge(check, fetched, self.values, self.settings, When::Before).ok()?;
        Some(Baseline::of(&reading))
    }

    /// The checks that wait for something to happen are read first, so that the others see what came with it.
    pub fn after_all(&mut self, checks: &[Check], before: &[Option<Baseline>]) -> Result<Vec<Finding>, Trouble> {
        let mut order: Vec<usize> = (0..checks.len()).collect();
        order.sort_by_key(|&at| (checks[at].within.is_none(), checks[at].is_negative()));
        let mut findings = vec![None; checks.len()];
        for at in order {
            findings[at] = Some(self.after(&checks[at], before[at].as_ref())?);
        }
        Ok(findings.into_iter().flatten().collect())
    }

    pub fn after(&mut self, check: &Check, before: Option<&Baseline>) -> Result<Finding, Trouble> {
        if let Some(name) = unread_name(check.templates(), self.values) {
            let mut reading = Reading::default();
            reading.assert(format!("has a value for {{{{{name}}}}}"), Some("the replay never read it".into()));
            return Ok(self.finding(check, reading));
        }
        self.refuse_if_it_cannot_fail(check)?;
        let held_before = before.is_some_and(|before| before.held);
        let reading = self.watch(check, held_before, before.and_then(|before| before.fingerprint))?;
        if let Some(mistake) = &reading.mistake {
            return Err(check.unusable(mistake));
        }
        let ever_existed = reading.file_exists || before.is_some_and(|before| before.file_exists);
        if let Some(file) = check.file()
            && !ever_existed
            && !reading.broken
            && path::is_pattern(file, self.values)
        {
            return Err(check.unusable(path::complaint(file, self.values)));
        }
        let finding = self.finding(check, reading);
        let fails_as_before = !finding.held && before.is_some_and(|it| !it.held && it.found == finding.found);
        if check.may_fail_as_before && fails_as_before {
            let expected = "fails as it did before the replay".into();
            return Ok(Finding { held: true, expected, remark: Some(Remark::FailsAsBefore), ..finding });
        }
        Ok(finding)
    }

    /// With `within`, what should happen is waited for, and what should not is watched all that time.
    fn watch(&mut self, check: &Check, held_before: bool, before: Option<Fingerprint>) -> Result<Reading, Trouble> {
        // Checks on the changes of a task wait for the same writes, and so wait together.
        let since = if check.changes().is_some() { self.began } else { self.machine.now() };
        let deadline = since + check.within.unwrap_or_default();
        let mut pause = FIRST_PAUSE;
        loop {
            let left = deadline.saturating_sub(self.machine.now());
            let reading = self.read(check, When::After(before))?;
            // What held all along says that nothing happened, however it is worded.
            let decided = if reading.broken { held_before } else { !held_before && !check.is_negative() };
            if decided || left.is_zero() {
                return Ok(reading);
            }
            self.machine.pause(pause.min(left))?;
            self.sources.forget_readings();
            pause = (pause * 2).min(MAX_PAUSE);
        }
    }

    fn read(&mut self, check: &Check, when: When) -> Result<Reading, Trouble> {
        if let Some(changes) = check.changes() {
            return self.sources.judge(self.machine, check, changes, self.values).map(Reading::of_changes);
        }
        let fetched = self.last_file.fetch(self.machine, check, self.values, self.settings)?;
        judge(check, fetched, self.values, self.settings, when)
    }

    /// A blank is found in every text, and neither a blank nor a glob names a source.
    fn refuse_if_it_cannot_fail(&self, check: &Check) -> Result<(), Trouble> {
        if let Some(file) = check.file().filter(|file| path::is_glob(file)) {
            return Err(check.unusable(path::complaint(file, self.values)));
        }
        let subject = check.source.subject();
        if subject.is_blank(self.values) {
            return Err(check.unusable(format!("{subject} is blank, so it names nothing to check")));
        }
        for assertion in &check.text {
            if let Assertion::Contains(text) | Assertion::NotContains(text) | Assertion::Matches(text) = assertion
                && text.is_blank(self.values)
            {
                let fix = "to check for an empty text, use `equals`";
                return Err(check.unusable(format!("{text} is blank, so looking for it proves nothing; {fix}")));
            }
        }
        Ok(())
    }

    fn finding(&self, check: &Check, reading: Reading) -> Finding {
        let mut source = match &check.source {
            Source::File(file) | Source::Csv { file, .. } | Source::Sqlite { file, .. } => file.render(self.values),
            Source::Server { dialect, url, .. } => match Address::parse(*dialect, &url.render_url(self.values)) {
                Ok(address) => address.to_string(),
                Err(_) => dialect.key().into(),
            },
            Source::Command { command, .. } => format!("`{}`", command.render(self.values).trim()),
            Source::Http { url, .. } => url.render_url(self.values),
            Source::Changes(changes) => self.sources.name_of(changes, self.values),
        };
        if let Some(pointer) = &check.json {
            source.push_str(&format!(" at {}", pointer.render(self.values)));
        }
        let expected = reading.expected.join(", and ");
        let has_no_source = check.changes().is_some_and(|changes| self.sources.is_missing(changes, self.values));
        let remark = match reading.broken {
            true => (reading.lacks_file || has_no_source).then_some(Remark::NoFile),
            false => has_no_source.then_some(Remark::FailsAsBefore),
        };
        let lists_differences = reading.broken && check.changes().is_some();
        Finding {
            source,
            held: !reading.broken,
            expected,
            found: reading.found,
            lists_differences,
            ignore_to_hold: reading.ignore_to_hold,
            remark,
            place: None,
        }
    }
}
