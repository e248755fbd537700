//! Random skills, drift and faults on the mock. `TEACHREPLAY_ROUNDS` sets how many rounds there are.

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use teachreplay::engine::computer::{
    Act, Acted, Answer, App, BrowserSettings, Element, Handle, Look, Output, Session, View,
};
use teachreplay::engine::drift::{Change, FAULT_KINDS, KINDS};
use teachreplay::engine::shell::Command;
use teachreplay::engine::source::Source;
use teachreplay::engine::{Computer, Machine, Page, Trouble};
use teachreplay::mock::Mock;
use teachreplay::reports::Verdict;
use teachreplay::{Computers, Overrides, Run, Settings, Suite};

const NAMES: [&str; 8] =
    ["Email", "Confirm email", "Email 2", "Amount (USD)", "Amount (EUR)", "Invoice 12", "Invoice 13", "Notes"];

/// The mock, with a fault possible at every call, and a record of what really happened.
struct World {
    computer: Computer,
    dice: fastrand::Rng,
    /// What each element was called when it was last reported.
    seen: HashMap<Handle, Element>,
    /// The label of each element that was acted on, or the command that was run, with the value.
    done: Vec<(String, String)>,
}

#[derive(Clone)]
struct Faulty(Arc<Mutex<World>>);

impl Faulty {
    /// A fault may come before the call, or after it has taken effect.
    fn call<T>(&self, call: impl FnOnce(&mut World) -> Result<T, Trouble>) -> Result<T, Trouble> {
        let mut world = self.0.lock().unwrap();
        match world.dice.u8(..) {
            0 => Err(Trouble::Lost("before".into())),
            1 => Err(Trouble::Failed("before".into())),
            2 => call(&mut world).and(Err(Trouble::Lost("after".into()))),
            _ => call(&mut world),
        }
    }
}

impl Page for Faulty {
    fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        self.call(|world| world.computer.page.reset(settings, session))
    }

    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble> {
        self.call(|world| world.computer.page.goto(url, timeout))
    }

    fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble> {
        self.call(|world| {
            let view = world.computer.page.look(look, timeout)?;
            world.seen.extend(view.found.iter().flatten().flatten().map(|element| (element.handle, element.clone())));
            Ok(view)
        })
    }

    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.call(|world| {
            let (handle, value) = match act {
                Act::Fill(handle, value) => (handle, value.as_str()),
                Act::Click(handle) => (handle, ""),
                other => panic!("no step asks for {other:?}"),
            };
            let acted = match world.dice.u8(..20) {
                0 => return Ok(Acted::Stale),
                // The event is lost on its way.
                1 => world.computer.page.act(&Act::Leave { field: *handle, towards: None }, timeout)?,
                _ => world.computer.page.act(act, timeout)?,
            };
            world.done.extend((acted == Acted::Done).then(|| (world.seen[handle].name.clone(), value.into())));
            Ok(acted)
        })
    }

    fn wait(&mut self, longest: Duration) -> Result<(), Trouble> {
        self.call(|world| world.computer.page.wait(longest))
    }

    fn begin_step(&mut self, answer: Option<Answer>, download: bool) -> Result<(), Trouble> {
        self.call(|world| world.computer.page.begin_step(answer, download))
    }

    fn drifting(&mut self) -> Result<&mut dyn teachreplay::engine::computer::Drifting, Trouble> {
        Ok(self)
    }
}

impl teachreplay::engine::computer::Drifting for Faulty {
    fn inject(&mut self, drift: usize, element: Handle, change: &Change) -> Result<(), Trouble> {
        self.call(|world| world.computer.page.drifting()?.inject(drift, element, change))
    }
}

impl Machine for Faulty {
    fn run(&mut self, command: &Command, timeout: Duration) -> Result<Output, Trouble> {
        self.call(|world| {
            world.done.push((command.script.clone(), String::new()));
            world.computer.machine.run(command, timeout)
        })
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        self.call(|world| world.computer.machine.open(path))
    }

    fn now(&self) -> Duration {
        self.0.lock().unwrap().computer.machine.now()
    }

    fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        self.call(|world| world.computer.machine.pause(time))
    }

    fn start_app(&mut self, _: &App<'_>) -> Result<(), Trouble> {
        self.call(|_| Ok(()))
    }

    fn app_url(&self) -> Option<String> {
        Some(teachreplay::mock::APP_URL.into())
    }
}

