//! Records clicks, keys and choices. Several gestures may come to one step, so each may take back the step before it.

use teachreplay_engine::computer::Handle;
use teachreplay_engine::model::Target;
use teachreplay_engine::names::tidy;
use teachreplay_engine::targets::locate;
use teachreplay_engine::teach::{Gesture, Sighting};

use super::TeachSession;
use crate::trajectory::{RecordedAction, RecordedTarget};

impl TeachSession {
    /// Records what the teacher did to the element that was `seen`.
    pub(super) fn record_gesture(&mut self, gesture: Gesture, seen: &Sighting) {
        let element = seen.element.handle;
        let action = match gesture {
            Gesture::Click => self.click(seen),
            Gesture::DoubleClick => self.double_click(seen),
            Gesture::Chooser => {
                // The `upload` that follows opens the chooser by itself.
                self.take_back(is_click);
                return;
            }
            Gesture::Hover => RecordedAction::Hover { target: self.target_of(seen) },
            Gesture::Fill(value) => self.fill(value, seen),
            Gesture::Select(values) => {
                self.take_back_on(element, |last| matches!(last, RecordedAction::Select { .. }));
                RecordedAction::Select { target: self.target_of(seen), values }
            }
            Gesture::Check(true) => RecordedAction::Check { target: self.target_of(seen) },
            Gesture::Check(false) => RecordedAction::Uncheck { target: self.target_of(seen) },
            Gesture::Press(keys) => {
                // A key goes to the field that was just filled without being told to.
                let on = if self.last_step_is_on(element) { None } else { Some(self.target_of(seen)) };
                RecordedAction::Press { keys, on }
            }
            Gesture::Upload(files) => RecordedAction::Upload { target: self.target_of(seen), files },
            Gesture::Drag(to) => RecordedAction::Drag { target: self.target_of(seen), to: self.target_of(&to) },
        };
        // A label and its control, or a file chooser, may tell of one change twice.
        if matches!(
            action,
            RecordedAction::Check { .. } | RecordedAction::Uncheck { .. } | RecordedAction::Upload { .. }
        ) {
            self.take_back_on(element, |last| *last == action);
        }
        self.push(action, Some(element));
    }

    /// A click on an option, right after the click that opened its list, makes one `select` of the two.
    fn click(&mut self, seen: &Sighting) -> RecordedAction {
        if seen.element.role == "option"
            && let Some(RecordedAction::Click { target }) = self.take_back(RecordedAction::opens_a_list)
        {
            return RecordedAction::Select { target, values: vec![tidy(&seen.element.name)] };
        }
        RecordedAction::Click { target: self.target_of(seen) }
    }

    /// Takes the place of its two clicks. The first one's target is kept, since that click may have changed the page.
    fn double_click(&mut self, seen: &Sighting) -> RecordedAction {
        let _second = self.take_back_on(seen.element.handle, is_click);
        let target = match self.take_back_on(seen.element.handle, is_click) {
            Some(RecordedAction::Click { target }) => target,
            _ => self.target_of(seen),
        };
        RecordedAction::DoubleClick { target }
    }

    /// All that is typed and corrected in one field makes one `fill`.
    fn fill(&mut self, mut value: String, seen: &Sighting) -> RecordedAction {
        let field = &seen.element;
        let target = match self.take_back_on(field.handle, |last| matches!(last, RecordedAction::Fill { .. })) {
            Some(RecordedAction::Fill { target, .. }) => target,
            _ => self.target_of(seen),
        };
        if field.password && !value.is_empty() {
            value = self.passwords.keep(Some(field.handle), target.label(), &value);
        }
        RecordedAction::Fill { target, value }
    }

    /// The target that singles an element out on its page.
    fn target_of(&mut self, Sighting { element, page }: &Sighting) -> RecordedTarget {
        if let Some(target) = locate(element, page) {
            return RecordedTarget::from(&target);
        }
        self.warnings.push(format!("no target singles out that {}; the step will need your hand", element.role));
        RecordedTarget::from(&Target::named(&element.role, &tidy(&element.name)))
    }

    /// Removes the last step if `is_replaced` says so. One that opened a dialog had an effect of its own, and stays.
    fn take_back(&mut self, is_replaced: impl Fn(&RecordedAction) -> bool) -> Option<RecordedAction> {
        let last = self.unredacted.steps.last()?;
        if last.dialog.is_none() && is_replaced(&last.action) { self.pop() } else { None }
    }

    /// Like [`Self::take_back`], for a step on that very element.
    fn take_back_on(
        &mut self,
        element: Handle,
        is_replaced: impl Fn(&RecordedAction) -> bool,
    ) -> Option<RecordedAction> {
        if self.last_step_is_on(element) { self.take_back(is_replaced) } else { None }
    }

    fn last_step_is_on(&self, element: Handle) -> bool {
        self.elements.last() == Some(&Some(element))
    }
}

fn is_click(action: &RecordedAction) -> bool {
    matches!(action, RecordedAction::Click { .. })
}
