//! `request` steps, `setup` and `teardown`.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Project, signal, team_app, wait_until};

/// What the app's API was sent.
fn requests(project: &Project) -> Vec<Value> {
    project.read("requests").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn lines(project: &Project) -> Vec<String> {
    requests(project).iter().map(|request| request["line"].as_str().unwrap().into()).collect()
}

#[test]
fn values_stay_data() {
    let rest = r#"
        [browser]
        headers = { X-Team = "qa", X-Own = "of the browser" }
        [[case]]
        name = "a"
        vars.text = 'a/b?c&d="é" \'
        skill.step = [
          { request = "POST /api/{{text}}?q={{text}}", json.list = ["{{text}}", 1], headers.X-Own = "{{unique}} &" },
          { request = "PUT /api/form", form = { a = "{{text}}", b = [1, 2] } },
          { request = "DELETE /api/plain?status=404", body = "{{text}}", status = [204, 404] },
        ]
        [[case]]
        name = "path"
        matrix.id = ["..", ""]
        skill.step = [{ request = "DELETE /api/items/{{id}}" }]
        [[case]]
        name = "header"
        vars.text = "a\r\nX-Admin: yes"
        skill.step = [{ request = "GET /api/", headers.X-Name = "{{text}}" }]
        "#;
    let project = Project::with(&(team_app() + rest));
    let ran = project
        .run(&["run", "-j1"])
        .exits(3)
        .mentions("/message", "leads to another path")
        .mentions("/message", "holds a line break");
    assert_eq!(ran.column("verdict"), ["passed", "error", "error", "error"]);
    let [with_json, with_form, with_body] = &requests(&project)[..] else { panic!("{:?}", lines(&project)) };
    let text = "a/b?c&d=\"é\" \\";
    let encoded = "a%2Fb%3Fc%26d%3D%22%C3%A9%22%20%5C";
    assert_eq!(with_json["line"], format!("POST /api/{encoded}?q={encoded}"));
    assert_eq!(with_json["body"], json!({ "list": [text, 1] }).to_string());
    assert_eq!(with_json["content-type"], "application/json");
    assert_eq!(with_json["x-team"], "qa");
    assert!(with_json["x-own"].as_str().unwrap().ends_with(" &"));
    assert_eq!(with_form["body"], format!("a={}&b=1&b=2", encoded.replace("%20", "+")));
    assert_eq!(with_body["body"], text);
}

#[test]
fn setup_ends_before_truth_is_read_and_teardown_always_follows() {
    let around = r#"
        setup = [{ request = "POST /api/suite", into = "id", pick = "/id" }]
        teardown = [{ request = "DELETE /api/suite/{{id}}" }]
        skill.inputs.id = {}
        skill.step = [{ run = "exit {{code}}" }]
        vars.code = 0
        "#;
    let cases = r#"
        [[case]]
        name = "the setup did it"
        setup = [{ run = "touch made" }]
        truth = [{ file = "made", exists = true }]
        [[case]]
        name = "fails"
        vars.code = 1
        teardown = [{ request = "DELETE /api/own?status=500" }]
        [[case]]
        name = "its setup fails"
        setup = [{ request = "POST /api/own", into = "own", pick = "/none" }]
        teardown = [{ request = "DELETE /api/own/{{own}}" }]
        [[case]]
        name = "its teardown fails"
        teardown = [{ run = "exit 4" }]
        "#;
    let project = Project::with(&format!("{around}{}{cases}", team_app()));
    let ran = project
        .run(&["run", "-j1"])
        .exits(3)
        .mentions("/message", "step 2 of `setup` failed")
        .mentions("/message", "null at /none");
    assert_eq!(ran.column("verdict"), ["failed", "failed", "error", "error"]);
    assert_eq!(ran.column("truth")[0], "vacuous");
    assert!(ran.column("message")[1].contains("step 1 of `teardown` failed"));
    let (begin, end) = ("POST /api/suite", "DELETE /api/suite/7");
    let expected = [begin, end, begin, "DELETE /api/own?status=500", end, begin, "POST /api/own", end, begin, end];
    assert_eq!(lines(&project), expected);
}

#[test]
fn teardown_runs_after_an_interrupt() {
    let case = r#"
        [[case]]
        name = "a"
        timeout = "10m"
        setup = [{ request = "POST /login", form.user = "ann", cookies = true, status = 303 }]
        skill.step = [{ request = "POST /api/", into = "id", pick = "/id" }, { run = "touch $PROJECT/running; sleep 600" }]
        teardown = [{ run = "echo {{id}} > $PROJECT/removed" }, { request = "POST /notes", form.note = "bye", cookies = true }]
        "#;
    let project = Project::with(&(team_app() + case));
    let child = project.command(&["run"]).spawn().unwrap();
    wait_until("the case runs", || project.path("running").exists());
    signal(child.id(), Signal::INT);
    project.finish(child).exits(130);
    assert_eq!(project.read("removed"), "7\n");
    assert_eq!(project.read("notes"), "ann: bye\n");
    project.expect_nothing_left();
}

#[test]
fn a_request_that_gets_no_answer_satisfies_no_expect() {
    let suite = r#"
        [[case]]
        name = "a"
        skill.step = [{ run = "echo $PORT", into = "port" }, { request = "GET http://127.0.0.1:{{port}}/" }]
        expect.fail = "command-failed"
        "#;
    Project::with(suite).run(&["run"]).exits(3).mentions("/message", "got no answer, and that satisfies no `expect`");
}

#[test]
fn a_bad_request_or_setup_is_refused_at_load() {
    for (keys, message) in [
        ("setup = [{ request = '/api' }]", "a method and an address"),
        ("setup = [{ request = 'post /api' }]", "did you mean `POST`?"),
        ("setup = [{ request = 'POST /', json = {}, body = '' }]", "`body` does not go with `json`"),
        ("setup = [{ request = 'GET /', pick = '/id' }]", "what is picked needs a name"),
        ("setup = [{ request = 'GET /', pick = 'id', into = 'id' }]", "begins with `/`"),
        ("setup = [{ goto = '/' }]", "`setup` has only `request` and `run` steps"),
        ("teardown = [{ run = 'true', then.text = 'x' }]", "`then` does not go with `teardown`"),
        ("setup = [{ run = 'echo {{a}}' }, { run = 'true', into = 'a' }]", "until a later step of `setup`"),
        ("setup = [{ run = 'true', into = 'a' }]\nvars.b = '{{a}}'\nbefore = 'echo {{b}}'", "until a later step"),
        ("setup = [{ run = 'true', into = 'a' }]\nvars.a = 1", "a value that the case has already"),
        ("teardown = [{ run = 'echo {{a}}' }]", "`{{a}}` is not an input"),
    ] {
        let suite = format!("[[case]]\nname = 'a'\nskill.step = [{{ run = 'true' }}]\n{keys}");
        Project::with(&suite).run(&["check"]).exits(2).warns(message);
    }
}

#[test]
fn the_apps_address_may_come_from_the_environment() {
    let project = Project::with("app.url.env = 'APP_URL'\n[[case]]\nname = 'a'\nskill.step = [{ run = 'true' }]");
    project.run(&["check"]).exits(0);
    project.run(&["run"]).exits(2).stderr_is_pinned();
    project.run(&["run", "--url", "file:///"]).exits(0);
    project.run_with(&[("APP_URL", "file:///")], &["run"]).exits(0);
    let ran = project.run_with(&[("APP_URL", "canary")], &["run"]).exits(2).stderr_is_pinned();
    assert!(!ran.stderr.contains("canary"));
}

#[test]
fn a_request_goes_where_the_browser_goes_with_the_login_of_its_address() {
    let project = Project::new();
    let (_app, url) = crate::support::live_site(&project);
    let url = url.replace("127.0.0.1", "qa:p%77@shop.localhost");
    project.write(
        "suites/a.suite.toml",
        format!("app.url = '{url}'\nskill.step = [{{ request = 'GET /private' }}]\ncase = [{{ name = 'n' }}]"),
    );
    project.run(&["run"]).exits(0);
}
