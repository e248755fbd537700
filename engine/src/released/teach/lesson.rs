//! Turns what a page observes into what the teacher meant.

use std::collections::HashSet;

use super::input_name;
use super::{Deed, Event, Gesture, Observation, Screen, Sighting, Spot, Trace, Trajectory};
use crate::computer::{Element, Handle, Output};
use crate::locate::locate;
use crate::names::tidy;
use crate::skill::Target;
use crate::teach::redaction::{NamedSecret, has_marker, marker, redact_trajectory, remove_tokens};

/// The most new lines that are kept of one event.
const MAX_LINES: usize = 12;

/// A demonstration in progress.
pub struct Lesson {
    /// With its secrets still in it.
    raw: Trajectory,
    /// What addresses are made relative to.
    origin: Option<url::Origin>,
    /// The element of each event.
    handles: Vec<Option<Handle>>,
    /// What the page showed before the last event on it, and what it shows now.
    before: Screen,
    now: Screen,
    /// What was typed into password fields: the field, the name of its input, and the value.
    passwords: Vec<(Handle, String, String)>,
    /// What could not be recorded as it was done.
    pub warnings: Vec<String>,
}

/// Whether what the page does next can be this deed's doing.
fn works_the_page(deed: &Deed) -> bool {
    !matches!(deed, Deed::Run { .. } | Deed::Wait { .. })
}

impl Lesson {
    /// Begins with `trajectory`, which says what is taught, on the app at `app_url`.
    pub fn new(trajectory: Trajectory, app_url: Option<&str>) -> Self {
        let origin = app_url.and_then(|url| url::Url::parse(url).ok()).map(|url| url.origin());
        let (before, now) = Default::default();
        Self { raw: trajectory, origin, handles: Vec::new(), before, now, passwords: Vec::new(), warnings: Vec::new() }
    }

    /// Takes in one observation.
    pub fn observe(&mut self, observation: Observation) {
        let last = self.raw.events.iter_mut().rfind(|event| works_the_page(&event.deed));
        match (observation, last) {
            (Observation::Shown(screen), _) => self.show(screen),
            (Observation::Answered(answer), Some(last)) => last.dialog = Some(answer),
            (Observation::Downloaded(name), Some(last)) => last.download = Some(name),
            (Observation::Answered(_) | Observation::Downloaded(_), None) => {}
            (Observation::Went(url), _) => {
                if self
                    .raw
                    .events
                    .last()
                    .is_some_and(|last| matches!(last.deed, Deed::Goto { .. }) && last.download.is_none())
                    && self.raw.events.len() == 1
                {
                    self.pop();
                }
                self.push(Deed::Goto { url: self.relative(&url) }, None);
            }
            (Observation::Did(gesture, Some(sighting)), _) => self.gesture(gesture, &sighting),
            (Observation::Did(Gesture::Press(keys), None), _) => self.push(Deed::Press { keys, on: None }, None),
            (Observation::Did(..), _) => {}
        }
    }

    /// Records a command with what it did.
    pub fn ran(&mut self, command: &str, output: &Output) {
        match output.exit {
            Some(exit) => self.push(Deed::Run { command: command.into(), exit, output: output.tail() }, None),
            None => self.warnings.push("that command did not end, so it was not recorded".into()),
        }
    }

    /// Records a step that was not observed but is known, as when importing. `secret` is the field's, if it has one.
    pub fn add(&mut self, mut deed: Deed, secret: bool) {
        match &mut deed {
            Deed::Goto { url } => *url = self.relative(url),
            Deed::Fill { target, value } if secret && !value.is_empty() && !has_marker(value) => {
                *value = self.keep_secret(Handle(u64::MAX - self.handles.len() as u64), target, value);
            }
            _ => {}
        }
        self.push(deed, None);
    }

    /// Adds what changed in the files that were watched.
    pub fn traced(&mut self, traces: Vec<Trace>) {
        self.raw.traces = Some(traces);
    }

    /// The messages and headings that the page shows now.
    pub fn outline(&self) -> Vec<String> {
        self.now.lines.iter().filter(|line| line.weight > 0).map(|line| line.text.clone()).collect()
    }

    /// The demonstration so far, fit to be written to a file.
    pub fn trajectory(&self) -> Trajectory {
        self.redacted().0
    }

    /// Like [`Self::trajectory`], with the name and value of each secret that was taken out.
    pub fn redacted(&self) -> (Trajectory, Vec<(String, String)>) {
        let mut trajectory = self.raw.clone();
        let typed: String = trajectory.events.iter().map(|event| format!("{}\n", event.deed)).collect();
        let stored = remove_tokens(trajectory.traces.as_deref_mut().unwrap_or_default(), &|text| typed.contains(text));
        let passwords = self.passwords.iter().map(|(_, name, value)| NamedSecret::new(name, value));
        let secrets = redact_trajectory(&mut trajectory, passwords.filter(NamedSecret::is_distinct).collect(), &stored);
        (trajectory, secrets.into_iter().map(|secret| (secret.name, secret.value)).collect())
    }

    fn relative(&self, address: &str) -> String {
        match url::Url::parse(address) {
            Ok(url) if Some(url.origin()) == self.origin => url[url::Position::BeforePath..].into(),
            _ => address.into(),
        }
    }

