//! What a page can tell beyond a [`View`]. These types may gain fields: begin with `default()`, and set what is known.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Element, Filter, Handle, Look, Page, Popup, Trouble, View, Widget, WidgetQuestion};

/// What the engine wants to know of a page: a [`Look`], and more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// For each target, one search for each of its levels, outermost first.
    pub queries: Vec<Vec<Search>>,
    /// Elements that were reported before.
    pub handles: Vec<Handle>,
    /// Strings to look for in the visible text, with white space folded.
    pub texts: Vec<String>,
    /// Texts to watch for from the next action on, so that even a brief showing is in [`PageState::glimpses`].
    pub watched: Vec<String>,
    /// A control to describe with its surroundings.
    pub widget: Option<WidgetQuestion>,
    /// Asks the page to let queued work run first. Only then must `quiet_for` be certain.
    pub thorough: bool,
    /// The answer is of no use while the page has a short timer, or a request younger than this many milliseconds.
    /// It may then save itself the search, and say that it is loading.
    #[serde(default)]
    pub moot_while_busy: Option<u64>,
}

/// A [`Filter`], and the selectors that an element must fit as well. A page must report nothing that does not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// What narrows the search by role and words.
    pub filter: Filter,
    /// A CSS selector.
    pub css: Option<String>,
    /// The value of its test id.
    pub test_id: Option<String>,
}

impl From<&Look> for Question {
    fn from(look: &Look) -> Self {
        let search = |filter: &Filter| Search { filter: filter.clone(), ..Search::default() };
        Self {
            queries: look.queries.iter().map(|query| query.iter().map(search).collect()).collect(),
            handles: look.handles.clone(),
            texts: look.texts.clone(),
            thorough: look.thorough,
            ..Self::default()
        }
    }
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageState {
    /// The elements, and what the page is doing.
    pub view: View,
    /// For each text of the question, the places where the page shows it.
    pub occurrences: Vec<Vec<Occurrence>>,
    /// The watched texts that have appeared since the latest action, whether they are still there or not.
    pub glimpses: Vec<Glimpse>,
    /// The control that was asked about, unless its document is gone.
    pub widget: Option<Widget>,
    /// The HTTP status of the page, or of the frame that was last acted in if that is higher.
    pub status: Option<u16>,
    /// Whether the app has answered this page's request for data or a frame with 500 or above, and no better since.
    pub met_server_error: bool,
}

impl PageState {
    /// As much of an answer as [`Page::look`] gives. The question's selectors are left out.
    pub fn by_look<P: Page + ?Sized>(page: &mut P, question: &Question, timeout: Duration) -> Result<Self, Trouble> {
        let filters = |query: &Vec<Search>| query.iter().map(|search| search.filter.clone()).collect();
        let mut look = Look {
            queries: question.queries.iter().map(filters).collect(),
            handles: question.handles.clone(),
            texts: question.texts.clone(),
            thorough: question.thorough,
        };
        if let Some(WidgetQuestion { control, .. }) = question.widget {
            let roles = ["option", "treeitem", "menuitemradio", "radio"].map(String::from).into();
            look.queries.push(vec![Filter { roles, options_of: Some(control), ..Filter::default() }]);
            look.handles.push(control);
        }
        let mut state = Self { view: page.look(&look, timeout)?, ..Self::default() };
        let places = |shown: &bool| if *shown { vec![Occurrence::default()] } else { Vec::new() };
        state.occurrences = state.view.texts.iter().map(places).collect();
        if question.widget.is_some() {
            let options: Vec<Element> = state.view.found.pop().into_iter().flatten().flatten().collect();
            let list = Popup { named: true, parts: options.into_iter().map(Into::into).collect(), ..Popup::default() };
            let control = state.view.elements.pop().flatten();
            state.widget = control.map(|it| Widget { control: it.into(), popups: vec![list], ..Widget::default() });
        }
        Ok(state)
    }
}

/// A watched text that has appeared.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct Glimpse {
    /// The text.
    pub text: String,
    /// Where it showed.
    pub places: Vec<Occurrence>,
    /// Whether it went after a request failed or as the server answered, or gave way to another message.
    pub taken_back: bool,
}

/// An element that fits a search, but that a person cannot get at now.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hidden {
    /// The element.
    pub element: Element,
    /// The control that opens what it is in, such as a menu's button or a tab.
    pub opener: Option<Element>,
    /// The modal dialog that lies over it.
    pub dialog: Option<Element>,
}

/// One place where a page shows a text. For `paid` in `Unpaid.`, `before` is `Un` and `after` is `.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// The two characters in front of it, or as many as there are.
    pub before: String,
    /// The two characters behind it, or as many as there are.
    pub after: String,
}

impl Occurrence {
    /// Every place where `text` stands in `shown`.
    pub fn all(shown: &str, text: &str) -> Vec<Self> {
        let at = |(start, _): (usize, &str)| {
            let context = shown[..start].char_indices().rev().take(2).last().map_or(start, |(at, _)| at);
            Self { before: shown[context..start].into(), after: shown[start + text.len()..].chars().take(2).collect() }
        };
        shown.match_indices(text).map(at).collect()
    }
}

/// All that a page says about what a control does, other than its name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hints {
    /// Its title, its description and its visible text.
    pub descriptions: Vec<String>,
    /// Words that are meant for programs: the names of its icons, and the address that it leads to.
    pub markup: Vec<String>,
    /// For a field, the name of the button that Enter presses.
    pub submits: Option<String>,
    /// The text of the dialog that it is in.
    pub dialog: Option<String>,
}
