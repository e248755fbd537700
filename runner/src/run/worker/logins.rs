//! The logins that a worker keeps for the cases of one suite, and when each is tested or made anew.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::Session;
use teachreplay_engine::replay::DEFAULT_TIMEOUT;
use teachreplay_engine::{Computer, Page, Template, Trouble, Values};
use teachreplay_reports::CaseResult;

use super::ReadyApp;
use super::login::{LoggedIn, LoginTest, User};
use crate::Case;
use crate::run::verdict;
use crate::suite::Expect;

/// A login may also end by itself, so it goes untested for no longer than this.
const MAX_UNTESTED: Duration = Duration::from_secs(30);
/// How many different cases are told apart between two tests of a login. A table may have a million rows.
const MAX_NOTED: usize = 16;

#[derive(Default)]
pub(in crate::run) struct Logins {
    /// A login that has failed is not tried again for each case, which could lock its user out.
    kept: HashMap<Key, Result<Kept, Trouble>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    session: Option<String>,
    values: Values,
}

struct Kept {
    login: LoggedIn,
    tested: Instant,
    /// Whether it was made for the latest case.
    is_new: bool,
    /// What the cases since the last test have done. `None` is anything that cannot be told again.
    since_test: HashSet<Option<Doings>>,
    /// What it is known to outlast.
    harmless: HashSet<Option<Doings>>,
    /// The hooks and `setup` steps that it is known to outlast.
    outlasts: HashSet<Doings>,
}

/// Stands for who did which steps on what. The rows of a table often have the same, and differ only in what they fill in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Doings(u64);

impl Key {
    fn of(user: &User<'_>) -> Self {
        Self { session: user.session.clone(), values: user.values.clone() }
    }
}

/// Those who log in for a case that runs with `values`.
fn users_of<'a>(case: &'a Case, values: &Values) -> Vec<User<'a>> {
    let timeout = case.spec.timeout.max(DEFAULT_TIMEOUT);
    let mut users: Vec<User<'_>> = Vec::new();
    if let Some(login) = case.suite.app.login.as_ref().filter(|_| case.spec.first_session.is_none()) {
        users.push(User { session: None, login, values: case.login_values(login, values), timeout });
    }
    for name in case.spec.sessions.iter().map(|name| name.render(values)) {
        let is_listed = users.iter().any(|user| user.session.as_ref() == Some(&name));
        if let Some(Some(login)) = case.suite.sessions.get(&name).filter(|_| !is_listed) {
            users.push(User { session: Some(name), login, values: login.values.clone(), timeout });
        }
    }
    users
}

/// A case that has ended.
pub(in crate::run) struct Ended<'a> {
    pub result: &'a CaseResult,
    /// The method and the address of each request of an agent's browser, if that is still there to tell.
    pub agents_requests: Option<&'a BTreeSet<(String, String)>>,
}

impl Logins {
    /// Gives `app` the logins of a case, each of which is in force.
    pub fn prepare(
        &mut self,
        computer: &mut Computer,
        case: &Case,
        values: &Values,
        app: &mut ReadyApp,
    ) -> Result<(), Trouble> {
        for user in users_of(case, values) {
            let key = Key::of(&user);
            if let Some(Ok(kept)) = self.kept.get_mut(&key)
                && kept.has_ended(computer, &user, case, app)?
            {
                self.kept.remove(&key);
            }
        }
        self.give(computer, case, values, app)
    }

    /// Gives `app` the logins of a case as they are kept, and makes those that are not.
    fn give(
        &mut self,
        computer: &mut Computer,
        case: &Case,
        values: &Values,
        app: &mut ReadyApp,
    ) -> Result<(), Trouble> {
        let mut sessions = app.sessions.clone();
        sessions.first = case.spec.first_session.as_ref().map(|name| name.render(values));
        sessions.logins = case.spec.sessions.iter().map(|name| (name.render(values), None)).collect();
        for user in users_of(case, values) {
            let session = Some(self.session_of(computer, &user, app)?);
            if user.session == sessions.first {
                app.session.clone_from(&session);
            }
            if let Some(name) = user.session {
                sessions.logins.insert(name, session);
            }
        }
        app.sessions = sessions;
        Ok(())
    }

