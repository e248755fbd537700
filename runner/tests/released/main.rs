//! A program written against the release, commit 5d2a93b.
//!
//! Do not edit it. If it stops compiling or passing, so do the programs of users: change the product instead.

mod items;

use std::path::PathBuf;
use std::time::Duration;

use teachreplay::{Exit, Overrides, Run, Settings, Suite};
use teachreplay_engine::computer::{BrowserSettings, Element};
use teachreplay_engine::drift::{Change, Drift};
use teachreplay_engine::replay::{Cause, Hooks, Outcome, Plan, StepRecord, Stop};
use teachreplay_engine::skill::{Action, Step, Target};
use teachreplay_engine::{Computer, Page, Skill, Template, Values};
use teachreplay_mock_computer::{APP_URL, Mock};
use teachreplay_reports::Event;

fn fixture(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../fixtures/released").join(path)
}

fn signup() -> Skill {
    Skill::load(&fixture("suites/signup.skill.toml")).unwrap()
}

/// In `renamed`, the button "Join" is called "Sign up".
fn computer(folder: &str) -> Computer {
    let mut computer = Mock::load(&fixture(folder).join("signup.mock.toml")).unwrap().computer();
    computer.page.reset(&BrowserSettings::default(), None).unwrap();
    computer
}

fn values() -> Values {
    [("name".into(), "Kim".into()), ("plan".into(), "Team".into())].into()
}

fn members(computer: &mut Computer) -> String {
    std::io::read_to_string(computer.machine.open("members.csv").unwrap().unwrap()).unwrap()
}

fn failure(outcome: Outcome) -> (Cause, Option<usize>) {
    match outcome.ending {
        Err(Stop::Failed(failure)) => (failure.cause, failure.step),
        other => panic!("{other:?}"),
    }
}

/// The target of `step`, under the name that the renamed page has for it.
fn sign_up(step: &Step, outline: &[Element]) -> Option<Target> {
    let button = outline.iter().find(|element| element.role == "button")?;
    Some(Target { name: Some(Template::parse(&button.name)), ..step.action.target()?.clone() })
}

#[derive(Default)]
struct Helper {
    asked_for: Vec<Option<String>>,
    ended: Vec<String>,
}

impl Hooks for Helper {
    fn recover(&mut self, step: &Step, _: &Values, outline: &[Element]) -> Option<Target> {
        self.asked_for.push(step.id.clone());
        sign_up(step, outline)
    }

    fn step_ended(&mut self, number: usize, record: &mut StepRecord, _: &mut dyn Page) {
        self.ended.push(format!("{number} {}", record.action));
    }
}

#[test]
fn a_plan_replays_with_hooks() {
    let mut computer = computer("renamed");
    let mut helper = Helper::default();
    let outcome = Plan::new(&signup(), &values(), Some(APP_URL)).replay_with(&mut computer, &mut helper);
    assert!(outcome.ending.is_ok(), "{:?}", outcome.ending);
    assert_eq!(helper.asked_for, [Some("join".to_owned())]);
    assert_eq!(helper.ended, ["1 goto", "2 fill", "3 select", "4 click"]);
    assert!(outcome.steps[3].recovered.is_some());
    assert!(members(&mut computer).contains("\"Kim\",\"Team\""));
}

#[test]
fn a_skill_that_the_program_has_changed_is_replayed_as_changed() {
    let mut skill = signup();
    let Action::Click(target) = &mut skill.steps[3].action else { panic!("step 4 is a click") };
    target.name = Some(Template::parse("Sign up"));
    let values = values();
    let plan = Plan::new(&skill, &values, Some(APP_URL));
    assert!(plan.replay(&mut computer("renamed")).ending.is_ok());
    assert_eq!(failure(plan.replay(&mut computer("suites"))), (Cause::TargetMissing, Some(4)));
}

#[test]
fn a_plan_injects_drift() {
    let skill = signup();
    let step = &skill.steps[2];
    let target = step.action.target().unwrap().clone();
    let drift = [Drift { target, change: Change::Disable, spelled_out: false, span: step.span.clone() }];
    let timeout = Duration::from_secs(1);
    let plan = Plan { skill: &skill, values: &values(), app_url: Some(APP_URL), timeout, drift: &drift };
    assert_eq!(failure(plan.replay(&mut computer("suites"))), (Cause::TargetBlocked, Some(3)));
}

#[test]
fn a_run_tells_its_events_and_asks_for_recovery() {
    let suite = Suite::load_all(&[fixture("renamed")], &Overrides::default()).unwrap().remove(0);
    let red = Run::new(suite.cases.clone(), Settings::default()).unwrap().execute(|_| {});
    assert_eq!(Exit::of(&red), Exit::Failed);

    let mut settings = Settings::default();
    settings.recover = Some(std::sync::Arc::new(|step, _, outline, _| sign_up(step, outline)));
    let mut finished = 0;
    let report = Run::new(suite.cases, settings).unwrap().execute(|event| {
        if let Event::Finished(_) = event {
            finished += 1;
        }
    });
    assert_eq!(Exit::of(&report), Exit::Success);
    assert_eq!((finished, report.summary.passed), (7, 7));
}
