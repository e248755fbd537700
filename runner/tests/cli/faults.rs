//! Things that go wrong during a run: the verdict is right, and nothing is left behind.

use rustix::process::Signal;

use crate::support::{Project, pages_app, signal, wait_until};

/// A case that tells when it has reached its page, and then waits for the file `go`.
pub const WAITING: &str = r#"
[[case]]
name = "waiting"
timeout = "60s"
skill.success.text = "Saved"
skill.step = [
  { goto = "/named.html?name=Save" },
  { run = "setsid sleep 600 & touch $PROJECT/reached; until [ -e $PROJECT/go ]; do sleep 0.02; done" },
  { goto = "/named.html?name=Save" },
  { click.name = "Save" },
]
"#;
pub const SAVING: &str = r#"
[[case]]
name = "saving"
skill = { step = [{ goto = "/named.html?name=Save" }, { click.name = "Save" }], success.text = "Saved" }
truth = [{ file = "log.txt", lines = 1 }]
"#;

pub fn start_waiting(project: &Project, arguments: &[&str]) -> std::process::Child {
    let child = project.command(&[&["run", "--junit", "junit.xml"], arguments].concat()).spawn().unwrap();
    wait_until("the case is under way", || project.path("reached").exists());
    child
}

fn waiting_project() -> Project {
    Project::with(&format!("{}{WAITING}{SAVING}", pages_app()))
}

#[test]
fn a_signal_ends_the_run_with_its_reports_written() {
    for which in [Signal::INT, Signal::TERM] {
        let project = waiting_project();
        let child = start_waiting(&project, &["-j1"]);
        signal(child.id(), which);
        assert_eq!(project.finish(child).exits(130).column("verdict"), ["error", "skipped"]);
        roxmltree::Document::parse(&project.read("junit.xml")).unwrap();
        project.expect_nothing_left();
    }
}

#[test]
fn nothing_outlives_a_runner_that_is_killed() {
    let project = waiting_project();
    let mut child = start_waiting(&project, &["-j1"]);
    assert!(project.processes().len() > 3);
    child.kill().unwrap();
    child.wait().unwrap();
    project.expect_nothing_left();
}

#[test]
fn a_crash_is_an_error_and_the_next_case_starts_afresh() {
    for (victim, why) in [
        ("--remote-debugging-pipe", "browser ended"),
        ("--type=renderer", "tab crashed"),
        ("server.py", "no longer answers"),
    ] {
        let project = waiting_project();
        let child = start_waiting(&project, &["-j1"]);
        project
            .process_groups()
            .iter()
            .filter(|(_, line)| line.contains(victim))
            .for_each(|(pid, _)| signal(*pid, Signal::KILL));
        project.write("go", "");
        let ran = project.finish(child).exits(3);
        assert_eq!(ran.column("verdict"), ["error", "passed"], "{}", ran.stdout);
        assert!(victim == "--remote-debugging-pipe" || ran.stdout.contains(why), "{}", ran.stdout);
        project.expect_nothing_left();
    }
}

#[test]
fn a_page_in_an_endless_loop_is_an_error() {
    let looping = "[[case]]\nname = 'loop'\ntimeout = '1s'\nskill = { step = [{ goto = 'data:text/html,<button onclick=\"for(;;);\">Go' }, { click.name = 'Go' }], success.text = 'x' }";
    let project = Project::with(&format!("{}{looping}{SAVING}", pages_app()));
    assert_eq!(
        project.run(&["run", "-j1"]).exits(3).mentions("/message", "endless loop").column("verdict"),
        ["error", "passed"]
    );
    project.expect_nothing_left();
}

#[test]
fn an_app_that_does_not_come_up_is_an_error_with_its_output() {
    for (start, why) in [("echo no such module; exit 1", "no such module"), ("sleep 600", "nothing listened")] {
        let project = Project::with(&format!(
            "app = {{ start = '{start}', start_timeout = '1s' }}\nskill.step = [{{ run = 'true' }}]\ncase = [{{ name = 'x' }}]"
        ));
        project.run(&["run"]).exits(3).mentions("/message", why);
        project.expect_nothing_left();
    }
}

