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

use crate::computer::{CONTROL_ROLES, RECORD_ROLES};
use crate::names::tidy;
use crate::surveyed::{ShownWords, SurveyedPage};

/// The roles of what holds several records, or the whole page.
#[rustfmt::skip]
const COLLECTIONS: [&str; 9] = ["main", "table", "grid", "treegrid", "rowgroup", "list", "tree", "feed", "document"];
/// The roles of what holds commands and places to go, and no data.
const COMMAND_ROLES: [&str; 7] = ["navigation", "menu", "menubar", "tablist", "toolbar", "banner", "contentinfo"];
/// The words by which a class says the same, where no role does.
#[rustfmt::skip]
const COMMAND_CLASSES: [&str; 9] =
    ["nav", "navbar", "navigation", "menu", "tabs", "toolbar", "breadcrumb", "breadcrumbs", "pagination"];
/// How many elements, from an item outwards, may have such a class.
const COMMAND_CLASS_DEPTH: usize = 3;
/// How far above an element its card may be.
const CARD_DEPTH: usize = 6;
const MAX_KEYS: usize = 5;

/// Whether the element at a place is a record by its role.
pub(crate) fn has_record_role(page: &SurveyedPage, place: usize) -> bool {
    RECORD_ROLES.contains(&page.role(place))
}

/// A place and those around it, up to its dialog or the page's main part, where any record ends.
fn up_to_bounds(page: &SurveyedPage, place: usize) -> impl Iterator<Item = usize> {
    page.up_from(place).take_while(|&up| !matches!(page.role(up), "main" | "dialog" | "iframe"))
}

fn is_among_commands(page: &SurveyedPage, item: usize) -> bool {
    let has_role = page.up_from(item).any(|up| COMMAND_ROLES.contains(&page.role(up)));
    let classes = page.up_from(item).take(COMMAND_CLASS_DEPTH).flat_map(|up| &page.traits(up).classes);
    let mut words = classes.flat_map(|class| class.split(['-', '_']));
    has_role || words.any(|word| COMMAND_CLASSES.contains(&word.to_lowercase().as_str()))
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
    let is_data = !is_among_commands(page, row) && !page.structure(row).is_header;
    is_data.then_some(row)
}

/// The card that an element stands in.
pub fn card_around(page: &SurveyedPage, place: usize) -> Option<usize> {
    let is_card = |&up: &usize| page.structure(up).is_repeated && page.words_in(up).len() > 1;
    let card = up_to_bounds(page, place).skip(1).take(CARD_DEPTH).find(is_card)?;
    (!is_among_commands(page, card)).then_some(card)
}

/// The keys of a record, the most telling first. Its buttons and menus tell nothing.
pub fn keys_of(page: &SurveyedPage, record: usize) -> Vec<ShownWords> {
    let tells = |words: &ShownWords| {
        let path: Vec<usize> = page.up_from(words.holder).take_while(|&up| up != record).collect();
        let control = path.iter().map(|&up| page.role(up)).find(|role| CONTROL_ROLES.contains(role));
        let is_in_menu = path.iter().any(|&up| page.structure(up).is_menu);
        matches!(control, None | Some("link")) && !is_in_menu
    };
    let mut keys: Vec<ShownWords> = page.words_in(record).into_iter().filter(tells).collect();
    keys.sort_by_key(|key| !has_a_word(&key.text));
    keys.truncate(MAX_KEYS);
    keys
}

/// Whether a text has two letters in a row, as a number, a price or a date has not.
fn has_a_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1)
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

/// What a person would call the choice of a record by one of its parts: the part's column, or else the list.
pub fn label_of_choice(page: &SurveyedPage, record: usize, part: usize) -> String {
    let mut inside = page.up_from(part).take_while(|&up| up != record);
    if let Some(column) = inside.find_map(|up| page.structure(up).column.clone()) {
        return column;
    }
    let list = page.around(record).find(|&up| matches!(page.role(up), "table" | "grid" | "treegrid" | "list" | "tree"));
    match list.map(|list| &page.element(list).name) {
        Some(name) if !name.is_empty() => name.clone(),
        _ if page.role(record) == "row" => "row".into(),
        _ => "item".into(),
    }
}
