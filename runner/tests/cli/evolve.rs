//! Repairs on the mock, and the model on a server of the test's own. `tools/bench/repair` has the changed real pages.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::support::Project;

const SKILL: &str = "suites/signup.skill.toml";
const MOCK: &str = "suites/signup.mock.toml";

fn changed(changes: &[(&str, &str)]) -> Project {
    let project = Project::signup();
    project.edit(
        "suites/signup.suite.toml",
        "drift = [{ rename = \"name\", to = \"Name *\" }]",
        "drift = [{ decorate = \"name\" }]",
    );
    changes.iter().for_each(|(old, new)| project.edit(MOCK, old, new));
    project
}

#[test]
fn several_renames_are_repaired_and_written_only_on_request() {
    let project = changed(&[("\"Name\"", "\"Who are you?\""), ("\"Join\"", "\"Sign up\"")]);
    let original = project.read(SKILL);
    project.run(&["evolve", "--dry-run"]).exits(1).stdout_is_pinned();
    project.run(&["evolve", "--max-iterations", "1"]).exits(1).stdout_is_pinned();
    project.run(&["evolve", "--max-diff-lines", "3"]).exits(1).stdout_is_pinned();
    project.run(&["evolve"]).exits(0).stdout_is_pinned();
    project.run(&["evolve", "--accept"]).exits(0);
    assert_eq!(project.read(SKILL), original);
    project.write(SKILL, format!("{original}# edited\n"));
    project.run(&["evolve", "--accept", "--apply"]).exits(1).stderr_is_pinned();
    project.write(SKILL, &original);
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    assert_eq!(
        project.read(SKILL),
        original.replace("\"Name\"", "\"Who are you?\"").replace("\"Join\"", "\"Sign up\"")
    );
    project.run(&["run"]).exits(0);
    project.run(&["evolve"]).exits(0).stdout_is_pinned();
    project.run(&["evolve", "--rollback"]).exits(0);
    assert_eq!(project.read(SKILL), original);
    project.run(&["evolve"]).exits(0);
    project.run(&["evolve", "--reject"]).exits(0);
    project.run(&["evolve"]).exits(1);
}

#[test]
fn what_is_not_safe_or_not_proved_is_not_kept() {
    changed(&[("\"Join\"", "\"Delete all\"")]).run(&["evolve"]).exits(1).stdout_is_pinned();
    changed(&[("\"Join\"", "\"Launch\"")]).run(&["evolve", "--red-line", "launch"]).exits(1).stdout_is_pinned();
    changed(&[("append = \"members.csv\"", "append = \"elsewhere\"")]).run(&["evolve"]).exits(1).stdout_is_pinned();
    let unproved = changed(&[("\"Plan\"", "\"Tier\"")]);
    unproved.edit("suites/signup.suite.toml", ", plan = \"{{plan}}\"", "");
    unproved.run(&["evolve"]).exits(1).stdout_is_pinned();
}

#[test]
fn a_persons_patch_passes_the_same_gates() {
    let project = changed(&[("\"Join\"", "\"Sign up\"")]);
    let with = |patch: serde_json::Value| {
        project.write("patch.json", patch.to_string());
        project.run(&["evolve", "--patch", "patch.json"])
    };
    with(json!({ "kind": "edit-step", "step": "join", "value": "x" })).exits(2).stderr_is_pinned();
    with(json!({ "kind": "edit-step", "step": 1, "target": { "name": "x" } })).exits(1).stdout_is_pinned();
    with(json!({ "kind": "insert-step", "before": 2, "action": "click", "target": { "name": "Buy now" } }))
        .exits(1)
        .stdout_is_pinned();
    with(json!({ "kind": "edit-step", "step": "join", "target": { "role": "button", "name": "Sign up" } })).exits(0);
    with(json!({ "kind": "add-known-issue", "note": "the button moves" })).exits(0);
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    project.run(&["run", "defaults"]).exits(1).stdout_is_pinned();
}

/// An endpoint that gives these statuses and messages in turn. Gives its address, and the requests that it gets.
fn endpoint(replies: Vec<(u16, Value)>) -> (String, mpsc::Receiver<String>) {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, requests)) = (format!("http://{}/v1", listener.local_addr().unwrap()), mpsc::channel());
    std::thread::spawn(move || {
        for ((status, message), stream) in replies.into_iter().zip(listener.incoming().flatten()) {
            let mut reader = BufReader::new(&stream);
            let head: Vec<String> =
                reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let mut request = head.join("\n");
            let length =
                head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            reader.take(length.unwrap()).read_to_string(&mut request).unwrap();
            sender.send(request).ok();
            let body = json!({ "choices": [{ "message": { "content": message } }] }).to_string();
            write!(
                &stream,
                "HTTP/1.1 {status} X\r\nRetry-After: 0\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .ok();
        }
    });
    (url, requests)
}

fn naming(button: &str) -> (u16, Value) {
    let patch = json!({ "kind": "edit-step", "step": 4, "target": { "role": "button", "name": button } });
    (200, format!("Sure!\n```json\n{}\n```", json!({ "patches": [patch] })).into())
}

