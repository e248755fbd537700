//! Lists the open tabs, and makes another one the current page.

use std::collections::HashMap;
use std::time::Instant;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{OpenTab, TabChange};

use super::agent::calls;
use super::driver::FrameId;
use super::running::{BROWSER_TIMEOUT, Browser};
use super::state::Action;

impl Browser {
    pub(super) fn open_tabs(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        self.catch_up()?;
        self.close_last_case()?;
        let mut titles = HashMap::new();
        for tab in self.state.tabs.clone() {
            let title = self.call_agent(&tab, calls::GetTitle {}, BROWSER_TIMEOUT)?;
            titles.insert(tab, title.unwrap_or_default());
        }
        // Tabs may have come and gone meanwhile, and the places in this list must be those that `change_tab` finds.
        let mut open = Vec::new();
        for id in &self.state.tabs {
            let url = self.state.frames.get(id).map(|main| main.url.as_str()).filter(|url| !url.is_empty());
            let tab =
                OpenTab { url: url.unwrap_or("about:blank").into(), title: titles.remove(id).unwrap_or_default() };
            open.push(tab);
        }
        Ok(open)
    }

    pub(super) fn change_tab(&mut self, change: TabChange) -> Result<(), Trouble> {
        self.collect_snapshots();
        self.state.case.has_acted = true;
        self.state.action = Action { began: Some(Instant::now()), navigated: true, ..Action::default() };
        match change {
            TabChange::To(place) if place < self.state.tabs.len() => {
                let tab = self.state.tabs.remove(place);
                self.state.tabs.push(tab);
            }
            TabChange::To(_) => return Err(Trouble::Failed("that tab is no longer open".into())),
            TabChange::New => {
                self.close_last_case()?;
                self.open_tab()?;
                // It is no popup, and stays open even if its first address is a download.
                self.state.step.popups.clear();
            }
            TabChange::Close => self.close_tab(&self.tab()?)?,
        }
        let current = self.tab()?;
        self.driver.activate_tab(&current);
        self.state.may_have_changed = true;
        Ok(())
    }

    fn close_tab(&mut self, tab: &FrameId) -> Result<(), Trouble> {
        self.driver.close_tab(tab);
        if !self.wait_until(BROWSER_TIMEOUT, |browser| !browser.state.tabs.contains(tab))? {
            return Err(Trouble::Lost("the browser did not close the tab".into()));
        }
        Ok(())
    }
}
