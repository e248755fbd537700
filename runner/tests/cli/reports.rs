//! What people and programs read of a run.

use crate::support::browser::RunningBrowser;
use crate::support::{Project, Ran};

const HOSTILE: &str = r#"
case = [
  { name = "<b>&\"]]>|`", skill.step = [{ run = "printf '\\033[31m]]>\\0\\357\\277\\277</script><img src=x>\\n```\\n'; false" }] },
  { name = "lies", skill.step = [{ run = "echo Oct > out" }], truth = [{ file = "out", equals = "Nov" }] },
  { name = "breaks", before = "false", skill.step = [{ run = "true" }] },
  { name = "waits", ignore = "not <yet>", skill.step = [{ run = "true" }] },
]"#;

fn steady(ran: &Ran) -> String {
    let line = |line: &str| {
        if line.contains("evidence:") {
            "  = evidence: …".into()
        } else {
            line.split("finished in").next().unwrap().trim_end().to_owned()
        }
    };
    ran.stdout.lines().map(line).collect::<Vec<String>>().join("\n")
}

#[test]
fn a_red_run_says_what_where_and_why() {
    let project = Project::signup();
    project.edit("suites/signup.mock.toml", "name = \"Plan\"", "name = \"Tier\"");
    project.write("suites/a.suite.toml", HOSTILE);
    insta::assert_snapshot!(steady(&project.run(&["run", "-j1", "defaults", "lies", "breaks", "waits"]).exits(3)));
    let annotated = project.run_with(&[("GITHUB_ACTIONS", "true")], &["run", "defaults"]);
    annotated.stdout_is_pinned();
}

