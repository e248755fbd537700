//! Guesses that add a step: to dismiss a banner, open a menu, go on to the next page of a form, or confirm a question.

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::model::{Dialog, Target};
use teachreplay_engine::risk::declines;

use super::scene::{Scene, Sought};
use super::targets::target_for_new_step;
use super::weights::{answer, obstacle, way};
use super::{Proposal, factor_if, points_if};
use crate::facts::page::TrialPage;
use crate::facts::steps::label;
use crate::facts::words::{CONFIRMERS, DISMISSERS, OPENERS, RETREATS, Words, says_any};
use crate::patches::candidate::{presses, sets_a_field};
use crate::patches::{EditStep, InsertStep, Patch, Which};

/// For a target that is missing or blocked: steps that might clear the way to it.
pub(super) fn ways_to_the_target(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(sought) = scene.sought(scene.failed) else { return Vec::new() };
    let page = scene.page;
    let own_places = scene.meant_by(scene.failed, page);
    // Behind a modal dialog, an element counts as hidden.
    let is_hidden_there =
        page.hidden().any(|place| super::rank::likeness(&sought, page, place).degree > obstacle::SAME_WORDS);
    let is_there = !own_places.is_empty();
    let taken = scene.taken_places(scene.failed, page);
    let mut proposals = Vec::new();
    for place in page.controls() {
        let element = page.element(place);
        let is_one_of_many = page.twins(place) > 2 && !sought.is_in_record(page, place);
        if element.disabled
            || own_places.contains(&place)
            || taken.contains(&place)
            || is_one_of_many
            || page.leaves_the_app(place)
        {
            continue;
        }
        let is_box = element.checked == Some(false) && matches!(page.role(place), "checkbox" | "switch");
        let dismisses = dismisses(page, place) && (is_there || page.floats(place));
        let (score, reason) = if is_box {
            (points_if(is_there, obstacle::BOX_FOR_BLOCKED_TARGET) + obstacle::BOX, "has to be checked first")
        } else if element.kind != Kind::Other {
            continue;
        } else if dismisses {
            (
                obstacle::DISMISSES
                    + points_if(is_there || is_hidden_there, obstacle::TARGET_IS_BEHIND)
                    + points_if(page.floats(place), obstacle::FLOATS),
                "closes what is in the way",
            )
        } else {
            (
                way_score(scene, &sought, place) * factor_if(is_there, obstacle::LEADS_AWAY_FROM_TARGET),
                "leads on to the next step's target",
            )
        };
        // What the skill itself has opened on this page is not in its way.
        let earlier = scene.last_press_before(scene.failed).and_then(|at| scene.seen.before(at));
        let was_opened =
            earlier.is_some_and(|it| it.url == page.url) && scene.came_with_last_press(scene.failed, page, place);
        let holds_the_target =
            |dialog: &Element| own_places.iter().any(|&own| page.element(own).ancestors.contains(&dialog.handle));
        let was_opened = was_opened || page.dialogs_around(place).any(holds_the_target);
        let score = score * factor_if(was_opened && declines(page.label(place)), obstacle::CLOSES_WHAT_WAS_OPENED);
        if score < obstacle::LEAST {
            continue;
        }
        let Some(target) = target_for_new_step(&sought, page, place) else { continue };
        let mut step = InsertStep::before(scene.failed, if is_box { "check" } else { "click" }, Some(&target));
        // A banner may not come every time. What a click has opened on the same page does.

        step.optional = dismisses && !is_box && !was_opened;
        proposals.push(Proposal::of(score, Patch::InsertStep(step), format!("{} {reason}", page.describe(place))));
    }
    if (is_there || is_hidden_there) && page.controls().any(|place| page.floats(place)) {
        let step = InsertStep { value: Some("Escape".into()), ..InsertStep::before(scene.failed, "press", None) };
        proposals.push(Proposal::of(obstacle::ESCAPE, Patch::InsertStep(step), "Escape closes what is in the way"));
    }
    proposals
}

fn dismisses(page: &TrialPage, place: usize) -> bool {
    let traits = page.traits(place);
    let is_cross =
        page.label(place).is_empty() && Words::of_all(traits.classes.iter().chain(&traits.descriptions)).has("close");
    says_any(page.label(place), &DISMISSERS) || is_cross || (page.floats(place) && declines(page.label(place)))
}

