//! Guesses that come of what was sent: the control that sends the form, the key or button that a value needs before it is
//! sent at all, and the new address of a write.

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Kind, PageRequest};
use teachreplay_engine::model::Target;
use teachreplay_engine::names::has_words;
use teachreplay_engine::replay::{Cause, Lacking};
use teachreplay_engine::risk::declines;
use teachreplay_reports::Truth;

use super::rank::likeness;
use super::scene::{Scene, Sought};
use super::targets::{target_for_new_step, targets_for};
use super::weights::sending as weight;
use super::{Proposal, Ranked, factor_if};
use crate::facts::case::CaseRun;
use crate::facts::page::TrialPage;
use crate::facts::sent::Typed;
use crate::facts::watched::{Finding, Gesture};
use crate::facts::words::{RETREATS, Words, says_any};
use crate::patches::candidate::{presses, sets_a_field};
use crate::patches::{EditStep, InsertStep, Patch, Which};

/// How many controls behind a field may be the button that takes its value.
const NEAR_A_FIELD: usize = 3;

impl Scene<'_> {
    /// What is known of the control that should have sent the form, if that is what the case lacks: its step has no
    /// target, or nothing was sent when it acted.
    pub fn sender_sought(&self, cause: Option<Cause>) -> Option<Sought> {
        let unsaved = self.seen.unsaved(&self.page.url);
        let last_typed = unsaved.last()?.at;
        match cause {
            Some(Cause::TargetMissing | Cause::TargetBlocked) => {
                let steps = &self.version.skill.steps;
                let is_followed_by_field = steps.get(self.failed + 1).is_some_and(|next| sets_a_field(&next.action));
                let is_the_sender = match steps.iter().any(|step| step.sends.is_some()) {
                    true => self.step(self.failed).sends.is_some(),
                    false => !is_followed_by_field,
                };
                self.sought(self.failed).filter(|_| is_the_sender && presses(&self.step(self.failed).action))
            }
            Some(Cause::NoEffect | Cause::SuccessUnmet) | None => {
                let last = self.version.last_action_before(self.failed + 1)?;
                let has_written = self.seen.writes.iter().any(|it| it.at > last_typed && !self.seen.is_autosave(it));
                let is_the_end = self.version.next_with_target(last).is_none() || self.step(last).sends.is_some();
                (!has_written && is_the_end).then(|| self.sought_as(last + 1, &Target::named("button", "Save")))
            }
            Some(_) => None,
        }
    }
}

fn is_button(page: &TrialPage, place: usize) -> bool {
    let (element, name) = (page.element(place), page.label(place));
    let is_pressed = page.is_control(place) && element.kind == Kind::Other && element.checked.is_none();
    is_pressed && !element.disabled && !page.navigates(place) && !says_any(name, &RETREATS) && !declines(name)
}

/// The clicks that may send the form, on `page` or `among` some of its places, the likeliest first.
pub(crate) fn senders(scene: &Scene<'_>, sought: &Sought, page: &TrialPage, among: Option<&[usize]>) -> Vec<Ranked> {
    let taken = scene.taken_places(sought.at, page);
    let mut suspects = scene.suspects(sought, page, among);
    suspects.retain(|it| is_button(page, it.place) && !taken.contains(&it.place));
    suspects.into_iter().map(|it| Ranked { gesture: Gesture::Click, place: it.place, score: it.score }).collect()
}

/// For each way that exploring has seen to end in a write with the typed values: the steps that go it.
pub(super) fn ways_to_the_write(scene: &Scene<'_>, cause: Option<Cause>) -> Vec<Proposal> {
    let Some(sought) = scene.sender_sought(cause) else { return Vec::new() };
    let is_missing = matches!(cause, Some(Cause::TargetMissing | Cause::TargetBlocked));
    let ways = scene.seen.explored.findings.iter().filter(|finding| finding.share_sent > 0.0);
    ways.filter_map(|finding| way_to_the_write(scene, &sought, finding, is_missing)).collect()
}

