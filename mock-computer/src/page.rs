use std::time::Duration;

use teachreplay_engine::computer::{
    Act, Acted, Activity, Answer, BrowserSettings, DialogAnswers, Effects, Element, Filter, Handle, Kind, LoadFailure,
    Look, Occurrence, PageState, Session, View,
};
use teachreplay_engine::drift::Change;
use teachreplay_engine::names::tidy;
use teachreplay_engine::teach::{DialogAnswer, Observation, Teachable};
use teachreplay_engine::{Page, Trouble};

use crate::Shared;
use crate::world::{Condition, Item, Tab, World};

impl Page for Shared {
    fn reset(&mut self, _: &BrowserSettings, _: Option<&Session>) -> Result<(), Trouble> {
        self.world().tab = Tab { url: "about:blank".into(), ..Tab::default() };
        Ok(())
    }

    fn goto(&mut self, url: &str, _: Duration) -> Result<Result<u16, String>, Trouble> {
        self.world().note(Observation::Went(url.into()));
        Ok(url::Url::parse(url).map(|url| self.world().load(&url)).map_err(|error| error.to_string()))
    }

    fn back(&mut self, _: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Ok(self.world().move_in_history(-1))
    }

    fn forward(&mut self, _: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Ok(self.world().move_in_history(1))
    }

    fn reload(&mut self, _: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Ok(self.world().move_in_history(0))
    }

    fn look(&mut self, look: &Look, _: Duration) -> Result<View, Trouble> {
        Ok(self.world().view(look))
    }

    fn state(&mut self, look: &Look, _: Duration) -> Result<PageState, Trouble> {
        let world = self.world();
        let mut state = PageState::default();
        state.view = world.view(look);
        state.occurrences = look.texts.iter().map(|text| world.occurrences(text)).collect();
        state.status = world.tab.status;
        Ok(state)
    }

    fn answer_dialogs(&mut self, answers: DialogAnswers, _: bool) -> Result<(), Trouble> {
        self.world().tab.answers = answers;
        Ok(())
    }

    fn act(&mut self, act: &Act, _: Duration) -> Result<Acted, Trouble> {
        Ok(self.world().act(act))
    }

    fn wait(&mut self, longest: Duration) -> Result<(), Trouble> {
        let mut world = self.world();
        let time = world.next_event().map_or(longest, |at| longest.min(at - world.now));
        world.advance(time);
        Ok(())
    }

    fn begin_step(&mut self, answer: Option<Answer>, _: bool) -> Result<(), Trouble> {
        let tab = &mut self.world().tab;
        tab.answers = answer.into_iter().collect();
        tab.effects.dialogs.clear();
        tab.effects.download = None;
        Ok(())
    }

    fn teachable(&mut self) -> Option<&mut dyn Teachable> {
        Some(self)
    }

    fn inject(&mut self, drift: usize, element: Handle, change: &Change) -> Result<(), Trouble> {
        self.world().inject(drift, element, change);
        Ok(())
    }
}

impl World {
    /// Shows the page that is `distance` entries on in the history, and gives its status.
    fn move_in_history(&mut self, distance: isize) -> Result<u16, LoadFailure> {
        let index = self.tab.history_index.checked_add_signed(distance).ok_or(LoadFailure::EndOfHistory)?;
        let url = self.tab.history.get(index).ok_or(LoadFailure::EndOfHistory)?.clone();
        self.tab.history_index = index;
        Ok(self.show(&url))
    }

    fn shown(&self) -> impl Iterator<Item = &Item> {
        self.tab.items.iter().filter(|item| self.is_shown(item))
    }

    /// The visible text of an item and of all within it.
    fn text_of(&self, outer: &Item) -> String {
        let inside = self.shown().filter(|item| self.upwards(item).any(|up| up.element.handle == outer.element.handle));
        let own =
            inside.map(|Item { element, .. }| if element.text.is_empty() { element.label() } else { &element.text });
        tidy(&own.collect::<Vec<_>>().join(" "))
    }

    fn report(&self, item: &Item, with_text: bool) -> Element {
        Element {
            text: if with_text { self.text_of(item) } else { String::new() },
            ancestors: self.upwards(item).skip(1).map(|up| up.element.handle).collect(),
            gone: !self.is_shown(item),
            ..item.element.clone()
        }
    }

    pub fn find(&self, filter: &Filter) -> Vec<Element> {
        let fits = |item: &&Item| {
            let listed = filter.options_of.is_none_or(|list| self.upwards(item).any(|up| up.element.handle == list));
            listed && (filter.roles.is_empty() || filter.roles.contains(&item.element.role))
        };
        self.shown().filter(fits).map(|item| self.report(item, filter.text.is_some())).collect()
    }

    fn occurrences(&self, wanted: &str) -> Vec<Occurrence> {
        let outermost = self.shown().filter(|item| item.parent.is_none()).map(|item| self.text_of(item));
        let texts = self.tab.texts.iter().map(|text| tidy(text)).chain(outermost);
        texts.flat_map(|text| Occurrence::all(&text, wanted)).collect()
    }

