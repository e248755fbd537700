//! What was seen of one replay: its pages, its requests, and what exploring has brought into view.

use std::collections::BTreeMap;
use std::sync::Arc;

use teachreplay_engine::computer::{Element, PageRequest};
use teachreplay_engine::surveyed::SurveyedPage;

use crate::facts::page::TrialPage;
use crate::facts::writes::Resettable;

/// What a [`crate::Watch`] has seen.
#[derive(Clone, Debug, Default)]
pub struct Watched {
    /// By the position of a step, the page just before it acted.
    pub(crate) before: BTreeMap<usize, Arc<TrialPage>>,
    pub(crate) end: Arc<TrialPage>,
    /// By the position of a step, the requests from its beginning to that of the next.
    pub(crate) requests: BTreeMap<usize, Vec<PageRequest>>,
    /// Whether the page tells of its requests, and can hold them back.
    pub(crate) knows_requests: bool,
    /// Set where a write may reach an app that is not reset.
    pub(crate) resettable: Option<Resettable>,
    /// The position of the first step that may not do what it was taught to.
    pub(crate) first_change: Option<usize>,
    pub(crate) explored: Exploring,
    pub(crate) findings: Vec<Finding>,
}

/// How far a page is explored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exploring {
    #[default]
    No,
    /// As `UntilLikely`, unless the page shows a likely element as it is.
    IfNeeded,
    UntilLikely,
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Hover,
    Click,
    RightClick,
}

/// A gesture on an element of a page.
#[derive(Clone, Debug)]
pub(crate) struct Opener {
    pub gesture: Gesture,
    pub page: Arc<TrialPage>,
    pub place: usize,
}

/// What some gestures have brought into view.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// In order. A page that was loaded by its address has none.
    pub way: Vec<Opener>,
    pub page: Arc<TrialPage>,
    /// The places of the controls that the last gesture has shown.
    pub revealed: Vec<usize>,
}

impl Watched {
    /// For a run that was not watched: from the page's elements after each step that ran.
    pub fn from_outlines(outlines: &[Vec<Element>]) -> Self {
        let pages: Vec<Arc<TrialPage>> =
            outlines.iter().map(|page| Arc::new(TrialPage::new(SurveyedPage::of_outline(page)))).collect();
        let end = pages.last().cloned().unwrap_or_default();
        Self { before: (1..).zip(pages).collect(), end, explored: Exploring::Everything, ..Self::default() }
    }

    /// Whether the run may have changed the machine through the browser.
    pub fn may_have_written(&self) -> bool {
        !self.knows_requests || self.requests.values().flatten().any(PageRequest::may_write)
    }

    /// The page just before the step at `at` acted, if it came that far.
    pub(crate) fn before(&self, at: usize) -> Option<&TrialPage> {
        self.before.get(&at).map(Arc::as_ref)
    }

    pub(crate) fn requests_of(&self, at: usize) -> &[PageRequest] {
        self.requests.get(&at).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn is_lasting(&self, request: &PageRequest) -> bool {
        self.resettable.as_ref().is_some_and(|resettable| resettable.is_lasting(request))
    }

    /// The first request that a guess was kept from making because it deletes.
    pub(crate) fn held_back(&self) -> Option<&PageRequest> {
        self.requests.values().flatten().find(|request| request.held_back && !self.is_lasting(request))
    }

    /// The writes that no reset takes back, sent or held back, each with the position of its step.
    pub(crate) fn lasting_writes(&self) -> impl Iterator<Item = (usize, &PageRequest)> {
        let all = self.requests.iter().flat_map(|(at, requests)| requests.iter().map(|request| (*at, request)));
        all.filter(|(_, request)| self.is_lasting(request))
    }

    pub(crate) fn all_pages(&self) -> Vec<&TrialPage> {
        let found = self.findings.iter().map(|finding| &finding.page);
        self.before.values().chain([&self.end]).chain(found).map(Arc::as_ref).collect()
    }
}