/// Where the step's own target `is_missing`, the control of the way that is most like that takes its place.
fn way_to_the_write(scene: &Scene<'_>, sought: &Sought, finding: &Finding, is_missing: bool) -> Option<Proposal> {
    let own = if is_missing { scene.failed } else { scene.version.last_action_before(scene.failed + 1)? };
    let step = scene.step(own);
    let degree = |at: &usize| likeness(sought, &finding.way[*at].page, finding.way[*at].place).degree;
    let heir = (0..finding.way.len()).max_by(|a, b| degree(a).total_cmp(&degree(b))).filter(|_| is_missing);
    let mut patches = Vec::new();
    for (index, opener) in finding.way.iter().enumerate() {
        let (page, place) = (&opener.page, opener.place);
        let is_last = index + 1 == finding.way.len();
        let deed = if is_last { "sends what was typed" } else { "leads to the control that sends what was typed" };
        let reason = format!("{} {deed}", page.describe(place));
        let at = own + index;
        let patch = match heir {
            Some(heir) if index < heir => {
                Patch::InsertStep(InsertStep::before(at, "click", Some(&target_for_new_step(sought, page, place)?)))
            }
            Some(heir) if index == heir => {
                let target = targets_for(sought, page, place, sought.is_in_record(page, place)).into_iter().next();
                let action = matches!(step.action, Action::Press(_)).then(|| "click".into());
                Patch::EditStep(EditStep { target: Some(target?), action, ..EditStep::at(at) })
            }
            _ => {
                let previous = if is_missing { at - 1 } else { at };
                let target = target_for_new_step(sought, page, place)?;
                let takes_then = step.checks_its_effect() || step.download.is_some();
                Patch::InsertStep(InsertStep { takes_then, ..InsertStep::after(previous, "click", Some(&target)) })
            }
        };
        patches.push((patch, reason));
    }
    Some(Proposal { score: weight::SENDS_A_VALUE + weight::SENDS_EVERY_VALUE * finding.share_sent, patches })
}

/// For a value that is typed and does not get into the write: Enter, its option, or a button such as "Add".
pub(super) fn ways_to_commit(scene: &Scene<'_>) -> Vec<Proposal> {
    let in_doubt = scene.seen.typed.iter().filter(|typed| !scene.seen.is_carried(typed) && typed.at <= scene.failed);
    let is_left_as_typed = |typed: &&Typed| !scene.version.is_inserted(typed.at + 1);
    in_doubt.filter(is_left_as_typed).flat_map(|typed| commits_of(scene, typed)).collect()
}

fn commits_of(scene: &Scene<'_>, typed: &Typed) -> Vec<Proposal> {
    let at = typed.at;
    let after = scene.seen.before.range(at + 1..).next().map_or(scene.page, |(_, page)| page);
    let (Some(before), Some(field)) = (scene.seen.before(at), scene.seen.place_acted_on(at, after)) else {
        return Vec::new();
    };
    let sought = scene.sought_as(at, &Target::named("option", ""));
    let write = scene.seen.write_without(typed);
    let is_offer = |place: &usize| after.is_new(*place, before) && has_words(after.label(*place), &typed.value);
    let offer = after.shown().filter(|&it| after.is_control(it) || after.role(it) == "option").find(is_offer);
    let is_chooser = offer.is_some() || after.role(field) == "combobox";
    let (score, why) = match write {
        Some(_) => (weight::LEFT_OUT_OF_THE_WRITE, "the write lacks the value"),
        None if at == scene.failed => (weight::LEFT_OUT_OF_THE_WRITE, "the field drops the value"),
        None if is_chooser => (weight::TYPED_INTO_A_CHOOSER, "the page does not go on"),
        None if at + 1 == scene.failed => (weight::TYPED_JUST_BEFORE, "the page does not go on"),
        None => return Vec::new(),
    };
    let takes_then = scene.step(at).checks_its_effect();
    let insert = |score: f64, step: InsertStep, until: String| {
        Proposal::of(score, Patch::InsertStep(step), format!("{why} until {until}"))
    };

    let mut proposals = Vec::new();
    let is_one_line = after.element(field).kind == Kind::Field && after.traits(field).tag.starts_with("input");
    if is_one_line {
        let enter = InsertStep { value: Some("Enter".into()), takes_then, ..InsertStep::after(at, "press", None) };
        proposals.push(insert(
            score * factor_if(!is_chooser, weight::ENTER_IN_A_PLAIN_FIELD),
            enter,
            "Enter is pressed".into(),
        ));
    }
    if let Some((place, target)) = offer.and_then(|it| Some((it, target_for_new_step(&sought, after, it)?))) {
        let click = InsertStep { takes_then, ..InsertStep::after(at, "click", Some(&target)) };
        proposals.push(insert(score * weight::OFFERED, click, format!("{} is chosen", after.describe(place))));
    }
    let Some((sender, page)) = write.and_then(|write| Some((write.at, scene.seen.before(write.at)?))) else {
        return proposals;
    };
    let (Some(field), taken) = (scene.seen.place_acted_on(at, page), scene.taken_places(at, page)) else {
        return proposals;
    };
    let near = page.controls().filter(|&place| place > field).take(NEAR_A_FIELD);
    for place in near.filter(|&place| is_button(page, place) && !taken.contains(&place)) {
        let Some(target) = target_for_new_step(&sought, page, place) else { continue };
        let click = InsertStep::before(sender, "click", Some(&target));
        proposals.push(insert(
            score * weight::BUTTON_BEHIND_THE_FIELD,
            click,
            format!("{} is pressed", page.describe(place)),
        ));
    }
    proposals
}

