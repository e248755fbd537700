//! What an element could be said to be `within`.

use super::own::{by_css, by_name, by_test_id, selectors_with};
use super::weights::{self, Cost};
use super::{Keys, Purpose, Wish};
use crate::computer::CONTROL_ROLES;
use crate::names::tidy;
use crate::records;
use crate::surveyed::SurveyedPage;
use crate::terms::PlainTarget;

/// The roles of the parts of a page that stay what they are, whatever data they show.
#[rustfmt::skip]
const AREAS: [&str; 18] = [
    "dialog", "alertdialog", "form", "search", "group", "radiogroup", "menu", "menubar", "listbox", "toolbar", "tablist",
    "tabpanel", "navigation", "banner", "complementary", "region", "main", "iframe",
];

pub(super) struct Scope {
    pub target: PlainTarget,
    pub cost: Cost,
    /// The element that it describes, if that is known.
    pub place: Option<usize>,
    /// Whether it describes a record by one of its keys.
    pub is_by_key: bool,
    pub proof: Proof,
}

/// What has to be checked before a target is known to mean one element alone.
#[derive(Clone)]
pub(super) enum Proof {
    NoneNeeded,
    /// That this scope means the element at this place, and no other.
    ScopeIsAlone(PlainTarget, usize),
    /// What the whole target means. This is for the scopes that the caller has given.
    WholeTarget,
}

impl Scope {
    fn of(place: usize, target: PlainTarget, cost: Cost) -> Self {
        let proof = Proof::ScopeIsAlone(target.clone(), place);
        Self { target, cost, place: Some(place), is_by_key: false, proof }
    }

    fn given(target: PlainTarget, cost: Cost) -> Self {
        Self { target, cost, place: None, is_by_key: false, proof: Proof::WholeTarget }
    }
}

/// The scopes for the element at `place`. `rivals` are the elements that it has to be told from.
pub(super) fn around(page: &SurveyedPage, place: usize, rivals: &[usize], wish: &Wish<'_>) -> Vec<Scope> {
    let mut all = Vec::new();
    if let Some(first) = wish.first_scope {
        all.push(Scope::given(first.clone(), weights::FIRST_SCOPE));
    }
    match wish.keys {
        Keys::Only(keys) => all.extend(keys.iter().flat_map(|key| by_given_key(page, place, key))),
        Keys::Preferring(preferred) => {
            for record in records_around(page, place, rivals) {
                all.extend(by_keys(page, record, place, preferred, wish));
            }
        }
    }
    all.extend(areas_around(page, place));
    all
}

/// Its row, its card, and the largest thing around it that holds no rival, such as one of two sections.
fn records_around(page: &SurveyedPage, place: usize, rivals: &[usize]) -> Vec<usize> {
    let holds_no_rival = |&up: &usize| !rivals.iter().any(|&rival| page.holds(up, rival));
    let apart = if rivals.is_empty() { None } else { page.around(place).take_while(holds_no_rival).last() };
    let mut all = Vec::new();
    for record in [records::row_around(page, place), records::card_around(page, place), apart].into_iter().flatten() {
        if record != place && !all.contains(&record) {
            all.push(record);
        }
    }
    all
}

/// A record by each of its keys. A row goes by its first key within something around it too, for where no key is
/// its alone.
fn by_keys(page: &SurveyedPage, record: usize, place: usize, preferred: &[String], wish: &Wish<'_>) -> Vec<Scope> {
    // In a tree, an item means itself and not the items under it.
    let mut between = page.around(place).take_while(|&up| up != record);
    let is_inner_item = |up: usize| page.role(up) == page.role(record) && !records::keys_of(page, up).is_empty();
    if records::has_record_role(page, record) && between.any(is_inner_item) {
        return Vec::new();
    }
    let mut all = Vec::new();
    for key in records::keys_of(page, record) {
        if wish.purpose == Purpose::Read && page.is_or_holds(place, key.holder) {
            continue;
        }
        let cost = if preferred.contains(&key.text) { weights::GIVEN_KEY } else { weights::KEY };
        let target = PlainTarget { text: Some(key.text), ..kind_of(page, record) };
        all.push(Scope { is_by_key: true, ..Scope::of(record, target, cost) });
    }
    if let Some(first) = all.first().filter(|_| records::has_record_role(page, record)) {
        all.extend(within_something(page, record, &first.target));
    }
    if let Some(by_key) = all.first().map(|first| first.target.clone())
        && let Some(nth) = page.number_of_scope(&by_key, record)
    {
        let counted = Scope::of(record, PlainTarget { nth: Some(nth.into()), ..by_key }, weights::COUNTED_RECORD);
        all.push(Scope { proof: Proof::NoneNeeded, ..counted });
    }
    all
}

