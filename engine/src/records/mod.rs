//! What a record is: one row, item or card among others of its kind.
//!
//! An element is a record by its role ([`RECORD_ROLES`]), or as a *card*: it has siblings that are built like it, and
//! several texts. A record's *keys* are the texts that may tell it from the others. The items of a menu or a toolbar
//! are commands, and no records.
//!
//! This file answers for a surveyed page, which is what a target is written from. In a replay, `layout.rs` says which
//! record a `within = { text = "Ann" }` means, from the markup and the boxes of the live page.

mod layout;

pub(crate) use layout::are_one_record;

use std::collections::BTreeSet;

use crate::computer::{CONTROL_ROLES, RECORD_ROLES, without_query};
use crate::names::{has_a_word, has_words, tidy};
use crate::surveyed::{ShownWords, SurveyedPage};

/// The roles of what holds several records, or the whole page.
#[rustfmt::skip]
const COLLECTIONS: [&str; 9] = ["main", "table", "grid", "treegrid", "rowgroup", "list", "tree", "feed", "document"];
/// The roles of what holds commands and places to go, and no data.
const COMMAND_ROLES: [&str; 7] = ["navigation", "menu", "menubar", "tablist", "toolbar", "banner", "contentinfo"];
/// How far above an element its card may be.
const CARD_DEPTH: usize = 8;
/// A longer heading is a sentence, and no name for what a list holds.
const MAX_HEADING_WORDS: usize = 3;
const MAX_KEYS: usize = 5;

/// Whether the element at a place is a record by its role.
pub(crate) fn has_record_role(page: &SurveyedPage, place: usize) -> bool {
    RECORD_ROLES.contains(&page.role(place))
}

/// A place and those around it, up to its dialog or the page's main part, where any record ends.
fn up_to_bounds(page: &SurveyedPage, place: usize) -> impl Iterator<Item = usize> {
    page.up_from(place).take_while(|&up| !matches!(page.role(up), "main" | "dialog" | "iframe"))
}

/// Whether an item is data, and no command of a menu or a toolbar.
pub fn is_data(page: &SurveyedPage, item: usize) -> bool {
    let has_role = page.up_from(item).any(|up| COMMAND_ROLES.contains(&page.role(up)));
    let is_in_menu = page.around(item).any(|up| page.structure(up).is_menu);
    !has_role && (!is_in_menu || page.words_in(item).len() > 1)
}

/// The row or item that an element is, or stands in.
pub fn row_around(page: &SurveyedPage, place: usize) -> Option<usize> {
    let mut rows: Vec<usize> = up_to_bounds(page, place).filter(|&up| has_record_role(page, up)).collect();
    let outermost = *rows.last()?;
    // The items of a menu that has opened over a record belong to that record.
    let mut inside = page.up_from(place).take_while(|&up| up != outermost);
    if let Some(menu) = inside.find(|&up| page.structure(up).is_menu) {
        rows.retain(|&row| page.is_or_holds(row, menu));
    }
    // An item that holds nothing but buttons is a part of the record around it.
    let with_keys = rows.iter().find(|&&row| !keys_of(page, row).is_empty());
    let row = *with_keys.or(rows.first())?;
    (is_data(page, row) && !page.structure(row).is_header).then_some(row)
}

/// The card that an element stands in.
pub fn card_around(page: &SurveyedPage, place: usize) -> Option<usize> {
    // A closed fold of an accordion shows its title alone.
    let is_title = |inner: usize| page.role(inner) == "heading" || page.traits(inner).tag == "summary";
    let has_title = |card: usize| page.up_from(place).take_while(|&up| up != card).any(is_title);
    let is_card = |&up: &usize| page.structure(up).is_repeated && (page.words_in(up).len() > 1 || has_title(up));
    let card = up_to_bounds(page, place).skip(1).take(CARD_DEPTH).find(is_card)?;
    is_data(page, card).then_some(card)
}

