//! Plugs in a computer of one's own, a light switch, by implementing `Page` and `Machine`:
//! `cargo run --example own_computer`.

use std::error::Error;
use std::io::{Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use teachreplay::engine::computer::{Act, Acted, Answer, BrowserSettings, Element, Look, Output, Session, View};
use teachreplay::engine::shell::Command;
use teachreplay::engine::source::Source;
use teachreplay::engine::{Computer, Machine, Page, Trouble};
use teachreplay::{Computers, Overrides, Run, Settings, Suite};

/// Whether the light is on. The page shows it as a switch, and the machine as the file `light`.
#[derive(Clone, Default)]
struct Light(Arc<AtomicBool>);

impl Page for Light {
    fn reset(&mut self, _: &BrowserSettings, _: Option<&Session>) -> Result<(), Trouble> {
        self.0.store(false, Ordering::SeqCst);
        Ok(())
    }

    fn goto(&mut self, _: &str, _: Duration) -> Result<Result<u16, String>, Trouble> {
        Ok(Ok(200))
    }

    /// A page may report more than it is asked for: the engine chooses.
    fn look(&mut self, look: &Look, _: Duration) -> Result<View, Trouble> {
        let on = self.0.load(Ordering::SeqCst);
        let switch = Element { role: "switch".into(), name: "Light".into(), checked: Some(on), ..Element::default() };
        let mut view = View {
            found: look.queries.iter().map(|levels| vec![vec![switch.clone()]; levels.len()]).collect(),
            elements: vec![Some(switch); look.handles.len()],
            texts: look.texts.iter().map(|text| on && text == "It is bright").collect(),
            ..View::default()
        };
        // Nothing here changes by itself, so nothing is worth waiting for.
        view.activity.quiet_for = Duration::MAX;
        Ok(view)
    }

    fn act(&mut self, act: &Act, _: Duration) -> Result<Acted, Trouble> {
        self.0.fetch_xor(matches!(act, Act::Click(_)), Ordering::SeqCst);
        Ok(Acted::Done)
    }

    fn wait(&mut self, _: Duration) -> Result<(), Trouble> {
        Ok(())
    }

    fn begin_step(&mut self, _: Option<Answer>, _: bool) -> Result<(), Trouble> {
        Ok(())
    }
}

impl Machine for Light {
    fn run(&mut self, _: &Command, _: Duration) -> Result<Output, Trouble> {
        Err(Trouble::Failed("a light has no shell".into()))
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        let state = if self.0.load(Ordering::SeqCst) { "on" } else { "off" };
        Ok((path == "light").then(|| Box::new(Cursor::new(state)) as _))
    }

    fn now(&self) -> Duration {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        std::thread::sleep(time);
        Ok(())
    }
}

const SUITE: &str = r#"
skill = { step = [{ check = { role = "switch", name = "Light" } }], success = { text = "It is bright" } }
case = [{ name = "turns on", truth = [{ file = "light", equals = "on" }] }]
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let suite = Suite::parse(&Source::new("light.suite.toml", SUITE), &Overrides::default())?;
    let mut settings = Settings::default();
    settings.custom = Some(Computers::custom("light", || {
        let light = Light::default();
        Ok(Computer { page: Box::new(light.clone()), machine: Box::new(light) })
    }));
    let report = Run::new(suite.cases, settings)?.execute(|_| {});
    let case = &report.cases[0];
    println!("{} on {}: {}, truth {}", case.id, case.computer, case.verdict, case.truth);
    if report.summary.passed == 1 { Ok(()) } else { Err("the light stayed off".into()) }
}
