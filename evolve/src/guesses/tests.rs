//! What the weights come to: which of two guesses is tried first.

use std::sync::Arc;

use teachreplay_engine::computer::{Handle, Kind, Survey, Surveyed};
use teachreplay_engine::source::Source;
use teachreplay_engine::{Skill, Values};

use super::{Proposal, Scene, address, fields, insert, openers, options, retarget};
use crate::facts::fingerprint::Fingerprints;
use crate::facts::page::TrialPage;
use crate::facts::watched::Watched;
use crate::patches::candidate::{Candidate, Version};

/// A page from elements like `button Save`, each with a role, a name, and marks such as `floats` or `id:save`.
fn page(elements: &str) -> Arc<TrialPage> {
    let element = |(place, words): (usize, &str)| {
        let mut words = words.split(' ');
        let mut part = Surveyed::default();
        part.element.handle = Handle(place as u64);
        part.element.role = words.next().unwrap().into();
        part.element.name = words.next().unwrap().replace('_', " ");
        part.element.kind = if part.element.role == "textbox" { Kind::Field } else { Kind::Other };
        part.element.checked = matches!(part.element.role.as_str(), "checkbox" | "radio").then_some(false);
        for mark in words {
            match mark.split_once(':').unwrap_or((mark, "")) {
                ("id", id) => part.traits.identifiers.push(id.into()),
                ("tip", tip) => part.traits.descriptions.push(tip.into()),
                ("class", class) => part.traits.classes.push(class.into()),
                ("to", path) => part.traits.address = Some(format!("http://app.test{path}")),
                ("floats", _) => part.traits.floats = true,
                ("opens", _) => part.traits.opens = true,
                ("required", _) => part.traits.required = true,
                other => panic!("{other:?}"),
            }
        }
        part
    };
    let elements = elements.split('|').enumerate().map(element).collect();
    Arc::new(TrialPage::new(Survey { url: "http://app.test/".into(), elements, ..Survey::default() }.into()))
}

/// What `ask` makes of a skill whose only `step` has failed on a page with these `elements`.
fn in_scene<T>(step: &str, elements: &str, ask: impl FnOnce(&Scene<'_>) -> T) -> T {
    let text = format!("id = 'task'\nstep = [{{ {step} }}]\nsuccess.text = 'Done'");
    let skill = Arc::new(Skill::parse(&Source::new("task.skill.toml", &text)).unwrap());
    let version = Version::new(Candidate::default(), skill).unwrap();
    let seen = Watched { before: [(0, page(elements))].into(), end: page(elements), ..Watched::default() };
    ask(&Scene::new(&version, &seen, 0, &Values::new(), &Fingerprints::default()))
}

/// The guesses of one kind, best first.
fn guesses(step: &str, elements: &str, kind: fn(&Scene<'_>) -> Vec<Proposal>) -> Vec<String> {
    let mut proposals = in_scene(step, elements, kind);
    super::sort_best_first(&mut proposals);
    assert!(proposals.iter().all(|proposal| (0.0..=1.0).contains(&proposal.score)));
    proposals.iter().map(|proposal| proposal.patches[0].0.to_string().replace('"', "'")).collect()
}

/// The names of the suspects for a step, best first.
fn suspects(step: &str, elements: &str) -> Vec<String> {
    in_scene(step, elements, |scene| {
        let all = scene.suspects(&scene.sought(0).unwrap(), scene.page, None);
        all.iter().map(|suspect| scene.page.label(suspect.place).to_owned()).collect()
    })
}

const EXPORT: &str = "click = { role = 'button', name = 'Export' }";

#[test]
fn a_name_counts_for_more_than_a_tooltip_an_id_and_an_icon() {
    let page = "button D class:export|button C id:export|button B tip:Export|link Export";
    assert_eq!(suspects(EXPORT, &page.replace("link", "button")), ["Export", "B", "C", "D"]);
}

#[test]
fn the_same_words_count_for_more_than_the_same_role() {
    assert_eq!(suspects(EXPORT, "button Print|link Export_data"), ["Export data", "Print"]);
}

#[test]
fn of_two_with_the_same_words_the_closer_kind_comes_first() {
    assert_eq!(
        suspects(EXPORT, "checkbox Export_A|link Export_B|button Export_C"),
        ["Export C", "Export B", "Export A"]
    );
}

#[test]
fn a_retreat_is_no_suspect() {
    assert_eq!(suspects(EXPORT, "button Cancel|button Go"), ["Go"]);
}

#[test]
fn a_list_may_stand_for_a_field_and_a_field_comes_first() {
    let step = "fill = { role = 'textbox', name = 'Country' }, value = 'Peru'";
    let expected = [
        "step 1 works on { role = 'textbox', name = 'Your country' }",
        "step 1 becomes a select and works on { role = 'listbox', name = 'Your country' }",
    ];
    assert_eq!(guesses(step, "listbox Your_country|textbox Your_country", retarget::other_elements), expected);
}

#[test]
fn what_says_that_it_opens_is_opened_first_and_what_commits_is_not() {
    let opened = in_scene(EXPORT, "button Save|button More|button Tools opens", |scene| {
        let all = openers(scene, &scene.sought(0).unwrap(), scene.page, None, false);
        all.iter().map(|it| scene.page.label(it.place).to_owned()).collect::<Vec<_>>()
    });
    assert_eq!(opened, ["Tools", "More"]);
}

#[test]
fn a_banner_is_closed_before_escape_is_pressed() {
    let expected = ["click { role = 'button', name = 'Close' } before step 1", "press Escape before step 1"];
    assert_eq!(guesses(EXPORT, "button Export|button Close floats", insert::ways_to_the_target), expected);
}

#[test]
fn a_required_field_is_filled_before_another() {
    let all = guesses(EXPORT, "textbox Note|textbox Title required|button Export", fields::new_fields);
    assert_eq!(all[0], "fill { role = 'textbox', name = 'Title' } with '{{unique}}' before step 1");
}

#[test]
fn an_option_has_sooner_become_a_radio_button_than_a_button() {
    let step = "select = { role = 'combobox', name = 'Plan' }, value = 'Team'";
    let all = guesses(step, "button Team|radio Team", options::options_as_controls);
    assert_eq!(all[0], "step 1 becomes a check and works on { role = 'radio', name = 'Team' }");
}

#[test]
fn a_link_with_the_old_words_comes_before_another_ending() {
    let all = guesses("goto = '/users'", "link People to:/admin/users|link Help to:/help", address::other_addresses);
    assert_eq!(all, ["step 1 goes to /admin/users", "step 1 goes to /users/"]);
}
