//! Guesses that give a step another target or another gesture.

use std::sync::Arc;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::Kind;
use teachreplay_engine::model::Target;
use teachreplay_engine::records;

use super::rank::{Suspect, likeness};
use super::scene::{Scene, Sought};
use super::targets::{target_for_new_step, targets_for};
use super::weights::retarget as weight;
use super::{PER_KIND, Proposal, factor_if};
use crate::facts::page::TrialPage;
use crate::facts::watched::{Finding, Gesture, Opener};
use crate::facts::words::{CONFIRMERS, Words};
use crate::patches::candidate::sets_a_field;
use crate::patches::{EditStep, InsertStep, Patch, Patches};

/// For a target that is missing or blocked: each element that could have taken its place.
pub(super) fn other_elements(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(sought) = scene.sought(scene.failed) else { return Vec::new() };
    replacements(scene, &sought, scene.page, 1.0)
}

/// A target that two steps share has changed alike for both.
pub(super) fn as_in_earlier_step(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(old) = scene.failed_action().and_then(Action::target).map(ToString::to_string) else { return Vec::new() };
    let steps = &scene.version.steps;
    let mut proposals = Vec::new();
    for earlier in steps[..scene.failed].iter().filter(|it| it.origin.is_guessed && it.home == steps[scene.failed].home)
    {
        let taught = earlier.origin.taught.as_ref().and_then(|step| step.action.target());
        if let Some(new) = earlier.written.action.target()
            && taught.is_some_and(|taught| taught.to_string() == old)
            && scene.page.meant(new, &scene.values).len() == 1
        {
            let edit = EditStep { target: Some(new.clone()), ..EditStep::at(scene.failed) };
            proposals.push(Proposal::of(
                weight::AS_IN_AN_EARLIER_STEP,
                Patch::EditStep(edit),
                "an earlier step had the same target, and has this now",
            ));
        }
    }
    proposals
}

/// What used to open under the pointer may now need a click.
pub(super) fn click_for_hover(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(at) = scene.failed.checked_sub(1).filter(|&at| !scene.version.is_inserted(at)) else { return Vec::new() };
    let has_opened =
        scene.seen.before(at).is_some_and(|it| scene.page.controls().any(|place| scene.page.is_new(place, it)));
    if !matches!(scene.step(at).action, Action::Hover(_))
        || has_opened
        || scene.sought(at).is_some_and(|it| it.needs_record())
    {
        return Vec::new();
    }
    let edit = EditStep { action: Some("click".into()), ..EditStep::at(at) };
    vec![Proposal::of(weight::CLICK_FOR_HOVER, Patch::EditStep(edit), "nothing opens under the pointer any more")]
}

/// For each suspect on `page` but the step's own element, the guess that the step works on that.
fn replacements(scene: &Scene<'_>, sought: &Sought, page: &TrialPage, factor: f64) -> Vec<Proposal> {
    let own = scene.only_place(sought.at, page);
    let mut proposals = Vec::new();
    for suspect in scene.suspects(sought, page, None).into_iter().take(2 * PER_KIND) {
        let by_record = sought.is_in_record(page, suspect.place);
        let Some(target) = targets_for(sought, page, suspect.place, by_record).into_iter().next() else { continue };
        let only_scrolls = scene.step(sought.at).action.name() == "scroll_to";
        if (own == Some(suspect.place) && suspect.action.is_none()) || (only_scrolls && suspect.action.is_some()) {
            continue;
        }
        let (edit, reason) = replacement(sought, sought.at, page, &suspect, &target);
        let factor = factor * factor_if(was_pressed_in_vain(scene, page, suspect.place), weight::PRESSED_IN_VAIN);
        proposals.push(Proposal::of(suspect.score * factor, edit, reason));
    }
    proposals
}

/// Whether exploring has pressed a control, and it has neither sent what was typed nor opened anything.
fn was_pressed_in_vain(scene: &Scene<'_>, page: &TrialPage, place: usize) -> bool {
    let is_it = |opener: &Opener| opener.page.element(opener.place).handle == page.element(place).handle;
    let is_in_vain = |finding: &&Finding| finding.revealed.is_empty() && finding.share_sent == 0.0;
    scene.seen.explored.findings.iter().filter(is_in_vain).any(|it| matches!(&it.way[..], [only] if is_it(only)))
}

/// A step that picks its element by a number may have met another, and worked all the same.
pub(super) fn other_numbers(scene: &Scene<'_>) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for at in scene.version.counting_steps().filter(|&at| !scene.version.is_guessed(at)) {
        if let (Some(page), Some(sought)) = (scene.seen.before(at), scene.sought(at)) {
            proposals.extend(replacements(scene, &sought, page, weight::OTHER_NUMBER));
        }
    }
    proposals
}

