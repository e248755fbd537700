//! What `teardown`, `drift` and `evolve` must not do to data, and to other suites.

use crate::support::{Project, click, live_site, page};

#[test]
fn a_blank_value_never_widens_a_path() {
    let teardown = "teardown = [{ run = 'rm -rf $PROJECT/uploads/{{user}}' }]\nskill.step = [{ run = 'true' }]";
    for source in ["setup = [{ run = 'echo', into = 'user' }]", "vars.user = ''", "vars.user = '..'"] {
        let project = Project::with(&format!("{source}\n{teardown}\ncase = [{{ name = 'n' }}]"));
        project.write("uploads/ann/photo", "kept");
        project.run(&["run"]).exits(3);
        assert_eq!(project.read("uploads/ann/photo"), "kept", "{source}");
    }
}

#[test]
fn a_blank_value_is_followed_through_a_var_and_let_through_in_sed() {
    let case = "[[case]]\nname = 'n'\nvars = { user = '', folder = 'uploads/{{user}}' }";
    let with = |command: &str| Project::with(&format!("{case}\nskill.step = [{{ run = '{command}' }}]")).run(&["run"]);
    with("rm -rf {{folder}}").exits(3).mentions("/message", "another path");
    with(r#"echo a | sed "s/a/{{user}}/""#).exits(0);
}

#[test]
fn experiments_stay_out_of_an_app_that_a_page_leads_to() {
    let project = Project::on_page("", &format!("{}, {}", click("Billing"), click("Send")), "KEYS");
    let (_app, url) = live_site(&project);
    let truth = format!("truth = [{{ file = '{}', unchanged = false }}]", project.path("log.txt").display());
    project.edit("suites/a.suite.toml", "KEYS", &format!("skill.success.text = 'Saved'\n{truth}"));
    project.write("site/p.html", page("<button onclick='save(1)'>Send</button>"));
    for way in [
        format!("location = `{url}/p.html`"),
        format!("location = `/?redirect={url}/p.html`"),
        format!("fetch(`{url}/log`, {{ method: `POST`, body: 1 }})"),
    ] {
        project.write("suites/p.html", page(&format!("<button onclick='{way}'>Billing</button>")));
        project
            .run(&["drift", "--kind", "remove"])
            .exits(1)
            .mentions("/message", "was held back")
            .mentions("/message", "--allow-live");
        project.run(&["evolve"]).exits(1);
        assert_eq!(project.read("log.txt"), "", "{way}");
    }
}

/// A project whose case clicks `first` and then Apply, on an app that nothing resets.
fn on_a_live_app(first: &str) -> (Project, crate::support::Running) {
    let project = Project::new();
    let (app, url) = live_site(&project);
    let steps = format!("{{ goto = '/p.html' }}, {}, {}", click(first), click("Apply"));
    project.write("suites/a.skill.toml", format!("id = 'a'\nstep = [{steps}]\nsuccess.text = 'Saved'"));
    let truth = format!("truth = [{{ file = '{}', unchanged = false }}]", project.path("log.txt").display());
    project.write(
        "suites/a.suite.toml",
        format!("timeout = '2s'\nskill = 'a.skill.toml'\napp.url = '{url}'\n[[case]]\nname = 'n'\n{truth}"),
    );
    (project, app)
}

/// A page on which each of `choices` picks a record, and the button `apply` writes to that.
fn records(choices: &[(&str, u8)], apply: &str) -> String {
    let button = |(name, id): &(&str, u8)| format!("<button onclick='chosen.value = {id}'>{name}</button>");
    let choices: String = choices.iter().map(button).collect();
    page(&format!("{choices}<input id=chosen readonly><button onclick='save(`id=${{chosen.value}}`)'>{apply}</button>"))
}

#[test]
fn a_guess_that_no_fingerprint_vouches_for_is_shown_and_not_sent() {
    let (project, _app) = on_a_live_app("Garden");
    project.edit("suites/a.suite.toml", "app.url", "app.before_each = 'true'\napp.url");
    project.write("site/p.html", records(&[("Garden", 1)], "Apply changes"));
    let ran = project.run(&["evolve", "--allow-live"]).exits(1).prints("held back: POST");
    assert!(!ran.stdout.contains("sent: "), "{}", ran.stdout);
    assert_eq!(project.read("log.txt"), "");
    let patch = ran.stdout.lines().rev().find_map(|line| line.split_once("give it to --patch: ")).unwrap().1;
    project.write("patch.json", patch);
    project.run(&["evolve", "--allow-live", "--patch", "patch.json"]).exits(0).prints("sent: POST");
    assert_eq!(project.read("log.txt"), "id=1\n");
}

#[test]
fn a_guess_writes_once_and_only_to_the_record_of_its_fingerprint() {
    let (project, _app) = on_a_live_app("Garden");
    project.write("site/p.html", records(&[("Garden", 1), ("Garden shed", 2)], "Apply"));
    project.run(&["run"]).exits(0);
    project.write("site/p.html", records(&[("Garden shed", 2)], "Apply"));
    project.run(&["evolve", "--allow-live"]).exits(1).prints("held back: POST");
    project.write("site/p.html", records(&[("Garden", 1)], "Apply changes"));
    project.run(&["evolve", "--allow-live", "--markdown", "summary.md"]).exits(0).prints("(a::n, 1 time)");
    assert!(project.read("summary.md").contains("### Writes to live apps"));
    assert_eq!(project.read("log.txt"), "id=1\nid=1\n");
}

#[test]
fn a_value_that_a_guess_has_read_reaches_no_request_and_no_teardown() {
    let (project, _app) = on_a_live_app("");
    let read = "{ read = { role = 'textbox', name = 'Draft number' }, into = 'id' }";
    let erase = "{ request = 'POST /log', body = 'erase {{id}}' }";
    project.write(
        "suites/a.skill.toml",
        format!("id = 'a'\nstep = [{{ goto = '/p.html' }}, {read}, {erase}]\nsuccess.url = 'p.html'"),
    );
    project.edit("suites/a.suite.toml", "[[case]]", &format!("teardown = [{erase}]\n[[case]]"));
    project.write("site/p.html", page("<input aria-label='Invoice number' value=77>"));
    project.run(&["evolve", "--allow-live"]).exits(1).prints("held back: POST /log");
    assert_eq!(project.read("log.txt"), "");
}

#[test]
fn a_delete_is_not_moved_to_the_next_of_a_series() {
    let keys = "skill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', lines = 1 }]";
    let project = Project::on_page("", &format!("{}, {}", click("Open album Spring"), click("Delete")), keys);
    project.write("suites/p.html", records(&[("Open album Summer", 2), ("Open album Winter", 3)], "Delete"));
    project.run(&["evolve"]).exits(1).prints("keep to the record");
}

const MOCK: &str = "suites/signup.mock.toml";

#[test]
fn a_repair_is_withdrawn_once_its_fault_is_gone() {
    let project = Project::signup();
    project.edit(MOCK, "\"Join\"", "\"Join now\"");
    project.run(&["evolve"]).exits(0);
    project.edit(MOCK, "\"Join now\"", "\"Join\"");
    project.run(&["evolve"]).exits(0).prints("is withdrawn");
    project.run(&["evolve", "--accept", "--apply"]).exits(1).warns("there is no proved candidate");
}

#[test]
fn a_suite_that_shares_a_repaired_file_is_run_or_named() {
    let project = Project::signup();
    project.write("suites/old.mock.toml", project.read(MOCK));
    project.write("suites/old.suite.toml", project.read("suites/signup.suite.toml").replace("signup.mock", "old.mock"));
    project.edit(MOCK, "\"Join\"", "\"Join now\"");
    let evolve = || project.run(&["evolve", "suites/signup.suite.toml"]);
    evolve().exits(1).prints("old::defaults is newly wrong");
    project.write(
        "suites/old.suite.toml",
        "skill = 'signup.skill.toml'\napp.url = 'http://127.0.0.1:9'\ncase = [{ name = 'n' }]",
    );
    evolve().exits(0).prints("suites/old.suite.toml uses a changed file too");
}
