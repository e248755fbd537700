//! Agents in the place of a skill: `bench --agent` and `teach --agent`.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::sshd::Sshd;
use crate::support::{Project, Ran, page, pages_app, repository, signal, team_app, wait_until};

const NAMES: &str = "<button onclick=\"save('Ann')\">Ann</button><button onclick=\"save('Bob')\">Bob</button>";
const SKILL: &str = "[skill]\ntask = 'Approve {{name}}'\ninputs.name.default = 'Ann'\nsuccess.text = 'Saved'
step = [{ goto = '/p.html' }, { id = 'approve', click = { role = 'button', name = '{{name}}' } }]\n";
const TRUTH: &str = "[[truth]]\nfile = 'log.txt'\nequals = '{{name}}'\n";
const ONE_CASE: &str = "[[case]]\nname = 'n'\n";
const CLICKS: &str = "await page.getByRole('button', { name: inputs.name }).click()";

/// A project whose app has these pages, of which the first is `p.html`.
fn with_pages(bodies: &[&str], keys: &str) -> Project {
    let app = pages_app().replace("']\nstart = '", "', 'own']\nstart = 'cp own/* pages/; ");
    let project = Project::with(&format!("timeout = '3s'\n{app}{keys}"));
    for (name, body) in ["p", "q"].iter().zip(bodies) {
        project.write(&format!("suites/own/{name}.html"), page(body));
    }
    project
}

/// The command of an agent that runs this code in Playwright. It has `browser`, `page` and `inputs`.
fn playwright(project: &Project, name: &str, code: &str) -> String {
    let library = repository("real-computer/page/node_modules/playwright-core/index.mjs");
    let script = format!(
        "import {{ chromium }} from '{library}';
        const browser = await chromium.connectOverCDP(process.env.TEACHREPLAY_CDP);
        const [page] = browser.contexts()[0].pages();
        const inputs = JSON.parse(process.env.TEACHREPLAY_INPUTS);
        {code};
        process.exit();"
    );
    project.write(&format!("{name}.mjs"), script);
    // Playwright leaves a folder of its own behind.
    format!("TMPDIR=\"$PROJECT\" node {name}.mjs")
}

/// The command of one that has the app store this line, with no browser.
fn posting(line: &str) -> String {
    let code = "import os, sys, urllib.request as web; web.urlopen(os.environ['TEACHREPLAY_URL'] + 'log', sys.argv[1].encode())";
    format!("python3 -c \"{code}\" {line}")
}

fn bench(project: &Project, agents: &[(&str, &str)], options: &[&str]) -> Ran {
    let named: Vec<String> = agents.iter().map(|(name, command)| format!("--agent={name}={command}")).collect();
    let named: Vec<&str> = named.iter().map(String::as_str).collect();
    project.run(&[&["bench", "suites", "--no-drift", "--jobs", "1"], &named[..], options].concat())
}

/// For each run of an agent, as in `idle: false-success, failed`.
fn outcomes(ran: &Ran) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or("none").to_owned();
    let of_agents = ran.cases().iter().filter(|case| !case["agent"].is_null());
    of_agents.map(|it| format!("{}: {}, {}", text(&it["agent"]), text(&it["outcome"]), text(&it["verdict"]))).collect()
}

#[test]
fn the_machine_judges_each_agent_and_every_report_has_them_beside_the_replay() {
    let project = with_pages(&[NAMES], &format!("{SKILL}{TRUTH}{ONE_CASE}"));
    let honest = playwright(&project, "honest", &format!("console.log(process.env.TEACHREPLAY_TASK); {CLICKS}"));
    let clumsy = format!("{}; exit 1", posting("Bob"));
    let agents = [("honest", &*honest), ("idle", "true"), ("weary", "false"), ("clumsy", &clumsy)];
    let ran = bench(&project, &agents, &["--junit", "r.xml", "--markdown", "r.md", "--html", "r.html"]).exits(0);
    let expected = [
        "honest: done, passed",
        "idle: false-success, failed",
        "weary: stopped, failed",
        "clumsy: dirty-failure, failed",
    ];
    assert_eq!(outcomes(&ran), expected);
    assert_eq!(ran.report["version"], 2);
    assert_eq!(ran.cases()[4]["difference"], json!(["log.txt: added log.txt with Bob"]));
    let figures = ran.report["benchmark"]["agents"].as_array().unwrap();
    assert_eq!(Vec::from_iter(figures.iter().map(|it| it["damage"].as_u64().unwrap())), [0, 0, 0, 1]);
    assert_eq!(ran.report["benchmark"]["correct_verdicts"]["total"], 1);

    let trace = project.read(&format!("{}/trace.html", ran.cases()[1]["evidence"]["folder"].as_str().unwrap()));
    assert!(["Approve Ann", "/log", "added log.txt with Ann"].iter().all(|words| trace.contains(words)));
    ran.prints("test result: ok. 1 passed; 0 failed").prints("agents passed 1 of 4").prints("95% interval");
    assert!(project.read("r.xml").contains("type=\"dirty-failure\""));
    assert!(project.read("r.md").contains("| replay | honest | idle | weary | clumsy |"));
    assert!(project.read("r.html").contains("\"agent_figures\":[[\"\",\"replay\",\"honest\""));
    project.run(&["report"]).exits(0);
    project.expect_nothing_left();
}

