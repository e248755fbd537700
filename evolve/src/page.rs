//! A page as a trial saw it, and what targets and conditions come to on it.
//!
//! An element's *place* is its position in the page's list of elements, which is in reading order.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use teachreplay_engine::computer::{CONTROL_ROLES, Element, Handle, Kind, Look, Survey, Surveyed, Traits};
use teachreplay_engine::matching::Wanted;
use teachreplay_engine::model::{Condition, Target};
use teachreplay_engine::names::{shows_text, tidy};
use teachreplay_engine::replay::outline;
use teachreplay_engine::{Page, Trouble, Values};

use crate::words::has_words;

const LOOK_TIMEOUT: Duration = Duration::from_secs(5);
/// The roles of what is one record of a list by its very kind.
pub(crate) const RECORDS: [&str; 4] = ["row", "listitem", "article", "treeitem"];
/// The roles of what holds several records, or the whole page.
#[rustfmt::skip]
const COLLECTIONS: [&str; 9] = ["main", "table", "grid", "treegrid", "rowgroup", "list", "tree", "feed", "document"];

/// Whether a name is nothing but characters of an icon font, which have no meaning outside that font.
pub(crate) fn is_glyph(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_whitespace() || ('\u{e000}'..='\u{f8ff}').contains(&c))
}

/// What a page had at one moment.
#[derive(Debug, Default)]
pub(crate) struct SeenPage {
    pub url: String,
    /// Its visible text.
    pub lines: Vec<String>,
    parts: Vec<Surveyed>,
    places: HashMap<Handle, usize>,
    /// How many shown elements have each role and label.
    counts: HashMap<(String, String), usize>,
}

impl SeenPage {
    /// The page as it is now.
    pub fn of(page: &mut dyn Page) -> Result<Self, Trouble> {
        if let Some(Survey { url, lines, elements, .. }) = page.inspecting().survey()? {
            return Ok(Self::new(url, lines, elements));
        }
        let url = page.look(&Look::default(), LOOK_TIMEOUT)?.url;
        Ok(Self { url, ..Self::of_outline(&outline(page, LOOK_TIMEOUT)?) })
    }

    /// A page of which only the elements are known.
    pub fn of_outline(elements: &[Element]) -> Self {
        let texts = elements.iter().filter(|element| !CONTROL_ROLES.contains(&element.role.as_str()));
        let lines = texts.map(|element| tidy(&element.text)).filter(|line| !line.is_empty()).collect();
        Self::new(String::new(), lines, elements.iter().cloned().map(Into::into).collect())
    }

    fn new(url: String, lines: Vec<String>, parts: Vec<Surveyed>) -> Self {
        let places = parts.iter().enumerate().map(|(place, part)| (part.element.handle, place)).collect();
        let mut page = Self { url, lines, parts, places, counts: HashMap::new() };
        for place in page.shown().collect::<Vec<_>>() {
            *page.counts.entry(page.key(place)).or_default() += 1;
        }
        page
    }

    pub fn element(&self, place: usize) -> &Element {
        &self.parts[place].element
    }

    pub fn traits(&self, place: usize) -> &Traits {
        &self.parts[place].traits
    }

    pub fn role(&self, place: usize) -> &str {
        &self.element(place).role
    }

    /// What a person would call it. The text beside a button is no name for it, as that beside a field is.
    pub fn label(&self, place: usize) -> &str {
        let element = self.element(place);
        let is_pressed = element.kind == Kind::Other && element.checked.is_none() && element.role != "combobox";
        let label = if is_pressed && element.name.is_empty() { &element.text } else { element.label() };
        if is_glyph(label) { "" } else { label }
    }

    /// As in `button "Save"`.
    pub fn describe(&self, place: usize) -> String {
        let role = if self.role(place) == "generic" { "element" } else { self.role(place) };
        match self.label(place) {
            "" => format!("a {role} with no name"),
            label => format!("{role} {:?}", label.chars().take(60).collect::<String>()),
        }
    }

    fn key(&self, place: usize) -> (String, String) {
        (self.role(place).into(), self.label(place).into())
    }

    pub fn place_of(&self, handle: Handle) -> Option<usize> {
        self.places.get(&handle).copied()
    }

    pub fn is_shown(&self, place: usize) -> bool {
        !self.parts[place].hidden
    }