    fn show(&mut self, screen: Screen) {
        self.now = Screen { url: self.relative(&screen.url), ..screen };
        let telling = |lines: Vec<&super::Line>| {
            let mut lines: Vec<_> = lines.into_iter().cloned().collect();
            lines.sort_by_key(|line| std::cmp::Reverse(line.weight));
            lines.truncate(MAX_LINES);
            lines
        };
        let old: HashSet<&str> = self.before.lines.iter().map(|line| line.text.as_str()).collect();
        let new = self.now.lines.iter().filter(|line| !old.contains(line.text.as_str()));
        let url = if self.now.url == self.before.url { String::new() } else { self.now.url.clone() };
        let appeared = Screen { url, lines: telling(new.collect()) };
        if let Some(last) = self.raw.events.iter_mut().rfind(|event| works_the_page(&event.deed)) {
            last.appeared = appeared;
        }
        self.raw.end = Screen { url: self.now.url.clone(), lines: telling(self.now.lines.iter().collect()) };
    }

    fn push(&mut self, deed: Deed, handle: Option<Handle>) {
        if works_the_page(&deed) {
            self.before = self.now.clone();
        }
        self.raw.events.push(Event::from(deed));
        self.handles.push(handle);
    }

    fn pop(&mut self) -> Option<Deed> {
        self.handles.pop();
        self.raw.events.pop().map(|event| event.deed)
    }

    /// Takes back the last event if `test` holds of it and its element.
    fn pop_if(&mut self, test: impl Fn(&Deed, Option<Handle>) -> bool) -> Option<Deed> {
        let last = self.raw.events.last().zip(self.handles.last());
        last.is_some_and(|(event, handle)| test(&event.deed, *handle) && event.dialog.is_none())
            .then(|| self.pop())
            .flatten()
    }

    fn spot(&mut self, Sighting { element, page }: &Sighting) -> Spot {
        let target = locate(element, page).unwrap_or_else(|| {
            let plain = Target::named(&element.role, &tidy(&element.name));
            self.warnings.push(format!("no target singles out that {}; the step will need your hand", element.role));
            plain
        });
        Spot::from(&target)
    }

    fn gesture(&mut self, gesture: Gesture, sighting: &Sighting) {
        let Element { handle, role, name, password, .. } = &sighting.element;
        let own = Some(*handle);
        let deed = match gesture {
            Gesture::Chooser => return drop(self.pop_if(|deed, _| matches!(deed, Deed::Click { .. }))),
            Gesture::Click => {
                let opener = |deed: &Deed, _| matches!(deed, Deed::Click { target } if target.role.as_deref() == Some("combobox"));
                match (role == "option").then(|| self.pop_if(opener)).flatten() {
                    Some(Deed::Click { target }) => Deed::Select { target, values: vec![tidy(name)] },
                    _ => Deed::Click { target: self.spot(sighting) },
                }
            }
            Gesture::DoubleClick => {
                let mut clicks = std::iter::from_fn(|| {
                    self.pop_if(|deed, handle| matches!(deed, Deed::Click { .. }) && handle == own)
                });
                match (clicks.next(), clicks.next()) {
                    (_, Some(Deed::Click { target })) => Deed::DoubleClick { target },
                    _ => Deed::DoubleClick { target: self.spot(sighting) },
                }
            }
            Gesture::Fill(value) => {
                let target = match self.pop_if(|deed, handle| matches!(deed, Deed::Fill { .. }) && handle == own) {
                    Some(Deed::Fill { target, .. }) => target,
                    _ => self.spot(sighting),
                };
                let value =
                    if *password && !value.is_empty() { self.keep_secret(*handle, &target, &value) } else { value };
                Deed::Fill { target, value }
            }
            Gesture::Select(values) => {
                self.pop_if(|deed, handle| matches!(deed, Deed::Select { .. }) && handle == own);
                Deed::Select { target: self.spot(sighting), values }
            }
            Gesture::Check(true) => Deed::Check { target: self.spot(sighting) },
            Gesture::Check(false) => Deed::Uncheck { target: self.spot(sighting) },
            Gesture::Hover => Deed::Hover { target: self.spot(sighting) },
            // A key goes to the field that was just filled without being told to.
            Gesture::Press(keys) => {
                Deed::Press { keys, on: (self.handles.last() != Some(&own)).then(|| self.spot(sighting)) }
            }
            Gesture::Upload(files) => Deed::Upload { target: self.spot(sighting), files },
            Gesture::Drag(to) => Deed::Drag { target: self.spot(sighting), to: self.spot(&to) },
        };
        // A label and its control, or a file chooser, may tell of one change twice.
        if matches!(deed, Deed::Check { .. } | Deed::Uncheck { .. } | Deed::Upload { .. }) {
            self.pop_if(|last, handle| *last == deed && handle == own);
        }
        self.push(deed, own);
    }

    /// Notes a field's secret value, and gives what stands for it. A password that is confirmed is one input.
    fn keep_secret(&mut self, field: Handle, target: &Spot, value: &str) -> String {
        self.passwords.retain(|(other, ..)| *other != field);
        let same = self.passwords.iter().find(|(.., other)| other == value).map(|(_, name, _)| name.clone());
        let label = Some(target.label()).filter(|label| !label.is_empty()).unwrap_or("password");
        let name =
            same.unwrap_or_else(|| input_name(label, |name| self.passwords.iter().any(|(_, taken, _)| taken == name)));
        self.passwords.push((field, name.clone(), value.into()));
        marker(&name)
    }
}
