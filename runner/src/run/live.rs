//! Whether a suite works on an app that it does not start itself, where no experiment may run unasked.

use teachreplay_engine::actions::Action;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::source::Span;
use teachreplay_engine::{Diagnostic, Values};

use super::Settings;
use crate::{Case, Suite};

/// Stands for the suite's own app. It is only compared with, and never asked.
const OWN_APP: &str = "http://own-app.invalid/";
/// What a step might read into a value that takes a later `goto` elsewhere: an address, or a piece of one.
const READ_VALUES: [&str; 2] = ["http://elsewhere.invalid/", "http"];

/// How a suite reaches a live app.
pub(crate) enum LiveApp {
    /// By `url` or `--url`.
    Url,
    /// By this `goto` or `request`.
    Goto(Span),
}

impl LiveApp {
    /// `harm` is what the command would do there.
    pub fn refusal(&self, suite: &Suite, harm: &str) -> Diagnostic {
        let suite = suite.path().display();
        match self {
            Self::Url => Diagnostic::new(format!("{suite} has a `url`, which is somebody's live app: {harm}")),
            Self::Goto(span) => {
                span.error(format!("this can take {suite} to an app that it does not start, which is live: {harm}"))
            }
        }
    }
}

impl Settings {
    pub(crate) fn live_app(&self, suite: &Suite) -> Option<LiveApp> {
        if self.computers_for(&suite.shared).is_ok_and(|computers| computers.is_mock()) {
            return None;
        }
        if suite.shared.app.url.is_some() {
            return Some(LiveApp::Url);
        }
        for read in READ_VALUES {
            for login in suite.shared.logins() {
                let values = with_read(login.values.clone(), &login.skill, read);
                if let Some(span) = step_elsewhere(&login.skill, &values) {
                    return Some(LiveApp::Goto(span));
                }
            }
            if let Some(span) = suite.cases.iter().find_map(|case| case_elsewhere(case, read)) {
                return Some(LiveApp::Goto(span));
            }
        }
        None
    }
}

/// The first step that can take a case off the suite's own app, if all that its steps read is `read`.
fn case_elsewhere(case: &Case, read: &str) -> Option<Span> {
    let mut values = case.values("x");
    // A case may log in with values of its own.
    if let Some(login) = &case.suite.app.login {
        let own = with_read(case.login_values(login, &values), &login.skill, read);
        if let Some(span) = step_elsewhere(&login.skill, &own) {
            return Some(span);
        }
    }
    for skill in case.spec.skills() {
        values = with_read(values, skill, read);
        if let Some(span) = step_elsewhere(skill, &values) {
            return Some(span);
        }
        case.derive(&mut values);
    }
    None
}

fn with_read(mut values: Values, skill: &Skill, read: &str) -> Values {
    let names = skill.read_names().map(str::to_owned).chain(skill.item_names());
    values.extend(names.map(|name| (name, read.to_owned())));
    values
}

/// The first `goto` or `request` of `skill` that leaves the suite's own app.
fn step_elsewhere(skill: &Skill, values: &Values) -> Option<Span> {
    let step = skill.steps.iter().find(|step| match &step.action {
        Action::Goto(goto) => is_elsewhere(&goto.url.render_url(values)),
        Action::Request(request) => is_elsewhere(&request.line.url.render_url(values)),
        _ => false,
    })?;
    Some(step.span.clone())
}

fn is_elsewhere(address: &str) -> bool {
    match resolve_url(Some(OWN_APP), address) {
        Ok(url) => url.starts_with("http") && !url.starts_with(OWN_APP),
        // It names a host or a port that is not known until a step has read it.
        Err(_) => true,
    }
}