    fn session_of(&mut self, computer: &mut Computer, user: &User<'_>, app: &ReadyApp) -> Result<Session, Trouble> {
        match self.kept.entry(Key::of(user)).or_insert_with(|| user.log_in_to_keep(computer, app).map(Kept::new)) {
            Ok(kept) => Ok(kept.login.session.clone()),
            Err(trouble) => Err(trouble.clone()),
        }
    }

    /// After the commands that prepare a case, which may reset the app: makes the logins anew that they have ended.
    /// Says whether that has used the browser.
    pub fn renew(
        &mut self,
        computer: &mut Computer,
        case: &Case,
        values: &Values,
        app: &mut ReadyApp,
    ) -> Result<bool, Trouble> {
        let Some(preparation) = Doings::ahead_of(case) else { return Ok(false) };
        let mut has_used_browser = false;
        for user in users_of(case, values) {
            let key = Key::of(&user);
            let Some(Ok(kept)) = self.kept.get_mut(&key) else { continue };
            let can_be_tested = matches!(kept.login.test, LoginTest::Page { .. });
            if kept.outlasts.contains(&preparation) || (!can_be_tested && case.spec.expect == Expect::Success) {
                continue;
            }
            has_used_browser = true;
            if can_be_tested && !user.is_logged_out(computer, app, &mut kept.login)? {
                kept.outlasts.insert(preparation);
            } else {
                self.kept.remove(&key);
            }
        }
        if has_used_browser {
            self.give(computer, case, values, app)?;
        }
        Ok(has_used_browser)
    }

    /// After a case that has passed by a failure or a refusal. Its login may have been ended by another worker's case on
    /// the same app, or by a `setup` that ran with it.
    pub fn require_in_force(
        &mut self,
        computer: &mut Computer,
        case: &Case,
        values: &Values,
        app: &ReadyApp,
    ) -> Result<(), Trouble> {
        let mut has_ended = false;
        let users = users_of(case, values);
        for user in &users {
            if let Some(Ok(kept)) = self.kept.get_mut(&Key::of(user)) {
                has_ended |= user.is_logged_out(computer, app, &mut kept.login)?;
            }
        }
        if !users.is_empty() {
            computer.page.reset(&app.browser, app.session.as_ref())?;
        }
        if has_ended {
            let fix = "reset the app in `before_each`; if another case signs out, say parallel = false";
            return Err(Trouble::Failed(format!(
                "its login ended while it ran, so what it expects proves nothing\n{fix}"
            )));
        }
        Ok(())
    }

    /// Whether a case has begun from a login that no page shows, and that may have ended before.
    pub fn is_in_doubt(&self, case: &Case, values: &Values) -> bool {
        let is_untested = |kept: &Kept| !kept.is_new && matches!(kept.login.test, LoginTest::Cookies { .. });
        users_of(case, values).iter().filter_map(|user| self.kept.get(&Key::of(user))).flatten().any(is_untested)
    }

    /// Takes in what a case has done, while its browsers are still open.
    pub fn note(&mut self, page: &mut dyn Page, case: &Case, values: &Values, app: &ReadyApp, ran: &Ended<'_>) {
        let result = ran.result;
        if self.kept.is_empty() {
            return;
        }
        let users = users_of(case, values);
        let doings = Doings::of(case, &users, ran);
        for kept in self.kept.values_mut().flatten() {
            kept.note(doings);
        }
        for user in users {
            let key = Key::of(&user);
            let Some(Ok(kept)) = self.kept.get_mut(&key) else { continue };
            let was_new = std::mem::replace(&mut kept.is_new, false);
            let LoginTest::Cookies { url, cookies } = &kept.login.test else { continue };
            let browser = user.session.as_deref().and_then(|name| app.sessions.browser_of(name));
            let mut cookies_now = || {
                let sessions = page.sessions()?;
                sessions.change(browser, Some(&kept.login.session))?;
                sessions.cookies(url)
            };
            let has_lost_cookie = case.spec.uses_page()
                && cookies_now().is_ok_and(|now| cookies.iter().any(|cookie| !now.contains(cookie)));
            // An agent may have logged out, in a browser that is gone. A case may be red because the login had ended.
            if has_lost_cookie || case.agent.is_some() || (result.is_red() && !was_new) {
                self.kept.remove(&key);
            }
        }
    }
}

