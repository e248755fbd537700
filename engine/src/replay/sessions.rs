//! The users of a case, and what shows that one of them is logged in.

use std::collections::BTreeMap;

use url::Url;

use super::conditions::Probe;
use super::{Replay, Stop};
use crate::Trouble;
use crate::computer::{Session, without_query};
use crate::terms::Condition;

/// The sessions that `session` steps may go over to.
#[derive(Clone, Default)]
pub struct Sessions {
    /// The one in which the case begins, if that has a name.
    pub first: Option<String>,
    /// By its name, what each starts from: the cookies and storage of its login, or nothing.
    pub logins: BTreeMap<String, Option<Session>>,
}

impl Sessions {
    pub(crate) const NONE: &Self = &Self { first: None, logins: BTreeMap::new() };

    /// What [`crate::Page::change_session`] calls the browser of the session `name`.
    pub fn browser_of<'n>(&self, name: &'n str) -> Option<&'n str> {
        if self.first.as_deref() == Some(name) { None } else { Some(name) }
    }
}

/// What a page shows of a login. Where it shows one thing with a login and another without, it tells when that has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoginSigns {
    /// Where the browser has come to, without the query.
    address: String,
    status: Option<u16>,
    /// Whether the login's `[success]` holds.
    shows_success: bool,
    /// Whether the login's first target, such as the field for the user's name, is there.
    shows_form: bool,
}

impl Replay<'_, '_> {
    /// Loads `url`, and looks for the signs of the login that is the plan. A page that does not come shows none.
    pub fn login_signs(mut self, url: &str) -> Result<Option<LoginSigns>, Trouble> {
        self.current.timeout = self.plan.timeout;
        self.computer.page.inspecting().use_test_id(self.plan.test_id);
        self.computer.page.begin_step(None, false)?;
        if self.computer.page.goto(url, self.plan.timeout)?.is_err() {
            return Ok(None);
        }
        match self.look_for_login() {
            Ok(signs) => Ok(Some(signs)),
            Err(Stop::Failed(_)) => Ok(None),
            Err(Stop::Trouble(trouble)) => Err(trouble),
        }
    }

    fn look_for_login(&mut self) -> Result<LoginSigns, Stop> {
        let success = self.plan.success.map(|success| Probe::new(success, &self.values));
        let mut wait = self.begin_wait(success.as_ref().map(Probe::question).unwrap_or_default());
        let shows_success = loop {
            let moment = self.next_calm(&mut wait)?;
            let holds = success.as_ref().is_some_and(|success| success.judge(&moment.view, moment.settled).is_ok());
            if holds || moment.settled {
                break holds;
            }
        };
        let mut always_done = self.plan.steps.iter().filter(|step| !step.optional && step.when.is_empty());
        let first_target = always_done.find_map(|step| step.action.target()).cloned();
        let form = Probe::new(&Condition { visible: first_target, ..Condition::default() }, &self.values);
        let state = self.when_calm(form.question())?;
        Ok(LoginSigns {
            address: without_queries(&state.url),
            status: state.status,
            shows_success,
            shows_form: form.judge(&state, true).is_ok(),
        })
    }
}

/// An app that routes by the fragment has a query there too.
fn without_queries(address: &str) -> String {
    let Ok(mut url) = Url::parse(address) else { return address.into() };
    url.set_query(None);
    without_query(url.as_str()).into()
}
