//! The commands and flags of daily use.

use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::support::{Project, Running, pages_app, signal};

#[test]
fn watch_runs_again_after_each_change_even_one_that_does_not_load() {
    let project = Project::signup();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut watching = {
        let mut command = project.command(&["run", "--watch"]);
        Running(command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap())
    };
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let mut round = || lines.by_ref().take_while(|line| !line.starts_with("watching")).collect::<String>();
    assert!(round().contains("ok. 7 passed"));
    for (file, old, new, said) in [
        ("mock", "name = \"Join\"", "name = \"Leave\"", "FAILED. 1 passed"),
        ("skill", "click =", "clock =", "did you mean `click`"),
        ("skill", "clock = { role = \"button\", name = \"Join\"", "click = { name = \"Leave\"", "ok. 7 passed"),
    ] {
        let path = format!("suites/signup.{file}.toml");
        // Saved in one move, so that no round meets half a file.
        project.write("draft", project.read(&path).replace(old, new));
        std::fs::rename(project.path("draft"), project.path(&path)).unwrap();
        let printed = round();
        assert!(printed.contains(said), "{printed}");
    }
    signal(watching.0.id(), Signal::INT);
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}

#[test]
fn trace_puts_a_picture_of_each_step_into_the_html_report() {
    let project = Project::with(&format!("{}{}", pages_app(), crate::faults::SAVING));
    let ran = project.run(&["run", "--trace", "--html", "r.html"]).exits(0);
    for step in ran.cases()[0]["steps"].as_array().unwrap() {
        let path = step["screenshot"].as_str().unwrap();
        assert!(std::fs::read(project.path(path)).unwrap().starts_with(b"\x89PNG"));
        assert!(project.read("r.html").contains(&format!("{path}\":\"iVBOR")));
    }
}

#[test]
fn init_keeps_what_is_there_and_its_suite_is_benchmarked() {
    let project = Project::signup();
    project.write(".github/workflows/teachreplay.yml", "mine");
    project.run(&["init"]).exits(0).prints("is there already");
    assert_eq!(project.read(".github/workflows/teachreplay.yml"), "mine");
    assert_eq!(project.run(&["bench"]).exits(0).report["benchmark"]["correct_verdicts"]["count"], 7);
}

#[test]
fn bash_completes_a_flag() {
    let project = Project::new();
    let script = project.run(&["completions", "bash"]).exits(0).stdout
        + "COMP_WORDS=(teachreplay run --deny-d) COMP_CWORD=2; _teachreplay teachreplay --deny-d run; echo $COMPREPLY";
    project.write("complete", script);
    let output = std::process::Command::new("bash").arg(project.path("complete")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--deny-drift\n");
}

#[test]
fn colour_is_for_those_who_ask() {
    let project = Project::signup();
    let coloured = |env: &[(&str, &str)]| project.run_with(env, &["run"]).exits(0).stdout.contains('\u{1b}');
    assert!(coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "")]) && !coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn inspect_lists_a_long_page_to_its_end() {
    let project = Project::new();
    let (_app, url) = crate::support::live_site(&project);
    project.write("site/p.html", format!("<ul>{}</ul><button>Last</button>", "<li><button>Edit</button>".repeat(900)));
    project
        .run(&["inspect", &format!("{url}/p.html")])
        .exits(0)
        .prints("name = \"Last\"")
        .prints("one of 900: add `within`");
}
