//! Machines over SSH, and browsers that are already running.

use std::process::Command;

use rustix::process::Signal;

use crate::faults::{SAVING, WAITING, start_waiting};
use crate::support::browser::RunningBrowser;
use crate::support::sshd::{Sshd, authorize, keygen};
use crate::support::{Project, Running, pages_app, repository, wait_until};

const TRIVIAL: &str = "skill.step = [{ run = 'test -n \"$SSH_CONNECTION\"' }]\ncase = [{ name = 'x' }]";

#[test]
fn suites_pass_unchanged_over_ssh_behind_a_talkative_login_shell() {
    let project = Project::new();
    let sshd = Sshd::start(
        &project,
        "ForceCommand echo Welcome; echo >&2 Beware; printf 'no newline'; exec dash -c \"$SSH_ORIGINAL_COMMAND\"",
    );
    let suites = ["suites/benchmark", "suites/pages/input.suite.toml", "suites/pages/login.suite.toml"].map(repository);
    project
        .run(&["run", &suites[0], &suites[1], &suites[2], "--computer", &sshd.address()])
        .exits(0)
        .prints(&format!("on {}", sshd.address()));
    project.expect_nothing_left();
}

#[test]
fn the_clipboard_and_files_are_reached_over_ssh() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    let [tabs, files] = ["tabs", "files"].map(|name| repository(&format!("suites/pages/{name}.suite.toml")));
    let cases = ["is read unnoticed", "several files"];
    project.run(&["run", &tabs, &files, cases[0], cases[1], "--computer", &sshd.address()]).exits(0).passes(3);
}

#[test]
fn the_full_browser_downloads_what_it_could_show() {
    let project = Project::new();
    let mut command = project.command(&["run", &repository("suites/pages/files.suite.toml"), "download by"]);
    project.finish(command.env("TEACHREPLAY_BROWSER", "chromium").spawn().unwrap()).exits(0).passes(7);
}

#[test]
fn headed_starts_a_display_where_there_is_none() {
    let project = Project::with(&format!("{}{SAVING}", pages_app()));
    let sshd = Sshd::start(&project, "");
    let ran = project.run(&["run", "--headed", "--computer", &sshd.address()]).exits(0);
    assert!(!ran.report["browser"].as_str().unwrap().contains("Headless"));
    project.expect_nothing_left();
}

#[test]
fn only_a_known_host_key_is_accepted() {
    let project = Project::with(TRIVIAL);
    let sshd = Sshd::start(&project, "");
    let run = |more: &[&str]| project.run(&[&["run", "--computer", &sshd.address()], more].concat());
    let listed = Command::new("ssh-keygen").arg("-lf").arg(project.path("host.pub")).output().unwrap().stdout;
    let fingerprint = String::from_utf8(listed).unwrap().split(' ').nth(1).unwrap().to_owned();

    // As with `ssh`, a key that is listed without the port counts for the server, but not against it.
    project.write(".ssh/known_hosts", format!("127.0.0.1 {}", project.read("host.pub").trim()));
    run(&[]).exits(0);
    keygen(&project, "other", "ed25519", "");
    project.write(".ssh/known_hosts", format!("127.0.0.1 {}", project.read("other.pub").trim()));
    run(&[]).exits(3).mentions("/message", "is unknown").mentions("/message", &fingerprint);
    run(&["--accept-host-key", "SHA256:another"]).exits(3);
    run(&["--accept-host-key", &fingerprint]).exits(0);
    Command::new("ssh-keygen").arg("-Hf").arg(project.path(".ssh/known_hosts")).output().unwrap();
    assert!(!project.read(".ssh/known_hosts").contains("127.0.0.1"));
    run(&[]).exits(0);
    project.write(
        ".ssh/known_hosts",
        format!("{}@revoked * {}", project.read(".ssh/known_hosts"), project.read("host.pub")),
    );
    run(&[]).exits(3).mentions("/message", "is revoked");
    project.write(".ssh/known_hosts", format!("[127.0.0.1]:{} {}", sshd.port, project.read("other.pub")));
    run(&["--accept-host-key", &fingerprint])
        .exits(3)
        .mentions("/message", "has changed")
        .mentions("/message", &fingerprint);
}