fn replacement(sought: &Sought, at: usize, page: &TrialPage, suspect: &Suspect, target: &Target) -> (Patch, String) {
    let edit = EditStep { target: Some(target.clone()), action: suspect.action.map(Into::into), ..EditStep::at(at) };
    let old = sought.target.describe(&sought.values);
    (Patch::EditStep(edit), format!("{} takes the place of {old}: {}", page.describe(suspect.place), suspect.why))
}

/// For a target that is ambiguous: each of the elements that it means.
pub(super) fn each_match(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(sought) = scene.sought(scene.failed) else { return Vec::new() };
    let page = scene.page;
    let meant = scene.meant_by(scene.failed, page);
    let mut proposals = Vec::new();
    for suspect in scene.suspects(&sought, page, Some(&meant)) {
        let by_record = sought.is_in_record(page, suspect.place);
        let Some(target) = targets_for(&sought, page, suspect.place, by_record).into_iter().next() else { continue };
        let edit = EditStep { target: Some(target.clone()), ..EditStep::at(scene.failed) };
        let reason =
            format!("{} elements are {}, and this is the one", meant.len(), sought.target.describe(&sought.values));
        // A twin that has come with the last click, and is no part of the page's frame, is the likelier.
        let is_frame = page.is_within(suspect.place, &["navigation", "banner", "contentinfo", "complementary"]);
        let is_new = scene.came_with_last_press(scene.failed, page, suspect.place);
        let score =
            suspect.score * factor_if(is_frame, weight::TWIN_IN_THE_PAGES_FRAME) * factor_if(!is_new, weight::OLD_TWIN);
        proposals.push(Proposal::of(score, Patch::EditStep(edit), reason));
    }
    // The old target may fit too much, or only its scope may have a twin.
    proposals.extend(replacements(scene, &sought, page, weight::NONE_OF_THE_TWINS));
    proposals
}

/// For a guess that does not single its element out in a replay, or in another case: other ways to write it.
pub(super) fn other_targets(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(sought) = scene.sought(scene.failed) else { return Vec::new() };
    let page = scene.page;
    let has_opener = scene.failed > 0 && scene.version.is_inserted(scene.failed - 1);
    let revealed: Vec<usize> = match scene.seen.before(scene.failed.saturating_sub(1)).filter(|_| has_opener) {
        Some(earlier) => page.controls().filter(|&place| page.is_new(place, earlier)).collect(),
        None => Vec::new(),
    };
    let among = Some(&revealed[..]).filter(|revealed| !revealed.is_empty());
    let mut proposals = Vec::new();
    let mut suspects = scene.suspects(&sought, page, among);
    // A new step was made for one element, and any other would be a guess for which nothing speaks.
    suspects.retain(|it| {
        !scene.version.is_inserted(scene.failed)
            || likeness(&sought, page, it.place).degree > weight::SAME_WORDS
            || sought.words.is_empty()
    });
    for suspect in suspects.into_iter().take(1) {
        let mut score = suspect.score;
        for target in targets_for(&sought, page, suspect.place, sought.is_in_record(page, suspect.place)) {
            let (edit, reason) = replacement(&sought, scene.failed, page, &suspect, &target);
            proposals.push(Proposal::of(score, edit, reason));
            score *= weight::EACH_LATER_TARGET;
        }
    }
    proposals
}

/// For each thing that exploring has brought into view: the steps that do so, with the target that was found there.
pub(super) fn revealed_elements(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(sought) = scene.sought(scene.failed) else { return Vec::new() };
    let mut proposals = Vec::new();
    for finding in scene.seen.explored.findings.iter().filter(|it| !it.way.is_empty() && !it.revealed.is_empty()) {
        proposals.extend(opener_in_its_place(scene, &sought, finding));
        let Some(way) = steps_to(scene, &sought, finding) else { continue };
        let page = &finding.page;
        let detour =
            weight::EACH_OPENER.powi(way.len() as i32) * factor_if(page.url != scene.page.url, weight::ON_ANOTHER_PAGE);
        let detour = detour * factor_if(has_written_on_the_way(scene, finding), weight::OPENER_THAT_WRITES);
        let detour = detour * factor_if(lacks_the_next_target(scene, page), weight::LACKS_THE_NEXT_TARGET);
        if scene.only_place(scene.failed, page).is_some_and(|place| finding.revealed.contains(&place)) {
            proposals.push(Proposal { score: detour, patches: way });
            continue;
        }
        let is_by_record = finding.way.iter().any(|opener| sought.is_in_record(&opener.page, opener.place));
        for suspect in scene.suspects(&sought, page, Some(&finding.revealed)).into_iter().take(3) {
            let by_record = sought.is_in_record(page, suspect.place);
            if sought.needs_record() && !by_record && !is_by_record {
                continue;
            }
            let Some(target) = targets_for(&sought, page, suspect.place, by_record).into_iter().next() else {
                continue;
            };
            let mut patches = way.clone();
            patches.push(replacement(&sought, scene.failed + way.len(), page, &suspect, &target));
            proposals.push(Proposal { score: suspect.score * detour, patches });
        }
    }
    proposals
}

