//! Puts into the journal what a page tells by an [`Observation`], which has less than a browser's own events.
//! That is the way of the mock, and of a third party's page. `Gesture` here is the engine's, and not the journal's.

use teachreplay_engine::names::tidy;
use teachreplay_engine::teach::{
    Gesture, GestureKind, GestureResult, LineKind, Mouse, Screen, SeenGesture, SeenLine, SeenPage, Sighting,
};

use super::journal::Journal;
use super::subject::Subject;
use crate::trajectory::{RecordedAction, RecordedTarget};

pub(super) fn page_of(screen: Screen) -> SeenPage {
    let mut page = SeenPage::default();
    page.url = screen.url;
    for line in screen.lines {
        let mut seen = SeenLine::default();
        seen.kind = match line.weight {
            0 => LineKind::Text,
            1 => LineKind::Heading,
            _ => LineKind::Message,
        };
        seen.text = line.text;
        page.lines.push(seen);
    }
    page
}

impl Journal {
    /// Such a page tells only of gestures that matter, so each counts as having had an effect.
    pub(super) fn add_observed(&mut self, gesture: Gesture, sighting: Option<&Sighting>) {
        let Some(subject) = sighting.map(Subject::among) else {
            if let Gesture::Press(keys) = gesture {
                self.add_step(RecordedAction::Press { keys, on: None }, false);
            }
            return;
        };
        if matches!(gesture, Gesture::Click)
            && subject.element.role == "option"
            && let Some(target) = self.take_back_list_opener()
        {
            return self.add_step(RecordedAction::Select { target, values: vec![tidy(&subject.element.name)] }, false);
        }
        let mut seen = SeenGesture::default();
        let mut result = GestureResult::default();
        seen.element = subject.element.handle;
        result.element = seen.element;
        result.changed = true;
        seen.kind = match gesture {
            Gesture::Click => GestureKind::Click(Mouse::default()),
            // The upload that follows takes the place of the click.
            Gesture::Chooser => return,
            Gesture::Hover => return self.add_hover(subject),
            Gesture::DoubleClick => return self.add_double_click(subject),
            Gesture::Fill(value) => {
                result.typed = Some(value.clone());
                result.value = Some(value);
                GestureKind::Edit
            }
            Gesture::Select(labels) => GestureKind::Select(labels),
            Gesture::Check(checked) => GestureKind::Check(checked),
            Gesture::Press(keys) => GestureKind::Key(keys),
            Gesture::Upload(files) => GestureKind::Upload(files),
            Gesture::Drag(to) => {
                self.remember(Subject::among(&to));
                GestureKind::Drag { mouse: Mouse::default(), to: to.element.handle, to_at: None }
            }
        };
        self.remember(subject);
        self.add_gesture(seen);
        self.note_result(result);
    }

    /// Removes the last entry if it is a click that opens a list, and gives that list.
    fn take_back_list_opener(&mut self) -> Option<RecordedTarget> {
        let last = self.entries.last()?.gesture().filter(|last| matches!(last.seen.kind, GestureKind::Click(_)))?;
        let list = last.element.target.clone().filter(|target| target.has_role(&["combobox"]))?;
        self.entries.pop();
        Some(list)
    }

    /// It takes the place of the clicks that were told of it.
    fn add_double_click(&mut self, subject: Subject) {
        let is_click_on_it =
            |seen: &SeenGesture| seen.element == subject.element.handle && matches!(seen.kind, GestureKind::Click(_));
        for _ in 0..2 {
            self.entries.pop_if(|entry| entry.gesture().is_some_and(|it| is_click_on_it(&it.seen)));
        }
        let todo =
            RecordedAction::Todo { what: format!("double-clicked {} that no target singles out", subject.in_words()) };
        self.add_step(subject.target.map_or(todo, |target| RecordedAction::DoubleClick { target }), false);
    }
}
