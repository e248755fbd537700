//! Keeps a case's drift in force. Every look also searches for the drifts' targets, and a view is passed on only if
//! it shows none of them unchanged: so no step ever meets an element that a re-render has restored.

use std::time::Duration;

use super::find::look_at;
use crate::computer::{Element, Look, View};
use crate::drift::Change;
use crate::matching::Wanted;
use crate::terms::{Drift, Target};
use crate::{Page, Trouble, Values};

/// How often a page may undo a drift between two looks before injecting is given up.
const MAX_ROUNDS: usize = 100;

pub(super) struct Injector<'a> {
    drifts: &'a [Drift],
    pub progress: Progress,
}

/// What has become of each drift so far.
#[derive(Clone)]
pub(crate) struct Progress {
    applied: Vec<bool>,
    /// Once a drift has met its exact target, a decorated look-alike is not that target.
    met_exactly: Vec<bool>,
    /// The address of the page on which each was last applied.
    applied_on: Vec<String>,
}

impl<'a> Injector<'a> {
    pub fn new(drifts: &'a [Drift]) -> Self {
        let count = drifts.len();
        let (applied, met_exactly) = (vec![false; count], vec![false; count]);
        Self { drifts, progress: Progress { applied, met_exactly, applied_on: vec![String::new(); count] } }
    }

    /// Whether a drift has removed or renamed this very target on the page at `url`.
    pub fn has_taken_away(&self, target: &Target, url: &str) -> bool {
        self.drifts.iter().zip(&self.progress.applied_on).any(|(drift, applied_on)| {
            let takes_away = matches!(drift.change, Change::Remove | Change::Rename(_));
            takes_away && applied_on == url && drift.target.to_string() == target.to_string()
        })
    }

    /// Whether a drift has made an element unfit to be worked.
    pub fn has_harmed(&self, element: &Element) -> bool {
        let mut changes = element.drifts.iter().filter_map(|&number| Some(&self.drifts.get(number)?.change));
        changes.any(|change| matches!(change, Change::Disable | Change::Cover | Change::Duplicate | Change::Deaden))
    }

    pub fn look(
        &mut self,
        page: &mut dyn Page,
        question: &Look,
        values: &Values,
        time: Duration,
    ) -> Result<View, Trouble> {
        if self.drifts.is_empty() {
            return look_at(page, question, time);
        }
        let wanted: Vec<Vec<Wanted>> =
            self.drifts.iter().map(|drift| drift.targets().map(|it| Wanted::of(it, values)).collect()).collect();
        let mut wider = question.clone();
        wider.queries.extend(wanted.iter().flatten().map(Wanted::query));
        for _ in 0..MAX_ROUNDS {
            let mut view = look_at(page, &wider, time)?;
            if view.activity.loading {
                return Ok(view);
            }
            let mut found = view.found.split_off(question.queries.len()).into_iter();
            let mut injected = false;
            for (number, wanted) in wanted.iter().enumerate() {
                let found: Vec<_> = found.by_ref().take(wanted.len()).collect();
                if self.apply(page, number, wanted, &found, values)? {
                    injected = true;
                    self.progress.applied_on[number].clone_from(&view.url);
                }
            }
            if !injected {
                return Ok(view);
            }
        }
        Err(Trouble::Failed("the page re-renders faster than drift can be injected into it".into()))
    }

    fn apply(
        &mut self,
        page: &mut dyn Page,
        number: usize,
        wanted: &[Wanted],
        found: &[Vec<Vec<Element>>],
        values: &Values,
    ) -> Result<bool, Trouble> {
        let drift = &self.drifts[number];
        let matches = wanted[0].matches(&found[0]);
        let changed = |element: &Element| element.drifts.contains(&number);
        // With `nth`, changing the element makes its neighbour the one that is counted.
        let counted = drift.target.chain().any(|target| target.nth.is_some());
        let hides = matches!(drift.change, Change::Remove | Change::Rename(_) | Change::Decorate | Change::Delay(_));
        if (matches.drift.is_some() && self.progress.met_exactly[number])
            || (counted && hides && self.progress.applied[number])
        {
            return Ok(false);
        }
        let other = || wanted.get(1)?.matches(&found[1]).only().map(|other| other.handle);
        let Some(change) = drift.change.convert(|to| to.render(values), |_| other()) else { return Ok(false) };
        let fresh: Vec<_> = matches.elements.iter().filter(|element| !changed(element)).collect();
        for element in &fresh {
            page.drifting()?.inject(number, element.handle, &change)?;
            self.progress.applied[number] = true;
            self.progress.met_exactly[number] |= matches.drift.is_none();
        }
        Ok(!fresh.is_empty())
    }

    /// The error for the first drift that never took place.
    pub fn unapplied(&self, values: &Values) -> Option<String> {
        let (drift, _) = self.drifts.iter().zip(&self.progress.applied).find(|(_, applied)| !**applied)?;
        let targets: Vec<String> = drift.targets().map(|target| target.describe(values)).collect();
        let (kind, place) = (drift.change.kind(), drift.span.place());
        Some(format!("the drift `{kind}` at {place} never applied: no page had {}", targets.join(" together with ")))
    }
}
