//! Turns what a page observes into the steps that the teacher meant.
//!
//! Everything goes into the `journal` as it happens. `fold` makes steps of that, anew each time, since a later gesture
//! may show what an earlier one was for: the click on a list was the start of a `select`. `plan` adds what came
//! of each step, and the `mends` that a rehearsal has found.

mod appeared;
mod browsing;
mod choices;
mod controls;
mod fold;
mod gestures;
mod journal;
mod keys;
mod mends;
mod needed_text;
mod passwords;
mod plan;
mod sends;
mod subject;
mod watched;

pub(crate) use mends::{Change, Mend, Reading};
pub(crate) use plan::{Plan, PlannedStep};
pub(crate) use subject::{Aim, best_target};
pub use watched::Progress;

use teachreplay_engine::computer::recording::{LineKind, PanelRequest, SeenElement, TeachEvent};
use teachreplay_engine::computer::{Element, Handle, Output, PageRequest};
use teachreplay_engine::targets::Purpose;

use crate::redaction::NamedSecret;
use crate::trajectory::{RecordedAction, RecordedStep, Trajectory};
use fold::{Folded, fold};
use journal::Journal;
use subject::{Facts, Sighted};

/// A demonstration in progress.
pub struct TeachSession {
    /// All but its steps and its last page.
    trajectory: Trajectory,
    journal: Journal,
    /// Addresses on this origin are recorded as paths.
    app: Option<url::Origin>,
    /// The element whose hover has begun a request that is not known yet.
    pointed_at: Option<Handle>,
    /// Of the steps that were replayed before the teacher took over.
    earlier_secrets: Vec<NamedSecret>,
    /// Those that the app has written into what was watched.
    stored_tokens: Vec<String>,
    pub(crate) sent_earlier: Vec<PageRequest>,
    pub(crate) mends: Vec<Mend>,
    is_finished: bool,
    warnings: Vec<String>,
}

impl TeachSession {
    /// Begins with an empty `trajectory`, which says what is taught, on the app at `app_url`.
    pub fn new(trajectory: Trajectory, app_url: Option<&str>) -> Self {
        Self {
            trajectory,
            journal: Journal::default(),
            app: app_url.and_then(|url| url::Url::parse(url).ok()).map(|url| url.origin()),
            pointed_at: None,
            earlier_secrets: Vec::new(),
            stored_tokens: Vec::new(),
            sent_earlier: Vec::new(),
            mends: Vec::new(),
            is_finished: false,
            warnings: Vec::new(),
        }
    }

    /// Takes in one thing that happened in the teacher's browser.
    pub fn take_in(&mut self, event: TeachEvent) {
        if let TeachEvent::Sent(request) = &event
            && (self.journal.update(request) || !self.is_to_the_app(request))
        {
            return;
        }
        let pointed_at = match &event {
            TeachEvent::PointedAt(element) => self.pointed_at.replace(*element),
            TeachEvent::Gesture(_) | TeachEvent::Sent(_) => self.pointed_at.take(),
            _ => None,
        };
        match event {
            TeachEvent::Time(time) => self.journal.now = time,
            TeachEvent::Went(url) => self.record_goto(&url),
            TeachEvent::Page(page) => self.journal.note_page(page),
            TeachEvent::Element(seen) => self.journal.describe(*seen),
            TeachEvent::Gesture(gesture) => self.journal.add_gesture(*gesture),
            TeachEvent::Result(result) => self.journal.note_result(*result),
            TeachEvent::Left(field) => self.journal.note_left(*field),
            TeachEvent::Browsed(browsing) => self.journal.add_step(self.action_of(&browsing), false),
            TeachEvent::Asked(PanelRequest::Point { tool, element }) => self.use_tool(tool, element),
            TeachEvent::Asked(PanelRequest::Undo) => self.undo(),
            TeachEvent::Asked(PanelRequest::Finish) => self.is_finished = true,
            TeachEvent::Sent(request) => {
                if let Some(element) = pointed_at.filter(|_| !request.is_message()) {
                    self.journal.add_hover(self.journal.subject(element, Purpose::Act));
                }
                self.journal.note(|entry| entry.sent.push(request));
            }
            TeachEvent::LedAway => self.journal.note(|entry| entry.led_away = true),
            TeachEvent::Copied => self.journal.note(|entry| entry.copied = true),
            TeachEvent::Answered(answer) => self.journal.note(|entry| entry.dialogs.push(answer)),
            TeachEvent::Downloaded(file) => self.journal.note(|entry| entry.download = Some(file)),
            TeachEvent::PointedAt(_) => {}
        }
    }

    fn is_to_the_app(&self, request: &PageRequest) -> bool {
        self.app.as_ref().is_some_and(|app| request.goes_to_site_of(&app.ascii_serialization()))
    }

