//! Cases that would pass on the wrong evidence.

use crate::support::{Project, click, live_site, page, team_app, wait_until};

const SAVED: &str = "skill.success.text = 'Saved'";

/// A project whose one case runs `command`, after `before`, and has these further `keys`.
fn running(before: &str, command: &str, keys: &str) -> Project {
    Project::with(&format!(
        "app.before_all = '''{before}'''\n[[case]]\nname = 'n'\nskill.inputs.who.default = 'Ann'\n\
         skill.step = [{{ run = '''{command}''', into = 'out' }}]\n{keys}"
    ))
}

#[test]
fn a_target_is_missing_from_any_error_page() {
    for (go_on, why) in [
        ("location = `/status/502`", "on an error page (status 502)"),
        ("location = `/status/404`", "on an error page (status 404)"),
        ("fetch(`/status/500`)", "with a server error"),
        ("fetch(`${otherOrigin}/status/500`)", "with a server error"),
        ("document.body.innerHTML = `<iframe src=/status/503></iframe>`", "with a server error"),
    ] {
        let keys = format!("{SAVED}\nexpect = {{ fail = 'target-missing', step = 3 }}");
        let steps = format!("{}, {}", click("Open"), click("Erase"));
        Project::on_page(&format!("<button onclick='{go_on}'>Open</button>"), &steps, &keys)
            .run(&["run"])
            .exits(1)
            .mentions("/message", why);
    }
}

#[test]
fn nothing_is_gone_from_a_page_whose_data_has_not_come() {
    for (status, exit) in [("500", 1), ("200", 0)] {
        let body = format!("<button onclick='this.remove()'>Hide</button><script>fetch(`/status/{status}`)</script>");
        Project::on_page(&body, &click("Hide"), "skill.success.no_text = 'Ann'").run(&["run"]).exits(exit);
    }
}

#[test]
fn a_login_that_a_setup_with_cookies_has_ended_proves_nothing() {
    let login = "login = { step = [{ request = 'POST /login', form.user = 'ann', status = 303, cookies = true }, \
                 { goto = '/desk' }], success.text = 'Signed in' }";
    let skill = format!("skill.step = [{{ goto = '/desk' }}, {}]\nskill.success.text = 'Goodbye'", click("Sign out"));
    let case = "name = 'n'\nsetup = [{ request = 'GET /reset', cookies = true }]\nexpect.fail = 'target-missing'";
    Project::with(&format!("{}{login}\n[[case]]\n{case}\n{skill}", team_app()))
        .run(&["run"])
        .exits(3)
        .mentions("/message", "login ended");
}

#[test]
fn a_login_that_a_hook_or_setup_has_ended_is_made_anew() {
    let login = "login = { step = [{ request = 'POST /login', form.user = 'ann', status = 303, cookies = true }, \
                 { goto = '/desk' }], success.text = 'Signed in' }";
    for reset in [
        "before = '''python3 -c \"import urllib.request as u; u.urlopen('http://127.0.0.1:$PORT/reset')\"'''",
        "setup = [{ request = 'GET /reset' }]",
    ] {
        let case = format!(
            "name = 'n'\n{reset}\nskill.step = [{{ goto = '/desk' }}, {}]\nskill.success.text = 'Goodbye'",
            click("Sign out")
        );
        let project =
            Project::with(&format!("{}{login}\n[[case]]\n{case}\nexpect.fail = 'target-missing'", team_app()));
        project.run(&["run"]).exits(1).mentions("/message", "but the replay succeeded");
    }
}

#[test]
fn the_work_folder_says_nothing_of_an_app_that_url_names() {
    let keys = format!("{SAVED}\nread_only = true\ntruth = [{{ file = 'log.txt', exists = false }}]");
    let project = Project::on_page("", &click("Send"), &keys);
    project.write("site/p.html", page("<button onclick='save(1)'>Send</button>"));
    let (_app, url) = live_site(&project);
    project
        .run(&["run", "--url", &url])
        .exits(3)
        .mentions("/message", "where an app that runs elsewhere writes nothing");
}

