//! The `changes` check on each kind of computer and of database server. `ground-truth/tests` has its rules.

use crate::support::Project;
use crate::support::database::DatabaseServer;
use crate::support::sshd::Sshd;

#[test]
fn a_folder_is_compared_here_and_over_ssh() {
    let right = "echo {{text}} >> hours.txt; mv drafts/7.txt 'a b.txt'; date > edits.log";
    let case = |(name, command): (&str, String)| {
        let skill = format!("skill.inputs.text.default = 'Open'\nskill.step = [{{ run = \"cd pages; {command}\" }}]");
        format!("[[case]]\nname = '{name}'\n{skill}\n")
    };
    let cases = [
        ("right", right.to_owned()),
        ("twice", format!("{right}; echo Open >> hours.txt")),
        ("more", format!("{right}; touch drafts/new.md; echo Oops > home.txt")),
    ];
    let project = Project::with(&format!(
        r#"[app]
before_each = "rm -rf pages; mkdir -p pages/drafts; cd pages; echo Hello > home.txt; echo Open > hours.txt; echo Soon > drafts/7.txt"
[[truth]]
changes = "pages"
added."hours.txt" = ["{{{{text}}}}"]
added."a b.txt" = ["Soon"]
removed."drafts/*.txt" = []
ignore = ["*.log"]
{}"#,
        cases.map(case).concat()
    ));
    let sshd = Sshd::start(&project, "");
    for computer in ["local", &sshd.address()] {
        let ran = project.run(&["run", "--computer", computer]).exits(1);
        assert_eq!(ran.column("verdict"), ["passed", "failed", "failed"]);
        let found = ran.stdout.lines().filter(|line| line.contains("missing:") || line.contains("extra:"));
        insta::allow_duplicates!(insta::assert_snapshot!(found.collect::<Vec<_>>().join("\n")));
    }
}

#[test]
fn other_records_of_a_list_are_not_lost_unseen_and_no_secret_is_shown() {
    let cases = [
        ("gone", "rm people.csv", "removed.'people.csv' = ['ann']"),
        ("quote", "sed -i '/^bob/c cy,x,y' people.csv", "added.'people.csv' = ['cy']"),
        ("key", "echo {{key}} >> notes.txt", ""),
        ("journal", "echo 1 > notes.txt-journal", "ignore = ['notes.txt']"),
    ];
    let case = |(name, command, entries)| {
        let skill =
            format!("skill.inputs.key = {{ secret = true, env = 'KEY' }}\nskill.step = [{{ run = \"{command}\" }}]");
        format!("[[case]]\nname = '{name}'\nread_only = true\n{skill}\n[[case.truth]]\nchanges = '.'\n{entries}\n")
    };
    let reset = r#"rm -f notes*; echo Notes > notes.txt; printf 'name,disk,password\nann,5" wide,\nbob,3,hunter2\n' > people.csv"#;
    let project = Project::with(&format!("[app]\nbefore_each = \'\'\'{reset}\'\'\'\n{}", cases.map(case).concat()));
    let ran = project.run_with(&[("KEY", "first half\nXk29q7Zp02LmX9vB41s.second!half")], &["run"]).exits(1);
    assert_eq!(ran.column("mismatch"), ["false-success"; 4]);
    let all = ran.stdout + &project.contents(".teachreplay");
    assert!(
        all.contains("bob,3,") && !["hunter2", "first half", "second!half"].iter().any(|it| all.contains(it)),
        "{all}"
    );
}

#[test]
fn a_source_that_is_misspelt_passes_in_no_case() {
    let case = "[[case]]\nname = 'n'\nskill.step = [{ run = 'false' }]\nexpect.fail = 'command-failed'\ntruth = [{ changes = 'typo.db' }]";
    Project::with(case).run(&["run"]).exits(3).mentions("/message", "typo.db does not exist");
}

#[test]
fn the_files_of_the_mock_are_compared() {
    let project = Project::new();
    project.run(&["init"]).exits(0);
    project.edit(
        "suites/signup.mock.toml",
        "{ show =",
        "{ append = \"members.csv\", csv = [\"Stranger\", \"Free\"] }, { show =",
    );
    project
        .run(&["run", "defaults", "--computer", "mock"])
        .exits(1)
        .has("/mismatch", "false-success")
        .mentions("/checks/1/found", "Stranger");
}

#[test]
fn a_server_is_compared_while_a_step_waits_for_its_tables_to_change() {
    for server in [DatabaseServer::postgres(), DatabaseServer::mariadb(false)] {
        server.execute(
            "create table item (id int primary key, name text, price decimal(8, 2)); create table old (a int)",
        );
        server.execute("insert into item values (1, 'Pen', 2.5), (2, 'Ink', 4)");
        let check = format!("[[case.truth]]\nchanges = '{}'", server.url("127.0.0.1"));
        let project = Project::new();
        let [began, done] = ["began", "done"].map(|name| project.path(name).display().to_string());
        project.write(
            "suites/a.suite.toml",
            format!(
                r#"[[case]]
name = "edits"
skill.step = [{{ run = "touch {began}; cat {done}" }}]
{check}
added.item = [{{ name = "Zoë", price = 1.50 }}]
changed.item = [{{ where = {{ name = "Pen" }}, to = {{ price = {{ by = 0.25 }} }} }}]
removed.old = []
{check}
added.item = [{{ name = "Zoë" }}]
ignore = ["old"]
"#
            ),
        );
        assert!(std::process::Command::new("mkfifo").arg(&done).status().unwrap().success());
        let child = project.command(&["run"]).spawn().unwrap();
        crate::support::wait_until("the step has begun", || project.path("began").exists());
        server.execute(
            "insert into item values (3, 'Zoë', 1.5); update item set price = 2.75 where id = 1; drop table old",
        );
        project.write("done", "");
        let ran = project.finish(child).exits(1);
        let checks = &ran.cases()[0]["checks"];
        assert_eq!([&checks[0]["held"], &checks[1]["held"]], [true, false]);
        assert_eq!(
            checks[1]["found"],
            r#"extra:   changed item { id = 1, name = "Pen", price = 2.5 } to { price = 2.75 }"#
        );
    }
}
