//! `run --failed` runs against what the last run did.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::secrets::MASK;

use super::common::Running;
use crate::run::Aim;
use crate::suite::browser_named;

impl Running {
    /// These options, with those of the last run that they leave open. `--url` and `--profile` name another app, of
    /// which the last run says nothing.
    pub fn as_last_time(&self) -> Result<Self, Diagnostic> {
        let mut running = self.clone();
        let Self { given, place, reports } = &mut running;
        if given.url.is_some() || given.environment.profile.is_some() {
            return Ok(running);
        }
        let last = Aim::of_last_run(&reports.out)?;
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
        Ok(running)
    }
}

fn unmasked(option: &str, value: String) -> Result<String, Diagnostic> {
    if value.contains(MASK) {
        let error = Diagnostic::new(format!("the last run had a secret in {option}, which was not kept"));
        return Err(error.help("give that option again, with the others of that run"));
    }
    Ok(value)
}
