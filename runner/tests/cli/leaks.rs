//! Secrets that nobody has declared, and the files that could come to hold one.

use crate::support::browser::RunningBrowser;
use crate::support::{Project, Ran, click, live_site, page};
use crate::teach;

const CANARY: &str = "Plum&Canary-4417";

#[track_caller]
fn expect_no_canary(project: &Project, ran: &Ran, folder: &str) {
    let all = format!("{}{}{}", ran.stdout, ran.stderr, project.contents(folder));
    assert!(!all.contains("Canary"), "{}", all.lines().find(|line| line.contains("Canary")).unwrap());
}

#[test]
fn a_value_is_secret_by_where_it_comes_from_or_by_its_name() {
    let long_key = "k".repeat(5000);
    for (suite, case, used) in [
        ("", "skill.inputs.word.env = 'WORD'", "{{word}}"),
        ("", "vars.db_password = 'CANARY'", "{{db_password}}"),
        ("", "vars.max_password = 'CANARY'", "{{max_password}}"),
        ("app.env.API_KEY = 'CANARY'", "", "$API_KEY"),
        ("app.env.DATABASE = 'postgres://app:CANARY@db/app'", "", "$DATABASE"),
        ("setup = [{ run = 'echo $WORD', into = 'access_token' }]", "", "{{access_token}}"),
        ("setup = [{ run = 'echo $WORD', into = 'session_id' }]", "", "{{session_id}}"),
        ("", "vars.dsn = ''\nmatrix.dsn = ['postgres://app:CANARY@db/app']", "{{dsn}}"),
        ("setup = [{ run = 'echo $WORD', into = 'code', secret = true }]", "", "{{code}}"),
        ("vars = { a.env = 'WORD', b.env = 'LONG' }", "", "{{a}} | sed 's/&/\\&amp;/'"),
    ] {
        let step = format!("skill.step = [{{ run = '''echo {used} ; false''' }}]");
        let project =
            Project::with(&format!("{suite}\n[[case]]\nname = 'n'\n{case}\n{step}").replace("CANARY", CANARY));
        let ran = project.run_with(&[("WORD", CANARY), ("LONG", &long_key)], &["run"]).exits(1).prints("[secret]");
        expect_no_canary(&project, &ran, ".teachreplay");
    }
}

#[test]
fn a_setting_or_a_word_that_only_looks_secret_is_shown() {
    let env = "app.env = { SECRET_KEY = 'test', AUTH_BACKEND = 'database' }\nvars = { secretary = 'Maria Lopez', max_tokens = 409600 }";
    let step = "skill.step = [{ run = 'echo $SECRET_KEY $AUTH_BACKEND {{secretary}} {{max_tokens}}; false' }]";
    Project::with(&format!("{env}\n{step}\ncase = [{{ name = 'n' }}]"))
        .run(&["run"])
        .exits(1)
        .prints("test database Maria Lopez 409600");
}

#[test]
fn a_value_is_secret_by_where_it_goes() {
    let keys = format!("skill.inputs.word.default = '{CANARY}'\nskill.success.url = 'p.html'");
    for field in ["<input type=password aria-label=Parole>", "<input aria-label='Signing key'>"] {
        let name = if field.contains("Parole") { "Parole" } else { "Signing key" };
        let project = Project::on_page(field, &format!("{{ fill.name = '{name}', value = '{{{{word}}}}' }}"), &keys);
        let ran = project.run(&["run", "--trace"]).exits(0);
        expect_no_canary(&project, &ran, ".teachreplay");
    }
}