impl Kept {
    fn new(login: LoggedIn) -> Self {
        let (since_test, harmless, outlasts) = Default::default();
        Self { login, tested: Instant::now(), is_new: true, since_test, harmless, outlasts }
    }

    fn note(&mut self, doings: Option<Doings>) {
        let is_full = self.since_test.len() >= MAX_NOTED;
        self.since_test.insert(if is_full { None } else { doings });
    }

    /// Tests the login ahead of `case`, unless nothing can have ended it.
    fn has_ended(
        &mut self,
        computer: &mut Computer,
        user: &User<'_>,
        case: &Case,
        app: &ReadyApp,
    ) -> Result<bool, Trouble> {
        // A case that expects a failure or a refusal could pass for the very reason that nobody is logged in.
        let is_safe = case.spec.expect == Expect::Success
            && self.tested.elapsed() < MAX_UNTESTED
            && self.since_test.is_subset(&self.harmless);
        if is_safe || !case.spec.uses_page() {
            return Ok(false);
        }
        // Where no page shows the login, only a new one is sure. After a preparation it is made anew anyway.
        let is_untestable = matches!(self.login.test, LoginTest::Cookies { .. });
        if is_untestable && case.spec.expect != Expect::Success {
            return Ok(Doings::ahead_of(case).is_none());
        }
        if user.is_logged_out(computer, app, &mut self.login)? {
            return Ok(true);
        }
        self.tested = Instant::now();
        self.harmless.extend(self.since_test.drain().filter(Option::is_some));
        Ok(false)
    }
}

impl Doings {
    /// The hooks and `setup` steps of a case that takes a browser, if it has any. One that a lost login could make pass
    /// goes by their values too.
    fn ahead_of(case: &Case) -> Option<Self> {
        let spec = &case.spec;
        let mut commands: Vec<Template> = spec.hooks_ahead(&case.suite).cloned().collect();
        commands.extend(spec.setup.iter().flat_map(|step| step.templates()));
        if commands.is_empty() || !spec.uses_page() {
            return None;
        }
        let values = if spec.expect == Expect::Success { Values::new() } else { case.values("") };
        let mut hasher = DefaultHasher::new();
        for command in commands {
            command.to_string().hash(&mut hasher);
            command.render(&values).hash(&mut hasher);
        }
        Some(Self(hasher.finish()))
    }

    /// `None` unless the case has plainly passed, and its steps are all that it did. An agent goes by its requests.
    fn of(case: &Case, users: &[User<'_>], &Ended { result, agents_requests }: &Ended<'_>) -> Option<Self> {
        let spec = &case.spec;
        let has_only_steps = spec.setup.is_empty() && spec.teardown.is_empty() && spec.before.is_none();
        let is_known = if case.agent.is_some() { agents_requests.is_some() } else { verdict::is_plain_success(result) };
        if !has_only_steps || !is_known {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        Arc::as_ptr(&spec.skill).hash(&mut hasher);
        spec.expect.to_string().hash(&mut hasher);
        for user in users {
            Key::of(user).hash(&mut hasher);
        }
        agents_requests.hash(&mut hasher);
        for step in result.steps.iter().filter(|_| agents_requests.is_none()) {
            step.subject.hash(&mut hasher);
            std::mem::discriminant(&step.status).hash(&mut hasher);
        }
        Some(Self(hasher.finish()))
    }
}
