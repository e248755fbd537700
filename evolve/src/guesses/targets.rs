//! The targets for an element, as the engine writes them, with the skill's references put in. None spells out a value
//! that differs between cases.

use teachreplay_engine::computer::Kind;
use teachreplay_engine::model::{PlainTarget, Target};
use teachreplay_engine::names::{has_words, tidy};
use teachreplay_engine::targets::{Keys, Purpose, Steadiness, Wish};
use teachreplay_engine::{Template, records, targets};

use super::scene::Sought;
use crate::facts::page::TrialPage;
use crate::facts::steps::{Anchor, references_of};

const MAX_TARGETS: usize = 4;
/// The most targets that differ in their scope alone.
const MAX_SCOPES: usize = 2;
/// With more words than this beside a value, a name is likely to show other data too.
const MAX_WORDS_BESIDE_A_VALUE: usize = 4;
/// A whole sentence is no label.
const MAX_LABEL_WORDS: usize = 6;

/// The targets that mean the element at `place` alone, best first. With `by_record`, each holds an anchor of `sought`.
pub(super) fn targets_for(sought: &Sought, page: &TrialPage, place: usize, by_record: bool) -> Vec<Target> {
    let in_its_row = with_anchor_of_row(sought, page, place);
    let (sought, by_record) = in_its_row.as_ref().map_or((sought, by_record), |sought| (sought, true));
    let anchors: Vec<String> = sought.anchors.iter().map(|anchor| anchor.text.clone()).collect();
    let keeps_old_scope = by_record || anchors.is_empty();
    let old_scope = sought.target.within.as_ref().filter(|_| keeps_old_scope).map(|scope| scope.render(&sought.values));
    let is_read = sought.action.as_ref().is_some_and(|action| action.stores().is_some());
    let wish = Wish {
        purpose: if is_read { Purpose::Read } else { Purpose::Act },
        keys: Keys::Only(&anchors),
        keeps_to_record: false,
        prefers_counting: true,
        first_scope: old_scope.as_ref(),
        steadiness: &|words| steadiness(words, sought, page, place),
    };

    let mut found: Vec<Target> = Vec::new();
    for plain in targets::write(page, place, &wish) {
        let is_by_key =
            plain.within.as_ref().and_then(|scope| scope.text.as_ref()).is_some_and(|it| anchors.contains(it));
        let target = with_references(&plain, sought, page, place);
        let suits = if by_record { is_anchored(&target, &sought.anchors) } else { !is_by_key };
        let own = |target: &Target| Target { within: None, ..target.clone() };
        let namesakes = found.iter().filter(|known| own(known) == own(&target)).count();
        if suits && namesakes < MAX_SCOPES && !found.contains(&target) {
            found.push(target);
        }
        if found.len() == MAX_TARGETS {
            break;
        }
    }
    // A value may stand in the name by chance.
    if let Some(first) = found.first().filter(|first| first.name.as_ref().is_some_and(Template::is_templated)) {
        let name = first.name.as_ref().map(|name| Template::literal(&name.render(&sought.values)));
        let as_it_is = Target { name, ..first.clone() };
        if !by_record || is_anchored(&as_it_is, &sought.anchors) {
            found.insert(found.len().min(MAX_SCOPES), as_it_is);
        }
    }
    found
}

/// A control in a row that shows a value of the case is that row's, even while the list has no other.
fn with_anchor_of_row(sought: &Sought, page: &TrialPage, place: usize) -> Option<Sought> {
    let is_pressed =
        page.element(place).kind == Kind::Other && !sought.references.template(page.label(place)).is_templated();
    let row =
        records::row_around(page, place).filter(|&row| row != place && is_pressed && sought.anchors.is_empty())?;
    let shown = sought.references.template(&tidy(&page.element(row).text));
    let anchor = references_of(&shown, &sought.values).into_iter().next()?;
    Some(Sought { anchors: vec![anchor], ..sought.clone() })
}

/// The best target for an element that a new step works, which keeps to the sought record if it is in that.
pub(super) fn target_for_new_step(sought: &Sought, page: &TrialPage, place: usize) -> Option<Target> {
    let mut helper = sought.clone();
    helper.action = None;
    // A dialog that names the record is about it anyway.
    let is_alone_above = page.floats(place) && page.twins(place) == 1 && page.dialogs_around(place).next().is_some();
    let by_record = sought.is_in_record(page, place) && !is_alone_above;
    if !by_record || sought.anchors.iter().any(|anchor| has_words(page.label(place), &anchor.text)) {
        helper.target.within = None;
    }
    targets_for(&helper, page, place, by_record).into_iter().next()
}

fn is_anchored(target: &Target, anchors: &[Anchor]) -> bool {
    let written = target.to_string();
    anchors.is_empty() || anchors.iter().any(|anchor| written.contains(&anchor.template.to_string()))
}

/// Whether `words` are the label of the field at `place`, in which a value stands only by chance.
fn is_label(words: &str, sought: &Sought, page: &TrialPage, place: usize) -> bool {
    let element = page.element(place);
    let names_a_record = sought.anchors.iter().any(|anchor| has_words(words, &anchor.text));
    element.kind != Kind::Other && tidy(&element.name) == words && !names_a_record
}

/// Words with a number that the old target did not have, and long ones, are likely to show data.
fn steadiness(words: &str, sought: &Sought, page: &TrialPage, place: usize) -> Steadiness {
    let is_anchor = sought.anchors.iter().any(|anchor| anchor.text == words);
    if is_anchor || is_label(words, sought, page, place) {
        return Steadiness::Steady;
    }
    let template = sought.references.template(words);
    let own_words = template.render(&Default::default());
    let word_count = own_words.split_whitespace().count();
    let has_new_number = own_words.contains(char::is_numeric) && !sought.target.to_string().contains(char::is_numeric);
    let is_long_beside_a_value = template.is_templated() && word_count > MAX_WORDS_BESIDE_A_VALUE;
    let is_long_label = page.element(place).near.as_deref() == Some(words) && word_count > MAX_LABEL_WORDS;
    if has_new_number || is_long_beside_a_value || is_long_label { Steadiness::MayChange } else { Steadiness::Steady }
}

fn with_references(plain: &PlainTarget, sought: &Sought, page: &TrialPage, place: usize) -> Target {
    let mut target = plain.with_references(&|words| {
        if let Some(anchor) = sought.anchors.iter().find(|anchor| anchor.text == words) {
            return anchor.template.clone();
        }
        if is_label(words, sought, page, place) { Template::literal(words) } else { sought.references.template(words) }
    });
    let old_scope = &sought.target.within;
    if old_scope.as_ref().is_some_and(|scope| plain.within.as_deref() == Some(&scope.render(&sought.values))) {
        target.within.clone_from(old_scope);
    }
    target
}
