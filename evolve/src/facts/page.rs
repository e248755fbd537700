//! A page as a trial saw it, and what targets and conditions come to on it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::time::Duration;

use teachreplay_engine::computer::{Element, Look, PageRequest};
use teachreplay_engine::model::{Condition, Target};
use teachreplay_engine::names::{quoted, shows_text, tidy};
use teachreplay_engine::replay::outline;
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::{Page, Trouble, Values, records};

const LOOK_TIMEOUT: Duration = Duration::from_secs(5);

/// What a page had at one moment, with the questions that only `evolve` asks of it.
#[derive(Debug, Default)]
pub(crate) struct TrialPage {
    page: SurveyedPage,
    /// How many shown elements have each role and label.
    counts: HashMap<(String, String), usize>,
}

impl Deref for TrialPage {
    type Target = SurveyedPage;

    fn deref(&self) -> &SurveyedPage {
        &self.page
    }
}

impl TrialPage {
    /// The page as it is now.
    pub fn of(page: &mut dyn Page) -> Result<Self, Trouble> {
        if let Some(survey) = page.inspecting().survey()? {
            return Ok(Self::new(survey.into()));
        }
        let url = page.look(&Look::default(), LOOK_TIMEOUT)?.url;
        let mut outlined = SurveyedPage::of_outline(&outline(page, LOOK_TIMEOUT)?);
        outlined.url = url;
        Ok(Self::new(outlined))
    }

    pub fn new(page: SurveyedPage) -> Self {
        let mut counts = HashMap::new();
        for place in page.shown() {
            *counts.entry((page.role(place).into(), page.label(place).into())).or_default() += 1;
        }
        Self { page, counts }
    }

    /// As in `button "Save"`.
    pub fn describe(&self, place: usize) -> String {
        let role = if self.role(place) == "generic" { "element" } else { self.role(place) };
        match self.label(place) {
            "" => format!("a {role} with no name"),
            label => format!("{role} {}", quoted(label)),
        }
    }

    pub fn hidden(&self) -> impl Iterator<Item = usize> {
        self.places().filter(|&place| !self.is_shown(place))
    }

    pub fn is_within(&self, place: usize, roles: &[&str]) -> bool {
        self.around(place).any(|up| roles.contains(&self.role(up)))
    }

    pub fn dialogs_around(&self, place: usize) -> impl Iterator<Item = &Element> {
        self.around(place).map(|up| self.element(up)).filter(|element| element.role.ends_with("dialog"))
    }

    /// Whether it is in a dialog, or in another layer above the page.
    pub fn floats(&self, place: usize) -> bool {
        self.traits(place).floats || self.dialogs_around(place).next().is_some()
    }

    /// How many shown elements have its role and label, itself among them.
    pub fn twins(&self, place: usize) -> usize {
        self.count_of(self.role(place), self.label(place))
    }

    pub fn count_of(&self, role: &str, label: &str) -> usize {
        self.counts.get(&(role.into(), label.into())).copied().unwrap_or(0)
    }

    /// Whether it is a control that each row of a list has.
    pub fn is_in_each_row(&self, place: usize) -> bool {
        self.twins(place) > 1 && records::row_around(self, place).is_some()
    }

    /// Whether an element has come into view since the page was as `earlier`. One that was only drawn anew has not.
    pub fn is_new(&self, place: usize, earlier: &Self) -> bool {
        let was_shown = earlier.place_of(self.element(place).handle).is_some_and(|old| earlier.is_shown(old));
        !was_shown && self.twins(place) > earlier.count_of(self.role(place), self.label(place))
    }

    /// The lines of its text that `earlier` did not have.
    pub fn new_lines<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a String> {
        self.lines.iter().filter(|line| !earlier.lines.contains(line))
    }

    /// Whether it leads to another site.
    pub fn leaves_the_app(&self, place: usize) -> bool {
        let origin = |address: &str| url::Url::parse(address).ok().map(|url| url.origin());
        let address = self.traits(place).address.as_deref().filter(|address| !address.starts_with("javascript:"));
        address.is_some_and(|address| origin(address) != origin(&self.url))
    }

    /// Whether a click on it loads another page.
    pub fn navigates(&self, place: usize) -> bool {
        let Some(address) = self.traits(place).address.as_deref().filter(|it| it.starts_with("http")) else {
            return false;
        };
        let (document, fragment) = address.split_once('#').unwrap_or((address, ""));
        let is_route = fragment.starts_with(['/', '!']) && fragment.len() > 1;
        is_route || !address.contains('#') || Some(document) != self.url.split('#').next()
    }

    pub fn shows(&self, text: &str) -> bool {
        shows_text(&self.lines.join(" "), &tidy(text))
    }

    /// Whether a condition holds on it. What `visible` holds, and its state, are left out.
    pub fn meets(&self, condition: &Condition, values: &Values) -> bool {
        let has_address = |part: String| {
            let decoded = percent_encoding::percent_decode_str(&self.url).decode_utf8_lossy();
            self.url.contains(&part) || decoded.contains(&part)
        };
        let is_visible = |target: &Target| match &condition.count {
            Some(count) => count.get(0, values) == Ok(self.meant(target, values).len()),
            None => !self.meant(target, values).is_empty(),
        };
        condition.text.as_ref().is_none_or(|text| self.shows(&text.render(values)))
            && condition.no_text.as_ref().is_none_or(|text| !self.lines.join(" ").contains(&text.render(values)))
            && condition.url.as_ref().is_none_or(|part| has_address(part.render(values)))
            && condition.visible.as_ref().is_none_or(is_visible)
            && condition.gone.as_ref().is_none_or(|target| self.meant(target, values).is_empty())
    }

    /// The shown elements, for whoever needs no more than a look gives.
    pub fn outline(&self) -> Vec<Element> {
        self.shown().map(|place| self.element(place).clone()).collect()
    }

    /// A number that is the same for two pages with the same controls in the same state.
    pub fn state(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for place in self.controls() {
            let Element { role, value, checked, disabled, .. } = self.element(place);
            let words: String = self.label(place).chars().filter(|c| !c.is_numeric()).collect();
            (role, words, value.as_ref().map(String::is_empty), checked, disabled).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// The requests since they were last asked for, if the page can tell.
pub(crate) fn requests_of(page: &mut dyn Page) -> Option<Vec<PageRequest>> {
    page.wire()?.take_requests().ok()
}
