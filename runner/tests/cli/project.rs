//! `teachreplay.toml`, its profiles, and runs against other apps.

use std::process::Command;

use crate::support::{Project, live_site, repository};

/// A step that adds a line to the project's `said`.
fn says(words: &str) -> String {
    format!("{{ run = 'echo \"{words}\" >> $PROJECT/said' }}")
}

fn saying(words: &str) -> String {
    format!("[[case]]\nname = 'n'\nskill.step = [{}]\n", says(words))
}

fn with_settings(settings: &str, suite: &str) -> Project {
    let project = Project::with(suite);
    project.write("teachreplay.toml", settings);
    project
}

#[test]
fn tables_merge_and_steps_join_with_the_profile_last() {
    let settings = format!(
        "vars = {{ a = 'project', b = 'project', c = 'project' }}\nsetup = [{}]\n[profile.p]\nvars.c = 'profile'\nsetup = [{}]",
        says("1"),
        says("3")
    );
    let suite =
        format!("vars = {{ b = 'suite', c = 'suite' }}\nsetup = [{}]\n{}", says("2"), saying("{{a}} {{b}} {{c}}"));
    let project = with_settings(&settings, &suite);
    assert_eq!(project.run(&["run", "--profile", "p"]).exits(0).report["profile"], "p");
    assert_eq!(project.read("said"), "1\n2\n3\nproject suite profile\n");
    project.run(&["check", "--merged", "--profile", "p"]).exits(0).stdout_is_pinned();
    project.run(&["run", "--profile", "q"]).exits(2).stderr_is_pinned();
}

#[test]
fn a_profile_that_a_suite_cannot_have_is_refused() {
    Project::with(&saying("x")).run(&["run", "--profile", "p"]).exits(2).stderr_is_pinned();
}

#[test]
fn an_error_points_into_the_file_that_the_setting_came_from() {
    for (settings, place) in [
        ("\n[app]\nhook_timeout = 'soon'", "teachreplay.toml:3:16"),
        ("[profile.unused.browser]\nlocal = 'de'", "teachreplay.toml:2:1"),
        ("app.before_each = 'rm {{nothing}}'", "teachreplay.toml:1:19"),
    ] {
        with_settings(settings, &format!("app.env.A = 'b'\n{}", saying("x"))).run(&["check"]).exits(2).warns(place);
    }
}

#[test]
fn a_value_from_the_environment_is_replaced_whole_and_stays_secret() {
    let settings =
        "vars.key = { env = 'ONE', default = 'plain', secret = false }\n[profile.p]\nvars.key = { env = 'TWO' }";
    let project = with_settings(settings, "[[case]]\nname = 'n'\nskill.step = [{ run = 'echo {{key}}; false' }]");
    project.run_with(&[("ONE", "")], &["run"]).exits(1).has("/inputs/key", "plain");
    let ran = project.run_with(&[("TWO", "opensesame")], &["run", "--profile", "p"]).exits(1);
    assert!(!(ran.stdout + &project.contents(".teachreplay")).contains("opensesame"));
}

#[test]
fn the_merged_settings_show_no_secret() {
    let settings = "vars.password = 'opensesame'\nbrowser.headers.Authorization = 'Bearer opensesame2'\n\
        vars.t = { env = 'UNSET', default = 'opensesame3' }\napp.before_all = 'mysql -popensesame4'";
    let ran = with_settings(settings, &saying("x")).run(&["check", "--merged"]).exits(0).prints("vars.password");
    assert!(!ran.stdout.contains("opensesame"), "{}", ran.stdout);
}

#[test]
fn an_env_file_is_read_as_people_save_it_and_the_environment_beats_it() {
    let vars = "vars = { a = { env = 'A' }, b = { env = 'B' }, c = { env = 'C' }, d = { env = 'D' }, e = { env = 'FIFTH' } }\n";
    let project = Project::with(&format!("{vars}{}", saying("{{a}} {{b}} {{c}} {{d}} {{e}}")));
    project.write(
        "qa.env",
        "\u{feff}# keys\r\nexport A=pa$$w$rd\r\n\r\nB='x $y'\r\nC=\"${D}$1\" # note\r\nD=file\r\nFIFTH=\\$e\r\n",
    );
    project.run_with(&[("D", "own")], &["run", "--env-file", "qa.env"]).exits(0);
    assert_eq!(project.read("said"), "pa$$w$rd x $y own$1 own $e\n");
    for unclear in ["A=1\nB=open sesame\n", "A=1\nA=2", "A=1\nB=${NOT_SET}"] {
        project.write("qa.env", unclear);
        project.run(&["run", "--env-file", "qa.env"]).exits(2).stderr_is_pinned();
    }
}

#[test]
fn a_red_on_staging_is_run_again_there_and_is_not_fixed_by_a_pass_elsewhere() {
    let project =
        Project::with("skill = { step = [{ goto = '/p.html' }], success.text = 'Open' }\ncase = [{ name = 'n' }]");
    let (_staging, url) = live_site(&project);
    project.write("own/p.html", "Open");
    let own = "app = { copy = ['own'], start = 'python3 -m http.server $PORT -b 127.0.0.1 -d own' }";
    project.write("teachreplay.toml", format!("{own}\n[profile.staging]\napp.url = '{url}'"));

    let red = project.run(&["run", "--profile", "staging", "--json", "red.json"]).exits(1);
    red.mentions("/url", &url).mentions("/evidence/debug", "--profile staging").stdout_is_pinned();
    project.run(&["run", "--failed"]).exits(1).mentions("/url", &url);
    project.run(&["run", "--json", "own.json"]).exits(0);
    project.run(&["report", "own.json", "--compare", "red.json"]).exits(0).stdout_is_pinned();
}

