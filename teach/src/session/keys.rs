//! The steps for what is typed and pressed.

use teachreplay_engine::computer::Kind;
use teachreplay_engine::computer::recording::GestureKind;
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::has_a_word;

use super::fold::StepBuilder;
use super::journal::Gesture;
use super::mends::Reading;
use super::subject::Subject;
use crate::trajectory::RecordedAction;

fn is_fill(action: &RecordedAction) -> bool {
    matches!(action, RecordedAction::Fill { .. })
}

fn is_text(action: &RecordedAction) -> bool {
    matches!(action, RecordedAction::Fill { .. } | RecordedAction::Type { .. })
}

impl StepBuilder<'_> {
    /// All that is typed and corrected in one field makes one `fill`, unless that would lose what the keys did.
    pub(super) fn edit(&mut self, gesture: &Gesture) {
        let (field, result) = (&gesture.subject, &gesture.result);
        let Some(value) = &result.value else { return };
        let before = field.element.value.as_deref().unwrap_or_default();
        let typed = result.typed.as_deref().filter(|typed| !typed.is_empty());
        if value == before && typed.is_none() && !result.is_set_from_outside {
            if result.requested {
                self.push_todo(format!(
                    "pressed a key in {} that changed no text, and yet sent a request",
                    field.in_words()
                ));
            }
            return;
        }
        // A terminal reads the keys, and keeps its field empty.
        let takes_keys = value.is_empty() && before.is_empty() && self.entry().had_effect();
        if result.formatted || takes_keys {
            return self.type_into(field, typed, result.replaced);
        }
        self.read_clipboard_for(gesture);
        let inserted = result.inserted.as_deref().filter(|inserted| !inserted.is_empty());
        match inserted {
            Some(text) if self.reads(Reading::Keys) && !field.element.password => {
                self.type_into(field, Some(text), !before.is_empty())
            }
            Some(text) if self.reads(Reading::Typed) => self.fill(field, text),
            Some(text) if self.adds_to(field, before) && value.strip_suffix(text) == Some(before) => {
                self.type_into(field, Some(text), false);
            }
            _ => self.fill(field, value),
        }
    }

    /// Whether what a field held `before` an edit is the app's own, and so may be another text next time.
    fn adds_to(&self, field: &Subject, before: &str) -> bool {
        has_a_word(before) && !field.element.password && !self.last_is_on(field, is_fill)
    }

    fn fill(&mut self, field: &Subject, value: &str) {
        let fill = |target| RecordedAction::Fill { target, value: value.into() };
        self.replace_on(field, "typed into", is_fill, fill).is_secret = field.element.password;
    }

    /// An editor's formats come of the keys, or were there before; a `fill` would put plain lines in their place.
    fn type_into(&mut self, editor: &Subject, typed: Option<&str>, replaces: bool) {
        let Some(text) = typed else {
            self.push_todo(format!("changed formatted text in {}, other than by typing at its end", editor.in_words()));
            return;
        };
        if replaces {
            let select_all = |target| RecordedAction::Press { keys: "Control+a".into(), on: Some(target) };
            self.push_on(editor, "typed into", select_all).step.silent = true;
        }
        let on = |target| Some(target).filter(|_| !replaces);
        let step =
            self.push_on(editor, "typed into", |target| RecordedAction::Type { text: text.into(), on: on(target) });
        step.step.silent = true;
        step.is_secret = editor.element.password;
    }

    /// What is pasted after a click has had the page copy something is that, and may be another text next time.
    fn read_clipboard_for(&mut self, edit: &Gesture) {
        let Some(pasted) = edit.result.pasted.as_deref().filter(|pasted| !pasted.is_empty()) else { return };
        let copier = self.journal[..self.at].iter().rfind(|entry| entry.copied).and_then(|entry| entry.gesture());
        let is_read =
            self.steps.iter().any(|step| step.step.action.values() == [pasted] && !is_text(&step.step.action));
        if copier.is_some_and(|gesture| matches!(gesture.seen.kind, GestureKind::Click(_))) && !is_read {
            let read = RecordedAction::Read { target: None, label: "copied".into(), value: pasted.into() };
            self.push(read, None).prepares = true;
        }
    }

    pub(super) fn key(&mut self, gesture: &Gesture, keys: &str) {
        let (subject, result) = (&gesture.subject, &gesture.result);
        let role = subject.element.role.as_str();
        let had_effect = self.entry().had_effect();
        if let Some(checked) = self.new_state(gesture) {
            return self.check(subject, checked);
        }
        if (keys == "Enter" && matches!(role, "button" | "link")) || (keys == "Space" && role == "button") {
            if subject.element.kind != Kind::File {
                self.push_on(subject, "pressed", |target| RecordedAction::Click { target }).step.silent = !had_effect;
            }
            return;
        }
        // The arrows of a field for numbers only count.
        if role == "spinbutton" && keys.starts_with("Arrow") && result.value != subject.element.value {
            return self.fill(subject, result.value.as_deref().unwrap_or_default());
        }
        let matters = self.key_matters(gesture, keys) || self.reads(Reading::Kept);
        if !matters || !self.restore_text_selection(gesture) {
            return;
        }
        // A key goes to the field that was just filled without being told to.
        let is_page = subject.target.as_ref().is_some_and(|target| target.css.as_deref() == Some("body"));
        let has_focus =
            is_page || result.selection.is_some() || self.last_is_on(subject, |it| is_text(it) || it.name() == "press");
        // What follows an Escape that no script hears, or one that only ends the typing, may be the late answer to
        // an earlier step.
        let ends_typing = !result.taken && self.last_is_on(subject, is_text);
        let is_idle_escape = keys == "Escape" && (!gesture.seen.heard || ends_typing);
        let press = |on: Option<PlainTarget>| RecordedAction::Press { keys: keys.into(), on };
        let step = if has_focus {
            self.push(press(None), Some(subject.element.handle))
        } else {
            self.push_on(subject, &format!("pressed {keys} on"), |target| press(Some(target)))
        };
        step.step.silent = !had_effect || is_idle_escape;
    }

    /// Whether the page has made something of a key, or may have without showing it.
    fn key_matters(&self, gesture: &Gesture, keys: &str) -> bool {
        let (heard, result) = (gesture.seen.heard, &gesture.result);
        match keys {
            // Leaving a field changes many a page, and the next step leaves it too. Only a script can tell the key.
            "Tab" | "Shift+Tab" => {
                (heard && self.last_is_on(&gesture.subject, is_text)) || (result.taken && result.changed)
            }
            _ if self.entry().had_effect() || result.taken => true,
            "Enter" => heard || gesture.subject.element.kind == Kind::Field,
            // A letter may be the first of a sequence. Any other key has only scrolled, or was the browser's own.
            _ => heard && keys.chars().count() == 1,
        }
    }
}
