use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::change::Change;
use super::limits::GuessLimits;
use super::observation::Teachable;
use super::trace::PageTrace;
use super::{
    Busy, Handle, Hidden, Hints, Input, LoadFailure, Look, OpenTab, PageRequest, PageState, Performed, Question,
    RequestFilter, Scroll, Search, Survey, TabChange, Traits, Trouble, View,
};
use crate::keys::Keys;
use crate::secrets::Secrets;

/// The current tab of a browser, with its frames. It reports and acts; it never chooses or judges.
pub trait Page: Send {
    /// Begins a case: no page, cookies or storage, save what `session` holds.
    fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble>;

    /// Loads an address. Gives its HTTP status, or why nothing loaded.
    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble>;

    /// Reports what `look` asks for, all as of one moment.
    fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble>;

    /// Acts, if the element is still what it was when it was last reported and can be reached.
    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble>;

    /// Returns when the page may have changed since the last look, or after `longest`.
    fn wait(&mut self, longest: Duration) -> Result<(), Trouble>;

    /// Begins a step: forgets the dialogs and downloads so far, and sets how the next ones are met.
    /// A dialog with no answer is dismissed.
    fn begin_step(&mut self, answer: Option<Answer>, download: bool) -> Result<(), Trouble>;

    /// Like [`Self::goto`], with a typed reason.
    fn load(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Ok(self.goto(url, timeout)?.map_err(LoadFailure::Failed))
    }

    /// Goes to the previous page of this case's history. It answers as [`Self::load`] does.
    fn back(&mut self, _timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Err(Trouble::Failed("this computer cannot go back".into()))
    }

    /// Goes to the next page of the history. It answers as [`Self::load`] does.
    fn forward(&mut self, _timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Err(Trouble::Failed("this computer cannot go forward".into()))
    }

    /// Loads the current page again. It answers as [`Self::load`] does.
    fn reload(&mut self, _timeout: Duration) -> Result<Result<u16, LoadFailure>, Trouble> {
        Err(Trouble::Failed("this computer cannot reload a page".into()))
    }

    /// Like [`Self::act`], for any input, and with a typed reason.
    fn perform(&mut self, input: &Input, timeout: Duration) -> Result<Performed, Trouble> {
        let act = input.as_act().ok_or_else(|| Trouble::Failed("this computer cannot do that gesture".into()))?;
        self.act(&act, timeout).map(Performed::from)
    }

    /// Like [`Self::look`], for any question.
    fn state(&mut self, question: &Question, timeout: Duration) -> Result<PageState, Trouble> {
        if question.queries.iter().flatten().any(|search| search.css.is_some() || search.test_id.is_some()) {
            return Err(Trouble::Failed("this computer cannot search by `css` or `test_id`".into()));
        }
        PageState::by_look(self, question, timeout)
    }

    /// Whether the latest action was a fill that gave the page no key events, and all its text at once.
    fn filled_at_once(&self) -> bool {
        false
    }

    /// What keeps the page from being idle, if something does.
    fn busy_with(&self) -> Busy {
        Busy::Other
    }

    /// Names the attribute that holds test ids, in place of the usual ones.
    fn use_test_id(&mut self, _attribute: Option<&str>) {}

    /// The elements that fit a search, but are hidden or behind a dialog.
    fn hidden(&mut self, _search: &Search) -> Result<Vec<Hidden>, Trouble> {
        Ok(Vec::new())
    }

    /// Scrolls the lists in and around an element, or all of the page and its lists. Says whether any moved.
    fn scroll(&mut self, _within: Option<Handle>, _scroll: Scroll) -> Result<bool, Trouble> {
        Ok(false)
    }

    /// The open tabs. The last is the current page.
    fn tabs(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        Err(Trouble::Failed("this computer has no tabs".into()))
    }

    /// Makes another tab the current page.
    fn change_tab(&mut self, _change: TabChange) -> Result<(), Trouble> {
        Err(Trouble::Failed("this computer has no tabs".into()))
    }

    /// The text on the clipboard.
    fn clipboard(&mut self) -> Result<String, Trouble> {
        Err(Trouble::Failed("this computer has no clipboard".into()))
    }

    /// What else the page says about what an element does.
    fn hints(&mut self, _element: Handle) -> Result<Hints, Trouble> {
        Ok(Hints::default())
    }

    /// The whole page, with all that is known of each element. `None` if it knows no more than a look tells.
    fn survey(&mut self) -> Result<Option<Survey>, Trouble> {
        Ok(None)
    }

    /// What a [`Self::survey`] would say of one element.
    fn traits(&mut self, _element: Handle) -> Result<Traits, Trouble> {
        Ok(Traits::default())
    }

    /// The requests of this case since this was last asked, if the page can tell.
    fn take_requests(&mut self) -> Option<Vec<PageRequest>> {
        None
    }

    /// Keeps the requests that `filter` picks from being sent, until it is given another or none. Says whether it can.
    fn hold_back(&mut self, _filter: Option<RequestFilter>) -> bool {
        false
    }

    /// The requests of this case that were held back because of [`BrowserSettings::is_fenced`].
    fn held_outside(&mut self) -> Vec<PageRequest> {
        Vec::new()
    }

    /// Finds the closed shadow roots that came with the page's HTML, which is too slow for every look. Says whether
    /// looks now see more than before.
    fn open_closed_roots(&mut self) -> Result<bool, Trouble> {
        Ok(false)
    }

    /// Sets how the dialogs from now to the end of the step are answered. `download` is as in [`Self::begin_step`].
    fn answer_dialogs(&mut self, mut answers: DialogAnswers, download: bool) -> Result<(), Trouble> {
        // A page that takes one answer for all dialogs cannot ask about each, so a guess gets no yes from it.
        let first = answers.answers.pop_front().filter(|_| answers.limits.is_none());
        self.begin_step(first, download)
    }

