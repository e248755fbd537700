//! The step for one click, key, edit or drag. Some change the step before them, as a second click does.

use teachreplay_engine::computer::recording::{GestureKind, Mouse, Selection, Unsupported};
use teachreplay_engine::computer::{Button, Kind, Position};
use teachreplay_engine::model::PlainTarget;

use super::fold::{Folded, StepBuilder};
use super::journal::{Entry, Gesture};
use super::mends::Reading;
use super::subject::Subject;
use crate::trajectory::{RecordedAction, RecordedMouse};

/// The roles on which a click changes `checked`.
const BOXES: [&str; 4] = ["checkbox", "switch", "radio", "menuitemcheckbox"];

impl StepBuilder<'_> {
    pub(super) fn add_gesture(&mut self, gesture: &Gesture) {
        let subject = &gesture.subject;
        match &gesture.seen.kind {
            GestureKind::Click(mouse) => self.click(gesture, mouse),
            GestureKind::DoubleClick => self.double_click(),
            GestureKind::Hover => {
                self.push_on(subject, "pointed at", |target| RecordedAction::Hover { target });
            }
            GestureKind::Drag { mouse, to_at, .. } => self.drag(gesture, mouse, *to_at),
            GestureKind::Edit => self.edit(gesture),
            GestureKind::Key(keys) => self.key(gesture, keys),
            GestureKind::Select(values) => self.select(subject, values),
            GestureKind::Check(checked) => self.check(subject, *checked),
            GestureKind::Upload(files) => {
                // The `upload` opens the chooser by itself.
                let opens = |action: &RecordedAction| {
                    matches!(action, RecordedAction::Click { .. } | RecordedAction::Press { .. })
                };
                self.replace_on(subject, "gave files to", opens, |target| RecordedAction::Upload {
                    target,
                    files: files.clone(),
                });
            }
            GestureKind::Copy(text) => self.copy(subject, text),
            GestureKind::Unsupported(what) => {
                self.push_todo(in_words(*what, subject));
            }
        }
    }

    pub(super) fn entry(&self) -> &Entry {
        &self.journal[self.at]
    }

    /// Adds a step on an element, in place of the last one if that is on the same element and `is_replaced`.
    pub(super) fn replace_on(
        &mut self,
        subject: &Subject,
        did: &str,
        is_replaced: fn(&RecordedAction) -> bool,
        action: impl FnOnce(PlainTarget) -> RecordedAction,
    ) -> &mut Folded {
        let Some(earlier) = self.last_is_on(subject, is_replaced).then(|| self.take_back()).flatten() else {
            return self.push_on(subject, did, action);
        };
        // The first gesture may have changed what the element is called.
        let target = earlier.step.action.target().cloned().or(subject.target.clone());
        let first =
            Subject { target, choices: earlier.step.choices, element: subject.element.clone(), facts: earlier.facts };
        let step = self.push_on(&first, did, action);
        step.entries.start = earlier.entries.start;
        step
    }

    /// Several choices in a row from one list are one `select`. But if they end where they began, and the app was told
    /// on the way, one `select` would do nothing.
    fn select(&mut self, list: &Subject, values: &[String]) {
        let action = |target| RecordedAction::Select { target, values: values.into() };
        let earlier = self.steps.last().map_or(&[][..], |last| &self.journal[last.entries.clone()]);
        let mut earlier = earlier.iter().filter_map(Entry::gesture).peekable();
        let goes_back = earlier.peek().is_some_and(|first| {
            let chosen = first.subject.element.options.iter().filter(|option| option.selected);
            chosen.map(|option| &option.label).eq(values)
        });
        if goes_back && earlier.any(|gesture| gesture.result.requested) {
            self.push_on(list, "chose from", action);
        } else {
            self.replace_on(list, "chose from", |it| matches!(it, RecordedAction::Select { .. }), action);
        }
    }

    pub(super) fn check(&mut self, subject: &Subject, checked: bool) {
        let is_replaced = if checked {
            |it: &RecordedAction| matches!(it, RecordedAction::Check { .. })
        } else {
            |it: &RecordedAction| matches!(it, RecordedAction::Uncheck { .. })
        };
        let action =
            |target| if checked { RecordedAction::Check { target } } else { RecordedAction::Uncheck { target } };
        self.replace_on(subject, "checked", is_replaced, action);
    }

    /// The state that a gesture has put a box in, if that is all that it did.
    pub(super) fn new_state(&self, gesture: &Gesture) -> Option<bool> {
        let element = &gesture.subject.element;
        // A replay of `check` has to see the box afterwards, and an option goes with its list.
        let may_go = self.entry().led_away || (gesture.seen.part.is_some() && element.role == "menuitemcheckbox");
        let checked = gesture.result.checked.filter(|_| BOXES.contains(&element.role.as_str()) && !may_go)?;
        (element.checked != Some(checked) || (checked && element.role == "radio")).then_some(checked)
    }

    fn click(&mut self, gesture: &Gesture, mouse: &Mouse) {
        let subject = &gesture.subject;
        let hold = mouse.hold.or(mouse.down_for.filter(|_| self.reads(Reading::Held)));
        let mouse = &Mouse { hold, ..mouse.clone() };
        let is_plain = mouse.button == Button::Left && mouse.modifiers.is_empty() && mouse.hold.is_none();
        if !self.click_matters(gesture, mouse) && !self.reads(Reading::Kept) {
            return;
        }
        self.prepare(gesture, subject);
        if let Some(checked) = self.new_state(gesture).filter(|_| is_plain) {
            return self.check(subject, checked);
        }
        if !self.restore_text_selection(gesture) {
            return;
        }
        // A click on the page's background takes the focus from what had it, and in a replay nothing may have it.
        let is_on_background = subject.target.as_ref().is_some_and(|target| target.css.as_deref() == Some("body"));
        let silent = !self.entry().had_effect() || (is_on_background && !gesture.seen.heard);
        let step = &mut self.push_on(subject, "clicked", |target| RecordedAction::Click { target }).step;
        step.mouse = recorded(mouse, None);
        step.silent = silent;
    }

    /// Whether a replay needs this click. One that only puts the caret into a field, or closes a list that an earlier
    /// step left open, is needless.
    fn click_matters(&self, gesture: &Gesture, mouse: &Mouse) -> bool {
        let element = &gesture.subject.element;
        let had_effect = self.entry().had_effect();
        // While a list is open, any click changes the page by closing it.
        let has_own_effect = had_effect && !self.left_open;
        let next = self.journal.get(self.at + 1).and_then(Entry::gesture);
        match element.kind {
            // With no effect on the page, it has opened the browser's own menu.
            _ if mouse.button != Button::Left => had_effect,
            // What is chosen in the browser's own list or chooser is a gesture of its own.
            Kind::Select | Kind::File => false,
            // A `fill` focuses its field itself. The click is needed where it also ends a choice, or opens a picker.
            Kind::Field | Kind::Editor if next.is_some_and(|next| self.edits(next, gesture)) => {
                let follows_a_choice =
                    self.at > 0 && self.journal[self.at - 1].gesture().is_some_and(|it| it.seen.part.is_some());
                element.read_only || (has_own_effect && follows_a_choice)
            }
            Kind::Field | Kind::Editor => has_own_effect,
            Kind::Other => {
                let has_led_away = had_effect && self.entry().led_away;
                gesture.seen.heard || has_own_effect || has_led_away
            }
        }
    }

    /// Whether `next` types into the field that `click` was on.
    fn edits(&self, next: &Gesture, click: &Gesture) -> bool {
        matches!(next.seen.kind, GestureKind::Edit | GestureKind::DoubleClick)
            && next.seen.element == click.seen.element
    }

    /// Where a gesture formats what is selected in an editor, a replay has to select that first. Says whether it can.
    pub(super) fn restore_text_selection(&mut self, gesture: &Gesture) -> bool {
        let is_text =
            |step: &&Folded| matches!(step.step.action, RecordedAction::Fill { .. } | RecordedAction::Type { .. });
        let editor = self.steps.iter().rfind(is_text).and_then(|step| step.step.action.target()).cloned();
        match gesture.result.selection {
            None => return true,
            Some(Selection::All) if editor.is_some() => {
                let select_all = self.push(RecordedAction::Press { keys: "Control+a".into(), on: editor }, None);
                select_all.step.silent = true;
                select_all.prepares = true;
                return true;
            }
            Some(_) => {}
        }
        self.push_todo(format!("selected a part of a text, and changed it by way of {}", gesture.subject.in_words()));
        false
    }

    /// Takes the place of its two clicks. The first one's target is kept, since that click may have changed the page.
    fn double_click(&mut self) {
        let clicks = self.journal[..self.at].iter().rev().take(2).map_while(Entry::gesture);
        let clicks: Vec<&Gesture> =
            clicks.filter(|gesture| matches!(gesture.seen.kind, GestureKind::Click(_))).collect();
        let [_, first] = clicks[..] else { return };
        let GestureKind::Click(mouse) = &first.seen.kind else { return };
        let element = &first.subject.element;
        let start = self.at - 2;
        let had_effect = self.journal[start..=self.at].iter().any(Entry::had_effect);
        // In a field it selects a word, and on a box it is two changes.
        let selects = element.kind != Kind::Other && !element.read_only;
        if selects || BOXES.contains(&element.role.as_str()) || !(had_effect || first.seen.heard) {
            return;
        }
        self.steps.retain(|step| step.entries.start < start);
        if let Some(last) = self.steps.last_mut() {
            last.entries.end = start;
        }
        self.prepare(first, &first.subject);
        let step = self.push_on(&first.subject, "double-clicked", |target| RecordedAction::DoubleClick { target });
        step.entries.start = start;
        step.step.mouse = recorded(mouse, None);
        step.step.silent = !had_effect;
    }

    fn drag(&mut self, gesture: &Gesture, mouse: &Mouse, to_at: Option<Position>) {
        let Some(place) = gesture.to.as_ref().filter(|_| self.entry().had_effect()) else { return };
        let Some(to) = place.target.clone() else {
            self.push_todo(format!("dragged {} to a place that no target singles out", gesture.subject.in_words()));
            return;
        };
        self.prepare(gesture, &gesture.subject);
        let step = &mut self.push_on(&gesture.subject, "dragged", |target| RecordedAction::Drag { target, to }).step;
        step.mouse = RecordedMouse { button: None, ..recorded(mouse, to_at) };
        step.choices.extend(place.choices.iter().cloned());
    }

    /// A text that is copied matters only if it is pasted.
    fn copy(&mut self, subject: &Subject, text: &str) {
        let later = self.journal[self.at..].iter().filter_map(Entry::gesture);
        if later.filter_map(|gesture| gesture.result.pasted.as_deref()).any(|pasted| pasted.trim() == text.trim()) {
            let read =
                |target| RecordedAction::Read { target: Some(target), label: "copied".into(), value: text.into() };
            self.push_on(subject, "copied the text of", read);
        }
    }
}

fn recorded(mouse: &Mouse, to_at: Option<Position>) -> RecordedMouse {
    // A drawing board may be many thousand pixels wide.
    let percent = |at: Position| [at.across, at.down].map(|share| (share * 100_000.0).round() / 1000.0);
    let mut recorded = RecordedMouse {
        button: None,
        modifiers: mouse.modifiers.clone(),
        hold: mouse.hold.map(|time| time.div_ceil(100) * 100),
        at: mouse.at.map(percent),
        to_at: to_at.map(percent),
    };
    recorded.set_button(mouse.button);
    recorded
}

fn in_words(what: Unsupported, subject: &Subject) -> String {
    let element = subject.in_words();
    match what {
        Unsupported::Drawing => format!("drew a curve on {element}"),
        Unsupported::Wheel => format!("zoomed or panned {element} with the wheel"),
        Unsupported::PastedFile => format!("pasted a file into {element}"),
        Unsupported::FilePicker => {
            format!("chose a file in a picker that {element} opened, which a replay cannot answer")
        }
    }
}
