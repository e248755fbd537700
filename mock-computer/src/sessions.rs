//! The sessions of the mock's browser. Each has tabs of its own. In place of cookies, it keeps what its login filled in.

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Session, Sessions};

use crate::Shared;
use crate::tabs::BLANK;
use crate::world::{Tab, World};

/// A session as it was left.
pub(crate) struct Waiting {
    name: Option<String>,
    tab: Tab,
    other_tabs: Vec<Tab>,
}

impl Sessions for Shared {
    fn save(&mut self) -> Result<Session, Trouble> {
        Ok(Session(serde_json::json!(self.world().values())))
    }

    fn change(&mut self, name: Option<&str>, login: Option<&Session>) -> Result<(), Trouble> {
        self.world().change_session(name, login);
        Ok(())
    }

    fn cookies(&mut self, _: &str) -> Result<Vec<String>, Trouble> {
        Ok(Vec::new())
    }

    fn set_cookies(&mut self, _: &str, _: &[String]) -> Result<(), Trouble> {
        Ok(())
    }

    fn ignore_interrupt(&mut self, _: bool) {}
}

impl World {
    /// An empty tab, which starts from a login.
    pub fn first_tab(&mut self, login: Option<&Session>) -> Tab {
        self.tabs_opened += 1;
        let remembered = login.and_then(|login| serde_json::from_value(login.0.clone()).ok()).unwrap_or_default();
        Tab { number: self.tabs_opened, url: BLANK.into(), remembered, ..Tab::default() }
    }

    pub fn change_session(&mut self, name: Option<&str>, login: Option<&Session>) {
        if self.session.as_deref() == name {
            return;
        }
        let at = self.waiting.iter().position(|waiting| waiting.name.as_deref() == name).unwrap_or_else(|| {
            let tab = self.first_tab(login);
            self.waiting.push(Waiting { name: name.map(Into::into), tab, other_tabs: Vec::new() });
            self.waiting.len() - 1
        });
        self.swap_session(at);
        self.tab.awaited.clear();
        self.tab.glimpses.clear();
    }

    /// The place of the waiting session that has the tab `number`.
    pub fn waiting_with_tab(&self, number: usize) -> Option<usize> {
        let has_it =
            |waiting: &Waiting| waiting.other_tabs.iter().chain([&waiting.tab]).any(|tab| tab.number == number);
        self.waiting.iter().position(has_it)
    }

    /// Makes the session that waits at `at` the current one, and has the current one wait there.
    pub fn swap_session(&mut self, at: usize) {
        let waiting = &mut self.waiting[at];
        std::mem::swap(&mut self.session, &mut waiting.name);
        std::mem::swap(&mut self.tab, &mut waiting.tab);
        std::mem::swap(&mut self.other_tabs, &mut waiting.other_tabs);
    }
}
