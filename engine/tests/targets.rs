//! Which target is written for an element. Each test sets two of the weights in `targets/weights.rs` against each other.

use teachreplay_engine::computer::{Filter, Handle, Kind, Search, Survey, Surveyed};
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::targets::{Keys, Purpose, Steadiness, Wish, write};

/// A survey from lines like `button name:Save css:.save`, each inside the last line that is indented less.
/// An element shows its own `text`, and then those of the elements in it.
fn survey(lines: &str) -> Survey {
    let mut around: Vec<usize> = Vec::new();
    let mut elements: Vec<Surveyed> = Vec::new();
    for (place, line) in lines.split('|').enumerate() {
        around.truncate(line.len() - line.trim_start().len());
        let mut words = line.split_whitespace();
        let mut part = Surveyed::default();
        part.element.handle = Handle(place as u64);
        part.element.role = words.next().unwrap().into();
        part.element.kind = if part.element.role == "textbox" { Kind::Field } else { Kind::Other };
        part.element.ancestors = around.iter().rev().map(|&up| Handle(up as u64)).collect();
        for (key, value) in words.map(|word| word.split_once(':').unwrap()) {
            let value = value.replace('_', " ");
            match key {
                "name" => part.element.name = value,
                "text" => part.element.text = value,
                "near" => part.element.near = Some(value),
                "css" => part.traits.selectors.push(value),
                "test_id" => part.traits.test_id = Some(value),
                _ => part.structure.is_repeated = true,
            }
        }
        for &up in &around {
            elements[up].element.text += &format!(" {}", part.element.text);
        }
        elements.push(part);
        around.push(place);
    }
    Survey { elements, ..Survey::default() }
}

fn best_in(survey: Survey, place: usize, wish: Wish<'_>) -> String {
    let page = SurveyedPage::from(survey);
    let best = write(&page, place, &wish).next();
    best.map_or("none".into(), |target| target.in_words().replace('"', "'"))
}

fn best_for(lines: &str, place: usize, wish: Wish<'_>) -> String {
    best_in(survey(lines), place, wish)
}

fn best(lines: &str, place: usize) -> String {
    best_for(lines, place, Wish::default())
}

const ROWS: &str = "row| cell text:Ann| cell text:Oslo| button name:Delete|row| cell text:Bob| button name:Delete";

#[test]
fn words_come_before_markup() {
    assert_eq!(best("button name:Save test_id:save css:#save", 0), "button 'Save'");
    assert_eq!(best("textbox near:City css:#city", 0), "textbox near 'City'");
    assert_eq!(best("generic text:More css:.more", 0), "element with text 'More'");
    assert_eq!(best("textbox css:#city", 0), "textbox");
}

#[test]
fn markup_goes_by_test_id_then_id_then_class_then_role() {
    assert_eq!(best("button css:.save css:#save test_id:save", 0), "element with test id 'save'");
    assert_eq!(best("button css:.save css:#save test_id:save-17", 0), "element with css '#save'");
    assert_eq!(best("button css:.save near:Ann name:\u{f0c7}", 0), "element with css '.save'");
    assert_eq!(best("button", 0), "button");
}

#[test]
fn a_name_within_any_scope_beats_a_selector() {
    let twin = "|button name:Save";
    assert_eq!(best(&format!("dialog| button name:Save css:#save{twin}"), 1), "button 'Save' within dialog");
    let in_a_box = format!("generic css:.box| button name:Save css:#save{twin}");
    assert_eq!(best(&in_a_box, 1), "button 'Save' within element with css '.box'");
}

#[test]
fn a_scope_goes_by_its_role_before_its_markup() {
    let page = "form css:#a| generic css:#b|  button name:Save|button name:Save";
    assert_eq!(best(page, 2), "button 'Save' within form");
}

#[test]
fn a_record_goes_by_its_first_key_unless_another_was_given() {
    assert_eq!(best(ROWS, 3), "button 'Delete' within row with text 'Ann'");
    let given = ["Oslo".to_owned()];
    for keys in [Keys::Preferring(&given), Keys::Only(&given)] {
        assert_eq!(best_for(ROWS, 3, Wish { keys, ..Wish::default() }), "button 'Delete' within row with text 'Oslo'");
    }
}