/// The keys of a record, the most telling first. Its menus tell nothing, and its buttons only where the words of the
/// others' differ and it has no other words, as in an accordion.
pub fn keys_of(page: &SurveyedPage, record: usize) -> Vec<ShownWords> {
    let peers = &page.structure(record).peers;
    let is_shared = |key: &ShownWords| peers.iter().flatten().any(|text| tidy(text) == key.text);
    let path_to = |key: &ShownWords| page.up_from(key.holder).take_while(|&up| up != record);
    let is_on_button = |key: &ShownWords| {
        let control = path_to(key).map(|up| page.role(up)).find(|role| CONTROL_ROLES.contains(role));
        !matches!(control, None | Some("link"))
    };
    let mut all = page.words_in(record);
    all.retain(|key| !path_to(key).any(|up| page.structure(up).is_menu));
    let (on_buttons, mut keys): (Vec<ShownWords>, Vec<ShownWords>) = all.into_iter().partition(is_on_button);
    if !peers.is_empty() && keys.iter().all(is_shared) {
        keys.extend(on_buttons.into_iter().filter(|key| !is_shared(key)));
    }
    // `Select Ann` is the label of the checkbox in Ann's row, and `#ff0000` that of a swatch.
    let texts: Vec<String> = keys.iter().map(|key| key.text.clone()).filter(|text| has_a_word(text)).collect();
    let repeats_another = |key: &ShownWords| texts.iter().any(|text| *text != key.text && has_words(&key.text, text));
    let is_code = |key: &ShownWords| !key.text.contains(' ') && key.text.contains(char::is_numeric);
    let is_title = |key: &ShownWords| path_to(key).any(|up| page.role(up) == "heading");
    // A word such as a category may be this record's alone today. Its column shows that others can have it too.
    let own = page.words_in(record);
    let repeats_in_its_column = |key: &ShownWords| {
        let Some(place) = own.iter().position(|words| words.holder == key.holder) else { return false };
        let column: Vec<&String> = peers.iter().filter(|it| it.len() == own.len()).map(|it| &it[place]).collect();
        column.iter().collect::<BTreeSet<_>>().len() < column.len()
    };
    keys.sort_by_key(|key| {
        let tells_little = (is_shared(key), !has_a_word(&key.text), repeats_in_its_column(key));
        (tells_little, is_code(key), !is_title(key), repeats_another(key))
    });
    keys.truncate(MAX_KEYS);
    keys
}

/// What another record of the same list shows in the place of these `words`.
pub fn words_of_a_peer(page: &SurveyedPage, record: usize, words: &str) -> Option<String> {
    let own = page.words_in(record);
    let place = own.iter().position(|own| own.text == words)?;
    let alike = page.structure(record).peers.iter().filter(|peer| peer.len() == own.len());
    let others: Vec<String> = alike.map(|peer| tidy(&peer[place])).filter(|other| other != words).collect();
    let is_alone = |words: &&String| others.iter().filter(|other| other == words).count() == 1;
    others.iter().find(is_alone).or(others.first()).cloned()
}

/// The record that an element belongs to, if that shows `text`: the smallest thing around both, unless that holds
/// other records too. This is an estimate of what `layout.rs` would say.
pub fn showing(page: &SurveyedPage, place: usize, text: &str) -> Option<usize> {
    for up in page.up_from(place) {
        if page.says(up, text) {
            let is_one_record = has_record_role(page, up) || !holds_several_records(page, up, place, text);
            return is_one_record.then_some(up);
        }
        // An item of a menu or a toolbar says no more than its control does, and is no record.
        let has_own_words = tidy(&page.element(up).text).len() > tidy(&page.element(place).text).len();
        if has_record_role(page, up) && has_own_words {
            return None;
        }
    }
    None
}

/// Whether `outer`, which holds both `place` and `text`, holds them in different records.
fn holds_several_records(page: &SurveyedPage, outer: usize, place: usize, text: &str) -> bool {
    let label = page.label(place);
    let is_twin = |other: usize| other != place && page.role(other) == page.role(place) && page.label(other) == label;
    let is_own_record = |other: usize| page.is_shown(other) && has_record_role(page, other) && page.says(other, text);
    let mut inside = page.places().filter(|&other| page.holds(outer, other));
    COLLECTIONS.contains(&page.role(outer))
        || inside.any(|other| (!label.is_empty() && is_twin(other)) || is_own_record(other))
}

/// What the page calls a part of a record: the part's column, or else the list.
pub(crate) fn own_label(page: &SurveyedPage, record: usize, part: usize) -> Option<String> {
    let mut inside = page.up_from(part).take_while(|&up| up != record);
    if let Some(column) = inside.find_map(|up| page.structure(up).column.clone()) {
        return Some(column);
    }
    let list = page.around(record).find(|&up| matches!(page.role(up), "table" | "grid" | "treegrid" | "list" | "tree"));
    Some(page.element(list?).name.clone()).filter(|name| !name.is_empty())
}

/// What a person would call the choice of a record by one of its parts. Where the page does not say, it is the kind of
/// thing that the part links to, as in `/projects/office`, or else the heading above the list.
pub fn label_of_choice(page: &SurveyedPage, record: usize, part: usize) -> String {
    if let Some(label) = own_label(page, record, part) {
        return label;
    }
    let address = page.up_from(part).find_map(|up| page.traits(up).address.as_deref()).unwrap_or_default();
    let leads_into_page = address.contains('#') && !address.contains("#/");
    let path = if leads_into_page { "" } else { without_query(address) };
    let folder = path.trim_end_matches('/').rsplit('/').nth(1).filter(|it| it.chars().all(char::is_alphabetic));
    let heading = page.structure(record).heading.as_deref().filter(|it| it.split(' ').count() <= MAX_HEADING_WORDS);
    let kind = [folder, heading].into_iter().flatten().find(|words| has_a_word(words));
    kind.map_or("record".into(), singular)
}

/// One of an English plural. Other words stay as they are.
fn singular(words: &str) -> String {
    if let Some(stem) = words.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let is_plain_plural = !["ss", "us", "is", "ses"].iter().any(|ending| words.ends_with(ending));
    words.strip_suffix('s').filter(|_| is_plain_plural).unwrap_or(words).into()
}