/// What only opens something sends no write.
fn has_written_on_the_way(scene: &Scene<'_>, finding: &Finding) -> bool {
    let is_same = |a: &Opener, b: &Opener| Arc::ptr_eq(&a.page, &b.page) && a.place == b.place;
    let is_on_the_way = |part: &&Finding| {
        part.way.len() <= finding.way.len() && part.way.iter().zip(&finding.way).all(|(a, b)| is_same(a, b))
    };
    scene.seen.explored.findings.iter().filter(is_on_the_way).any(|part| part.would_write)
}

/// The step after a field works on the same page, as a rule.
fn lacks_the_next_target(scene: &Scene<'_>, page: &TrialPage) -> bool {
    let next = scene.version.next_with_target(scene.failed).filter(|_| scene.failed_action().is_some_and(sets_a_field));
    next.is_some_and(|next| scene.meant_by(next, page).is_empty())
}

/// The new steps that do what led to a finding.
fn steps_to(scene: &Scene<'_>, sought: &Sought, finding: &Finding) -> Option<Patches> {
    let record = scene.record_of(sought);
    let mut patches = Vec::new();
    for (at, opener) in (scene.failed..).zip(&finding.way) {
        let (page, place) = (&opener.page, opener.place);
        let (action, reason) = match opener.gesture {
            Gesture::Hover => ("hover", "shows only while the pointer is on"),
            Gesture::RightClick => ("right_click", "is in the context menu of"),
            Gesture::Click
                if matches!(page.role(place), "checkbox" | "switch" | "radio")
                    && page.element(place).checked == Some(false) =>
            {
                ("check", "shows after a check of")
            }
            Gesture::Click => ("click", "is behind"),
        };
        // An earlier step has chosen the record, so on that record's own page there is nothing to choose.
        let is_in_a_list = records::row_around(page, place).or_else(|| records::card_around(page, place)).is_some();
        let is_on_its_page = scene.seen.before(record.at).is_some_and(|earlier| earlier.url != page.url);
        let owner = if is_on_its_page && !is_in_a_list && page.twins(place) == 1 { sought } else { &record };
        let step = InsertStep::before(at, action, Some(&target_for_new_step(owner, page, place)?));
        patches.push((Patch::InsertStep(step), format!("the next step's target {reason} {}", page.describe(place))));
    }
    Some(patches)
}

/// A control that reveals what the next step looks for is what the failed step was for, whatever it is called now.
fn opener_in_its_place(scene: &Scene<'_>, sought: &Sought, finding: &Finding) -> Option<Proposal> {
    let [opener] = &finding.way[..] else { return None };
    let action = match (sought.action.as_ref()?, opener.gesture) {
        (Action::Click(_), Gesture::Click) | (Action::Hover(_), Gesture::Hover) => None,
        (Action::Click(_), Gesture::Hover) => Some("hover"),
        (Action::Hover(_), Gesture::Click) => Some("click"),
        _ => return None,
    };
    let next = scene.sought(scene.version.next_with_target(scene.failed)?)?;
    let next_score = scene.best_score(&next, &finding.page, Some(&finding.revealed));
    let by_record = sought.is_in_record(&opener.page, opener.place);
    if next_score < weight::REVEALS_THE_NEXT_TARGET || (sought.needs_record() && !by_record) {
        return None;
    }
    let target = targets_for(sought, &opener.page, opener.place, by_record).into_iter().next()?;
    let why = "it opens what the next step needs".into();
    let suspect = Suspect { place: opener.place, score: weight::OPENER_FOR_THE_NEXT_STEP * next_score, action, why };
    let (edit, reason) = replacement(sought, scene.failed, &opener.page, &suspect, &target);
    Some(Proposal::of(suspect.score, edit, reason))
}

/// For a button that is gone from behind a field: the field may be sent with Enter.
pub(super) fn enter_key(scene: &Scene<'_>) -> Vec<Proposal> {
    enter_in_place_of(scene, scene.failed, scene.page).into_iter().collect()
}

