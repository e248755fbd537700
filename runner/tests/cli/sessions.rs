//! Several users, logins that end, and refusals.

use crate::support::browser::RunningBrowser;
use crate::support::{Project, pages_app, repository, team_app};

const LOGIN: &str = r#"
    id = "login"
    inputs = { user.default = "ann", password.default = "pw" }
    step = [
      { goto = "/login" },
      { fill = { name = "User" }, value = "{{user}}" },
      { fill = { name = "Password" }, value = "{{password}}" },
      { click = { name = "Sign in" } },
    ]
    success.text = "Signed in as {{user}}"
    "#;
const NOTE: &str = r#"
    id = "note"
    inputs.note.default = "hello"
    step = [{ goto = "/desk" }, { fill = { name = "Note" }, value = "{{note}}" }, { click = { name = "Save" } }]
    success.text = "Saved"
    "#;

/// A project whose suite has the team app, and then `rest`. Its cases write a note unless they say otherwise.
fn project(rest: &str) -> Project {
    let project = Project::with(&format!("skill = 'note.skill.toml'\n{}{rest}", team_app()));
    project.write("suites/login.skill.toml", LOGIN);
    project.write("suites/note.skill.toml", NOTE);
    project
}

#[test]
fn each_logs_in_once_and_again_when_a_case_has_ended_that_login() {
    let project = project(
        r#"login = "login.skill.toml"
        [session]
        bob = { login = "login.skill.toml", with.user = "bob" }
        unused = { login = "login.skill.toml", with.user = "cy" }
        [[case]]
        name = "rows"
        session = "{{who}}"
        matrix = { who = ["bob"], note = [1, 2, 3] }
        [[case]]
        name = "both sign out"
        skill.step = [
          { request = "POST /logout", cookies = true },
          { session = "bob" },
          { goto = "/desk" },
          { click = { name = "Sign out" } },
        ]
        skill.success.text = "Goodbye"
        [[case]]
        name = "bob again"
        session = "bob"
        [[case]]
        name = "ann again"
        "#,
    );
    project.run(&["run", "-j1"]).exits(0);
    assert_eq!(project.read("notes"), "bob: 1\nbob: 2\nbob: 3\nbob: hello\nann: hello\n");
    assert_eq!(project.read("logins"), "bob\nann\nbob\nann\n");
}

#[test]
fn a_login_that_no_page_shows_has_ended_when_its_cookie_is_gone() {
    let project = Project::with(&format!(
        r#"{}
        [app.login]
        step = [{{ goto = "/set-cookie?name=user&value=ann" }}, {{ run = "echo ann >> $PROJECT/logins" }}]
        success.text = "Cookie set"
        [[case]]
        name = "a"
        matrix.value = ["ann", "nobody", "ann"]
        skill.step = [{{ goto = "/set-cookie?name=user&value={{{{value}}}}" }}]
        skill.success.text = "Cookie set"
        "#,
        pages_app()
    ));
    project.run(&["run", "-j1"]).exits(0);
    assert_eq!(project.read("logins"), "ann\nann\n");
}

#[test]
fn a_request_may_log_in() {
    let project = project(
        r#"[session.bob.login]
        step = [{ request = "POST /login", form.user = "bob", cookies = true, status = 303 }]
        [[case]]
        name = "signs out"
        session = "bob"
        skill.step = [{ goto = "/desk" }, { click = { name = "Sign out" } }]
        skill.success.text = "Goodbye"
        [[case]]
        name = "writes"
        session = "bob"
        [[case]]
        name = "has no cookie of the last"
        skill.step = [{ request = "GET /desk", cookies = true, status = 303 }]
        "#,
    );
    project.run(&["run", "-j1"]).exits(0);
    assert_eq!(project.read("notes"), "bob: hello\n");
}

#[test]
fn sessions_work_in_a_browser_that_runs_already() {
    let browser = RunningBrowser::start();
    let suite = repository("suites/conformance/users.suite.toml");
    Project::new().run(&["run", &suite, "-j2", "--computer", &browser.computer()]).exits(0);
    assert!(browser.driver("about:blank").tab.get_cookies().unwrap().is_empty());
}

#[test]
fn only_the_apps_own_no_is_a_refusal() {
    let project = project(
        r#"login = "login.skill.toml"
        [[case]]
        name = "a page that is forbidden"
        skill.step = [{ id = "open", goto = "/admin" }, { run = "touch $PROJECT/went-on" }]
        skill.success.text = "Users"
        expect = { refused.text = "Not allowed", step = "open" }
        [[case]]
        name = "the browser stops the form"
        inputs.note = ""
        expect.refused.text = "Please fill out this field"
        [[case]]
        name = "it does so unexpectedly"
        inputs.note = ""
        [[case]]
        name = "it goes through"
        expect.refused.text = "Not allowed"
        [[case]]
        name = "the machine changes"
        expect.refused.text = "Saved"
        truth = [{ command = "cat $PROJECT/notes", unchanged = true }]
        [[case]]
        name = "a fault"
        skill.step = [{ goto = "/desk" }, { click = { name = "Report" } }]
        skill.success.text = "Report"
        expect.refused.text = "Not allowed"
        [[case]]
        name = "skipped"
        skill.step = [{ goto = "/desk" }, { click = { name = "Save" }, when.text = "Draft" }]
        skill.success.text = "Saved"
        expect.refused.text = "Signed in"
        "#,
    );
    let ran = project
        .run(&["run", "-j1"])
        .exits(1)
        .mentions("/message", "expected a refusal at step 3, but got step 3: no-effect");
    assert_eq!(ran.column("verdict"), ["passed", "passed", "failed", "failed", "failed", "failed", "failed"]);
    assert_eq!(ran.column("mismatch"), ["null", "null", "null", "null", "false-success", "null", "null"]);
    ran.prints("the field \"Note\" is invalid: \"Please fill out this field.\"");
    assert!(!project.path("went-on").exists());
}

