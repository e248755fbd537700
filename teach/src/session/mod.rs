//! Turns what a page observes into the steps that the teacher meant.

mod gestures;
mod passwords;

use std::cmp::Reverse;
use std::collections::HashSet;

use teachreplay_engine::computer::{Handle, Output};
use teachreplay_engine::model::Target;
use teachreplay_engine::teach::redaction::{self, NamedSecret};
use teachreplay_engine::teach::{Gesture, Line, Observation, Screen, Trace};

use crate::trajectory::{RecordedAction, RecordedStep, Trajectory};
use passwords::Passwords;

/// The most lines of a page that are kept for one step.
const MAX_LINES: usize = 12;

/// A demonstration in progress.
pub struct TeachSession {
    /// With its tokens still in it, so it is never given out.
    unredacted: Trajectory,
    /// For each of its steps, the element that was worked.
    elements: Vec<Option<Handle>>,
    /// Addresses on this origin are recorded as paths.
    app: Option<url::Origin>,
    /// What the page showed before the last step that worked it.
    screen_before: Screen,
    screen_now: Screen,
    passwords: Passwords,
    warnings: Vec<String>,
}

impl TeachSession {
    /// Begins with an empty `trajectory`, which says what is taught, on the app at `app_url`.
    pub fn new(trajectory: Trajectory, app_url: Option<&str>) -> Self {
        Self {
            elements: vec![None; trajectory.steps.len()],
            unredacted: trajectory,
            app: app_url.and_then(|url| url::Url::parse(url).ok()).map(|url| url.origin()),
            screen_before: Screen::default(),
            screen_now: Screen::default(),
            passwords: Passwords::default(),
            warnings: Vec::new(),
        }
    }

    /// Takes in one thing that happened in the teacher's tab.
    pub fn observe(&mut self, observation: Observation) {
        match observation {
            Observation::Shown(screen) => self.note_screen(screen),
            Observation::Went(url) => self.record_goto(&url),
            Observation::Did(gesture, Some(seen)) => self.record_gesture(gesture, &seen),
            Observation::Did(Gesture::Press(keys), None) => self.push(RecordedAction::Press { keys, on: None }, None),
            Observation::Did(_, None) => {}
            Observation::Answered(answer) => {
                if let Some(step) = self.last_step_on_the_page() {
                    step.dialog = Some(answer);
                }
            }
            Observation::Downloaded(file) => {
                if let Some(step) = self.last_step_on_the_page() {
                    step.download = Some(file);
                }
            }
        }
    }

    /// Records a command with what it did.
    pub fn record_command(&mut self, command: &str, output: &Output) {
        match output.exit {
            Some(exit) => self.push(RecordedAction::Run { command: command.into(), exit, output: output.tail() }, None),
            None => self.warnings.push("that command did not end, so it was not recorded".into()),
        }
    }

    /// Records a step of another recorder. `is_secret` tells whether it works on a password field.
    pub(crate) fn record_imported(&mut self, mut action: RecordedAction, is_secret: bool) {
        match &mut action {
            RecordedAction::Goto { url } => *url = self.relative(url),
            RecordedAction::Fill { target, value }
                if is_secret && !value.is_empty() && !redaction::has_marker(value) =>
            {
                *value = self.passwords.keep(None, target.label(), value);
            }
            _ => {}
        }
        self.push(action, None);
    }

    /// Gives the last step the target by which it was asked for, in place of the one that was worked out for it.
    pub fn retarget_last(&mut self, target: &Target) {
        if let Some(recorded) = self.unredacted.steps.last_mut().and_then(|step| step.action.target_mut()) {
            *recorded = target.into();
        }
    }

    /// Records what changed in the files that were watched.
    pub fn record_traces(&mut self, traces: Vec<Trace>) {
        self.unredacted.traces = Some(traces);
    }

    /// The messages and headings that the page shows now.
    pub fn headlines(&self) -> Vec<String> {
        self.screen_now.lines.iter().filter(|line| line.weight > 0).map(|line| line.text.clone()).collect()
    }

    /// What could not be recorded as it was done, since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The demonstration so far, with no secret in it.
    pub fn trajectory(&self) -> Trajectory {
        let mut trajectory = self.unredacted.clone();
        self.redact(&mut trajectory);
        trajectory
    }

    /// The secrets that [`Self::trajectory`] leaves out.
    pub fn secrets(&self) -> Vec<NamedSecret> {
        self.redact(&mut self.unredacted.clone())
    }

    /// Takes the passwords and whatever looks like a token out of `trajectory`, and gives them.
    fn redact(&self, trajectory: &mut Trajectory) -> Vec<NamedSecret> {
        // What the teacher typed is a value, however random it looks in a watched file.
        let typed: String = trajectory.steps.iter().map(|step| format!("{}\n", step.action)).collect();
        let traces = trajectory.traces.as_deref_mut().unwrap_or_default();
        let stored = redaction::remove_tokens(traces, &|text| typed.contains(text));
        redaction::redact_trajectory(trajectory, self.passwords.distinct(), &stored)
    }

    fn record_goto(&mut self, url: &str) {
        // Where the teacher leaves the first page at once, the skill begins at the second.
        if let [only] = &self.unredacted.steps[..]
            && matches!(only.action, RecordedAction::Goto { .. })
            && only.download.is_none()
        {
            self.pop();
        }
        self.push(RecordedAction::Goto { url: self.relative(url) }, None);
    }

    /// Notes what the page shows. What is new on it is put down to the last step.
    fn note_screen(&mut self, screen: Screen) {
        let now = Screen { url: self.relative(&screen.url), lines: screen.lines };
        let old_lines: HashSet<&str> = self.screen_before.lines.iter().map(|line| line.text.as_str()).collect();
        let new_lines = now.lines.iter().filter(|line| !old_lines.contains(line.text.as_str()));
        let mut appeared = Screen { url: String::new(), lines: most_telling(new_lines) };
        if now.url != self.screen_before.url {
            appeared.url = now.url.clone();
        }
        if let Some(step) = self.last_step_on_the_page() {
            step.appeared = appeared;
        }
        self.unredacted.end = Screen { url: now.url.clone(), lines: most_telling(now.lines.iter()) };
        self.screen_now = now;
    }

    fn relative(&self, address: &str) -> String {
        match url::Url::parse(address) {
            Ok(url) if Some(url.origin()) == self.app => url[url::Position::BeforePath..].into(),
            _ => address.into(),
        }
    }

    fn last_step_on_the_page(&mut self) -> Option<&mut RecordedStep> {
        self.unredacted.steps.iter_mut().rfind(|step| step.action.works_the_page())
    }

    fn push(&mut self, action: RecordedAction, element: Option<Handle>) {
        if action.works_the_page() {
            self.screen_before = self.screen_now.clone();
        }
        self.unredacted.steps.push(action.into());
        self.elements.push(element);
    }

    fn pop(&mut self) -> Option<RecordedAction> {
        self.elements.pop();
        self.unredacted.steps.pop().map(|step| step.action)
    }
}

/// The first few of `lines`, with messages ahead of headings, and those ahead of other text.
fn most_telling<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<Line> {
    let mut lines: Vec<Line> = lines.cloned().collect();
    lines.sort_by_key(|line| Reverse(line.weight));
    lines.truncate(MAX_LINES);
    lines
}
