use std::time::Duration;

use teachreplay_engine::computer::{
    Act, Acted, Activity, Answer, BrowserSettings, DialogAnswers, Element, Filter, Glimpse, Handle, Input, Kind,
    LoadFailure, Look, Occurrence, OpenTab, PageState, Part, Performed, Question, Scroll, Session, TabChange, View,
};
use teachreplay_engine::drift::Change;
use teachreplay_engine::names::tidy;
use teachreplay_engine::teach::{Observation, Teachable};
use teachreplay_engine::{Page, Trouble};

use crate::Shared;
use crate::world::{Item, World};

impl Page for Shared {
    fn reset(&mut self, _: &BrowserSettings, login: Option<&Session>) -> Result<(), Trouble> {
        self.world().reset_browser(login);
        Ok(())
    }

    fn session(&mut self) -> Result<Session, Trouble> {
        Ok(self.world().save_session())
    }

    fn change_session(&mut self, name: Option<&str>, login: Option<&Session>) -> Result<(), Trouble> {
        self.world().change_session(name, login);
        Ok(())
    }

    fn cookies(&mut self, _: &str) -> Result<Vec<String>, Trouble> {
        Ok(Vec::new())
    }

    fn set_cookies(&mut self, _: &str, _: &[String]) -> Result<(), Trouble> {
        Ok(())
    }

    fn goto(&mut self, url: &str, _: Duration) -> Result<Result<u16, String>, Trouble> {
        self.world().note(Observation::Went(url.into()));
        self.world().begin_watching();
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

    fn state(&mut self, question: &Question, timeout: Duration) -> Result<PageState, Trouble> {
        let mut state = PageState::by_look(self, question, timeout)?;
        let mut world = self.world();
        for (searches, levels) in question.queries.iter().zip(&mut state.view.found) {
            for (search, elements) in searches.iter().zip(levels) {
                world.keep_fitting(search, elements)?;
            }
        }
        if let Some(widget) = &mut state.widget {
            widget.fields = world.fields_in(widget.control.element.handle);
        }
        world.tab.watched.clone_from(&question.watched);
        world.note_glimpses();
        state.glimpses.clone_from(&world.tab.glimpses);
        state.occurrences = question.texts.iter().map(|text| world.occurrences(text)).collect();
        state.status = world.tab.status;
        Ok(state)
    }

    fn answer_dialogs(&mut self, answers: DialogAnswers, _: bool) -> Result<(), Trouble> {
        self.world().tab.answers = answers;
        Ok(())
    }

    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble> {
        self.perform(&act.clone().into(), timeout).map(Acted::from)
    }

    fn perform(&mut self, input: &Input, _: Duration) -> Result<Performed, Trouble> {
        self.world().take_input(input)
    }

    fn scroll(&mut self, within: Option<Handle>, scroll: Scroll) -> Result<bool, Trouble> {
        // What a list has shown once stays, so going back to its start brings nothing.
        Ok(scroll == Scroll::Onward && self.world().scroll_on(within))
    }

    fn tabs(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        Ok(self.world().open_tabs())
    }

    fn change_tab(&mut self, change: TabChange) -> Result<(), Trouble> {
        self.world().change_tab(change)
    }

    fn clipboard(&mut self) -> Result<String, Trouble> {
        Ok(self.world().clipboard.clone())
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
        let answers = self.scheduled.iter().map(|it| it.effect.after - (it.at - self.now)).min();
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

    /// Begins to watch for the texts that the engine has named, since an action is about to be done.
    pub fn begin_watching(&mut self) {
        let is_not_shown = |text: &&String| self.occurrences(text).is_empty();
        self.tab.awaited = self.tab.watched.iter().filter(is_not_shown).cloned().collect();
        self.tab.glimpses.clear();
    }

    /// Notes each awaited text that the page shows at this moment.
    pub fn note_glimpses(&mut self) {
        for text in self.tab.awaited.clone() {
            let mut glimpse = Glimpse::default();
            glimpse.places = self.occurrences(&text);
            glimpse.text = text;
            let is_known = |known: &Glimpse| known.text == glimpse.text && known.places == glimpse.places;
            if !glimpse.places.is_empty() && !self.tab.glimpses.iter().any(is_known) {
                self.tab.glimpses.push(glimpse);
            }
        }
    }

    /// The fields inside a control, such as the boxes of a code.
    fn fields_in(&self, control: Handle) -> Vec<Part> {
        let mut fields = Vec::new();
        for item in self.shown().filter(|item| item.element.kind == Kind::Field) {
            if self.upwards(item).skip(1).any(|up| up.element.handle == control) {
                let mut field = Part::from(self.report(item, true));
                field.max_length = item.control.max_length;
                fields.push(field);
            }
        }
        fields
    }

    /// Scrolls the lists in and around an element, or else all lists. Says whether any had more to show.
    fn scroll_on(&mut self, within: Option<Handle>) -> bool {
        let scope = within.and_then(|handle| self.position(handle)).map(|at| &self.tab.items[at]);
        let holds =
            |outer: &Item, inner: &Item| self.upwards(inner).any(|up| up.element.handle == outer.element.handle);
        let comes_nearer = |item: &Item| {
            let Some(list) = self.upwards(item).nth(1) else { return true };
            self.is_shown(list) && scope.is_none_or(|scope| holds(scope, list) || holds(list, scope))
        };
        let items = &self.tab.items;
        let nearing: Vec<usize> =
            (0..items.len()).filter(|&at| items[at].scrolls_left > 0 && comes_nearer(&items[at])).collect();
        for &at in &nearing {
            self.tab.items[at].scrolls_left -= 1;
        }
        !nearing.is_empty()
    }
}