#[test]
fn the_success_of_a_used_skill_is_judged_where_it_is_written_unless_the_use_is_skipped() {
    let mock = repository("fixtures/conformance/users.mock.toml");
    let project = Project::with(&format!(
        r#"mock = '{mock}'
        [[case]]
        name = "a"
        matrix.shown = ["Desk", "Absent"]
        skill.step = [{{ goto = "/desk.html" }}, {{ use = "b.skill.toml", check_success = true, when.text = "{{{{shown}}}}" }}]
        skill.success.text = "Desk"
        "#
    ));
    let optional = "id = 'b'\nstep = [{ goto = '/', when.text = 'Absent' }]\nsuccess.text = 'Never'";
    project.write("suites/b.skill.toml", optional);
    let ran = project
        .run(&["run"])
        .exits(1)
        .prints("suites/b.skill.toml:3:")
        .mentions("/failure/message", "used at suites/a.suite.toml:5:");
    assert_eq!(ran.column("verdict"), ["failed", "passed"]);
    assert_eq!(ran.cases()[0]["failure"]["cause"], "success-unmet");
}

#[test]
fn a_bad_session_is_refused_at_load() {
    let known = "[session.ann]\nlogin = 'login.skill.toml'\n";
    for (rest, message) in [
        ("[[case]]\nname = 'a'\nsession = 'anne'", "did you mean `ann`?"),
        ("[[case]]\nname = 'a'\nskill.step = [{ session = '{{x}}' }]\nmatrix.x = ['ann', 'bob']", "no session `bob`"),
        ("with.usr = 'bob'\n[[case]]\nname = 'a'", "did you mean `user`?"),
        ("with.user.env = 'NOT_SET'\n[[case]]\nname = 'a'", "NOT_SET is not set"),
        ("[session.cy]\nwith.user = 'cy'\n[[case]]\nname = 'a'", "this session has no login"),
    ] {
        project(&format!("{known}{rest}")).run(&["run"]).exits(2).warns(message);
    }
}

#[test]
fn a_token_and_a_password_reach_no_trace_report_or_log() {
    let project = project(
        r#"[session.ann]
        login = "login.skill.toml"
        with.password.env = "PASSWORD"
        [[case]]
        name = "red"
        session = "ann"
        vars = { token.env = "TOKEN", password.env = "PASSWORD" }
        setup = [{ request = "POST /api/tokens", headers.X-Plain.env = "HEADER", into = "api_token", pick = "/token" }]
        skill.step = [
          { goto = "/desk?{{token}}" },
          { fill = { name = "Note" }, value = "{{password}} {{token}} {{api_token}}" },
          { request = "PUT /api/x?status=401&{{token}}", headers.Authorization = "Bearer written-canary", json.p = "{{password}}" },
        ]
        skill.success.text = "Saved"
        teardown = [{ request = "DELETE /api/x?status=500", headers.X-Plain.env = "HEADER" }]
        "#,
    );
    let env = [("PASSWORD", "password \"canary\""), ("TOKEN", "token&canary"), ("HEADER", "header-canary")];
    let reports = ["--json", "out/r.json", "--html", "out/r.html", "--junit", "out/r.xml", "--markdown", "out/r.md"];
    let ran = project
        .run_with(&env, &[&["run", "--trace"][..], &reports].concat())
        .exits(1)
        .mentions("/failure/message", "[secret]");
    assert!(project.read("requests").contains("header-canary"));
    let written = [ran.stdout, ran.stderr, project.contents("out"), project.contents(".teachreplay")].concat();
    let leak = written.lines().find(|line| line.contains("canary"));
    assert_eq!(leak, None);
}

#[test]
fn inspect_shows_a_page_as_a_session_sees_it() {
    let project = project("[session.bob]\nlogin = 'login.skill.toml'\nwith.user = 'bob'");
    project
        .run(&["inspect", "/desk", "--suite", "suites/a.suite.toml", "--session", "bob"])
        .exits(0)
        .prints("Sign out");
    assert_eq!(project.read("logins"), "bob\n");
}

#[test]
fn a_login_whose_success_cannot_fail_does_not_pass_with_a_wrong_password() {
    let form = "<label>Password <input type=password id=p></label>
        <button onclick=\"document.body.innerHTML += 'Checked'; if (typed === 'right-one') $('p').remove()\">Go</button>
        <script>addEventListener('input', (event) => (window.typed = event.target.value))</script>";
    let project = Project::on_page(form, "{ wait.text = 'Go' }", "skill.success.text = 'Go'");
    project.edit("suites/a.suite.toml", "[app]", "[app]\nlogin = 'login.skill.toml'");
    let steps = "{ goto = '/p.html' }, { fill = { role = 'textbox', name = 'Password' }, value = 'wrong-one' },
        { click = { role = 'button', name = 'Go' } }";
    project.write("suites/login.skill.toml", format!("id = 'login'\nstep = [{steps}]\nsuccess.url = '/'"));
    project.run(&["run"]).exits(3).prints("still asks for a password");
    project.edit("suites/login.skill.toml", "wrong-one", "right-one");
    project.run(&["run"]).exits(0);
}