#[test]
fn a_model_gets_no_secret_and_can_only_answer_with_a_patch() {
    let project = changed(&[(
        "\"Join\"",
        "\"Sign up\"\n\n[[page.control]]\nrole = \"link\"\nname = \"Hello Hunter22\"\n\n[[page.control]]\nrole = \"button\"\nname = \"Go\"",
    )]);
    project.edit(SKILL, "name = { default = \"Sam\" }", "name = { secret = true, default = \"Hunter22\" }");
    let with = |url: &str, more: &[&str]| {
        project.run_with(
            &[
                ("TEACHREPLAY_MODEL_URL", url),
                ("TEACHREPLAY_MODEL", "m"),
                ("TEACHREPLAY_MODEL_KEY", "k1"),
                ("TEACHREPLAY_MODEL_TIMEOUT", "2s"),
            ],
            more,
        )
    };
    let (url, requests) = endpoint(vec![(429, Value::Null), naming("Go")]);
    with(&url, &["evolve", "--model", "--max-iterations", "1"]).exits(0);
    let request = requests.iter().last().unwrap();
    assert!(
        request.contains("Bearer k1") && request.contains("Hello [secret]") && !request.contains("Hunter22"),
        "{request}"
    );
    let in_parts = json!([{ "type": "thinking", "thinking": "{}" }, { "type": "text", "text": naming("Go").1 }]);
    let busy_and_strict = endpoint(vec![(429, Value::Null), (400, Value::Null), (200, in_parts)]).0;
    with(&busy_and_strict, &["run", "defaults", "--recover"]).exits(0).prints("(recovered)");
    with(&endpoint(vec![(200, "run rm -rf".into())]).0, &["evolve", "--model"])
        .exits(0)
        .warns("the model gave no patch");
    let refusing = endpoint(vec![(404, "no model for the key k1".into())]).0;
    with(&refusing, &["evolve", "--model"]).exits(0).warns("status 404").warns("no model for the key [secret]");
    let (url, requests) = endpoint(vec![naming("Go")]);
    let mut behind_proxy = project.command(&["run", "defaults", "--recover"]);
    behind_proxy.env("TEACHREPLAY_MODEL_URL", format!("{url}?api-version=1")).env("TEACHREPLAY_MODEL", "m");
    behind_proxy.env("ALL_PROXY", endpoint(vec![(502, Value::Null)]).0).env_remove("NO_PROXY").env_remove("no_proxy");
    project.finish(behind_proxy.spawn().unwrap()).exits(0);
    assert!(requests.recv().unwrap().contains("/chat/completions?api-version=1 HTTP"));
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    with(&format!("http://{}", silent.local_addr().unwrap()), &["evolve", "--model"]).exits(0).warns("timeout");

    let recovered =
        with(&endpoint(vec![naming("Go")]).0, &["run", "defaults", "--recover"]).exits(0).prints("(recovered)");
    assert_eq!(recovered.cases()[0]["steps"][3]["recovered"], "button \"Go\"");
    project.edit(
        "suites/signup.suite.toml",
        "[[truth]]\nfile = \"members.csv\"\ncsv = { name = \"{{name}}\", plan = \"{{plan}}\" }",
        "",
    );
    with(&endpoint(vec![naming("Go")]).0, &["run", "defaults", "--recover"])
        .exits(1)
        .mentions("/message", "no ground truth proves it");
    project.edit(MOCK, "\"Go\"", "\"Pay now\"");
    with(&endpoint(vec![naming("Pay now")]).0, &["run", "defaults", "--recover"]).exits(1).warns("red line");
}

/// What a page with this body was made to do while `evolve` looked for a repair of `step`.
fn done_while_guessing(body: &str, step: &str, patch: Option<&str>) -> String {
    let project = Project::with(&format!(
        "skill = 'a.skill.toml'\ntimeout = '2s'\n[app]\ncopy = ['{}', 'p.html']\n\
         start = 'mv p.html pages/; ln -s $PROJECT/done.txt log.txt; python3 pages/server.py $PORT'\n\
         [[case]]\nname = 'n'\ntruth = [{{ file = 'log.txt', equals = 'saved' }}]\n",
        crate::support::repository("fixtures/pages")
    ));
    project.write("done.txt", "");
    project.write("suites/p.html", format!("<script src=/common.js></script><body>{body}"));
    project.write(
        "suites/a.skill.toml",
        format!("id = 'a'\nstep = [{{ goto = '/p.html' }}, {{ {step} }}]\nsuccess = {{ text = 'Saved' }}\n"),
    );
    project.write(
        "patch.json",
        format!(r#"{{"patches": [{{"kind": "edit-step", "step": 2, "target": {}}}]}}"#, patch.unwrap_or("")),
    );
    project.run(if patch.is_some() { &["evolve", "--patch", "patch.json"] } else { &["evolve"] });
    project.read("done.txt")
}

#[test]
fn red_lines_are_judged_on_the_element_as_it_is_found() {
    const SAVE: &str = "click = { role = 'button', name = 'Save' }";
    const APPLY: Option<&str> = Some(r#"{"role": "button", "name": "Apply"}"#);
    let accepting = format!("{SAVE}, dialog = 'accept'");
    let select = "select = { role = 'combobox', name = 'Plan' }, value = 'Free'";
    let enter = "press = 'Enter', on = { role = 'textbox', name = 'Search' }";
    for (body, step, patch) in [
        ("<button onclick='save(1)'>🗑</button>", SAVE, None),
        ("<button title='Removes the project' onclick='save(1)'>Apply</button>", SAVE, APPLY),
        ("<button onclick='save(1)'><i class='icon-trash'></i>Apply</button>", SAVE, APPLY),
        ("<button onclick='confirm(`This erases all notes`) && save(1)'>Apply</button>", &accepting, APPLY),
        ("<button aria-description='Buys it' onclick='save(1)'>Apply</button>", select, APPLY),
        (
            "<form onsubmit='return send(this)'><input aria-label=Name><button>Close account</button></form>",
            enter,
            Some(r#"{"role": "textbox", "name": "Name"}"#),
        ),
    ] {
        assert_eq!(done_while_guessing(body, step, patch), "", "{body}");
    }
    let harmless = "<button title='Keeps it' onclick='confirm(`Keep it?`) && save(`saved`)'>Apply</button>";
    assert!(done_while_guessing(harmless, &accepting, APPLY).starts_with("saved"));
}
