//! Files as people save them.

use crate::support::Project;

fn with_table(table: impl AsRef<[u8]>) -> crate::support::Ran {
    let project = Project::with(
        "\u{feff}skill = { inputs = { first_name = {}, code = {} }, step = [{ run = 'true' }] }\r\n[[case]]\r\nname = 'rows'\r\ntable = 't.csv'\r\n",
    );
    project.write("suites/t.csv", table);
    project.run(&["run"])
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "first_name,code\nZoë,007\n\"two\nlines\",12345678901234567890\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 9] = [
        clean.replace(',', ", ").into(),
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        utf16,
        clean.chars().map(|c| c as u8).collect(),
        format!("sep=;\n{}", clean.replace(',', ";")).into(),
        format!("Members, as of May\n\n{clean},\n\n").into(),
        clean.replace("first_name,code", " First Name ,CODE").into(),
        clean.replace("7\n", "7,\n,,\n").replace("code\n", "code,\n").into(),
    ];
    let expected = serde_json::json!([{ "code": "007", "first_name": "Zoë" }, { "code": "12345678901234567890", "first_name": "two\nlines" }]);
    for variant in variants {
        let ran = with_table(&variant).exits(0);
        assert_eq!(ran.cases().iter().map(|case| case["inputs"].clone()).collect::<serde_json::Value>(), expected);
    }
}

#[test]
fn a_table_that_is_in_doubt_is_refused_with_its_line() {
    for (table, why) in [
        ("first_name,code\n", "a header and no rows"),
        ("", "it is empty"),
        ("first_name,code\n\nA,1\nB,1,5\n", "t.csv:4:1"),
        ("first_name,code\nA,\"1\nB,2\n", "never closed"),
        ("first_name,code,Code\nA,1,2\n", "two columns give `code`"),
        ("first_name,coed\nA,1\n", "did you mean `code`?"),
        ("case,first_name,code\nx,A,1\nx,B,2\n", "two rows are named `x`"),
    ] {
        with_table(table).exits(2).warns(why);
    }
}

const TOUCHING: &str = "skill.step = [{ run = 'touch $PROJECT/ran' }]\ncase = [{ name = 'x' }]\n";

#[test]
fn no_report_replaces_a_file_that_is_read_or_is_no_report() {
    let project = Project::with(&format!("{TOUCHING}app.copy = ['../app']"));
    let files = [
        ("notes.md", "## teachreplay\n\nMy notes"),
        ("data.json", r#"{ "version": 1, "summary": {}, "cases": [] }"#),
        ("other.xml", r#"<?xml version="1.0"?><testsuites><testsuite name="unit"/></testsuites>"#),
        ("app/__init__.py", ""),
        ("computers.toml", ""),
    ];
    for (name, content) in files {
        project.write(name, content);
    }
    std::os::unix::fs::symlink("notes.md", project.path("link")).unwrap();
    let before = project.contents(".");
    let others = ["suites/a.suite.toml", "suites/new.suite.toml", "link", "new/../notes.md", ".teachreplay"];
    for path in files.iter().map(|(name, _)| *name).chain(others) {
        for (command, option) in [("run", "--json"), ("run", "--junit"), ("drift", "--html"), ("bench", "--markdown")] {
            project.run(&[command, option, path]).exits(2).warns(path);
        }
    }
    assert!(project.contents(".") == before && !project.path("ran").exists());
}

#[test]
fn replay_evolve_and_report_keep_what_they_read() {
    let project = Project::signup();
    project.run(&["run", "--json", "old.json"]).exits(0);
    project.write("notes", "mine");
    let before = project.contents(".");
    let (skill, mock) = ("suites/signup.skill.toml", "suites/signup.mock.toml");
    project.run(&["replay", skill, "--mock", mock, "--json", mock]).exits(2).stderr_is_pinned();
    project.run(&["evolve", "--json", skill]).exits(2).stderr_is_pinned();
    project.run(&["evolve", "--json", "notes"]).exits(2).stderr_is_pinned();
    project.run(&["report", "old.json", "--html", "./old.json"]).exits(2).stderr_is_pinned();
    project.run(&["report", "--compare", "old.json", "--json", "old.json"]).exits(2).stderr_is_pinned();
    assert!(project.contents(".") == before);
}

#[test]
fn two_outputs_cannot_share_a_file_however_it_is_spelt() {
    let project = Project::with(TOUCHING);
    std::os::unix::fs::symlink("r", project.path("link")).unwrap();
    for other in ["r", "./r", "suites/../r", "link", "r/inside"] {
        project.run(&["run", "--json", "r", "--html", other]).exits(2).warns("two reports");
    }
    project.write("mine/runs/latest", "mine");
    project.run(&["run", "--out", "mine"]).exits(2).stderr_is_pinned();
    assert!(project.read("mine/runs/latest") == "mine" && !project.path("ran").exists());
}

#[test]
fn an_empty_file_an_earlier_report_and_standard_output_take_a_report() {
    let project = Project::signup();
    project.write("md", "");
    let reports = ["--json", "json", "--junit", "xml", "--html", "html", "--markdown", "md"];
    for (filter, exit) in [("defaults", 0), ("no such case", 4), ("defaults", 0)] {
        project.run(&[&["run", filter][..], &reports].concat()).exits(exit);
    }
    project.run(&["evolve", "--json", "json"]).exits(0);
    project.run(&["evolve", "--json", "json"]).exits(0);

    project.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(project.path("log")).unwrap();
    project.finish(project.command(&["run", "--json", "/dev/stdout"]).stdout(log).spawn().unwrap()).exits(0);
    let log = project.read("log");
    assert!(log.starts_with("earlier\n") && log.contains("test result: ok") && log.contains("\"cases\": ["), "{log}");
}

#[test]
fn a_file_that_the_run_itself_wrote_is_kept() {
    let project = Project::with("skill.step = [{ run = 'echo data > $PROJECT/out' }]\ncase = [{ name = 'x' }]");
    project.run(&["run", "--json", "out"]).exits(3).warns("not a report");
    assert_eq!(project.read("out"), "data\n");
}

#[test]
fn teaching_replaces_neither_the_suite_that_it_borrows_nor_what_a_link_leads_to() {
    let project = Project::with(TOUCHING);
    project.run(&["teach", "a", "--suite", "suites/a.suite.toml", "--out", "suites"]).exits(2).stderr_is_pinned();
    let events = r#""events": [{ "action": "run", "command": "true", "exit": 0, "output": "" }]"#;
    project.write("suites/t.json", format!(r#"{{ "version": 1, "id": "a", "suite": "a.suite.toml", {events} }}"#));
    project.run(&["compile", "suites/t.json"]).exits(2).stderr_is_pinned();
    project.write("notes", "mine");
    std::os::unix::fs::symlink("notes", project.path("a.skill.toml")).unwrap();
    project.run(&["compile", "suites/t.json", "--out", "."]).exits(2).stderr_is_pinned();
    assert!(project.read("suites/a.suite.toml") == TOUCHING && project.read("notes") == "mine");
}
