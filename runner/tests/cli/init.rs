//! A project's first files.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use crate::support::{Project, Running, repository, wait_until};

#[test]
fn the_sample_runs_in_a_browser_with_python_or_with_node() {
    for language in ["python3", "node"] {
        let project = Project::new();
        let path = project.bare_path(&[language, "chromium-headless-shell"]);
        project.run_with(&[("PATH", &path)], &["init"]).exits(0);
        assert!(project.read("teachreplay.toml").contains(&format!("start = \"{language} ")));
        let ran = project.run_with(&[("PATH", &path)], &["run", "--require-truth"]).exits(0);
        assert_eq!((ran.column("computer"), ran.column("truth")), (vec!["local"; 6], vec!["held"; 6]));
        project.run(&["run", "--computer", "mock"]).exits(0).passes(6);
    }
}

#[test]
fn a_suite_for_the_users_own_app_knows_its_page() {
    let project = Project::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut server = Command::new("python3");
    server.args([repository("fixtures/pages/server.py"), port.to_string()]).stderr(Stdio::null());
    let _server = Running(server.spawn().unwrap());
    wait_until("the app listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());

    project.run(&["init", "--url", &format!("http://qa:hunter22@127.0.0.1:{port}/")]).exits(2).stderr_is_pinned();
    project.run(&["init", "--url", &format!("http://127.0.0.1:{port}/named.html?name=Orders")]).exits(0);
    project.run(&["run"]).exits(0).passes(2);
    project.edit("suites/home.skill.toml", "name=Orders", "name=Other");
    project.run(&["run", "opens"]).exits(1).mentions("/failure/message", "no button \"Orders\"");
}

#[test]
fn an_annotation_names_its_file_from_the_root_of_the_repository() {
    let project = Project::new();
    project.write(".git/HEAD", "");
    project.write("web/suites/a.suite.toml", "skill.step = [{ run = 'false' }]\ncase = [{ name = 'n' }]");
    let mut command = project.command(&["run"]);
    command.current_dir(project.path("web")).env("GITHUB_ACTIONS", "true");
    project.finish(command.spawn().unwrap()).exits(1).prints("::error file=web/suites/a.suite.toml,line=1,");
}
