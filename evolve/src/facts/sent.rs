//! What a replay has typed, and which of that its writes have carried. That tells a right guess from one that only acts.

use std::fmt;

use teachreplay_engine::Values;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{PageRequest, without_query};
use teachreplay_engine::model::Step;

use crate::facts::steps::references_in;
use crate::facts::watched::Watched;
use crate::facts::words::Words;
use crate::patches::candidate::Version;

/// A value that a step has typed, for a write to carry.
#[derive(Clone, Debug)]
pub(crate) struct Typed {
    /// The position of the step.
    pub at: usize,
    pub value: String,
    /// The address of its page, without the query.
    pub page: String,
}

/// A request of the page that is no read.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    /// The position of the step that acted last.
    pub at: usize,
    pub request: PageRequest,
    /// Why it was not sent.
    pub hold: Option<Hold>,
    /// Whether an earlier step has sent its like, as with a draft or a list of open tabs. It says nothing of this step.
    pub is_repeated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// It deletes, and the skill was not taught to.
    Deletes,
    /// No reset would take it back.
    Lasting,
    /// The page was being explored.
    Exploring,
    /// Nothing shows that it is the task's own.
    Unproven(Doubt),
}

/// What speaks against a write being the task's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// It lacks what the guessed step at this position has typed.
    LacksGuessedValue(usize),
    /// A guess has caused it, and it carries nothing that was typed.
    LacksEveryValue,
    /// It goes elsewhere than the step's write is known to.
    OtherRoute,
    /// A guess for which little speaks has caused it.
    Unfounded,
}

/// It continues a sentence about the write.
impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LacksGuessedValue(at) => write!(f, "does not carry what step {} has typed", at + 1),
            Self::LacksEveryValue => f.write_str("carries nothing that the steps have typed"),
            Self::OtherRoute => f.write_str("is not the request that the step has to send"),
            Self::Unfounded => f.write_str("comes of a guess for which little speaks"),
        }
    }
}

impl Version {
    /// What the step at `at` types, if that is for a write to carry. A value that finds a record or an option is not.
    pub fn typed_by(&self, at: usize, values: &Values) -> Option<String> {
        let value = match &self.skill.steps[at].action {
            Action::Fill(fill) => fill.value.render(values),
            Action::Type(typing) => typing.text.render(values),
            _ => return None,
        };
        let taught = self.steps[at].origin.taught.as_ref()?;
        let sends: Vec<_> = self.skill.steps.iter().filter_map(|step| step.sends.as_ref()).collect();
        let mut listed = sends.iter().filter_map(|sends| sends.has.as_deref()).flatten();
        let is_listed = listed.any(|listed| listed.render(values) == value);
        let is_for_writing = is_listed || (sends.is_empty() && !self.finds_something(at, taught));
        (is_for_writing && !value.trim().is_empty()).then_some(value)
    }

    /// Whether a step types into a search field, or the next one that was taught picks what it has typed.
    fn finds_something(&self, at: usize, taught: &Step) -> bool {
        let target = taught.action.target().map(ToString::to_string).unwrap_or_default();
        let next = self.steps[at + 1..].iter().find_map(|step| step.origin.taught.as_ref()?.action.target());
        let picks = |name: &String| next.is_some_and(|next| next.to_string().contains(&format!("{{{{{name}}}}}")));
        Words::of(&target).has_any(&["searchbox", "search", "filter"]) || references_in(taught).iter().any(picks)
    }
}

impl Watched {
    /// The writes that have reached the app.
    pub(crate) fn sent_writes(&self) -> impl Iterator<Item = &Write> {
        self.writes.iter().filter(|write| write.hold.is_none())
    }

    /// What was typed on the page at `url`, and no write has taken to the app.
    pub(crate) fn unsent(&self, url: &str) -> Vec<&Typed> {
        self.typed_but_not_in(url, |_| true)
    }

    /// The same, with what only an autosave has sent: that may be a draft.
    pub(crate) fn unsaved(&self, url: &str) -> Vec<&Typed> {
        self.typed_but_not_in(url, |write| !self.is_autosave(write))
    }

    /// What was typed on the page at `url`, and is in no later write that `counts`.
    fn typed_but_not_in(&self, url: &str, counts: impl Fn(&Write) -> bool) -> Vec<&Typed> {
        let takes = |write: &Write, typed: &Typed| write.at >= typed.at && write.request.carries(&typed.value);
        let is_sent = |typed: &Typed| self.sent_writes().any(|write| counts(write) && takes(write, typed));
        self.typed.iter().filter(|typed| typed.page == without_query(url) && !is_sent(typed)).collect()
    }

    /// Whether a write has come of typing, or of what goes on in the background.
    pub(crate) fn is_autosave(&self, write: &Write) -> bool {
        write.is_repeated || self.typed.iter().any(|typed| typed.at == write.at)
    }

    /// Whether a write has carried it, sent or not.
    pub(crate) fn is_carried(&self, typed: &Typed) -> bool {
        self.writes.iter().any(|write| write.at >= typed.at && write.request.carries(&typed.value))
    }

    /// The first write that has followed it, if none has carried it.
    pub(crate) fn write_without(&self, typed: &Typed) -> Option<&Write> {
        let first = self.writes.iter().find(|write| write.at > typed.at && !self.is_autosave(write));
        first.filter(|_| !self.is_carried(typed))
    }

    /// Whether it has gone out only in a read, as what is typed into a search field does.
    pub(crate) fn is_only_looked_up(&self, typed: &Typed) -> bool {
        let mut since = self.requests.range(typed.at..).flat_map(|(_, requests)| requests);
        !self.is_carried(typed) && since.any(|request| request.carries(&typed.value))
    }

    /// Whether the step at `at` has sent something that was typed, or the request of its own `sends`.
    pub(crate) fn has_own_write(&self, at: usize, step: &Step, values: &Values) -> bool {
        let fits = step.sends.as_ref().and_then(|sends| Some(sends.request.as_ref()?.matcher(values, None)));
        let is_own = |request: &PageRequest| {
            self.typed.iter().any(|typed| request.carries(&typed.value)) || fits.as_ref().is_some_and(|it| it(request))
        };
        self.sent_writes().any(|write| write.at == at && !write.is_repeated && is_own(&write.request))
    }
}
