//! `teach --verify`: replays the new suite once, and compares what it did with what the teacher did.

use std::path::Path;

use teachreplay_engine::{Diagnostic, Values};
use teachreplay_reports::Report;
use teachreplay_teach::{Demonstrated, Replayed};

use crate::{Overrides, Run, Settings, Suite};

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
    let settings = Settings { compared: Some(watched), keeps_detail: true, jobs: Some(1), headed: false, ..settings };
    let (report, details) = Run::new(cases, settings).map_err(|error| vec![error])?.execute_keeping(|_| {});
    let mut differences = Vec::new();
    if let Some(detail) = details.into_iter().flatten().next() {
        let replayed = Replayed::new(detail.sent, detail.traces);
        differences = demonstrated.differences(&replayed).iter().map(|text| detail.secrets.redact(text)).collect();
    }
    Ok(Verified { report, differences })
}
