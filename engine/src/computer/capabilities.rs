//! What a page may be able to do beyond the core of [`Page`](super::Page).

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::change::Change;
use super::recording::SeenElement;
use super::trace::PageTrace;
use super::{
    BrowserSettings, Busy, DialogAnswers, Element, Filter, Handle, PageRequest, RequestHandler, Said, Session, Stubs,
    Survey, Traits, Trouble,
};
use crate::secrets::Secrets;

/// Several tabs, their histories, and the clipboard.
pub trait Tabs {
    /// The open tabs. The last is the current page.
    fn list(&mut self) -> Result<Vec<OpenTab>, Trouble>;

    /// Makes another tab the current page.
    fn change(&mut self, change: TabChange) -> Result<(), Trouble>;

    /// Goes through the current tab's history, which begins with the case's first page. It answers as
    /// [`Page::goto`](super::Page::goto) does.
    fn go(&mut self, direction: Direction, timeout: Duration) -> Result<Result<u16, String>, Trouble>;

    /// The text on the clipboard.
    fn clipboard(&mut self) -> Result<String, Trouble>;
}

/// An open tab.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpenTab {
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
}

/// Which tab becomes the current page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabChange {
    /// The one at this place in [`Tabs::list`].
    To(usize),
    /// A new, empty one.
    New,
    /// The one that was current before this one, which is closed.
    Close,
}

crate::choices! {
    /// One of the browser's buttons for its history.
    #[allow(missing_docs)]
    pub enum Direction { Back = "back", Forward = "forward", Reload = "reload" }
}

impl Direction {
    /// Why nothing loads where the history has no such page.
    pub const NO_SUCH_PAGE: &str = "this case has opened no such page in this tab";

    /// As a skill writes it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Back => "back",
            Self::Forward => "forward",
            Self::Reload => "reload",
        }
    }
}

/// Logins that are kept, several users in one case, and cookies.
pub trait Sessions {
    /// Cookies and storage, for later cases to start from.
    fn save(&mut self) -> Result<Session, Trouble>;

    /// Goes over to the browser of the session `name`, or with `None` to the one in which the case began. Each has
    /// cookies, storage and tabs of its own, and stays as it is left. One that is new in this case starts from `login`.
    fn change(&mut self, name: Option<&str>, login: Option<&Session>) -> Result<(), Trouble>;

    /// The cookies that the browser would send to `url`, each as `name=value`.
    fn cookies(&mut self, url: &str) -> Result<Vec<String>, Trouble>;

    /// Takes in the `Set-Cookie` headers with which `url` has answered a request that the machine sent.
    fn set_cookies(&mut self, url: &str, headers: &[String]) -> Result<(), Trouble>;

    /// While `ignore` is set, these work although the run is cancelled, as `teardown` needs.
    fn ignore_interrupt(&mut self, ignore: bool);
}

/// Changes to the page that stand for a new release.
pub trait Drifting {
    /// Changes an element as drift number `drift` says, and from then on lists that number in its `drifts`.
    fn inject(&mut self, drift: usize, element: Handle, change: &Change) -> Result<(), Trouble>;
}

/// An answer of its own for each dialog of a step.
pub trait Dialogs {
    /// Sets how the dialogs from now to the end of the step are answered.
    fn answer(&mut self, answers: DialogAnswers) -> Result<(), Trouble>;
}

/// What a look does not show. A page that knows nothing of one of these leaves it as it is.
pub trait Inspecting {
    /// The whole page, with all that is known of each element. `None` if it knows no more than a look tells.
    fn survey(&mut self) -> Result<Option<Survey>, Trouble> {
        Ok(None)
    }

    /// What a [`Self::survey`] would say of one element.
    fn traits(&mut self, _element: Handle) -> Result<Traits, Trouble> {
        Ok(Traits::default())
    }

    /// What else the page says about what an element does.
    fn hints(&mut self, _element: Handle) -> Result<Hints, Trouble> {
        Ok(Hints::default())
    }

    /// The elements that fit a filter, but are hidden or behind a dialog.
    fn hidden(&mut self, _filter: &Filter) -> Result<Vec<Hidden>, Trouble> {
        Ok(Vec::new())
    }

    /// Scrolls the lists in and around an element, or all of the page and its lists. Says whether any moved.
    fn scroll(&mut self, _within: Option<Handle>, _scroll: Scroll) -> Result<bool, Trouble> {
        Ok(false)
    }

    /// Finds the closed shadow roots that came with the page's HTML, which is too slow for every look. Says whether
    /// looks now see more than before.
    fn open_closed_roots(&mut self) -> Result<bool, Trouble> {
        Ok(false)
    }

    /// The uncaught exceptions of the app's pages, since the case began.
    fn page_errors(&mut self) -> Result<Vec<String>, Trouble> {
        Ok(Vec::new())
    }

    /// What it tells its user now, each with the element that shows it.
    fn said(&mut self) -> Result<Vec<(Said, Option<Handle>)>, Trouble> {
        Ok(Vec::new())
    }

