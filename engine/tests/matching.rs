//! Which of a page's elements a target means.

use teachreplay_engine::computer::{Element, Handle, Kind};
use teachreplay_engine::matching::{Candidate, Wanted, likeness};
use teachreplay_engine::model::Target;
use teachreplay_engine::source::{Node, Source};

/// A page from lines like `button Save` or `row =its text`, each inside the last line that is indented less.
fn page(lines: &str) -> Vec<Element> {
    let mut around = Vec::new();
    let element = |(at, line): (usize, &str)| {
        let (role, words) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
        around.truncate(line.len() - line.trim_start().len());
        let ancestors = around.iter().rev().copied().collect();
        around.push(Handle(at as u64));
        let mut element = Element { handle: Handle(at as u64), role: role.into(), ancestors, ..Element::default() };
        match words.chars().next() {
            Some('=') => element.text = words[1..].into(),
            Some('~') => element.near = Some(words[1..].into()),
            _ => element.name = words.into(),
        }
        element
    };
    lines.split('|').enumerate().map(element).collect()
}

fn wanted(target: &str) -> Wanted {
    let target = <Target as teachreplay_engine::source::Value>::read(
        &Node::parse(&Source::new("t", &target.replace("; ", "\n"))).unwrap(),
    )
    .unwrap();
    Wanted::of(&target, &[("v".into(), "Ann".into())].into())
}

/// The places of the matches: with `~` where decoration was tolerated, and with `?` where the scope is in doubt.
fn meant(target: &str, page: &[Element]) -> String {
    let levels = vec![page.to_vec(); 3];
    let matches = wanted(target).matches(&levels);
    let places: String = matches.elements.iter().map(|element| element.handle.0.to_string()).collect();
    assert_eq!(matches.only().is_some(), places.len() == 1 && matches.rival_scopes.is_empty());
    places + if matches.drift.is_some() { "~" } else { "" } + if matches.rival_scopes.is_empty() { "" } else { "?" }
}

#[test]
fn exact_comes_first_then_decoration_then_nothing() {
    for (target, lines, places) in [
        ("role = 'button'; name = 'Save'", "button Save…|link Save|button Save", "2"),
        ("role = 'button'; name = 'Save'", "button Save and close|button SAVE", "1~"),
        ("role = 'button'; name = 'Save'", "heading Save|link Save", "1~"),
        ("role = 'button'; name = 'Save'", "button Save|button Save", "01"),
        ("role = 'button'; name = 'Save'", "textbox Save|button Saved", ""),
        ("role = 'button'; name = '{{v}}'", "button ann|button Ann:", ""),
        ("role = 'button'; name = 'Save'; nth = 2", "button Save|button Save|button Save", "1"),
        ("role = 'button'; name = 'Save'; nth = 2", "button Save|button Save…", ""),
        ("role = 'button'; name = 'Edit'; nth = 2", "button Edit (2)|button Edit|button Edit", "12"),
        ("role = 'button'; name = 'Edit'; nth = 1", "button Edit|link Edit|button Edit", "0"),
        ("role = 'button'; nth = 2", "link Home|button Edit|button Save", "2"),
        ("name = 'Invoice (2)'", "button Invoice (3)|button Invoice", ""),
        ("name = 'Invoice (2)'", "button Invoice (3)|button INVOICE [2]", "1~"),
        ("name = 'Inbox'", "button Inbox (3)", "0~"),
        ("role = 'button'; name = '{{blank}}'", "button|button Save", ""),
        ("role = 'row'; text = 'Order {{blank}}'", "row =Order 7", ""),
        ("role = 'row'; text = '{{v}} {{blank}}'", "row =Ann", "0"),
        ("role = 'textbox'; name = 'City'", "combobox City", ""),
        ("role = 'image'", "img Logo", "0"),
        ("role = 'textbox'; near = 'City'", "textbox|textbox ~Town|textbox ~City:", "2~"),
        ("text = 'Ann'", "cell =Anna|cell =ann|cell =Ann Lee", "2"),
        ("text = \"ann's\"", "cell =Anna|cell =Ann’s", "1~"),
        ("text = '{{v}}'", "cell =ann", ""),
    ] {
        assert_eq!(meant(target, &page(lines)), places, "{target} in {lines}");
    }
}

