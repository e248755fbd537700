//! Round trips: an independent driver demonstrates, and the compiled skill replays with other values.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::support::browser::{Driver, RunningBrowser};
use crate::support::sshd::Sshd;
use crate::support::{Project, Ran, live_site, pages_app, repository, signal, wait_until};

/// Begins to teach the skill `x` in the folder `taught`, and waits until it is recording.
pub fn begin(project: &Project, env: &[(&str, &str)], arguments: &[&str]) -> Child {
    let mut command = project.command(&[&["teach", "x", "--out", "taught"], arguments].concat());
    let mut child = command.envs(env.iter().copied()).stdin(Stdio::piped()).spawn().unwrap();
    await_recording(&mut child);
    child
}

pub fn await_recording(child: &mut Child) {
    let mut first = String::new();
    BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).read_line(&mut first).unwrap();
    assert!(first.contains("Recording"), "{first}");
}

pub fn end_with(project: &Project, mut child: Child, typed: &str) -> Ran {
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    project.finish(child)
}

pub fn end(project: &Project, child: Child, typed: &str) -> Ran {
    end_with(project, child, typed).exits(0)
}

fn fill_in_the_report(driver: &Driver) {
    driver.until("document.querySelector('select').focus() ?? true");
    driver
        .types("Sep")
        .click("#title")
        .types("Sales reviw")
        .press("Backspace")
        .types("ew")
        .press("Tab")
        .types("ops@example.com");
    driver.click("#notes").types("On time").click("button").sees("Report saved");
}