    /// Names the attribute that holds test ids, in place of the usual ones.
    fn use_test_id(&mut self, _attribute: Option<&str>) {}
}

/// All that a page says about what a control does, other than its name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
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

/// An element that fits a filter, but that a person cannot get at now.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Hidden {
    /// The element.
    pub element: Element,
    /// The control that opens what it is in, such as a menu's button or a tab.
    pub opener: Option<Element>,
    /// The modal dialog that lies over it.
    pub dialog: Option<Element>,
}

/// How [`Inspecting::scroll`] scrolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Scroll {
    /// On by most of what is in view.
    Onward,
    /// Back to the start.
    Rewind,
}

/// Watches, holds, answers and alters the requests that a page makes.
pub trait Wire {
    /// From now on, requests have even the bodies that cost a browser some memory to tell, such as a form with a file.
    fn watch_bodies(&mut self);

    /// From now on, keeps each request with its answer, until [`Self::take_traffic`]. Only Chromium does.
    fn keep_traffic(&mut self);

    /// All that was kept.
    fn take_traffic(&mut self) -> Option<super::recording::Traffic>;

    /// The number that the case's next request will have.
    fn request_count(&mut self) -> Result<usize, Trouble>;

    /// The requests for documents and data, and the messages on sockets, from that number on.
    fn requests_from(&mut self, first: usize) -> Result<Vec<PageRequest>, Trouble>;

    /// The same since this was last asked, but of the messages only those that were held back.
    fn take_requests(&mut self) -> Result<Vec<PageRequest>, Trouble>;

    /// Has `handler` decide on each request, until it is given another or none.
    fn handle_with(&mut self, handler: Option<Arc<dyn RequestHandler>>);

    /// Has `stubs` answer the requests that are theirs, ahead of any handler, until the next case begins.
    fn stub_with(&mut self, stubs: Arc<dyn Stubs>);

    /// Asks the handler again about the requests that it has had wait, and for the messages that are due.
    fn ask_again(&mut self);

    /// Those of this case that were held back because of [`BrowserSettings::is_fenced`].
    fn held_outside(&self) -> Vec<PageRequest>;

    /// What they say of why the page is not idle.
    fn busy_with(&self) -> Busy;
}

/// Lets a person who sees the page click an element to learn its target.
pub trait Picking {
    /// Shows the picker with this title, and a mark on these elements. With no title, it goes away.
    fn show(&mut self, title: Option<&str>, marked: &[Handle]);

    /// The elements that were clicked since this was last asked. Those clicks have not reached the page.
    fn take_picked(&mut self) -> Result<Vec<SeenElement>, Trouble>;
}

/// Lets a guest, which is another program, work a browser over the DevTools protocol.
pub trait Lending {
    /// Starts a browser for the guest alone, and begins a case in its default context. It is the page until [`Self::end`].
    fn begin(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble>;

    /// Gives the `http` address at which the guest reaches the browser. With `holds_commands`, each waits a moment for
    /// [`Self::let_through`].
    fn let_in(&mut self, holds_commands: bool) -> Result<String, Trouble>;

    /// Serves the browser for `longest`. Where commands are held, it returns once one comes or the page may have changed.
    fn wait(&mut self, longest: Duration) -> Result<(), Trouble>;

    /// Passes on the commands that had come by the end of the latest [`Self::wait`].
    fn let_through(&mut self);

    /// How many tabs are open.
    fn tab_count(&self) -> usize;

    /// Has looks go to the next tab, and changes nothing in the browser.
    fn turn_to_next_tab(&mut self);

    /// Closes the guest's address, and dismisses a dialog that it has left open.
    fn shut_out(&mut self);

    /// Ends the guest's browser. The page is again the one from before [`Self::begin`].
    fn end(&mut self);
}

/// Pictures and traces, for a person to look at.
pub trait Tracing {
    /// What a person needs to see why a case failed. `outline` is marked in the picture, and `hide` is blanked.
    fn evidence(&mut self, outline: &[Handle], hide: &Secrets) -> Result<Evidence, Trouble>;

    /// Records what happens from now to the end of the case, at as little cost as it can.
    fn begin(&mut self);

    /// Tells the trace, if one was begun, that a step begins. `previous` is the element of the step before it.
    fn step_begins(&mut self, previous: Option<Handle>);

    /// Gives what was recorded. In its last snapshot, the element of the `last` step and the `near_misses` are marked.
    fn end(&mut self, last: Option<Handle>, near_misses: &[Handle]) -> Result<PageTrace, Trouble>;
}

/// The page at the moment of a failure.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// A PNG picture.
    pub screenshot: Option<Vec<u8>>,
    /// Errors on the console, and uncaught exceptions.
    pub console: Vec<String>,
    /// Requests that failed or were answered with 400 and above.
    pub failed_requests: Vec<String>,
}
