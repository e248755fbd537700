//! `teach --verify`: replays the new suite once, and compares what it did with what the teacher did.

use std::path::Path;

use teachreplay_engine::{Diagnostic, Values};
use teachreplay_reports::Report;
use teachreplay_teach::{Demonstrated, Replayed};

use crate::run::ReadyApp;
use crate::run::witness::{Judged, NewWitness, Testimonies, Witness};
use crate::{Case, Overrides, Run, Settings, Suite};
use std::sync::Arc;
use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::replay::{Outcome, ReplayHooks, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Computer, Trouble};
use teachreplay_ground_truth::Snapshot;

/// What came of a verifying replay.
pub(crate) struct Verified {
    pub report: Report,
    /// Where it did something else than the demonstration, the first step first.
    pub differences: Vec<String>,
}

/// `variables` holds the secrets that the demonstration met, by the variables that the new files take them from.
pub(crate) fn verify(
    suite: &Path,
    demonstrated: &Demonstrated,
    variables: Values,
    watched: Vec<String>,
    settings: Settings,
) -> Result<Verified, Vec<Diagnostic>> {
    let suites = Suite::load_all(&[suite.into()], &Overrides { env: variables, ..Overrides::default() })?;
    // A suite that was there before has other cases too, which were not demonstrated.
    let cases = suites.into_iter().flat_map(|suite| suite.cases).take(1).collect();
    let replays = Testimonies::default();
    let witness = Some(witness(watched, replays.clone()));
    let settings = Settings { witness, jobs: Some(1), headed: false, ..settings };
    let report = Run::new(cases, settings).map_err(|error| vec![error])?.execute(|_| {});
    let mut differences = Vec::new();
    if let Some((replayed, secrets)) = report.cases.first().and_then(|case| replays.take(&case.id)) {
        differences = demonstrated.differences(&replayed).iter().map(|text| secrets.redact(text)).collect();
    }
    Ok(Verified { report, differences })
}

/// Notes what a replay sends, and what it changes in the watched files. What cannot be read is left out.
struct ReplayWatch {
    case: Case,
    watched: Vec<String>,
    before: Option<Snapshot>,
    /// The address of the app, and the number of the replay's first request.
    start: Option<(String, usize)>,
    sent: Vec<PageRequest>,
    replays: Testimonies<(Replayed, Secrets)>,
}

fn witness(watched: Vec<String>, replays: Testimonies<(Replayed, Secrets)>) -> NewWitness {
    Arc::new(move |case| {
        let (case, watched, replays) = (case.clone(), watched.clone(), replays.clone());
        Box::new(ReplayWatch { case, watched, before: None, start: None, sent: Vec::new(), replays })
    })
}

impl ReplayHooks for ReplayWatch {}

impl Witness for ReplayWatch {
    fn before_replay(&mut self, computer: &mut Computer, app: &ReadyApp, _: &Values) -> Result<(), Trouble> {
        self.before = Snapshot::take(computer.machine.as_mut(), &self.watched).ok();
        if let Some((wire, app_url)) = computer.page.wire().zip(app.browser.app_url.clone()) {
            wire.watch_bodies();
            self.start = Some((app_url, wire.request_count()?));
        }
        Ok(())
    }

    fn after_replay(&mut self, computer: &mut Computer, outcome: &Outcome) -> Result<(), Trouble> {
        let is_usable = !matches!(outcome.ending, Err(Stop::Trouble(_)));
        if let Some((wire, (app_url, first))) = computer.page.wire().zip(self.start.as_ref()).filter(|_| is_usable) {
            self.sent = wire.requests_from(*first)?;
            self.sent.retain(|request| request.goes_to_site_of(app_url));
        }
        Ok(())
    }

    fn after_verdict(&mut self, computer: &mut Computer, judged: &Judged<'_>) {
        let mut differences = Vec::new();
        if let (Some(before), Ok(after)) = (&self.before, Snapshot::take(computer.machine.as_mut(), &self.watched)) {
            differences = before.differences(&after);
        }
        let replayed = Replayed::new(std::mem::take(&mut self.sent), differences);
        self.replays.give(&self.case.id, (replayed, judged.secrets.clone()));
    }
}