#[test]
fn unruly_commands_get_their_verdicts() {
    let project = Project::with(
        r#"case = [
          { name = "never ends", timeout = "300ms", skill.step = [{ run = "trap '' TERM; sleep 600" }], expect.fail = "command-failed" },
          { name = "prints for ever", timeout = "600ms", skill.step = [{ run = "yes" }], expect.fail = "command-failed" },
          { name = "reads its input", skill.step = [{ run = "cat" }] },
          { name = "holds the pipes", skill.step = [{ run = "sleep 600 & echo mine", stdout = "mine" }] },
          { name = "prints a lot", timeout = "60s", skill.step = [{ run = "head -c 300000000 /dev/zero" }] },
          { name = "kills its group", skill.step = [{ run = "kill -9 0", exit = 137 }] },
        ]"#,
    );
    let ran = project.run(&["run"]).exits(3).mentions("/message", "timed out");
    assert_eq!(ran.column("verdict").join(" "), "error error passed passed passed passed");
    project.expect_nothing_left();
}

#[test]
fn a_command_that_never_ran_is_no_expected_failure() {
    let project = Project::with(
        r#"case = [
          { name = "not found", skill.step = [{ run = "./validate.sh" }], expect.fail = "command-failed" },
          { name = "cannot start", skill.step = [{ run = "touch plain; ./plain" }], expect.fail = "command-failed" },
          { name = "says no", skill.step = [{ run = "echo not found; exit 1" }], expect.fail = "command-failed" },
          { name = "asked for", skill.step = [{ run = "./validate.sh", exit = 127 }] },
          { name = "asked for, and silent", skill.step = [{ run = "exit 127", exit = 127, stdout = "x" }], expect.fail = "command-failed" },
          { name = "should succeed", skill.step = [{ run = "./validate.sh" }] },
          { name = "a blank", vars.blank = "", skill.step = [{ run = "echo x", stdout = "{{blank}}" }] },
          { name = "truth not found", skill.step = [{ run = "true" }], truth = [{ command = "./check.sh" }], expect.mismatch = "false-success" },
        ]"#,
    );
    let ran = project
        .run(&["run"])
        .exits(3)
        .mentions("/failure/message", "was not found")
        .mentions("/failure/message", "could not start");
    assert_eq!(ran.column("verdict").join(" "), "error error passed passed passed failed failed error");
}

#[test]
fn an_app_that_does_not_listen_is_no_expected_failure() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let project = Project::with(&format!(
        r#"app.url = "http://{}"
        case = [
          {{ name = "command", skill.step = [{{ run = "false" }}], expect.fail = "command-failed" }},
          {{ name = "page", skill = {{ step = [{{ goto = "/old" }}], success.text = "Old" }}, expect.fail = "navigation-failed" }},
          {{ name = "truth", skill.step = [{{ run = "true" }}], truth = [{{ http = "/" }}], expect.mismatch = "false-success" }},
        ]"#,
        listener.local_addr().unwrap()
    ));
    project.run(&["run", "command"]).exits(0);
    drop(listener);
    assert_eq!(project.run(&["run"]).exits(3).mentions("/message", "nothing listens").column("verdict"), ["error"; 3]);
}

#[test]
fn reports_are_written_whatever_becomes_of_the_others() {
    let project = Project::signup();
    project.run(&["run", "--json", "suites"]).exits(2).stderr_is_pinned();
    project.run(&["run", "--json", "suites/signup.suite.toml/x"]).exits(2);
    project.run(&["run", "--json", "/dev/full", "--junit", "first.xml"]).exits(3).warns("no space left");
    let mut child = project.command(&["run", "--junit", "second.xml"]).spawn().unwrap();
    drop(child.stdout.take());
    project.finish(child).exits(0);
    assert!(["first.xml", "second.xml"].iter().all(|file| project.read(file).contains("tests=\"7\"")));
}

#[test]
fn two_runs_share_a_folder() {
    let project = Project::with(&format!("{}{SAVING}", pages_app()));
    let runs = [(); 2].map(|()| project.command(&["run", "--repeat", "4", "--json", "both.json"]).spawn().unwrap());
    runs.into_iter().for_each(|child| drop(project.finish(child).exits(0)));
    project.run(&["report", "both.json"]).exits(0).prints("4 passed");
}
