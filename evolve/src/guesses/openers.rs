//! What is worth opening in search of a missing target, and in which order.

use std::collections::HashSet;

use teachreplay_engine::computer::Kind;
use teachreplay_engine::names::has_words;
use teachreplay_engine::records;

use super::rank::likeness;
use super::scene::{Scene, Sought};
use super::weights::openers as weight;
use super::{factor_if, points_if};
use crate::facts::page::TrialPage;
use crate::facts::watched::Gesture;
use crate::facts::words::{CONFIRMERS, OPENERS, RETREATS, Words, says_any};

/// A gesture that exploring may try.
pub(crate) struct Ranked {
    pub gesture: Gesture,
    pub place: usize,
    pub score: f64,
}

/// The gestures to try on `page`, or on the elements `among` some of its places, best first.
pub(crate) fn openers(
    scene: &Scene<'_>,
    sought: &Sought,
    page: &TrialPage,
    among: Option<&[usize]>,
    everything: bool,
) -> Vec<Ranked> {
    let record = &scene.record_of(sought);
    let mut ranked = Vec::new();
    if among.is_none() {
        ranked.extend(on_the_record(record, page));
    }
    ranked.extend(beside_hidden_suspects(sought, page));
    // The missing control may itself be what opens the menu of the next step.
    if let Some(next) = scene.version.next_with_target(sought.at).and_then(|next| scene.sought(next)) {
        ranked.extend(beside_hidden_suspects(&next, page));
    }
    for place in page.controls() {
        ranked.push(Ranked { gesture: Gesture::Click, place, score: click_score(scene, sought, record, page, place) });
    }
    ranked.retain(|it| {
        it.gesture != Gesture::Click
            || !page.navigates(it.place)
            || (has_a_reason_to_follow(scene, sought, record, page, it.place)
                && scene.seen.unknown_load(page, it.place).is_none())
    });
    if !everything && among.is_none() && scene.goes_on_in_a_layer(sought.at, page) {
        ranked.retain(|it| page.floats(it.place));
    }
    let least = if everything && among.is_none() { f64::MIN_POSITIVE } else { weight::PROMISING };
    ranked.retain(|it| it.score >= least && among.is_none_or(|among| among.contains(&it.place)));
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut known = HashSet::new();
    ranked.retain(|it| known.insert((it.gesture, it.place)));
    ranked
}

/// A record may show its controls under the pointer, in a context menu, or once it is chosen.
fn on_the_record(record: &Sought, page: &TrialPage) -> Vec<Ranked> {
    let mut ranked = Vec::new();
    for anchor in &record.anchors {
        for place in page.holders_of(&anchor.text).into_iter().take(2) {
            ranked.push(Ranked { gesture: Gesture::Hover, place, score: weight::HOVER_THE_RECORD });
            ranked.push(Ranked { gesture: Gesture::RightClick, place, score: weight::RIGHT_CLICK_THE_RECORD });
            ranked.push(Ranked { gesture: Gesture::Click, place, score: weight::CLICK_THE_RECORD });
        }
    }
    ranked
}

/// A hidden control that looks like the sought one points to what hides it: the thing around it, or a control just ahead.
fn beside_hidden_suspects(sought: &Sought, page: &TrialPage) -> Vec<Ranked> {
    let mut ranked = Vec::new();
    for hidden in page.hidden() {
        let degree = likeness(sought, page, hidden).degree;
        if degree < weight::WORTH_REVEALING || (sought.needs_record() && !sought.is_in_record(page, hidden)) {
            continue;
        }
        if let Some(place) = page.controls().rev().find(|&place| place < hidden) {
            ranked.push(Ranked {
                gesture: Gesture::Hover,
                place,
                score: weight::HOVER_AHEAD_OF_HIDDEN + weight::LIKENESS_OF_HIDDEN * degree,
            });
            if may_be_opened(page, place) {
                let score = weight::CLICK_AHEAD_OF_HIDDEN
                    + weight::LIKENESS_OF_HIDDEN * degree
                    + points_if(page.traits(place).opens, weight::OPENS_HIDDEN);
                ranked.push(Ranked {
                    gesture: Gesture::Click,
                    place,
                    score: score * factor_if(page.navigates(place), weight::LINK_AHEAD_OF_HIDDEN),
                });
            }
        }
        if let Some(place) = page.around(hidden).next() {
            ranked.push(Ranked {
                gesture: Gesture::Hover,
                place,
                score: weight::HOVER_AROUND_HIDDEN + weight::LIKENESS_OF_HIDDEN * degree,
            });
        }
    }
    ranked
}

