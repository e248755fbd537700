//! Makes steps of the journal. Each entry belongs to a step, or had no effect, or becomes a `todo`.

use std::ops::Range;
use std::sync::Arc;

use teachreplay_engine::actions::values;
use teachreplay_engine::computer::Handle;
use teachreplay_engine::computer::recording::GestureKind;
use teachreplay_engine::model::PlainTarget;

use super::controls::{Intent, Worked, worked_by};
use super::journal::{Done, Entry, Gesture};
use super::mends::{Mend, Reading, StepKey, reads};
use super::subject::{Facts, Subject};
use crate::trajectory::{RecordedAction, RecordedStep};

/// A step, with where it came from.
pub(super) struct Folded {
    pub step: RecordedStep,
    /// Its entries in the journal, with those after it that had no effect.
    pub entries: Range<usize>,
    /// The element that it works.
    pub element: Option<Handle>,
    /// Whether its value is a secret.
    pub is_secret: bool,
    /// Whether it only prepares the next step, as a hover does. What its entries led to is that step's.
    pub prepares: bool,
    pub facts: Arc<Facts>,
}

impl Folded {
    pub fn key(&self) -> StepKey {
        StepKey { entry: self.entries.start, element: self.element, prepares: self.prepares }
    }
}

/// The steps so far, and the entry that is being read.
pub(super) struct StepBuilder<'a> {
    pub journal: &'a [Entry],
    mends: &'a [Mend],
    pub at: usize,
    pub steps: Vec<Folded>,
    /// Whether the last step has left a list or a calendar open, which its replay closes.
    pub left_open: bool,
    /// The suggestion that the next gesture clicks, by the words that were typed for it.
    suggestion: Option<PlainTarget>,
}

pub(super) fn fold(journal: &[Entry], mends: &[Mend]) -> Vec<Folded> {
    let mut folder = StepBuilder { journal, mends, at: 0, steps: Vec::new(), left_open: false, suggestion: None };
    while let Some(entry) = journal.get(folder.at) {
        let count = match &entry.done {
            Done::Step { step, is_secret } => {
                folder.add_step(step, *is_secret);
                1
            }
            Done::Gesture(gesture) => folder.add_gestures(gesture),
        };
        folder.at += count;
        if let Some(last) = folder.steps.last_mut() {
            last.entries.end = folder.at;
        }
    }
    folder.steps
}

impl<'a> StepBuilder<'a> {
    /// Whether the entry at hand is to be read in that way.
    pub fn reads(&self, reading: Reading) -> bool {
        reads(self.mends, self.at, reading)
    }

    fn add_step(&mut self, step: &RecordedStep, is_secret: bool) {
        self.left_open = false;
        self.push(step.clone(), None).is_secret = is_secret;
    }

    /// Reads the gesture at hand, with those after it that are a part of the same step. Says how many it has read.
    fn add_gestures(&mut self, gesture: &'a Gesture) -> usize {
        let on_control = self.gestures_on_control();
        let worked = worked_by(&on_control).filter(|_| !self.reads(Reading::Apart));
        let Some((worked, control)) = worked.zip(gesture.control.as_ref()) else {
            match self.suggestion.take() {
                Some(target) => {
                    let subject = Subject { target: Some(target), choices: Vec::new(), ..gesture.subject.clone() };
                    self.push_on(&subject, "clicked", |target| RecordedAction::Click { target });
                }
                None => self.add_gesture(gesture),
            }
            self.left_open = false;
            return 1;
        };
        let Worked { intent, count } = worked;
        self.prepare(gesture, control);
        let is_secret = on_control[..count].iter().any(|gesture| gesture.subject.element.password);
        if self.last_is_on(control, |action| matches!(action, RecordedAction::Fill { .. })) {
            self.take_back();
        }
        if let Intent::Suggest(_, target) = &intent {
            self.suggestion = Some(*target.clone());
        }
        let step = self.push_on(control, "worked", |target| match intent {
            Intent::Select(values) => RecordedAction::Select { target, values },
            Intent::Fill(value) | Intent::Suggest(value, _) => RecordedAction::Fill { target, value },
        });
        step.is_secret = is_secret;
        if let Some(open) = on_control[..count].iter().rev().find_map(|gesture| gesture.seen.open.as_ref()) {
            Arc::make_mut(&mut step.facts).shown_options = values::option_labels(open);
        }
        let state = on_control[count - 1].result.control.as_ref();
        self.left_open = state.is_some_and(|state| state.popups.iter().any(|popup| popup.floats));
        count
    }

