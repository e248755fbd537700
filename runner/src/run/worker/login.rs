//! Logging a user in, and finding out later whether that login has ended.

use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{BrowserSettings, Look, Session};
use teachreplay_engine::model::Condition;
use teachreplay_engine::replay::{LoginSigns, NoHooks, Stop, outline, resolve_url};
use teachreplay_engine::{Computer, Trouble, Values};
use url::Url;

use super::{ReadyApp, unique};
use crate::run::evidence::said_at;
use crate::suite::{Login, UNIQUE};

/// Somebody who logs in.
pub(super) struct User<'a> {
    /// `None` for the login of `[app]`.
    pub session: Option<String>,
    pub login: &'a Login,
    pub values: Values,
    /// For each step.
    pub timeout: Duration,
}

/// A login that has worked.
pub(super) struct LoggedIn {
    /// Its cookies and storage.
    pub session: Session,
    pub test: LoginTest,
}

/// How it is known that a login has ended.
pub(super) enum LoginTest {
    /// The page at `url` no longer shows these signs.
    Page { url: String, signs: LoginSigns },
    /// No page is known to look different without the login. So a case is taken to have ended it if it leaves the
    /// browser without one of these cookies for `url`.
    Cookies { url: String, cookies: Vec<String> },
}

impl User<'_> {
    /// Replays the login in an empty browser.
    pub fn log_in(&self, computer: &mut Computer, app: &ReadyApp) -> Result<(), Trouble> {
        let login = match &self.session {
            Some(name) => format!("the login of the session `{name}`"),
            None => "the login".into(),
        };
        let values = self.all_values()?;
        computer.page.reset(&self.browser(app), None)?;
        let replayer = app.replayer(&self.login.skill, &values, self.timeout);
        let ending = match &app.login_witness {
            Some(witness) => witness.replay(replayer, &self.login.skill, computer),
            None => replayer.replay(computer, &mut NoHooks).outcome.ending,
        };
        match ending {
            Ok(()) if self.is_still_asked_for_password(computer)? => Err(Trouble::Failed(format!(
                "{login} failed: the page still asks for a password\nits [success] has only a `url`, which holds there too"
            ))),
            Ok(()) => Ok(()),
            Err(Stop::Trouble(trouble)) => Err(trouble),
            Err(Stop::Failed(failure)) => {
                let place = failure.place.as_ref().map(|place| format!("\nat {place}")).unwrap_or_default();
                let said = said_at(&failure, &self.login.skill, computer.page.as_mut());
                let said: String = said.iter().map(|(said, _)| format!("\nthe page: {said}")).collect();
                Err(Trouble::Failed(format!(
                    "{login} failed: {}\n{}{said}{place}",
                    failure.headline(),
                    failure.message
                )))
            }
        }
    }

    /// A `[success]` such as `url = "/"` holds on the login's own page. Then that page has to show the failure.
    fn is_still_asked_for_password(&self, computer: &mut Computer) -> Result<bool, Trouble> {
        let skill = &self.login.skill;
        let Some(Condition { url: Some(url), .. }) = skill.success.as_deref() else { return Ok(false) };
        let is_only_url =
            skill.success.as_deref() == Some(&Condition { url: Some(url.clone()), ..Condition::default() });
        let held_at_first = skill
            .opening(&self.values)
            .steps
            .iter()
            .any(|step| step.action.subject(&self.values).contains(&url.render(&self.values)));
        let fills = skill.steps.iter().any(|step| matches!(step.action, Action::Fill(_)));
        if !is_only_url || !held_at_first || !fills {
            return Ok(false);
        }
        Ok(outline(computer.page.as_mut(), self.timeout)?.iter().any(|element| element.password))
    }

    /// A login may lead to another app, as single sign-on does. Only one with a guess in it is kept from that.
    fn browser(&self, app: &ReadyApp) -> BrowserSettings {
        let has_guess = app.login_witness.as_ref().is_some_and(|witness| witness.has_guess_in(&self.login.skill));
        BrowserSettings { is_fenced: app.browser.is_fenced && has_guess, ..app.browser.clone() }
    }

    fn all_values(&self) -> Result<Values, Trouble> {
        let mut values = self.values.clone();
        let completed = self.login.skill.complete(&mut values);
        completed.map_err(|error| {
            let help = error.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
            Trouble::Failed(format!("cannot log in: {}{help}", error.message))
        })?;
        values.insert(UNIQUE.into(), unique());
        Ok(values)
    }

    /// Logs in, and looks for a page that shows one thing with this login and another without.
    pub fn log_in_to_keep(&self, computer: &mut Computer, app: &ReadyApp) -> Result<LoggedIn, Trouble> {
        self.log_in(computer, app)?;
        let last_page = computer.page.look(&Look::default(), self.timeout)?.url;
        let pages = self.pages_to_try(&last_page, app);
        let cookie_url = pages.first().cloned().unwrap_or(last_page);
        // On a computer that cannot give them, only a red case leads to a new login.
        let cookies = computer.page.sessions().and_then(|it| it.cookies(&cookie_url)).unwrap_or_default();
        let session = save_session(computer)?;
        for url in pages {
            let Some(signs) = self.signs(computer, app, &url, Some(&session))? else { continue };
            // The page may have exchanged a token that works only once.
            let renewed = save_session(computer)?;
            if self.signs(computer, app, &url, None)?.as_ref() != Some(&signs) {
                return Ok(LoggedIn { session: renewed, test: LoginTest::Page { url, signs } });
            }
        }
        Ok(LoggedIn { session, test: LoginTest::Cookies { url: cookie_url, cookies } })
    }

    /// The page on which the login ended, and the app's own address. The likelier one to show the login comes first.
    fn pages_to_try(&self, last_page: &str, app: &ReadyApp) -> Vec<String> {
        let app_url = app.browser.app_url.as_deref();
        let mut pages: Vec<String> = app_url.and_then(page_of).into_iter().collect();
        let Some(last_page) = page_of(last_page).filter(|page| !pages.contains(page)) else { return pages };
        let steps = &self.login.skill.steps;
        let began_there = steps.iter().any(|step| {
            let Action::Goto(goto) = &step.action else { return false };
            let address = resolve_url(app_url, &goto.url.render_url(&self.values)).unwrap_or_default();
            page_of(&address).as_ref() == Some(&last_page)
        });
        let is_passive = steps.iter().all(|step| step.action.target().is_none() && !is_request(&step.action));
        let is_only_a_link =
            is_passive && steps.iter().filter(|step| matches!(step.action, Action::Goto(_))).count() == 1;
        match (began_there, is_only_a_link) {
            (false, _) => pages.insert(0, last_page),
            // It is likely to be the login form.
            (true, false) => pages.push(last_page),
            // Loading it would log in once more.
            (true, true) => {}
        }
        pages
    }

    /// What the page at `url` shows of the login, in a browser that starts from `session`.
    fn signs(
        &self,
        computer: &mut Computer,
        app: &ReadyApp,
        url: &str,
        session: Option<&Session>,
    ) -> Result<Option<LoginSigns>, Trouble> {
        computer.page.reset(&self.browser(app), session)?;
        app.replayer(&self.login.skill, &self.all_values()?, self.timeout).login_signs(computer, url)
    }

    /// Loads the page that shows the login, if there is one, and says whether the login has ended.
    pub fn is_logged_out(&self, computer: &mut Computer, app: &ReadyApp, kept: &mut LoggedIn) -> Result<bool, Trouble> {
        let LoginTest::Page { url, signs } = &kept.test else { return Ok(false) };
        if self.signs(computer, app, url, Some(&kept.session))?.as_ref() != Some(signs) {
            return Ok(true);
        }
        kept.session = save_session(computer)?;
        Ok(false)
    }
}

fn is_request(action: &Action) -> bool {
    matches!(action, Action::Request(_))
}

/// A web address without its query, which may hold a code that works only once.
fn page_of(address: &str) -> Option<String> {
    let mut url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "file"))?;
    url.set_query(None);
    Some(url.into())
}

/// What later cases start from. A page that keeps no sessions has nothing to give.
pub(super) fn save_session(computer: &mut Computer) -> Result<Session, Trouble> {
    computer.page.sessions().map_or(Ok(Session::default()), |sessions| sessions.save())
}