/// A link may write as it is followed, as "Unsubscribe" and "Approve" do. So it takes a reason to follow one: it has to do
/// with the task or its record, it says that it shows more, or it is a part of the app's frame.
pub(super) fn has_a_reason_to_follow(
    scene: &Scene<'_>,
    sought: &Sought,
    record: &Sought,
    page: &TrialPage,
    place: usize,
) -> bool {
    let name = page.label(place);
    let words = Words::of(name).and(&Words::of_all(&page.traits(place).descriptions));
    let is_about_the_task = words.found_in(&sought.words.clone().and(&scene.version.vocabulary())) > 0.0
        || record.anchors.iter().any(|anchor| has_words(name, &anchor.text));
    let is_in_the_frame =
        page.is_within(place, &["navigation", "menubar", "tablist"]) || scene.seen.is_on_other_pages(page, place);
    is_about_the_task || words.has_any(&OPENERS) || (is_in_the_frame && !page.is_in_each_row(place))
}

fn may_be_opened(page: &TrialPage, place: usize) -> bool {
    let (element, traits) = (page.element(place), page.traits(place));
    let address = traits.address.as_deref().unwrap_or_default();
    let leads_away = says_any(page.label(place), &RETREATS) || Words::of(address).has_any(&["logout", "signout"]);
    let has_a_value = element.kind != Kind::Other || matches!(page.role(place), "slider" | "option");
    let has_a_value = has_a_value || (page.role(place) == "radio" && element.checked == Some(true));
    !(element.disabled || has_a_value || leads_away || page.leaves_the_app(place) || (traits.submits && !traits.opens))
}

fn click_score(scene: &Scene<'_>, sought: &Sought, record: &Sought, page: &TrialPage, place: usize) -> f64 {
    let traits = page.traits(place);
    let is_in_record = record.is_in_record(page, place);
    let is_a_mode = page.element(place).checked.is_some();
    let is_in_a_row = records::row_around(page, place).is_some();
    let has_twins = page.twins(place) > 2 || (page.twins(place) > 1 && !sought.anchors.is_empty());
    // Controls with no name are twins only in that.
    let has_twins = has_twins && (!page.label(place).is_empty() || !sought.anchors.is_empty());
    let is_another_records = has_twins || page.is_in_each_row(place) || (is_a_mode && is_in_a_row);
    if !may_be_opened(page, place) || (!is_in_record && is_another_records) {
        return 0.0;
    }
    let spoken = Words::of(page.label(place)).and(&Words::of_all(&traits.descriptions));
    let markup = Words::of_all(traits.classes.iter().chain(&traits.identifiers));
    let is_menu = matches!(page.role(place), "menuitem" | "tab") && page.is_within(place, &["menubar", "tablist"]);
    let says_it_opens = spoken.has_any(&OPENERS) || (spoken.is_empty() && markup.has_any(&OPENERS));
    let score = weight::ANY_CONTROL
        + points_if(traits.opens || is_menu, weight::OPENS)
        + points_if(says_it_opens, weight::NAMED_AS_AN_OPENER)
        + points_if(
            markup.has_any(&["dropdown", "menu", "toggle", "caret"]) && !page.navigates(place),
            weight::MARKED_AS_A_MENU,
        )
        + points_if(is_a_mode && traits.form.is_none(), weight::SWITCHES_THE_MODE)
        + weight::NAMED_AFTER_THE_TASK * spoken.found_in(&Words::of(&scene.version.skill.id))
        + points_if(is_in_record, weight::IN_THE_RECORD)
        + weight::LIKENESS * likeness(sought, page, place).degree;
    let commits = spoken.has_any(&CONFIRMERS[..12]) && !traits.opens;
    // What is not in the record cannot lead to something that is.
    let misses_record = sought.needs_record() && !is_in_record;
    score
        * factor_if(page.navigates(place), weight::NAVIGATES)
        * factor_if(scene.seen.is_on_other_pages(page, place), weight::ON_OTHER_PAGES_TOO)
        * factor_if(commits, weight::COMMITS)
        * factor_if(misses_record, weight::OUTSIDE_THE_RECORD)
}
