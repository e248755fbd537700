//! What the compiler keeps of a demonstration, and what it makes depend on the inputs.

use serde_json::{Value, json};
use teachreplay_engine::document::SuiteDocument;
use teachreplay_teach::{Compiled, Trajectory, compile};

fn fill(name: &str, value: &str) -> Value {
    json!({ "action": "fill", "target": { "role": "textbox", "name": name }, "value": value })
}

fn click(name: &str, appeared: Value) -> Value {
    json!({ "action": "click", "target": { "role": "button", "name": name }, "appeared": appeared, "wrote": true })
}

fn goto(url: &str) -> Value {
    json!({ "action": "goto", "url": url })
}

fn message(text: &str) -> Value {
    json!({ "lines": [{ "text": text, "weight": 2 }] })
}

fn compiled(mut trajectory: Value) -> (Compiled, Trajectory) {
    trajectory["version"] = 1.into();
    trajectory["id"] = "x".into();
    let trajectory = serde_json::from_value(trajectory).unwrap();
    (compile(&trajectory).unwrap(), trajectory)
}

fn skill_of(events: &[Value]) -> String {
    compiled(json!({ "events": events })).0.skill.document().to_string()
}

fn suite_of(trajectory: Value) -> String {
    let (compiled, trajectory) = compiled(trajectory);
    let mut suite = SuiteDocument::new("x.skill.toml");
    compiled.complete_suite(&mut suite, &trajectory, None);
    suite.to_string()
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

fn row(table: &str, added: bool, cells: &[(&str, &str)]) -> Value {
    json!({ "kind": "row", "file": "app.db", "table": table, "cells": cells, "added": added })
}

#[test]
fn a_value_is_replaced_only_where_it_has_flowed() {
    let mut known_before = click("Save notes", json!({}));
    known_before["fixed"] = json!(["Save notes"]);
    let skill = skill_of(&[
        goto("/notes/login"),
        fill("User", "admin"),
        fill("Password", "[secret:password]"),
        click("Sign in", json!({ "url": "/admin/home" })),
        goto("/admin/users"),
        fill("Title", "notes"),
        known_before,
        goto("/notes/find/notes"),
        click("Delete notes", message("Notes and all, it is gone")),
    ]);
    has(&skill, &["goto = \"/admin/users\"", "name = \"Save notes\"", "url = \"/home\""]);
    has(&skill, &["goto = \"/notes/find/{{title}}\"", "name = \"Delete {{title}}\"", "text = \"and all, it is gone\""]);
}

#[test]
fn a_new_id_is_read_from_its_message_or_else_left_to_do() {
    let read = skill_of(&[click("Order", message("Order 4711 was created")), goto("/orders/4711")]);
    has(&read, &["read = { text = \"was created\" }", "into = \"new_id\"", "goto = \"/orders/{{new_id}}\""]);

    let events = [click("Order", json!({ "url": "/orders/4711" })), goto("/orders/4711/edit")];
    let (frozen, _) = compiled(json!({ "events": events }));
    has(&frozen.todos[0], &["step 2", "4711"]);
    has(&frozen.skill.document().load("x").unwrap_err().message, &["still to do"]);
}

#[test]
fn the_traces_of_version_1_give_a_check_that_allows_other_changes() {
    let box_checked = json!({ "action": "check", "target": { "role": "checkbox", "name": "Keep it private" } });
    let events =
        [fill("Name", "recipes"), fill("Text", "one\ntwo"), fill("Seats", "7"), fill("Lost", "nowhere"), box_checked];
    let cells = [
        ("id", "7"),
        ("lower_name", "recipes"),
        ("name", "recipes"),
        ("body", "one\r\ntwo"),
        ("seats", "7"),
        ("is_private", "1"),
        ("created_at", "1700000000"),
    ];
    let traces = [row("book", true, &cells), row("sessions", true, &[("id", "1"), ("user", "2")])];
    let suite = suite_of(json!({ "url": "http://app", "events": events, "traces": traces }));
    let book = r#"added.book = [{ name = "{{name}}", body = { is = "{{text}}", as = "text" }, seats = "{{seats}}", is_private = { is = "{{keep_it_private}}", as = "yes-or-no" } }]"#;
    has(&suite, &["exact = false", book]);
    has(&suite, &["no check follows lost", r#"# inputs = { name = "recipes-{{unique}}" }"#]);
    assert_eq!(suite.matches("[[truth]]").count(), 1, "{suite}");
    assert!(!suite.contains("sessions"), "{suite}");
    assert!(!suite.contains("before_each"), "{suite}");
}

#[test]
fn a_changed_row_is_known_by_the_record_that_was_picked() {
    let mut pick = click("Printer jam", json!({}));
    pick["choices"] = json!([{ "label": "Issue", "value": "Printer jam" }]);
    let issue =
        |closed, at| [("id", "3"), ("title", "Printer jam"), ("is_closed", closed), ("updated", at), ("num_views", at)];
    let traces = [row("issue", true, &issue("1", "9")), row("issue", false, &issue("0", "8"))];
    let suite = suite_of(json!({ "url": "http://app", "events": [pick], "traces": traces }));
    has(&suite, &[r#"changed.issue = [{ where = { title = "{{issue}}" }, to = { is_closed = 1, "#]);
}

#[test]
fn a_selector_that_has_the_words_of_its_record_follows_them() {
    let target = json!({ "css": "[title=\"Apron\"]", "within": { "role": "article", "text": "Apron" } });
    let pick = json!({ "action": "click", "target": target, "choices": [{ "label": "Item", "value": "Apron" }] });
    has(&skill_of(&[pick]), &[r#"css = "[title=\"{{item}}\"]""#]);
}

#[test]
fn the_message_of_a_save_that_races_an_autosave_is_not_required() {
    let skill_after = |autosaves: bool| {
        let mut title = fill("Title", "Market");
        title["wrote"] = autosaves.into();
        title["appeared"] = json!({ "url": "/pages/8/edit" });
        skill_of(&[title, click("Save", message("It was updated")), click("Publish", message("It is live"))])
    };
    has(&skill_after(false), &["It was updated"]);
    let racing = skill_after(true);
    has(&racing, &[r#"then = { text = "It is live" }"#]);
    assert!(!racing.contains("It was updated"), "{racing}");
}

#[test]
fn a_typed_time_is_checked_where_it_is_stored_with_seconds() {
    let cells = [("title", "Market"), ("created", "2040-11-20 09:00:41"), ("starts_at", "2040-11-20 09:00:00")];
    let events = [fill("Title", "Market"), fill("When", "2040-11-20 09:00")];
    let traces = [row("page", true, &cells), row("page_revision", true, &cells)];
    let suite = suite_of(json!({ "url": "http://app", "events": events, "traces": traces }));
    has(&suite, &[r#"added.page = [{ title = "{{title}}", starts_at = { is = "{{when}}", as = "date" } }]"#]);
    has(&suite, &["page_revision"]);
}

#[test]
fn an_option_that_is_stored_in_another_letter_case_is_checked() {
    let cells = [("lower_name", "kim"), ("customer", "Kim"), ("size", "medium")];
    let size = json!({ "action": "select", "target": { "role": "combobox", "name": "Size" }, "values": ["Medium"] });
    let events = [fill("Name", "Kim"), size];
    let suite = suite_of(json!({ "url": "http://app", "events": events, "traces": [row("orders", true, &cells)] }));
    has(&suite, &[r#"[{ customer = "{{name}}", size = { is = "{{size}}", as = "words" } }]"#]);
}

#[test]
fn only_the_work_folder_of_an_app_that_the_suite_starts_is_reset() {
    let demonstration = |folder: &str, own_app: bool| {
        let traces = [
            json!({ "kind": "written", "file": format!("{folder}new.txt"), "new": true }),
            json!({ "kind": "written", "file": format!("{folder}old.txt"), "new": false }),
            json!({ "kind": "text", "file": format!("{folder}old.txt"), "line": "for Kim", "whole": false }),
        ];
        suite_of(json!({ "own_app": own_app, "events": [fill("Name", "Kim")], "traces": traces }))
    };
    has(&demonstration("", true), &["rm -f new.txt", "set -- .teachreplay-reset-1 old.txt"]);
    for live in [demonstration("/srv/app/", true), demonstration("/srv/app/", false), demonstration("../", true)] {
        assert!(!live.contains("before_each"), "{live}");
    }
}

#[test]
fn a_suite_says_so_where_no_check_was_found() {
    let suite = suite_of(json!({ "url": "http://app", "events": [fill("Name", "Kim")], "traces": [] }));
    has(&suite, &["no truth check was found", "no ground truth yet"]);
}
