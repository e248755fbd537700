//! The wire in both browsers: `sends`, and holding, answering and altering requests.

use std::sync::Arc;

use teachreplay::engine::Values;
use teachreplay::engine::computer::{BrowserSettings, Handling, PageRequest, RequestHandler, Response};
use teachreplay::engine::model::Skill;
use teachreplay::engine::replay::{NoHooks, Replayer};
use teachreplay::engine::source::Source;
use teachreplay_real_computer::{Address, BrowserName, Options};

use crate::support::{Project, click, live_site, page, repository};

#[test]
fn sends_is_judged_alike_in_firefox() {
    Project::new().run(&["run", &repository("suites/pages/sends.suite.toml"), "--browser", "firefox"]).exits(0);
}

#[test]
fn a_step_that_sends_something_else_shows_what_it_sent() {
    let body = r#"<button onclick="save(JSON.stringify({ name: 'Anna', csrf_token: 'opensesame' }))">Save</button>"#;
    let step = "{ click = { role = 'button', name = 'Save' }, sends = ['Ann'] }";
    let ran = Project::on_page(body, step, "skill.success.text = 'Saved'").run(&["run"]).exits(1);
    insta::assert_snapshot!(ran.cases()[0]["failure"]["message"].as_str().unwrap());
}

#[test]
fn a_sends_that_cannot_be_judged_is_refused() {
    for step in [
        "{ run = 'true', sends = ['a'] }",
        "{ go = 'reload', sends = [] }",
        "{ go = 'reload', sends.request = 'POST log' }",
    ] {
        Project::on_page("", step, "skill.success.text = 'Saved'").run(&["check"]).exits(2).stderr_is_pinned();
    }
}

/// Does to each write what its body says.
struct Obliging;

impl RequestHandler for Obliging {
    fn handle(&self, request: &PageRequest) -> Handling {
        match request.body.as_str() {
            "hold" => Handling::Hold,
            "alter" => Handling::Alter { url: None, body: Some("a longer, altered body".into()) },
            "answer" => Handling::Answer(Response { status: 201, headers: Vec::new(), body: Arc::from(*b"stand-in") }),
            _ => Handling::Send,
        }
    }
}

#[test]
fn requests_are_held_answered_and_altered_in_both_browsers() {
    let script = "<p id=out></p><button onclick='go()'>Go</button><script>async function go() {
        const told = [];
        for (const body of ['hold', 'answer', 'alter', 'plain']) {
          told.push(await fetch('/log', { method: 'POST', body }).then(async (it) => `${it.status} ${await it.text()}`, () => 'failed'));
        }
        $('out').textContent = told.join(', ');
      }</script>";
    let success = "success.text = 'failed, 201 stand-in, 200 Saved, 200 Saved'";
    let text = format!("id = 'x'\nstep = [{{ goto = '/p.html' }}, {}]\n{success}", click("Go"));
    let skill = Skill::parse(&Source::new("x", &text)).unwrap();
    for browser in [BrowserName::Chromium, BrowserName::Firefox] {
        let project = Project::new();
        let (_app, url) = live_site(&project);
        project.write("site/p.html", page(script));
        let mut computer = teachreplay_real_computer::open(&Address::Local, browser, &Options::default()).unwrap();
        computer.page.reset(&BrowserSettings::default(), None).unwrap();
        computer.page.wire().unwrap().handle_with(Some(Arc::new(Obliging)));
        let values = Values::new();
        let ending = Replayer::new(&skill, &values, Some(&url)).replay(&mut computer, &mut NoHooks).outcome.ending;
        assert_eq!(ending, Ok(()), "{browser}");
        assert_eq!(project.read("log.txt"), "a longer, altered body\nplain\n", "{browser}");
    }
}
