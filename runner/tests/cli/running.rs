//! Verdicts, selection and exit codes.

use crate::support::{Project, pages_app, repository};

#[test]
fn every_wrong_outcome_is_red_in_its_own_way() {
    let project = Project::with(
        r#"
        skill.step = [{ run = "echo made > out" }]
        app.before_each = "rm -f out"
        case = [
          { name = "false success", truth = [{ file = "out", equals = "other" }] },
          { name = "vacuous", before = "echo made > out", truth = [{ file = "out", equals = "made" }] },
          { name = "dirty", skill.step = [{ run = "touch out; false" }], expect.fail = "command-failed", truth = [{ file = "out", exists = false }] },
          { name = "another cause", skill.step = [{ run = "false" }], expect.fail = "no-effect" },
          { name = "another step", skill.step = [{ run = "false" }, { run = "true" }], expect = { fail = "command-failed", step = 2 } },
          { name = "it succeeded", expect.fail = "command-failed" },
          { name = "no mismatch", expect.mismatch = "false-success", truth = [{ file = "out", equals = "made" }] },
          { name = "set-up broke", before = "exit 9", expect.fail = "command-failed" },
          { name = "read only", read_only = true, before = "echo made > out", truth = [{ file = "out", equals = "made" }] },
          { name = "caught", expect.mismatch = "false-success", truth = [{ file = "out", equals = "other" }] },
        ]"#,
    );
    let ran = project.run(&["run"]).exits(3);
    assert_eq!(ran.column("verdict").join(" "), "failed failed failed failed failed failed failed error passed passed");
    assert_eq!(
        ran.column("truth").join(" "),
        "broken vacuous broken unchecked unchecked unchecked held unchecked held broken"
    );
    assert_eq!(
        ran.column("mismatch").join(" "),
        "false-success null dirty-failure null null null null null null false-success"
    );
    assert_eq!(
        (&ran.report["summary"]["unchecked"], &ran.report["summary"]["truth_mismatches"]),
        (&3.into(), &3.into())
    );
    project.run(&["run", "--skip", "set-up"]).exits(1);
    assert_eq!(project.run(&["run", "--failed"]).exits(1).cases().len(), 7);
    assert_eq!(project.run(&["run", "--fail-fast", "-j1"]).exits(1).report["summary"]["skipped"], 9);
}

#[test]
fn a_pass_on_a_retry_is_flaky_and_a_mismatch_is_not_retried() {
    let project = Project::with(
        r#"
        retries = 2
        case = [
          { name = "flaky", skill.step = [{ run = "test -e one || { touch one; false; }" }] },
          { name = "lies", skill.step = [{ run = "echo x >> two" }], truth = [{ file = "two", lines = 2 }] },
        ]"#,
    );
    let ran = project.run(&["run"]).exits(1).prints("flaky: passed on attempt 2");
    assert_eq!([&ran.cases()[0]["flaky"], &ran.cases()[1]["attempts"]], [&serde_json::json!(true), &1.into()]);
    project.run(&["run", "flaky"]).exits(0);
    project.run(&["run", "flaky", "--deny-flaky"]).exits(1);
    project.run(&["run", "flaky", "--require-truth"]).exits(1);
}

#[test]
fn filters_tags_and_shards_select_cases() {
    let project = Project::signup();
    project.write(
        "suites/deep/b.suite.toml",
        "skill.step = [{ run = 'true' }]\ncase = [{ name = 'x', tags = ['t'] }, { name = 'y', ignore = 'later' }]",
    );
    let listed =
        |more: &[&str]| project.run(&[&["run", "--list"], more].concat()).exits(0).stdout.replace(": test", "");
    assert_eq!(listed(&["--tag", "t"]), "deep::b::x\n");
    assert_eq!(listed(&["--ignored"]), "deep::b::y\n");
    assert_eq!(listed(&["--exact", "signup::defaults", "signup::other"]), "signup::defaults\n");
    let shards = ["1/3", "2/3", "3/3"].map(|shard| listed(&["--shard", shard])).concat();
    let sorted = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!((shards.lines().count(), sorted(&shards)), (9, sorted(&listed(&[]))));
    project.run(&["run", "nothing has this"]).exits(4);
    project.run(&["run", "deep", "--computer", "mock"]).exits(4).mentions("/message", "the suite has no mock");
    project.run(&["run", "defaults", "--shard", "1/1000"]).exits(0);
    project.run(&["run", "required", "--deny-drift"]).exits(1);
    assert_eq!(project.run(&["run", "deep", "--include-ignored"]).exits(0).report["summary"]["passed"], 2);
}

