//! The choices that a teacher makes by picking one record or option among others. Each becomes an input, which is
//! named after its label.

use teachreplay_engine::computer::{CONTROL_ROLES, Handle, Kind};
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::{has_a_word, has_words, tidy};
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::{records, targets};

use super::subject::Peer;
use crate::trajectory::Choice;

/// The roles of options, which are chosen by their words wherever they stand.
const OPTIONS: [&str; 3] = ["option", "menuitemradio", "menuitemcheckbox"];
/// The label of a choice that nothing on the page names.
const UNNAMED: &str = "choice";
/// The most characters of a control's text that stand for its label.
const MAX_LABEL: usize = 40;
/// The most words of a text that labels the one beside it.
const MAX_LABEL_WORDS: usize = 3;

/// Two boxes that stand together are two questions, and no list.
const MIN_OTHER_BOXES: usize = 2;

/// The choices that are in the words of `target`. `own_choice` is the label of the one that its own words make.
pub(super) fn made_by(
    target: &PlainTarget,
    page: &SurveyedPage,
    place: usize,
    own_choice: Option<String>,
) -> Vec<Choice> {
    let mut choices = Vec::new();
    // The record comes first, since the element's own name may repeat that record's words.
    let own_words = [&target.name, &target.text, &target.near].into_iter().flatten().next();
    // Other words would be in other records, so those of a record that is counted are no choice.
    let scope_words =
        target.within.as_ref().filter(|record| record.nth.is_none()).and_then(|record| record.text.as_ref());
    let picks_by = |record: usize, key: &str| match (scope_words, own_words) {
        (Some(words), _) => words == key,
        // Of the buttons `Delete Ann` and `Delete Bob`, each names its record.
        (None, Some(words)) => {
            let tells = has_a_word(key) && records::words_of_a_peer(page, record, key).is_some();
            own_choice.is_none()
                && page.element(place).kind == Kind::Other
                && tells
                && words != key
                && has_words(words, key)
        }
        (None, None) => false,
    };
    // What the target is within shows its words by itself, whatever its siblings look like. A form is no record.
    let scopes = page.around(place).filter(|&up| scope_words.is_some() && page.role(up) != "form");
    for record in possible_records(page, place).chain(scopes) {
        if let Some(key) = records::keys_of(page, record).into_iter().find(|key| picks_by(record, &key.text)) {
            choices.push(Choice::new(records::label_of_choice(page, record, key.holder), key.text));
            break;
        }
    }
    if let (Some(label), Some(value)) = (own_choice, own_words) {
        choices.push(Choice::new(label, value.clone()));
    }
    choices
}

/// The row that an element stands in, and all around it that has siblings built like it.
fn possible_records(page: &SurveyedPage, place: usize) -> impl Iterator<Item = usize> {
    let repeated = page.up_from(place).filter(|&up| page.structure(up).is_repeated && records::is_data(page, up));
    records::row_around(page, place).into_iter().chain(repeated)
}

/// The list that a checkbox is one of: what holds it and siblings that are built alike.
pub(super) fn list_around(page: &SurveyedPage, checkbox: usize) -> Option<Handle> {
    if page.role(checkbox) != "checkbox" {
        return None;
    }
    // An item is the box with its label, and no section of a form.
    let mut items = page.up_from(checkbox).take_while(|&up| page.words_in(up).len() <= 2);
    let item = items.find(|&up| page.structure(up).is_repeated && page.structure(up).peers.len() >= MIN_OTHER_BOXES)?;
    page.around(item).next().map(|list| page.element(list).handle)
}

/// Another record of the list in which `words` have picked the one that an element stands in.
pub(super) fn peer_of(page: &SurveyedPage, place: usize, words: &str) -> Option<Peer> {
    possible_records(page, place).find_map(|record| {
        let has_no_id = page.traits(place).address.as_ref().is_some_and(|address| !address.contains(char::is_numeric));
        Some(Peer {
            words: records::words_of_a_peer(page, record, words)?,
            in_place_of: words.into(),
            is_plain_link: has_no_id && page.words_in(record).len() == 1,
        })
    })
}

/// The label of the choice that the teacher makes by this element's own words, if that is one.
pub(super) fn by_own_words(page: &SurveyedPage, place: usize) -> Option<String> {
    let role = page.role(place);
    if role == "radio" {
        return Some(label_of_group(page, place));
    }
    if OPTIONS.contains(&role) {
        return Some(UNNAMED.into());
    }
    let may_title_a_card = matches!(role, "link" | "button") || !CONTROL_ROLES.contains(&role);
    let record = match records::row_around(page, place) {
        Some(row) => row,
        None if may_title_a_card => records::card_around(page, place)?,
        None => return None,
    };
    names_its_record(page, place, record).then(|| records::label_of_choice(page, record, place))
}

/// Whether the element's own words say which record is meant, as a row's title does and its Edit button does not.
fn names_its_record(page: &SurveyedPage, place: usize, record: usize) -> bool {
    let Some(words) = targets::by_words(page, place).into_iter().next() else { return false };
    if words.near.is_some() || page.element(place).kind == Kind::Field || !page.is_alone(&words, place) {
        return false;
    }
    let keys = records::keys_of(page, record);
    if keys.is_empty() && page.role(place) == "button" && records::row_around(page, place).is_none() {
        return false;
    }
    if keys.is_empty() || !CONTROL_ROLES.contains(&page.role(place)) {
        return !page.words_in(place).is_empty();
    }
    let longest = keys.iter().rev().max_by_key(|key| key.text.len());
    [keys.first(), longest].into_iter().flatten().any(|key| page.is_or_holds(place, key.holder))
}

/// The name of the group that a radio button is one of, or else the name under which it is sent.
fn label_of_group(page: &SurveyedPage, radio: usize) -> String {
    let group = page.around(radio).find(|&up| matches!(page.role(up), "radiogroup" | "group"));
    let group_name = group.map(|group| &page.element(group).name);
    first_label([group_name, page.traits(radio).identifiers.first()], UNNAMED)
}

/// What a person would call a list.
pub(super) fn label_of_control(page: &SurveyedPage, place: usize) -> String {
    let element = page.element(place);
    let text: String = element.text.chars().take(MAX_LABEL).collect();
    first_label([Some(&element.name), element.near.as_ref(), Some(&text)], UNNAMED)
}

/// What a person would call the value that an element shows: its label, or the words ahead of it.
pub(super) fn label_of_value(page: &SurveyedPage, place: usize) -> String {
    let element = page.element(place);
    let own_text = tidy(&element.text);
    let name = Some(&element.name).filter(|name| **name != own_text);
    let label = element.near.as_ref().filter(|_| page.is_control(place));
    let beside = page.words_in(page.around(place).next().unwrap_or(place));
    let ahead = beside.iter().map(|words| &words.text).find(|text| **text != own_text);
    first_label([name, label, ahead, element.near.as_ref()], "value")
}

/// What a person would call the words that they mark as an input. Neither the next button nor a sentence labels them.
pub(super) fn label_of_marked_words(page: &SurveyedPage, place: usize) -> String {
    if page.element(place).kind == Kind::Other && page.is_control(place) {
        return page.role(place).into();
    }
    let label = label_of_value(page, place);
    if label.split(' ').count() <= MAX_LABEL_WORDS && !label.ends_with('.') { label } else { "text".into() }
}

fn first_label<const N: usize>(labels: [Option<&String>; N], otherwise: &str) -> String {
    labels.into_iter().flatten().find(|label| !label.is_empty()).map_or(otherwise, String::as_str).into()
}