#[test]
fn what_only_wraps_a_match_is_not_meant() {
    for (target, lines, places) in [
        ("text = 'Ann'", "row =Ann Lee| cell =Ann", "1"),
        ("text = 'Ann'", "table =Ann Ann| row =Ann|  cell =Ann| row =Ann", "23"),
        ("text = 'Ann'", "listitem =Ann and Ann| link =Ann", "01"),
        ("text = 'Ann'", "listitem =Ann and ann| link =Ann", "1"),
        ("role = 'listitem'; text = 'Ann'", "listitem =Ann| listitem =Ann", "1"),
        ("name = 'Save'", "cell Save| button Save", "1"),
        ("role = 'group'; name = 'Save'", "group Save| group Save", "01"),
    ] {
        assert_eq!(meant(target, &page(lines)), places, "{target} in {lines}");
    }
}

#[test]
fn within_narrows_and_must_itself_be_clear() {
    let rows = page("row =Ann| button Edit|row =Bo| button Edit|row =Bo Lee|dialog| button OK|dialog");
    for (within, name, places, lacks_scope) in [
        ("role = 'row', text = 'Ann'", "Edit", "1", false),
        ("role = 'row', text = 'Bo'", "Edit", "3?", false),
        ("role = 'row', text = 'Bo', nth = 1", "Edit", "3", false),
        ("role = 'row', text = 'Lee'", "Edit", "", false),
        ("role = 'row', text = 'Cy'", "Edit", "", true),
        ("role = 'dialog'", "OK", "6", false),
    ] {
        let target = format!("name = '{name}'; within = {{ {within} }}");
        assert_eq!(meant(&target, &rows), places, "{target}");
        assert_eq!(wanted(&target).missing_scope(&[rows.clone(), rows.clone()]), lacks_scope, "{target}");
    }
    assert!(!wanted("name = 'Go'").missing_scope(&[rows]));
}

#[test]
fn styles_badges_and_editable_lists_are_seen_through() {
    let one = |change: fn(&mut Element)| {
        let mut elements = page("button Inbox 12");
        change(&mut elements[0]);
        elements
    };
    let badged = one(|it| it.unbadged_name = Some("Inbox".into()));
    for (name, places) in [("Inbox 12", "0"), ("Inbox", "0~"), ("Inbox 9+", ""), ("Outbox 12", "")] {
        assert_eq!(meant(&format!("name = '{name}'"), &badged), places, "{name}");
    }
    assert_eq!(meant("name = '{{v}} 3'", &one(|it| it.unbadged_name = Some("Ann".into()))), "");
    assert_eq!(meant("name = '{{v}}'", &one(|it| it.unstyled_name = Some("Ann".into()))), "0");
    assert_eq!(meant("role = 'textbox'", &one(|it| (it.role, it.kind) = ("combobox".into(), Kind::Field))), "0~");
}

#[test]
fn the_page_is_asked_for_all_that_could_match() {
    let asked = |wanted: Wanted| {
        let levels =
            wanted.query().into_iter().map(|it| format!("{:?} {:?} {:?} {}", it.roles, it.name, it.text, it.near));
        levels.collect::<Vec<_>>().join("; ")
    };
    assert_eq!(
        asked(wanted("role = 'link'; name = 'Save…'; near = 'x'; within = { role = 'row', text = '{{v}}' }")),
        r#"["row"] None Some("Ann") false; ["button", "link", "menuitem"] Some("save") None true"#
    );
    assert_eq!(asked(wanted("name = '{{v}}!'").with_text()), r#"[] Some("Ann!") Some("") false"#);
    assert_eq!(wanted("role = 'link'; name = '{{v}}'").to_string(), "link \"Ann\"");
}

#[test]
fn near_misses_come_best_first() {
    for (target, lines, shown) in [
        (
            "role = 'button'; name = 'Save'",
            "heading Saver|link Quit|group =Save|button Quit|link Save all|button Save as|button Save as",
            r#"button "Save as", link "Save all", heading "Saver""#,
        ),
        (
            "role = 'button'; name = 'Save'",
            "link Quit|heading Quit|group =Save|textbox ~Save",
            r#"{ role = "textbox", near = "Save" }"#,
        ),
        ("role = 'button'; name = 'Save'", "button|link Sale", r#"button, link "Sale""#),
        ("text = 'Ann Lee'", "cell =Bo|cell =Ann Li", r#"cell "Ann Li""#),
    ] {
        let outline = page(lines);
        let nearest = wanted(target).nearest(&outline, |_| 0.0).into_iter().map(|it| Candidate::from(it).to_string());
        assert_eq!(nearest.collect::<Vec<_>>().join(", "), shown);
    }
    assert_eq!([likeness("ab", "ab"), likeness("ab", "cd"), likeness("a b c d e f", "f")], [1.0, 0.0, 0.6]);
}
