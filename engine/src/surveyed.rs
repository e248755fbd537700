//! A [`Survey`], ready for questions.
//!
//! An element's *place* is its position in the survey, which is in reading order.

use std::collections::HashMap;

use crate::computer::{CONTROL_ROLES, Element, Handle, Kind, Search, Structure, Survey, Surveyed, Traits};
use crate::names::{MAX_NAME_LENGTH, is_glyph, tidy};

/// The most runs of words that are read from one element.
const MAX_RUNS: usize = 12;
/// How many words of a long run stand for it.
const FIRST_WORDS: usize = 6;

/// What a page had at one moment.
#[derive(Clone, Debug, Default)]
pub struct SurveyedPage {
    /// Its address.
    pub url: String,
    /// Its visible text.
    pub lines: Vec<String>,
    parts: Vec<Surveyed>,
    searches: Option<Vec<Search>>,
    places: HashMap<Handle, usize>,
    children: Vec<Vec<usize>>,
    shown_by_role: HashMap<String, Vec<usize>>,
}

/// Words that stand together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShownWords {
    /// The place of the innermost element around them.
    pub holder: usize,
    /// The words.
    pub text: String,
}

impl From<Survey> for SurveyedPage {
    fn from(Survey { url, lines, elements, searches }: Survey) -> Self {
        let places = elements.iter().enumerate().map(|(place, part)| (part.element.handle, place)).collect();
        let children = vec![Vec::new(); elements.len()];
        let mut page = Self { url, lines, parts: elements, searches, places, children, shown_by_role: HashMap::new() };
        for place in 0..page.parts.len() {
            if !page.is_shown(place) {
                continue;
            }
            let role = page.role(place).to_owned();
            page.shown_by_role.entry(role).or_default().push(place);
            let parent = page.around(place).find(|&up| page.is_shown(up));
            if let Some(parent) = parent {
                page.children[parent].push(place);
            }
        }
        page
    }
}

impl SurveyedPage {
    /// A page of which only the elements are known, as [`crate::replay::outline`] gives them.
    pub fn of_outline(elements: &[Element]) -> Self {
        let texts = elements.iter().filter(|element| !CONTROL_ROLES.contains(&element.role.as_str()));
        let lines = texts.map(|element| tidy(&element.text)).filter(|line| !line.is_empty()).collect();
        let elements = elements.iter().cloned().map(Surveyed::from).collect();
        Survey { lines, elements, ..Survey::default() }.into()
    }

    /// The element at a place.
    pub fn element(&self, place: usize) -> &Element {
        &self.parts[place].element
    }

    /// What else there is to know that element by.
    pub fn traits(&self, place: usize) -> &Traits {
        &self.parts[place].traits
    }

    /// What part the element at a place plays in a list or a table.
    pub fn structure(&self, place: usize) -> &Structure {
        &self.parts[place].structure
    }

    /// The searches that it was made from, if it is not of the whole page.
    pub(crate) fn searches(&self) -> Option<&[Search]> {
        self.searches.as_deref()
    }

    /// The role of the element at a place.
    pub fn role(&self, place: usize) -> &str {
        &self.element(place).role
    }

    /// The same, if that role says anything about the element.
    pub(crate) fn telling_role(&self, place: usize) -> Option<&str> {
        Some(self.role(place)).filter(|role| !matches!(*role, "" | "generic" | "none"))
    }

    /// What a person would call it. The text beside a button is no name for it, as that beside a field is.
    pub fn label(&self, place: usize) -> &str {
        let element = self.element(place);
        let is_pressed = element.kind == Kind::Other && element.checked.is_none() && element.role != "combobox";
        let label = if is_pressed && element.name.is_empty() { &element.text } else { element.label() };
        if is_glyph(label) { "" } else { label }
    }

    /// The place of an element, if it is in the survey.
    pub fn place_of(&self, handle: Handle) -> Option<usize> {
        self.places.get(&handle).copied()
    }

    /// Whether a person can see the element at a place.
    pub fn is_shown(&self, place: usize) -> bool {
        !self.parts[place].hidden
    }

    /// Every place.
    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.parts.len()
    }

    /// The places of the elements that a person can see.
    pub fn shown(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.places().filter(|&place| self.is_shown(place))
    }

    pub(crate) fn shown_with_role(&self, role: &str) -> &[usize] {
        self.shown_by_role.get(role).map_or(&[], Vec::as_slice)
    }

    /// Whether a person can work the element at a place.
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

    /// A place, and then those around it.
    pub fn up_from(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::once(place).chain(self.around(place))
    }

    /// Whether one element is around another.
    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        self.element(inner).ancestors.contains(&self.element(outer).handle)
    }

    /// The same, or is that very element.
    pub fn is_or_holds(&self, outer: usize, inner: usize) -> bool {
        outer == inner || self.holds(outer, inner)
    }

    /// The innermost shown elements that have `text` as whole words.
    pub fn holders_of(&self, text: &str) -> Vec<usize> {
        let all: Vec<usize> = self.shown().filter(|&place| self.says(place, text)).collect();
        all.iter().copied().filter(|&outer| !all.iter().any(|&inner| self.holds(outer, inner))).collect()
    }

    /// Whether the text of an element has these whole words.
    pub(crate) fn says(&self, place: usize, words: &str) -> bool {
        crate::names::has_words(&self.element(place).text, words)
    }

    /// The first runs of words that an element shows, in reading order.
    pub fn words_in(&self, place: usize) -> Vec<ShownWords> {
        let mut all = Vec::new();
        match &self.structure(place).runs {
            Some(runs) => {
                for run in runs {
                    all.extend(self.place_of(run.holder).map(|holder| ShownWords { holder, text: run.text.clone() }));
                }
            }
            None => self.split_text(place, &mut all),
        }
        all.truncate(MAX_RUNS);
        all
    }

    /// Finds the runs of words in an element by cutting the texts of its children out of its own.
    fn split_text(&self, place: usize, all: &mut Vec<ShownWords>) {
        if self.element(place).kind != Kind::Other {
            return;
        }
        let text = tidy(&self.element(place).text);
        // Once a child's text is not found, as in a text that was cut short, the rest cannot be told apart.
        let mut rest = Some(text.as_str());
        for &child in &self.children[place] {
            if all.len() >= MAX_RUNS {
                return;
            }
            let inner = tidy(&self.element(child).text);
            if !inner.is_empty() {
                let parts = rest.and_then(|rest| rest.split_once(&inner));
                all.extend(parts.and_then(|(before, _)| ShownWords::of(place, before)));
                rest = parts.map(|(_, after)| after);
            }
            self.split_text(child, all);
        }
        all.extend(rest.and_then(|rest| ShownWords::of(place, rest)));
    }
}

impl ShownWords {
    fn of(holder: usize, text: &str) -> Option<Self> {
        let mut text = text.trim().to_owned();
        if text.chars().count() > MAX_NAME_LENGTH {
            text = text.split(' ').take(FIRST_WORDS).collect::<Vec<_>>().join(" ");
        }
        text.contains(char::is_alphanumeric).then_some(Self { holder, text })
    }
}
