//! Generated drift.

use crate::support::{Project, click, pages_app};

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
        .mentions("/message", "no truth check tells {{name}} from {{plan}}")
        .mentions("/message", "\"name\" = \"{{name}}\"");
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
    project.run(&["drift", "--pin"]).exits(0).prints("pinned 37 new cases");
    let pinned = project.read(SUITE);
    assert!(pinned.starts_with(&original) && pinned.contains("expect = { mismatch = \"false-success\" }\r\n"));
    project.run(&["run"]).exits(0).passes(44);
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
    project.run(&["drift", "--kind", "wrap", "--step", "name", "--pin"]).exits(0).prints("pinned 1 new case");
    assert!(project.read(SUITE).contains("inputs = { plan = 1.50, name = "));
    let ran = project.run(&["run"]).exits(0).passes(2);
    assert_eq!(ran.cases()[1]["inputs"], ran.cases()[0]["inputs"]);
}

#[test]
fn a_live_app_and_a_red_case_are_not_mutated() {
    let project = project();
    project.run(&["drift", "--url", "http://127.0.0.1:9"]).exits(2).stderr_is_pinned();
    project.edit("suites/signup.mock.toml", "name = \"Join\"", "name = \"Leave\"");
    assert_eq!(project.run(&["drift"]).exits(1).mentions("/message", "red without drift").cases().len(), 1);
}

#[test]
fn it_holds_in_a_browser_on_a_page_that_is_rebuilt() {
    let steps = "[{ goto = '/rebuilt.html' }, { fill = { role = 'textbox', name = 'First' }, value = 'A' }, { fill = { role = 'textbox', name = 'Last' }, value = 'B' }, { click = { role = 'button', name = 'Save' } }]";
    let suite = format!(
        "skill = {{ step = {steps}, success.text = 'Saved' }}\ncase = [{{ name = 'x', truth = [{{ file = 'log.txt', equals = 'A B' }}] }}]\n{}",
        pages_app()
    );
    Project::with(&suite).run(&["drift"]).exits(0).prints("39 generated; 18 survived; 0 brittle; 21 caught; 0 escaped");
}

#[test]
fn the_mock_of_a_live_app_is_mutated_by_drift_and_by_bench() {
    let project = project();
    for command in ["drift", "bench"] {
        let arguments = [command, "--url", "http://127.0.0.1:9", "--computer", "mock"];
        project.run(&arguments).exits(0).prints("0 escaped");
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
            project.run(&[command]).exits(2).warns("--allow-live").warns(".skill.toml:3:");
        }
    }
}

#[test]
fn a_value_in_the_path_of_a_goto_stays_on_the_own_app() {
    let steps = "[{ run = 'true', into = 'id' }, { goto = '/items/{{id}}' }, { goto = 'about:blank' }]";
    let project =
        Project::with(&format!("skill = {{ step = {steps}, success.text = 'Hi' }}\ncase = [{{ name = 'x' }}]"));
    project.run(&["drift"]).exits(4).warns("no drift applies");
}

#[test]
fn the_rerun_hint_of_a_drift_keeps_the_options() {
    let project = project();
    project.edit(SUITE, "csv = { name = \"{{name}}\", plan = \"{{plan}}\" }", "lines = 2");
    let ran = project.run(&["drift", "--kind", "swap", "--set", "name=Bo", "--computer", "mock"]).exits(1);
    ran.prints(&format!("teachreplay drift {SUITE} --kind swap --step 2 --set name=Bo --computer mock\n"));
}

#[test]
fn filters_choose_the_case_that_drift_is_made_from() {
    let project = project();
    let ran = project.run(&["drift", "suites", "other values::2", "--kind", "remove", "--step", "name"]).exits(0);
    assert_eq!(ran.column("id"), ["signup::other values::2::remove name"]);
    project.run(&["drift", "--tag", "none"]).exits(4);
    let count = |shard: &str| project.run(&["drift", "--shard", shard]).exits(0).cases().len();
    assert_eq!(count("1/2") + count("2/2"), 37);
}

