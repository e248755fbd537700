//! `run --failed` runs against what the last run did.

use std::collections::HashMap;
use std::path::Path;

use teachreplay_engine::Diagnostic;
use teachreplay_engine::secrets::{MASK, Secrets, mask_credentials};
use teachreplay_reports::repeats::unrepeated;
use teachreplay_reports::{CaseResult, Report};

use super::common::Running;
use crate::run::Aim;
use crate::suite::browser_named;
use crate::{Case, output};

impl Running {
    /// These options, with those of the last run that they leave open. `None` if they name another `--url` or
    /// `--profile`, of which the last run says nothing.
    pub fn as_last_time(&self) -> Result<Option<Self>, Diagnostic> {
        let mut running = self.clone();
        let Self { given, place, reports } = &mut running;
        let last = Aim::of_last_run(&reports.out)?;
        let is_other = |own: &Option<String>, last: &Option<String>| own.is_some() && own != last;
        if is_other(&given.url, &last.url) || is_other(&given.environment.profile, &last.profile) {
            return Ok(None);
        }
        given.url = last.url.map(|url| unmasked("--url", url)).transpose()?;
        given.environment.profile = last.profile;
        if given.environment.env_file.is_none() {
            given.environment.env_file = last.env_file;
        }
        for (name, value) in last.set {
            if !given.set.iter().any(|(given, _)| *given == name) {
                let value = unmasked(&format!("--set {name}=…"), value)?;
                given.set.push((name, value));
            }
        }
        if place.computer.is_none() {
            place.computer = last.computer.map(|name| unmasked("--computer", name)).transpose()?;
        }
        if place.app_host.is_none() {
            place.app_host = last.app_host;
        }
        if place.browser.is_empty() {
            place.browser = last.browser.iter().filter_map(|name| browser_named(name).ok()).collect();
        }
        Ok(Some(running))
    }
}

/// Refuses a case whose app has become another since it was red, as when an environment variable gives its address.
pub(super) fn require_same_apps(cases: &[Case], out: &Path) -> Result<(), Diagnostic> {
    let last = Report::load(&output::latest_report(out)?)?;
    let red = last.cases.iter().filter(|old| old.is_red() && old.computer != "mock");
    let red: HashMap<&str, &CaseResult> = red.map(|old| (unrepeated(&old.id), old)).collect();
    for case in cases {
        let Some((old, url)) = red.get(unrepeated(case.id())).and_then(|old| Some((old, old.url.as_ref()?))) else {
            continue;
        };
        let was = (!old.own_app).then(|| url.clone());
        let secrets = Secrets::new(case.suite.secrets.clone());
        let is = case.suite.app.url.as_ref().map(|url| secrets.redact(&mask_credentials(url)));
        if was != is {
            let [was, is] = [was, is].map(|url| url.unwrap_or_else(|| "the suite's own app".into()));
            let error = Diagnostic::new(format!("{} was red against {was}, and would now run against {is}", case.id()));
            return Err(error.help("set things as they were, name the app with --url, or leave out --failed"));
        }
    }
    Ok(())
}

fn unmasked(option: &str, value: String) -> Result<String, Diagnostic> {
    if value.contains(MASK) {
        let error = Diagnostic::new(format!("the last run had {option}, which may hold a secret and was not kept"));
        return Err(error.help("give that option again, with the others of that run"));
    }
    Ok(value)
}
