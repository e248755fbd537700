//! The state of a mock computer, and what its app does to that state.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Values;
use teachreplay_engine::computer::recording::TeachEvent;
use teachreplay_engine::computer::{DialogAnswers, Download, Effects, Element, Glimpse, Handle};

use crate::declared::{Content, Control, Effect, EffectKind, Mock};
use crate::recorder::Recorder;
use crate::sessions::Waiting;

pub(crate) type Files = BTreeMap<String, String>;

pub(crate) struct World {
    pub mock: Arc<Mock>,
    pub now: Duration,
    pub files: Files,
    /// The files as the first case found them, which every later case starts from too.
    pub pristine: Option<Files>,
    /// The current page.
    pub tab: Tab,
    /// The other open tabs. The last was current most recently.
    pub other_tabs: Vec<Tab>,
    /// How many tabs have been opened.
    pub tabs_opened: usize,
    /// The session that has those tabs; `None` for the one in which the case began.
    pub session: Option<String>,
    /// The case's other sessions.
    pub waiting: Vec<Waiting>,
    pub clipboard: String,
    /// What the app will do.
    pub scheduled: Vec<Scheduled>,
    /// What the teacher has done, while there is one.
    pub recorder: Option<Recorder>,
    handles: u64,
}

/// An effect that is still to come.
pub(crate) struct Scheduled {
    pub at: Duration,
    pub effect: Arc<Effect>,
    values: Values,
    /// The number of the tab whose page set it off.
    tab: usize,
}

/// All that a new case forgets.
#[derive(Default)]
pub(crate) struct Tab {
    /// Tells it from the other tabs.
    pub number: usize,
    pub title: String,
    pub url: String,
    /// The addresses that it has loaded, oldest first.
    pub history: Vec<url::Url>,
    /// Which of them it shows.
    pub history_index: usize,
    pub texts: Vec<String>,
    pub items: Vec<Item>,
    /// What the controls of earlier pages held, by id.
    pub remembered: Values,
    pub focus: Option<Handle>,
    pub answers: DialogAnswers,
    /// The HTTP status of the page, once one is loaded.
    pub status: Option<u16>,
    pub effects: Effects,
    /// The control whose file chooser is open.
    pub chooser: Option<Handle>,
    /// The texts that the engine last asked to be watched for.
    pub watched: Vec<String>,
    /// Those of them that were not shown when the latest action began.
    pub awaited: Vec<String>,
    pub glimpses: Vec<Glimpse>,
}

/// A control on the page.
#[derive(Clone)]
pub(crate) struct Item {
    pub control: Arc<Control>,
    pub element: Element,
    pub parent: Option<Handle>,
    pub hidden: bool,
    pub appears: Duration,
    /// How often its list has yet to be scrolled before it shows.
    pub scrolls_left: usize,
    pub condition: Condition,
    /// Whether drift has changed the markup around it, so that nothing tells which CSS selectors it still fits.
    pub is_rearranged: bool,
}

/// What drift has made of a control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Sound,
    Removed,
    Covered,
    Dead,
    Copy,
    /// The new container around a control.
    Wrapper,
    Decoy,
}

impl Item {
    /// Whether drift made it, so that the app knows nothing of it.
    fn is_copy(&self) -> bool {
        matches!(self.condition, Condition::Copy | Condition::Wrapper | Condition::Decoy)
    }
}

