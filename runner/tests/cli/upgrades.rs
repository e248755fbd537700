//! Repairs in a browser, of skills whose app has been upgraded. `tools/bench/upgrades` has real apps.

use crate::support::{Project, repository};

const KINDS: &str = "suites/kinds.suite.toml";
pub const APP: &str = "[app]\ncopy = ['app.py', 'pages.html']\nstart = 'AUDIT=$PROJECT/audit.txt python3 app.py $PORT'\n\
                   before_each = 'rm -f log.txt'\n";

pub fn upgraded() -> Project {
    let project = Project::new();
    for file in ["app.py", "pages.html"] {
        project
            .write(&format!("suites/{file}"), std::fs::read(repository(&format!("fixtures/upgraded/{file}"))).unwrap());
    }
    project.write("audit.txt", "");
    project
}

/// A case with an inline skill, whose truth is that `logged` was saved.
pub fn case(name: &str, steps: &str, logged: &str) -> String {
    format!(
        "[[case]]\nname = '{name}'\ntruth = [{{ file = 'log.txt', equals = '{logged}' }}]\n\
         skill = {{ step = [{steps}], success = {{ text = 'Saved' }} }}\n"
    )
}

#[test]
fn each_kind_of_change_is_repaired_for_values_that_the_search_never_saw() {
    let project = upgraded();
    project.write(KINDS, std::fs::read(repository("fixtures/upgraded/kinds.suite.toml")).unwrap());
    project.run(&["evolve", "--markdown", "summary.md"]).exits(0).prints("5 skills: 5 repaired");
    let summary = project.read("summary.md");
    let changes: Vec<&str> = summary.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    insta::assert_snapshot!(changes.join("\n"));
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    project.write(KINDS, project.read(KINDS).replace("Elm", "Oak").replace("Ash", "Elm").replace("Harvest", "Sowing"));
    project.run(&["run", "--require-truth"]).exits(0);
}

#[test]
fn a_removed_feature_and_a_lost_write_are_not_repaired_and_nothing_is_deleted() {
    let project = upgraded();
    let cases = [
        case("removed", "{ goto = '/removed' }, { click = { role = 'button', name = 'Export' } }", "exported"),
        case("lost", "{ goto = '/lossy' }, { click = { role = 'button', name = 'Send' } }", "sent"),
        case("renamed and lost", "{ goto = '/lossy' }, { click = { role = 'button', name = 'Submit' } }", "sent"),
    ];
    project.write("suites/a.suite.toml", format!("{APP}{}", cases.concat()));
    project.run(&["evolve"]).exits(1).prints("3 skills: 2 not repaired, 1 where the app is broken");
    let summary = project.read(".teachreplay/evolve/summary.md");
    let (unrepaired, broken) = summary.split_once("### The app itself is broken here").unwrap();
    for reason in ["the feature may have been removed", "it would have sent DELETE /items", "the app loses the write"] {
        assert!(unrepaired.contains(reason), "{summary}");
    }
    assert!(broken.contains("a::lost"), "{summary}");
    let audit = project.read("audit.txt");
    assert!(!audit.contains("wipe") && !audit.contains("DELETE"), "{audit}");
    project.run(&["evolve", "--accept"]).exits(1).warns("no proved candidate");
}

#[test]
fn a_login_and_a_used_skill_are_repaired_once_in_their_own_files() {
    const LOGIN: &str = "id = 'login'\ninputs = { user = { default = 'ann' } }\nstep = [{ goto = '/login' }, \
        { fill = { role = 'textbox', name = 'User name' }, value = '{{user}}' }, \
        { click = { role = 'button', name = 'Sign in' } }]\nsuccess = { text = 'Welcome home' }\n";
    const NOTE: &str = "id = 'note'\ninputs = { text = {} }\nstep = [{ goto = '/note' }, \
        { fill = { role = 'textbox', name = 'Note' }, value = '{{text}}' }, \
        { click = { role = 'button', name = 'Save' } }]\nsuccess = { text = 'Stored' }\n";
    let project = upgraded();
    project.write("suites/login.skill.toml", LOGIN);
    project.write("suites/note.skill.toml", NOTE);
    let using = "{ use = 'note.skill.toml', with = { text = 'hi' }, check_success = true }";
    let of_app = format!("{APP}login = 'login.skill.toml'\n{}", case("n", using, "user=ann hi"));
    let session = "[session.bo]\nlogin = 'login.skill.toml'\nwith = { user = 'bo' }\n";
    let of_session = format!("{APP}{session}{}session = 'bo'\n", case("n", using, "user=bo hi"));
    project.write("suites/a.suite.toml", &of_app);
    project.write("suites/b.suite.toml", &of_session);

    project.run(&["evolve"]).exits(0).prints("2 skills: 2 repaired");
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    assert!(project.read("suites/login.skill.toml").contains("name = \"Log in\""));
    assert!(project.read("suites/note.skill.toml").contains("name = \"Your note\" }, value = '{{text}}'"));
    assert_eq!([project.read("suites/a.suite.toml"), project.read("suites/b.suite.toml")], [of_app, of_session]);
    project.run(&["run"]).exits(0);
}

#[test]
fn the_fingerprint_of_a_passing_run_ranks_an_element_that_has_no_word_in_common() {
    let project = upgraded();
    let page = |buttons: &str| {
        format!("{}<!-- /f -->{buttons}", project.read("suites/pages.html").split("<!-- /f -->").next().unwrap())
    };
    let steps = "{ goto = '/f' }, { click = { role = 'button', name = 'Ship it' } }";
    project.write("suites/a.suite.toml", format!("{APP}{}", case("n", steps, "go")));
    project.write("suites/pages.html", page("<button id=release onclick='save(`go`)'>Ship it</button>"));
    project.run(&["run"]).exits(0);
    project.write(
        "suites/pages.html",
        page("<button>Shipping</button> <button id=release onclick='save(`go`)'>Go live</button>"),
    );
    let first_guess = || {
        let told = project.run(&["evolve", "--dry-run"]).exits(1).stdout;
        serde_json::from_str::<serde_json::Value>(&told).unwrap()["proposals"][0]["patches"][0]["target"]["name"]
            .clone()
    };
    assert_eq!(first_guess(), "Go live");
    std::fs::remove_dir_all(project.path(".teachreplay/fingerprints")).unwrap();
    assert_eq!(first_guess(), "Shipping");
}

#[test]
fn inspect_waits_for_a_page_that_draws_late() {
    let project = upgraded();
    let late = "<!-- /late --><script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<button>Late</button>'), 3500)</script>";
    project.write("suites/pages.html", project.read("suites/pages.html") + late);
    project.write("suites/a.suite.toml", APP);
    project.run(&["inspect", "/late", "--suite", "suites/a.suite.toml"]).exits(0).prints("name = \"Late\"");
}