    pub fn shown(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.parts.len()).filter(|&place| self.is_shown(place))
    }

    pub fn hidden(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|&place| !self.is_shown(place))
    }

    pub fn is_control(&self, place: usize) -> bool {
        self.traits(place).clickable || CONTROL_ROLES.contains(&self.role(place))
    }

    /// The shown elements that a person can work.
    pub fn controls(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.shown().filter(|&place| self.is_control(place))
    }

    /// The places of the elements around one, innermost first.
    pub fn around(&self, place: usize) -> impl Iterator<Item = usize> {
        self.element(place).ancestors.iter().filter_map(|handle| self.place_of(*handle))
    }

    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        self.element(inner).ancestors.contains(&self.element(outer).handle)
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
        self.counts.get(&self.key(place)).copied().unwrap_or(0)
    }

    /// Whether an element has come into view since the page was as `earlier`. One that was only drawn anew has not.
    pub fn is_new(&self, place: usize, earlier: &Self) -> bool {
        let was_shown = earlier.place_of(self.element(place).handle).is_some_and(|old| earlier.is_shown(old));
        !was_shown && self.twins(place) > earlier.counts.get(&self.key(place)).copied().unwrap_or(0)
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

    /// The record that an element belongs to, if that shows `text`: the smallest thing around both, unless that
    /// holds other records too.
    pub fn record_showing(&self, place: usize, text: &str) -> Option<usize> {
        let says_it = |at: &usize| has_words(&self.element(*at).text, text);
        for up in std::iter::once(place).chain(self.around(place)) {
            let role = self.role(up);
            if says_it(&up) {
                if COLLECTIONS.contains(&role) {
                    return None;
                }
                let key = self.key(place);
                let is_twin = |other: &usize| *other != place && self.holds(up, *other) && self.key(*other) == key;
                let has_twin = !key.1.is_empty() && (0..self.parts.len()).any(|other| is_twin(&other));
                let has_inner_record = self
                    .shown()
                    .any(|other| RECORDS.contains(&self.role(other)) && self.holds(up, other) && says_it(&other));
                return (RECORDS.contains(&role) || !(has_twin || has_inner_record)).then_some(up);
            }
            // An item of a menu or a toolbar says no more than its control does, and is no record.
            let has_own_words = tidy(&self.element(up).text).len() > tidy(&self.element(place).text).len();
            if up != place && RECORDS.contains(&role) && has_own_words {
                return None;
            }
        }
        None
    }

    /// The innermost shown elements that have `text`.
    pub fn holders_of(&self, text: &str) -> Vec<usize> {
        let all: Vec<usize> = self.shown().filter(|&place| has_words(&self.element(place).text, text)).collect();
        all.iter().copied().filter(|&outer| !all.iter().any(|&inner| self.holds(outer, inner))).collect()
    }

    /// The places of the elements that a replay would take `target` to mean. For `css`, and for a scope that is a text
    /// alone, it is an estimate.
    pub fn meant(&self, target: &Target, values: &Values) -> Vec<usize> {
        let mut own = target.clone();
        own.within = None;
        let role = own.role.as_ref().map(|role| role.render(values));
        let family = teachreplay_engine::matching::family(role.as_deref().unwrap_or_default());
        let fits_role = |place: &usize| match &role {
            Some(role) => self.role(*place) == role || family.contains(&self.role(*place)),
            None => true,
        };
        let mut places: Vec<usize> = self.shown().filter(fits_role).collect();
        if let Some(css) = own.css.as_ref().map(|css| css.render(values)) {
            places.retain(|&place| self.traits(place).selectors.contains(&css));
        }
        if let Some(id) = own.test_id.as_ref().map(|id| id.render(values)) {
            places.retain(|&place| self.traits(place).test_id.as_ref() == Some(&id));
        }
        if let Some(scope) = &target.within {
            match (&scope.text, &scope.role, &scope.name) {
                (Some(text), None, None) if !scope.is_last_resort() => {
                    let text = tidy(&text.render(values));
                    places.retain(|&place| self.record_showing(place, &text).is_some());
                }
                _ => {
                    let scopes = self.meant(scope, values);
                    places.retain(|&place| scopes.iter().any(|&scope| self.holds(scope, place)));
                }
            }
        }
        let elements = [places.iter().map(|&place| self.element(place).clone()).collect::<Vec<_>>()];
        let found = Wanted::of(&own, values).matches(&elements).elements;
        found.iter().filter_map(|element| self.place_of(element.handle)).collect()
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
        let is_visible = |target: &Target| match condition.count {
            Some(count) => self.meant(target, values).len() == count,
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
