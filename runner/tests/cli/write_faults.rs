//! Write faults: by hand, from `drift`, and in `teach --verify`.

use crate::support::browser::RunningBrowser;
use crate::support::sshd::Sshd;
use crate::support::{Project, Ran, repository};
use crate::teach;

const SKILL: &str = r#"
[skill]
inputs = { guest = { default = "Zoë Ash" }, room = { default = "Attic" } }
step = [
  { goto = "/" },
  { fill = { role = "textbox", name = "Guest" }, value = "{{guest}}" },
  { fill = { role = "textbox", name = "Room" }, value = "{{room}}" },
  { id = "look", click = { role = "button", name = "Look" }, then = { text = "It is free" } },
  { id = "book", click = { role = "button", name = "Book" }, sends = { has = ["{{guest}}", "{{room}}"], count = 1 } },
]
success = { text = "Booked" }
"#;
const TRUTH: &str = r#"
[[truth]]
changes = "data/bookings.db"
added.booking = [{ guest = "{{guest}}", room = "{{room}}" }]
ignore = ["visit"]
"#;
const PLAIN: &str = "[[case]]\nname = 'plain'\n";
const FAULTS: [&str; 4] = ["drift", "--kind=lose", "--kind=double", "--kind=garble"];

fn app() -> String {
    format!("timeout = '3s'\n[app]\nstart = 'python3 {} $PORT'\n", repository("fixtures/bookings/app.py"))
}

/// Each generated case as in `garble room in book: caught`.
fn outcomes(ran: &Ran) -> Vec<String> {
    let outcome = |case: &serde_json::Value| {
        let title = case["id"].as_str().unwrap().rsplit("::").next().unwrap().to_owned();
        format!("{title}: {}", case["drift"]["outcome"].as_str().unwrap())
    };
    ran.cases().iter().map(outcome).collect()
}

fn escaped(ran: &Ran) -> Vec<String> {
    outcomes(ran).iter().filter_map(|outcome| outcome.strip_suffix(": escaped")).map(Into::into).collect()
}

#[test]
fn each_fault_reaches_the_app_and_not_the_page() {
    let case = |fault: &str, rows: &str| {
        let truth = format!("{{ changes = 'data/bookings.db', added.booking = [{rows}], ignore = ['visit'] }}");
        let truth = truth.replace("added.booking = [], ", "");
        format!("[[case]]\nname = \"{fault}\"\ndrift = [{{ {fault} }}]\nread_only = true\ntruth = [{truth}]\n")
    };
    let right = "{ guest = '{{guest}}', room = '{{room}}' }";
    let cases = [
        case("lose = 'book'", ""),
        case("double = 'book'", &format!("{right}, {right}")),
        case("garble = 'book', input = 'guest'", "{ guest = 'Zoë Asi', room = '{{room}}' }"),
        case("garble = 5, input = 'room'", "{ guest = '{{guest}}', room = 'Attid' }"),
    ];
    let project = Project::with(&format!("{}{SKILL}{}", app(), cases.concat()));
    let sshd = Sshd::start(&project, "");
    for computer in ["local", &sshd.address()] {
        project.run(&["run", "--computer", computer]).exits(0).passes(4);
    }
    // Firefox tells the page that a request to another address was aborted.
    project.run(&["run", "--browser", "firefox", "--skip", "room"]).exits(0).passes(3);
}

#[test]
fn truth_alone_judges_a_fault_and_one_that_meets_no_write_is_an_error() {
    let caught = "expect = { mismatch = 'false-success' }";
    let cases = ["lose = 'book'", "lose = 'look'", "lose = 2", "garble = 'look', input = 'room'"]
        .map(|fault| format!("[[case]]\nname = \"{fault}\"\ndrift = [{{ {fault} }}]\n{caught}\n"));
    let skill = SKILL.replace("\"Booked\"", "\"Booked with thanks\"");
    let ran = Project::with(&format!("{}{skill}{TRUTH}{}", app(), cases.concat())).run(&["run"]).exits(3);
    assert_eq!(ran.column("verdict"), ["passed", "failed", "error", "error"]);
    assert_eq!(ran.column("replay")[..2], ["failed", "succeeded"]);
}