#[test]
fn keys_the_agent_and_aliases_log_in() {
    let project = Project::with(TRIVIAL);
    let sshd = Sshd::start(&project, "");
    authorize(&project, "rsa", "rsa", "");
    authorize(&project, "locked", "ed25519", "open sesame");
    keygen(&project, "stranger", "ed25519", "");
    let entry = |key: &str| {
        format!("[{key}]\nssh = '127.0.0.1:{}'\nidentity = '~/{key}'\nknown_hosts = '.ssh/known_hosts'\n", sshd.port)
    };
    project.write("computers.toml", ["rsa", "locked", "stranger"].map(entry).concat());
    project.run(&["run", "--computer", "rsa"]).exits(0);
    project.run(&["run", "--computer", "stranger"]).exits(3).mentions("/message", "does not accept it");
    project.run(&["run", "--computer", "locked"]).exits(3).mentions("/message", "needs a passphrase");
    project
        .run_with(&[("TEACHREPLAY_SSH_PASSPHRASE", "wrong")], &["run", "--computer", "locked"])
        .exits(3)
        .mentions("/message", "passphrase is wrong");
    project.run_with(&[("TEACHREPLAY_SSH_PASSPHRASE", "open sesame")], &["run", "--computer", "locked"]).exits(0);

    std::fs::remove_file(project.path(".ssh/id_ed25519")).unwrap();
    project.run(&["run", "--computer", &sshd.address()]).exits(3).mentions("/message", "cannot log in");
    project
        .write(".ssh/config", format!("Host lab\n  HostName 127.0.0.1\n  Port {}\n  IdentityFile ~/rsa\n", sshd.port));
    project.run(&["run", "--computer", "ssh://lab"]).exits(0);
    let socket = project.path("agent").display().to_string();
    let _agent = Running(
        Command::new("ssh-agent").args(["-D", "-a", &socket]).stdout(std::process::Stdio::null()).spawn().unwrap(),
    );
    wait_until("the agent has the key", || {
        Command::new("ssh-add")
            .arg(project.path("rsa"))
            .env("SSH_AUTH_SOCK", &socket)
            .output()
            .unwrap()
            .status
            .success()
    });
    project.run_with(&[("SSH_AUTH_SOCK", &socket)], &["run", "--computer", &sshd.address()]).exits(0);
}

#[test]
fn the_cases_of_a_machine_that_dies_or_freezes_move_to_another() {
    for which in [Signal::KILL, Signal::STOP] {
        let project = Project::with(&format!("{}{WAITING}{SAVING}", pages_app()));
        let (first, second) = (Sshd::start(&project, ""), Sshd::start(&project, ""));
        project.write("computers.toml", format!("[pool]\nssh = ['{}', '{}']", first.address(), second.address()));
        let child = start_waiting(&project, &["-j1", "--computer", "pool"]);
        first.signal(which);
        let ran = project.finish(child).exits(3).mentions("/message", "was lost").warns("has left the pool");
        assert_eq!(ran.column("verdict"), ["error", "passed"]);
        assert!(ran.column("computer")[1].contains(&second.port.to_string()));
        first.signal(Signal::KILL);
        project.expect_nothing_left();
    }
}

#[test]
fn nothing_stays_on_the_machine_of_a_runner_that_is_killed() {
    let project = Project::with(&format!("{}{WAITING}", pages_app()));
    let sshd = Sshd::start(&project, "");
    let mut child = start_waiting(&project, &["--computer", &sshd.address()]);
    assert!(project.processes().iter().all(|(_, line)| !line.contains("remote-debugging-port")));
    child.kill().unwrap();
    child.wait().unwrap();
    project.expect_nothing_left();
}

#[test]
fn workers_and_runs_that_share_a_browser_keep_their_popups() {
    let (project, browser) = (Project::new(), RunningBrowser::start());
    let (suite, computer) = (repository("suites/pages/structure.suite.toml"), browser.computer());
    let arguments = ["run", &suite, "cross-origin popup", "new tab", "--repeat", "4", "-j2", "--computer", &computer];
    let runs = [(); 2].map(|()| project.command(&arguments).spawn().unwrap());
    runs.into_iter().for_each(|child| drop(project.finish(child).exits(0)));
}

#[test]
fn a_running_browser_is_used_in_private_and_left_running() {
    let (project, browser) = (Project::new(), RunningBrowser::start());
    let suites = ["structure", "isolation"].map(|name| repository(&format!("suites/pages/{name}.suite.toml")));
    project.run(&["run", &suites[0], &suites[1], "--computer", &browser.computer()]).exits(0);
    let named = "[[case]]\nname = 'x'\nskill = { step = [{ goto = '/note.html' }], success.url = 'localhost' }";
    project.write("suites/a.suite.toml", format!("{}{named}", pages_app()));
    project.run(&["run", "--computer", &format!("cdp:{}", browser.socket), "--app-host", "localhost"]).exits(0);
    assert!(browser.driver("about:blank").tab.get_cookies().unwrap().is_empty());
    let computer = browser.computer();
    drop(browser);
    project.run(&["run", "--computer", &computer]).exits(3).mentions("/message", "no browser answers");
}
