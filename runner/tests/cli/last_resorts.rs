//! `test_id`, `css` and the further keys of steps, in everything around a replay: the summary, drift and evolve.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Project, Running, repository};

const SKILL: &str = "suites/a.skill.toml";
const MOCK: &str = "suites/a.mock.toml";

/// Each step is needed for the line in log.txt.
fn project() -> Project {
    let suite = "skill = 'a.skill.toml'\nmock = 'a.mock.toml'\ntruth = [{ file = 'log.txt', equals = 'hi' }]\n\
                 [[case]]\nname = 'one'\n[[case]]\nname = 'two'\n[[case]]\nname = 'three'\nignore = 'later'\n";
    let project = Project::with(suite);
    let skill = r#"id = "a"
step = [
  { goto = "/" },
  { id = "type", type = "hi", on = { role = "textbox", name = "Note" } },
  { id = "scroll", scroll_to = { test_id = "row" } },
  { id = "menu", click = { test_id = "row" }, button = "right", modifiers = ["Shift"] },
  { id = "draw", click = { css = "canvas" }, at = ["10%", "20%"] },
  { id = "save", click = { role = "button", name = "Save" }, hold = "1s", effect = "none", when = { url = "/" } },
]
success = { text = "Saved" }
"#;
    project.write(SKILL, skill);
    let mock = r#"[[page]]
path = "/"
control = [
  { id = "note", role = "textbox", name = "Note" },
  { role = "img", test_id = "row", after_scrolls = 1, on_right_click = { reveal = "canvas" } },
  { id = "canvas", role = "generic", css = "canvas", hidden = true, on_click = { reveal = "save" } },
  { id = "save", role = "button", name = "Save", hidden = true, on_click = [{ write = "log.txt", content = "{{note}}" }, { show = "Saved" }] },
]
"#;
    project.write(MOCK, mock);
    project
}

#[test]
fn the_summary_counts_them_in_every_case_that_runs_and_over_shards() {
    const COUNTED: &str = "6 uses of test_id or css";
    let project = project();
    let ran = project.run(&["run", "--markdown", "report.md"]).exits(0).prints(COUNTED);
    assert_eq!(ran.report["summary"]["last_resorts"], 6);
    assert!(project.read("report.md").contains(&COUNTED.replace('_', "\\_")));

    project.run(&["run", "--shard", "1/2", "--json", "1.json"]).exits(0);
    project.run(&["run", "--shard", "2/2", "--json", "2.json"]).exits(0);
    project.run(&["report", "1.json", "2.json", "--json", "all.json"]).exits(0).prints(COUNTED);
    assert_eq!(serde_json::from_str::<Value>(&project.read("all.json")).unwrap()["summary"]["last_resorts"], 6);
    project.run(&["schema", "report"]).prints("last_resorts");
    assert!(!Project::signup().run(&["run"]).stdout.contains("test_id"));
}

#[test]
fn generated_drift_has_the_kinds_that_apply_and_can_be_pinned() {
    let project = project();
    let ran = project.run(&["drift", "--pin"]).exits(0);
    let kinds_of = |step: &str| {
        let drifts = ran.cases().iter().map(|case| &case["drift"]).filter(|drift| drift["step_name"] == step);
        drifts.map(|drift| drift["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kinds_of("type"), "decorate rename wrap move delay decoy rename remove disable cover duplicate deaden");
    assert_eq!(kinds_of("scroll"), "wrap move delay remove duplicate");
    assert_eq!(kinds_of("menu"), "disable cover deaden");
    assert_eq!(kinds_of("draw"), "delay remove disable cover deaden");
    assert_eq!(kinds_of("save"), "decorate rename wrap move delay decoy disable cover duplicate deaden");
    project.run(&["run"]).exits(0).passes(37);
}

#[test]
fn a_repair_keeps_every_other_key() {
    let project = project();
    let original = project.read(SKILL);
    project.edit(MOCK, "\"Note\"", "\"Your note\"");
    project.edit(MOCK, "\"Save\"", "\"Save note\"");
    project.run(&["evolve"]).exits(0);
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    assert_eq!(project.read(SKILL), original.replace("\"Note\"", "\"Your note\"").replace("\"Save\"", "\"Save note\""));
}

#[test]
fn a_target_whose_selector_is_gone_gets_its_name() {
    let project = project();
    project.edit(MOCK, "test_id = \"row\"", "name = \"Row\"");
    project.run(&["evolve"]).exits(0).prints("name = \"Row\"");
}

#[test]
fn the_attribute_of_test_ids_holds_for_the_login_and_the_case() {
    let app = repository("fixtures/conformance/app.py");
    let project = Project::with(&format!(
        "[app]\ncopy = ['{app}', 'index.html']\nstart = 'python3 app.py $PORT'\nlogin = 'a.skill.toml'\n\
         [browser]\ntest_id = 'data-qa'\n[[case]]\nname = 'a'\nskill = 'a.skill.toml'\n"
    ));
    project.write("suites/index.html", "<p data-testid=a>Usual</p><p data-qa=a onclick='this.append(1)'>Own</p>");
    project.write(SKILL, "id = 'a'\nstep = [{ goto = '/' }, { click = { test_id = 'a' } }]\nsuccess.text = 'Own1'");
    project.run(&["run"]).exits(0);

    project.edit("suites/a.suite.toml", "data-qa", "[data-qa]");
    project.run(&["check"]).exits(2).stderr_is_pinned();
}

#[test]
fn a_selector_that_an_agent_teaches_with_is_recorded() {
    let project = project();
    project.edit(MOCK, "hidden = true, on_click = { reveal", "on_click = { reveal");
    let mut command = project.command(&["mcp", "--suite", "suites/a.suite.toml", "--headless"]);
    let mut server = Running(command.stdin(Stdio::piped()).spawn().unwrap());
    let mut requests = server.0.stdin.take().unwrap();
    let mut replies = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let mut ask = |id: u32, method: &str, params: Value| {
        writeln!(requests, "{}", json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })).unwrap();
        let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
        assert!(reply["error"].is_null() && reply["result"]["isError"] != true, "{reply}");
    };
    let client = json!({ "name": "test", "version": "1" });
    ask(1, "initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    ask(2, "tools/call", json!({ "name": "teach_start", "arguments": { "name": "draw", "url": "/" } }));
    let step = json!({ "action": "click", "target": { "css": "canvas" } });
    ask(3, "tools/call", json!({ "name": "teach_step", "arguments": step }));

    project.run(&["compile", "suites/draw.trajectory.json", "--out", "taught"]).exits(0);
    assert!(project.read("taught/draw.skill.toml").contains("click = { css = \"canvas\" }"));
}