#[test]
fn hostile_text_stays_text_in_every_report() {
    let project = Project::with(HOSTILE);
    let ran = project.run(&["run", "--junit", "r.xml", "--html", "r.html", "--markdown", "r.md"]).exits(3);
    assert!(!ran.stdout.contains(['\u{1b}', '\0']));
    let xml = project.read("r.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let tags = |name: &'static str| junit.descendants().filter(move |node| node.has_tag_name(name));
    assert_eq!(tags("testcase").next().unwrap().attribute("name"), Some("<b>&\"]]>|`"));
    assert_eq!(["failure", "error", "skipped"].map(|name| tags(name).count()), [2, 1, 1]);
    assert!(
        tags("system-out")
            .next()
            .unwrap()
            .descendants()
            .filter_map(|node| node.text())
            .any(|text| text.contains("]]>\\u0000"))
    );
    assert!(
        junit.descendants().filter_map(|node| node.attribute("time")).all(|time| time
            .split('.')
            .nth(1)
            .unwrap_or_default()
            .len()
            <= 3)
    );
    assert!(
        project.read("r.md").contains("| a::&lt;b&gt;&amp;\"\\]\\]&gt;\\|\\` |")
            && project.read("r.md").contains("\n````text\n")
    );

    let browser = RunningBrowser::start();
    let driver = browser.driver("about:blank");
    driver.tab.navigate_to(&format!("file://{}", project.path("r.html").display())).unwrap();
    driver
        .sees("False successes and dirty failures: 1")
        .press("/")
        .types("<b>")
        .sees("Showing 1 of 1")
        .sees("</script><img src=x>");
    assert_eq!(driver.until("document.images.length"), 0);
}

#[test]
fn shards_merge_into_the_whole_run_and_a_missing_one_is_named() {
    let project = Project::signup();
    let whole = project.run(&["run", "--json", "whole.json"]);
    ["1", "2", "3"]
        .iter()
        .for_each(|part| drop(project.run(&["run", "--shard", &format!("{part}/3"), "--json", part]).exits(0)));
    project.run(&["report", "3", "1", "2", "--json", "merged.json"]).exits(0);
    let merged =
        Ran { report: serde_json::from_str(&project.read("merged.json")).unwrap(), ..project.run(&["--version"]) };
    assert_eq!(merged.column("id"), whole.column("id"));
    (1..=8)
        .for_each(|part| drop(project.run(&["run", "--shard", &format!("{part}/8"), "--json", &format!("e{part}")])));
    project.run(&["report", "e1", "e2", "e3", "e4", "e5", "e6", "e7", "e8"]).exits(0).stdout_is_pinned();
    project.run(&["report", "1", "3"]).exits(2).stderr_is_pinned();
    project.run(&["report", "1", "2", "2", "3"]).exits(2).stderr_is_pinned();
    project.run(&["report", "whole.json", "--json", "again.json"]).exits(0);
    assert_eq!(project.read("again.json"), project.read("whole.json"));

    project.edit("suites/signup.mock.toml", "name = \"Join\"", "name = \"JOIN\"");
    project.edit("suites/signup.mock.toml", ", \"Team\"]", "]");
    project.run(&["run", "--json", "new.json"]).exits(1);
    project.run(&["report", "new.json", "--compare", "whole.json"]).exits(1).stdout_is_pinned();
    project.run(&["report", "whole.json", "--compare", "new.json"]).exits(0).stdout_is_pinned();
}

const ROWS: &str = "skill.step = [{ run = 'true' }]\n[[case]]\nname = 'x'\nvars.n = 0\nmatrix.n = [1, 2, 3, 4, 5, 6]\n";

#[test]
fn some_shards_are_not_the_whole_run() {
    let project = Project::with(ROWS);
    project.run(&["run", "--shard", "1/3", "--json", "first"]).exits(0);
    project.run(&["run", "--json", "whole"]).exits(0);
    project.run(&["report", "first"]).exits(2).stderr_is_pinned();
    project.run(&["report", "whole", "--compare", "first"]).exits(2).stderr_is_pinned();
    project.run(&["report", "first", "--partial"]).stderr_is_pinned();
    project.run(&["report", "first", "whole"]).exits(2).stderr_is_pinned();
    project.edit("suites/a.suite.toml", ", 6]", "]");
    project.run(&["run", "--shard", "2/3", "--json", "second"]).exits(0);
    project.run(&["run", "--shard", "3/3", "--json", "third"]).exits(0);
    project.run(&["report", "first", "second", "third"]).exits(2).stderr_is_pinned();
}

#[test]
fn a_comparison_passes_only_where_what_passed_has_run_again() {
    let project = Project::with(&format!("{ROWS}[[case]]\nname = 'y'\n"));
    project.run(&["run", "--json", "old"]).exits(0);
    let compare = |arguments: &[&str]| {
        project.run(&[&["run", "--json", "new"], arguments].concat());
        project.run(&["report", "new", "--compare", "old"])
    };
    compare(&[]).exits(0).stdout_is_pinned();
    compare(&["--skip", "::y"]).exits(1).stdout_is_pinned();
    compare(&["--computer", "mock"]).exits(4).stdout_is_pinned();
    project.run(&["report", "old", "--compare", "new"]).exits(4).stderr_is_pinned();
    project.edit("suites/a.suite.toml", "name = 'y'", "name = 'y'\nignore = 'later'");
    compare(&[]).exits(1).stdout_is_pinned();
    project.write("suites/a.suite.toml", format!("app.before_each = 'false'\n{ROWS}"));
    compare(&[]).exits(1).stdout_is_pinned();
    project.run(&["report", "new", "--compare", "new"]).exits(3).stderr_is_pinned();
}

#[test]
fn a_mock_run_does_not_stand_in_for_a_real_one() {
    let project = Project::signup();
    project.run(&["run", "--json", "mock.json"]).exits(0);
    project.write("real.json", project.read("mock.json").replace("\"computer\": \"mock\"", "\"computer\": \"local\""));
    project.run(&["report", "mock.json", "--compare", "real.json"]).exits(1).stdout_is_pinned();
}

/// The command after `label`, as the arguments of `teachreplay`.
fn hint(ran: &Ran, label: &str) -> String {
    let printed = format!("{}{}", ran.stdout, ran.stderr);
    let line = printed.lines().find(|line| line.contains(label)).unwrap_or_else(|| panic!("{printed}"));
    line.split_once("teachreplay ").unwrap().1.to_owned()
}

#[test]
fn a_rerun_hint_runs_the_same_case_in_the_same_way() {
    let project = Project::with("skill = { inputs.month = {}, step = [{ run = 'true' }] }\ncase = [{ name = 'x' }]");
    project.write("suites/b.suite.toml", format!("vars.year = 0\n{ROWS}"));
    let given = "--require-truth --url http://127.0.0.1:9 --set month=May --set year=2 --computer local --out kept";
    let arguments: Vec<&str> = ["run", "a::x", "--repeat", "2"].into_iter().chain(given.split(' ')).collect();
    let ran = project.run(&arguments).exits(1);
    let rerun = hint(&ran, "rerun:");
    let expected = "run suites --require-truth --set year=2 --exact a::x \
                    --url http://127.0.0.1:9 --set month=May --computer local --out kept";
    assert_eq!(rerun, expected);
    assert!(ran.stdout.contains("same:    1 more case") && !ran.stdout.contains("--exact 'a::x #2'"), "{}", ran.stdout);
    project.run(&rerun.split(' ').collect::<Vec<_>>()).exits(1).stdout_is_pinned();
}

#[test]
fn the_hints_of_every_command_keep_the_options() {
    let project = Project::signup();
    project.edit("suites/signup.mock.toml", "name = \"Plan\"", "name = \"Tier\"");
    let (skill, mock) = ("suites/signup.skill.toml", "suites/signup.mock.toml");
    let options = "--set name=Bo --computer mock --out kept";
    let run = |command: &str| project.run(&format!("{command} {options}").split(' ').collect::<Vec<_>>());
    let next = hint(&run("run defaults --deny-drift --json saved"), "next:");
    assert_eq!(next, format!("evolve suites/signup.suite.toml {options}"));
    assert_eq!(hint(&project.run(&["report", "saved"]), "next:"), next);
    let replay = format!("replay {skill} --mock {mock}");
    assert_eq!(hint(&run(&replay), "rerun:"), format!("{replay} {options}"));
    project.edit(mock, "name = \"Tier\"", "name = \"Plan\"");
    project.edit(mock, "name = \"Join\"", "name = \"Join now\"");
    assert_eq!(hint(&run("evolve suites"), "next:"), format!("evolve suites --accept --apply {options}"));
}
