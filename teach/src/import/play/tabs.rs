//! Follows a recording from tab to tab. A replay goes to a popup by itself, and needs a `tab` step to go elsewhere.

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::OpenTab;
use url::Url;

use super::step::Step;
use super::{NotPlayed, Player};
use crate::import::translation::FIRST_TAB;
use crate::trajectory::RecordedTab;

/// What the recording calls each open tab, in the order of [`teachreplay_engine::Page::tabs`]: the last is the current
/// one. A popup has no name until a step is done in it.
pub(super) struct TabNames(Vec<Option<String>>);

impl Default for TabNames {
    fn default() -> Self {
        Self(vec![Some(FIRST_TAB.into())])
    }
}

impl TabNames {
    fn place_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|own| own.as_deref() == Some(name))
    }

    fn is_current(&self, name: &str) -> bool {
        self.place_of(name) == Some(self.0.len() - 1)
    }

    /// Takes in the popups that have opened, or have closed themselves.
    fn follow(&mut self, open: &[OpenTab]) {
        self.0.resize(open.len().max(1), None);
    }

    /// The place of the tab that a new name stands for: the one with that address, since Chrome's Recorder names a tab
    /// so, or else the newest popup.
    fn place_for_new(&self, name: &str, open: &[OpenTab]) -> Option<usize> {
        let by_address = open.iter().rposition(|tab| path_of(name).is_some() && path_of(&tab.url) == path_of(name));
        by_address
            .filter(|place| self.0[*place].as_deref() != Some(FIRST_TAB))
            .or(self.0.iter().rposition(Option::is_none))
    }
}

impl Player<'_> {
    /// Makes the tab of this name the current page. Says whether there is such a tab: Chrome's Recorder names a frame
    /// of another site in the same way.
    pub(super) fn enter_tab(&mut self, name: &str) -> Result<bool, NotPlayed> {
        if self.app.is_none() {
            return self.enter_tab_unseen(name);
        }
        let mut open = self.open_tabs()?;
        if self.tabs.place_of(name).is_none()
            && let Some(app) = &mut self.app
        {
            app.let_settle()?;
            open = self.open_tabs()?;
        }
        let Some(place) = self.tabs.place_of(name).or_else(|| self.tabs.place_for_new(name, &open)) else {
            return Ok(false);
        };
        self.tabs.0[place] = Some(name.into());
        if !self.tabs.is_current(name) {
            let wanted = describe(place, &open).ok_or("its tab has the address and the title of another")?;
            self.record(Step::tab(wanted))?;
            let entered = self.tabs.0.remove(place);
            self.tabs.0.push(entered);
        }
        Ok(true)
    }

    /// With no app to look at, a new name is taken for a popup.
    fn enter_tab_unseen(&mut self, name: &str) -> Result<bool, NotPlayed> {
        if self.tabs.is_current(name) {
            return Ok(true);
        }
        let earlier_place = self.tabs.place_of(name);
        self.tabs.0.push(Some(name.into()));
        let Some(place) = earlier_place else { return Ok(true) };
        self.tabs.0.remove(place);
        Err("it goes back to an earlier tab; give --url to find that tab's address".into())
    }

    /// Opens an empty tab, which the recording calls `name`.
    pub(super) fn open_tab(&mut self, name: &str) -> Result<(), NotPlayed> {
        self.record(Step::tab(RecordedTab::New))?;
        self.tabs.0.push(Some(name.into()));
        Ok(())
    }

    /// Closes the current tab. The last one stays, as it is closed after each case.
    pub(super) fn close_tab(&mut self) -> Result<(), NotPlayed> {
        if self.tabs.0.len() == 1 {
            return Err(NotPlayed::Needless("tabs are closed after each case"));
        }
        self.tabs.0.pop();
        self.record(Step::tab(RecordedTab::Close))
    }

    fn open_tabs(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        let Some(app) = &mut self.app else { return Ok(Vec::new()) };
        let open = app.tabs()?;
        self.tabs.follow(&open);
        Ok(open)
    }
}

fn path_of(url: &str) -> Option<String> {
    Url::parse(url).ok().map(|url| url.path().into())
}

/// What tells the tab at `place` from the others: its path, or else its title.
fn describe(place: usize, open: &[OpenTab]) -> Option<RecordedTab> {
    let own = open.get(place)?;
    let path = path_of(&own.url)?;
    if open.iter().filter(|tab| tab.url.contains(&path)).count() == 1 {
        return Some(RecordedTab::Url(path));
    }
    let is_its_own_title = open.iter().filter(|tab| tab.title.contains(&own.title)).count() == 1;
    is_its_own_title.then(|| RecordedTab::Title(own.title.clone()))
}
