//! A red says what the page said, and its trace what was sent.

use serde_json::{Value, json};

use crate::support::{Project, click, page};

fn failing(body: &str) -> Project {
    Project::on_page(body, &click("Save"), "skill.success.text = 'Order placed'")
}

fn said(project: &Project) -> Value {
    project.run(&["run"]).exits(1).cases()[0]["evidence"]["said"].clone()
}

#[test]
fn alerts_complaints_and_new_text_are_told_and_old_text_is_not() {
    let body = "<style>.off { display: none }</style><h1 style='text-transform: uppercase'>Order</h1>
        <label>Zip <input id=zip aria-describedby=hint></label><p id=hint hidden>Five digits</p>
        <p id=alarm role=alert></p><p id=note class=off>We do <b>not</b> ship there</p><p class=off>Never shown</p>
        <button onclick=\"alarm.append('Not saved'); zip.ariaInvalid = true; hint.hidden = false; note.className = ''\">Save</button>";
    let expected = json!([
        { "kind": "alert", "text": "Not saved" },
        { "kind": "invalid", "text": "Five digits", "field": "Zip" },
        { "kind": "new", "text": "We do not ship there" },
    ]);
    assert_eq!(said(&failing(body)), expected);
}

#[test]
fn a_form_that_comes_back_is_compared_with_the_one_that_was_sent() {
    let form = "<h1>Order</h1><form action=/again.html><button>Save</button></form><p>Terms apply";
    let project = failing(form);
    project.edit("suites/a.suite.toml", "cp p.html pages/", "cp p.html $PROJECT/again.html pages/");
    project.write("again.html", page(&format!("{form}<p>Out of stock")));
    assert_eq!(said(&project), json!([{ "kind": "new", "text": "Out of stock" }]));
}

#[test]
fn a_message_that_has_gone_is_told() {
    let body = "<p id=toast></p><button onclick=\"toast.append('Card declined'); setTimeout(() => toast.replaceChildren(), 100)\">Save</button>";
    assert_eq!(said(&failing(body)), json!([{ "kind": "brief", "text": "Card declined" }]));
}

#[test]
fn an_address_keeps_its_fragment_and_unseen_characters_are_written_out() {
    let project = failing("<button onclick=\"location.hash = '/orders/new'\">Save</button>");
    project.run(&["run"]).exits(1).mentions("/failure/message", "is not on /p.html#/orders/new");

    let project =
        Project::with("case = [{ name = 'n', skill.step = [{ run = \"echo 'a\\u200bb\\u00a0c'; false\" }] }]");
    let ran = project.run(&["run", "--junit", "r.xml", "--markdown", "r.md", "--html", "r.html"]).exits(1);
    for text in [ran.stdout, project.read("r.xml"), project.read("r.md"), project.read("r.html").replace("\\\\", "\\")]
    {
        assert!(text.contains("a\\u200bb\\u00a0c") && !text.contains('\u{200b}'), "{text}");
    }
}

#[test]
fn a_trace_has_the_fields_of_a_body_with_its_tokens_masked() {
    let send = "fetch('/log', { method: 'POST', body: JSON.stringify({ title: 'Tea' + 'pot', csrf_token: 'open' + 'sesame' }) })";
    let project = failing(&format!("<button onclick=\"{send}\">Save</button>"));
    project.run(&["run"]).exits(1);
    let trace = project.read(".teachreplay/runs/latest/a/n/trace.html");
    assert!(
        trace.contains(r#""body":["title = \"Teapot\"","csrf_token = [secret]"]"#) && !trace.contains("opensesame")
    );
}

#[test]
fn the_trace_of_a_skill_on_one_line_grows_in_step_with_it() {
    let size_with = |steps: usize| {
        let steps = "{ run = 'true' }, ".repeat(steps);
        let project = Project::with(&format!("case = [{{ name = 'n', skill.step = [{steps}{{ run = 'false' }}] }}]"));
        project.run(&["run"]).exits(1);
        project.read(".teachreplay/runs/latest/a/n/trace.html").len()
    };
    let [small, middle, large] = [50, 100, 150].map(size_with);
    assert!((large - middle) * 10 < (middle - small) * 11, "{small} {middle} {large}");
}

#[test]
fn nothing_is_told_while_a_secret_is_yet_to_be_read() {
    let body = "<p id=key role=status></p><button onclick=\"key.append('open', 'sesame')\">Save</button>";
    let steps = "{ click = { name = 'Save' }, then.text = 'Copied' }, { read = { role = 'status' }, into = 'api_key' }";
    assert_eq!(said(&Project::on_page(body, steps, "skill.success.text = 'Done'")), Value::Null);
}
