//! The ways to describe an element by itself.

use super::weights::{self, Cost};
use super::{Keys, Own, Purpose, Steadiness, Wish};
use crate::computer::{Kind, MESSAGE_ROLES};
use crate::names::{MAX_NAME_LENGTH, has_a_word, is_glyph, tidy};
use crate::records;
use crate::surveyed::SurveyedPage;
use crate::terms::PlainTarget;

/// The most texts of one element that are tried.
const MAX_TEXTS: usize = 3;
/// The most words that are kept of a text which goes on with data.
const MAX_STEADY_WORDS: usize = 6;
/// Fewer words ahead of a full stop may be a label, as `Order no.` is.
const MIN_SENTENCE_WORDS: usize = 4;

/// The descriptions of the element at `place`, so far.
struct Descriptions<'a> {
    page: &'a SurveyedPage,
    place: usize,
    all: Vec<Own>,
}

/// The descriptions of an element that suit the `wish`, cheapest first.
pub(super) fn descriptions(page: &SurveyedPage, place: usize, wish: &Wish<'_>) -> Vec<Own> {
    let element = page.element(place);
    let mut own = Descriptions { page, place, all: Vec::new() };
    if page.traits(place).tag == "body" && element.kind != Kind::Editor {
        own.add(weights::KIND_ALONE, by_css("body"));
        return own.all;
    }
    if MESSAGE_ROLES.contains(&element.role.as_str()) && page.is_alone(&own.by_role(), place) {
        own.add(weights::MESSAGE_ROLE, own.by_role());
    }
    match wish.purpose {
        Purpose::Read if element.kind != Kind::Field => {
            if tidy(&element.name) != tidy(&element.text) {
                own.add_names();
            }
            own.add_label(weights::LABEL_OF_A_VALUE, own.by_role());
        }
        Purpose::DropOn if records::row_around(page, place).is_none() => own.add_names(),
        _ => {
            own.add_words();
            own.add_texts_for(wish);
            own.add_class_and_text();
        }
    }
    own.add_markup();
    if wish.purpose == Purpose::Read {
        own.all.retain(|own| !repeats_the_value(&own.target, &element.text));
    }
    own.all.sort_by_key(|own| own.cost);
    own.all
}

/// The descriptions of an element by its name, its label or its text, the best first. They may fit others too.
pub fn by_words(page: &SurveyedPage, place: usize) -> Vec<PlainTarget> {
    let mut own = Descriptions { page, place, all: Vec::new() };
    own.add_words();
    own.all.into_iter().filter(|own| own.cost <= weights::TEXT).map(|own| own.target).collect()
}

/// The descriptions of an element by its name, the best first.
pub(super) fn by_name(page: &SurveyedPage, place: usize) -> Vec<PlainTarget> {
    let mut own = Descriptions { page, place, all: Vec::new() };
    own.add_names();
    own.all.into_iter().filter(|own| own.cost < weights::GLYPH).map(|own| own.target).collect()
}

pub(super) fn by_css(selector: &str) -> PlainTarget {
    PlainTarget { css: Some(selector.into()), ..PlainTarget::default() }
}

/// By its test id, unless a program has numbered that.
pub(super) fn by_test_id(page: &SurveyedPage, place: usize) -> Option<PlainTarget> {
    let test_id = page.traits(place).test_id.clone().filter(|id| !id.contains(char::is_numeric))?;
    Some(PlainTarget { test_id: Some(test_id), ..PlainTarget::default() })
}

/// The selectors of an element that begin with `sign`: `#` for its id, or `.` for its classes.
pub(super) fn selectors_with(page: &SurveyedPage, place: usize, sign: char) -> impl Iterator<Item = &str> {
    page.traits(place).selectors.iter().map(String::as_str).filter(move |selector| selector.starts_with(sign))
}

/// Whether a selector finds a value by that value, as `[title="Ann"]` does, and so would find no other.
fn repeats_the_value(target: &PlainTarget, value: &str) -> bool {
    let attribute = target.css.as_deref().and_then(|css| css.split('"').nth(1));
    let words = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    attribute.is_some_and(|attribute| words(attribute) == words(value))
}

