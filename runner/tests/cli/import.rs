//! Other recorders' files.

use serde_json::json;

use crate::support::{Project, Running, live_site, page, repository, start_app};

fn start(project: &Project, app: &str) -> (Running, String) {
    start_app(project, &repository(app))
}

#[test]
fn success_is_the_page_that_the_last_click_led_to() {
    let arrival = |path: &str| json!([{ "type": "navigation", "url": format!("https://old.example{path}") }]);
    let steps = json!([
        { "type": "navigate", "url": "https://old.example/cart", "assertedEvents": arrival("/cart") },
        { "type": "click", "selectors": [["aria/Order[role=\"button\"]"]], "assertedEvents": arrival("/receipt") },
    ]);
    let project = Project::new();
    project.write("order.json", json!({ "title": "order", "steps": steps }).to_string());
    project.run(&["import", "order.json"]).exits(0);
    assert!(project.read("order.skill.toml").ends_with("[success]\nurl = \"/receipt\"\n"));
}

#[test]
fn each_format_becomes_a_skill_that_replays_with_other_values() {
    let (title, month, submit) = (
        json!({ "role": "textbox", "name": "Report title" }),
        json!({ "role": "combobox", "name": "Month" }),
        json!({ "role": "button", "name": "Submit report" }),
    );
    let command =
        |command: &str, target: &str, value: &str| json!({ "command": command, "target": target, "value": value });
    let files = [
        json!({ "title": "X", "steps": [
            { "type": "setViewport" }, { "type": "navigate", "url": "https://old.example/report" },
            { "type": "change", "selectors": [["#month"]], "value": "October" },
            { "type": "change", "selectors": [["aria/Report title"], ["xpath///input"]], "value": "Costs" },
            { "type": "keyDown", "key": "Enter" }, { "type": "keyUp", "key": "Enter" }] }),
        json!({ "url": "https://old.example", "tests": [{ "name": "X", "commands": [
            command("open", "/report", ""), command("select", "id=month", "label=October"), command("type", "name=title", "Costs"),
            command("click", "css=button", ""), command("assertText", "css=p", "Report saved")] }] }),
        json!({ "version": 1, "skill": { "id": "x", "inputs": [{ "id": "month", "default": "October" }, { "id": "report_title", "default": "Costs" }],
            "steps": [{ "kind": "navigate", "url": "/report" }, { "kind": "fill", "match": month, "value": "${month}" },
                { "kind": "fill", "match": title, "value": "${report_title}" }, { "kind": "click", "match": submit },
                { "kind": "shell", "cwd": "/", "command": "test ${PWD}${month} = /December" }], "success": { "kind": "text", "value": "Report saved" } } }),
        json!({ "version": 1, "trajectory": { "name": "X", "events": [{ "kind": "session" }, { "kind": "navigate", "url": "/report" },
            { "kind": "fill", "role": "combobox", "name": "Month", "value": "October" }, { "kind": "fill", "role": "textbox", "name": "Report title", "value": "Costs" },
            { "kind": "click", "role": "button", "name": "Submit report" }, { "kind": "observe", "url": "/report", "text": "Report saved" }] } }),
    ];
    let project = Project::new();
    let (_app, url) = start(&project, "fixtures/report-app/app.py");
    for (at, file) in files.iter().enumerate() {
        project.write("recording.json", file.to_string());
        project.run(&["import", "recording.json", "--url", &url]).exits(0);
        project
            .run(&[
                "replay",
                "x.skill.toml",
                "--url",
                &url,
                "--set",
                "month=December",
                "--set",
                &format!("report_title=Take {at}"),
            ])
            .exits(0);
        assert!(
            project.read("latest.json").starts_with(&format!("{{\"month\": \"December\", \"title\": \"Take {at}\""))
        );
    }
}