#[test]
fn the_report_form_with_its_shell_step() {
    let (project, browser, suite) =
        (Project::new(), RunningBrowser::start(), repository("suites/benchmark/report.suite.toml"));
    let child = begin(
        &project,
        &[],
        &["--suite", &suite, "--url", "/report", "--watch", ".", "--computer", &browser.computer()],
    );
    fill_in_the_report(&browser.driver("/report"));
    end(&project, child, "./process.sh 'Sales review'\n")
        .warns("3. fill textbox \"Report title\" with \"Sales review\"");
    let kept = std::fs::read_to_string(repository("suites/benchmark/report-and-process.skill.toml")).unwrap();
    assert_eq!(project.read_untied("taught/x.skill.toml"), kept.replace("report-and-process", "x"));
    assert!(project.read("taught/x.suite.toml").contains(r#"\"title\":\"{{report_title}}\""#));
    project.run(&["run", "taught", "--require-truth", "--repeat", "2"]).exits(0);
    project
        .run(&["run", "taught", "--require-truth", "--set", "month=December", "--set", "report_title=It's \"new\""])
        .exits(0);
}

#[test]
fn the_skills_of_the_benchmark_are_what_their_trajectories_compile_to() {
    let project = Project::new();
    for id in ["monthly-report", "report-and-process"] {
        project
            .run(&["compile", &repository(&format!("suites/benchmark/{id}.trajectory.json")), "--out", "."])
            .exits(0);
        let kept = std::fs::read_to_string(repository(&format!("suites/benchmark/{id}.skill.toml"))).unwrap();
        assert_eq!(project.read_untied(&format!("{id}.skill.toml")), kept);
    }
}

#[test]
fn one_of_each_kind_of_control() {
    let (project, browser) =
        (Project::with(&pages_app().replace("copy = [", "copy = ['a.txt', 'b.txt', ")), RunningBrowser::start());
    ["suites/a.txt", "suites/b.txt"].iter().for_each(|file| project.write(file, "paid"));
    let child = begin(
        &project,
        &[],
        &["--suite", "suites/a.suite.toml", "--url", "/lesson.html", "--computer", &browser.computer()],
    );
    let driver = browser.driver("/lesson.html");
    driver
        .click("#host >> input")
        .types("Oslo")
        .click("iframe >> input")
        .types("R. Doe")
        .click("#phone")
        .types("5550100");
    driver
        .click("#password")
        .types("Tr0ub4dor")
        .click("#editor")
        .types("Hello 世界")
        .click("#country")
        .click("#list li")
        .click("#agree");
    driver
        .tab
        .find_element("#receipt")
        .unwrap()
        .set_input_files(&[project.path("suites/a.txt").to_str().unwrap()])
        .unwrap();
    driver.click("#nick").types("kit").press("Enter").click_and_accept("#ann");
    driver.hover("#more");
    driver.click("#flag").clicks("#twice", 2).drag("#card", "#shelf");
    driver.click("#connect");
    browser.driver("/lesson-popup.html").click("button");
    driver.until("done.includes('allowed')");
    driver.click("#forge").click("#save").sees("Saved");
    let taught = end(&project, child, "test Tr0ub4dor != '' && API_TOKEN=abc123def456 true\n");
    insta::assert_snapshot!(project.read("taught/x.skill.toml"));
    let everything = [project.contents("taught"), taught.stdout, taught.stderr].concat();
    assert!(
        !everything.contains("Tr0ub4dor")
            && !everything.contains("abc123def456")
            && everything.contains("no ground truth yet")
    );

    let truth = "Rome|J. Roe|555-0199|6|Bye|Peru|true|b.txt|jo|enter|Bo|flag|twice|card|allowed|undefined";
    project.write(
        "taught/x.suite.toml",
        format!("{}truth = [{{ file = 'log.txt', equals = '{truth}' }}]\n", project.read("taught/x.suite.toml")),
    );
    let values = [
        "city=Rome",
        "holder=J. Roe",
        "phone=5550199",
        "message=Bye",
        "country=Peru",
        "receipt=b.txt",
        "nickname=jo",
        "record=Bo",
    ];
    let arguments: Vec<&str> =
        ["run", "taught"].into_iter().chain(values.into_iter().flat_map(|value| ["--set", value])).collect();
    project.run_with(&[("X_PASSWORD", "sixsix"), ("X_TOKEN", "another-token")], &arguments).exits(0);
}

#[test]
fn over_ssh_a_browser_here_reaches_the_app_there_and_a_crash_loses_nothing() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (suite, debugging) =
        (repository("suites/benchmark/report.suite.toml"), format!("--remote-debugging-port={port}"));
    let child = begin(
        &project,
        &[("TEACHREPLAY_BROWSER_ARGS", &debugging)],
        &["--suite", &suite, "--url", "/report", "--headless", "--computer", &sshd.address()],
    );
    let log = project.contents("tmp");
    let socket = log.split("DevTools listening on ").nth(1).unwrap().lines().next().unwrap();
    fill_in_the_report(&Driver::attach(socket, "/report"));
    wait_until("the click is saved", || project.read("taught/x.trajectory.json").contains("Report saved"));
    signal(child.id(), rustix::process::Signal::KILL);
    project.finish(child);
    project.expect_nothing_left();
    project.run(&["compile", "taught/x.trajectory.json"]).exits(0);
    project.run(&["run", "taught", "--computer", &sshd.address(), "--set", "month=August"]).exits(0);
}

#[test]
fn the_django_admin() {
    let django = repository("target") + "/tools";
    assert!(std::path::Path::new(&django).join("django").is_dir(), "Django is installed; see tools/run setup");
    let app = r#"[app]
        before_all = "python3 -m django startproject site1 . && python3 manage.py migrate -v0 && python3 manage.py createsuperuser --noinput --username boss --email boss@example.com"
        start = "python3 manage.py runserver 127.0.0.1:$PORT --noreload""#;
    let (project, browser) = (Project::with(app), RunningBrowser::start());
    let env = [
        ("PYTHONPATH", django.as_str()),
        ("DJANGO_SUPERUSER_PASSWORD", "green-kettle-4"),
        ("X_PASSWORD", "green-kettle-4"),
    ];
    let child = begin(
        &project,
        &env,
        &[
            "--suite",
            "suites/a.suite.toml",
            "--url",
            "/admin/",
            "--watch",
            "db.sqlite3",
            "--computer",
            &browser.computer(),
        ],
    );
    let driver = browser.driver("/admin/");
    driver.click("#id_username").types("boss").press("Tab").types("green-kettle-4").press("Enter");
    driver
        .click(".model-group .addlink")
        .click("#id_name")
        .types("Editors")
        .click("[name=_save]")
        .sees("was added successfully");
    end(&project, child, "");
    assert!(!project.contents("taught").contains("green-kettle-4"));
    assert!(project.read("taught/x.suite.toml").contains("added.auth_group = [{ name = \"{{name}}\" }]"));
    project.run_with(&env, &["run", "taught", "--require-truth"]).exits(0);
    project.run_with(&env, &["run", "taught", "--require-truth", "--set", "name=O'Neil & 编辑"]).exits(0);
}

#[test]
fn a_table_that_is_too_large_to_compare_is_named() {
    let project = Project::new();
    let (_app, url) = live_site(&project);
    let sql = |statement: &str| {
        format!(
            "python3 -c \"import sqlite3; sqlite3.connect('{}').executescript('{statement}')\"",
            project.path("shop.db").display()
        )
    };
    let fill = "create table sales as with recursive n(id) as (select 1 union all select id + 1 from n limit 100500) select id from n";
    assert!(std::process::Command::new("sh").args(["-c", &sql(fill)]).status().unwrap().success());
    let child = begin(&project, &[], &["--url", &format!("{url}/p.html"), "--headless", "--watch", "shop.db"]);
    let ran = end(&project, child, &sql("update sales set id = -id")).warns("too many rows of sales have changed");
    assert!(!ran.stderr.contains("changed nothing"));
}

#[test]
fn a_demonstration_outlasts_a_file_that_cannot_be_written() {
    let project = Project::new();
    let (_app, url) = live_site(&project);
    let child = begin(&project, &[], &["--url", &format!("{url}/p.html"), "--headless"]);
    let spoil = format!("cd {}; rm -r taught; touch taught", project.path("").display());
    let ran = end_with(&project, child, &format!("{spoil}\necho later\n")).exits(3).warns("recording goes on");
    let kept = ran.stderr.split_once("the demonstration is in ").unwrap().1.split_once(';').unwrap().0;
    assert!(project.read(kept).contains("echo later"));
}
