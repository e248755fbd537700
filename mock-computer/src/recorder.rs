//! Teaching on the mock: whatever is done through its page is what the teacher does. It tells of that by the same
//! events as a browser.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::recording::{
    GestureKind, GestureResult, LineKind, Mouse, Recording, SeenElement, SeenGesture, SeenLine, SeenPage, TeachEvent,
};
use teachreplay_engine::computer::{Act, Acted, Filter, Grip, Handle, Kind, Position, Session, Survey, Surveyed};

use crate::Shared;
use crate::world::World;

/// A demonstration on the mock.
#[derive(Default)]
pub(crate) struct Recorder {
    /// What the engine has yet to be given.
    events: Vec<TeachEvent>,
}

impl Recording for Shared {
    fn record(&mut self, _: Option<&Session>) -> Result<(), Trouble> {
        self.world().recorder = Some(Recorder::default());
        Ok(())
    }

    fn events(&mut self, _: Duration) -> Result<Option<Vec<TeachEvent>>, Trouble> {
        Ok(self.world().recorder.as_mut().map(|recorder| std::mem::take(&mut recorder.events)))
    }

    fn read_page(&mut self) -> Result<SeenPage, Trouble> {
        Ok(self.world().seen_page())
    }
}

fn mouse(grip: &Grip, at: Option<Position>) -> Mouse {
    let modifiers = grip.modifiers.iter().map(ToString::to_string).collect();
    let hold = u64::try_from(grip.hold.as_millis()).ok().filter(|time| *time > 0);
    Mouse { button: grip.button, modifiers, hold, at, down_for: None }
}

impl World {
    /// Adds an event to the demonstration, if there is one.
    pub fn note(&mut self, event: TeachEvent) {
        if let Some(recorder) = &mut self.recorder {
            recorder.events.push(event);
        }
    }

    /// Tells what the page shows, ahead of what the teacher does next.
    pub fn note_page(&mut self) {
        if self.recorder.is_some() {
            self.note(TeachEvent::Page(self.seen_page()));
        }
    }

    /// Takes an input, and tells of it as the teacher's.
    pub fn take_teachers_input(&mut self, act: &Act) -> Result<Acted, Trouble> {
        self.note_page();
        let told_so_far = self.recorder.as_ref().map_or(0, |recorder| recorder.events.len());
        let gestures = self.gestures_of(act);
        for gesture in &gestures {
            self.note_gesture(gesture.clone());
        }
        let acted = self.take_input(act)?;
        if !matches!(acted, Acted::Done) {
            if let Some(recorder) = &mut self.recorder {
                recorder.events.truncate(told_so_far);
            }
        } else if let Some(last) = gestures.last() {
            self.note(TeachEvent::Result(Box::new(self.result_of(last))));
        }
        Ok(acted)
    }

    /// What a browser would see of an input that is about to be taken.
    fn gestures_of(&self, act: &Act) -> Vec<SeenGesture> {
        let click = |grip: &Grip, at| GestureKind::Click(mouse(grip, at));
        let upload = |paths: &Vec<String>| vec![GestureKind::Upload(paths.clone())];
        let (element, kinds) = match act {
            Act::Click(element) => (Some(*element), vec![click(&Grip::default(), None)]),
            Act::Point { place, clicks: 0, .. } => (Some(place.element), vec![GestureKind::Hover]),
            Act::Leave { .. } | Act::Reveal(_) => (None, Vec::new()),
            Act::Point { place, clicks: 1, grip } => (Some(place.element), vec![click(grip, place.at)]),
            Act::Point { place, grip, .. } => {
                (Some(place.element), vec![click(grip, place.at), click(grip, place.at), GestureKind::DoubleClick])
            }
            Act::Drag { from, to, grip } => {
                let drag = GestureKind::Drag { mouse: mouse(grip, from.at), to: to.element, to_at: to.at };
                (Some(from.element), vec![drag])
            }
            Act::Fill(field, _) | Act::Paste(field, _) => (Some(*field), vec![GestureKind::Edit]),
            Act::Type(on, _) => (on.or(self.tab.focus), vec![GestureKind::Edit]),
            Act::Press(on, keys) => (on.or(self.tab.focus), vec![GestureKind::Key(keys.to_string())]),
            Act::Select(list, picks) => {
                let options = self.element(*list).map(|list| list.options).unwrap_or_default();
                let labels = picks.iter().filter_map(|&pick| Some(options.get(pick)?.label.clone())).collect();
                (Some(*list), vec![GestureKind::Select(labels)])
            }
            Act::Upload(element, paths) | Act::DropFiles(element, paths) => (Some(*element), upload(paths)),
            Act::ChooseFiles(paths) => (self.tab.chooser, upload(paths)),
        };
        let Some(element) = element else { return Vec::new() };
        let list = self.list_around(element);
        let gesture = |kind| SeenGesture {
            kind,
            element,
            control: Some(list.unwrap_or(element)),
            open: list.and_then(|list| self.widget(list)),
            part: list.map(|_| element),
            // Nobody works the mock by accident.
            heard: true,
            ..SeenGesture::default()
        };
        kinds.into_iter().map(gesture).collect()
    }

