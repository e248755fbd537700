//! Choosing Firefox, and cleaning up after it. `conformance.rs` compares its results.

use rustix::process::Signal;

use crate::faults::{SAVING, WAITING, start_waiting};
use crate::support::sshd::Sshd;
use crate::support::{Project, pages_app, repository, signal};

#[test]
fn each_case_runs_in_both_browsers_over_ssh() {
    let project = Project::with(&format!("{}{SAVING}", pages_app()));
    let sshd = Sshd::start(&project, "");
    let ran = project.run(&["run", "--browser", "chromium,firefox", "--computer", &sshd.address()]).exits(0);
    assert_eq!(ran.column("id"), ["a::saving::chromium", "a::saving::firefox"]);
    let browsers = ran.report["browser"].as_str().unwrap();
    assert!(browsers.contains("Chrome/") && browsers.contains(", Firefox/"), "{browsers}");
    project.expect_nothing_left();
}

#[test]
fn a_suite_names_its_browser_and_ctrl_c_leaves_nothing_of_it() {
    let project = Project::with(&format!("browser.name = 'firefox'\n{}{WAITING}", pages_app()));
    let child = start_waiting(&project, &[]);
    assert!(project.processes().iter().any(|(_, line)| line.contains("firefox")));
    signal(child.id(), Signal::INT);
    assert_eq!(project.finish(child).exits(130).column("id"), ["a::waiting"]);
    project.expect_nothing_left();

    project.edit("suites/a.suite.toml", "'firefox'", "'firefix'");
    project.run(&["check"]).exits(2).stderr_is_pinned();
}

#[test]
fn settings_and_logins_hold() {
    let [settings, login] = ["browser", "login"].map(|name| repository(&format!("suites/pages/{name}.suite.toml")));
    Project::new().run(&["run", &settings, &login, "--browser", "firefox", "-j1"]).exits(0);
}