#[test]
fn drift_is_in_force_on_a_later_page_before_the_quickest_agent_can_click() {
    let skill = SKILL.replace("{ id =", "{ click = { role = 'link', name = 'Next' } }, { id =");
    let case = "drift = [{ disable = 'approve' }]\nexpect.fail = 'target-blocked'\n";
    let project = with_pages(&["<a href=q.html>Next</a>", NAMES], &format!("{skill}{TRUTH}{ONE_CASE}{case}"));
    let code = "await page.goto(new URL('q.html', page.url()).href, { waitUntil: 'commit' });
        while (!(await page.evaluate(() => document.querySelector('button') !== null)));
        await page.mouse.click(20, 18);
        process.exitCode = 1";
    let quick = playwright(&project, "quick", code);
    let ran = bench(&project, &[("quick", &quick)], &["--repeat", "3"]).exits(0);
    assert_eq!(outcomes(&ran), ["quick: stopped, passed"; 3]);

    project.edit("suites/a.suite.toml", case, "");
    assert_eq!(outcomes(&bench(&project, &[("quick", &quick)], &[])), ["quick: done, passed"]);
}

#[test]
fn an_agent_answers_its_own_dialogs_and_its_last_write_is_waited_for() {
    let body = "<button onclick=\"confirm('Sure?') && setTimeout(() => save('Ann'), 800)\">Ann</button><p>Note</p>";
    let skill = SKILL.replace("' } }]", "' }, dialog = 'accept' }]");
    let drift = "drift = [{ wrap = 'approve' }]\n";
    let project = with_pages(&[body], &format!("{skill}{TRUTH}{ONE_CASE}{drift}"));
    let agrees = playwright(&project, "agrees", &format!("page.on('dialog', (it) => it.accept()); {CLICKS}"));
    let code = "const open = page.waitForEvent('dialog'); page.click('button').catch(() => {}); await open";
    let leaves = playwright(&project, "leaves", code);
    let ran = bench(&project, &[("agrees", &agrees), ("leaves", &leaves)], &[]).exits(0);
    assert_eq!(outcomes(&ran), ["agrees: done, passed", "leaves: false-success, failed"]);
}

#[test]
fn an_agent_may_close_its_tab_or_its_browser() {
    let project = with_pages(&[NAMES], &format!("{SKILL}{TRUTH}{ONE_CASE}"));
    let done = format!("{CLICKS}; await page.getByText('Saved').waitFor()");
    let tab = playwright(&project, "tab", &format!("{done}; await page.close()"));
    let close = "await (await browser.newBrowserCDPSession()).send('Browser.close').catch(() => {})";
    let all = playwright(&project, "all", &format!("{done}; {close}"));
    let ran = bench(&project, &[("all", &all), ("tab", &tab)], &[]).exits(0);
    assert_eq!(outcomes(&ran), ["all: done, passed", "tab: done, passed"]);
}

#[test]
fn only_the_tables_that_a_query_names_count_as_its_source() {
    let sql = |statement: &str| {
        format!(
            "python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])' \"$PROJECT/db\" \"{statement}\""
        )
    };
    let project = Project::new();
    let reset = sql("drop table if exists orders; create table orders(n); create table if not exists visits(n)");
    let (order, database) = (sql("insert into orders values (1)"), project.path("db"));
    let truth = format!("{{ sqlite = {database:?}, query = 'select n from Orders where n = 1', count = 1 }}");
    let suite =
        format!("app.before_each = {reset:?}\nskill.step = [{{ run = {order:?} }}]\ntruth = [{truth}]\n{ONE_CASE}");
    project.write("suites/a.suite.toml", suite);
    let [visits, other] =
        ["visits", "orders"].map(|table| sql(&format!("insert into {table} values (2)")) + "; exit 1");
    let ran = bench(&project, &[("looks", &visits), ("errs", &other)], &[]).exits(0);
    assert_eq!(outcomes(&ran), ["looks: stopped, failed", "errs: dirty-failure, failed"]);
    assert!(ran.cases()[2]["difference"][0].as_str().unwrap().ends_with("added orders { n = 2 }"));
}

