//! Generated drift.

use crate::support::{Project, pages_app};

const SUITE: &str = "suites/signup.suite.toml";

/// Two text fields, whose labels can be swapped.
fn project() -> Project {
    let project = Project::signup();
    project.edit("suites/signup.skill.toml", "select = { role = \"combobox\"", "fill = { role = \"textbox\"");
    project.edit(
        "suites/signup.mock.toml",
        "role = \"combobox\"\nname = \"Plan\"\noptions = [\"Free\", \"Team\"]",
        "role = \"textbox\"\nname = \"Plan\"",
    );
    project.edit("suites/signup.skill.toml", "Welcome, {{name}}", "Welcome");
    project
}

#[test]
fn a_swap_is_caught_by_truth_and_escapes_weak_truth() {
    let project = project();
    let matrix = project.run(&["drift"]).exits(0).stdout;
    insta::assert_snapshot!(matrix.split("test result").next().unwrap());
    project.edit(SUITE, "csv = { name = \"{{name}}\", plan = \"{{plan}}\" }", "lines = 2");
    let ran = project
        .run(&["drift"])
        .exits(1)
        .says("no truth check tells {{name}} from {{plan}}")
        .says("\"name\" = \"{{name}}\"");
    let escaped: Vec<_> =
        ran.cases().iter().map(|case| &case["drift"]).filter(|drift| drift["outcome"] == "escaped").collect();
    assert_eq!(
        escaped.iter().map(|drift| (drift["kind"].as_str(), drift["step"].as_u64())).collect::<Vec<_>>(),
        [(Some("swap"), Some(2))]
    );
}

#[test]
fn pinned_cases_pass_and_are_added_once() {
    let project = project();
    let original = project.read(SUITE).replace('\n', "\r\n");
    project.write(SUITE, &original);
    project.run(&["drift", "--pin"]).exits(0).says("pinned 37 new cases");
    let pinned = project.read(SUITE);
    assert!(pinned.starts_with(&original) && pinned.contains("expect = { mismatch = \"false-success\" }\r\n"));
    project.run(&["run"]).exits(0).says("44 passed");
    project.run(&["drift", "--pin"]).exits(0);
    assert_eq!(project.read(SUITE), pinned);
}

#[test]
fn a_pinned_row_keeps_its_numbers_and_its_braces() {
    let project = project();
    let suite = project.read(SUITE);
    let (head, _) = suite.split_once("[[case]]").unwrap();
    let case = "[[case]]\nname = 'rows'\nmatrix = { name = ['{{plan}} {{uniqe}}'], plan = [1.50] }\n";
    project.write(SUITE, format!("{head}{case}"));
    project.run(&["drift", "--kind", "wrap", "--step", "name", "--pin"]).exits(0).says("pinned 1 new case");
    assert!(project.read(SUITE).contains("inputs = { plan = 1.50, name = "));
    let ran = project.run(&["run"]).exits(0).says("2 passed");
    assert_eq!(ran.cases()[1]["inputs"], ran.cases()[0]["inputs"]);
}

#[test]
fn a_live_app_and_a_red_case_are_not_mutated() {
    let project = project();
    project.run(&["drift", "--url", "http://127.0.0.1:9"]).exits(2).says("--allow-live");
    project.edit("suites/signup.mock.toml", "name = \"Join\"", "name = \"Leave\"");
    assert_eq!(project.run(&["drift"]).exits(1).says("red without drift").cases().len(), 1);
}

#[test]
fn it_holds_in_a_browser_on_a_page_that_is_rebuilt() {
    let steps = "[{ goto = '/rebuilt.html' }, { fill = { role = 'textbox', name = 'First' }, value = 'A' }, { fill = { role = 'textbox', name = 'Last' }, value = 'B' }, { click = { role = 'button', name = 'Save' } }]";
    let suite = format!(
        "skill = {{ step = {steps}, success.text = 'Saved' }}\ncase = [{{ name = 'x', truth = [{{ file = 'log.txt', equals = 'A B' }}] }}]\n{}",
        pages_app()
    );
    Project::with(&suite).run(&["drift"]).exits(0).says("37 generated; 18 survived; 0 brittle; 19 caught; 0 escaped");
}

#[test]
fn the_mock_of_a_live_app_is_mutated_by_drift_and_by_bench() {
    let project = project();
    for command in ["drift", "bench"] {
        let arguments = [command, "--url", "http://127.0.0.1:9", "--computer", "mock"];
        project.run(&arguments).exits(0).says("0 escaped");
    }
}

#[test]
fn an_app_that_a_goto_names_is_live_too() {
    const LIVE: &str = "http://127.0.0.1:9/";
    let skill = |steps: &str| format!("id = 'x'\ninputs.to.default = '/'\nstep = [{steps}]\nsuccess.text = 'Hi'");
    let absolute = skill(&format!("{{ goto = '{LIVE}' }}"));
    for (steps, more) in [
        (format!("{{ goto = '{LIVE}' }}"), String::new()),
        ("{ goto = '//127.0.0.1:9/' }".into(), String::new()),
        ("{ goto = '{{to}}' }".into(), format!("matrix.to = ['/', '{LIVE}']")),
        ("{ run = 'cat address', into = 'read' }, { goto = '{{read}}' }".into(), String::new()),
        ("{ use = 'absolute.skill.toml' }".into(), String::new()),
        ("{ goto = '/' }".into(), "[app]\nlogin = 'absolute.skill.toml'".into()),
    ] {
        let project = Project::with(&format!("skill = 'x.skill.toml'\n[[case]]\nname = 'x'\n{more}"));
        project.write("suites/x.skill.toml", skill(&steps));
        project.write("suites/absolute.skill.toml", &absolute);
        for command in ["drift", "evolve"] {
            project.run(&[command]).exits(2).says("--allow-live").says(".skill.toml:3:");
        }
    }
}

#[test]
fn a_value_in_the_path_of_a_goto_stays_on_the_own_app() {
    let steps = "[{ run = 'true', into = 'id' }, { goto = '/items/{{id}}' }, { goto = 'about:blank' }]";
    let project =
        Project::with(&format!("skill = {{ step = {steps}, success.text = 'Hi' }}\ncase = [{{ name = 'x' }}]"));
    project.run(&["drift"]).exits(4).says("no drift applies");
}

#[test]
fn the_rerun_hint_of_a_drift_keeps_the_options() {
    let project = project();
    project.edit(SUITE, "csv = { name = \"{{name}}\", plan = \"{{plan}}\" }", "lines = 2");
    let ran = project.run(&["drift", "--kind", "swap", "--set", "name=Bo", "--computer", "mock"]).exits(1);
    ran.says(&format!("teachreplay drift {SUITE} --kind swap --step 2 --set name=Bo --computer mock\n"));
}