#[test]
fn failed_asks_for_an_option_that_held_a_secret() {
    let project = Project::with("vars.password = ''\ncase = [{ name = 'n', skill.step = [{ run = 'false' }] }]");
    project.run(&["run", "--set", "password=opensesame"]).exits(1);
    assert!(!project.contents(".teachreplay").contains("opensesame"));
    project.run(&["run", "--failed"]).exits(2).stderr_is_pinned();
}

#[test]
fn with_a_profiles_url_a_check_on_the_work_folder_is_an_error() {
    let project =
        Project::with(&format!("{}read_only = true\ntruth = [{{ file = 'log.txt', exists = false }}]", saying("x")));
    let (_staging, url) = live_site(&project);
    project.write("teachreplay.toml", format!("app.start = 'false'\napp.ready = '/'\nprofile.p.app.url = '{url}'"));
    project.run(&["run", "--profile", "p"]).exits(3).mentions("/message", "work folder");
}

#[test]
fn retries_and_repeats_name_an_unsteady_case() {
    let every_other = "echo >> $PROJECT/tries; test $(($(wc -l < $PROJECT/tries) % 2)) = 0";
    let project = Project::with(&format!("case = [{{ name = 'n', skill.step = [{{ run = '{every_other}' }}] }}]"));
    assert_eq!(project.run(&["run", "--retries", "1"]).exits(0).cases()[0]["attempts"], 2);
    project.run(&["run", "--repeat", "4", "--jobs", "1"]).exits(1).prints("repeats:\n    a::n: 2 passed, 2 failed\n");
}

#[test]
fn a_case_may_be_unchecked_for_a_reason() {
    let project = Project::with(&format!("{}unchecked = 'it only looks'", saying("x")));
    project.run(&["run", "--require-truth"]).exits(0).has("/unchecked", "it only looks").has("/truth", "unchecked");
    project.edit("suites/a.suite.toml", "'it only looks'", "true");
    project.run(&["check"]).exits(2).stderr_is_pinned();
}

#[test]
fn teaching_takes_its_app_from_the_project_and_keeps_its_reset() {
    let project = Project::new();
    project.run(&["init"]).exits(0);
    project.write("typed", "echo Sam > made.txt\n");
    let mut teach =
        project.command(&["teach", "t", "--url", "/signup", "--watch", ".", "--out", "suites", "--headless"]);
    project.finish(teach.stdin(std::fs::File::open(project.path("typed")).unwrap()).spawn().unwrap()).exits(0);
    let suite = project.read("suites/t.suite.toml");
    assert!(!suite.contains("start =") && suite.contains("echo name,plan > members.csv\nrm -f made.txt"), "{suite}");
    project.run(&["run", "suites/t.suite.toml", "--require-truth", "--repeat", "2", "--jobs", "1"]).exits(0);
}

#[test]
fn taplo_checks_each_generated_file_by_its_schema() {
    let project = Project::new();
    project.run(&["init"]).exits(0);
    let is_valid = |file: &str| {
        let mut taplo = Command::new(repository("target/tools/bin/taplo"));
        let checked = taplo.args(["check", "--no-auto-config", file]).current_dir(project.path("")).output().unwrap();
        checked.status.success()
    };
    for file in ["teachreplay.toml", "suites/signup.suite.toml", "suites/signup.skill.toml", "suites/signup.mock.toml"]
    {
        assert!(is_valid(file), "{file}");
        project.write(file, project.read(file).replacen('\n', "\nversoin = 1\n", 1));
        assert!(!is_valid(file), "{file}");
    }
}

#[test]
fn failed_refuses_an_app_that_the_environment_has_changed() {
    let project = Project::with("case = [{ name = 'n', skill.step = [{ run = 'false' }] }]");
    let (_staging, url) = live_site(&project);
    project.write("teachreplay.toml", format!("app.url = {{ env = 'APP', default = '{url}/local', secret = false }}"));
    project.run_with(&[("APP", &url)], &["run"]).exits(1);
    project.run(&["run", "--failed"]).exits(2).stderr_is_pinned();
    project.run_with(&[("APP", &url)], &["run", "--failed"]).exits(1);
}

#[test]
fn a_value_that_turns_out_to_be_a_password_is_not_kept_for_failed() {
    let step = "{ fill = { name = 'Word' }, value = '{{word}}' }";
    let project =
        Project::on_page("<label>Word <input type=password>", step, "skill.inputs.word = {}\nskill.success.text = 'a'");
    project.run(&["run", "--set", "word=opensesame"]).exits(1);
    assert!(!project.contents(".teachreplay").contains("opensesame"));
}

#[test]
fn the_projects_login_goes_to_no_other_address_and_may_be_turned_off() {
    let project = Project::with(&format!("app.login = false\n{}", saying("case")));
    let (_site, url) = live_site(&project);
    let own = url.replace("127.0.0.1", "localhost");
    project.write("teachreplay.toml", format!("[app]\nurl = '{own}'\nlogin.step = [{}]", says("login")));
    project.run(&["inspect", &format!("{url}/p.html")]).exits(0);
    project.run(&["teach", "t", "--headless", "--url", &url]).exits(2).stderr_is_pinned();
    project.run(&["run"]).exits(0);
    assert_eq!(project.read("said"), "case\n");
}

#[test]
fn init_gives_its_app_to_no_suite_that_is_there() {
    let project = Project::with(&saying("x"));
    project.run(&["init"]).exits(0);
    assert!(!project.path("teachreplay.toml").exists());
    project.run(&["run", "signup::defaults", "--require-truth"]).exits(0);
}

#[test]
fn checking_the_project_reads_each_profile() {
    with_settings("profile.p.timeout = 5", &saying("x"))
        .run(&["check", "teachreplay.toml"])
        .exits(2)
        .warns("teachreplay.toml:1:21");
}
