use std::time::Duration;

use teachreplay_engine::computer::recording::{Recording, TeachEvent};
use teachreplay_engine::computer::{
    Act, Acted, Activity, Answer, BrowserSettings, DialogAnswers, Dialogs, Drifting, Element, Filter, Glimpse, Handle,
    Inspecting, Kind, Look, Occurrence, Part, Popup, Query, Scroll, Session, Sessions, Tabs, View, Widget,
};
use teachreplay_engine::names::tidy;
use teachreplay_engine::{Page, Trouble};

use crate::Shared;
use crate::world::{Item, World};

const OPTION_ROLES: [&str; 4] = ["option", "treeitem", "menuitemradio", "radio"];

impl Page for Shared {
    fn reset(&mut self, _: &BrowserSettings, login: Option<&Session>) -> Result<(), Trouble> {
        self.world().reset_browser(login);
        Ok(())
    }

    fn goto(&mut self, url: &str, _: Duration) -> Result<Result<u16, String>, Trouble> {
        self.world().note_page();
        self.world().note(TeachEvent::Went(url.into()));
        self.world().begin_watching();
        Ok(url::Url::parse(url).map(|url| self.world().load(&url)).map_err(|error| error.to_string()))
    }

    fn look(&mut self, look: &Look, _: Duration) -> Result<View, Trouble> {
        self.world().view(look)
    }

    fn act(&mut self, act: &Act, _: Duration) -> Result<Acted, Trouble> {
        let mut world = self.world();
        if world.recorder.is_some() { world.take_teachers_input(act) } else { world.take_input(act) }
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

    fn tabs(&mut self) -> Result<&mut dyn Tabs, Trouble> {
        Ok(self)
    }

    fn sessions(&mut self) -> Result<&mut dyn Sessions, Trouble> {
        Ok(self)
    }

    fn drifting(&mut self) -> Result<&mut dyn Drifting, Trouble> {
        Ok(self)
    }

    fn recording(&mut self) -> Result<&mut dyn Recording, Trouble> {
        Ok(self)
    }

    fn dialogs(&mut self) -> Option<&mut dyn Dialogs> {
        Some(self)
    }

    fn inspecting(&mut self) -> &mut dyn Inspecting {
        self
    }
}

impl Dialogs for Shared {
    fn answer(&mut self, answers: DialogAnswers) -> Result<(), Trouble> {
        self.world().tab.answers = answers;
        Ok(())
    }
}

impl Inspecting for Shared {
    fn scroll(&mut self, within: Option<Handle>, scroll: Scroll) -> Result<bool, Trouble> {
        // What a list has shown once stays, so going back to its start brings nothing.
        Ok(scroll == Scroll::Onward && self.world().scroll_on(within))
    }
}

impl World {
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

    pub fn find(&self, filter: &Filter) -> Result<Vec<Element>, Trouble> {
        let has_role = |item: &&Item| filter.roles.is_empty() || filter.roles.contains(&item.element.role);
        let mut found = self.shown().filter(has_role).map(|item| self.report(item, filter.text.is_some())).collect();
        self.keep_fitting(filter, &mut found)?;
        Ok(found)
    }

    fn occurrences(&self, wanted: &str) -> Vec<Occurrence> {
        let outermost = self.shown().filter(|item| item.parent.is_none()).map(|item| self.text_of(item));
        let texts = self.tab.texts.iter().map(|text| tidy(text)).chain(outermost);
        texts.flat_map(|text| Occurrence::all(&text, wanted)).collect()
    }

    fn view(&mut self, look: &Look) -> Result<View, Trouble> {
        self.tab.watched.clone_from(&look.watched);
        self.note_glimpses();
        let levels_of = |query: &Query| query.iter().map(|filter| self.find(filter)).collect();
        let next = self.next_event().map(|at| at - self.now);
        // What the app will do is like the answer to a request: a step waits for it, but not beyond its timeout.
        let answers = self.scheduled.iter().map(|it| it.effect.after - (it.at - self.now)).min();
        Ok(View {
            url: self.tab.url.clone(),
            found: look.queries.iter().map(levels_of).collect::<Result<_, _>>()?,
            applies_selectors: true,
            elements: look.handles.iter().map(|handle| self.element(*handle)).collect(),
            texts: look.texts.iter().map(|text| self.occurrences(text)).collect(),
            glimpses: self.tab.glimpses.clone(),
            widget: look.widget.and_then(|asked| self.widget(asked.control)),
            status: self.tab.status,
            met_server_error: false,
            activity: Activity {
                own_request: answers,
                next_timer: next,
                next_fresh_timer: next,
                quiet_for: next.unwrap_or(Duration::MAX),
                ..Activity::default()
            },
            effects: self.tab.effects.clone(),
        })
    }

    pub fn element(&self, handle: Handle) -> Option<Element> {
        Some(self.report(&self.tab.items[self.position(handle)?], true))
    }

    /// A control with the options and the fields in it.
    pub fn widget(&self, control: Handle) -> Option<Widget> {
        let is_option = |item: &&Item| {
            let is_inside = self.upwards(item).any(|up| up.element.handle == control);
            is_inside && OPTION_ROLES.contains(&item.element.role.as_str())
        };
        let parts = self.shown().filter(is_option).map(|item| self.report(item, false).into()).collect();
        Some(Widget {
            control: self.element(control)?.into(),
            popups: vec![Popup { named: true, parts, ..Popup::default() }],
            fields: self.fields_in(control),
            ..Widget::default()
        })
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
            let glimpse = Glimpse { places: self.occurrences(&text), text, taken_back: false };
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
