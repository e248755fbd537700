//! Guesses that fill in what a form has newly come to ask for: a required field, a box to tick, a word to confirm with.

use teachreplay_engine::Template;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::Kind;
use teachreplay_engine::model::Target;
use teachreplay_engine::names::has_words;

use super::scene::{Scene, Sought};
use super::targets::target_for_new_step;
use super::weights::fields as weight;
use super::{Proposal, factor_if, points_if};
use crate::facts::page::TrialPage;
use crate::facts::words::{Words, complains, says_any};
use crate::patches::candidate::presses;
use crate::patches::{InsertStep, Patch};

/// Words of a sentence that asks for something to be typed.
const ASKING: [&str; 5] = ["type", "enter", "confirm", "write", "input"];
const REPEATING: [&str; 6] = ["again", "confirm", "confirmation", "repeat", "retype", "verify"];
const CONSENTING: [&str; 7] = ["agree", "accept", "understand", "confirm", "acknowledge", "sure", "term"];
/// A valid value for each type of field, where nothing says what it should hold.
#[rustfmt::skip]
const MADE_UP: [(&str, &str); 8] = [
    ("input:email", "{{unique}}@example.com"), ("input:url", "https://example.com/"), ("input:number", "1"),
    ("input:date", "2030-01-01"), ("input:time", "12:00"), ("input:datetime-local", "2030-01-01T12:00"),
    ("input:tel", "5550100"), ("input:password", "{{unique}}-Aa1"),
];

/// One way to set one field.
struct Filling {
    place: usize,
    score: f64,
    edit: Patch,
    reason: String,
}

/// For a form that was not accepted, or whose button is disabled: steps ahead of that button.
pub(super) fn new_fields(scene: &Scene<'_>) -> Vec<Proposal> {
    let fails_on_its_press = scene.failed_action().is_some_and(presses) && scene.seen.before(scene.failed).is_some();
    let sending = if fails_on_its_press { Some(scene.failed) } else { scene.last_press_before(scene.failed) };
    let Some((at, page)) = sending.and_then(|at| Some((at, scene.seen.before(at)?))) else { return Vec::new() };
    let mut fillings = fillings(scene, at, page);
    fillings.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut proposals = Vec::new();
    let mut together: Vec<&Filling> = Vec::new();
    for filling in &fillings {
        proposals.push(Proposal::of(filling.score, filling.edit.clone(), &filling.reason));
        if filling.score >= weight::LEAST_TO_JOIN && !together.iter().any(|other| other.place == filling.place) {
            together.push(filling);
        }
    }
    if together.len() > 1 {
        let score = together[0].score + weight::ALL_TOGETHER;
        // Each goes in ahead of the one before it, so the last on the page comes first.
        together.sort_by_key(|filling| std::cmp::Reverse(filling.place));
        let patches = together.iter().map(|filling| (filling.edit.clone(), filling.reason.clone())).collect();
        proposals.push(Proposal { score, patches });
    }
    proposals
}

/// The ways to set each field of `page` that is empty when the step at `at` sends its form.
fn fillings(scene: &Scene<'_>, at: usize, page: &TrialPage) -> Vec<Filling> {
    let sought = scene.sought_as(at, &Target::named("textbox", ""));
    let taken = scene.taken_places(at, page);
    let form = scene.only_place(at, page).and_then(|button| page.traits(button).form);
    let complaints: Vec<&String> = scene.page.new_lines(page).filter(|line| complains(line)).collect();
    let mut fillings = Vec::new();
    for place in page.controls() {
        let (element, traits) = (page.element(place), page.traits(place));
        let is_another_forms = form.is_some() && traits.form.is_some() && traits.form != form;
        if !is_unset(page, place) || element.disabled || element.read_only || taken.contains(&place) || is_another_forms
        {
            continue;
        }
        let name = page.label(place);
        let afterwards =
            scene.page.controls().find(|&it| scene.page.role(it) == element.role && scene.page.label(it) == name);
        let is_complained_of = afterwards.is_some_and(|it| {
            let traits = scene.page.traits(it);
            traits.required || complaints.iter().any(|line| traits.neighbours.contains(*line) || has_words(line, name))
        });
        let is_required = traits.required || name.contains('*') || is_complained_of;
        let is_asked = scene.came_with_last_press(at, page, place) && page.floats(place);
        let Some(target) = target_for_new_step(&sought, page, place) else { continue };
        for Value { action, value, certainty, reason } in values_for(scene, &sought, at, page, place) {
            let score =
                certainty + points_if(is_required, weight::REQUIRED) + points_if(is_asked, weight::IN_A_NEW_DIALOG);
            // A form that has been left was accepted, and the skill has failed for something else.
            let score = score.min(weight::MOST) * factor_if(afterwards.is_none(), weight::FORM_WAS_ACCEPTED);
            let step = InsertStep { value, ..InsertStep::before(at, action, Some(&target)) };
            let reason = format!("the form now asks for {}; {reason}", page.describe(place));
            fillings.push(Filling { place, score, edit: Patch::InsertStep(step), reason });
        }
    }
    fillings.retain(|filling| filling.score >= weight::LEAST);
    fillings
}

fn is_unset(page: &TrialPage, place: usize) -> bool {
    let element = page.element(place);
    match (element.kind, page.role(place)) {
        (_, "searchbox") => false,
        (Kind::Field | Kind::Editor, _) => element.value.as_deref().is_none_or(str::is_empty),
        (Kind::Select, _) => !element.options.iter().any(|option| option.selected && !option.value.is_empty()),
        (_, "checkbox" | "switch") => element.checked == Some(false) && page.twins(place) == 1,
        (_, "radio") => {
            let group = page
                .traits(place)
                .identifiers
                .iter()
                .find(|name| page.controls().filter(|&it| page.traits(it).identifiers.contains(name)).count() > 1);
            let mut members = page.controls().filter(|&it| {
                page.role(it) == "radio" && group.is_none_or(|name| page.traits(it).identifiers.contains(name))
            });
            members.next() == Some(place)
                && element.checked == Some(false)
                && members.all(|it| page.element(it).checked == Some(false))
        }
        _ => false,
    }
}

