//! Teaching on the mock: whatever is done through its page is what the teacher does.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Filter, Handle, Kind, Session};
use teachreplay_engine::teach::{Gesture, Line, Observation, Recording, Screen, Sighting};

use crate::Shared;
use crate::input::Work;
use crate::world::World;

impl Recording for Shared {
    fn record(&mut self, _: Option<&Session>) -> Result<(), Trouble> {
        self.world().observed = Some(Vec::new());
        Ok(())
    }

    fn observe(&mut self, _: Duration) -> Result<Option<Vec<Observation>>, Trouble> {
        Ok(self.world().observed.as_mut().map(std::mem::take))
    }

    fn screen(&mut self) -> Result<Screen, Trouble> {
        Ok(self.world().screen())
    }
}

impl World {
    fn screen(&self) -> Screen {
        let texts = self.tab.texts.iter().map(|text| Line { text: text.clone(), weight: 1 });
        let roles = vec!["status".into(), "alert".into()];
        let messages = self.find(&Filter { roles, text: Some(String::new()), ..Filter::default() }).unwrap_or_default();
        Screen {
            url: self.tab.url.clone(),
            lines: messages.into_iter().map(|it| Line { text: it.text, weight: 2 }).chain(texts).collect(),
        }
    }

    /// Notes something for the lesson, if there is one.
    pub fn note(&mut self, observation: Observation) {
        let screen = self.observed.as_ref().map(|_| Observation::Shown(self.screen()));
        self.observed
            .iter_mut()
            .zip(screen)
            .for_each(|(observed, screen)| observed.extend([screen, observation.clone()]));
    }

    /// Notes an action that is about to be done to the item at `at`.
    pub fn note_act(&mut self, at: usize, work: Work<'_>) {
        if self.observed.is_none() {
            return;
        }
        let page = self.find(&Filter { text: Some(String::new()), ..Filter::default() }).unwrap_or_default();
        let sight = |handle: Handle| {
            page.iter()
                .find(|it| it.handle == handle)
                .map(|element| Box::new(Sighting { element: element.clone(), page: page.clone() }))
        };
        let element = &self.tab.items[at].element;
        let gesture = match work {
            Work::Click(_) if element.kind == Kind::Field => None,
            Work::Click(_) => Some(element.checked.map_or(Gesture::Click, |was| Gesture::Check(!was))),
            Work::DoubleClick => Some(Gesture::DoubleClick),
            Work::Hover => Some(Gesture::Hover),
            Work::Fill(value) => Some(Gesture::Fill(value.into())),
            Work::Select(picks) => {
                Some(Gesture::Select(picks.iter().map(|&at| element.options[at].label.clone()).collect()))
            }
            Work::Press(keys) => Some(Gesture::Press(keys.to_string())),
            Work::Upload(files) => Some(Gesture::Upload(files.into())),
            Work::DropOn(to) => sight(to).map(Gesture::Drag),
            Work::Leave => None,
        };
        if let Some(gesture) = gesture {
            self.note(Observation::Did(gesture, sight(element.handle)));
        }
    }
}
