//! SSH goes where OpenSSH's configuration leads, and works on a machine with few tools.

use std::process::{Command, Stdio};

use crate::faults::SAVING;
use crate::support::sshd::{Sshd, keygen};
use crate::support::{Project, Ran, Running, pages_app, wait_until};

const TRIVIAL: &str = "skill.step = [{ run = 'test -n \"$SSH_CONNECTION\"' }]\ncase = [{ name = 'x' }]";

/// Runs on `ssh://lab`. `config` comes ahead of what makes `lab` and `gate` names for `sshd`.
fn run_on_lab(project: &Project, sshd: &Sshd, config: &str) -> Ran {
    let home = project.path("").display().to_string();
    let hosts = format!(
        "Host gate\n IdentityFile {home}.ssh/id_ed25519\n\
         Host lab gate\n HostName 127.0.0.1\n Port {}\n UserKnownHostsFile {home}.ssh/known_hosts\n",
        sshd.port
    );
    project.write(".ssh/config", format!("{}\n{hosts}", config.replace("HOME/", &home)));
    project.run(&["run", "--computer", "ssh://lab"])
}

#[test]
fn matches_includes_and_proxies_are_followed() {
    let project = Project::with(TRIVIAL);
    let sshd = Sshd::start(&project, "");
    project.write("stranger.conf", "Match originalhost lab\n User stranger\n");
    run_on_lab(&project, &sshd, "Include HOME/stranger.conf")
        .exits(3)
        .mentions("/message", "cannot log in to ssh://stranger@");
    run_on_lab(&project, &sshd, "Host lab\n ProxyJump gate,gate").exits(0);
    let command = "Host lab\n ProxyCommand sh -c 'touch HOME/%n; exec busybox nc %h %p'";
    run_on_lab(&project, &sshd, command).exits(0);
    assert!(project.path("lab").exists());
    let refusing = "Host lab\n ProxyJump stranger@gate";
    run_on_lab(&project, &sshd, refusing)
        .exits(3)
        .mentions("/message", "through its proxy")
        .mentions("/message", "Permission denied");
    run_on_lab(&project, &sshd, "Nonsense yes").exits(2).warns("Bad configuration option");
    project.expect_nothing_left();
}

#[test]
fn a_host_key_is_known_by_its_alias_or_taken_as_the_configuration_says() {
    let project = Project::with(TRIVIAL);
    let sshd = Sshd::start(&project, "");
    run_on_lab(&project, &sshd, "HostKeyAlias pool").exits(3).mentions("/message", "is unknown");
    run_on_lab(&project, &sshd, "HostKeyAlias pool\nStrictHostKeyChecking accept-new").exits(0);
    assert!(project.read(".ssh/known_hosts").contains("\npool ssh-ed25519 "));
    run_on_lab(&project, &sshd, "HostKeyAlias pool").exits(0);
}

#[test]
fn certificates_and_the_agent_that_is_named_log_in() {
    let project = Project::with(TRIVIAL);
    keygen(&project, "authority", "ed25519", "");
    keygen(&project, "signed", "ed25519", "");
    let sshd = Sshd::start(&project, &format!("TrustedUserCAKeys {}", project.path("authority.pub").display()));
    let socket = project.path("agent");
    let _agent =
        Running(Command::new("ssh-agent").args(["-D", "-a"]).arg(&socket).stdout(Stdio::null()).spawn().unwrap());
    let mut add = Command::new("ssh-add");
    add.arg(project.path(".ssh/id_ed25519")).env("SSH_AUTH_SOCK", &socket);
    wait_until("the agent has the key", || add.output().unwrap().status.success());

    let by_agent = "IdentityFile HOME/signed\nIdentityAgent HOME/agent\n";
    run_on_lab(&project, &sshd, by_agent).exits(0);
    let only_named = format!("{by_agent}IdentitiesOnly yes");
    run_on_lab(&project, &sshd, &only_named).exits(3).mentions("/message", "none of the keys that are named");
    let mut sign = Command::new("sh");
    sign.args(["-c", "ssh-keygen -q -s authority -I qa -n \"$(id -un)\" signed.pub"]).current_dir(project.path(""));
    assert!(sign.status().unwrap().success());
    run_on_lab(&project, &sshd, &only_named).exits(0);
}

#[test]
fn many_workers_do_not_log_in_all_at_once() {
    let names: Vec<String> = (0..16).map(|number| format!("{{ name = 'n{number}' }}")).collect();
    let project = Project::with(&TRIVIAL.replace("{ name = 'x' }", &names.join(", ")));
    let sshd = Sshd::start(&project, "MaxStartups 8");
    project.run(&["run", "--computer", &sshd.address(), "--jobs", "16"]).exits(0).passes(16);
}

#[test]
fn busybox_will_do_and_a_database_is_read_behind_its_link() {
    let database = r#"
        [[case]]
        name = "linked"
        truth = [{ sqlite = "a.db", query = "select x from t", rows = [[1]] }]
        # The writer never closes it, so the row is in the log alone.
        [[case.skill.step]]
        run = '''mkdir real && ln -s real/a.db a.db && python3 -c 'import os, sqlite3
db = sqlite3.connect("a.db", isolation_level=None)
db.executescript("create table t(x); pragma journal_mode = wal; insert into t values (1)")
os._exit(0)' '''
        [[case.skill.step]]
        run = "ls --help 2>&1 | grep BusyBox && { setsid sleep 600 & sleep 600 & }"
    "#;
    let project = Project::with(&format!("{}{SAVING}{database}", pages_app()));
    let path = project.bare_path(&["python3", "chromium-headless-shell"]);
    let sshd = Sshd::start(&project, &format!("ForceCommand PATH={path} exec sh -c \"$SSH_ORIGINAL_COMMAND\""));
    project.run(&["run", "--computer", &sshd.address(), "-j1"]).exits(0).passes(2);
    project.expect_nothing_left();
}

#[test]
fn a_revoked_host_key_is_refused() {
    let project = Project::with(TRIVIAL);
    let sshd = Sshd::start(&project, "");
    keygen(&project, "other", "ed25519", "");
    for (key, status) in [("other.pub", 0), ("host.pub", 3)] {
        let mut make_list = Command::new("ssh-keygen");
        assert!(
            make_list.args(["-q", "-k", "-f", "list", key]).current_dir(project.path("")).status().unwrap().success()
        );
        for file in [key, "list"] {
            run_on_lab(&project, &sshd, &format!("RevokedHostKeys HOME/{file}")).exits(status);
        }
    }
    run_on_lab(&project, &sshd, "RevokedHostKeys HOME/missing")
        .exits(3)
        .mentions("/message", "cannot read the revoked host keys");
}

#[test]
fn paths_and_entries_are_read_as_ssh_reads_them() {
    let project = Project::with(TRIVIAL);
    let sshd = Sshd::start(&project, "");
    project.write("My Keys/known", format!("127.0.0.1 {}", project.read("host.pub")));
    let config = "UserKnownHostsFile \"HOME/My Keys/known\"\nIdentityFile ${PROJECT}/.ssh/id_ed25519";
    run_on_lab(&project, &sshd, config).exits(0);
}
