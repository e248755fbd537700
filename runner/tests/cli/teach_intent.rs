//! What `teach` makes of widgets and gestures, its panel, and the ways to begin and to verify.

use serde_json::json;

use crate::support::browser::{Driver, RunningBrowser};
use crate::support::{Project, pages_app, wait_until};
use crate::teach::{begin, end, end_with};

const PAGE: &str = "/lesson-intent.html";

fn arguments<'a>(computer: &'a str, url: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["--suite", "suites/a.suite.toml", "--url", url, "--computer", computer], more].concat()
}

fn use_panel(driver: &Driver, button: &str) {
    driver.click_in_panel("toggle");
    driver.click_in_panel(button);
}

#[test]
fn widgets_and_gestures_become_what_was_meant_and_are_verified() {
    let (project, browser) = (Project::with(&pages_app()), RunningBrowser::start());
    let computer = browser.computer();
    let child = begin(&project, &[], &arguments(&computer, PAGE, &["--watch", ".", "--verify"]));
    let driver = browser.driver(PAGE);
    driver.click("#guest").types("Kim").click("#room").click("#garden");
    driver.click("#nights").press("ArrowRight").press("ArrowRight").click("#code input").types("482");
    driver.click_with("#breakfast", json!({ "modifiers": 8 })).click_with("#plan", json!({ "button": "right" }));
    driver.click("#quiet").click("#again");
    use_panel(&driver, "remember");
    driver.click("#reference");
    let reference = driver.until("document.getElementById('reference').textContent");
    driver.click("#again").types(reference.as_str().unwrap()).click("#book").sees("Saved");
    driver.click("#quiet");
    wait_until("the last click is recorded", || {
        project.read("taught/x.trajectory.json").matches("Late arrival").count() == 2
    });
    use_panel(&driver, "undo");
    wait_until("it is taken back", || project.read("taught/x.trajectory.json").matches("Late arrival").count() == 1);
    end(&project, child, "").prints("verified");
    insta::assert_snapshot!(project.read("taught/x.skill.toml"));

    let stored = "Jo|Attic|5|907|Parking true|plan 2|quiet|true|1";
    let case = "inputs = { guest = 'Jo', room = 'Attic', nights = 5, door_code = '907', extra = 'Parking' }";
    let truth = format!("truth = [{{ file = 'log.txt', equals = '{stored}' }}]");
    project.write("taught/x.suite.toml", format!("{}{case}\n{truth}\n", project.read("taught/x.suite.toml")));
    project.run(&["run", "taught"]).exits(0);
}

#[test]
fn what_cannot_be_replayed_is_left_to_do_and_can_be_taught_again() {
    let (project, browser) = (Project::with(&pages_app()), RunningBrowser::start());
    let computer = browser.computer();
    let fickle = format!("{PAGE}?fickle");
    let child = begin(&project, &[], &arguments(&computer, &fickle, &[]));
    let driver = browser.driver(PAGE);
    driver.click("#guest").types("Kim").draw("#plan");
    driver.click("#again").types("lost");
    end_with(&project, child, "").exits(1).warns("step 3: drew a curve on img \"Plan\"");
    project.run(&["check", "taught"]).exits(2).stderr_is_pinned();

    project.edit("taught/x.skill.toml", "id = \"guest\"", "id = \"guest\" # mine");
    let child = begin(&project, &[], &arguments(&computer, "/", &["--from", "3", "--verify"]));
    browser.driver(PAGE).click("#book").sees("Saved");
    let ran = end_with(&project, child, "").exits(1);
    ran.prints("step 3 (click button \"Book\"): POST /log had \"Kim|None|1||false|");
    let skill = project.read("taught/x.skill.toml");
    assert!(skill.contains("# mine") && !skill.contains("todo") && !skill.contains("lost"), "{skill}");

    project.write("first.skill.toml", skill.replace("id = \"x\"", "id = \"first\""));
    let child = begin(&project, &[], &arguments(&computer, "/", &["--after", "first.skill.toml"]));
    let driver = browser.driver(PAGE);
    driver.tab.reload(false, None).unwrap();
    driver.until("document.getElementById('guest').value === ''");
    driver.click("#book").sees("Saved");
    end(&project, child, "");
    let skill = project.read("taught/x.skill.toml");
    assert!(skill.contains("use = \"../first.skill.toml\"\n\n[[step]]\ngo = \"reload\"\n"), "{skill}");
}
