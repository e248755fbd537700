//! What a target means on a surveyed page. The replay's own matcher decides; this file does the page's part, which is
//! to search by selectors and scopes.

use crate::computer::{Element, Search};
use crate::matching::{Wanted, family};
use crate::names::tidy;
use crate::surveyed::SurveyedPage;
use crate::terms::{PlainTarget, Target};
use crate::{Values, records};

/// How much a survey has of the elements that a description fits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Searched {
    /// The page may have some that the survey lacks, anywhere.
    Not,
    /// It has enough to tell whether one is alone in a scope, and too few to count.
    InPart,
    Wholly,
}

/// Whether a search has asked the page for just what `own` says.
fn asks_for(search: &Search, own: &PlainTarget) -> bool {
    let filter = &search.filter;
    filter.roles.first() == own.role.as_ref()
        && filter.name.is_some() == own.name.is_some()
        && filter.text == own.text
        && (filter.near || own.near.is_none())
        && filter.css == own.css
        && filter.test_id == own.test_id
}

impl SurveyedPage {
    /// The places of the elements that a replay would take `target` to mean. For `css`, and for a scope that is a text
    /// alone, it is an estimate.
    pub fn meant(&self, target: &Target, values: &Values) -> Vec<usize> {
        self.matched(target, values).0
    }

    /// The same, and whether they match with no decoration.
    fn matched(&self, target: &Target, values: &Values) -> (Vec<usize>, bool) {
        let own = Target { within: None, ..target.clone() };
        let mut places = self.found_by(&own.render(values));
        match target.within.as_deref() {
            None => {}
            Some(scope @ Target { text: Some(text), role: None, name: None, .. }) if !scope.is_last_resort() => {
                let text = tidy(&text.render(values));
                places.retain(|&place| records::showing(self, place, &text).is_some());
            }
            Some(scope) => {
                let scopes = self.meant(scope, values);
                places.retain(|&place| scopes.iter().any(|&scope| self.holds(scope, place)));
            }
        }
        let found: [Vec<&Element>; 1] = [places.iter().map(|&place| self.element(place)).collect()];
        let matches = Wanted::of(&own, values).matches(&found);
        let places = matches.elements.iter().filter_map(|element| self.place_of(element.handle)).collect();
        (places, matches.drift.is_none())
    }

    /// The shown elements that have the role and fit the selectors of `own`, in page order.
    fn found_by(&self, own: &PlainTarget) -> Vec<usize> {
        let mut places: Vec<usize> = match own.role.as_deref().map(|role| (role, family(role))) {
            None => self.shown().collect(),
            Some((role, [])) => self.shown_with_role(role).to_vec(),
            Some((_, family)) => family.iter().flat_map(|role| self.shown_with_role(role)).copied().collect(),
        };
        places.sort_unstable();
        if let Some(css) = &own.css {
            places.retain(|&place| self.traits(place).selectors.contains(css));
        }
        if own.test_id.is_some() {
            places.retain(|&place| self.traits(place).test_id == own.test_id);
        }
        places
    }

    /// How much it has of the elements that fit `own`, which describes the element at `place`.
    pub(super) fn searched(&self, own: &PlainTarget, place: usize) -> Searched {
        match self.search_for(own, place) {
            None if self.searches().is_some() => Searched::Not,
            Some(Search { sample: Some(_), .. }) => Searched::InPart,
            _ => Searched::Wholly,
        }
    }

    fn search_for(&self, own: &PlainTarget, place: usize) -> Option<&Search> {
        let handle = self.element(place).handle;
        self.searches()?.iter().find(|search| search.of == handle && asks_for(search, own))
    }

    /// The other elements that `own` fits. `None` if it does not fit the one at `place`, or if there is no telling.
    pub(super) fn rivals(&self, own: &PlainTarget, place: usize) -> Option<Vec<usize>> {
        if self.searched(own, place) == Searched::Not {
            return None;
        }
        let (mut places, is_exact) = self.matched(&own.literal(), &Values::new());
        // A name without its badge is the only decoration that a new target may rest on.
        let fits = places.contains(&place) && (is_exact || self.element(place).unbadged_name.is_some());
        // One of a sample stands for others that the survey lacks, so it counts even if it does not quite fit.
        let sample = self.search_for(own, place).and_then(|search| search.sample.as_ref());
        let sampled = sample.into_iter().flatten().filter_map(|&handle| self.place_of(handle));
        places.extend(sampled.filter(|&other| !self.holds(other, place)));
        places.retain(|&other| other != place);
        fits.then_some(places)
    }

    /// Whether `own`, which has no `within`, fits the element at `place` and no other.
    pub fn is_alone(&self, own: &PlainTarget, place: usize) -> bool {
        self.rivals(own, place).is_some_and(|rivals| rivals.is_empty())
    }

    /// Where a `scope` is a text alone, and other records show that too: the number of the one at `place` among them.
    pub(super) fn number_of_scope(&self, scope: &PlainTarget, place: usize) -> Option<usize> {
        let text = scope.text.as_ref().filter(|_| scope.role.is_none() && !scope.has_selector())?;
        let has_all = self.search_for(scope, place).is_some_and(|search| search.sample.is_none());
        let holders = self.holders_of(text);
        let own: Vec<usize> = (0..holders.len()).filter(|at| self.is_or_holds(place, holders[*at])).collect();
        // The others are taken for records only if they stand beside it.
        let list = self.around(place).next();
        let are_beside = list.is_none_or(|list| holders.iter().all(|&holder| self.holds(list, holder)));
        match own[..] {
            [at] if has_all && are_beside && holders.len() > 1 => Some(at + 1),
            _ => None,
        }
    }

    /// The same as [`Self::is_alone`] for a scope, where a text alone means the record around that text.
    pub(super) fn is_only_scope(&self, scope: &PlainTarget, place: usize) -> bool {
        match scope {
            PlainTarget { text: Some(text), role: None, .. } if !scope.has_selector() => {
                let is_inside = |holder: usize| self.is_or_holds(place, holder);
                let is_its_record = match self.search_for(scope, place) {
                    Some(search) => search.sample.is_none() && records::are_one_record(&search.layouts),
                    None => self.searches().is_none(),
                };
                is_its_record && self.holders_of(text).into_iter().all(is_inside)
            }
            _ => self.is_alone(scope, place),
        }
    }
}
