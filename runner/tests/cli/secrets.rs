//! A secret input reaches the app, and nothing else.

use crate::support::{Project, pages_app};

#[test]
fn a_canary_is_in_no_output_however_it_is_encoded() {
    let leak = r#"printf %s {{key}} | python3 -c 'import sys, json, base64, urllib.parse as u; k = sys.stdin.read(); print(k, u.quote(k), u.quote_plus(k), json.dumps(k), base64.b64encode(b"me:" + k.encode()), base64.b64encode(k.encode()))'; cat /proc/[0-9]*/cmdline > $PROJECT/processes; true"#;
    let project = Project::with(&format!(
        "{}[skill]\ninputs.key = {{ secret = true, env = 'KEY' }}\nsuccess.text = 'Never {{{{key}}}}'\n\
         step = [{{ goto = '/note.html?q={{{{key}}}}' }}, {{ fill.role = 'textbox', value = '{{{{key}}}}' }}, {{ click.name = 'Save' }}, {{ run = '''{leak}''' }}]\n\
         [[case]]\nname = 'x'\ntruth = [{{ file = 'log.txt', equals = '{{{{key}}}}' }}]",
        pages_app()
    ));
    let arguments = [
        "run",
        "--trace",
        "--json",
        "out/r.json",
        "--junit",
        "out/r.xml",
        "--html",
        "out/r.html",
        "--markdown",
        "out/r.md",
    ];
    let ran = project.run_with(&[("KEY", "Canary \"é/&+ Bird7")], &arguments).exits(1).says("note=[secret]");
    let everything =
        [ran.stdout, ran.stderr, project.contents("out"), project.contents(".teachreplay"), project.read("processes")]
            .concat();
    for trace in ["Canary", "Bird7", "Q2FuYXJ5"] {
        assert!(!everything.contains(trace), "{trace} got out");
    }
}

#[test]
fn a_screenshot_does_not_depend_on_the_secret_in_a_plain_field() {
    let project = Project::with(&format!(
        "{}[skill]\ninputs.key = {{ secret = true, env = 'KEY' }}\nsuccess.text = 'Never'\n\
         step = [{{ goto = '/note.html' }}, {{ fill.role = 'textbox', value = '{{{{key}}}}' }}, {{ press = 'Tab' }}]\n[[case]]\nname = 'x'",
        pages_app()
    ));
    let picture = |key| {
        project.run_with(&[("KEY", key)], &["run"]).exits(1);
        std::fs::read(project.path(".teachreplay/runs/latest/a/x/screenshot.png")).unwrap()
    };
    assert!(picture("first-one") == picture("OTHER#two"));
    assert!(picture("first-one") != picture("a longer secret"));
}
