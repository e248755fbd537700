//! Whether a suite works on an app that it does not start itself, where no experiment may run unasked.

use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::source::Span;
use teachreplay_engine::{Diagnostic, Template, Values};

use super::Settings;
use crate::Suite;

/// Stands for the suite's own app. It is only compared with, and never asked.
const OWN_APP: &str = "http://own-app.invalid/";
/// What a step might read into a value that takes a later `goto` elsewhere: an address, or a piece of one.
const READ_VALUES: [&str; 2] = ["http://elsewhere.invalid/", "http"];

/// How a suite reaches a live app.
pub(crate) enum LiveApp {
    /// By `url` or `--url`.
    Url,
    /// By this `goto`.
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
        let login = suite.shared.app.login.as_ref();
        if let Some(span) = login.and_then(|(login, values)| goto_elsewhere(login, values)) {
            return Some(LiveApp::Goto(span));
        }
        for rows in suite.cases.chunk_by(|a, b| Arc::ptr_eq(&a.spec, &b.spec)) {
            for case in rows {
                let values = case.values("x");
                // A case may log in with values of its own.
                let own_login = login.and_then(|(login, given)| {
                    goto_elsewhere(login, &given.clone().into_iter().chain(values.clone()).collect())
                });
                if let Some(span) = own_login.or_else(|| goto_elsewhere(&case.spec.skill, &values)) {
                    return Some(LiveApp::Goto(span));
                }
            }
        }
        None
    }
}

/// The first `goto` of `skill` that can leave the suite's own app.
fn goto_elsewhere(skill: &Skill, values: &Values) -> Option<Span> {
    let can_leave = |address: &Template| {
        READ_VALUES.iter().any(|read| {
            let mut values = values.clone();
            values.extend(skill.read_names().map(|name| (name.to_owned(), (*read).to_owned())));
            is_elsewhere(&address.render_url(&values))
        })
    };
    let step = skill.steps.iter().find(|step| matches!(&step.action, Action::Goto(goto) if can_leave(&goto.url)))?;
    Some(step.span.clone())
}

fn is_elsewhere(address: &str) -> bool {
    match resolve_url(Some(OWN_APP), address) {
        Ok(url) => url.starts_with("http") && !url.starts_with(OWN_APP),
        // It names a host or a port that is not known until a step has read it.
        Err(_) => true,
    }
}
