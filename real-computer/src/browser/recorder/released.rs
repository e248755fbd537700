//! What version 0.1 told of a demonstration, made from today's events. No new code looks here.

use std::collections::HashMap;

use teachreplay_engine::computer::{Element, Handle};
use teachreplay_engine::teach::{
    Gesture, GestureKind, GestureResult, Line, LineKind, Observation, Screen, SeenElement, SeenGesture, SeenPage,
    Sighting, TeachEvent,
};

#[derive(Default)]
pub(super) struct Translator {
    seen: HashMap<Handle, Sighting>,
    /// The element that was last clicked.
    clicked: Handle,
}

impl Translator {
    pub fn observation_of(&mut self, event: TeachEvent) -> Option<Observation> {
        match event {
            TeachEvent::Observed(observation) => Some(observation),
            TeachEvent::Page(page) => Some(Observation::Shown(screen_of(page))),
            TeachEvent::Element(seen) => {
                self.seen.insert(seen.element.handle, sighting_of(&seen));
                None
            }
            TeachEvent::Gesture(gesture) => self.of_gesture(*gesture),
            TeachEvent::Result(result) => self.of_result(*result),
            _ => None,
        }
    }

    fn of_gesture(&mut self, seen: SeenGesture) -> Option<Observation> {
        let element = self.seen.get(&seen.element).map(|sighting| &sighting.element);
        let gesture = match seen.kind {
            // The result tells what became of a field or a box.
            GestureKind::Click(_) if element?.value.is_some() || is_box(element?) => return None,
            GestureKind::Click(_) => {
                self.clicked = seen.element;
                Gesture::Click
            }
            GestureKind::DoubleClick => return self.did(Gesture::DoubleClick, self.clicked),
            GestureKind::Drag { to, .. } => Gesture::Drag(Box::new(self.seen.get(&to)?.clone())),
            GestureKind::Key(keys) if keys != "Tab" => Gesture::Press(keys),
            GestureKind::Select(labels) => Gesture::Select(labels),
            GestureKind::Check(checked) => Gesture::Check(checked),
            GestureKind::Upload(paths) => {
                Gesture::Upload(paths.iter().filter_map(|path| path.rsplit('/').next()).map(Into::into).collect())
            }
            _ => return None,
        };
        self.did(gesture, seen.element)
    }

    fn of_result(&mut self, result: GestureResult) -> Option<Observation> {
        let before = &mut self.seen.get_mut(&result.element)?.element;
        let gesture = match (result.checked, result.value) {
            (Some(checked), _) if is_box(before) && before.checked != Some(checked) => {
                before.checked = Some(checked);
                Gesture::Check(checked)
            }
            (_, Some(value)) if !value.is_empty() && before.value.as_ref() != Some(&value) => {
                before.value = Some(value.clone());
                Gesture::Fill(value)
            }
            _ => return None,
        };
        self.did(gesture, result.element)
    }

    fn did(&self, gesture: Gesture, element: Handle) -> Option<Observation> {
        Some(Observation::Did(gesture, self.seen.get(&element).cloned().map(Box::new)))
    }
}

fn is_box(element: &Element) -> bool {
    matches!(element.role.as_str(), "checkbox" | "radio" | "switch")
}

pub(super) fn screen_of(page: SeenPage) -> Screen {
    let mut lines = Vec::new();
    for line in page.lines {
        let weight = match line.kind {
            LineKind::Control => continue,
            LineKind::Message => 2,
            LineKind::Heading => 1,
            _ => 0,
        };
        lines.push(Line { text: line.text, weight });
    }
    Screen { url: page.url, lines }
}

/// The element among all that its offers have found.
pub(super) fn sighting_of(seen: &SeenElement) -> Sighting {
    let mut page: Vec<Element> = Vec::new();
    let found = seen.offers.iter().flat_map(|offer| offer.found.iter().rev().flatten());
    for element in found.chain([&seen.element]) {
        let Some(known) = page.iter_mut().find(|known| known.handle == element.handle) else {
            page.push(element.clone());
            continue;
        };
        known.ancestors.extend(&element.ancestors);
        known.near = known.near.take().or(element.near.clone());
        if known.text.is_empty() {
            known.text.clone_from(&element.text);
        }
    }
    let own = page.iter().find(|element| element.handle == seen.element.handle).cloned().unwrap_or_default();
    Sighting { element: Element { password: seen.element.password, ..own }, page }
}