/// How likely it is that a control leads on. Exploring cannot tell of one that has to write, as "Next" does.
fn way_score(scene: &Scene<'_>, sought: &Sought, place: usize) -> f64 {
    let page = scene.page;
    if says_any(page.label(place), &RETREATS) {
        return 0.0;
    }
    let words = Words::of(page.label(place));
    let is_new = scene.came_with_last_press(scene.failed, page, place);
    let previous = scene.version.last_action_before(scene.failed).filter(|&at| sets_a_field(&scene.step(at).action));
    let filled_form = previous.and_then(|at| scene.only_place(at, page)).and_then(|field| page.traits(field).form);
    let sends_form = page.traits(place).submits && filled_form.is_some() && page.traits(place).form == filled_form;
    let goes_on = words.has_any(&["next", "continue", "proceed", "start"]);
    // On a page with fields, a button that says Save confirms nothing.
    let has_stayed =
        scene.last_press_before(scene.failed).and_then(|at| scene.seen.before(at)).is_some_and(|it| it.url == page.url);
    let is_above = page.floats(place) && has_stayed;
    let is_asked = is_above || page.controls().all(|other| page.element(other).kind == Kind::Other);
    let confirms = is_new && is_asked && (words.has_any(&CONFIRMERS) || page.traits(place).submits);
    let is_unexplored = !scene.seen.knows_requests;
    let opens = words.has_any(&OPENERS) || page.traits(place).opens;
    let score = points_if(goes_on, way::SAYS_NEXT)
        + points_if(sends_form, way::SENDS_THE_FORM)
        + points_if(confirms && !goes_on, way::CONFIRMS)
        + points_if(opens, if is_unexplored { way::UNEXPLORED_OPENER } else { way::EXPLORED_OPENER })
        + points_if(is_new && is_above, way::NEW_ABOVE_THE_PAGE)
        + points_if(is_new, way::NAMED_AFTER_THE_STEP) * sought.hints.found_in(&words);
    score.min(way::MOST) * factor_if(page.role(place) == "link", way::LINK)
}

/// For a click or a key that did not have its effect: steps that might answer a question which it has led to.
pub(super) fn confirmations(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(asking) = scene.version.last_action_before(scene.failed + 1) else { return Vec::new() };
    let mut proposals = Vec::new();
    for Answer { target, score, described } in answers(scene, asking) {
        let step = scene.step(asking);
        let mut answer = InsertStep::after(asking, "click", Some(&target));
        answer.takes_then = step.then.is_some() || step.sends.is_some() || step.download.is_some();
        proposals.push(Proposal::of(
            score,
            Patch::InsertStep(answer),
            format!("the app now asks for {described} as well"),
        ));
    }
    proposals
}

struct Answer {
    target: Target,
    score: f64,
    described: String,
}

/// The controls that could finish what the step at `asking` has begun.
fn answers(scene: &Scene<'_>, asking: usize) -> Vec<Answer> {
    let page = scene.page;
    let Some(earlier) = scene.seen.before(asking) else { return Vec::new() };
    let action = &scene.step(asking).action;
    let sought = scene.sought(asking).unwrap_or_else(|| scene.sought_as(asking, &Target::named("button", "")));
    let asked = action.target().map(|target| Words::of(&label(target, &scene.values))).unwrap_or_default();
    let download = scene.step(asking).download.as_ref().map(|name| Words::of(&name.to_string())).unwrap_or_default();
    let topic = asked.and(&sought.words).and(&download);
    let is_only_button = page.controls().filter(|&it| page.traits(it).submits && page.is_new(it, earlier)).count() == 1
        && page.controls().all(|it| page.element(it).kind == Kind::Other);
    let mut answers = Vec::new();
    for place in page.controls() {
        let is_new = page.is_new(place, earlier);
        let is_pressed = page.element(place).kind == Kind::Other
            && !matches!(page.role(place), "checkbox" | "radio" | "switch" | "tab");
        let name = page.label(place);
        let is_one_of_many = page.twins(place) > 2 && !sought.is_in_record(page, place);
        if !is_pressed || says_any(name, &RETREATS) || declines(name) || is_one_of_many || page.leaves_the_app(place) {
            continue;
        }
        let words = Words::of(name).and(&Words::of_all(&page.traits(place).descriptions));
        let confirms = words.has_any(&CONFIRMERS) || words.has("update");
        // What used to be saved at once may wait for a button that was there all along.
        let saves_at_last = !is_new && confirms && scene.only_place(asking, page) != Some(place);
        if !is_new && !saves_at_last {
            continue;
        }
        let score = answer::ANY_CONTROL
            + points_if(page.role(place) != "link", answer::NO_LINK)
            + points_if(confirms, answer::CONFIRMS)
                .max(answer::NAMED_AFTER_THE_STEP * words.found_in(&topic).max(topic.found_in(&words)))
            + points_if(page.floats(place), answer::FLOATS)
            + points_if(page.traits(place).submits, answer::SUBMITS);
        // On another page everything is new, so there only its words speak for a control.
        let is_unrelated = page.url != earlier.url && !confirms && topic.found_in(&words) == 0.0;
        let score = score
            * factor_if(!is_new && presses(action), answer::WAS_THERE_BEFORE)
            * factor_if(is_unrelated && !is_only_button, answer::UNRELATED_ON_ANOTHER_PAGE);
        if score >= answer::LEAST
            && let Some(target) = target_for_new_step(&sought, page, place)
        {
            answers.push(Answer { target, score, described: page.describe(place) });
        }
    }
    answers
}