#[test]
fn what_cannot_be_carried_over_is_listed_by_step() {
    let project = Project::new();
    let steps = json!({ "title": "X", "steps": [{ "type": "navigate", "url": "/a" }, { "type": "scroll" }, { "type": "click", "selectors": [["xpath///a"]] }, { "type": "waitForExpression" }] });
    project.write("r.json", steps.to_string());
    project.run(&["import", "r.json"]).exits(2).stderr_is_pinned();
    assert!(!project.path("x.skill.toml").exists());
    project.run(&["import", "r.json", "--partial"]).exits(1);
    assert!(project.read("x.skill.toml").contains("# Not carried over: step 3"));
    project.write("r.json", &steps.to_string()[..40]);
    project.run(&["import", "r.json"]).exits(2).stderr_is_pinned();
    project.run(&["compile", "r.json"]).exits(2).stderr_is_pinned();
    project.write("r.json", "{\"name\": \"a package\"}");
    project.run(&["import", "r.json"]).exits(2).stderr_is_pinned();
    project.run(&["compile", "r.json"]).exits(2).stderr_is_pinned();
}

/// Imports a file of `fixtures/imports/` on the page there, replays the skill, and gives what the page has logged.
fn log_after_replay(project: &Project, url: &str, file: &str) -> String {
    project.run(&["import", &repository(&format!("fixtures/imports/{file}")), "--url", url]).exits(0);
    project.write("log.txt", "");
    project.run(&["replay", "desk.skill.toml", "--url", url]).exits(0);
    project.read("log.txt")
}

#[test]
fn a_chrome_recording_does_on_the_app_what_was_recorded() {
    let project = Project::new();
    let (_app, url) = start(&project, "fixtures/imports/app.py");
    assert_eq!(
        log_after_replay(&project, &url, "desk.recording.json"),
        "sent Hi\nrow shift\nmenu\nicon\nframe 2\nitem 30\npopup\nrow\n"
    );
    let skill = project.read("desk.skill.toml");
    assert!(skill.contains("scroll_to") && skill.contains("tab = "), "{skill}");
}

#[test]
fn a_selenium_test_does_on_the_app_what_was_recorded_and_its_assertions_can_fail() {
    let project = Project::new();
    let (_app, url) = start(&project, "fixtures/imports/app.py");
    assert_eq!(
        log_after_replay(&project, &url, "desk.side"),
        "sent abcd\nsent abcde\nsize l\ntags a,b\nasked true Ann\nframe 2\npopup\n"
    );
    // The heading gains a word, and another heading has the old text.
    project.write("status.txt", "Paid in part</h2><h2>Paid");
    project.run(&["replay", "desk.skill.toml", "--url", &url]).exits(1).mentions("/failure/message", "Paid in part");
}

#[test]
fn the_loops_and_branches_of_a_selenium_test_are_groups() {
    let commands = [
        ["store", "pro", "plan"],
        ["storeJson", r#"["Ann", "Bob"]"#, "people"],
        ["open", "/p.html", ""],
        ["forEach", "people", "person"],
        ["click", "linkText=${person}", ""],
        ["end", "", ""],
        ["if", r#"${plan} == "free""#, ""],
        ["click", "linkText=Free", ""],
        ["else", "", ""],
        ["times", "2", ""],
        ["click", "linkText=More", ""],
        ["end", "", ""],
        ["end", "", ""],
        ["assertElementPresent", "linkText=Cy", ""],
    ];
    let commands =
        commands.map(|[command, target, value]| json!({ "command": command, "target": target, "value": value }));
    let project = Project::new();
    let (_app, url) = live_site(&project);
    let link = |name: &str| format!("<p><a href=# onclick=\"save('{name}'); return false\">{name}</a>");
    project.write("site/p.html", page(&["Ann", "Bob", "Cy", "Free", "More"].map(link).concat()));
    project.write("a.side", json!({ "tests": [{ "name": "x", "commands": commands }] }).to_string());
    for options in [&[][..], &["--url", &url]] {
        project.run(&[&["import", "a.side"], options].concat()).exits(0);
        for (values, log) in
            [(["plan=pro", r#"persons=["Cy"]"#], "Cy\nMore\nMore\n"), (["plan=free", "persons=[]"], "Free\n")]
        {
            project.write("log.txt", "");
            project.run(&["replay", "x.skill.toml", "--url", &url, "--set", values[0], "--set", values[1]]).exits(0);
            assert_eq!(project.read("log.txt"), log);
        }
    }
    project.edit("a.side", r#""command":"times""#, r#""command":"while""#);
    project.run(&["import", "a.side", "--partial"]).exits(1).stderr_is_pinned();
}
