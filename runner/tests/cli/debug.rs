//! `teachreplay debug`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::support::browser::RunningBrowser;
use crate::support::{Project, Ran, click, live_site, page};

const BUTTONS: &str = "<button id=a onclick=\"save('A')\">A</button><button id=b onclick=\"save('B')\">B</button>
    <button onclick=\"save('C')\">C</button><span style='cursor: pointer'>More</span>";

/// A case that clicks through `steps` on an app whose log stays, and is to store `A` and `B`.
fn clicking(steps: &str) -> (Project, crate::support::Running) {
    let project = Project::new();
    let (app, url) = live_site(&project);
    project.write("site/p.html", page(BUTTONS));
    write_steps(&project, steps);
    let truth = format!("truth = [{{ file = '{}', equals = \"A\\nB\" }}]", project.path("log.txt").display());
    let teardown = "teardown = [{ request = 'POST /log', body = 'teardown' }]";
    project.write(
        "a.suite.toml",
        format!("skill = 'a.skill.toml'\napp.url = '{url}'\n{truth}\n{teardown}\ncase = [{{ name = 'n' }}]"),
    );
    (project, app)
}

fn write_steps(project: &Project, steps: &str) {
    project.write(
        "a.skill.toml",
        format!("id = 'a'\nsuccess.text = 'Saved'\nstep = [\n{{ goto = '/p.html' }},\n{steps}\n]"),
    );
}

struct Debugging<'a> {
    project: &'a Project,
    child: Child,
}

impl<'a> Debugging<'a> {
    fn start(project: &'a Project, options: &[&str]) -> Self {
        let child = project.command(&[&["debug", "a.suite.toml"], options].concat()).stdin(Stdio::piped()).spawn();
        Self { project, child: child.unwrap() }
    }

    fn types(&mut self, lines: &str) {
        self.child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    }

    /// Reads up to the line with these words, and gives that.
    fn line_with(&mut self, words: &str) -> String {
        let lines = BufReader::with_capacity(1, self.child.stdout.as_mut().unwrap()).lines();
        lines.map(Result::unwrap).find(|line| line.contains(words)).unwrap()
    }

    fn ends_after(mut self, lines: &str) -> Ran {
        self.types(lines);
        self.project.finish(self.child)
    }
}

fn debugged(project: &Project, lines: &str) -> Ran {
    Debugging::start(project, &["--headless"]).ends_after(lines)
}

#[test]
fn it_goes_step_by_step_and_shows_the_page_and_the_truth() {
    let (project, _app) = clicking(&format!("{}, {}", click("A"), click("B")));
    debugged(&project, "\nuntil 3\ninspect\nuntil 2\nuntil 9\ncontine\n").exits(0).stdout_is_pinned();
    assert_eq!(project.read("log.txt"), "A\nteardown\n");
    project.write("log.txt", "");
    debugged(&project, "continue\n\n").exits(0).prints("holds:").prints("ok a::n");
}

#[test]
fn it_stays_at_a_failure_where_a_step_is_tried_and_the_failed_one_skipped() {
    let (project, _app) = clicking(&format!("{}, {}", click("Z"), click("B")));
    debugged(&project, "continue\n{ clik = 1 }\n").exits(1).stdout_is_pinned();
    project.write("log.txt", "");
    debugged(&project, &format!("continue\n{}\nskip\ncontinue\n", click("A")))
        .exits(0)
        .prints("only `teachreplay run`");
    assert_eq!(project.read("log.txt"), "A\nB\nteardown\n");
}

#[test]
fn a_skill_that_is_read_again_goes_on_in_its_round() {
    let each = |last: &str| format!("{{ each = ['A', 'B'], as = 'x', step = [{}, {last}] }}", click("{{x}}"));
    let (project, _app) = clicking(&each("{ run = 'test {{x}} = A' }"));
    let mut debugging = Debugging::start(&project, &["--headless"]);
    debugging.types("continue\n");
    assert!(debugging.line_with("FAIL").contains("step 2.2 in round 2 of 2"));
    project.write("a.skill.toml", "id = ");
    debugging.types("reload\n");
    debugging.line_with("not valid TOML");
    write_steps(&project, &format!("{}, {}", each("{ run = 'true' }"), click("C")));
    debugging.ends_after("reload\ncontinue\n").exits(1).prints("false-success");
    assert_eq!(project.read("log.txt"), "A\nB\nC\nteardown\n");
}

#[test]
fn a_click_in_the_window_prints_a_target_and_does_not_reach_the_page() {
    let (project, _app) = clicking(&click("A"));
    let browser = RunningBrowser::start();
    let mut debugging = Debugging::start(&project, &["--computer", &browser.computer()]);
    debugging.types("\n");
    debugging.line_with("next: step 2");
    let person = browser.driver("/p.html");
    person.until("Boolean(document.querySelector('teachreplay-panel'))");
    person.click("#b");
    assert_eq!(debugging.line_with("role"), r#"{ role = "button", name = "B" }"#);
    debugging.ends_after("continue\n");
    assert_eq!(project.read("log.txt"), "A\nteardown\n");
}

#[test]
fn a_password_that_is_tried_is_not_printed() {
    let (project, _app) = clicking(&click("A"));
    project.write(
        "site/p.html",
        page("<label>Word <input type=password oninput='out.value = value'></label><input id=out>"),
    );
    let ran = debugged(&project, "\n{ fill = { name = 'Word' }, value = 'opensesame' }\ninspect\n")
        .exits(0)
        .prints("[secret]");
    assert!(!ran.stdout.contains("opensesame"), "{}", ran.stdout);
}

#[test]
fn it_opens_one_case() {
    let project = Project::new();
    project.write("a.suite.toml", "skill.step = [{ run = 'true' }]\ncase = [{ name = 'one' }, { name = 'one more' }]");
    project.run(&["debug", "a.suite.toml", "--headless"]).exits(2).stderr_is_pinned();
    project.run(&["debug", "a.suite.toml", "one", "--headless"]).exits(0).warns("debugging a::one:");
}

#[test]
fn nothing_is_done_unasked() {
    let branch = format!("{{ when.text = 'Never', step = [{}] }}", click("B"));
    let unmet = "{ click = { name = 'A' }, then.text = 'Never' }";
    let (project, _app) = clicking(&format!("{branch}, {unmet}, {}", click("C")));
    debugged(&project, "until 2.1\n").exits(0).prints("next: step 3");
    debugged(&project, "continue\ncontinue\n").exits(1).prints("may have reached the app");
    assert_eq!(project.read("log.txt"), "teardown\nA\nteardown\n");
}