#[test]
fn a_card_is_a_record_by_being_repeated() {
    let card = |name: &str| format!("generic css:.card repeated:yes| heading text:{name}| link name:Open text:Open");
    let page = format!("{}|{}", card("Ann"), card("Bob"));
    assert_eq!(best(&page, 5), "link 'Open' within element with text 'Bob' with css '.card'");
}

#[test]
fn a_lone_record_is_named_only_on_request_and_a_menu_is_none() {
    let keeping = Wish { keeps_to_record: true, ..Wish::default() };
    let list = "list| listitem text:Ann|  button name:Delete";
    assert_eq!(best(list, 2), "button 'Delete'");
    assert_eq!(best_for(list, 2, keeping), "button 'Delete' within listitem with text 'Ann'");
    assert_eq!(best_for(&list.replace("list|", "navigation|"), 2, keeping), "button 'Delete'");
}

#[test]
fn words_that_may_change_beat_markup_and_those_that_will_do_not() {
    let page = "link name:Order_17 css:.order";
    let with = |steadiness| best_for(page, 0, Wish { steadiness: &move |_| steadiness, ..Wish::default() });
    assert_eq!(with(Steadiness::MayChange), "link 'Order 17'");
    assert_eq!(with(Steadiness::WillChange), "element with css '.order'");
}

#[test]
fn a_count_and_a_message_are_left_out() {
    assert_eq!(best("tab name:Issues_2 text:Issues| generic text:2", 0), "tab with text 'Issues'");
    assert_eq!(best("status text:Saved css:#flash", 0), "status");
}

#[test]
fn what_is_read_or_dropped_on_is_not_known_by_its_text() {
    for purpose in [Purpose::Read, Purpose::DropOn] {
        let wish = Wish { purpose, ..Wish::default() };
        assert_eq!(best_for("paragraph text:Ann css:.owner", 0, wish), "element with css '.owner'");
    }
}

#[test]
fn counting_comes_last() {
    assert_eq!(best("button name:Add|button name:Add css:.extra", 1), "element with css '.extra'");
    assert_eq!(best("button name:Add|button name:Add", 1), "button 'Add' number 2");
    let counting = Wish { prefers_counting: true, ..Wish::default() };
    assert_eq!(best_for("button name:Add|button name:Add css:.extra", 1, counting), "button 'Add' number 2");
}

#[test]
fn an_item_of_a_tree_goes_by_its_own_key_within_that_of_its_parent() {
    let branch = |name: &str| format!("listitem text:{name}| list|  listitem text:Other|   button name:Delete");
    let expected = "button 'Delete' within listitem with text 'Other' within listitem with text 'Fruit'";
    assert_eq!(best(&format!("{}|{}", branch("Fruit"), branch("Veg")), 3), expected);
}

#[test]
fn nothing_rests_on_what_the_page_was_not_searched_for() {
    let searched = |lines: &str, filter: Filter, is_whole: bool| {
        let sample = (!is_whole).then(|| vec![Handle(0), Handle(1)]);
        let searches = Some(vec![Search { of: Handle(0), filter, sample, layouts: Vec::new() }]);
        best_in(Survey { searches, ..survey(lines) }, 0, Wish::default())
    };
    let by_class = Filter { css: Some(".add".into()), ..Filter::default() };
    assert_eq!(searched("button name:Add css:.add", by_class, true), "element with css '.add'");
    let by_name = Filter { roles: vec!["button".into()], name: Some("Add".into()), ..Filter::default() };
    assert_eq!(searched("button name:Add|button name:Add", by_name.clone(), true), "button 'Add' number 1");
    assert_eq!(searched("button name:Add|button name:Add", by_name.clone(), false), "none");
    assert_eq!(searched("button name:Add|button name:Add_all", by_name, false), "none");
}