#[test]
fn checks_have_to_show_something_new_about_the_cases_values() {
    let busy_log = "truth = [{ file = 'people', contains = '{{who}}' }, { file = 'log', contains = 'joined' }]";
    running("echo Ann > people", "echo joined {{who}} | tee log", busy_log)
        .run(&["run"])
        .exits(1)
        .has("/truth", "vacuous");
    running("touch people", "echo joined {{who}} | tee log people", busy_log).run(&["run", "--require-truth"]).exits(0);

    let old_record =
        running("echo pears > 7", "true {{who}}; echo 7", "truth = [{ command = 'cat {{out}}', contains = 'pears' }]");
    assert_eq!(
        old_record.run(&["run", "--require-truth"]).exits(1).mentions("/message", "an old record").column("truth"),
        ["unchecked"]
    );
}

#[test]
fn not_contains_sees_through_escapes_and_refuses_what_is_packed() {
    let keys = "read_only = true\ntruth = [{ file = 'made', not_contains = \"Zoë & d'Arc\" }]";
    for (text, status) in [
        ("Zo&euml; &amp; d&#39;Arc", 1),
        ("Zo%C3%AB+%26+d%27Arc", 1),
        ("Content-Transfer-Encoding: quoted-printable\n\nZo=C3=AB & d=\n=27Arc", 1),
        ("Zoe &amp; d&#39;Arc", 0),
    ] {
        running(&format!("cat > made <<\\END\n{text}\nEND\n"), "echo {{who}}", keys).run(&["run"]).exits(status);
    }
    running("echo x | gzip > made", "echo {{who}}", keys).run(&["run"]).exits(3).mentions("/message", "a .gz file");
}

#[test]
fn a_program_that_a_pipeline_lacks_is_an_error() {
    for command in [
        "no-such-tool ls | wc -l",
        "cd . && A=1 no-such-tool ls 2>/dev/null | wc -l",
        "timeout 5 no-such-tool | wc -l",
        "no-such-tool ls || echo 0",
    ] {
        let keys = format!("read_only = true\ntruth = [{{ command = '{command}', equals = '0' }}]");
        running("true", "echo {{who}}", &keys).run(&["run"]).exits(3).mentions("/message", "not found");
    }
    Project::with(
        "skill.step = [{ run = 'no-such-tool a || echo refresh: cache: not found >&2' }]\ncase = [{ name = 'n' }]",
    )
    .run(&["run"])
    .exits(0);
}

#[test]
fn a_double_click_is_whole_or_red() {
    let step = "{ double_click = { role = 'button', name = 'Buy' } }";
    let with = |reaction: &str| {
        let body = format!("<button style='width: 200px' onclick='save(1); {reaction}'>Buy</button>");
        Project::on_page(&body, step, &format!("{SAVED}\ntruth = [{{ file = 'log.txt', lines = 1 }}]")).run(&["run"])
    };
    with("this.textContent = `Wait`").exits(1).mentions("/failure/message", "it got no second");
    with("this.textContent = `Wait`; this.disabled = true").exits(0);
}

#[test]
fn a_brief_message_counts_unless_the_page_takes_it_back() {
    for (script, status) in [
        ("say(`Saved`); fetch(`/status/409?ms=50`).then(() => say(``))", 1),
        ("say(`Saved`); setTimeout(say, 50, `That did not work`)", 1),
        ("say(`Saved`); setTimeout(say, 50, `Ready`)", 0),
        ("say(`Wait`); fetch(`/echo`).then(() => say(`Saved`)).then(() => setTimeout(say, 150, `Ready`))", 0),
        ("say(`Saved`); fetch(`/echo`).then(() => setTimeout(say, 150, ``))", 0),
        ("fetch(`/echo`).then(() => say(`Saved`)).then(() => fetch(`/status/409?ms=50`)).then(() => say(``))", 1),
        ("fetch(`/echo`).then(() => say(`Saved`)).then(() => fetch(`/echo?ms=50`)).then(() => say(``))", 0),
    ] {
        let body = format!(
            "<button onclick='{script}'>Go</button><p id=line>Ready</p><script>say = (it) => line.textContent = it</script>"
        );
        let ran = Project::on_page(&body, &click("Go"), SAVED).run(&["run"]).exits(status);
        assert_eq!(ran.stdout.contains("took it back"), status == 1, "{script}");
    }
}