#[test]
fn set_gives_what_a_case_leaves_open() {
    let project = Project::signup();
    let ran = project.run(&["run", "--set", "name=Kim"]).exits(0);
    assert_eq!([&ran.cases()[0]["inputs"]["name"], &ran.cases()[1]["inputs"]["name"]], ["Kim", "Zoë"]);
    project.run(&["run", "--set", "nmae=Kim"]).exits(2).stderr_is_pinned();
    let replay = ["replay", "suites/signup.skill.toml", "--mock", "suites/signup.mock.toml", "--set"];
    project.run(&[&replay[..], &["plan=Team"]].concat()).exits(0);
    project.run(&[&replay[..], &["plan=Gold"]].concat()).exits(1).has("/failure/cause", "option-missing");
    project.run(&replay[..2]).exits(2).stderr_is_pinned();
}

#[test]
fn a_value_of_a_case_may_refer_to_another_and_a_cell_may_not() {
    let project = Project::with(
        r#"
        skill = { inputs.title = {}, step = [{ run = "true" }] }
        vars.folder = "inbox"
        case = [
          { name = "refers", inputs.title = "{{path}}!", vars.path = "{{ folder }}/{{cell}}", vars.cell = "", matrix.cell = ["{{folder}}"] },
          { name = "text", inputs.title = 'Dear {{ customer }}, {{.State}} {{"{{"}}folder}}' },
          { name = "itself", inputs.title = "{{title}}" },
          { name = "cell", inputs.title = "{{folder}}", matrix.title = ["{{uniqe}}"] },
        ]"#,
    );
    let ran = project.run(&["run"]).exits(0);
    let titles: Vec<_> = ran.cases().iter().map(|case| &case["inputs"]["title"]).collect();
    assert_eq!(titles, ["inbox/{{folder}}!", "Dear {{ customer }}, {{.State}} {{folder}}", "{{title}}", "{{uniqe}}"]);
}