    /// Changes an element as drift number `drift` says, and from then on lists that number in its `drifts`.
    fn inject(&mut self, _drift: usize, _element: Handle, _change: &Change) -> Result<(), Trouble> {
        Err(Trouble::Failed("this computer cannot inject drift".into()))
    }

    /// Cookies and storage, for later cases to start from.
    fn session(&mut self) -> Result<Session, Trouble> {
        Ok(Session::default())
    }

    /// Goes over to the browser of the session `name`, or with `None` to the one in which the case began. Each has
    /// cookies, storage and tabs of its own, and stays as it is left. One that is new in this case starts from `login`.
    fn change_session(&mut self, _name: Option<&str>, _login: Option<&Session>) -> Result<(), Trouble> {
        Err(Trouble::Failed("this computer has no sessions".into()))
    }

    /// The cookies that the browser would send to `url`, each as `name=value`.
    fn cookies(&mut self, _url: &str) -> Result<Vec<String>, Trouble> {
        Err(Trouble::Failed("this computer cannot give its cookies".into()))
    }

    /// Takes in the `Set-Cookie` headers with which `url` has answered a request that the machine sent.
    fn set_cookies(&mut self, _url: &str, _headers: &[String]) -> Result<(), Trouble> {
        Err(Trouble::Failed("this computer cannot take cookies".into()))
    }

    /// While `ignore` is set, it works although the run is cancelled, as `teardown` needs.
    fn ignore_interrupt(&mut self, _ignore: bool) {}

    /// What a person needs to see why a case failed. `outline` is marked in the picture, and `hide` is blanked.
    fn evidence(&mut self, _outline: &[Handle], _hide: &Secrets) -> Result<Evidence, Trouble> {
        Ok(Evidence::default())
    }

    /// Records what happens from now to the end of the case, at as little cost as it can.
    fn begin_trace(&mut self) {}

    /// Tells the trace, if there is one, that a step begins. `previous` is the element of the step before it.
    fn trace_step(&mut self, _previous: Option<Handle>) {}

    /// Gives what was recorded. In its last snapshot, the element of the `last` step and the `near_misses` are marked.
    fn end_trace(&mut self, _last: Option<Handle>, _near_misses: &[Handle]) -> Result<PageTrace, Trouble> {
        Ok(PageTrace::default())
    }

    /// This page as one that can watch a demonstration, if it is.
    fn teachable(&mut self) -> Option<&mut dyn Teachable> {
        None
    }

    /// The browser's name and version, once it runs.
    fn browser(&self) -> Option<String> {
        None
    }
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Click once.
    Click(Handle),
    /// Click twice.
    DoubleClick(Handle),
    /// Move the pointer onto it.
    Hover(Handle),
    /// Replace what the field holds.
    Fill(Handle, String),
    /// Choose these of its `options`, and no others.
    Select(Handle, Vec<usize>),
    /// Press keys on it, or on whatever has the focus.
    Press(Option<Handle>, Keys),
    /// Give it these files, as [`super::Machine::locate`] names them.
    Upload(Handle, Vec<String>),
    /// Drag the first onto the second.
    Drag(Handle, Handle),
    /// Take the focus from it.
    Blur(Handle),
}

/// What came of an [`Act`]. Unless it is `Done`, nothing reached the app.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Acted {
    /// It was sent.
    Done,
    /// The element is gone, moved or no longer the same: look it up again.
    Stale,
    /// It cannot be reached now, for this reason, as in `is covered by a dialog`.
    Blocked(String),
}

/// The answer to a dialog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// OK, with the text for a prompt.
    Accept(Option<String>),
    /// Cancel.
    Dismiss,
}

/// The answers of one step. Each is for one dialog, in order.
#[derive(Clone, Default)]
pub struct DialogAnswers {
    pub(crate) answers: VecDeque<Answer>,
    pub(crate) limits: Option<Arc<dyn GuessLimits>>,
}

impl DialogAnswers {
    /// The answer to the dialog that has just opened, which is described as in [`super::Effects::dialogs`].
    pub fn take(&mut self, dialog: &str) -> Answer {
        let answer = self.answers.pop_front().unwrap_or(Answer::Dismiss);
        let refused = self.limits.as_ref().is_some_and(|limits| limits.allow_dialog(dialog).is_err());
        if refused { Answer::Dismiss } else { answer }
    }
}

impl FromIterator<Answer> for DialogAnswers {
    fn from_iter<T: IntoIterator<Item = Answer>>(answers: T) -> Self {
        Self { answers: answers.into_iter().collect(), limits: None }
    }
}

/// The `[browser]` table of a suite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BrowserSettings {
    /// Width and height in CSS pixels.
    pub viewport: Option<(u32, u32)>,
    /// As in `de-DE`.
    pub locale: Option<String>,
    /// As in `Europe/Berlin`.
    pub timezone: Option<String>,
    /// Sent with requests to the app.
    pub headers: Vec<(String, String)>,
    /// User and password, for challenges from the app.
    pub basic_auth: Option<(String, String)>,
    /// Whether certificate errors are ignored.
    pub insecure_tls: bool,
    /// The app's address, which alone gets `headers` and `basic_auth`.
    pub app_url: Option<String>,
    /// Whether the browser is kept to that app: no page is loaded from another, and nothing is sent to another that may
    /// write. What is held back is in [`Page::held_outside`].
    pub is_fenced: bool,
}

/// Cookies and storage, in a form that only the page that made it reads. It is never written to a file.
#[derive(Clone, Default)]
pub struct Session(pub serde_json::Value);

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