/// A row that `by_key` does not tell from all others, within each thing around it that holds none of those.
fn within_something(page: &SurveyedPage, row: usize, by_key: &PlainTarget) -> Vec<Scope> {
    let Some(rivals) = page.rivals(by_key, row).filter(|rivals| !rivals.is_empty()) else { return Vec::new() };
    let mut outers = areas_around(page, row);
    for outer in page.around(row).filter(|&up| records::has_record_role(page, up)) {
        for key in records::keys_of(page, outer).into_iter().take(1) {
            outers.push(Scope::of(outer, PlainTarget { text: Some(key.text), ..kind_of(page, outer) }, weights::KEY));
        }
    }
    outers.retain(|outer| outer.place.is_some_and(|outer| !rivals.iter().any(|&rival| page.holds(outer, rival))));
    let within = |outer: Scope| Scope {
        target: by_key.clone().within(outer.target),
        cost: weights::KEY + outer.cost,
        place: Some(row),
        is_by_key: true,
        proof: outer.proof,
    };
    outers.into_iter().map(within).collect()
}

/// What a record has in common with the others of its list: a role, or else a test id, or else a class.
fn kind_of(page: &SurveyedPage, record: usize) -> PlainTarget {
    if let Some(role) = page.telling_role(record) {
        return PlainTarget { role: Some(role.into()), ..PlainTarget::default() };
    }
    if let Some(target) = by_test_id(page, record) {
        return target;
    }
    selectors_with(page, record, '.').next().map(by_css).unwrap_or_default()
}

/// The element's record by a key that the caller has given, if it shows that: with its role, and without.
fn by_given_key(page: &SurveyedPage, place: usize, key: &str) -> Vec<Scope> {
    let Some(record) = records::showing(page, place, key) else { return Vec::new() };
    let by_text = PlainTarget { text: Some(key.into()), ..PlainTarget::default() };
    let mut all = Vec::new();
    if let Some(row) = page.up_from(record).find(|&up| records::has_record_role(page, up)) {
        let with_role = PlainTarget { role: Some(page.role(row).into()), ..by_text.clone() };
        all.push(Scope::given(with_role, weights::GIVEN_KEY));
    }
    all.push(Scope::given(by_text, weights::GIVEN_KEY));
    all
}

/// Each element around one, innermost first, by what does not depend on its data.
fn areas_around(page: &SurveyedPage, place: usize) -> Vec<Scope> {
    let mut all = Vec::new();
    for up in page.around(place) {
        let mut add = |target: PlainTarget, cost: Cost| all.push(Scope::of(up, target, cost));
        if let Some(role) = page.telling_role(up) {
            let by_role = PlainTarget { role: Some(role.into()), ..PlainTarget::default() };
            let is_named_by_data = role.ends_with("cell") || CONTROL_ROLES.contains(&role);
            if !is_named_by_data {
                for named in by_name(page, up) {
                    add(named, weights::AREA);
                }
            }
            if AREAS.contains(&role) {
                add(by_role.clone(), weights::AREA);
                if let Some(text) = text_of_submit_button(page, up) {
                    add(PlainTarget { text: Some(text), ..by_role }, weights::KEY);
                }
            } else if !is_named_by_data && !records::has_record_role(page, up) {
                add(by_role, weights::SCOPE_BY_ROLE);
            }
        }
        if let Some(target) = by_test_id(page, up) {
            add(target, weights::SCOPE_BY_ID);
        }
        for id in selectors_with(page, up, '#') {
            add(by_css(id), weights::SCOPE_BY_ID);
        }
        for class in selectors_with(page, up, '.') {
            add(by_css(class), weights::SCOPE_BY_CLASS);
        }
    }
    all
}

/// What tells one of several forms with no name from the others.
fn text_of_submit_button(page: &SurveyedPage, form: usize) -> Option<String> {
    let buttons = page.shown_with_role("button").iter();
    let button = buttons.copied().find(|&button| page.traits(button).submits && page.holds(form, button))?;
    Some(tidy(&page.element(button).text)).filter(|text| !text.is_empty())
}