#[test]
fn drift_finds_just_the_fault_that_a_weakened_check_lets_through_and_gives_the_check() {
    // A lost write gets the answer of a plain run, or the page would notice.
    let skill = SKILL.replace("\"Booked\"", "\"Booked with thanks\"");
    let project = Project::with(&format!("{}{skill}{TRUTH}{PLAIN}", app()));
    let ran = project.run(&[&FAULTS[..], &["--pin"]].concat()).exits(0);
    let on_a_read = ["lose look: survived", "double look: survived"];
    let on_the_write =
        ["lose book", "double book", "garble guest in book", "garble room in book"].map(|it| format!("{it}: caught"));
    assert_eq!(outcomes(&ran), [&on_a_read.map(String::from)[..], &on_the_write].concat());
    assert_eq!(ran.column("replay"), ["succeeded"; 6]);
    project.run(&["run"]).exits(0).passes(5);

    let weak = format!("{}{skill}{}{PLAIN}", app(), TRUTH.replace(", room = \"{{room}}\"", ""));
    let project = Project::with(&weak);
    let ran = project.run(&FAULTS).exits(1);
    assert_eq!(escaped(&ran), ["garble room in book"]);
    let (table, _) = ran.stdout.split_once("test result").unwrap();
    insta::assert_snapshot!(table[table.find("  step ").unwrap()..].trim_end());
    let proposed = ran.cases()[5]["drift"]["proposed"][0].as_str().unwrap();
    Project::with(&format!("{weak}{proposed}")).run(&FAULTS).exits(0);
}

#[test]
fn a_doubled_update_has_not_escaped() {
    let skill = SKILL.replace("\"Book\"", "\"Wish\"").replace(", \"{{room}}\"]", "]").replace("Booked", "Noted");
    let truth = "[[truth]]\nsqlite = 'data/bookings.db'\nquery = 'select text from wish'\nrows = ['{{guest}}']\n";
    let ran = Project::with(&format!("{}{skill}{truth}{PLAIN}", app())).run(&[&FAULTS[..], &["--step=book"]].concat());
    assert_eq!(outcomes(&ran), ["lose book: caught", "double book: survived", "garble guest in book: caught"]);
}

#[test]
fn a_value_that_is_other_in_each_run_does_not_hide_what_a_fault_has_done() {
    let skill = SKILL.replace("Zoë Ash", "Guest {{unique}}");
    let truth =
        "[[truth]]\nsqlite = 'data/bookings.db'\nquery = 'select 1 from booking where guest = {{guest}}'\ncount = 1\n";
    let weak = format!("{}{skill}{truth}{PLAIN}", app());
    let ran = Project::with(&weak).run(&[&FAULTS[..], &["--step=book"]].concat()).exits(1);
    assert_eq!(escaped(&ran), ["garble room in book"]);
    let proposed = ran.cases()[3]["drift"]["proposed"][0].as_str().unwrap();
    Project::with(&format!("{weak}{proposed}")).run(&[&FAULTS[..], &["--step=book"]].concat()).exits(0);
}

#[test]
fn verify_finds_what_differs_between_runs_and_adds_the_checks_that_are_lacking() {
    for watch in [&["--watch", "data"][..], &[]] {
        let (project, browser) = (Project::new(), RunningBrowser::start());
        project.write("app.suite.toml", format!("{}{SKILL}{PLAIN}", app()));
        let options = ["--suite", "app.suite.toml", "--verify", "--computer", &browser.computer()];
        let child = teach::begin(&project, &[], &[&options[..], watch].concat());
        browser
            .driver("127.0.0.1")
            .click("#guest")
            .types("Annika")
            .click("#room")
            .types("Attic")
            .click("#book")
            .sees("Booked");
        let said = if watch.is_empty() { "caught 0 of 4" } else { "caught 4 of 4" };
        teach::end(&project, child, "").prints(said);
        project.run(&["run", "taught", "--require-truth", "--repeat", "2"]).exits(0);
        project.run(&["run", "taught", "--require-truth", "--set", "guest=Piet"]).exits(0);
        project.run(&["drift", "taught", "--kind=double", "--kind=garble"]).exits(0);
    }
}
