//! All that happened in a demonstration, in order, before any of it is a step.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::recording::{
    DialogAnswer, GestureKind, GestureResult, LineKind, SeenElement, SeenGesture, SeenLine, SeenPage,
};
use teachreplay_engine::computer::{Element, Handle, Kind, PageRequest};
use teachreplay_engine::names::holds_value;
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::targets::Purpose;

use super::choices;
use super::subject::{Known, Sighted, Subject};
use crate::compile::ids_in;
use crate::trajectory::{RecordedAction, RecordedStep};

/// One thing that the teacher did, and what followed it.
pub(super) struct Entry {
    pub done: Done,
    pub began: Duration,
    pub page_before: Arc<SeenPage>,
    /// The page as it was last seen before the next entry.
    pub page_after: Arc<SeenPage>,
    /// The messages that showed in between, whether they have stayed or not.
    pub messages: Vec<SeenLine>,
    /// Whether it led to another page or tab.
    pub led_away: bool,
    /// Whether the page wrote to the clipboard.
    pub copied: bool,
    pub dialogs: Vec<DialogAnswer>,
    pub download: Option<String>,
    /// The requests that may write, and the messages on sockets.
    pub sent: Vec<PageRequest>,
}

pub(super) enum Done {
    Gesture(Box<Gesture>),
    /// What is a step as it stands, such as an address or a command. It may fill in a secret.
    Step {
        step: Box<RecordedStep>,
        is_secret: bool,
    },
}

/// A gesture, with the elements that it names.
pub(super) struct Gesture {
    pub seen: SeenGesture,
    pub result: GestureResult,
    pub subject: Subject,
    pub control: Option<Subject>,
    /// What it was dropped on.
    pub to: Option<Subject>,
    pub hovers: Vec<Subject>,
    pub scrolled_past: Option<Subject>,
}

impl Entry {
    pub fn gesture(&self) -> Option<&Gesture> {
        match &self.done {
            Done::Gesture(gesture) => Some(gesture),
            Done::Step { .. } => None,
        }
    }

    /// Whether the page made anything of it.
    pub fn had_effect(&self) -> bool {
        let in_page = self.gesture().is_some_and(|gesture| gesture.result.changed || gesture.result.requested);
        let moved = self.page_before.url != self.page_after.url;
        in_page || moved || self.led_away || !self.dialogs.is_empty() || self.download.is_some()
    }

    pub fn has_written(&self) -> bool {
        self.sent.iter().any(|request| !request.is_message())
    }

    pub fn works_the_page(&self) -> bool {
        match &self.done {
            Done::Gesture(_) => true,
            Done::Step { step, .. } => step.action.works_the_page(),
        }
    }
}

#[derive(Default)]
pub(super) struct Journal {
    pub entries: Vec<Entry>,
    pub page: Arc<SeenPage>,
    /// For each line that a page has shown, how many entries there were by then.
    pub first_shown: HashMap<String, usize>,
    /// Each element as it was last described.
    sighted: HashMap<Handle, Sighted>,
    pub known: Known,
    /// When the next entry began.
    pub now: Duration,
}

impl Journal {
    pub fn add(&mut self, done: Done) {
        self.entries.push(Entry {
            done,
            began: self.now,
            page_before: self.page.clone(),
            page_after: self.page.clone(),
            messages: Vec::new(),
            led_away: false,
            copied: false,
            dialogs: Vec::new(),
            download: None,
            sent: Vec::new(),
        });
    }

    /// Forgets the entries from this one on.
    pub fn truncate(&mut self, first: usize) {
        self.entries.truncate(first);
        for shown_at in self.first_shown.values_mut() {
            *shown_at = first.min(*shown_at);
        }
    }

    pub fn add_step(&mut self, step: impl Into<RecordedStep>, is_secret: bool) {
        self.add(Done::Step { step: Box::new(step.into()), is_secret });
    }

    pub fn describe(&mut self, seen: SeenElement) {
        self.known.values = self.entries.iter().filter_map(|entry| entry.gesture()?.result.value.clone()).collect();
        self.sighted.insert(seen.element.handle, seen.into());
    }

    pub fn subject(&self, element: Handle, purpose: Purpose) -> Subject {
        self.subject_in_list(element, purpose, None)
    }

    fn subject_in_list(&self, element: Handle, purpose: Purpose, option_of: Option<String>) -> Subject {
        let sighted = self.sighted.get(&element);
        sighted.map(|sighted| sighted.subject(purpose, option_of, &self.known)).unwrap_or_default()
    }

    /// What `label` makes of an element, if its page had that.
    pub fn label_by(&self, element: Handle, label: fn(&SurveyedPage, usize) -> Option<String>) -> Option<String> {
        let sighted = self.sighted.get(&element)?;
        label(&sighted.page, sighted.place()?)
    }