    /// The list that an element is an option of.
    fn list_around(&self, element: Handle) -> Option<Handle> {
        let item = &self.tab.items[self.position(element)?];
        let list = self.upwards(item).skip(1).find(|up| up.element.role == "combobox")?;
        Some(list.element.handle)
    }

    fn note_gesture(&mut self, gesture: SeenGesture) {
        self.introduce(gesture.element);
        if let Some(control) = gesture.control.filter(|control| *control != gesture.element) {
            self.introduce(control);
        }
        if let GestureKind::Drag { to, .. } = gesture.kind {
            self.introduce(to);
        }
        self.note(TeachEvent::Gesture(Box::new(gesture)));
    }

    fn result_of(&self, gesture: &SeenGesture) -> GestureResult {
        let element = self.element(gesture.element).unwrap_or_default();
        let is_edit = matches!(gesture.kind, GestureKind::Edit);
        let value = element.value.filter(|_| element.kind != Kind::Select);
        GestureResult {
            element: gesture.element,
            changed: self.tab.effects.changed,
            requested: self.tab.effects.requested,
            checked: element.checked,
            typed: value.clone().filter(|_| is_edit),
            replaced: is_edit,
            value,
            control: gesture.control.and_then(|control| self.widget(control)),
            ..GestureResult::default()
        }
    }

    /// Describes an element, with the whole page around it.
    fn introduce(&mut self, handle: Handle) {
        let Some(element) = self.element(handle) else { return };
        let all = self.find(&Filter { text: Some(String::new()), ..Filter::default() }).unwrap_or_default();
        let elements = all.into_iter().map(|element| self.with_selectors(element.into())).collect();
        let survey = Survey { elements, ..Survey::default() };
        self.note(TeachEvent::Element(Box::new(SeenElement { element, survey, path: Vec::new() })));
    }

    fn with_selectors(&self, mut surveyed: Surveyed) -> Surveyed {
        if let Some(item) = self.marked_up(&surveyed.element) {
            surveyed.traits.test_id.clone_from(&item.control.test_id);
            surveyed.traits.selectors.clone_from(&item.control.css);
        }
        surveyed
    }

    fn seen_page(&self) -> SeenPage {
        let line = |text: String, kind| SeenLine { text, kind, unprompted: false };
        let roles = vec!["status".into(), "alert".into()];
        let messages = self.find(&Filter { roles, text: Some(String::new()), ..Filter::default() }).unwrap_or_default();
        let messages = messages.into_iter().map(|message| line(message.text, LineKind::Message));
        let texts = self.tab.texts.iter().map(|text| line(text.clone(), LineKind::Heading));
        SeenPage {
            viewport: None,
            url: self.tab.url.clone(),
            title: self.tab.title.clone(),
            lines: messages.chain(texts).collect(),
        }
    }
}