    /// Whether the teacher has said in the panel that the task is done.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn folded(&self) -> Vec<Folded> {
        fold(&self.journal.entries, &self.mends)
    }

    fn record_goto(&mut self, url: &str) {
        // Where the teacher leaves the first page at once, the skill begins at the second.
        if let [only] = &self.folded()[..]
            && matches!(only.step.action, RecordedAction::Goto { .. })
            && self.journal.entries.iter().all(|entry| entry.download.is_none())
        {
            self.journal.truncate(0);
        }
        self.journal.add_step(RecordedAction::Goto { url: self.relative(url) }, false);
    }

    /// Takes the last step back, unless it is the first page. What it did to the app stays done.
    fn undo(&mut self) {
        match self.folded().last().map(|last| last.entries.start) {
            Some(start) if start > 0 || !self.begins_with_goto() => self.journal.truncate(start),
            _ => self.warnings.push("there is no step to undo".into()),
        }
    }

    fn begins_with_goto(&self) -> bool {
        self.trajectory.after.is_none() && self.trajectory.kept.is_none()
    }

    /// Records a command with what it did.
    pub fn record_command(&mut self, command: &str, output: &Output) {
        let action = match output.exit {
            Some(exit) => RecordedAction::Run { command: command.into(), exit, output: output.tail() },
            None => RecordedAction::Todo { what: "ran a command that did not end".into() },
        };
        self.journal.add_step(action, false);
    }

    /// Records a step that is known as such: another recorder's, or one that was done in the teacher's place.
    /// `is_secret` tells whether it works on a password field.
    pub fn record_step(&mut self, step: impl Into<RecordedStep>, is_secret: bool) {
        let mut step = step.into();
        if let RecordedAction::Goto { url } = &mut step.action {
            *url = self.relative(url);
        }
        self.journal.add_step(step, is_secret);
    }

    /// The messages and headings that the page shows now.
    pub fn headlines(&self) -> Vec<String> {
        let lines = self.journal.page.lines.iter();
        lines
            .filter(|line| matches!(line.kind, LineKind::Message | LineKind::Heading))
            .map(|line| line.text.clone())
            .collect()
    }

    /// What the teacher should be told, since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// How many of the steps no further gesture on the same control can change.
    pub fn settled_count(&self) -> usize {
        let control_of = |entry: &journal::Entry| entry.gesture().map(|gesture| gesture.seen.control);
        let Some(last): Option<Option<Handle>> = self.journal.entries.last().and_then(control_of) else {
            return usize::MAX;
        };
        let open =
            self.journal.entries.iter().rev().take_while(|entry| control_of(entry) == Some(last) && !entry.led_away);
        let first_open = self.journal.entries.len() - open.count();
        self.folded().iter().take_while(|step| step.entries.start < first_open).count()
    }

    /// Takes in what happened while earlier steps were replayed, which no new step has done. `secrets` are theirs.
    pub fn take_in_earlier(&mut self, events: Vec<TeachEvent>, secrets: Vec<NamedSecret>) {
        self.earlier_secrets = secrets;
        for event in events {
            match event {
                TeachEvent::Page(page) => self.journal.note_page(page),
                TeachEvent::Sent(request) => self.sent_earlier.push(request),
                _ => {}
            }
        }
    }

    /// The demonstration so far, with no secret in it.
    pub fn trajectory(&self) -> Trajectory {
        self.plan(&self.mends).trajectory
    }

    /// The secrets that [`Self::trajectory`] leaves out.
    pub fn secrets(&self) -> Vec<NamedSecret> {
        self.plan(&self.mends).secrets
    }

    /// The best target for an element that a rehearsal has found in the place of the one with these `facts`.
    pub(crate) fn aim_at(&self, seen: SeenElement, facts: &Facts) -> Option<(Element, Aim)> {
        let subject = Sighted::from(seen).subject(facts.purpose, facts.option_of.clone(), &self.journal.known);
        Some((subject.element, Aim { target: subject.target?, choices: subject.choices }))
    }

    /// The last text in view of what the teacher had scrolled ahead of a step.
    pub(crate) fn scrolled_past(&self, step: &PlannedStep) -> Option<Aim> {
        let up_to_it = &self.journal.entries[..=step.entries.start];
        let element = up_to_it.last()?.gesture()?.seen.element;
        // The click that has put the caret into a field is no step.
        let mut on_it =
            up_to_it.iter().rev().map_while(|entry| entry.gesture().filter(|it| it.seen.element == element));
        let subject = on_it.find_map(|gesture| gesture.scrolled_past.as_ref())?;
        Some(Aim { target: subject.target.clone()?, choices: Vec::new() })
    }

    fn relative(&self, address: &str) -> String {
        match url::Url::parse(address) {
            Ok(url) if Some(url.origin()) == self.app => url[url::Position::BeforePath..].into(),
            _ => address.into(),
        }
    }
}
