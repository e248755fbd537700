//! The tabs of the mock's browser.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Direction, OpenTab, Session, TabChange, Tabs};

use crate::Shared;
use crate::world::{Tab, World};

pub(crate) const BLANK: &str = "about:blank";

impl Tabs for Shared {
    fn list(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        let world = self.world();
        let describe = |tab: &Tab| OpenTab { url: tab.url.clone(), title: tab.title.clone() };
        Ok(world.other_tabs.iter().chain([&world.tab]).map(describe).collect())
    }

    fn change(&mut self, change: TabChange) -> Result<(), Trouble> {
        self.world().change_tab(change)
    }

    fn go(&mut self, direction: Direction, _: Duration) -> Result<Result<u16, String>, Trouble> {
        Ok(self.world().move_in_history(direction).ok_or_else(|| Direction::NO_SUCH_PAGE.into()))
    }

    fn clipboard(&mut self) -> Result<String, Trouble> {
        Ok(self.world().clipboard.clone())
    }
}

impl World {
    /// Leaves one session with one empty tab, and an empty clipboard.
    pub fn reset_browser(&mut self, login: Option<&Session>) {
        self.tab = self.first_tab(login);
        self.session = None;
        self.waiting.clear();
        self.other_tabs.clear();
        self.clipboard.clear();
    }

    /// Shows that page of the history, if there is one, and gives its status.
    fn move_in_history(&mut self, direction: Direction) -> Option<u16> {
        let index = match direction {
            Direction::Back => self.tab.history_index.checked_sub(1)?,
            Direction::Forward => self.tab.history_index + 1,
            Direction::Reload => self.tab.history_index,
        };
        let url = self.tab.history.get(index)?.clone();
        self.tab.history_index = index;
        Some(self.show(&url))
    }

    fn change_tab(&mut self, change: TabChange) -> Result<(), Trouble> {
        if self.recorder.is_some() {
            return Err(Trouble::Failed("the mock cannot record a change of tab".into()));
        }
        self.tab.awaited.clear();
        self.tab.glimpses.clear();
        match change {
            TabChange::New => self.open_tab(),
            TabChange::To(at) if at < self.other_tabs.len() => {
                let next = self.other_tabs.remove(at);
                let left = self.make_current(next);
                self.other_tabs.push(left);
            }
            // It is current already.
            TabChange::To(_) => {}
            TabChange::Close => {
                let next = self.other_tabs.pop().ok_or_else(|| Trouble::Failed("the last tab stays open".into()))?;
                self.make_current(next);
            }
        }
        Ok(())
    }

    /// Makes a new, empty tab the current page.
    pub fn open_tab(&mut self) {
        self.tabs_opened += 1;
        let new = Tab { number: self.tabs_opened, url: BLANK.into(), remembered: self.values(), ..Tab::default() };
        let left = self.make_current(new);
        self.other_tabs.push(left);
    }

    /// Gives the tab that was current. What belongs to the running step goes over to `next`.
    fn make_current(&mut self, mut next: Tab) -> Tab {
        next.answers = std::mem::take(&mut self.tab.answers);
        next.effects = std::mem::take(&mut self.tab.effects);
        next.watched = std::mem::take(&mut self.tab.watched);
        next.awaited = std::mem::take(&mut self.tab.awaited);
        next.glimpses = std::mem::take(&mut self.tab.glimpses);
        std::mem::replace(&mut self.tab, next)
    }

    /// Does `work` as if tab `number` were current. If that has been closed, only the machine can still change.
    pub fn in_other_tab(&mut self, number: usize, work: impl FnOnce(&mut Self)) {
        let at = self.other_tabs.iter().position(|tab| tab.number == number);
        let other = at.map(|at| std::mem::take(&mut self.other_tabs[at])).unwrap_or_default();
        let current = std::mem::replace(&mut self.tab, other);
        work(self);
        let other = std::mem::replace(&mut self.tab, current);
        if let Some(at) = at {
            self.other_tabs[at] = other;
        }
    }
}
