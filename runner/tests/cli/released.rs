//! The files that the release wrote or accepted open whole. They are in `fixtures/released`.

use serde_json::Value;
use teachreplay::engine::teach::Trajectory;
use walkdir::WalkDir;

use crate::support::{Project, repository};

/// A project that holds a copy of the files.
fn released() -> Project {
    let project = Project::new();
    let folder = repository("fixtures/released");
    for file in WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap();
        project.write(name.to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    project
}

fn json(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

/// Asserts that `new` has all that `old` has. It may have further fields. `path` is where both stand in their files.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (key, old) in old {
                let path = format!("{path}/{key}");
                assert_keeps(new.get(key).unwrap_or_else(|| panic!("{path} is lost")), old, &path);
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            for (at, (new, old)) in new.iter().zip(old).enumerate() {
                assert_keeps(new, old, &format!("{path}/{at}"));
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

/// Takes out of a report what differs from run to run.
fn remove_times(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| key != "duration_ms" && key != "started");
            fields.values_mut().for_each(remove_times);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_times),
        _ => {}
    }
}

#[test]
fn every_key_of_a_suite_a_skill_a_mock_and_the_computers_is_read() {
    released().run(&["check", "every-key", "every-key/computers.toml"]).exits(0).says("1 suite with 5 cases");
}

#[test]
fn suites_give_the_report_that_they_gave() {
    let project = released();
    let mut expected = json(&project, "reports/green.json");
    remove_times(&mut expected);
    assert_keeps(&project.run(&["run", "suites"]).exits(0).report, &expected, "");
}

#[test]
fn reports_open_whole_and_exit_as_their_runs_did() {
    let project = released();
    for (name, exit) in [("green", 0), ("red", 1), ("drift", 0), ("bench", 0)] {
        let saved = format!("reports/{name}.json");
        let formats = ["--json", "again.json", "--html", "a.html", "--junit", "a.xml", "--markdown", "a.md"];
        project.run(&[&["report", &saved], &formats[..]].concat()).exits(exit);
        assert_keeps(&json(&project, "again.json"), &json(&project, &saved), name);
    }
    project.run(&["report", "reports/red.json", "--compare", "reports/green.json"]).exits(1).says("signup::defaults");
}

#[test]
fn trajectories_open_whole_and_compile_to_a_suite_that_passes() {
    let project = released();
    for saved in ["suites/join.trajectory.json", "report-and-process.trajectory.json"] {
        let trajectory = Trajectory::load(&project.path(saved)).unwrap();
        assert_keeps(&serde_json::to_value(trajectory).unwrap(), &json(&project, saved), saved);
    }
    project.run(&["compile", "suites/join.trajectory.json", "--out", "compiled"]).exits(0);
    project.run(&["run", "compiled", "--require-truth", "--set", "name=Zoë"]).exits(0);
}

#[test]
fn a_generation_that_waits_can_be_applied_and_taken_back() {
    const RECORD: &str = ".teachreplay/evolve/0001.json";
    const SKILL: &str = "renamed/signup.skill.toml";
    let project = released();
    let folder = project.path("").canonicalize().unwrap();
    project.write(RECORD, project.read("evolve/0001.json").replace("/project", folder.to_str().unwrap()));
    let mut record = json(&project, RECORD);

    project.run(&["evolve", "renamed", "--status"]).exits(0).says("proved");
    project.run(&["evolve", "renamed", "--accept", "--apply"]).exits(0);
    assert_eq!(project.read(SKILL), record["text"]);
    record["standing"] = "applied".into();
    record.as_object_mut().unwrap().remove("reason");
    assert_keeps(&json(&project, RECORD), &record, "");
    project.run(&["run", "renamed"]).exits(0);
    project.run(&["evolve", "renamed", "--rollback"]).exits(0);
    assert_eq!(project.read(SKILL), record["base"]);
}