    pub fn add_gesture(&mut self, seen: SeenGesture) {
        let purpose = if matches!(seen.kind, GestureKind::Copy(_)) { Purpose::Read } else { Purpose::Act };
        let to = match seen.kind {
            GestureKind::Drag { to, .. } => Some(self.subject(to, Purpose::DropOn)),
            _ => None,
        };
        let gesture = Gesture {
            subject: self.subject_in_list(seen.element, purpose, self.list_of_option(&seen)),
            control: seen.control.map(|control| self.subject(control, Purpose::Act)),
            hovers: self.hovers_of(&seen),
            scrolled_past: seen.scrolled_past.map(|text| self.subject(text, Purpose::Act)),
            result: GestureResult::default(),
            to,
            seen,
        };
        self.add(Done::Gesture(Box::new(gesture)));
    }

    /// The label of the list that a gesture has clicked an option of, if it has.
    fn list_of_option(&self, seen: &SeenGesture) -> Option<String> {
        let element = &self.sighted.get(&seen.element)?.element;
        let list = self.sighted.get(&seen.control?)?;
        // In a list of choices, an option may well be a link.
        let is_command =
            matches!(element.role.as_str(), "button" | "link" | "menuitem") && list.element.role != "combobox";
        let is_in_list = seen.part.is_some() && matches!(seen.kind, GestureKind::Click(_));
        if !is_in_list || is_command || element.kind == Kind::Field {
            return None;
        }
        Some(choices::label_of_control(&list.page, list.place()?))
    }

    /// What had to be hovered for the element of a gesture to show. In a record, that is the record.
    fn hovers_of(&self, seen: &SeenGesture) -> Vec<Subject> {
        let mut hovers: Vec<Subject> = Vec::new();
        for hovered in seen.hovers.iter().filter_map(|hovered| self.sighted.get(hovered)) {
            let record = self.sighted.get(&seen.element).and_then(|element| element.record_with(hovered, &self.known));
            let subject = record.unwrap_or_else(|| hovered.subject(Purpose::Act, None, &self.known));
            let handle = subject.element.handle;
            if handle != seen.element && !hovers.iter().any(|earlier| earlier.element.handle == handle) {
                hovers.push(subject);
            }
        }
        hovers
    }

    /// The latest gesture on an element that `fits`.
    fn latest_on(&mut self, element: Handle, fits: fn(&GestureKind) -> bool) -> Option<&mut Gesture> {
        self.entries.iter_mut().rev().find_map(|entry| match &mut entry.done {
            Done::Gesture(gesture) if gesture.seen.element == element && fits(&gesture.seen.kind) => {
                Some(&mut **gesture)
            }
            _ => None,
        })
    }

    pub fn note_result(&mut self, result: GestureResult) {
        if let Some(gesture) = self.latest_on(result.element, |_| true) {
            gesture.result = result;
        }
    }

    /// A field that changes its value as it is left, as by cutting a number that is too large, is filled with that.
    pub fn note_left(&mut self, field: Element) {
        let Some(edit) = self.latest_on(field.handle, |kind| matches!(kind, GestureKind::Edit)) else { return };
        let (Some(typed), Some(kept)) = (&edit.result.value, field.value) else { return };
        // A list puts the label of its choice in place of what was searched for.
        if !kept.is_empty() && !holds_value(typed, &kept) && edit.subject.element.role != "combobox" {
            edit.result.value = Some(kept);
        }
    }

    /// The entry that what the page does now is put down to.
    fn cause(&mut self) -> Option<&mut Entry> {
        self.entries.iter_mut().rfind(|entry| entry.works_the_page())
    }

    /// Adds something that the page has done to the entry that it is put down to.
    pub fn note(&mut self, add: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.cause() {
            add(entry);
        }
    }

    /// Takes in more of a request that an entry has already. Says whether one has.
    pub fn update(&mut self, request: &PageRequest) -> bool {
        let mut sent = self.entries.iter_mut().rev().flat_map(|entry| entry.sent.iter_mut().rev());
        let known = sent.find(|known| known.number <= request.number).filter(|known| known.number == request.number);
        known.map(|known| known.clone_from(request)).is_some()
    }

    pub fn add_hover(&mut self, subject: Subject) {
        let todo =
            RecordedAction::Todo { what: format!("pointed at {} that no target singles out", subject.in_words()) };
        let action = subject.target.map_or(todo, |target| RecordedAction::Hover { target });
        self.add_step(RecordedStep { choices: subject.choices, ..action.into() }, false);
    }

    pub fn note_page(&mut self, page: SeenPage) {
        let page = Arc::new(page);
        let has_written = self.cause().is_some_and(|entry| entry.has_written());
        let mut new_texts = vec![page.url.as_str()];
        for line in &page.lines {
            if !self.first_shown.contains_key(&line.text) {
                self.first_shown.insert(line.text.clone(), self.entries.len());
                new_texts.push(&line.text);
            }
        }
        for id in new_texts.into_iter().flat_map(ids_in) {
            self.known.is_new_id.entry(id.into()).or_insert(has_written);
        }
        if let Some(entry) = self.cause() {
            let is_new = |line: &&SeenLine| {
                line.kind == LineKind::Message && !entry.messages.iter().any(|it| it.text == line.text)
            };
            let messages: Vec<SeenLine> = page.lines.iter().filter(is_new).cloned().collect();
            entry.messages.extend(messages);
            entry.page_after = page.clone();
        }
        self.page = page;
    }
}
