//! An element that the teacher worked, with the target that the engine writes for it.

use std::collections::HashMap;

use teachreplay_engine::computer::Element;
use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::records;
use teachreplay_engine::secrets::{labels_a_secret, looks_random};
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::targets::{self, Keys, Purpose, Steadiness, Wish};

use super::choices;
use crate::compile::ids_in;
use crate::trajectory::Choice;

/// An element with what was around it, just before it was worked.
#[derive(Default)]
pub(super) struct Sighted {
    pub element: Element,
    pub page: SurveyedPage,
}

/// An element that the teacher worked.
#[derive(Clone, Default)]
pub(super) struct Subject {
    /// As it was before.
    pub element: Element,
    /// What meant it and no other at that moment, if anything did.
    pub target: Option<PlainTarget>,
    /// The words of that target which pick a record or an option.
    pub choices: Vec<Choice>,
}

/// What the demonstration so far tells of the words on a page.
#[derive(Default)]
pub(super) struct Known {
    /// What the teacher has typed.
    pub values: Vec<String>,
    /// For each word with a digit, whether it first showed after the app was written to.
    pub is_new_id: HashMap<String, bool>,
}

impl Known {
    /// An id that the app has just made will be another next time.
    fn steadiness(&self, words: &str) -> Steadiness {
        let is_typed = |id: &str| self.values.iter().any(|value| value.contains(id));
        let is_made = |id: &str| !is_typed(id) && (self.is_new_id.get(id) == Some(&true) || looks_random(id));
        if ids_in(words).into_iter().any(is_made) { Steadiness::WillChange } else { Steadiness::Steady }
    }
}

impl From<SeenElement> for Sighted {
    fn from(SeenElement { mut element, survey }: SeenElement) -> Self {
        element.password |= element.role == "textbox" && labels_a_secret(element.label());
        Self { element, page: survey.into() }
    }
}

impl Sighted {
    /// Its place in its page, unless it had left that.
    pub fn place(&self) -> Option<usize> {
        self.page.place_of(self.element.handle)
    }

    /// The element as the subject of a gesture. `option_of` is the label of the list that it is an option of.
    pub fn subject(&self, purpose: Purpose, option_of: Option<String>, known: &Known) -> Subject {
        let element = self.element.clone();
        let Some(place) = self.place() else { return Subject { element, ..Subject::default() } };
        Subject { element, ..Subject::at(&self.page, place, purpose, option_of, known) }
    }

    /// The record that it stands in as a subject, if `part` is in that record too.
    pub fn record_with(&self, part: &Self, known: &Known) -> Option<Subject> {
        let record = records::row_around(&self.page, self.place()?)?;
        let handle = self.page.element(record).handle;
        let holds_part = part.page.up_from(part.place()?).any(|up| part.page.element(up).handle == handle);
        holds_part.then(|| Subject::at(&self.page, record, Purpose::Act, None, known))
    }
}

impl Subject {
    fn at(page: &SurveyedPage, place: usize, purpose: Purpose, option_of: Option<String>, known: &Known) -> Self {
        let own_choice = match purpose {
            Purpose::Read => None,
            Purpose::Act | Purpose::DropOn => option_of.or_else(|| choices::by_own_words(page, place)),
        };
        let wish = Wish {
            purpose,
            keys: Keys::Preferring(&known.values),
            keeps_to_record: own_choice.is_none(),
            steadiness: &|words| known.steadiness(words),
            ..Wish::default()
        };
        let target = targets::write(page, place, &wish).next();
        let choices = target.as_ref().map(|target| choices::made_by(target, page, place, own_choice));
        Self { element: page.element(place).clone(), target, choices: choices.unwrap_or_default() }
    }

    /// What a message calls it.
    pub fn in_words(&self) -> String {
        match (&self.target, self.element.role.as_str()) {
            (Some(target), _) => target.in_words(),
            (None, "" | "generic" | "none") => "an element".into(),
            (None, role) => format!("a {role}"),
        }
    }
}

/// The target for an element that is met outside a demonstration.
pub(crate) fn best_target(seen: &SeenElement) -> Option<PlainTarget> {
    Sighted::from(seen.clone()).subject(Purpose::Act, None, &Known::default()).target
}
