//! From a trajectory to a skill and a suite.

use serde_json::{Value, json};
use teachreplay_engine::document::SuiteDocument;
use teachreplay_teach::{Trajectory, compile};

/// A demonstration with each kind of step and of trace.
fn everything() -> Value {
    let field = |name: &str| json!({ "role": "textbox", "name": name });
    let shows = |text: &str| json!({ "lines": [{ "text": text, "weight": 2 }] });
    json!({
        "version": 1,
        "id": "order",
        "url": "http://localhost:3000",
        "events": [
            { "action": "goto", "url": "/new?token=[secret:token]" },
            { "action": "fill", "target": field("E-mail"), "value": "kim@example.com" },
            { "action": "fill", "target": field("Confirm e-mail"), "value": "kim@example.com" },
            { "action": "fill", "target": field("名前"), "value": "Kim \"K\" {{x}}" },
            { "action": "fill", "target": field("Password"), "value": "[secret:password]" },
            { "action": "select", "target": { "role": "listbox", "name": "Months" }, "values": ["May", "June"] },
            { "action": "select", "target": { "role": "combobox", "name": "Do" }, "values": ["Delete"] },
            { "action": "check", "target": { "role": "checkbox", "within": { "role": "row", "text": "Ann" } } },
            { "action": "uncheck", "target": { "role": "checkbox", "name": "2 boxes", "nth": 2 } },
            { "action": "hover", "target": { "text": "More" } },
            { "action": "upload", "target": { "role": "button", "near": "Receipt" }, "files": ["a.txt"] },
            { "action": "drag", "target": { "text": "Card" }, "to": { "name": "Shelf" }, "appeared": { "url": "/o/17" } },
            { "action": "press", "keys": "Enter", "on": field("Note"), "dialog": { "accepted": true, "text": "why" } },
            { "action": "double_click", "target": { "name": "Open" }, "dialog": { "accepted": false } },
            { "action": "wait", "condition": "visible = { name = \"Send\" }, checked = true" },
            { "action": "click", "target": { "role": "button", "name": "Send" }, "download": "out/May.csv",
              "appeared": shows("Order 17 was sent to kim@example.com") },
            { "action": "run", "command": "rm old/May.csv", "exit": 0, "output": "" },
            { "action": "run", "command": "test `echo May`", "exit": 3, "output": "" },
        ],
        "end": { "url": "/done" },
        "traces": [
            { "kind": "written", "file": "log.txt", "new": false },
            { "kind": "text", "file": "log.txt", "line": "17 sent to kim@example.com", "whole": false },
            { "kind": "text", "file": "state", "line": "done", "whole": true },
            { "kind": "written", "file": "order-17.json", "new": true },
            { "kind": "json", "file": "order-17.json", "pointer": "/month", "value": "May" },
            { "kind": "json", "file": "last.json", "pointer": "/month", "value": "May" },
            { "kind": "csv", "file": "all.csv", "cells": [["to whom", "Ann"], ["id", "17"]] },
            { "kind": "row", "file": "db", "table": "order", "cells": [["month", "June"]], "added": true },
            { "kind": "removed", "file": "draft" },
        ],
    })
}

fn trajectory(json: Value) -> Trajectory {
    serde_json::from_value(json).unwrap()
}

fn skill_of(events: Value) -> String {
    let compiled = compile(&trajectory(json!({ "version": 1, "id": "x", "events": events })));
    compiled.unwrap().skill.document().to_string()
}

#[test]
fn a_trajectory_is_written_as_it_was_read() {
    assert_eq!(json!(trajectory(everything())), everything());
}

#[test]
fn each_kind_of_step_compiles() {
    insta::assert_snapshot!(compile(&trajectory(everything())).unwrap().skill.document());
}

#[test]
fn a_suite_removes_what_the_task_made() {
    let events = json!([{ "action": "click", "target": { "name": "Go" }, "download": "a b.csv" }]);
    let trajectory = trajectory(json!({ "version": 1, "id": "x", "url": "http://app", "events": events }));
    let mut suite = SuiteDocument::new("x.skill.toml");
    compile(&trajectory).unwrap().complete_suite(&mut suite, &trajectory, None);
    let expected = r#"version = 1
skill = "x.skill.toml"

[app]
url = "http://app"
before_each = "rm -f 'a b.csv'"
# Note: `before_each` undoes the task in the work folder, so that each case begins alike.

[[truth]]
file = "a b.csv"
exists = true

[[case]]
name = "as demonstrated"
"#;
    assert_eq!(suite.to_string(), expected);
}

#[test]
fn an_awaited_text_is_the_success_whatever_its_words() {
    let wait = |condition: &str| skill_of(json!([{ "action": "wait", "condition": condition }]));
    assert!(wait("text = \"It is visible\"").ends_with("[success]\ntext = \"It is visible\"\n"));
    let weak = wait("visible = { name = \"A\" }");
    assert!(weak.starts_with("# The last action showed nothing new") && weak.ends_with("[success]\nurl = \"/\"\n"));
}

#[test]
fn a_login_that_shows_nothing_new_succeeds_once_it_no_longer_asks_for_the_password() {
    let demonstration = json!({
        "version": 1,
        "id": "login",
        "events": [
            { "action": "goto", "url": "/login/" },
            { "action": "fill", "target": { "role": "textbox", "name": "Password" }, "value": "[secret:password]" },
            { "action": "press", "keys": "Enter", "appeared": { "url": "/" } },
        ],
        "end": { "url": "/" },
    });
    let compiled = compile(&serde_json::from_value::<Trajectory>(demonstration).unwrap()).unwrap();
    assert!(!compiled.is_success_weak);
    let skill = compiled.skill.document().to_string();
    assert!(skill.ends_with("[success]\ngone = { role = \"textbox\", name = \"Password\" }\n"), "{skill}");
}
