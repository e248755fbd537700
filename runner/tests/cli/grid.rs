//! The `webdriver:` computer. The tests that need a real Selenium Grid are run by `tools/run test-grid`.

use std::net::TcpListener;

use rustix::process::Signal;

use crate::conformance::{assert_conforms, assert_firefox_conforms};
use crate::support::grid::Grid;
use crate::support::{Project, signal, wait_until};

/// Twelve cases. Each notes that it has begun, and then waits until the file `go` is there.
fn cases_that_wait() -> Project {
    let wait = "{ run = 'echo >>$PROJECT/begun; until [ -e $PROJECT/go ]; do sleep 0.05; done', timeout = '60s' }";
    let steps = format!("{wait}, {{ goto = '/p.html' }}");
    let keys = "skill.success.text = 'Here'\nvars.n = ''\nmatrix.n = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]";
    let project = Project::on_page("Here", &steps, keys);
    project.write("begun", "");
    project
}

#[test]
fn a_server_that_does_not_answer_is_named_without_its_login() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let project = Project::on_page("Here", "", "skill.success.text = 'Here'");
    let ran = project.run(&["run", "--computer", &format!("webdriver:http://ann:plum-tree-9@127.0.0.1:{port}/wd/hub")]);
    let ran = ran.exits(3).prints(&format!("no WebDriver server answers at http://127.0.0.1:{port}/wd/hub"));
    assert!(!(ran.stdout + &ran.stderr + &project.contents(".teachreplay")).contains("plum-tree-9"));
}

#[test]
fn the_keys_of_a_webdriver_computer_are_checked() {
    for (entry, complaint) in [
        ("webdriver = 'ftp://grid'", "not the address of a WebDriver server"),
        ("webdriver = 'http://grid'\ncapabilities = ['a']", "capabilities are a table"),
        ("webdriver = 'http://grid'\nidentity = 'key'", "identity"),
        ("cdp = 'http://browser'\ncapabilities = { a = 1 }", "capabilities"),
    ] {
        let project = Project::signup();
        project.write("computers.toml", format!("[grid]\n{entry}\n"));
        project.run(&["run", "--computer", "grid"]).exits(2).warns(complaint);
    }
}

#[test]
#[ignore = "needs a Grid: tools/run test-grid"]
fn chromium_on_a_grid_gives_the_results_of_the_mock_and_leaves_no_session() {
    let grid = Grid::start();
    assert_conforms(&Project::new(), &grid.computer());
    wait_until("no session is left", || grid.sessions() == 0);
}

#[test]
#[ignore = "needs a Grid: tools/run test-grid"]
fn firefox_on_a_grid_gives_the_results_of_the_mock_and_leaves_no_session() {
    let grid = Grid::start();
    assert_firefox_conforms(&grid.computer());
    wait_until("no session is left", || grid.sessions() == 0);
}

#[test]
#[ignore = "needs a Grid: tools/run test-grid"]
fn a_grid_queues_workers_takes_capabilities_and_gets_its_browsers_back_after_an_interrupt() {
    let (grid, project) = (Grid::start(), cases_that_wait());
    let entry = |name: &str, capabilities: &str| {
        format!("[{name}]\nwebdriver = '{}'\njobs = 3\ncapabilities = {capabilities}\n", grid.url())
    };
    let with_a_mark = "{ 'goog:chromeOptions' = { args = ['--user-agent=marked'] } }";
    project.write("computers.toml", entry("grid", with_a_mark) + &entry("other", "{ browserName = 'safari' }"));

    let run = project.command(&["run", "--computer", "grid"]).spawn().unwrap();
    wait_until("both nodes are busy", || project.read("begun").len() == 2);
    signal(run.id(), Signal::INT);
    project.finish(run).exits(130);
    wait_until("no session is left", || grid.sessions() == 0);

    project.write("go", "");
    project.write("suites/p.html", "<script>document.write(navigator.userAgent == 'marked' ? 'Here' : 'No')</script>");
    project.run(&["run", "--computer", "grid"]).exits(0).passes(12);
    wait_until("no session is left", || grid.sessions() == 0);
    project.run(&["run", "--computer", "other"]).exits(3).prints("has the browser \"safari\"");
}

#[test]
#[ignore = "needs a Grid: tools/run test-grid"]
fn a_node_that_dies_costs_only_its_own_case() {
    let (mut grid, project) = (Grid::start(), cases_that_wait());
    let run = project.command(&["run", "--computer", &grid.computer()]).spawn().unwrap();
    wait_until("both nodes are busy", || project.read("begun").len() == 2);
    grid.kill_a_node();
    project.write("go", "");
    let ran = project.finish(run).exits(3);
    let mut verdicts = ran.column("verdict");
    verdicts.sort_unstable();
    assert_eq!(verdicts, [vec!["error"], vec!["passed"; 11]].concat(), "{}", ran.stdout);
}