/// A suite whose skill clicks Save on a page with this body. `hooks` go into its `[app]`.
fn clicking_save(body: &str, hooks: &str) -> Project {
    let project = Project::with(&format!(
        "{}{hooks}\n[[case]]\nname = 'n'\ntruth = [{{ file = 'log.txt', contains = 'saved' }}]\n[case.skill]\n\
         step = [{{ goto = '/p.html' }}, {{ click = {{ role = 'link', name = 'Open' }} }}, \
         {{ click = {{ role = 'button', name = 'Save' }} }}]\nsuccess = {{ text = 'Saved' }}\n",
        pages_app()
            .replace("copy = [", "copy = ['p.html', 'q.html', ")
            .replace("start = '", "start = 'mv p.html q.html pages; ")
    ));
    project.write("suites/p.html", "<a href=/q.html>Open</a>");
    project.write("suites/q.html", format!("<script src=/common.js></script><body>{body}"));
    project
}

#[test]
fn a_page_that_is_gone_catches_nothing() {
    const SAVE: &str = "<button onclick='save(`saved`)'>Save</button>";
    // From the second case on, the link is there, and its page is not.
    let project = clicking_save(SAVE, "before_all = 'mkdir $PROJECT/ran || rm q.html'");
    project.run(&["drift", "--kind", "delay", "--step", "2"]).exits(3).mentions("/message", "without drift too");
    std::fs::remove_dir(project.path("ran")).unwrap();
    project.edit("suites/a.suite.toml", "/p.html", "/q.html");
    project
        .write("suites/q.html", format!("<script src=/common.js></script><a href=#x onclick=save(1)>Open</a>{SAVE}"));
    project.run(&["drift", "--kind", "remove", "--step", "3"]).exits(3).prints("0 caught");
}

#[test]
fn a_command_that_fails_before_and_after_a_caught_drift_is_no_change() {
    const SUITE: &str = "suites/a.suite.toml";
    let project = clicking_save("<button onclick='save(`saved`)'>Save</button>", "");
    project.edit(SUITE, "file = 'log.txt'", "command = 'cat log.txt'");
    let ran = project.run(&["drift", "--kind", "remove", "--step", "3", "--pin"]).exits(0).prints("1 caught");
    assert!(!ran.stdout.contains("fail*") && !ran.stdout.contains("is now"), "{}", ran.stdout);
    project.run(&["run"]).exits(0).passes(2);
}

#[test]
fn wrapping_keeps_a_layout_and_does_not_blame_the_skill_for_a_script() {
    let styled = "<style>button { display: none } .bar > button { display: block }</style>\
                  <div class=bar><button onclick='save(`saved`)'>Save</button></div>";
    clicking_save(styled, "").run(&["drift", "--kind", "wrap", "--step", "3"]).exits(0).prints("1 survived");
    let scripted = "<div data-line=saved><button onclick='save(this.parentNode.dataset.line)'>Save</button></div>";
    clicking_save(scripted, "").run(&["drift", "--kind", "wrap"]).exits(0).prints("left out: a::n::wrap step 3");
}

#[test]
fn a_brittle_step_on_a_page_that_is_never_idle_is_judged_by_its_whole_timeout() {
    let body = "<button id=first onclick='save(`first`)'>Open</button><button id=second onclick='save(`second`)'>Send</button>\
                <script>setInterval(() => {}, 100); first.addEventListener('click', () => (second.hidden = !!first.ariaLabel))</script>";
    let steps = format!("{}, {}", click("Open"), click("Send"));
    let keys = "timeout = '4s'\nskill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', lines = 2 }]";
    let ran = Project::on_page(body, &steps, keys).run(&["drift", "--kind", "decorate", "--step", "2"]).exits(1);
    assert_eq!(ran.cases()[0]["drift"]["outcome"], "brittle");
    ran.mentions("/failure/message", "waited out the timeout of 4s");
}