#[test]
fn a_case_logs_in_as_its_own_user_once_unless_its_steps_use_that_input() {
    let login = r#"
        [app.login]
        inputs = { user.default = "admin", password.secret = true }
        step = [{ goto = "/set-cookie?name=user&value={{user}}" }, { run = "echo {{user}} >> $PROJECT/logins" }]
        success.text = "Cookie set"
        "#;
    let cases = r#"
        [[case]]
        name = "own"
        matrix.user = ["guest", "ann", "guest"]
        skill.inputs = { user = {}, password.default = "hunter22" }
        skill.step = [{ goto = "/header?name=Cookie" }]
        skill.success.text = "user={{user}}"
        [[case]]
        name = "used in a step"
        skill.inputs = { user.default = "bob", password.default = "hunter22" }
        skill.step = [{ goto = "/header?name=Cookie&add={{user}}" }]
        skill.success.text = "user=admin"
        "#;
    let project = Project::with(&format!("{}{login}{cases}", pages_app()));
    let ran = project.run(&["run", "-j1"]).exits(0);
    assert_eq!(project.read("logins"), "guest\nann\nadmin\n");
    assert_eq!(ran.cases()[0]["inputs"]["password"], "[secret]");
    project.edit("suites/a.suite.toml", r#"user = {}, password.default = "hunter22""#, "user = {}");
    project.run(&["check"]).exits(2).stderr_is_pinned();
}

#[test]
fn the_mock_runs_nothing_on_the_host_and_waits_for_nothing() {
    let project = Project::signup();
    project.edit("suites/signup.mock.toml", "name = \"Join\"", "name = \"Join\"\nappears_after = \"20h\"");
    project.edit("suites/signup.suite.toml", "version = 1", "timeout = \"23h\"");
    project.run(&["run"]).exits(0);
    project.edit("suites/signup.skill.toml", "goto = \"/signup\"", "run = \"touch $PROJECT/ran\"");
    project.run(&["run", "defaults"]).exits(1).prints("the mock declares no [[command]]");
    assert!(!project.path("ran").exists());
}

#[test]
fn no_browser_is_an_error_that_says_how_to_get_one() {
    let (project, missing) = (Project::new(), [("TEACHREPLAY_BROWSER", "/no/such/browser")]);
    project
        .run_with(&missing, &["run", &repository("suites/benchmark")])
        .exits(3)
        .mentions("/message", "apt-get install chromium-headless-shell");
    project.run_with(&missing, &["doctor"]).exits(1).prints("FIX  local: no browser was found");
    project.run(&["doctor"]).exits(0);
    project.expect_nothing_left();
}

#[test]
fn the_benchmark_is_right_on_the_mock_and_in_the_browser_and_red_on_a_broken_app() {
    let project = Project::new();
    let ran = project.run(&["bench", &repository("suites/benchmark"), "--computer", "mock", "--repeat", "2"]).exits(0);
    let figures = &ran.report["benchmark"];
    assert_eq!(
        [
            &figures["correct_verdicts"]["count"],
            &figures["drift_detected"]["count"],
            &figures["generated_drift"]["escaped"]
        ],
        [36, 8, 0]
    );
    for file in std::fs::read_dir(repository("suites/benchmark")).unwrap().flatten() {
        let text = std::fs::read_to_string(file.path()).unwrap().replace("../../fixtures", &repository("fixtures"));
        project.write(&format!("suites/{}", file.file_name().display()), text);
    }
    project.run(&["bench", "--no-drift"]).exits(0).prints("18/18 (100%)");
    project.edit("suites/report.suite.toml", "report.txt variant\"", "report.txt; echo broken > variant\"");
    assert_eq!(project.run(&["bench"]).exits(1).report["benchmark"]["false_successes"], 13);
    project.expect_nothing_left();
}

#[test]
fn a_red_case_leaves_evidence_and_says_what_ended_the_wait() {
    let case = |name: &str, page: &str| {
        format!(
            "[[case]]\nname = '{name}'\nskill = {{ step = [{{ goto = '{page}' }}, {{ click = {{ role = 'button', name = 'Safe' }} }}], success.text = 'x' }}\n"
        )
    };
    let project = Project::with(&format!(
        "timeout = '2s'\n{}{}{}",
        pages_app(),
        case("still", "/named.html?name=Save"),
        case("busy", "/restless.html?by=clock")
    ));
    let ran = project
        .run(&["run"])
        .exits(1)
        .mentions("/failure/message", "(the page was idle)")
        .mentions("/failure/message", "(waited out the timeout of 2s)");
    assert_eq!(ran.cases()[0]["failure"]["candidates"][0]["name"], "Save");
    assert!(
        project.read(".teachreplay/runs/latest/a/still/page.txt").contains(r#"{ role = "button", name = "Save" }"#)
    );
    assert!(
        std::fs::read(project.path(".teachreplay/runs/latest/a/still/screenshot.png")).unwrap().starts_with(b"\x89PNG")
    );
    project
        .run(&["inspect", "/records.html", "--suite", "suites/a.suite.toml"])
        .exits(0)
        .prints(r#"{ role = "textbox", near = "Net" }"#);
}

#[test]
fn a_drift_whose_target_never_appears_is_an_error() {
    let project = Project::signup();
    project.edit("suites/signup.suite.toml", "{ remove = \"plan\" }", "{ remove = { name = \"Coupon\" } }");
    project.run(&["run", "removed"]).exits(3).mentions("/message", "never applied");
}

#[test]
fn old_runs_are_pruned() {
    let project = Project::signup();
    (0..13).for_each(|_| drop(project.run(&["run"]).exits(0)));
    assert_eq!(std::fs::read_dir(project.path(".teachreplay/runs")).unwrap().count(), 11);
}
