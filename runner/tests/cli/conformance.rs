//! The same cases come to the same results on the mock, on this machine, over SSH and in Firefox.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use teachreplay::engine::drift::{FAULT_KINDS, KINDS};
use teachreplay::engine::model::Step;
use teachreplay::engine::replay::Cause;

use crate::support::sshd::Sshd;
use crate::support::{Project, Ran, repository};

/// The cases that must pass, and those that must not.
const PATHS: [&str; 2] = ["suites/conformance", "fixtures/conformance/red.suite.toml"];

fn run_on(project: &Project, computer: &str) -> Ran {
    let [green, red] = PATHS.map(repository);
    project.run(&["run", &green, &red, "--computer", computer]).exits(3)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// All of a result that may not depend on the computer. Times and the wording of messages may.
fn essentials(case: &Value) -> Value {
    let step = |step: &Value| json!([step["action"], step["subject"], step["status"], !step["drift"].is_null()]);
    json!({
        "id": case["id"],
        "verdict": case["verdict"],
        "replay": case["replay"],
        "truth": case["truth"],
        "mismatch": case["mismatch"],
        "cause": case["failure"]["cause"],
        "failed step": case["failure"]["step"],
        "steps": items(&case["steps"]).iter().map(step).collect::<Vec<_>>(),
        "checks": items(&case["checks"]).iter().map(|check| &check["held"]).collect::<Vec<_>>(),
    })
}

pub fn assert_conforms(project: &Project, computer: &str) {
    let on_mock = run_on(project, "mock");
    let on_computer = run_on(project, computer);
    assert_eq!(on_computer.column("id"), on_mock.column("id"));
    for (found, expected) in on_computer.cases().iter().zip(on_mock.cases()) {
        assert_eq!(essentials(found), essentials(expected), "{found:#}");
    }
}

#[test]
fn this_machine_gives_the_results_of_the_mock() {
    assert_conforms(&Project::new(), "local");
}

#[test]
fn a_machine_over_ssh_gives_the_results_of_the_mock() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    assert_conforms(&project, &sshd.address());
}

#[test]
fn firefox_gives_the_results_of_the_mock_or_names_its_limit() {
    assert_firefox_conforms("local");
}

pub fn assert_firefox_conforms(computer: &str) {
    let project = Project::new();
    let on_mock = run_on(&project, "mock");
    let [green, red] = PATHS.map(repository);
    let in_firefox = project.run(&["run", &green, &red, "--browser", "firefox", "--computer", computer]).exits(3);
    let mut beyond_firefox = Vec::new();
    for (found, expected) in in_firefox.cases().iter().zip(on_mock.cases()) {
        if found["verdict"] == "error" && found["message"].as_str().unwrap().starts_with("a limit of Firefox") {
            beyond_firefox.push(found["id"].as_str().unwrap());
        } else {
            assert_eq!(essentials(found), essentials(expected), "{found:#}");
        }
    }
    assert_eq!(
        beyond_firefox,
        [
            "gestures::drag to a place",
            "gestures::drag to another place",
            "gestures::upload to a drop zone",
            "gestures::upload to what takes no files",
            "replay::drag"
        ]
    );
}

#[test]
fn the_results_of_the_mock_are_right() {
    let ran = run_on(&Project::new(), "mock");
    let mut not_passed = Vec::new();
    for case in ran.cases().iter().filter(|case| case["verdict"] != "passed") {
        let fields = ["id", "verdict", "replay", "truth", "mismatch"];
        not_passed.push(fields.map(|field| case[field].as_str().unwrap_or("-")));
    }
    let expected = [
        ["red::false-success", "failed", "succeeded", "broken", "false-success"],
        ["red::vacuous", "failed", "succeeded", "vacuous", "-"],
        ["red::dirty-failure", "failed", "failed", "broken", "dirty-failure"],
        ["red::another cause", "failed", "failed", "unchecked", "-"],
        ["red::a command that is not found", "error", "failed", "unchecked", "-"],
        ["red::a hook that fails", "error", "not-run", "unchecked", "-"],
        ["red::drift that never applies", "error", "error", "unchecked", "-"],
    ];
    assert_eq!(not_passed, expected);
}

#[test]
fn every_action_cause_and_kind_of_drift_has_a_case() {
    let ran = run_on(&Project::new(), "mock");
    let steps = ran.cases().iter().flat_map(|case| items(&case["steps"]));
    let mut replayed: BTreeSet<&str> = steps.filter_map(|step| step["action"].as_str()).collect();
    // A report has the steps that a `use` stands for.
    replayed.insert("use");
    // It names a group by the kind of its rounds.
    assert!(["group", "each", "until"].into_iter().all(|kind| replayed.remove(kind)));
    replayed.insert("step");
    let mut keys_by_action = Step::key_groups();
    let _keys_of_any_step = keys_by_action.pop();
    assert_eq!(replayed, keys_by_action.iter().map(|keys| keys[0].name).collect());

    let causes: BTreeSet<&str> = ran.cases().iter().filter_map(|case| case["failure"]["cause"].as_str()).collect();
    assert_eq!(causes, Cause::ALL.iter().map(|(name, _)| *name).collect());
    // The mock sends no requests, so `write_faults.rs` has those kinds.
    for kind in KINDS.into_iter().filter(|kind| !FAULT_KINDS.contains(kind)) {
        assert!(ran.column("id").contains(&format!("drift::{kind}").as_str()), "no case has the drift `{kind}`");
    }
}