#[test]
fn an_icon_is_decoration_only_on_a_control() {
    let body = "<button>⭐ Keep</button><table><tr><th>State<th>Errors<tr><td>🚫 Approved<td>none</table>";
    Project::on_page(body, "", "skill.success.visible = { role = 'button', name = 'Keep' }").run(&["run"]).exits(0);
    let cell = Project::on_page(body, "", "skill.success.visible = { role = 'cell', name = 'Approved' }");
    cell.run(&["run"]).exits(1).mentions("/failure/message", "only cell \"🚫 Approved\"");
}

#[test]
fn a_closed_root_of_the_html_is_seen_into() {
    let inner = "<span><template shadowrootmode=closed>Card declined</template></span>";
    let body = format!(
        "<div><template shadowrootmode=closed><input aria-label=Card onkeyup=1><button onclick='save(1)'>Pay</button>{inner}</template></div>"
    );
    for browser in ["chromium", "firefox"] {
        let run = |steps: &str, keys: &str| Project::on_page(&body, steps, keys).run(&["run", "--browser", browser]);
        run("", "skill.success.no_text = 'declined'").exits(1).mentions("/failure/message", "is still on");
        let fill = "{ fill = { role = 'textbox', name = 'Card' }, value = '42' }";
        run(&format!("{fill}, {}", click("Pay")), SAVED).exits(0);
    }
}

#[test]
fn what_was_typed_to_find_an_option_is_not_its_choice() {
    for (on_click, status) in [("", 1), ("fruit.value = event.target.textContent; options.hidden = true", 0)] {
        let body = format!(
            "<input id=fruit role=combobox aria-label=Fruit aria-controls=options \
             oninput='options.hidden = !`Quince`.startsWith(this.value)'>\
             <ul id=options role=listbox hidden onclick='{on_click}'><li role=option>Quince</ul>"
        );
        let step = "{ select = { role = 'combobox', name = 'Fruit' }, value = 'Quince' }";
        Project::on_page(&body, step, "skill.success.url = 'p.html'").run(&["run"]).exits(status);
    }
}

#[test]
fn no_earlier_report_stands_in_for_a_run_that_was_killed() {
    let project = Project::with("[[case]]\nname = 'n'\nskill.step = [{ run = 'true' }]");
    project.run(&["run", "--junit", "junit.xml"]).exits(0);
    project.edit("suites/a.suite.toml", "true", "touch $PROJECT/begun; tail -f /dev/null");
    let mut run = project.command(&["run", "--junit", "junit.xml"]).spawn().unwrap();
    wait_until("the case has begun", || project.path("begun").exists());
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(!project.path("junit.xml").exists());
    project.run(&["report"]).exits(2).stderr_is_pinned();
    project.run(&["run", "--failed"]).exits(2).stderr_is_pinned();
    project.expect_nothing_left();
}

#[test]
fn an_option_that_only_its_whole_label_brings_up_needs_a_then() {
    for (on_click, then, status) in
        [("hidden = true", "", 1), ("hidden = true; this.after(`Berlin`)", ", then.text = 'Berlin'", 0)]
    {
        let body = format!(
            "<input role=combobox aria-label=Zip aria-controls=options oninput='options.hidden = value != 10115'>\
             <ul id=options role=listbox hidden onclick='{on_click}'><li role=option>10115</ul>"
        );
        let step = format!("{{ select = {{ role = 'combobox', name = 'Zip' }}, value = '10115'{then} }}");
        Project::on_page(&body, &step, "skill.success.url = 'p.html'").run(&["run"]).exits(status);
    }
}

#[test]
fn leaving_a_field_is_no_answer_of_a_dead_button() {
    let steps = format!("{{ fill = {{ role = 'textbox', name = 'Name' }}, value = 'Ann' }}, {}", click("Save"));
    Project::on_page("<label>Name <input></label> <button>Save</button>", &steps, "skill.success.text = 'Name'")
        .run(&["run"])
        .exits(1)
        .has("/failure/cause", "no-effect");
}