struct Value {
    action: &'static str,
    value: Option<String>,
    /// How sure it is that the field wants this, from 0 to 1.
    certainty: f64,
    reason: String,
}

fn values_for(scene: &Scene<'_>, sought: &Sought, at: usize, page: &TrialPage, place: usize) -> Vec<Value> {
    let (element, traits) = (page.element(place), page.traits(place));
    let words = Words::of(page.label(place)).and(&Words::of_all(traits.descriptions.iter().chain(&traits.identifiers)));
    let value = |action, value: String, certainty, reason: &str| Value {
        action,
        value: Some(value),
        certainty,
        reason: reason.into(),
    };
    if element.checked.is_some() {
        let certainty = if words.has_any(&CONSENTING) { weight::CONSENT } else { weight::OTHER_BOX };
        return vec![Value { action: "check", value: None, certainty, reason: "it has to be checked".into() }];
    }
    if element.kind == Kind::Select {
        let first = element.options.iter().find(|option| !option.value.is_empty() && !option.disabled);
        let label = first.map(|option| Template::literal(&option.label).to_string());
        return label
            .map(|label| value("select", label, weight::FIRST_OPTION, "its first option is a guess, for you to review"))
            .into_iter()
            .collect();
    }

    let mut values = Vec::new();
    for demanded in demanded_texts(scene, sought, at, page, place) {
        values.push(value(
            "fill",
            demanded,
            weight::DEMANDED_TEXT - weight::EACH_LATER_TEXT * values.len() as f64,
            "the page says what to type",
        ));
    }
    for earlier in 0..at {
        let Action::Fill(fill) = &scene.step(earlier).action else { continue };
        let Some(other) =
            scene.sought(earlier).filter(|_| scene.version.steps[earlier].home == scene.version.steps[at].home)
        else {
            continue;
        };
        let is_twin =
            other.words.found_in(&words) > weight::SAME_WORDS || (element.password && other.words.has("password"));
        if is_twin && (words.has_any(&REPEATING) || element.password) {
            values.push(value("fill", fill.value.to_string(), weight::REPEATED_VALUE, "it repeats an earlier field"));
        }
    }
    for input in scene.version.skill.inputs.iter().filter(|input| !input.name.contains('.')) {
        if Words::of(&input.name).found_in(&words) > weight::SAME_WORDS {
            values.push(value(
                "fill",
                format!("{{{{{}}}}}", input.name),
                weight::INPUT_OF_THAT_NAME,
                "it has the name of this input",
            ));
        }
    }
    let tag = if words.has("email") { "input:email" } else { &traits.tag };
    let made_up = MADE_UP.iter().find(|(own, _)| *own == tag).map_or("{{unique}}", |(_, value)| value);
    values.push(value("fill", made_up.into(), weight::MADE_UP_VALUE, "its value is made up, for you to review"));
    values
}

/// What the page asks to be typed into a field, as in `Type DELETE to confirm`, or the name of the record.
fn demanded_texts(scene: &Scene<'_>, sought: &Sought, at: usize, page: &TrialPage, place: usize) -> Vec<String> {
    let traits = page.traits(place);
    let earlier = scene.last_press_before(at).and_then(|press| scene.seen.before(press));
    let mut sentences: Vec<&str> = vec![page.label(place)];
    sentences.extend(traits.descriptions.iter().map(String::as_str));
    sentences.extend(earlier.iter().flat_map(|earlier| page.new_lines(earlier)).map(String::as_str));
    let asking: Vec<&str> = sentences.iter().copied().filter(|it| it.contains(' ') && says_any(it, &ASKING)).collect();
    if !asking
        .iter()
        .any(|sentence| says_any(sentence, &["confirm", "confirmation", "type", "delete", "continue", "proceed"]))
    {
        return Vec::new();
    }

    let mut texts: Vec<String> = Vec::new();
    for sentence in &asking {
        let quoted = sentence.split(['"', '“', '”', '«', '»', '`', '\'']).skip(1).step_by(2);
        let words = sentence.split(|c: char| c.is_whitespace() || ".,:!\"“”'".contains(c));
        let shouted = words.filter(|word| word.len() > 2 && word.chars().all(char::is_uppercase));
        texts.extend(quoted.chain(shouted).map(str::to_owned));
    }
    let stressed = page.shown().filter(|&it| matches!(page.role(it), "strong" | "code" | "emphasis"));
    texts.extend(
        stressed.map(|it| page.element(it).text.clone()).filter(|text| asking.iter().any(|it| it.contains(text))),
    );
    let mut templates: Vec<String> = texts
        .iter()
        .filter(|text| !text.trim().is_empty())
        .map(|text| sought.references.template(text).to_string())
        .collect();
    // "Type the name of the project" is about the record that an earlier step has picked.
    for step in (0..at).rev().filter(|&step| scene.version.steps[step].home == scene.version.steps[at].home) {
        for name in crate::facts::steps::references_in(scene.step(step)) {
            if sought.values.get(&name).is_some_and(|value| sentences.iter().any(|it| has_words(it, value))) {
                templates.push(format!("{{{{{name}}}}}"));
            }
        }
    }
    let mut distinct = Vec::new();
    for template in templates {
        if !distinct.contains(&template) && distinct.len() < 3 {
            distinct.push(template);
        }
    }
    distinct
}
