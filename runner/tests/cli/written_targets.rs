//! The targets that are written on real pages. `import --url` writes one for the element with `lang`, and replays it.

use serde_json::json;

use crate::support::{Project, live_site, page};

/// The mark of the element that is clicked. It is nothing that a target could use.
const MARK: &str = "lang=en";

fn target_on(body: &str) -> String {
    let project = Project::new();
    let (_app, url) = live_site(&project);
    let reacts = "<script>onclick = () => document.body.append('Clicked')</script>";
    project.write("site/p.html", page(&format!("<meta charset=utf-8>{body}{reacts}")));
    let steps =
        json!([{ "type": "navigate", "url": format!("{url}/p.html") }, { "type": "click", "selectors": [["[lang]"]] }]);
    project.write("r.json", json!({ "title": "r", "steps": steps }).to_string());
    project.run(&["import", "r.json", "--url", &url]).exits(0);
    let skill = project.read("r.skill.toml");
    let after = |start: &str| skill.lines().find_map(|line| line.strip_prefix(start)).unwrap_or_default();
    let position = after("position = { default = ").trim_end_matches(" }");
    after("click = ").replace("\"{{position}}\"", position).replace('"', "'")
}

#[test]
fn a_text_alone_is_a_scope_only_where_a_replay_takes_it_for_the_record() {
    let card = |name: &str, mark: &str| {
        format!("<div><div>{name}</div><div><i>Owner</i> <button {mark}>Delete</button></div></div>")
    };
    let cards = card("Ann", MARK) + &card("Bob", "");
    assert_eq!(target_on(&cards), "{ role = 'button', name = 'Delete', nth = 1 }");
    let lines =
        format!("<div><b>Ann</b> <button>Delete</button></div><div><b>Bob</b> <button {MARK}>Delete</button></div>");
    assert_eq!(target_on(&lines), "{ role = 'button', name = 'Delete', within = { text = '{{row}}' } }");
}

#[test]
fn a_record_whose_words_are_part_of_another_is_counted_among_those_alone() {
    let line =
        |name: &str, mark: &str| format!("<div><i class=toggle style='padding: 0 9px' {mark}></i> <b>{name}</b></div>");
    let lines = [line("Domains", ""), line("Foreign Tables", ""), line("Functions", ""), line("Tables", MARK)].concat();
    assert_eq!(target_on(&lines), "{ css = '.toggle', within = { text = 'Tables', nth = 2 } }");
}

#[test]
fn a_key_is_not_taken_for_unique_because_its_twin_is_far_down_a_long_list() {
    let row = |user: &str, city: &str, mark: &str| format!("<tr><td>{user}<td>{city}<td><button {mark}>Edit</button>");
    let mut rows: String = (0..40).map(|number| row(&format!("admin@h{number}.org"), "Bern", "")).collect();
    rows += &(row("admin", "Oslo", MARK) + &row("admin", "Rome", ""));
    let project_target = target_on(&format!("<table>{rows}</table>"));
    assert_eq!(project_target, "{ role = 'button', name = 'Edit', within = { role = 'row', text = '{{row}}' } }");
}

#[test]
fn a_twin_in_a_frame_is_within_what_holds_that_frame() {
    let body =
        format!("<main><button class=mine {MARK}>Save</button><iframe srcdoc='<button>Save</button>'></iframe></main>");
    assert_eq!(target_on(&body), "{ css = '.mine' }");
}

#[test]
fn an_element_is_counted_among_hundreds_and_across_frames() {
    let seats = "<button>Seat</button>".repeat(320);
    assert_eq!(
        target_on(&format!("{seats}<button {MARK}>Seat</button>")),
        "{ role = 'button', name = 'Seat', nth = 321 }"
    );
    let frame = "<iframe srcdoc='<button>Add</button>'></iframe>";
    assert_eq!(
        target_on(&format!("{frame}<button {MARK}>Add</button>{frame}")),
        "{ role = 'button', name = 'Add', nth = 2 }"
    );
}