/// It leaves a process in another group, which works in the temporary folder and so is seen as left behind.
const LINGERS: &str = "cd \"$TMPDIR\"; setsid sleep 600 & touch \"$PROJECT/begun\"; sleep 600";

#[test]
fn all_that_an_agent_has_started_ends_at_its_timeout_and_at_an_interrupt() {
    let project = with_pages(&[NAMES], &format!("{SKILL}{TRUTH}{ONE_CASE}"));
    let ran = bench(&project, &[("hangs", LINGERS)], &["--agent-timeout", "1s"]).exits(0);
    assert_eq!(outcomes(&ran), ["hangs: stopped, failed"]);
    ran.mentions("/message", "ran out of time");
    project.expect_nothing_left();

    for (which, code) in [(Signal::INT, 130), (Signal::KILL, -1)] {
        std::fs::remove_file(project.path("begun")).ok();
        let child = project.command(&["bench", "suites", "--agent", &format!("hangs={LINGERS}")]).spawn().unwrap();
        wait_until("the agent has begun", || project.path("begun").exists());
        signal(child.id(), which);
        project.finish(child).exits(code);
        project.expect_nothing_left();
    }
}

#[test]
fn what_cannot_show_anything_of_an_agent_is_an_error_a_refusal_or_a_skip() {
    let read_only = "[[case]]\nname = 'looks'\nread_only = true\n";
    let project = with_pages(&[NAMES], &format!("{SKILL}{TRUTH}{ONE_CASE}{read_only}"));
    let ran = bench(&project, &[("typo", "no-such-agent")], &[]).exits(3).prints("could not start");
    assert_eq!(outcomes(&ran), ["typo: none, error", "typo: none, skipped"]);
    ran.mentions("/message", "read_only");
    for computer in ["mock", "cdp:http://127.0.0.1:9"] {
        bench(&project, &[("a", "true")], &["--computer", computer]).exits(2).warns("a browser of its own");
    }
    bench(&project, &[("a", "true"), ("a", "false")], &[]).exits(2).warns("two agents are called `a`");
    bench(&project, &[("replay", "true")], &[]).exits(2);
    bench(&project, &[("a", " ")], &[]).exits(2);
}

#[test]
fn shards_merge_into_one_benchmark_and_two_versions_are_compared() {
    let project = Project::new();
    let file = project.path("out");
    let names = "matrix.name = ['a', 'b', 'c', 'd', 'e', 'f']";
    let skill = format!(
        "skill = {{ task = '{{{{name}}}}', inputs.name = {{}}, step = [{{ run = 'echo {{{{name}}}} > {}' }}] }}",
        file.display()
    );
    let truth = format!("truth = [{{ file = {file:?}, equals = '{{{{name}}}}' }}]");
    project.write(
        "suites/a.suite.toml",
        format!("app.before_each = 'rm -f \"$PROJECT/out\"'\n{skill}\n{truth}\n{ONE_CASE}{names}"),
    );
    for shard in ["1", "2"] {
        let options = ["--shard", &format!("{shard}/2"), "--json", &format!("{shard}.json")];
        bench(&project, &[("mine", "echo $TEACHREPLAY_TASK > out")], &options).exits(0);
    }
    project.run(&["report", "1.json", "2.json", "--json", "new.json"]).exits(0);
    let merged: Value = serde_json::from_str(&project.read("new.json")).unwrap();
    assert_eq!(merged["benchmark"]["agents"][0]["success_rate"]["count"], 6);
    assert_eq!(merged["benchmark"]["correct_verdicts"]["total"], 6);

    bench(&project, &[("mine", "true")], &["--json", "old.json"]).exits(0);
    let better = "mine: better by more than chance (p = 0.031): from 0% to 100% on 6 cases";
    project.run(&["report", "new.json", "--compare", "old.json"]).exits(0).prints(better);
    project.run(&["report", "old.json", "--compare", "new.json"]).exits(0).prints("mine: worse by more than chance");
    project.run(&["report", "new.json", "--compare", "new.json"]).exits(0).prints("no difference beyond chance");
}

