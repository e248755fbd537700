//! Browsers as they are installed.

use crate::support::{Project, Ran, whole_path_script};

const OPENS_A_PAGE: &str = "
    skill = { step = [{ goto = 'data:text/html,Hello' }], success.text = 'Hello' }
    case = [{ name = 'n' }]
";

/// Runs where no browser is found but those that the test has put into `bin/` or the home folder.
fn run_with_own_browsers(project: &Project) -> Ran {
    let mut command = project.command(&["run"]);
    command
        .env("PATH", project.bare_path(&[]))
        .env_remove("TEACHREPLAY_BROWSER")
        .env_remove("PLAYWRIGHT_BROWSERS_PATH");
    project.finish(command.spawn().unwrap())
}

#[test]
fn one_that_cannot_start_or_is_too_old_gives_way_to_the_next() {
    let project = Project::with(OPENS_A_PAGE);
    project.script("bin/chromium-headless-shell", "echo 'No usable sandbox!' >&2; exit 1");
    project.script(
        "bin/chromium",
        r#"head -c 1 <&3; printf '{"id":1,"result":{"product":"Chrome/99.0"}}\0' >&4; cat <&3"#,
    );
    run_with_own_browsers(&project)
        .exits(3)
        .mentions("/message", "bin/chromium-headless-shell: the browser ended as it started")
        .mentions("/message", "No usable sandbox!")
        .mentions("/message", "bin/chromium: Chrome/99.0 is too old; Chromium 121 or later is needed");

    let downloaded =
        ".cache/ms-playwright/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell";
    project.script(downloaded, &whole_path_script("chromium-headless-shell"));
    run_with_own_browsers(&project).exits(0);
    project.expect_nothing_left();
}

#[test]
fn with_none_the_message_says_how_to_get_one() {
    run_with_own_browsers(&Project::with(OPENS_A_PAGE))
        .exits(3)
        .mentions("/message", "no browser was found")
        .mentions("/message", "apt-get install");
}

#[test]
fn a_snap_gets_its_files_outside_the_temporary_folder() {
    let project = Project::with(OPENS_A_PAGE);
    let confined =
        "# Starts /snap/bin/chromium.\ncase $* in *--user-data-dir=$HOME/snap/chromium/common/*) ;; *) exit 1 ;; esac";
    project.script("bin/chromium-browser", &format!("{confined}\n{}", whole_path_script("chromium-headless-shell")));
    run_with_own_browsers(&project).exits(0);
    assert_eq!(std::fs::read_dir(project.path("snap/chromium/common")).unwrap().count(), 0);
}

#[test]
fn the_full_browser_starts_under_a_long_temporary_folder() {
    let project = Project::with(OPENS_A_PAGE);
    let long = project.path(&"x".repeat(120));
    std::fs::create_dir(&long).unwrap();
    project.run_with(&[("TMPDIR", long.to_str().unwrap()), ("TEACHREPLAY_BROWSER", "chromium")], &["run"]).exits(0);
}