/// For a `sends` whose request has not come: the write that the step has sent in its place, with the same values.
pub(super) fn moved_request(scene: &Scene<'_>, case: &CaseRun) -> Vec<Proposal> {
    let Some(sends) = scene.version.skill.steps.get(scene.failed).and_then(|step| step.sends.as_ref()) else {
        return Vec::new();
    };
    let Some(old) = sends.request.as_ref().filter(|_| case.lacking == Some(Lacking::Request)) else {
        return Vec::new();
    };
    let is_last = scene.version.last_action_before(scene.version.steps.len()) == Some(scene.failed);
    if !case.has_truth || (is_last && case.result.truth != Truth::Held) {
        return Vec::new();
    }
    let fits = old.matcher(&case.values, None);
    let has: Vec<String> = sends.has.iter().flat_map(|has| has.iter()).map(|it| it.render(&case.values)).collect();
    let writes = scene.seen.sent_writes().filter(|write| write.at == scene.failed && !write.is_repeated);
    let writes = writes.map(|write| &write.request);
    let writes: Vec<&PageRequest> = writes.collect();
    if writes.iter().any(|write| fits(write)) {
        return Vec::new();
    }
    let given: Vec<&str> = case.values.values().map(String::as_str).collect();
    let app = url::Url::parse(&scene.page.url).ok().map(|url| url.origin());
    let mut heirs: Vec<(String, &PageRequest)> = writes
        .into_iter()
        .filter(|write| has.iter().all(|it| it.trim().is_empty() || write.carries(it)))
        .map(|write| (write.pattern(&given, app.as_ref()), write))
        .collect();
    // Truth holds whichever of several is named, so only the words of the old request can tell a write from its echo.
    let old_words = Words::of(&old.in_words(&case.values));
    let likeness = |write: &PageRequest| old_words.found_in(&Words::of(&write.path_parts().join(" ")));
    let best = heirs.iter().map(|(_, write)| likeness(write)).fold(0.0, f64::max);
    heirs.retain(|(_, write)| likeness(write) >= best);
    heirs.dedup_by(|a, b| a.0 == b.0);
    let [(request, write)] = &heirs[..] else { return Vec::new() };
    if request.ends_with(" /*") || request.ends_with(" */*") {
        return Vec::new();
    }
    let patch = Patch::EditSends { step: Which::at(scene.failed), request: request.clone() };
    let reason = format!("it no longer sends {}, but {}", old.in_words(&case.values), write.shown_route());
    vec![Proposal::of(weight::MOVED_REQUEST, patch, reason)]
}
