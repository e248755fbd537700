//! An element that the teacher worked, with the target that the engine writes for it.

use std::collections::HashMap;
use std::sync::Arc;

use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::computer::{Element, Handle};
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::{has_a_word, has_words, tidy};
use teachreplay_engine::secrets::{labels_a_secret, looks_random};
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::targets::{Keys, Purpose, Steadiness, Wish};
use teachreplay_engine::{computer, records, targets};

use super::choices;
use crate::compile::ids_in;
use crate::trajectory::Choice;

/// Among how many targets those are looked for that a rehearsal may try.
const MAX_AIMS_LOOKED_AT: usize = 60;

/// An element with what was around it, just before it was worked.
#[derive(Default)]
pub(super) struct Sighted {
    pub element: Element,
    pub page: SurveyedPage,
    path: Vec<String>,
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
    pub facts: Arc<Facts>,
}

/// A target, with the words of it that pick a record or an option.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Aim {
    pub target: PlainTarget,
    pub choices: Vec<Choice>,
}

/// What a step does not say of its element.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub role: String,
    /// Its name, or else its text.
    words: String,
    /// The way to it from the top of its page.
    pub path: Vec<String>,
    /// What else meant it and no other, the best first.
    pub other_aims: Vec<Aim>,
    /// Those of the browser's own list.
    pub options: Vec<computer::Choice>,
    /// The labels that its list showed as one was picked.
    pub shown_options: Vec<String>,
    pub peer: Option<Peer>,
    /// Whether it is a tab, or a link in one.
    pub is_tab: bool,
    pub is_in_navigation: bool,
    pub is_in_dialog: bool,
    /// Whether that dialog has another button or link, so that it asks a question.
    pub(super) has_alternative: bool,
    /// What tells that dialog from others, if anything does.
    pub(super) dialog: Option<PlainTarget>,
    /// For a checkbox, what it has in common with the others of its list.
    pub list: Option<Handle>,
    pub(super) purpose: Purpose,
    pub(super) option_of: Option<String>,
}

impl Facts {
    /// Whether an element of a rehearsal may be this one. Its name may lack what the pointer brought, or a number.
    pub fn may_be(&self, element: &Element) -> bool {
        let (own, other) = (tidy(&self.words), tidy(words_of(element)));
        let shares_a_word = own.split(' ').any(|word| has_a_word(word) && has_words(&other, word));
        own == other || shares_a_word || !has_a_word(&own) || other.is_empty()
    }
}

fn words_of(element: &Element) -> &str {
    if element.name.is_empty() { &element.text } else { &element.name }
}

/// A dialog by its name, or else by its first words, unless those are the ones of its `button`.
fn by_its_title(page: &SurveyedPage, dialog: usize, button: usize) -> Option<PlainTarget> {
    let by_role = PlainTarget { role: Some(page.role(dialog).into()), ..PlainTarget::default() };
    let name = tidy(&page.element(dialog).name);
    if has_a_word(&name) {
        return Some(PlainTarget { name: Some(name), ..by_role });
    }
    let title = page
        .words_in(dialog)
        .into_iter()
        .find(|words| has_a_word(&words.text) && !page.is_or_holds(button, words.holder))?;
    Some(PlainTarget { text: Some(title.text), ..by_role })
}

fn has_another_button(page: &SurveyedPage, dialog: usize, button: usize) -> bool {
    let is_in_another = |holder: usize| {
        page.up_from(holder).take_while(|&up| up != dialog).any(|up| up != button && page.is_control(up))
    };
    page.words_in(dialog).iter().any(|words| is_in_another(words.holder))
}

fn has_own_words(page: &SurveyedPage, place: usize) -> bool {
    !targets::by_words(page, place).is_empty()
}

/// The first few, with each description of the element itself only once.
fn unlike_each_other(aims: impl Iterator<Item = Aim>) -> Vec<Aim> {
    let own_part = |aim: &Aim| PlainTarget { within: None, nth: None, ..aim.target.clone() };
    let mut kept: Vec<Aim> = Vec::new();
    for aim in aims.take(MAX_AIMS_LOOKED_AT) {
        if kept.iter().all(|other| own_part(other) != own_part(&aim)) {
            kept.push(aim);
        }
    }
    kept
}

/// Another record of the list that one was picked from.
#[derive(Clone)]
pub(crate) struct Peer {
    /// What it shows.
    pub words: String,
    /// The words of the one that was picked.
    pub in_place_of: String,
    /// Whether that one is nothing but a link, with no id in its address.
    pub is_plain_link: bool,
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
    fn from(SeenElement { mut element, survey, path }: SeenElement) -> Self {
        element.password |= element.role == "textbox" && labels_a_secret(element.label());
        Self { element, page: survey.into(), path }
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
        let mut subject = Subject::at(&self.page, place, purpose, option_of, known);
        Arc::make_mut(&mut subject.facts).path.clone_from(&self.path);
        Subject { element, ..subject }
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
            Purpose::Act | Purpose::DropOn => option_of.clone().or_else(|| choices::by_own_words(page, place)),
        };
        let wish = Wish {
            purpose,
            keys: Keys::Preferring(&known.values),
            keeps_to_record: own_choice.is_none() || !has_own_words(page, place),
            steadiness: &|words| known.steadiness(words),
            ..Wish::default()
        };
        let aim = |target| Aim { choices: choices::made_by(&target, page, place, own_choice.clone()), target };
        let mut aims = targets::write(page, place, &wish).map(aim);
        let (target, choices) = aims.next().map(|best| (Some(best.target), best.choices)).unwrap_or_default();
        let element = page.element(place).clone();
        let dialog = page.around(place).find(|&up| matches!(page.role(up), "dialog" | "alertdialog"));
        let facts = Facts {
            role: element.role.clone(),
            words: words_of(&element).into(),
            other_aims: unlike_each_other(aims),
            options: element.options.clone(),
            peer: choices.iter().find_map(|choice| choices::peer_of(page, place, &choice.value)),
            is_tab: page.up_from(place).any(|up| page.role(up) == "tab"),
            is_in_navigation: page.around(place).any(|up| page.role(up) == "navigation"),
            is_in_dialog: dialog.is_some(),
            has_alternative: dialog.is_some_and(|dialog| has_another_button(page, dialog, place)),
            dialog: dialog.and_then(|dialog| by_its_title(page, dialog, place)),
            list: choices::list_around(page, place),
            purpose,
            option_of,
            ..Facts::default()
        };
        Self { element, target, choices, facts: Arc::new(facts) }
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