    /// The gestures from here on that work one control, up to one that leads away or opens a dialog.
    fn gestures_on_control(&self) -> Vec<&'a Gesture> {
        let is_plain = |entry: &&Entry| !entry.led_away && entry.dialogs.is_empty() && entry.download.is_none();
        let gestures = self.journal[self.at..].iter().take_while(is_plain).map_while(Entry::gesture);
        let control = self.journal[self.at].gesture().and_then(|gesture| gesture.seen.control);
        let works_it = |gesture: &&Gesture| {
            gesture.seen.control == control || matches!(gesture.seen.kind, GestureKind::DoubleClick)
        };
        gestures.take_while(works_it).collect()
    }

    /// Adds the steps that bring the element of a gesture into sight.
    pub fn prepare(&mut self, gesture: &Gesture, subject: &Subject) {
        if gesture.seen.scrolled_to && gesture.hovers.is_empty() {
            self.push_on(subject, "scrolled to", |target| RecordedAction::ScrollTo { target }).prepares = true;
        }
        // The pointer of a replay is still on what it has just clicked.
        for hovered in gesture.hovers.iter().filter(|hovered| hovered.target.is_some()) {
            if !self.last_is_on(hovered, |action| matches!(action, RecordedAction::Click { .. })) {
                self.push_on(hovered, "pointed at", |target| RecordedAction::Hover { target }).prepares = true;
            }
        }
    }

    pub fn push(&mut self, step: impl Into<RecordedStep>, element: Option<Handle>) -> &mut Folded {
        let entries = self.at..self.at + 1;
        let facts = Arc::default();
        self.steps.push(Folded { step: step.into(), entries, element, is_secret: false, prepares: false, facts });
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    /// Adds a step on an element, or else a `todo` that says what the teacher `did` to it.
    pub fn push_on(
        &mut self,
        subject: &Subject,
        did: &str,
        action: impl FnOnce(PlainTarget) -> RecordedAction,
    ) -> &mut Folded {
        let Some(target) = subject.target.clone() else {
            return self.push_todo(format!("{did} {} that no target singles out", subject.in_words()));
        };
        let step = RecordedStep { choices: subject.choices.clone(), ..action(target).into() };
        let folded = self.push(step, Some(subject.element.handle));
        folded.facts = subject.facts.clone();
        folded
    }

    pub fn push_todo(&mut self, what: String) -> &mut Folded {
        self.push(RecordedAction::Todo { what }, None)
    }

    /// Whether the last step is on that element, and `fits`. One that opened a dialog had an effect of its own.
    pub fn last_is_on(&self, subject: &Subject, fits: fn(&RecordedAction) -> bool) -> bool {
        self.steps.last().is_some_and(|last| {
            let had_dialog = self.journal[last.entries.clone()].iter().any(|entry| !entry.dialogs.is_empty());
            // A list that sorts itself may have given the element to another record.
            let record_of = |target: Option<&PlainTarget>| target?.within.as_ref()?.text.clone();
            let records = record_of(last.step.action.target()).zip(record_of(subject.target.as_ref()));
            let is_reused = records.is_some_and(|(earlier, own)| earlier != own);
            last.element == Some(subject.element.handle) && !is_reused && fits(&last.step.action) && !had_dialog
        })
    }

    pub fn take_back(&mut self) -> Option<Folded> {
        self.steps.pop()
    }
}
