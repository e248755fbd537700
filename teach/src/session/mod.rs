//! Turns what a page observes into the steps that the teacher meant.
//!
//! Everything goes into the `journal` as it happens. `fold` makes steps of that, anew each time, since a later gesture
//! may show what an earlier one was for: the click on a list was the start of a `select`.

mod appeared;
mod browsing;
mod choices;
mod controls;
mod fold;
mod gestures;
mod journal;
mod keys;
mod needed_text;
mod passwords;
mod subject;

pub(crate) use subject::best_target;

use teachreplay_engine::computer::recording::{LineKind, PanelRequest, SentRequest, TeachEvent};
use teachreplay_engine::computer::{Handle, Output};
use teachreplay_engine::names::whole_words;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::targets::Purpose;
use teachreplay_ground_truth::Difference;

use crate::compare::Demonstrated;
use crate::redaction;
use crate::redaction::NamedSecret;
use crate::trajectory::{RecordedAction, RecordedStep, Screen, Trajectory};
use fold::{Folded, fold};
use journal::Journal;
use passwords::{Passwords, mailed_tokens};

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
    sent_earlier: Vec<SentRequest>,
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
            sent_earlier: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Takes in one thing that happened in the teacher's browser.
    pub fn take_in(&mut self, event: TeachEvent) {
        let pointed_at = match &event {
            TeachEvent::PointedAt(element) => self.pointed_at.replace(*element),
            TeachEvent::Gesture(_) | TeachEvent::Sent(_) => self.pointed_at.take(),
            _ => None,
        };
        match event {
            TeachEvent::Went(url) => self.record_goto(&url),
            TeachEvent::Page(page) => self.journal.note_page(page),
            TeachEvent::Element(seen) => self.journal.describe(*seen),
            TeachEvent::Gesture(gesture) => self.journal.add_gesture(*gesture),
            TeachEvent::Result(result) => self.journal.note_result(*result),
            TeachEvent::Left(field) => self.journal.note_left(*field),
            TeachEvent::Browsed(browsing) => self.journal.add_step(self.action_of(&browsing), false),
            TeachEvent::Asked(PanelRequest::Point { tool, element }) => self.use_tool(tool, element),
            TeachEvent::Asked(PanelRequest::Undo) => self.undo(),
            TeachEvent::Sent(request) if self.relative(&request.url) != request.url => {
                if let Some(element) = pointed_at {
                    self.journal.add_hover(self.journal.subject(element, Purpose::Act));
                }
                self.journal.note(|entry| entry.sent.push(request));
            }
            TeachEvent::LedAway => self.journal.note(|entry| entry.led_away = true),
            TeachEvent::Copied => self.journal.note(|entry| entry.copied = true),
            TeachEvent::Answered(answer) => self.journal.note(|entry| entry.dialogs.push(answer)),
            TeachEvent::Downloaded(file) => self.journal.note(|entry| entry.download = Some(file)),
            TeachEvent::Sent(_) | TeachEvent::PointedAt(_) => {}
        }
    }

    fn record_goto(&mut self, url: &str) {
        // Where the teacher leaves the first page at once, the skill begins at the second.
        if let [only] = &fold(&self.journal.entries)[..]
            && matches!(only.step.action, RecordedAction::Goto { .. })
            && self.journal.entries.iter().all(|entry| entry.download.is_none())
        {
            self.journal.truncate(0);
        }
        self.journal.add_step(RecordedAction::Goto { url: self.relative(url) }, false);
    }

    /// Takes the last step back, unless it is the first page. What it did to the app stays done.
    fn undo(&mut self) {
        match fold(&self.journal.entries).last().map(|last| last.entries.start) {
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

    /// Records what changed in the files that were watched.
    pub fn record_traces(&mut self, traces: Vec<Difference>) {
        self.trajectory.traces = Some(traces);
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
        fold(&self.journal.entries).iter().take_while(|step| step.entries.start < first_open).count()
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

    /// The demonstration so far, to compare a replay with.
    pub fn demonstrated(&self) -> Demonstrated {
        let sent_by = |step: &Folded| self.entries_of(step).iter().flat_map(|entry| entry.sent.clone()).collect();
        let (trajectory, secrets) = self.redacted();
        Demonstrated {
            trajectory,
            sent: fold(&self.journal.entries).iter().map(sent_by).collect(),
            sent_earlier: self.sent_earlier.clone(),
            secrets: Secrets::new(secrets.into_iter().map(|secret| secret.value)),
        }
    }

    /// The demonstration so far, with no secret in it.
    pub fn trajectory(&self) -> Trajectory {
        self.redacted().0
    }

    /// The secrets that [`Self::trajectory`] leaves out.
    pub fn secrets(&self) -> Vec<NamedSecret> {
        self.redacted().1
    }

    /// Takes the passwords and whatever looks like a token out of the demonstration, and gives both.
    fn redacted(&self) -> (Trajectory, Vec<NamedSecret>) {
        let folded = fold(&self.journal.entries);
        let mut passwords = Passwords::default();
        let mut trajectory = self.trajectory.clone();
        for at in 0..folded.len() {
            let mut step = self.completed(&folded[at], &folded[..at]);
            if let RecordedAction::Fill { target, value } | RecordedAction::Type { on: Some(target), text: value } =
                &mut step.action
                && folded[at].is_secret
                && !value.is_empty()
                && !redaction::has_marker(value)
            {
                *value = passwords.keep(target.label(), value);
            }
            if let RecordedAction::Goto { url } = &step.action {
                for token in mailed_tokens(url, &trajectory.steps) {
                    passwords.keep("token", token);
                }
            }
            trajectory.steps.push(step);
        }
        let page = &self.journal.page;
        trajectory.end =
            Screen { url: self.relative(&page.url), lines: appeared::most_telling(page.lines.iter(), &[]) };

        // What the teacher typed is a value, however random it looks in a watched file.
        let typed: String = trajectory.steps.iter().map(|step| format!("{}\n", step.action)).collect();
        let traces = trajectory.traces.as_deref_mut().unwrap_or_default();
        let stored = redaction::remove_tokens(traces, &|text| typed.contains(text));
        let mut secrets = redaction::redact_trajectory(
            &mut trajectory,
            [passwords.distinct(), self.earlier_secrets.clone()].concat(),
            &stored,
        );
        secrets.extend(passwords.too_short());
        needed_text::keep_only_needed(&mut trajectory);
        (trajectory, secrets)
    }

    fn entries_of(&self, step: &Folded) -> &[journal::Entry] {
        if step.prepares { &[] } else { &self.journal.entries[step.entries.clone()] }
    }

    /// A step with what came of it. `earlier` are the steps before it.
    fn completed(&self, folded: &Folded, earlier: &[Folded]) -> RecordedStep {
        let mut step = folded.step.clone();
        step.fixed = self.fixed_words(&step, earlier);
        let entries = self.entries_of(folded);
        let Some(last) = entries.iter().rfind(|entry| entry.works_the_page()) else { return step };
        let mut values: Vec<&str> = earlier.iter().flat_map(|step| step.step.action.values()).collect();
        values.extend(earlier.iter().chain([folded]).flat_map(|it| &it.step.choices).map(|it| it.value.as_str()));
        step.appeared.lines = appeared::new_lines(entries, &self.journal, &values);
        let choices = earlier.iter().chain([folded]).flat_map(|it| &it.step.choices).map(|it| it.value.as_str());
        step.gone = appeared::gone(&entries[0].page_before, &last.page_after, choices);
        if last.page_after.url != entries[0].page_before.url {
            step.appeared.url = self.relative(&last.page_after.url);
        }
        let mut dialogs = entries.iter().flat_map(|entry| entry.dialogs.iter().cloned());
        step.dialog = step.dialog.or(dialogs.next());
        step.more_dialogs.extend(dialogs);
        step.download = step.download.or(entries.iter().find_map(|entry| entry.download.clone()));
        step.wrote = entries.iter().any(|entry| !entry.sent.is_empty());
        step
    }

    /// The words of a step's targets that hold an earlier value by chance: a page showed them before that was given.
    /// A record that is searched for is the exception, and is picked by the very words of the search.
    fn fixed_words(&self, step: &RecordedStep, earlier: &[Folded]) -> Vec<String> {
        let is_fixed = |words: &&str| {
            let gives_a_part = |other: &&Folded| {
                let choices = other.step.choices.iter().map(|choice| choice.value.as_str());
                choices.chain(other.step.action.values()).any(|value| whole_words(words, value).next().is_some())
            };
            let given_at = earlier.iter().find(gives_a_part).map(|other| other.entries.start);
            let shown_at = self.journal.first_shown.get(*words);
            let is_chosen = step.choices.iter().any(|choice| choice.value == *words);
            let is_record =
                step.action.target().is_some_and(|it| !it.has_role(&["button", "tab", "menuitem", "checkbox"]));
            let is_searched = is_record && earlier.iter().any(|other| other.step.action.values().contains(words));
            !is_chosen && !is_searched && shown_at.zip(given_at).is_some_and(|(shown, given)| *shown <= given)
        };
        step.action.words_of_targets().into_iter().filter(is_fixed).map(Into::into).collect()
    }

    fn relative(&self, address: &str) -> String {
        match url::Url::parse(address) {
            Ok(url) if Some(url.origin()) == self.app => url[url::Position::BeforePath..].into(),
            _ => address.into(),
        }
    }
}