/// Where a dialog has become a field in the page, the click that sent it may meet the very button that opened it.
pub(super) fn enter_for_second_click(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(at) = scene.last_press_before(scene.failed + 1) else { return Vec::new() };
    let target_of = |at: usize| scene.step(at).action.target().map(ToString::to_string);
    let is_same_button = scene.last_press_before(at).is_some_and(|opening| target_of(opening) == target_of(at));
    let with_the_field = scene.seen.before(at.saturating_sub(1)).filter(|_| is_same_button);
    let proposal = with_the_field.and_then(|page| enter_in_place_of(scene, at, page));
    proposal.map(|proposal| Proposal { score: weight::ENTER_FOR_SECOND_CLICK, ..proposal }).into_iter().collect()
}

fn enter_in_place_of(scene: &Scene<'_>, at: usize, page: &TrialPage) -> Option<Proposal> {
    let Action::Click(click) = &scene.version.steps.get(at)?.written.action else { return None };
    let fill = at.checked_sub(1).filter(|&previous| matches!(scene.step(previous).action, Action::Fill(_)))?;
    let field = scene.only_place(fill, page).or_else(|| page.controls().find(|&place| page.traits(place).focused))?;
    // A page that cannot tell where its focus is cannot tell what Enter would set off either.
    if page.element(field).kind != Kind::Field
        || page.traits(field).tag.is_empty()
        || page.traits(field).tag == "textarea"
    {
        return None;
    }
    let form = page.traits(field).form;
    let has_button =
        page.controls().any(|place| form.is_some() && page.traits(place).form == form && page.traits(place).submits);
    let on = scene.step(fill).action.target().cloned();
    let edit = EditStep { action: Some("press".into()), target: on, ..EditStep::at(at) };
    let reason = format!("the field is sent with Enter, and no longer by {}", click.target.describe(&scene.values));
    Some(Proposal::of(
        if has_button { weight::ENTER_BESIDE_A_BUTTON } else { weight::ENTER },
        Patch::EditStep(edit),
        reason,
    ))
}

/// For an action that found its target and did not have its effect: another element, or another gesture.
pub(super) fn other_gestures(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(at) = scene.version.last_action_before(scene.failed + 1) else { return Vec::new() };
    let Some(page) = scene.seen.before(at).filter(|_| !scene.version.is_guessed(at)) else { return Vec::new() };
    let mut proposals: Vec<Proposal> = enter_in_place_of(scene, at, page).into_iter().collect();
    proposals.extend(double_click(scene, at, page));
    match (&scene.step(at).action, scene.sought(at)) {
        (Action::Press(_), _) => proposals.extend(button_for_key(scene, at, page)),
        (_, Some(sought)) => proposals.extend(replacements(scene, &sought, page, weight::TARGET_HAD_NO_EFFECT)),
        (_, None) => {}
    }
    proposals
}

/// An item that a click used to open may now only be chosen by one.
fn double_click(scene: &Scene<'_>, at: usize, page: &TrialPage) -> Option<Proposal> {
    let is_item = scene.sought(at)?.needs_record() && scene.page.url == page.url;
    let edit = EditStep { action: Some("double_click".into()), ..EditStep::at(at) };
    let proposal = Proposal::of(weight::DOUBLE_CLICK, Patch::EditStep(edit), "a single click no longer opens it");
    (is_item && matches!(scene.step(at).action, Action::Click(_))).then_some(proposal)
}

/// A form that a key used to send may now need its button.
fn button_for_key(scene: &Scene<'_>, at: usize, page: &TrialPage) -> Vec<Proposal> {
    let sought = scene.sought_as(at, &Target::named("button", "Submit"));
    let sends = |place: &usize| page.traits(*place).submits || Words::of(page.label(*place)).has_any(&CONFIRMERS);
    let buttons: Vec<usize> = page.controls().filter(sends).collect();
    let mut proposals = Vec::new();
    for suspect in scene.suspects(&sought, page, Some(&buttons)) {
        let Some(target) = target_for_new_step(&sought, page, suspect.place) else { continue };
        let edit = EditStep { action: Some("click".into()), target: Some(target.clone()), ..EditStep::at(at) };
        let reason = format!("the form is sent by {}, and no longer by a key", page.describe(suspect.place));
        proposals.push(Proposal::of(weight::BUTTON_FOR_KEY * suspect.score, Patch::EditStep(edit), reason));
    }
    proposals
}

/// The click ahead of the failed step may have met a namesake that does something else now.
pub(super) fn previous_click(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(at) = scene.last_press_before(scene.failed).filter(|&at| !scene.version.is_guessed(at)) else {
        return Vec::new();
    };
    let (Some(page), Some(sought)) = (scene.seen.before(at), scene.sought(at)) else { return Vec::new() };
    let mut proposals = replacements(scene, &sought, page, weight::PREVIOUS_CLICK);
    proposals.truncate(2);
    proposals.extend(double_click(scene, at, page));
    proposals
}