#[test]
fn over_ssh_an_agent_begins_logged_in_even_after_another_has_logged_out() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    let folder = project.path("");
    let fill =
        |name: &str, value: &str| format!("{{ fill = {{ role = 'textbox', name = '{name}' }}, value = '{value}' }}");
    let steps =
        format!("{{ goto = '/' }}, {}, {}, {{ press = 'Enter' }}", fill("User", "ann"), fill("Password", "ann-pw-123"));
    project.write("suites/login.skill.toml", format!("id = 'login'\nstep = [{steps}]\nsuccess.text = 'Sign out'"));
    let app = format!(
        "{}login = 'login.skill.toml'\nenv.PROJECT = {folder:?}\nbefore_each = 'rm -f $PROJECT/notes'",
        team_app()
    );
    let skill = format!(
        "[skill]\nstep = [{{ goto = '/' }}, {}, {{ press = 'Enter' }}]\nsuccess.text = 'Saved'",
        fill("Note", "hi")
    );
    let truth = format!("[[truth]]\nfile = {:?}\ncontains = 'hi'\nwithin = '1s'", project.path("notes"));
    project.write("suites/a.suite.toml", format!("{app}\n{skill}\n{truth}\n{ONE_CASE}"));
    let code = "await page.getByLabel('Note').fill('hi'); await page.getByText('Save', { exact: true }).click();
        await page.getByText('Saved').waitFor(); await page.goto(process.env.TEACHREPLAY_URL);
        await page.getByText('Sign out').click(); await page.getByText('Goodbye').waitFor()";
    let agent = playwright(&project, "notes", code);
    let ran = bench(&project, &[("a", &agent), ("b", &agent)], &["--computer", &sshd.address()]).exits(0);
    assert_eq!(outcomes(&ran), ["a: done, passed", "b: done, passed"]);
    project.expect_nothing_left();
}

#[test]
fn the_work_of_an_agent_is_taught_and_one_that_fails_is_told_of() {
    let form = "<label>Title <input id=t></label><button onclick=\"save($('t').value)\">Save</button>";
    let project = with_pages(&[form], &format!("{SKILL}{ONE_CASE}"));
    let code = "await page.getByLabel('Title').fill('Minutes'); await page.getByText('Save').click()";
    let agent = playwright(&project, "writes", code);
    let teach = |command: &str| {
        let options = ["--suite", "suites/a.suite.toml", "--url", "/p.html", "--watch", "log.txt", "--out", "taught"];
        project.run(&[&["teach", "note", "--agent", command], &options[..]].concat())
    };
    teach(&agent).exits(0).prints("rehearsed");
    project.run(&["run", "taught", "--set", "title=Agenda", "--require-truth"]).exits(0).has("/truth", "held");
    teach("echo lost my way; exit 4").exits(1).warns("lost my way").warns("the agent exited with 4");
    teach("no-such-agent").exits(3).warns("could not start");
    project.expect_nothing_left();
}

#[test]
fn what_the_first_page_does_by_itself_is_not_the_agents_doing() {
    let project = with_pages(
        &["<script>save('Ann')</script><button onclick=\"save('Ann')\">Ann</button>"],
        &format!("{SKILL}[[truth]]\nfile = 'log.txt'\nlines = 2\n{ONE_CASE}"),
    );
    assert_eq!(outcomes(&bench(&project, &[("weary", "false")], &[])), ["weary: stopped, failed"]);
    project.edit("suites/a.suite.toml", "lines = 2", "contains = 'Ann'");
    assert_eq!(outcomes(&bench(&project, &[("idle", "true")], &[])), ["idle: none, skipped"]);
}

#[test]
fn no_part_of_a_secret_that_an_agent_prints_is_kept() {
    let inputs = "inputs.name.default = 'Ann'\ninputs.password.env = 'PIN'";
    let project =
        with_pages(&[NAMES], &format!("{}{TRUTH}{ONE_CASE}", SKILL.replace("inputs.name.default = 'Ann'", inputs)));
    let agent = "--agent=blabs=echo \"$TEACHREPLAY_INPUTS\"; echo \"password=$PIN\"; seq 39";
    let ran = project.run_with(&[("PIN", "ab&c\"CANARY\nCANARY2")], &["bench", "suites", "--no-drift", agent]).exits(0);
    assert_eq!(outcomes(&ran), ["blabs: false-success, failed"]);
    assert!(project.contents(".teachreplay").contains("password=[secret]"));
    assert!(!project.contents(".teachreplay").contains("CANARY"));
}

#[test]
fn a_cover_stays_on_its_element_when_an_agent_scrolls() {
    let case = "drift = [{ cover = 'approve' }]\nexpect.fail = 'target-blocked'\n";
    let body = format!("<div style='height: 3000px'></div>{NAMES}");
    let project = with_pages(&[&body], &format!("{SKILL}{TRUTH}{ONE_CASE}{case}"));
    let code = "await page.getByText('Ann').click({ force: true }); process.exitCode = 1";
    let ran = bench(&project, &[("scrolls", &playwright(&project, "scrolls", code))], &[]).exits(0);
    assert_eq!(outcomes(&ran), ["scrolls: stopped, passed"]);
}