#[test]
fn a_picture_hides_a_secret_that_is_spread_over_boxes() {
    let body = "<style>* { font-family: monospace }</style><input aria-label=Code hidden><p id=boxes></p>\
                <script>for (const digit of query.code) boxes.append(Object.assign(document.createElement(`b`), { textContent: digit }))</script>";
    let pictures = ["481516", "902734"].map(|code| {
        let keys = "skill.inputs.code.env = 'CODE'\nskill.success.text = 'Never'";
        let project = Project::on_page(body, "{ goto = '/p.html?code={{code}}' }", keys);
        project.run_with(&[("CODE", code)], &["run"]).exits(1);
        std::fs::read(project.path(".teachreplay/runs/latest/a/n/screenshot.png")).unwrap()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn a_pinned_case_leaves_a_rows_secret_in_its_table() {
    let keys = "skill.inputs = { password = {} }\nskill.success.text = 'Saved'\ntable = 'users.csv'";
    let body = "<input type=password aria-label=Password><button onclick='save(1)'>Enter</button>";
    let project = Project::on_page(
        body,
        &format!("{{ fill.name = 'Password', value = '{{{{password}}}}' }}, {}", click("Enter")),
        keys,
    );
    project.write("suites/users.csv", format!("case,password\nann,{CANARY}\nbob,other-word\n"));
    project.run(&["drift", "--kind", "remove", "--step", "3", "--pin"]).exits(0).prints("1 new case");
    let suite = project.read("suites/a.suite.toml");
    assert!(suite.contains("row = \"ann\"") && !suite.contains("Canary"), "{suite}");
    project.run(&["run"]).exits(0).passes(3);
}

#[test]
fn a_generation_holds_no_secret_of_the_suite_and_applying_it_loses_none() {
    let keys = format!(
        "skill.success.text = 'Saved'\ntruth = [{{ file = 'log.txt', lines = 1 }}]\n[browser]\nbasic_auth = 'qa:{CANARY}'"
    );
    let project = Project::on_page("<button onclick='save(1)'>Send it</button>", &click("Send"), &keys);
    let original = project.read("suites/a.suite.toml");
    let ran = project.run(&["evolve"]).exits(0);
    expect_no_canary(&project, &ran, ".teachreplay");
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    let repaired = project.read("suites/a.suite.toml");
    assert!(repaired.contains(CANARY) && repaired.contains("Send it"), "{repaired}");
    project.run(&["evolve", "--rollback"]).exits(0);
    assert_eq!(project.read("suites/a.suite.toml"), original);
}

#[test]
fn teaching_keeps_neither_secrets_nor_text_that_it_has_no_use_for() {
    let (project, browser) = (Project::new(), RunningBrowser::start());
    let (_app, url) = live_site(&project);
    let people: String = (1..9).map(|number| format!("<p>Patient Canary{number}")).collect();
    let form = "<input id=word type=password aria-label=Parole><button id=show onclick='word.type = `text`'>Show</button>\
                <input id=link aria-label=Database><button id=go onclick='save(1).then(() => \
                document.body.append(`Your access token: Canary7f3k9Qz2`))'>Go</button>";
    project.write("site/p.html", page(&format!("{form}{people}")));
    project.write("site/reset/Canary5d8e1Xq0w4Zr7/index.html", page("<h1>Choose a word</h1>"));
    let child = teach::begin(&project, &[], &["--url", &format!("{url}/p.html"), "--computer", &browser.computer()]);
    let driver = browser.driver("/p.html");
    driver.click("#show").click("#word").types("Canary-one").click("#link").types("mysql://a:Canary-two@db/x");
    driver.click("#go").sees("access token");
    driver.tab.navigate_to(&format!("{url}/reset/Canary5d8e1Xq0w4Zr7/index.html")).unwrap();
    driver.sees("Choose a word");
    let ran = teach::end(&project, child, "");
    assert!(project.read("taught/x.skill.toml").contains("/reset/{{token"));
    expect_no_canary(&project, &ran, "taught");
}

#[test]
fn a_paste_brings_only_what_its_own_case_has_copied() {
    let browser = RunningBrowser::start();
    let body = "<button onclick='navigator.clipboard.writeText(query.word)'>Copy</button><button onclick='save(1)'>Other</button>\
                <input id=into aria-label=Into><button onclick='save(`got ${into.value}`)'>Send</button>";
    let steps = format!(
        "{{ goto = '/p.html?word={{{{word}}}}' }}, {{ click.name = '{{{{button}}}}', effect = 'none' }}, \
         {{ press = 'Control+v', on.name = 'Into', effect = 'none' }}, {}",
        click("Send")
    );
    let keys = "skill.success.text = 'Saved'\nvars = { word = '', button = '', got = '' }\ntable = 'rows.csv'\n\
                truth = [{ command = 'tail -1 log.txt; true', equals = 'got {{got}}' }]";
    let project = Project::on_page(body, &steps, keys);
    let rows: String = (0..4).map(|number| format!("w{number},Copy,w{number}\nx,Other,\n")).collect();
    project.write("suites/rows.csv", format!("word,button,got\n{rows}"));
    project.run(&["run", "--jobs", "2", "--computer", &browser.computer()]).exits(0);
}

#[test]
fn basic_auth_goes_to_no_host_that_the_app_redirects_to() {
    let keys = "skill.success.text = 'Private area'\n[browser]\nbasic_auth = 'qa:pw'";
    let body = "<button onclick='location = `/?redirect=${query.away ? otherOrigin : ``}/private`'>Go</button>";
    for browser in ["chromium", "firefox"] {
        for (query, status) in [("", 0), ("away=1", 1)] {
            let project = Project::on_page(body, &format!("{{ goto = '/p.html?{query}' }}, {}", click("Go")), keys);
            project.run(&["run", "--browser", browser]).exits(status);
        }
    }
}
