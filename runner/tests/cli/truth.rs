//! Each source and assertion, here and over SSH. A case's name says whether its checks hold.

use crate::support::sshd::Sshd;
use crate::support::{Project, pages_app};

const CASES: &[(&str, &str)] = &[
    (
        "held",
        r#"file = "text", equals = "one\ntwo", contains = ["one", "two"], not_contains = "three", lines = 2, matches = "^one\\s+two$""#,
    ),
    ("broken", r#"file = "text", equals = "one""#),
    ("broken", r#"file = "text", lines = 3"#),
    ("broken", r#"file = "text", matches = "{{dots}}""#),
    ("broken", r#"file = "absent", not_contains = "x""#),
    ("held", r#"file = "absent/deeper", exists = false"#),
    ("held", r#"file = "empty", sha256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855""#),
    ("broken", r#"file = "text", sha256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855""#),
    ("held", r#"file = "text", unchanged = true"#),
    ("broken", r#"file = "grows", unchanged = true"#),
    ("held", r#"file = "big", contains = "needle", lines = 1"#),
    ("held", r#"file = "data.json", json = "/a/1/b", equals = "12345678901234567890.50""#),
    ("held", r#"file = "data.json", json = "/c", exists = false"#),
    ("broken", r#"file = "text", json = "/c", exists = false"#),
    ("held", r#"file = "rows.csv", csv = { id = "007", "Full name" = "A, B" }, count = 1"#),
    ("broken", r#"file = "rows.csv", csv = { id = "7" }"#),
    ("broken", r#"file = "rows.csv", csv = { idd = "7" }, count = 0"#),
    (
        "held",
        r#"sqlite = "db", query = "select name, price, note from t where name = {{quote}}", rows = [["{{quote}}", 1.50, "NULL"]]"#,
    ),
    (
        "held",
        r#"sqlite = "db", query = "select 1 from t where name like '%{{quote}}' and price > ?", params = [1], count = 1"#,
    ),
    ("broken", r#"sqlite = "db", query = "select 1 from t where name = '{{attack}}'", count = 1"#),
    ("broken", r#"sqlite = "db", query = "select name from t", rows = []"#),
    ("held", r#"command = "printf %s {{quote}}; exit 2", exit = 2, equals = "O'Neil""#),
    ("broken", r#"command = "false""#),
    ("held", r#"http = "/common.js", status = 200, contains = "window.save""#),
    ("broken", r#"http = "/common.js?status=500""#),
    ("held", r#"file = "late", exists = true, within = "20s""#),
    ("broken", r#"file = "late", exists = false, within = "20s""#),
];

fn judge(project: &Project, computer: &str) {
    // The database stays open, so that its row is in the write-ahead log alone.
    let database = rusqlite::Connection::open(project.path("db")).unwrap();
    database.execute_batch("pragma journal_mode = wal; create table t (name, price real, note); insert into t values ('O''Neil', 1.5, null)").unwrap();
    project.write("suites/text", "one\ntwo\n");
    project.write("suites/empty", "");
    project.write("suites/big", format!("{}needle{}", "\u{1}é%\\'".repeat(43_690), "-".repeat(600_000)));
    project.write("suites/data.json", "\u{feff}{\"a\": [0, {\"b\": 12345678901234567890.50}]}");
    project.write("suites/rows.csv", "ID;full name\r\n007;A, B\r\n");
    let case = |(at, (truth, check)): (usize, &(&str, &str))| {
        let check = check.replace("sqlite = \"db\"", &format!("sqlite = {:?}", project.path("db")));
        let late = if check.contains("late") { "skill.step = [{ run = '(sleep 0.2; touch late) &' }]" } else { "" };
        format!("[[case]]\nname = '{at} {truth}'\nbefore = 'rm -f late'\ntruth = [{{ {check} }}]\n{late}\n")
    };
    let head = "read_only = true\nskill.step = [{ run = 'echo >> grows' }]\nvars = { quote = \"O'Neil\", dots = '...', attack = \"' or ''='\" }\n";
    let app = pages_app().replace("copy = [", "copy = ['text', 'empty', 'big', 'data.json', 'rows.csv', ");
    project
        .write("suites/a.suite.toml", format!("{head}{app}{}", CASES.iter().enumerate().map(case).collect::<String>()));
    let ran = project.run(&["run", "--computer", computer]).exits(1);
    assert_eq!(ran.column("truth"), CASES.iter().map(|(truth, _)| *truth).collect::<Vec<_>>(), "{}", ran.stdout);
    project.expect_nothing_left();
}

#[test]
fn checks_are_judged_on_this_machine() {
    judge(&Project::new(), "local");
}

#[test]
fn checks_are_judged_alike_over_ssh() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    judge(&project, &sshd.address());
}
