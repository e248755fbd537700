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
    annotated.says("\n::error file=suites/signup.skill.toml,line=20,col=10,title=signup%3A%3Adefaults::FAIL");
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
            .any(|text| text.contains("]]>\\u{0}"))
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
    project.run(&["report", "e1", "e2", "e3", "e4", "e5", "e6", "e7", "e8"]).exits(0).says("; on mock;");
    project.run(&["report", "1", "3"]).exits(2).says("shard 2/3 is missing");
    project.run(&["report", "1", "2", "2", "3"]).exits(2).says("shard 2/3 is doubled");
    project.run(&["report", "whole.json", "--json", "again.json"]).exits(0);
    assert_eq!(project.read("again.json"), project.read("whole.json"));

    project.edit("suites/signup.mock.toml", "name = \"Join\"", "name = \"JOIN\"");
    project.edit("suites/signup.mock.toml", ", \"Team\"]", "]");
    project.run(&["run", "--json", "new.json"]).exits(1);
    project
        .run(&["report", "new.json", "--compare", "whole.json"])
        .exits(1)
        .says("newly failing: 2 cases")
        .says("newly drifting: 3 cases");
    project.run(&["report", "whole.json", "--compare", "new.json"]).exits(0).says("fixed: 2 cases");
}