/// Whether a text is a count, as a badge shows one: `2` or `99+`.
fn is_count(text: &str) -> bool {
    let digits = text.trim_end_matches('+');
    (1..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text tells something, and does not only name it. A question is a label.
fn is_a_sentence(text: &str) -> bool {
    text.ends_with(['.', '!']) && text.split(' ').count() >= MIN_SENTENCE_WORDS
}

impl Descriptions<'_> {
    fn add(&mut self, cost: Cost, target: PlainTarget) {
        if !self.all.iter().any(|own| own.target == target) {
            self.all.push(Own { target, cost });
        }
    }

    /// By its role, if it has one. The other keys are added to this.
    fn by_role(&self) -> PlainTarget {
        PlainTarget { role: self.page.telling_role(self.place).map(Into::into), ..PlainTarget::default() }
    }

    fn add_text(&mut self, cost: Cost, text: &str) {
        self.add(cost, PlainTarget { text: Some(text.into()), ..self.by_role() });
    }

    /// Whether what it shows is its value, which the task changes.
    fn shows_its_value(&self) -> bool {
        let element = self.page.element(self.place);
        matches!(element.kind, Kind::Field | Kind::Editor) || matches!(element.role.as_str(), "combobox" | "listbox")
    }

    fn add_names(&mut self) {
        let element = self.page.element(self.place);
        // The name of a row is all its text, which says more than is needed to tell it apart.
        let is_named_by_all = records::has_record_role(self.page, self.place) && element.role != "treeitem";
        let name = tidy(element.unbadged_name.as_ref().or(element.unstyled_name.as_ref()).unwrap_or(&element.name));
        let is_usable = (1..=MAX_NAME_LENGTH).contains(&name.chars().count());
        if self.page.telling_role(self.place).is_none() || is_named_by_all || !is_usable {
            return;
        }
        if element.unbadged_name.is_none()
            && let [words, count] = &self.page.words_in(self.place)[..]
            && is_count(&count.text)
            && !words.text.contains(char::is_numeric)
        {
            self.add_text(weights::TEXT_WITHOUT_COUNT, &words.text);
        }
        let cost = if is_glyph(&name) { weights::GLYPH } else { weights::NAME };
        self.add(cost, PlainTarget { name: Some(name), ..self.by_role() });
        if element.unbadged_name.is_some() {
            self.add(weights::NAME_WITH_BADGE, PlainTarget { name: Some(tidy(&element.name)), ..self.by_role() });
        }
    }

    /// Adds `described`, told from its twins by the text beside it.
    fn add_label(&mut self, cost: Cost, described: PlainTarget) {
        let near = self.page.element(self.place).near.clone();
        let Some(words) = near.as_deref().filter(|near| near.chars().count() <= MAX_NAME_LENGTH) else { return };
        let least = match described.role.as_deref() {
            None => return,
            // The number beside a slider is its value.
            Some("slider") if !has_a_word(words) => return,
            _ if !has_a_word(words) => weights::LABEL_WITHOUT_A_WORD,
            _ if is_a_sentence(words) => weights::SENTENCE_FOR_A_LABEL,
            _ => cost,
        };
        self.add(cost.max(least), PlainTarget { near, ..described });
    }

    /// By its name, or else by its label or its text.
    fn add_words(&mut self) {
        let (page, place) = (self.page, self.place);
        let element = page.element(place);
        let takes_label = page.is_control(place) || element.role == "group";
        self.add_names();
        if let Some(named) = self.all.iter().find(|own| own.cost == weights::NAME).map(|own| own.target.clone()) {
            if self.shows_its_value() || (takes_label && page.words_in(place).is_empty()) {
                self.add_label(weights::LABEL, named);
            }
            return;
        }
        if takes_label {
            let is_input = element.kind != Kind::Other || page.traits(place).tag.starts_with("input");
            let is_icon = matches!(element.role.as_str(), "button" | "link") && !is_input;
            self.add_label(if is_icon { weights::LABEL_OF_AN_ICON } else { weights::LABEL }, self.by_role());
        }
        if !self.shows_its_value() {
            // With no role, a text means the innermost element that has it.
            let has_role = page.telling_role(place).is_some();
            for words in page.words_in(place).iter().filter(|words| has_role || words.holder == place).take(MAX_TEXTS) {
                self.add_text(weights::TEXT, &words.text);
            }
        }
    }

    /// By the keys that the caller has given, and by the words ahead of a number that may change.
    fn add_texts_for(&mut self, wish: &Wish<'_>) {
        let (page, place) = (self.page, self.place);
        if self.shows_its_value() {
            return;
        }
        if let Keys::Only(keys) = wish.keys {
            // The other texts of a record differ from case to case.
            if records::has_record_role(page, place) {
                self.all.retain(|own| own.target.text.is_none());
            }
            for key in keys.iter().filter(|key| page.says(place, key)) {
                self.all.retain(|own| own.target.text.as_ref() != Some(key));
                self.add_text(weights::GIVEN_TEXT, key);
            }
        }
        let text = tidy(&page.element(place).text);
        if text.contains(char::is_numeric) && !records::has_record_role(page, place) {
            let words = text.split(' ').take_while(|word| !word.contains(char::is_numeric));
            let start = words.take(MAX_STEADY_WORDS).collect::<Vec<_>>().join(" ");
            if start.contains(char::is_alphabetic) {
                let may_change = (wish.steadiness)(&text) == Steadiness::MayChange;
                self.add_text(if may_change { weights::TEXT } else { weights::TEXT_WITHOUT_NUMBER }, &start);
            }
        }
    }

    fn add_class_and_text(&mut self) {
        let (page, place) = (self.page, self.place);
        let Some(class) = selectors_with(page, place, '.').next() else { return };
        if page.telling_role(place).is_none() {
            for words in page.words_in(place).into_iter().take(MAX_TEXTS) {
                self.add(weights::CLASS_AND_TEXT, PlainTarget { text: Some(words.text), ..by_css(class) });
            }
        }
    }

    /// By what needs no words.
    fn add_markup(&mut self) {
        let (page, place) = (self.page, self.place);
        let traits = page.traits(place);
        let has_role = page.telling_role(place).is_some();
        if let Some(target) = by_test_id(page, place) {
            self.add(weights::TEST_ID, target);
        }
        for selector in &traits.selectors {
            if selector.starts_with('#') {
                self.add(weights::ID, by_css(selector));
            } else if *selector != traits.tag {
                self.add(weights::SELECTOR, by_css(selector));
            } else if !has_role {
                self.add(weights::KIND_ALONE, by_css(selector));
            }
        }
        if has_role {
            let is_field = matches!(page.element(place).kind, Kind::Field | Kind::Editor);
            let is_only_field = is_field && page.is_alone(&self.by_role(), place);
            self.add(if is_only_field { weights::FIELD_ROLE } else { weights::KIND_ALONE }, self.by_role());
        }
    }
}
