//! Tells what the teacher does with the browser's own controls from what the page does by itself.

use std::collections::{HashMap, HashSet};

use teachreplay_engine::computer::OpenTab;
use teachreplay_engine::computer::recording::{Browsing, SeenPage, TeachEvent};

use crate::browser::driver::{Event, FrameId, NavigationKind};
use crate::browser::state::State;

#[derive(Default)]
pub(super) struct Tabs {
    /// The tabs that a replay of the steps so far would have open. The last is its current page.
    in_replay: Vec<FrameId>,
    navigations: HashMap<FrameId, OpenNavigation>,
    /// The tabs whose script has just gone through the history, or closed its tab.
    leaving_by_script: HashSet<FrameId>,
    /// For each tab, the addresses that it has gone back from, the latest last.
    ahead: HashMap<FrameId, Vec<String>>,
    /// The tabs that the teacher has closed, and a replay leaves open.
    closed: HashMap<FrameId, OpenTab>,
}

/// A navigation that has no document yet.
#[derive(Default)]
struct OpenNavigation {
    /// The address that it began with, before any redirect.
    url: Option<String>,
    kind: NavigationKind,
    /// Whether the page asked for it. If not, the teacher did.
    by_page: bool,
}

/// The tab that a frame is in.
pub(super) fn tab_of(frame: &FrameId, state: &State) -> FrameId {
    match state.parent_of(frame) {
        Some(parent) => tab_of(&parent, state),
        None => frame.clone(),
    }
}

fn open_tab(id: &FrameId, state: &State, pages: &HashMap<FrameId, SeenPage>) -> OpenTab {
    OpenTab {
        url: state.frames.get(id).map(|frame| frame.url.clone()).unwrap_or_default(),
        title: pages.get(id).map(|page| page.title.clone()).unwrap_or_default(),
    }
}

impl Tabs {
    pub fn beginning_in(tab: FrameId) -> Self {
        Self { in_replay: vec![tab], ..Self::default() }
    }

    pub fn on_leaving_by_script(&mut self, frame: &FrameId, state: &State) {
        // The browser may have told of the navigation before the page's own word of it has arrived.
        match self.navigations.get_mut(frame).filter(|navigation| navigation.kind == NavigationKind::History) {
            Some(navigation) => navigation.by_page = true,
            None => {
                self.leaving_by_script.insert(tab_of(frame, state));
            }
        }
    }

    /// Takes in an event, with the state as it was before that. Gives what it shows the teacher to have done.
    pub fn on_event(&mut self, event: &Event, state: &State, pages: &HashMap<FrameId, SeenPage>) -> Vec<TeachEvent> {
        match event {
            Event::NavigationRequested { frame, .. } => {
                self.navigations.entry(frame.clone()).or_default().by_page = true
            }
            Event::NavigationStarted { frame, url, kind } => {
                let navigation = self.navigations.entry(frame.clone()).or_default();
                navigation.url = Some(url.clone());
                navigation.kind = *kind;
                if *kind == NavigationKind::History {
                    navigation.by_page = self.leaving_by_script.remove(&tab_of(frame, state));
                }
            }
            Event::Committed(commit) => return self.on_arrival(&commit.frame, state, pages),
            Event::NavigatedWithinDocument { frame, url } => {
                // A page may rewrite its address while the teacher's navigation is still on its way.
                let started = self.navigations.get(frame).and_then(|navigation| navigation.url.as_ref());
                if started.is_none_or(|started| started == url) {
                    return self.on_arrival(frame, state, pages);
                }
            }
            Event::DownloadOffered { frame, .. } => {
                self.navigations.remove(frame);
                // A tab that opens for nothing but a download closes by itself.
                if state.frames.get(frame).is_some_and(|frame| frame.blank) {
                    self.in_replay.retain(|tab| tab != frame);
                }
            }
            Event::TabOpened { tab } if state.action.popup_announced.is_some() && state.case.has_acted => {
                self.in_replay.push(tab.clone());
                return vec![TeachEvent::LedAway];
            }
            Event::TabClosed { tab } => {
                self.closed.insert(tab.clone(), open_tab(tab, state, pages));
                return self.on_tab_closed(tab);
            }
            _ => {}
        }
        Vec::new()
    }

    /// What a closing page last said may be lost, so it is not always known whether its script closed it. Then the
    /// next gesture names its own tab, which is right either way.
    fn on_tab_closed(&mut self, tab: &FrameId) -> Vec<TeachEvent> {
        if !self.leaving_by_script.remove(tab) {
            return Vec::new();
        }
        self.in_replay.retain(|open| open != tab);
        vec![TeachEvent::LedAway]
    }

    /// A frame has come to a new address.
    fn on_arrival(&mut self, id: &FrameId, state: &State, pages: &HashMap<FrameId, SeenPage>) -> Vec<TeachEvent> {
        let navigation = self.navigations.remove(id).unwrap_or_default();
        let Some(frame) = state.frames.get(id) else { return Vec::new() };
        // A frame's address, and a popup's first, are always the page's choice.
        let has_address_bar = frame.parent.is_none() && !frame.blank;
        let is_teachers = !navigation.by_page && (has_address_bar || navigation.kind == NavigationKind::History);
        let Some(url) = navigation.url else { return Vec::new() };
        let ahead = self.ahead.entry(id.clone()).or_default();
        let done = match navigation.kind {
            NavigationKind::History if ahead.last() == Some(&url) => {
                ahead.pop();
                TeachEvent::Browsed(Browsing::Forward)
            }
            NavigationKind::History => {
                ahead.push(frame.url.clone());
                TeachEvent::Browsed(Browsing::Back)
            }
            NavigationKind::Reload => TeachEvent::Browsed(Browsing::Reload),
            NavigationKind::Address if url.starts_with("http") || url.starts_with("file") => {
                ahead.clear();
                TeachEvent::Went(url)
            }
            NavigationKind::Address => return Vec::new(),
        };
        if !is_teachers {
            return if navigation.by_page && has_address_bar { vec![TeachEvent::LedAway] } else { Vec::new() };
        }
        let mut events = self.enter(&tab_of(id, state), state, pages);
        events.push(done);
        events
    }

    /// The teacher works in this tab. Gives what a replay has to do to get there.
    pub fn enter(&mut self, tab: &FrameId, state: &State, pages: &HashMap<FrameId, SeenPage>) -> Vec<TeachEvent> {
        let mut done = Vec::new();
        let open_tab = |id: &FrameId| open_tab(id, state, pages);
        if self.in_replay.last() != Some(tab) {
            let was_open = self.in_replay.contains(tab);
            self.in_replay.retain(|open| open != tab);
            let others = self
                .in_replay
                .iter()
                .map(|other| self.closed.get(other).cloned().unwrap_or_else(|| open_tab(other)))
                .collect();
            // A page that is there without the teacher having gone to it was opened by another page.
            let has_page = open_tab(tab).url.starts_with("http");
            done.push(if was_open || has_page {
                Browsing::ToTab { tab: open_tab(tab), others }
            } else {
                Browsing::NewTab
            });
            self.in_replay.push(tab.clone());
        }
        done.into_iter().map(TeachEvent::Browsed).collect()
    }
}
