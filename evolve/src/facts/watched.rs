//! What was seen of one replay: its pages, its requests, and what exploring has brought into view.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use teachreplay_engine::computer::{Element, PageRequest};
use teachreplay_engine::surveyed::SurveyedPage;

use crate::facts::page::TrialPage;
use crate::facts::sent::{Hold, Typed, Write};
use crate::facts::writes::Resettable;

/// What a [`crate::Watch`] has seen.
#[derive(Clone, Debug, Default)]
pub struct Watched {
    /// By the position of a step, the page just before it acted.
    pub(crate) before: BTreeMap<usize, Arc<TrialPage>>,
    /// Likewise, the element that it acted on.
    pub(crate) acted_on: BTreeMap<usize, Element>,
    pub(crate) end: Arc<TrialPage>,
    /// By the position of a step, the requests from its beginning to that of the next.
    pub(crate) requests: BTreeMap<usize, Vec<PageRequest>>,
    pub(crate) typed: Vec<Typed>,
    pub(crate) writes: Vec<Write>,
    /// Whether the machine has changed where no write was sent.
    pub(crate) has_written_by_reading: bool,
    /// Whether the page tells of its requests, and can hold them back.
    pub(crate) knows_requests: bool,
    /// Set where a write may reach an app that is not reset.
    pub(crate) resettable: Option<Resettable>,
    /// Whether nothing but the values in a write can show a guess to be right.
    pub(crate) goes_by_values_alone: bool,
    /// The position of the first step that may not do what it was taught to.
    pub(crate) first_change: Option<usize>,
    pub(crate) explored: Explored,
}

/// What has come of exploring the last page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Explored {
    pub how: Exploring,
    /// Whether the page was worked at all, or found to need none of that.
    pub has_begun: bool,
    /// Whether it has tried all that it meant to, within its time.
    pub is_complete: bool,
    /// Whether another look would go on where this one has ended.
    pub has_more: bool,
    /// Whether it has ended because a gesture threw away what the skill typed.
    pub has_lost_the_form: bool,
    /// The ways that are through, in this trial or an earlier one.
    pub done: HashSet<u64>,
    pub findings: Vec<Finding>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    /// In order. A page that was loaded by its address has none.
    pub way: Vec<Opener>,
    pub page: Arc<TrialPage>,
    /// The places of the controls that the last gesture has shown or enabled.
    pub revealed: Vec<usize>,
    /// Whether that would have sent a write.
    pub would_write: bool,
    /// How much of what was typed the write of the last gesture would have carried, from 0 to 1.
    pub share_sent: f64,
    /// The routes of the writes that would have carried some of that.
    pub routes: BTreeSet<String>,
}

impl Explored {
    /// Of a page that has nothing to open.
    pub fn whole() -> Self {
        Self { how: Exploring::Everything, has_begun: true, is_complete: true, ..Self::default() }
    }
}

impl Watched {
    /// For a run that was not watched: from the page's elements after each step that ran.
    pub fn from_outlines(outlines: &[Vec<Element>]) -> Self {
        let pages: Vec<Arc<TrialPage>> =
            outlines.iter().map(|page| Arc::new(TrialPage::new(SurveyedPage::of_outline(page)))).collect();
        let end = pages.last().cloned().unwrap_or_default();
        Self { before: (1..).zip(pages).collect(), end, explored: Explored::whole(), ..Self::default() }
    }

    /// Frees the memory of a case that no guess will be made for.
    pub(crate) fn forget_pages(&mut self) {
        *self = Self { knows_requests: self.knows_requests, ..Self::default() };
    }

    /// The routes on which the controls that exploring has pressed would have sent what was typed, if they differ.
    pub(crate) fn rival_routes(&self) -> Option<BTreeSet<&str>> {
        let senders = self.explored.findings.iter().filter(|finding| !finding.routes.is_empty());
        let first = senders.clone().next()?;
        let have_rivals = senders.clone().any(|other| other.routes != first.routes);
        have_rivals.then(|| senders.flat_map(|finding| &finding.routes).map(String::as_str).collect())
    }

    /// Whether the run may have changed the machine through the browser.
    pub fn may_have_written(&self) -> bool {
        !self.knows_requests || self.has_written_by_reading || self.sent_writes().next().is_some()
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

    /// Whether what is written at this address is taken back before the next trial.
    pub(crate) fn is_reset(&self, url: &str) -> bool {
        self.resettable.as_ref().is_none_or(|resettable| resettable.resets(url))
    }

    /// The request of a link on an app that is not reset, unless the case has shown the page that it leads to.
    pub(crate) fn unknown_load(&self, page: &TrialPage, place: usize) -> Option<PageRequest> {
        let document = |url: &str| url.split('#').next().unwrap_or_default().to_owned();
        let address = document(page.traits(place).address.as_deref().filter(|_| page.role(place) == "link")?);
        let was_shown = self.before.values().chain([&self.end]).any(|shown| document(&shown.url) == address);
        (page.navigates(place) && !was_shown && !self.is_reset(&address)).then(|| PageRequest::new("GET", &address))
    }

    /// Whether the writes of the step at `at` follow a guess. On an app that is not reset, a stricter rule has them.
    pub(crate) fn has_to_prove(&self, at: usize) -> bool {
        self.first_change.is_some_and(|first| first <= at) && self.before(at).is_some_and(|it| self.is_reset(&it.url))
    }

    /// The first write that a guess was kept from making because it deletes.
    pub(crate) fn held_delete(&self) -> Option<&Write> {
        self.writes.iter().find(|write| write.hold == Some(Hold::Deletes))
    }

    /// The place on `page` of the element that the step at `at` acted on.
    pub(crate) fn place_acted_on(&self, at: usize, page: &TrialPage) -> Option<usize> {
        page.place_of(self.acted_on.get(&at)?.handle).filter(|&place| page.is_shown(place))
    }

    /// Whether a control stands on a page with another address too, as those of the app's frame do.
    pub(crate) fn is_on_other_pages(&self, page: &TrialPage, place: usize) -> bool {
        let has_it = |other: &TrialPage| other.count_of(page.role(place), page.label(place)) > 0;
        self.before.values().any(|other| other.url != page.url && !page.label(place).is_empty() && has_it(other))
    }

    /// The writes that no reset takes back, sent or held back, each with the position of its step.
    pub(crate) fn lasting_writes(&self) -> impl Iterator<Item = (usize, &PageRequest)> {
        let all = self.requests.iter().flat_map(|(at, requests)| requests.iter().map(|request| (*at, request)));
        let is_held_load = |request: &PageRequest| {
            request.held_back
                && self.writes.iter().any(|it| it.hold == Some(Hold::Lasting) && it.request.url == request.url)
        };
        all.filter(move |(_, request)| self.is_lasting(request) || is_held_load(request))
    }

    pub(crate) fn all_pages(&self) -> Vec<&TrialPage> {
        let found = self.explored.findings.iter().map(|finding| &finding.page);
        self.before.values().chain([&self.end]).chain(found).map(Arc::as_ref).collect()
    }
}
