//! Teach, compile, replay and verify with no browser and no agent host: `cargo run --example teach_on_the_mock`.

use std::error::Error;

use teachreplay::teach::{Assignment, write_compiled};
use teachreplay::{Overrides, Run, Settings, Suite};

fn main() -> Result<(), Box<dyn Error>> {
    let mut on_the_mock = Settings::default();
    on_the_mock.computer = Some("mock".into());
    let folder = tempfile::tempdir()?;
    let mut assignment = Assignment::new("join", "/signup", folder.path());
    assignment.suite = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/signup.suite.toml").into());
    assignment.settings = on_the_mock.clone();
    assignment.watch = vec!["members.csv".into()];

    let mut teaching = assignment.begin()?;
    for step in [
        "fill = { role = 'textbox', name = 'Name' }\nvalue = 'Kim'",
        "select = { role = 'combobox', name = 'Plan' }\nvalue = 'Free'",
        "click = { role = 'button', name = 'Join' }",
    ] {
        teaching.perform(step)?.map_err(|stop| format!("{stop:?}"))?;
    }
    let taught = write_compiled(teaching.finish()?, folder.path())?;
    println!("{}", std::fs::read_to_string(&taught.skill)?);

    // Other values than those that were demonstrated; the suite's ground truth was proposed from members.csv.
    let mut overrides = Overrides::default();
    overrides.set = [("name".into(), "Zoë".into()), ("plan".into(), "Team".into())].into();
    let suites = Suite::load_all(&[taught.suite], &overrides).map_err(|errors| errors[0].clone())?;
    let report = Run::new(suites.into_iter().flat_map(|suite| suite.cases).collect(), on_the_mock)?.execute(|_| {});
    for case in &report.cases {
        println!("{}: {}, truth {}", case.id, case.verdict, case.truth);
    }
    if report.summary.passed == 1 && report.summary.unchecked == 0 {
        Ok(())
    } else {
        Err("the replay was not proved".into())
    }
}
