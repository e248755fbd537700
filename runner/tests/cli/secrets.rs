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
    let ran = project.run_with(&[("KEY", "Canary \"é/&+ Bird7")], &arguments).exits(1).prints("note=[secret]");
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

#[test]
fn a_case_shows_no_secret_of_another_and_no_part_of_a_long_one() {
    let project = Project::with(
        "skill = { inputs.key.secret = true, step = [{ run = 'echo {{key}} | tee -a $PROJECT/log; echo {{key}} | base64' }] }\n\
         truth = [{ command = 'cat $PROJECT/log', equals = '{{key}}!' }]\ncase = [{ name = 'x', table = 't.csv' }]",
    );
    let long: String =
        (0..90).map(|line| format!("Canary{line:02} and the rest of its line, which is long\n")).collect();
    project.write("suites/t.csv", format!("key\nCanary-one\nCanary-two\n\"{long}\"\n"));
    for arguments in [&["run", "-j1"][..], &["run", "--exact", "a::x::2"]] {
        let ran = project.run(arguments).exits(1).prints("[secret]");
        let everything = ran.stdout + &project.contents(".teachreplay");
        assert_eq!(everything.lines().find(|line| line.contains("Canary") || line.contains("Q2FuYXJ5")), None);
    }
}

#[test]
fn an_error_in_a_file_does_not_quote_its_secrets() {
    let skill = "skill = { inputs.key.secret = true, step = [{ run = 'true' }] }\n[[case]]\nname = 'x'\n";
    for suite in [
        format!("{skill}inputs = {{ key = \"Ca\\\"Canary\", usr = 'bob' }}"),
        format!("{skill}matrix = {{ key = ['a]', 'Canary'], usr = [1] }}"),
        format!("{skill}inputs = {{ kye = 'Canary' }}"),
        format!("{skill}table = 't.csv'"),
        "skill.step = [{ run = 'true' }]\nskill.inputs.key = { secret = true, default = 'Canary', descripton = 'x' }"
            .into(),
        "browser.basic_auth = { user = 'bob', password = 'Canary' } x".into(),
    ] {
        let project = Project::with(&suite);
        project.write("suites/t.csv", "Canary,bob\n");
        let ran = project.run(&["check"]).exits(2);
        assert!(!ran.stderr.contains("Canary"), "{}", ran.stderr);
    }
}

#[test]
fn drift_shows_no_part_of_a_secret_in_a_name() {
    let project = Project::with(&format!(
        "{}[skill]\ninputs.key = {{ secret = true, env = 'KEY' }}\nsuccess.text = 'Saved'\n\
         step = [{{ goto = '/named.html?name={{{{key}}}}' }}, {{ click = {{ role = 'button', name = '{{{{key}}}}' }} }}]\n[[case]]\nname = 'x'",
        pages_app()
    ));
    let ran = project.run_with(&[("KEY", "Canary-0123456789-0123456789")], &["drift", "--kind", "remove"]).exits(0);
    assert!(!(ran.stdout + &project.contents(".teachreplay")).contains("Canary"));
}

#[test]
fn a_hint_shows_no_secret() {
    let project = Project::with(
        "vars = { db = '', api_key = '' }\ncase = [{ name = 'x' }]\n\
         skill = { inputs.word.secret = true, step = [{ run = 'false' }] }",
    );
    let sets = ["--set", "word=it's Canary", "--set", "api_key=Canary", "--set", "db=mysql://root:Canary@db/x"];
    let places = ["--url", "http://qa:Canary@127.0.0.1:9/?token=Canary", "--computer", "cdp:ws://127.0.0.1:9?t=Canary"];
    let ran = project.run(&[&["run"][..], &sets, &places].concat());
    let hint = ran.stdout.lines().find(|line| line.contains("rerun:")).unwrap();
    assert!(!hint.contains("Canary") && hint.contains("--set word='[secret]'"), "{hint}");
    assert!(hint.contains("qa:[secret]@127.0.0.1:9") && hint.contains("cdp:ws://127.0.0.1:9?[secret]"), "{hint}");
}
