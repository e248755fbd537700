//! The files that earlier versions wrote or accepted open whole. They are in `fixtures/stored`.

use serde_json::Value;
use teachreplay_teach::Trajectory;
use walkdir::WalkDir;

use crate::support::{Project, repository};

const FIRST: &str = "5d2a93b";
const SECOND: &str = "68d300c";

/// A project that holds a copy of the files of that commit.
fn written_by(commit: &str) -> Project {
    let project = Project::new();
    let folder = repository(&format!("fixtures/stored/{commit}"));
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
    for (commit, summary) in [
        (FIRST, "ok: 1 suite with 5 cases, 1 of them with no ground truth, 1 file\n"),
        (SECOND, "ok: 1 suite with 3 cases, 1 of them with no ground truth, 1 file\n"),
    ] {
        let checked = written_by(commit).run(&["check", "every-key", "every-key/computers.toml"]).exits(0);
        assert_eq!(checked.stdout, summary);
    }
}

#[test]
fn suites_give_the_report_that_they_gave() {
    for commit in [FIRST, SECOND] {
        let project = written_by(commit);
        let mut expected = json(&project, "reports/green.json");
        remove_times(&mut expected);
        assert_keeps(&project.run(&["run", "suites", "--computer", "mock"]).exits(0).report, &expected, commit);
    }
}

#[test]
fn reports_open_whole_and_exit_as_their_runs_did() {
    for commit in [FIRST, SECOND] {
        let project = written_by(commit);
        for (name, exit) in [("green", 0), ("red", 1), ("drift", 0), ("bench", 0)] {
            let saved = format!("reports/{name}.json");
            let formats = ["--json", "again.json", "--html", "a.html", "--junit", "a.xml", "--markdown", "a.md"];
            project.run(&[&["report", &saved], &formats[..]].concat()).exits(exit);
            assert_keeps(&json(&project, "again.json"), &json(&project, &saved), name);
        }
        project.run(&["report", "reports/red.json", "--compare", "reports/green.json"]).exits(1);
    }
}

#[test]
fn trajectories_open_whole() {
    for (commit, saved) in [
        (FIRST, "suites/join.trajectory.json"),
        (FIRST, "report-and-process.trajectory.json"),
        (SECOND, "taught/desk.trajectory.json"),
        (SECOND, "taught/tabs.trajectory.json"),
    ] {
        let project = written_by(commit);
        let trajectory = Trajectory::load(&project.path(saved)).unwrap();
        assert_keeps(&serde_json::to_value(trajectory).unwrap(), &json(&project, saved), saved);
    }
}

#[test]
fn trajectories_compile_to_a_suite_that_passes_or_to_the_skill_that_they_gave() {
    let project = written_by(FIRST);
    project.run(&["compile", "suites/join.trajectory.json", "--out", "compiled"]).exits(0);
    project.run(&["run", "compiled", "--require-truth", "--set", "name=Zoë"]).exits(0);

    let project = written_by(SECOND);
    // A checkbox is an input by now.
    for (old, new) in [
        ("\"Urgent\" }\n", "\"Urgent\" }\nvalue = \"{{urgent}}\"\n"),
        (
            "uncheck = { role = \"checkbox\", name = \"News\" }",
            "check = { role = \"checkbox\", name = \"News\" }\nvalue = \"{{news}}\"",
        ),
        ("\"Large\" }\n", "\"Large\" }\nurgent = { default = true }\nnews = { default = false }\n"),
    ] {
        project.edit("taught/desk.skill.toml", old, new);
    }
    // So is a place.
    project.edit("taught/tabs.skill.toml", "\"Plan\" }\n", "\"Plan\" }\nposition = { default = 2 }\n");
    project.edit("taught/tabs.skill.toml", "nth = 2", "nth = \"{{position}}\"");
    for id in ["desk", "tabs"] {
        project.run(&["compile", &format!("taught/{id}.trajectory.json"), "--out", "compiled"]).exits(0);
        assert_eq!(
            project.read_untied(&format!("compiled/{id}.skill.toml")),
            project.read(&format!("taught/{id}.skill.toml"))
        );
    }
    project.run_with(&[("DESK_PASSWORD", "a password")], &["check", "taught"]).exits(0);
}

#[test]
fn a_generation_that_waits_can_be_applied_and_taken_back() {
    for (commit, file, folder) in
        [(FIRST, "0001.json", "renamed"), (SECOND, "0001.json", "renamed"), (SECOND, "0002.json", "reworded")]
    {
        let project = written_by(commit);
        let stored = format!(".teachreplay/evolve/{file}");
        let skill = format!("{folder}/signup.skill.toml");
        let root = project.path("").canonicalize().unwrap();
        project.write(&stored, project.read(&format!("evolve/{file}")).replace("/project", root.to_str().unwrap()));
        let mut record = json(&project, &stored);

        project.run(&["evolve", folder, "--accept", "--apply"]).exits(0);
        assert_eq!(project.read(&skill), record["text"]);
        record["standing"] = "applied".into();
        record.as_object_mut().unwrap().remove("reason");
        assert_keeps(&json(&project, &stored), &record, commit);
        project.run(&["run", folder, "--computer", "mock"]).exits(0);
        project.run(&["evolve", folder, "--rollback"]).exits(0);
        assert_eq!(project.read(&skill), record["base"]);
    }
}

#[test]
fn fingerprints_tell_evolve_what_a_target_was() {
    let project = written_by(SECOND);
    for file in std::fs::read_dir(project.path("fingerprints")).unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        project.write(&format!(".teachreplay/fingerprints/{name}"), std::fs::read(file.path()).unwrap());
    }
    let suite = project.read("suites/signup.suite.toml");
    let (without_drift, _) = suite.split_once("[[case]]\nname = \"name marked required\"").unwrap();
    project.write("suites/signup.suite.toml", without_drift);
    // No word of the old name is left, so that only the button's place and kind tell what it was.
    project.edit("suites/signup-app/signup.html", ">Join<", ">Zap<");
    let confidence = || {
        project.run(&["evolve", "suites/signup.suite.toml", "--dry-run", "--json", "evolved.json"]).exits(1);
        json(&project, "evolved.json")["skills"][0]["diagnosis"]["confidence"].as_f64().unwrap()
    };
    let with_fingerprints = confidence();
    std::fs::remove_dir_all(project.path(".teachreplay/fingerprints")).unwrap();
    assert!(with_fingerprints > confidence(), "{with_fingerprints}");
}

#[test]
fn a_report_with_no_remark_still_tells_of_a_file_that_was_not_written() {
    let project = written_by(SECOND);
    let mut report = json(&project, "reports/red.json");
    let red = report["cases"].as_array_mut().unwrap().iter_mut().find(|case| case["verdict"] == "failed").unwrap();
    red["checks"] =
        serde_json::json!([{ "source": "a.txt", "held": false, "expected": "exists", "found": "no such file" }]);
    project.write("old.json", report.to_string());
    project.run(&["report", "old.json", "--json", "new.json"]).exits(1).prints("a.txt was not written");
}
