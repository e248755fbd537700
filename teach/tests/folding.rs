//! From gestures to steps, in memory: the mock tells of what is done to it by the same events as a browser.

use std::time::Duration;

use teachreplay_engine::computer::{BrowserSettings, Output};
use teachreplay_engine::source::Source;
use teachreplay_engine::{Computer, Skill};
use teachreplay_mock_computer::{APP_URL, Mock};
use teachreplay_teach::{TeachSession, Trajectory, perform};

const MOCK: &str = r#"
[[page]]
path = "/first"

[[page]]
path = "/"
control = [
  { role = "textbox", name = "Password", on_enter = { show = "Hello" } },
  { role = "combobox", name = "Size", options = ["S", "M", "L"] },
  { role = "checkbox", name = "Terms" },
  { role = "button", name = "Open", on_double_click = { show = "Opened" }, on_right_click = { show = "Menu" } },
  { role = "button", name = "More", on_hover = { reveal = "export" } },
  { id = "export", role = "menuitem", name = "Export", hidden = true, on_click = { show = "Exported" } },
  { id = "ann", role = "row", text = "Ann" },
  { role = "button", name = "Delete", within = "ann", on_click = { show = "Deleted" } },
]
"#;

/// A session that has been told of these steps, each of which is a table without its braces.
fn taught(steps: &[&str]) -> TeachSession {
    let mut computer: Computer = Mock::parse(&Source::new("a.mock.toml", MOCK)).unwrap().computer();
    computer.page.reset(&BrowserSettings::default(), None).unwrap();
    computer.page.recording().unwrap().record(None).unwrap();
    let mut session = TeachSession::new(Trajectory::new("x"), Some(APP_URL));
    for step in ["goto = '/first'", "goto = '/'"].iter().chain(steps) {
        let text = format!("id = 'x'\nstep = [{{ {step} }}]\nsuccess.url = ':'");
        let skill = Skill::parse(&Source::new("x", &text)).unwrap();
        perform(&mut computer, &skill, Some(APP_URL), None).ending.unwrap();
        for event in computer.page.recording().unwrap().events(Duration::ZERO).unwrap().unwrap() {
            session.take_in(event);
        }
    }
    session
}

fn steps_of(session: &TeachSession) -> Vec<String> {
    session.trajectory().steps.iter().map(|step| step.action.to_string()).collect()
}

#[test]
fn a_page_that_is_left_at_once_is_no_step() {
    assert_eq!(steps_of(&taught(&[])), ["goto /"]);
}

#[test]
fn gestures_that_belong_together_are_one_step() {
    let session = taught(&[
        "select = { name = 'Size' }, value = 'M'",
        "select = { name = 'Size' }, value = 'L'",
        "double_click = { name = 'Open' }",
        "click = { name = 'Terms' }",
    ]);
    let expected =
        ["goto /", r#"select "L" in combobox "Size""#, r#"double_click button "Open""#, r#"check checkbox "Terms""#];
    assert_eq!(steps_of(&session), expected);
}

#[test]
fn a_password_is_one_step_and_a_secret_wherever_it_comes_again() {
    let mut session = taught(&[
        "click = { name = 'Password' }",
        "fill = { name = 'Password' }, value = 'hunt'",
        "fill = { name = 'Password' }, value = 'hunter2'",
        "press = 'Enter', on = { name = 'Password' }",
    ]);
    session.record_command("echo hunter2; mysql -ps3cret", &Output { exit: Some(0), ..Output::default() });
    let expected = [
        "goto /",
        r#"fill textbox "Password" with "[secret:password]""#,
        "press Enter",
        "run echo [secret:password]; mysql -p[secret:token] (exit 0)",
    ];
    assert_eq!(steps_of(&session), expected);
    let values: Vec<String> = session.secrets().into_iter().map(|secret| secret.value).collect();
    assert_eq!(values, ["hunter2", "s3cret"]);
}

#[test]
fn a_hover_is_a_step_ahead_of_the_click_that_it_makes_possible() {
    let session = taught(&["hover = { name = 'More' }", "click = { name = 'Export' }"]);
    assert_eq!(steps_of(&session), ["goto /", r#"hover button "More""#, r#"click menuitem "Export""#]);
}

#[test]
fn a_right_click_stays_one() {
    let trajectory = taught(&["click = { name = 'Open' }, button = 'right'"]).trajectory();
    assert_eq!(trajectory.steps[1].mouse.button.as_deref(), Some("right"));
}

#[test]
fn the_only_record_of_a_list_is_named_and_is_a_choice() {
    let trajectory = taught(&["click = { name = 'Delete' }"]).trajectory();
    let step = &trajectory.steps[1];
    assert_eq!(step.action.to_string(), r#"click button "Delete" within row with text "Ann""#);
    assert_eq!((step.choices[0].label.as_str(), step.choices[0].value.as_str()), ("record", "Ann"));
}