/// A path as the files are keyed.
pub(crate) fn normal(path: &str) -> String {
    path.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

impl World {
    pub fn new(mock: Arc<Mock>) -> Self {
        let files = mock.files.iter().map(|(path, content)| (normal(path), content.clone())).collect();
        Self {
            mock,
            now: Duration::ZERO,
            files,
            pristine: None,
            tab: Tab::default(),
            other_tabs: Vec::new(),
            tabs_opened: 0,
            session: None,
            waiting: Vec::new(),
            clipboard: String::new(),
            scheduled: Vec::new(),
            recorder: None,
            handles: 0,
        }
    }

    pub fn new_handle(&mut self) -> Handle {
        self.handles += 1;
        Handle(self.handles)
    }

    pub fn position(&self, handle: Handle) -> Option<usize> {
        self.tab.items.iter().position(|item| item.element.handle == handle)
    }

    /// An item, then each one around it.
    pub fn upwards<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        std::iter::successors(Some(item), |item| Some(&self.tab.items[self.position(item.parent?)?]))
    }

    pub fn is_shown(&self, item: &Item) -> bool {
        let has_come = |up: &Item| up.appears <= self.now && up.scrolls_left == 0;
        self.upwards(item).all(|up| !up.hidden && up.condition != Condition::Removed && has_come(up))
    }

    /// When the page or the machine next changes by itself.
    pub fn next_event(&self) -> Option<Duration> {
        let appearances = self.tab.items.iter().map(|item| item.appears).filter(|at| *at > self.now);
        self.scheduled.iter().map(|scheduled| scheduled.at).chain(appearances).min()
    }

    pub fn advance(&mut self, time: Duration) {
        let until = self.now + time;
        while let Some((next, _)) =
            self.scheduled.iter().enumerate().filter(|(_, it)| it.at <= until).min_by_key(|(_, it)| it.at)
        {
            let Scheduled { at, effect, values, tab } = self.scheduled.remove(next);
            self.now = at;
            self.note_glimpses();
            self.perform_in(tab, &effect, &values);
        }
        self.now = until;
        self.note_glimpses();
    }

    /// What each control holds, by id. As in a form, one that is disabled or gone holds nothing.
    pub fn values(&self) -> Values {
        let mut values = self.tab.remembered.clone();
        for item in self.tab.items.iter().filter(|item| !item.is_copy()) {
            let element = &item.element;
            let value = match element.checked {
                _ if element.disabled || item.condition == Condition::Removed => String::new(),
                Some(checked) => checked.to_string(),
                None if item.control.takes_files() => element.files.join(", "),
                None => element.value.clone().unwrap_or_else(|| item.control.element.label().into()),
            };
            values.extend(item.control.id.clone().map(|id| (id, value)));
        }
        values
    }

    /// Goes to `url`, as the newest entry of the history, and gives its status.
    pub fn load(&mut self, url: &url::Url) -> u16 {
        let Tab { history, history_index, .. } = &mut self.tab;
        // As in a browser, the address that is shown already makes no second entry.
        if history.get(*history_index) != Some(url) {
            history.truncate(*history_index + 1);
            history.push(url.clone());
            *history_index = history.len() - 1;
        }
        self.show(url)
    }

    /// Shows the page at `url`, and gives its status.
    pub fn show(&mut self, url: &url::Url) -> u16 {
        let mock = self.mock.clone();
        let screen = mock.pages.iter().find(|screen| screen.path == url.path());
        self.tab.remembered = self.values();
        (self.tab.url, self.tab.focus) = (url.to_string(), None);
        self.tab.texts =
            screen.iter().flat_map(|screen| &screen.text).map(|text| text.render(&self.tab.remembered)).collect();
        self.tab.title = screen.map(|screen| screen.title.render(&self.tab.remembered)).unwrap_or_default();
        self.tab.items.clear();
        self.handles = (Handle(self.handles).document() + 1) << Handle::ELEMENT_BITS;
        for control in screen.iter().flat_map(|screen| &screen.controls) {
            let parent =
                self.tab.items.iter().find(|item| item.control.id.is_some() && item.control.id == control.within);
            let parent = parent.map(|item| item.element.handle);
            let mut element = Element { handle: self.new_handle(), ..control.element.clone() };
            let (mut hidden, appears) = (control.hidden, self.now + control.appears_after);
            let holds = |(file, text): &(String, String)| {
                self.files.get(&normal(file)).is_some_and(|own| own.trim_end() == text)
            };
            for variant in control.variants.iter().filter(|variant| variant.when.iter().all(holds)) {
                element.name = variant.name.clone().unwrap_or(element.name);
                (element.disabled, hidden) =
                    (variant.disabled.unwrap_or(element.disabled), variant.hidden.unwrap_or(hidden));
            }
            self.tab.items.push(Item {
                control: control.clone(),
                element,
                parent,
                hidden,
                appears,
                scrolls_left: control.after_scrolls,
                condition: Condition::Sound,
                is_rearranged: false,
            });
        }
        let status = screen.map_or(404, |screen| screen.status);
        self.tab.status = Some(status);
        status
    }

    pub fn trigger(&mut self, effects: &[Arc<Effect>], values: &Values) {
        let applies = |effect: &&Arc<Effect>| {
            let value = |name| values.get(name).map_or("", String::as_str);
            effect.conditions.iter().all(|(name, wanted, equal)| (value(name) == wanted.render(values)) == *equal)
        };
        let tab = self.tab.number;
        for effect in effects.iter().filter(applies) {
            if effect.after.is_zero() {
                self.perform_in(tab, effect, values);
            } else {
                let at = self.now + effect.after;
                self.scheduled.push(Scheduled { at, effect: effect.clone(), values: values.clone(), tab });
                self.tab.effects.requested = true;
            }
        }
    }

    /// Does an effect of the page in tab `number`, which may not be current by now.
    fn perform_in(&mut self, number: usize, effect: &Effect, values: &Values) {
        if let Some(at) = self.waiting_with_tab(number) {
            self.swap_session(at);
            self.perform_in(number, effect, values);
            self.swap_session(at);
        } else if effect.kind == EffectKind::Open {
            self.open_tab();
            self.follow_link(effect, values);
            self.tab.effects.changed = true;
        } else if number == self.tab.number {
            self.perform(effect, values);
        } else {
            self.in_other_tab(number, |world| world.perform(effect, values));
        }
    }

    /// Loads the page that a `goto` or an `open` names.
    fn follow_link(&mut self, effect: &Effect, values: &Values) {
        let address = effect.subject.render_url(values);
        if let Ok(url) = url::Url::parse(crate::APP_URL).and_then(|app| app.join(&address)) {
            self.load(&url);
        }
    }

    fn perform(&mut self, effect: &Effect, values: &Values) {
        let cased = |text: String| match effect.upper_case {
            Some(true) => text.to_uppercase(),
            Some(false) => text.to_lowercase(),
            None => text,
        };
        let content = match &effect.content {
            Content::Text(text) => cased(text.render(values)),
            Content::Json(fields) => {
                let object = fields.iter().map(|(name, value)| (name.clone(), cased(value.render(values)).into()));
                format!("{}\n", serde_json::Value::Object(object.collect()))
            }
            Content::Csv(cells) => {
                let quoted =
                    cells.iter().map(|cell| format!("\"{}\"", cased(cell.render(values)).replace('"', "\"\"")));
                quoted.collect::<Vec<_>>().join(",") + "\n"
            }
        };
        let subject = effect.subject.render(values);
        let control =
            self.tab.items.iter_mut().find(|item| item.control.id.as_ref() == Some(&subject) && !item.is_copy());
        let on_machine =
            matches!(effect.kind, EffectKind::Write | EffectKind::Append | EffectKind::Remove | EffectKind::Download);
        match (effect.kind, control) {
            (EffectKind::Write, _) => drop(self.files.insert(normal(&subject), content)),
            (EffectKind::Append, _) => self.files.entry(normal(&subject)).or_default().push_str(&content),
            (EffectKind::Remove, _) => self.files.retain(|path, _| !is_under(path, &normal(&subject))),
            (EffectKind::Download, _) => {
                let path = format!(".downloads/{}", normal(&subject));
                self.files.insert(path.clone(), content);
                self.tab.effects.download = Some(Download::Finished(path));
                self.note(TeachEvent::Downloaded(subject));
            }
            (EffectKind::Show, _) => self.tab.texts.push(subject),
            (EffectKind::Goto, _) => self.follow_link(effect, values),
            (EffectKind::Copy, _) => {
                // Nothing of this shows on the page.
                self.clipboard = subject;
                return;
            }
            (EffectKind::Reveal | EffectKind::Hide, Some(item)) => item.hidden = effect.kind == EffectKind::Hide,
            (EffectKind::Enable | EffectKind::Disable, Some(item)) if item.element.drifts.is_empty() => {
                item.element.disabled = effect.kind == EffectKind::Disable
            }
            (EffectKind::Set, Some(item)) if item.element.value.is_some() => item.element.value = Some(content),
            (EffectKind::Set, Some(item)) => item.element.text = content,
            _ => return,
        }
        if on_machine {
            self.tab.effects.requested = true;
        } else {
            self.tab.effects.changed = true;
        }
    }
}

/// Whether `path` is `other`, or lies in that folder.
pub(crate) fn is_under(path: &str, other: &str) -> bool {
    other.is_empty() || path.strip_prefix(other).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
