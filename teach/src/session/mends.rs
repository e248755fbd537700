//! Other ways to make steps of the same demonstration. A rehearsal finds out which of them a skill needs.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use teachreplay_engine::computer::Handle;
use teachreplay_engine::names::quoted;

use super::subject::Aim;
use crate::trajectory::{RecordedGroup, RecordedStep};

/// One departure from the plainest steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mend {
    /// These entries of the journal are read in another way.
    Read(Range<usize>, Reading),
    /// This step is changed.
    Change(StepKey, Change),
}

/// Names a step, whatever number it comes to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StepKey {
    /// Its first entry in the journal.
    pub entry: usize,
    pub element: Option<Handle>,
    /// Whether it only prepares the step of that entry.
    pub prepares: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// The gestures on a list or a calendar stay steps of their own.
    Apart,
    /// A click or a key that seemed needless is a step.
    Kept,
    /// A field is filled with what was typed, and not with what it then held.
    Typed,
    /// That is typed key by key.
    Keys,
    /// The button is held for as long as the teacher held it.
    Held,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Target(Box<Aim>),
    /// This step comes ahead of it.
    Prepare(Box<RecordedStep>),
    LeaveOut,
    Optional,
    /// It need show nothing.
    Silent,
    /// A replay does not count on the lines with this text, or on an address with it.
    NotShown(String),
    /// A replay counts on nothing that it made appear.
    NothingShown,
    /// A replay does not look for this value in its requests.
    NotCarried(String),
    /// Its `sends` goes to that step, or to none.
    SendsMoved(Option<StepKey>),
    Timeout(Duration),
    /// It is the first of a group.
    Group(RecordedGroup),
    /// The skill has the size that the window had at this step.
    Viewport((u32, u32)),
}

impl Mend {
    /// Whether the skill asks less of a replay with it, so that only the writes can show it to be right.
    pub fn asks_less(&self) -> bool {
        use Change::{LeaveOut, NothingShown, Optional, SendsMoved, Silent};
        matches!(self, Self::Change(_, LeaveOut | Optional | Silent | NothingShown | SendsMoved(None)))
    }
}

/// Whether `mends` have the entry at this place read in that way.
pub(super) fn reads(mends: &[Mend], entry: usize, wanted: Reading) -> bool {
    mends.iter().any(|mend| matches!(mend, Mend::Read(entries, way) if *way == wanted && entries.contains(&entry)))
}

/// The changes that `mends` have for one step.
pub(super) fn changes_of(mends: &[Mend], step: StepKey) -> impl Iterator<Item = &Change> {
    mends.iter().filter_map(move |mend| match mend {
        Mend::Change(key, change) if *key == step => Some(change),
        _ => None,
    })
}

/// It follows the words for the step that needed it.
impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(_, Reading::Apart) => f.write_str("a list or calendar is worked click by click"),
            Self::Read(_, Reading::Kept) => f.write_str("a click or key that seemed needless is kept"),
            Self::Read(_, Reading::Typed) => {
                f.write_str("a field is given what was typed, and not what it then showed")
            }
            Self::Read(_, Reading::Keys) => f.write_str("a text is typed key by key"),
            Self::Read(_, Reading::Held) => f.write_str("the button is held down"),
            Self::Change(_, Change::Target(aim)) => write!(f, "its target is now {}", aim.target.in_words()),
            Self::Change(_, Change::Prepare(step)) => write!(f, "`{step}` comes first"),
            Self::Change(_, Change::LeaveOut) => f.write_str("a step that the task does not need is left out"),
            Self::Change(_, Change::Optional) => f.write_str("it is optional"),
            Self::Change(_, Change::Silent) => f.write_str("it need show nothing"),
            Self::Change(_, Change::NotShown(text)) => write!(f, "{} is not waited for", quoted(text)),
            Self::Change(_, Change::NothingShown) => f.write_str("it has no `then`"),
            Self::Change(_, Change::NotCarried(value)) => write!(f, "its `sends` does without {}", quoted(value)),
            Self::Change(_, Change::SendsMoved(Some(_))) => f.write_str("its `sends` is now that of an earlier step"),
            Self::Change(_, Change::SendsMoved(None)) => f.write_str("it has no `sends`"),
            Self::Change(_, Change::Timeout(time)) => write!(f, "it has a timeout of {}s", time.as_secs()),
            Self::Change(_, Change::Group(RecordedGroup::Each { rounds, .. })) => {
                write!(f, "it begins an `each` over a list of {rounds}")
            }
            Self::Change(_, Change::Group(RecordedGroup::Pages(_))) => {
                f.write_str("it is repeated until the record shows")
            }
            Self::Change(_, Change::Group(RecordedGroup::Tabs(_))) => {
                f.write_str("tabs are opened until the record shows")
            }
            Self::Change(_, Change::Viewport((width, height))) => {
                write!(f, "the window is {width} × {height}, as yours was")
            }
        }
    }
}