    fn view(&self, look: &Look) -> View {
        let next = self.next_event().map(|at| at - self.now);
        // What the app will do is like the answer to a request: a step waits for it, but not beyond its timeout.
        let answers = self.scheduled.iter().map(|(at, effect, _)| effect.after - (*at - self.now)).min();
        View {
            url: self.tab.url.clone(),
            found: look.queries.iter().map(|query| query.iter().map(|filter| self.find(filter)).collect()).collect(),
            elements: look
                .handles
                .iter()
                .map(|it| Some(self.report(&self.tab.items[self.position(*it)?], true)))
                .collect(),
            texts: look.texts.iter().map(|text| !self.occurrences(text).is_empty()).collect(),
            activity: Activity {
                own_request: answers,
                next_timer: next,
                quiet_for: next.unwrap_or(Duration::MAX),
                ..Activity::default()
            },
            effects: self.tab.effects.clone(),
        }
    }

    fn act(&mut self, act: &Act) -> Acted {
        let handle = match act {
            Act::Press(on, _) => on.or(self.tab.focus),
            Act::Click(it) | Act::DoubleClick(it) | Act::Hover(it) | Act::Blur(it) => Some(*it),
            Act::Fill(it, _) | Act::Select(it, _) | Act::Upload(it, _) | Act::Drag(it, _) => Some(*it),
        };
        let effects = &mut self.tab.effects;
        *effects = Effects { changed: false, requested: false, ..std::mem::take(effects) };
        let Some(handle) = handle else { return Acted::Done };
        let Some(at) = self.position(handle).filter(|at| self.is_shown(&self.tab.items[*at])) else {
            return Acted::Stale;
        };
        let is = |condition| self.upwards(&self.tab.items[at]).any(|up| up.condition == condition);
        if is(Condition::Covered) {
            return Acted::Blocked("is covered by an overlay".into());
        }
        if is(Condition::Decoy) {
            self.tab.effects.decoy_touched = true;
        } else if !is(Condition::Dead) {
            self.note_act(at, act);
            self.work(at, act);
        }
        Acted::Done
    }

    fn work(&mut self, at: usize, act: &Act) {
        let Item { control, element, .. } = &mut self.tab.items[at];
        if !matches!(act, Act::Hover(_)) {
            self.tab.focus = Some(element.handle);
        }
        match act {
            Act::Click(_) | Act::DoubleClick(_) if element.kind == Kind::Field => self.tab.effects.changed = true,
            Act::Click(_) if element.checked.is_some() => return self.toggle(at),
            Act::Fill(_, value) => {
                element.value = Some(value.chars().take(control.max_length.unwrap_or(usize::MAX)).collect())
            }
            Act::Upload(_, paths) => {
                element.files = paths.iter().filter_map(|path| path.rsplit('/').next()).map(Into::into).collect()
            }
            Act::Select(_, picks) => {
                element.options.iter_mut().enumerate().for_each(|(at, option)| option.selected = picks.contains(&at));
                let chosen =
                    element.options.iter().filter(|option| option.selected).map(|option| option.label.as_str());
                element.value = Some(chosen.collect::<Vec<_>>().join(", "));
            }
            _ => {}
        }
        let pressable = matches!(element.role.as_str(), "button" | "link");
        match act {
            Act::Click(_) => self.fire(at, "on_click"),
            Act::DoubleClick(_) => self.fire(at, "on_double_click"),
            Act::Hover(_) => self.fire(at, "on_hover"),
            Act::Fill(..) | Act::Select(..) | Act::Upload(..) => self.fire(at, "on_change"),
            Act::Press(_, keys) => match keys.to_string().as_str() {
                "Enter" | "Space" if pressable => self.fire(at, "on_click"),
                "Enter" => self.fire(at, "on_enter"),
                "Tab" => self.focus_after(at),
                _ => {}
            },
            Act::Drag(_, to) => {
                self.tab.remembered.insert("dropped".into(), element.label().into());
                self.position(*to).into_iter().for_each(|goal| self.fire(goal, "on_drop"));
            }
            Act::Blur(_) => self.tab.focus = None,
        }
    }

    fn focus_after(&mut self, at: usize) {
        let focusable =
            |item: &&Item| self.is_shown(item) && (item.element.kind != Kind::Other || item.element.role == "button");
        self.tab.focus = self.tab.items[at + 1..].iter().find(focusable).map(|item| item.element.handle);
        self.tab.effects.changed = true;
    }

    fn toggle(&mut self, at: usize) {
        let (parent, radio) = (self.tab.items[at].parent, self.tab.items[at].element.role == "radio");
        let group =
            self.tab.items.iter_mut().filter(|item| radio && item.parent == parent && item.element.role == "radio");
        group.for_each(|item| item.element.checked = Some(false));
        let checked = &mut self.tab.items[at].element.checked;
        *checked = checked.map(|was| !was);
        self.tab.effects.changed = true;
        self.fire(at, "on_change");
    }

    fn fire(&mut self, at: usize, event: &str) {
        let control = self.tab.items[at].control.clone();
        let Some((_, effects)) = control.handlers.iter().find(|(own, effects)| *own == event && !effects.is_empty())
        else {
            return;
        };
        if let Some(question) = &control.confirm {
            let dialog = format!("the confirm {question:?}");
            let accepted = self.tab.answers.take(&dialog) != Answer::Dismiss;
            self.tab.effects.dialogs.push(dialog);
            self.note(Observation::Answered(DialogAnswer { accepted, text: None }));
            if !accepted {
                return;
            }
        }
        self.trigger(effects, &self.values());
    }
}