fn round(seed: u64) -> Verdict {
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut names = NAMES;
    dice.shuffle(&mut names);
    let used = dice.usize(1..5);
    let field = |(at, name): (usize, &&str)| {
        let quirk = ["", "", "", "", "", "max_length = 1", "appears_after = '2s'", "appears_after = '20s'"]
            [dice.usize(..8) * usize::from(dice.bool())];
        format!("[[page.control]]\nid = 'f{at}'\nrole = 'textbox'\nname = '{name}'\n{quirk}\n")
    };
    let fields: String = names.iter().enumerate().map(field).collect();
    let stored: Vec<String> = (0..used).map(|at| format!("{{{{f{at}}}}}")).collect();
    let (file, after) = (
        ["out", "out", "out", "lost"][dice.usize(..4)],
        ["", ", after = '1s'", ", after = '1h'"][dice.usize(..3) * usize::from(dice.bool())],
    );
    let mock = format!(
        "command = [{{ run = 'notify' }}]\n[[page]]\npath = '/'\n{fields}[[page.control]]\nrole = 'button'\nname = 'Save and close'\n\
         [[page.control]]\nrole = 'button'\nname = 'Save'\non_click = [{{ append = '{file}', content = '{}'{after} }}, {{ show = 'Done' }}]",
        stored.join(",")
    );
    let steps: String = (0..used)
        .map(|at| format!("{{ fill = {{ role = 'textbox', name = '{}' }}, value = 'v{at}' }},", names[at]))
        .collect();
    let page_kinds: Vec<&str> = KINDS.into_iter().filter(|kind| !FAULT_KINDS.contains(kind)).collect();
    let drift = match (page_kinds[dice.usize(..page_kinds.len())], dice.usize(2..used + 3)) {
        _ if dice.u8(..4) == 0 => String::new(),
        ("rename", step) => {
            format!("{{ rename = {step}, to = '{}' }}", ["Save as", "Email 3", "Amount"][dice.usize(..3)])
        }
        ("swap", _) => format!("{{ swap = 2, with = {{ name = '{}' }} }}", names[dice.usize(1..8)]),
        (kind, step) => format!("{{ {kind} = {step} }}"),
    };
    let expected = (0..used).map(|at| format!("v{at}")).collect::<Vec<_>>().join(",");
    let suite = format!(
        "app.start = 'app'\nskill = {{ step = [{{ goto = '/' }}, {steps} {{ click = {{ role = 'button', name = 'Save' }} }}, {{ run = 'notify' }}], success.text = 'Done' }}\n\
         case = [{{ name = 'x', drift = [{drift}], truth = [{{ file = 'out', equals = '{expected}' }}] }}]"
    );
    let computer = Mock::parse(&Source::new("m", &mock)).unwrap().computer();
    let faulty = Faulty(Arc::new(Mutex::new(World { computer, dice, seen: HashMap::new(), done: Vec::new() })));
    let (mut settings, shared) = (Settings::default(), faulty.clone());
    settings.custom = Some(Computers::custom("faulty", move || {
        Ok(Computer { page: Box::new(shared.clone()), machine: Box::new(shared.clone()) })
    }));
    let cases = Suite::parse(&Source::new("s", &suite), &Overrides::default()).unwrap().cases;
    let verdict = Run::new(cases, settings).unwrap().execute(|_| {}).cases[0].verdict;

    let mut world = faulty.0.lock().unwrap();
    let file = world.computer.machine.open("out").unwrap().map(|file| std::io::read_to_string(file).unwrap());
    assert!(verdict != Verdict::Passed || file == Some(expected), "seed {seed}: a false green");
    for (label, value) in world.done.iter().filter(|(label, _)| label != "notify") {
        let meant = value.strip_prefix('v').map_or("Save", |at| names[at.parse::<usize>().unwrap()]);
        assert_eq!(label.trim_end_matches([' ', '*', '…']), meant, "seed {seed}: the wrong element");
    }
    for once in ["Save", "notify"] {
        assert!(
            world.done.iter().filter(|(label, _)| label.starts_with(once)).count() < 2,
            "seed {seed}: {once} was sent twice"
        );
    }
    verdict
}

#[test]
fn no_false_green_no_wrong_element_and_nothing_sent_twice() {
    let rounds = std::env::var("TEACHREPLAY_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let verdicts: Vec<Verdict> = (0..rounds).map(round).collect();
    for verdict in [Verdict::Passed, Verdict::Failed, Verdict::Error] {
        let count = verdicts.iter().filter(|own| **own == verdict).count();
        assert!(count > verdicts.len() / 20, "only {count} rounds came to {verdict}");
    }
}