/// For a field that is left open, as the name of a new item often is: Enter closes it.
pub(super) fn closing_key(scene: &Scene<'_>) -> Vec<Proposal> {
    let page = scene.page;
    let Some(at) = scene.version.last_action_before(scene.failed + 1) else { return Vec::new() };
    let step = scene.step(at);
    let is_open = |place: &usize| page.traits(*place).focused && page.element(*place).kind == Kind::Field;
    let Some(field) = page.controls().find(is_open).filter(|_| !matches!(step.action, Action::Press(_))) else {
        return Vec::new();
    };
    let value = page.element(field).value.as_deref().unwrap_or_default();
    let awaited = scene.condition_of(scene.failed).and_then(|it| it.text.as_ref()).map(|it| it.render(&scene.values));
    if value.is_empty() {
        return Vec::new();
    }
    let sought = scene.sought_as(at, &Target::named("textbox", ""));
    // The text beside such a field is often another record's.
    let by_role = Some(Target::named(page.role(field), "")).filter(|it| page.meant(it, &scene.values) == [field]);
    let mut key =
        InsertStep::after(at, "press", by_role.or_else(|| target_for_new_step(&sought, page, field)).as_ref());
    key.value = Some("Enter".into());
    key.takes_then = step.then.is_some() || step.sends.is_some();
    let score = if awaited.is_some_and(|text| value.contains(&text)) {
        answer::ENTER_ON_AWAITED_TEXT
    } else {
        answer::ENTER_ON_OPEN_FIELD
    };
    vec![Proposal::of(score, Patch::InsertStep(key), "the text waits in a field until Enter is pressed")]
}

/// For a dialog of the browser that the step has no answer for. It may have taken the place of the next step.
pub(super) fn answers_to_dialog(scene: &Scene<'_>) -> Vec<Proposal> {
    if scene.version.steps.get(scene.failed).is_none_or(|step| !step.written.dialogs.is_empty()) {
        return Vec::new();
    }
    let accept = EditStep { dialog: Some("accept".into()), ..EditStep::at(scene.failed) };
    vec![Proposal::of(answer::ACCEPT_NEW_DIALOG, Patch::EditStep(accept), "the browser now asks before it goes on")]
}

/// For a dialog of the browser that no longer opens: the page asks the question itself, or nobody does.
pub(super) fn dialog_in_the_page(scene: &Scene<'_>, is_done: bool) -> Vec<Proposal> {
    let at = scene.failed;
    let Some(step) = scene.version.steps.get(at).map(|step| &step.written) else { return Vec::new() };
    let [Dialog::Accept(typed)] = &step.dialogs[..] else { return Vec::new() };
    let no_dialog = Patch::EditStep(EditStep { dialog: Some("none".into()), ..EditStep::at(at) });
    let alone = Proposal::of(
        if is_done { answer::NO_DIALOG_AND_DONE } else { answer::NO_DIALOG },
        no_dialog,
        "the browser no longer asks",
    );
    let mut proposals = vec![alone.clone()];
    let page = scene.page;
    let is_new_field = |place: &usize| {
        page.element(*place).kind == Kind::Field && scene.seen.before(at).is_some_and(|it| page.is_new(*place, it))
    };
    let field = page.controls().find(is_new_field).zip(scene.sought(at));
    let field = field.and_then(|(place, sought)| target_for_new_step(&sought, page, place));
    for Answer { target, score, described } in answers(scene, at).into_iter().filter(|_| !is_done) {
        let mut patches = alone.patches.clone();
        let mut answer = InsertStep::after(at, "click", Some(&target));
        answer.takes_then = step.then.is_some() || step.sends.is_some() || step.download.is_some();
        patches.push((Patch::InsertStep(answer), format!("the page asks instead, and {described} answers it")));
        if let (Some(typed), Some(field)) = (typed, &field) {
            let fill = InsertStep {
                value: Some(typed.to_string()),
                after: Some(Which::at(at)),
                ..InsertStep::after(at, "fill", Some(field))
            };
            patches.push((Patch::InsertStep(fill), "the answer goes into a field of the page".into()));
        }
        proposals.push(Proposal { score: (score + answer::IN_PLACE_OF_A_DIALOG).min(answer::MOST), patches });
    }
    proposals
}
